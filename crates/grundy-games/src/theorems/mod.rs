//! The classic theorems, free of any one game's positions.

mod product;
mod tree;
mod zeckendorf;

use grundy_core::Outcome;
use num_bigint::BigUint;
use num_traits::{One, Zero};

pub use self::product::nim_product;
pub use self::tree::Tree;
pub use self::zeckendorf::Zeckendorf;

/// The least number that is missing from `values`.
pub fn mex(values: &[usize]) -> usize {
    // n values cannot cover 0..=n, so larger ones never matter.
    let mut seen = vec![false; values.len() + 1];
    for &value in values {
        seen[value.min(values.len())] = value < values.len();
    }
    seen.iter().take_while(|&&hit| hit).count()
}

pub fn nim_sum<'a>(heaps: impl IntoIterator<Item = &'a BigUint>) -> BigUint {
    heaps.into_iter().fold(BigUint::ZERO, |sum, heap| sum ^ heap)
}

/// Bouton's theorem. It is also the SJ rule, on the nimbers of parts that meet its condition.
pub fn misere_nim(heaps: &[BigUint]) -> Outcome {
    let sum = nim_sum(heaps);
    let loses = if heaps.iter().any(|heap| heap.bits() > 1) { sum.is_zero() } else { sum.is_one() };
    if loses { Outcome::P } else { Outcome::N }
}

/// The nimber of a staircase, lowest step first, where stones leave play from that step.
pub fn staircase(steps: &[BigUint]) -> BigUint {
    nim_sum(steps.iter().step_by(2))
}

/// Each step's index with how many stones must move down from it to reach the nimber `target`.
pub(crate) fn staircase_moves(steps: &[BigUint], target: &BigUint) -> Vec<(usize, BigUint)> {
    let change = staircase(steps) ^ target;
    let moved = |(index, stones): (usize, &BigUint)| {
        let counted = &steps[index & !1];
        let wanted = counted ^ &change;
        let count = match index % 2 {
            0 => (wanted < *counted).then(|| counted - wanted),
            _ => (wanted > *counted).then(|| wanted - counted),
        };
        Some((index, count.filter(|count| count <= stones)?))
    };
    steps.iter().enumerate().filter_map(moved).collect()
}
