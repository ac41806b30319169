//! The positions that a law speaks of, and how they are read as points.

use std::ops::RangeInclusive;

use grundy_core::Position;
use num_bigint::BigInt;

use crate::{Argument, ArgumentKind, Point};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Domain {
    pub arguments: Vec<Argument>,
    /// For each argument; for a tuple, of its entries.
    pub spans: Vec<Span>,
    /// How many of the last arguments are constants of the rules, and no part of a position.
    pub constants: usize,
    pub packing: Packing,
    /// The tuple is a frozenset, in ascending order.
    pub is_set: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub low: i64,
    pub high: Option<i64>,
}

/// How the arguments make a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    /// It is the only argument.
    Lone,
    Tuple,
    /// As `Tuple`, with the entries of the last argument in its place: Python's `*heaps`.
    Flattened,
}

/// The points of a domain at which a law speaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scope {
    /// As in the domain.
    pub spans: Vec<Span>,
    /// Those of the tuple, unless it may have any.
    pub lengths: Option<RangeInclusive<usize>>,
}

impl Scope {
    /// `tuple` is the argument that is one.
    pub fn holds(&self, tuple: Option<usize>, at: &Point<BigInt>) -> bool {
        let mut ints = at.ints.iter();
        self.lengths.as_ref().is_none_or(|lengths| lengths.contains(&at.items.len()))
            && self.spans.iter().enumerate().all(|(index, span)| match Some(index) == tuple {
                true => at.items.iter().all(|item| span.holds(item)),
                false => ints.next().is_some_and(|int| span.holds(int)),
            })
    }
}

impl Span {
    /// A range of so few values is a list of cases, and no law is claimed past it.
    pub fn are_few(low: i64, high: i64) -> bool {
        high.abs_diff(low) < 4
    }

    pub fn from(low: i64) -> Self {
        Self { low, high: None }
    }

    fn holds(&self, value: &BigInt) -> bool {
        *value >= self.low.into() && self.high.is_none_or(|high| *value <= high.into())
    }
}

impl Domain {
    /// Which argument is a tuple.
    pub fn tuple(&self) -> Option<usize> {
        self.arguments.iter().position(|argument| argument.kind == ArgumentKind::Tuple)
    }

    /// The spans of the arguments that are ints.
    pub fn int_spans(&self) -> Vec<Span> {
        let tuple = self.tuple();
        self.spans
            .iter()
            .enumerate()
            .filter(|&(i, _)| Some(i) != tuple)
            .map(|(_, &span)| span)
            .collect()
    }

    /// A point's last ints, which are the constants.
    pub fn constants_of<'a, N>(&self, at: &'a Point<N>) -> &'a [N] {
        &at.ints[at.ints.len() - self.constants..]
    }

    pub fn position<N: Clone + Into<Position>>(&self, at: &Point<N>) -> Position {
        let ints = &at.ints[..at.ints.len() - self.constants];
        let mut values: Vec<Position> = ints.iter().cloned().map(Into::into).collect();
        let items = at.items.iter().cloned().map(Into::into);
        match (self.tuple(), self.packing) {
            (None, _) => {}
            (_, Packing::Flattened) => values.extend(items),
            (Some(index), _) if self.is_set => values.insert(index, Position::set(items)),
            (Some(index), _) => values.insert(index, Position::tuple(items)),
        }
        if self.packing == Packing::Lone { values.swap_remove(0) } else { Position::tuple(values) }
    }

    /// The position whose ints `number` gives, by the index of their argument. A tuple has `length`
    /// entries.
    pub fn position_from(&self, length: usize, number: &mut dyn FnMut(usize) -> i64) -> Position {
        let (mut at, own) = (Point::default(), self.arguments.len() - self.constants);
        for index in 0..self.arguments.len() {
            match self.arguments[index].kind {
                ArgumentKind::Int => at.ints.push(if index < own { number(index) } else { 0 }),
                ArgumentKind::Tuple => at.items = (0..length).map(|_| number(index)).collect(),
            }
        }
        // Many games take only ascending tuples.
        if at.items.iter().fold(0, |parity, item| parity ^ item) & 1 == 0 {
            at.items.sort_unstable();
        }
        self.position(&at)
    }

    /// `None` outside the domain.
    pub fn point(&self, position: &Position, constants: &[BigInt]) -> Option<Point<BigInt>> {
        let own = self.arguments.len() - self.constants;
        let values = match (self.packing, position) {
            (Packing::Lone, _) => vec![position.clone()],
            (Packing::Tuple, Position::Tuple(values)) if values.len() == own => values.to_vec(),
            (Packing::Flattened, Position::Tuple(values)) => {
                let (first, rest) = values.split_at_checked(own - 1)?;
                first.iter().cloned().chain([Position::tuple(rest.iter().cloned())]).collect()
            }
            _ => return None,
        };
        let mut at = Point::of_ints(Vec::new());
        for ((value, argument), span) in values.iter().zip(&self.arguments).zip(&self.spans) {
            let int = |value: &Position| value.to_big().filter(|value| span.holds(value));
            match (argument.kind, value, self.is_set) {
                (ArgumentKind::Int, ..) => at.ints.push(int(value)?),
                (_, Position::Tuple(items), false) | (_, Position::Set(items), true) => {
                    at.items = items.iter().map(int).collect::<Option<_>>()?;
                }
                _ => return None,
            }
        }
        at.ints.extend_from_slice(constants);
        Some(at)
    }

    /// As a position, with any constants named.
    pub fn describe<N: Clone + Into<Position>>(&self, at: &Point<N>) -> String {
        let names = &self.arguments[self.arguments.len() - self.constants..];
        let constants = names.iter().zip(self.constants_of(at));
        constants.fold(self.position(at).brief(), |text, (argument, value)| {
            format!("{text} with {} = {}", argument.name, value.clone().into())
        })
    }
}
