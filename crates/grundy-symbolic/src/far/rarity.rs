//! Tests that go one of their ways ever more rarely, such as "is a factorial".
//!
//! However far a law is checked, it meets few such cases, and may have got by them through luck.

use itertools::Itertools;

/// How many positions along a line are tried, one after another.
pub(super) const RUN: i64 = 1 << 10;
/// A way is rare if it is taken so many times less often in the last three quarters of the run
/// than in its first thirty-second. Squares are, and primes are not.
const THINNING: i64 = 5;
const FEWEST_HITS: usize = 3;

/// Whether `hits`, the rising offsets along a line at which a test went one way, thin out. Past the
/// run, offsets are tried in pairs, and only a lone hit is a sign of rarity.
pub(super) fn thin_out(hits: &[i64]) -> bool {
    let (near, far) = hits.split_at(hits.partition_point(|&hit| hit < RUN));
    let hits = if far.array_windows().any(|[a, b]| b - a == 1) { near } else { hits };
    let within =
        |low: i64, high: i64| hits.iter().filter(|hit| (low..high).contains(hit)).count() as i64;
    let (early, late) = (within(0, RUN / 32), within(RUN / 4, RUN));
    let gaps = hits.iter().tuple_windows().map(|(a, b)| b - a).collect_vec();
    let (first, second) = gaps.split_at(gaps.len() / 2);
    let widest = |gaps: &[i64]| gaps.iter().copied().max().unwrap_or(0);
    hits.len() >= FEWEST_HITS
        && THINNING * late <= 24 * early.max(1)
        && widest(second) - widest(second) / 5 > widest(first)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_rare(test: impl Fn(i64) -> bool) -> bool {
        thin_out(&(0..RUN).filter(|&n| test(n)).collect_vec())
    }

    #[test]
    fn only_what_keeps_thinning_is_rare() {
        assert!(is_rare(|n| [1, 2, 6, 24, 120, 720].contains(&n)));
        assert!(is_rare(|n| n.count_ones() == 1));
        assert!(is_rare(|n| n.isqrt().pow(2) == n));
        assert!(!is_rare(|n| n > 1 && (2..n).all(|d| n % d != 0)));
        assert!(!is_rare(|n| n % 300 == 0));
        assert!(!is_rare(|n| n % 100 < 3));
        assert!(!is_rare(|n| n < 50));
        assert!(thin_out(&[1, 100, 10_000]) && !thin_out(&[1, 100, 10_000, 10_001]));
    }
}
