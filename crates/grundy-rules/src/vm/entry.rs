//! The ways in that take and give plain data: the top level, and one call of a builtin.

use std::mem::take;
use std::sync::Arc;

use grundy_core::{Budget, Result};
use smallvec::SmallVec;

use super::freeze::Freeze;
use super::thaw::Thaw;
use super::{Lost, Vm, compile};
use crate::builtins::{self, Args};
use crate::effects::changed_globals;
use crate::error::{Cause, Run, fault};
use crate::meter;
use crate::module::{Accelerator, TopLevel};
use crate::snapshot::{Datum, Object, Snapshot};
use crate::tree::{Program, Stmt};
use crate::value::{Kind, Value};

/// About two milliseconds: less than it takes to compile a top level.
const TRIAL_STEPS: i64 = 60_000;

/// What a top level leaves.
pub(crate) struct Finished {
    pub(crate) snapshot: Snapshot,
    pub(crate) lost: Arc<Lost>,
}

pub(crate) fn run_top_level(
    program: &Arc<Program>,
    budget: &Budget,
    accelerator: Option<&Accelerator>,
) -> Run<(Finished, TopLevel)> {
    meter::within(Some(budget), || {
        let vm = Vm::new(program);
        let Some(accelerator) = accelerator else {
            return Ok((vm.finish_top_level(&program.body)?, TopLevel::Interpreted));
        };
        if let Some(outcome) = trial(program) {
            return Ok((outcome?, TopLevel::Interpreted));
        }
        let Some((snapshot, done)) = accelerator(program, budget) else {
            budget.check()?;
            return Ok((vm.finish_top_level(&program.body)?, TopLevel::Declined));
        };
        let mut thaw = Thaw::default();
        thaw.afford(snapshot.globals.iter().flatten(), &snapshot.objects)?;
        for (global, datum) in vm.realm.globals.borrow_mut().iter_mut().zip(&snapshot.globals) {
            *global = datum
                .as_ref()
                .map_or(Value::Unset, |datum| thaw.value(datum, &snapshot.objects, &None));
        }
        // Packed lists can now change with no copy.
        drop((thaw, snapshot));
        Ok((vm.finish_top_level(&program.body[done..])?, TopLevel::Accelerated(done)))
    })
}

/// Interprets a top level with nothing printed, and fails after about so many steps.
pub(crate) fn rerun_top_level(
    program: &Arc<Program>,
    budget: &Budget,
    steps: i64,
) -> Run<Finished> {
    meter::within(Some(budget), || {
        meter::refuel(steps);
        let vm = Vm::new(program);
        vm.realm.is_mute.set(true);
        vm.finish_top_level(&program.body)
    })
}

/// The top level's outcome, if it is quick. If not, nothing is printed.
fn trial(program: &Arc<Program>) -> Option<Run<Finished>> {
    let mut vm = Vm::new(program);
    vm.realm.held_output.replace(Some(String::new()));
    let outcome = meter::attempt(TRIAL_STEPS, || vm.run_statements(&program.body))?;
    let output = vm.realm.held_output.take().unwrap_or_default();
    vm.print(&output);
    Some(outcome.and_then(|()| vm.finish_top_level(&[])))
}

impl Vm {
    /// Passes over each statement that is refused. What it might have changed is then lost, so the
    /// refusal is an error only if play needs that.
    fn run_statements(&mut self, body: &[Stmt]) -> Run<()> {
        let mut skipped = Vec::new();
        for stmt in body {
            let mut frame = self.new_frame(&compile::top_level(std::slice::from_ref(stmt)));
            let refusal = match self.resume(&mut frame) {
                Ok(_) => continue,
                Err(error) if *error.cause() == Cause::Refused => error,
                Err(error) => return Err(error),
            };
            let (program, broken_off) =
                (self.realm.program()?.clone(), self.realm.broken_off.take());
            let changed = changed_globals(stmt, &skipped, &broken_off, &program, &self.snapshot()?);
            for global in changed.ok_or_else(|| refusal.clone())? {
                let (name, line) = (&program.globals[global as usize], program.line(stmt.span));
                let note = format!("so `{name}` has no value after {}:{line}", program.file);
                let first = refusal
                    .clone()
                    .edit(|fault| fault.notes.retain(|it| !it.starts_with("reached")));
                self.realm.globals.borrow_mut()[global as usize] = Value::Unset;
                Arc::make_mut(&mut self.realm.lost.borrow_mut()).insert(global, first.note(note));
            }
            skipped.push(stmt);
            self.realm.end_era();
        }
        Ok(())
    }

    fn snapshot(&self) -> Run<Snapshot> {
        let mut freeze = Freeze::default();
        let globals = self
            .realm
            .globals
            .borrow()
            .iter()
            .map(|value| freeze.variable(value))
            .collect::<Run<_>>()?;
        Ok(Snapshot { globals, objects: freeze.objects })
    }

    fn finish_top_level(mut self, rest: &[Stmt]) -> Run<Finished> {
        self.run_statements(rest)?;
        Ok(Finished { snapshot: self.snapshot()?, lost: self.realm.lost.take() })
    }
}

/// Puts a value among a snapshot's objects.
pub(crate) fn add_to_snapshot(value: &Value, snapshot: &mut Snapshot) -> Run<Datum> {
    let mut freeze = Freeze::default();
    freeze.objects = take(&mut snapshot.objects);
    let datum = freeze.datum(value);
    snapshot.objects = freeze.objects;
    datum
}

/// Calls a builtin, a library function, or a method such as `str.zfill` with its receiver first.
///
/// The arguments index `objects`, and the result indexes the vector that comes with it. An iterator
/// or a view is returned as a list. Changes to the arguments are lost, and a function among them
/// cannot reach its module's variables.
pub fn call_builtin(
    name: &str,
    args: &[Datum],
    keywords: &[(Arc<str>, Datum)],
    objects: &[Object],
    budget: &Budget,
) -> Result<(Datum, Vec<Object>)> {
    let callee = builtins::resolve(name).ok_or_else(|| fault!("there is no builtin `{name}`"))?;
    let mut thaw = Thaw::default();
    let mut value = |datum: &Datum| thaw.value(datum, objects, &None);
    let values: SmallVec<[Value; 4]> = args.iter().map(&mut value).collect();
    let (names, named): (Vec<_>, Vec<_>) =
        keywords.iter().map(|(name, datum)| (name.clone(), value(datum))).unzip();
    meter::within(Some(budget), || {
        let mut vm = Vm::bare();
        let mut result =
            vm.call_with(&callee, Args { values: &values, names: &names, named: &named })?;
        if matches!(result.kind(), Kind::Iterator | Kind::Keys | Kind::Values | Kind::Items) {
            result = Value::list(vm.items(&result)?);
        }
        let mut freeze = Freeze::default();
        Ok((freeze.datum(&result)?, freeze.objects))
    })
}
