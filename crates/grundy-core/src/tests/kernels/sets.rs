//! Fixed sets.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::shaped::{Shaped, arg, line};
use super::{GOALS, check, domain, solver};
use crate::{Atom, Family, Goal, Term};

fn set(steps: impl IntoIterator<Item = i64>, last: Term) -> Family {
    let steps: BTreeSet<_> = steps.into_iter().collect();
    Family { only: Some(steps.into_iter().collect()), ..line(&[1], 1, last) }
}

#[test]
fn sets_match_the_definition() {
    let mut rng = Rng::with_seed(1);
    let sizes = [(3, 9, 200), (40, 60, 300), (330, 400, 500), (25, 7000, 6500), (150, 2500, 4500)];
    for (count, longest, top) in sizes {
        for goal in GOALS {
            let floor = rng.i64(0..3);
            let steps: Vec<_> = (0..count).map(|_| rng.i64(1..longest)).collect();
            let extra = rng.i64(1..longest);
            let single = line(&[1], extra, (arg(0) - floor).least(extra.into()));
            let game = Shaped::new([set(steps.into_iter().chain([1, 3]), arg(0) - floor), single]);
            check(&game, &[top], goal, "fixed set", &mut rng);
        }
    }
}

#[test]
fn more_far_steps_than_heaps_of_a_value() {
    let mut rng = Rng::with_seed(2);
    let steps: Vec<_> =
        (1..4300).filter(|step| rng.u8(..8) < if *step < 99 { 7 } else { 1 }).collect();
    check(&Shaped::new([set(steps, arg(0))]), &[4300], Goal::Nimber, "fixed set", &mut rng);
}

#[test]
fn steps_that_cross_many_spans() {
    let mut rng = Rng::with_seed(4);
    let steps: Vec<_> = (0..24).map(|bits| rng.i64(1..2 << (bits % 16))).chain([39_000]).collect();
    check(&Shaped::new([set(steps, arg(0))]), &[50_000], Goal::Nimber, "fixed set", &mut rng);
}

#[test]
fn a_set_may_have_a_few_other_moves() {
    let mut rng = Rng::with_seed(5);
    for goal in GOALS.repeat(2) {
        let steps: Vec<_> = (0..30).map(|at| rng.i64(1..if at == 0 { 9 } else { 2200 })).collect();
        let part = |divisor| {
            let mut family = line(&[0], 1, arg(0).least(1.into()));
            family.parts[0][0].base = arg(0).floor_div(divisor);
            family
        };
        let mut game = Shaped::new([set(steps, arg(0) - rng.i64(0..3)), part(2)]);
        game.hidden.extend(rng.bool().then(|| part(3)));
        check(&game, &[4200], goal, "fixed set", &mut rng);
    }
}

#[test]
fn a_set_may_end_where_the_rest_says() {
    let game = Shaped::new([set((1..40).map(|k| k * k), Atom::Opaque(0).into())]);
    let mut rng = Rng::with_seed(6);
    for goal in GOALS {
        check(
            &Shaped { opaque: Some(|at| at[0]), ..game.clone() },
            &[900],
            goal,
            "fixed set",
            &mut rng,
        );
        let short = Shaped { opaque: Some(|at| at[0] - at[0] / 700), ..game.clone() };
        assert!(check(&short, &[900], goal, "union", &mut rng).contains("just the steps that fit"));
    }
}

#[test]
fn a_bound_that_means_every_square_is_one() {
    let squares = (1..99).map(|k| k * k);
    let stairs = (0..99).map(|k| (k, k * k)).collect();
    let last = Atom::Stairs(Term::from(Atom::Sqrt(arg(0).into())).into(), stairs);
    let game = Shaped::new([set(squares, last.into())]);
    check(&game, &[5000], Goal::Nimber, "fixed set", &mut Rng::with_seed(3));
}

#[test]
fn a_kernel_that_disagrees_with_the_rules_is_dropped() {
    let real = Shaped::new([set([1, 3, 4], arg(0))]);
    let game = Shaped { claimed: Some(vec![set([2, 9], arg(0))]), ..real.clone() };
    let mut solver = solver(&game, Goal::Nimber);
    let table = solver.table(&domain(&[0], &[200]), false).unwrap();
    let expected = real.naive(&[200], Goal::Nimber);
    assert!((0..).zip(expected).all(|(cell, (_, nimber))| table.nimber(cell) == Some(nimber)));
    assert!(solver.explain().iter().any(|line| line.contains("gave way, as the real moves")));
}
