//! Removes what nothing uses, then frees each loop iteration's temporaries where that is safe.

use super::{Block, Effect, End, Function, Inst, Value};

impl Function {
    pub(crate) fn prune(&mut self) {
        self.remove_unused();
        if self.skip_idle_loops() {
            self.remove_unused();
        }
    }

    fn remove_unused(&mut self) {
        self.clear_unreachable();
        let live = self.live_values();
        let kept: Vec<Vec<bool>> = (self.blocks.iter())
            .map(|block| block.params.iter().map(|param| live[param.index()]).collect())
            .collect();
        for (index, block) in self.blocks.iter_mut().enumerate() {
            block.body.retain(|value| live[value.index()]);
            if index > 0 {
                block.params.retain(|param| live[param.index()]);
            }
            if let End::Jump(target, args) = &mut block.end {
                let mut keep = kept[target.index()].iter();
                args.retain(|_| keep.next() == Some(&true));
            }
        }
    }

    fn live_values(&self) -> Vec<bool> {
        // What each value needs besides its operands: a parameter's arguments, an object's set-up.
        let mut needs = vec![Vec::new(); self.insts.len()];
        let mut pending = Vec::new();
        for block in &self.blocks {
            for &value in &block.body {
                match self.insts[value.index()] {
                    Inst::Store { owner: Some(owner), .. }
                    | Inst::Push { owner: Some(owner), .. }
                    | Inst::Call { effect: Effect::Init(owner), .. } => {
                        needs[owner.index()].push(value)
                    }
                    Inst::Store { .. }
                    | Inst::Push { .. }
                    | Inst::Guard(..)
                    | Inst::Poll { .. }
                    | Inst::Pin
                    | Inst::Call { effect: Effect::Pure | Effect::Any, .. } => pending.push(value),
                    _ => {}
                }
            }
            match &block.end {
                End::Jump(target, args) => {
                    for (param, &arg) in self.blocks[target.index()].params.iter().zip(args) {
                        needs[param.index()].push(arg);
                    }
                }
                End::Branch(value, ..) | End::Return(value) => pending.push(*value),
                End::Exit(_) | End::Unreachable => {}
            }
        }
        let mut live = vec![false; self.insts.len()];
        while let Some(value) = pending.pop() {
            if !std::mem::replace(&mut live[value.index()], true) {
                pending.extend(self.insts[value.index()].operands());
                pending.append(&mut needs[value.index()]);
            }
        }
        live
    }

    pub(crate) fn reset_arena_in_loops(&mut self) {
        let mut allocates = vec![false; self.loops.len()];
        for block in &self.blocks {
            let may_allocate = |value: &Value| {
                matches!(self.insts[value.index()], Inst::Alloc(..) | Inst::Call { .. })
            };
            let mut inside = block.inside.filter(|_| block.body.iter().any(may_allocate));
            while let Some(id) = inside {
                allocates[id] = true;
                inside = self.loops[id].parent;
            }
        }
        for id in (0..self.loops.len()).filter(|&id| allocates[id]) {
            let around = &self.loops[id];
            let carries = self.blocks[around.header.index()]
                .params
                .iter()
                .any(|param| around.pointers.contains(param));
            if let Some(latch) = around.latch.filter(|_| !carries) {
                let retains = around.retains;
                let top = self.append(around.preheader, Inst::ArenaTop);
                self.append(latch, Inst::Free(top, retains));
            }
        }
    }

    /// Adds an instruction at the end of a block.
    pub(crate) fn append(&mut self, block: Block, inst: Inst) -> Value {
        let value = self.define(inst);
        self.blocks[block.index()].body.push(value);
        value
    }

    pub(crate) fn define(&mut self, inst: Inst) -> Value {
        self.insts.push(inst);
        Value(self.insts.len() as u32 - 1)
    }

    /// Empties the blocks that no path leads to.
    fn clear_unreachable(&mut self) {
        let mut is_reached = vec![false; self.blocks.len()];
        is_reached[0] = true;
        for (index, block) in self.blocks.iter_mut().enumerate() {
            if !is_reached[index] {
                block.body.clear();
                block.end = End::Unreachable;
            }
            block.end.targets().into_iter().for_each(|target| is_reached[target.index()] = true);
        }
    }
}
