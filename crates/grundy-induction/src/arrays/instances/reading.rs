//! The values that a point gives to terms, as far as it gives any.

use std::cell::Cell;
use std::collections::BTreeMap;

use grundy_model::arrays::{Lambda, Name, Op, Term};
use grundy_model::expr::Binary;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Atom;
use crate::arrays::atoms::Atoms;
use crate::arrays::lemmas::Range;
use crate::linear::{Point, Poly};

pub(super) struct Reading<'a> {
    atoms: &'a Atoms,
    /// Of the unknowns on which the truth of the facts rests.
    values: Vec<Option<i128>>,
    entries: FxHashMap<(Name, i128), i128>,
    /// The youngest index of an entry that has each value.
    places: BTreeMap<i128, &'a Term>,
    pub(super) reads: Cell<u64>,
}

impl<'a> Reading<'a> {
    pub(super) fn new(atoms: &'a Atoms, aged: &'a [Atom], roots: &[Term], point: &Point) -> Self {
        let values =
            (0..aged.len()).map(|unknown| Some(point.value(&Poly::unknown(unknown)))).collect();
        let (entries, places, reads) = Default::default();
        let mut reading = Self { atoms, values, entries, places, reads };
        let relevant = reading.grounds(aged, roots);
        for (value, atom) in reading.values.iter_mut().zip(aged) {
            value.take_if(|_| !relevant.contains(&atom.term));
        }
        for (unknown, Atom { term, .. }) in aged.iter().enumerate() {
            if let (Op::Entry(array), [index], Some(value)) =
                (term.op(), term.operands(), reading.values[unknown])
                && let Some(place) = reading.of(index)
            {
                reading.entries.insert((*array, place), value);
                reading.places.entry(place).or_insert(index);
            }
        }
        reading
    }

    /// The terms that give the roots their values: one branch of an `if`, and one test that fails.
    fn grounds<'b>(&self, aged: &'b [Atom], roots: &'b [Term]) -> FxHashSet<&'b Term> {
        let (mut found, mut left) = (FxHashSet::default(), Vec::from_iter(roots));
        while let Some(term) = left.pop() {
            if !found.insert(term) {
                continue;
            }
            left.extend(self.atoms.unknown(term).map_or(&[][..], |unknown| &aged[unknown].facts));
            let fails = |test: &&Term| self.of(test) == Some(0);
            match (term.op(), term.operands()) {
                (Op::If, [test, then, otherwise]) => {
                    left.extend([test, if fails(&test) { otherwise } else { then }])
                }
                (Op::All, tests) if let Some(test) = tests.iter().find(fails) => left.push(test),
                (op, operands) => {
                    left.extend((0..).zip(operands).filter(|it| !op.binds(it.0)).map(|it| it.1))
                }
            }
        }
        found
    }

    pub(super) fn knows(&self, term: &Term) -> bool {
        self.atoms.unknown(term).is_some_and(|unknown| self.values[unknown].is_some())
    }

    pub(super) fn of(&self, term: &Term) -> Option<i128> {
        self.reads.set(self.reads.get() + 1);
        if let Some(value) = self.atoms.unknown(term).and_then(|unknown| self.values[unknown]) {
            return Some(value);
        }
        match (term.op(), term.operands()) {
            (Op::Linear { factors, constant }, operands) => factors
                .iter()
                .zip(operands)
                .try_fold(i128::from(*constant), |sum, (&factor, it)| {
                    sum.checked_add(self.of(it)?.checked_mul(factor.into())?)
                }),
            (Op::Entry(array), [index]) => self.entries.get(&(*array, self.of(index)?)).copied(),
            (Op::AtMostZero, [side]) => Some((self.of(side)? <= 0).into()),
            (Op::IsZero | Op::Not, [side]) => Some((self.of(side)? == 0).into()),
            (Op::All, tests) => {
                let mut all = Some(1);
                for test in tests {
                    match self.of(test) {
                        Some(0) => return Some(0),
                        truth => all = all.and(truth),
                    }
                }
                all
            }
            (Op::If, [test, then, otherwise]) => {
                self.of(if self.of(test)? == 0 { otherwise } else { then })
            }
            (Op::Binary(Binary::Mod), [x, m]) => self.of(x)?.checked_rem_euclid(m.as_int()?.into()),
            _ => None,
        }
    }

    pub(super) fn at(&self, body: &Lambda, place: &Term) -> Option<i128> {
        let member = body.at(place);
        self.reads.set(self.reads.get() + 8 * u64::from(member.size().min(40)));
        self.of(&member)
    }

    /// Where the entries that it knows of lie.
    pub(super) fn places_in(&self, range: &Range) -> Vec<&'a Term> {
        match (self.of(&range.low), self.of(&range.high)) {
            (Some(low), Some(high)) if low < high => {
                self.places.range(low..high).map(|it| *it.1).collect()
            }
            _ => Vec::new(),
        }
    }
}
