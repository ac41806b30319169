//! The positions that a law speaks of, and how they are read as points.

use std::ops::RangeInclusive;

use grundy_core::{Position, Rng};
use num_bigint::BigInt;

use crate::expr::{Binary, Expr, Number};
use crate::{Argument, ArgumentKind, Point, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Domain {
    pub arguments: Vec<Argument>,
    /// For each argument; for a sequence, of every int in its value.
    pub spans: Vec<Span>,
    /// How many of the last arguments are constants of the rules, and no part of a position.
    pub constants: usize,
    pub packing: Packing,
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
    /// As [`Point::length`] has them, unless it may have any.
    pub lengths: Option<RangeInclusive<usize>>,
}

impl Scope {
    pub fn holds(&self, arguments: &[Argument], at: &Point<BigInt>) -> bool {
        let fits = |((value, argument), span): &((Value<BigInt>, &Argument), &Span)| {
            argument.has_letters() || value.all(&|int| span.holds(int))
        };
        self.lengths.as_ref().is_none_or(|lengths| lengths.contains(&at.length()))
            && at.values(arguments).zip(arguments).zip(&self.spans).filter(fits).count()
                == self.spans.len()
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

    /// That this variable lies within it.
    pub fn tests(&self, var: usize) -> impl Iterator<Item = Expr> + use<> {
        let at_most = |a, b| Expr::binary(Binary::AtMost, a, b);
        let high = self.high.map(|high| at_most(Expr::Var(var), Expr::Int(high)));
        [at_most(Expr::Int(self.low), Expr::Var(var))].into_iter().chain(high)
    }

    fn holds<N: Number>(&self, value: &N) -> bool {
        *value >= self.low.into() && self.high.is_none_or(|high| *value <= high.into())
    }
}

impl Domain {
    /// Whether its points are some ints, and at most one sequence of ints.
    pub fn is_flat(&self) -> bool {
        Argument::are_flat(&self.arguments)
    }

    /// The first argument that is not an int.
    pub fn tuple(&self) -> Option<usize> {
        self.arguments.iter().position(|argument| argument.kind != ArgumentKind::Int)
    }

    /// Whether every position up to some size can be listed: it is flat, but for a string in place of
    /// the tuple.
    pub fn is_listable(&self) -> bool {
        let sequences = self.arguments.iter().filter(|argument| argument.kind != ArgumentKind::Int);
        self.is_flat() || sequences.map(|argument| &argument.kind).eq([&ArgumentKind::Text])
    }

    /// Whether some argument is a set.
    pub fn is_set(&self) -> bool {
        self.arguments.iter().any(|argument| matches!(argument.kind, ArgumentKind::Set(_)))
    }

    /// The spans of the arguments that are ints.
    pub fn int_spans(&self) -> Vec<Span> {
        let all = self.arguments.iter().zip(&self.spans);
        all.filter(|(argument, _)| argument.kind == ArgumentKind::Int)
            .map(|(_, &span)| span)
            .collect()
    }

    /// The arguments that are parts of a position.
    fn own(&self) -> &[Argument] {
        &self.arguments[..self.arguments.len() - self.constants]
    }

    /// A point's last ints, which are the constants.
    pub fn constants_of<'a, N>(&self, at: &'a Point<N>) -> &'a [N] {
        &at.ints[at.ints.len() - self.constants..]
    }

    /// # Panics
    ///
    /// The point's values do not have the shapes of the arguments.
    pub fn position<N: Clone + Into<Position>>(&self, at: &Point<N>) -> Position {
        let written = at
            .values(self.own())
            .zip(self.own())
            .map(|(value, argument)| argument.kind.write(value).expect("a point fits its domain"));
        let mut values: Vec<Position> = written.collect();
        if self.packing == Packing::Flattened
            && let Some(Position::Tuple(rest) | Position::Set(rest)) =
                values.pop_if(|_| self.tuple().is_some())
        {
            values.extend_from_slice(&rest);
        }
        if self.packing == Packing::Lone { values.swap_remove(0) } else { Position::tuple(values) }
    }

    /// A random position, as [`Argument::draw`] makes it.
    pub fn draw(
        &self,
        size: usize,
        mut random: Rng,
        number: &mut dyn FnMut(usize) -> i64,
    ) -> Position {
        self.position(&Argument::draw(self.own(), size, &mut random, number))
    }

    /// Whether the shapes suit the kinds of the arguments, as they may not in a damaged file.
    pub fn can_be_drawn(&self) -> bool {
        let at = Argument::draw(self.own(), 4, &mut Rng::with_seed(1), &mut |_| 1);
        let fits = |(value, argument): (Value<i64>, &Argument)| {
            let is_text = argument.kind == ArgumentKind::Text;
            argument.kind.write(value).is_some() && (argument.has_letters() || !is_text)
        };
        at.values(self.own()).zip(self.own()).map(fits).filter(|&fits| fits).count()
            == self.own().len()
    }

    /// `None` outside the domain.
    pub fn point(&self, position: &Position, constants: &[BigInt]) -> Option<Point<BigInt>> {
        self.point_of(position, constants)
    }

    /// As [`Domain::point`], if its ints fit `N`.
    pub fn point_of<N: Number>(&self, position: &Position, constants: &[N]) -> Option<Point<N>> {
        let own = self.own().len();
        let values = match (self.packing, position) {
            (Packing::Lone, _) => vec![position.clone()],
            (Packing::Tuple, Position::Tuple(values)) if values.len() == own => values.to_vec(),
            (Packing::Flattened, Position::Tuple(values)) => {
                let (first, rest) = values.split_at_checked(own - 1)?;
                first.iter().cloned().chain([Position::tuple(rest.iter().cloned())]).collect()
            }
            _ => return None,
        };
        let read = |((value, argument), span): ((&Position, &Argument), &Span)| {
            argument.kind.read(value).filter(|value| value.all(&|int| span.holds(int)))
        };
        let values = values.iter().zip(&self.arguments).zip(&self.spans).map(read);
        let values =
            values.collect::<Option<Vec<_>>>().filter(|values| Argument::admit(self.own(), values));
        let mut at = Point::of_values(values?);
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
