//! A model's moves at one small position, by running its loops.

use super::{Family, Model, Region, Step};
use crate::expr::{Expr, Number};

/// The parts of a sum, each as its arguments.
type Sum = Vec<Vec<i64>>;

impl Model {
    /// `None` at a fault, or where the arithmetic does not fit.
    pub fn options(&self, at: &[i64]) -> Option<Vec<Sum>> {
        sums(&self.moves, &self.faults, at)
    }

    /// The sum that a typed position stands for. `None` if it is not valid, or as above.
    pub fn enter(&self, typed: &[i64]) -> Option<Sum> {
        self.entry.valid.value(typed).filter(Number::is_true)?;
        sums(&self.entry.starts, &self.entry.faults, typed)?.pop()
    }
}

impl Region {
    /// Shows `visit` the arguments and counters of each of its points, until that gives `None`.
    pub fn walk(&self, at: &[i64], visit: &mut dyn FnMut(&[i64]) -> Option<()>) -> Option<()> {
        walk(&self.steps, &mut at.to_vec(), visit)
    }
}

fn sums(families: &[Family], faults: &[Region], at: &[i64]) -> Option<Vec<Sum>> {
    faults.iter().try_for_each(|fault| fault.walk(at, &mut |_| None))?;
    let mut sums = Vec::new();
    for family in families {
        family.region.walk(at, &mut |vars| {
            let mut sum = Vec::new();
            for part in &family.parts {
                for _ in 0..part.copies.value(vars)? {
                    sum.push(part.arguments.iter().map(|a| a.value(vars)).collect::<Option<_>>()?);
                }
            }
            sums.push(sum);
            Some(())
        })?;
    }
    Some(sums)
}

fn walk(
    steps: &[Step],
    vars: &mut Vec<i64>,
    visit: &mut dyn FnMut(&[i64]) -> Option<()>,
) -> Option<()> {
    let holds = |test: &Expr, vars: &[i64]| Some(test.value(vars)? != 0);
    match steps {
        [] => return visit(vars),
        [Step::Test(test), rest @ ..] => {
            if holds(test, vars)? {
                walk(rest, vars, visit)?;
            }
        }
        [Step::Count(counter), rest @ ..] => {
            let high = counter.high.as_ref().map_or(Some(i64::MAX), |high| high.value(vars))?;
            'turns: for value in counter.low.value(vars)?..=high {
                vars.truncate(counter.var);
                vars.push(value);
                for test in &counter.within {
                    if !holds(test, vars)? {
                        break 'turns;
                    }
                }
                walk(rest, vars, visit)?;
            }
        }
    }
    Some(())
}
