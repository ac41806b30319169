//! Opening a table's checkpoint.

use std::path::Path;

use grundy_core::{Budget, Checkpoint, Origin};

use crate::methods::Convention;
use crate::types::Definition;
use crate::{Error, ErrorKind, Game, Result};

pub(crate) fn open(
    path: &Path,
    game: &Game,
    convention: &Convention,
    budget: &Budget,
) -> Result<Checkpoint> {
    let Some(Definition { rules, essence, constants, raw }) = game.definition() else {
        return Err(Error::input(format!("{} cannot have a checkpoint", game.name()))
            .note("nothing would show that its rules are those that the file was made with"));
    };
    let settings = convention.settings;
    let mut convention = String::from(if settings.misere { "misère play" } else { "normal play" });
    for (is_on, words) in [(raw, " with `--raw`"), (settings.plain, " with `--plain`")] {
        convention += if is_on { words } else { "" };
    }
    let is_same = |ours: &str, theirs: &str| ours == theirs || essence(ours) == essence(theirs);
    let opened = Checkpoint::open(path, Origin { rules, constants, convention }, &is_same, budget);
    opened.map_err(|error| Error::inner(error, ErrorKind::Input))
}
