//! The automaton of `low <= c0 x0 + c1 x1 + ... <= high`.
//!
//! With `i` places to come, the digits so far are worth `p w[i] + q w[i - 1]`, and the recurrence
//! of the weights gives the next `(p, q)`. Once the places to come cannot change the verdict,
//! the pair is dropped. Only finitely many pairs escape that, because the recurrence shrinks them
//! in one direction and the verdict bounds them in the other.

use smallvec::{SmallVec, smallvec};

use crate::{Automaton, Limits, Numeration, Result};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sum {
    Open(i64, i64),
    Settled(bool),
}

/// The least and the most, where there are such.
pub(super) type Bounds = (Option<i64>, Option<i64>);

/// Whether a sum is within the bounds, if what is known of it settles that.
pub(super) fn verdict((least, most): Bounds, (low, high): Bounds) -> Option<bool> {
    let above = |a: Option<i64>, b: Option<i64>| a.zip(b).map(|(a, b)| a > b);
    if above(least, high) == Some(true) || above(low, most) == Some(true) {
        return Some(false);
    }
    let is_inside = (low.is_none() || above(low, least) == Some(false))
        && (high.is_none() || above(most, high) == Some(false));
    is_inside.then_some(true)
}

/// Right on canonical digits. Coefficients and bounds must be far from overflow.
pub(crate) fn sum_between(
    numeration: &Numeration,
    coefficients: &[i64],
    (low, high): Bounds,
    limits: &Limits,
) -> Result<Automaton> {
    if let Some(recurrence) = numeration.as_recurrence() {
        return recurrence.sum_between(numeration, (coefficients, 1), (low, high), limits);
    }
    let rise: i64 = coefficients.iter().filter(|&&c| c > 0).sum();
    let fall: i64 = -coefficients.iter().filter(|&&c| c < 0).sum::<i64>();
    // What is to come of each number is below w[i], and 0 <= w[i - 1] <= w[i].
    let settle = |p: i64, q: i64| {
        let least = Some(p - fall + q.min(0)).filter(|&m| m >= 0).map(|m| m + fall);
        let most = Some(p + rise + q.max(0)).filter(|&m| m <= 0).map(|m| m - rise);
        verdict((least, most), (low, high)).map_or(Sum::Open(p, q), Sum::Settled)
    };
    // The word's length is not known, so there is a sum for each residue of `i`.
    type Sums = SmallVec<[Sum; 2]>;
    let phases = numeration.period().len();
    let is_base = numeration.as_base().is_some();
    let step = |layer: usize, sums: &Sums, digit: u8| {
        let after = |phase: usize| {
            let sum = sums[if layer == 0 { (phase + 1) % phases } else { phase }];
            let Sum::Open(mut p, mut q) = sum else { return sum };
            if layer == 0 {
                (p, q) =
                    (p * i64::from(numeration.quotient(phase)) + q, if is_base { 0 } else { p });
            }
            p += coefficients[layer] * i64::from(digit);
            if layer + 1 == coefficients.len() { settle(p, q) } else { Sum::Open(p, q) }
        };
        Ok((0..phases).map(after).collect())
    };
    let accepts = |sums: &Sums| match sums[0] {
        Sum::Settled(verdict) => verdict,
        Sum::Open(p, q) => {
            let total = p + q * i64::from(numeration.weight_before_first());
            low.is_none_or(|low| low <= total) && high.is_none_or(|high| total <= high)
        }
    };
    let (tracks, start) = ((0..coefficients.len()).collect(), smallvec![Sum::Open(0, 0); phases]);
    Automaton::explore(numeration, tracks, start, step, accepts, limits)
}
