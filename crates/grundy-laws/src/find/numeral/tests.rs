//! Laws from small tables, against sequences that are built one term at a time.

use grundy_core::{Axis, Rng};
use num_bigint::BigInt;

use super::*;

fn law(grid: &Grid) -> Option<Numeral> {
    let budget = Budget::unlimited();
    let is_exact = |law: &Numeral| exceptions(law, grid, &budget).unwrap() == Some(Vec::new());
    numerals(grid, &budget).unwrap().into_iter().filter(is_exact).min_by_key(Numeral::cost)
}

fn cube(len: u64, arity: usize, is_lost: impl Fn(&[i64]) -> bool) -> Grid {
    Grid::from_fn(&vec![Axis { low: 0, len }; arity], |at| Some((!is_lost(at)).into()))
}

/// Finds a law of these rows below `len`, and compares it with all of them and their neighbours.
fn check_rows(rows: &[Vec<i64>], len: u64) -> Numeral {
    let all: BTreeSet<&[i64]> = rows.iter().map(|row| &row[..]).collect();
    let is_lost = |at: &[i64]| all.contains(&at.iter().copied().sorted().collect_vec()[..]);
    let (law, mut random) = (law(&cube(len, rows[0].len(), is_lost)).unwrap(), Rng::with_seed(1));
    for row in &rows[1..rows.len() - 2] {
        let mut near = row.iter().map(|heap| heap + random.i64(-1..=1)).collect_vec();
        random.shuffle(&mut near);
        for at in [row, &near] {
            assert_eq!(law.value(at), Some((!is_lost(at)).into()), "{at:?} {law:?}");
        }
    }
    law
}

/// The least unused number a, and s a + t n.
fn fraenkel(s: i64, t: i64) -> Vec<Vec<i64>> {
    let (mut used, mut rows) = (BTreeSet::new(), Vec::new());
    for a in 0..20_000 {
        if !used.contains(&a) {
            let b = s * a + t * rows.len() as i64;
            used.insert(b);
            rows.push(vec![a, b]);
        }
    }
    rows
}

#[test]
fn pairs_of_shifts_are_found_from_three_places() {
    for (s, t) in (2..=5_i64).cartesian_product(1..=4) {
        check_rows(&fraenkel(s, t), (s + t + 1).pow(2) as u64);
    }
    assert_eq!(
        check_rows(&fraenkel(2, 2), 60).text(&["a", "b"]),
        "P exactly when {a, b} == {x, shift(x)} for some x that is 0 or ends in an even number of \
         zeros, where numbers are written greedily in the places 1, 4, 14, 50, 178, ... \
         (u[i] = 3 * u[i - 1] + 2 * u[i - 2]) and shift appends a 0"
    );
}

#[test]
fn the_letters_of_a_substitution_are_shifts() {
    for (images, len) in [
        (&["ab", "ac", "a"][..], 12),
        (&["aab", "ac", "a"], 30),
        (&["aab", "aac", "a"], 36),
        (&["ab", "ac", "ad", "a"], 24),
    ] {
        let mut word = "a".to_owned();
        while word.len() < 10_000 {
            word = word.bytes().map(|letter| images[usize::from(letter - b'a')]).collect();
        }
        let places = |letter| word.bytes().positions(|own| own == letter).collect_vec();
        let places = (b'a'..).take(images.len()).map(places).collect_vec();
        let row = |n: usize| places.iter().map(|places| places[n] as i64 + 1).collect();
        let rows = (0..places[images.len() - 1].len()).map(row);
        check_rows(&[vec![0; images.len()]].into_iter().chain(rows).collect_vec(), len);
    }
}

/// For each heap, the least that a winner may take, if the reply to k is at most `reply(k)`.
fn least_takes(len: usize, reply: impl Fn(usize) -> usize) -> Vec<usize> {
    let mut least = vec![usize::MAX];
    for n in 1..len {
        least.push((1..=n).find(|&k| reply(k) < least[n - k]).unwrap());
    }
    least
}

#[test]
fn a_limit_is_compared_with_the_least_place() {
    for (p, q) in [(3, 1), (4, 1), (5, 1), (5, 2), (7, 2)] {
        let least = least_takes(20_000, |k| p * k / q);
        for (keeps_last, misere) in [false, true].into_iter().cartesian_product([false, true]) {
            let is_lost = |at: &[i64]| {
                let limit = if keeps_last { p * at[1] as usize / q } else { at[1] as usize };
                // In misère play, the last counter is left for the loser.
                let heap = usize::try_from(at[0] - i64::from(misere));
                heap.is_ok_and(|heap| limit < least[heap]) && (limit > 0 || !misere)
            };
            let (law, mut random) = (law(&cube(400, 2, is_lost)).unwrap(), Rng::with_seed(1));
            for n in 0..20_000 {
                let at = [n, random.i64(0..=n) >> random.u32(..12)];
                assert_eq!(law.value(&at), Some((!is_lost(&at)).into()), "{at:?} {law:?}");
            }
        }
    }
}

#[test]
fn lone_heaps_follow_any_recurrence() {
    for (first, factors) in [
        (&[1, 3, 8][..], &[4, -4, 1][..]),
        (&[1, 2, 3], &[0, 2]),
        (&[1, 2, 3, 4, 6], &[1, 0, 0, 1]),
        (&[1, 2, 5], &[2, 0, 1]),
    ] {
        let mut terms = first.iter().map(|&term| BigInt::from(term)).collect_vec();
        while terms.len() < 300 {
            terms.push(terms.iter().rev().zip(factors).map(|(term, factor)| term * factor).sum());
        }
        let law =
            law(&cube(1 << 14, 1, |at| at[0] == 0 || terms[..40].contains(&at[0].into()))).unwrap();
        for term in &terms[9..] {
            let values =
                [term - 1, term.clone(), term + 1].map(|n| law.value::<BigInt>(&[n]).unwrap());
            assert_eq!(values, [1, 0, 1].map(BigInt::from), "{term} {law:?}");
        }
    }
}

#[test]
fn slow_growth_and_a_wrong_cell_give_no_law() {
    assert_eq!(law(&cube(1 << 12, 1, |at| at[0].isqrt().pow(2) == at[0])), None);
    let rows = fraenkel(2, 2);
    let is_lost =
        |at: &[i64]| at == [40, 41] || rows.contains(&at.iter().copied().sorted().collect());
    assert_eq!(law(&cube(60, 2, is_lost)), None);
}
