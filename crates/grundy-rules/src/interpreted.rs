//! A module played as a game by the interpreter.

use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_core::{Budget, Place, Position, Readings, Result, Rules};

use crate::choices::{self, Choice};
use crate::error::{Run, VmError, fault};
use crate::module::Module;
use crate::readings::{Rereader, list_as_position};
use crate::signature::Signature;
use crate::tree::Span;
use crate::value::{Kind, Other, Value};
use crate::vm::{Cursor, SharedObserver, Vm};
use crate::{meter, positions};

type Visit<'a> = dyn FnMut(&[Position]) -> ControlFlow<()> + 'a;

/// It stays on one thread: each makes its own from the shared module, which costs little.
pub struct Interpreted {
    module: Arc<Module>,
    raw: bool,
    budget: Budget,
    /// `moves`, `start`, `valid` and `canonical`, once they have been needed.
    hooks: Vec<(&'static str, Value)>,
    vm: Vm,
    /// The most steps of one call, after which it fails as if out of time.
    fuel: i64,
}

impl Interpreted {
    /// With `raw`, the user types all the arguments of `moves`, and `start` and `valid` are unused.
    pub fn new(module: Arc<Module>, raw: bool, budget: Budget) -> Self {
        let vm = Vm::frozen(&module.program, &module.snapshot);
        Self { module, raw, budget, hooks: Vec::new(), vm, fuel: i64::MAX }
    }

    /// The same rules under a tap, with nothing printed.
    pub fn observed(mut self, observer: SharedObserver) -> Self {
        self.vm.observer = Some(observer);
        self
    }

    /// The same game from a module like this one's, with nothing printed.
    pub(crate) fn mute(&self, module: Arc<Module>) -> Self {
        let mut rules = Self::new(module, self.raw, self.budget.clone());
        rules.vm.is_mute = true;
        rules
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

    /// Does `work` within the budget, and says of a fault what was being solved.
    fn solving<T>(
        &mut self,
        position: &Position,
        work: impl FnOnce(&mut Self, &Module) -> Run<T>,
    ) -> Result<T> {
        let (module, budget) = (self.module.clone(), self.budget.clone());
        meter::within(Some(&budget), || {
            meter::refuel(self.fuel);
            work(self, &module)
        })
        .map_err(|error| error.note(format!("at the position {}", position.brief())).into())
    }

    fn hook(&mut self, name: &'static str) -> Value {
        if let Some((_, function)) = self.hooks.iter().find(|(known, _)| *known == name) {
            return function.clone();
        }
        let mut function =
            self.module.global(name).map_or(Value::None, |datum| self.vm.module_value(datum, name));
        // The engines remember positions themselves, and a cached generator would run only once.
        while let Some(Other::Cached(cache)) = function.other() {
            function = cache.function.clone();
        }
        self.hooks.push((name, function.clone()));
        function
    }

    /// Calls a hook with a position, which is its arguments if it takes `several`. Also gives the
    /// place where it returned.
    fn call(
        &mut self,
        name: &'static str,
        signature: &Signature,
        several: bool,
        position: &Position,
    ) -> Run<(Value, Span)> {
        let (function, value) =
            (self.hook(name), positions::to_value(position, &self.module.shapes)?);
        let args = if several { spread(&value) } else { std::slice::from_ref(&value) };
        self.vm.returned_at = signature.span;
        let result = match signature.accepts(args.len()) {
            true => self.vm.call(&function, args),
            false => Err(wrong_count(name, signature, args)),
        };
        Ok((
            result.map_err(|error| error.at(&self.module.program, signature.span))?,
            self.vm.returned_at,
        ))
    }

    /// The position that a value stands for, with the defaults of `moves` filled in.
    fn complete(&mut self, value: &Value, moves: &Signature) -> Run<Position> {
        if value.is_none() {
            let help =
                "a function that ends with no `return` gives None; for no move, do not yield";
            return Err(fault!("a position cannot be None").help(help));
        }
        let (position, given) = (positions::from_value(value, 0)?, spread(value));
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
            let default =
                parameter.default.as_ref().map(|datum| self.vm.module_value(datum, "moves"));
            parts.push(positions::from_value(&default.unwrap_or(Value::None), 1).map_err(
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
        let moves = &module.moves;
        let (options, returned_at) = self.call("moves", moves, moves.several, position)?;
        let place =
            |error: VmError| error.at(&module.program, options.origin().unwrap_or(returned_at));
        let (mut cursor, mut parts) =
            (returned_moves(&options, position).map_err(place)?, Vec::new());
        while let Some(option) = cursor.next(&mut self.vm).map_err(place)? {
            parts.clear();
            self.sum(&option, position, module, &mut parts).map_err(place)?;
            if visit(&parts).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn entered(&mut self, module: &Module, typed: &Position) -> Run<Option<Vec<Position>>> {
        if let Some(valid) = module.valid.as_ref().filter(|_| !self.raw)
            && !self.call("valid", valid, valid.typed().several, typed)?.0.is_true()
        {
            return Ok(None);
        }
        let moves = &module.moves;
        let (start, span) = match module.start.as_ref().filter(|_| !self.raw) {
            Some(start) => self.call("start", start, start.typed().several, typed)?,
            None if moves.several && !self.raw && !moves.typed().several => {
                (Value::tuple([positions::to_value(typed, &module.shapes)?]), moves.span)
            }
            None => (positions::to_value(typed, &module.shapes)?, moves.span),
        };
        let mut parts = Vec::new();
        self.sum(&start, &Position::None, module, &mut parts)
            .map_err(|error| error.at(&module.program, span))?;
        Ok(Some(parts))
    }
}

impl Rules for Interpreted {
    fn options(&mut self, position: &Position, visit: &mut Visit) -> Result<()> {
        self.solving(position, |this, module| this.visit_options(module, position, visit))
    }

    fn canonical(&mut self, position: Position) -> Result<Position> {
        if !self.module.has_canonical() {
            return Ok(position);
        }
        self.solving(&position, |this, module| {
            let Some(hook) = &module.canonical else { return Ok(position.clone()) };
            let (image, span) =
                this.call("canonical", hook, module.moves.several && hook.several, &position)?;
            this.complete(&image, &module.moves).map_err(|error| {
                error.note("`canonical` returns one position").at(&module.program, span)
            })
        })
    }

    fn has_canonical(&self) -> bool {
        self.module.has_canonical()
    }

    fn canonical_place(&self) -> Option<Place> {
        let (program, span) = (&self.module.program, self.module.canonical.as_ref()?.span);
        let span = span.start as usize..span.end as usize;
        Some(Place { file: program.file.clone(), text: program.text.clone(), span })
    }

    fn readings(&self, sample: &Position) -> Option<Box<dyn Readings>> {
        Some(Box::new(Rereader::of(self, sample)?))
    }

    fn enter(&mut self, typed: &Position) -> Result<Option<Vec<Position>>> {
        self.solving(typed, |this, module| this.entered(module, typed))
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
        (Value::Set(set), Position::Set(_)) if set.kind == Kind::FrozenSet => {
            set.read().entries().any(|entry| entry.key.kind() != Kind::FrozenSet)
        }
        _ => false,
    };
    if matches!(options, Value::Set(_)) && !is_one_position {
        return Cursor::over(options);
    }
    Cursor::over(options).ok().filter(|_| !is_one_position).ok_or_else(|| {
        fault!("`moves` returned {}, which is not a list of moves", options.describe())
            .help("write `yield` for each move, or return a list of them: `return [n - 1, n - 2]`")
    })
}
