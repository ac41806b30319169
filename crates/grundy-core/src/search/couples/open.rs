//! The options that a couple still has to ask about.

use super::{Couple, Known};
use crate::memo::Memo;

/// An option whose nimber was not known when its position was expanded.
#[derive(Clone, Copy, Debug)]
pub(super) struct Open {
    /// Smaller if it looks quicker to settle.
    pub(super) difficulty: u64,
    /// The xor of the parts that have nimbers.
    pub(super) total: u32,
    /// The other parts, the hardest last.
    pub(super) first: u32,
    pub(super) end: u32,
    /// How many a glance found open.
    pub(super) replies: u16,
    /// The memo knew nothing of the hardest part.
    pub(super) is_new: bool,
    /// Another thread was at work on it.
    pub(super) was_put_off: bool,
}

pub(super) enum Verdict {
    Worth(u32),
    NotTarget,
    Needs(Couple),
}

impl Open {
    #[inline]
    pub(super) fn judge(&mut self, target: u32, parts: &[u64], memo: &Memo) -> Verdict {
        while self.first < self.end {
            let key = parts[self.first as usize];
            let known = Known::of(key, memo);
            let Some(nimber) = known.nimber() else {
                let guess = (self.first + 1 == self.end).then_some(target ^ self.total);
                return match known.settles(guess) {
                    true => Verdict::NotTarget,
                    false => Verdict::Needs(Couple { key, guess, known }),
                };
            };
            self.total ^= nimber;
            self.first += 1;
        }
        Verdict::Worth(self.total)
    }
}
