//! Jump threading. Where paths meet only to branch on what each of them brings, as after a helper
//! that returns `x >= 0 and y >= 0`, each path branches for itself, or need not.

use super::{Block, Condition, End, Function, Inst, Value};

impl Function {
    /// Says whether any jump was changed. Nothing unused may be left in the function.
    pub(super) fn thread_jumps(&mut self) -> bool {
        let (mut uses, mut sources) = (vec![0; self.insts.len()], vec![vec![]; self.blocks.len()]);
        for block in self.all_blocks() {
            let data = self.block(block);
            let operands = data.body.iter().flat_map(|&value| self.inst(value).operands());
            operands.chain(data.end.operands()).for_each(|value| uses[value.index()] += 1);
            data.end.targets().into_iter().for_each(|to| sources[to.index()].push(block));
        }
        let mut has_threaded = false;
        // Backwards, so that a branch passes through every join in a row.
        for block in self.all_blocks().rev() {
            let Some((test, sides)) = self.lone_branch(block, &uses) else { continue };
            let (from, params) = (&sources[block.index()], self.block(block).params.clone());
            let is_chosen_here = params == [test];
            if from.iter().any(|&source| source >= block)
                || !(is_chosen_here || params.is_empty() && from.len() == 1)
            {
                continue;
            }
            for &source in from {
                let End::Jump(_, args) = &self.block(source).end else { continue };
                if self.block(source).inside == self.block(block).inside {
                    let test = if is_chosen_here { args[0] } else { test };
                    self.blocks[source.index()].end = match self.truth_at(source, test, &sources) {
                        Some(truth) => End::Jump(sides[usize::from(!truth)], Vec::new()),
                        None => End::Branch(test, sides[0], sides[1]),
                    };
                    has_threaded = true;
                }
            }
        }
        has_threaded
    }

    /// If all that the block does is to branch: on what, and where to if that is non-zero or zero.
    fn lone_branch(&self, block: Block, uses: &[u32]) -> Option<(Value, [Block; 2])> {
        let data = self.block(block);
        let End::Branch(test, then, otherwise) = data.end else { return None };
        let is_zero = |value| *self.inst(value) == Inst::Const(0);
        let (tested, sides) = match (&data.body[..], self.inst(test)) {
            ([], _) => (test, [then, otherwise]),
            (&[only], &Inst::Compare(condition, value, zero)) if only == test && is_zero(zero) => {
                match condition {
                    Condition::Ne => (value, [then, otherwise]),
                    Condition::Eq => (value, [otherwise, then]),
                    _ => return None,
                }
            }
            _ => return None,
        };
        let is_private = data.params.iter().chain(&data.body).all(|own| uses[own.index()] == 1);
        is_private.then_some((tested, sides))
    }

    /// What a test must be at the end of a block, if the one way there shows that.
    fn truth_at(&self, mut block: Block, test: Value, sources: &[Vec<Block>]) -> Option<bool> {
        if let Inst::Const(constant) = *self.inst(test) {
            return Some(constant != 0);
        }
        while let [source] = sources[block.index()][..] {
            match self.block(source).end {
                End::Branch(known, then, _) if known == test => return Some(then == block),
                _ => block = source,
            }
        }
        None
    }
}
