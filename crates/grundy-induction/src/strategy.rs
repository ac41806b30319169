//! A few moves, as formulas, of which one always meets a goal. They give moves at any size.

use grundy_model::expr::{Binary, Expr, Formula, Number};
use grundy_model::model::{Family, Part};

use crate::conditions::Game;
use crate::functions::Function;

/// A move that leaves more parts than this is not written out.
const MOST_PARTS: usize = 1 << 12;

/// What a move must leave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Goal {
    /// Each lesser nimber.
    Nimber,
    /// A loss, from a win.
    Loss,
    /// Anything, from a loss.
    AnyMove,
}

/// Its expressions are over the arguments, the nimber to reach, and then the hints.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Plan {
    pub(crate) goal: Goal,
    pub(crate) hints: Vec<Hint>,
    pub(crate) witnesses: Vec<Witness>,
}

/// A number that no formula gives.
pub(crate) type Hint = (Function, Vec<Expr>);

/// One move of a family.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Witness {
    pub(crate) family: usize,
    pub(crate) counters: Vec<Expr>,
    /// What it leaves, more plainly than the family would say it.
    pub(crate) parts: Vec<Part>,
}

/// The parts of a sum, each as its arguments.
pub(crate) type Sum<N> = Vec<Vec<N>>;

/// The moves that a proof has shown to be there.
#[derive(Clone, Debug)]
pub struct Strategy {
    plan: Plan,
    moves: Vec<Family>,
    arity: usize,
    domain: Vec<Expr>,
    law: Formula,
    is_of_nimbers: bool,
}

/// The position, the target, and each hint, which is 0 where it has no value.
pub(crate) fn known<N: Number>(hints: &[Hint], at: &[N], target: &N) -> Vec<N> {
    let mut known = [at, std::slice::from_ref(target)].concat();
    for (function, operands) in hints {
        let operands: Option<Vec<N>> = operands.iter().map(|it| it.value(&known)).collect();
        known.push(operands.and_then(|operands| function.value(&operands)).unwrap_or(0.into()));
    }
    known
}

pub(crate) fn passes<N: Number>(tests: &[Expr], vars: &[N]) -> bool {
    tests.iter().all(|test| test.value(vars).is_some_and(|truth| truth.is_true()))
}

pub(crate) fn sum_at<N: Number>(parts: &[Part], vars: &[N]) -> Option<Sum<N>> {
    let mut sum = Vec::new();
    for Part { arguments, copies } in parts {
        let copies =
            usize::try_from(copies.value(vars)?.small()?).ok().filter(|&it| it <= MOST_PARTS)?;
        if copies > 0 {
            sum.extend(vec![
                arguments
                    .iter()
                    .map(|it| it.value(vars))
                    .collect::<Option<Vec<_>>>()?;
                copies
            ]);
        }
    }
    Some(sum)
}

pub(crate) fn worth<N: Number>(sum: &[Vec<N>], value: impl Fn(&[N]) -> Option<N>) -> Option<N> {
    sum.iter().try_fold(N::from(0), |total, part| N::binary(Binary::Xor, &total, &value(part)?))
}

impl Plan {
    /// What each witness leaves, if it is a move.
    pub(crate) fn options<N: Number>(&self, moves: &[Family], at: &[N], target: &N) -> Vec<Sum<N>> {
        let known = known(&self.hints, at, target);
        let option = |witness: &Witness| {
            let counters = witness.counters.iter().map(|counter| counter.value(&known));
            let vars: Vec<N> =
                at.iter().cloned().map(Some).chain(counters).collect::<Option<_>>()?;
            let Family { region, parts } = &moves[witness.family];
            passes(&region.conditions(), &vars).then(|| sum_at(parts, &vars))?
        };
        self.witnesses.iter().filter_map(option).collect()
    }
}

impl Strategy {
    pub(crate) fn new(game: &Game, plan: Plan) -> Self {
        let (moves, law) = (game.claim.model.moves.clone(), game.law.clone().into());
        let (arity, domain) = (game.claim.model.arguments.len(), game.domain.clone());
        Strategy { plan, moves, arity, domain, law, is_of_nimbers: game.claim.is_of_nimbers }
    }

    fn value<N: Number>(&self, at: &[N]) -> Option<N> {
        let value = self.law.value(at, &[])?;
        Some(if self.is_of_nimbers { value } else { i64::from(value.is_true()).into() })
    }

    /// Some moves from a position that play can reach: those that change its nimber by `change` under
    /// xor, or else that leave a loss. There is one if the value must fall, and can be worked out.
    pub fn moves<N: Number>(&self, at: &[N], change: Option<&N>) -> Vec<Vec<Vec<N>>> {
        let target = match change {
            _ if at.len() != self.arity || !passes(&self.domain, at) => None,
            None => Some(0.into()),
            Some(_) if !self.is_of_nimbers => None,
            Some(change) => self.value(at).and_then(|value| {
                N::binary(Binary::Xor, &value, change).filter(|target| *target < value)
            }),
        };
        let Some(target) = target else { return Vec::new() };
        let mut options = self.plan.options(&self.moves, at, &target);
        options.retain(|sum| worth(sum, |part| self.value(part)).as_ref() == Some(&target));
        options
    }
}
