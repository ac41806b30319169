//! Working out a term for many positions at once, and rewriting its arguments.

use super::{Atom, Term};

/// Positions that differ only in their last coordinate, which rises by one.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub(crate) first: &'a [i64],
    /// For each opaque atom, its value at each position.
    pub(crate) opaque: &'a [Vec<i64>],
}

impl Term {
    /// Its values at the first `values.len()` positions of `row`.
    pub(crate) fn along(&self, row: Row<'_>, values: &mut [i64]) {
        let (mut value, mut slope) = (self.constant_part(), 0);
        for (atom, factor) in self.atoms() {
            if let Atom::Arg(axis) = *atom {
                value += factor * row.first[axis];
                slope += if axis + 1 == row.first.len() { *factor } else { 0 };
            }
        }
        for slot in values.iter_mut() {
            *slot = value;
            value += slope;
        }
        for (atom, factor) in self.atoms() {
            if !matches!(atom, Atom::Arg(_)) {
                let terms = atom.along(row, values.len());
                values.iter_mut().zip(terms).for_each(|(value, term)| *value += factor * term);
            }
        }
    }

    /// The term with each [`Atom::Arg`] replaced.
    pub(crate) fn with_args(&self, args: &[Term]) -> Term {
        let replace = |atom: &Atom| match atom {
            Atom::Arg(axis) => args[*axis].clone(),
            Atom::Opaque(_) => atom.clone().into(),
            Atom::Min(terms) => {
                let terms = terms.iter().map(|term| term.with_args(args));
                terms.reduce(Term::least).unwrap_or_default()
            }
            Atom::Div(term, divisor) => term.with_args(args).floor_div(*divisor),
            Atom::Sqrt(term) | Atom::Stairs(term, _) => {
                let term = term.with_args(args);
                match (term.as_constant(), atom) {
                    (Some(value), _) => atom.rising(value).into(),
                    (None, Atom::Stairs(_, steps)) => {
                        Atom::Stairs(term.into(), steps.clone()).into()
                    }
                    (None, _) => Atom::Sqrt(term.into()).into(),
                }
            }
        };
        let atoms = self.atoms().iter().map(|(atom, factor)| replace(atom) * *factor);
        atoms.fold(self.constant_part().into(), |total: Term, term| total + term)
    }

    /// Whether `test` holds of some atom, at any depth.
    pub(crate) fn mentions(&self, test: &dyn Fn(&Atom) -> bool) -> bool {
        self.atoms().iter().any(|(atom, _)| {
            test(atom)
                || match atom {
                    Atom::Arg(_) | Atom::Opaque(_) => false,
                    Atom::Min(terms) => terms.iter().any(|term| term.mentions(test)),
                    Atom::Div(term, _) | Atom::Sqrt(term) | Atom::Stairs(term, _) => {
                        term.mentions(test)
                    }
                }
        })
    }

    pub(crate) fn is_opaque(&self) -> bool {
        self.mentions(&|atom| matches!(atom, Atom::Opaque(_)))
    }
}

impl Atom {
    fn along(&self, row: Row<'_>, len: usize) -> Vec<i64> {
        let values_of = |term: &Term| {
            let mut values = vec![0; len];
            term.along(row, &mut values);
            values
        };
        match self {
            Atom::Arg(_) => values_of(&self.clone().into()),
            Atom::Opaque(index) => row.opaque[*index][..len].to_vec(),
            Atom::Min(terms) => terms.iter().fold(vec![i64::MAX; len], |mut least, term| {
                least.iter_mut().zip(values_of(term)).for_each(|(a, b)| *a = b.min(*a));
                least
            }),
            Atom::Div(term, divisor) if divisor.count_ones() == 1 => {
                let shift = divisor.trailing_zeros();
                values_of(term).into_iter().map(|value| value >> shift).collect()
            }
            Atom::Div(term, _) | Atom::Sqrt(term) | Atom::Stairs(term, _) => {
                // Neighbours mostly have the same value.
                let (mut level, mut from, mut to) = (0, 0, -1);
                let rise = |value: i64| {
                    if value < from || value > to {
                        (level, from, to) = self.plateau(value);
                    }
                    level
                };
                values_of(term).into_iter().map(rise).collect()
            }
        }
    }

    /// [`Atom::rising`], with the ends of a stretch around `value` on which it is the same.
    fn plateau(&self, value: i64) -> (i64, i64, i64) {
        if let Atom::Stairs(_, steps) = self {
            let next = steps.partition_point(|step| step.0 <= value).max(1);
            let (from, level) = steps[next - 1];
            return (level, from.min(value), steps.get(next).map_or(i64::MAX, |step| step.0 - 1));
        }
        let level = self.rising(value);
        match self {
            Atom::Div(_, divisor) => (level, level * divisor, level * divisor + (divisor - 1)),
            _ => (level, value.min(level * level), level * (level + 2)),
        }
    }
}
