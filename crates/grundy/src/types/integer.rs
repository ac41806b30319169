//! Integers and nimbers of any size.

use std::fmt;
use std::ops::BitXor;

use num_bigint::{BigInt, BigUint};

/// An exact integer of any size. `Display` writes all its digits.
///
/// ```
/// let big: grundy::Integer = "10^30+1".parse()?;
/// assert_eq!(big.to_string(), "1000000000000000000000000000001");
/// assert_eq!(big.to_i64(), None);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Integer(pub(crate) BigInt);

impl Integer {
    /// The value, if it fits.
    pub fn to_i64(&self) -> Option<i64> {
        i64::try_from(&self.0).ok()
    }

    /// The value, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.0).ok()
    }
}

macro_rules! integer_from {
    ($($int:ty),*) => {$(
        impl From<$int> for Integer {
            fn from(value: $int) -> Self {
                Integer(value.into())
            }
        }
    )*};
}
integer_from!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The value of a position in normal play: the size of the Nim heap that it equals.
///
/// Nimbers have no upper bound. `^` adds them, as a sum of games does.
///
/// ```
/// use grundy::Nimber;
///
/// assert_eq!(Nimber::from(5) ^ Nimber::from(3), Nimber::from(6));
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Nimber(Size);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Size {
    Small(u64),
    /// Never a value that fits `Small`.
    Large(Box<BigUint>),
}

impl Nimber {
    /// The value of every position in which the player to move loses.
    pub const ZERO: Nimber = Nimber(Size::Small(0));

    /// The value, if it fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        match self.0 {
            Size::Small(value) => Some(value),
            Size::Large(_) => None,
        }
    }

    pub(crate) fn to_big(&self) -> BigUint {
        match &self.0 {
            Size::Small(value) => BigUint::from(*value),
            Size::Large(value) => BigUint::clone(value),
        }
    }

    pub(crate) fn from_big(value: BigUint) -> Self {
        Nimber(u64::try_from(&value).map_or_else(|_| Size::Large(Box::new(value)), Size::Small))
    }
}

impl From<u64> for Nimber {
    #[inline]
    fn from(value: u64) -> Self {
        Nimber(Size::Small(value))
    }
}

impl From<Nimber> for Integer {
    fn from(nimber: Nimber) -> Self {
        Integer(nimber.to_big().into())
    }
}

impl Integer {
    /// The nimber of a Nim heap of this size, unless it is negative.
    pub fn to_nimber(&self) -> Option<Nimber> {
        self.0.to_biguint().map(Nimber::from_big)
    }
}

impl BitXor for Nimber {
    type Output = Nimber;

    fn bitxor(self, other: Nimber) -> Nimber {
        match (&self.0, &other.0) {
            (Size::Small(a), Size::Small(b)) => Nimber::from(a ^ b),
            _ => Nimber::from_big(self.to_big() ^ other.to_big()),
        }
    }
}

impl fmt::Display for Nimber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Size::Small(value) => value.fmt(f),
            Size::Large(value) => value.fmt(f),
        }
    }
}

impl fmt::Debug for Nimber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "*{self}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_nimbers_order_and_cancel_like_small_ones() {
        let large = |low: u128| Integer::from(1 << 100 | low).to_nimber().unwrap();
        assert!(large(0) > Nimber::from(u64::MAX));
        assert_eq!(large(5) ^ large(3), Nimber::from(6));
        assert_eq!(large(5).to_u64(), None);
        assert_eq!(Integer::from(-1).to_nimber(), None);
    }
}
