//! Games given as families, and their values by the definition.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use fastrand::Rng;

use crate::key::{MORE, NOTHING};
use crate::{
    Atom, Coordinate, Family, Goal, KeyPlan, Layout, Position, Result, Rules, Shapes, Term,
};

type Options = Vec<Vec<Vec<i64>>>;

#[derive(Clone, Debug, Default)]
pub(super) struct Shaped {
    pub(super) families: Vec<Family>,
    /// Moves that are left to the rest.
    pub(super) hidden: Vec<Family>,
    /// The one opaque term.
    pub(super) opaque: Option<fn(&[i64]) -> i64>,
    /// What to claim in place of `families`.
    pub(super) claimed: Option<Vec<Family>>,
    pub(super) layout: Layout,
}

pub(super) fn arg(axis: usize) -> Term {
    Atom::Arg(axis).into()
}

pub(super) fn position(point: &[i64]) -> Position {
    match point {
        [int] => Position::Int(*int),
        _ => Position::tuple(point.iter().copied().map(Position::Int)),
    }
}

fn point(position: &Position) -> Vec<i64> {
    position.items().iter().map(|item| item.as_int().unwrap()).collect()
}

/// Goes back `t` times `direction`, for `t` from `first` to `last`.
pub(super) fn line(direction: &[i64], first: impl Into<Term>, last: Term) -> Family {
    let at = |(axis, by): (usize, &i64)| Coordinate { base: arg(axis), step: -by };
    let parts = vec![direction.iter().enumerate().map(at).collect()];
    Family { line: 0, when: Vec::new(), first: first.into(), last, only: None, parts }
}

/// Takes `take` on one axis and leaves two parts, of which the first is from `least` to `most`.
pub(super) fn split(axes: usize, axis: usize, take: i64, least: i64, most: Term) -> Family {
    let mut family = line(&vec![0; axes], least, most);
    family.parts.push(family.parts[0].clone());
    family.parts[0][axis] = Coordinate { base: 0.into(), step: 1 };
    family.parts[1][axis] = Coordinate { base: arg(axis) - take, step: -1 };
    family
}

/// The same moves, as another loop would give them.
pub(super) fn respell(mut family: Family, rng: &mut Rng) -> Family {
    if rng.bool() {
        family.when.push(family.last.clone() - family.first.clone());
    }
    if rng.bool() {
        (family.first, family.last) = (-family.last, -family.first);
        family.only = family.only.map(|only| only.iter().rev().map(|t| -t).collect());
        family.parts.iter_mut().flatten().for_each(|at| at.step = -at.step);
    }
    let by = rng.i64(-3..4);
    let origin = if family.only.is_none() { arg(0) * rng.i64(-1..2) + by } else { by.into() };
    (family.first, family.last) = (family.first + origin.clone(), family.last + origin.clone());
    family.only = family.only.map(|only| only.iter().map(|t| t + by).collect());
    for at in family.parts.iter_mut().flatten() {
        at.base = at.base.clone() - origin.clone() * at.step;
    }
    if rng.bool() {
        family.last = family.last.greatest(family.first.clone() - 1);
    }
    rng.shuffle(&mut family.parts);
    family
}

impl Shaped {
    pub(super) fn new(families: impl IntoIterator<Item = Family>) -> Self {
        Self { families: families.into_iter().collect(), ..Self::default() }
    }

    fn moves_of(&self, families: &[Family], point: &[i64]) -> Options {
        let opaque: Vec<_> = self.opaque.iter().map(|term| term(point)).collect();
        families.iter().flat_map(|family| family.moves(point, &opaque)).collect()
    }

    fn moves(&self, point: &[i64]) -> Options {
        [self.moves_of(&self.families, point), self.moves_of(&self.hidden, point)].concat()
    }

    /// Each point from the origin to `top` with its value, if moves stay within and go back.
    pub(super) fn naive(&self, top: &[i64], goal: Goal) -> Vec<(Vec<i64>, u32)> {
        let points = top.iter().fold(vec![vec![]], |points: Vec<Vec<i64>>, &top| {
            points.iter().flat_map(|p| (0..=top).map(move |x| [&p[..], &[x]].concat())).collect()
        });
        let index = |point: &[i64]| {
            assert!(point.iter().zip(top).all(|(x, top)| (0..=*top).contains(x)), "{point:?}");
            point.iter().zip(top).fold(0, |index, (x, top)| index * (top + 1) + x) as usize
        };
        let terminal = u32::from(goal == Goal::Outcome { misere: true });
        let mut values: Vec<u32> = Vec::new();
        for point in &points {
            let value = |sum: &Vec<Vec<i64>>| {
                sum.iter().map(|part| values[index(part)]).reduce(|a, b| a ^ b).unwrap_or(terminal)
            };
            let seen: BTreeSet<_> = self.moves(point).iter().map(value).collect();
            values.push(match goal {
                Goal::Outcome { misere: true } => (seen.is_empty() || seen.contains(&0)).into(),
                _ => (0..).find(|value| !seen.contains(value)).unwrap(),
            });
        }
        let shown = |value: u32| if goal == Goal::Nimber { value } else { value.min(1) };
        points.into_iter().zip(values.into_iter().map(shown)).collect()
    }
}

impl Rules for Shaped {
    fn options(
        &mut self,
        from: &Position,
        visit: &mut dyn FnMut(&[Position]) -> ControlFlow<()>,
    ) -> Result<()> {
        let _ = self
            .moves(&point(from))
            .iter()
            .try_for_each(|sum| visit(&sum.iter().map(|part| position(part)).collect::<Vec<_>>()));
        Ok(())
    }

    fn enters_as_typed(&self) -> bool {
        true
    }

    fn prepare(&mut self, plan: &KeyPlan) {
        self.layout = plan.layout.clone();
    }

    fn shapes(&mut self) -> Result<Option<Shapes>> {
        Ok(Some(Shapes {
            families: self.claimed.clone().unwrap_or_else(|| self.families.clone()),
            has_rest: !self.hidden.is_empty() || self.opaque.is_some(),
            opaque_terms: self.opaque.iter().count(),
            left_opaque: self.hidden.iter().map(|_| (9, "it is hidden".into())).collect(),
        }))
    }

    fn rest(&mut self, key: u64, options: &mut Vec<u64>, opaque: &mut [i64]) -> Result<bool> {
        let point = point(&self.layout.unpack(key));
        opaque.iter_mut().zip(self.opaque).for_each(|(value, term)| *value = term(&point));
        let mut keys = Vec::new();
        for sum in self.moves_of(&self.hidden, &point) {
            for part in &sum {
                let Some(key) = self.layout.pack(&position(part)) else { return Ok(false) };
                keys.push(key | MORE);
            }
            match keys.last_mut().filter(|_| !sum.is_empty()) {
                Some(last) => *last &= !MORE,
                None => keys.push(NOTHING),
            }
        }
        options.extend(keys);
        Ok(true)
    }
}
