//! The types of a law's arguments, and how each reads a part of a position as a value.

use grundy_core::Position;
use itertools::Itertools;

use crate::expr::Number;
use crate::{Shape, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    pub name: String,
    pub kind: ArgumentKind,
    pub shape: Shape,
}

/// Each but `Int` is read as a sequence. Different positions of one kind have different values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ArgumentKind {
    Int,
    /// A string, as the code point of each letter.
    Text,
    /// Of any length.
    Tuple(Box<Self>),
    /// A frozenset, in ascending order.
    Set(Box<Self>),
    /// A tuple with a kind for each place.
    Record(Vec<Self>),
    /// A tuple of ints and trees, to any depth.
    Tree,
    /// A tag, and then what it holds: 0 for `None`, 1 for an int, 2 for a string, 3 for a tuple and 4
    /// for a set.
    Any,
}

impl Argument {
    /// With no shape but its kind's.
    pub fn new(name: impl Into<String>, kind: ArgumentKind) -> Self {
        Self { name: name.into(), kind, shape: Shape::default() }
    }

    /// Whether all are ints, but for at most one tuple or set of any ints.
    pub fn are_flat(arguments: &[Self]) -> bool {
        use ArgumentKind::{Int, Set, Tuple};
        if arguments.iter().any(|argument| argument.shape != Shape::default()) {
            return false;
        }
        match arguments
            .iter()
            .map(|argument| &argument.kind)
            .filter(|kind| **kind != Int)
            .at_most_one()
        {
            Ok(None) => true,
            Ok(Some(Tuple(entry) | Set(entry))) => **entry == Int,
            _ => false,
        }
    }
}

impl ArgumentKind {
    pub fn tuple_of_ints() -> Self {
        Self::Tuple(Self::Int.into())
    }

    pub fn set_of_ints() -> Self {
        Self::Set(Self::Int.into())
    }

    /// Whether it is a tuple or a set of sequences.
    pub fn has_rows(&self) -> bool {
        matches!(self, Self::Tuple(entry) | Self::Set(entry) if **entry != Self::Int)
    }

    /// The plainest kind that holds all the samples.
    pub fn of(samples: &[&Position]) -> Self {
        let are_all = |test: fn(&Position) -> bool| samples.iter().all(|sample| test(sample));
        let all_entries = || samples.iter().flat_map(|sample| entries(sample)).collect_vec();
        if are_all(is_int) {
            return Self::Int;
        } else if are_all(|sample| matches!(sample, Position::Str(_))) {
            return Self::Text;
        } else if are_all(|sample| matches!(sample, Position::Set(_))) {
            return Self::Set(Self::of(&all_entries()).into());
        } else if !are_all(|sample| matches!(sample, Position::Tuple(_))) {
            return Self::Any;
        }
        let entry = Self::of(&all_entries());
        if entry != Self::Any {
            return Self::Tuple(entry.into());
        }
        let length = samples.iter().map(|sample| entries(sample).len()).all_equal_value();
        let column =
            |place: usize| Self::of(&samples.iter().map(|row| &entries(row)[place]).collect_vec());
        match length.map(|length| (0..length).map(column).collect_vec()) {
            Ok(places) if !places.contains(&Self::Any) => Self::Record(places),
            _ if are_all(is_tree) => Self::Tree,
            _ => Self::Tuple(entry.into()),
        }
    }

    /// `None` if the position is of another kind, or an int does not fit `N`.
    pub fn read<N: Number>(&self, position: &Position) -> Option<Value<N>> {
        let each = |read: &dyn Fn(&Position) -> Option<Value<N>>| {
            entries(position).iter().map(read).collect::<Option<Vec<_>>>()
        };
        let letters = |text: &str| {
            text.chars().map(|letter| Value::Int(i64::from(u32::from(letter)).into())).collect_vec()
        };
        Some(Value::sequence(match (self, position) {
            (Self::Int, _) => return N::of(position).map(Value::Int),
            (Self::Tuple(kind), Position::Tuple(all)) | (Self::Set(kind), Position::Set(all))
                if **kind == Self::Int =>
            {
                return all.iter().map(N::of).collect::<Option<_>>().map(Value::Ints);
            }
            (Self::Text, Position::Str(text)) => letters(text),
            (Self::Tuple(kind), Position::Tuple(_)) | (Self::Set(kind), Position::Set(_)) => {
                each(&|entry| kind.read(entry))?
            }
            (Self::Record(kinds), Position::Tuple(all)) if kinds.len() == all.len() => kinds
                .iter()
                .zip(&**all)
                .map(|(kind, entry)| kind.read(entry))
                .collect::<Option<_>>()?,
            (Self::Tree, Position::Tuple(_)) => {
                each(&|entry| Self::Int.read(entry).or_else(|| self.read(entry)))?
            }
            (Self::Any, _) => {
                let (tag, held) = match position {
                    Position::None => (0, Vec::new()),
                    Position::Int(_) | Position::Big(_) => (1, vec![Self::Int.read(position)?]),
                    Position::Str(text) => (2, letters(text)),
                    Position::Tuple(_) => (3, each(&|entry| self.read(entry))?),
                    Position::Set(_) => (4, each(&|entry| self.read(entry))?),
                };
                [Value::Int(tag.into())].into_iter().chain(held).collect()
            }
            _ => return None,
        }))
    }

    /// Undoes [`ArgumentKind::read`]. `None` if the value does not have this kind's shape.
    pub fn write<N: Into<Position>>(&self, value: Value<N>) -> Option<Position> {
        let values = match value {
            Value::Int(int) => return (*self == Self::Int).then(|| int.into()),
            sequence => sequence.into_entries()?,
        };
        let small = |value| Self::Int.write(value)?.as_int();
        let mut values = values.into_iter();
        let tuple = |entries: Option<Vec<Position>>| entries.map(Position::tuple);
        match self {
            Self::Int => None,
            Self::Text => {
                let letters = values.map(|value| char::from_u32(small(value)?.try_into().ok()?));
                Some(Position::Str(letters.collect::<Option<String>>()?.into()))
            }
            Self::Tuple(kind) => tuple(values.map(|value| kind.write(value)).collect()),
            Self::Set(kind) => {
                values.map(|value| kind.write(value)).collect::<Option<Vec<_>>>().map(Position::set)
            }
            Self::Record(kinds) if kinds.len() != values.len() => None,
            Self::Record(kinds) => {
                tuple(kinds.iter().zip(values).map(|(kind, value)| kind.write(value)).collect())
            }
            Self::Tree => {
                let entry = |value| match value {
                    Value::Int(_) => Self::Int.write(value),
                    _ => self.write(value),
                };
                tuple(values.map(entry).collect())
            }
            Self::Any => {
                let kind = match small(values.next()?)? {
                    0 => return (values.len() == 0).then_some(Position::None),
                    1 => return Self::Int.write(values.exactly_one().ok()?),
                    2 => Self::Text,
                    3 => Self::Tuple(Self::Any.into()),
                    4 => Self::Set(Self::Any.into()),
                    _ => return None,
                };
                kind.write(Value::Nested(values.collect()))
            }
        }
    }
}

fn is_int(position: &Position) -> bool {
    matches!(position, Position::Int(_) | Position::Big(_))
}

fn is_tree(position: &Position) -> bool {
    matches!(position, Position::Tuple(all) if all.iter().all(|entry| is_int(entry) || is_tree(entry)))
}

fn entries(position: &Position) -> &[Position] {
    if let Position::Tuple(all) | Position::Set(all) = position { all } else { &[] }
}

#[cfg(test)]
mod tests {
    use grundy_core::Rng;
    use num_bigint::BigInt;

    use super::*;
    use crate::{Domain, Packing, Point, Span};

    fn ints(ints: &[i64]) -> Position {
        Position::tuple(ints.iter().copied().map(Position::Int))
    }

    fn random_position(random: &mut Rng, depth: u32) -> Position {
        let (choice, length) = (random.u8(..if depth == 0 { 8 } else { 24 }), random.usize(..3));
        let entries = |random: &mut Rng| {
            (0..length).map(|_| random_position(random, depth - 1)).collect_vec()
        };
        match choice {
            0 => Position::None,
            1 => Position::Str(["", "ab", "é"][length].into()),
            2 => (BigInt::from(1) << 70_u8).into(),
            3..8 => Position::Int(random.i64(-1..4)),
            8..11 => Position::set(entries(random)),
            _ => Position::tuple(entries(random)),
        }
    }

    fn domain(kinds: Vec<ArgumentKind>, low: i64) -> Domain {
        let spans = vec![Span::from(low); kinds.len()];
        let arguments = kinds.into_iter().map(|kind| Argument::new("a", kind)).collect();
        Domain { arguments, spans, constants: 0, packing: Packing::Tuple }
    }

    #[test]
    fn any_position_is_read_as_a_point_and_written_back() {
        let random = &mut Rng::with_seed(1);
        for _ in 0..3000 {
            let mut row = || [(); 3].map(|()| random_position(random, 3));
            let rows = [row(), row()];
            let kind = |place: usize| ArgumentKind::of(&[&rows[0][place], &rows[1][place]]);
            let domain = domain((0..3).map(kind).collect(), -1);
            for position in rows.map(Position::tuple) {
                assert_eq!(domain.position(&domain.point(&position, &[]).unwrap()), position);
            }
        }
    }

    #[test]
    fn samples_get_the_plainest_kind() {
        use ArgumentKind::{Any, Int, Record, Text, Tree, Tuple};
        let (word, pair) = (Position::Str("ab".into()), |a, b| Position::tuple([a, b]));
        let row = ArgumentKind::tuple_of_ints();
        let (left, right) = (pair(ints(&[1, 2]), 3_i64.into()), pair(3_i64.into(), ints(&[1])));
        let cases = [
            (vec![word.clone()], Text),
            (vec![ints(&[]), ints(&[4])], row.clone()),
            (vec![pair(ints(&[1]), ints(&[]))], Tuple(row.clone().into())),
            (vec![left.clone()], Record(vec![row, Int])),
            (vec![left, right], Tree),
            (vec![pair(Position::None, word)], Tuple(Any.into())),
        ];
        for (samples, kind) in cases {
            assert_eq!(ArgumentKind::of(&samples.iter().collect_vec()), kind);
        }
    }

    #[test]
    fn a_point_lists_its_values_in_the_order_of_the_arguments() {
        let kinds = vec![ArgumentKind::Text, ArgumentKind::Int, ArgumentKind::tuple_of_ints()];
        let domain = domain(kinds, 1);
        let position = |last| Position::tuple([Position::Str("ab".into()), 7_i64.into(), last]);
        let values = [Value::Ints(vec![97, 98]), Value::Int(7), Value::Ints(vec![2, 1])];
        let at = domain.point(&position(ints(&[2, 1])), &[]).unwrap();
        assert_eq!(at, Point::of_values(values.clone()).widen());
        let at = at.try_map(|int| i64::try_from(int).ok()).unwrap();
        assert_eq!(at.values(&domain.arguments).collect_vec(), values);
        assert!(!at.is_flat() && !domain.is_flat());
        for outside in [ints(&[2, 0]), Position::set([2_i64.into()]), 2_i64.into()] {
            assert_eq!(domain.point(&position(outside), &[]), None);
        }
    }
}
