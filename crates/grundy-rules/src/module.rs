//! A rule file whose top level has run.

use std::sync::{Arc, OnceLock};

use grundy_core::{Budget, Result};

use crate::error::{Run, fault};
use crate::lower::lower;
use crate::positions::PresumedShapes;
use crate::signature::Signature;
use crate::snapshot::{Datum, Snapshot};
use crate::tree::{Program, Span, StmtKind, Target, Var};
use crate::{misnamed, vm};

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
}

/// A program and its frozen values. Threads share it.
#[derive(Debug)]
pub struct Module {
    pub(crate) program: Arc<Program>,
    pub(crate) snapshot: Arc<Snapshot>,
    pub(crate) shapes: PresumedShapes,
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
        let (snapshot, top_level) = vm::run_top_level(&program, budget, accelerator)?;
        let module = Self::of(program, snapshot, top_level)?;
        misnamed::check(&module)?;
        Ok(module)
    }

    /// Runs the top level again with nothing printed, unless it takes more than `steps`.
    pub(crate) fn run_again(&self, budget: &Budget, steps: i64) -> Result<Self> {
        let snapshot = vm::rerun_top_level(&self.program, budget, steps)?;
        Self::of(self.program.clone(), snapshot, TopLevel::Interpreted)
    }

    fn of(program: Arc<Program>, snapshot: Snapshot, top_level: TopLevel) -> Result<Self> {
        let globals = Globals { program: &program, snapshot: &snapshot };
        Ok(Self {
            moves: globals.moves()?,
            start: globals.hook("start")?,
            valid: globals.hook("valid")?,
            canonical: globals.hook("canonical")?,
            misere: globals.flag("MISERE")?,
            loopy: globals.flag("LOOPY")?,
            shapes: PresumedShapes::of(&snapshot),
            program,
            snapshot: Arc::new(snapshot),
            top_level,
            variants: OnceLock::new(),
        })
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    pub fn global(&self, name: &str) -> Option<&Datum> {
        Globals { program: &self.program, snapshot: &self.snapshot }.get(name)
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

    /// What the user types. Where it is not `several`, a typed position is the one argument.
    pub fn typed_signature(&self, raw: bool) -> Signature {
        match &self.start {
            _ if raw => self.moves.clone(),
            Some(start) => start.typed(),
            None => self.moves.typed(),
        }
    }
}

struct Globals<'a> {
    program: &'a Program,
    snapshot: &'a Snapshot,
}

impl<'a> Globals<'a> {
    fn get(&self, name: &str) -> Option<&'a Datum> {
        self.snapshot.globals[self.program.globals.iter().position(|known| &**known == name)?]
            .as_ref()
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
        let Some(function) = self.get(name) else { return Ok(None) };
        let signature = Signature::of(name, function, self.snapshot)
            .map_err(|error| error.at(self.program, self.assignment(name)))?;
        if signature.parameters.is_empty() && signature.variadic.is_none() && name != "start" {
            let error =
                fault!("`{name}` takes no position").help(format!("write `def {name}(n):`"));
            return Err(error.at(self.program, signature.span));
        }
        Ok(Some(signature))
    }

    fn moves(&self) -> Run<Signature> {
        self.hook("moves")?.ok_or_else(|| {
            let error = fault!("{} has no function `moves`", self.program.file);
            let near = |name: &&Arc<str>| strsim::osa_distance(&name.to_lowercase(), "moves") < 2;
            match self.program.globals.iter().filter(|name| self.get(name).is_some()).find(near) {
                Some(name) => error.help(format!("rename `{name}` to `moves`")),
                None => error.help("write `def moves(n):`, and yield each position one move away"),
            }
        })
    }

    fn flag(&self, name: &str) -> Run<bool> {
        match self.get(name) {
            None | Some(Datum::None) => Ok(false),
            Some(Datum::Bool(value)) => Ok(*value),
            Some(Datum::Int(value)) => Ok(*value != 0),
            Some(_) => Err(fault!("`{name}` must be True or False")
                .help(format!("write `{name} = True`"))
                .at(self.program, self.assignment(name))),
        }
    }
}
