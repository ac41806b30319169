//! Rules that change the module's variables as they run, as a memo does.
//!
//! The moves from a position are, by definition, those of a call on the module as its top level left
//! it. A memo gives the same moves sooner, so what one call changes is kept for the next. Calls are
//! *audited*: run again on a fresh module, which must agree. At first all are, and later a share.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use grundy_core::Position;

use super::{Ask, Interpreted, Machine, Visit};
use crate::error::{Cause, Run, VmError};
use crate::module::Module;
use crate::snapshot::Datum;
use crate::{choices, meter};

/// Audits may take so many steps, and half as many more as the calls themselves have taken.
const FREE_STEPS: u64 = 1 << 22;
/// What a fresh module costs: the bytecode of a few functions, and each object.
const FRESH_STEPS: u64 = 500;
const STEPS_PER_OBJECT: u64 = 8;
/// An audit may have so many steps. With no memo to help, a call may need far more.
const AUDIT_STEPS: i64 = 1 << 20;

type Sums = Vec<Vec<Position>>;

#[derive(Default)]
pub(super) struct State {
    /// Each global that the hooks change, and the fault that shows where.
    changes: Vec<(Arc<str>, VmError)>,
    /// The module as the last call left it.
    machine: Option<Machine>,
    steps: u64,
    audit_steps: u64,
}

impl Interpreted {
    pub(super) fn run_with_state(
        &mut self,
        ask: Ask,
        module: &Module,
        at: &Position,
        visit: &mut Visit,
    ) -> Run<()> {
        let (index, mut shown) = (usize::from(ask != Ask::Options), 0);
        let mut state = match self.states[index].take() {
            Some(state) => state,
            None => {
                let result = self.run(ask, module, at, &mut |parts| {
                    shown += 1;
                    visit(parts)
                });
                let Err(error) = result else { return Ok(()) };
                let mut state = State::default();
                state.allow(error, ask, module)?;
                state
            }
        };
        let sums = loop {
            match self.audited(&mut state, ask, module, at) {
                Err(error) if let Err(error) = state.allow(error.clone(), ask, module) => {
                    break Err(error);
                }
                Err(_) => {}
                sums => break sums,
            }
        };
        self.states[index] = Some(state);
        _ = sums?.iter().skip(shown).try_for_each(|parts| visit(parts));
        Ok(())
    }

    fn audited(
        &mut self,
        state: &mut State,
        ask: Ask,
        module: &Module,
        at: &Position,
    ) -> Run<Sums> {
        // Another reading of the rules must neither use nor leave a memo.
        let is_own = !choices::is_on_trial();
        let (kept, before) = (state.machine.take_if(|_| is_own), meter::total());
        let is_fresh = kept.is_none();
        let mut machine =
            kept.unwrap_or_else(|| state.fresh(module, self.machine.vm.realm.is_mute.get()));
        let found = self.list_on(&mut machine, ask, module, at);
        state.steps += 1 + meter::total() - before;
        let is_due = match &found {
            Ok(_) => state.audit_steps < FREE_STEPS + state.steps / 2,
            Err(error) => matches!(error.cause(), Cause::Raised(_)),
        };
        if is_due && !is_fresh {
            let (mut fresh, before) = (state.fresh(module, true), meter::total());
            let due = meter::attempt(AUDIT_STEPS, || self.list_on(&mut fresh, ask, module, at));
            let objects = module.snapshot.objects.len() as u64;
            state.audit_steps += FRESH_STEPS + STEPS_PER_OBJECT * objects + meter::total() - before;
            match (&found, due) {
                (_, None) | (Err(_), Some(Err(_))) => {}
                (_, Some(Err(error))) if !matches!(error.cause(), Cause::Raised(_)) => {
                    return Err(error);
                }
                (Ok(found), Some(Ok(due))) if as_set(found) == as_set(&due) => {}
                _ => return Err(state.unsound()),
            }
        }
        // A call that was broken off may have left its memo half written.
        if is_own && found.is_ok() {
            state.machine = Some(machine);
        }
        found
    }

    fn list_on(
        &mut self,
        other: &mut Machine,
        ask: Ask,
        module: &Module,
        at: &Position,
    ) -> Run<Sums> {
        std::mem::swap(&mut self.machine, other);
        let (mut sums, mut room) = (Sums::new(), Ok(()));
        let result = self.run(ask, module, at, &mut |parts| {
            room = meter::push(&mut sums, parts.to_vec());
            if room.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        std::mem::swap(&mut self.machine, other);
        result.and(room).map(|()| sums)
    }
}

impl State {
    /// Lets the hooks change the global that `error` names, or else gives the error back.
    fn allow(&mut self, error: VmError, ask: Ask, module: &Module) -> Run<()> {
        let Cause::Frozen(name) = error.cause().clone() else { return Err(error) };
        // `moves` never sees what another hook changes, so that must be one function's own memo.
        let is_function =
            |it: &Datum| it.object().is_some_and(|it| module.snapshot.objects[it].is_callable());
        let is_private = || {
            if module.shares_with_moves(&name) {
                return false;
            }
            module.global(&name).is_some_and(is_function)
                || module.program.usage.readers_in_play(&name) == 1
                    && !module.program.usage.is_read_by("moves", &name)
                    && module.global(&name).is_some_and(|it| it.object().is_some())
        };
        if self.changes.iter().any(|(known, _)| *known == name)
            || ask != Ask::Options && !is_private()
        {
            return Err(error);
        }
        module.has_state.store(true, Ordering::Relaxed);
        self.changes.push((name, error));
        self.machine = None;
        Ok(())
    }

    fn fresh(&self, module: &Module, is_mute: bool) -> Machine {
        let machine = Machine::new(module);
        machine.vm.realm.is_mute.set(is_mute);
        machine
            .vm
            .realm
            .writable
            .replace(self.changes.iter().map(|(name, _)| name.clone()).collect());
        machine
    }

    fn unsound(&self) -> VmError {
        let names: Vec<_> = self.changes.iter().map(|(name, _)| format!("`{name}`")).collect();
        self.changes[0].1.clone().because(Cause::Unsound).edit(|fault| {
            fault.message = format!("the moves depend on what earlier calls left in {}", names.join(" or "));
            fault.help = Some(
                "make it a local variable, or part of the position; a memo's key needs every argument".into(),
            );
        })
    }
}

fn as_set(sums: &Sums) -> Sums {
    let mut sums = sums.clone();
    sums.iter_mut().for_each(|parts| parts.sort_unstable());
    sums.sort_unstable();
    sums.dedup();
    sums
}
