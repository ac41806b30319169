//! A rule file whose top level has run.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use grundy_core::{Budget, Result};
use rustc_hash::FxHashSet;

use crate::cpython::{self, CPython};
use crate::effects::{Reach, is_builtin};
use crate::error::{Run, VmError, fault};
use crate::lower::{lower, no_moves};
use crate::positions::{PresumedShapes, Recipes};
use crate::signature::Signature;
use crate::snapshot::{Datum, Object, Snapshot};
use crate::tree::{ANYTHING, Program, Span, StmtKind, Target, Var, nodes};
use crate::vm::{Finished, Lost};
use crate::{misnamed, vm};

/// The functions that play calls.
pub(crate) const HOOKS: [&str; 4] = ["moves", "start", "valid", "canonical"];

/// Runs a top level faster than the interpreter can. Returns the state after the first so many
/// statements, none of which printed, or `None` to decline.
pub type Accelerator = dyn Fn(&Program, &Budget) -> Option<(Snapshot, usize)>;

/// What ran the top level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TopLevel {
    /// It was quick, or there was no accelerator.
    Interpreted,
    /// The accelerator ran the first so many statements.
    Accelerated(usize),
    /// It was slow, and the accelerator declined.
    Declined,
    /// CPython made the values that the subset could not.
    Borrowed,
    /// CPython ran it, and runs the moves too.
    Live,
}

/// A program and its frozen values. Threads share it.
#[derive(Debug)]
pub struct Module {
    pub(crate) program: Arc<Program>,
    pub(crate) snapshot: Arc<Snapshot>,
    pub(crate) lost: Arc<Lost>,
    /// What runs the code that the interpreter cannot.
    pub(crate) python: Option<CPython>,
    /// Play changes a global, as its text shows or as it has been seen to.
    pub(crate) has_state: AtomicBool,
    has_classes: bool,
    pub(crate) shapes: PresumedShapes,
    /// Its variants share them.
    pub(crate) recipes: Arc<Recipes>,
    top_level: TopLevel,
    pub(crate) moves: Signature,
    pub(crate) start: Option<Signature>,
    pub(crate) valid: Option<Signature>,
    pub(crate) canonical: Option<Signature>,
    misere: bool,
    loopy: bool,
    /// The module under other orders of its sets, once they have been needed.
    pub(crate) variants: OnceLock<Vec<Arc<Module>>>,
}

impl Module {
    /// Lowers a rule file and runs its top level. Each setting is a name and a Python literal.
    pub fn load(
        file: &str,
        text: &str,
        settings: &[(String, String)],
        budget: &Budget,
        accelerator: Option<&Accelerator>,
    ) -> Result<Self> {
        let program = Arc::new(lower(file, text, settings)?);
        let module = run(&program, budget, accelerator)
            .and_then(|(finished, top_level)| Self::of(program, finished, top_level));
        module.and_then(Self::checked).map_err(|error| error.report(budget))
    }

    /// As [`Module::load`], where CPython runs whatever is outside the subset.
    pub fn load_with(
        python: Arc<dyn cpython::Channel>,
        file: &str,
        text: &str,
        settings: &[(String, String)],
        budget: &Budget,
        accelerator: Option<&Accelerator>,
    ) -> Result<Self> {
        let module = cpython::load(python, file, text, settings, budget, accelerator);
        module.and_then(Self::checked).map_err(|error| error.report(budget))
    }

    fn checked(self) -> Run<Self> {
        misnamed::check(&self).map(|()| self)
    }

    /// Runs the top level again with nothing printed, unless it takes more than `steps`.
    pub(crate) fn run_again(&self, budget: &Budget, steps: i64) -> Result<Self> {
        let finished = vm::rerun_top_level(&self.program, budget, steps)?;
        let module = Self::of(self.program.clone(), finished, TopLevel::Interpreted)?;
        Ok(Self { recipes: self.recipes.clone(), ..module })
    }

    pub(crate) fn of(program: Arc<Program>, finished: Finished, top_level: TopLevel) -> Run<Self> {
        let Finished { snapshot, lost } = finished;
        let globals = Globals { program: &program, snapshot: &snapshot, lost: &lost };
        let reach = in_play(&program, &snapshot);
        let (has_state, has_classes) =
            (reach.changes_state().into(), reach.has_classes() || !program.members.is_empty());
        let moves = globals.hook("moves")?.ok_or_else(|| no_moves(&program.file, &program.text))?;
        let start = globals.hook("start")?;
        // A helper such as `valid(row, column)` could not be given what is typed.
        let typed = start.as_ref().unwrap_or(&moves).typed();
        let is_helper = |valid: &Signature| {
            let fits = !valid.typed().several
                || typed.variadic.is_some()
                || valid.accepts(typed.parameters.len());
            !fits && program.usage.readers_in_play("valid") > 0
        };
        Ok(Self {
            valid: globals.hook("valid")?.filter(|valid| !is_helper(valid)),
            moves,
            start,
            canonical: globals.hook("canonical")?,
            misere: globals.flag("MISERE")?,
            loopy: globals.flag("LOOPY")?,
            shapes: PresumedShapes::of(&snapshot),
            recipes: Arc::default(),
            has_state,
            has_classes,
            program,
            snapshot: Arc::new(snapshot),
            lost,
            python: None,
            top_level,
            variants: OnceLock::new(),
        })
    }

    /// Why the tree and the snapshot do not tell all that the moves do, if they do not. Nothing may
    /// then be proved from them.
    pub fn obstacle(&self) -> Option<&'static str> {
        if self.top_level == TopLevel::Live {
            Some("the rules are run by Python itself")
        } else if self.has_state.load(Ordering::Relaxed) || self.moves.has_own_dicts {
            Some("the rules change a variable of the module; for a memo, write `@functools.cache`")
        } else {
            self.has_classes.then_some("the rules use a class with methods")
        }
    }

    /// Whether a global leads to a class or an instance that `moves` may use too.
    pub(crate) fn shares_with_moves(&self, name: &str) -> bool {
        let [own, of_moves] = [name, "moves"].map(|name| {
            let mut reach = Reach::new(&self.program, &self.snapshot);
            reach.add_globals(self.program.global(name).into_iter().collect());
            reach.custom_objects().collect::<FxHashSet<_>>()
        });
        !own.is_disjoint(&of_moves)
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    pub fn global(&self, name: &str) -> Option<&Datum> {
        self.snapshot.globals[self.program.global(name)? as usize].as_ref()
    }

    /// The function of this name, unless the file has its own use for the name.
    pub fn hook(&self, name: &str) -> Option<&Datum> {
        let is_hook =
            self.hook_signature(name).is_some() || name == "canonical" && self.has_canonical();
        self.global(name).filter(|_| is_hook)
    }

    pub fn top_level(&self) -> TopLevel {
        self.top_level
    }

    pub fn is_misere(&self) -> bool {
        self.misere
    }

    pub fn is_loopy(&self) -> bool {
        self.loopy
    }

    /// The docstring.
    pub fn description(&self) -> Option<&str> {
        self.program.docstring.as_deref().map(str::trim)
    }

    pub fn has_start(&self) -> bool {
        self.start.is_some()
    }

    pub fn has_valid(&self) -> bool {
        self.valid.is_some()
    }

    pub fn has_canonical(&self) -> bool {
        self.canonical.is_some()
    }

    /// The signature of `moves`, which is the form of a position.
    pub fn moves_signature(&self) -> &Signature {
        &self.moves
    }

    /// How `moves`, `start` or `valid` is given a position.
    pub fn hook_signature(&self, name: &str) -> Option<Signature> {
        match name {
            "moves" => Some(self.moves.clone()),
            "start" => self.start.as_ref().map(Signature::typed),
            "valid" => self.valid.as_ref().map(Signature::typed),
            _ => None,
        }
    }

    /// With the arguments that have defaults, which are not typed.
    pub fn start_signature(&self) -> Option<&Signature> {
        self.start.as_ref()
    }

    /// What the user types. Where it is not `several`, a typed position is the one argument.
    pub fn typed_signature(&self, raw: bool) -> Signature {
        match &self.start {
            _ if raw => self.moves.clone(),
            Some(start) => start.typed(),
            None => self.moves.typed(),
        }
    }
}

/// Runs a top level, unless it plainly makes no game.
pub(crate) fn run(
    program: &Arc<Program>,
    budget: &Budget,
    accelerator: Option<&Accelerator>,
) -> Run<(Finished, TopLevel)> {
    let may_bind_any = || nodes(&program.body).any(|node| is_builtin(node, ANYTHING));
    if program.global("moves").is_none() && !may_bind_any() {
        return Err(no_moves(&program.file, &program.text));
    }
    vm::run_top_level(program, budget, accelerator)
}

/// What the hooks may use.
pub(crate) fn in_play<'a>(program: &'a Program, snapshot: &'a Snapshot) -> Reach<'a> {
    let is_bound = |global: &u32| snapshot.globals[*global as usize].is_some();
    let mut reach = Reach::new(program, snapshot);
    reach.add_globals(
        HOOKS.iter().filter_map(|hook| program.global(hook)).filter(is_bound).collect(),
    );
    reach
}

struct Globals<'a> {
    program: &'a Program,
    snapshot: &'a Snapshot,
    lost: &'a Lost,
}

impl<'a> Globals<'a> {
    fn get(&self, name: &str) -> Run<Option<&'a Datum>> {
        let Some(global) = self.program.global(name) else { return Ok(None) };
        match (&self.snapshot.globals[global as usize], self.lost.get(&global)) {
            (None, Some(refusal)) => Err(refusal.clone()),
            (datum, _) => Ok(datum.as_ref()),
        }
    }

    /// Whether the file has its own use for a hook's name, as in `start = time.time()`.
    fn is_variable(&self, name: &str, value: std::result::Result<&Datum, &VmError>) -> bool {
        let usage = &self.program.usage;
        name != "moves"
            && match value {
                Ok(Datum::Object(number)) => match &self.snapshot.objects[*number] {
                    Object::Instance { class, .. } => {
                        self.snapshot.class_attribute(class, "__call__").is_none()
                    }
                    object => !object.is_callable(),
                },
                Ok(datum) => !matches!(datum, Datum::Builtin(_)),
                Err(_) => usage.is_variable(name),
            }
    }

    /// The last top-level statement that plainly assigns `name`.
    fn assignment(&self, name: &str) -> Span {
        let is_it = |target: &Target| matches!(target, Target::Var(Var::Global(i)) if &*self.program.globals[*i as usize] == name);
        let last = self.program.body.iter().rfind(
            |stmt| matches!(&stmt.kind, StmtKind::Assign { targets, .. } if targets.iter().any(is_it)),
        );
        last.map(|stmt| stmt.span).unwrap_or_default()
    }

    fn hook(&self, name: &str) -> Run<Option<Signature>> {
        let value = self.get(name).transpose();
        let is_hook = |value: &Run<&Datum>| !self.is_variable(name, value.as_ref().copied());
        let Some(function) = value.filter(is_hook).transpose()? else { return Ok(None) };
        let signature = Signature::of(name, function, self.snapshot)
            .map_err(|error| error.at(self.program, self.assignment(name)))?;
        if signature.parameters.is_empty() && signature.variadic.is_none() && name != "start" {
            let error =
                fault!("`{name}` takes no position").help(format!("write `def {name}(n):`"));
            return Err(error.at(self.program, signature.span));
        }
        Ok(Some(signature))
    }

    fn flag(&self, name: &str) -> Run<bool> {
        match self.get(name)? {
            None | Some(Datum::None) => Ok(false),
            Some(Datum::Bool(value)) => Ok(*value),
            Some(Datum::Int(value)) => Ok(*value != 0),
            Some(_) => Err(fault!("`{name}` must be True or False")
                .help(format!("write `{name} = True`"))
                .at(self.program, self.assignment(name))),
        }
    }
}
