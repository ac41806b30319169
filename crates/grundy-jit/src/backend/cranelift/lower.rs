//! Our SSA in Cranelift's, instruction by instruction.

use cranelift_codegen::CompiledCode;
use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I8, I32, I64};
use cranelift_codegen::ir::{self as clif, AbiParam, BlockArg, InstBuilder, MemFlagsData};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_jit::JITModule;
use cranelift_module::{FuncId, Module, ModuleError};
use rustc_hash::FxHashMap;

use crate::backend::Imports;
use crate::ir::{
    Address, Binary, Block, Callee, Cell, Condition, End, Exit, Function, Import, Inst, Unary,
    Value, opposite,
};
use crate::runtime::heap::field;
use crate::runtime::{Routine, Word, slot};

const MEMORY: MemFlagsData = MemFlagsData::new().with_notrap();

/// Defines the functions in the module, and gives the first.
pub(super) fn define(
    module: &mut JITModule,
    functions: &[Function],
    imports: &Imports,
) -> Result<FuncId, Box<ModuleError>> {
    let arity = |function: &Function| function.blocks[0].params.len();
    let ids = (functions.iter())
        .map(|function| {
            module.declare_anonymous_function(&signature(module, arity(function))).map_err(Box::new)
        })
        .collect::<Result<Vec<_>, _>>()?;
    let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
    let settle = define_settle(module, imports)?;
    for (function, &id) in functions.iter().zip(&ids) {
        context.func.signature = signature(module, arity(function));
        let mut lowering = Lowering {
            builder: FunctionBuilder::new(&mut context.func, &mut scratch),
            module,
            ids: &ids,
            settle,
            function,
            imports,
            values: vec![None; function.insts.len()],
            variables: FxHashMap::default(),
            blocks: Vec::new(),
            depths: function.staying_depths(),
            copied: function.tests_at_top(),
            slow_quotients: function.slow_quotients(),
            remainders: FxHashMap::default(),
            exits: FxHashMap::default(),
        };
        lowering.function(id != ids[0]);
        lowering.builder.finalize(lowering.module.target_config());
        module.define_function(id, &mut context)?;
        debug_assert!(context.compiled_code().is_some_and(reaches_any_address));
        module.clear_context(&mut context);
    }
    Ok(ids[0])
}

/// Wraps [`Routine::Settle`] so that it keeps every register, and a poll costs its loop none.
fn define_settle(module: &mut JITModule, imports: &Imports) -> Result<FuncId, Box<ModuleError>> {
    let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
    context.func.signature = clif::Signature::new(CallConv::PreserveAll);
    let id = module.declare_anonymous_function(&context.func.signature)?;
    let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
    let block = builder.create_block();
    builder.switch_to_block(block);
    let [routine, state] = [Import::Routine(Routine::Settle), Import::Context]
        .map(|import| builder.ins().iconst(I64, imports.resolve(import)));
    let signature = builder.import_signature(signature(module, 1));
    builder.ins().call_indirect(signature, routine, &[state]);
    builder.ins().return_(&[]);
    builder.seal_all_blocks();
    builder.finalize(module.target_config());
    module.define_function(id, &mut context)?;
    Ok(id)
}

fn reaches_any_address(code: &CompiledCode) -> bool {
    code.buffer.relocs().iter().all(|relocation| relocation.kind == Reloc::Abs8)
}

fn signature(module: &JITModule, arity: usize) -> clif::Signature {
    let mut signature = module.make_signature();
    signature.params = vec![AbiParam::new(I64); arity];
    signature.returns.push(AbiParam::new(I64));
    signature
}

struct Lowering<'a> {
    builder: FunctionBuilder<'a>,
    module: &'a mut JITModule,
    ids: &'a [FuncId],
    settle: FuncId,
    function: &'a Function,
    imports: &'a Imports,
    values: Vec<Option<clif::Value>>,
    /// For the values that are defined in more than one place.
    variables: FxHashMap<Value, Variable>,
    blocks: Vec<clif::Block>,
    depths: Vec<usize>,
    /// The blocks of which a copy takes the place of each jump to them.
    copied: Vec<Block>,
    slow_quotients: Vec<(Value, Block)>,
    /// What each of those leaves of its dividend.
    remainders: FxHashMap<Value, clif::Value>,
    exits: FxHashMap<Exit, clif::Block>,
}

impl Lowering<'_> {
    fn function(&mut self, may_recurse: bool) {
        let function = self.function;
        self.blocks = function.blocks.iter().map(|_| self.builder.create_block()).collect();
        let copies = self.copied.iter().map(|&block| function.block(block));
        let copies = copies.flat_map(|data| data.params.iter().chain(&data.body));
        for &value in copies.chain(self.slow_quotients.iter().map(|(value, _)| value)) {
            self.variables.insert(value, self.builder.declare_var(I64));
        }
        let own: Vec<_> = function.all_blocks().filter(|at| !self.copied.contains(at)).collect();
        for &block in &own {
            for param in &function.block(block).params {
                let made = self.builder.append_block_param(self.blocks[block.index()], I64);
                self.values[param.index()] = Some(made);
            }
        }
        for block in own {
            self.builder.switch_to_block(self.blocks[block.index()]);
            if may_recurse && block == Block::ENTRY {
                let (limit, here) = (
                    self.load_context(slot::STACK_LIMIT),
                    self.builder.ins().get_stack_pointer(I64),
                );
                let has_room = self.builder.ins().icmp(IntCC::UnsignedLessThan, limit, here);
                self.guard(has_room, Exit::TOO_DEEP);
            }
            self.block(block);
        }
        for (exit, block) in std::mem::take(&mut self.exits) {
            self.builder.switch_to_block(block);
            if exit != Exit::PASS_ON {
                let number = self.int(exit.0.into());
                self.store_context(slot::EXIT, number);
            }
            let failed = self.int(Word::FAILED.bits());
            self.builder.ins().return_(&[failed]);
        }
        self.builder.seal_all_blocks();
    }

    fn block(&mut self, block: Block) {
        let data = self.function.block(block);
        for &value in &data.body {
            let made = match *self.function.inst(value) {
                Inst::Binary(op, a, b)
                    if self.slow_quotients.iter().any(|slow| slow.0 == value) =>
                {
                    let left = self.update_quotient(self.variables[&value], op, a, b);
                    self.remainders.insert(value, left);
                    None
                }
                Inst::Binary(Binary::Sub, a, multiple)
                    if let Inst::Binary(Binary::Mul, quotient, b) =
                        *self.function.inst(multiple)
                        && *self.function.inst(quotient) == Inst::Binary(Binary::Div32, a, b)
                        && let Some(&left) = self.remainders.get(&quotient) =>
                {
                    Some(left)
                }
                ref inst => self.inst(inst),
            };
            match (self.variables.get(&value), made) {
                (Some(&variable), Some(made)) => self.builder.def_var(variable, made),
                _ => self.values[value.index()] = made,
            }
        }
        for (value, _) in self.slow_quotients.iter().filter(|slow| slow.1 == block) {
            let zero = self.builder.ins().iconst(I64, 0);
            self.builder.def_var(self.variables[value], zero);
        }
        match &data.end {
            End::Jump(target, args) => {
                let args: Vec<_> = args.iter().map(|&arg| self.value(arg)).collect();
                if self.copied.contains(target) {
                    for (param, arg) in self.function.block(*target).params.iter().zip(args) {
                        self.builder.def_var(self.variables[param], arg);
                    }
                    return self.block(*target);
                }
                let args: Vec<_> = args.into_iter().map(BlockArg::from).collect();
                self.builder.ins().jump(self.blocks[target.index()], &args)
            }
            End::Branch(test, then, otherwise) => {
                // Cranelift lays out a branch's second target first.
                let stays = self.depths[then.index()] > self.depths[otherwise.index()];
                let test = if stays { self.opposite_test(*test) } else { self.test(*test) };
                let targets = if stays { [otherwise, then] } else { [then, otherwise] };
                let [first, second] = targets.map(|target| self.blocks[target.index()]);
                self.builder.ins().brif(test, first, &[], second, &[])
            }
            End::Return(value) => {
                let value = self.value(*value);
                self.builder.ins().return_(&[value])
            }
            End::Unreachable => self.builder.ins().trap(clif::TrapCode::unwrap_user(1)),
            End::Exit(exit) => {
                let exit = self.exit(*exit);
                self.builder.ins().jump(exit, &[])
            }
        };
    }

    /// Divides only if the quotient so far leaves too much or too little. Nothing here can wrap
    /// to less than the divisor, as all three are below 2^32. Gives the remainder.
    fn update_quotient(
        &mut self,
        quotient: Variable,
        op: Binary,
        a: Value,
        b: Value,
    ) -> clif::Value {
        let (dividend, divisor, old) =
            (self.value(a), self.value(b), self.builder.use_var(quotient));
        let multiple = self.builder.ins().imul(old, divisor);
        let left = self.builder.ins().isub(dividend, multiple);
        let holds = self.builder.ins().icmp(IntCC::UnsignedLessThan, left, divisor);
        let (divide, next) = (self.builder.create_block(), self.builder.create_block());
        let remainder = self.builder.append_block_param(next, I64);
        self.builder.ins().brif(holds, next, &[left.into()], divide, &[]);
        self.builder.switch_to_block(divide);
        self.builder.set_cold_block(divide);
        let new = self.binary(op, a, b);
        self.builder.def_var(quotient, new);
        let multiple = self.builder.ins().imul(new, divisor);
        let left = self.builder.ins().isub(dividend, multiple);
        self.builder.ins().jump(next, &[left.into()]);
        self.builder.switch_to_block(next);
        remainder
    }

    fn int(&mut self, value: i64) -> clif::Value {
        self.builder.ins().iconst(I64, value)
    }

    fn import(&mut self, import: Import) -> clif::Value {
        self.int(self.imports.resolve(import))
    }

    /// Constants and comparisons are made again at each use, which keeps them out of registers.
    fn value(&mut self, value: Value) -> clif::Value {
        match self.function.insts[value.index()] {
            Inst::Const(constant) => self.int(constant),
            Inst::Import(import, by) => self.int(self.imports.resolve(import).wrapping_add(by)),
            Inst::Compare(..) => {
                let test = self.test(value);
                self.builder.ins().uextend(I64, test)
            }
            _ if let Some(&variable) = self.variables.get(&value) => self.builder.use_var(variable),
            _ => self.values[value.index()].expect("a value is defined before it is used"),
        }
    }

    fn float(&mut self, value: Value) -> clif::Value {
        let bits = self.value(value);
        self.builder.ins().bitcast(F64, MemFlagsData::new(), bits)
    }

    fn test(&mut self, value: Value) -> clif::Value {
        match self.function.insts[value.index()] {
            Inst::Compare(condition, a, b) => self.compare(condition, a, b),
            _ => self.value(value),
        }
    }

    fn opposite_test(&mut self, value: Value) -> clif::Value {
        if let Inst::Compare(condition, a, b) = self.function.insts[value.index()]
            && let Some((condition, a, b)) = opposite(condition, a, b)
        {
            return self.compare(condition, a, b);
        }
        let test = self.test(value);
        self.builder.ins().icmp_imm_s(IntCC::Equal, test, 0)
    }

    fn compare(&mut self, condition: Condition, a: Value, b: Value) -> clif::Value {
        let on_ints = match condition {
            Condition::Eq => Ok(IntCC::Equal),
            Condition::Ne => Ok(IntCC::NotEqual),
            Condition::Lt => Ok(IntCC::SignedLessThan),
            Condition::Le => Ok(IntCC::SignedLessThanOrEqual),
            Condition::Below => Ok(IntCC::UnsignedLessThan),
            Condition::BelowOrEq => Ok(IntCC::UnsignedLessThanOrEqual),
            Condition::FloatEq => Err(FloatCC::Equal),
            Condition::FloatLt => Err(FloatCC::LessThan),
            Condition::FloatLe => Err(FloatCC::LessThanOrEqual),
        };
        match on_ints {
            Ok(code) => {
                let (a, b) = (self.value(a), self.value(b));
                self.builder.ins().icmp(code, a, b)
            }
            Err(code) => {
                let (a, b) = (self.float(a), self.float(b));
                self.builder.ins().fcmp(code, a, b)
            }
        }
    }

    fn exit(&mut self, exit: Exit) -> clif::Block {
        *self.exits.entry(exit).or_insert_with(|| {
            let block = self.builder.create_block();
            self.builder.set_cold_block(block);
            block
        })
    }

    fn guard(&mut self, test: clif::Value, exit: Exit) {
        let (next, exit) = (self.builder.create_block(), self.exit(exit));
        self.builder.ins().brif(test, next, &[], exit, &[]);
        self.builder.switch_to_block(next);
    }

    fn load_context(&mut self, offset: i32) -> clif::Value {
        let context = self.import(Import::Context);
        self.builder.ins().load(I64, MEMORY, context, offset)
    }

    fn store_context(&mut self, offset: i32, value: clif::Value) {
        let context = self.import(Import::Context);
        self.builder.ins().store(MEMORY, value, context, offset);
    }

    fn inst(&mut self, inst: &Inst) -> Option<clif::Value> {
        match *inst {
            Inst::Const(_)
            | Inst::Import(..)
            | Inst::Param
            | Inst::Compare(..)
            | Inst::Marker(_) => {}
            Inst::Unary(op, a) => return Some(self.unary(op, a)),
            Inst::Binary(op, a, b) => return Some(self.binary(op, a, b)),
            Inst::Select(test, then, otherwise) => {
                let (then, otherwise, test) =
                    (self.value(then), self.value(otherwise), self.test(test));
                return Some(self.builder.ins().select(test, then, otherwise));
            }
            Inst::Load(from) => return Some(self.load(from)),
            Inst::Store { to, value, .. } => self.store(to, value),
            Inst::Guard(test, exit) => {
                let test = self.test(test);
                self.guard(test, exit);
            }
            Inst::Poll { ticks, exit } => self.poll(ticks, exit),
            Inst::Charge(ticks) => {
                let ticks = self.value(ticks);
                self.charge(ticks);
            }
            Inst::Alloc(bytes, exit) => {
                // Sizes are far below 2^62, so the sum cannot wrap.
                let (top, bytes) = (self.load_context(slot::ARENA_TOP), self.value(bytes));
                let (after, end) =
                    (self.builder.ins().iadd(top, bytes), self.load_context(slot::ARENA_END));
                let fits = self.builder.ins().icmp(IntCC::UnsignedLessThanOrEqual, after, end);
                self.guard(fits, exit);
                self.store_context(slot::ARENA_TOP, after);
                return Some(top);
            }
            Inst::ArenaTop => return Some(self.load_context(slot::ARENA_TOP)),
            Inst::Free(top, keeps_pinned) => {
                let (mut top, pinned) = (self.value(top), self.load_context(slot::ARENA_PINNED));
                if keeps_pinned {
                    top = self.builder.ins().umax(top, pinned);
                } else {
                    let pinned = self.builder.ins().umin(top, pinned);
                    self.store_context(slot::ARENA_PINNED, pinned);
                }
                self.store_context(slot::ARENA_TOP, top);
            }
            Inst::Pin => {
                let top = self.load_context(slot::ARENA_TOP);
                self.store_context(slot::ARENA_PINNED, top);
            }
            Inst::Push { list, word, exit, .. } => self.push(list, word, exit),
            Inst::Call { callee, ref args, exit, .. } => {
                let args = args.iter().map(|&arg| self.value(arg)).collect();
                return Some(self.call(callee, args, exit));
            }
        }
        None
    }

    /// Gives the fuel that is left.
    fn charge(&mut self, ticks: clif::Value) -> clif::Value {
        let context = self.import(Import::Context);
        let fuel = self.builder.ins().load(I64, MEMORY, context, slot::FUEL);
        let fuel = self.builder.ins().isub(fuel, ticks);
        self.builder.ins().store(MEMORY, fuel, context, slot::FUEL);
        fuel
    }

    fn poll(&mut self, ticks: i64, exit: Exit) {
        let fuel = if ticks == 0 {
            self.load_context(slot::FUEL)
        } else {
            let ticks = self.int(ticks);
            self.charge(ticks)
        };
        let has_fuel = self.builder.ins().icmp_imm_s(IntCC::SignedGreaterThanOrEqual, fuel, 0);
        let (settle, next) = (self.builder.create_block(), self.builder.create_block());
        self.builder.ins().brif(has_fuel, next, &[], settle, &[]);
        self.builder.switch_to_block(settle);
        self.builder.set_cold_block(settle);
        self.call_own(self.settle, &[]);
        let (must_stop, exit) = (self.load_context(slot::MUST_STOP), self.exit(exit));
        self.builder.ins().brif(must_stop, exit, &[], next, &[]);
        self.builder.switch_to_block(next);
    }

    fn call_own(&mut self, id: FuncId, args: &[clif::Value]) -> clif::Inst {
        let function = self.module.declare_func_in_func(id, self.builder.func);
        // Each function may get a mapping of its own, with a large table in between. A relative
        // call reaches only 2 GiB, and Cranelift panics where that is too little.
        self.builder.func.dfg.ext_funcs[function].colocated = false;
        self.builder.ins().call(function, args)
    }

    fn load(&mut self, Address { base, offset, cell }: Address) -> clif::Value {
        let base = self.value(base);
        let ins = self.builder.ins();
        match cell {
            Cell::U8 => ins.uload8(I64, MEMORY, base, offset),
            Cell::U16 => ins.uload16(I64, MEMORY, base, offset),
            Cell::U32 => ins.uload32(MEMORY, base, offset),
            Cell::I32 => ins.sload32(MEMORY, base, offset),
            Cell::I64 => ins.load(I64, MEMORY, base, offset),
        }
    }

    fn store(&mut self, Address { base, offset, cell }: Address, value: Value) {
        let (base, value) = (self.value(base), self.value(value));
        let ins = self.builder.ins();
        match cell {
            Cell::U8 => ins.istore8(MEMORY, value, base, offset),
            Cell::U16 => ins.istore16(MEMORY, value, base, offset),
            Cell::U32 | Cell::I32 => ins.istore32(MEMORY, value, base, offset),
            Cell::I64 => ins.store(MEMORY, value, base, offset),
        };
    }

    fn push(&mut self, list: Value, word: Value, exit: Exit) {
        let (list, word) = (self.value(list), self.value(word));
        let [len, room] = [field::LEN, field::ROOM]
            .map(|offset| self.builder.ins().load(I64, MEMORY, list, offset));
        let fits = self.builder.ins().icmp(IntCC::UnsignedLessThan, len, room);
        let (grow, append) = (self.builder.create_block(), self.builder.create_block());
        let known_len = self.builder.append_block_param(append, I64);
        self.builder.ins().brif(fits, append, &[len.into()], grow, &[]);
        self.builder.switch_to_block(grow);
        self.builder.set_cold_block(grow);
        self.call(Callee::Runtime(Routine::Grow), vec![list], exit);
        self.builder
            .current_block()
            .into_iter()
            .for_each(|block| self.builder.set_cold_block(block));
        let len = self.builder.ins().load(I64, MEMORY, list, field::LEN);
        self.builder.ins().jump(append, &[len.into()]);
        self.builder.switch_to_block(append);
        let (len, items) = (known_len, self.builder.ins().load(I64, MEMORY, list, field::ITEMS));
        let offset = self.builder.ins().ishl_imm_u(len, 3);
        let place = self.builder.ins().iadd(items, offset);
        self.builder.ins().store(MEMORY, word, place, 0);
        let longer = self.builder.ins().iadd_imm_s(len, 1);
        self.builder.ins().store(MEMORY, longer, list, field::LEN);
    }

    fn call(&mut self, callee: Callee, mut args: Vec<clif::Value>, exit: Exit) -> clif::Value {
        let call = match callee {
            Callee::Runtime(routine) => {
                args.insert(0, self.import(Import::Context));
                let signature = self.builder.import_signature(signature(self.module, args.len()));
                let address = self.import(Import::Routine(routine));
                self.builder.ins().call_indirect(signature, address, &args)
            }
            Callee::Sibling(index) => self.call_own(self.ids[index], &args),
        };
        let result = self.builder.inst_results(call)[0];
        let succeeded = self.builder.ins().icmp_imm_s(IntCC::NotEqual, result, Word::FAILED.bits());
        self.guard(succeeded, exit);
        result
    }

    fn unary(&mut self, op: Unary, a: Value) -> clif::Value {
        let on_int = matches!(
            op,
            Unary::LeadingZeros | Unary::TrailingZeros | Unary::CountOnes | Unary::IntToFloat
        );
        let a = if on_int { self.value(a) } else { self.float(a) };
        let ins = self.builder.ins();
        let result = match op {
            Unary::LeadingZeros => ins.clz(a),
            Unary::TrailingZeros => ins.ctz(a),
            Unary::CountOnes => ins.popcnt(a),
            Unary::IntToFloat => ins.fcvt_from_sint(F64, a),
            Unary::FloatToInt => ins.fcvt_to_sint_sat(I64, a),
            Unary::Sqrt => ins.sqrt(a),
            Unary::Floor => ins.floor(a),
            Unary::Ceil => ins.ceil(a),
            Unary::RoundToEven => ins.nearest(a),
        };
        self.bits(result)
    }

    fn binary(&mut self, op: Binary, a: Value, b: Value) -> clif::Value {
        let [a, b] = [a, b].map(|value| match op {
            Binary::FloatAdd | Binary::FloatSub | Binary::FloatMul | Binary::FloatDiv => {
                self.float(value)
            }
            Binary::Div32 => {
                let value = self.value(value);
                self.builder.ins().ireduce(I32, value)
            }
            _ => self.value(value),
        });
        let ins = self.builder.ins();
        let result = match op {
            Binary::Add => ins.iadd(a, b),
            Binary::Sub => ins.isub(a, b),
            Binary::Mul => ins.imul(a, b),
            Binary::MulOverflows => ins.smul_overflow(a, b).1,
            Binary::MulHigh => ins.umulhi(a, b),
            Binary::Div | Binary::Div32 => ins.udiv(a, b),
            Binary::And => ins.band(a, b),
            Binary::Or => ins.bor(a, b),
            Binary::Xor => ins.bxor(a, b),
            Binary::Shl => ins.ishl(a, b),
            Binary::Sar => ins.sshr(a, b),
            Binary::Shr => ins.ushr(a, b),
            Binary::Min => ins.smin(a, b),
            Binary::Max => ins.smax(a, b),
            Binary::FloatAdd => ins.fadd(a, b),
            Binary::FloatSub => ins.fsub(a, b),
            Binary::FloatMul => ins.fmul(a, b),
            Binary::FloatDiv => ins.fdiv(a, b),
        };
        self.bits(result)
    }

    fn bits(&mut self, value: clif::Value) -> clif::Value {
        match self.builder.func.dfg.value_type(value) {
            F64 => self.builder.ins().bitcast(I64, MemFlagsData::new(), value),
            I8 | I32 => self.builder.ins().uextend(I64, value),
            _ => value,
        }
    }
}
