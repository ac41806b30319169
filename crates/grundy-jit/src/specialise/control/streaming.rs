//! Hands moves over as they are made, where the rules first put them in a list.
//!
//! That runs the consumer early, which comes to the same as long as nothing is changed meanwhile.
//! It saves the list, and shows the loop that makes the moves, however it is spelled.

use std::sync::Arc;

use grundy_rules::tree::{
    BinaryOp, Collect, Expr, ExprKind, Function, Item, Stmt, StmtKind, Target, Var,
};

use super::calls::Args;
use super::iteration::Consumer;
use super::statements::{Frame, Scope};
use crate::runtime::Kind;
use crate::specialise::state::exits::Cause;
use crate::specialise::state::hints::Need;
use crate::specialise::state::value::{Slot, Val};
use crate::specialise::{Specialiser, Step};

/// A consumer that changes no variable, and to which the order of items is nothing.
#[derive(Clone, Copy)]
pub(crate) struct Stream<'a> {
    pub(crate) consumer: Consumer<'a>,
    /// What is streamed is the result of `moves`, which may be None but not a tuple.
    pub(crate) is_returned: bool,
    /// It reads nothing but the item, so only a list that is changed later could come too early.
    pub(crate) is_blind: bool,
}

/// How many changes the code makes, and how many lists it hands to the engine.
#[derive(Clone, Copy)]
pub(crate) struct Tally {
    changes: usize,
    sums: usize,
    is_blind: bool,
}

/// Whether some moves can be sorted with no error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kinds {
    None,
    Ints,
    TuplesOfInts,
    Mixed,
}

impl Kinds {
    pub(crate) fn with(self, option: &Val) -> Self {
        let kind = match option {
            Val::Int(_) => Kinds::Ints,
            Val::Seq(seq) if seq.kind == Kind::Tuple && seq.ints().is_some() => Kinds::TuplesOfInts,
            _ => Kinds::Mixed,
        };
        if self == Kinds::None || self == kind { kind } else { Kinds::Mixed }
    }
}

fn only_yields(body: &[Stmt]) -> bool {
    body.iter().all(|stmt| match &stmt.kind {
        StmtKind::If { then, otherwise, .. } => only_yields(then) && only_yields(otherwise),
        kind => matches!(kind, StmtKind::Yield(_) | StmtKind::Continue),
    })
}

fn is_made_here(iterable: &Expr) -> bool {
    matches!(iterable.kind, ExprKind::Call { .. } | ExprKind::Comprehension { .. })
}

/// The arguments of a call of this builtin.
fn call_of<'a>(expr: &'a Expr, builtin: &str) -> Option<&'a [Item]> {
    match &expr.kind {
        ExprKind::Call { callee, args, keywords }
            if keywords.is_empty()
                && matches!(&callee.kind, ExprKind::Builtin(name) if &**name == builtin) =>
        {
            Some(args)
        }
        _ => None,
    }
}

/// The argument of `list(...)`.
fn listed(expr: &Expr) -> Option<&Expr> {
    if let [Item { starred: false, value }] = call_of(expr, "list")? { Some(value) } else { None }
}

impl Specialiser {
    /// Calls `moves`, or a function whose result goes straight on, and streams what it gives.
    pub(in crate::specialise) fn call_streaming(
        &mut self,
        callee: Val,
        args: Args,
        stream: Stream,
    ) -> Step<()> {
        match &callee {
            Val::Function(closure) if closure.cache.is_none() && !self.is_recursive(closure) => {
                let args = self.bind(closure, args)?;
                self.inline(closure, args, Some(stream.consumer), Some(stream)).map(drop)
            }
            _ => self.call(callee, args).and_then(|items| self.stream_value(items, stream)),
        }
    }

    pub(super) fn stream_value(&mut self, items: Val, stream: Stream) -> Step<()> {
        let items = match items {
            Val::Generator(_) => items,
            _ if stream.is_returned => {
                let may_be_a_position = self.bool(self.game.may_have_sets());
                self.call_prelude("_returned_moves", vec![items, may_be_a_position])?
            }
            _ => items,
        };
        self.for_each(items, stream.consumer)
    }

    fn tally(&self, stream: Stream) -> Tally {
        Tally { changes: self.changes, sums: self.sums, is_blind: stream.is_blind }
    }

    /// Whether the consumer may have missed a change since then.
    fn has_missed_change(&self, since: Tally) -> bool {
        self.changes != since.changes && (self.sums != since.sums || !since.is_blind)
    }

    /// Tries `early`, unless that has been seen to change something, and then `in_order`.
    fn unless_changes(
        &mut self,
        stream: Stream,
        early: impl FnOnce(&mut Self) -> Step<()>,
        in_order: impl FnOnce(&mut Self) -> Step<()>,
    ) -> Step<()> {
        let (site, before) = (self.fresh("stream"), self.tally(stream));
        if self.hints.needs(site, Need::Order) {
            return in_order(self);
        }
        let result = early(self);
        if self.has_missed_change(before) {
            self.hints.require(site, Need::Order);
        }
        result
    }

    pub(super) fn stream(&mut self, items: &Expr, frame: &Frame, stream: Stream) -> Step<()> {
        let whole =
            |s: &mut Self| s.eval(items, frame).and_then(|items| s.stream_value(items, stream));
        let iterated = Stream { is_returned: false, ..stream };
        let early = |s: &mut Self| match &items.kind {
            ExprKind::IfElse { test, then, otherwise } => {
                let side = |items| move |s: &mut Self| s.stream(items, frame, stream);
                s.branch_on(test, frame, side(then), side(otherwise))
            }
            ExprKind::Binary(BinaryOp::Add, a, b) if s.is_new_list(items, frame) => {
                s.stream(a, frame, iterated).and_then(|()| s.stream(b, frame, iterated))
            }
            ExprKind::List(all) if all.iter().any(|item| item.starred) => {
                all.iter().try_for_each(|item| match item.starred {
                    true => s.stream(&item.value, frame, iterated),
                    false => s.stream_item(&item.value, frame, stream.consumer),
                })
            }
            _ if stream.is_returned && s.is_new_set(items, frame) => {
                s.stream_set(items, frame, stream)
            }
            _ if let Some([Item { starred: false, value }]) = call_of(items, "sorted")
                && stream.is_returned =>
            {
                match s.is_new_set(value, frame) {
                    true => s.stream_set(value, frame, stream),
                    false => s.stream(value, frame, iterated),
                }
                // Sorting may raise, so it must then be done after all.
                .map(|()| {
                    let may_raise = usize::from(s.kinds_of_move == Kinds::Mixed);
                    (s.changes, s.sums) = (s.changes + may_raise, s.sums + may_raise);
                })
            }
            _ if let Some(set) = listed(items)
                && stream.is_returned
                && s.is_new_set(set, frame) =>
            {
                s.stream_set(set, frame, stream)
            }
            ExprKind::Comprehension {
                kind: Collect::List | Collect::Generator,
                function,
                iterable,
            } => s.stream_comprehension(function, iterable, frame, stream.consumer),
            _ if let Some(inner) = listed(items) => s.stream(inner, frame, iterated),
            ExprKind::Call { callee, args, keywords } => {
                let (callee, args) = s.callee_and_args(callee, args, keywords, frame)?;
                s.call_streaming(callee, args, stream)
            }
            _ if let Some((slot, Kind::List)) = s.streamed(items, frame) => {
                s.body.env.remove(&slot);
                Ok(())
            }
            _ => whole(s),
        };
        self.at(&items.span, items.span, |s| s.unless_changes(stream, early, whole))
    }

    /// Where its source is a list made on the spot, that is streamed too, an item at a time.
    fn stream_comprehension(
        &mut self,
        function: &Arc<Function>,
        iterable: &Expr,
        frame: &Frame,
        consumer: Consumer,
    ) -> Step<()> {
        if !is_made_here(iterable) {
            return self
                .comprehension(function, iterable, frame)
                .and_then(|items| self.for_each(items, consumer));
        }
        let closure = self.closure(function, Vec::new(), frame);
        let one = |s: &mut Self, item| {
            s.call(closure.clone(), Args::of([Val::tuple([item])]))
                .and_then(|items| s.for_each(items, consumer))
        };
        self.stream(iterable, frame, Stream { consumer: &one, is_returned: false, is_blind: false })
    }

    /// Streams a new set, whose members are moves.
    fn stream_set(&mut self, set: &Expr, frame: &Frame, stream: Stream) -> Step<()> {
        match &set.kind {
            ExprKind::Binary(_, a, b) => [a, b].into_iter().try_for_each(|side| {
                self.at(&side.span, side.span, |s| s.stream_set(side, frame, stream))
            }),
            ExprKind::Comprehension { function, iterable, .. } => {
                let consumer = |s: &mut Self, member| s.stream_member(member, stream);
                self.stream_comprehension(function, iterable, frame, &consumer)
            }
            _ if let Some((slot, _)) = self.streamed(set, frame) => {
                self.body.env.remove(&slot);
                Ok(())
            }
            _ => call_of(set, "set")
                .into_iter()
                .flatten()
                .try_for_each(|members| self.stream_members(&members.value, frame, stream)),
        }
    }

    /// Streams items that are put in a set of moves.
    fn stream_members(&mut self, items: &Expr, frame: &Frame, stream: Stream) -> Step<()> {
        if self.is_new_set(items, frame) {
            return self.stream_set(items, frame, stream);
        }
        let consumer = |s: &mut Self, member| s.stream_member(member, stream);
        self.stream(items, frame, Stream { consumer: &consumer, is_returned: false, ..stream })
    }

    fn is_new_set(&self, expr: &Expr, frame: &Frame) -> bool {
        match &expr.kind {
            ExprKind::Binary(BinaryOp::Or, a, b) => {
                self.is_new_set(a, frame) && self.is_new_set(b, frame)
            }
            ExprKind::Comprehension { kind: Collect::Set, .. } => true,
            _ => {
                matches!(call_of(expr, "set"), Some([] | [Item { starred: false, .. }]))
                    || matches!(self.streamed(expr, frame), Some((_, Kind::Set)))
            }
        }
    }

    /// A move may come twice, so one that is put in a set need only be fit for that.
    fn stream_member(&mut self, member: Val, stream: Stream) -> Step<()> {
        let is_list = self.is_instance(&member, &Val::Builtin("list".into()))?;
        let is_hashable = self.b.not(is_list);
        self.guard(is_hashable, Cause::Failed)?;
        (stream.consumer)(self, member)
    }

    /// Each side of a conditional expression is a yield of its own.
    fn stream_item(&mut self, item: &Expr, frame: &Frame, consumer: Consumer) -> Step<()> {
        let ExprKind::IfElse { test, then, otherwise } = &item.kind else {
            return self.eval(item, frame).and_then(|item| consumer(self, item));
        };
        let side = |item| move |s: &mut Self| s.stream_item(item, frame, consumer);
        self.at(&item.span, item.span, |s| s.branch_on(test, frame, side(then), side(otherwise)))
    }

    fn is_new_list(&self, expr: &Expr, frame: &Frame) -> bool {
        match &expr.kind {
            ExprKind::Binary(BinaryOp::Add, a, b)
            | ExprKind::IfElse { then: a, otherwise: b, .. } => {
                self.is_new_list(a, frame) && self.is_new_list(b, frame)
            }
            ExprKind::List(_) | ExprKind::Comprehension { kind: Collect::List, .. } => true,
            _ => {
                listed(expr).is_some()
                    || matches!(self.streamed(expr, frame), Some((_, Kind::List)))
            }
        }
    }

    /// The variable that `expr` names, if that is a list or set whose items have been streamed.
    fn streamed(&self, expr: &Expr, frame: &Frame) -> Option<(Slot, Kind)> {
        if let ExprKind::Var(var) = expr.kind { self.streamed_var(var, frame) } else { None }
    }

    fn streamed_var(&self, var: Var, frame: &Frame) -> Option<(Slot, Kind)> {
        let Var::Local(index) = var else { return None };
        let slot = Slot(frame.site, index);
        if let Some(&Val::Streamed(_, kind)) = self.body.env.get(&slot) {
            Some((slot, kind))
        } else {
            None
        }
    }

    /// Compiles the statement, if it is one whose items can be streamed.
    pub(super) fn streaming_statement(
        &mut self,
        stmt: &StmtKind,
        scope: Scope,
    ) -> Option<Step<()>> {
        let (frame, stream) = (scope.frame, scope.stream?);
        let iterated = Stream { is_returned: false, ..stream };
        Some(match stmt {
            StmtKind::Yield(item) => self.stream_item(item, frame, stream.consumer),
            StmtKind::YieldFrom(items) => self.stream(items, frame, iterated),
            StmtKind::For { target: Target::Var(Var::Local(index)), iterable, body, otherwise }
                if otherwise.is_empty() && only_yields(body) && is_made_here(iterable) =>
            {
                return self.stream_into_loop(Slot(frame.site, *index), iterable, body, scope);
            }
            // A list that is begun on every path and may be what the function returns.
            StmtKind::Assign { targets, value }
                if let [Target::Var(Var::Local(index))] = targets[..]
                    && scope.is_outermost
                    && !self.may_stop_early
                    && !frame.is_generator
                    && (self.is_new_list(value, frame)
                        || stream.is_returned && self.is_new_set(value, frame)) =>
            {
                let (site, slot) = (self.fresh("streamed"), Slot(frame.site, index));
                (!self.hints.needs(site, Need::Order) && !self.body.env.contains_key(&slot))
                    .then_some(())?;
                self.has_streamed_list = true;
                frame.streamed.borrow_mut().push((slot, site, self.tally(stream)));
                let kind = if self.is_new_set(value, frame) { Kind::Set } else { Kind::List };
                let begun = if kind == Kind::Set {
                    self.stream_set(value, frame, stream)
                } else {
                    self.stream(value, frame, iterated)
                };
                begun.map(|()| self.set(slot, Val::Streamed(site, kind)))
            }
            StmtKind::Update { target: Target::Var(var), op: BinaryOp::Add, value }
                if let Some((_, Kind::List)) = self.streamed_var(*var, frame) =>
            {
                self.stream(value, frame, iterated)
            }
            StmtKind::Update { target: Target::Var(var), op: BinaryOp::Or, value }
                if let Some((_, Kind::Set)) = self.streamed_var(*var, frame)
                    && self.is_new_set(value, frame) =>
            {
                self.stream_set(value, frame, stream)
            }
            StmtKind::Expr(Expr { kind: ExprKind::Call { callee, args, keywords }, .. })
                if let ExprKind::Attribute { object, name } = &callee.kind
                    && let ([Item { starred: false, value }], []) = (&args[..], &keywords[..])
                    && let Some((_, kind)) = self.streamed(object, frame) =>
            {
                match (kind, &**name) {
                    (Kind::List, "append") => self.stream_item(value, frame, stream.consumer),
                    (Kind::List, "extend") => self.stream(value, frame, iterated),
                    (Kind::Set, "add") => {
                        self.stream_item(value, frame, &|s, member| s.stream_member(member, stream))
                    }
                    (Kind::Set, "update") => self.stream_members(value, frame, stream),
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    /// A loop that only yields. Its variable is set just while its body runs, so that what makes
    /// the items does not see it, and a later read of it means that this cannot be done.
    fn stream_into_loop(
        &mut self,
        variable: Slot,
        iterable: &Expr,
        body: &[Stmt],
        scope: Scope,
    ) -> Option<Step<()>> {
        let site = self.fresh("fused");
        (!self.hints.needs(site, Need::Order)).then_some(())?;
        let round = |s: &mut Self, item| {
            let outer = s.body.env.insert(variable, item);
            s.block(|s, next| s.run(body, Scope { in_loop: Some((next, next)), ..scope }))?;
            s.body.env.remove(&variable);
            s.body.env.extend(outer.map(|outer| (variable, outer)));
            Ok(())
        };
        let result = self.stream(
            iterable,
            scope.frame,
            Stream { consumer: &round, is_returned: false, is_blind: false },
        );
        Some(result.map(|()| self.set(variable, Val::Skipped(site))))
    }

    /// Code that only the interpreter runs may take items out of a list again, so no search may stop
    /// at a winning move that was streamed before it.
    pub(in crate::specialise) fn keep_lists_whole(&mut self) {
        for value in self.body.env.values().filter(|_| self.may_stop_early) {
            if let Val::Streamed(site, _) = *value {
                self.hints.require(site, Need::Order);
            }
        }
    }

    /// At a return, every streamed list must have been returned, with nothing changed since.
    pub(super) fn check_streamed(&mut self, frame: &Frame) {
        for &(slot, site, before) in frame.streamed.borrow().iter() {
            if self.body.env.contains_key(&slot) || self.has_missed_change(before) {
                self.hints.require(site, Need::Order);
            }
        }
    }
}
