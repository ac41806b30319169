//! How often each value occurs, and the mask under which fewest heaps are rare.

/// Which heaps and values are rare. With no mask, all values are rare and no heap is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Mask {
    bits: u32,
    /// One if a heap's own parity counts too.
    by_heap: u32,
    /// The parity of a rare heap.
    rare: u32,
}

impl Mask {
    #[inline(always)]
    fn parity(self, value: u32, size: usize) -> u32 {
        ((value & self.bits).count_ones() ^ (size as u32 & self.by_heap)) & 1
    }

    pub(super) fn is_used(self) -> bool {
        self.bits != 0
    }

    #[inline(always)]
    pub(super) fn is_rare(self, heap: usize, value: u32) -> bool {
        self.is_used() && self.parity(value, heap) == self.rare
    }

    /// Whether only a split with a rare part can give `value`, when the parts add up to `total`.
    #[inline(always)]
    pub(super) fn is_common(self, value: u32, total: usize) -> bool {
        self.parity(value, total) == 1
    }
}

/// For each value, how many even heaps and odd heaps have it. The length is a power of two.
pub(super) struct Census(Vec<[u64; 2]>);

impl Census {
    pub(super) fn new() -> Self {
        Self(vec![[0; 2]; 8])
    }

    #[inline(always)]
    pub(super) fn add(&mut self, heap: usize, value: u32) {
        if value as usize >= self.0.len() {
            self.0.resize((value as usize + 1).next_power_of_two(), [0; 2]);
        }
        self.0[value as usize][heap % 2] += 1;
    }

    /// A power of two above every value, and so above every xor of them.
    pub(super) fn bound(&self) -> usize {
        self.0.len()
    }

    pub(super) fn counts(&self) -> impl Iterator<Item = u64> {
        self.0.iter().map(|[even, odd]| even + odd)
    }

    /// The best mask, and how many heaps it makes rare. A heap's own parity can only be used if
    /// every split takes the same `parity`.
    ///
    /// The Walsh–Hadamard transform of the counts gives, for every mask at once, how many more
    /// heaps have even parity than odd.
    pub(super) fn best_mask(&self, parity: Option<u32>) -> (Mask, u64) {
        let mut excess: Vec<i64> = self.0.as_flattened().iter().map(|&n| n as i64).collect();
        for level in 0..excess.len().ilog2() {
            for block in excess.chunks_mut(2 << level) {
                let (low, high) = block.split_at_mut(1 << level);
                low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
            }
        }
        let masks = (2..excess.len() as u32).filter_map(|index| {
            let (bits, by_heap) = (index / 2, index % 2);
            let rare = if by_heap == 1 { parity? } else { 0 };
            let even = (excess[0] + excess[index as usize]) / 2;
            Some((Mask { bits, by_heap, rare }, if rare == 0 { even } else { excess[0] - even }))
        });
        masks.min_by_key(|&(_, rare)| rare).map(|(mask, n)| (mask, n as u64)).unwrap_or_default()
    }
}
