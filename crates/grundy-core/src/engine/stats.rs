//! What the positions seen so far look like, and the layouts that would hold them.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use crate::{Axis, Digits, Field, Layout, Position, Stairs, key};

/// A tuple of more ints is a row, if that fits.
const MAX_INT_FIELDS: usize = 8;
const MAX_FIELDS: usize = 32;
/// Sets drawn from more members than this are not kept as bits.
const MAX_MEMBERS: usize = 255;
const KEY_BITS: u32 = key::INTERNED.ilog2();

/// How much more than was seen a layout should hold.
#[derive(Clone, Copy, Debug)]
pub(super) struct Room {
    /// What has outgrown the old layout gets this many halves of its extent again.
    pub(super) halves: u32,
    /// Ints that vary reach down to zero, as play usually does.
    pub(super) from_zero: bool,
    /// Axes are powers of two long, which makes keys quick to take apart.
    pub(super) round: bool,
}

#[derive(Debug, Default)]
pub(super) struct PositionStats {
    /// Each position as one field.
    whole: Column,
    /// Tuples by length, item by item.
    tuples: BTreeMap<usize, Vec<Column>>,
    samples: Vec<Position>,
    /// The forms of layout that have been given up.
    outgrown: Vec<Form>,
}

/// Whether a layout is a tuple, and the kinds of its fields.
type Form = (bool, Vec<Discriminant<Field>>);

/// The values seen in one place, by kind.
#[derive(Clone, Debug, Default)]
struct Column {
    count: u64,
    ints: Kind,
    rows: Kind,
    texts: Kind,
    sets: Kind,
    alphabet: BTreeSet<char>,
    /// Those of the sets, until they are too many.
    members: BTreeSet<Position>,
    slope: Slope,
    /// How many values from the first on are tuples of different members in order, and those members.
    ascending: u64,
    entries: BTreeSet<Position>,
    /// The value, while all have been the same.
    only: Option<Position>,
}

/// Whether the rows are sorted.
#[derive(Clone, Copy, Debug, Default)]
struct Slope {
    has_rise: bool,
    has_fall: bool,
    /// The greatest sum of a row's length and its largest item.
    reach: i64,
    min_len: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Kind {
    count: u64,
    /// The least and the greatest int.
    bounds: Option<(i64, i64)>,
    max_len: usize,
}

impl PositionStats {
    pub(super) fn is_empty(&self) -> bool {
        self.samples.is_empty()
    }

    pub(super) fn add(&mut self, position: &Position) {
        self.whole.add(position);
        if self.whole.count <= 8 || self.whole.count.is_power_of_two() {
            self.samples.push(position.clone());
        }
        if let Position::Tuple(items) = position
            && (1..=MAX_FIELDS).contains(&items.len())
        {
            let new = || vec![Column::default(); items.len()];
            let columns = self.tuples.entry(items.len()).or_insert_with(new);
            columns.iter_mut().zip(items.iter()).for_each(|(column, item)| column.add(item));
        }
    }

    pub(super) fn samples(&self) -> &[Position] {
        &self.samples
    }

    /// A layout for the commonest shape of position, that holds all of that shape and all that
    /// `old` did, if such keys can fit.
    pub(super) fn layout(&self, old: &Layout, room: Room) -> Option<Layout> {
        let fit = |columns: &[Column], tuple| {
            let alike = (old.tuple, old.fields.len()) == (tuple, columns.len());
            let old = |i| old.fields.get(i).filter(|_| alike);
            let field = |(i, column): (usize, &Column)| match &column.only {
                Some(only) if tuple && only.as_int().is_none() => Some(Field::Same(only.clone())),
                _ => column.field(old(i), room),
            };
            let mut fields = columns.iter().enumerate().map(field).collect::<Option<Vec<_>>>()?;
            share_members(&mut fields);
            let size = fields.iter().try_fold(1, |size, field| field.size().checked_mul(size))?;
            (size <= key::INTERNED).then_some(Layout { fields, tuple })
        };
        let as_one = || fit(std::slice::from_ref(&self.whole), false);
        let commonest = self.tuples.values().max_by_key(|columns| columns[0].count);
        match commonest.filter(|columns| columns[0].count >= self.whole.commonest()) {
            None => as_one(),
            Some(columns) if columns.len() > MAX_INT_FIELDS && self.whole.rows.count > 0 => {
                as_one().or_else(|| fit(columns, true))
            }
            Some(columns) => fit(columns, true),
        }
    }

    /// Notes a change of layout, unless it goes back to an earlier form. Where positions have two
    /// forms, each would outgrow the other for ever.
    pub(super) fn may_change(&mut self, old: &Layout, new: &Layout) -> bool {
        let form =
            |layout: &Layout| (layout.tuple, layout.fields.iter().map(discriminant).collect());
        let (old, new): (Form, Form) = (form(old), form(new));
        let is_return = old != new && self.outgrown.contains(&new);
        if !is_return && old != new {
            self.outgrown.push(old);
        }
        !is_return
    }

    /// The members of the largest family of sets, if this layout holds no position.
    pub(super) fn members_beyond(&self, layout: &Layout) -> Arc<[Position]> {
        let columns = self.tuples.values().flatten().chain([&self.whole]);
        let mut members = BTreeSet::new();
        let mut families: Vec<_> = columns.map(|column| &column.members).collect();
        families.extend(self.whole.are_subsequences().then_some(&self.whole.entries));
        families.sort_by_key(|family| std::cmp::Reverse(family.len()));
        for family in families.into_iter().filter(|_| layout.fields.is_empty()) {
            let is_akin = members.is_empty() || !family.is_disjoint(&members);
            if is_akin && family.union(&members).count() <= MAX_MEMBERS {
                members.extend(family.iter().cloned());
            }
        }
        members.into_iter().collect()
    }

    /// Where no layout holds them all: one for the smaller positions, or with no fields.
    pub(super) fn partial_layout(&self) -> Layout {
        let Column { ints, rows, texts, alphabet, .. } = &self.whole;
        let longest = |digits, bits| Field::Row { digits, bits, max_len: (KEY_BITS - 1) / bits };
        let one_length = self.tuples.values().any(|columns| columns[0].count >= rows.count);
        let field = match (self.whole.commonest(), rows.bounds) {
            (0, _) => None,
            _ if self.whole.are_subsequences() => None,
            (count, _) if count == ints.count => {
                Some(Field::Int(Axis { low: 0, len: key::INTERNED }))
            }
            (count, _) if count == texts.count => {
                let letters = Digits::Letters(alphabet.iter().copied().collect());
                Some(longest(letters, digit_bits(alphabet.len() as u64)))
            }
            (count, Some((0.., high @ ..256))) if count == rows.count && !one_length => {
                Some(longest(Digits::Ints { low: 0 }, digit_bits(high as u64 + 1)))
            }
            _ => None,
        };
        Layout { fields: field.into_iter().collect(), tuple: false }
    }
}

impl Column {
    fn add(&mut self, value: &Position) {
        self.count += 1;
        match &self.only {
            _ if self.count == 1 => self.only = Some(value.clone()),
            Some(only) if only != value => self.only = None,
            _ => {}
        }
        if let Position::Tuple(items) = value
            && self.ascending + 1 == self.count
            && self.entries.len() <= MAX_MEMBERS
            && items.is_sorted_by(|a, b| a < b)
            && items.iter().all(is_member)
        {
            self.ascending += 1;
            self.entries.extend(items.iter().take(MAX_MEMBERS + 1).cloned());
        }
        match value {
            Position::Int(_) => _ = self.ints.add(std::slice::from_ref(value)),
            Position::Tuple(items) if self.rows.add(items) => self.slope.add(items),
            Position::Set(items) if items.iter().all(is_member) => {
                self.sets.count += 1;
                let room = (MAX_MEMBERS + 1).saturating_sub(self.members.len());
                let new = items.iter().filter(|item| !self.members.contains(item)).take(room);
                self.members.extend(new.cloned().collect::<Vec<_>>());
            }
            Position::Str(text) => {
                self.texts.count += 1;
                self.texts.max_len = self.texts.max_len.max(text.chars().count());
                self.alphabet.extend(text.chars());
            }
            _ => {}
        }
    }

    /// How many values are of the commonest kind that a field can hold.
    fn commonest(&self) -> u64 {
        let most = self.ints.count.max(self.rows.count).max(self.texts.count).max(self.sets.count);
        if self.are_subsequences() { self.count } else { most }
    }

    /// Whether the values are sets that are spelled as tuples. Rows of ints that keep their length are
    /// likelier to be the places of tokens.
    fn are_subsequences(&self) -> bool {
        let are_tokens =
            self.rows.count == self.count && self.slope.min_len == Some(self.rows.max_len);
        self.ascending == self.count && self.entries.len() <= MAX_MEMBERS && !are_tokens
    }

    /// Ranks for the rows, if they are sorted and few.
    fn ranked(&self, old: Option<&Field>, room: Room) -> Option<Stairs> {
        let (old_items, old_lens) = match old {
            Some(&Field::Sorted(stairs @ Stairs { lens: Some((_, longest)), .. })) => {
                (Some(stairs.items()), Some(Axis::spanning(0, longest.into())))
            }
            _ => (None, None),
        };
        let items = axis(self.rows.bounds, old_items, Room { from_zero: false, ..room })?;
        let longest =
            u32::try_from(axis(Some((0, self.rows.max_len as i64)), old_lens, room)?.high())
                .ok()?;
        let shortest = if self.slope.min_len == Some(longest as usize) { longest } else { 0 };
        Stairs::ranked(items, shortest..=longest, self.slope.is_descending()?)
    }

    fn field(&self, old: Option<&Field>, room: Room) -> Option<Field> {
        // Keys of a row or a set grow exponentially with its length.
        let little = Room { halves: room.halves.min(1), round: false, ..room };
        let old_row = match old {
            Some(Field::Row { digits, bits, max_len }) => Some((digits, *bits, *max_len)),
            _ => None,
        };
        let row = |digits, count, len: usize| {
            let old_len = old_row.map(|(_, _, len)| Axis { low: 0, len: u64::from(len) + 1 });
            let lengths = axis(Some((0, len.max(1) as i64)), old_len, little)?;
            let (bits, max_len) = (digit_bits(count), u32::try_from(lengths.len - 1).ok()?);
            (bits.checked_mul(max_len)? < KEY_BITS).then_some(Field::Row { digits, bits, max_len })
        };
        match self.commonest() {
            0 => None,
            count if count == self.ints.count => {
                let old = if let Some(Field::Int(axis)) = old { Some(*axis) } else { None };
                axis(self.ints.bounds, old, room).map(Field::Int)
            }
            _ if self.are_subsequences()
                && let Some(members) = members(&self.entries, old, room) =>
            {
                Some(Field::Subsequence(members))
            }
            count if count == self.rows.count => {
                let old_items = match old_row {
                    Some((&Digits::Ints { low }, bits, _)) => Some(Axis { low, len: 1 << bits }),
                    _ => None,
                };
                let items = axis(self.rows.bounds, old_items, little)?;
                items.low.checked_add_unsigned(items.len.next_power_of_two().max(64))?;
                (self.ranked(old, little).map(Field::Sorted))
                    .or_else(|| row(Digits::Ints { low: items.low }, items.len, self.rows.max_len))
                    .or_else(|| {
                        self.slope
                            .outlined(items.low, old.is_some() && room.halves > 0)
                            .map(Field::Sorted)
                    })
            }
            count if count == self.texts.count => {
                let letters = Digits::Letters(self.alphabet.iter().copied().collect());
                row(letters, self.alphabet.len() as u64, self.texts.max_len)
            }
            count if count == self.sets.count => members(&self.members, old, room).map(Field::Set),
            _ => None,
        }
    }
}

/// Those seen and those of the old field, if a key has a bit for each.
fn members(seen: &BTreeSet<Position>, old: Option<&Field>, room: Room) -> Option<Arc<[Position]>> {
    let mut members = seen.clone();
    if let Some(Field::Set(old) | Field::Subsequence(old)) = old {
        members.extend(old.iter().cloned());
        if members.len() > old.len() && room.halves > 0 {
            fill_gaps(&mut members);
        }
    }
    (members.len() <= KEY_BITS as usize).then(|| members.into_iter().collect())
}

/// Whether it is an int, a string or a tuple of those.
fn is_member(item: &Position) -> bool {
    item.items().iter().all(|entry| matches!(entry, Position::Int(_) | Position::Str(_)))
}

/// Adds the ints between the members, and half as many beyond, as far as a key has room.
fn fill_gaps(members: &mut BTreeSet<Position>) {
    let ends = [members.first(), members.last()].map(|end| end.and_then(Position::as_int));
    let [Some(low), Some(high)] = ends else { return };
    let Some(spare) = u64::from(KEY_BITS - 1).checked_sub(high.abs_diff(low)) else { return };
    let beyond = spare.min(high.abs_diff(low) / 2);
    members.extend((low..=high.saturating_add_unsigned(beyond)).map(Position::Int));
}

/// Gives sets that overlap the same members, if the key has room. They can then be combined bit by bit.
fn share_members(fields: &mut [Field]) {
    for (a, b) in (0..fields.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
        let (Field::Set(first), Field::Set(second)) = (&fields[a], &fields[b]) else { continue };
        let both: BTreeSet<_> = first.iter().chain(second.iter()).cloned().collect();
        let apart = first.len() + second.len();
        let bits: u32 = fields.iter().map(|field| field.size().next_power_of_two().ilog2()).sum();
        if both.len() < apart && bits as usize + 2 * both.len() - apart <= KEY_BITS as usize {
            fields[a] = Field::Set(both.into_iter().collect());
            fields[b] = fields[a].clone();
        }
    }
}

impl Slope {
    fn add(&mut self, row: &[Position]) {
        self.has_rise |= !row.iter().rev().is_sorted();
        self.has_fall |= !row.is_sorted();
        self.min_len = Some(self.min_len.map_or(row.len(), |len| len.min(row.len())));
        let top = row.iter().filter_map(Position::as_int).max().unwrap_or(0);
        self.reach = self.reach.max(top.saturating_add(row.len() as i64));
    }

    /// `None` if rows are not sorted one way.
    fn is_descending(self) -> Option<bool> {
        (!(self.has_rise && self.has_fall)).then_some(self.has_fall)
    }

    fn outlined(self, low: i64, may_grow: bool) -> Option<Stairs> {
        let needed = u32::try_from(self.reach.checked_sub(low)?).ok()?;
        let bits = needed.saturating_add(if may_grow { needed / 4 } else { 0 }).min(KEY_BITS);
        (1..=bits).contains(&needed).then_some(Stairs {
            low,
            bits,
            descending: self.is_descending()?,
            lens: None,
        })
    }
}

impl Kind {
    /// Counts a collection, and says so, if its items are all ints.
    fn add(&mut self, items: &[Position]) -> bool {
        let mut bounds = self.bounds;
        for item in items {
            let Some(int) = item.as_int() else { return false };
            bounds = Some(bounds.map_or((int, int), |(low, high)| (low.min(int), high.max(int))));
        }
        *self = Self { count: self.count + 1, bounds, max_len: self.max_len.max(items.len()) };
        true
    }
}

/// An axis that holds `bounds` and `old`.
fn axis(bounds: Option<(i64, i64)>, old: Option<Axis>, room: Room) -> Option<Axis> {
    let (low, high) = bounds.unwrap_or_default();
    let (mut low, mut high) = (i128::from(low), i128::from(high));
    if let Some(old) = old {
        let (old_low, old_high) =
            (i128::from(old.low), i128::from(old.low) + i128::from(old.len) - 1);
        let slack = |extent: i128| (extent + 1) * i128::from(room.halves) / 2;
        let extent = high.max(old_high) - low.min(old_low);
        high = if high > old_high { high + slack(extent) } else { old_high };
        low = match low {
            _ if low >= old_low => old_low,
            0.. => (low - slack(extent)).max(0),
            // A game that steps just below zero seldom goes far.
            _ => low - slack(extent.min(-low)),
        };
    }
    if room.from_zero && 0 < low && low < high {
        low = 0;
    }
    let len = u64::try_from(high - low + 1).ok().filter(|&len| len <= key::INTERNED)?;
    let len = if room.round { len.next_power_of_two() } else { len };
    let low = i64::try_from(low).ok()?;
    low.checked_add_unsigned(len - 1).map(|_| Axis { low, len })
}

/// How many bits tell `count` digits apart.
fn digit_bits(count: u64) -> u32 {
    count.max(2).next_power_of_two().ilog2()
}
