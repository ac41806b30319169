//! The real rules, as a study asks them.

use std::ops::ControlFlow;

use grundy_core::{Budget, Position, Result, Rules, Work};

use crate::{Step, Verdict};

/// A position with more options is not studied.
const MOST_OPTIONS: usize = 4096;
/// Rules that return a list show no option until they have made them all.
const LONGEST_LISTING: Work = Work::millions(200);
/// What it costs to look at an option, and at each of its items. Letters cost next to nothing.
const OPTION_WORK: usize = 200;
const ITEM_WORK: usize = 12;

pub struct Referee<'a> {
    pub rules: &'a mut dyn Rules,
    pub budget: &'a Budget,
}

impl Referee<'_> {
    /// Shows `visit` each option. Returns false if it broke off, or if one is a sum or they are
    /// too many.
    pub(crate) fn visit(
        &mut self,
        position: &Position,
        mut visit: impl FnMut(&Position) -> ControlFlow<()>,
    ) -> Result<bool> {
        let (mut count, mut flow) = (0, ControlFlow::Continue(()));
        let mut each = |parts: &[Position]| {
            count += 1;
            flow = match parts {
                [option] if count <= MOST_OPTIONS => visit(option),
                _ => ControlFlow::Break(()),
            };
            flow
        };
        self.budget.within(LONGEST_LISTING, || self.rules.options(position, &mut each))?;
        self.budget
            .spend(Work(((count + 1) * (OPTION_WORK + ITEM_WORK * items(position))) as u64))?;
        Ok(flow.is_continue())
    }

    /// The verdict, unless it misses a move that ends the game. Random play seldom starts with that one.
    pub(crate) fn conclude(&mut self, root: &Position, verdict: Verdict) -> Result<Step> {
        for option in self.options(root)?.unwrap_or_default() {
            let is_over = self.visit(&option, |_| ControlFlow::Break(()))?;
            if is_over && !verdict.winning.contains(&option) {
                return Ok(Step::Misfit);
            }
        }
        Ok(Step::Done(verdict))
    }

    /// `None` if one is a sum, or they are too many.
    pub(crate) fn options(&mut self, position: &Position) -> Result<Option<Vec<Position>>> {
        let mut options = Vec::new();
        let is_all = self.visit(position, |option| {
            options.push(option.clone());
            ControlFlow::Continue(())
        })?;
        Ok(is_all.then_some(options))
    }
}

fn items(position: &Position) -> usize {
    match position {
        Position::Tuple(all) | Position::Set(all) => 1 + all.iter().map(items).sum::<usize>(),
        _ => 1,
    }
}
