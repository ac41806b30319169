//! Truths about the numbers that lists reduce to, each as one bit for each example.
//!
//! A truth is so small that every number can give some, where only a few hundred numbers can be the
//! atoms of a formula. One is kept for each pattern of bits.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use grundy_core::Work;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::expr::{Binary, Expr, Number};

/// A bit for each example.
pub(super) type Mask = u128;

/// Any number is tested for 0 and for its parity, and in other ways up to this cost in all.
const DEAREST_READING: usize = 6;
/// About 20 MiB.
const MOST_FACTS: usize = 150_000;
/// Every modulus of a reading divides this, and no reading tells larger numbers apart.
const RESIDUES: i64 = 12;
const LARGEST: i64 = 4;
const COMPARISON: Work = Work(350);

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
/// Each with its cost, and whether it is also tried the other way round.
const RELATIONS: [(Relation, usize, bool); 8] = [
    (Relation::Is(Binary::Less), 1, true),
    (Relation::Is(Binary::Equal), 1, false),
    (Relation::Odd(Binary::Min), 2, false),
    (Relation::Twice(Binary::Less), 2, true),
    (Relation::Twice(Binary::AtMost), 2, true),
    (Relation::Twice(Binary::Equal), 2, true),
    (Relation::Odd(Binary::Div), 2, true),
    (Relation::Divisible, 2, true),
];
/// Past the first few relations, one of the two numbers must be as cheap as any.
const OF_ANY_TWO: usize = 3;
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
    Between(Term, Relation, Term),
}

#[derive(Clone, Copy)]
enum Relation {
    Is(Binary),
    /// A comparison of twice the first with the second, as for a majority.
    Twice(Binary),
    /// The result is odd.
    Odd(Binary),
    Divisible,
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

impl Relation {
    fn holds(self, a: i64, b: i64) -> Option<bool> {
        Some(match self {
            Self::Is(op) => i64::binary(op, &a, &b)? == 1,
            Self::Twice(op) => i64::binary(op, &a.checked_mul(2)?, &b)? == 1,
            Self::Odd(op) => i64::binary(op, &a, &b)? & 1 == 1,
            Self::Divisible => a.checked_rem(b)? == 0,
        })
    }

    fn expr(self, a: Expr, b: Expr) -> Expr {
        match self {
            Self::Is(op) => Expr::binary(op, a, b),
            Self::Twice(op) => Expr::binary(op, Expr::binary(Binary::Mul, Expr::Int(2), a), b),
            Self::Odd(op) => ODD.expr(Expr::binary(op, a, b)),
            Self::Divisible => Expr::binary(Binary::Mod, a, b).negation(),
        }
    }
}

impl Fact {
    pub(super) fn expr(&self) -> Expr {
        match &self.claim {
            Claim::Of(term, reading) => reading.expr((term.expr)()),
            Claim::Between(a, relation, b) => relation.expr((a.expr)(), (b.expr)()),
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
        let mut work = Work::ZERO;
        for [first, second] in numbers.iter().array_combinations() {
            let count =
                if first.0.cost.min(second.0.cost) == 1 { RELATIONS.len() } else { OF_ANY_TWO };
            for &(relation, price, turns) in &RELATIONS[..count] {
                for (&(a, xs), &(b, ys)) in
                    [(first, second), (second, first)].into_iter().take(1 + usize::from(turns))
                {
                    let next =
                        |mask: Mask, (&x, &y)| Some(mask << 1 | Mask::from(relation.holds(x, y)?));
                    if let Some(holds) = xs.iter().zip(ys).try_rfold(0, next) {
                        let claim = || Claim::Between(a.clone(), relation, b.clone());
                        self.add(holds, xs.len(), a.cost + b.cost + price, claim);
                    }
                    work += COMPARISON;
                }
            }
        }
        work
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
        let mut random = grundy_core::Rng::with_seed(1);
        let mut columns = [(); 2].map(|()| (0..100).map(|_| random.i64(-14..15)).collect_vec());
        // The second is a divisor.
        columns[1].iter_mut().for_each(|value| *value += i64::from(*value == 0));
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
