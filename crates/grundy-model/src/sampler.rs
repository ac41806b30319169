//! Which turns of the long loops to run.

use grundy_core::Rng;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

/// A loop over an array may leave out an end, and the position may have a few ints besides.
const ENTRIES_APART: usize = 4;

/// A loop whose turns do not depend on each other, so that any of them gives real moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loop {
    /// Its counter, and what each turn adds to that.
    pub first: BigInt,
    pub stride: BigInt,
    pub turns: BigInt,
}

#[derive(Clone, Debug, Default)]
pub struct LoopSampler {
    /// A loop of up to so many turns is run whole.
    pub short: u64,
    /// So is one of about so many, which is taken to go over the entries of a long position.
    pub entries: Option<usize>,
    /// The rules may take so many more steps than their moves are usually allowed.
    pub patience: usize,
    /// Which long loop, in the order that they are met, and its turns from 0.
    pub focus: Option<(usize, Vec<BigInt>)>,
    pub others: Others,
    /// The long loops so far.
    pub met: Vec<Loop>,
}

/// The turns of the long loops that are not in focus.
#[derive(Clone, Debug, Default)]
pub enum Others {
    #[default]
    Skipped,
    First,
    Last,
    /// The first two and the last two.
    Ends,
    /// Those that would change a pile as long as the loop, or one longer, by one of these under xor.
    Changing(Vec<BigInt>),
    /// Those at which the counter has one of these values.
    Counting(Vec<BigInt>),
    /// Both ends, and so many more.
    Sample(Rng, usize),
}

impl LoopSampler {
    pub fn new(short: u64, others: Others) -> Self {
        Self { short, others, ..Self::default() }
    }

    /// Runs every turn.
    pub fn whole() -> Self {
        Self::new(u64::MAX, Others::Skipped)
    }

    /// Runs the ends of each long loop, and `more` turns between.
    pub fn sampling(random: &mut Rng, more: usize) -> Self {
        Self::new(4 * more as u64 + 8, Others::Sample(random.fork(), more))
    }

    /// Whether no turn has been left out.
    pub fn was_whole(&self) -> bool {
        self.met.is_empty()
    }

    /// The turns to run, from 0, or `None` for all.
    pub fn turns(&mut self, long: Loop) -> Option<Vec<BigInt>> {
        let is_near = |entries: usize| {
            long.turns.to_usize().is_some_and(|turns| turns.abs_diff(entries) <= ENTRIES_APART)
        };
        if long.turns <= self.short.into() || self.entries.is_some_and(is_near) {
            return None;
        }
        let last: BigInt = &long.turns - 1;
        let mut turns = match (&self.focus, &mut self.others) {
            (Some((index, turns)), _) if *index == self.met.len() => turns.clone(),
            (_, Others::Skipped) => Vec::new(),
            (_, Others::First) => vec![BigInt::ZERO],
            (_, Others::Last) => vec![last.clone()],
            (_, Others::Ends) => vec![BigInt::ZERO, last.clone(), 1.into(), &last - 1],
            (_, Others::Changing(changes)) => changing(&long.turns, changes),
            (_, Others::Counting(values)) => values
                .iter()
                .filter_map(|value| (value - &long.first).checked_div(&long.stride))
                .collect(),
            (_, Others::Sample(random, more)) => {
                let between = (0..*more).map(|_| somewhere(random, &last));
                [BigInt::ZERO, last.clone()].into_iter().chain(between).collect()
            }
        };
        turns.retain(|turn| (&BigInt::ZERO..=&last).contains(&turn));
        self.met.push(long);
        Some(turns)
    }
}

/// The loop may count what is left of the pile, or what is taken.
fn changing(turns: &BigInt, changes: &[BigInt]) -> Vec<BigInt> {
    let changes = changes.iter().filter(|change| change.bits() <= turns.bits() + 1);
    let lefts = changes.flat_map(|change| [0, 1].map(|more| ((turns + more) ^ change) - more));
    lefts.flat_map(|left| [turns - 1 - &left, left]).collect()
}

/// Near an end, near a power of two from one, or anywhere.
fn somewhere(random: &mut Rng, last: &BigInt) -> BigInt {
    let offset = match random.u8(..3) {
        0 => BigInt::from(random.u8(1..12)),
        1 => (BigInt::from(1) << random.u64(0..last.bits().max(1))) + random.i8(-2..=1),
        _ => (last * random.u64(..)) >> 64,
    };
    if random.bool() { offset } else { last - offset }
}
