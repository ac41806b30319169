//! Nimbers of a board's parts, by a search whose stack is kept between steps.
//!
//! A part is known by a polynomial hash of its bars, so the keys of all its prefixes and suffixes
//! come from one pass. A move that only cuts a part in two is then valued in constant time, and a
//! strip of n cells takes n² steps. Any other move takes a pass over the bars.

use std::hash::BuildHasher;

use grundy_core::{Budget, Result, Work};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::board::{Board, MoveId};

const PRIME: u64 = (1 << 61) - 1;
const BASE: u64 = 0x0b5a_d4ec_eda1_ce2a;
/// What it costs to carry one number of a bar through a move, and to look a part up.
const WORD_WORK: u64 = 6;
const LOOKUP_WORK: u64 = 20;

/// The number of moves, and the hash.
type Key = (usize, u64);

#[derive(Default)]
pub(super) struct Nimbers {
    known: FxHashMap<Key, u32>,
    stack: Vec<Frame>,
}

/// A part that is being valued.
struct Frame {
    part: Board,
    /// The hashes of the moves before each place, and of those from it on.
    prefixes: Vec<u64>,
    suffixes: Vec<u64>,
    /// For each move that leaves just a prefix and a suffix with no bar between, where those end and start.
    cuts: Vec<Option<(usize, usize)>>,
    /// The nimbers of its first options.
    options: Vec<u32>,
}

fn multiply_add(a: u64, b: u64, c: u64) -> u64 {
    let all = u128::from(a) * u128::from(b) + u128::from(c);
    ((all >> 61) as u64 + (all as u64 & PRIME)) % PRIME
}

/// Each bar's first and last move, and a hash that is the same wherever it lies.
fn spans(part: &Board) -> impl Iterator<Item = (usize, usize, u64)> {
    part.bars().map(|bar| {
        let (first, last) =
            bar.iter().fold((MoveId::MAX, 0), |(low, high), &id| (low.min(id), high.max(id)));
        let shape =
            bar.iter().fold(0, |hash: u64, id| FxBuildHasher.hash_one((hash, id - first + 1)));
        (first.into(), last.into(), fastrand::Rng::with_seed(shape).u64(..) >> 3)
    })
}

fn suffixes(part: &Board) -> Vec<u64> {
    let mut hashes = vec![0; part.moves() + 1];
    spans(part).for_each(|(first, _, hash)| hashes[first] = (hashes[first] + hash) % PRIME);
    (0..part.moves())
        .rev()
        .for_each(|at| hashes[at] = multiply_add(hashes[at + 1], BASE, hashes[at]));
    hashes
}

impl Frame {
    fn new(part: Board, suffixes: Vec<u64>) -> Self {
        let count = part.moves();
        let powers = std::iter::successors(Some(1), |&power| Some(multiply_add(power, BASE, 0)));
        let powers: Vec<_> = powers.take(count).collect();
        // `reach` is the last move in any bar that starts before each place.
        let (mut prefixes, mut reach) = (vec![0; count + 1], vec![0; count + 1]);
        for (first, last, hash) in spans(&part) {
            prefixes[last + 1] = multiply_add(hash, powers[first], prefixes[last + 1]);
            reach[first + 1] = last.max(reach[first + 1]);
        }
        for at in 0..count {
            prefixes[at + 1] = (prefixes[at + 1] + prefixes[at]) % PRIME;
            reach[at + 1] = reach[at + 1].max(reach[at]);
        }
        // For each move: the range of those that go with it, and how many they are.
        let mut gone: Vec<_> = (0..count).map(|id| Some((id, id + 1, 1))).collect();
        for bar in part.bars() {
            let barred = usize::from(bar[0]);
            for &by in &bar[1..] {
                let so_far = gone[usize::from(by)].filter(|_| bar.len() == 2);
                gone[usize::from(by)] =
                    so_far.map(|(from, to, many)| (from.min(barred), to.max(barred + 1), many + 1));
            }
        }
        let cut = |(from, to, many): (usize, usize, usize)| {
            (to - from == many && reach[from] < to).then_some((from, to))
        };
        let cuts = gone.into_iter().map(|gone| cut(gone?)).collect();
        Frame { part, prefixes, suffixes, cuts, options: Vec::new() }
    }

    /// The nimber of the next option, if it is a prefix and a suffix whose nimbers are known.
    fn next_by_cut(&self, known: &FxHashMap<Key, u32>) -> Option<u32> {
        let (end, start) = (*self.cuts.get(self.options.len())?)?;
        let nimber = |key: Key| if key.0 == 0 { Some(0) } else { known.get(&key).copied() };
        Some(
            nimber((end, self.prefixes[end]))?
                ^ nimber((self.part.moves() - start, self.suffixes[start]))?,
        )
    }
}

impl Nimbers {
    pub(super) fn part_count(&self) -> usize {
        self.known.len()
    }

    /// Takes a step towards the nimber of each option of `board`, and gives them once all are known.
    pub(super) fn options(&mut self, board: &Board, budget: &Budget) -> Result<Option<Vec<u32>>> {
        let mut frame =
            self.stack.pop().unwrap_or_else(|| Frame::new(board.clone(), suffixes(board)));
        let before = frame.options.len();
        while let Some(nimber) = frame.next_by_cut(&self.known) {
            frame.options.push(nimber);
        }
        budget.spend(Work((1 + frame.options.len() - before) as u64 * LOOKUP_WORK))?;
        if frame.options.len() == frame.part.moves() {
            if self.stack.is_empty() {
                return Ok(Some(frame.options));
            }
            budget.afford(2 * size_of::<(Key, u32)>())?;
            self.known.insert((frame.part.moves(), frame.suffixes[0]), crate::mex(frame.options));
            return Ok(None);
        }
        budget.spend(Work((100 + frame.part.size()) as u64 * WORD_WORK))?;
        let mut total = 0;
        for part in frame.part.parts_after(frame.options.len() as MoveId) {
            let hashes = suffixes(&part);
            let Some(nimber) = self.known.get(&(part.moves(), hashes[0])) else {
                budget.spend(Work(part.size() as u64 * WORD_WORK))?;
                budget.afford(part.size() * size_of::<u64>())?;
                self.stack.extend([frame, Frame::new(part, hashes)]);
                return Ok(None);
            };
            total ^= nimber;
        }
        frame.options.push(total);
        self.stack.push(frame);
        Ok(None)
    }
}
