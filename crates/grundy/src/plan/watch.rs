//! Looks once, when a question proves slow, at whether its play runs away; and says of a limit what
//! was at work.

use std::time::Duration;

use grundy_core::{Position, Work};

use super::{Account, TURN};
use crate::methods::{Context, runaway};
use crate::{Error, ErrorKind, Game, Result};

/// What is still given to play that seems endless. A look ahead in loopy play needs longer.
const PATIENCE: Work = Work::millions(30);
const LONG_PATIENCE: Work = Work::millions(500);
/// What a method may take with no look, if it has asked for so many times what it has spent.
const SHORT_KERNEL: Work = Work::millions(1500);
const ASKED_OVER_SPENT: u64 = 4;
/// A question with no more time than this is left to run out of it.
const BRIEF: Duration = Duration::from_secs(2);
/// One with no more memory than this is given time to run out of that.
const SMALL_BYTES: u64 = 64 << 20;
/// So many terms of a sum are looked at.
const TERMS: usize = 2;

pub(crate) struct Watch<'a> {
    /// Typed positions that the question needs.
    roots: Vec<(&'a Game, Position)>,
    stage: Stage,
}

enum Stage {
    /// Play is not to be stopped.
    Off,
    Untried,
    Cleared,
    /// The question ends with this error after so much more work.
    Doomed(Error, Work),
}

impl<'a> Watch<'a> {
    pub(crate) fn new(
        roots: impl Iterator<Item = (&'a Game, Position)>,
        context: &Context,
    ) -> Self {
        let is_suspect = |game: &Game| game.listed().is_none() && game.rule_file().is_some();
        let roots: Vec<_> = roots.take(TERMS).collect();
        let is_brief = context.options.time.is_some_and(|time| time <= BRIEF);
        let looks =
            !context.options.plain && !is_brief && roots.iter().any(|(game, _)| is_suspect(game));
        let stage = if looks { Stage::Untried } else { Stage::Off };
        Watch { roots, stage }
    }

    /// Runs a method's turn. Most questions end in a short first turn, and are spared the look. So is
    /// a kernel that has only said what it needs, since the look may take as long as it does.
    pub(super) fn turn<T>(
        &mut self,
        account: &Account,
        allowance: Work,
        context: &mut Context,
        advance: impl FnOnce(&mut Context, Work) -> Result<T>,
    ) -> Result<T> {
        let has_only_asked =
            (account.spent * ASKED_OVER_SPENT..SHORT_KERNEL / 2).contains(&account.needs);
        if account.spent > Work::ZERO {
            if has_only_asked && matches!(self.stage, Stage::Untried) {
                return context.budget.clone().within(SHORT_KERNEL, || advance(context, allowance));
            }
            self.is_doomed(context);
        }
        match &mut self.stage {
            Stage::Untried if allowance == Work::UNLIMITED => advance(context, TURN),
            Stage::Doomed(error, Work::ZERO) => Err(error.clone()),
            Stage::Doomed(error, left) => {
                let (budget, before) = (context.budget.clone(), context.budget.spent());
                let result = budget.within(*left, || advance(context, allowance.min(*left)));
                *left = *left - (budget.spent() - before).max(TURN / 2);
                result.map_err(|other| if other.needs.is_some() { error.clone() } else { other })
            }
            _ => advance(context, allowance),
        }
    }

    /// Takes the look, if that is still to do.
    pub(super) fn is_doomed(&mut self, context: &Context) -> bool {
        if matches!(self.stage, Stage::Untried) {
            let is_loopy = self.roots.iter().any(|(game, _)| game.is_loopy());
            let is_small = context.budget.memory() <= SMALL_BYTES;
            let left = if is_loopy || is_small { LONG_PATIENCE } else { PATIENCE };
            self.stage = self.runaway().map_or(Stage::Cleared, |error| Stage::Doomed(error, left));
        }
        matches!(self.stage, Stage::Doomed(..))
    }

    /// For a question that ended at a limit. `annotate` adds what matters if play does end.
    pub(super) fn explain(
        &self,
        error: Error,
        context: &Context,
        annotate: impl FnOnce(Error) -> Error,
    ) -> Error {
        // Rules that Python runs may be stuck in one call, and a look would be too.
        let is_quick = self.roots.iter().all(|(game, _)| !game.is_live());
        let cause = match &self.stage {
            Stage::Doomed(cause, _) => Some(cause.clone()),
            Stage::Untried | Stage::Off if is_quick => self.runaway(),
            _ => None,
        };
        let error = error.located(&context.budget);
        match (cause, self.roots.first()) {
            (Some(cause), _) if error.kind() == ErrorKind::Reach => cause,
            (Some(cause), _) => error.explained_by(cause),
            (None, Some((_, root))) if !error.is_located() && error.kind() != ErrorKind::Reach => {
                annotate(error.note(format!("the work was for the position {}", root.brief())))
            }
            _ => annotate(error),
        }
    }

    fn runaway(&self) -> Option<Error> {
        let mut unlisted = self.roots.iter().filter(|(game, _)| game.listed().is_none());
        unlisted.find_map(|(game, root)| runaway(game, root))
    }
}
