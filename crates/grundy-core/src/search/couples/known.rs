//! What couples know of a position.

use crate::key::NOTHING;
use crate::memo::Memo;

/// What is known of a position's nimber, as a memo holds it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Known(pub(crate) u32);

impl Known {
    #[inline]
    pub(crate) fn exactly(nimber: u32) -> Self {
        Self(nimber << 1 | 1)
    }

    /// Some option has each nimber of this set, so the position has none of them.
    #[inline]
    pub(crate) fn none_of(nimbers: u32) -> Self {
        Self(nimbers << 1)
    }

    #[inline]
    pub(crate) fn nimber(self) -> Option<u32> {
        (self.0 & 1 == 1).then_some(self.0 >> 1)
    }

    /// The set given to [`Self::none_of`], or else the nimber.
    #[inline]
    pub(super) fn excluded(self) -> u32 {
        self.0 >> 1
    }

    /// All that two findings about one position say.
    #[inline]
    pub(crate) fn and(self, other: Self) -> Self {
        match (self.nimber(), other.nimber()) {
            (Some(_), _) => self,
            (_, Some(_)) => other,
            _ => Self(self.0 | other.0),
        }
    }

    /// Whether this says what the nimber is, or that it is not `guess`.
    #[inline]
    pub(crate) fn settles(self, guess: Option<u32>) -> bool {
        self.nimber().is_some() || guess.is_some_and(|guess| has(self.excluded(), guess))
    }

    #[inline]
    pub(crate) fn of(key: u64, memo: &Memo) -> Self {
        if key == NOTHING { Self::exactly(0) } else { Self(memo.get(key).unwrap_or(0)) }
    }
}

#[inline]
pub(super) fn has(set: u32, nimber: u32) -> bool {
    set.checked_shr(nimber).is_some_and(|rest| rest & 1 == 1)
}
