//! The interpreter, with a sampler on the loops that only make moves.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::Arc;

use grundy_core::{Budget, Error, Position, Result, Rules, Work};
use grundy_model::far::Moves;
use grundy_model::{Loop, LoopSampler};
use grundy_rules::tree::Span;
use grundy_rules::{Interpreted, Module, Observer, Sight};
use num_bigint::BigInt;
use rustc_hash::FxHashSet;

use super::flow::thinnable_ranges;
use super::reachable::Reachable;
use super::sites::Sites;

const STEPS_A_MOVE: i64 = 64;
/// Enough to check a long position, or to copy it for a few moves.
const STEPS_AN_ENTRY: i64 = 3;
/// What it costs to be told of an operation.
const SIGHT: Work = Work(40);

pub(super) struct SampledInterpreter {
    pub(super) rules: Interpreted,
    pub(super) observer: Rc<RefCell<Controls>>,
}

#[derive(Default)]
pub(super) struct Controls {
    ranges: FxHashSet<Span>,
    sampler: LoopSampler,
    pub(super) sites: Option<Sites>,
    unpaid: Work,
}

impl Observer for Controls {
    fn turns(
        &mut self,
        span: Span,
        first: BigInt,
        stride: BigInt,
        turns: BigInt,
    ) -> Option<Vec<BigInt>> {
        self.ranges.contains(&span).then(|| self.sampler.turns(Loop { first, stride, turns }))?
    }

    fn observe(&mut self, sight: Sight) {
        self.unpaid += SIGHT;
        self.sites.iter_mut().for_each(|sites| sites.note(sight));
    }
}

impl SampledInterpreter {
    pub(super) fn new(
        module: Arc<Module>,
        raw: bool,
        reachable: &Reachable,
        budget: Budget,
    ) -> Self {
        let ranges = thinnable_ranges(&module, reachable);
        let observer = Rc::new(RefCell::new(Controls { ranges, ..Controls::default() }));
        Self { rules: Interpreted::new(module, raw, budget).observed(observer.clone()), observer }
    }

    /// Work that is too long for so few moves ends with those made so far.
    pub(super) fn moves(
        &mut self,
        position: &Position,
        sampler: &mut LoopSampler,
        most: usize,
    ) -> Result<Moves> {
        self.rules.limit_steps(steps(position, most) + sampler.patience as i64);
        std::mem::swap(sampler, &mut self.observer.borrow_mut().sampler);
        let mut moves = Vec::new();
        let listed = self.rules.options(position, &mut |sum| {
            moves.push(sum.to_vec());
            if moves.len() > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        std::mem::swap(sampler, &mut self.observer.borrow_mut().sampler);
        let is_listed = self.unless_cut_short(listed)?.is_some();
        Ok(Moves { complete: is_listed && moves.len() <= most, moves })
    }

    /// Nothing for a position that is not valid, or takes long to start from.
    pub(super) fn enter(&mut self, typed: &Position, most: usize) -> Result<Vec<Position>> {
        self.rules.limit_steps(steps(typed, most));
        self.observer.borrow_mut().sampler = LoopSampler::whole();
        let parts = self.rules.enter(typed);
        Ok(self.unless_cut_short(parts)?.flatten().unwrap_or_default())
    }

    fn unless_cut_short<T>(&self, result: Result<T>) -> Result<Option<T>> {
        // The result stands even if this passes the allowance.
        let _ = self.rules.budget().spend(std::mem::take(&mut self.observer.borrow_mut().unpaid));
        match result {
            Err(Error::Limit(_)) => self.rules.budget().check().map(|()| None),
            result => result.map(Some),
        }
    }
}

fn steps(position: &Position, moves: usize) -> i64 {
    STEPS_A_MOVE * moves as i64 + STEPS_AN_ENTRY * position.entry_count() as i64
}
