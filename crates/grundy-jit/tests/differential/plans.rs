//! Plans such as the engine might make for some positions, good ones and bad.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use grundy_core::{Axis, Digits, Field, KeyPlan, Layout, Position, Stairs, key};

use crate::case::Case;

/// Values further from the first than this are left to the interner.
const MAX_SPREAD: u64 = 200;

/// One plan with no fields, one with room for most options, and one that many positions miss.
pub(crate) fn plans(case: &Case, random: &mut Rng) -> Vec<KeyPlan> {
    let positions: Vec<_> = case.probes.iter().map(|probe| &probe.position).collect();
    let parts = case.probes.iter().flat_map(|probe| probe.canonical.options.iter().flatten());
    let all: Vec<_> = positions.iter().copied().chain(parts).collect();
    let few = random.choose_multiple(positions.iter().copied(), 3);
    let layouts = [Some(Layout::default()), layout(&all, random), layout(&few, random)];
    let plan = |layout| {
        let samples = match random.u8(..6) {
            0 => random.choose_multiple(&all, 2),
            1 => random.choose_multiple(&positions, 1),
            _ => positions.iter().collect(),
        };
        let samples = samples.into_iter().map(|&sample| sample.clone()).collect();
        let known = if random.u8(..4) == 0 { &few } else { &all };
        let spelled = subsequences(known);
        let members = members(
            known.iter().copied().chain(&spelled),
            if random.u8(..4) == 0 { 0 } else { 255 },
            random,
        );
        KeyPlan { layout, samples, members, pairs_cancel: random.bool(), canonical: true }
    };
    layouts.into_iter().flatten().map(plan).collect()
}

/// A layout for the positions that are shaped like the first.
fn layout(positions: &[&Position], random: &mut Rng) -> Option<Layout> {
    let whole = field(positions, random).map(|field| Layout { fields: vec![field], tuple: false });
    let Position::Tuple(first) = positions[0] else { return whole };
    let column_field = |at| field(&column(positions, at), random);
    let fields: Option<Vec<_>> = (0..first.len()).map(column_field).collect();
    let fits = |fields: &Vec<Field>| {
        let size = fields.iter().try_fold(1u64, |size, field| size.checked_mul(field.size()));
        !fields.is_empty() && size.is_some_and(|size| size <= key::INTERNED)
    };
    let apart = fields.filter(fits).map(|fields| Layout { fields, tuple: true });
    if random.bool() { whole.or(apart) } else { apart.or(whole) }
}

fn column<'a>(positions: &[&'a Position], at: usize) -> Vec<&'a Position> {
    positions.iter().filter_map(|position| items(position).get(at)).collect()
}

fn items(position: &Position) -> &[Position] {
    match position {
        Position::Tuple(items) | Position::Set(items) => items,
        _ => &[],
    }
}

fn field(values: &[&Position], random: &mut Rng) -> Option<Field> {
    let entries = || axis(values.iter().flat_map(|value| items(value)), MAX_SPREAD);
    let row = |digits, count: u64, random: &mut Rng| {
        let bits = count.next_power_of_two().ilog2().max(1);
        let len = |value: &&Position| match value {
            Position::Str(text) => text.chars().count(),
            _ => items(value).len(),
        };
        let longest = values.iter().map(len).max().unwrap_or(0) as u32;
        let room = if random.bool() { 61 } else { 30 };
        let max_len = if random.u8(..4) == 0 { room } else { longest.max(1) };
        Field::Row { digits, bits, max_len: max_len.min(room / bits) }
    };
    Some(match values[0] {
        only if only.as_int().is_none() && random.u8(..6) == 0 => Field::Same(only.clone()),
        Position::Int(_) => {
            let spread = if random.u8(..4) == 0 { 1 << 60 } else { MAX_SPREAD };
            Field::Int(axis(values.iter().copied(), spread)?)
        }
        Position::Tuple(_) if 2 * subsequences(values).len() > values.len() && random.bool() => {
            Field::Subsequence(members(subsequences(values).iter(), 62, random))
        }
        Position::Tuple(_) => {
            let Axis { low, len } = entries().filter(|axis| axis.low < i64::MAX - 1024)?;
            let descending = !values.iter().all(|value| items(value).is_sorted());
            let is_sorted =
                |value: &&&Position| !descending || items(value).iter().rev().is_sorted();
            match 2 * values.iter().filter(is_sorted).count() > values.len() && random.bool() {
                true => {
                    let lens = values.iter().map(|value| items(value).len() as u32);
                    let lens = lens.clone().min()?..=lens.max()?;
                    let ranked = Stairs::ranked(Axis { low, len }, lens, descending)
                        .filter(|_| random.bool());
                    Field::Sorted(ranked.unwrap_or(Stairs {
                        low,
                        bits: random.u32(10..=62),
                        descending,
                        lens: None,
                    }))
                }
                false => row(Digits::Ints { low }, len, random),
            }
        }
        Position::Str(_) => {
            let letters = |value: &&Position| match value {
                Position::Str(text) => text.chars().collect(),
                _ => Vec::new(),
            };
            let mut alphabet: Vec<_> = values.iter().flat_map(letters).collect();
            alphabet.sort_unstable();
            alphabet.dedup();
            let count = std::num::NonZero::new(alphabet.len() as u64)?;
            row(Digits::Letters(alphabet), count.get(), random)
        }
        Position::Set(_) => Field::Set(members(values.iter().copied(), 62, random)),
        _ => return None,
    })
}

/// The sets that those tuples spell which are strictly ascending.
fn subsequences(values: &[&Position]) -> Vec<Position> {
    let ascending =
        values.iter().map(|value| items(value)).filter(|row| row.is_sorted_by(|a, b| a < b));
    ascending.map(|row| Position::set(row.iter().cloned())).collect()
}

/// At most so many of the members of the sets in these positions. Ints below them may be added, so
/// that they lie in any word of a mask.
fn members<'a>(
    positions: impl Iterator<Item = &'a Position>,
    most: usize,
    random: &mut Rng,
) -> Arc<[Position]> {
    let is_atom = |item: &Position| matches!(item, Position::Int(_) | Position::Str(_));
    let is_member = |item: &&Position| match item {
        Position::Tuple(entries) => entries.iter().all(is_atom),
        _ => is_atom(item),
    };
    let sets = positions.flat_map(|position| items(position).iter().chain([position]));
    let sets = sets.filter(|set| matches!(set, Position::Set(_)));
    let mut members: BTreeSet<_> = sets.flat_map(items).filter(is_member).cloned().collect();
    if most > 62 && members.first().is_some_and(|first| first.as_int().is_some()) {
        members.extend((-random.i64(0..200)..0).map(|int| Position::Int(int - 50)));
    }
    members.into_iter().take(most).collect()
}

/// The least axis that holds the ints within `spread` of the first.
fn axis<'a>(values: impl Iterator<Item = &'a Position>, spread: u64) -> Option<Axis> {
    let mut ints = values.filter_map(Position::as_int);
    let first = ints.next()?;
    let near = ints.filter(|int| int.abs_diff(first) <= spread);
    let (low, high) = near.fold((first, first), |(low, high), int| (low.min(int), high.max(int)));
    Some(Axis { low, len: high.abs_diff(low) + 1 })
}

/// The ints of a position that is one int or a tuple of them.
pub(crate) fn ints(position: &Position) -> Option<Vec<i64>> {
    match position {
        Position::Tuple(items) => items.iter().map(Position::as_int).collect(),
        _ => Some(vec![position.as_int()?]),
    }
}

/// A box of ints around those of the positions that lie near the first.
pub(crate) fn box_around(positions: &[&Position]) -> Option<Layout> {
    let count = ints(positions.first()?).filter(|ints| !ints.is_empty())?.len();
    let tuple = matches!(positions[0], Position::Tuple(_));
    let values = |at| if tuple { column(positions, at) } else { positions.to_vec() };
    let fields = (0..count).map(|at| axis(values(at).into_iter(), 2 * MAX_SPREAD).map(Field::Int));
    Some(Layout { fields: fields.collect::<Option<_>>()?, tuple })
}

/// A field with no gaps that holds all the positions, if they are sets or sorted rows.
pub(crate) fn one_field_around(positions: &[&Position]) -> Option<Layout> {
    let lens = || positions.iter().map(|position| items(position).len() as u32);
    let descending = !positions.iter().all(|row| items(row).is_sorted());
    let field = match positions.first()? {
        Position::Set(_) => {
            Field::Set(members(positions.iter().copied(), 62, &mut Rng::with_seed(0)))
        }
        _ => {
            let entries = axis(positions.iter().flat_map(|row| items(row)), MAX_SPREAD)?;
            Field::Sorted(Stairs::ranked(entries, lens().min()?..=lens().max()?, descending)?)
        }
    };
    Some(Layout { fields: vec![field], tuple: false })
        .filter(|layout| positions.iter().all(|position| layout.pack(position).is_some()))
}
