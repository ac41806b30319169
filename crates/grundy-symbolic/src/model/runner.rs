//! The state of a run over unknown arguments.
//!
//! Both sides of a choice are run, each under its test, and their variables are then merged. The
//! body of a long loop is run once, under a counter. Whatever is made notes the steps around it.

use std::rc::Rc;

use grundy_core::{Budget, Work};
use grundy_model::expr::Expr;
use grundy_model::model::{Obstacle, Step};
use grundy_rules::Module;
use grundy_rules::tree::Span;
use rustc_hash::FxHashMap;

use super::algebra::{FALSE, TRUE, and, choice, conjuncts, not};
use super::value::{Closure, Kind, Many, Order, Piece, Value, counters};

/// In steps copied and nodes visited.
const MOST_WORK: usize = 1 << 21;
const STEP_WORK: Work = Work(50);
const LARGEST_EXPRESSION: usize = 1 << 11;

pub(super) const TOO_MANY_CASES: &str = "too many cases";

pub(super) type Run<T> = Result<T, Obstacle>;

pub(super) struct Runner<'a> {
    pub(super) module: &'a Module,
    pub(super) budget: &'a Budget,
    /// The globals that are unknown, each with its variable.
    pub(super) constants: Vec<(u32, usize)>,
    /// The loops and tests around what is being run.
    pub(super) steps: Vec<Step>,
    /// No position comes here.
    pub(super) is_dead: bool,
    /// The variables of every call so far, as a function may outlive its maker.
    pub(super) frames: Vec<Vec<Value>>,
    pub(super) calls: Vec<Call>,
    pub(super) faults: Vec<Piece>,
    /// The module's objects that have been read.
    pub(super) objects: FxHashMap<usize, Value>,
    /// As [`Model::limits`](grundy_model::model::Model::limits).
    pub(super) limits: Vec<i64>,
    pub(super) vars: usize,
    /// How many loops around it take their items in no known order, and how many are rehearsals.
    pub(super) loose: usize,
    pub(super) rehearsals: usize,
    pub(super) span: Span,
    pub(super) work: usize,
    pub(super) manner: Manner,
}

#[derive(Clone, Copy)]
pub(super) struct Manner {
    /// Whether the model may rest on guesses, and have faults where those are wrong. Only a reader
    /// that rules out every fault can use such a model.
    pub(super) may_presume: bool,
    /// Whether it reads sieves and floats, which are as it reads them only up to some size.
    pub(super) has_limits: bool,
    /// A range of up to so many known items is written out.
    pub(super) longest_listed: i64,
}

pub(super) struct Call {
    pub(super) closure: Rc<Closure>,
    pub(super) frame: usize,
    pub(super) yields: Rc<Many>,
    /// The jumps that have not landed yet.
    pub(super) jumps: Vec<Jump>,
    /// The variables that its inner functions have captured.
    pub(super) shared: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum JumpKind {
    Continue,
    Break,
    Return,
}

pub(super) struct Jump {
    pub(super) kind: JumpKind,
    pub(super) steps: Vec<Step>,
    pub(super) locals: Vec<Value>,
    pub(super) value: Value,
}

impl Runner<'_> {
    pub(super) fn obstacle(&self, construct: impl Into<String>) -> Obstacle {
        Obstacle { line: crate::tree::line(self.module, self.span), construct: construct.into() }
    }

    pub(super) fn refuse<T>(&self, construct: impl Into<String>) -> Run<T> {
        Err(self.obstacle(construct))
    }

    pub(super) fn spend(&mut self, work: usize) -> Run<()> {
        self.work += work;
        if self.work > MOST_WORK || self.budget.spend(STEP_WORK * work as u64).is_err() {
            self.refuse(TOO_MANY_CASES)
        } else {
            Ok(())
        }
    }

    pub(super) fn sized(&mut self, expr: Expr) -> Run<Expr> {
        let size = expr.size();
        self.spend(if size > LARGEST_EXPRESSION { MOST_WORK } else { size }).map(|()| expr)
    }

    pub(super) fn fresh(&mut self) -> usize {
        self.vars += 1;
        self.vars - 1
    }

    pub(super) fn call(&mut self) -> &mut Call {
        self.calls.last_mut().expect("statements run within a call")
    }

    pub(super) fn locals(&mut self) -> &mut Vec<Value> {
        let frame = self.call().frame;
        &mut self.frames[frame]
    }

    /// Goes on only where `test` holds.
    pub(super) fn assume(&mut self, test: Expr) {
        for test in conjuncts(test.truth()) {
            self.is_dead |= test == FALSE || self.steps.contains(&Step::Test(not(test.clone())));
            if !self.steps.contains(&Step::Test(test.clone())) {
                self.steps.push(Step::Test(test));
            }
        }
    }

    /// Notes that the rules may fail where `test` holds.
    pub(super) fn fault_if(&mut self, test: Expr) -> Run<()> {
        let (depth, was_dead) = (self.steps.len(), self.is_dead);
        self.assume(test);
        if !self.is_dead {
            let fault = self.piece(Value::None)?;
            self.faults.push(fault);
        }
        self.steps.truncate(depth);
        self.is_dead = was_dead;
        Ok(())
    }

    /// Notes that what follows is read rightly only where `test` holds.
    pub(super) fn presume(&mut self, test: Expr) -> Run<()> {
        self.presume_in(&[], test)
    }

    /// As [`Runner::presume`], at every turn of some further steps.
    pub(super) fn presume_in(&mut self, steps: &[Step], test: Expr) -> Run<()> {
        if !self.manner.may_presume {
            return self.refuse("a search through a long loop");
        }
        let depth = self.steps.len();
        self.steps.extend(steps.iter().cloned());
        let noted = self.fault_if(not(test));
        self.steps.truncate(depth);
        noted
    }

    pub(super) fn piece(&mut self, value: Value) -> Run<Piece> {
        self.spend(4 * self.steps.len() + 1)?;
        value.seal();
        Ok(Piece { steps: self.steps.clone(), value, offset: self.span.start })
    }

    /// An empty collection, which can be added to.
    pub(super) fn open(&self, kind: Kind) -> Rc<Many> {
        let (pieces, is_sealed) = Default::default();
        let (order, made_in) = (Order::of(kind == Kind::Set).into(), self.steps.clone());
        Rc::new(Many {
            kind,
            pieces,
            order,
            is_sealed,
            made_in,
            rehearsal: self.rehearsals,
            loose_loops: self.loose,
        })
    }

    pub(super) fn append(&mut self, many: &Many, value: Value) -> Run<()> {
        if many.is_sealed.get() || value.is_lazy() {
            return self.refuse("a list that is both read and changed");
        } else if many.rehearsal == self.rehearsals && !self.is_dead {
            let piece = self.piece(value)?;
            many.loosen(self.loose > many.loose_loops);
            many.pieces.borrow_mut().push(piece);
        }
        Ok(())
    }

    /// That the steps past `depth` are met. `None` if there is a counter among them.
    pub(super) fn condition(steps: &[Step], depth: usize) -> Option<Expr> {
        let tests = steps.get(depth..).unwrap_or_default();
        let test = |step: &Step| if let Step::Test(test) = step { test.clone() } else { TRUE };
        counters(tests)
            .next()
            .is_none()
            .then(|| tests.iter().rev().map(test).fold(TRUE, |rest, test| and(test, rest)))
    }

    /// That what has been run since `depth` goes on to here. Forgets those steps.
    pub(super) fn survival(&mut self, depth: usize) -> Run<Expr> {
        let survives = if self.is_dead { Some(FALSE) } else { Self::condition(&self.steps, depth) };
        self.steps.truncate(depth);
        self.is_dead = false;
        self.sized(survives.expect("a loop takes its counter away"))
    }

    /// Runs each side where its test holds, and merges what they leave.
    pub(super) fn branch(
        &mut self,
        test: Expr,
        side: &mut dyn FnMut(&mut Self, bool) -> Run<Value>,
    ) -> Run<Value> {
        let test = test.truth();
        if let Expr::Int(holds) = test {
            return side(self, holds != 0);
        }
        let (depth, before) = (self.steps.len(), self.locals().clone());
        let mut run = |holds: bool| -> Run<_> {
            self.assume(if holds { test.clone() } else { not(test.clone()) });
            let inner = self.steps.len();
            let is_possible = !self.is_dead;
            let value = if is_possible { side(self, holds)? } else { Value::None };
            let survives = self.survival(inner)?;
            self.steps.truncate(depth);
            Ok((is_possible, survives, value, std::mem::replace(self.locals(), before.clone())))
        };
        let (then, otherwise) = (run(true)?, run(false)?);
        let picks = match (&then.1, &otherwise.1) {
            (Expr::Int(0), _) => FALSE,
            (_, Expr::Int(0)) => TRUE,
            _ => test.clone(),
        };
        self.merge(&picks, then.3, otherwise.3)?;
        self.assume(match (then.0, otherwise.0) {
            (true, true) => choice(test, then.1, otherwise.1),
            (true, false) => then.1,
            (false, _) => otherwise.1,
        });
        Ok(Value::merged(&picks, then.2, otherwise.2))
    }

    fn merge(&mut self, test: &Expr, then: Vec<Value>, otherwise: Vec<Value>) -> Run<()> {
        let merged = then.into_iter().zip(otherwise).map(|(a, b)| Value::merged(test, a, b));
        let locals: Vec<Value> = merged.collect();
        locals.iter().try_for_each(|value| self.measure(value))?;
        *self.locals() = locals;
        Ok(())
    }

    fn measure(&mut self, value: &Value) -> Run<()> {
        match value {
            Value::Int(expr) => self.sized(expr.clone()).map(drop),
            Value::Tuple(items) => items.iter().try_for_each(|item| self.measure(item)),
            Value::Either(_, sides) => {
                sides.iter().try_for_each(|side| self.spend(8).and_then(|()| self.measure(side)))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn jump(&mut self, kind: JumpKind, value: Value) -> Run<()> {
        self.spend(4 * self.steps.len())?;
        let jump = Jump { kind, steps: self.steps.clone(), locals: self.locals().clone(), value };
        self.call().jumps.push(jump);
        self.is_dead = true;
        Ok(())
    }

    /// Runs `work`, after which its jumps of one kind land. Gives the value of the one taken.
    pub(super) fn landing(
        &mut self,
        kind: JumpKind,
        work: impl FnOnce(&mut Self) -> Run<()>,
    ) -> Run<Value> {
        let (depth, earlier) = (self.steps.len(), self.call().jumps.len());
        work(self)?;
        let jumps: Vec<Jump> =
            self.call().jumps.extract_if(earlier.., |jump| jump.kind == kind).collect();
        if jumps.is_empty() {
            return Ok(Value::None);
        }
        let goes_on = self.call().jumps.len() > earlier;
        let (mut survives, mut value) = (self.survival(depth)?, Value::None);
        for jump in jumps.into_iter().rev() {
            let taken =
                Self::condition(&jump.steps, depth).expect("a loop settles the jumps out of it");
            let picks = if survives == FALSE { TRUE } else { taken.clone() };
            let rest = std::mem::take(self.locals());
            self.merge(&picks, jump.locals, rest)?;
            value = Value::merged(&picks, jump.value, value);
            self.measure(&value)?;
            survives = self.sized(choice(taken, TRUE, survives))?;
        }
        // Whatever neither jumped further nor failed comes here.
        if goes_on {
            self.assume(survives);
        }
        Ok(value)
    }
}
