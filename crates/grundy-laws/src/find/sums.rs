//! Nimbers that are the xor of a formula for each of some arguments, which are then heaps.
//!
//! A heap's values are those where all other heaps are least. Its formula may use the arguments that
//! are no heaps, and is far shorter than the whole, so that it is in reach of the other finders.

use grundy_core::{Axis, Budget, Result};
use itertools::Itertools;

use super::cases::PlainCases;
use super::formula::Formulas;
use super::{Example, Finder, Training};
use crate::expr::{Binary, Expr};
use crate::{Form, Grid, Law, ValueKind};

/// A heap's formula is fitted to about so many values.
const MOST_CELLS: u64 = 1 << 12;

pub(super) struct Sums;

impl Finder for Sums {
    fn name(&self) -> &'static str {
        "formula"
    }

    fn applies(&self, training: &Training) -> bool {
        heaps(training).is_some()
    }

    fn propose(&self, training: &Training, budget: &Budget) -> Result<Vec<Law>> {
        let Some(heaps) = heaps(training) else { return Ok(Vec::new()) };
        let finders: [&dyn Finder; _] = [&Formulas, &PlainCases];
        let sums = finders.into_iter().map(|finder| sum(finder, &heaps, training, budget));
        sums.flatten_ok().map_ok(|sum| training.law(Form::Formula(sum.into()))).collect()
    }
}

/// The most arguments whose values add, if those are several.
fn heaps(training: &Training) -> Option<Vec<usize>> {
    let grid = training.corner.filter(|_| training.about == ValueKind::Nimbers)?;
    let (least, arity) = (&training.examples.first()?.at.ints, grid.axes.len());
    let adds = |heaps: &Vec<usize>| {
        let mut counts = vec![false; heaps.len()];
        let is_sum = |Example { at, value }: &Example| {
            let mut rest = Some(*value);
            for (&heap, counts) in heaps.iter().zip(&mut counts) {
                let mut alone = at.ints.clone();
                heaps
                    .iter()
                    .filter(|&&it| it != heap)
                    .for_each(|&other| alone[other] = least[other]);
                let own = grid.get(&alone);
                *counts |= own > Some(0);
                rest = rest.zip(own).map(|(rest, own)| rest ^ own);
            }
            rest == Some(0)
        };
        training.examples.iter().rev().all(is_sum) && !counts.contains(&false)
    };
    (2..=arity).rev().flat_map(|count| (0..arity).combinations(count)).find(adds)
}

fn sum(
    finder: &dyn Finder,
    heaps: &[usize],
    whole: &Training,
    budget: &Budget,
) -> Result<Option<Expr>> {
    let (Some(table), Some(first)) = (whole.table, whole.examples.first()) else { return Ok(None) };
    let (mut fitted, mut terms) = (Vec::<(Vec<u32>, Expr)>::new(), Vec::new());
    for &heap in heaps {
        let others = (0..table.axes.len()).filter(|axis| !heaps.contains(axis));
        let own = [heap].into_iter().chain(others).collect_vec();
        let side = (MOST_CELLS as f64).powf(1.0 / own.len() as f64).round() as u64;
        let axes =
            own.iter().map(|&it| Axis { len: table.axes[it].len.min(side), ..table.axes[it] });
        let grid = Grid::from_fn(&axes.collect_vec(), |at| {
            let mut ints = first.at.ints.clone();
            own.iter().zip(at).for_each(|(&axis, &int)| ints[axis] = int);
            table.get(&ints)
        });
        if fitted.iter().all(|(values, _)| *values != grid.values) {
            let arguments = &own.iter().map(|&it| whole.arguments[it].clone()).collect_vec();
            let (examples, table) = (&Example::all_of(&grid), Some(&grid));
            let training = Training { arguments, examples, table, corner: table, ..*whole };
            let laws = if finder.applies(&training) {
                finder.propose(&training, budget)?
            } else {
                Vec::new()
            };
            fitted.extend(
                laws.first().and_then(Law::as_expr).map(|term| (grid.values.clone(), term)),
            );
        }
        let Some((_, term)) = fitted.iter().find(|it| it.0 == grid.values) else { return Ok(None) };
        terms.push(term.substitute(&own.into_iter().map(Expr::Var).collect_vec()));
    }
    Ok(terms.into_iter().reduce(|a, b| Expr::binary(Binary::Xor, a, b)))
}
