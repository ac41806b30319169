//! Loops: unrolled where their items are known, and else run once under a counter.
//!
//! A `rehearsal` first shows what each variable holds at each turn, and when the loop is left. It may be
//! left on a test that, once true, stays true, or on one that `divisors` has a closed form for.

use grundy_model::expr::{Binary, Expr};
use grundy_model::model::{Counter, Step};
use grundy_rules::tree::{self, ExprKind, Stmt, Target, Var};

use super::algebra::{
    FALSE, TRUE, add, and, at, binary, conjuncts, mentions, not, or, replace, sub,
};
use super::counters::{end, has_turn};
use super::divisors;
use super::rehearsal::Course;
use super::runner::{Jump, JumpKind, Run, Runner};
use super::value::{Piece, Value};
use crate::tree::{Node, nodes};

const MOST_UNROLLED: usize = 1 << 9;
/// After a loop, a variable with a longer formula is not known.
const LARGEST_RECALLED: usize = 1 << 8;

#[derive(Clone)]
pub(super) struct Loop<'a> {
    pub(super) target: Option<(&'a Target, Value)>,
    pub(super) test: Option<&'a tree::Expr>,
    pub(super) body: &'a [Stmt],
    /// The variables that a turn may assign.
    pub(super) assigned: Vec<usize>,
}

fn assigned<'a>(head: Node<'a>, body: &'a [Stmt]) -> Vec<usize> {
    let vars = head.descendants().chain(nodes(body)).filter_map(Node::assigned);
    let mut locals: Vec<usize> = vars
        .filter_map(|var| if let Var::Local(local) = var { Some(local as usize) } else { None })
        .collect();
    locals.sort_unstable();
    locals.dedup();
    locals
}

impl Runner<'_> {
    pub(super) fn for_loop(
        &mut self,
        target: &Target,
        iterable: &tree::Expr,
        body: &[Stmt],
        otherwise: &[Stmt],
    ) -> Run<()> {
        let (span, assigned) = (self.span, assigned(Node::Target(target), body));
        let items = self.expr(iterable)?;
        if items.is_lazy() && self.call().shared.iter().any(|local| assigned.contains(local)) {
            return self.refuse("a generator whose variables change while it runs");
        }
        let (pieces, is_loose) = self.pieces(&items)?;
        let is_counted = pieces.iter().any(|piece| piece.counters().next().is_some());
        let turn = |piece: &Piece| Loop {
            target: Some((target, piece.value.clone())),
            test: None,
            body,
            assigned: assigned.clone(),
        };
        self.span = span;
        if !is_loose && !is_counted {
            let unrolled = |this: &mut Self| {
                for piece in &pieces {
                    let test = Self::condition(&piece.steps, 0).unwrap_or(TRUE);
                    this.where_holds(test, &mut |this| this.turn(&turn(piece)))?;
                }
                this.block(otherwise)
            };
            return self.landing(JumpKind::Break, unrolled).map(drop);
        }
        match &pieces[..] {
            [only]
                if !is_loose
                    && let [tests @ .., Step::Count(counter)] = &only.steps[..]
                    && let Some(test) = Self::condition(tests, 0) =>
            {
                let mut side = |this: &mut Self, holds| {
                    let finishes = if holds {
                        this.counted(counter.clone(), &turn(only))?
                    } else {
                        Some(TRUE)
                    };
                    this.finish(finishes, otherwise).map(|()| Value::None)
                };
                if self.is_dead { Ok(()) } else { self.branch(test, &mut side).map(drop) }
            }
            _ if !otherwise.is_empty() => self.refuse("a long loop with an `else`"),
            [only] if !is_loose && self.until_past(only, &turn(only))? => Ok(()),
            _ => pieces.iter().try_for_each(|piece| self.unordered(piece, is_loose, &turn(piece))),
        }
    }

    pub(super) fn while_loop(
        &mut self,
        test: &tree::Expr,
        body: &[Stmt],
        otherwise: &[Stmt],
    ) -> Run<()> {
        let (span, assigned) = (self.span, assigned(Node::Expr(test), body));
        let turn = Loop { target: None, test: Some(test), body, assigned };
        let is_literal = matches!(test.kind, ExprKind::Bool(_) | ExprKind::Int(_));
        if Node::Expr(test).descendants().any(|node| node.assigned().is_some()) {
            return self.refuse("an assignment in a loop's test");
        }
        let run = |this: &mut Self| {
            for _ in 0..MOST_UNROLLED {
                match this.test(test)? {
                    _ if this.is_dead => return Ok(()),
                    Expr::Int(0) => return this.block(otherwise),
                    Expr::Int(_) if !is_literal => this.turn(&turn)?,
                    _ => break,
                }
            }
            this.span = span;
            if this.factor(&turn)? {
                return this.block(otherwise);
            }
            let counter = Counter { var: this.fresh(), low: FALSE, high: None, within: Vec::new() };
            this.counted(counter, &turn).and_then(|finishes| this.finish(finishes, otherwise))
        };
        self.landing(JumpKind::Break, run).map(drop)
    }

    /// Runs a long loop's `else`, where it made no `break`.
    fn finish(&mut self, finishes: Option<Expr>, otherwise: &[Stmt]) -> Run<()> {
        match finishes {
            _ if otherwise.is_empty() => Ok(()),
            Some(test) => self.where_holds(test, &mut |this| this.block(otherwise)),
            None => self.refuse("a long loop with an `else`"),
        }
    }

    fn where_holds(&mut self, test: Expr, work: &mut dyn FnMut(&mut Self) -> Run<()>) -> Run<()> {
        let mut side = |this: &mut Self, holds: bool| {
            if holds { work(this) } else { Ok(()) }.map(|()| Value::None)
        };
        if self.is_dead { Ok(()) } else { self.branch(test, &mut side).map(drop) }
    }

    pub(super) fn turn(&mut self, turn: &Loop) -> Run<()> {
        if let Some((target, item)) = &turn.target {
            self.assign(target, item.clone())?;
        }
        self.landing(JumpKind::Continue, |this| this.block(turn.body)).map(drop)
    }

    /// What an earlier turn may have left in a variable is not known. A list that is only added to
    /// stays the same list.
    pub(super) fn forget(&mut self, turn: &Loop) {
        let (names, body) = (self.call().closure.function.clone(), turn.body);
        let is_rebound = |local: usize| {
            let is_it = |node: &Node| node.assigned() == Some(Var::Local(local as u32));
            let updates = |node: &Node| matches!(node, Node::Stmt(Stmt { kind: tree::StmtKind::Update { target, .. }, .. }) if is_it(&Node::Target(target)));
            turn.target.as_ref().is_some_and(|(target, _)| {
                Node::Target(target).descendants().any(|node| is_it(&node))
            }) || nodes(body).filter(is_it).count() > nodes(body).filter(updates).count()
        };
        for &local in &turn.assigned {
            if !matches!(self.locals()[local], Value::Many(_)) || is_rebound(local) {
                let name = &names.locals[local];
                self.locals()[local] = Value::unknown(format!(
                    "a loop that carries `{name}` from one turn to the next"
                ));
            }
        }
    }

    /// Turns that know nothing of each other.
    pub(super) fn unordered(&mut self, piece: &Piece, is_loose: bool, turn: &Loop) -> Run<()> {
        let (depth, jumps, span) = (self.steps.len(), self.call().jumps.len(), self.span);
        self.forget(turn);
        let before = self.locals().clone();
        self.steps.extend(piece.steps.iter().cloned());
        self.loose += usize::from(is_loose);
        self.turn(turn)?;
        self.loose -= usize::from(is_loose);
        self.steps.truncate(depth);
        (self.is_dead, self.span) = (false, span);
        *self.locals() = before;
        if self.call().jumps.len() > jumps {
            self.refuse("a loop that is left at a turn of no known place")
        } else {
            Ok(())
        }
    }

    /// Gives the test that it is not left early, if that is known.
    fn counted(&mut self, mut counter: Counter, turn: &Loop) -> Run<Option<Expr>> {
        let (depth, jumps, span) = (self.steps.len(), self.call().jumps.len(), self.span);
        let Course { locals, begins, leaves, is_real } = self.course(&counter, turn)?;
        self.span = span;
        let is_entered = has_turn(&counter, &counter.low);
        self.bound(&mut counter, begins, is_entered)?;
        if let Some(is_found) = self.finds_power(&leaves, &counter)? {
            return self.search(counter, locals, is_found, turn).map(Some);
        }
        let mut until_left = Counter { within: Vec::new(), high: None, ..counter.clone() };
        self.bound(&mut until_left, not(leaves.clone()), has_turn(&counter, &counter.low))?;
        let (var, bounds) = (counter.var, counter.clone());
        if leaves != FALSE {
            // The turn that leaves is begun too.
            let before =
                |test: &Expr| replace(test, &|v| (v == var).then(|| sub(Expr::Var(var), TRUE)));
            let is_first = binary(Binary::AtMost, Expr::Var(var), counter.low.clone());
            let last = until_left
                .high
                .clone()
                .map(|high| binary(Binary::Max, counter.low.clone(), add(high, TRUE)));
            counter.high =
                [counter.high, last].into_iter().flatten().reduce(|a, b| binary(Binary::Min, a, b));
            counter
                .within
                .extend(until_left.within.iter().map(|test| or(is_first.clone(), before(test))));
        }
        if counter.high.is_none() && !counter.within.iter().any(|test| mentions(test, var)) {
            return self.refuse("a loop that may never end");
        }
        self.forget(turn);
        let after = std::mem::replace(self.locals(), locals.clone());
        self.steps.push(Step::Count(counter));
        self.assume(is_real);
        turn.test.map(|test| self.test(test)).transpose()?;
        self.turn(turn)?;
        self.steps.truncate(depth);
        (self.is_dead, self.span) = (false, span);
        *self.locals() = after;
        let exits = self.exits(jumps, depth + 1);
        let exit = end(&until_left).filter(|_| leaves != FALSE);
        let is_left = if leaves == FALSE {
            Some(FALSE)
        } else {
            exit.as_ref().map(|exit| has_turn(&bounds, exit))
        };
        if let Some(is_left) = &is_left {
            let mut side = |this: &mut Self, is_left| {
                match exit.as_ref().filter(|_| is_left) {
                    Some(exit) => this.leave(&exits, turn, var, exit),
                    None => {
                        end(&bounds).map_or(Ok(()), |end| this.recall(&locals, turn, var, &end))
                    }
                }
                .map(|()| Value::None)
            };
            let returns_an_int =
                |(_, jump): &(_, Jump)| matches!(jump.value, Value::Int(_) | Value::Tuple(_));
            if exits.iter().all(|exit| exit.1.kind == JumpKind::Break || returns_an_int(exit)) {
                return self.branch(is_left.clone(), &mut side).map(|_| Some(not(is_left.clone())));
            }
        }
        let Some((_, first)) = exits.iter().find(|(_, jump)| jump.kind == JumpKind::Return) else {
            return Ok(None);
        };
        let is_same = |value: &Value| match (value, &first.value) {
            (Value::Many(a), Value::Many(b)) => {
                std::rc::Rc::ptr_eq(a, b) && a.made_in.len() <= depth
            }
            (Value::None, Value::None) => true,
            _ => false,
        };
        if !bounds.within.is_empty()
            || !exits.iter().all(|(_, jump)| jump.kind == JumpKind::Return && is_same(&jump.value))
        {
            return self.refuse("a `return` from within a long loop");
        }
        // If any turn returns, the last one would, or is past the one that a closed form names.
        let is_named = conjuncts(not(leaves.clone()))
            .iter()
            .any(|test| divisors::bound(test, &bounds).is_some());
        let returns = bounds.high.map_or(TRUE, |high| {
            let returns =
                if is_named { not(has_turn(&until_left, &high)) } else { at(&leaves, var, &high) };
            and(binary(Binary::AtMost, bounds.low, high), returns)
        });
        self.where_holds(returns, &mut |this| this.jump(JumpKind::Return, first.value.clone()))?;
        Ok(Some(TRUE))
    }

    /// Takes the jumps after the first few, each with the test of its steps past `depth`.
    pub(super) fn exits(&mut self, earlier: usize, depth: usize) -> Vec<(Expr, Jump)> {
        let exit = |jump: Jump| {
            (Self::condition(&jump.steps, depth).expect("a loop settles the jumps out of it"), jump)
        };
        self.call().jumps.split_off(earlier).into_iter().map(exit).collect()
    }

    /// Takes the first of the exits whose test holds at this turn, as one does.
    pub(super) fn leave(
        &mut self,
        exits: &[(Expr, Jump)],
        turn: &Loop,
        var: usize,
        exit: &Expr,
    ) -> Run<()> {
        let Some(((test, jump), later)) = exits.split_first() else { return Ok(()) };
        let mut side = |this: &mut Self, holds: bool| {
            match jump.kind {
                _ if !holds => this.leave(later, turn, var, exit),
                JumpKind::Return => this.jump(JumpKind::Return, jump.value.at(var, exit)),
                _ => this.recall(&jump.locals, turn, var, exit),
            }
            .map(|()| Value::None)
        };
        self.branch(if later.is_empty() { TRUE } else { at(test, var, exit) }, &mut side).map(drop)
    }

    /// Gives the ints that a loop assigns the values that they have at one turn.
    pub(super) fn recall(
        &mut self,
        locals: &[Value],
        turn: &Loop,
        var: usize,
        last: &Expr,
    ) -> Run<()> {
        for &local in &turn.assigned {
            let Value::Int(mut int) = locals[local].at(var, last) else { continue };
            if let Some((rest, needs)) = divisors::last_rough_part(&int) {
                self.presume(needs)?;
                int = rest;
            }
            if int.size() <= LARGEST_RECALLED && !divisors::has_placeholder(&int) {
                self.locals()[local] = Value::Int(int);
            }
        }
        Ok(())
    }
}
