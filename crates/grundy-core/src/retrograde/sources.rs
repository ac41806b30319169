//! Moves as they are listed, and then by where they lead.

use crate::{Budget, Limit, Result};

/// Moves between numbered positions.
#[derive(Default)]
pub(super) struct Arrows {
    /// Each position that has some, and where they end in `targets`.
    positions: Vec<(u32, u32)>,
    targets: Vec<u32>,
}

/// For each position, those that move to it. One that has none takes a bit and a half.
#[derive(Default)]
pub(super) struct Sources {
    /// A bit for each position that has some, and how many bits the words before have.
    marks: Vec<u64>,
    before: Vec<u32>,
    marked: Vec<u32>,
    /// Where those of each marked position begin, and where the last end.
    starts: Vec<u32>,
    sources: Vec<u32>,
}

impl Arrows {
    #[inline]
    pub(super) fn add(
        &mut self,
        from: u32,
        targets: impl ExactSizeIterator<Item = u32>,
        budget: &Budget,
    ) -> Result<()> {
        if targets.len() == 0 {
            return Ok(());
        }
        budget.reserve(&mut self.positions, 1)?;
        budget.reserve(&mut self.targets, targets.len())?;
        self.targets.extend(targets);
        let too_many = |_| Limit::Reach("there are more than 2^32 moves".into());
        self.positions.push((from, u32::try_from(self.targets.len()).map_err(too_many)?));
        Ok(())
    }

    /// A counting sort, for positions below `count`.
    pub(super) fn reversed(self, count: usize, budget: &Budget) -> Result<Sources> {
        if self.targets.is_empty() {
            return Ok(Sources::default());
        }
        let zeros = |len: usize| -> Result<Vec<u32>> {
            budget.check()?;
            budget.afford(len.saturating_mul(size_of::<u32>())).map(|()| vec![0; len])
        };
        let Self { positions, mut targets } = self;
        let mut all = Sources { marks: vec![0; count / 64 + 1], ..Sources::default() };
        targets.iter().for_each(|&to| all.marks[to as usize / 64] |= 1 << (to % 64));
        let mut marked = 0;
        for word in &all.marks {
            all.before.push(marked);
            marked += word.count_ones();
        }
        all.marked = zeros(marked as usize)?;
        for to in &mut targets {
            let rank = all.rank(*to);
            all.marked[rank as usize] = std::mem::replace(to, rank);
        }

        let mut starts = zeros(marked as usize + 1)?;
        targets.iter().for_each(|&rank| starts[rank as usize] += 1);
        (1..starts.len()).for_each(|rank| starts[rank] += starts[rank - 1]);
        let (mut sources, mut start) = (zeros(targets.len())?, 0);
        for (from, end) in positions {
            budget.check()?;
            for &rank in &targets[start as usize..end as usize] {
                starts[rank as usize] -= 1;
                sources[starts[rank as usize] as usize] = from;
            }
            start = end;
        }
        Ok(Sources { starts, sources, ..all })
    }
}

impl Sources {
    /// How many positions below this one are marked.
    #[inline]
    fn rank(&self, position: u32) -> u32 {
        let word = position as usize / 64;
        self.before[word] + (self.marks[word] & !(u64::MAX << (position % 64))).count_ones()
    }

    /// Those of `count` positions from `first` on that there is a move to.
    #[inline]
    pub(super) fn among(&self, first: u32, count: u32) -> &[u32] {
        let Some(last) = (self.marks.len() as u32 * 64).checked_sub(1) else { return &[] };
        let [start, end] = [first, first + count].map(|bound| self.rank(bound.min(last)) as usize);
        &self.marked[start..end]
    }

    #[inline(always)]
    pub(super) fn of(&self, position: u32) -> &[u32] {
        let word = self.marks.get(position as usize / 64).unwrap_or(&0);
        if word >> (position % 64) & 1 == 0 {
            return &[];
        }
        let rank = self.rank(position) as usize;
        &self.sources[self.starts[rank] as usize..self.starts[rank + 1] as usize]
    }
}
