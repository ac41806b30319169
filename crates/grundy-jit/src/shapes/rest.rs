//! What is left of `moves` once the yields with shapes are taken out.

use grundy_core::{Atom, Axis, Coordinate, Family, Term, Work};

use super::terms::MAX_ATOM;
use crate::effort::Analysis;
use crate::ir::{Block, Callee, Condition, Effect, End, Exit, Function, Inst, Value};
use crate::machine::{Linked, Machine};
use crate::runtime::Routine;
use crate::specialise::{Probe, rest_arg};

/// A kernel prices a box by its first few cells, so the budget hears of each of those at once.
const SAMPLED_RUNS: u64 = 8;

#[derive(Default)]
pub(super) struct Edits {
    /// The markers of the yields that go.
    pub(super) shaped: Vec<Value>,
    /// The loops that go, and the jump that takes each one's place.
    pub(super) skipped: Vec<(usize, End)>,
    /// The rest declines a position where, at the end of the block, the value is above this.
    pub(super) caps: Vec<(Block, Value, i64)>,
    /// Where each opaque term is written down: a value, or else a one.
    opaque: Vec<(Block, Option<Value>)>,
}

pub(crate) struct Rest {
    functions: Vec<Function>,
    /// Compiled when it is first run.
    code: Option<Option<Linked>>,
    axes: Vec<Axis>,
    args: Vec<i64>,
    /// Where the code writes its moves.
    keys: Vec<u64>,
    runs: u64,
}

impl Edits {
    fn opaque(&mut self, at: Block, value: Option<Value>) -> Term {
        let index =
            self.opaque.iter().position(|known| *known == (at, value)).unwrap_or_else(|| {
                self.opaque.push((at, value));
                self.opaque.len() - 1
            });
        Atom::Opaque(index).into()
    }

    /// One where the block is reached, and otherwise zero.
    pub(super) fn reached(&mut self, block: Block) -> Term {
        self.opaque(block, None)
    }

    pub(super) fn opaque_terms(&self) -> usize {
        self.opaque.len()
    }

    /// The family, with the SSA values in its terms worked out by the rest, in the block `at`.
    pub(super) fn export_terms(&mut self, family: &Family, at: Block) -> Family {
        let mut export = |term: &Term| {
            term.replace_opaque(&mut |index| Some(self.opaque(at, Some(Value::at(index)))))
                .unwrap_or_default()
        };
        let mut part = |part: &Vec<Coordinate>| {
            part.iter().map(|at| Coordinate { base: export(&at.base), step: at.step }).collect()
        };
        let parts = family.parts.iter().map(&mut part).collect();
        let when = family.when.iter().map(&mut export).collect();
        Family {
            when,
            first: export(&family.first),
            last: export(&family.last),
            parts,
            ..family.clone()
        }
    }

    pub(super) fn apply(self, probe: &Probe, axes: &[Axis]) -> Rest {
        let mut functions = probe.functions.clone();
        let function = &mut functions[0];
        settle_markers(function, |marker| !self.shaped.contains(&marker));
        for (id, jump) in self.skipped {
            function.blocks[function.loops[id].preheader.index()].end = jump;
        }
        for (block, value, most) in self.caps {
            let most = function.define(Inst::Const(most));
            let is_within = function.append(block, Inst::Compare(Condition::Le, value, most));
            function.append(block, Inst::Guard(is_within, probe.failure));
        }
        for (tag, &(block, value)) in self.opaque.iter().enumerate() {
            record(function, block, tag, value, probe.failure);
        }
        function.prune();
        let (args, keys) = (vec![0; axes.len() + rest_arg::COUNT], vec![0; 64]);
        Rest { functions, code: None, axes: axes.to_vec(), args, keys, runs: 0 }
    }
}

pub(super) fn settle_markers(function: &mut Function, is_kept: impl Fn(Value) -> bool) {
    for block in &mut function.blocks {
        if let End::Branch(test, then, otherwise) = block.end
            && let Inst::Marker(_) = function.insts[test.index()]
        {
            block.end = End::Jump(if is_kept(test) { then } else { otherwise }, Vec::new());
        }
    }
}

/// Makes the block end by writing down the value, or else a one.
pub(super) fn record(
    function: &mut Function,
    block: Block,
    tag: usize,
    value: Option<Value>,
    exit: Exit,
) {
    let args = [
        function.define(Inst::Const(tag as i64)),
        value.unwrap_or_else(|| function.define(Inst::Const(1))),
    ];
    let callee = Callee::Runtime(Routine::Record);
    function.append(block, Inst::Call { callee, args: args[..].into(), effect: Effect::Any, exit });
}

impl Rest {
    /// Whether it can do anything but return.
    pub(super) fn has_work(&self) -> bool {
        let function = &self.functions[0];
        let acts =
            |&value: &Value| matches!(function.inst(value), Inst::Guard(..) | Inst::Call { .. });
        let goes_round = function
            .loops
            .iter()
            .any(|around| !matches!(function.block(around.header).end, End::Unreachable));
        goes_round
            || function
                .blocks
                .iter()
                .any(|block| matches!(block.end, End::Exit(_)) || block.body.iter().any(acts))
    }

    pub(super) fn compiling_work(&self, machine: &Machine) -> Work {
        if self.has_work() { machine.compiling_work(&self.functions) } else { Work::ZERO }
    }

    /// As `grundy_core::Rules::rest`.
    pub(crate) fn run(
        &mut self,
        machine: &mut Machine,
        mut packed: u64,
        options: &mut Vec<u64>,
        opaque: &mut [i64],
    ) -> bool {
        let compile = || {
            // The search for shapes has allowed for this.
            machine.effort.begin(Analysis::Shapes, Work::UNLIMITED);
            machine.compile(&mut self.functions).ok()
        };
        let Some(code) = self.code.get_or_insert_with(compile) else { return false };
        for (arg, axis) in self.args.iter_mut().zip(&self.axes).skip(1).rev() {
            (*arg, packed) = (axis.low + (packed % axis.len) as i64, packed / axis.len);
        }
        self.args[0] = self.axes[0].low + packed as i64;
        let [next, end] = [rest_arg::NEXT, rest_arg::END].map(|at| self.axes.len() + at);
        let (ended, written) = loop {
            let room = self.keys.as_mut_ptr_range();
            (self.args[next], self.args[end]) = (room.start as i64, room.end as i64);
            machine.context().records.clear();
            #[allow(unsafe_code)]
            // SAFETY: a probe takes a coordinate within each of its axes, and a buffer.
            let ended = unsafe { machine.run(code, &mut self.args) };
            let written = (self.args[next] - room.start as i64) as usize / size_of::<u64>();
            if ended.is_ok() || written < self.keys.len() {
                break (ended, written);
            } else if machine.context().budget.reserve(&mut self.keys, written).is_err() {
                return false;
            }
            self.keys.resize(2 * written, 0);
        };
        self.runs += 1;
        let has_run = ended.is_ok()
            && machine.charge(code.ticks).is_ok()
            && (self.runs > SAMPLED_RUNS || machine.settle().is_ok());
        let records = &machine.context().records;
        if !has_run || records.iter().any(|record| record.1.unsigned_abs() > MAX_ATOM as u64) {
            return false;
        }
        opaque.fill(0);
        records.iter().for_each(|&(tag, value)| opaque[tag as usize] = value);
        options.extend_from_slice(&self.keys[..written]);
        true
    }
}
