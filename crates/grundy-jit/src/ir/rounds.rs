//! What stays the same from one round of a loop to the next, and what that saves.

use std::ops::Range;

use super::{Binary, Block, Builder, End, Function, Inst, Interval, Rounds, Value};

/// A test at the top of a loop is copied if it takes at most so many instructions.
const MAX_COPIED: usize = 4;
/// A loop whose rounds are few or counted has under 2^32, so such a sum cannot wrap.
const SMALL_START: Interval = Interval::new(-(1 << 61), 1 << 61);
const SMALL_STEP: Interval = Interval::new(-(1 << 29), 1 << 29);

impl Function {
    /// Each parameter of a loop's header, with its first value and its next.
    pub(crate) fn carried(&self, id: usize) -> Vec<(Value, Value, Value)> {
        let around = &self.loops[id];
        let args =
            |block| if let End::Jump(_, args) = &self.block(block).end { &args[..] } else { &[] };
        let (first, next) =
            (args(around.preheader), args(around.latch.unwrap_or(around.preheader)));
        let params = self.block(around.header).params.iter().zip(first).zip(next);
        params.map(|((&param, &first), &next)| (param, first, next)).collect()
    }

    /// The headers that only test whether to go on. A copy at the end of the round saves a jump.
    pub(crate) fn tests_at_top(&self) -> Vec<Block> {
        let is_plain = |&value: &Value| match self.inst(value) {
            Inst::Binary(op, ..) => *op != Binary::Div32,
            inst => matches!(inst, Inst::Compare(..) | Inst::Load(_)),
        };
        let depths = self.staying_depths();
        let tests = self.loops.iter().filter(|around| {
            let data = self.block(around.header);
            let leaves = |&side: &Block| depths[side.index()] < depths[around.header.index()];
            matches!(data.end, End::Branch(..))
                && data.end.targets().iter().any(leaves)
                && around.latch.is_some_and(|latch| !data.end.targets().contains(&latch))
                && data.body.len() <= MAX_COPIED
                && data.body.iter().all(is_plain)
        });
        tests.map(|around| around.header).collect()
    }

    /// The quotients of a fixed int by a loop's counter, each with the block before its loop. Past
    /// the square root of the int, such a quotient is mostly that of the round before.
    pub(crate) fn slow_quotients(&self) -> Vec<(Value, Block)> {
        let mut found = Vec::new();
        for data in &self.blocks {
            for &value in &data.body {
                let (Some(id), &Inst::Binary(Binary::Div32, dividend, divisor)) =
                    (data.inside, self.inst(value))
                else {
                    continue;
                };
                let counts = |&(param, _, next): &(Value, Value, Value)| {
                    matches!(*self.inst(next), Inst::Binary(Binary::Add, from, step)
                        if from == param && param == divisor && self.inst(step).is_constant())
                };
                let defines = |block| {
                    let data = self.block(block);
                    self.is_inside(block, id)
                        && data.params.iter().chain(&data.body).any(|&own| own == dividend)
                };
                if self.carried(id).iter().any(counts) && !self.all_blocks().any(defines) {
                    found.push((value, self.loops[id].preheader));
                }
            }
        }
        found
    }
}

impl Builder {
    /// A value, and offsets from it that hold every int from `start` up to `stop`, as for
    /// `range(max(1, k - 2), min(n, k + 2) + 1)`.
    pub(crate) fn window(&self, start: Value, stop: Value) -> Option<(Value, Range<i64>)> {
        let (lows, highs) = (self.sides(start, Binary::Max, 4), self.sides(stop, Binary::Min, 4));
        lows.into_iter().find_map(|(base, low)| {
            highs.iter().find(|high| high.0 == base).map(|&(_, high)| (base, low..high))
        })
    }

    /// The value itself and those of which it is the `op`, each as a base and an offset.
    fn sides(&self, value: Value, op: Binary, depth: u32) -> Vec<(Value, i64)> {
        if depth == 0 || !self.range(value).is_within(SMALL_START) {
            return Vec::new();
        }
        let mut all = vec![(value, 0)];
        match *self.inst(value) {
            Inst::Binary(Binary::Add, a, b)
                if let Inst::Const(by) = *self.inst(b)
                    && Interval::point(by).is_within(SMALL_STEP) =>
            {
                all.extend(
                    self.sides(a, op, depth - 1).into_iter().map(|(base, at)| (base, at + by)),
                );
            }
            Inst::Binary(found, a, b) if found == op => {
                all.extend([a, b].into_iter().flat_map(|side| self.sides(side, op, depth - 1)));
            }
            _ => {}
        }
        all
    }

    /// Drops the overflow checks of the sums that a closed loop has too few rounds to overflow.
    pub(super) fn trust_small_sums(&mut self, id: usize) {
        if !matches!(self.function.loops[id].rounds, Rounds::Few(_) | Rounds::Counted { .. }) {
            return;
        }
        for (param, first, next) in self.function.carried(id) {
            let Some(&(from, step, fits)) = self.steps.get(&next) else { continue };
            let is_small = self.ranges[first.index()].is_within(SMALL_START);
            if from == param && is_small && step.is_within(SMALL_STEP) {
                let Function { blocks, insts, loops, .. } = &mut self.function;
                for block in &mut blocks[loops[id].header.index()..] {
                    block.body.retain(
                        |at| !matches!(insts[at.index()], Inst::Guard(test, _) if test == fits),
                    );
                }
            }
        }
    }
}
