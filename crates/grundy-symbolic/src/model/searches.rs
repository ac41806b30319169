//! Searches through long loops, which are read only where a closed form says whether they succeed.

use grundy_model::expr::{Binary, Expr};
use grundy_model::model::{Counter, Step};
use grundy_rules::tree::{ExprKind, Stmt, StmtKind};

use super::algebra::{FALSE, TRUE, and, at, binary, conjuncts, less, mentions, not, or};
use super::counters::has_turn;
use super::divisors::{self, first_turn};
use super::loops::Loop;
use super::runner::{Run, Runner};
use super::value::{Piece, Value};
use crate::tree::Node;

impl Runner<'_> {
    /// That some item passes the test.
    pub(super) fn some(
        &mut self,
        value: &Value,
        test: &mut dyn FnMut(&mut Self, &Value) -> Run<Expr>,
    ) -> Run<Expr> {
        let mut any = FALSE;
        for Piece { steps, value, .. } in self.peek(value)?.0 {
            let passes = test(self, &value)?;
            let holds = match (&steps[..], Self::condition(&steps, 0)) {
                (_, Some(tests)) => Some(and(tests, passes)),
                ([Step::Count(counter), ..], _) if let Some(tests) = Self::condition(&steps, 1) => {
                    self.some_turn(counter, tests, passes)?
                }
                _ => None,
            };
            let holds = holds.ok_or_else(|| self.obstacle("a search through a long loop"))?;
            any = self.sized(or(any, holds))?;
        }
        Ok(any)
    }

    /// That both tests hold at some turn.
    fn some_turn(&mut self, counter: &Counter, tests: Expr, passes: Expr) -> Run<Option<Expr>> {
        let (Counter { var, low, high: Some(high), .. }, []) = (counter, &counter.within[..])
        else {
            return Ok(None);
        };
        let (both, is_empty) = (and(tests, passes.clone()), less(high.clone(), low.clone()));
        if let Some((turn, needs)) = first_turn(&both, counter) {
            self.presume(or(is_empty.clone(), needs))?;
            return Ok(Some(and(not(is_empty), not(less(high.clone(), turn)))));
        }
        // Only the first turn need be tried, or the one that an equation names.
        let turn = match &passes {
            _ if matches!(both, Expr::Int(_)) => low,
            Expr::Binary(Binary::Equal, a, b) if **b == Expr::Var(*var) && !mentions(a, *var) => a,
            _ => return self.finds_power(&both, counter),
        };
        let is_there =
            and(binary(Binary::AtMost, low.clone(), turn.clone()), has_turn(counter, turn));
        Ok(Some(and(is_there, at(&both, *var, turn))))
    }

    /// That the test holds at some turn, if it seeks a square or a higher power that divides a number.
    /// The loop is presumed to try each power up to the number.
    pub(super) fn finds_power(&mut self, test: &Expr, counter: &Counter) -> Run<Option<Expr>> {
        let Some([is_found, fits, needs]) = divisors::power_trial(test, counter) else {
            return Ok(None);
        };
        let is_entered = has_turn(counter, &counter.low);
        self.presume(or(not(is_entered.clone()), needs))?;
        let all = Counter { high: None, within: vec![fits], ..counter.clone() };
        let is_tried = or(not(is_entered.clone()), has_turn(counter, &Expr::Var(counter.var)));
        self.presume_in(&[Step::Count(all)], is_tried)?;
        Ok(Some(and(is_entered, is_found)))
    }

    /// Runs a loop that is left early where `is_left` holds, at a turn that is not known. Gives the
    /// test that it is not.
    pub(super) fn search(
        &mut self,
        counter: Counter,
        locals: Vec<Value>,
        is_left: Expr,
        turn: &Loop,
    ) -> Run<Expr> {
        let (depth, jumps, faults, span) =
            (self.steps.len(), self.call().jumps.len(), self.faults.len(), self.span);
        let (var, last, mut taken) = (counter.var, divisors::some_turn(&counter), counter.clone());
        taken.within.push(less(Expr::Var(var), last.clone()));
        self.forget(turn);
        let after = std::mem::replace(self.locals(), locals.clone());
        self.steps.push(Step::Count(taken));
        turn.test.map(|test| self.test(test)).transpose()?;
        self.turn(turn)?;
        self.steps.truncate(depth);
        (self.is_dead, self.span) = (false, span);
        *self.locals() = after;
        // A move of such a loop is refused, but its faults may be taken to come at any turn.
        for fault in &mut self.faults[faults..] {
            fault.steps[depth] = Step::Count(counter.clone());
        }
        let exits = self.exits(jumps, depth + 1);
        let is_fixed = |value: &Value| match value {
            Value::Int(int) => !mentions(int, var),
            other => matches!(other, Value::None),
        };
        if !matches!(&exits[..], [(_, only)] if is_fixed(&only.value)) {
            return self.refuse("a search through a long loop");
        }
        self.branch(is_left.clone(), &mut |this, is_left| {
            match is_left {
                true => this.leave(&exits, turn, var, &last),
                false => this.recall(&locals, turn, var, &last),
            }
            .map(|()| Value::None)
        })?;
        Ok(not(is_left))
    }

    /// Runs a loop over some of a range's items, if it begins by leaving on a test that stays true once
    /// it is. The range may then as well end there. Says whether it did.
    pub(super) fn until_past(&mut self, items: &Piece, turn: &Loop) -> Run<bool> {
        let ([Step::Count(counter), tests @ ..], [first, body @ ..], Some((target, item))) =
            (&items.steps[..], turn.body, &turn.target)
        else {
            return Ok(false);
        };
        let StmtKind::If { test, then, otherwise } = &first.kind else { return Ok(false) };
        let may_act = |node: Node| matches!(node, Node::Expr(expr) if matches!(expr.kind, ExprKind::Call { .. } | ExprKind::Walrus { .. }));
        if !matches!((&then[..], &otherwise[..]), ([Stmt { kind: StmtKind::Break, .. }], []))
            || items.counters().count() > 1
            || Node::Expr(test).descendants().any(may_act)
        {
            return Ok(false);
        }
        self.forget(turn);
        let (before, mut counter) = (self.locals().clone(), counter.clone());
        let depth = self.steps.len();
        self.steps.push(Step::Count(counter.clone()));
        self.assign(target, item.clone())?;
        let stays = not(self.test(test)?);
        self.steps.truncate(depth);
        *self.locals() = before;
        // A test of divisors is true only now and then.
        let is_fleeting =
            |test: &Expr| mentions(test, counter.var) && divisors::bound(test, &counter).is_some();
        if conjuncts(stays.clone()).iter().any(is_fleeting) {
            return Ok(false);
        }
        self.bound(&mut counter, stays, TRUE)?;
        let steps = [&[Step::Count(counter)], tests].concat();
        self.unordered(&Piece { steps, ..items.clone() }, false, &Loop { body, ..turn.clone() })?;
        Ok(true)
    }
}
