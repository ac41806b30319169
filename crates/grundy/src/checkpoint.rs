//! Opening a table's checkpoint.

use std::path::Path;

use grundy_core::{Budget, Checkpoint, Origin};

use crate::planner::Plan;
use crate::{Error, ErrorKind, Game, Result};

/// All that a game was made from. Two games with one definition have the same moves.
#[derive(Default)]
pub(crate) struct Definition {
    pub(crate) rules: String,
    pub(crate) constants: String,
    /// Typed positions go to the rules as they are.
    pub(crate) raw: bool,
}

pub(crate) fn open(path: &Path, game: &Game, plan: &Plan, budget: &Budget) -> Result<Checkpoint> {
    let Some(Definition { rules, constants, raw }) = game.definition() else {
        return Err(Error::input(format!("{} cannot have a checkpoint", game.name()))
            .note("nothing would show that its rules are those that the file was made with"));
    };
    let mut convention =
        String::from(if plan.settings.misere { "misère play" } else { "normal play" });
    for (is_on, words) in [(raw, " with `--raw`"), (plan.settings.plain, " with `--plain`")] {
        convention += if is_on { words } else { "" };
    }
    let opened = Checkpoint::open(path, Origin { rules, constants, convention }, budget);
    opened.map_err(|error| Error::inner(error, ErrorKind::Input))
}
