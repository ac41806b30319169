//! Sums and greedy digits, where the place values follow a linear recurrence.
//!
//! With `i` places to come, the digits so far are worth `v[i]`, and `v` follows the recurrence too,
//! so its first terms are the state. No factor is negative, so a sequence whose first terms have one
//! sign keeps that sign and never shrinks, which shows when the verdict is settled. Only finitely
//! many states escape that if the recurrence has a Pisot root (Frougny, 1992). With any other the
//! automaton outgrows its limits, and nothing is decided.

use smallvec::{SmallVec, smallvec};

use super::comparison;
use super::interval::{Bounds, verdict};
use crate::numeration::Recurrence;
use crate::{Automaton, Limits, Numeration, Result, Stop};

/// Below this, no step overflows.
const LARGEST_WORTH: i64 = 1 << 48;
/// A system whose greedy digits need more transitions than this is too large for any sum.
const GREEDY_TRANSITIONS: usize = 1 << 18;

type Terms = SmallVec<[i64; 4]>;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Sum {
    Open(Terms),
    Settled(bool),
}

impl Recurrence {
    /// Right on all words in which the last `i` digits are worth at most `reach * w[i]`.
    pub(super) fn sum_between(
        &self,
        numeration: &Numeration,
        (coefficients, reach): (&[i64], i64),
        bounds: Bounds,
        limits: &Limits,
    ) -> Result<Automaton> {
        let rise: i64 = coefficients.iter().filter(|&&c| c > 0).sum();
        let fall: i64 = coefficients.iter().filter(|&&c| c < 0).sum();
        let settle = |worth: Terms| {
            let ends = |pull: i64| {
                worth.iter().zip(&self.first).map(move |(own, place)| own + pull * reach * place)
            };
            let least = ends(fall).min().filter(|&least| least >= 0);
            let most = ends(rise).max().filter(|&most| most <= 0);
            verdict((least, most), bounds).map_or(Sum::Open(worth), Sum::Settled)
        };
        let step = |layer: usize, sum: &Sum, digit: u8| {
            let Sum::Open(worth) = sum else { return Ok(sum.clone()) };
            let mut worth = worth.clone();
            if layer == 0 {
                worth.push(self.after(&worth));
                worth.remove(0);
            }
            for (own, place) in worth.iter_mut().zip(&self.first) {
                *own += coefficients[layer] * i64::from(digit) * place;
                if own.abs() > LARGEST_WORTH {
                    return Err(Stop::TooLarge);
                }
            }
            Ok(if layer + 1 == coefficients.len() { settle(worth) } else { Sum::Open(worth) })
        };
        let accepts = |sum: &Sum| match sum {
            Sum::Settled(verdict) => *verdict,
            Sum::Open(worth) => verdict((Some(worth[0]), Some(worth[0])), bounds) == Some(true),
        };
        let (tracks, start) = ((0..coefficients.len()).collect(), smallvec![0; self.first.len()]);
        Automaton::explore(numeration, tracks, Sum::Open(start), step, accepts, limits)
    }

    /// Greedy digits are those that no other spelling of their number follows in the dictionary.
    pub(super) fn canonical(&self, numeration: &Numeration, limits: &Limits) -> Result<Automaton> {
        let few =
            Limits { transitions: limits.transitions.min(GREEDY_TRANSITIONS), ..limits.clone() };
        let same =
            self.sum_between(numeration, (&[1, -1], self.reach), (Some(0), Some(0)), &few)?;
        let earlier = comparison(numeration, std::cmp::Ordering::is_lt, &few)?;
        let outdone = same.product(&earlier, |a, b| a && b, &few)?.projected(&[1], &few)?;
        limits.steps.set(few.steps.get());
        Automaton::constant(numeration, true).product(&outdone, |_, outdone| !outdone, limits)
    }
}
