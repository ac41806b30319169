//! One limit on memory for all the games of a survey.

use std::hint::black_box;

/// What a game may add though earlier ones have left the process full. It also reuses what they freed.
const LEAST_ROOM: u64 = 2 << 20;
/// A game that leaves less than this behind is not worth tidying after.
const TIDY_FROM: u64 = 2 << 20;
/// Below the size from which `malloc` maps a block apart from its heap.
const BLOCK_BYTES: usize = 120 << 10;
/// The most freed memory that `malloc` keeps at the end of a heap.
const KEPT_BYTES: usize = 64 << 20;

/// The process may hold `bytes` more than `base`.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// What [`resident`] gave before the first game.
    pub base: u64,
    pub bytes: u64,
}

impl Allowance {
    /// How far the process may still grow.
    pub(super) fn room(self) -> u64 {
        let left = self.bytes.saturating_sub(resident().saturating_sub(self.base));
        left.max(LEAST_ROOM.min(self.bytes))
    }

    /// Whether a game that starts now would have too little for a fair try.
    pub(super) fn is_crowded(self) -> bool {
        self.room() < self.bytes / 2
    }
}

/// The bytes that the process holds.
pub fn resident() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

/// Runs `work`, and has what it freed given back to the system, so that the next game can have it.
pub(super) fn tidily<T>(work: impl FnOnce() -> T) -> T {
    let before = resident();
    let result = work();
    if resident() > before + TIDY_FROM {
        // `malloc` shrinks this thread's heap only once enough of its end is free. Blocks that are
        // never touched make it so, at the cost of a page each.
        let block = |_| {
            let mut block = Vec::<u8>::new();
            block.try_reserve_exact(BLOCK_BYTES).ok().map(|()| block)
        };
        let count = (KEPT_BYTES + resident().saturating_sub(before) as usize) / BLOCK_BYTES;
        drop(black_box((0..count).map_while(block).collect::<Vec<_>>()));
    }
    result
}
