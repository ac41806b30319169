use grundy_core::{Axis, Rng};
use num_bigint::BigInt;

use super::*;
use crate::expr::Names;
use crate::period::Period;

fn period_of(grid: &Grid, about: ValueKind) -> Option<Period> {
    let Some(Form::Period(period)) = find(grid, about, &Budget::unlimited()).unwrap().pop() else {
        return None;
    };
    let formula = period.formula();
    for (at, value) in grid.cells() {
        assert_eq!(period.value(&at), Some(value.into()), "{at:?} of {period:?}");
        assert_eq!(formula.value(&at, &[]), Some(value.into()), "{at:?} of {formula:?}");
    }
    Some(period)
}

fn sequence(low: i64, len: u64, value: impl Fn(i64) -> Option<i64>) -> Grid {
    Grid::from_fn(&[Axis { low, len }], |at| value(at[0]).map(|value| value as u32))
}

fn text(about: ValueKind, value: impl Fn(i64) -> Option<i64>) -> String {
    period_of(&sequence(0, 600, value), about).unwrap().text(&Names::of(vec!["n"]), about)
}

/// The least period that holds over the second half, and then its least preperiod.
fn least_naive(values: &[u32]) -> (i64, u64, u32) {
    let holds = |from: usize, p: usize| {
        let rise = |n: usize| i64::from(values[n + p]) - i64::from(values[n]);
        (from..values.len() - p).all(|n| rise(n) == rise(from))
    };
    let period = (1..).find(|&p| holds(values.len() / 2, p)).unwrap();
    let from = (0..).find(|&from| holds(from, period)).unwrap();
    (from as i64, period as u64, values[from + period] - values[from])
}

#[test]
fn the_period_and_preperiod_are_the_least() {
    let mut random = Rng::with_seed(1);
    for _ in 0..2000 {
        let (margin, length) = (random.usize(0..20), random.usize(1..12));
        let saltus = random.u32(0..3) * random.u32(0..2);
        let mut values: Vec<u32> = (0..margin + length).map(|_| random.u32(0..2)).collect();
        while values.len() < 150 {
            values.push(values[values.len() - length] + saltus);
        }
        let (from, length, saltus) = least_naive(&values);
        let low = random.i64(-5..5);
        let grid = Grid { axes: vec![Axis { low, len: 150 }], values };
        let found = period_of(&grid, ValueKind::Nimbers).unwrap();
        assert_eq!(
            (found.preperiod(), found.period(), found.saltus()),
            (Some(low + from), Some(length), Some(saltus))
        );
        assert_eq!(lags::find(&grid, true, &Budget::unlimited()).unwrap().unwrap(), found);
    }
}

#[test]
fn random_grids_with_blanks_are_predicted_far_outside() {
    let mut random = Rng::with_seed(2);
    for round in 0..200 {
        let mut cycle = || (random.i64(0..3), random.i64(1..4), random.i64(0..2) * (round % 2));
        let [(m, p, s), (k, q, t)] = [cycle(), cycle()];
        let table: Vec<i64> = (0..36).map(|_| random.i64(0..4)).collect();
        let fold = |n: i64, m, p| if n < m { (n, 0) } else { (m + (n - m) % p, (n - m) / p) };
        let value = |a, b| {
            let ((a, laps), (b, more)) = (fold(a, m, p), fold(b, k, q));
            table[(6 * a + b) as usize] + s * laps + t * more
        };
        let axes = [Axis { low: 0, len: 40 }, Axis { low: 0, len: 44 }];
        let is_valid = |a, b| round % 3 > 0 || a <= b + 8;
        let grid =
            Grid::from_fn(&axes, |at| is_valid(at[0], at[1]).then(|| value(at[0], at[1]) as u32));
        let period = period_of(&grid, ValueKind::Nimbers).unwrap();
        for _ in 0..20 {
            let at = [random.i64(0..1000), random.i64(1000..1 << 50)];
            assert_eq!(period.value(&at), Some(value(at[0], at[1])));
        }
    }
}

#[test]
fn each_residue_may_have_its_own_saltus() {
    let value = |n: i64| if n % 3 == 1 { 6 } else { n / 3 * (1 + n % 3) };
    let period = period_of(&sequence(0, 100, |n| Some(value(n))), ValueKind::Nimbers).unwrap();
    assert_eq!((period.period(), period.saltus()), (Some(3), None));
    let far = BigInt::from(10).pow(40);
    assert_eq!(period.value(&[&far * 3 + 2]), Some(far * 3));
    assert_eq!(period.value(&[i64::MAX - 2]), Some(value(i64::MAX - 2)));
    assert_eq!(period.value(&[-1]), None);
}

#[test]
fn blanks_fit_any_period() {
    let is_prime = |n: i64| n > 1 && (2..n).all(|d| n % d != 0);
    let grid = sequence(0, 500, |n| is_prime(n).then_some(n % 4));
    let period = period_of(&grid, ValueKind::Nimbers).unwrap();
    assert_eq!((period.preperiod(), period.period()), (Some(2), Some(4)));
    let grid = sequence(0, 100, |n| (n >= 3).then_some(n % 5));
    assert_eq!(period_of(&grid, ValueKind::Nimbers).unwrap().preperiod(), Some(3));
}

#[test]
fn what_does_not_repeat_has_no_period() {
    assert_eq!(period_of(&sequence(0, 1000, |n| Some(n & -n)), ValueKind::Nimbers), None);
    assert_eq!(period_of(&sequence(0, 1000, |n| Some(1000 - n)), ValueKind::Nimbers), None);
    assert_eq!(period_of(&sequence(0, 10, |_| None), ValueKind::Nimbers), None);
    let axes = [Axis { low: 0, len: 30 }; 2];
    for value in [|a, b| a ^ b, |a, b| a * b] {
        let grid = Grid::from_fn(&axes, |at| Some(value(at[0], at[1]) as u32));
        assert_eq!(period_of(&grid, ValueKind::Nimbers), None);
    }
}

#[test]
fn periods_read_as_people_say_them() {
    let nimbers = |value: fn(i64) -> i64| text(ValueKind::Nimbers, |n| Some(value(n)));
    assert_eq!(nimbers(|n| n), "g(n) = n");
    assert_eq!(nimbers(|n| n % 4), "g(n) = n % 4");
    assert_eq!(
        nimbers(|n| (n - 1).max(0) % 3),
        "g(n) = (n - 1) % 3, except g(0) = 0; period 3 from n = 1"
    );
    assert_eq!(nimbers(|n| n / 2 % 3), "g(n) = [0, 0, 1, 1, 2, 2][n % 6]");
    assert_eq!(nimbers(|n| n / 2 + n % 2), "g(n) = n // 2 + n % 2");
    assert_eq!(
        nimbers(|n| n % 100),
        "g(n + 100) = g(n) for n >= 0, where it begins 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, ..."
    );
    let lost = |lost: fn(i64) -> bool| text(ValueKind::Outcomes, |n| Some((!lost(n)).into()));
    assert_eq!(lost(|n| n % 3 == 0), "P exactly when n % 3 == 0");
    assert_eq!(lost(|n| n % 7 == 0 || n % 7 == 2), "P exactly when n % 7 in (0, 2)");
    assert_eq!(lost(|n| n < 2), "always N, except P at n = 0, 1; period 1 from n = 2");
    assert_eq!(
        lost(|n| n < 100 || n % 2 == 0),
        "P exactly when n % 2 == 0; period 2 from n = 100, with 50 exceptions below"
    );
}
