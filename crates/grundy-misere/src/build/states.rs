//! The search for a sum that is called N, and has no move to P.
//!
//! A sum has a *state*: its element x, and the set of the contexts z in which it would fail, because
//! x·z is N and no move inside the sum reaches P. The sum itself fails if the identity is among
//! them. States are finite, and one whose set lies within an earlier one's adds nothing. Atoms are
//! added in stages, so that sums come in colex order.

use fixedbitset::FixedBitSet;
use grundy_core::{Budget, Result, Work, ones};

use super::Sum;
use crate::monoid::{Listing, NONE};
use crate::{Addition, Atom, Element, Quotient};

/// An atom with moves.
pub(super) struct Stage {
    pub(super) atom: Atom,
    pub(super) image: Element,
    /// The contexts in which it has a move to P.
    pub(super) wins: FixedBitSet,
}

#[derive(Clone, Copy)]
struct State {
    element: Element,
    /// Where its set begins among those of its element.
    start: usize,
    /// An index into the trail.
    sum: u32,
}

pub(super) struct States {
    contexts: Listing,
    /// How many of the first contexts the sets speak of.
    count: usize,
    states: Vec<State>,
    /// For each element, the sets of its states, one after another.
    sets: Vec<Vec<u64>>,
    /// Each sum as an earlier one and an atom.
    trail: Vec<(u32, Atom)>,
}

impl States {
    /// That of the empty sum.
    pub(super) fn new(quotient: &Quotient, contexts: Listing) -> Self {
        let count = contexts.codes.len();
        let mut set = vec![0; count.div_ceil(64)];
        for (place, &context) in contexts.codes.iter().enumerate() {
            set[place / 64] |= u64::from(!quotient.is_p(context)) << (place % 64);
        }
        let sets = vec![Vec::new(); quotient.order()];
        let mut states = States { contexts, count, states: Vec::new(), sets, trail: vec![(0, 0)] };
        states.keep(0, &set, 0);
        states
    }

    /// Forgets all contexts but the first `count`, which makes more of the states alike.
    pub(super) fn narrow(&mut self, count: usize, budget: &Budget) -> Result<()> {
        if count == self.count {
            return Ok(());
        }
        let fresh = vec![Vec::new(); self.sets.len()];
        let sets = std::mem::replace(&mut self.sets, fresh);
        let (mut set, mut work) = (vec![0; count.div_ceil(64)], 0);
        self.count = count;
        for State { element, start, sum } in std::mem::take(&mut self.states) {
            let words = set.len();
            set.copy_from_slice(&sets[element as usize][start..start + words]);
            set[words - 1] &= u64::MAX >> (words * 64 - count);
            work += self.keep(element, &set, sum).1;
        }
        budget.spend(Work(work))
    }

    /// Whether the state is new, and the work of finding out.
    #[inline]
    fn keep(&mut self, element: Element, set: &[u64], sum: u32) -> (bool, u64) {
        let (kept, mut work) = (&mut self.sets[element as usize], 10 + set.len() as u64);
        let covers = |other: &[u64]| {
            work += 4;
            set.iter().zip(other).all(|(own, other)| own & !other == 0)
        };
        let is_new = set.iter().any(|&word| word != 0) && !kept.chunks_exact(set.len()).any(covers);
        if is_new {
            self.states.push(State { element, start: kept.len(), sum });
            kept.extend_from_slice(set);
        }
        (is_new, work)
    }

    /// Adds any number of an atom to every sum. If a sum fails, or the work stops, it adds none.
    pub(super) fn add(
        &mut self,
        stage: &Stage,
        quotient: &Quotient,
        budget: &Budget,
    ) -> Result<Option<Sum>> {
        let (states, trail) = (self.states.len(), self.trail.len());
        let failure = self.search(stage, quotient, budget);
        if !matches!(failure, Ok(None)) {
            for state in self.states.drain(states..).rev() {
                self.sets[state.element as usize].truncate(state.start);
            }
            self.trail.truncate(trail);
        }
        failure
    }

    fn search(
        &mut self,
        stage: &Stage,
        quotient: &Quotient,
        budget: &Budget,
    ) -> Result<Option<Sum>> {
        let (count, words) = (self.count, self.count.div_ceil(64));
        // The contexts that the atom takes to each context, as linked lists.
        let (mut heads, mut links) = (vec![NONE; count], vec![NONE; count]);
        for (place, &context) in (0..).zip(&self.contexts.codes[..count]) {
            let target = self.contexts.places[quotient.times(context, stage.image) as usize];
            links[place as usize] = std::mem::replace(&mut heads[target as usize], place);
        }
        // For each element, the contexts in which the atom has no move to P beside it.
        let (mut helpless, mut starts) = (Vec::new(), vec![usize::MAX; quotient.order()]);
        let (mut set, mut products) = (vec![0; words], vec![0; count]);
        let (mut index, mut work) = (0, (4 * count + quotient.order()) as u64);
        while let Some(&State { element, start, sum }) = self.states.get(index) {
            if starts[element as usize] == usize::MAX {
                starts[element as usize] = helpless.len();
                products[0] = element;
                for (place, &(before, letter)) in
                    self.contexts.steps[..count].iter().enumerate().skip(1)
                {
                    products[place] = quotient.act(products[before as usize], letter);
                }
                let bit =
                    |word, &x: &Element| word << 1 | u64::from(!stage.wins.contains(x as usize));
                helpless.extend(products.chunks(64).map(|chunk| chunk.iter().rev().fold(0, bit)));
                work += 3 * count as u64;
            }
            set.fill(0);
            for (word, &bits) in
                self.sets[element as usize][start..start + words].iter().enumerate()
            {
                for bit in ones(bits) {
                    let mut place = heads[word * 64 + bit];
                    while place != NONE {
                        set[place as usize / 64] |= 1 << (place % 64);
                        (place, work) = (links[place as usize], work + 4);
                    }
                }
            }
            let open = &helpless[starts[element as usize]..];
            set.iter_mut().zip(open).for_each(|(word, open)| *word &= open);
            if set[0] & 1 == 1 {
                return Ok(Some([stage.atom].into_iter().chain(self.atoms_of(sum)).collect()));
            }
            let product = quotient.times(element, stage.image);
            let (is_new, cost) = self.keep(product, &set, self.trail.len() as u32);
            self.trail.extend(is_new.then_some((sum, stage.atom)));
            (index, work) = (index + 1, work + cost);
            if work > 1 << 16 {
                budget.spend(Work(std::mem::take(&mut work)))?;
            }
        }
        budget.spend(Work(work)).map(|()| None)
    }

    fn atoms_of(&self, mut sum: u32) -> impl Iterator<Item = Atom> {
        std::iter::from_fn(move || {
            let (before, atom) = self.trail[sum as usize];
            (std::mem::replace(&mut sum, before) != 0).then_some(atom)
        })
    }
}
