//! Laws of the positions that `moves` takes, for where the typed law does not speak of them all.

use grundy_automata::Numeration;
use grundy_core::{Axis, Budget, Result};

use super::reader::system_of_law;
use crate::model::Model;
use crate::{Argument, ArgumentKind, Form, Grid, Law, ValueKind, find};

/// How many cells the tables have that are learnt from, in turn.
const CELLS: [f64; 2] = [4096.0, 65536.0];
/// One heap often has as many moves as counters.
const LONGEST_SIDE: [u64; 2] = [512, 4096];

pub(super) fn boxes(lows: &[i64]) -> impl Iterator<Item = Vec<Axis>> {
    CELLS.into_iter().zip(LONGEST_SIDE).map(|(cells, longest)| {
        let len = (cells.powf(1.0 / lows.len() as f64).round() as u64).min(longest);
        lows.iter().map(|&low| Axis { low, len }).collect()
    })
}

/// Those that fit the grid and can be read in `system`, if one is given. The shortest is first.
pub(super) fn guesses(
    model: &Model,
    grid: &Grid,
    about: ValueKind,
    system: Option<&Numeration>,
    budget: &Budget,
) -> Result<Vec<Law>> {
    let systems = system.map_or_else(find::automaton::systems, |system| vec![system.clone()]);
    let machines = find::automaton::in_systems(grid, about, &systems, budget)?;
    let mut forms: Vec<Form> = machines.into_iter().map(Form::Automaton).collect();
    forms.extend(find::period::find(grid, about, budget)?);
    forms.extend(find::beatty::find(grid, about, budget)?);
    let argument = |name: &String| Argument::new(name, ArgumentKind::Int);
    let arguments: Vec<Argument> = model.arguments.iter().map(argument).collect();
    let law = |form| Law { about, arguments: arguments.clone(), form, exceptions: Vec::new() };
    let mut laws: Vec<Law> = forms.into_iter().map(law).collect();
    laws.retain(|law| system.zip(system_of_law(law)).is_none_or(|(ours, its)| *ours == its));
    laws.sort_by_key(Law::cost);
    Ok(laws)
}
