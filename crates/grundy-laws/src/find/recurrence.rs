//! Formulas that use the value of a much smaller position.

use grundy_core::{Budget, Result};
use itertools::Itertools;

use super::formula::{arity, atoms, ordered_pair};
use super::synthesis::{Atom, Example, Fit, Task};
use super::{Finder, SHORT, Training};
use crate::Law;
use crate::expr::{Binary, Expr};

const EXAMPLES: usize = 48;
/// How many steps to a position of equal value are offered as atoms.
const MOST_ECHOES: usize = 6;

/// With less, a formula is the better use of the work.
const LEAST_EFFORT: usize = 100_000;

pub(super) struct Recurrences;

impl Finder for Recurrences {
    fn name(&self) -> &'static str {
        "recurrence"
    }

    fn applies(&self, training: &Training) -> bool {
        !training.has_tuple()
            && !training.wants_proof
            && training.effort >= LEAST_EFFORT
            && training.shortest.is_none_or(|cost| cost > SHORT)
    }

    fn propose(&self, training: &Training, budget: &Budget) -> Result<Vec<Law>> {
        let task = Task { effort: training.effort / 2, ..training.task(budget) };
        Ok(training.fitted(find(task, training.constants)?))
    }
}

/// Its exceptions are within the expression, where its own calls see them.
pub(crate) fn find(task: Task, constants: &[i64]) -> Result<Option<Fit>> {
    let mut atoms = atoms(&task, constants);
    let echoes = echoes(task, atoms.clone());
    atoms.extend(divisions(&task, constants).into_iter().chain(echoes));
    let mut fit = task.fit(atoms)?;
    if let Some(fit) =
        fit.as_mut().filter(|fit| fit.expr.has(&|expr| matches!(expr, Expr::Recur(_))))
    {
        if let Some(first) = first_values(&task, fit) {
            let is_early = Expr::binary(Binary::Less, Expr::Var(0), Expr::Int(first.len() as i64));
            fit.expr = Expr::choice(
                is_early,
                Expr::Pick(first.into(), Expr::Var(0).into()),
                fit.expr.clone(),
            );
            fit.exceptions.clear();
        }
        for (at, value) in fit.exceptions.drain(..).rev() {
            let equal = |(axis, n)| Expr::binary(Binary::Equal, Expr::Var(axis), Expr::Int(n));
            let here = at
                .ints
                .into_iter()
                .enumerate()
                .map(equal)
                .reduce(|a, b| Expr::binary(Binary::And, a, b));
            fit.expr =
                Expr::choice(here.unwrap_or(Expr::Int(1)), Expr::Int(value), fit.expr.clone());
        }
    }
    Ok(fit)
}

/// On one heap, several exceptions read better as a list of the first values.
fn first_values(task: &Task, fit: &Fit) -> Option<Vec<i64>> {
    let grid = task
        .grid
        .filter(|grid| grid.axes.len() == 1 && grid.axes[0].low >= 0 && fit.exceptions.len() > 2)?;
    let last = fit.exceptions.iter().map(|(at, _)| at.ints[0]).max().filter(|&last| last < 32)?;
    Some((0..=last).map(|heap| grid.get(&[heap]).unwrap_or(0).into()).collect())
}

/// The value where the arguments are divided, or after a step of Euclid's algorithm.
fn divisions(task: &Task, constants: &[i64]) -> Vec<Atom> {
    let arguments: Vec<Expr> = (0..arity(task)).map(Expr::Var).collect();
    let with = |op, a: &Expr, b: i64| Expr::binary(op, a.clone(), Expr::Int(b));
    let mut atoms = Vec::new();
    let bases = [2, 3].into_iter().chain(constants.iter().copied().filter(|n| (4..64).contains(n)));
    for base in bases.unique().take(4) {
        let down = |a: &Expr| with(Binary::Div, a, base);
        let up = |a: &Expr| down(&with(Binary::Add, a, base - 1));
        let cost = if base == 2 { 2 } else { 3 };
        for (divide, cost) in [(&down as &dyn Fn(&Expr) -> Expr, cost), (&up, cost + 1)] {
            atoms.push(Atom::new(Expr::Recur(arguments.iter().map(divide).collect()), cost));
            atoms.extend(
                arguments.first().map(|first| Atom::new(changed(task, 0, divide(first)), cost)),
            );
        }
    }
    if let [a, b] = &arguments[..] {
        let pairs = ordered_pair(task).map_or_else(
            || vec![[a.clone(), b.clone()], [b.clone(), a.clone()]],
            |pair| vec![pair],
        );
        for [low, high] in pairs {
            let rest = Expr::binary(Binary::Mod, high, low.clone());
            atoms.extend(
                [vec![rest.clone(), low.clone()], vec![low, rest]]
                    .map(|to| Atom::new(Expr::Recur(to), 2)),
            );
        }
    }
    atoms
}

/// The steps along one argument that most often lead to an equal value.
fn echoes(task: Task, mut atoms: Vec<Atom>) -> Vec<Atom> {
    atoms.extend((17..=40).map(|n| Atom::new(Expr::Int(n), 4)));
    let terms = task.terms(atoms, if task.effort < 1 << 22 { 4 } else { 5 });
    let sample = task.sample(EXAMPLES);
    let mut found = Vec::new();
    for axis in 0..arity(&task).min(2) {
        let less = |a: Expr, b: Expr| Expr::binary(Binary::Sub, a, b);
        let ceilings = (2..=40).map(|k| {
            let raised = Expr::binary(Binary::Add, Expr::Var(axis), Expr::Int(k - 1));
            [k - 1, 0]
                .map(|by| if by == 0 { Expr::Var(axis) } else { raised.clone() })
                .map(|a| (Expr::binary(Binary::Div, a, Expr::Int(k)), 5))
        });
        let steps = terms.iter().flat_map(|Atom { expr, cost }| {
            let taken = less(Expr::Var(axis), expr.clone());
            [
                (expr.clone(), *cost),
                (less(taken.clone(), Expr::Int(1)), cost + 2),
                (taken, cost + 1),
            ]
        });
        for (to, cost) in steps.chain(ceilings.flatten()) {
            if let Some(right) = echo_count(&task, &sample, axis, &to) {
                found.push((2 * (EXAMPLES - right) + cost, found.len(), changed(&task, axis, to)));
            }
        }
    }
    let best =
        found.into_iter().k_smallest_by_key(MOST_ECHOES, |&(demerit, order, _)| (demerit, order));
    best.map(|(.., call)| Atom::new(call, 4)).collect()
}

/// At how many examples the step keeps the value, if that is many and the steps grow with the
/// argument. Short steps would never end from 10^18.
fn echo_count(task: &Task, sample: &[&Example], axis: usize, to: &Expr) -> Option<usize> {
    let (grid, mut right, mut longest) = (task.grid?, 0, 0);
    for (tried, example) in sample.iter().enumerate() {
        let mut target = example.at.ints.clone();
        target[axis] = to.value(&example.at.ints).unwrap_or(i64::MAX);
        if grid.get_before(&target, &example.at.ints) == Some(example.value) {
            right += 1;
            longest = longest.max(example.at.ints[axis].abs_diff(target[axis]));
        } else if tried >= 6 + 2 * right {
            return None;
        }
    }
    let mut far = vec![3; grid.axes.len()];
    far[axis] = 999_999_937;
    let falls = to.value(&far).is_some_and(|to| to < far[axis] - far[axis] / 64);
    (falls && longest > 0).then_some(right)
}

fn changed(task: &Task, axis: usize, to: Expr) -> Expr {
    let mut arguments: Vec<Expr> = (0..arity(task)).map(Expr::Var).collect();
    arguments[axis] = to;
    Expr::Recur(arguments)
}
