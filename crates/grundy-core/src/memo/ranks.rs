//! Numbering sorted rows without gaps.
//!
//! Heaps in order and the rows of a staircase use few of a row's keys, and a hash table of them
//! misses the processor's cache at every turn. Their ranks in the combinatorial number system
//! index an array a tenth of the size, in which similar rows are neighbours.

use std::ops::Range;

use super::Packed;
use crate::cells::Cell;
use crate::key::{INTERNED, MORE};
use crate::simd::{DigitSums, with_widest_vectors};

/// The terms of a rank are summed ahead of time for as many digits as fit these bits.
const GROUP_BITS: u32 = 12;
/// Enough for any key, given two digits or more to a group.
const MAX_GROUPS: usize = 6;
/// The groups' terms add up within 32 bits.
const MAX_RANKS: u32 = 1 << 29;

type Groups = [[u32; 1 << GROUP_BITS]; MAX_GROUPS];

/// Ranks the keys of a [`crate::Field::Row`] whose digits are sorted and below a base: shorter
/// rows first, and then by their largest digits. One rank is left unused after each length.
pub(crate) struct Ranks {
    form: Form,
    /// `terms[i][d]` is what digit `d` adds as the `i`th smallest: how many sorted rows of
    /// `i + 1` digits are below `d`.
    terms: Vec<Vec<u64>>,
    groups: Box<Groups>,
    /// The terms by place and not by order, for vectors. Empty unless they suit those.
    places: Vec<[u32; 32]>,
    /// The first rank and the number of rows, by the place of the one that ends a key.
    lengths: [(u32, u32); 64],
}

#[derive(Clone, Copy)]
struct Form {
    bits: u32,
    max_len: u32,
    descending: bool,
    /// The lowest bit of every digit.
    boundaries: u64,
    /// The bits of a group that whole digits fill.
    group_bits: u32,
}

impl Form {
    /// Zero if `key` is a sorted row whose digits end at bit `end`.
    #[inline(always)]
    fn disorder(self, key: u64, end: u32) -> u64 {
        let inside = (1 << end) - 1;
        let row = key & inside;
        let smaller = if self.descending { row >> self.bits } else { row << self.bits & inside };
        // Taking each digit's smaller neighbour from it borrows only if the row is not sorted.
        let borrows = (row ^ smaller ^ row.wrapping_sub(smaller)) & self.boundaries;
        borrows | (key ^ row ^ 1 << end)
    }

    /// A sorted row's rank among those as long, or more than any if a digit is too large.
    #[inline(always)]
    fn rank<const GROUPS: usize>(self, groups: &Groups, key: u64, end: u32) -> u32 {
        let (mut row, mut rank) = ((key ^ 1 << end) << self.shift(end), 0);
        for group in &groups[..GROUPS] {
            rank += group[row as usize % group.len()];
            row >>= self.group_bits;
        }
        rank
    }

    /// What takes the smallest digit to the same place, whatever the length.
    #[inline(always)]
    fn shift(self, end: u32) -> u32 {
        if self.descending { self.bits * self.max_len - end } else { 0 }
    }

    /// What `count` digits from place `first` on add to a rank.
    fn group(self, terms: &[Vec<u64>], first: u32, count: u32, digits: usize) -> u32 {
        let places = first..self.max_len.min(first + count);
        let terms = places.map(|place| {
            let digit = digits >> (self.bits * (place - first)) & ((1 << self.bits) - 1);
            let order = if self.descending { self.max_len - 1 - place } else { place };
            terms[order as usize].get(digit).copied().unwrap_or(MAX_RANKS.into())
        });
        terms.sum::<u64>().min(MAX_RANKS.into()) as u32
    }
}

impl Ranks {
    /// Ranks that cover every key of `sample`, if those are sorted one way and there would be
    /// no more than `limit` ranks.
    pub(crate) fn covering(sample: &[u64], bits: u32, max_len: u32, limit: u64) -> Option<Self> {
        let digits =
            |key: u64| (0..key.ilog2() / bits).map(move |i| key >> (bits * i) & ((1 << bits) - 1));
        let descending = !sample.iter().all(|&key| digits(key).is_sorted());
        let sorted = !descending || sample.iter().all(|&key| digits(key).rev().is_sorted());
        if !sorted || 2 * bits > GROUP_BITS {
            return None;
        }
        let base = sample.iter().flat_map(|&key| digits(key)).max()? as usize + 1;
        let mut terms = vec![(0..=base as u64).collect::<Vec<_>>()];
        let (mut lengths, mut count) = ([(0, 1); 64], 2);
        for len in 1..=max_len {
            let mut next = terms[len as usize - 1].clone();
            lengths[(bits * len) as usize] = (count as u32, next[base] as u32);
            count += next[base] + 1;
            if count > limit.min(MAX_RANKS.into()) {
                return None;
            }
            (1..=base).for_each(|digit| next[digit] += next[digit - 1]);
            terms.push(next);
        }
        let boundaries = (0..=max_len).map(|i| 1 << (bits * i)).sum();
        let form =
            Form { bits, max_len, descending, boundaries, group_bits: GROUP_BITS / bits * bits };
        let firsts = (0..).step_by((GROUP_BITS / bits) as usize).take(MAX_GROUPS);
        let group = |first, digits| form.group(&terms, first, GROUP_BITS / bits, digits);
        let groups = firsts.map(|first| std::array::from_fn(|digits| group(first, digits)));
        let groups = groups.collect::<Vec<_>>().try_into().ok()?;
        // A digit that is too large must still outweigh every rank, with no sum wrapping.
        let most = u32::MAX / max_len.max(1);
        let place = |at| std::array::from_fn(|digit| form.group(&terms, at, 1, digit).min(most));
        let suits = bits <= 5 && count <= most.into();
        let places = (0..if suits { max_len } else { 0 }).map(place).collect();
        Some(Self { form, terms, groups, places, lengths })
    }

    pub(crate) fn count(&self) -> u64 {
        let (first, rows) = self.lengths[(self.form.bits * self.form.max_len) as usize];
        u64::from(first + rows + 1)
    }

    /// How many keys the field has, sorted or not.
    pub(crate) fn keys(&self) -> u64 {
        2 << (self.form.bits * self.form.max_len)
    }

    /// For each digit of a row as long as `key`, the largest first: its unit, and its base.
    pub(crate) fn digits(&self, key: u64) -> Vec<(u64, u64)> {
        let Form { bits, descending, .. } = self.form;
        let len = (key | 1).ilog2() / bits;
        let places = (0..len).map(|order| if descending { order } else { len - 1 - order });
        places.map(|place| (1 << (bits * place), 1 << bits)).collect()
    }

    /// The rank of a packed key, if it has one.
    #[inline(always)]
    pub(crate) fn rank(&self, key: u64) -> Option<u64> {
        let end = (key | 1).ilog2();
        let (first, rows) = self.lengths[end as usize];
        let rank = self.form.rank::<MAX_GROUPS>(&self.groups, key, end);
        (self.form.disorder(key, end) == 0 && rank < rows).then(|| (first + rank).into())
    }

    pub(crate) fn key(&self, rank: u64) -> u64 {
        let Form { bits, max_len, descending, .. } = self.form;
        let first = |len: u32| u64::from(self.lengths[(bits * len) as usize].0);
        let len = (1..=max_len).take_while(|&len| first(len) <= rank).count() as u32;
        let (mut rest, mut key) = (rank - first(len), 1 << (bits * len));
        for order in (0..len).rev() {
            let terms = &self.terms[order as usize];
            let digit = terms.partition_point(|&term| term <= rest) - 1;
            rest -= terms[digit];
            let place = if descending { len - 1 - order } else { order };
            key |= (digit as u64) << (bits * place);
        }
        key
    }

    /// The bit at which the digits of all `keys` end, if they are sorted rows of one length.
    #[inline(always)]
    fn common_end(&self, keys: &[u64]) -> Option<u32> {
        let (form, end) = (self.form, (keys.first()? | 1).ilog2());
        let mut disorder = 0;
        for &key in keys {
            disorder |= form.disorder(key, end);
        }
        (disorder == 0 && end <= form.bits * form.max_len).then_some(end)
    }

    /// Appends the ranks of some options, if all are sorted rows. One that has no rank gets one
    /// that is unused.
    #[inline]
    pub(crate) fn append(&self, options: &[u64], ranks: &mut Vec<u32>) -> bool {
        let start = ranks.len();
        ranks.resize(start + options.len(), 0);
        let all = with_widest_vectors(
            #[inline(always)]
            || {
                let ranks = &mut ranks[start..];
                let Some(end) = self.common_end(options) else {
                    let mut pairs = ranks.iter_mut().zip(options);
                    return pairs.all(|(rank, &key)| {
                        key < INTERNED && self.rank(key).map(|found| *rank = found as u32).is_some()
                    });
                };
                let first = self.rank_alike(end, options, ranks).start as u32;
                ranks.iter_mut().for_each(|rank| *rank += first);
                true
            },
        );
        ranks.truncate(if all { usize::MAX } else { start });
        all
    }

    /// Places some sorted rows whose digits end at `end`, among the ranks that it returns.
    #[inline(always)]
    fn rank_alike(&self, end: u32, keys: &[u64], ranks: &mut [u32]) -> Range<usize> {
        let (form, groups, (first, most)) = (self.form, &*self.groups, self.lengths[end as usize]);
        let (flip, shift) = (1 << end, form.shift(end));
        let sums = DigitSums { terms: &self.places, bits: form.bits, flip, shift, most };
        if self.places.is_empty() || !sums.fill(keys, ranks) {
            let pairs = ranks.iter_mut().zip(keys);
            if form.bits * form.max_len <= 4 * form.group_bits {
                pairs.for_each(|(rank, &key)| *rank = form.rank::<4>(groups, key, end).min(most));
            } else if form.bits * form.max_len <= 5 * form.group_bits {
                pairs.for_each(|(rank, &key)| *rank = form.rank::<5>(groups, key, end).min(most));
            } else {
                pairs.for_each(|(rank, &key)| {
                    *rank = form.rank::<MAX_GROUPS>(groups, key, end).min(most)
                });
            }
        }
        first as usize..(first + most + 1) as usize
    }
}

impl<C: Cell> Packed for (&Ranks, &[C]) {
    #[inline(always)]
    fn peek(self, key: u64) -> u32 {
        self.0.rank(key).map_or(u32::MAX, |rank| self.1.peek(rank))
    }

    #[inline(always)]
    fn peek_all(self, keys: &[u64], values: &mut [u32]) {
        let (ranks, cells) = self;
        let Some(end) = ranks.common_end(keys) else {
            return keys
                .iter()
                .zip(values)
                .for_each(|(&key, value)| *value = self.peek(key & !MORE));
        };
        let cells = &cells[ranks.rank_alike(end, keys, values)];
        values.iter_mut().for_each(|value| *value = cells[*value as usize].into());
        // Apart from the loads, so that it is done several at a time.
        let ones = C::of(0).into();
        for value in values {
            *value = if *value == 0 { u32::MAX } else { *value ^ ones };
        }
    }
}
