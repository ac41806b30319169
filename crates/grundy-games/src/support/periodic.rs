//! Games on a row, in which a move may leave two rows, and whose nimbers come to repeat.

use grundy_core::Result;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::theorems::mex;

pub(crate) struct Periodic {
    /// Up to the end of the first period.
    nimbers: Vec<usize>,
    period: usize,
}

impl Periodic {
    /// `options` gives the two rows that each move leaves. The caller knows that the nimbers have
    /// this `period` from `start` on.
    pub(crate) fn new(start: usize, period: usize, options: fn(usize) -> Vec<[usize; 2]>) -> Self {
        let mut nimbers: Vec<usize> = Vec::new();
        for row in 0..start + period {
            let seen: Vec<_> =
                options(row).into_iter().map(|[a, b]| nimbers[a] ^ nimbers[b]).collect();
            nimbers.push(mex(&seen));
        }
        Periodic { nimbers, period }
    }

    /// The shortest row that the period gives the same nimber.
    fn reduced(&self, row: &BigUint) -> usize {
        let start = self.nimbers.len() - self.period;
        let known = row.to_usize().filter(|&row| row < start);
        known.unwrap_or_else(|| start + ((row - start) % self.period).to_usize().unwrap_or(0))
    }

    pub(crate) fn nimber(&self, row: &BigUint) -> usize {
        self.nimbers[self.reduced(row)]
    }

    pub(crate) fn explain(&self, row: &BigUint) -> String {
        match self.reduced(row) {
            short if *row == short.into() => format!("{row} has nimber {}", self.nimber(row)),
            short => format!(
                "by the period {}, {row} is worth what {short} is: {}",
                self.period,
                self.nimber(row)
            ),
        }
    }

    /// Shows `visit` each way to share `total` between two rows that are worth `target` together,
    /// the shorter first, for as long as it returns true.
    pub(crate) fn each_split(
        &self,
        total: &BigUint,
        target: &BigUint,
        mut visit: impl FnMut(BigUint, BigUint) -> Result<bool>,
    ) -> Result<()> {
        let (mut left, mut misses) = (BigUint::ZERO, 0);
        // After so many misses in a row, both rows have been through a whole period.
        while &left * 2u8 <= *total && misses <= self.nimbers.len() {
            let right = total - &left;
            misses += 1;
            if *target == (self.nimber(&left) ^ self.nimber(&right)).into() {
                misses = 0;
                if !visit(left.clone(), right)? {
                    break;
                }
            }
            left += 1u8;
        }
        Ok(())
    }

    /// Whether the nimbers repeat for long enough that they do for ever, by the theorem of Guy and
    /// Smith, where a move takes at most 3.
    #[cfg(test)]
    pub(crate) fn is_proved(&self, options: fn(usize) -> Vec<[usize; 2]>) -> bool {
        let longer = Periodic::new(2 * self.nimbers.len() + 3, 1, options);
        (0_usize..).zip(longer.nimbers).all(|(row, nimber)| self.nimber(&row.into()) == nimber)
    }
}
