//! Statements, run on what their values may depend on. `None` gives up.

use std::sync::Arc;

use grundy_rules::Module;
use grundy_rules::tree::{BinaryOp, Expr, ExprKind, Function, Stmt, StmtKind, Target, Var};

use super::rows::{Holder, Layout, Middle, Row};
use crate::tree::{Node, deep, nodes};

/// Loops are run until nothing changes and helpers are run at each call, so nests need a bound.
const MOST_STEPS: u32 = 20_000;
/// Blocks and calls within each other. Only a recursion, which would never end here, goes deeper.
const DEEPEST: u32 = 48;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Value {
    /// Unbound, or left by another turn.
    Unknown,
    /// The same in every turn, and nothing can change it.
    Fixed,
    Argument(usize),
    /// Made from the entry and what is fixed.
    Own,
    Entry,
    /// The entry's index, plus so much.
    Place(i64),
    /// How many entries there are.
    Length,
    Row(Row),
    /// The arguments of an option.
    Arguments(Vec<Value>),
    /// The list or set that collects the options.
    Options,
}

#[derive(Clone)]
pub(super) struct Frame<'a> {
    pub(super) function: &'a Function,
    pub(super) locals: Vec<Value>,
    pub(super) free: Vec<Value>,
    /// The locals that a closure may read later, which must therefore stay blind.
    pub(super) captured: Vec<bool>,
    /// For each loop that is open: the locals at each `break` and `continue` joined, and whether
    /// it is the loop over the entries.
    loops: Vec<(Option<Vec<Value>>, bool)>,
    /// What a helper returns. The other frames give options.
    pub(super) returned: Option<Option<Value>>,
}

pub(super) struct Reader<'a> {
    pub(super) module: &'a Module,
    argument: usize,
    argument_count: usize,
    pub(super) is_in_turn: bool,
    steps: u32,
    depth: u32,
    pub(super) layout: Option<Layout>,
    pub(super) by_value: Option<bool>,
    pub(super) fields: Vec<Arc<str>>,
}

impl Value {
    pub(super) fn is_fixed(&self) -> bool {
        matches!(self, Value::Fixed | Value::Argument(_))
    }

    /// Whether it knows nothing of the other entries.
    pub(super) fn is_blind(&self) -> bool {
        self.is_fixed() || matches!(self, Value::Own | Value::Entry)
    }

    pub(super) fn either(&self, other: &Value) -> Value {
        match (self, other) {
            _ if self == other => self.clone(),
            // The choice between two fixed values may be the entry's.
            _ if self.is_blind() && other.is_blind() => Value::Own,
            (Value::Row(a), Value::Row(b)) => a.either(*b).map_or(Value::Unknown, Value::Row),
            _ => Value::Unknown,
        }
    }
}

fn either(a: &[Value], b: &[Value]) -> Vec<Value> {
    a.iter().zip(b).map(|(a, b)| a.either(b)).collect()
}

impl<'a> Frame<'a> {
    pub(super) fn new(function: &'a Function, mut locals: Vec<Value>, free: Vec<Value>) -> Self {
        locals.resize(function.locals.len(), Value::Unknown);
        let captured = vec![false; locals.len()];
        Frame { function, locals, free, captured, loops: Vec::new(), returned: None }
    }

    /// The list in a variable, which this turn made.
    pub(super) fn list(&mut self, expr: &Expr) -> Option<&mut Row> {
        let ExprKind::Var(Var::Local(index)) = expr.kind else { return None };
        match &mut self.locals[index as usize] {
            Value::Row(row) if row.holder == Holder::List => Some(row),
            _ => None,
        }
    }
}

impl<'a> Reader<'a> {
    pub(super) fn new(module: &'a Module, argument: usize, argument_count: usize) -> Self {
        Reader {
            module,
            argument,
            argument_count,
            is_in_turn: false,
            steps: 0,
            depth: 0,
            layout: None,
            by_value: None,
            fields: Vec::new(),
        }
    }

    /// Runs a function that yields options, or returns them.
    pub(super) fn moves(&mut self, frame: &mut Frame<'a>) -> Option<()> {
        self.block(&frame.function.body, frame)
    }

    /// Code past a jump is run too, which can only add to what the values may be.
    pub(super) fn block(&mut self, block: &'a [Stmt], frame: &mut Frame<'a>) -> Option<()> {
        self.steps += block.len() as u32;
        (self.steps < MOST_STEPS && self.depth < DEEPEST).then_some(())?;
        self.depth += 1;
        let read = block.iter().try_for_each(|stmt| deep(|| self.statement(stmt, frame)));
        self.depth -= 1;
        read
    }

    fn statement(&mut self, stmt: &'a Stmt, frame: &mut Frame<'a>) -> Option<()> {
        match &stmt.kind {
            StmtKind::Expr(expr) => self.effect(expr, frame).map(drop),
            StmtKind::Assign { targets, value } => {
                let value = match self.is_collector(value) {
                    true => Value::Options,
                    false => self.effect(value, frame)?,
                };
                (targets.len() == 1 || value.is_blind()).then_some(())?;
                targets.iter().try_for_each(|target| self.assign(target, &value, frame))
            }
            StmtKind::Update { target, op, value } => self.update(target, *op, value, frame),
            StmtKind::Delete(target) => self.replace(target, Middle::Nothing, frame),
            StmtKind::If { test, then, otherwise } => {
                self.blind(test, frame)?;
                let before = frame.locals.clone();
                self.block(then, frame)?;
                let after = std::mem::replace(&mut frame.locals, before);
                self.block(otherwise, frame)?;
                frame.locals = either(&frame.locals, &after);
                Some(())
            }
            StmtKind::While { test, body, otherwise } => {
                self.repeat(body, otherwise, frame, |this, frame| this.blind(test, frame).map(drop))
            }
            StmtKind::For { target, iterable, body, otherwise } => {
                if !self.is_in_turn
                    && let Some(bound) = self.entry_loop(iterable, frame)
                {
                    self.turn(target, &bound, body, frame)?;
                    return self.block(otherwise, frame);
                }
                let is_frozen = matches!(iterable.kind, ExprKind::Var(Var::Global(_)));
                let item = match self.blind(iterable, frame)?.is_fixed() || is_frozen {
                    true => Value::Fixed,
                    false => Value::Own,
                };
                self.repeat(body, otherwise, frame, |this, frame| this.assign(target, &item, frame))
            }
            StmtKind::Break | StmtKind::Continue => {
                let (jumped, is_over_entries) = frame.loops.last_mut()?;
                *jumped = Some(either(jumped.as_ref().unwrap_or(&frame.locals), &frame.locals));
                // To stop there would let this entry take the later ones' moves away.
                (!*is_over_entries || matches!(stmt.kind, StmtKind::Continue)).then_some(())
            }
            StmtKind::Return(_) if frame.loops.iter().any(|(_, is_over)| *is_over) => None,
            StmtKind::Return(value) => match (frame.returned.clone(), value) {
                (None, None) => Some(()),
                (None, Some(value)) => self.options(value, frame),
                (Some(so_far), value) => {
                    let value = self.take(value.as_ref()?, frame)?;
                    frame.returned = Some(Some(so_far.as_ref().unwrap_or(&value).either(&value)));
                    Some(())
                }
            },
            StmtKind::Yield(value) => self.option(value, frame),
            StmtKind::YieldFrom(value) => self.options(value, frame),
            // The entry's own game raises it too.
            StmtKind::Raise { .. } => Some(()),
            StmtKind::Try { .. } => None,
        }
    }

    /// A loop within a turn, or around all of them. `begin` comes before each round.
    fn repeat(
        &mut self,
        body: &'a [Stmt],
        otherwise: &'a [Stmt],
        frame: &mut Frame<'a>,
        begin: impl Fn(&mut Self, &mut Frame<'a>) -> Option<()>,
    ) -> Option<()> {
        loop {
            let before = (frame.locals.clone(), frame.captured.clone());
            begin(self, frame)?;
            frame.loops.push((Some(frame.locals.clone()), false));
            self.block(body, frame)?;
            let jumped = frame.loops.pop()?.0?;
            frame.locals = either(&either(&frame.locals, &jumped), &before.0);
            if frame.locals == before.0 && frame.captured == before.1 {
                self.block(otherwise, frame)?;
                frame.locals = either(&frame.locals, &before.0);
                return Some(());
            }
        }
    }

    /// One turn of the loop over the entries, which stands for them all.
    pub(super) fn turn(
        &mut self,
        target: &'a Target,
        bound: &[Value],
        body: &'a [Stmt],
        frame: &mut Frame<'a>,
    ) -> Option<()> {
        let by_value = bound == [Value::Entry];
        (*self.by_value.get_or_insert(by_value) == by_value).then_some(())?;
        for value in &mut frame.locals {
            if let Value::Row(Row { holder: holder @ Holder::List, .. }) = value {
                *holder = Holder::SharedList;
            }
        }
        let assigned = nodes(body).chain(Node::Target(target).descendants());
        for var in assigned.filter_map(|node| node.assigned()) {
            let Var::Local(index) = var else { return None };
            frame.locals[index as usize] = Value::Unknown;
        }
        let before = frame.locals.clone();
        self.is_in_turn = true;
        match (target, bound) {
            (_, [only]) => self.assign(target, only, frame)?,
            (Target::Unpack { targets, star: None, .. }, _) if targets.len() == bound.len() => {
                targets.iter().zip(bound).try_for_each(|(to, it)| self.assign(to, it, frame))?;
            }
            _ => return None,
        }
        frame.loops.push((None, true));
        self.block(body, frame)?;
        frame.loops.pop();
        (self.is_in_turn, frame.locals) = (false, before);
        Some(())
    }

    pub(super) fn assign(
        &mut self,
        target: &'a Target,
        value: &Value,
        frame: &mut Frame<'a>,
    ) -> Option<()> {
        match target {
            Target::Var(var) => {
                let Var::Local(index) = *var else { return None };
                let index = index as usize;
                (value.is_blind() || !frame.captured[index]).then_some(())?;
                if *value == Value::Entry && self.fields.is_empty() {
                    self.fields = vec![frame.function.locals[index].clone()];
                }
                // One turn could change it, and the next would see that.
                let is_shared = *value == Value::Own && !self.is_in_turn;
                frame.locals[index] = if is_shared { Value::Unknown } else { value.clone() };
                Some(())
            }
            _ if !value.is_blind() => None,
            Target::Unpack { targets, star, .. } => {
                let name = |target: &Target| match target {
                    Target::Var(Var::Local(index)) => {
                        Some(frame.function.locals[*index as usize].clone())
                    }
                    _ => None,
                };
                if let (Value::Entry, None, 2..) = (value, star, targets.len())
                    && let Some(names) = targets.iter().map(name).collect()
                {
                    self.fields = names;
                }
                let item =
                    if value.is_fixed() && star.is_none() { Value::Fixed } else { Value::Own };
                targets.iter().try_for_each(|target| self.assign(target, &item, frame))
            }
            Target::Index { .. } => self.replace(target, Middle::One, frame),
            Target::Slice { .. } => self.replace(target, Middle::Any, frame),
        }
    }

    /// Puts `middle` in the entry's place, or changes something that is blind.
    fn replace(&mut self, target: &'a Target, middle: Middle, frame: &mut Frame<'a>) -> Option<()> {
        let (object, is_here) = match target {
            Target::Index { object, index } => {
                (object, self.value(index, frame)? == Value::Place(0))
            }
            Target::Slice { object, slice } => (object, self.cuts(slice, frame) == Some((1, 2))),
            _ => return None,
        };
        if let Some(row) = frame.list(object) {
            return (is_here && row.is_aligned()).then(|| row.middle = middle);
        }
        self.all_blind(Node::Target(target), frame).map(drop)
    }

    fn update(
        &mut self,
        target: &'a Target,
        op: BinaryOp,
        value: &'a Expr,
        frame: &mut Frame<'a>,
    ) -> Option<()> {
        let Target::Var(Var::Local(index)) = target else {
            self.blind(value, frame)?;
            let is_slice = matches!(target, Target::Slice { .. });
            return self.replace(target, if is_slice { Middle::Any } else { Middle::One }, frame);
        };
        let (left, right) = (frame.locals[*index as usize].clone(), self.value(value, frame)?);
        if matches!(left, Value::Row(Row { holder: Holder::SharedList, .. })) {
            return None;
        }
        let result = Self::binary(op, &left, &right, value)?;
        self.assign(target, &result, frame)
    }

    pub(super) fn option(&mut self, expr: &'a Expr, frame: &mut Frame<'a>) -> Option<()> {
        let arguments = match self.value(expr, frame)? {
            Value::Arguments(arguments) if self.argument_count > 1 => arguments,
            only => vec![only],
        };
        let Value::Row(row) = arguments.get(self.argument)? else { return None };
        let is_kept = |index| index == self.argument || arguments[index] == Value::Argument(index);
        let is_move = self.is_in_turn
            && arguments.len() == self.argument_count
            && (0..arguments.len()).all(is_kept);
        self.layout = Some(row.as_option(self.layout.take()).filter(|_| is_move)?);
        Some(())
    }
}
