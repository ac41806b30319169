//! The interpreter: bytecode over frames on the heap, so that generators are cheap and recursion
//! is bounded by memory.
//!
//! It defines what a rule file means: every faster path must agree with it, or hand the position
//! back to it. Each call and each turn of a loop counts a step, of some tens of nanoseconds.

mod attribute;
mod call;
mod code;
mod compile;
mod cursor;
mod entry;
mod frames;
mod freeze;
mod knots;
mod observer;
mod operators;
mod order;
mod run;
mod subscript;
mod thaw;

use std::io::Write;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use self::code::Code;
pub(crate) use self::cursor::{Cursor, Iter};
pub use self::entry::call_builtin;
pub(crate) use self::entry::{Finished, add_to_snapshot, rerun_top_level, run_top_level};
use self::frames::Frame;
use self::knots::Knots;
pub(crate) use self::observer::SharedObserver;
pub use self::observer::{Observer, Operation, Sight};
pub(crate) use self::operators::join;
pub(crate) use self::subscript::{missing_key, position};
use self::thaw::Thaw;
pub(crate) use self::thaw::{deep_copy, library_closure};
use crate::error::{Run, VmError, fault};
use crate::snapshot::{Datum, Snapshot};
use crate::tree::{Program, Span};
use crate::value::Value;
use crate::{builtins, names};

/// The globals that have no value, as code that was refused makes or changes them, and those refusals.
pub(crate) type Lost = FxHashMap<u32, VmError>;

#[derive(Default)]
pub(crate) struct Vm {
    /// Absent where only builtins are called.
    program: Option<Arc<Program>>,
    globals: Vec<Value>,
    /// Present once the top level has run. Each global is thawed from it when it is first read.
    frozen: Option<Arc<Snapshot>>,
    thaw: Thaw,
    /// The globals that may change all the same, with what they hold.
    pub(crate) writable: Vec<Arc<str>>,
    lost: Arc<Lost>,
    /// The functions that the last refusal broke off.
    broken_off: Vec<Arc<str>>,
    /// The frames that wait for a call to return.
    callers: Vec<Frame>,
    /// Empty vectors for new frames' registers.
    spare: Vec<Vec<Value>>,
    knots: Knots,
    /// What has been printed, while it is not yet sure that the work will be kept.
    held_output: Option<String>,
    pub(crate) is_mute: bool,
    /// Where the function that was last called from outside returned.
    pub(crate) returned_at: Span,
    pub(crate) observer: Option<SharedObserver>,
}

impl Vm {
    fn new(program: &Arc<Program>) -> Self {
        let mut vm = Self::default();
        (vm.program, vm.globals) =
            (Some(program.clone()), vec![Value::Unset; program.globals.len()]);
        vm.lost = Arc::new(program.refused.iter().cloned().collect());
        vm
    }

    pub(crate) fn frozen(
        program: &Arc<Program>,
        snapshot: &Arc<Snapshot>,
        lost: &Arc<Lost>,
    ) -> Self {
        let mut vm = Self::new(program);
        (vm.frozen, vm.lost) = (Some(snapshot.clone()), lost.clone());
        vm
    }

    /// A value of the frozen module, which the global `owner` leads to.
    pub(crate) fn module_value(&mut self, datum: &Datum, owner: &str) -> Value {
        let objects = self.frozen.as_ref().map_or(&[][..], |snapshot| &snapshot.objects);
        let owner = (!self.is_writable(owner)).then(|| Rc::new(owner.into()));
        self.thaw.value(datum, objects, &owner)
    }

    fn is_writable(&self, global: &str) -> bool {
        self.writable.iter().any(|name| &**name == global)
    }

    fn global(&mut self, global: usize, code: &Code) -> Run<Value> {
        match &self.globals[global] {
            Value::Unset => self.load_unset_global(global, code),
            value => Ok(value.clone()),
        }
    }

    fn program(&self) -> Run<&Arc<Program>> {
        self.program.as_ref().ok_or_else(|| fault!("a module's variable is out of reach here"))
    }

    /// A global that holds nothing yet.
    #[cold]
    fn load_unset_global(&mut self, global: usize, code: &Code) -> Run<Value> {
        let (program, snapshot) =
            (self.program()?.clone(), self.frozen.clone().unwrap_or_default());
        let name = &*program.globals[global];
        if let Some(Some(datum)) = snapshot.globals.get(global) {
            self.thaw.afford([datum], &snapshot.objects)?;
            self.globals[global] = self.module_value(datum, name);
            return Ok(self.globals[global].clone());
        } else if let Some(refusal) = self.lost.get(&(global as u32)) {
            return Err(refusal.clone());
        } else if let Some(builtin) = builtins::resolve(name).filter(|_| names::is_builtin(name)) {
            return Ok(builtin);
        }
        let error = fault!("the name `{name}` is not defined").raising("NameError");
        if let Some(advice) = names::advice(name) {
            return Err(error.help(advice));
        }
        let is_bound = |i: &usize| {
            !self.globals[*i].is_unset() || matches!(snapshot.globals.get(*i), Some(Some(_)))
        };
        let globals = (0..self.globals.len()).filter(is_bound).map(|index| &program.globals[index]);
        let known = code.function.locals.iter().chain(&code.captures).chain(globals);
        let known =
            known.map(|name| &**name).chain(names::builtins()).chain(["True", "False", "None"]);
        Err(error.help("assign it before this line runs").suggest(name, known))
    }

    fn store_global(&mut self, global: usize, value: Value) -> Run<()> {
        let program = self.program()?;
        if self.frozen.is_some() && !self.is_writable(&program.globals[global]) {
            return Err(VmError::frozen(&program.globals[global]));
        }
        self.globals[global].put(value);
        Ok(())
    }

    pub(crate) fn print(&mut self, text: &str) {
        match &mut self.held_output {
            _ if self.is_mute || self.observer.is_some() => {}
            Some(held) => held.push_str(text),
            // A closed stream is no reason to stop solving.
            None => drop(std::io::stderr().write_all(grundy_io::printable(text).as_bytes())),
        }
    }
}

impl Drop for Vm {
    fn drop(&mut self) {
        self.globals.clear();
        self.thaw = Thaw::default();
        self.knots.untie();
    }
}
