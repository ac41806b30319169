//! Loops that carry what is left of the position, as in `left -= gap; gap += 2`, are made to carry
//! how far they have gone, which is the same at every position.

use crate::ir::{Binary, End, Function, Inst};

pub(super) fn rebase(function: &mut Function) {
    for id in 0..function.loops.len() {
        let around = function.loops[id].clone();
        let Some(latch) = around.latch else { continue };
        for (at, (param, first, next)) in function.carried(id).into_iter().enumerate() {
            let (op, step) = match *function.inst(next) {
                Inst::Binary(op @ (Binary::Add | Binary::Sub), a, b) if a == param => (op, b),
                Inst::Binary(Binary::Add, a, b) if b == param => (Binary::Add, a),
                _ => continue,
            };
            if [first, step].iter().any(|&value| function.inst(value).is_constant()) {
                continue;
            }
            let [gone, zero] = [Inst::Param, Inst::Const(0)].map(|inst| function.define(inst));
            let further = function.append(latch, Inst::Binary(op, gone, step));
            function.insts[param.index()] = Inst::Binary(Binary::Add, first, gone);
            let header = &mut function.blocks[around.header.index()];
            header.params[at] = gone;
            header.body.insert(0, param);
            for (source, arg) in [(around.preheader, zero), (latch, further)] {
                if let End::Jump(_, args) = &mut function.blocks[source.index()].end {
                    args[at] = arg;
                }
            }
        }
    }
}
