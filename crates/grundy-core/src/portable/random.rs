//! Seeded random numbers.

use std::ops::{Deref, DerefMut, RangeBounds};

/// As [`fastrand::Rng`], but an index is drawn from 64 bits on every target.
#[derive(Clone, Debug)]
pub struct Rng(fastrand::Rng);

impl Rng {
    pub fn with_seed(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn fork(&mut self) -> Self {
        Self(self.0.fork())
    }

    #[inline]
    pub fn usize(&mut self, range: impl RangeBounds<usize>) -> usize {
        let [start, end] =
            [range.start_bound(), range.end_bound()].map(|bound| bound.map(|&at| at as u64));
        self.0.u64((start, end)) as usize
    }

    pub fn choice<I>(&mut self, items: I) -> Option<I::Item>
    where
        I: IntoIterator<IntoIter: ExactSizeIterator>,
    {
        let mut items = items.into_iter();
        let last = items.len().checked_sub(1)?;
        items.nth(self.usize(..=last))
    }

    /// `count` of the items, or all if there are fewer, by reservoir sampling.
    pub fn choose_multiple<I: IntoIterator>(&mut self, items: I, count: usize) -> Vec<I::Item> {
        let mut chosen = Vec::new();
        for (index, item) in items.into_iter().enumerate() {
            if index < count {
                chosen.push(item);
            } else if let Some(slot) = chosen.get_mut(self.usize(..=index)) {
                *slot = item;
            }
        }
        chosen
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|index| items.swap(index, self.usize(..=index)));
    }
}

impl Deref for Rng {
    type Target = fastrand::Rng;

    fn deref(&self) -> &fastrand::Rng {
        &self.0
    }
}

impl DerefMut for Rng {
    fn deref_mut(&mut self) -> &mut fastrand::Rng {
        &mut self.0
    }
}

#[cfg(all(test, target_pointer_width = "64"))]
mod tests {
    use super::*;

    #[test]
    fn draws_are_those_of_fastrand_with_64_bits() {
        let (mut own, mut theirs) = (Rng::with_seed(1), fastrand::Rng::with_seed(1));
        for len in 0..20 {
            assert_eq!(own.usize(3..len + 4), theirs.usize(3..len + 4));
            assert_eq!(own.choice(0..len), theirs.choice(0..len));
            assert_eq!(own.choose_multiple(0..len, 5), theirs.choose_multiple(0..len, 5));
            let mut rows = [(); 2].map(|()| Vec::from_iter(0..len));
            own.shuffle(&mut rows[0]);
            theirs.shuffle(&mut rows[1]);
            assert_eq!(rows[0], rows[1]);
        }
    }
}
