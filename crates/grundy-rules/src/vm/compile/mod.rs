//! The tree to bytecode: functions and statements.
//!
//! This is a plain translation in the tree's own order, so effects and errors come as they do in
//! Python.

mod expr;
mod usage;

use std::rc::Rc;
use std::sync::Arc;

use self::usage::Usage;
use super::code::{CONSTANT, Code, Guard, Label, Op, Operand, Reg};
use crate::error::deep;
use crate::tree::{
    BinaryOp, Collect, Expr, ExprKind, Function, Item, ParamKind, Span, Stmt, StmtKind, Target, Var,
};
use crate::value::Value;

/// Compiles a function. A comprehension that is to `collect` its items returns them.
pub(crate) fn function(
    function: &Arc<Function>,
    collect: Collect,
    captures: Vec<Arc<str>>,
) -> Rc<Code> {
    compile(function, &function.body, collect, captures)
}

pub(crate) fn top_level(body: &[Stmt]) -> Rc<Code> {
    let function = Function { name: "<top level>".into(), ..Function::default() };
    compile(&Arc::new(function), body, Collect::Generator, Vec::new())
}

fn compile(
    function: &Arc<Function>,
    body: &[Stmt],
    kind: Collect,
    captures: Vec<Arc<str>>,
) -> Rc<Code> {
    let usage = Usage::of(function.locals.len(), body);
    let variables = function.locals.len() + function.captures.len();
    let is_positional = |kind| matches!(kind, ParamKind::PositionalOnly | ParamKind::Ordinary);
    let mut compiler = Compiler {
        code: Code {
            function: function.clone(),
            ops: Vec::new(),
            spans: Vec::new(),
            constants: vec![Value::Unset, Value::None],
            functions: Vec::new(),
            sites: Vec::new(),
            guards: Vec::new(),
            registers: variables,
            cells: (0..function.locals.len()).filter(|local| usage.shared[*local]).collect(),
            captures,
            is_generator: function.is_generator && kind == Collect::Generator,
            is_plain: function.params.iter().all(|param| is_positional(param.kind)),
        },
        assigned: (0..function.locals.len()).map(|local| local < function.params.len()).collect(),
        usage,
        top: variables as Reg,
        loops: Vec::new(),
        collection: None,
        is_guarded: false,
    };
    if kind != Collect::Generator {
        compiler.collection = Some(compiler.gather(function.span, kind, &[]));
    }
    compiler.block(body);
    compiler.emit(function.span, Op::Return { from: compiler.collection.unwrap_or(NONE) });
    Rc::new(compiler.code)
}

const UNSET: Operand = CONSTANT;
const NONE: Operand = CONSTANT + 1;

/// Jumps that have no label yet.
type Jumps = Vec<usize>;

#[derive(Default)]
struct Loop {
    breaks: Jumps,
    continues: Jumps,
}

struct Compiler {
    code: Code,
    usage: Usage,
    /// The locals that every path to here has assigned.
    assigned: Vec<bool>,
    /// The first free register.
    top: Reg,
    loops: Vec<Loop>,
    collection: Option<Reg>,
    /// Within `try`, where a handler may read what a failed assignment leaves.
    is_guarded: bool,
}

/// Where a variable lives.
enum Home {
    Register(Reg),
    Cell(Reg),
    Global(u32),
}

impl Compiler {
    fn emit(&mut self, span: Span, op: Op) -> usize {
        self.code.ops.push(op);
        self.code.spans.push(span);
        self.code.ops.len() - 1
    }

    fn here(&self) -> Label {
        self.code.ops.len() as Label
    }

    fn jump(&mut self, span: Span) -> Jumps {
        vec![self.emit(span, Op::Jump { label: 0 })]
    }

    /// Points the jumps at the next op.
    fn land(&mut self, jumps: Jumps) {
        let here = self.here();
        for jump in jumps {
            if let Op::Jump { label } | Op::Branch { label, .. } | Op::CompareBranch { label, .. } =
                &mut self.code.ops[jump]
            {
                *label = here;
            }
        }
    }

    fn temporaries(&mut self, count: usize) -> Reg {
        let first = self.top;
        self.top += count as Reg;
        self.code.registers = self.code.registers.max(self.top as usize);
        first
    }

    /// Does `work`, and frees the temporaries that it took.
    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let top = self.top;
        let result = deep(|| work(self));
        self.top = top;
        result
    }

    fn constant(&mut self, value: Value) -> Operand {
        self.code.constants.push(value);
        CONSTANT + self.code.constants.len() as Operand - 1
    }

    fn home(&self, var: Var) -> Home {
        match var {
            Var::Local(local) if self.usage.shared[local as usize] => Home::Cell(local),
            Var::Local(local) => Home::Register(local),
            Var::Free(index) => Home::Cell(self.code.function.locals.len() as Reg + index),
            Var::Global(global) => Home::Global(global),
        }
    }

    fn store(&mut self, span: Span, var: Var, from: Operand) {
        match self.home(var) {
            Home::Register(to) if to == from => return,
            Home::Register(to) => self.emit(span, Op::Move { to, from }),
            Home::Cell(cell) => self.emit(span, Op::StoreCell { cell, from }),
            Home::Global(global) => self.emit(span, Op::StoreGlobal { global, from }),
        };
    }

    /// The register that a value for `target` can be put straight into.
    fn destination(&mut self, target: &Target) -> Reg {
        match target {
            Target::Var(Var::Local(local))
                if !self.usage.shared[*local as usize] && !self.is_guarded =>
            {
                *local
            }
            _ => self.temporaries(1),
        }
    }

    fn block(&mut self, body: &[Stmt]) {
        for stmt in body {
            self.scoped(|this| this.stmt(stmt));
        }
    }

    /// Compiles code that may not run, and returns what is assigned after it.
    fn maybe(&mut self, work: impl FnOnce(&mut Self)) -> Vec<bool> {
        let before = self.assigned.clone();
        work(self);
        std::mem::replace(&mut self.assigned, before)
    }

    fn stmt(&mut self, Stmt { span, kind }: &Stmt) {
        let span = *span;
        match kind {
            StmtKind::Expr(value) => _ = self.operand(value),
            StmtKind::Assign { targets, value } => self.assignment(span, targets, value),
            StmtKind::Update { target, op, value } => self.update(span, target, *op, value),
            StmtKind::Delete(target) => {
                if let Target::Var(var) = target {
                    self.variable(span, *var);
                }
                self.assign(span, target, UNSET);
            }
            StmtKind::If { test, then, otherwise } => {
                let skip = self.branch(test, false);
                let after_then = self.maybe(|this| this.block(then));
                let end = if otherwise.is_empty() { Jumps::new() } else { self.jump(span) };
                self.land(skip);
                self.block(otherwise);
                self.land(end);
                self.assigned.iter_mut().zip(after_then).for_each(|(both, then)| *both &= then);
            }
            StmtKind::While { test, body, otherwise } => {
                let label = self.here();
                let exits = self.branch(test, false);
                let Loop { breaks, continues } = self.loop_body(|this| this.block(body));
                self.land(continues);
                self.emit(test.span, Op::Jump { label });
                self.land(exits);
                self.maybe(|this| this.block(otherwise));
                self.land(breaks);
            }
            StmtKind::For { target, iterable, body, otherwise } => {
                let state = self.iterate(iterable);
                let item = self.destination(target);
                let breaks = self.each(iterable.span, state, item, |this| {
                    this.assign(span, target, item);
                    this.block(body);
                });
                self.maybe(|this| this.block(otherwise));
                self.land(breaks);
            }
            StmtKind::Break | StmtKind::Continue => {
                let jump = self.jump(span);
                match (self.loops.last_mut(), kind) {
                    (Some(inner), StmtKind::Break) => inner.breaks.extend(jump),
                    (Some(inner), _) => inner.continues.extend(jump),
                    (None, _) => unreachable!("the lowering refuses these outside a loop"),
                }
            }
            StmtKind::Return(value) => {
                let from = value.as_ref().map_or(NONE, |value| self.operand(value));
                self.emit(value.as_ref().map_or(span, |value| value.span), Op::Return { from });
            }
            StmtKind::Yield(value) => {
                let from = self.operand(value);
                let add = self.collection.map(|collection| Op::Add { collection, item: from });
                self.emit(value.span, add.unwrap_or(Op::Yield { from }));
            }
            StmtKind::YieldFrom(iterable) => {
                let state = self.iterate(iterable);
                let item = self.temporaries(1);
                self.each(iterable.span, state, item, |this| {
                    _ = this.emit(iterable.span, Op::Relay { state })
                });
            }
            StmtKind::Raise { kind, message } => {
                let message = message.as_ref().map_or(UNSET, |message| self.operand(message));
                let kind = self.constant(kind.clone().into());
                self.emit(span, Op::Raise { kind, message });
            }
            StmtKind::Try { body, caught: target, handler, otherwise } => {
                let (caught, first) = (self.temporaries(1), self.here());
                let mut ops = first..first;
                let unharmed = self.maybe(|this| {
                    let outer = std::mem::replace(&mut this.is_guarded, true);
                    this.block(body);
                    (this.is_guarded, ops.end) = (outer, this.here());
                    this.block(otherwise);
                });
                let end = self.jump(span);
                let guard = Guard { ops, caught, handler: self.here() };
                self.code.guards.push(guard);
                self.assign(span, target, caught);
                self.block(handler);
                self.land(end);
                self.assigned.iter_mut().zip(unharmed).for_each(|(both, other)| *both &= other);
            }
        }
    }

    fn loop_body(&mut self, body: impl FnOnce(&mut Self)) -> Loop {
        self.loops.push(Loop::default());
        self.maybe(body);
        self.loops.pop().unwrap_or_default()
    }

    /// Starts a loop, and returns its state.
    fn iterate(&mut self, iterable: &Expr) -> Reg {
        let state = self.temporaries(3);
        if let ExprKind::Call { callee, args, keywords } = &iterable.kind
            && matches!(&callee.kind, ExprKind::Builtin(name) if &**name == "range")
            && (1..=3).contains(&args.len())
            && keywords.is_empty()
            && is_unstarred(args)
        {
            for (to, arg) in (state + Reg::from(args.len() == 1)..).zip(args) {
                self.expr(&arg.value, to);
            }
            for (to, default, needed) in [(state, 0, 2), (state + 2, 1, 3)] {
                if args.len() < needed {
                    let from = self.constant(Value::Int(default));
                    self.emit(iterable.span, Op::Move { to, from });
                }
            }
            self.emit(iterable.span, Op::IterateRange { state });
        } else {
            let source = self.scoped(|this| this.operand(iterable));
            self.emit(iterable.span, Op::Iterate { state, iterable: source });
        }
        state
    }

    /// Runs `body` with each item in `to`, and returns its breaks.
    fn each(&mut self, span: Span, state: Reg, to: Reg, body: impl FnOnce(&mut Self)) -> Jumps {
        let entry = self.jump(span);
        let label = self.here();
        let Loop { breaks, continues } = self.loop_body(body);
        self.land(entry);
        self.land(continues);
        self.emit(span, Op::Next { state, to, label });
        breaks
    }

    fn assignment(&mut self, span: Span, targets: &[Target], value: &Expr) {
        if let ([Target::Unpack { targets, star: None, .. }], ExprKind::Tuple(items)) =
            (targets, &value.kind)
            && targets.len() == items.len()
            && is_unstarred(items)
        {
            let first = self.row(items.iter().map(|item| &item.value));
            return (first..)
                .zip(targets)
                .for_each(|(from, target)| self.assign(span, target, from));
        }
        let from = match targets {
            [only] => self.destination(only),
            _ => self.temporaries(1),
        };
        self.expr(value, from);
        targets.iter().for_each(|target| self.assign(span, target, from));
    }

    fn assign(&mut self, span: Span, target: &Target, from: Operand) {
        self.scoped(|this| match target {
            Target::Var(var) => {
                this.store(span, *var, from);
                if let Var::Local(local) = var {
                    this.assigned[*local as usize] = true;
                }
            }
            Target::Index { object, index } => {
                let (object, index) = (this.operand(object), this.operand(index));
                this.emit(span, Op::StoreIndex { object, index, from });
            }
            Target::Slice { object, slice } => {
                let (object, bounds) = (this.operand(object), this.bounds(span, slice));
                this.emit(span, Op::StoreSlice { object, bounds, from });
            }
            Target::Unpack { span, targets, star } => {
                let (first, count) = (this.temporaries(targets.len()), targets.len() as u32);
                let op = match star.map(|star| star as u32) {
                    None => Op::Unpack { first, count, from },
                    Some(before) => {
                        Op::UnpackStar { first, before, after: count - before - 1, from }
                    }
                };
                this.emit(*span, op);
                (first..).zip(targets).for_each(|(from, target)| this.assign(*span, target, from));
            }
        });
    }

    fn update(&mut self, span: Span, target: &Target, op: BinaryOp, value: &Expr) {
        let to = self.destination(target);
        let apply = |this: &mut Self, a| {
            let b = this.operand(value);
            this.emit(span, Op::Binary { op, in_place: true, to, a, b });
        };
        match target {
            Target::Var(var) => {
                let old = self.variable(span, *var);
                apply(self, old);
                self.store(span, *var, to);
            }
            Target::Index { object, index } => {
                let (object, index) = (self.operand(object), self.operand(index));
                self.emit(span, Op::Index { to, object, index });
                apply(self, to);
                self.emit(span, Op::StoreIndex { object, index, from: to });
            }
            Target::Slice { object, slice } => {
                let (object, bounds) = (self.operand(object), self.bounds(span, slice));
                self.emit(span, Op::Slice { to, object, bounds });
                apply(self, to);
                self.emit(span, Op::StoreSlice { object, bounds, from: to });
            }
            Target::Unpack { .. } => unreachable!("the parser refuses to update several targets"),
        }
    }
}

fn is_unstarred(items: &[Item]) -> bool {
    items.iter().all(|item| !item.starred)
}
