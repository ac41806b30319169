//! `moves` with a marker at every yield, for finding shapes. Behind each marker is code that writes
//! the move down, which stays if the move turns out to have no shape.

use grundy_core::Axis;
use grundy_rules::tree::Span;

use super::Sink;
use super::keys::bounds;
use crate::effort::Refusal;
use crate::ir::{Callee, Effect, Exit, Function, Value};
use crate::runtime::{Kind, Routine};
use crate::specialise::state::exits::Cause;
use crate::specialise::state::value::Val;
use crate::specialise::values::sequences::sequence_kind;
use crate::specialise::{Specialiser, Step};

/// The tags of what the code writes down. Others are free for use from zero up.
pub(crate) mod record {
    /// The key of one part of a move.
    pub(crate) const PART: i64 = -1;
    pub(crate) const END_OF_MOVE: i64 = -2;
}

/// Its entry takes the coordinates of a position.
pub(crate) struct Probe {
    pub(crate) functions: Vec<Function>,
    pub(crate) args: Vec<Value>,
    pub(crate) yields: Vec<Yield>,
    /// A way out for code that is added later.
    pub(crate) failure: Exit,
}

pub(crate) struct Yield {
    pub(crate) span: Span,
    pub(crate) marker: Value,
    /// The coordinates of each part, if the move is always so many positions of the layout's kind.
    pub(crate) parts: Option<Vec<Vec<Value>>>,
}

struct Recorder;

impl Recorder {
    fn record(s: &mut Specialiser, tag: i64, value: Value) {
        let (tag, exit) = (s.b.constant(tag), s.exit(Cause::Failed));
        s.b.call(Callee::Runtime(Routine::Record), &[tag, value], Effect::Any, exit);
    }
}

impl Sink for Recorder {
    fn begin(&self, _: &mut Specialiser, _: bool) -> Step<()> {
        Ok(())
    }

    fn part(&self, s: &mut Specialiser, position: Val, _: bool) -> Step<()> {
        let zero = s.b.constant(0);
        s.pack_key(position, zero, 1).map(|key| Recorder::record(s, record::PART, key))
    }

    fn end(&self, s: &mut Specialiser, _: bool) -> Step<()> {
        let zero = s.b.constant(0);
        Recorder::record(s, record::END_OF_MOVE, zero);
        Ok(())
    }
}

impl Specialiser {
    /// `axes` are the layout's, whose fields are all ints.
    pub(crate) fn probe(&mut self, axes: &[Axis]) -> Result<Probe, Refusal> {
        self.row_field = None;
        let (mut args, mut failure) = (Vec::new(), Exit::PASS_ON);
        let yields = std::cell::RefCell::new(Vec::new());
        let functions = self.functions("probe", |s, inputs| {
            yields.borrow_mut().clear();
            failure = s.exit(Cause::Failed);
            args = axes
                .iter()
                .enumerate()
                .map(|(at, &axis)| s.arg(inputs, at, bounds(axis)))
                .collect();
            let position = s.position_of_fields(args.iter().copied().map(Val::Int).collect())?;
            s.each_move(position, &|s, option| {
                let parts = s.coordinates(&option)?;
                let marker =
                    s.b.marker(&parts.iter().flatten().flatten().copied().collect::<Vec<_>>());
                yields.borrow_mut().push(Yield { span: s.origin.1, marker, parts });
                s.when(marker, |s| s.option(option, &Recorder))
            })?;
            Ok(s.b.constant(0))
        })?;
        Ok(Probe { functions, args, yields: yields.into_inner(), failure })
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
