//! Sets of values that can skip their full words.

use smallvec::SmallVec;

/// A bitset, under levels that each have a bit for every full word of the one below.
#[derive(Clone, Default)]
pub(super) struct Values(SmallVec<[Vec<u64>; 1]>);

impl Values {
    #[inline(always)]
    pub(super) fn insert(&mut self, value: u32) {
        let mut bit = value as usize;
        for level in 0.. {
            if level == self.0.len() {
                self.0.push(Vec::new());
            }
            let words = &mut self.0[level];
            if bit / 64 >= words.len() {
                words.resize(bit / 64 + 1, 0);
            }
            words[bit / 64] |= 1 << (bit % 64);
            if words[bit / 64] != u64::MAX {
                break;
            }
            bit /= 64;
        }
    }

    /// The value must be in the set.
    #[inline(always)]
    pub(super) fn remove(&mut self, value: u32) {
        let mut bit = value as usize;
        for words in &mut self.0 {
            let was_full = words[bit / 64] == u64::MAX;
            words[bit / 64] &= !(1 << (bit % 64));
            if !was_full {
                break;
            }
            bit /= 64;
        }
    }

    pub(super) fn clear(&mut self) {
        self.0.iter_mut().for_each(Vec::clear);
    }

    #[inline(always)]
    pub(super) fn word(&self, index: usize) -> u64 {
        self.at(0, index)
    }

    /// The first word from `from` on that is not full.
    #[inline(always)]
    pub(super) fn open_word(&self, from: usize) -> usize {
        let (mut level, mut bit) = (1, from);
        loop {
            let clear = !self.at(level, bit / 64) >> (bit % 64);
            if clear != 0 {
                bit += clear.trailing_zeros() as usize;
                break;
            }
            (level, bit) = (level + 1, bit / 64 + 1);
        }
        (1..level)
            .rev()
            .fold(bit, |word, level| 64 * word + self.at(level, word).trailing_ones() as usize)
    }

    #[inline(always)]
    fn at(&self, level: usize, index: usize) -> u64 {
        self.0.get(level).and_then(|words| words.get(index)).copied().unwrap_or(0)
    }
}

/// Where along a line each value was last seen, from 1 up, under a tree of minimums. It gives the
/// values of any stretch that runs to the last cell added.
#[derive(Clone, Default)]
pub(super) struct LastSeen {
    places: Vec<[u64; 64]>,
    /// A binary heap's layout, with a leaf for each 64 values.
    oldest: Vec<u64>,
}

impl LastSeen {
    #[inline(always)]
    pub(super) fn add(&mut self, value: u32, place: u64) {
        let word = value as usize / 64;
        if word >= self.places.len() {
            self.places.resize((word + 1).next_power_of_two(), [0; 64]);
            self.oldest = vec![0; 2 * self.places.len()];
            (0..self.places.len()).for_each(|word| self.refresh(word));
        }
        let before = std::mem::replace(&mut self.places[word][value as usize % 64], place);
        if before == self.oldest[self.places.len() + word] {
            self.refresh(word);
        }
    }

    #[inline(always)]
    fn refresh(&mut self, word: usize) {
        let mut node = self.places.len() + word;
        self.oldest[node] = self.places[word].iter().copied().fold(u64::MAX, u64::min);
        while node > 1 {
            node /= 2;
            self.oldest[node] = self.oldest[2 * node].min(self.oldest[2 * node + 1]);
        }
    }

    /// One word of the set of values seen at `since` or later.
    #[inline(always)]
    pub(super) fn word(&self, index: usize, since: u64) -> u64 {
        let Some(places) = self.places.get(index) else { return 0 };
        (0..64).fold(0, |word, bit| word | u64::from(places[bit] >= since) << bit)
    }

    /// The first word of that set, from `from` on, that is not full.
    #[inline(always)]
    pub(super) fn open_word(&self, from: usize, since: u64) -> usize {
        let leaves = self.places.len();
        if from >= leaves {
            return from;
        }
        let mut node = leaves + from;
        while self.oldest[node] >= since {
            node += 1;
            if node.is_power_of_two() {
                return leaves;
            }
            node >>= node.trailing_zeros();
        }
        while node < leaves {
            node = 2 * node + usize::from(self.oldest[2 * node] >= since);
        }
        node - leaves
    }
}
