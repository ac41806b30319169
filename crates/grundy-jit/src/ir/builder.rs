//! Builds SSA that is already optimised: constants are folded, repeated work is shared, and work
//! that a loop does not change is placed before it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::facts::Facts;
use super::{
    Address, Block, BlockData, Callee, Effect, End, Exit, Function, Import, Inst, Interval, Loop,
    Meaning, Rounds, Value,
};

pub(crate) struct Builder {
    pub(super) function: Function,
    /// Bounds that hold wherever the value exists.
    pub(super) ranges: Vec<Interval>,
    pub(super) facts: Facts,
    /// For each sum that is checked: its left side, bounds on its right, and the check.
    pub(super) steps: FxHashMap<Value, (Value, Interval, Value)>,
    homes: Vec<Block>,
    pub(super) numbered: FxHashMap<Inst, SmallVec<[Value; 1]>>,
    pub(super) current: Block,
    open_loops: Vec<usize>,
}

/// The unfinished end of a block, to come back to.
#[derive(Clone, Debug)]
pub(crate) struct Point {
    block: Block,
    facts: Facts,
}

/// How far an instruction may move out of loops.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Motion {
    /// It is harmless on any operands.
    Free,
    /// Only if the first iteration would have run it anyway.
    IfCertain,
}

impl Builder {
    pub(crate) fn new() -> Self {
        let mut builder = Builder {
            function: Function::default(),
            ranges: Vec::new(),
            facts: Facts::default(),
            steps: FxHashMap::default(),
            homes: Vec::new(),
            numbered: FxHashMap::default(),
            current: Block::ENTRY,
            open_loops: Vec::new(),
        };
        builder.block(Block::ENTRY);
        builder
    }

    pub(crate) fn finish(mut self) -> Function {
        self.function.prune();
        if self.function.thread_jumps() {
            self.function.prune();
        }
        self.function
    }

    pub(crate) fn size(&self) -> usize {
        self.ranges.len()
    }

    pub(crate) fn constant(&mut self, value: i64) -> Value {
        self.homeless(Inst::Const(value), Interval::point(value))
    }

    pub(crate) fn import(&mut self, import: Import, offset: i64) -> Value {
        self.homeless(Inst::Import(import, offset), Interval::FULL)
    }

    /// Whether the value is the same in every run, even if only the back end will know it.
    pub(crate) fn is_constant(&self, value: Value) -> bool {
        self.known(value).is_some() || self.inst(value).is_constant()
    }

    fn homeless(&mut self, inst: Inst, range: Interval) -> Value {
        if let Some(found) = self.numbered.get(&inst) {
            return found[0];
        }
        let made = self.define(inst.clone(), Block::ENTRY, range);
        self.numbered.entry(inst).or_default().push(made);
        made
    }

    /// A parameter of the current block, which at the entry is one of the function.
    pub(crate) fn param(&mut self, range: Interval) -> Value {
        let value = self.define(Inst::Param, self.current, range);
        self.function.blocks[self.current.index()].params.push(value);
        value
    }

    fn define(&mut self, inst: Inst, home: Block, range: Interval) -> Value {
        self.function.insts.push(inst);
        self.ranges.push(range);
        self.homes.push(home);
        Value(self.ranges.len() as u32 - 1)
    }

    fn append(&mut self, inst: Inst, block: Block, range: Interval) -> Value {
        let value = self.define(inst, block, range);
        self.function.blocks[block.index()].body.push(value);
        value
    }

    /// Adds an instruction that stays where it is.
    fn emit(&mut self, inst: Inst, range: Interval) -> Value {
        self.append(inst, self.current, range)
    }

    /// Adds an instruction that depends on its operands alone. `range` holds here.
    pub(super) fn shared(&mut self, inst: Inst, range: Interval, motion: Motion) -> Value {
        let earlier = self.numbered.get(&inst).into_iter().flatten();
        if let Some(&found) = earlier
            .into_iter()
            .find(|value| self.function.dominates(self.homes[value.index()], self.current))
        {
            return self.narrow(found, range);
        }
        let depth = inst.operands().iter().map(|&value| self.depth_of(value)).max().unwrap_or(0);
        let mut block = self.current;
        for &id in self.open_loops[depth..].iter().rev() {
            let around = &self.function.loops[id];
            if motion == Motion::IfCertain && block != around.header {
                break;
            }
            block = around.preheader;
        }
        let holds_everywhere = block == self.current || motion == Motion::IfCertain;
        let value =
            self.append(inst.clone(), block, if holds_everywhere { range } else { Interval::FULL });
        self.numbered.entry(inst).or_default().push(value);
        self.narrow(value, range)
    }

    /// Whether the value is a constant, or was there when the builder had this size.
    pub(crate) fn is_older_than(&self, value: Value, size: usize) -> bool {
        value.index() < size || self.inst(value).is_constant()
    }

    pub(crate) fn inst(&self, value: Value) -> &Inst {
        self.function.inst(value)
    }

    /// How many loops are open.
    pub(crate) fn depth(&self) -> usize {
        self.open_loops.len()
    }

    /// How many of the open loops can change the value.
    pub(super) fn depth_of(&self, value: Value) -> usize {
        let mut inside = self.function.blocks[self.homes[value.index()].index()].inside;
        while let Some(id) = inside {
            if let Some(level) = self.open_loops.iter().position(|&open| open == id) {
                return level + 1;
            }
            inside = self.function.loops[id].parent;
        }
        0
    }

    /// Reads memory that may change.
    pub(crate) fn load(&mut self, from: Address, range: Interval) -> Value {
        self.emit(Inst::Load(from), range)
    }

    /// Reads memory that no longer changes.
    pub(crate) fn load_fixed(&mut self, from: Address, range: Interval) -> Value {
        self.shared(Inst::Load(from), range, Motion::IfCertain)
    }

    pub(crate) fn store(&mut self, to: Address, value: Value, owner: Option<Value>) {
        self.emit(Inst::Store { to, value, owner }, Interval::FULL);
    }

    /// Goes on only if `test` is non-zero. Returns false, and ends the block, if it never is.
    #[must_use]
    pub(crate) fn guard(&mut self, test: Value, exit: Exit) -> bool {
        match self.known(test) {
            Some(0) => self.end(End::Exit(exit)),
            Some(_) => {}
            None => {
                let depth = self.depth_of(test);
                self.shared(Inst::Guard(test, exit), Interval::FULL, Motion::IfCertain);
                // What is learnt about an outer value could let a load move above this guard.
                self.assume(test, true, &|builder, value| builder.depth_of(value) == depth);
                self.narrow(test, Interval::point(1));
            }
        }
        self.known(test) != Some(0)
    }

    pub(crate) fn marker(&mut self, values: &[Value]) -> Value {
        self.emit(Inst::Marker(values.into()), Interval::BIT)
    }

    pub(crate) fn poll(&mut self, exit: Exit) {
        self.emit(Inst::Poll { ticks: 0, exit }, Interval::FULL);
    }

    pub(crate) fn alloc(&mut self, bytes: Value, exit: Exit) -> Value {
        self.emit(Inst::Alloc(bytes, exit), Interval::FULL)
    }

    pub(crate) fn push(
        &mut self,
        list: Value,
        (word, is_pointer): (Value, bool),
        owner: Option<Value>,
        exit: Exit,
    ) {
        self.emit(Inst::Push { list, word, owner, exit }, Interval::FULL);
        // Growing pins by itself.
        self.retain_in(list, is_pointer);
    }

    pub(crate) fn call(
        &mut self,
        callee: Callee,
        args: &[Value],
        effect: Effect,
        exit: Exit,
    ) -> Value {
        let inst = Inst::Call { callee, args: args.into(), effect, exit };
        match effect {
            Effect::Pure => self.shared(inst, Interval::FULL, Motion::IfCertain),
            _ => self.emit(inst, Interval::FULL),
        }
    }

    /// Notes that `object` has come to point at memory allocated by now, and perhaps `pins` that.
    pub(crate) fn retain_in(&mut self, object: Value, pins: bool) {
        let born = match self.function.insts[object.index()] {
            Inst::Alloc(..) | Inst::Call { effect: Effect::Fresh, .. } => self.depth_of(object),
            Inst::Binary(super::Binary::Add, base, offset) if self.known(offset).is_some() => {
                return self.retain_in(base, pins);
            }
            _ => 0,
        };
        self.retain_from(born);
        // Outside all loops, the object may still be one that a caller's loop retains.
        if pins && (born == 0 || born < self.depth()) {
            self.emit(Inst::Pin, Interval::FULL);
        }
    }

    /// Notes that an object made within `depth` loops may come to point at memory allocated by now.
    pub(crate) fn retain_from(&mut self, depth: usize) {
        for &id in &self.open_loops[depth..] {
            self.function.loops[id].retains = true;
        }
    }

    pub(super) fn block(&mut self, dominator: Block) -> Block {
        self.function.blocks.push(BlockData {
            params: Vec::new(),
            body: Vec::new(),
            end: End::Exit(Exit::PASS_ON),
            dominator,
            inside: self.open_loops.last().copied(),
        });
        Block(self.function.blocks.len() as u32 - 1)
    }

    pub(crate) fn end(&mut self, end: End) {
        self.function.blocks[self.current.index()].end = end;
    }

    pub(crate) fn here(&self) -> Point {
        Point { block: self.current, facts: self.facts.clone() }
    }

    pub(crate) fn resume(&mut self, point: Point) {
        self.current = point.block;
        self.facts = point.facts;
    }

    /// Ends the block, and gives the points where `test` is non-zero and where it is zero.
    pub(crate) fn branch(&mut self, test: Value) -> [Point; 2] {
        let from = self.here();
        let points = [true, false].map(|truth| {
            let block = self.block(from.block);
            self.resume(Point { block, facts: from.facts.clone() });
            self.assume(test, truth, &|_, _| true);
            self.narrow(test, Interval::point(truth.into()));
            self.here()
        });
        self.function.blocks[from.block.index()].end =
            End::Branch(test, points[0].block, points[1].block);
        points
    }

    /// Goes on in a new block that all of `paths` jump to, with a parameter for each argument.
    pub(crate) fn join(&mut self, paths: Vec<(Point, Vec<Value>)>) -> Vec<Value> {
        let (mut dominator, mut facts) = (paths[0].0.block, paths[0].0.facts.clone());
        for (point, _) in &paths[1..] {
            facts.keep_common(&point.facts);
            let mut other = point.block;
            while other != dominator {
                let later = if other > dominator { &mut other } else { &mut dominator };
                *later = self.function.blocks[later.index()].dominator;
            }
        }
        let block = self.block(dominator);
        self.resume(Point { block, facts });
        let mut passed = vec![Vec::new(); paths.len()];
        let joined = (0..paths[0].1.len()).map(|i| {
            let range_on = |(point, args): &(Point, Vec<Value>)| {
                point.facts.ranges.get(&args[i]).copied().unwrap_or(self.ranges[args[i].index()])
            };
            let range = paths.iter().map(range_on).reduce(Interval::hull).unwrap_or(Interval::FULL);
            if paths.iter().all(|(_, args)| args[i] == paths[0].1[i]) {
                return self.narrow(paths[0].1[i], range);
            }
            passed.iter_mut().zip(&paths).for_each(|(list, (_, args))| list.push(args[i]));
            self.param(range)
        });
        let joined = joined.collect();
        for ((point, _), args) in paths.iter().zip(passed) {
            self.function.blocks[point.block.index()].end = End::Jump(block, args);
        }
        joined
    }

    /// Enters a loop's header. The caller then adds one parameter for each of `initial`.
    pub(crate) fn open_loop(&mut self, initial: Vec<Value>) {
        let preheader = self.current;
        let parent = self.open_loops.last().copied();
        self.open_loops.push(self.function.loops.len());
        let header = self.block(preheader);
        self.end(End::Jump(header, initial));
        self.function.loops.push(Loop {
            parent,
            preheader,
            header,
            latch: None,
            pointers: Vec::new(),
            retains: false,
            rounds: Rounds::Unknown,
            is_sure_to_end: false,
        });
        self.current = header;
    }

    fn innermost(&mut self) -> &mut Loop {
        let id = *self.open_loops.last().expect("a loop is open");
        &mut self.function.loops[id]
    }

    /// Notes that a parameter of the innermost loop may point into the arena.
    pub(crate) fn carry_pointer(&mut self, param: Value) {
        self.innermost().pointers.push(param);
    }

    /// Promises that nothing allocated in an iteration of the innermost loop outlives it.
    pub(crate) fn retain_nothing(&mut self) {
        self.innermost().retains = false;
    }

    /// Promises that the innermost loop ends by itself.
    pub(crate) fn promise_end(&mut self) {
        self.innermost().is_sure_to_end = true;
    }

    /// Whether the innermost loop, going round with `next`, divides a positive int that it carries.
    /// That can happen only 63 times.
    pub(crate) fn shrinks_to_its_end(&mut self, next: &[Value]) -> bool {
        let header = self.innermost().header;
        self.function.block(header).params.iter().zip(next).any(|(&param, &next)| {
            let divides = match (self.function.meanings.get(&next), self.function.inst(next)) {
                (Some(&Meaning::Quotient(dividend, _)), _) => dividend == param,
                (_, &Inst::Binary(super::Binary::Sar, shifted, by)) => {
                    shifted == param && self.range(by).is_within(Interval::new(1, 63))
                }
                _ => false,
            };
            divides && self.range(param).low > 0
        })
    }

    /// Ends a round of the innermost loop. One of few rounds may do without, if they are light.
    pub(crate) fn poll_round(&mut self, exit: Exit, rounds: Rounds) {
        self.innermost().rounds = rounds;
        self.poll(exit);
    }

    /// Closes the innermost loop, jumping back with `next` if this point is reached.
    pub(crate) fn close_loop(&mut self, next: Option<Vec<Value>>) {
        if let Some(args) = next {
            let (latch, header) = (self.current, self.innermost().header);
            self.end(End::Jump(header, args));
            self.innermost().latch = Some(latch);
        }
        self.open_loops.pop().into_iter().for_each(|id| self.trust_small_sums(id));
    }

    /// Moves to a new block outside the loops that have closed since this one began.
    pub(crate) fn step_out(&mut self) {
        if self.function.blocks[self.current.index()].inside != self.open_loops.last().copied() {
            let block = self.block(self.current);
            self.end(End::Jump(block, Vec::new()));
            self.current = block;
        }
    }
}
