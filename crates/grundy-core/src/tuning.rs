//! The thresholds at which engines change method. No answer depends on them.

use std::time::Duration;

/// Tests lower these, to reach every method with small games.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    /// The slow path runs for this many moves or this long, about what it costs to compile.
    pub(crate) warm_up_moves: usize,
    pub(crate) warm_up_time: Duration,
    /// An array of this many cells is cheap, however few are used.
    pub(crate) small_array: u64,
    /// How much work shows enough of a game to change plan for.
    pub(crate) evidence: u64,
    /// How many words a search's stack holds before new frames hold none.
    pub(crate) max_held: usize,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            warm_up_moves: 10_000,
            warm_up_time: Duration::from_millis(2),
            small_array: 1 << 24,
            evidence: 1 << 14,
            max_held: 1 << 20,
        }
    }
}
