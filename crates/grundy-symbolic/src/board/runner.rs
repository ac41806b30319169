//! Runs a function once for all values of the cells.
//!
//! Both sides of a test are run, each under its condition, and their variables are then merged. Loops
//! are unrolled, so their counters stay known. Whatever might raise, or is not followed, gives `None`.

use std::rc::Rc;

use grundy_core::{Budget, Position};
use grundy_rules::Module;
use grundy_rules::tree::{Expr, ExprKind, ParamKind, Stmt, StmtKind, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use super::diagram::{Diagrams, FALSE, Id, TRUE};
use super::value::{Captured, Closure, Guard, Key, Kind, LONGEST, Object, Row, Value};
use crate::tree::deep;

/// Of calls, and of values within values.
/// A browser's stack cannot grow.
pub(super) const DEEPEST: usize = if cfg!(target_family = "wasm") { 32 } else { 200 };
const STATEMENT_WORK: usize = 60;

/// What an iterator has read. A loop's items are worked out before its body runs, so that may not
/// change these.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Pin {
    Object(u32),
    Local { call: usize, local: usize },
}

pub(super) struct Runner<'a> {
    pub(super) module: &'a Module,
    pub(super) diagrams: Diagrams<'a>,
    /// One that may be changed comes with the conditions under which it was made.
    pub(super) objects: Vec<(Rc<Object>, Option<Guard>)>,
    /// What [`Value::Either`] indexes.
    pub(super) choices: Vec<(Id, Value, Value)>,
    /// What [`Key`] indexes.
    pub(super) constants: Vec<(Position, Value)>,
    pub(super) keys: FxHashMap<Position, Key>,
    pub(super) letters: FxHashMap<Value, Value>,
    /// The module's objects, by their indices.
    pub(super) data: FxHashMap<usize, Option<Value>>,
    /// For each open call, loop, turn and branch, when control is still within it.
    pub(super) path: Vec<Id>,
    pub(super) frames: Vec<Frame>,
    calls: usize,
    pub(super) depth: usize,
    /// What has been read, while the items of a loop are being worked out.
    pub(super) reads: Option<FxHashSet<Pin>>,
}

pub(super) struct Frame {
    pub(super) call: usize,
    pub(super) locals: Vec<Value>,
    pub(super) captured: Vec<Captured>,
    /// It may change only the objects from this one on, which it or its callees made.
    pub(super) first_object: usize,
    pub(super) pins: Vec<FxHashSet<Pin>>,
    /// Its place in the path.
    scope: usize,
    loops: Vec<Loop>,
    returns: Vec<(Id, Value)>,
    yields: Row,
    /// Whether it may go on to change what it yields.
    has_statements: bool,
}

/// When control comes to some point, and the variables then.
type Arrival = (Id, Vec<Value>);

struct Loop {
    /// Its place in the path. That of its turn is the next.
    scope: usize,
    broken: Vec<Arrival>,
    continued: Vec<Arrival>,
}

type Task<'t, 'a> = &'t mut dyn FnMut(&mut Runner<'a>) -> Option<()>;

impl<'a> Runner<'a> {
    pub(super) fn new(module: &'a Module, budget: &'a Budget) -> Self {
        let (objects, choices, constants, keys, letters, data, path, frames, calls, depth, reads) =
            Default::default();
        let diagrams = Diagrams::new(budget);
        Runner {
            module,
            diagrams,
            objects,
            choices,
            constants,
            keys,
            letters,
            data,
            path,
            frames,
            calls,
            depth,
            reads,
        }
    }

    pub(super) fn frame(&mut self) -> Option<&mut Frame> {
        self.frames.last_mut()
    }

    pub(super) fn nested<T>(&mut self, task: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let result = (self.depth <= DEEPEST).then(|| deep(|| task(self)));
        self.depth -= 1;
        result?
    }

    /// The conditions that hold now, but for these.
    pub(super) fn guard_since(&self, birth: &[Id]) -> Guard {
        self.path.iter().copied().filter(|id| *id != TRUE && !birth.contains(id)).collect()
    }

    /// What a call may give, each with its condition.
    pub(super) fn results(
        &mut self,
        closure: &Closure,
        mut args: Vec<Value>,
        is_comprehension: bool,
    ) -> Option<Vec<(Id, Value)>> {
        let function = &closure.function;
        for (at, param) in function.params.iter().enumerate() {
            match param.kind {
                ParamKind::Rest if at + 1 == function.params.len() => {
                    let rest = args.split_off(at);
                    args.push(self.row(Kind::Tuple, rest)?);
                }
                ParamKind::Ordinary | ParamKind::PositionalOnly if at < args.len() => {}
                ParamKind::Ordinary | ParamKind::PositionalOnly => {
                    args.push(closure.defaults[param.default?])
                }
                _ => return None,
            }
        }
        (args.len() == function.params.len()).then_some(())?;
        args.resize(function.locals.len(), Value::Unknown);
        self.calls += 1;
        self.diagrams.spend(4 * STATEMENT_WORK)?;
        self.frames.push(Frame {
            call: self.calls,
            locals: args,
            captured: closure.captured.clone(),
            first_object: self.objects.len(),
            pins: Vec::new(),
            scope: self.path.len(),
            loops: Vec::new(),
            returns: Vec::new(),
            yields: Row::new(Kind::Lazy, Vec::new()),
            has_statements: !is_comprehension,
        });
        let end =
            self.nested(|runner| runner.scoped(TRUE, &mut |runner| runner.block(&function.body)))?;
        let Frame { mut returns, yields, .. } = self.frames.pop()?;
        if function.is_generator {
            return Some(vec![(TRUE, self.make(Object::Row(yields))?)]);
        }
        returns.extend((end != FALSE).then(|| (end, self.none())));
        Some(returns)
    }

    /// The one value that is each of these under its condition. One of the conditions always holds.
    pub(super) fn merge_all(&mut self, results: Vec<(Id, Value)>) -> Option<Value> {
        let mut results = results.into_iter();
        let first = results.next()?.1;
        results.try_fold(first, |rest, (test, value)| self.merge(test, value, rest))
    }

    /// Runs a task under a condition, and gives that on which control comes to its end.
    fn scoped(&mut self, test: Id, task: Task<'_, 'a>) -> Option<Id> {
        self.path.push(test);
        if test != FALSE {
            task(self)?;
        }
        self.path.pop()
    }

    /// Goes on from whichever of these came about.
    fn join(&mut self, arrivals: impl IntoIterator<Item = Arrival>) -> Option<()> {
        let mut any = FALSE;
        for (test, locals) in arrivals.into_iter().filter(|(test, _)| *test != FALSE) {
            self.diagrams.spend(STATEMENT_WORK + 4 * locals.len())?;
            for (kept, own) in self.frames.last_mut()?.locals.iter_mut().zip(locals) {
                if any == FALSE || own == Value::Unknown {
                    *kept = own;
                } else if *kept != own && *kept != Value::Unknown {
                    self.choices.push((test, own, *kept));
                    *kept = Value::Either(u32::try_from(self.choices.len() - 1).ok()?);
                }
            }
            any = self.diagrams.or(any, test)?;
        }
        let within = self.path.last_mut()?;
        *within = self.diagrams.and(*within, any)?;
        Some(())
    }

    fn branch(&mut self, test: Id, then: Task<'_, 'a>, otherwise: Task<'_, 'a>) -> Option<()> {
        if test == TRUE || test == FALSE {
            return if test == TRUE { then(self) } else { otherwise(self) };
        }
        let (before, opposite) = (self.frame()?.locals.clone(), self.diagrams.not(test)?);
        let first =
            (self.scoped(test, then)?, std::mem::replace(&mut self.frame()?.locals, before));
        let second = (self.scoped(opposite, otherwise)?, self.frame()?.locals.clone());
        self.join([second, first])
    }

    fn guarded(&mut self, guard: &[Id], task: Task<'_, 'a>) -> Option<()> {
        let Some((&test, rest)) = guard.split_first() else { return task(self) };
        self.branch(test, &mut |runner| deep(|| runner.guarded(rest, task)), &mut |_| Some(()))
    }

    /// Leaves all scopes from this one on, and gives the condition within them.
    fn leave(&mut self, scope: usize) -> Option<Id> {
        let test = self.diagrams.all(&self.path[scope..])?;
        *self.path.last_mut()? = FALSE;
        Some(test)
    }

    fn block(&mut self, block: &[Stmt]) -> Option<()> {
        for statement in block {
            if *self.path.last()? == FALSE {
                break;
            }
            self.diagrams.spend(STATEMENT_WORK)?;
            deep(|| self.statement(&statement.kind))?;
        }
        Some(())
    }

    fn statement(&mut self, statement: &StmtKind) -> Option<()> {
        match statement {
            StmtKind::Expr(expr) => self.perform(expr),
            StmtKind::Assign { targets, value } => {
                let value = self.expr(value)?;
                let value = if targets.len() > 1 { self.kept(value)? } else { value };
                targets.iter().try_for_each(|target| self.assign(target, value))
            }
            StmtKind::Update { target, op, value } => self.update(target, *op, value),
            StmtKind::If { test, then, otherwise } if otherwise.is_empty() => {
                let mut guard = Guard::new();
                self.conjuncts(test, &mut guard)?;
                self.guarded(&guard, &mut |runner| runner.block(then))
            }
            StmtKind::If { test, then, otherwise } => {
                let test = self.test(test)?;
                self.branch(test, &mut |runner| runner.block(then), &mut |runner| {
                    runner.block(otherwise)
                })
            }
            StmtKind::While { test, body, otherwise } if otherwise.is_empty() => {
                self.repeat(&[], |runner, turn| {
                    let holds = runner.test(test).filter(|_| turn < LONGEST)?;
                    runner.branch(holds, &mut |runner| runner.block(body), &mut |runner| {
                        runner.escape(true)
                    })?;
                    Some(true)
                })
            }
            StmtKind::For { target, iterable, body, otherwise } => {
                let (items, pins) = self.loop_items(iterable)?;
                self.frame()?.pins.push(pins);
                let mut entries = items.entries();
                self.repeat(otherwise, |runner, _| {
                    let Some((guard, item)) = entries.next() else { return Some(false) };
                    let mut turn = |runner: &mut Self| {
                        runner.assign(target, item).and_then(|()| runner.block(body))
                    };
                    runner.guarded(guard, &mut turn).map(|()| true)
                })?;
                self.frame()?.pins.pop().map(drop)
            }
            StmtKind::Break => self.escape(true),
            StmtKind::Continue => self.escape(false),
            StmtKind::Return(value) => {
                let value = match value {
                    Some(value) => self.expr(value)?,
                    None => self.none(),
                };
                let scope = self.frame()?.scope;
                let test = self.leave(scope)?;
                self.frame()?.returns.push((test, value));
                Some(())
            }
            StmtKind::Yield(value) => {
                let value = self.expr(value)?;
                self.give(&Row::new(Kind::Lazy, vec![self.kept(value)?]))
            }
            StmtKind::YieldFrom(values) => {
                let values = self.expr(values)?;
                let values = self.items(values)?;
                self.give(&values)
            }
            StmtKind::Raise { .. } => (self.leave(0)? == FALSE).then_some(()),
            StmtKind::Delete(_) | StmtKind::While { .. } | StmtKind::Try { .. } => None,
        }
    }

    /// The parts of an `and`, up to the first that is always false.
    fn conjuncts(&mut self, test: &Expr, guard: &mut Guard) -> Option<()> {
        match &test.kind {
            _ if guard.last() == Some(&FALSE) => {}
            ExprKind::And(a, b) => {
                [a, b].into_iter().try_for_each(|it| deep(|| self.conjuncts(it, guard)))?
            }
            _ => guard.push(self.test(test)?),
        }
        Some(())
    }

    fn give(&mut self, values: &Row) -> Option<()> {
        if self.frame()?.has_statements {
            values.items.iter().try_for_each(|&item| self.freeze(item))?;
        }
        let frame = self.frames.last_mut()?;
        let guard: Guard =
            self.path[frame.scope..].iter().copied().filter(|&id| id != TRUE).collect();
        frame.yields.extend(&guard, values);
        (frame.yields.items.len() <= LONGEST).then_some(())
    }

    fn loop_items(&mut self, iterable: &Expr) -> Option<(Row, FxHashSet<Pin>)> {
        let outer = self.reads.replace(FxHashSet::default());
        let value = self.expr(iterable)?;
        let mut pins = std::mem::replace(&mut self.reads, outer)?;
        self.diagrams.spend(STATEMENT_WORK * pins.len())?;
        self.reads.iter_mut().for_each(|outer| outer.extend(&pins));
        if let (Value::Object(index), Some(_)) = (value, self.kept(value)) {
            pins = [Pin::Object(index)].into_iter().collect();
        }
        Some((self.items(value)?, pins))
    }

    /// Runs turns for as long as `turn` says that there was one, and then the `else`.
    fn repeat(
        &mut self,
        otherwise: &[Stmt],
        mut turn: impl FnMut(&mut Self, usize) -> Option<bool>,
    ) -> Option<()> {
        let scope = self.path.len();
        self.frame()?.loops.push(Loop { scope, broken: Vec::new(), continued: Vec::new() });
        self.path.push(TRUE);
        let (mut count, mut goes_on) = (0, true);
        while goes_on && self.path[scope] != FALSE {
            self.diagrams.spend(STATEMENT_WORK)?;
            let end =
                self.scoped(TRUE, &mut |runner| turn(runner, count).map(|was| goes_on = was))?;
            let frame = self.frame()?;
            let continued = std::mem::take(&mut frame.loops.last_mut()?.continued);
            if end != TRUE {
                let last = (end, frame.locals.clone());
                self.join(continued.into_iter().chain([last]))?;
            }
            count += 1;
        }
        let broken = self.frame()?.loops.pop()?.broken;
        self.block(otherwise)?;
        let last = (self.path.pop()?, self.frame()?.locals.clone());
        self.join(broken.into_iter().chain([last]))
    }

    /// `break`, or else `continue`.
    fn escape(&mut self, is_break: bool) -> Option<()> {
        let scope = self.frame()?.loops.last()?.scope + usize::from(!is_break);
        let arrival = (self.leave(scope)?, self.frame()?.locals.clone());
        let Loop { broken, continued, .. } = self.frame()?.loops.last_mut()?;
        if is_break { broken } else { continued }.push(arrival);
        Some(())
    }

    pub(super) fn capture(&mut self, var: Var) -> Option<Captured> {
        let frame = self.frame()?;
        match var {
            Var::Local(local) => Some(Captured::Local { call: frame.call, local: local as usize }),
            Var::Free(index) => frame.captured.get(index as usize).copied(),
            Var::Global(_) => None,
        }
    }

    pub(super) fn read(&mut self, var: Var) -> Option<Value> {
        let value = match var {
            Var::Local(local) => self.frame()?.locals[local as usize],
            Var::Global(index) => {
                self.datum(self.module.snapshot().globals[index as usize].as_ref()?)?
            }
            Var::Free(_) => match self.capture(var)? {
                Captured::Fixed(value) => value,
                Captured::Local { call, local } => {
                    self.reads
                        .iter_mut()
                        .for_each(|reads| _ = reads.insert(Pin::Local { call, local }));
                    self.frames.iter().rfind(|frame| frame.call == call)?.locals[local]
                }
            },
        };
        self.force(value)
    }
}
