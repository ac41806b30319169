//! Carrying the outcomes of misère sums to and from the checkpoint of the first game.

use super::{SumSearch, Sums, encode};
use crate::checkpoint::{List, Subject};
use crate::engine::Engine;
use crate::{Budget, Part, Position, Result};

impl SumSearch {
    /// Takes in the checkpoint's sums, unless it has done so.
    pub(crate) fn restore(&mut self, engines: &mut [Engine]) -> Result<()> {
        let Some(mut file) = engines[0].checkpoint.take() else { return Ok(()) };
        let Sums { parts, interner, encoder, budget, .. } = &mut self.sums;
        let taken =
            file.sums.iter().flatten().flat_map(List::entries).try_for_each(|(sum, value)| {
                budget.check()?;
                let sum = sum.items().iter().map(|part| Part { game: 0, position: part.clone() });
                let numbers = sum.map(|part| parts.number(&part, engines, budget));
                encode(&mut numbers.collect::<Result<Vec<_>>>()?, encoder);
                self.memo.replace(interner.intern(encoder, budget)?, value.min(1), budget)
            });
        file.sums.take_if(|_| taken.is_ok());
        engines[0].checkpoint = Some(file);
        taken
    }

    /// Saves the checkpoint, if its sums have been [taken in](Self::restore).
    pub(crate) fn save(&mut self, engine: &mut Engine) -> Result<()> {
        let Some(mut file) = engine.checkpoint.take_if(|file| file.sums.is_none()) else {
            return Ok(());
        };
        // The last save comes after the run's own budget is spent.
        let budget = &Budget::unlimited();
        let saved = file.save(|writer| {
            let positions = self.sums.parts.positions(engine, budget)?;
            engine.write_values(writer)?;
            self.memo.try_for_each(budget, |key, value| {
                let parts = self.sums.parts_of(key).into_iter();
                let sum = Position::tuple(parts.map(|part| positions[part as usize].clone()));
                writer.entry(Subject::Sums, &sum, value);
                Ok(())
            })
        });
        engine.checkpoint = Some(file);
        saved
    }
}
