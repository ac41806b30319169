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

use super::value::{Cell, Closure, Node, Seq, Type, Value};

/// In nodes of terms visited, and cells copied.
const MOST_WORK: u64 = 1 << 22;
const STEP_WORK: Work = Work(50);
const LARGEST_VALUE: u64 = 1 << 14;

pub(super) type Run<T> = Result<T, Obstacle>;
pub(super) type Heap = BTreeMap<Cell, Value>;
/// What some cells held when they were read.
pub(super) type Watch = Rc<[(Cell, Value)]>;

pub(super) struct Runner<'a> {
    pub(super) module: &'a Module,
    pub(super) budget: &'a Budget,
    /// Short ranges of constants are unrolled, and a loop over a set skips repeats by a test. More
    /// rules can be read so, but the model is harder to prove things of.
    pub(super) is_literal: bool,
    /// The arguments that are sequences, and those of them that are sets.
    pub(super) lengths: Vec<Name>,
    pub(super) sets: Vec<Name>,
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
    copied: FxHashSet<Cell>,
    reads: Vec<Cell>,
    work: std::cell::Cell<u64>,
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
    pub(super) fn new(module: &'a Module, is_literal: bool, budget: &'a Budget) -> Self {
        let (lengths, sets, path, heap, calls, exits, faults, copied, reads, work) =
            Default::default();
        Self {
            module,
            budget,
            is_literal,
            lengths,
            sets,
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

    pub(super) fn obstacle(&self, construct: impl Into<String>) -> Obstacle {
        Obstacle { line: crate::tree::line(self.module, self.span), construct: construct.into() }
    }

    pub(super) fn refuse<T>(&self, construct: impl Into<String>) -> Run<T> {
        Err(self.obstacle(construct))
    }

    pub(super) fn spend(&self, work: u64) -> Run<()> {
        self.work.set(self.work.get().saturating_add(work));
        if self.work.get() > MOST_WORK || self.budget.spend(STEP_WORK * work).is_err() {
            return self.refuse("too many cases");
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

    /// What an object holds now. Any other value is as it was.
    pub(super) fn content(&mut self, value: &Value) -> Run<Value> {
        match value {
            Value::Object(cell) => self.load(*cell),
            Value::Either(..) => self.cases(value, &mut Self::content),
            _ => Ok(value.clone()),
        }
    }

    /// As the member of a collection.
    pub(super) fn member(&mut self, value: &Value) -> Run<Value> {
        let content = self.content(value)?;
        if content.sides().iter().any(|side| matches!(side, Value::Lazy(..))) {
            return self.refuse("a collection of iterators");
        }
        for side in value.sides() {
            self.copied.extend(if let Value::Object(cell) = side { Some(*cell) } else { None });
        }
        Ok(content)
    }

    /// Also gives the cells that the work read, of those that there were before it.
    pub(super) fn watched<T>(&mut self, work: impl FnOnce(&mut Self) -> Run<T>) -> Run<(T, Watch)> {
        let (first, cells) = (self.reads.len(), self.cells);
        let result = work(self)?;
        let mut read: Vec<Cell> = self.reads.drain(first..).filter(|&cell| cell < cells).collect();
        read.sort_unstable();
        read.dedup();
        self.reads.extend(&read);
        let held = |cell: Cell| Some((cell, self.heap.get(&cell)?.clone()));
        let is_spent = |value: &Value| matches!(value, Value::Unknown(_));
        Ok((result, read.into_iter().filter_map(held).filter(|it| !is_spent(&it.1)).collect()))
    }

    pub(super) fn check(&mut self, watch: &Watch) -> Run<()> {
        self.reads.extend(watch.iter().map(|(cell, _)| cell));
        let is_kept = |(cell, held): &(Cell, Value)| {
            self.heap.get(cell).is_some_and(|now| self.is_same(now, held))
        };
        if self.is_dead || watch.iter().all(is_kept) {
            return Ok(());
        }
        self.refuse("a change to what a loop or a generator is reading")
    }

    /// An iterator over what the work gives.
    pub(super) fn lazy(&mut self, work: impl FnOnce(&mut Self) -> Run<Seq>) -> Run<Value> {
        let floor = std::mem::replace(&mut self.floor, self.cells);
        let (seq, watch) = self.watched(work)?;
        self.floor = floor;
        Ok(Value::Object(self.cell(Value::Lazy(Rc::new(seq.cast(Type::Iterator)), watch))))
    }

    /// What a loop over it would see. That uses up an iterator.
    pub(super) fn items(&mut self, value: &Value) -> Run<Rc<Seq>> {
        let seq = match value {
            Value::Object(cell) => match self.load(*cell)? {
                Value::Lazy(seq, watch) => {
                    self.heap.insert(*cell, Value::Unknown("an iterator that is used twice"));
                    return self.check(&watch).map(|()| seq);
                }
                content => return self.items(&content),
            },
            Value::Either(..) => {
                let mut side = |this: &mut Self, side: &Value| {
                    Ok(this.items(side)?.cast(Type::Iterator).into())
                };
                self.cases(value, &mut side)?.as_seq()
            }
            _ => value.as_seq(),
        };
        match seq {
            Some(seq) if seq.kind == Type::Dict => self.keys(&seq).map(Rc::new),
            Some(seq) => Ok(seq),
            None => self.refuse("a loop over what is no collection"),
        }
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

    /// Replaces the collection in a cell.
    pub(super) fn change(
        &mut self,
        cell: Cell,
        change: &mut dyn FnMut(&mut Self, &Seq) -> Run<Seq>,
    ) -> Run<()> {
        let old = self.load(cell)?;
        let new = self.cases(&old, &mut |this, old| match old {
            Value::Seq(seq) => Ok(Value::Seq(Rc::new(change(this, seq)?))),
            _ => this.refuse("a change to what is no collection"),
        })?;
        self.store(cell, new)
    }

    pub(super) fn append(&mut self, cell: Cell, value: &Value) -> Run<()> {
        let more = Seq::new(Type::List, vec![Node::One(self.member(value)?)]);
        self.change(cell, &mut |_, seq| Ok(seq.joined(&more)))
    }

    pub(super) fn extend(&mut self, cell: Cell, values: &Value) -> Run<()> {
        self.cases(values, &mut |this, values| {
            let (more, watch) = this.watched(|this| this.items(values))?;
            this.change(cell, &mut |_, seq| Ok(seq.joined(&more)))?;
            this.check(&watch).map(|()| Value::None)
        })
        .map(drop)
    }
}
