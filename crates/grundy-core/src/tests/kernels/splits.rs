//! Splits in one argument and in two.

use fastrand::Rng;

use super::shaped::{Shaped, arg, line, split};
use super::{check, domain};
use crate::simd::{Level, MOST};
use crate::{Budget, Family, Goal, Heaps, Part, Question, Rules, Settings, Solver, Tuning};

/// The first `count` heaps of an octal game. With `unequal`, a split's parts must differ.
fn naive(digits: &[u8], unequal: bool, count: usize) -> Vec<u32> {
    let (mut nimbers, mut seen) = (Vec::<u32>::new(), vec![usize::MAX; 1 << 13]);
    for heap in 0..count {
        for (digit, rest) in digits.iter().zip((0..=heap).rev()) {
            if digit & if rest == 0 { 1 } else { 2 } != 0 {
                seen[if rest == 0 { 0 } else { nimbers[rest] as usize }] = heap;
            }
            if digit & 4 != 0 && rest > 1 {
                let smaller = &nimbers[1..=(rest - usize::from(unequal)) / 2];
                for (a, b) in smaller.iter().zip(nimbers[..rest].iter().rev()) {
                    seen[(a ^ b) as usize] = heap;
                }
            }
        }
        nimbers.push(seen.iter().position(|&by| by != heap).unwrap() as u32);
    }
    nimbers
}

/// With and without a mask, a second thread, vector instructions and a known prefix.
fn check_heaps(rules: impl Fn() -> Box<dyn Rules>, expected: &[u32], name: &str) {
    let top = expected.len() as i64 - 1;
    for (kernel_moves, threads) in [(0, 1), (0, 2), (8, 1), (8, 3)] {
        MOST.set([Level::Avx512, Level::Avx2, Level::Portable][threads - 1]);
        let tuning = Tuning { kernel_moves, threaded_cells: 0, ..Tuning::default() };
        let settings = Settings { threads, ..Settings::default() };
        let mut solver = Solver::tuned(rules(), settings, tuning, Budget::unlimited());
        if threads == 2 {
            let sum = [Part { game: 0, position: (top * 3 / 4).into() }];
            let answer = solver.solve(&sum, Question::default()).unwrap();
            assert_eq!(answer.nimber, Some(expected[top as usize * 3 / 4]), "{name}");
        }
        let table = solver.table(&domain(&[0], &[top]), false).unwrap();
        let log = solver.explain().join("\n");
        for (heap, &nimber) in (0..).zip(expected) {
            assert_eq!(table.nimber(heap), Some(nimber), "{name} at {heap}\n{log}");
        }
        assert!(log.contains("sparse space") && !log.contains("gave way"), "{name}\n{log}");
    }
}

fn check_code(digits: &[u8], count: usize) {
    let fraction: String = digits[1..].iter().map(u8::to_string).collect();
    let code = format!("{}.{fraction}", digits[0]);
    let rules = || Box::new(Heaps::code(&code, Budget::unlimited()).unwrap()) as _;
    check_heaps(rules, &naive(digits, false, count), &code);
}

#[test]
fn random_octal_codes() {
    let mut rng = Rng::with_seed(1);
    for count in [300, 900, 9000].repeat(4) {
        let mut digits: Vec<_> = (0..rng.usize(2..6)).map(|_| rng.u8(..8)).collect();
        digits[0] &= 4;
        digits[1] |= 4;
        rng.shuffle(&mut digits[1..]);
        check_code(&digits, count);
    }
}

#[test]
fn sparse_and_dense_octal_codes() {
    // The masks of 0.104 and 0.106 need the heap's parity, and 0.007 has values past a byte.
    for digits in [&[0, 6][..], &[0, 1, 6], &[0, 1, 0, 4], &[0, 1, 0, 6], &[0, 0, 0, 7], &[0, 7, 7]]
    {
        check_code(digits, 12_000);
    }
}

#[test]
fn large_values_with_no_sparse_space() {
    check_code(&[0, 7, 6], 24_000);
}

#[test]
fn splits_whose_ends_differ() {
    let mut rng = Rng::with_seed(5);
    let with_small_part =
        Family { last: arg(0).least(5.into()) - 3, ..split(1, 0, 3, 0, 0.into()) };
    for families in [
        vec![split(1, 0, 5, 0, arg(0) - 5), with_small_part],
        vec![split(1, 0, 1, 4, arg(0) - 5), split(1, 0, 2, 1, arg(0) - 3)],
    ] {
        check(&Shaped::new(families), &[300], Goal::Nimber, "sparse space", &mut rng);
    }
}

#[test]
fn unequal_splits_however_they_are_spelled() {
    let below = || split(1, 0, 0, 1, (arg(0) - 1).floor_div(2));
    let above = || Family { first: arg(0).floor_div(2) + 1, last: arg(0) - 1, ..below() };
    let expected = naive(&[4], true, 12_000);
    check_heaps(|| Box::new(Shaped::new([below(), above()])), &expected, "Grundy's game");
    let mut rng = Rng::with_seed(2);
    for family in [below(), above(), split(1, 0, 2, 3, arg(0) - 4), split(1, 0, 1, 0, arg(0) - 1)] {
        check(&Shaped::new([family]), &[260], Goal::Nimber, "sparse space", &mut rng);
    }
}

#[test]
fn splits_along_two_axes() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..12 {
        let mut families = Vec::new();
        for axis in 0..2 {
            let (take, least) = (rng.i64(0..3), rng.i64(1..3));
            let most = (arg(axis) - take - least).floor_div(rng.i64(1..3));
            families.push(split(2, axis, take, least, most));
            let by = if axis == 0 { [1, 0] } else { [0, 1] };
            families.extend(rng.bool().then(|| line(&by, 2, arg(axis).least(3.into()))));
        }
        let top = if rng.bool() { [9, 70] } else { [30, 14] };
        check(&Shaped::new(families), &top, Goal::Nimber, "equal rows", &mut rng);
    }
}

#[test]
fn splits_with_a_ray() {
    let mut rng = Rng::with_seed(4);
    let lasker = [line(&[1], 1, arg(0)), split(1, 0, 0, 1, arg(0) - 1)];
    check(&Shaped::new(lasker), &[300], Goal::Nimber, "union", &mut rng);
    let halving = [line(&[1], 1, arg(0).floor_div(2)), split(1, 0, 1, 1, arg(0).floor_div(2) - 1)];
    check(&Shaped::new(halving), &[1700], Goal::Nimber, "union", &mut rng);
    let tall = [line(&[1, 0], 1, arg(0)), split(2, 1, 0, 1, arg(1) - 1)];
    check(&Shaped::new(tall), &[80, 6], Goal::Nimber, "union", &mut rng);
}
