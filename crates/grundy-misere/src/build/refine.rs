//! A finer candidate, which gets the least wrong sum right.
//!
//! The candidate is paired with counters of some atoms of that sum, until no lesser sum shares its
//! element. A counter is exact below the atom's multiplicity, and goes by parity from there. Each
//! element then takes the outcome that the moves of its least sum give it.

use grundy_core::{Budget, Limit, Result, Work};
use itertools::Itertools;

use super::Sum;
use crate::monoid::{Letter, Listing, numbered};
use crate::{Addition, Atom, Atoms, Element, Quotient};

#[derive(Clone, Copy, PartialEq, Eq)]
struct Counter {
    atom: Atom,
    multiplicity: u32,
}

/// A candidate with counters. A code holds the counts above `shift` bits, and an element below.
struct Product<'a> {
    candidate: &'a Quotient,
    shift: u32,
    /// For each counter, what one more of its atom does to the counts. The last row is for no counter.
    bumps: Vec<Vec<u32>>,
    letters: Vec<Letter>,
    /// For each letter, that of the candidate, and its row of `bumps`.
    pairs: Vec<(Letter, usize)>,
    listing: Listing,
}

impl<'a> Product<'a> {
    fn new(candidate: &'a Quotient, counters: &[Counter], budget: &Budget) -> Result<Self> {
        let shift = candidate.order().next_power_of_two().trailing_zeros();
        let sizes = counters.iter().map(|counter| counter.multiplicity + 2);
        let codes =
            sizes.clone().try_fold(1_u32 << shift, u32::checked_mul).ok_or(Limit::Memory)?;
        if !budget.fits((codes as usize).saturating_mul(size_of::<u32>())) {
            return Err(Limit::Memory.into());
        }
        let (counts, mut stride, mut bumps) = (codes >> shift, 1, Vec::new());
        for size in sizes {
            let bump =
                |at: u32| if at / stride % size == size - 1 { at - stride } else { at + stride };
            bumps.push((0..counts).map(|at| bump(at) << shift).collect());
            stride *= size;
        }
        bumps.push((0..counts).map(|at| at << shift).collect());
        let row = |atom| counters.iter().take_while(|counter| counter.atom != atom).count();
        let (letters, pairs) =
            numbered((0..).zip(&candidate.letters).map(|(atom, &letter)| (letter, row(atom))));
        let mut product =
            Product { candidate, shift, bumps, letters, pairs, listing: Listing::new(1) };
        let mut listing = Listing::new(codes as usize);
        for letter in 0..product.pairs.len() as Letter {
            listing.extend(letter, |code| product.act(code, letter));
            budget.spend(Work(4) * listing.codes.len() as u64)?;
        }
        product.listing = listing;
        Ok(product)
    }

    #[inline]
    fn element(&self, code: u32) -> Element {
        code & ((1 << self.shift) - 1)
    }

    #[inline]
    fn act(&self, code: u32, letter: Letter) -> u32 {
        let (letter, row) = self.pairs[letter as usize];
        self.bumps[row][(code >> self.shift) as usize]
            | self.candidate.act(self.element(code), letter)
    }

    fn place(&self, sum: &Sum) -> usize {
        let code = sum.iter().fold(0, |code, &atom| self.act(code, self.letters[atom as usize]));
        self.listing.places[code as usize] as usize
    }

    /// The least sum that has the same element as `sum`.
    fn least_like(&self, sum: &Sum) -> Sum {
        let (mut place, mut least) = (self.place(sum), Sum::new());
        while place > 0 {
            let (before, letter) = self.listing.steps[place];
            least.push(self.letters.iter().take_while(|&&other| other != letter).count() as Atom);
            place = before as usize;
        }
        least
    }
}

pub(super) fn refined(
    candidate: &Quotient,
    failure: &Sum,
    atoms: &Atoms,
    budget: &Budget,
) -> Result<Quotient> {
    let product = isolating(candidate, failure, budget)?;
    let (order, right) = (product.listing.codes.len(), product.place(failure));
    if !budget.fits(order.saturating_mul((product.pairs.len() + 16) * size_of::<u32>())) {
        return Err(Limit::Memory.into());
    }
    budget.spend(Work(3) * (order * product.pairs.len()) as u64)?;
    let mut finer =
        product.listing.monoid(product.letters.clone(), |code, it| product.act(code, it));
    for (is_p, &code) in finer.is_p[..right].iter_mut().zip(&product.listing.codes) {
        *is_p = candidate.is_p(product.element(code));
    }
    settle(&mut finer, right, atoms, budget)?;
    finer.reduced(budget)
}

/// A product with few counters, in which `failure` is the least sum of its element.
fn isolating<'a>(candidate: &'a Quotient, failure: &Sum, budget: &Budget) -> Result<Product<'a>> {
    let wanted = failure.iter().dedup_with_count();
    let wanted = wanted.map(|(count, &atom)| Counter { atom, multiplicity: count as u32 });
    let (wanted, mut counters) = (wanted.collect_vec(), Vec::new());
    loop {
        let product = Product::new(candidate, &counters, budget)?;
        let least = product.least_like(failure);
        let is_short = |counter: &&Counter| {
            least.iter().filter(|&&atom| atom == counter.atom).count()
                < counter.multiplicity as usize
        };
        match wanted.iter().find(is_short) {
            Some(&counter) => counters.push(counter),
            None => return Ok(product),
        }
    }
}

/// Gives the elements from `first` on the outcomes of their least sums.
fn settle(monoid: &mut Quotient, first: usize, atoms: &Atoms, budget: &Budget) -> Result<()> {
    let mut options = Vec::new();
    for atom in monoid.first_atoms() {
        options
            .push(monoid.options(atoms, atom, budget)?.ones().map(|x| x as Element).collect_vec());
    }
    // For each element, each letter of its least sum, with what is left without it.
    let (mut rests, mut ends) = (Vec::<(Letter, Element)>::new(), vec![0, 0]);
    let mut tried = 0;
    for element in 1..monoid.order() {
        let (before, last) = monoid.steps[element];
        rests.push((last, before));
        for index in ends[before as usize]..ends[before as usize + 1] {
            let (letter, rest) = rests[index];
            rests.extend((letter != last).then(|| (letter, monoid.act(rest, last))));
        }
        ends.push(rests.len());
        if element >= first {
            monoid.is_p[element] = !rests[ends[element]..].iter().any(|&(letter, rest)| {
                options[letter as usize].iter().any(|&option| {
                    tried += 1;
                    monoid.is_p(monoid.times(rest, option))
                })
            });
        }
        if tried > 1 << 16 {
            budget.spend(Work(8) * std::mem::take(&mut tried))?;
        }
    }
    budget.spend(Work(8) * tried)
}
