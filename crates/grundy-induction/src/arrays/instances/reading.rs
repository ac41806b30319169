//! The values that a point gives to terms, as far as it gives any.

use std::cell::Cell;
use std::collections::BTreeMap;

use grundy_model::arrays::{Lambda, Name, Op, Term};
use grundy_model::expr::Binary;
use rustc_hash::FxHashMap;

use super::Atom;
use crate::arrays::atoms::Atoms;
use crate::arrays::lemmas::Range;
use crate::linear::{Point, Poly};

pub(super) struct Reading<'a> {
    atoms: &'a Atoms,
    values: Vec<i128>,
    entries: FxHashMap<(Name, i128), i128>,
    /// The youngest index of an entry that has each value.
    places: BTreeMap<i128, &'a Term>,
    pub(super) reads: Cell<u64>,
}

impl<'a> Reading<'a> {
    pub(super) fn new(atoms: &'a Atoms, aged: &'a [Atom], point: &Point) -> Self {
        let values = (0..aged.len()).map(|unknown| point.value(&Poly::unknown(unknown))).collect();
        let (entries, places, reads) = Default::default();
        let mut reading = Self { atoms, values, entries, places, reads };
        for (unknown, Atom { term, .. }) in aged.iter().enumerate() {
            if let (Op::Entry(array), [index]) = (term.op(), term.operands())
                && let Some(place) = reading.of(index)
            {
                reading.entries.insert((*array, place), reading.values[unknown]);
                reading.places.entry(place).or_insert(index);
            }
        }
        reading
    }

    pub(super) fn knows(&self, term: &Term) -> bool {
        self.atoms.unknown(term).is_some()
    }

    pub(super) fn of(&self, term: &Term) -> Option<i128> {
        self.reads.set(self.reads.get() + 1);
        if let Some(unknown) = self.atoms.unknown(term) {
            return Some(self.values[unknown]);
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
