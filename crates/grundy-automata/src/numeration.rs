//! Ways to write a natural number in digits.

use std::fmt;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

const LARGEST_BASE: u8 = 36;
const LONGEST_PERIOD: usize = 6;
/// With these bounds on a recurrence, the sums of its automata fit 64 bits.
const MOST_FIRST: usize = 8;
const LARGEST_FIRST: i64 = 1 << 16;
const LARGEST_REACH: i64 = 1 << 10;

/// Place values `w[0] = 1 < w[1] < ...`, in which a number is written greedily.
///
/// In base k they are the powers of k. In the Ostrowski system of θ = [0; a1, a2, ...], whose
/// partial quotients repeat, they are the denominators of θ's convergents:
/// `w[i] = a[i] w[i - 1] + w[i - 2]`. They may also follow any one linear recurrence. Greedy digits
/// are *canonical*.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Numeration(Kind);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Kind {
    Base(u8),
    Ostrowski(Vec<u8>),
    Recurrence(Recurrence),
}

/// `w[i] = factors[0] w[i - 1] + factors[1] w[i - 2] + ...`, after as many first places as factors.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Recurrence {
    pub(crate) first: Vec<i64>,
    factors: Vec<u8>,
    radix: u8,
    /// Any `i` digits, greedy or not, are worth at most `reach * w[i]`.
    pub(crate) reach: i64,
}

impl Recurrence {
    /// The term that follows these.
    pub(crate) fn after(&self, terms: &[i64]) -> i64 {
        terms.iter().rev().zip(&self.factors).map(|(term, &factor)| term * i64::from(factor)).sum()
    }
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

    /// For up to 8 first places that rise from 1, and no more factors than those, none negative.
    /// `None` also where a digit could pass 35, or the places hardly grow.
    pub fn recurrence(first: &[i64], factors: &[i64]) -> Option<Self> {
        let fits = first.first() == Some(&1)
            && (factors.len()..=MOST_FIRST).contains(&first.len())
            && first.iter().all(|place| (1..=LARGEST_FIRST).contains(place));
        let factors = factors.iter().map(|&factor| factor.try_into().ok());
        let mut factors: Vec<u8> = factors.collect::<Option<_>>().filter(|_| fits)?;
        factors.resize(first.len(), 0);
        let mut own = Recurrence { first: first.to_vec(), factors, radix: 0, reach: 0 };
        // A linear inequality between neighbours lasts for ever if it holds this far.
        let places = [first, &[own.after(first)]].concat();
        let (mut radix, mut slowness) = (0, 0);
        for pair in places.windows(2) {
            let growth = Some(pair[1] - pair[0]).filter(|&growth| growth > 0)?;
            radix = radix.max(Integer::div_ceil(&pair[1], &pair[0]));
            slowness = slowness.max(Integer::div_ceil(&pair[0], &growth));
        }
        // Each place is at most `slowness` times the step after it, and those steps add up to w[i] - 1.
        own.reach = Some((radix - 1) * slowness).filter(|&reach| reach <= LARGEST_REACH)?;
        own.radix = radix.try_into().ok().filter(|&radix| radix <= LARGEST_BASE)?;
        Some(Self(Kind::Recurrence(own)))
    }

    /// Such a system has no partial quotients.
    pub fn is_recurrence(&self) -> bool {
        self.as_recurrence().is_some()
    }

    pub(crate) fn as_recurrence(&self) -> Option<&Recurrence> {
        if let Kind::Recurrence(recurrence) = &self.0 { Some(recurrence) } else { None }
    }

    pub fn as_base(&self) -> Option<u8> {
        if let Kind::Base(base) = self.0 { Some(base) } else { None }
    }

    /// The partial quotients, the base alone, or the factors of a recurrence.
    pub fn period(&self) -> &[u8] {
        match &self.0 {
            Kind::Base(base) => std::slice::from_ref(base),
            Kind::Ostrowski(period) => period,
            Kind::Recurrence(recurrence) => &recurrence.factors,
        }
    }

    /// One more than the largest digit.
    pub fn radix(&self) -> usize {
        match &self.0 {
            Kind::Base(base) => usize::from(*base),
            Kind::Ostrowski(period) => period.iter().copied().max().map_or(1, usize::from) + 1,
            Kind::Recurrence(recurrence) => recurrence.radix.into(),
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
        // The latest is first.
        let earlier = vec![BigUint::from(self.weight_before_first())];
        (0..).scan(earlier, |earlier, place: usize| {
            let weight = match &self.0 {
                _ if place == 0 => BigUint::from(1_u8),
                Kind::Base(base) => &earlier[0] * *base,
                Kind::Ostrowski(_) => &earlier[0] * self.quotient(place - 1) + &earlier[1],
                Kind::Recurrence(own) => match own.first.get(place) {
                    Some(weight) => weight.unsigned_abs().into(),
                    None => earlier.iter().zip(&own.factors).map(|(w, &factor)| w * factor).sum(),
                },
            };
            earlier.truncate(MOST_FIRST);
            earlier.insert(0, weight.clone());
            Some(weight)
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
            Kind::Recurrence(_) => write!(out, "the system of a recurrence")?,
        }
        let weights: Vec<String> = self.weights().take(6).map(|w| w.to_string()).collect();
        write!(out, " (places {}, ...)", weights.join(", "))
    }
}
