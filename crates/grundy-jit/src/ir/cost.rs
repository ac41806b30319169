//! Makes code count its work, at as few places as will do.
//!
//! A round of a loop is priced once, as the mean over its branches. A loop of a few rounds is part
//! of the price of what surrounds it. A light loop with a counter is charged as it is left, by how
//! far the counter went. Only the others count and poll in each round.

use super::{Binary, Block, Callee, End, Function, Inst, Unary, Value};

/// A tick is about one simple instruction.
pub(crate) const TICKS_PER_UNIT: i64 = 6;

/// What is known of how often a loop goes round.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Rounds {
    /// About so many, and never enough to matter unless each is long.
    Few(i64),
    /// Too few to outlast the budget unless each is long. `counter` is a parameter of the header.
    Counted {
        counter: Value,
        rises: bool,
    },
    /// Each is a position, and whoever calls the code charges for those that were finished.
    Positions,
    Unknown,
}

impl Function {
    /// Gives the ticks that are left to the caller: for each round of a loop over positions if
    /// there is one, and otherwise for the call.
    pub(crate) fn count_work(&mut self) -> i64 {
        let mut prices: Vec<_> =
            (self.blocks.iter()).map(|block| 1 + self.price_of(&block.body)).collect();
        let mut of_position = None;
        // Inner loops come later.
        for id in (0..self.loops.len()).rev() {
            let around = self.loops[id].clone();
            let Some(latch) = around.latch else { continue };
            let Some(price) = self.mean_price(&prices, around.header, |block| block == latch)
            else {
                continue;
            };
            let is_light = self.is_light(id);
            let poll = match around.rounds {
                Rounds::Few(rounds) if is_light => {
                    prices[around.header.index()] += (rounds - 1) * price;
                    None
                }
                Rounds::Counted { counter, rises }
                    if is_light && self.charge_on_leaving(id, counter, rises, price).is_some() =>
                {
                    None
                }
                Rounds::Positions => {
                    of_position = Some(price);
                    (!is_light).then_some(0)
                }
                _ => Some(price),
            };
            self.price_poll(latch, poll);
        }
        let returns = |block| matches!(self.block(block).end, End::Return(_));
        let price = self.mean_price(&prices, Block::ENTRY, returns).unwrap_or(prices[0]);
        // A function that may recurse polls as it starts.
        self.price_poll(Block::ENTRY, Some(price));
        of_position.unwrap_or(price)
    }

    fn price_of(&self, body: &[Value]) -> i64 {
        let price = |&value: &Value| match *self.inst(value) {
            Inst::Binary(Binary::Div | Binary::Div32 | Binary::FloatDiv, ..)
            | Inst::Unary(Unary::Sqrt, _) => 20,
            Inst::Load(_) | Inst::Store { .. } => 2,
            Inst::Alloc(..) | Inst::Push { .. } => 8,
            Inst::Call { callee: Callee::Runtime(routine), .. } => {
                routine.base_cost() * TICKS_PER_UNIT
            }
            Inst::Call { .. } => 16,
            _ => 1,
        };
        body.iter().map(price).sum()
    }

    /// The price of going forward from a block to a goal, if both sides of a branch are as likely.
    fn mean_price(
        &self,
        prices: &[i64],
        from: Block,
        is_goal: impl Fn(Block) -> bool,
    ) -> Option<i64> {
        let mut onward = vec![None; self.blocks.len()];
        for block in self.all_blocks().rev().take_while(|&block| block >= from) {
            let targets = self.block(block).end.targets().into_iter();
            let rest = targets.filter_map(|to| onward[to.index()]).reduce(i64::midpoint);
            let rest = if is_goal(block) { Some(0) } else { rest };
            onward[block.index()] = rest.map(|rest| rest + prices[block.index()]);
        }
        onward[from.index()]
    }

    /// Whether the loop holds no loop and no call.
    fn is_light(&self, id: usize) -> bool {
        self.all_blocks().filter(|&block| self.is_inside(block, id)).all(|block| {
            let data = self.block(block);
            let calls = data.body.iter().any(|&at| matches!(self.inst(at), Inst::Call { .. }));
            matches!(data.end, End::Unreachable) || (data.inside == Some(id) && !calls)
        })
    }

    /// Sets the ticks of the block's poll, or removes it.
    fn price_poll(&mut self, block: Block, price: Option<i64>) {
        let body = &mut self.blocks[block.index()].body;
        let is_poll = |value: &Value| matches!(self.insts[value.index()], Inst::Poll { .. });
        let Some(at) = body.iter().rposition(is_poll) else { return };
        match (price, &mut self.insts[body[at].index()]) {
            (Some(price), Inst::Poll { ticks, .. }) => *ticks = price,
            _ => drop(body.remove(at)),
        }
    }

    /// Fails, and changes nothing, unless the counter goes up or down by a step.
    fn charge_on_leaving(
        &mut self,
        id: usize,
        counter: Value,
        rises: bool,
        price: i64,
    ) -> Option<()> {
        let around = &self.loops[id];
        let at = self.block(around.header).params.iter().position(|&param| param == counter)?;
        let passed = |block| match &self.block(block).end {
            End::Jump(target, args) if *target == around.header => Some(args[at]),
            _ => None,
        };
        let (first, next) = (passed(around.preheader)?, passed(around.latch?)?);
        let step = match *self.inst(next) {
            Inst::Binary(Binary::Add, from, step) if from == counter => step,
            _ => return None,
        };
        let inside: Vec<_> = self.all_blocks().filter(|&block| self.is_inside(block, id)).collect();
        let stepped = *inside.iter().find(|&&block| self.block(block).body.contains(&next))?;
        for block in inside {
            if !matches!(self.block(block).end, End::Jump(to, _) if !self.is_inside(to, id)) {
                continue;
            }
            // Keeping the counter alive beside its next value would cost a copy in each round.
            let last = if self.dominates(stepped, block) { next } else { counter };
            let [low, high] = if rises { [first, last] } else { [last, first] };
            let distance = self.binary_at(block, Binary::Sub, high, low);
            let shift = self.log_of_step(block, step, rises);
            let rounds = self.binary_at(block, Binary::Shr, distance, shift);
            let price = self.define(Inst::Const(price));
            let ticks = self.binary_at(block, Binary::Mul, rounds, price);
            self.append(block, Inst::Charge(ticks));
        }
        Some(())
    }

    /// A shift by this is as good as a division by the size of the step.
    fn log_of_step(&mut self, block: Block, step: Value, rises: bool) -> Value {
        if let Inst::Const(step) = *self.inst(step) {
            return self.define(Inst::Const(step.unsigned_abs().max(1).ilog2().into()));
        }
        let [zero, top] = [0, 63].map(|value| self.define(Inst::Const(value)));
        let size = if rises { step } else { self.binary_at(block, Binary::Sub, zero, step) };
        let zeros = self.append(block, Inst::Unary(Unary::LeadingZeros, size));
        self.binary_at(block, Binary::Sub, top, zeros)
    }

    fn binary_at(&mut self, block: Block, op: Binary, a: Value, b: Value) -> Value {
        match (op, self.inst(b)) {
            (Binary::Sub | Binary::Shr, Inst::Const(0)) => a,
            _ => self.append(block, Inst::Binary(op, a, b)),
        }
    }
}
