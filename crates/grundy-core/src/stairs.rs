//! Codes for sorted rows, such as heaps in order or the rows of a staircase.
//!
//! A row's *outline* is a word in which its `i`th smallest item sets bit `item - low + i`. That
//! takes one bit for each item and one for each value, where digits would take several for each.
//! Where rows are few enough, a row's code is its rank among them in the combinatorial number
//! system. Codes then have no gaps, and a move that lowers or drops items leads to a lower code.

use std::hint::select_unpredictable;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use crate::{Axis, ones};

/// Ranks add up within 32 bits.
const MAX_RANKS: u64 = 1 << 31;

static BINOMIALS: [[u64; 64]; 64] = {
    let (mut table, mut at) = ([[0; 64]; 64], 0);
    while at < 64 * 64 {
        let (n, k) = (at / 64, at % 64);
        table[n][k] = match (n, k) {
            (_, 0) => 1,
            (0, _) => 0,
            _ => table[n - 1][k - 1] + table[n - 1][k],
        };
        at += 1;
    }
    table
};

/// The lowest bits of an outline are read from a table.
const LOW_BITS: usize = 14;

/// For each number of ones, the words of so many bits that have it, by rank.
static LOW_WORDS: LazyLock<[Vec<u16>; LOW_BITS + 1]> = LazyLock::new(|| {
    let mut words: [Vec<u16>; LOW_BITS + 1] = Default::default();
    (0..1_u16 << LOW_BITS).for_each(|word| words[word.count_ones() as usize].push(word));
    words
});

/// Some sorted tuples of ints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stairs {
    pub low: i64,
    /// Of an outline. At most 62.
    pub bits: u32,
    pub descending: bool,
    /// The least and the greatest length, if codes are ranks. Otherwise they are outlines.
    pub lens: Option<(u32, u32)>,
}

impl Stairs {
    /// The rows with these items and lengths, by rank, if they are few enough.
    pub fn ranked(items: Axis, lens: RangeInclusive<u32>, descending: bool) -> Option<Self> {
        let bits = u32::try_from(items.len - 1).ok()?.checked_add(*lens.end())?;
        let stairs = Self { low: items.low, bits, descending, lens: Some(lens.into_inner()) };
        (bits <= 62 && stairs.size() <= MAX_RANKS).then_some(stairs)
    }

    pub fn items(self) -> Axis {
        let longest = self.lens.map_or(1, |(_, longest)| longest);
        Axis { low: self.low, len: (self.bits + 1 - longest).into() }
    }

    /// How many codes there are.
    pub fn size(self) -> u64 {
        self.lens.map_or(1 << self.bits, |(_, longest)| self.first_rank(longest + 1))
    }

    /// How many bits the outline of a row of this length may have.
    #[inline]
    pub fn bits_for(self, len: u32) -> u32 {
        self.lens.map_or(self.bits, |(_, longest)| self.bits + len - longest)
    }

    /// Shorter rows come first.
    pub fn first_rank(self, len: u32) -> u64 {
        (self.lens.unwrap_or_default().0..len).map(|len| self.rows(len)).sum()
    }

    fn rows(self, len: u32) -> u64 {
        BINOMIALS[self.bits_for(len) as usize][len as usize]
    }

    /// What some bits of an outline add to its rank, given how many ones lie below them.
    pub fn rank_of_bits(bits: u64, below: u32) -> u64 {
        let terms = ones(bits).zip(below as usize + 1..);
        terms.map(|(place, count)| BINOMIALS[place].get(count).copied().unwrap_or(0)).sum()
    }

    /// The code of the row whose items, in its own order, are these.
    #[inline]
    pub fn code(self, len: usize, item: impl Fn(usize) -> Option<i64>) -> Option<u64> {
        let outline = (0..len).try_fold(0u64, |outline, i| {
            let item = item(if self.descending { len - 1 - i } else { i })?;
            let place = self.items().code(item)? + i as u64;
            (place < self.bits.into() && outline >> place == 0).then(|| outline | 1 << place)
        })?;
        let Some((shortest, longest)) = self.lens else { return Some(outline) };
        let len = Some(len as u32).filter(|len| (shortest..=longest).contains(len))?;
        Some(self.first_rank(len) + Self::rank_of_bits(outline, 0))
    }

    #[inline]
    pub fn outline(self, mut code: u64) -> u64 {
        let Some((mut len, _)) = self.lens else { return code };
        while code >= self.rows(len) {
            (code, len) = (code - self.rows(len), len + 1);
        }
        let (mut outline, mut len) = (0, len as usize);
        let mut term = BINOMIALS[(self.bits_for(len as u32) as usize).saturating_sub(1)][len];
        for place in (LOW_BITS..self.bits_for(len as u32) as usize).rev() {
            // Both terms that may come next are read ahead. Once no one is left, each is more than
            // the code.
            let row = &BINOMIALS[(place - 1) % 64];
            let (same, fewer) = (row[len % 64], row[len.wrapping_sub(1) % 64]);
            let is_one = term <= code;
            code = select_unpredictable(is_one, code.wrapping_sub(term), code);
            term = select_unpredictable(is_one, fewer, same);
            (outline, len) = (2 * outline + u64::from(is_one), len - usize::from(is_one));
        }
        outline << LOW_BITS | u64::from(LOW_WORDS[len][code as usize])
    }

    /// The outline of the next rank, if that is of a row as long. This is Gosper's hack.
    #[inline]
    pub fn next_outline(self, outline: u64) -> Option<u64> {
        let carried = outline + (outline & outline.wrapping_neg());
        let next = carried | (outline ^ carried).checked_shr(2 + outline.trailing_zeros())?;
        (next >> self.bits_for(outline.count_ones()) == 0).then_some(next)
    }

    /// How far above `low` the items are, from the smallest.
    #[inline]
    pub fn heights(outline: u64) -> impl ExactSizeIterator<Item = u64> {
        ones(outline).enumerate().map(|(i, place)| (place - i) as u64)
    }
}
