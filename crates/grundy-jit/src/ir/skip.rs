//! Loops that can be jumped over.

use super::{Block, End, Function, Inst, Value};

impl Function {
    /// Jumps over the loops that end by themselves and leave nothing. Says whether there were any.
    pub(super) fn skip_idle_loops(&mut self) -> bool {
        let mut has_skipped = false;
        for id in 0..self.loops.len() {
            let is_idle = |block: Block| {
                let data = self.block(block);
                let only_computes = |&value: &Value| {
                    matches!(
                        self.inst(value),
                        Inst::Unary(..)
                            | Inst::Binary(..)
                            | Inst::Compare(..)
                            | Inst::Select(..)
                            | Inst::Load(_)
                            | Inst::Poll { .. }
                            | Inst::Pin
                    )
                };
                data.inside == Some(id)
                    && !data.end.targets().is_empty()
                    && data.body.iter().all(only_computes)
            };
            if self.loops[id].is_sure_to_end
                && self.all_blocks().filter(|&block| self.is_inside(block, id)).all(is_idle)
                && let Some(jump) = self.way_past(id)
            {
                self.blocks[self.loops[id].preheader.index()].end = jump;
                has_skipped = true;
            }
        }
        has_skipped
    }

    /// The jump that does the same as the loop less its effects, if there is one.
    pub(crate) fn way_past(&self, id: usize) -> Option<End> {
        let (inside, outside): (Vec<_>, Vec<_>) =
            self.all_blocks().partition(|&block| self.is_inside(block, id));
        let own: Vec<Value> = inside
            .iter()
            .flat_map(|&block| self.block(block).params.iter().chain(&self.block(block).body))
            .copied()
            .collect();
        let mut exits = inside.iter().filter_map(|&block| match &self.block(block).end {
            End::Jump(target, args) if !self.is_inside(*target, id) => {
                Some(self.landing(*target, args))
            }
            _ => None,
        });
        let first = exits.next()?;
        let used_after = outside.iter().flat_map(|&block| {
            let data = self.block(block);
            data.body
                .iter()
                .flat_map(|&value| self.inst(value).operands())
                .chain(data.end.operands())
        });
        let is_clean = exits.all(|other| other == first)
            && !used_after.chain(first.1.iter().copied()).any(|value| own.contains(&value));
        is_clean.then(|| End::Jump(first.0, first.1.to_vec()))
    }

    /// Where a jump leads, past blocks that do nothing.
    fn landing<'a>(&'a self, mut target: Block, mut args: &'a [Value]) -> (Block, &'a [Value]) {
        loop {
            let data = self.block(target);
            match &data.end {
                End::Jump(next, passed)
                    if data.body.is_empty()
                        && data.params.is_empty()
                        && self.block(*next).inside == data.inside
                        && *next > target =>
                {
                    (target, args) = (*next, passed);
                }
                _ => return (target, args),
            }
        }
    }
}
