//! The equalities that follow among xors, by Gaussian elimination over the field of two elements.
//!
//! Each value that the point gives is taken for a vector of its own, and 0 for the zero vector. An xor
//! says that some of these add up to zero. If it follows that one is zero, or that two are equal, the
//! point is wrong.

use std::collections::{BTreeMap, BTreeSet};

use grundy_model::arrays::Op;
use itertools::Itertools;

use super::{Atom, Round};
use crate::arrays::lemmas;

/// A sum of values, and the xors that were added into it.
#[derive(Clone, Default)]
struct Row {
    values: BTreeSet<i128>,
    xors: BTreeSet<usize>,
}

impl Row {
    fn of(value: i128) -> Self {
        Self { values: (value != 0).then_some(value).into_iter().collect(), ..Self::default() }
    }

    fn plus(&self, other: &Self) -> Self {
        Self { values: &self.values ^ &other.values, xors: &self.xors ^ &other.xors }
    }

    /// Each row of the basis is filed under its greatest value.
    fn reduced(self, basis: &BTreeMap<i128, Row>) -> Self {
        let step = |row: Self, (pivot, other)| {
            if row.values.contains(pivot) { row.plus(other) } else { row }
        };
        basis.iter().rev().fold(self, step)
    }
}

pub(super) fn offer(atoms: &[&Atom], round: &mut Round) {
    let xors =
        atoms.iter().map(|atom| &atom.term).filter(|term| *term.op() == Op::Xor).collect_vec();
    let (mut basis, mut values) = (BTreeMap::new(), BTreeSet::from([0]));
    for (index, &xor) in xors.iter().enumerate() {
        let own =
            xor.operands().iter().chain([xor]).filter_map(|it| round.reading.of(it)).collect_vec();
        let row = Row { xors: [index].into(), ..Row::default() };
        let row = own.iter().fold(row, |row, &value| row.plus(&Row::of(value))).reduced(&basis);
        values.extend(own);
        basis.extend(row.values.last().copied().map(|pivot| (pivot, row)));
    }
    let mut first = BTreeMap::<_, Row>::new();
    for value in values {
        let row = Row::of(value).reduced(&basis);
        if let Some(twin) = first.get(&row.values) {
            let used = row.plus(twin).xors.into_iter().map(|index| xors[index]).collect_vec();
            let fact = lemmas::xors_cancel(&used, |term| round.reading.of(term));
            round.link(fact);
        } else {
            first.insert(row.values.clone(), row);
        }
    }
}
