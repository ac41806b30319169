//! Ints that depend on a position, as linear combinations in a normal form.

use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use crate::Axis;

/// Whoever makes terms keeps every value below 2^60 in size, so their arithmetic is unchecked.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term {
    /// Ascending atoms, each with a factor that is not zero.
    sum: Vec<(Atom, i64)>,
    constant: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Atom {
    /// A coordinate of the position.
    Arg(usize),
    /// A value that [`crate::Rules::rest`] works out.
    Opaque(usize),
    /// Of two or more, ascending.
    Min(Vec<Term>),
    /// Rounded down, by at least two.
    Div(Box<Term>, i64),
    /// Rounded down; zero for a negative term.
    Sqrt(Box<Term>),
    /// The second of the last pair whose first is at most the term. Both ascend, and the first
    /// pair is taken for any smaller term.
    Stairs(Box<Term>, Arc<[(i64, i64)]>),
}

impl From<i64> for Term {
    fn from(constant: i64) -> Term {
        Term { sum: Vec::new(), constant }
    }
}

impl From<Atom> for Term {
    fn from(atom: Atom) -> Term {
        Term { sum: vec![(atom, 1)], constant: 0 }
    }
}

impl Term {
    pub fn atoms(&self) -> &[(Atom, i64)] {
        &self.sum
    }

    pub fn constant_part(&self) -> i64 {
        self.constant
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.sum.is_empty().then_some(self.constant)
    }

    pub fn factor_of(&self, atom: &Atom) -> i64 {
        self.sum.iter().find(|(known, _)| known == atom).map_or(0, |(_, factor)| *factor)
    }

    /// The terms that this is the least of: itself, unless it is a minimum plus something.
    pub fn alternatives(&self) -> Vec<Term> {
        let minimum = self.sum.iter().find_map(|(atom, factor)| match atom {
            Atom::Min(terms) if *factor > 0 => Some((atom, terms, *factor)),
            _ => None,
        });
        let Some((atom, terms, factor)) = minimum else { return vec![self.clone()] };
        let rest = self.clone() - Term::from(atom.clone()) * factor;
        terms
            .iter()
            .flat_map(|term| (term.clone() * factor + rest.clone()).alternatives())
            .collect()
    }

    pub fn least(self, other: Term) -> Term {
        let mut terms = [self.alternatives(), other.alternatives()].concat();
        terms.sort();
        terms.dedup_by(|later, earlier| later.sum == earlier.sum);
        if terms.len() == 1 { terms.swap_remove(0) } else { Atom::Min(terms).into() }
    }

    pub fn greatest(self, other: Term) -> Term {
        -(-self).least(-other)
    }

    /// Rounded down; the divisor is positive.
    pub fn floor_div(self, divisor: i64) -> Term {
        let (whole, broken): (Vec<_>, Vec<_>) =
            self.sum.into_iter().partition(|(_, factor)| factor % divisor == 0);
        let sum = whole.into_iter().map(|(atom, factor)| (atom, factor / divisor)).collect();
        let whole = Term { sum, constant: self.constant.div_euclid(divisor) };
        let broken = Term { sum: broken, constant: self.constant.rem_euclid(divisor) };
        if broken.sum.is_empty() {
            whole
        } else {
            whole + Term::from(Atom::Div(broken.into(), divisor))
        }
    }

    pub fn value(&self, args: &[i64], opaque: &[i64]) -> i64 {
        let value = |term: &Term| term.value(args, opaque);
        self.sum.iter().fold(self.constant, |total, (atom, factor)| {
            let atom = match atom {
                Atom::Arg(index) => args[*index],
                Atom::Opaque(index) => opaque[*index],
                Atom::Min(terms) => terms.iter().map(value).fold(i64::MAX, i64::min),
                Atom::Div(term, _) | Atom::Sqrt(term) | Atom::Stairs(term, _) => {
                    atom.rising(value(term))
                }
            };
            total + factor * atom
        })
    }

    /// Bounds on its values over a box, which need not be reached; none if it has an opaque atom.
    pub fn bounds(&self, axes: &[Axis]) -> Option<(i64, i64)> {
        self.sum.iter().try_fold((self.constant, self.constant), |(low, high), (atom, factor)| {
            let (least, most) = match atom {
                Atom::Arg(index) => {
                    (axes[*index].low, axes[*index].low + (axes[*index].len as i64 - 1))
                }
                Atom::Opaque(_) => return None,
                Atom::Min(terms) => terms.iter().try_fold((i64::MAX, i64::MAX), |all, term| {
                    term.bounds(axes).map(|(low, high)| (all.0.min(low), all.1.min(high)))
                })?,
                Atom::Div(term, _) | Atom::Sqrt(term) | Atom::Stairs(term, _) => {
                    term.bounds(axes).map(|(low, high)| (atom.rising(low), atom.rising(high)))?
                }
            };
            let (least, most) = if *factor > 0 { (least, most) } else { (most, least) };
            Some((low + factor * least, high + factor * most))
        })
    }

    /// The term with each opaque atom replaced, if all can be.
    pub fn replace_opaque(&self, with: &mut dyn FnMut(usize) -> Option<Term>) -> Option<Term> {
        self.sum.iter().try_fold(Term::from(self.constant), |total, (atom, factor)| {
            let atom = match atom {
                Atom::Arg(_) => atom.clone().into(),
                Atom::Opaque(index) => with(*index)?,
                Atom::Min(terms) => {
                    let terms = terms.iter().map(|term| term.replace_opaque(with));
                    terms.collect::<Option<Vec<_>>>()?.into_iter().reduce(Term::least)?
                }
                Atom::Div(term, divisor) => term.replace_opaque(with)?.floor_div(*divisor),
                Atom::Sqrt(term) => Atom::Sqrt(term.replace_opaque(with)?.into()).into(),
                Atom::Stairs(term, steps) => {
                    Atom::Stairs(term.replace_opaque(with)?.into(), steps.clone()).into()
                }
            };
            Some(total + atom * *factor)
        })
    }
}

impl Atom {
    /// What an atom of one term, which never falls as that rises, makes of its value.
    pub fn rising(&self, value: i64) -> i64 {
        match self {
            Atom::Div(_, divisor) => value.div_euclid(*divisor),
            Atom::Sqrt(_) => value.max(0).isqrt(),
            Atom::Stairs(_, steps) => {
                steps[steps.partition_point(|step| step.0 <= value).max(1) - 1].1
            }
            _ => value,
        }
    }
}

impl<T: Into<Term>> Add<T> for Term {
    type Output = Term;

    fn add(mut self, other: T) -> Term {
        let other = other.into();
        self.constant += other.constant;
        for (atom, factor) in other.sum {
            match self.sum.binary_search_by(|(known, _)| known.cmp(&atom)) {
                Ok(at) => self.sum[at].1 += factor,
                Err(at) => self.sum.insert(at, (atom, factor)),
            }
        }
        self.sum.retain(|(_, factor)| *factor != 0);
        self
    }
}

impl<T: Into<Term>> Sub<T> for Term {
    type Output = Term;

    fn sub(self, other: T) -> Term {
        self.add(other.into().neg())
    }
}

impl Mul<i64> for Term {
    type Output = Term;

    fn mul(self, by: i64) -> Term {
        let sum =
            self.sum.into_iter().filter(|_| by != 0).map(|(atom, factor)| (atom, factor * by));
        Term { sum: sum.collect(), constant: self.constant * by }
    }
}

impl Neg for Term {
    type Output = Term;

    fn neg(self) -> Term {
        self * -1
    }
}
