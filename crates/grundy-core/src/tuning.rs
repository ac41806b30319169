//! The thresholds at which engines change method. No answer depends on them.

use std::time::Duration;

use crate::Work;

/// Tests lower these, to reach every method with small games.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    /// The slow path runs for this many moves or this much work, about what it costs to compile.
    pub(crate) warm_up_moves: usize,
    pub(crate) warm_up_work: Work,
    /// So many moves are searched before `canonical` is used, so that small answers owe it nothing.
    pub(crate) moves_without_canonical: u64,
    /// An array of this many cells is cheap, however few are used.
    pub(crate) small_array: u64,
    /// How much work shows enough of a game to change plan for.
    pub(crate) evidence: u64,
    /// How many words a search's stack holds before new frames hold none.
    pub(crate) max_held: usize,
    /// How much work a search does before threads help it.
    pub(crate) search_alone: u64,
    /// How long a table's speed is measured for. With no time, threads are used whatever they gain.
    pub(crate) probe: Duration,
    /// About how many cells a summary keeps, where it need not keep all.
    pub(crate) window: u64,
    /// Kernels are for boxes of this many cells, with this many moves from a cell. With zero moves
    /// they run even where that does not pay.
    pub(crate) kernel_cells: u64,
    pub(crate) kernel_moves: u64,
    /// How many cells repay starting a thread.
    pub(crate) threaded_cells: usize,
}

impl Tuning {
    pub(crate) fn is_frugal(&self) -> bool {
        self.kernel_moves > 0
    }
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            warm_up_moves: 10_000,
            warm_up_work: Work::millions(2),
            moves_without_canonical: 1 << 16,
            small_array: 1 << 24,
            evidence: 1 << 14,
            max_held: 1 << 20,
            search_alone: 1 << 18,
            probe: Duration::from_millis(8),
            window: 1 << 24,
            kernel_cells: 64,
            kernel_moves: 8,
            threaded_cells: 1 << 12,
        }
    }
}
