//! Smith's values and the length of play, both of which need loopy settings.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::Solver;
use crate::engine::Engine;
use crate::whole::{Lengths, Values};
use crate::{Budget, Length, Move, Part, Position, Precision, Result, SmithValue, cost};

impl Solver {
    /// The value of a sum in loopy normal play. It lists all that each part leads to.
    pub fn smith_value(&mut self, sum: &[Part]) -> Result<SmithValue> {
        self.abandon_table()?;
        self.note("Smith's values of the parts, which add though play may loop");
        self.attempt(|solver| {
            let values = solver.values.get_or_insert_with(|| Values::new(&solver.budget));
            let value = values.of(sum, &mut solver.engines)?;
            solver.audit_sum(sum, false).map(|()| value)
        })
    }

    /// Up to `most` winning moves in a sum that stands beside a game worth `*heap`. Whichever is
    /// chosen each time, play ends. `None` if a part may split, as its value does not show those.
    pub fn smith_moves(
        &mut self,
        sum: &[Part],
        heap: u32,
        most: usize,
    ) -> Result<Option<Vec<Move>>> {
        self.attempt(|Solver { values, engines, budget, .. }| {
            let values = values.get_or_insert_with(|| Values::new(budget));
            let options = |part: &Part, engines: &mut [Engine]| options(part, engines, budget);
            let moves = values.winning_moves(sum, heap, most, engines, options)?;
            Ok((!values.has_split()).then_some(moves))
        })
    }

    /// The remoteness of a sum, with up to `most` of its best moves.
    pub fn length(&mut self, sum: &[Part], wanted: Precision, most: usize) -> Result<Length> {
        self.abandon_table()?;
        let length = self.attempt(|solver| {
            let length = solver.measure(sum, wanted, most)?;
            solver.audit_sum(sum, false).map(|()| length)
        })?;
        self.note("the length of play, worked backwards from the nearest ends");
        Ok(length)
    }

    pub(super) fn measure(
        &mut self,
        sum: &[Part],
        wanted: Precision,
        most: usize,
    ) -> Result<Length> {
        // Other engines may cancel equal parts, which changes the length.
        assert!(self.settings.loopy, "lengths are measured under loopy settings");
        let Solver { lengths, engines, budget, settings, .. } = self;
        let lengths = lengths.get_or_insert_with(|| Lengths::new(settings.misere, budget));
        lengths.of(sum, wanted, most, engines, |part, engines| options(part, engines, budget))
    }
}

/// A part's different options, as yielded.
fn options(part: &Part, engines: &mut [Engine], budget: &Budget) -> Result<Vec<Vec<Position>>> {
    let (mut found, mut seen, mut allowed) = (Vec::new(), FxHashSet::default(), Ok(()));
    let game = &mut engines[part.game].game;
    game.rules.options(&part.position, &mut |option| {
        allowed = game.tab.charge(cost::SLOW_STEP, budget);
        if seen.insert(option.to_vec()) {
            found.push(option.to_vec());
        }
        if allowed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    allowed.map(|()| found)
}
