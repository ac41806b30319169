//! The places at which to apply what holds at every place.

use grundy_model::arrays::{Name, Op, Term};
use itertools::{Itertools, iproduct};
use rustc_hash::FxHashSet;

use super::{Atom, Round};
use crate::arrays::lemmas::{self, Fact, Range};
use crate::arrays::simplify::as_shift;

/// A `Best`, which says something of each place in its range.
pub(super) struct Quantifier {
    best: Atom,
    /// The entries that it reads at a place, each as an array, a sign and an offset.
    reads: Vec<(Name, i64, Term)>,
    /// Each with its age, and the lemma's case once that is made.
    places: Vec<(Term, u32, Option<Fact>)>,
    /// How many unknowns it has looked at.
    met: usize,
}

impl Quantifier {
    pub(super) fn new(best: Atom) -> Self {
        let (name, place) = Term::fresh();
        let bodies = [2, 3].map(|operand| best.term.body(operand).at(&place));
        let Range { low, high } = Range::of(&best.term);
        let (mut reads, mut edges) = (Vec::new(), vec![low, high - 1]);
        for part in bodies.iter().flat_map(Term::parts) {
            let shift = part.operands().first().and_then(|operand| as_shift(operand, name));
            match (part.op(), shift) {
                (Op::Entry(array), Some((sign, offset))) => reads.push((*array, sign, offset)),
                (Op::IsZero, Some((sign, offset))) => edges.push(offset * -sign),
                (Op::AtMostZero, Some((sign, offset))) => {
                    edges.extend([&offset * -sign, offset * -sign + sign]);
                }
                _ => {}
            }
        }
        if reads.is_empty() {
            edges.push(&edges[0] + 1);
        }
        let before = (&best.term - 1, best.age + if reads.is_empty() { 1 } else { 2 }, None);
        let places =
            edges.into_iter().map(|edge| (edge, best.age + 1, None)).chain([before]).collect();
        Self { best, reads, places, met: 0 }
    }

    fn meet(&mut self, atoms: &[Atom]) {
        for Atom { term, age } in &atoms[self.met..] {
            let age = self.best.age.max(*age) + 1;
            let places = match term.op() {
                Op::Entry(array) => {
                    let own = self.reads.iter().filter(|(read, ..)| read == array);
                    own.map(|(_, sign, offset)| (&term.operands()[0] - offset) * *sign).collect()
                }
                // One that reads no entry ranges over values, as a mex does.
                Op::Best if self.reads.is_empty() && age <= 1 => {
                    vec![term.clone(), term + 1, term - 1]
                }
                _ => Vec::new(),
            };
            self.places.extend(places.into_iter().map(|place| (place, age, None)));
        }
        self.met = atoms.len();
        self.places.sort_by_key(|(_, age, _)| *age);
    }
}

pub(super) fn offer(quantifiers: &mut [Quantifier], atoms: &[Atom], round: &mut Round) {
    for quantifier in quantifiers {
        quantifier.meet(atoms);
        let (best, mut tried) = (&quantifier.best.term, FxHashSet::default());
        let [low, high] = [0, 1].map(|end| round.reading.of(&best.operands()[end]).unwrap_or(0));
        tried.extend(round.reading.of(best));
        for (place, age, fact) in &mut quantifier.places {
            // Of the places that have one value here, the youngest stands for all.
            if round
                .reading
                .of(place)
                .is_none_or(|at| (low..high).contains(&at) && tried.insert(at))
            {
                round.offer(fact.get_or_insert_with(|| lemmas::is_best(best, place)).clone(), *age);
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

    pub(super) fn offer(&self, atoms: &[Atom], round: &mut Round) {
        let length = round.reading.of(&Term::var(self.array)).unwrap_or(0);
        let entries = atoms.iter().filter(|atom| *atom.term.op() == Op::Entry(self.array));
        let entries = entries.filter_map(|Atom { term, .. }| {
            let index = &term.operands()[0];
            let place = round.reading.of(index).filter(|place| (0..length).contains(place))?;
            Some((place, round.reading.of(term)?.checked_mul(self.sign.into())?, index))
        });
        for (a, b) in entries.sorted_by_key(|it| it.0).dedup_by(|a, b| a.0 == b.0).tuple_windows() {
            if b.1.saturating_sub(a.1) < (b.0 - a.0) * i128::from(self.gap) {
                round.offer(lemmas::order(self.array, self.sign, self.gap, [a.2, b.2]), 0);
            }
        }
    }
}
