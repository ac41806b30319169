//! Finds the automaton that gives a table's values from the digits of its arguments.

mod learn;
mod simplify;
#[cfg(test)]
mod tests;

use grundy_automata::Numeration;
use grundy_core::{Budget, Result, Work};

use self::learn::{Blanks, Learner};
use super::{Finder, Training};
use crate::Law;
use crate::{DigitAutomaton, Form, Grid, ValueKind};

const PERIODS: [&[u8]; 8] = [&[1], &[2], &[3], &[4], &[5], &[1, 2], &[1, 3], &[1, 4]];
/// So many values must be predicted for each state.
const EVIDENCE: usize = 4;
const MOST_FOUND: usize = 2;

/// For learning in one system, and for one cell's value from an automaton.
const LEARNING: Work = Work(300_000);
const PREDICTION: Work = Work(100);

pub(super) struct Automata;

impl Finder for Automata {
    fn name(&self) -> &'static str {
        "automaton"
    }

    fn applies(&self, training: &Training) -> bool {
        training.table.is_some()
    }

    fn propose(&self, training: &Training, budget: &Budget) -> Result<Vec<Law>> {
        training.in_table(find, Work(100), budget)
    }

    fn forecast(&self, _: &Training) -> Work {
        LEARNING * 2 * systems().len() as u64
    }

    fn most_cells(&self) -> Option<usize> {
        Some(1 << 23)
    }
}

/// Automata that fit the whole grid, though learnt from shorter numbers than it holds.
/// The smallest comes first.
pub fn find(grid: &Grid, about: ValueKind, budget: &Budget) -> Result<Vec<Form>> {
    Ok(in_systems(grid, about, &systems(), budget)?.into_iter().map(Form::Automaton).collect())
}

pub(crate) fn systems() -> Vec<Numeration> {
    let bases = (2..=10).map(Numeration::base);
    bases.chain(PERIODS.map(Numeration::ostrowski)).flatten().collect()
}

pub(crate) fn in_systems(
    grid: &Grid,
    about: ValueKind,
    systems: &[Numeration],
    budget: &Budget,
) -> Result<Vec<DigitAutomaton>> {
    // Short numbers lead to the first states, so the grid must reach down near 0.
    let reaches_down = |axis: &grundy_core::Axis| axis.low.unsigned_abs() < axis.len;
    if grid.axes.is_empty() || !grid.axes.iter().all(reaches_down) {
        return Ok(Vec::new());
    }
    let reads_value = about == ValueKind::Nimbers && keeps_growing(grid);
    let has_blanks =
        grid.axes.iter().any(|axis| axis.low > 0) || grid.values.contains(&Grid::BLANK);
    let readings = [Blanks::Unknown, Blanks::AreValues];
    let mut guesses = Vec::new();
    for system in systems {
        for &blanks in &readings[..1 + usize::from(has_blanks)] {
            if let Some(learner) = Learner::new(grid, system, reads_value, blanks) {
                budget.spend(LEARNING)?;
                let guess = learner.learn(budget)?;
                guesses.extend(guess.map(|machine| (machine, learner.ends().to_vec())));
            }
        }
    }
    guesses.sort_by_key(|(machine, _)| machine.cost());
    let mut found: Vec<DigitAutomaton> = Vec::new();
    for (machine, ends) in guesses {
        let is_new = |old: &DigitAutomaton| !is_same_kind(old.numeration(), machine.numeration());
        if found.len() < MOST_FOUND
            && found.iter().all(is_new)
            && predicts(&machine, grid, &ends, budget)?
        {
            found.push(machine);
        }
    }
    Ok(found)
}

/// Whether the automata of one system can do all that the other's can.
fn is_same_kind(a: &Numeration, b: &Numeration) -> bool {
    let root = |system: &Numeration| match system.as_base() {
        Some(4 | 8) => Some(Numeration::BINARY),
        Some(9) => Numeration::base(3),
        None if system.period() == [4] => Numeration::ostrowski(&[1]),
        _ => Some(system.clone()),
    };
    root(a) == root(b)
}

/// Whether the corner of half the size lacks the largest value.
fn keeps_growing(grid: &Grid) -> bool {
    let largest = grid.values.iter().filter(|&&value| value != Grid::BLANK).max();
    let mut at = vec![0; grid.axes.len()];
    !(0..grid.values.len()).filter(|&cell| Some(&grid.values[cell]) == largest).any(|cell| {
        grid.locate(cell, &mut at);
        at.iter().zip(&grid.axes).all(|(at, axis)| (at - axis.low) as u64 * 2 < axis.len)
    })
}

/// Whether it gives every value, enough of them past the `ends` that it was learnt within.
fn predicts(machine: &DigitAutomaton, grid: &Grid, ends: &[u64], budget: &Budget) -> Result<bool> {
    let (mut at, mut fresh) = (vec![0; grid.axes.len()], 0);
    // A wrong guess is soonest caught far out.
    for cell in (0..grid.values.len()).rev() {
        budget.spend(PREDICTION)?;
        grid.locate(cell, &mut at);
        if let Some(value) = grid.value(cell).filter(|_| at.iter().all(|&at| at >= 0)) {
            if machine.value(&at) != Some(value.into()) {
                return Ok(false);
            }
            fresh += usize::from(at.iter().zip(ends).any(|(&at, &end)| at as u64 >= end));
        }
    }
    Ok(fresh >= EVIDENCE * machine.outputs().len())
}
