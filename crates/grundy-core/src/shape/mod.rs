//! What a game's moves look like, as plain data. A shape is exact, never an approximation.
//!
//! A shape is a family of moves: one loop, whose ends and targets are terms in the position's
//! arguments. Kernels ask whether an inequality between terms holds on a whole box. The answer is
//! yes only if that is shown: by Fourier–Motzkin elimination, or else by evaluating the terms on parts
//! of the box.

mod decide;
mod row;
mod term;

use std::sync::Arc;

pub(crate) use decide::{implies, never};
pub(crate) use row::Row;
pub use term::{Atom, Term};

/// The moves of every position in a box of ints: those of the families, and then the rest.
#[derive(Clone, Debug, Default)]
pub struct Shapes {
    pub families: Vec<Family>,
    /// [`crate::Rules::rest`] must be asked about each position, as it has further moves, works out
    /// opaque terms, or may find a fault.
    pub has_rest: bool,
    /// How many values [`Atom::Opaque`] indexes.
    pub opaque_terms: usize,
    /// For `--explain`: each line whose moves are left to the rest, and why.
    pub left_opaque: Vec<(u32, String)>,
}

/// One move for each `t` from `first` to `last`. Families may overlap.
#[derive(Clone, Debug, PartialEq)]
pub struct Family {
    /// The line of the rule file that yields them, or zero.
    pub line: u32,
    /// There are no moves where any of these is negative.
    pub when: Vec<Term>,
    pub first: Term,
    pub last: Term,
    /// Only these `t`, which ascend, give moves.
    pub only: Option<Arc<[i64]>>,
    /// The positions that a move leaves, each with a coordinate for every axis.
    pub parts: Vec<Vec<Coordinate>>,
}

/// `base + step * t`
#[derive(Clone, Debug, PartialEq)]
pub struct Coordinate {
    pub base: Term,
    pub step: i64,
}

impl Family {
    /// The moves from one position, by the definition.
    pub fn moves(&self, args: &[i64], opaque: &[i64]) -> Vec<Vec<Vec<i64>>> {
        let value = |term: &Term| term.value(args, opaque);
        if self.when.iter().any(|term| value(term) < 0) {
            return Vec::new();
        }
        let part = |t: i64, part: &[Coordinate]| {
            part.iter().map(|at| value(&at.base) + at.step * t).collect()
        };
        (value(&self.first)..=value(&self.last))
            .filter(|t| self.only.as_ref().is_none_or(|only| only.binary_search(t).is_ok()))
            .map(|t| self.parts.iter().map(|coordinates| part(t, coordinates)).collect())
            .collect()
    }
}
