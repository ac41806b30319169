//! Runs a loop's body on unknowns, to learn how each variable changes from turn to turn.
//!
//! A variable may change by a fixed step, factor or divisor, lose each prime in turn, or go down
//! through the subsets of some bits.

use grundy_model::expr::{Binary, Expr};
use grundy_model::model::{Counter, Step};

use super::algebra::{
    FALSE, TRUE, add, and, at, binary, conjuncts, less, mentions, mul, not, or, replace, sub,
};
use super::counters::has_turn;
use super::divisors;
use super::loops::Loop;
use super::runner::{Run, Runner};
use super::value::{Piece, Value};

/// One turn, with a variable of its own for each int that a turn may assign.
pub(super) struct Rehearsal {
    /// For each of those, its place among the locals, its variable and its first value.
    pub(super) unknowns: Vec<(usize, usize, Expr)>,
    /// What is known at the start of every turn, and what this one leaves.
    locals: Vec<Value>,
    pub(super) after: Vec<Value>,
    pub(super) begins: Expr,
    pub(super) leaves: Expr,
    pub(super) faults: Vec<Piece>,
}

/// What a rehearsal shows, in terms of the counter.
pub(super) struct Course {
    /// The variables at the start of a turn.
    pub(super) locals: Vec<Value>,
    /// That the turn begins, and that it leaves the loop.
    pub(super) begins: Expr,
    pub(super) leaves: Expr,
    /// That the loop has this turn, where the counter also takes others.
    pub(super) is_real: Expr,
}

impl Runner<'_> {
    pub(super) fn rehearse(&mut self, counter: &Counter, turn: &Loop) -> Run<Rehearsal> {
        let (before, faults, jumps) =
            (self.locals().clone(), self.faults.len(), self.call().jumps.len());
        self.forget(turn);
        let locals = self.locals().clone();
        let mut unknowns = Vec::new();
        for &local in &turn.assigned {
            if let Value::Int(first) = &before[local] {
                unknowns.push((local, self.fresh(), first.clone()));
                self.locals()[local] = Value::Int(Expr::Var(self.vars - 1));
            }
        }
        self.rehearsals += 1;
        self.steps.push(Step::Count(counter.clone()));
        let depth = self.steps.len();
        let begins = turn.test.map_or(Ok(TRUE), |test| self.test(test))?;
        self.turn(turn)?;
        self.rehearsals -= 1;
        let faults = self.faults.split_off(faults);
        self.steps.truncate(depth - 1);
        self.is_dead = false;
        // A later exit's steps say again that the earlier ones were not taken.
        let leaves = self.exits(jumps, depth).into_iter().fold(FALSE, |earlier, (exit, _)| {
            let known = conjuncts(not(earlier.clone()));
            or(
                earlier,
                conjuncts(exit).into_iter().filter(|test| !known.contains(test)).fold(TRUE, and),
            )
        });
        let after = std::mem::replace(self.locals(), before);
        Ok(Rehearsal { unknowns, locals, after, begins, leaves, faults })
    }

    pub(super) fn course(&mut self, counter: &Counter, turn: &Loop) -> Run<Course> {
        let rehearsal = self.rehearse(counter, turn)?;
        if let Some((course, needs)) = rehearsal.subsets(counter).filter(|_| turn.test.is_some()) {
            return self.presume(needs).map(|()| course);
        }
        let Rehearsal { unknowns, mut locals, after, begins, leaves, .. } = rehearsal;
        let varies = |expr: &Expr| {
            mentions(expr, counter.var) || unknowns.iter().any(|&(_, var, _)| mentions(expr, var))
        };
        let (turns, mut known) = (sub(Expr::Var(counter.var), counter.low.clone()), Vec::new());
        for (local, var, first) in &unknowns {
            let Value::Int(next) = &after[*local] else { continue };
            let step = sub(next.clone(), Expr::Var(*var));
            let value = match next {
                _ if !varies(&step) => add(first.clone(), mul(step, turns.clone())),
                Expr::Binary(Binary::Mul, a, b)
                    if let Some([_, factor]) =
                        [[a, b], [b, a]].into_iter().find(|[old, _]| ***old == Expr::Var(*var))
                        && !varies(factor)
                        && !matches!(**factor, Expr::Int(..2)) =>
                {
                    let power = |exponent| binary(Binary::Pow, (**factor).clone(), exponent);
                    match **factor == *first && !matches!(first, Expr::Int(_)) {
                        true => power(add(turns.clone(), TRUE)),
                        false => mul(first.clone(), power(turns.clone())),
                    }
                }
                Expr::Binary(Binary::Div, old, divisor)
                    if **old == Expr::Var(*var) && !varies(divisor) && self.manner.may_presume =>
                {
                    self.presume(less(FALSE, (**divisor).clone()))?;
                    binary(
                        Binary::Div,
                        first.clone(),
                        binary(Binary::Pow, (**divisor).clone(), turns.clone()),
                    )
                }
                _ => continue,
            };
            locals[*local] = Value::Int(value.clone());
            known.push((*var, value));
        }
        let settled = |expr: &Expr, known: &[(usize, Expr)]| {
            replace(expr, &|var| {
                known.iter().find(|(v, _)| *v == var).map(|(_, value)| value.clone())
            })
        };
        for (local, var, first) in &unknowns {
            if let Value::Int(next) = &after[*local]
                && let Some((value, needs)) =
                    divisors::rough_part(&Expr::Var(*var), first, &settled(next, &known), counter)
            {
                // Division by each number in turn never ends from 0.
                let at_first = settled(&begins, &[&known[..], &[(*var, first.clone())]].concat());
                let is_entered =
                    and(has_turn(counter, &counter.low), at(&at_first, counter.var, &counter.low));
                if unknowns.iter().any(|&(_, var, _)| mentions(&is_entered, var)) {
                    continue;
                }
                self.presume(and(needs, or(not(is_entered), less(FALSE, first.clone()))))?;
                locals[*local] = Value::Int(value.clone());
                known.push((*var, value));
            }
        }
        let (begins, leaves) = (settled(&begins, &known), settled(&leaves, &known));
        match unknowns.iter().find(|&&(_, var, _)| mentions(&begins, var) || mentions(&leaves, var))
        {
            Some(&(local, ..)) if let Value::Unknown(construct) = &locals[local] => {
                self.refuse(&**construct)
            }
            _ => Ok(Course { locals, begins, leaves, is_real: TRUE }),
        }
    }
}

impl Rehearsal {
    /// A loop that goes on by `s = (s - 1) & mask` until s is 0, and what must hold of it. It is read
    /// as one that counts down to 0, and passes over each number with a bit outside the mask.
    fn subsets(&self, counter: &Counter) -> Option<(Course, Expr)> {
        let varies = |expr: &Expr| self.unknowns.iter().any(|&(_, var, _)| mentions(expr, var));
        self.unknowns.iter().find_map(|(local, var, first)| {
            let (s, next) = (Expr::Var(*var), self.after[*local].as_int()?);
            let Expr::Binary(Binary::BitAnd, a, b) = next else { return None };
            let [_, mask] = [[&**a, &**b], [&**b, &**a]]
                .into_iter()
                .find(|[a, _]| **a == sub(s.clone(), TRUE))?;
            let top = match first {
                _ if varies(mask) => return None,
                _ if first == mask => mask.clone(),
                _ if *first == at(next, *var, mask) => {
                    binary(Binary::Max, sub(mask.clone(), TRUE), FALSE)
                }
                _ => return None,
            };
            let value = sub(top, sub(Expr::Var(counter.var), counter.low.clone()));
            // Only a test for 0 goes the same way at the numbers that are passed over.
            let goes_on = |test: Expr| match test {
                _ if !varies(&test) => Some(test),
                _ => [s.clone().truth(), less(FALSE, s.clone()), not(less(s.clone(), TRUE))]
                    .contains(&test)
                    .then(|| less(FALSE, value.clone())),
            };
            let (begins, stays) =
                (goes_on(self.begins.clone())?, goes_on(not(self.leaves.clone()))?);
            let is_real = binary(
                Binary::Equal,
                binary(Binary::BitAnd, value.clone(), mask.clone()),
                value.clone(),
            );
            let mut locals = self.locals.clone();
            locals[*local] = Value::Int(value);
            Some((
                Course { locals, begins, leaves: not(stays), is_real },
                not(less(mask.clone(), FALSE)),
            ))
        })
    }
}
