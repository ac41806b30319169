//! The ways out of compiled code, and the bets that it makes on values.

use grundy_rules::tree::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Callee, Effect, End, Exit, Value};
use crate::runtime::Routine;
use crate::specialise::{Dead, Specialiser, Step};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reason {
    pub(crate) cause: Cause,
    pub(crate) span: Span,
    /// Which statement of a top level was running.
    pub(crate) statement: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cause {
    /// Python would raise, or a routine had no case or no room.
    Failed,
    /// Names what is left to the interpreter.
    Unsupported(String),
    /// Code compiled without this bet would get further.
    Lost(Speculation),
    ArenaFull,
    Alarm,
    /// A position does not fit the layout, or its value is not known.
    Miss,
    BufferFull,
    Widen,
}

/// Something that is nearly always so, and makes for quicker code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Assumption {
    /// An int in a container lies from 0 to 2^31 - 1.
    Narrow,
    /// A word is a small int, or an int fits one.
    Small,
    /// A result fits 64 bits, or a conversion is exact.
    Fits,
    PositiveDivisor,
    /// A word has the type that was guessed.
    Type,
    Length,
    /// A mask has no member from outside its universe.
    Members,
    /// A table's items fit so many bytes.
    Cell(u8),
}

/// A bet, at some node of the tree on behalf of some span of the user's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Speculation((usize, Span), Assumption);

/// After so many bets of one kind are lost, no more are made, as each loss costs a compilation.
const MAX_LOSSES: usize = 12;

#[derive(Default)]
pub(crate) struct Exits {
    reasons: Vec<Reason>,
    numbers: FxHashMap<Reason, Exit>,
    lost: FxHashSet<Speculation>,
    losses: FxHashMap<Assumption, usize>,
    pub(crate) statement: usize,
}

impl Exits {
    pub(crate) fn begin_pass(&mut self) {
        self.numbers.clear();
        self.statement = 0;
        // The numbers that have a fixed meaning.
        self.reasons = [Cause::Failed, Cause::Unsupported("recursion this deep".into())]
            .map(|cause| Reason { cause, span: Span::default(), statement: 0 })
            .into();
    }

    pub(crate) fn take_reasons(&mut self) -> Vec<Reason> {
        std::mem::take(&mut self.reasons)
    }
}

impl Specialiser {
    /// Makes later code do without a bet.
    pub(crate) fn concede(&mut self, speculation: Speculation) {
        *self.exits.losses.entry(speculation.1).or_default() += 1;
        self.exits.lost.insert(speculation);
    }

    pub(in crate::specialise) fn exit(&mut self, cause: Cause) -> Exit {
        let reason = Reason { cause, span: self.origin.1, statement: self.exits.statement };
        let Exits { numbers, reasons, .. } = &mut self.exits;
        *numbers.entry(reason).or_insert_with_key(|reason| {
            reasons.push(reason.clone());
            Exit(reasons.len() as u32 - 1)
        })
    }

    pub(in crate::specialise) fn give_up<T>(&mut self, cause: Cause) -> Step<T> {
        let exit = self.exit(cause);
        self.b.end(End::Exit(exit));
        Err(Dead)
    }

    pub(in crate::specialise) fn raise<T>(&mut self) -> Step<T> {
        // The interpreter may yet go on, as where a memo is written.
        self.keep_lists_whole();
        self.give_up(Cause::Failed)
    }

    pub(in crate::specialise) fn unsupported<T>(&mut self, what: impl Into<String>) -> Step<T> {
        self.give_up(Cause::Unsupported(what.into()))
    }

    pub(in crate::specialise) fn guard(&mut self, test: Value, cause: Cause) -> Step<()> {
        if self.b.known(test) == Some(1) {
            return Ok(());
        }
        let exit = self.exit(cause);
        if self.b.guard(test, exit) { Ok(()) } else { Err(Dead) }
    }

    /// The way out if this bet is lost, unless it has been.
    pub(in crate::specialise) fn speculation(
        &self,
        origin: (usize, Span),
        assumption: Assumption,
    ) -> Option<Cause> {
        let is_off = self.exits.lost.contains(&Speculation(origin, assumption))
            || self.exits.losses.get(&assumption).is_some_and(|&losses| losses >= MAX_LOSSES);
        (!is_off).then_some(Cause::Lost(Speculation(origin, assumption)))
    }

    /// Whether the code that follows may rely on `test`.
    pub(in crate::specialise) fn assumption(
        &mut self,
        assumption: Assumption,
        test: Value,
    ) -> bool {
        match (self.b.known(test), self.speculation(self.origin, assumption)) {
            (Some(known), _) => known != 0,
            (None, cause) => cause.is_some_and(|cause| self.guard(test, cause).is_ok()),
        }
    }

    pub(in crate::specialise) fn routine(
        &mut self,
        routine: Routine,
        args: &[Value],
        effect: Effect,
    ) -> Value {
        self.routine_or(Cause::Failed, routine, args, effect)
    }

    pub(in crate::specialise) fn routine_or(
        &mut self,
        failure: Cause,
        routine: Routine,
        args: &[Value],
        effect: Effect,
    ) -> Value {
        let exit = self.exit(failure);
        self.b.call(Callee::Runtime(routine), args, effect, exit)
    }
}
