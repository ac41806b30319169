//! For each position, how many of its options may yet lose for the opponent, or else its outcome.

use std::hint::select_unpredictable;
use std::ops::Range;

use bytemuck::Pod;

use crate::host::Region;
use crate::{Budget, Limit, Outcome, Result};

// A positive count is of a position that is still open.
const LOST: i8 = 0;
const WON: i8 = -1;
const DRAWN: i8 = -2;

/// Bytes, until a position has too many moves for one. A position that was never added reads as
/// lost, and so is left alone.
#[derive(Default)]
pub(crate) struct Counts {
    region: Region,
    is_wide: bool,
}

pub(super) trait Count: Pod {
    /// Hears that an option `wins` or loses, and says whether that decides the position.
    fn hear(&mut self, wins: bool) -> bool;
}

macro_rules! count {
    ($($int:ty),*) => {$(
        impl Count for $int {
            #[inline(always)]
            fn hear(&mut self, wins: bool) -> bool {
                let before = *self;
                *self = select_unpredictable(
                    before > 0,
                    if wins { before - 1 } else { WON.into() },
                    before,
                );
                if wins { before == 1 } else { before > 0 }
            }
        }
    )*};
}
count!(i8, i32);

impl Counts {
    pub(super) fn is_wide(&self) -> bool {
        self.is_wide
    }

    pub(super) fn items_mut<C: Count>(&mut self) -> &mut [C] {
        self.region.items_mut()
    }

    pub(super) fn grow(&mut self, len: usize, budget: &Budget) -> Result<()> {
        self.region
            .grow(len.saturating_mul(if self.is_wide { size_of::<i32>() } else { 1 }), budget)
    }

    #[inline(always)]
    pub(super) fn open(&mut self, position: u64, moves: usize, budget: &Budget) -> Result<()> {
        match i8::try_from(moves) {
            Ok(moves) if !self.is_wide => self.region.items_mut()[position as usize] = moves,
            _ => self.open_wide(position, moves, budget)?,
        }
        Ok(())
    }

    fn open_wide(&mut self, position: u64, moves: usize, budget: &Budget) -> Result<()> {
        if !self.is_wide {
            let narrow = self.region.items::<i8>();
            let mut wide = Region::zeroed(narrow.len().saturating_mul(size_of::<i32>()), budget)?;
            wide.items_mut().iter_mut().zip(narrow).for_each(|(to, &from)| *to = i32::from(from));
            (self.region, self.is_wide) = (wide, true);
        }
        let too_many = |_| Limit::Reach("a position has more than 2^31 moves".into());
        self.region.items_mut()[position as usize] = i32::try_from(moves).map_err(too_many)?;
        Ok(())
    }

    #[inline]
    pub(super) fn close(&mut self, position: u64, outcome: Outcome) {
        let count = match outcome {
            Outcome::P => LOST,
            Outcome::N => WON,
            Outcome::D => DRAWN,
        };
        match self.is_wide {
            true => self.region.items_mut()[position as usize] = i32::from(count),
            false => self.region.items_mut()[position as usize] = count,
        }
    }

    /// The outcomes, as cells, of positions that were added, once all have spread.
    #[inline]
    pub(crate) fn among(&self, positions: Range<u64>) -> impl Iterator<Item = u32> {
        let range = positions.start as usize..positions.end as usize;
        let (narrow, wide): (&[i8], &[i32]) = match self.is_wide {
            true => (&[], &self.region.items()[range]),
            false => (&self.region.items()[range], &[]),
        };
        narrow.iter().map(|&count| count.into()).chain(wide.iter().copied()).map(|count: i32| {
            let open =
                select_unpredictable(count == WON.into(), Outcome::N.cell(), Outcome::D.cell());
            select_unpredictable(count == LOST.into(), Outcome::P.cell(), open)
        })
    }
}
