//! Tries a position on a game, to learn how a user's words were meant.

use std::ops::ControlFlow;

use grundy_core::{Budget, Rules, Work};
use grundy_games::Expert;

use super::Game;
use crate::input::Recipient;
use crate::types::signature::Signature;
use crate::{Position, Result};

const ALLOWANCE: Work = Work::millions(2);
const MOVES_TRIED: usize = 16;

pub(crate) struct Trial<'a> {
    game: &'a Game,
    budget: &'a Budget,
    /// Made when first needed.
    rules: Option<Box<dyn Rules>>,
    expert: Option<Expert>,
}

/// How the rules take a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reception {
    NotValid,
    Fault,
    NoMove,
    /// It has a move, or is too large to tell.
    Moves,
}

impl<'a> Trial<'a> {
    pub(crate) fn new(game: &'a Game, budget: &'a Budget) -> Self {
        Trial { game, budget, rules: None, expert: None }
    }

    pub(crate) fn of(&mut self, typed: &Position) -> Reception {
        if let Some(listed) = self.game.listed().filter(|listed| listed.has_forms()) {
            self.expert = self.expert.take().or_else(|| listed.expert().ok()?);
            let is_valid =
                self.expert.as_ref().is_some_and(|expert| expert.enter(&typed.0).is_ok());
            return if is_valid { Reception::Moves } else { Reception::NotValid };
        }
        self.rules = self.rules.take().or_else(|| self.game.instantiate(true, self.budget).ok());
        let (Some(rules), Ok(typed)) = (&mut self.rules, self.game.signature().fit(typed.clone()))
        else {
            return Reception::NotValid;
        };
        let mut moves = 0;
        let mut count = |_: &[_]| {
            moves += 1;
            if moves < MOVES_TRIED { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let tried = self.budget.uncounted(ALLOWANCE, || {
            let parts = rules.enter(&typed.0)?;
            parts.iter().flatten().take(1).try_for_each(|part| rules.options(part, &mut count))?;
            Ok(parts.is_some())
        });
        self.budget.recover_memory();
        match tried {
            Ok(false) => Reception::NotValid,
            Err(grundy_core::Error::Fault(_)) => Reception::Fault,
            Ok(true) if moves == 0 => Reception::NoMove,
            _ => Reception::Moves,
        }
    }
}

impl Recipient for Trial<'_> {
    fn signature(&self) -> &Signature {
        self.game.signature()
    }

    fn read_sum(&self, word: &str) -> Result<Vec<Position>> {
        self.game.read_word(word, self.budget)
    }

    fn fit(&self, position: Position) -> Result<Position> {
        self.game.fit(position)
    }

    fn takes(&mut self, position: &Position) -> bool {
        matches!(self.of(position), Reception::NoMove | Reception::Moves)
    }
}
