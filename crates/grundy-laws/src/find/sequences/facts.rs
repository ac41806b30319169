//! Truths about the numbers that lists reduce to, each as one bit for each example.
//!
//! A truth is so small that every number can give some, where only a few hundred numbers can be the
//! atoms of a formula. One is kept for each pattern of bits.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use grundy_core::Work;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::expr::{Binary, Expr};

/// A bit for each example.
pub(super) type Mask = u128;

/// Any number is tested for 0 and for its parity, and in other ways up to this cost in all.
const DEAREST_READING: usize = 6;
/// About 20 MiB.
const MOST_FACTS: usize = 150_000;
/// Every modulus of a reading divides this, and no reading tells larger numbers apart.
const RESIDUES: i64 = 12;
const LARGEST: i64 = 4;
const COMPARISON: Work = Work(900);

/// Each with its cost, the cheapest first.
const READINGS: [(Reading, usize); 13] = {
    use Binary::{Equal, Less};
    const fn of(modulus: Option<i64>, op: Binary, int: i64) -> Reading {
        Reading { modulus, op, int }
    }
    [
        (of(None, Equal, 0), 0),
        (ODD, 1),
        (of(None, Equal, 1), 2),
        (of(None, Less, 0), 2),
        (of(None, Less, 1), 2),
        (of(None, Equal, 2), 2),
        (of(None, Less, 2), 2),
        (of(Some(3), Equal, 0), 2),
        (of(Some(4), Less, 1), 2),
        (of(None, Equal, 3), 3),
        (of(Some(3), Equal, 1), 3),
        (of(Some(3), Equal, 2), 3),
        (of(Some(4), Equal, 0), 3),
    ]
};
const ODD: Reading = Reading { modulus: Some(2), op: Binary::Unequal, int: 0 };

/// A number whose expression is only built if it is needed.
#[derive(Clone)]
pub(super) struct Term {
    pub(super) expr: Rc<dyn Fn() -> Expr>,
    pub(super) cost: usize,
}

/// Whether a number, or its remainder, equals an int, differs from it, or for `Less` is above it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Reading {
    modulus: Option<i64>,
    op: Binary,
    int: i64,
}

pub(super) struct Fact {
    pub(super) holds: Mask,
    pub(super) cost: usize,
    claim: Claim,
}

enum Claim {
    Of(Term, Reading),
    /// A comparison, or the parity of another operator's result.
    Between(Term, Binary, Term),
}

#[derive(Default)]
pub(super) struct Facts {
    pub(super) all: Vec<Fact>,
    /// By where each holds or else where it fails, whichever leaves out the first example.
    places: FxHashMap<Mask, usize>,
}

pub(super) fn mask(bits: impl DoubleEndedIterator<Item = bool>) -> Mask {
    bits.rfold(0, |mask, bit| mask << 1 | Mask::from(bit))
}

impl Reading {
    fn holds(self, value: i64) -> bool {
        let value = self.modulus.map_or(value, |modulus| value % modulus);
        match self.op {
            Binary::Equal => value == self.int,
            Binary::Unequal => value != self.int,
            _ => value > self.int,
        }
    }

    fn expr(self, number: Expr) -> Expr {
        let int = Expr::Int(self.int);
        let number = match self.modulus {
            Some(modulus) => Expr::binary(Binary::Mod, number, Expr::Int(modulus)),
            None => number,
        };
        match (self.op, self.int) {
            (Binary::Less, _) => Expr::binary(Binary::Less, int, number),
            (Binary::Equal, 0) => number.negation(),
            (op, _) => Expr::binary(op, number, int),
        }
    }
}

impl Fact {
    pub(super) fn expr(&self) -> Expr {
        match &self.claim {
            Claim::Of(term, reading) => reading.expr((term.expr)()),
            Claim::Between(a, op, b) => match Expr::binary(*op, (a.expr)(), (b.expr)()) {
                comparison if comparison.is_truth() => comparison,
                number => ODD.expr(number),
            },
        }
    }

    /// Whether just one of the two holds.
    pub(super) fn differs(&self, other: &Self) -> Expr {
        match (&self.claim, &other.claim) {
            (Claim::Of(a, ODD), Claim::Of(b, ODD)) => {
                ODD.expr(Expr::binary(Binary::Add, (a.expr)(), (b.expr)()))
            }
            _ => Expr::binary(Binary::Unequal, self.expr(), other.expr()),
        }
    }
}

impl Facts {
    /// Of a number with these values. Once there are many, only those that `tell` something are kept.
    pub(super) fn read(&mut self, term: &Term, values: &[i64], tell: bool) {
        if self.all.len() >= MOST_FACTS * (1 + usize::from(tell)) {
            return;
        }
        let mut by_size = [0; LARGEST as usize + 2];
        let mut by_residue = [0; RESIDUES as usize];
        for (example, value) in values.iter().enumerate() {
            by_size[(value.clamp(&-1, &LARGEST) + 1) as usize] |= 1 << example;
            by_residue[value.rem_euclid(RESIDUES) as usize] |= 1 << example;
        }
        for (reading, price) in READINGS {
            if price > 1 && term.cost + price > DEAREST_READING {
                break;
            }
            let (classes, least): (&[Mask], _) =
                if reading.modulus.is_some() { (&by_residue, 0) } else { (&by_size, -1) };
            let classes = classes.iter().zip(least..).filter(|&(_, value)| reading.holds(value));
            let holds = classes.fold(0, |holds, (class, _)| holds | class);
            self.add(holds, values.len(), term.cost + price, || Claim::Of(term.clone(), reading));
        }
    }

    /// Of each two of these numbers. Says what work that took.
    pub(super) fn compare(&mut self, numbers: &[(&Term, &[i64])]) -> Work {
        for [&(a, xs), &(b, ys)] in numbers.iter().array_combinations() {
            let pairs = || xs.iter().zip(ys);
            let [less, more] =
                [mask(pairs().map(|(x, y)| x < y)), mask(pairs().map(|(x, y)| x > y))];
            let claims = [
                (less, (a, Binary::Less, b), 1),
                (more, (b, Binary::Less, a), 1),
                (less | more, (a, Binary::Unequal, b), 1),
                (mask(pairs().map(|(x, y)| x.min(y) & 1 == 1)), (a, Binary::Min, b), 2),
            ];
            for (holds, (a, op, b), price) in claims {
                let claim = || Claim::Between(a.clone(), op, b.clone());
                self.add(holds, xs.len(), a.cost + b.cost + price, claim);
            }
        }
        COMPARISON * (numbers.len().pow(2) / 2) as u64
    }

    fn add(&mut self, holds: Mask, examples: usize, cost: usize, claim: impl FnOnce() -> Claim) {
        let everywhere = Mask::MAX >> (Mask::BITS as usize - examples);
        match self.places.entry(if holds & 1 == 1 { everywhere ^ holds } else { holds }) {
            Entry::Vacant(place) if *place.key() != 0 => {
                place.insert(self.all.len());
                self.all.push(Fact { holds, cost, claim: claim() });
            }
            Entry::Occupied(place) if cost < self.all[*place.get()].cost => {
                self.all[*place.get()] = Fact { holds, cost, claim: claim() };
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fact_holds_where_its_expression_is_true() {
        let mut random = fastrand::Rng::with_seed(1);
        let columns = [(); 2].map(|()| (0..100).map(|_| random.i64(-14..15)).collect_vec());
        let terms = [0, 1].map(|var| Term { expr: Rc::new(move || Expr::Var(var)), cost: 1 });
        let numbers = [0, 1].map(|var| (&terms[var], &columns[var][..]));
        let mut facts = Facts::default();
        numbers.iter().for_each(|(term, values)| facts.read(term, values, true));
        facts.compare(&numbers);
        assert!(facts.all.len() > 2 * READINGS.len());
        for (a, b, example) in itertools::iproduct!(&facts.all, &facts.all, 0..100) {
            let value = |expr: Expr| expr.value(&[columns[0][example], columns[1][example]]);
            let bit = |mask: Mask| Some((mask >> example) as i64 & 1);
            assert_eq!(value(a.expr()), bit(a.holds));
            assert_eq!(value(a.differs(b)), bit(a.holds ^ b.holds));
        }
    }
}
