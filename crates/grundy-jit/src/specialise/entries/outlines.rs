//! The codes of sorted rows that are kept as outlines.
//!
//! In an outline, the item that is `i`th smallest is bit `height + i`. So a slice is a mask and a
//! shift, rows that follow each other are a shift and an or, and only sorting calls a routine.

use grundy_core::{Stairs, key};

use super::keys::bounds;
use crate::ir::{Binary, Cell, Condition, Effect, Interval, Unary, Value};
use crate::runtime::{Kind, Routine};
use crate::specialise::state::exits::Cause;
use crate::specialise::state::types::Ty;
use crate::specialise::state::value::{Origin, Piece, Seq, Val, View};
use crate::specialise::{Specialiser, Step};

/// A rank is the sum of a term for each chunk of the outline. Two chunks may have so many bits each.
const WIDE_CHUNK: u32 = 14;
const NARROW_CHUNK: u32 = 11;

fn smallest_first(pieces: &[Piece], stairs: Stairs) -> Vec<Piece> {
    if stairs.descending { pieces.iter().rev().cloned().collect() } else { pieces.to_vec() }
}

/// The terms of one chunk, in a row for each number of ones below it. The last chunk has a row for
/// each length instead, and its terms include the shorter rows.
fn terms(stairs: Stairs, (shortest, longest): (u32, u32), start: u32, width: u32) -> Vec<u32> {
    let is_last = start + width >= stairs.bits;
    let rows = if is_last { shortest..=longest } else { 0..=longest.min(start) };
    let row = |count: u32| {
        let first = if is_last { stairs.first_rank(count) } else { 0 };
        (0..1u64 << width).map(move |chunk| {
            let below = if is_last { count.saturating_sub(chunk.count_ones()) } else { count };
            (first + Stairs::rank_of_bits(chunk << start, below)) as u32
        })
    };
    rows.flat_map(row).collect()
}

/// The outline of a view's items.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Outline {
    stairs: Stairs,
    code: Value,
    /// Present if the view is a run of a position's row.
    run: Option<Run>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Run {
    /// The outline of the whole row.
    whole: Value,
    /// The addresses of two arrays: its ones and its zeros, each alone in a word, and then 2^62.
    ones: Value,
    zeros: Value,
    /// How many of its items are before the run, from the smallest.
    first: Value,
    /// The view's items are not the run's, but no greater.
    is_lowered: bool,
}

fn outline_of_view(view: &View) -> Option<Outline> {
    if let &Origin::Outline(outline) = view.origin.as_deref()? { Some(outline) } else { None }
}

/// Whether the view's items are known to run the way that the stairs do.
fn is_in_order(view: &View, stairs: Stairs) -> bool {
    match view.origin.as_deref() {
        Some(&Origin::Sorted { descending, .. }) => descending == stairs.descending,
        Some(Origin::Outline(outline)) => outline.stairs.descending == stairs.descending,
        _ => false,
    }
}

impl Specialiser {
    /// The row with this code in a field, whose items in memory are those of `word`.
    pub(super) fn unpack_stairs(
        &mut self,
        stairs: Stairs,
        [field, code]: [Value; 2],
        word: Value,
    ) -> Val {
        let view = self.view_of(word, Kind::Tuple, Ty::Int(bounds(stairs.items())));
        let doubled = self.routine(Routine::OutlineOf, &[field, code], Effect::Fresh);
        let code = if stairs.lens.is_some() { self.b.with(Binary::Shr, doubled, 1) } else { code };
        let (shortest, longest) = stairs.lens.unwrap_or((0, stairs.bits));
        let len = self.b.unary(Unary::CountOnes, code);
        let len = self.b.narrow(len, Interval::new(shortest.into(), longest.into()));
        let len = if shortest == longest { self.b.constant(longest.into()) } else { len };
        // There is a zero for every height that an item may have.
        let [gaps, count] =
            [self.b.with(Binary::Xor, code, -1), self.b.constant(stairs.items().len as i64)];
        let [ones, zeros] = [[code, len], [gaps, count]].map(|args| {
            let doubled = self.routine(Routine::SpreadOnes, &args, Effect::Fresh);
            self.b.with(Binary::Shr, doubled, 1)
        });
        let run =
            Some(Run { whole: code, ones, zeros, first: self.b.constant(0), is_lowered: false });
        let origin = Some(Origin::Outline(Outline { stairs, code, run }).into());
        Val::view(Kind::Tuple, View { len, origin, ..view })
    }

    fn step(&mut self, array: Value, index: Value) -> Value {
        let from = self.address(array, index, Cell::I64);
        self.b.load_fixed(from, Interval::FULL)
    }

    /// Where so many items from `start` lie in the whole row.
    fn run_of(&mut self, view: &View, start: Value, count: Value) -> Option<(Stairs, Run)> {
        let Outline { stairs, run, .. } = outline_of_view(view)?;
        let run = run.filter(|run| !run.is_lowered)?;
        let stop = self.b.binary(Binary::Add, start, count);
        let smaller =
            if stairs.descending { self.b.binary(Binary::Sub, view.len, stop) } else { start };
        Some((stairs, Run { first: self.b.binary(Binary::Add, run.first, smaller), ..run }))
    }

    /// An item read from the view's outline, if it has one.
    pub(in crate::specialise) fn item_of_outline(
        &mut self,
        view: &View,
        index: Value,
    ) -> Option<Val> {
        let one = self.b.constant(1);
        let (stairs, run) = self.run_of(view, index, one)?;
        let step = self.step(run.ones, run.first);
        let place = self.b.unary(Unary::TrailingZeros, step);
        let item = self.b.linear(&[(place, 1), (run.first, -1)], stairs.low);
        Some(Val::Int(self.b.narrow(item, bounds(stairs.items()))))
    }

    /// What a slice of the view comes from.
    pub(in crate::specialise) fn origin_of_slice(
        &mut self,
        view: &View,
        start: Value,
        count: Value,
    ) -> Option<Origin> {
        let (stairs, run) = self.run_of(view, start, count)?;
        let end = self.b.binary(Binary::Add, run.first, count);
        let [from, to] = [run.first, end].map(|index| self.step(run.ones, index));
        let between = self.b.binary(Binary::Sub, to, from);
        let bits = self.b.binary(Binary::And, run.whole, between);
        let code = self.b.binary(Binary::Shr, bits, run.first);
        Some(Origin::Outline(Outline { stairs, code, run: Some(run) }))
    }

    /// What the least of `limit` and each item of the view comes from.
    pub(in crate::specialise) fn origin_of_clamp(
        &mut self,
        view: &View,
        limit: Value,
    ) -> Option<Origin> {
        let Outline { stairs, code, run } = outline_of_view(view)?;
        let is_height = self.b.range(limit).is_within(bounds(stairs.items()));
        let run = run.filter(|run| is_height && !run.is_lowered && stairs.lens.is_some())?;
        let [one, height] = [self.b.constant(1), self.b.with(Binary::Sub, limit, stairs.low)];
        // The items that are cut take the bits from the end of the others to the end of all.
        let count = self.b.binary(Binary::Shl, one, view.len);
        let end = self.b.binary(Binary::Shl, count, height);
        let mut start = self.step(run.zeros, height);
        if self.b.known(run.first) != Some(0) {
            let least = self.b.binary(Binary::Shl, one, height);
            start = self.b.binary(Binary::Shr, start, run.first);
            start = self.b.binary(Binary::Max, start, least);
        }
        let start = self.b.binary(Binary::Min, start, end);
        let below = self.b.with(Binary::Sub, start, 1);
        let [kept, cut] =
            [self.b.binary(Binary::And, code, below), self.b.binary(Binary::Sub, end, start)];
        let (code, run) =
            (self.b.binary(Binary::Or, kept, cut), Some(Run { is_lowered: true, ..run }));
        Some(Origin::Outline(Outline { stairs, code, run }))
    }

    /// Whether the pieces, from the smallest, are sure to be in order and within the stairs. They are
    /// if each is the run of one row that follows the last, and none but the first was lowered.
    fn are_successive(&mut self, pieces: &[Piece], stairs: Stairs) -> bool {
        let mut last: Option<(Value, Value)> = None;
        pieces.iter().all(|piece| {
            let Piece::View(view) = piece else { return false };
            let own = outline_of_view(view).filter(|outline| outline.stairs == stairs);
            let Some(run) = own.and_then(|outline| outline.run) else { return false };
            let end = self.b.binary(Binary::Add, run.first, view.len);
            let before = last.replace((run.whole, end));
            before.is_none_or(|before| before == (run.whole, run.first) && !run.is_lowered)
        })
    }

    /// The outline of `count` items and then some more, and whether those are in order and fit.
    fn stacked(&mut self, lower: Value, count: Value, upper: Value) -> [Value; 2] {
        let raised = self.b.binary(Binary::Shl, upper, count);
        let back = self.b.binary(Binary::Shr, raised, count);
        let less = self.b.with(Binary::Sub, raised, 1);
        let to_lowest = self.b.binary(Binary::Xor, raised, less);
        let below_lowest = self.b.with(Binary::Shr, to_lowest, 1);
        let [fits, rises] =
            [(Condition::Eq, back, upper), (Condition::BelowOrEq, lower, below_lowest)]
                .map(|(condition, a, b)| self.b.compare(condition, a, b));
        [self.b.binary(Binary::Or, lower, raised), self.b.binary(Binary::And, fits, rises)]
    }

    /// The row's code, which misses if its items are out of order.
    pub(super) fn pack_outline(&mut self, row: &Seq, stairs: Stairs) -> Step<Value> {
        let len = self.len_of(&row.pieces);
        let (shortest, longest) = stairs.lens.unwrap_or((0, stairs.bits));
        let len = self.int_within(Val::Int(len), Interval::new(shortest.into(), longest.into()))?;
        let (mut code, mut count) = (self.b.constant(0), self.b.constant(0));
        let pieces = smallest_first(&row.pieces, stairs);
        let is_sure = self.are_successive(&pieces, stairs);
        for piece in pieces.chunks(1) {
            let more = match &piece[0] {
                Piece::View(view) if !is_in_order(view, stairs) => {
                    self.outline_in_order(view, stairs)?
                }
                _ => self.outline_of(piece, stairs)?,
            };
            let len = self.len_of(piece);
            if self.b.known(count) == Some(0) {
                code = more;
            } else {
                let is_sorted;
                [code, is_sorted] = self.stacked(code, count, more);
                if !is_sure {
                    self.guard(is_sorted, Cause::Miss)?;
                }
            }
            count = self.b.binary(Binary::Add, count, len);
        }
        if !is_sure {
            let bits = match stairs.lens {
                Some(_) => self.b.with(Binary::Add, len, (stairs.bits - longest).into()),
                None => self.b.constant(stairs.bits.into()),
            };
            let one = self.b.constant(1);
            let end = self.b.binary(Binary::Shl, one, bits);
            let fits = self.b.compare(Condition::Below, code, end);
            self.guard(fits, Cause::Miss)?;
        }
        Ok(stairs.lens.map_or(code, |lens| self.rank(stairs, lens, code, len)))
    }

    /// The outline of a view whose items must be in order as they are. It is below 2^62.
    fn outline_in_order(&mut self, view: &View, stairs: Stairs) -> Step<Value> {
        let [zero, one] = [0, 1].map(|value| self.b.constant(value));
        let (all, count) = (self.register("outline", zero), self.register("count", zero));
        let add = |s: &mut Self, item| {
            let (item, before, below) =
                (s.int_within(item, bounds(stairs.items()))?, s.read(all)?, s.read(count)?);
            let place = s.b.linear(&[(item, 1), (below, 1)], stairs.low.wrapping_neg());
            let place = s.int_within(Val::Int(place), Interval::new(0, 61))?;
            let step = s.b.binary(Binary::Shl, one, place);
            let rises = s.b.compare(Condition::Below, before, step);
            s.guard(rises, Cause::Miss)?;
            let (after, below) =
                (s.b.binary(Binary::Or, before, step), s.b.with(Binary::Add, below, 1));
            s.set(all, Val::Int(after));
            s.set(count, Val::Int(below));
            Ok(())
        };
        match stairs.descending {
            false => self.for_each_in_piece(&Piece::View(view.clone()), &add)?,
            true => self.count_to(view.len, &|s, passed| {
                let index = s.b.linear(&[(view.len, 1), (passed, -1)], -1);
                s.view_item(view, index).and_then(|item| add(s, item))
            })?,
        }
        self.release(count)?;
        self.release(all)
    }

    /// The outline must be one of the stairs', with `len` ones.
    fn rank(&mut self, stairs: Stairs, lens: (u32, u32), outline: Value, len: Value) -> Value {
        let chunks =
            if stairs.bits <= 2 * WIDE_CHUNK { 2 } else { stairs.bits.div_ceil(NARROW_CHUNK) };
        let width = stairs.bits.div_ceil(chunks).max(1);
        let mut rank = self.b.constant(0);
        for start in (0..stairs.bits.max(1)).step_by(width as usize) {
            let onward = self.b.with(Binary::Shr, outline, start.into());
            let (row, chunk) = if start + width >= stairs.bits {
                (self.b.with(Binary::Sub, len, lens.0.into()), onward)
            } else {
                let lower = self.b.with(Binary::And, outline, (1 << start) - 1);
                let below = if start == 0 { lower } else { self.b.unary(Unary::CountOnes, lower) };
                (below, self.b.with(Binary::And, onward, (1 << width) - 1))
            };
            let array = self.constant_terms((stairs, start), || terms(stairs, lens, start, width));
            let row = self.b.with(Binary::Shl, row, width.into());
            let row = self.address(array, row, Cell::U32).base;
            let from = self.address(row, chunk, Cell::U32);
            // It may not move above the test of the outline.
            let term = self.b.load(from, Cell::U32.range());
            rank = self.b.binary(Binary::Add, rank, term);
        }
        rank
    }

    /// The outline of these items once they are sorted. It is below 2^62.
    fn outline_of(&mut self, pieces: &[Piece], stairs: Stairs) -> Step<Value> {
        let (mut outline, mut loose) = (self.b.constant(0), Vec::new());
        for piece in smallest_first(pieces, stairs) {
            let origin = if let Piece::View(view) = &piece { view.origin.as_deref() } else { None };
            let more = match origin {
                Some(Origin::Outline(own)) if own.stairs.low == stairs.low => own.code,
                Some(Origin::Sorted { pieces, .. }) => self.outline_of(pieces, stairs)?,
                Some(Origin::Patched { base, place, item }) => {
                    let before = self.outline_of(&[Piece::View(base.clone())], stairs)?;
                    let old = self.view_item(base, *place)?;
                    let rest = self.with_item(Routine::TakeFromOutline, before, old, stairs)?;
                    self.with_item(Routine::AddToOutline, rest, item.clone(), stairs)?
                }
                _ => {
                    loose.push(piece);
                    continue;
                }
            };
            outline =
                if self.b.known(outline) == Some(0) { more } else { self.merged(outline, more)? };
        }
        let all = self.register("outline", outline);
        self.for_each_in_seq(&Seq::new(Kind::Tuple, loose), &|s, item| {
            let before = s.read(all)?;
            let after = s.with_item(Routine::AddToOutline, before, item, stairs)?;
            s.set(all, Val::Int(after));
            Ok(())
        })?;
        self.release(all)
    }

    /// Slices of one row are mostly in order already.
    fn merged(&mut self, lower: Value, upper: Value) -> Step<Value> {
        let count = self.b.unary(Unary::CountOnes, lower);
        let [both, is_sorted] = self.stacked(lower, count, upper);
        let fits = self.b.compare_with(Condition::Below, both, key::INTERNED as i64);
        let is_done = self.b.binary(Binary::And, is_sorted, fits);
        let merge =
            |s: &mut Self| Ok(Val::Int(s.outline_routine(Routine::MergeOutlines, lower, upper)));
        let merged = self.choose(is_done, |_| Ok(Val::Int(both)), merge)?;
        self.int(merged)
    }

    fn with_item(
        &mut self,
        routine: Routine,
        outline: Value,
        item: Val,
        stairs: Stairs,
    ) -> Step<Value> {
        let item = self.int_within(item, bounds(stairs.items()))?;
        let [one, height] = [self.b.constant(1), self.b.with(Binary::Sub, item, stairs.low)];
        Ok(match (routine, self.b.known(outline)) {
            (Routine::AddToOutline, Some(0)) => self.b.binary(Binary::Shl, one, height),
            _ => self.outline_routine(routine, outline, height),
        })
    }

    fn outline_routine(&mut self, routine: Routine, a: Value, b: Value) -> Value {
        let doubled = self.routine_or(Cause::Miss, routine, &[a, b], Effect::Pure);
        self.b.with(Binary::Shr, doubled, 1)
    }
}
