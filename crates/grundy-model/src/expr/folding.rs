//! The members of a list, and the value of a fold.

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::eval::{Scope, Turn};
use super::operators::trees::{indices, rooted, top_down};
use super::{Each, Expr, Fold, Gather, Number, Seq, View, factors};
use crate::{Point, Value};

impl Seq {
    /// `None` where it is not defined, or its arithmetic does not fit `N`.
    pub fn members<N: Number>(&self, at: &Point<N>) -> Option<Vec<N>> {
        Scope::of(at).members(self)
    }
}

impl<N: Number> Scope<'_, N> {
    pub(super) fn fold(&self, fold: &Fold) -> Option<N> {
        match fold {
            Fold::Reduce(gather, of) => gather.of(&self.members(of)?),
            Fold::Carry(of, step) => {
                let mut turn = self.first_turn([step], 1)?;
                for member in self.members(of)? {
                    turn.items[0] = member;
                    turn.state = self.value_at(&turn, step)?;
                }
                Some(turn.state)
            }
            Fold::FromLeaves { parents, labels, gather, term } => {
                let parents = indices(&self.members(parents)?)?;
                let labels = match labels {
                    Some(labels) => self.members(labels)?,
                    None => vec![0.into(); parents.len()],
                };
                let mut turn = self.first_turn([term], 2)?;
                let mut terms = vec![Vec::new(); parents.len()];
                for vertex in top_down(&parents)?.into_iter().rev() {
                    turn.state = gather.of(&terms[vertex])?;
                    if let Some(parent) = parents[vertex] {
                        turn.items[0] = labels.get(vertex)?.clone();
                        turn.items[1] = labels.get(parent)?.clone();
                        terms[parent].push(self.value_at(&turn, term)?);
                    }
                }
                Some(turn.state)
            }
        }
    }

    fn first_turn<'e>(
        &self,
        terms: impl IntoIterator<Item = &'e Expr>,
        lists: usize,
    ) -> Option<Turn<'e, N>> {
        fn find<'e>(expr: &'e Expr, found: &mut Vec<&'e Fold>) {
            match expr {
                Expr::Fold(fold) => found.push(fold),
                Expr::Unary(_, a) => find(a, found),
                Expr::Binary(_, a, b) => [a, b].into_iter().for_each(|side| find(side, found)),
                _ => expr.operands().into_iter().for_each(|operand| find(operand, found)),
            }
        }
        let mut found = Vec::new();
        terms.into_iter().for_each(|term| find(term, &mut found));
        let folds = found.into_iter().map(|fold| Some((fold, self.fold(fold)?)));
        let folds = folds.collect::<Option<_>>()?;
        Some(Turn { items: vec![0.into(); lists], place: 0, state: 0.into(), folds })
    }

    fn members(&self, list: &Seq) -> Option<Vec<N>> {
        match list {
            Seq::Argument(index, view) => self
                .sequences
                .get(*index)
                .map_or_else(|| view.of(&Value::Ints(Vec::new())), |value| view.of(value)),
            Seq::Exponents(number) => {
                let factors = factors(self.value(number)?.big().to_u128()?)?;
                Some(factors.into_values().map(|exponent| (exponent as i64).into()).collect())
            }
            Seq::Step(step, of) => {
                let mut members = self.members(of)?;
                step.apply(&mut members).map(|()| members)
            }
            Seq::Each(each) => self.each(each),
            Seq::Groups(gather, both) => {
                gather.of_groups(&self.members(&both[0])?, &self.members(&both[1])?)
            }
            Seq::Rooted(ends, root) => rooted(&self.members(ends)?, &self.value(root)?),
        }
    }

    fn each(&self, each: &Each) -> Option<Vec<N>> {
        let lists: Vec<Vec<N>> =
            each.over.iter().map(|list| self.members(list)).collect::<Option<_>>()?;
        let (mut turn, count) =
            (self.first_turn(each.exprs(), lists.len())?, lists.iter().map(Vec::len).min()?);
        let mut members = Vec::with_capacity(count);
        for place in 0..count {
            turn.place = place;
            turn.items
                .iter_mut()
                .zip(&lists)
                .for_each(|(item, list)| item.clone_from(&list[place]));
            match &each.test {
                Some(test) if !self.value_at(&turn, test)?.is_true() => {}
                _ => members.push(self.value_at(&turn, &each.term)?),
            }
        }
        Some(members)
    }
}

impl Gather {
    /// As [`Seq::Groups`].
    pub fn of_groups<N: Number>(self, keys: &[N], values: &[N]) -> Option<Vec<N>> {
        let pairs = keys.iter().zip(values).sorted_by_key(|&(key, _)| key).collect_vec();
        let group = |pairs: &[(&N, &N)]| {
            self.of(&pairs.iter().map(|&(_, value)| value.clone()).collect_vec())
        };
        pairs.chunk_by(|a, b| a.0 == b.0).map(group).collect()
    }
}

impl View {
    fn of<N: Number>(self, value: &Value<N>) -> Option<Vec<N>> {
        let rows = || match value {
            Value::Nested(rows) => rows.iter().map(Value::ints).collect(),
            _ => value.ints().filter(|ints| ints.is_empty()).map(|_| Vec::new()),
        };
        let int = |index: usize| N::from(index as i64);
        Some(match self {
            Self::Entries => value.ints().map(<[N]>::to_vec).or_else(|| Some(rows()?.concat()))?,
            Self::Rows => rows()?
                .iter()
                .enumerate()
                .flat_map(|(index, row)| vec![int(index); row.len()])
                .collect(),
            Self::Columns => rows()?.iter().flat_map(|row| (0..row.len()).map(int)).collect(),
            Self::Lengths => rows()?.iter().map(|row| int(row.len())).collect(),
            Self::Field(place) => rows()?
                .iter()
                .map(|row| row.get(usize::from(place)).cloned())
                .collect::<Option<_>>()?,
            Self::Parents => {
                let (mut parents, mut waiting) = (Vec::new(), vec![(value, N::from(-1))]);
                while let Some((vertex, parent)) = waiting.pop() {
                    if let Value::Nested(children) = vertex {
                        waiting
                            .extend(children.iter().rev().map(|child| (child, int(parents.len()))));
                    }
                    parents.push(parent);
                }
                parents
            }
        })
    }
}
