//! The user's own Python, for what is outside the subset.
//!
//! The code in `server` runs the rule file there and answers requests. As little as may be is left to it:
//!
//! | What play needs from outside the subset | Then |
//! |---|---|
//! | Nothing that shows in the text | Python is started only if a call fails in the interpreter. |
//! | Plain data that the top level makes | Python's values are put in the snapshot. |
//! | Anything else | The module is *live*: its hooks are stubs, and Python gets every call. |

mod live;
mod wire;

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use grundy_core::{Budget, Error, Limit, Work};

use crate::effects::is_builtin;
use crate::error::{Cause, Run, VmError, fault};
use crate::lower::{as_python_reads, lower_file};
use crate::meter;
use crate::module::{self, Accelerator, Module, TopLevel};
use crate::tree::{CompareOp, Expr, ExprKind, Node, Program, REFUSE, Span};
use crate::value::Value;
use crate::vm::{Finished, add_to_snapshot};

/// Python source that makes the module `_grundy_server`, whose `Server` answers a [`Channel`].
pub const SERVER: &str = concat!(
    "import sys, types\nfor name, text in [('_grundy_wire', r'''",
    include_str!("server/_grundy_wire.py"),
    "'''), ('_grundy_values', r'''",
    include_str!("server/_grundy_values.py"),
    "'''), ('_grundy_script', r'''",
    include_str!("server/_grundy_script.py"),
    "'''), ('_grundy_server', r'''",
    include_str!("server/_grundy_server.py"),
    "''')]:
    sys.modules[name] = types.ModuleType(name)
    exec(compile(text, name, 'exec', dont_inherit=True), vars(sys.modules[name]))
import _grundy_server
",
);

/// What a request is charged, beside the values in it.
const REQUEST_STEPS: usize = 1000;

/// A way to one instance of the [`SERVER`].
pub trait Channel: Send + Sync {
    /// Sends a line, and gives the line that answers it. If the budget ends first, the server is
    /// interrupted, and that answer or the budget's error is given.
    fn ask(&self, request: &str, budget: &Budget) -> grundy_core::Result<String>;
}

impl<F: Fn(&str) -> String + Send + Sync> Channel for F {
    fn ask(&self, request: &str, _: &Budget) -> grundy_core::Result<String> {
        Ok(self(request))
    }
}

/// A rule file in CPython. Its top level is run when it is first needed.
pub(crate) struct CPython {
    channel: Arc<dyn Channel>,
    file: Arc<str>,
    text: Arc<str>,
    settings: Vec<(String, String)>,
    is_loaded: Mutex<bool>,
}

impl fmt::Debug for CPython {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CPython").finish_non_exhaustive()
    }
}

pub(crate) fn load(
    channel: Arc<dyn Channel>,
    file: &str,
    text: &str,
    settings: &[(String, String)],
    budget: &Budget,
    accelerator: Option<&Accelerator>,
) -> Run<Module> {
    let (file, text, settings) = (Arc::<str>::from(file), as_python_reads(text), settings.to_vec());
    let python = CPython { channel, file, text, settings, is_loaded: false.into() };
    let CPython { file, text, settings, .. } = &python;
    let lowered = || match lower_file(file, text, settings) {
        Err(error) if *error.cause() == Cause::Refused => {
            Ok(Program { file: file.clone(), text: text.clone(), ..Program::default() })
        }
        program => program,
    };
    let mut module = meter::within(Some(budget), || {
        match python.compiled(Arc::new(lowered()?), budget, accelerator)? {
            Some(module) => Ok(module),
            None => live::module(&python, lowered()?, budget),
        }
    })?;
    module.python = Some(python);
    Ok(module)
}

impl CPython {
    /// The module, if the interpreter can run its hooks.
    fn compiled(
        &self,
        program: Arc<Program>,
        budget: &Budget,
        accelerator: Option<&Accelerator>,
    ) -> Run<Option<Module>> {
        let (Finished { mut snapshot, lost }, mut top_level) =
            match module::run(&program, budget, accelerator) {
                Err(error) if error.fault().is_some() => return Ok(None),
                finished => finished?,
            };
        let reach = module::in_play(&program, &snapshot);
        // Python names the instances in a position in its own way, so it must have all the calls or none.
        if reach.has_classes()
            || reach.nodes().any(|node| is_builtin(node, REFUSE) || tells_bools_from_ints(node))
        {
            return Ok(None);
        }
        let is_lost = |it: &u32| snapshot.globals[*it as usize].is_none() && lost.contains_key(it);
        let wanted: Vec<u32> = reach.globals.iter().copied().filter(is_lost).collect();
        for global in wanted {
            let name = program.globals[global as usize].clone();
            let Some(value) = self.ask("value", [name.into()], budget)?.nth(0) else {
                return Ok(None);
            };
            snapshot.globals[global as usize] = Some(add_to_snapshot(&value, &mut snapshot)?);
            top_level = TopLevel::Borrowed;
        }
        match Module::of(program, Finished { snapshot, lost }, top_level) {
            Err(error) if *error.cause() == Cause::Refused => Ok(None),
            module => module.map(Some),
        }
    }

    /// What a hook returns. For `moves`, that is a list of those in `batch`.
    pub(crate) fn call(
        &self,
        hook: &str,
        args: &[Value],
        batch: Range<usize>,
        budget: &Budget,
    ) -> Run<Value> {
        let args = Value::tuple(args.iter().cloned());
        self.ask("call", [hook.into(), args, batch.start.into(), batch.end.into()], budget)
    }

    fn ask(
        &self,
        verb: &str,
        args: impl IntoIterator<Item = Value>,
        budget: &Budget,
    ) -> Run<Value> {
        let mut is_loaded = self.is_loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if !*is_loaded {
            let pair = |(name, value): &(String, String)| {
                Value::tuple([name, value].map(|it| it.as_str().into()))
            };
            let settings = Value::tuple(self.settings.iter().map(pair));
            self.exchange(
                "load",
                [self.file.clone().into(), self.text.clone().into(), settings],
                budget,
            )?;
            *is_loaded = true;
        }
        self.exchange(verb, args, budget)
    }

    fn exchange(
        &self,
        verb: &str,
        args: impl IntoIterator<Item = Value>,
        budget: &Budget,
    ) -> Run<Value> {
        let mut request = String::new();
        wire::write(&Value::tuple([verb.into()].into_iter().chain(args)), &mut request)?;
        meter::steps(REQUEST_STEPS)?;
        let reply = self.channel.ask(&request, budget)?;
        // The answer to an interruption must be read even though the budget is spent.
        let reply = match reply.starts_with("t1 ") {
            true => return Ok(wire::read(&reply)?.nth(0).unwrap_or(Value::None)),
            false => meter::within(None, || wire::read(&reply))?,
        };
        let part = |index| reply.nth(index).filter(|it| !it.is_none()).and_then(|it| it.str().ok());
        let error = match (part(0).as_deref(), part(1)) {
            // The budget does not see Python's own memory.
            (Some("Interrupted"), _) => {
                budget.spend(Work::ZERO).err().unwrap_or(Error::Limit(Limit::Memory)).into()
            }
            (Some("MemoryError"), _) => VmError::from(Error::Limit(Limit::Memory)),
            (Some(name), Some(message)) => fault!("{message}").raising(name),
            (_, message) => fault!("{}", message.unwrap_or_default()).because(Cause::Unsound),
        };
        let error = part(3).into_iter().fold(error, VmError::note);
        let error = part(4).into_iter().fold(error, VmError::help);
        Err(match self.line(&reply.nth(2).unwrap_or(Value::None)) {
            Some(span) => error.place(&self.file, &self.text, span),
            None => error,
        })
    }

    /// The text of a line, which is given by its number.
    fn line(&self, number: &Value) -> Option<Span> {
        let line = self.text.lines().nth(number.count().ok()?.checked_sub(1)?)?.trim();
        let start = (line.as_ptr().addr() - self.text.as_ptr().addr()) as u32;
        Some(Span { start, end: start + line.len() as u32 })
    }
}

/// The interpreter's positions keep True as 1, and Python's keep it as it is.
fn tells_bools_from_ints(node: Node) -> bool {
    let is_test = |(op, other): &(CompareOp, Expr)| {
        matches!((op, &other.kind), (CompareOp::Is | CompareOp::IsNot, ExprKind::Bool(_)))
    };
    matches!(node, Node::Expr(Expr { kind: ExprKind::Compare { rest, .. }, .. }) if rest.iter().any(is_test))
}
