use grundy_core::{Axis, Rng};
use num_bigint::BigInt;

use super::*;

fn found(
    axes: &[(i64, u64)],
    about: ValueKind,
    value: impl FnMut(&[i64]) -> Option<u32>,
) -> Vec<DigitAutomaton> {
    let axes: Vec<Axis> = axes.iter().map(|&(low, len)| Axis { low, len }).collect();
    in_systems(&Grid::from_fn(&axes, value), about, &systems(), &Budget::unlimited()).unwrap()
}

/// The law that is found on these axes must go on holding up to 2^30.
fn is_found(
    axes: &[(i64, u64)],
    about: ValueKind,
    law: impl Fn(&[i64]) -> Option<u32>,
) -> DigitAutomaton {
    let machine = found(axes, about, &law).into_iter().next().expect("an automaton");
    let mut rng = Rng::with_seed(5);
    for _ in 0..2000 {
        let bits = rng.u32(2..30);
        let at: Vec<i64> = axes.iter().map(|axis| axis.0.max(0) + rng.i64(0..1 << bits)).collect();
        if let Some(value) = law(&at) {
            assert_eq!(machine.value(&at), Some(value.into()), "at {at:?}");
        }
    }
    machine
}

fn wythoff(step: i64, at: &[i64]) -> Option<u32> {
    let (n, rest) = ((at[0] - at[1]).abs() / step, (at[0] - at[1]).abs() % step);
    let low =
        ((2 - step) * n + (i128::from(step * step + 4) * i128::from(n * n)).isqrt() as i64) / 2;
    Some((rest != 0 || at[0].min(at[1]) != low).into())
}

#[test]
fn wythoffs_games_are_read_in_their_own_systems() {
    for (step, len) in [(1_i64, 64), (2, 300)] {
        let machine = is_found(&[(0, len), (0, len)], ValueKind::Outcomes, |at| wythoff(step, at));
        assert_eq!(machine.numeration().period(), [step as u8]);
        let n = BigInt::from(10).pow(40);
        let low: BigInt = ((2 - step) * &n + BigInt::sqrt(&((step * step + 4) * &n * &n))) / 2;
        let high: BigInt = &low + step * n;
        assert_eq!(machine.value(&[&high + 1, low.clone()]), Some(1.into()));
        assert_eq!(machine.value(&[high, low]), Some(0.into()));
    }
}

#[test]
fn each_base_is_tried() {
    for base in [2, 3, 5, 6, 7, 10] {
        let last_digit =
            |at: &[i64]| {
                let mut rest = std::iter::successors(Some(at[0]), |n| Some(n / base)).take(64);
                Some(rest.find(|n| n % base != 0).map_or(0, |n| {
                    u32::from(n % base == 1 && rest.next().unwrap_or(0) % base == 0)
                }))
            };
        let machine = is_found(&[(0, 20_000)], ValueKind::Nimbers, last_digit);
        assert_eq!(machine.numeration().as_base(), Some(base as u8));
    }
}

#[test]
fn blanks_and_late_starts_do_no_harm() {
    let nim = |at: &[i64]| Some(((at[0] ^ at[1]).count_ones() % 2 == 1).into());
    is_found(&[(3, 100), (1, 70)], ValueKind::Outcomes, nim);
    is_found(&[(-4, 70), (0, 70)], ValueKind::Outcomes, nim);
    is_found(&[(0, 100), (0, 100)], ValueKind::Outcomes, |at| nim(at).filter(|_| at[0] < at[1]));
    is_found(&[(1, 100), (1, 100)], ValueKind::Outcomes, |at| wythoff(1, at));
}

#[test]
fn a_growing_nimber_is_read_as_a_track() {
    let turtles =
        |at: &[i64]| Some((2 * at[0] + i64::from(at[0].count_ones().is_multiple_of(2))) as u32);
    let machine = is_found(&[(0, 200)], ValueKind::Nimbers, turtles);
    assert_eq!(machine.value(&[i64::MAX]), None);
    assert_eq!(machine.value(&[BigInt::from(3) << 99]), Some((BigInt::from(3) << 100) + 1));
    is_found(&[(0, 40), (0, 40)], ValueKind::Nimbers, |at| Some((at[0] ^ at[1]) as u32));
    let golden = |at: &[i64]| Some(((at[0] + (5 * at[0] * at[0]).isqrt()) / 2) as u32);
    is_found(&[(0, 2000)], ValueKind::Nimbers, golden);
}

#[test]
fn what_no_automaton_gives_is_refused() {
    let mut rng = Rng::with_seed(1);
    assert_eq!(found(&[(0, 5000)], ValueKind::Nimbers, |_| Some(rng.u32(..3))), []);
    assert_eq!(
        found(&[(0, 90), (0, 90)], ValueKind::Outcomes, |_| Some((rng.u8(..40) > 0).into())),
        []
    );
    assert_eq!(found(&[(0, 5000)], ValueKind::Nimbers, |at| Some(at[0].isqrt() as u32)), []);
    let late = |at: &[i64]| Some((at[0] % 2 == 1 || at[0] == 998).into());
    assert_eq!(found(&[(0, 1000)], ValueKind::Outcomes, late), []);
    assert_eq!(found(&[(1 << 62, 100)], ValueKind::Outcomes, late), []);
}

#[test]
fn the_text_lists_each_state() {
    let power = |at: &[i64]| Some((at[0].count_ones() != 1).into());
    assert_eq!(
        is_found(&[(0, 100)], ValueKind::Outcomes, power).text(ValueKind::Outcomes, &["n"]),
        "the outcome is that of the last state on the digits of n, read from state 0 in base 2, leading digits first
  0: N  0 -> 0  1 -> 1
  1: P  0 -> 1
  2: N  on any digits not listed, and from then on"
    );
}
