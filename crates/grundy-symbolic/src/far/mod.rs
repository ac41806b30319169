//! The rules at positions too large for their loops to run.
//!
//! Loops are sampled: only some turns are run, by the model if there is one and else by the
//! interpreter. Every move that is listed is real, and the cost is in proportion to the moves wanted.

mod doubts;
mod flow;
mod independence;
mod interpreter;
mod rarity;
mod reachable;
mod sites;

use std::sync::Arc;

use grundy_core::{Budget, Position, Result};
use grundy_model::Domain;
use grundy_model::LoopSampler;
use grundy_model::far::{Checked, FarRules, Moves, UnseenBranches};
use grundy_model::model::Model;
use grundy_rules::Module;
use num_bigint::BigInt;

use self::interpreter::SampledInterpreter;
use self::reachable::Reachable;

/// `valid` and `start` may take as many steps as listing so many moves would.
const ENTRY_MOVES: usize = 64;

pub struct Far {
    /// It can skip turns of more kinds of loop than the interpreter can.
    model: Option<Model>,
    /// The rules, until a reading of their model has run to its end.
    unread: Option<Arc<Module>>,
    file: Option<(SampledInterpreter, Reachable)>,
    /// A position is the tuple of the arguments.
    is_spread: bool,
    budget: Budget,
}

impl Far {
    pub fn new(module: Arc<Module>, raw: bool, budget: Budget) -> Self {
        let reachable = Reachable::of(&module, raw);
        Self {
            model: None,
            unread: Some(Arc::clone(&module)),
            is_spread: module.moves_signature().several,
            file: Some((
                SampledInterpreter::new(module, raw, &reachable, budget.clone()),
                reachable,
            )),
            budget,
        }
    }

    /// For a game on one heap that has no source.
    pub fn of_model(model: Model, budget: Budget) -> Self {
        Self { model: Some(model), unread: None, file: None, is_spread: false, budget }
    }

    #[cfg(test)]
    pub(crate) fn without_model(self) -> Self {
        Self { model: None, unread: None, ..self }
    }

    fn by_model(
        &self,
        position: &Position,
        sampler: &mut LoopSampler,
        most: usize,
    ) -> Option<Moves> {
        let model = self.model.as_ref()?;
        let at: Vec<BigInt> = match position {
            Position::Tuple(items) if self.is_spread => {
                items.iter().map(Position::to_big).collect::<Option<_>>()?
            }
            _ => vec![position.to_big()?],
        };
        let mut own = (at.len() == model.arguments.len()).then(|| sampler.clone())?;
        let (sums, is_whole) = model.options(&at, &mut own, most, &self.budget)?;
        *sampler = own;
        let moves =
            sums.into_iter().map(|sum| crate::model::positions(sum, self.is_spread)).collect();
        Some(Moves { moves, complete: is_whole })
    }
}

impl FarRules for Far {
    fn moves(
        &mut self,
        position: &Position,
        sampler: &mut LoopSampler,
        most: usize,
    ) -> Result<Moves> {
        if let Some(module) = &self.unread {
            let model = crate::model::sure_model(module, &self.budget);
            self.budget.check()?;
            (self.model, self.unread) = (model.ok(), None);
        }
        let moves = match (self.by_model(position, sampler, most), &mut self.file) {
            (None, Some((interpreter, _))) => interpreter.moves(position, sampler, most)?,
            (moves, _) => moves.unwrap_or_default(),
        };
        self.budget.check().map(|()| moves)
    }

    fn enters_as_typed(&mut self, typed: &Position) -> Result<bool> {
        let Some((interpreter, _)) = &mut self.file else { return Ok(true) };
        Ok(interpreter.enter(typed, ENTRY_MOVES)? == [typed.clone()])
    }

    fn doubts(
        &mut self,
        domain: &Domain,
        checked: &Checked,
        samples: &[Position],
    ) -> Result<UnseenBranches> {
        let constants = self.constants();
        if let Some((interpreter, reachable)) = &mut self.file {
            return doubts::of_rules(interpreter, reachable, domain, checked, samples);
        }
        let large =
            constants.iter().filter(|constant| **constant > doubts::reach(checked, samples));
        let guards = large.map(|take| doubts::of_constant(0, take.to_string(), take, domain));
        Ok(UnseenBranches { guards: guards.take(1).collect(), fault: None })
    }

    fn constants(&self) -> Vec<BigInt> {
        let mut constants: Vec<BigInt> = match (&self.file, &self.model) {
            (Some((_, reachable)), _) => {
                reachable.constants.iter().map(|(value, _)| value.clone()).collect()
            }
            (_, model) => {
                let tests = model
                    .iter()
                    .flat_map(|model| &model.moves)
                    .flat_map(|family| family.region.conditions());
                let sides = |test: grundy_model::expr::Expr| {
                    test.operands()
                        .into_iter()
                        .filter_map(|side| side.value::<BigInt>(&[]))
                        .collect::<Vec<_>>()
                };
                tests.flat_map(sides).collect()
            }
        };
        constants.sort();
        constants.dedup();
        constants
    }
}
