//! A numeration system whose place values follow a linear recurrence.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

/// With these bounds, the first place past 2^64 fits 128 bits.
pub(crate) const MOST_FIRST: usize = 512;
pub(crate) const LARGEST_FACTOR: u64 = 1 << 20;
/// Each later place exceeds the one before by this part of it, so that a number has few digits.
const LEAST_GROWTH: u8 = 64;
/// A number's places take memory as the square of its length.
const MOST_BITS: u64 = 1 << 12;

/// `u[0] = 1 < u[1] < ...`, which after the `first` are `factors[0] u[i - 1] + factors[1] u[i - 2] + ...`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Places {
    first: Vec<i64>,
    factors: Vec<i64>,
    /// All that fit.
    small: Vec<i64>,
}

impl Places {
    /// `None` unless they start at 1, and grow geometrically as far as 2^64.
    pub(crate) fn new(first: Vec<i64>, factors: Vec<i64>) -> Option<Self> {
        let is_whole = first.first() == Some(&1)
            && first.is_sorted_by(|a, b| a < b)
            && (factors.len()..=MOST_FIRST).contains(&first.len())
            && factors.iter().all(|factor| factor.unsigned_abs() <= LARGEST_FACTOR);
        let places = is_whole.then_some(Self { first, factors, small: Vec::new() })?;
        let small = places.past(&u64::MAX.into())?.iter().map_while(BigInt::to_i64).collect();
        Some(Self { small, ..places })
    }

    pub(crate) fn first(&self) -> &[i64] {
        &self.first
    }

    pub(crate) fn factors(&self) -> &[i64] {
        &self.factors
    }

    pub(crate) fn small(&self) -> &[i64] {
        &self.small
    }

    /// As far as one that exceeds `number`. `None` if that is too far, or they stop growing.
    pub(crate) fn past(&self, number: &BigInt) -> Option<Vec<BigInt>> {
        let mut places: Vec<BigInt> = self.first.iter().map(|&place| place.into()).collect();
        while let Some(last) = places.last().filter(|last| *last <= number) {
            let terms = places.iter().rev().zip(&self.factors).filter(|(_, factor)| **factor != 0);
            let next: BigInt = terms.map(|(place, factor)| place * factor).sum();
            if (&next - last) * LEAST_GROWTH < *last || next.bits() > MOST_BITS {
                return None;
            }
            places.push(next);
        }
        Some(places)
    }

    /// The right side of the recurrence, where `earlier(k)` spells the place k before.
    pub(crate) fn recurrence(&self, earlier: impl Fn(usize) -> String) -> String {
        let mut text = String::new();
        for (back, &factor) in (1..).zip(&self.factors).filter(|(_, factor)| **factor != 0) {
            text += match (text.is_empty(), factor < 0) {
                (true, false) => "",
                (true, true) => "-",
                (false, false) => " + ",
                (false, true) => " - ",
            };
            if factor.abs() != 1 {
                text += &format!("{} * ", factor.abs());
            }
            text += &earlier(back);
        }
        text
    }
}

/// The greedy digits of a natural number, least significant first, and none for 0.
pub(crate) fn digits<T: Integer + Clone>(places: &[T], number: &T) -> Vec<T> {
    let places = &places[..places.partition_point(|place| place <= number)];
    let (mut digits, mut rest) = (vec![T::zero(); places.len()], number.clone());
    for (digit, place) in digits.iter_mut().zip(places).rev() {
        if *place <= rest {
            (*digit, rest) = rest.div_rem(place);
        }
    }
    digits
}

/// How many zeros end a number with these digits.
pub(crate) fn zeros<T: Integer>(digits: &[T]) -> usize {
    digits.iter().take_while(|digit| digit.is_zero()).count()
}
