//! Code that appends the keys of options to a buffer.
//!
//! It takes the buffer's next free place and its end, then its input, and gives the next free place.

use std::cell::OnceCell;
use std::rc::Rc;

use grundy_core::{Axis, Digits, Field, Position, key};

use grundy_rules::tree::ParamKind;

use super::keys::bounds;
use super::{Sink, StopAt};
use crate::effort::Refusal;
use crate::ir::{Address, Binary, Condition, Effect, Interval, Value};
use crate::runtime::{Kind, Routine, Word};
use crate::specialise::control::calls::Args;
use crate::specialise::state::exits::{Assumption, Cause};
use crate::specialise::state::types::Ty;
use crate::specialise::state::value::{Slot, Val};
use crate::specialise::values::sequences::sequence_kind;
use crate::specialise::values::universes::Universe;
use crate::specialise::{Specialiser, Step, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keys {
    /// Inline, for positions that fit the layout; it misses on any other.
    Packed,
    /// Through the runtime, for all positions.
    General,
}

struct Buffer {
    keys: Keys,
    next: Slot,
    end: Value,
    /// Where the current sum began.
    first: Slot,
    stop: StopAt,
    args: Value,
}

impl Buffer {
    fn write(&self, s: &mut Specialiser, key: Value) -> Step<()> {
        let next = s.read(self.next)?;
        let has_room = s.b.compare(Condition::Ne, next, self.end);
        s.guard(has_room, Cause::BufferFull)?;
        s.b.store(Address::word(next, 0), key, None);
        let next = s.b.with(Binary::Add, next, 8);
        s.set(self.next, Val::Int(next));
        Ok(())
    }
}

impl Sink for Buffer {
    fn begin(&self, s: &mut Specialiser, is_sum: bool) -> Step<()> {
        if is_sum {
            let next = s.get(self.next)?;
            s.set(self.first, next);
        }
        Ok(())
    }

    fn part(&self, s: &mut Specialiser, position: Val, is_sum: bool) -> Step<()> {
        let flag = s.b.constant(if is_sum { key::MORE.cast_signed() } else { 0 });
        let key = match self.keys {
            Keys::Packed => s.pack_key(position, flag, 1)?,
            Keys::General => {
                let doubled = s.interned_key(position)?;
                let key = s.b.with(Binary::Shr, doubled, 1);
                s.b.binary(Binary::Or, key, flag)
            }
        };
        self.write(s, key)?;
        // What was put in a list may yet be taken out, by a line that has no code.
        if is_sum || s.has_streamed_list {
            Ok(())
        } else {
            s.stop_if_lost(self.stop, self.args, key)
        }
    }

    fn end(&self, s: &mut Specialiser, is_sum: bool) -> Step<()> {
        if !is_sum {
            return Ok(());
        }
        let (first, next) = (s.release(self.first)?, s.read(self.next)?);
        s.end_sum(first, next, |s, key| self.write(s, key))
    }
}

impl Specialiser {
    /// The universe of which the interner writes positions as bits, if it takes them all.
    fn interned_universe(&mut self) -> Option<Rc<Universe>> {
        let members = self.game.members.clone();
        (self.game.layout.fields.is_empty() && !members.is_empty())
            .then(|| self.universe_with(&members))?
    }

    /// Twice the key, or twice a stand-in for it.
    fn interned_key(&mut self, position: Val) -> Step<Value> {
        let is_tuple = sequence_kind(&position) == Some(Kind::Tuple);
        let is_frozen_set = matches!(position, Val::Boxed(_, Ty::Heap(Kind::FrozenSet, _)));
        if let Some(universe) = self.interned_universe().filter(|_| is_tuple || is_frozen_set)
            && let Some(members) = self.members_of(&position).filter(|own| own.universe == universe)
        {
            let is_tuple = self.b.constant(is_tuple.into());
            return Ok(self.routine_on_bits(Routine::KeyOfBits, is_tuple, &members, Effect::Any));
        }
        let word = self.lend(position)?;
        Ok(self.routine(Routine::KeyOf, &[word], Effect::Any))
    }

    fn interned_position(&mut self, key: Value, guess: &OnceCell<Ty>) -> Step<Val> {
        let is_subsequence = |sample: &Position| {
            matches!(sample, Position::Tuple(items) if items.is_sorted_by(|a, b| a < b)
                && items.iter().all(|item| self.game.members.binary_search(item).is_ok()))
        };
        if self.game.samples.iter().all(is_subsequence)
            && let Some(universe) = self.interned_universe()
        {
            let mask = self.routine(Routine::SubsequenceOf, &[key], Effect::Fresh);
            let is_one = self.b.compare_with(Condition::Ne, mask, Word::NONE.bits());
            if self.assumption(Assumption::Members, is_one) {
                let bits = self.frozen_bits(mask, &universe);
                let members = self.members_within(universe, bits);
                return Ok(Val::view(Kind::Tuple, self.view_of_members(members)));
            }
        }
        let word = self.routine(Routine::PositionOf, &[key], Effect::Any);
        let guess = guess.get_or_init(|| self.position_ty());
        self.unbox(word, guess)
    }

    /// Ends a sum whose keys lie from `first` up to `next`.
    pub(super) fn end_sum(
        &mut self,
        first: Value,
        next: Value,
        write: impl FnOnce(&mut Self, Value) -> Step<()>,
    ) -> Step<()> {
        let is_empty = self.b.compare(Condition::Eq, first, next);
        let nothing = |s: &mut Specialiser| {
            let key = s.b.constant(key::NOTHING.cast_signed());
            write(s, key).map(|()| Val::None)
        };
        let close = |s: &mut Specialiser| {
            let last = s.b.load(Address::word(next, -8), Interval::FULL);
            let last = s.b.with(Binary::And, last, (!key::MORE).cast_signed());
            s.b.store(Address::word(next, -8), last, None);
            Ok(Val::None)
        };
        self.choose(is_empty, nothing, close).map(drop)
    }

    fn buffered(
        &mut self,
        keys: Keys,
        stop: StopAt,
        work: impl Fn(&mut Self, Value, &Buffer) -> Step<()>,
    ) -> Result<Unit, Refusal> {
        let is_row =
            |field: &Field| matches!(field, Field::Row { digits: Digits::Ints { .. }, .. });
        self.row_field =
            self.game.layout.fields.iter().position(is_row).filter(|_| keys == Keys::Packed);
        self.interns = keys == Keys::General;
        self.choose_universes(keys);
        self.unit(if keys == Keys::Packed { "packed" } else { "general" }, |s, args| {
            let (next, end) = (s.arg(args, 0, Interval::FULL), s.arg(args, 1, Interval::FULL));
            let buffer = Buffer {
                keys,
                next: s.register("next", next),
                end,
                first: Slot(s.fresh("first"), 0),
                stop,
                args,
            };
            work(s, args, &buffer)?;
            s.read(buffer.next)
        })
    }

    /// Its input is the key of a position, and what `stop` needs.
    pub(crate) fn expander(&mut self, keys: Keys, stop: StopAt) -> Result<Unit, Refusal> {
        let guess = OnceCell::new();
        self.buffered(keys, stop, |s, args, buffer| {
            let position = match keys {
                Keys::Packed => {
                    let key = s.arg(args, 2, Interval::new(0, s.game.layout.size() as i64 - 1));
                    s.unpack_key(key)?
                }
                Keys::General => {
                    let key = s.arg(args, 2, Interval::FULL);
                    s.interned_position(key, &guess)?
                }
            };
            s.each_option(position, buffer)
        })
    }

    fn call_on_typed(&mut self, hook: Val, typed: &[Val]) -> Step<Val> {
        let Val::Function(closure) = &hook else {
            return self.unsupported("a hook that is no plain function");
        };
        // With one parameter that must be given, it takes several typed ints as a tuple.
        let required = closure.function.params.iter().filter(|param| param.default.is_none());
        let takes_whole = typed.len() > 1
            && matches!(required.collect::<Vec<_>>()[..], [only] if only.kind != ParamKind::Rest);
        let args = if takes_whole { vec![Val::tuple(typed.to_vec())] } else { typed.to_vec() };
        self.call(hook, Args::of(args))
    }

    /// Its input is the arguments of a typed position, each within its axis. It appends one option
    /// if that is valid.
    pub(crate) fn enterer(
        &mut self,
        keys: Keys,
        axes: &[Axis],
        raw: bool,
    ) -> Result<Unit, Refusal> {
        self.buffered(keys, StopAt::End, |s, args, buffer| {
            let typed: Vec<_> = axes
                .iter()
                .zip(2..)
                .map(|(&axis, at)| Val::Int(s.arg(args, at, bounds(axis))))
                .collect();
            let mut hook = |name| if raw { Ok(None) } else { s.hook(name) };
            let (valid, start) = (hook("valid")?, hook("start")?);
            s.block(|s, end| {
                if let Some(valid) = valid {
                    let answer = s.call_on_typed(valid, &typed)?;
                    let is_valid = s.truth(answer)?;
                    s.jump_if(is_valid, false, end)?;
                }
                let option = match (start, &typed[..]) {
                    (Some(start), _) => s.call_on_typed(start, &typed)?,
                    (None, [only]) if !s.moves_signature()?.several => only.clone(),
                    (None, _) => Val::tuple(typed),
                };
                s.option(option, buffer)
            })
        })
    }
}
