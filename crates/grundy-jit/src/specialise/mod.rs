//! Runs the tree on values that are known only by type, and writes down the SSA of what is left.
//!
//! Calls and generators are inlined as they are met, and tuples, strings and short lists stay in
//! registers for as long as they can. A pass assumes the best of every loop and list. Where it
//! finds an assumption wrong it records a weaker one in [`Hints`] and is thrown away, until a pass
//! learns nothing new. Whatever it has no case for becomes an exit, taken only if play gets there.

mod control;
mod entries;
mod state;
mod values;

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use entries::{Export, Keys, Probe, StopAt, Yield, fill_arg, rest_arg};
use grundy_core::{Budget, Work};
use grundy_rules::Module;
use grundy_rules::tree::Span;
use rustc_hash::FxHashMap;
pub(crate) use state::exits::{Cause, Reason};

use self::control::outline::{Outer, Sibling};
use self::control::sieves::Demand;
use self::control::streaming::Kinds;
use self::entries::{Game, Unrolling};
use self::state::exits::Exits;
use self::state::flow::Edge;
use self::state::hints::{Hints, Need, Site};
use self::state::value::{Env, Val};
use self::values::constants::Constants;
use self::values::masks::Made;
use self::values::universes::Universe;
use crate::effort::Refusal;
use crate::ir::{Builder, End, Function, Interval, Value};
use crate::machine::{Linked, Machine};

const MAX_PASSES: usize = 200;
/// For each instruction that a pass makes.
const PASS_WORK: Work = Work(600);
/// Each try: how many times over unrolled loops may copy their body, and how many instructions
/// there may then be. Cranelift takes some tenths of a second for the most.
const TRIES: [(usize, usize); 3] = [(64, 1500), (8, 3000), (1, 40_000)];

/// This path has ended: it has jumped, returned or given up.
#[derive(Clone, Copy, Debug)]
struct Dead;

type Step<T> = Result<T, Dead>;

pub(crate) struct Specialiser {
    pub(crate) machine: Machine,
    /// Absent while a top level is compiled.
    module: Option<Arc<Module>>,
    constants: Constants,
    hints: Hints,
    exits: Exits,
    siblings: Vec<Sibling>,
    /// Counts changes to lists, sets and dicts, so that code can be seen to make none.
    changes: usize,
    /// Counts the moves that may be lists.
    sums: usize,
    /// Where recursive generators are run ahead of their consumers.
    outlined_generators: Vec<Site>,
    game: Game,
    /// The consumer may act on a move before the rules have run on, and shown that it is one.
    may_stop_early: bool,
    /// This pass has handed over the items of a list that a variable holds.
    has_streamed_list: bool,
    unrolling: Unrolling,
    /// The code being made is for the search for shapes.
    is_probing: bool,
    /// The kinds of the moves that this pass has met.
    kinds_of_move: Kinds,
    /// The members that sets may be masks over, in the code being made.
    universes: Vec<Rc<Universe>>,
    /// What the code being made writes in, to remember tests.
    tables: Vec<Vec<Cell<i64>>>,
    /// That of the generator whose loop is about to be compiled.
    demand: Option<Demand>,
    /// Masks have sent too many positions to the interpreter.
    shuns_masks: bool,
    /// The code being made runs with the interner.
    interns: bool,
    /// The layout's field whose digits a comprehension should pack as it goes.
    row_field: Option<usize>,
    /// The view, the loop's depth and the item, of the latest loop over a view.
    last_item: Option<(Value, usize, Val)>,
    /// Instructions in the functions that are finished or set aside.
    size_elsewhere: usize,
    max_size: usize,
    site: Site,
    /// The innermost node being compiled, and the innermost span of the user's.
    origin: (usize, Span),
    b: Builder,
    body: Body,
}

/// What belongs to the one machine function being built.
#[derive(Default)]
struct Body {
    env: Env,
    labels: Vec<Vec<Edge>>,
    /// The addresses of the functions being inlined.
    inlining: Vec<usize>,
    /// How many times over the current code may yet be copied.
    copies_left: usize,
    outer: Option<Outer>,
    /// The masks that it makes, by their words.
    masks: FxHashMap<Value, Made>,
}

/// Code, and why it may give up.
pub(crate) struct Unit {
    pub(crate) code: Linked,
    pub(crate) reasons: Vec<Reason>,
    /// The code points into these.
    _tables: Vec<Vec<Cell<i64>>>,
}

impl Specialiser {
    pub(crate) fn new(module: Option<Arc<Module>>, budget: Budget) -> Self {
        Specialiser {
            machine: Machine::new(budget),
            module,
            constants: Constants::default(),
            hints: Hints::default(),
            exits: Exits::default(),
            siblings: Vec::new(),
            changes: 0,
            sums: 0,
            outlined_generators: Vec::new(),
            game: Game::default(),
            may_stop_early: false,
            has_streamed_list: false,
            unrolling: Unrolling::default(),
            is_probing: false,
            kinds_of_move: Kinds::None,
            universes: Vec::new(),
            tables: Vec::new(),
            demand: None,
            shuns_masks: false,
            interns: false,
            row_field: None,
            last_item: None,
            size_elsewhere: 0,
            max_size: 0,
            site: Site::ROOT,
            origin: Default::default(),
            b: Builder::new(),
            body: Body::default(),
        }
    }

    /// Makes later code do without masks. Says whether that is news.
    pub(crate) fn shun_masks(&mut self) -> bool {
        self.game.may_have_sets() && !std::mem::replace(&mut self.shuns_masks, true)
    }

    /// Compiles a function from the address of its arguments to its result.
    fn unit(
        &mut self,
        name: &'static str,
        entry: impl FnMut(&mut Self, Value) -> Step<Value>,
    ) -> Result<Unit, Refusal> {
        let functions = self.functions(name, entry);
        (self.interns, self.universes) = (false, Vec::new());
        let mut functions = functions?;
        let code = self.machine.compile(&mut functions)?;
        Ok(Unit {
            code,
            reasons: self.exits.take_reasons(),
            _tables: std::mem::take(&mut self.tables),
        })
    }

    /// The SSA of such a function, and then of those that it calls.
    fn functions(
        &mut self,
        name: &'static str,
        mut entry: impl FnMut(&mut Self, Value) -> Step<Value>,
    ) -> Result<Vec<Function>, Refusal> {
        self.hints.forget_forms();
        let mut tries = TRIES.into_iter();
        let mut current = tries.next();
        let mut passes = Work::ZERO;
        for _ in 0..MAX_PASSES {
            // Making code of the result will take about as long again.
            self.machine.effort.require(passes)?;
            self.machine.context().budget.check().map_err(|_| "the budget ran out")?;
            let copies;
            (copies, self.max_size) = current.ok_or("the rules are too large once inlined")?;
            self.hints.begin_pass();
            self.exits.begin_pass();
            self.siblings.clear();
            self.tables.clear();
            (self.changes, self.has_streamed_list) = (0, false);
            (self.b, self.size_elsewhere, self.site) = (Builder::new(), 0, Site::ROOT);
            self.body = Body { copies_left: copies, ..Body::default() };
            self.site = self.fresh(name);
            let args = self.b.param(Interval::FULL);
            if let Ok(result) = entry(self, args) {
                self.b.end(End::Return(result));
            }
            for site in self.outlined_generators.drain(..).filter(|_| self.changes > 0) {
                self.hints.require(site, Need::Order);
            }
            let work = PASS_WORK * self.size() as u64;
            self.machine.effort.spend(work);
            passes += work;
            if self.is_too_large() {
                current = tries.next();
            } else if !self.hints.is_dirty() {
                let first = std::mem::replace(&mut self.b, Builder::new());
                let rest = self.siblings.drain(..).filter_map(|sibling| sibling.builder);
                return Ok([first].into_iter().chain(rest).map(Builder::finish).collect());
            }
        }
        Err("the types of its variables did not settle".into())
    }

    fn size(&self) -> usize {
        self.size_elsewhere + self.b.size() + self.hints.visits() / 8
    }

    fn is_too_large(&self) -> bool {
        self.size() > self.max_size
    }

    /// Compiles one node of the tree.
    fn at<N, T>(
        &mut self,
        node: &N,
        span: Span,
        work: impl FnOnce(&mut Self) -> Step<T>,
    ) -> Step<T> {
        if self.is_too_large() {
            return Err(Dead);
        }
        let outer = (self.site, self.origin);
        let address = std::ptr::from_ref(node) as usize;
        self.site = self.hints.site(self.site, address);
        self.origin = (address, if span == Span::default() { self.origin.1 } else { span });
        let result = stacker::maybe_grow(256 << 10, 4 << 20, || work(self));
        (self.site, self.origin) = outer;
        result
    }

    /// Names something that the current node makes, alike in every pass.
    fn fresh(&mut self, what: &'static str) -> Site {
        self.hints.site(self.site, what.as_ptr() as usize)
    }
}
