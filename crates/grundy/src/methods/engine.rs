//! The core's solver, with the games that it has been given.

use std::ops::ControlFlow;

use grundy_core::{Answer, Budget, Domain, Part, Question, Settings};

use crate::methods::Convention;
use crate::{Error, Game, Position, Result};

/// How many moves an explanation lists.
const MOVES_SHOWN: usize = 12;
/// How many cells of a table are tried for a position whose moves to list.
const CELLS_TRIED: usize = 1000;

pub(super) struct Engine {
    core: grundy_core::Solver,
    /// By their numbers in `core`.
    games: Vec<Game>,
    settings: Settings,
    budget: Budget,
}

impl Engine {
    pub(super) fn new(game: &Game, settings: Settings, budget: &Budget) -> Result<Self> {
        let rules = game.instantiate(settings.plain, budget)?;
        let mut core = grundy_core::Solver::new(rules, settings, budget.clone());
        game.symmetry_prover(budget)
            .into_iter()
            .for_each(|prover| core.prove_symmetries_by(0, prover));
        Ok(Engine { core, games: vec![game.clone()], settings, budget: budget.clone() })
    }

    pub(super) fn settings(&self) -> Settings {
        self.settings
    }

    pub(super) fn number(&mut self, game: &Game) -> Result<usize> {
        if let Some(number) = self.games.iter().position(|known| known.is(game)) {
            return Ok(number);
        }
        let rules = game.instantiate(self.settings.plain, &self.budget)?;
        self.games.push(game.clone());
        let number = self.core.add_game(rules);
        let prover = game.symmetry_prover(&self.budget);
        prover.into_iter().for_each(|prover| self.core.prove_symmetries_by(number, prover));
        Ok(number)
    }

    /// The parts that typed positions stand for.
    pub(super) fn enter(&mut self, sum: &[(&Game, Position)]) -> Result<Vec<Part>> {
        let mut parts = Vec::with_capacity(sum.len());
        for (game, typed) in sum {
            let number = self.number(game)?;
            let typed = game.signature().fit(typed.clone())?;
            let entered = self.core.enter(number, &typed.0).map_err(Error::from_rules)?;
            let positions = entered.ok_or_else(|| game.not_valid(&typed))?;
            parts.extend(positions.into_iter().map(|position| Part { game: number, position }));
        }
        Ok(parts)
    }

    pub(super) fn solve(
        &mut self,
        sum: &[Part],
        outcome_only: bool,
        moves: usize,
    ) -> Result<Answer> {
        self.core.solve(sum, Question { outcome_only, moves }).map_err(Error::from_rules)
    }

    pub(super) fn core(&mut self) -> &mut grundy_core::Solver {
        &mut self.core
    }

    /// A part of one of the last valid cells, which is likely to have moves.
    pub(super) fn sample(&mut self, domain: &Domain) -> Option<Part> {
        let rules = self.core.rules(0);
        let mut cells = (0..domain.count()?).rev().take(CELLS_TRIED);
        let position = cells.find_map(|cell| rules.enter(&domain.get(cell)).ok()??.pop())?;
        Some(Part { game: 0, position })
    }

    /// What can be said before any work: the convention, and how the rules were understood.
    pub(super) fn introduce(
        &mut self,
        convention: &Convention,
        sample: Option<&Part>,
    ) -> Vec<String> {
        let reasons = convention.reasons.iter().map(|&reason| reason.to_owned());
        reasons.chain(sample.and_then(|part| self.list_moves(part))).collect()
    }

    /// `None` if the rules fail, which the work itself will report.
    fn list_moves(&mut self, part: &Part) -> Option<String> {
        let mut moves = Vec::new();
        let mut show = |parts: &[grundy_core::Position]| {
            if moves.len() == MOVES_SHOWN {
                moves.push("...".to_owned());
                return ControlFlow::Break(());
            }
            let texts: Vec<String> = parts.iter().take(MOVES_SHOWN).map(|p| p.brief()).collect();
            moves.push(match parts.len() {
                1 => texts.concat(),
                0 => "nothing".to_owned(),
                2..=MOVES_SHOWN => format!("the sum {}", texts.join(" + ")),
                _ => format!("the sum {} + ...", texts.join(" + ")),
            });
            ControlFlow::Continue(())
        };
        self.core.rules(part.game).options(&part.position, &mut show).ok()?;
        let from = part.position.brief();
        Some(match moves.is_empty() {
            true => format!("{from} has no move"),
            false => format!("{from} moves to: {}", moves.join("; ")),
        })
    }

    pub(super) fn explain(&self) -> Vec<String> {
        self.core.explain()
    }
}
