//! Ways to write a natural number in digits.

use std::fmt;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

const LARGEST_BASE: u8 = 36;
const LONGEST_PERIOD: usize = 6;

/// Place values `w[0] = 1 < w[1] < ...`, in which a number is written greedily.
///
/// In base k they are the powers of k. In the Ostrowski system of θ = [0; a1, a2, ...], whose
/// partial quotients repeat, they are the denominators of θ's convergents:
/// `w[i] = a[i] w[i - 1] + w[i - 2]`. Greedy digits are *canonical*.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Numeration(Kind);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Kind {
    Base(u8),
    Ostrowski(Vec<u8>),
}

impl Numeration {
    pub const BINARY: Self = Self(Kind::Base(2));

    /// For a base from 2 to 36.
    pub fn base(base: u8) -> Option<Self> {
        (2..=LARGEST_BASE).contains(&base).then_some(Self(Kind::Base(base)))
    }

    /// For one period of up to 6 partial quotients, each from 1 to 35. Zeckendorf's system is
    /// `[1]`, and Pell's is `[2]`.
    pub fn ostrowski(period: &[u8]) -> Option<Self> {
        let fits = (1..=LONGEST_PERIOD).contains(&period.len())
            && period.iter().all(|quotient| (1..LARGEST_BASE).contains(quotient));
        fits.then(|| Self(Kind::Ostrowski(period.to_vec())))
    }

    pub fn as_base(&self) -> Option<u8> {
        if let Kind::Base(base) = self.0 { Some(base) } else { None }
    }

    /// The partial quotients, or the base alone.
    pub fn period(&self) -> &[u8] {
        match &self.0 {
            Kind::Base(base) => std::slice::from_ref(base),
            Kind::Ostrowski(period) => period,
        }
    }

    /// One more than the largest digit.
    pub fn radix(&self) -> usize {
        match &self.0 {
            Kind::Base(base) => usize::from(*base),
            Kind::Ostrowski(period) => period.iter().copied().max().map_or(1, usize::from) + 1,
        }
    }

    /// The factor of `w[place]` in `w[place + 1]`.
    pub fn quotient(&self, place: usize) -> u8 {
        self.period()[(place + usize::from(self.weight_before_first())) % self.period().len()]
    }

    /// `w[-1]`: 1 where the denominators begin 1, 1, and the first is dropped; or else 0.
    pub fn weight_before_first(&self) -> u8 {
        (self.period()[0] == 1).into()
    }

    /// The place values, from 1 up, without end.
    pub fn weights(&self) -> impl Iterator<Item = BigUint> + '_ {
        let first = (BigUint::from(self.weight_before_first()), BigUint::from(1_u8));
        (0..).scan(first, |(before, weight), place| {
            let mut next = &*weight * self.quotient(place);
            if self.as_base().is_none() {
                next += &*before;
            }
            *before = std::mem::replace(weight, next);
            Some(before.clone())
        })
    }

    /// The place values that fit a `u64`.
    pub fn small_weights(&self) -> Vec<u64> {
        self.weights().map_while(|weight| weight.to_u64()).collect()
    }

    /// Least significant first, and none for 0.
    pub fn digits(&self, number: &BigUint) -> Vec<u8> {
        if *number == BigUint::ZERO {
            return Vec::new();
        }
        if let Some(base) = self.as_base() {
            return number.to_radix_le(base.into());
        }
        let weights: Vec<BigUint> = self.weights().take_while(|weight| weight <= number).collect();
        let (mut digits, mut rest) = (vec![0; weights.len()], number.clone());
        for (digit, weight) in digits.iter_mut().zip(&weights).rev() {
            let (quotient, remainder) = rest.div_rem(weight);
            (*digit, rest) = (quotient.to_u8().expect("a greedy digit is small"), remainder);
        }
        digits
    }

    /// Of digits given least significant first.
    pub fn value(&self, digits: &[u8]) -> BigUint {
        if let Some(value) =
            self.as_base().and_then(|base| BigUint::from_radix_le(digits, base.into()))
        {
            return value;
        }
        digits.iter().zip(self.weights()).map(|(&digit, weight)| weight * digit).sum()
    }
}

impl fmt::Display for Numeration {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::Base(base) => return write!(out, "base {base}"),
            Kind::Ostrowski(period) if period == &[1] => write!(out, "Zeckendorf's system")?,
            Kind::Ostrowski(period) if period == &[2] => write!(out, "Pell's system")?,
            Kind::Ostrowski(_) => write!(out, "an Ostrowski system")?,
        }
        let weights: Vec<String> = self.weights().take(6).map(|w| w.to_string()).collect();
        write!(out, " (places {}, ...)", weights.join(", "))
    }
}
