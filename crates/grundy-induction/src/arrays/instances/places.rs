//! The places at which to apply what holds at every place.

use grundy_model::arrays::{Name, Op, Term};
use grundy_model::expr::Binary;
use itertools::{Itertools, iproduct};
use rustc_hash::FxHashSet;

use super::{Atom, Role, Round};
use crate::arrays::lemmas::{self, Fact, Range};
use crate::arrays::simplify::as_shift;

/// A test of the place modulo more than this is not tried at each remainder.
const LARGEST_MODULUS: i64 = 12;

/// A `Best`, which says something of each place in its range.
pub(super) struct Quantifier {
    unknown: usize,
    /// The entries that it reads at a place, each as an array, a sign and an offset.
    reads: Vec<(Name, i64, Term)>,
    places: Vec<Place>,
    /// How many unknowns it has looked at.
    met: usize,
}

struct Place {
    term: Term,
    age: u32,
    /// The unknown that suggested it.
    source: usize,
    /// The lemma's case, once that is made.
    fact: Option<Fact>,
}

impl Quantifier {
    pub(super) fn new(unknown: usize, best: &Term, age: u32) -> Self {
        let (name, place) = Term::fresh();
        let bodies = [2, 3].map(|operand| best.body(operand).at(&place));
        let Range { low, high } = Range::of(best);
        let (mut reads, mut edges, mut period) = (Vec::new(), vec![low.clone(), high - 1], 1);
        for part in bodies.iter().flat_map(Term::parts) {
            let shift = part.operands().first().and_then(|operand| as_shift(operand, name));
            match (part.op(), shift) {
                (Op::Entry(array), Some((sign, offset))) => reads.push((*array, sign, offset)),
                (Op::IsZero, Some((sign, offset))) => edges.push(offset * -sign),
                (Op::AtMostZero, Some((sign, offset))) => {
                    edges.extend([&offset * -sign, offset * -sign + sign]);
                }
                (Op::Binary(Binary::Mod), Some(_)) => {
                    period = period.max(part.operands()[1].as_int().unwrap_or(1))
                }
                _ => {}
            }
        }
        if reads.is_empty() {
            edges.extend((1..period.clamp(2, LARGEST_MODULUS)).map(|step| &low + step));
        }
        let before = (best - 1, age + if reads.is_empty() { 1 } else { 2 });
        let places = edges.into_iter().map(|edge| (edge, age + 1)).chain([before]);
        let places = places.map(|(term, age)| Place { term, age, source: unknown, fact: None });
        Self { unknown, reads, places: places.collect(), met: 0 }
    }

    fn meet(&mut self, atoms: &[Atom]) {
        for (source, Atom { term, age, .. }) in atoms.iter().enumerate().skip(self.met) {
            let age = atoms[self.unknown].age.max(*age) + 1;
            let places = match term.op() {
                Op::Entry(array) => {
                    let own = self.reads.iter().filter(|(read, ..)| read == array);
                    own.map(|(_, sign, offset)| (&term.operands()[0] - offset) * *sign).collect()
                }
                // One that reads no entry ranges over values, as a mex does.
                Op::Best if self.reads.is_empty() && age <= 1 && ranges_over_values(term) => {
                    vec![term.clone(), term + 1, term - 1]
                }
                _ => Vec::new(),
            };
            self.places.extend(places.into_iter().map(|term| Place {
                term,
                age,
                source,
                fact: None,
            }));
        }
        self.met = atoms.len();
        self.places.sort_by_key(|place| place.age);
    }
}

fn ranges_over_values(best: &Term) -> bool {
    Quantifier::new(0, best, 0).reads.is_empty()
}

pub(super) fn offer(quantifiers: &mut [Quantifier], atoms: &[Atom], round: &mut Round) {
    for quantifier in quantifiers {
        let best = &atoms[quantifier.unknown].term;
        let Some(own) = round.reading.of(best) else { continue };
        quantifier.meet(atoms);
        let [low, high] = [0, 1].map(|end| round.reading.of(&best.operands()[end]).unwrap_or(0));
        let mut tried = FxHashSet::from_iter([own]);
        for Place { term, age, source, fact } in &mut quantifier.places {
            // Of the places that have one value here, the youngest stands for all.
            if round.reading.knows(&atoms[*source].term)
                && round
                    .reading
                    .of(term)
                    .is_none_or(|at| (low..high).contains(&at) && tried.insert(at))
            {
                let fact = fact.get_or_insert_with(|| lemmas::is_best(best, term)).clone();
                round.offer_as(Role::About(quantifier.unknown), fact, *age);
            }
        }
    }
}

/// The entries of an array that lie within it, one for each place: the place, the value and the entry.
fn entries<'a>(array: Name, atoms: &[&'a Atom], round: &Round) -> Vec<(i128, i128, &'a Atom)> {
    let length = round.reading.of(&Term::var(array)).unwrap_or(0);
    let entries =
        atoms.iter().filter(|atom| *atom.term.op() == Op::Entry(array)).filter_map(|&atom| {
            let place = round
                .reading
                .of(&atom.term.operands()[0])
                .filter(|place| (0..length).contains(place))?;
            Some((place, round.reading.of(&atom.term)?, atom))
        });
    entries.sorted_by_key(|it| it.0).dedup_by(|a, b| a.0 == b.0).collect()
}

/// Where something is said of all neighbours, two entries that are far apart may tell of two that are not.
pub(super) fn offer_rises(quantifiers: &[Quantifier], atoms: &[&Atom], round: &mut Round) {
    let pairs = quantifiers.iter().flat_map(|it| it.reads.iter().array_combinations());
    let compared =
        pairs.filter(|[a, b]| a.0 == b.0 && (&a.2 - &b.2).as_int().is_some()).map(|[a, _]| a.0);
    for (array, oldest) in iproduct!(compared.unique(), 0..=2) {
        let young = atoms.iter().copied().filter(|atom| atom.age <= oldest).collect_vec();
        for (a, b) in entries(array, &young, round).into_iter().tuple_windows() {
            let (age, ends) = (oldest + 1, [a.2, b.2].map(|it| &it.term.operands()[0]));
            let (rise, length) = (b.1.saturating_sub(a.1), b.0 - a.0);
            if length > 1 && rise != 0 {
                let gap = i64::from(rise > length);
                round.offer_example(&lemmas::rise(array, rise.signum() as i64, gap, ends), age);
            }
        }
    }
}

/// That each entry of an argument, times `sign`, is at least `gap` above the one before.
pub(super) struct Order {
    array: Name,
    sign: i64,
    gap: i64,
}

impl Order {
    pub(super) fn all_in(context: &Term) -> Vec<Self> {
        let array =
            |part: &Term| if let Op::Entry(array) = part.op() { Some(*array) } else { None };
        iproduct!(context.parts().into_iter().filter_map(array).unique(), [1, -1], [0, 1])
            .filter(|&(array, sign, gap)| {
                context.conjuncts().contains(&lemmas::is_in_order(array, sign, gap))
            })
            .map(|(array, sign, gap)| Self { array, sign, gap })
            .collect()
    }

    pub(super) fn offer(&self, atoms: &[&Atom], round: &mut Round) {
        for (a, b) in entries(self.array, atoms, round).into_iter().tuple_windows() {
            if b.1.saturating_sub(a.1).saturating_mul(self.sign.into())
                < (b.0 - a.0) * i128::from(self.gap)
            {
                let ends = [a.2, b.2].map(|it| &it.term.operands()[0]);
                round.link(lemmas::order(self.array, self.sign, self.gap, ends));
            }
        }
    }
}
