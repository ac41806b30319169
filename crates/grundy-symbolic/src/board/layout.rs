//! A position as a token and a board of cells, with the values that each cell may come to have.

use std::collections::BTreeMap;

use grundy_core::Position;
use grundy_model::board::Mark;

use super::diagram::{FALSE, Id, Leaf, VALUES};
use super::runner::{DEEPEST, Runner};
use super::value::{Kind, Object, Value};

/// An argument with more entries is a part of the board.
const TOKEN_ENTRIES: usize = 4;

/// The small arguments.
pub(super) type Token = Vec<Position>;

enum Shape {
    Cell(usize),
    /// A string or a tuple.
    Row(Kind, Vec<Shape>),
    /// Each possible member has a cell, which holds 0 or 1.
    Set(BTreeMap<Position, usize>),
}

pub(super) struct Layout {
    /// For each argument. One that is a part of the token has none.
    shapes: Vec<Option<Shape>>,
    /// For each cell, what it starts with, and then what moves may put in it.
    pub(super) values: Vec<Vec<Leaf>>,
}

/// A cell, what was in it, and what a move leaves there.
pub(super) type Change = (usize, Id, Id);

impl Shape {
    fn of(position: &Position, depth: usize, values: &mut Vec<Vec<Leaf>>) -> Option<Self> {
        let mut cell = |leaf| {
            values.push(vec![leaf]);
            values.len() - 1
        };
        Some(match position {
            Position::None => Shape::Cell(cell(Leaf::None)),
            Position::Int(int) => Shape::Cell(cell(Leaf::Int(*int))),
            Position::Str(text) => Shape::Row(
                Kind::Text,
                text.chars().map(|it| Shape::Cell(cell(Leaf::Letter(it)))).collect(),
            ),
            Position::Set(items) => {
                Shape::Set(items.iter().map(|it| (it.clone(), cell(Leaf::Int(1)))).collect())
            }
            Position::Tuple(items) if depth < DEEPEST => {
                let items = items.iter().map(|item| Shape::of(item, depth + 1, values));
                Shape::Row(Kind::Tuple, items.collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    fn value(&self, values: &[Vec<Leaf>], runner: &mut Runner) -> Option<Value> {
        match self {
            Shape::Cell(cell) => Some(Value::Scalar(runner.diagrams.cell(*cell, &values[*cell]))),
            Shape::Row(kind, items) => {
                let items =
                    items.iter().map(|item| item.value(values, runner)).collect::<Option<_>>()?;
                runner.row(*kind, items)
            }
            Shape::Set(cells) => {
                let member = |(member, &cell): (_, &usize)| {
                    Some((runner.key_of(member)?, runner.diagrams.cell(cell, &values[cell])))
                };
                let members = cells.iter().map(member).collect::<Option<_>>()?;
                runner.make(Object::Set { members, is_frozen: true })
            }
        }
    }

    /// `None` unless `after` is of this shape too. A new member of a set gets a cell.
    fn compare(
        &mut self,
        [before, after]: [Value; 2],
        values: &mut Vec<Vec<Leaf>>,
        runner: &mut Runner,
        changes: &mut Vec<Change>,
    ) -> Option<()> {
        if let (Shape::Cell(cell), Value::Scalar(old), Value::Scalar(new)) = (&*self, before, after)
        {
            changes.push((*cell, old, new));
            return Some(());
        }
        let (old, new) = (runner.object(before)?, runner.object(after)?);
        runner.diagrams.spend(new.work() / 2)?;
        match (self, &*old, &*new) {
            (Shape::Row(kind, shapes), ..) => {
                let (own, new) = new.sequence()?;
                (own == *kind && new.len() == shapes.len()).then_some(())?;
                for (at, (&old, &new)) in old.sequence()?.1.iter().zip(new).enumerate() {
                    if old != new {
                        shapes[at].compare([old, new], values, runner, changes)?;
                    }
                }
            }
            (
                Shape::Set(cells),
                Object::Set { members: old, .. },
                Object::Set { members: new, is_frozen: true },
            ) => {
                for pair in itertools::merge_join_by(old, new, |a, b| a.0.cmp(b.0)) {
                    let key = *pair.clone().into_left().0;
                    let (old, new) = pair.map_any(|it| *it.1, |it| *it.1).or(FALSE, FALSE);
                    if old != new {
                        let cell = cells
                            .entry(runner.constants[key as usize].0.clone())
                            .or_insert_with(|| {
                                values.push(vec![Leaf::Int(0)]);
                                values.len() - 1
                            });
                        changes.push((*cell, old, new));
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }

    fn position(&self, leaf: &impl Fn(usize) -> Leaf) -> Position {
        match self {
            Shape::Cell(cell) if let Leaf::Int(int) = leaf(*cell) => Position::Int(int),
            Shape::Cell(_) => Position::None,
            Shape::Row(Kind::Text, items) => {
                let letter = |item: &Shape| match item {
                    Shape::Cell(cell) if let Leaf::Letter(letter) = leaf(*cell) => Some(letter),
                    _ => None,
                };
                Position::Str(items.iter().filter_map(letter).collect::<String>().into())
            }
            Shape::Row(_, items) => Position::tuple(items.iter().map(|item| item.position(leaf))),
            Shape::Set(cells) => {
                let members = cells.iter().filter(|(_, cell)| leaf(**cell) == Leaf::Int(1));
                Position::Set(members.map(|(member, _)| member.clone()).collect())
            }
        }
    }
}

impl Layout {
    pub(super) fn of(arguments: &[Position]) -> Option<(Self, Token)> {
        let is_small =
            |it: &Position| !matches!(it, Position::Set(_)) && it.entry_count() <= TOKEN_ENTRIES;
        let (has_token, mut values, mut token) =
            (!arguments.iter().all(is_small), Vec::new(), Token::new());
        let shape = |argument: &Position| match has_token && is_small(argument) {
            true => {
                token.push(argument.clone());
                Some(None)
            }
            false => Shape::of(argument, 0, &mut values).map(Some),
        };
        let shapes = arguments.iter().map(shape).collect::<Option<_>>()?;
        Some((Layout { shapes, values }, token))
    }

    /// Each argument that is not of the token, with its cells unknown.
    pub(super) fn board(&self, runner: &mut Runner) -> Option<Vec<Option<Value>>> {
        let value = |shape: &Option<Shape>| match shape {
            Some(shape) => shape.value(&self.values, runner).map(Some),
            None => Some(None),
        };
        self.shapes.iter().map(value).collect()
    }

    /// Where a move leaves the token, and the cells that it may change.
    pub(super) fn compare(
        &mut self,
        before: &[Value],
        after: &[Value],
        runner: &mut Runner,
    ) -> Option<(Token, Vec<Change>)> {
        let (mut token, mut changes) = (Token::new(), Vec::new());
        (after.len() == self.shapes.len()).then_some(())?;
        for (shape, (&old, &new)) in self.shapes.iter_mut().zip(before.iter().zip(after)) {
            match shape {
                Some(_) if old == new => {}
                Some(shape) => shape.compare([old, new], &mut self.values, runner, &mut changes)?,
                None => token.push(runner.position(new)?),
            }
        }
        Some((token, changes))
    }

    /// The mark by which a cell has this value. Only one that it does not start with is a true mark.
    pub(super) fn mark(&self, cell: usize, value: Leaf) -> Option<Mark> {
        Some(cell * VALUES + self.values[cell].iter().position(|known| *known == value)?)
    }

    pub(super) fn allow(&mut self, cell: usize, value: Leaf) -> Option<()> {
        let values = &mut self.values[cell];
        values.extend((!values.contains(&value)).then_some(value));
        (values.len() <= VALUES).then_some(())
    }

    pub(super) fn arguments(&self, token: &Token, marks: &[Mark]) -> Vec<Position> {
        let mut leaves: Vec<_> = self.values.iter().map(|values| values[0]).collect();
        marks
            .iter()
            .for_each(|mark| leaves[mark / VALUES] = self.values[mark / VALUES][mark % VALUES]);
        let mut token = token.iter().cloned();
        let argument = |shape: &Option<Shape>| match shape {
            Some(shape) => Some(shape.position(&|cell| leaves[cell])),
            None => token.next(),
        };
        self.shapes.iter().filter_map(argument).collect()
    }
}
