use grundy_core::{Axis, Budget, Rng};

use super::*;
use crate::expr::{Binary, Expr};
use crate::find::period::find;
use crate::model::{Counter, Family, Part, Region, Step};
use crate::period::{Cycle, Period};
use crate::{Argument, ArgumentKind, ValueKind};

const N: Expr = Expr::Var(0);
const I: Expr = Expr::Var(1);

fn op(op: Binary, a: Expr, b: i64) -> Expr {
    Expr::binary(op, a, Expr::Int(b))
}

fn family(steps: Vec<Step>, heaps: Vec<Expr>) -> Family {
    let parts = heaps.into_iter().map(|heap| Part::one(vec![heap])).collect();
    Family { region: Region { line: 1, steps }, parts }
}

fn count(low: i64, high: Expr) -> Step {
    Step::Count(Counter { var: 1, low: Expr::Int(low), high: Some(high), within: Vec::new() })
}

fn values_naive(model: &Model, heaps: usize) -> Vec<u32> {
    let mut values: Vec<u32> = Vec::new();
    for heap in 0..heaps {
        let mut seen = vec![false; 4 * heaps];
        for sum in model.small_options(&[heap as i64]).unwrap() {
            seen[sum.iter().fold(0, |xor, part| xor ^ values[part[0] as usize]) as usize] = true;
        }
        values.push(seen.iter().position(|&seen| !seen).unwrap() as u32);
    }
    values
}

/// The same for a code, fast enough for splits in three.
fn code_values(digits: &[u8], heaps: usize) -> Vec<u32> {
    let mut values: Vec<u32> = Vec::new();
    let mut pairs: Vec<Vec<usize>> = Vec::new();
    for heap in 0..heaps {
        let mut xors: Vec<_> =
            (1..=heap / 2).map(|a| (values[a] ^ values[heap - a]) as usize).collect();
        xors.sort_unstable();
        xors.dedup();
        pairs.push(xors);
        let mut seen = vec![false; 4 * heaps];
        for (take, digit) in digits.iter().enumerate().take(heap + 1) {
            let rest = heap - take;
            seen[0] |= digit & 1 != 0 && rest == 0;
            if digit & 2 != 0 && rest > 0 {
                seen[values[rest] as usize] = true;
            }
            pairs[rest].iter().filter(|_| digit & 4 != 0).for_each(|&xor| seen[xor] = true);
            for a in (1..=rest / 3).filter(|_| digit & 8 != 0) {
                pairs[rest - a].iter().for_each(|xor| seen[xor ^ values[a] as usize] = true);
            }
        }
        values.push(seen.iter().position(|&seen| !seen).unwrap() as u32);
    }
    values
}

fn grid(values: &[u32]) -> Grid {
    Grid { axes: vec![Axis { low: 0, len: values.len() as u64 }], values: values.to_vec() }
}

fn law(form: Form, about: ValueKind) -> Law {
    let arguments = vec![Argument::new("n", ArgumentKind::Int)];
    Law { about, arguments, form, exceptions: Vec::new() }
}

fn found(values: &[u32]) -> Option<Law> {
    let form = find(&grid(values), ValueKind::Nimbers, &Budget::unlimited()).unwrap().pop()?;
    Some(law(form, ValueKind::Nimbers))
}

fn method(model: &Model, values: &[u32]) -> Option<String> {
    match by_period(&found(values)?, model, false, &grid(values)) {
        Verdict::Proved(proof) => Some(proof.method().to_owned()),
        _ => None,
    }
}

/// Offers every short period, true or false, with just the values that its theorem asks for.
/// Gives how many were proved.
fn proved_periods_hold(model: &Model, values: &[u32]) -> usize {
    let tail = Tail::of(model).unwrap();
    let mut proved = 0;
    for (margin, length) in (0..10).flat_map(|margin| (1..10).map(move |length| (margin, length))) {
        let Some(saltus) = values[margin + length].checked_sub(values[margin]) else { continue };
        let cycle = Cycle { low: 0, margin, length, saltus: vec![saltus] };
        let period = Period::new(vec![cycle.clone()], values[..margin + length].into()).unwrap();
        let is_wrong = |&heap: &usize| period.value(&[heap as i64]) != Some(values[heap].into());
        let first_wrong = (0..values.len()).find(is_wrong);
        if first_wrong.is_some_and(|heap| heap < margin + length + 2) {
            continue;
        }
        if let Ok(Theorem { reach, .. }) =
            theorems::theorem(&period, &cycle, ValueKind::Nimbers, &tail)
        {
            assert!(first_wrong.is_none_or(|heap| (heap as i128) < reach), "{period:?} {model:?}");
            proved += usize::from(first_wrong.is_none());
        }
    }
    proved
}

#[test]
fn kayles_needs_the_168_values_of_guy_and_smith() {
    let (model, values) = (Model::of_code(&[0, 7, 7]), code_values(&[0, 7, 7], 168));
    let law = found(&values).unwrap();
    assert_eq!(period_reach(&law, &model), Some(168));
    assert_eq!(method(&model, &values).unwrap(), "Guy and Smith's theorem");
    assert_eq!(method(&model, &values[..167]), None);
    let other = code_values(&[0, 0, 7], 168);
    assert!(matches!(by_period(&law, &model, false, &grid(&other)), Verdict::Refuted { .. }));
    let mut late = grid(&values[1..]);
    late.axes[0].low = 1;
    assert!(matches!(by_period(&law, &model, false, &late), Verdict::Unproved(_)));
}

#[test]
fn no_false_period_of_a_code_is_proved() {
    let codes =
        (0..512_u32).map(|code| [code / 256 * 4, code / 16 % 16, code % 16].map(|d| d as u8));
    let proved =
        |digits: [u8; 3]| proved_periods_hold(&Model::of_code(&digits), &code_values(&digits, 160));
    assert!(codes.map(proved).sum::<usize>() > 1000);
}

#[test]
fn austins_theorem_needs_a_power_of_two() {
    let method =
        |digits: [u8; 3], heaps| method(&Model::of_code(&digits), &code_values(&digits, heaps));
    assert_eq!(method([0, 11, 8], 300).unwrap(), "Austin's theorem");
    assert_eq!(method([0, 2, 8], 900).unwrap(), "Austin's theorem");
    assert_eq!(method([0, 3, 15], 300), None);
}

/// Takes, splits and rays, with guards on the heap, its residue and the counter.
fn random_family(random: &mut Rng) -> Family {
    let take = random.i64(1..5);
    let rest = op(Binary::Sub, N, take);
    let other = Expr::binary(Binary::Sub, rest.clone(), I);
    let mut steps = vec![Step::Test(Expr::binary(Binary::AtMost, Expr::Int(take), N))];
    match random.u8(0..8) {
        0 => steps.push(Step::Test(op(Binary::Unequal, N, random.i64(0..40)))),
        1 => steps.push(Step::Test(op(Binary::Mod, N, random.i64(2..4)))),
        _ => {}
    }
    let heaps = match random.u8(0..7) {
        0..3 => return family(steps, vec![rest]),
        3 => {
            steps.push(count(0, rest));
            steps.push(Step::Test(op(Binary::Unequal, I, random.i64(0..6))));
            vec![other]
        }
        4 => {
            steps.push(count(random.i64(0..4), op(Binary::Sub, rest, random.i64(0..4))));
            vec![I, other]
        }
        5 => {
            let high = op(Binary::Div, op(Binary::Sub, rest, random.i64(0..5)), 2);
            steps.push(count(random.i64(0..4), high));
            vec![other, I]
        }
        _ => {
            steps.push(count(1, op(Binary::Sub, rest, 1)));
            steps.push(Step::Test(Expr::binary(Binary::Unequal, I, other.clone())));
            vec![I, other]
        }
    };
    family(steps, heaps)
}

#[test]
fn no_false_period_of_random_rules_is_proved() {
    let mut random = Rng::with_seed(3);
    let mut proved = 0;
    for _ in 0..600 {
        let moves = (0..random.u8(1..4)).map(|_| random_family(&mut random)).collect();
        let model = Model { moves, ..Model::of_subtraction(&[]) };
        proved += proved_periods_hold(&model, &values_naive(&model, 100)).min(1);
    }
    assert!(proved > 150, "{proved}");
}

#[test]
fn taking_any_number_but_a_few_has_a_proved_saltus() {
    let tests = [2, 5].map(|take| Step::Test(op(Binary::Unequal, I, take)));
    let steps = [count(1, N)].into_iter().chain(tests).collect();
    let moves = vec![family(steps, vec![Expr::binary(Binary::Sub, N, I)])];
    let model = Model { moves, ..Model::of_subtraction(&[]) };
    let method = method(&model, &values_naive(&model, 200));
    assert_eq!(method.unwrap(), "the window argument, with a saltus");
}

#[test]
fn a_far_guard_or_fault_is_not_overlooked() {
    let parity = found(&values_naive(&Model::of_subtraction(&[1]), 100)).unwrap();
    let mut model = Model::of_subtraction(&[1]);
    assert_eq!(period_reach(&parity, &model), Some(3));
    model.moves[0].region.steps.push(Step::Test(op(Binary::Unequal, N, 100_001)));
    assert!(period_reach(&parity, &model).unwrap() > 100_001);
    let large = Expr::binary(Binary::Less, Expr::Int(1000), N);
    model.faults.push(Region { line: 2, steps: vec![Step::Test(large)] });
    assert_eq!(period_reach(&parity, &model), None);
    let halving = vec![family(Vec::new(), vec![op(Binary::Div, N, 2)])];
    assert_eq!(period_reach(&parity, &Model { moves: halving, faults: Vec::new(), ..model }), None);
}

#[test]
fn outcomes_are_proved_only_where_moves_leave_one_heap() {
    let outcomes = grid(&[1, 0, 1].repeat(10));
    let form = find(&outcomes, ValueKind::Outcomes, &Budget::unlimited()).unwrap().pop().unwrap();
    let law = law(form, ValueKind::Outcomes);
    let verdict = by_period(&law, &Model::of_subtraction(&[1, 2]), true, &outcomes);
    assert!(matches!(verdict, Verdict::Proved(_)));
    assert_eq!(period_reach(&law, &Model::of_code(&[0, 7, 7])), None);
}
