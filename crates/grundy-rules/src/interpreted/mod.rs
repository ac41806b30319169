//! A module played as a game by the interpreter.
//!
//! A call runs on the frozen module. If it would change that, `state` runs it again on a module that
//! may change. If it is refused and there is a CPython, that runs it and all later calls.

mod slips;
mod state;

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use grundy_core::{Budget, Place, Position, Readings, Result, Rules};

use self::slips::Slips;
use self::state::State;
use crate::choices::{self, Choice};
use crate::error::{Cause, Run, VmError, fault};
use crate::meter;
use crate::module::{Module, TopLevel};
use crate::positions::Codec;
use crate::readings::{Rereader, list_as_position};
use crate::signature::Signature;
use crate::tree::Span;
use crate::value::{Kind, Other, Value};
use crate::vm::{Cursor, SharedObserver, Vm};

type Visit<'a> = dyn FnMut(&[Position]) -> ControlFlow<()> + 'a;

/// How many moves CPython is asked for at first. There may be no end to them.
const FIRST_BATCH: usize = 1 << 12;

/// It stays on one thread: each makes its own from the shared module, which costs little.
pub struct Interpreted {
    module: Arc<Module>,
    raw: bool,
    budget: Budget,
    machine: Machine,
    /// What `moves` keeps between calls, and what the other hooks do, if they keep anything.
    states: [Option<State>; 2],
    /// CPython runs the hooks.
    is_live: bool,
    slips: Slips,
    /// Where the move was made at which a visitor last stopped.
    stopped_at: Span,
    /// The most steps of one call, after which it fails as if out of time.
    fuel: i64,
}

struct Machine {
    vm: Vm,
    /// `moves`, `start`, `valid` and `canonical`, once they have been needed.
    hooks: Vec<(&'static str, Value)>,
}

impl Machine {
    fn new(module: &Module) -> Self {
        Self { vm: Vm::frozen(&module.program, &module.snapshot, &module.lost), hooks: Vec::new() }
    }
}

/// What is asked of a position. Each answer is some sums.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ask {
    Options,
    /// One sum, or none if the typed position is not valid.
    Enter,
    Canonical,
}

impl Interpreted {
    /// With `raw`, the user types all the arguments of `moves`, and `start` and `valid` are unused.
    pub fn new(module: Arc<Module>, raw: bool, budget: Budget) -> Self {
        Self {
            machine: Machine::new(&module),
            is_live: module.top_level() == TopLevel::Live,
            module,
            raw,
            budget,
            states: [None, None],
            slips: Slips::default(),
            stopped_at: Span::default(),
            fuel: i64::MAX,
        }
    }

    /// The same rules under a tap, with nothing printed. They then change nothing, nor use CPython.
    pub fn observed(mut self, observer: SharedObserver) -> Self {
        self.machine.vm.observer = Some(observer);
        self
    }

    /// The same game from a module like this one's, with nothing printed.
    pub(crate) fn mute(&self, module: Arc<Module>) -> Self {
        Self::new(module, self.raw, self.budget.clone()).muted()
    }

    pub fn muted(self) -> Self {
        self.machine.vm.realm.is_mute.set(true);
        self
    }

    /// The code that makes a move from one position which leaves another.
    pub fn place_of_move(&mut self, from: &Position, to: &Position) -> Option<Place> {
        self.stopped_at = self.module.moves.span;
        let mut find = |parts: &[Position]| match parts.contains(to) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        self.options(from, &mut find).ok()?;
        (self.stopped_at != Span::default()).then(|| self.module.program.place(self.stopped_at))
    }

    pub fn limit_steps(&mut self, steps: i64) {
        self.fuel = steps;
    }

    pub fn module(&self) -> &Arc<Module> {
        &self.module
    }

    pub fn is_raw(&self) -> bool {
        self.raw
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Answers within the budget, and says of an error what was being solved.
    fn solving(&mut self, ask: Ask, position: &Position, visit: &mut Visit) -> Result<()> {
        let (module, budget) = (self.module.clone(), self.budget.clone());
        let result = meter::within(Some(&budget), || {
            meter::refuel(self.fuel);
            self.answer(ask, &module, position, visit)
        });
        result.map_err(|error| {
            let error = self.slips.explain(error, position, &module.program);
            let error = error.note(format!("at the position {}", position.brief())).report(&budget);
            budget.note_position(&error, || position.brief());
            error
        })
    }

    fn answer(&mut self, ask: Ask, module: &Module, at: &Position, visit: &mut Visit) -> Run<()> {
        if self.is_live || self.machine.vm.observer.is_some() {
            return self.run(ask, module, at, visit);
        }
        let Err(error) = self.run_with_state(ask, module, at, visit) else { return Ok(()) };
        let may_go_on = matches!(error.cause(), Cause::Refused | Cause::Unknown);
        if !may_go_on || module.python.is_none() || error.fault().is_none() {
            return Err(error);
        }
        // The moves that were shown are shown again, which changes no value.
        self.is_live = true;
        let Err(second) = self.run(ask, module, at, visit) else { return Ok(()) };
        self.is_live = false;
        // Where the rules are simply wrong, the interpreter says more.
        let is_wrong = *error.cause() == Cause::Unknown && second.fault().is_some();
        Err(if is_wrong { error } else { second })
    }

    fn run(&mut self, ask: Ask, module: &Module, at: &Position, visit: &mut Visit) -> Run<()> {
        let parts = match ask {
            Ask::Options => return self.visit_options(module, at, visit),
            Ask::Enter => self.entered(module, at)?,
            Ask::Canonical => Some(vec![self.image(module, at)?]),
        };
        parts.into_iter().for_each(|parts| _ = visit(&parts));
        Ok(())
    }

    fn only_sum(&mut self, ask: Ask, position: &Position) -> Result<Option<Vec<Position>>> {
        let mut sum = None;
        self.solving(ask, position, &mut |parts| {
            sum = Some(parts.to_vec());
            ControlFlow::Continue(())
        })?;
        Ok(sum)
    }

    fn codec(&self) -> Codec<'_> {
        let Module { shapes, recipes, .. } = &*self.module;
        Codec { shapes, recipes, realm: &self.machine.vm.realm }
    }

    fn hook(&mut self, name: &'static str) -> Value {
        if let Some((_, function)) = self.machine.hooks.iter().find(|(known, _)| *known == name) {
            return function.clone();
        }
        let mut function = self
            .module
            .global(name)
            .map_or(Value::None, |datum| self.machine.vm.realm.module_value(datum, name));
        // The engines remember positions themselves, and a cached generator would run only once.
        while let Some(Other::Cached(cache)) = function.other() {
            function = cache.function.clone();
        }
        self.machine.hooks.push((name, function.clone()));
        function
    }

    /// Calls a hook with a position, which is its arguments if it takes `several`. Also gives the
    /// place where it returned. CPython gives only the moves in `batch`.
    fn call(
        &mut self,
        (name, batch): (&'static str, Range<usize>),
        signature: &Signature,
        several: bool,
        position: &Position,
    ) -> Run<(Value, Span)> {
        let (function, value) = (self.hook(name), self.codec().value(position)?);
        let args = if several { spread(&value) } else { std::slice::from_ref(&value) };
        self.machine.vm.returned_at = signature.span;
        self.machine.vm.realm.end_era();
        let result = match &self.module.python {
            _ if !signature.accepts(args.len()) => Err(wrong_count(name, signature, args)),
            Some(python) if self.is_live => python.call(name, args, batch, &self.budget),
            _ => self.machine.vm.call(&function, args),
        };
        Ok((
            result.map_err(|error| error.at(&self.module.program, signature.span))?,
            self.machine.vm.returned_at,
        ))
    }

    /// The position that a value stands for, with the defaults of `moves` filled in.
    fn complete(&mut self, value: &Value, moves: &Signature) -> Run<Position> {
        if value.is_none() {
            let help =
                "a function that ends with no `return` gives None; for no move, do not yield";
            return Err(fault!("a position cannot be None").help(help));
        }
        let (position, given) = (self.codec().position(value, 0)?, spread(value));
        if !moves.several {
            return Ok(position);
        } else if !moves.accepts(given.len()) {
            return Err(wrong_count("moves", moves, given));
        }
        let mut parts = match &position {
            Position::Tuple(parts) if parts.len() >= moves.parameters.len() => return Ok(position),
            Position::Tuple(parts) => parts.to_vec(),
            _ => vec![position],
        };
        for parameter in moves.parameters.iter().skip(given.len()) {
            let default = parameter
                .default
                .as_ref()
                .map(|datum| self.machine.vm.realm.module_value(datum, "moves"));
            parts.push(self.codec().position(&default.unwrap_or(Value::None), 1).map_err(
                |error| {
                    error
                        .note(format!(
                            "the default of `{}` is part of the position",
                            parameter.name
                        ))
                        .at(&self.module.program, moves.span)
                },
            )?);
        }
        Ok(Position::tuple(parts))
    }

    /// Appends the parts that a move from `from` leaves: a list is a sum.
    fn sum(
        &mut self,
        option: &Value,
        from: &Position,
        module: &Module,
        parts: &mut Vec<Position>,
    ) -> Run<()> {
        let moves = &module.moves;
        if option.kind() != Kind::List {
            parts.push(self.complete(option, moves)?);
            return Ok(());
        }
        if choices::is_on_trial()
            && let Some(position) = list_as_position(option, from, module)
            && choices::other_way(Choice::List)?.is_some()
        {
            return self.sum(&position, from, module, parts);
        }
        for part in (0..).map_while(|index| option.nth(index)) {
            let position = self.complete(&part, moves).map_err(|error| {
                let error =
                    error.note(format!("the list {} is a sum of separate games", option.brief()));
                match moves.several && moves.accepts(option.size().unwrap_or(0)) && part.is_int() {
                    true => error.help("for one position, write a tuple: `yield a, b`"),
                    false => error,
                }
            })?;
            meter::push(parts, position)?;
        }
        Ok(())
    }

    fn visit_options(
        &mut self,
        module: &Module,
        position: &Position,
        visit: &mut Visit,
    ) -> Run<()> {
        let (moves, mut batch) = (&module.moves, 0..FIRST_BATCH);
        let is_watched = self.slips.watches();
        loop {
            let (options, returned_at) =
                self.call(("moves", batch.clone()), moves, moves.several, position)?;
            let origin = || options.origin().unwrap_or(returned_at);
            let place = |error: VmError| error.at(&module.program, origin());
            let (mut cursor, mut parts) =
                (returned_moves(&options, position).map_err(place)?, Vec::new());
            while let Some(option) = cursor.next(&mut self.machine.vm).map_err(place)? {
                if is_watched {
                    self.slips.see(position, &option, origin);
                }
                parts.clear();
                self.sum(&option, position, module, &mut parts).map_err(place)?;
                if visit(&parts).is_break() {
                    self.stopped_at = origin();
                    return Ok(());
                }
            }
            if !self.is_live || options.kind() != Kind::List || options.size() != Some(batch.len())
            {
                self.slips.has_listed(position);
                return Ok(());
            }
            batch = batch.end..batch.end * 8;
        }
    }

    fn image(&mut self, module: &Module, position: &Position) -> Run<Position> {
        let Some(hook) = &module.canonical else { return Ok(position.clone()) };
        let several = module.moves.several && hook.several;
        let (image, span) = self.call(("canonical", 0..0), hook, several, position)?;
        self.complete(&image, &module.moves).map_err(|error| {
            error.note("`canonical` returns one position").at(&module.program, span)
        })
    }

    fn entered(&mut self, module: &Module, typed: &Position) -> Run<Option<Vec<Position>>> {
        if let Some(valid) = module.valid.as_ref().filter(|_| !self.raw)
            && !self.call(("valid", 0..0), valid, valid.typed().several, typed)?.0.truth()?
        {
            return Ok(None);
        }
        let moves = &module.moves;
        let (start, span) = match module.start.as_ref().filter(|_| !self.raw) {
            Some(start) => self.call(("start", 0..0), start, start.typed().several, typed)?,
            None if moves.several && !self.raw && !moves.typed().several => {
                (Value::tuple([self.codec().value(typed)?]), moves.span)
            }
            None => (self.codec().value(typed)?, moves.span),
        };
        let mut parts = Vec::new();
        self.sum(&start, &Position::None, module, &mut parts)
            .map_err(|error| error.at(&module.program, span))?;
        Ok(Some(parts))
    }
}

impl Rules for Interpreted {
    fn options(&mut self, position: &Position, visit: &mut Visit) -> Result<()> {
        self.solving(Ask::Options, position, visit)
    }

    fn canonical(&mut self, position: Position) -> Result<Position> {
        if !self.module.has_canonical() {
            return Ok(position);
        }
        let image = self.only_sum(Ask::Canonical, &position)?.and_then(|mut sum| sum.pop());
        Ok(image.unwrap_or(position))
    }

    fn has_canonical(&self) -> bool {
        self.module.has_canonical()
    }

    fn canonical_place(&self) -> Option<Place> {
        Some(self.module.program.place(self.module.canonical.as_ref()?.span))
    }

    fn readings(&self, sample: &Position) -> Option<Box<dyn Readings>> {
        Some(Box::new(Rereader::of(self, sample)?))
    }

    fn enter(&mut self, typed: &Position) -> Result<Option<Vec<Position>>> {
        self.only_sum(Ask::Enter, typed)
    }

    fn explain(&self) -> Vec<String> {
        let line = match self.module.top_level() {
            _ if self.is_live => "Python itself ran the rules, a position at a time, which is slow",
            TopLevel::Borrowed => "Python itself ran the top level, and its values were taken",
            _ => return Vec::new(),
        };
        vec![line.into()]
    }
}

/// A tuple is the arguments, and anything else is the one argument.
fn spread(value: &Value) -> &[Value] {
    if let Value::Tuple(tuple) = value { tuple } else { std::slice::from_ref(value) }
}

#[cold]
fn wrong_count(name: &str, signature: &Signature, given: &[Value]) -> VmError {
    let (shown, values) = match given {
        [only] => (only.brief(), "value"),
        _ => (Value::tuple(given.iter().cloned()).brief(), "values"),
    };
    let (count, names) = (given.len(), signature.names());
    let error = fault!("the position {shown} is {count} {values}, but `{name}` takes ({names})");
    match signature.typed().several {
        _ if name == "valid" => error.help("`valid` gets a position as typed, before any `start`"),
        true => error.help(format!("write a tuple with a value for each of {names}")),
        false => error.help("a tuple is always the arguments: write a lone tuple as `(items,)`"),
    }
}

/// The moves in what `moves` returned.
fn returned_moves(options: &Value, position: &Position) -> Run<Cursor> {
    let is_one_position = match (options, position) {
        (Value::None, _) => return Ok(Cursor::Done),
        (Value::Tuple(_) | Value::Str(_), _) => true,
        (Value::Instance(_), _) => options.defines("__eq__") && options.defines("__hash__"),
        (Value::Set(set), Position::Set(_)) if set.kind == Kind::FrozenSet => {
            set.read().entries().any(|entry| entry.key.kind() != Kind::FrozenSet)
        }
        _ => false,
    };
    if (matches!(options, Value::Set(_)) || options.defines("__iter__")) && !is_one_position {
        return Cursor::over(options);
    }
    Cursor::over(options).ok().filter(|_| !is_one_position).ok_or_else(|| {
        fault!("`moves` returned {}, which is not a list of moves", options.describe())
            .help("write `yield` for each move, or return a list of them: `return [n - 1, n - 2]`")
    })
}
