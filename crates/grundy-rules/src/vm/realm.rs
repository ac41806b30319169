//! A module's variables, which all the machines that run its code on one thread share.

use std::cell::{Cell, RefCell};
use std::io::Write;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Code;
use super::thaw::Thaw;
use crate::error::{Run, VmError, fault};
use crate::snapshot::{Datum, Snapshot};
use crate::tree::Program;
use crate::value::Value;
use crate::{builtins, names};

/// The globals that have no value, as code that was refused makes or changes them, and those refusals.
pub(crate) type Lost = FxHashMap<u32, VmError>;

#[derive(Default)]
pub(crate) struct Realm {
    /// Absent where only builtins are called.
    pub(super) program: Option<Arc<Program>>,
    pub(super) globals: RefCell<Vec<Value>>,
    /// Present once the top level has run. Each global is thawed from it when it is first read.
    pub(super) frozen: Option<Arc<Snapshot>>,
    pub(super) thaw: RefCell<Thaw>,
    /// The globals that may change all the same, with what they hold.
    pub(crate) writable: RefCell<Vec<Arc<str>>>,
    pub(super) lost: RefCell<Arc<Lost>>,
    /// The functions that the last refusal broke off.
    pub(super) broken_off: RefCell<Vec<Arc<str>>>,
    /// What has been printed, while it is not yet sure that the work will be kept.
    pub(super) held_output: RefCell<Option<String>>,
    pub(crate) is_mute: Cell<bool>,
    /// What the last `raise` was given, and the name in its error's cause, which is told by address.
    pub(super) raised: RefCell<(Arc<str>, Value)>,
    /// What the functions of `random` draw from, once it has a seed. No snapshot keeps it.
    pub(crate) generator: RefCell<Option<Value>>,
    /// How many eras have ended: one with each statement that is passed over, and each call of a hook.
    eras: Cell<i64>,
}

impl Realm {
    pub(super) fn new(
        program: &Arc<Program>,
        frozen: Option<(&Arc<Snapshot>, &Arc<Lost>)>,
    ) -> Rc<Self> {
        let refused = || Arc::new(program.refused.iter().cloned().collect());
        Rc::new_cyclic(|realm| Self {
            program: Some(program.clone()),
            globals: vec![Value::Unset; program.globals.len()].into(),
            frozen: frozen.map(|(snapshot, _)| snapshot.clone()),
            thaw: Thaw::within(realm.clone()).into(),
            lost: frozen.map_or_else(refused, |(_, lost)| lost.clone()).into(),
            ..Self::default()
        })
    }

    /// A value of the frozen module, which the global `owner` leads to.
    pub(crate) fn module_value(&self, datum: &Datum, owner: &str) -> Value {
        let objects = self.frozen.as_ref().map_or(&[][..], |snapshot| &snapshot.objects);
        let owner = (!self.is_writable(owner)).then(|| Rc::new(owner.into()));
        self.thaw.borrow_mut().value(datum, objects, &owner)
    }

    pub(crate) fn is_in_play(&self) -> bool {
        self.frozen.is_some()
    }

    /// Names a stretch of code that has run with no gap, and so as it would in CPython.
    pub(crate) fn era(&self) -> Run<i64> {
        self.program().map_err(VmError::refused)?;
        Ok(if self.is_in_play() { !self.eras.get() } else { self.eras.get() })
    }

    pub(crate) fn end_era(&self) {
        self.eras.set(self.eras.get() + 1);
    }

    fn is_writable(&self, global: &str) -> bool {
        self.writable.borrow().iter().any(|name| &**name == global)
    }

    pub(super) fn program(&self) -> Run<&Arc<Program>> {
        self.program.as_ref().ok_or_else(|| fault!("a module's variable is out of reach here"))
    }

    /// `code` is what reads it.
    #[inline]
    pub(crate) fn global(&self, global: usize, code: Option<&Code>) -> Run<Value> {
        let value = self.globals.borrow().get(global).map(Value::copy).unwrap_or_default();
        if value.is_unset() { self.load_unset_global(global, code) } else { Ok(value) }
    }

    /// The first global that the top level left with this class or instance, and its name.
    pub(crate) fn global_holding(&self, value: &Value) -> Option<(u32, &Arc<str>)> {
        let (thaw, globals) = (self.thaw.borrow(), &self.frozen.as_ref()?.globals);
        let global =
            globals.iter().position(|it| it.as_ref().is_some_and(|it| thaw.has_made(it, value)))?;
        Some((global as u32, &self.program.as_ref()?.globals[global]))
    }

    /// A global that holds nothing yet.
    #[cold]
    fn load_unset_global(&self, global: usize, code: Option<&Code>) -> Run<Value> {
        let (program, snapshot) = (self.program()?, self.frozen.clone().unwrap_or_default());
        let name = &*program.globals[global];
        if let Some(Some(datum)) = snapshot.globals.get(global) {
            self.thaw.borrow().afford([datum], &snapshot.objects)?;
            let value = self.module_value(datum, name);
            self.globals.borrow_mut()[global] = value.clone();
            return Ok(value);
        } else if let Some(refusal) = self.lost.borrow().get(&(global as u32)) {
            return Err(refusal.clone());
        } else if let Some(builtin) = builtins::resolve(name).filter(|_| names::is_builtin(name)) {
            return Ok(builtin);
        }
        let error = fault!("the name `{name}` is not defined").raising("NameError");
        if let Some(advice) = names::advice(name) {
            return Err(error.help(advice));
        }
        let is_bound = |i: &usize| {
            !self.globals.borrow()[*i].is_unset()
                || matches!(snapshot.globals.get(*i), Some(Some(_)))
        };
        let globals =
            (0..program.globals.len()).filter(is_bound).map(|index| &program.globals[index]);
        let locals = code.into_iter().flat_map(|it| it.function.locals.iter().chain(&it.captures));
        let known = locals.chain(globals).map(|name| &**name);
        let known = known.chain(names::builtins()).chain(["True", "False", "None"]);
        Err(error.help("assign it before this line runs").suggest(name, known))
    }

    pub(super) fn store_global(&self, global: usize, value: Value) -> Run<()> {
        let program = self.program()?;
        if self.frozen.is_some() && !self.is_writable(&program.globals[global]) {
            return Err(VmError::frozen(&program.globals[global]));
        }
        self.globals.borrow_mut()[global].put(value);
        Ok(())
    }

    pub(super) fn print(&self, text: &str) {
        match &mut *self.held_output.borrow_mut() {
            _ if self.is_mute.get() => {}
            Some(held) => held.push_str(text),
            // A closed stream is no reason to stop solving.
            None => drop(std::io::stderr().write_all(grundy_io::printable(text).as_bytes())),
        }
    }

    /// Lets go of all that it holds.
    pub(super) fn clear(&self) {
        self.globals.take();
        self.generator.take();
        self.thaw.take().dissolve();
    }
}
