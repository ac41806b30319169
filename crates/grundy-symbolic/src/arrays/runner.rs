//! The state of a run over an unknown position.
//!
//! Both sides of a choice are run, each under its test, and what they leave is merged. A jump is set
//! aside with its state, and merged where it lands.

use std::collections::BTreeMap;
use std::rc::Rc;

use grundy_core::{Budget, Work};
use grundy_model::arrays::{Choice, Name, Region, Term};
use grundy_model::model::Obstacle;
use grundy_rules::Module;
use grundy_rules::tree::Span;
use rustc_hash::FxHashSet;

use super::value::{Cell, Closure, Seq, Value};

/// In nodes of terms visited, and cells copied.
const MOST_WORK: u64 = 1 << 22;
const STEP_WORK: Work = Work(50);
const LARGEST_VALUE: u64 = 1 << 14;

pub(super) const TOO_MANY: &str = "too many cases";

pub(super) type Run<T> = Result<T, Obstacle>;
pub(super) type Heap = BTreeMap<Cell, Value>;
pub(super) struct Runner<'a> {
    pub(super) module: &'a Module,
    pub(super) budget: &'a Budget,
    pub(super) attempt: Attempt,
    /// Whether the entries of the position are subtrees.
    pub(super) is_tree: bool,
    /// Whether `()` stands for no subtree there. It is then the entry 0, and options count from 1.
    pub(super) has_slots: bool,
    /// The arguments that are sequences, and those of them that are sets.
    pub(super) lengths: Vec<Name>,
    pub(super) sets: Vec<Name>,
    /// The arrays that say in which order a set gives each pair.
    pub(super) orders: Vec<Name>,
    pub(super) path: Vec<Step>,
    /// No position comes here.
    pub(super) is_dead: bool,
    pub(super) heap: Heap,
    pub(super) calls: Vec<Call>,
    /// The jumps that have not landed yet.
    pub(super) exits: Vec<Exit>,
    pub(super) faults: Vec<Region>,
    pub(super) span: Span,
    /// How many cells have been made.
    pub(super) cells: Cell,
    /// A generator is run sooner than Python would run it, so it may change no cell below this.
    pub(super) floor: Cell,
    /// Objects that were copied into a collection, which would not show a change to them.
    pub(super) copied: FxHashSet<Cell>,
    pub(super) reads: Vec<Cell>,
    work: std::cell::Cell<u64>,
}

/// Each can read more rules than the one before, but gives a model that is harder to use.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Attempt {
    Plain,
    /// Short loops are unrolled, and a loop over a set skips repeats by a test.
    Literal,
    /// It is a fault to sort an argument that is not in order, so the result can be indexed.
    Presuming,
}

/// On the way to what is being run.
#[derive(Clone)]
pub(super) enum Step {
    Chosen(Choice),
    /// It follows from the steps before it, at a position that is in no fault.
    Known(Term),
}

pub(super) struct Call {
    pub(super) closure: Rc<Closure>,
    /// The cell of its first variable.
    pub(super) frame: Cell,
    pub(super) yields: Cell,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Jump {
    Continue,
    Break,
    /// Past a loop, from its test or from a `break` that is known to be its own.
    Finish,
    Return,
}

pub(super) struct Exit {
    pub(super) jump: Jump,
    pub(super) path: Vec<Step>,
    pub(super) heap: Heap,
    pub(super) value: Value,
}

/// That the tests among the steps are passed.
pub(super) fn condition(steps: &[Step]) -> Term {
    Term::all(steps.iter().filter_map(|step| match step {
        Step::Chosen(Choice::Test(test)) => Some(test.clone()),
        _ => None,
    }))
}

impl<'a> Runner<'a> {
    pub(super) fn new(module: &'a Module, attempt: Attempt, budget: &'a Budget) -> Self {
        let (lengths, sets, orders, path, heap, calls, exits, faults, copied, reads, work) =
            Default::default();
        Self {
            module,
            budget,
            attempt,
            is_tree: false,
            has_slots: false,
            lengths,
            sets,
            orders,
            path,
            is_dead: false,
            heap,
            calls,
            exits,
            faults,
            span: module.moves_signature().span,
            cells: 0,
            floor: 0,
            copied,
            reads,
            work,
        }
    }

    pub(super) fn is_literal(&self) -> bool {
        self.attempt >= Attempt::Literal
    }

    pub(super) fn obstacle(&self, construct: impl Into<String>) -> Obstacle {
        Obstacle { line: crate::tree::line(self.module, self.span), construct: construct.into() }
    }

    pub(super) fn refuse<T>(&self, construct: impl Into<String>) -> Run<T> {
        Err(self.obstacle(construct))
    }

    pub(super) fn spend(&self, work: u64) -> Run<()> {
        self.work.set(self.work.get().saturating_add(work));
        if self.work.get() > MOST_WORK || self.budget.spend(STEP_WORK * work).is_err() {
            return self.refuse(TOO_MANY);
        }
        Ok(())
    }

    pub(super) fn sized(&self, value: Value) -> Run<Value> {
        let size = value.size();
        self.spend(if size > LARGEST_VALUE { MOST_WORK } else { size }).map(|()| value)
    }

    pub(super) fn small(&self, term: Term) -> Run<Term> {
        self.sized(term.clone().into()).map(|_| term)
    }

    pub(super) fn cell(&mut self, value: Value) -> Cell {
        self.heap.insert(self.cells, value);
        self.cells += 1;
        self.cells - 1
    }

    /// As a new object, if it is of a kind that can change.
    pub(super) fn made(&mut self, seq: Seq) -> Value {
        if seq.kind.is_mutable() { Value::Object(self.cell(seq.into())) } else { seq.into() }
    }

    pub(super) fn load(&mut self, cell: Cell) -> Run<Value> {
        self.reads.push(cell);
        let value = self.heap.get(&cell).cloned();
        self.usable(value.unwrap_or(Value::Unknown("a value that outlives its loop")))
    }

    /// Where only some positions make it unknown, those are faults.
    fn usable(&mut self, value: Value) -> Run<Value> {
        let is_unknown = |value: &&Value| matches!(value, Value::Unknown(_));
        match (&value, &value.sides()[..]) {
            (_, all @ [Value::Unknown(why), ..]) if all.iter().all(is_unknown) => self.refuse(*why),
            (Value::Either(test, sides), _) if let Some(holds) = self.tidy(test).as_int() => {
                self.usable(sides[usize::from(holds == 0)].clone())
            }
            (_, all) if !all.iter().any(is_unknown) => Ok(value),
            _ => self.cases(&value, &mut |this, side| match side {
                Value::Unknown(_) => this.raise(),
                _ => Ok(side.clone()),
            }),
        }
    }

    pub(super) fn store(&mut self, cell: Cell, value: Value) -> Run<()> {
        if cell < self.floor {
            return self.refuse("a generator that changes what is not its own");
        } else if self.copied.contains(&cell) {
            return self.refuse("a change to a list that another one holds");
        }
        let value = self.sized(value)?;
        self.heap.insert(cell, value);
        Ok(())
    }

    /// Goes on only where the test holds.
    pub(super) fn assume(&mut self, test: &Term) {
        for test in test.truth().conjuncts() {
            let test = self.tidy(test);
            self.is_dead |= test.is(0);
            if test.as_int().is_none() {
                let stronger = self.sharpened(&test);
                self.path.push(Step::Chosen(Choice::Test(test)));
                self.path.extend(stronger.map(Step::Known));
            }
        }
    }

    pub(super) fn region(&self) -> Region {
        let chosen =
            |step: &Step| if let Step::Chosen(it) = step { Some(it.clone()) } else { None };
        Region(self.path.iter().filter_map(chosen).collect())
    }

    /// The rules raise here. Nothing need be known of such a position, so the run drops it.
    pub(super) fn raise(&mut self) -> Run<Value> {
        self.spend(self.path.len() as u64)?;
        if !std::mem::replace(&mut self.is_dead, true) {
            self.faults.push(self.region());
        }
        Ok(Value::Never)
    }

    pub(super) fn raise_if(&mut self, test: &Term) -> Run<()> {
        let (depth, was_dead) = (self.path.len(), self.is_dead);
        self.assume(test);
        self.raise()?;
        self.path.truncate(depth);
        self.is_dead = was_dead;
        let spared = self.tidy(&!test);
        self.path.extend(spared.as_int().is_none().then_some(Step::Known(spared)));
        Ok(())
    }

    /// Takes the steps past `depth` back, and gives the test that they came to.
    fn retreat(&mut self, depth: usize) -> Term {
        let steps = self.path.split_off(depth);
        if std::mem::take(&mut self.is_dead) { false.into() } else { condition(&steps) }
    }

    /// Runs each side where its test holds, and merges what they leave.
    pub(super) fn branch(
        &mut self,
        test: &Term,
        side: &mut dyn FnMut(&mut Self, bool) -> Run<Value>,
    ) -> Run<Value> {
        let test = self.tidy(&self.small(test.truth())?);
        if self.is_dead {
            return Ok(Value::Never);
        } else if let Some(holds) = test.as_int() {
            return side(self, holds != 0);
        }
        self.spend(self.heap.len() as u64)?;
        let (depth, exits, before) = (self.path.len(), self.exits.len(), self.heap.clone());
        let mut run = |this: &mut Self, test: &Term, holds| {
            this.assume(test);
            let inner = this.path.len();
            let value = if this.is_dead { Value::Never } else { side(this, holds)? };
            let goes_on = this.retreat(inner);
            this.path.truncate(depth);
            Ok((value, goes_on))
        };
        let (then, then_goes_on) = run(self, &test, true)?;
        let heap = std::mem::replace(&mut self.heap, before);
        let (otherwise, otherwise_goes_on) = run(self, &!&test, false)?;
        let picks = match () {
            () if then_goes_on.is(0) => false.into(),
            () if otherwise_goes_on.is(0) => true.into(),
            () => test.clone(),
        };
        self.merge(&picks, heap)?;
        let goes_on = self.small(test.choose(then_goes_on, otherwise_goes_on))?;
        if self.exits.len() > exits || goes_on.is(0) {
            self.assume(&goes_on);
        }
        self.sized(Value::merged(&picks, &then, &otherwise))
    }

    /// Does the work on each value that this one may be.
    pub(super) fn cases(
        &mut self,
        value: &Value,
        work: &mut dyn FnMut(&mut Self, &Value) -> Run<Value>,
    ) -> Run<Value> {
        let Value::Either(test, sides) = value else { return work(self, value) };
        self.branch(test, &mut |this, holds| this.cases(&sides[usize::from(!holds)], work))
    }

    /// Takes the other heap where the test holds.
    fn merge(&mut self, test: &Term, other: Heap) -> Run<()> {
        for (cell, then) in other {
            let merged = match self.heap.get(&cell) {
                Some(otherwise) if *otherwise == then => continue,
                Some(otherwise) => self.sized(Value::merged(test, &then, otherwise))?,
                None => then,
            };
            self.heap.insert(cell, merged);
        }
        Ok(())
    }

    pub(super) fn jump(&mut self, jump: Jump, value: Value) -> Run<()> {
        if !std::mem::replace(&mut self.is_dead, true) {
            self.exits.push(Exit { jump, path: self.path.clone(), heap: self.heap.clone(), value });
        }
        self.spend(self.heap.len() as u64)
    }

    /// Does the work, after which its jumps of one kind land. Gives the value of the one taken.
    pub(super) fn landing(
        &mut self,
        jump: Jump,
        work: impl FnOnce(&mut Self) -> Run<()>,
    ) -> Run<Value> {
        let (depth, earlier) = (self.path.len(), self.exits.len());
        work(self)?;
        let landed: Vec<Exit> = self.exits.extract_if(earlier.., |it| it.jump == jump).collect();
        if landed.is_empty() {
            return Ok(Value::None);
        }
        let mut goes_on = self.retreat(depth);
        let mut value = if goes_on.is(0) { Value::Never } else { Value::None };
        for exit in landed.into_iter().rev() {
            let taken = condition(&exit.path[depth..]);
            let picks = if goes_on.is(0) { true.into() } else { taken.clone() };
            self.merge(&picks, exit.heap)?;
            value = self.sized(Value::merged(&picks, &exit.value, &value))?;
            goes_on = self.small(taken.or(goes_on))?;
        }
        let further = self.exits[earlier..].iter().map(|exit| condition(&exit.path[depth..]));
        self.assume(&!Term::any(further.collect::<Vec<_>>()));
        Ok(value)
    }
}
