//! Random mixes of every shape, with guards and with moves that have none.

use fastrand::Rng;

use super::lines::{direction, ray};
use super::shaped::{Shaped, arg, line, position, split};
use super::{GOALS, check, domain, solver};
use crate::{Atom, Coordinate, Family, Goal, Outcome, Part, Question, Term};

fn random_family(top: &[i64], splits: bool, rng: &mut Rng) -> Family {
    let (axes, axis) = (top.len(), rng.usize(..top.len()));
    let ray = ray(&direction(axes, rng), rng.i64(1..4), rng.i64(0..2), top);
    let mut family = match rng.usize(..if splits { 10 } else { 7 }) {
        0 | 1 => ray,
        2 => Family { last: ray.last.least(rng.i64(1..12).into()), ..ray },
        3 => Family { last: ray.last.least(Atom::Opaque(0).into()), ..ray },
        4 => Family { only: Some((1..40).filter(|_| rng.bool()).collect()), ..ray },
        5 => Family { parts: Vec::new(), ..ray },
        6 => {
            let mut halving = line(&vec![0; axes], 1, arg(axis).least(1.into()));
            halving.parts[0][axis].base = arg(axis).floor_div(2);
            halving
        }
        7 => Family { parts: vec![ray.parts[0].clone(); rng.usize(2..4)], ..ray },
        _ => {
            let (take, least) = (rng.i64(0..3), rng.i64(1..3));
            let most = (arg(axis) - take - rng.i64(1..3)).floor_div(rng.i64(1..4));
            split(axes, axis, take, least, most)
        }
    };
    match rng.usize(..8) {
        0 => family.when.push(arg(axis) - rng.i64(0..top[axis])),
        1 => family.when.push(arg(axis).floor_div(2) * 2 - arg(axis)),
        2 => family.when.push(arg(0) - arg(axes - 1)),
        _ => {}
    }
    family
}

#[test]
fn mixes_match_the_definition() {
    let mut rng = Rng::with_seed(1);
    let tops: [&[i64]; 4] = [&[90], &[160], &[11, 13], &[5, 6, 7]];
    for round in 0..240 {
        let (top, goal) = (tops[round % 4], GOALS[round % 3]);
        let splits = goal != Goal::Outcome { misere: true };
        let mut game =
            Shaped::new((0..rng.usize(1..5)).map(|_| random_family(top, splits, &mut rng)));
        game.hidden = (0..rng.usize(..3) / 2)
            .map(|_| random_family(top, goal == Goal::Nimber, &mut rng))
            .collect();
        let is_opaque = |family: &Family| family.last.is_opaque();
        if game.families.iter().chain(&game.hidden).any(is_opaque) {
            game.opaque = Some(|point| point.iter().fold(3, |mix, x| mix * 31 + x) % 17);
        }
        check(&game, top, goal, "", &mut rng);
    }
}

#[test]
fn games_in_which_arguments_rise_are_mirrored() {
    let (mut rng, mut mirrored) = (Rng::with_seed(2), 0);
    for round in 0..90 {
        let (top, goal): (&[i64], _) = ([&[90][..], &[11, 13]][round % 2], GOALS[round % 3]);
        let axis = rng.usize(..top.len());
        let image = |at: usize, term: Term| if at == axis { -term + top[at] } else { term };
        let args: Vec<_> = (0..top.len()).map(|at| image(at, arg(at))).collect();
        let turn = |family: &Family| {
            let mut family = family.clone();
            for term in family.when.iter_mut().chain([&mut family.first, &mut family.last]) {
                *term = term.with_args(&args);
            }
            for (at, to) in family.parts.iter_mut().flat_map(|part| part.iter_mut().enumerate()) {
                to.base = image(at, to.base.with_args(&args));
                to.step *= if at == axis { -1 } else { 1 };
            }
            family
        };
        let mut families: Vec<_> = (0..4).map(|_| random_family(top, false, &mut rng)).collect();
        families.retain(|family| !family.last.is_opaque());
        let hidden = families.split_off(families.len().min(3));
        let game = Shaped { hidden, ..Shaped::new(families) };
        let hidden = game.hidden.iter().map(turn).collect();
        let mut solver =
            solver(&Shaped { hidden, ..Shaped::new(game.families.iter().map(turn)) }, goal);
        let table = solver.table(&domain(&vec![0; top.len()], top), goal != Goal::Nimber).unwrap();
        for (mut point, value) in game.naive(top, goal) {
            point[axis] = top[axis] - point[axis];
            let cell =
                point.iter().zip(top).fold(0, |cell, (at, top)| cell * (top + 1) + at) as u64;
            let wins = table.outcome(cell) == Some(Outcome::N);
            assert_eq!(table.nimber(cell).unwrap_or(wins.into()), value, "{point:?}\n{game:?}");
        }
        let log = solver.explain().join("\n");
        assert!(!log.contains("real moves"), "{log}\n{game:?}");
        mirrored += usize::from(log.contains("kernel: "));
    }
    assert!(mirrored > 60, "only {mirrored} had a kernel");
}

#[test]
fn moves_that_rise_or_leave_the_box_are_left_to_search() {
    // Each heap may go up to 50, from which there is no move.
    let mut rising = line(&[0], 0, 0.into());
    (rising.parts[0][0].base, rising.when) = (50.into(), vec![-arg(0) + 49]);
    let game = Shaped::new([Family { when: vec![-arg(0) + 49], ..line(&[1], 1, arg(0)) }, rising]);
    for top in [40, 60] {
        let mut solver = solver(&game, Goal::Nimber);
        let table = solver.table(&domain(&[0], &[top]), false).unwrap();
        assert!((0..=40).all(|heap| table.nimber(heap) == Some(heap as u32 + 1)));
        assert!(solver.explain().iter().any(|line| line.contains("gave way, as a move")));
    }
}

#[test]
fn the_box_is_taken_below_zero_for_moves_that_go_there() {
    let at = Coordinate { base: arg(0), step: -1 };
    let family =
        Family { when: vec![arg(0) - 1], parts: vec![vec![at]], ..line(&[1], 1, Term::from(9)) };
    let mut solver = solver(&Shaped::new([family]), Goal::Outcome { misere: false });
    for (heap, outcome) in [(500, Outcome::P), (501, Outcome::N)] {
        let sum = [Part { game: 0, position: position(&[heap]) }];
        assert_eq!(
            solver.solve(&sum, Question { outcome_only: true, moves: 0 }).unwrap().outcome,
            outcome
        );
    }
    assert!(solver.explain().iter().any(|line| line.starts_with("kernel: ")));
}
