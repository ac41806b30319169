//! `moves` with a marker at every yield, for finding shapes. Behind each marker is code that writes
//! the move down, which stays if the move turns out to have no shape.

use std::cell::RefCell;

use grundy_core::{Axis, key};
use grundy_rules::tree::Span;

use super::Sink;
use super::keys::bounds;
use crate::effort::Refusal;
use crate::ir::{Address, Binary, Condition, Exit, Function, Interval, Value};
use crate::runtime::Kind;
use crate::specialise::control::iteration::Consumer;
use crate::specialise::state::exits::Cause;
use crate::specialise::state::value::{Piece, Seq, Slot, Val};
use crate::specialise::values::constants::MAX_FIXED;
use crate::specialise::values::sequences::sequence_kind;
use crate::specialise::{Specialiser, Step};

/// How long a loop may be unrolled to bring the loops within it to light.
const MAX_UNROLLED: usize = 24;
/// Each part that a sum may lack doubles its yields.
const MAX_OPTIONAL_PARTS: usize = 3;

/// The places of the arguments after the coordinates. Only the code behind markers uses them.
pub(crate) mod rest_arg {
    /// The next free place in a buffer for keys, which the code moves on, and the buffer's end.
    pub(crate) const NEXT: usize = 0;
    pub(crate) const END: usize = 1;
    pub(crate) const COUNT: usize = 2;
}

/// How many rounds a loop may have to be unrolled, and a constant to be known item by item.
#[derive(Default)]
pub(crate) struct Unrolling {
    /// Further than pays in code that is to run.
    goes_far: bool,
    /// Something was refused that going far allows.
    fell_short: bool,
}

impl Unrolling {
    pub(crate) fn allows(&mut self, rounds: usize) -> bool {
        rounds <= MAX_FIXED || self.allows_window(rounds)
    }

    /// For a loop that may have fewer rounds, so that each copy needs a test.
    pub(crate) fn allows_window(&mut self, rounds: usize) -> bool {
        self.fell_short |= rounds <= MAX_UNROLLED;
        self.goes_far && rounds <= MAX_UNROLLED
    }
}

/// Its entry takes the coordinates of a position.
pub(crate) struct Probe {
    pub(crate) functions: Vec<Function>,
    pub(crate) args: Vec<Value>,
    pub(crate) yields: Vec<Yield>,
    /// A way out for code that is added later.
    pub(crate) failure: Exit,
    pub(crate) may_unroll_further: bool,
}

pub(crate) struct Yield {
    pub(crate) span: Span,
    pub(crate) marker: Value,
    /// The coordinates of each part, if the move is always so many positions of the layout's kind.
    pub(crate) parts: Option<Vec<Vec<Value>>>,
}

/// It keeps its place in memory, so that no loop has to carry it.
struct Recorder {
    next: Address,
    end: Address,
    /// Where the current sum began.
    first: Slot,
}

impl Recorder {
    fn write(&self, s: &mut Specialiser, key: Value) -> Step<()> {
        let [next, end] = [self.next, self.end].map(|from| s.b.load(from, Interval::FULL));
        let has_room = s.b.compare(Condition::Ne, next, end);
        s.guard(has_room, Cause::BufferFull)?;
        s.b.store(Address::word(next, 0), key, None);
        let next = s.b.with(Binary::Add, next, 8);
        s.b.store(self.next, next, None);
        Ok(())
    }
}

impl Sink for Recorder {
    fn begin(&self, s: &mut Specialiser, is_sum: bool) -> Step<()> {
        if is_sum {
            let next = s.b.load(self.next, Interval::FULL);
            s.set(self.first, Val::Int(next));
        }
        Ok(())
    }

    fn part(&self, s: &mut Specialiser, position: Val, is_sum: bool) -> Step<()> {
        let flag = s.b.constant(if is_sum { key::MORE.cast_signed() } else { 0 });
        s.pack_key(position, flag, 1).and_then(|key| self.write(s, key))
    }

    fn end(&self, s: &mut Specialiser, is_sum: bool) -> Step<()> {
        if !is_sum {
            return Ok(());
        }
        let (first, next) = (s.release(self.first)?, s.b.load(self.next, Interval::FULL));
        s.end_sum(first, next, |s, key| self.write(s, key))
    }
}

impl Specialiser {
    /// `axes` are the layout's, whose fields are all ints. With `unrolls`, longer loops are unrolled
    /// than would be for speed.
    pub(crate) fn probe(&mut self, axes: &[Axis], unrolls: bool) -> Result<Probe, Refusal> {
        self.row_field = None;
        self.unrolling = Unrolling { goes_far: unrolls, fell_short: false };
        self.is_probing = true;
        let (mut args, mut failure) = (Vec::new(), Exit::PASS_ON);
        let yields = RefCell::new(Vec::new());
        let functions = self.functions(if unrolls { "unrolled" } else { "probe" }, |s, inputs| {
            yields.borrow_mut().clear();
            failure = s.exit(Cause::Failed);
            args = axes
                .iter()
                .enumerate()
                .map(|(at, &axis)| s.arg(inputs, at, bounds(axis)))
                .collect();
            let [next, end] = [rest_arg::NEXT, rest_arg::END]
                .map(|at| Address::word(inputs, 8 * (axes.len() + at) as i32));
            let recorder = Recorder { next, end, first: Slot(s.fresh("first"), 0) };
            let position = s.position_of_fields(args.iter().copied().map(Val::Int).collect())?;
            let mark = |s: &mut Self, option| {
                let parts = s.coordinates(&option)?;
                let marker =
                    s.b.marker(&parts.iter().flatten().flatten().copied().collect::<Vec<_>>());
                yields.borrow_mut().push(Yield { span: s.origin.1, marker, parts });
                s.when(marker, |s| s.option(option, &recorder))
            };
            s.each_move(position, &|s, option| s.each_length(option, &mark))?;
            Ok(s.b.constant(0))
        });
        self.is_probing = false;
        let may_unroll_further = std::mem::take(&mut self.unrolling).fell_short;
        Ok(Probe {
            functions: functions?,
            args,
            yields: yields.into_inner(),
            failure,
            may_unroll_further,
        })
    }

    /// Branches on the parts that a sum may lack, so that each side has a fixed number.
    fn each_length(&mut self, option: Val, consumer: Consumer) -> Step<()> {
        let pieces = match (&option, sequence_kind(&option)) {
            (Val::Draft(_) | Val::Seq(_), Some(Kind::List)) => {
                self.sequence(option.clone())?.pieces.clone()
            }
            _ => Vec::new(),
        };
        let optional = pieces.iter().enumerate().filter_map(|(at, piece)| match piece {
            Piece::Repeat(item, count) if self.b.range(*count).high <= 1 => {
                Some((at, item, *count))
            }
            _ => None,
        });
        let optional: Vec<_> = optional.collect();
        let Some(&(at, item, count)) =
            optional.first().filter(|_| optional.len() <= MAX_OPTIONAL_PARTS)
        else {
            return consumer(self, option);
        };
        let side = |part: Option<Piece>| {
            let pieces = [&pieces[..at], part.as_slice(), &pieces[at + 1..]].concat();
            let sum = Val::Seq(Seq::new(Kind::List, pieces));
            move |s: &mut Self| s.each_length(sum, consumer).map(|()| Val::None)
        };
        self.choose(count, side(Some(Piece::One(item.clone()))), side(None)).map(drop)
    }

    fn coordinates(&mut self, option: &Val) -> Step<Option<Vec<Vec<Value>>>> {
        let parts = match sequence_kind(option) {
            Some(Kind::List) => self.fixed_items(option)?,
            _ => Some(vec![option.clone()]),
        };
        let (signature, mut all) = (self.moves_signature()?, Vec::new());
        for part in parts.iter().flatten() {
            let is_simple =
                matches!(part, Val::Int(_) | Val::Bool(_)) || self.fixed_items(part)?.is_some();
            let fields =
                match is_simple.then(|| self.complete(part.clone(), &signature)).transpose()? {
                    Some(Val::Seq(seq)) if seq.kind == Kind::Tuple && self.game.layout.tuple => {
                        seq.fixed()
                    }
                    position => position.filter(|_| !self.game.layout.tuple).map(|only| vec![only]),
                };
            let int = |field: Val| {
                if let Val::Int(value) | Val::Bool(value) = field { Some(value) } else { None }
            };
            all.push(
                fields
                    .filter(|fields| fields.len() == self.game.layout.fields.len())
                    .and_then(|fields| fields.into_iter().map(int).collect()),
            );
        }
        Ok(parts.and_then(|_| all.into_iter().collect()))
    }
}
