//! The functions that the engines call, each with its consumer of moves inlined.
//!
//! Listing moves and then looking them up would write each to memory. An entry instead fuses `moves`
//! with a [`Sink`], which packs keys or takes a mex as moves come. It gives the interpreter's result
//! or gives up, and costs one compilation for each layout.

mod expand;
mod fill;
mod keys;
mod outlines;
mod probe;
mod stops;
mod top_level;

use std::sync::Arc;

pub(crate) use expand::Keys;
pub(crate) use fill::fill_arg;
use grundy_core::{KeyPlan, Layout, Position};
use grundy_rules::Signature;
pub(crate) use outlines::Outline;
pub(super) use probe::Unrolling;
pub(crate) use probe::{Probe, Yield, rest_arg};
pub(crate) use stops::StopAt;
pub(crate) use top_level::Export;

use super::control::calls::Args;
use super::control::iteration::Consumer;
use super::control::streaming::{Kinds, Stream};
use super::state::exits::Cause;
use super::state::hints::Storage;
use super::state::types::Ty;
use super::state::value::{Piece, Seq, Val};
use super::values::constants::MAX_FIXED;
use super::values::sequences::sequence_kind;
use super::{Specialiser, Step};
use crate::ir::{Address, Binary, Condition, Interval, Value};
use crate::runtime::Kind;

/// Samples are typed to this depth, below which positions are looked at as they run.
const MAX_SAMPLE_DEPTH: usize = 4;

/// What the engine has said about the game.
#[derive(Default)]
pub(super) struct Game {
    pub(super) layout: Layout,
    pub(super) members: Arc<[Position]>,
    samples: Vec<Position>,
    pairs_cancel: bool,
    canonical: bool,
}

impl Game {
    pub(super) fn may_have_sets(&self) -> bool {
        self.layout.axes().is_none_or(|axes| axes.is_empty())
    }
}

/// What is done with an option: `begin`, `part` for each of its positions, then `end`.
trait Sink {
    /// `is_sum` is false where there will be exactly one part.
    fn begin(&self, s: &mut Specialiser, is_sum: bool) -> Step<()>;
    fn part(&self, s: &mut Specialiser, position: Val, is_sum: bool) -> Step<()>;
    fn end(&self, s: &mut Specialiser, is_sum: bool) -> Step<()>;

    /// So many equal parts of a sum, where pairs cancel.
    fn equal_parts(&self, s: &mut Specialiser, part: Val, count: Value) -> Step<()> {
        let count = if s.b.range(count).high > 2 { s.without_spare_pairs(count) } else { count };
        s.for_each_in_piece(&Piece::Repeat(part, count), &|s, part| {
            let position = s.position(part)?;
            self.part(s, position, true)
        })
    }
}

impl Specialiser {
    pub(crate) fn plan(&mut self, plan: &KeyPlan) {
        self.machine.context().plan(plan);
        self.game = Game {
            layout: plan.layout.clone(),
            members: plan.members.clone(),
            samples: plan.samples.clone(),
            pairs_cancel: plan.pairs_cancel,
            canonical: plan.canonical,
        };
    }

    /// Whether `plan` wants the same options as the present one.
    pub(crate) fn lists_alike(&self, plan: &KeyPlan) -> bool {
        (self.game.pairs_cancel, self.game.canonical) == (plan.pairs_cancel, plan.canonical)
            && self.game.members == plan.members
            && (plan.members.is_empty()
                || self.game.layout.fields.is_empty() == plan.layout.fields.is_empty())
    }

    /// The guess at the positions that the runtime makes.
    fn position_ty(&mut self) -> Ty {
        let samples = self.game.samples.clone();
        let types: Vec<_> = samples.iter().map(|sample| self.sample_ty(sample, 0)).collect();
        self.hints.join_all(&types).likely()
    }

    pub(super) fn sample_ty(&mut self, sample: &Position, depth: usize) -> Ty {
        let (Position::Tuple(items) | Position::Set(items)) = sample else {
            return match *sample {
                Position::None => Ty::None,
                Position::Int(value) if Ty::Int(Interval::point(value)).is_immediate() => {
                    Ty::Int(Interval::point(value))
                }
                Position::Str(_) => Ty::seq(Kind::Str, Ty::LETTER),
                _ => Ty::Wide,
            };
        };
        if depth == MAX_SAMPLE_DEPTH {
            return Ty::Any;
        }
        let types: Vec<_> = items.iter().map(|item| self.sample_ty(item, depth + 1)).collect();
        match sample {
            Position::Tuple(_) if types.len() <= MAX_FIXED => Ty::Fixed(Kind::Tuple, types.into()),
            Position::Tuple(_) => Ty::seq(Kind::Tuple, self.hints.join_all(&types)),
            _ => {
                let item = self.hints.join_all(&types);
                // The runtime reads a set of the plan's members as a mask.
                let is_known = |item| self.game.members.binary_search(item).is_ok();
                let is_mask =
                    self.interns && !self.game.members.is_empty() && items.iter().all(is_known);
                let storage = if is_mask { Storage::Open } else { Storage::Hashed };
                Ty::Heap(Kind::FrozenSet, self.hints.new_elements(item, Ty::Never, storage))
            }
        }
    }

    fn arg(&mut self, args: Value, index: usize, range: Interval) -> Value {
        self.b.load(Address::word(args, 8 * index as i32), range)
    }

    /// One of the functions that define the game, if the rule file has it.
    fn hook(&mut self, name: &str) -> Step<Option<Val>> {
        let module = self.module.clone();
        let Some(datum) = module.as_ref().and_then(|module| module.hook(name)) else {
            return Ok(None);
        };
        Ok(Some(match self.constant(datum)? {
            // The engines remember positions themselves.
            Val::Function(closure) if closure.cache.is_some() => closure.with_cache(None),
            function => function,
        }))
    }

    fn moves_signature(&mut self) -> Step<Signature> {
        match &self.module {
            Some(module) => Ok(module.moves_signature().clone()),
            None => self.raise(),
        }
    }

    fn spread_args(&mut self, position: Val, several: bool) -> Step<Args> {
        if !several {
            return Ok(Args::of([position]));
        }
        Ok(Args { positional: self.collect(position)?.pieces.clone(), keywords: Vec::new() })
    }

    /// Shows the sink every option of a position.
    fn each_option(&mut self, position: Val, sink: &dyn Sink) -> Step<()> {
        self.each_move(position, &|s, option| s.option(option, sink))
    }

    fn each_move(&mut self, position: Val, consumer: Consumer) -> Step<()> {
        let Some(moves) = self.hook("moves")? else { return self.raise() };
        let several = self.moves_signature()?.several;
        let args = self.spread_args(position, several)?;
        self.kinds_of_move = Kinds::None;
        let consumer = &|s: &mut Self, option: Val| {
            let is_sum = s.is_instance(&option, &Val::Builtin("list".into()))?;
            s.sums += usize::from(s.b.known(is_sum) != Some(0));
            s.kinds_of_move = s.kinds_of_move.with(&option);
            consumer(s, option)
        };
        self.call_streaming(moves, args, Stream { consumer, is_returned: true, is_blind: true })
    }

    fn option(&mut self, option: Val, sink: &dyn Sink) -> Step<()> {
        let is_sum = self.is_instance(&option, &Val::Builtin("list".into()))?;
        let pass = |s: &mut Self, is_sum: bool| {
            sink.begin(s, is_sum)?;
            let part = |s: &mut Self, part| {
                let position = s.position(part)?;
                sink.part(s, position, is_sum)
            };
            match &option {
                _ if !is_sum => part(s, option.clone()),
                Val::Draft(_) | Val::Seq(_) if s.game.pairs_cancel => {
                    let parts = s.sequence(option.clone())?;
                    let repeats = |piece: &Piece| matches!(piece, Piece::Repeat(..));
                    parts.pieces.chunk_by(|a, b| !repeats(a) && !repeats(b)).try_for_each(|run| {
                        match run {
                            [Piece::Repeat(item, count)] if s.b.range(*count).high > 1 => {
                                sink.equal_parts(s, item.clone(), *count)
                            }
                            _ => s.for_each_in_seq(&Seq::new(Kind::List, run.to_vec()), &part),
                        }
                    })
                }
                Val::Boxed(word, Ty::Any) => {
                    s.for_each_in_object(*word, Some(Kind::List), &Ty::Any, &part)
                }
                _ => s.for_each(option.clone(), &part),
            }?;
            sink.end(s, is_sum).map(|()| Val::None)
        };
        self.choose(is_sum, |s| pass(s, true), |s| pass(s, false)).map(drop)
    }

    /// How many of so many equal parts to keep. The last pair stays, since a part that cancels may
    /// still be no position, or have a fault or endless play below it.
    fn without_spare_pairs(&mut self, count: Value) -> Value {
        let (two, odd) = (self.b.constant(2), self.b.with(Binary::And, count, 1));
        let is_few = self.b.compare(Condition::Le, count, two);
        let one_or_two = self.b.binary(Binary::Sub, two, odd);
        self.b.select(is_few, count, one_or_two)
    }

    /// The position for one part of a move, which is canonical if the plan says so.
    fn position(&mut self, part: Val) -> Step<Val> {
        let signature = self.moves_signature()?;
        let position = self.complete(part, &signature)?;
        let hook = if self.game.canonical { self.hook("canonical")? } else { None };
        let Some(canonical) = hook else { return Ok(position) };
        let takes_whole = matches!(&canonical, Val::Function(closure)
            if matches!(&closure.function.params[..], [only] if only.kind != grundy_rules::tree::ParamKind::Rest));
        let args = self.spread_args(position, signature.several && !takes_whole)?;
        let image = self.call(canonical, args)?;
        self.complete(image, &signature)
    }

    /// Fills in the defaults of `moves`.
    fn complete(&mut self, part: Val, signature: &Signature) -> Step<Val> {
        if !signature.several {
            return Ok(part);
        }
        let given = match self.sharpen_to_tuple(part)? {
            Val::Boxed(_, Ty::Any) => {
                return self.unsupported("a move that is only sometimes a tuple");
            }
            part if sequence_kind(&part) == Some(Kind::Tuple) => self.sequence(part)?,
            Val::None => return self.raise(),
            part => Seq::of(Kind::Tuple, [part]),
        };
        let mut pieces = given.pieces.clone();
        for parameter in
            signature.parameters.iter().skip(pieces.len()).filter(|_| given.fixed().is_some())
        {
            let Some(default) = &parameter.default else { return self.raise() };
            pieces.push(Piece::One(self.constant(default)?));
        }
        let (wanted, len) =
            (self.b.constant(signature.parameters.len() as i64), self.len_of(&pieces));
        let fits = self.b.compare(
            if signature.variadic.is_some() { Condition::Le } else { Condition::Eq },
            wanted,
            len,
        );
        self.guard(fits, Cause::Failed)?;
        Ok(Val::Seq(if pieces.len() == given.pieces.len() {
            given
        } else {
            Seq::new(Kind::Tuple, pieces)
        }))
    }
}
