//! A table from a catalogue game's law, cell by cell.

use grundy_core::{Budget, Domain, Outcome, Position, Result};
use grundy_games::theorems::misere_nim;
use grundy_games::{DynTheory, Found, Piece, Value};
use grundy_model::PartValue;
use num_bigint::BigUint;

use super::warn_of;
use crate::methods::Convention;
use crate::types::table::{Cell, ProvedCells};
use crate::{Error, Game, Options};

/// From so many cells on, the rule file is faster than the law where a cell has few moves.
const MANY_CELLS: u64 = 1 << 20;
const FEW_MOVES: f64 = 200.0;

/// `None` if the rule file should fill the table: the law misses a cell, or would be slower.
pub(in crate::methods) fn prove_table(
    game: &Game,
    domain: &Domain,
    convention: &Convention,
    options: &Options,
    budget: &Budget,
) -> crate::Result<Option<ProvedCells>> {
    let Some((listed, count)) = game.listed().zip(domain.count()) else { return Ok(None) };
    let Some(mut expert) = listed.expert()? else { return Ok(None) };
    let mut law =
        Law { expert: expert.as_mut(), has_forms: listed.has_forms(), convention, budget };
    let is_slower = count >= MANY_CELLS && law.is_slower(domain, count);
    let fits = usize::try_from(count).is_ok_and(|count| budget.fits(count.saturating_mul(4)));
    let needs_rules =
        convention.settings.plain || options.checkpoint.is_some() || is_slower || !fits;
    let cells = if needs_rules { Ok(None) } else { law.fill(domain, count) };
    let cells = cells.map_err(Error::from_rules)?;
    warn_of(expert.shortfall().filter(|_| cells.is_none()), game.name(), options);
    Ok(cells)
}

struct Law<'a> {
    expert: &'a mut dyn DynTheory,
    has_forms: bool,
    convention: &'a Convention,
    budget: &'a Budget,
}

impl Law<'_> {
    fn pieces(&self, typed: &Position) -> Option<Vec<Piece>> {
        if self.has_forms {
            self.expert.enter(typed).ok()
        } else {
            Some(vec![self.expert.read(typed)?])
        }
    }

    fn is_slower(&self, domain: &Domain, count: u64) -> bool {
        let ends = self.pieces(&domain.get(0)).and(self.pieces(&domain.get(count - 1)));
        let effort: f64 = ends.iter().flatten().map(|piece| self.expert.effort(piece)).sum();
        effort > 0.0 && effort <= FEW_MOVES * count as f64
    }

    fn fill(&mut self, domain: &Domain, count: u64) -> Result<Option<ProvedCells>> {
        ProvedCells::fill(count, !self.convention.outcome_only, self.budget, |cell| {
            Ok(
                match self
                    .pieces(&domain.get(cell))
                    .map(|pieces| self.value(&pieces))
                    .transpose()?
                {
                    // With `--raw`, only the rule file can say what is a position.
                    None if self.has_forms => Cell::NotValid,
                    Some(Value::Nimber(nimber)) => Cell::Worth(PartValue::Nimber(nimber)),
                    Some(Value::Wins) => Cell::Worth(PartValue::Won(())),
                    _ => Cell::Unknown,
                },
            )
        })
    }

    /// In misère play, a loss is the nimber 0.
    fn value(&mut self, pieces: &[Piece]) -> Result<Value> {
        let of = |outcome| {
            if outcome == Outcome::N { Value::Wins } else { Value::Nimber(BigUint::ZERO) }
        };
        let is_misere = self.convention.settings.misere;
        if is_misere && !pieces.iter().all(|piece| self.expert.is_tame(piece)) {
            let [only @ Piece { copies: 1, .. }] = pieces else { return Ok(Value::Unknown) };
            let outcome = self.expert.misere_alone(only, &mut Found::new(0, self.budget))?;
            return Ok(outcome.map_or(Value::Unknown, of));
        }
        let mut nimbers = Vec::new();
        for piece in pieces.iter().filter(|piece| piece.copies % 2 == 1) {
            match self.expert.value(piece, self.budget)? {
                Value::Nimber(nimber) => nimbers.push(nimber),
                value => return Ok(if pieces.len() == 1 { value } else { Value::Unknown }),
            }
        }
        let sum = |nimbers: Vec<_>| nimbers.into_iter().reduce(|a, b| a ^ b).unwrap_or_default();
        Ok(if is_misere { of(misere_nim(&nimbers)) } else { Value::Nimber(sum(nimbers)) })
    }
}
