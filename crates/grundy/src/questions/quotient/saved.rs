//! Taking a saved quotient back, and keeping one in a file while it grows.

use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::path::PathBuf;

use grundy_core::{Budget, Part};
use grundy_io::Draft;
use grundy_misere::{Addition, Builder};

use crate::input::Document;
use crate::methods::Context;
use crate::methods::misere::{Study, Theory};
use crate::types::quotient::saved::Saved;
use crate::{Error, Game, Position, Result};

const MAX_BYTES: u64 = 1 << 30;
/// What each byte of the file may take while it is parsed.
const PARSING_BYTES: usize = 24;
const RENEW: &str = "find and save it again, with `grundy quotient --save`";

fn read(name: &str, input: impl Read, budget: &Budget) -> Result<Saved> {
    let Document { text, .. } = Document::read(name, input, MAX_BYTES, budget)?;
    budget.afford(text.len().saturating_mul(PARSING_BYTES)).map_err(Error::from_rules)?;
    Saved::read(&text).map_err(|what| Error::input(format!("{name} is {what}")).help(RENEW))
}

fn foreign(name: &str) -> Error {
    Error::input(format!("{name} is not the quotient of these rules and positions")).help(RENEW)
}

/// Goes on from the saved images of the parts that the study has met.
fn adopt(name: &str, saved: &Saved, study: &mut Study, budget: &Budget) -> Result<()> {
    let met = study.walk.parts();
    let count = met.len().min(saved.parts.len());
    let is_same =
        met.iter().zip(&saved.parts).all(|(part, text)| part.position.to_string() == *text);
    let monoid =
        grundy_misere::Quotient::from_tables(&saved.products, &saved.lost, &saved.images[..count]);
    let monoid = monoid.filter(|_| is_same).ok_or_else(|| foreign(name))?;
    let growth =
        saved.growth.iter().filter(|(atom, _)| (*atom as usize) < count).copied().collect();
    let builder = Builder::resume(&monoid, growth, study.walk.atoms(), budget);
    study.builder = builder.map_err(Error::from_rules)?.ok_or_else(|| foreign(name))?;
    Ok(())
}

/// Leaves it in the context, for later questions about the game.
pub(crate) fn load(game: &Game, name: &str, input: impl Read, context: &mut Context) -> Result<()> {
    let budget = &context.budget;
    let saved = read(name, input, budget)?;
    let mut study = Study::new(vec![game.clone()], Theory::Either, &context.options, budget)?;
    for (index, text) in saved.parts.iter().enumerate() {
        let Position(position) = text.parse().map_err(|_| foreign(name))?;
        match study.walk.next(&Part { game: 0, position }, budget) {
            Ok(Some(atom)) if atom as usize == index => {}
            Err(limit @ grundy_core::Error::Limit(_)) => return Err(Error::from_rules(limit)),
            _ => return Err(foreign(name)),
        }
    }
    adopt(name, &saved, &mut study, budget)?;
    context.studies.push(study);
    Ok(())
}

pub(super) struct Checkpoint {
    path: PathBuf,
    /// How many parts the file holds.
    held: usize,
}

impl Checkpoint {
    /// Gives the study what the file holds of `positions`, if there is a file.
    pub(super) fn open(
        path: PathBuf,
        study: &mut Study,
        mut positions: impl Iterator<Item = grundy_core::Position>,
        budget: &Budget,
    ) -> Result<Self> {
        let name = path.display().to_string();
        let saved = match File::open(&path) {
            Ok(file) => read(&name, file, budget)?,
            Err(cause) if cause.kind() == ErrorKind::NotFound => {
                // So that a file that cannot be written is known before the work.
                let checkpoint = Checkpoint { path, held: 0 };
                return checkpoint.write(study).map(|()| checkpoint);
            }
            Err(cause) => return Err(Error::input(format!("cannot read {name}: {cause}"))),
        };
        while study.walk.atoms().count() < saved.parts.len()
            && let Some(typed) = positions.next()
        {
            let parts = budget.check().and_then(|()| study.enter(0, &typed));
            for part in parts.map_err(Error::from_rules)?.iter().flatten() {
                study.atom(part).map_err(Error::from_rules)?;
            }
        }
        adopt(&name, &saved, study, budget)?;
        Ok(Checkpoint { path, held: saved.parts.len() })
    }

    /// Replaces the file, if the study has gone further.
    pub(super) fn save(&mut self, study: &Study) -> Result<()> {
        let count = study.builder.quotient().atom_count();
        if count > self.held {
            self.write(study)?;
            self.held = count;
        }
        Ok(())
    }

    fn write(&self, Study { builder, walk, .. }: &Study) -> Result<()> {
        let parts = walk.parts().iter().map(|part| &part.position);
        let text = Saved::write(builder.quotient(), parts, builder.growth());
        let written = Draft::new(&self.path).and_then(|draft| {
            draft.file().write_all(text.as_bytes()).and_then(|()| draft.commit())
        });
        let name = self.path.display();
        written.map(drop).map_err(|cause| Error::input(format!("cannot write {name}: {cause}")))
    }
}
