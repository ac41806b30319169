//! A context and the code that is compiled for it.

use std::cell::UnsafeCell;

use grundy_core::{Budget, Work};

use crate::backend::{self, Backend, Code, Imports};
use crate::effort::{Effort, Refusal};
use crate::ir::{Exit, Function};
use crate::runtime::{Context, Word};

/// Stack that compiled recursion leaves for the routines that it calls.
const STACK_MARGIN: usize = 256 << 10;

pub(crate) struct Machine {
    /// At a fixed address, which is one of the imports.
    context: Box<UnsafeCell<Context>>,
    backend: Box<dyn Backend>,
    pub(crate) imports: Imports,
    pub(crate) effort: Effort,
}

/// Code whose imports are those of one machine.
pub(crate) struct Linked {
    code: Code,
    context: *mut Context,
    /// The ticks of work in each position, which the code leaves to its caller to charge.
    pub(crate) ticks: i64,
    may_recurse: bool,
}

impl Machine {
    pub(crate) fn new(budget: Budget) -> Self {
        let context = Box::new(UnsafeCell::new(Context::new(budget.clone())));
        let imports = Imports::new(context.get() as i64);
        Machine { context, backend: backend::native(), imports, effort: Effort::new(budget) }
    }

    pub(crate) fn context(&mut self) -> &mut Context {
        self.context.get_mut()
    }

    /// About what it takes to make code of these functions. It is the same for every back end, so
    /// that every host makes the same choices.
    pub(crate) fn compiling_work(&self, functions: &[Function]) -> Work {
        Work(300_000) + Work(7000) * functions.iter().map(Function::size).sum::<usize>() as u64
    }

    /// The first function is the entry.
    pub(crate) fn compile(&mut self, functions: &mut [Function]) -> Result<Linked, Refusal> {
        self.effort.take(self.compiling_work(functions))?;
        functions.iter_mut().for_each(Function::reset_arena_in_loops);
        let ticks: Vec<_> = functions.iter_mut().map(Function::count_work).collect();
        let code = self.backend.compile(functions, &self.imports).map_err(Refusal::Impossible)?;
        Ok(Linked {
            code,
            context: self.context.get(),
            ticks: ticks[0],
            may_recurse: functions.len() > 1,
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

    /// Runs code on an empty arena.
    ///
    /// # Safety
    ///
    /// `args` must be what the entry was built to take: as many, each int within the bounds that
    /// the specialiser was given, and each address valid for as much as the code's checks allow.
    /// No word from the arena may be used afterwards, unless this run made it.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(crate) unsafe fn run(&mut self, linked: &Linked, args: &mut [i64]) -> Result<i64, Exit> {
        assert_eq!(linked.context, self.context.get());
        let context = self.context();
        context.arena.reset();
        if linked.may_recurse {
            let here = &raw const args as usize;
            let room = stacker::remaining_stack().unwrap_or(0).saturating_sub(STACK_MARGIN);
            context.stack_limit = here.saturating_sub(room) as i64;
        }
        // SAFETY: the code is loaded, and the caller vouches for `args`. The specialiser guards
        // every access that bounds do not prove safe. Imports live as long as the context, which
        // nothing else touches while `self` is borrowed.
        let result = unsafe { (linked.code.entry)(args.as_mut_ptr() as i64) };
        if result == Word::FAILED.bits() {
            Err(Exit(self.context().exit as u32))
        } else {
            Ok(result)
        }
    }
}
