//! One function of our SSA in WebAssembly, instruction by instruction.
//!
//! Every value is a local of 64 bits, which is cut to 32 where it serves as an address. The engine
//! allocates registers. Nothing can read how much of its stack is left, so each function but the
//! entry takes a last argument: the bytes that it and its callees may still use.

use wasm_encoder::{BlockType, BranchHint, InstructionSink, MemArg, MemArgTarget, ValType};

use super::nesting::{self, Step};
use crate::backend::Imports;
use crate::ir::{Address, Block, Callee, Cell, End, Exit, Function, Import, Inst, Value};
use crate::runtime::heap::field;
use crate::runtime::{Routine, Word, slot};

/// About half of the stack that browsers give a worker.
const STACK_BYTES: i32 = 256 << 10;
/// An engine's first tier keeps every local in the frame, beside this much.
const FRAME_BYTES: i32 = 96;

/// The body, and which of its branches are seldom taken. `routines` are those imported, in order.
pub(super) fn lower(
    function: &Function,
    is_entry: bool,
    routines: &[Routine],
    imports: &Imports,
) -> Result<(wasm_encoder::Function, Vec<BranchHint>), String> {
    let steps = nesting::steps(function).ok_or("a loop has two ways in")?;
    let words = function.block(Block::ENTRY).params.len() as u32;
    let scratch = words + u32::from(!is_entry);
    let (locals, count) = locals(function, scratch + 1);
    let mut lowering = Lowering {
        function,
        routines,
        imports,
        locals,
        scratch,
        stack_left: (!is_entry).then_some(words),
        scopes: Vec::new(),
        bytes: Vec::new(),
        unlikely: Vec::new(),
    };
    if let Some(left) = lowering.stack_left {
        let frame = FRAME_BYTES + 8 * count as i32;
        let mut code = lowering.code();
        code.local_get(left).i32_const(frame).i32_sub().local_tee(left).i32_const(0).i32_lt_s();
        lowering.exit_if(Exit::TOO_DEEP);
    }
    steps.into_iter().for_each(|step| lowering.step(step));
    lowering.code().unreachable().end();

    let mut body = wasm_encoder::Function::new([(count - scratch, ValType::I64)]);
    let start = body.byte_len();
    body.raw(lowering.bytes);
    let hint = |at| BranchHint { branch_func_offset: (start + at) as u32, branch_hint_value: 0 };
    Ok((body, lowering.unlikely.into_iter().map(hint).collect()))
}

/// Each value's local, and how many there are. Blocks share the locals of values that stay in them.
fn locals(function: &Function, first_free: u32) -> (Vec<u32>, u32) {
    let mut homes = vec![None; function.insts.len()];
    for block in function.all_blocks() {
        function.block(block).body.iter().for_each(|value| homes[value.index()] = Some(block));
    }
    for block in function.all_blocks() {
        let data = function.block(block);
        let operands = data.body.iter().flat_map(|&value| function.inst(value).operands());
        let mut used: Vec<Value> = operands.chain(data.end.operands()).collect();
        while let Some(value) = used.pop() {
            homes[value.index()].take_if(|home| *home != block);
            if let Inst::Compare(_, a, b) = *function.inst(value) {
                used.extend([a, b]);
            }
        }
    }
    let (mut locals, mut count) = (vec![0; function.insts.len()], first_free);
    let mut shared = Vec::new();
    for data in &function.blocks {
        let mut taken = 0;
        for value in data.params.iter().chain(&data.body) {
            let stays = homes[value.index()].is_some();
            locals[value.index()] = match shared.get(taken) {
                Some(&local) if stays => local,
                _ => {
                    shared.extend(stays.then_some(count));
                    count += 1;
                    count - 1
                }
            };
            taken += usize::from(stays);
        }
    }
    for (local, param) in (0..).zip(&function.block(Block::ENTRY).params) {
        locals[param.index()] = local;
    }
    (locals, count)
}

pub(super) struct Lowering<'a> {
    pub(super) function: &'a Function,
    routines: &'a [Routine],
    imports: &'a Imports,
    locals: Vec<u32>,
    /// A local for use within one instruction.
    pub(super) scratch: u32,
    stack_left: Option<u32>,
    /// Where a jump out of each open scope leads.
    scopes: Vec<Block>,
    bytes: Vec<u8>,
    unlikely: Vec<usize>,
}

impl Lowering<'_> {
    pub(super) fn code(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.bytes)
    }

    fn step(&mut self, step: Step) {
        match step {
            Step::Before(block) => {
                self.scopes.push(block);
                self.code().block(BlockType::Empty);
            }
            Step::Loop(header) => {
                self.scopes.push(header);
                self.code().loop_(BlockType::Empty);
            }
            Step::End => {
                self.scopes.pop();
                self.code().end();
            }
            Step::Code(block, next) => {
                let data = self.function.block(block);
                data.body.iter().for_each(|&value| self.inst(value));
                self.end(&data.end, next);
            }
        }
    }

    fn end(&mut self, end: &End, next: Option<Block>) {
        let onward = match *end {
            End::Jump(target, ref args) => {
                // All are read before any is set.
                self.values(args);
                self.function.block(target).params.iter().rev().for_each(|&param| self.set(param));
                target
            }
            End::Branch(test, then, otherwise) => {
                self.test(test);
                let [taken, onward] = if Some(then) == next {
                    self.code().i32_eqz();
                    [otherwise, then]
                } else {
                    [then, otherwise]
                };
                let depth = self.depth(taken);
                self.code().br_if(depth);
                onward
            }
            End::Return(value) => {
                self.value(value).return_();
                return;
            }
            End::Exit(exit) => return self.exit(exit),
            End::Unreachable => {
                self.code().unreachable();
                return;
            }
        };
        if Some(onward) != next {
            let depth = self.depth(onward);
            self.code().br(depth);
        }
    }

    fn depth(&self, target: Block) -> u32 {
        let depth = self.scopes.iter().rev().position(|&scope| scope == target);
        depth.expect("a scope is open for every jump") as u32
    }

    /// Constants and comparisons are made again at each use.
    pub(super) fn value(&mut self, value: Value) -> InstructionSink<'_> {
        match *self.function.inst(value) {
            Inst::Const(constant) => self.int(constant),
            Inst::Import(import, by) => self.int(self.imports.resolve(import).wrapping_add(by)),
            Inst::Compare(..) => {
                self.test(value);
                self.code().i64_extend_i32_u();
            }
            _ => {
                let local = self.locals[value.index()];
                self.code().local_get(local);
            }
        }
        self.code()
    }

    pub(super) fn values(&mut self, values: &[Value]) -> InstructionSink<'_> {
        for &value in values {
            self.value(value);
        }
        self.code()
    }

    pub(super) fn float(&mut self, value: Value) -> InstructionSink<'_> {
        self.value(value).f64_reinterpret_i64();
        self.code()
    }

    fn int(&mut self, int: i64) {
        self.code().i64_const(int);
    }

    fn set(&mut self, value: Value) {
        let local = self.locals[value.index()];
        self.code().local_set(local);
    }

    /// Runs `seldom` if the test on the stack holds.
    fn if_unlikely(&mut self, seldom: impl FnOnce(&mut Self)) {
        self.unlikely.push(self.bytes.len());
        self.code().if_(BlockType::Empty);
        seldom(self);
        self.code().end();
    }

    fn exit_if(&mut self, exit: Exit) {
        self.if_unlikely(|this| this.exit(exit));
    }

    fn exit(&mut self, exit: Exit) {
        if exit != Exit::PASS_ON {
            self.store_context(slot::EXIT, |this| this.int(exit.0.into()));
        }
        self.code().i64_const(Word::FAILED.bits()).return_();
    }

    fn context(&mut self) {
        let address = self.imports.resolve(Import::Context);
        self.code().i32_const(address as i32);
    }

    fn load_context(&mut self, offset: i32) -> InstructionSink<'_> {
        self.context();
        self.code().i64_load(at(offset));
        self.code()
    }

    fn store_context(&mut self, offset: i32, value: impl FnOnce(&mut Self)) {
        self.context();
        value(self);
        self.code().i64_store(at(offset));
    }

    fn inst(&mut self, made: Value) {
        match *self.function.inst(made) {
            Inst::Const(_)
            | Inst::Import(..)
            | Inst::Param
            | Inst::Compare(..)
            | Inst::Marker(_) => return,
            Inst::Unary(op, a) => self.unary(op, a),
            Inst::Binary(op, a, b) => self.binary(op, a, b),
            Inst::Select(test, then, otherwise) => {
                self.values(&[then, otherwise]);
                self.test(test);
                self.code().select();
            }
            Inst::Load(from) => self.load(from),
            Inst::Store { to, value, .. } => return self.store(to, value),
            Inst::Guard(test, exit) => {
                self.test(test);
                self.code().i32_eqz();
                return self.exit_if(exit);
            }
            Inst::Poll { ticks, exit } => return self.poll(ticks, exit),
            Inst::Charge(ticks) => {
                return self.store_context(slot::FUEL, |this| {
                    this.load_context(slot::FUEL);
                    this.value(ticks).i64_sub();
                });
            }
            Inst::Alloc(bytes, exit) => self.allocate(bytes, exit),
            Inst::ArenaTop => _ = self.load_context(slot::ARENA_TOP),
            Inst::Free(top, keeps_pinned) => return self.free(top, keeps_pinned),
            Inst::Pin => {
                let top = |this: &mut Self| _ = this.load_context(slot::ARENA_TOP);
                return self.store_context(slot::ARENA_PINNED, top);
            }
            Inst::Push { list, word, exit, .. } => return self.push(list, word, exit),
            Inst::Call { callee, ref args, exit, .. } => {
                self.call(callee, args, exit);
                let result = self.scratch;
                self.code().local_get(result);
            }
        }
        self.set(made);
    }

    fn poll(&mut self, ticks: i64, exit: Exit) {
        let fuel = self.scratch;
        if ticks == 0 {
            self.load_context(slot::FUEL).local_set(fuel);
        } else {
            self.store_context(slot::FUEL, |this| {
                this.load_context(slot::FUEL).i64_const(ticks).i64_sub().local_tee(fuel);
            });
        }
        self.code().local_get(fuel).i64_const(0).i64_lt_s();
        self.if_unlikely(|this| {
            this.call_routine(Routine::Settle, &[]).drop();
            this.load_context(slot::MUST_STOP).i64_const(0).i64_ne();
            this.exit_if(exit);
        });
    }

    /// Sizes are far below 2^62, so the sum cannot wrap.
    fn allocate(&mut self, bytes: Value, exit: Exit) {
        let after = self.scratch;
        self.load_context(slot::ARENA_TOP);
        self.value(bytes).i64_add().local_tee(after);
        self.load_context(slot::ARENA_END).i64_gt_u();
        self.exit_if(exit);
        self.load_context(slot::ARENA_TOP);
        self.store_context(slot::ARENA_TOP, |this| _ = this.code().local_get(after));
    }

    fn free(&mut self, top: Value, keeps_pinned: bool) {
        let higher_or_lower = |this: &mut Self| {
            for _ in 0..2 {
                this.value(top);
                this.load_context(slot::ARENA_PINNED);
            }
            let mut code = this.code();
            if keeps_pinned { code.i64_gt_u() } else { code.i64_lt_u() }.select();
        };
        if keeps_pinned {
            self.store_context(slot::ARENA_TOP, higher_or_lower);
        } else {
            self.store_context(slot::ARENA_PINNED, higher_or_lower);
            self.store_context(slot::ARENA_TOP, |this| _ = this.value(top));
        }
    }

    /// A base may lie outside of memory until its offset is added, and an offset of the instruction
    /// itself would not wrap.
    fn address(&mut self, Address { base, offset, .. }: Address) {
        self.value(base).i32_wrap_i64().i32_const(offset).i32_add();
    }

    fn load(&mut self, from: Address) {
        self.address(from);
        let mut code = self.code();
        match from.cell {
            Cell::U8 => code.i64_load8_u(at(0)),
            Cell::U16 => code.i64_load16_u(at(0)),
            Cell::U32 => code.i64_load32_u(at(0)),
            Cell::I32 => code.i64_load32_s(at(0)),
            Cell::I64 => code.i64_load(at(0)),
        };
    }

    fn store(&mut self, to: Address, value: Value) {
        self.address(to);
        let mut code = self.value(value);
        match to.cell {
            Cell::U8 => code.i64_store8(at(0)),
            Cell::U16 => code.i64_store16(at(0)),
            Cell::U32 | Cell::I32 => code.i64_store32(at(0)),
            Cell::I64 => code.i64_store(at(0)),
        };
    }

    fn push(&mut self, list: Value, word: Value, exit: Exit) {
        let len = self.scratch;
        let field =
            |this: &mut Self, offset| _ = this.value(list).i32_wrap_i64().i64_load(at(offset));
        field(self, field::LEN);
        field(self, field::ROOM);
        self.code().i64_ge_u();
        self.if_unlikely(|this| this.call(Callee::Runtime(Routine::Grow), &[list], exit));
        field(self, field::ITEMS);
        field(self, field::LEN);
        self.code().local_tee(len).i64_const(3).i64_shl().i64_add().i32_wrap_i64();
        self.value(word).i64_store(at(0));
        let mut code = self.value(list);
        code.i32_wrap_i64().local_get(len).i64_const(1).i64_add().i64_store(at(field::LEN));
    }

    /// Leaves the result in the scratch local.
    fn call(&mut self, callee: Callee, args: &[Value], exit: Exit) {
        match callee {
            Callee::Runtime(routine) => _ = self.call_routine(routine, args),
            Callee::Sibling(index) => {
                let (index, stack_left) = ((self.routines.len() + index) as u32, self.stack_left);
                let mut code = self.values(args);
                match stack_left {
                    Some(left) => code.local_get(left).call(index),
                    None => code.i32_const(STACK_BYTES).call(index),
                };
            }
        }
        let result = self.scratch;
        self.code().local_tee(result).i64_const(Word::FAILED.bits()).i64_eq();
        self.exit_if(exit);
    }

    fn call_routine(&mut self, routine: Routine, args: &[Value]) -> InstructionSink<'_> {
        let index = self.routines.iter().position(|&known| known == routine);
        self.context();
        self.values(args).call(index.expect("every routine is imported") as u32);
        self.code()
    }
}

/// Alignment is only a hint, which engines pass over.
fn at(offset: i32) -> MemArg {
    MemArg { offset: offset as u64, align: 0, target: MemArgTarget::Memory(0), ordering: None }
}
