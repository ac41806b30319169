//! Turns SSA into machine code with Cranelift, and runs it.

use std::cell::UnsafeCell;
use std::mem::offset_of;

use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::default_libcall_names;
use grundy_core::{Budget, Work};

use crate::codegen::{self, Addresses};
use crate::effort::{Effort, Refusal};
use crate::ir::{Exit, Function};
use crate::runtime::{Context, Word};

/// Stack that compiled recursion leaves for the routines that it calls.
const STACK_MARGIN: usize = 256 << 10;

/// A context at a fixed address, which code compiled for it has built in.
pub(crate) struct Machine {
    context: Box<UnsafeCell<Context>>,
    pub(crate) effort: Effort,
}

/// A compiled unit. Its entry takes the address of its arguments.
pub(crate) struct Code {
    module: Option<JITModule>,
    entry: *const u8,
    context: *mut Context,
    /// The ticks of work in each position, which the code leaves to its caller to charge.
    pub(crate) ticks: i64,
}

impl Machine {
    pub(crate) fn new(budget: Budget) -> Self {
        Machine {
            effort: Effort::new(budget.clone()),
            context: Box::new(UnsafeCell::new(Context::new(budget))),
        }
    }

    pub(crate) fn context(&mut self) -> &mut Context {
        self.context.get_mut()
    }

    /// The first function is the entry. Fails where Cranelift has no back end or cannot map code.
    pub(crate) fn compile(&mut self, functions: &mut [Function]) -> Result<Code, Refusal> {
        self.effort.take(compiling_work(functions))?;
        functions.iter_mut().for_each(Function::reset_arena_in_loops);
        let ticks: Vec<_> = functions.iter_mut().map(Function::count_work).collect();
        self.generate(functions, ticks[0]).map_err(Refusal::Impossible)
    }

    fn generate(&mut self, functions: &[Function], ticks: i64) -> Result<Code, String> {
        let mut flags = settings::builder();
        let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
        // The builder has optimised already, and Cranelift's own pass would undo its placement.
        for (name, value) in
            [("opt_level", "none"), ("enable_verifier", verifies), ("unwind_info", "false")]
        {
            flags.set(name, value).map_err(|error| error.to_string())?;
        }
        let isa = cranelift_native::builder()?.finish(settings::Flags::new(flags));
        let isa = isa.map_err(|error| error.to_string())?;
        let mut module = JITModule::new(JITBuilder::with_isa(isa, default_libcall_names()));
        let addresses = Addresses {
            context: self.context.get() as i64,
            arena_top: offset_of!(Context, arena.top) as i32,
            arena_end: offset_of!(Context, arena.end) as i32,
            arena_pinned: offset_of!(Context, arena.pinned) as i32,
            exit: offset_of!(Context, exit) as i32,
            fuel: offset_of!(Context, meter.fuel) as i32,
            mark: offset_of!(Context, meter.mark) as i32,
            must_stop: offset_of!(Context, meter.must_stop) as i32,
            stack_limit: offset_of!(Context, stack_limit) as i32,
        };
        let entry = codegen::define(&mut module, functions, &addresses)
            .map_err(|error| format!("{error:?}"))?;
        module.finalize_definitions().map_err(|error| error.to_string())?;
        Ok(Code {
            entry: module.get_finalized_function(entry),
            module: Some(module),
            ticks,
            context: self.context.get(),
        })
    }

    /// Counts ticks of work. The budget hears of them in batches.
    #[inline]
    pub(crate) fn charge(&mut self, ticks: i64) -> grundy_core::Result<()> {
        let Context { meter, budget, .. } = self.context();
        meter.charge(ticks, budget)
    }

    /// Tells the budget of all the work so far.
    pub(crate) fn settle(&mut self) -> grundy_core::Result<()> {
        let Context { meter, budget, .. } = self.context();
        meter.settle(budget)
    }

    /// Runs code on an empty arena. `args` must be what its entry was built to take: every
    /// address among them valid for as much as the code's own checks allow.
    #[inline]
    pub(crate) fn run(&mut self, code: &Code, args: &mut [i64]) -> Result<i64, Exit> {
        assert_eq!(code.context, self.context.get());
        let context = self.context();
        context.arena.reset();
        context.meter.mark = context.meter.fuel;
        let here = &raw const args as usize;
        let room = stacker::remaining_stack().unwrap_or(0).saturating_sub(STACK_MARGIN);
        context.stack_limit = here.saturating_sub(room) as i64;
        #[allow(unsafe_code)]
        // SAFETY: `entry` has this signature and lives as long as `code`. The specialiser guards
        // every access that bounds do not prove safe, and constants live as long as the context,
        // which nothing else touches while `self` is borrowed.
        let result = unsafe {
            std::mem::transmute::<*const u8, extern "C" fn(*mut i64) -> i64>(code.entry)(
                args.as_mut_ptr(),
            )
        };
        if result == Word::FAILED.bits() {
            Err(Exit(self.context().exit as u32))
        } else {
            Ok(result)
        }
    }
}

/// What it takes to make machine code of these functions.
pub(crate) fn compiling_work(functions: &[Function]) -> Work {
    Work(300_000) + Work(4000) * functions.iter().map(Function::size).sum::<usize>() as u64
}

impl Drop for Code {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            #[allow(unsafe_code)]
            // SAFETY: only `Machine::run` enters the code, and it borrows `self`.
            unsafe {
                module.free_memory()
            };
        }
    }
}
