//! Rays and windows.

use fastrand::Rng;

use super::shaped::{Shaped, arg, line};
use super::{GOALS, check};
use crate::{Atom, Family, Goal, Term};

/// From `first` steps back, for as long as that stays between `floor` and `top`.
pub(super) fn ray(direction: &[i64], first: i64, floor: i64, top: &[i64]) -> Family {
    let room = direction.iter().enumerate().filter_map(|(axis, &by)| match by {
        0 => None,
        1.. => Some((arg(axis) - floor).floor_div(by)),
        _ => Some((-arg(axis) + top[axis]).floor_div(-by)),
    });
    line(direction, first, room.reduce(Term::least).unwrap())
}

/// A step that goes to an earlier cell.
pub(super) fn direction(axes: usize, rng: &mut Rng) -> Vec<i64> {
    let lead = rng.usize(..axes);
    let component = |axis: usize| match axis.cmp(&lead) {
        std::cmp::Ordering::Less => 0,
        std::cmp::Ordering::Equal => rng.i64(1..3),
        std::cmp::Ordering::Greater => rng.i64(-1..3),
    };
    (0..axes).map(component).collect()
}

fn random_top(rng: &mut Rng) -> Vec<i64> {
    match rng.usize(..4) {
        0 => vec![rng.i64(12..25), rng.i64(12..25)],
        1 => vec![rng.i64(12..15), rng.i64(60..70)],
        2 => vec![rng.i64(10..12), rng.i64(10..12), rng.i64(10..12)],
        _ => vec![rng.i64(10..14), 127],
    }
}

#[test]
fn rays_in_any_direction_have_nimbers() {
    let mut rng = Rng::with_seed(1);
    for count in [2, 3, 4, 6].repeat(4) {
        let top = random_top(&mut rng);
        let mut random = || ray(&direction(top.len(), &mut rng), 1, rng.i64(0..3), &top);
        let game = Shaped::new((0..count).map(|_| random()));
        check(&game, &top, Goal::Nimber, "each ray", &mut rng);
    }
}

#[test]
fn rays_may_start_late_or_stop_short() {
    let (mut rng, mut taken) = (Rng::with_seed(5), 0);
    for count in [1, 2, 3, 5, 7, 11].repeat(4) {
        let top = random_top(&mut rng);
        let mut random = |kind| {
            let first = if kind == 0 { rng.i64(1..3) } else { 1 };
            let ray = ray(&direction(top.len(), &mut rng), first, rng.i64(0..2), &top);
            let most = if kind == 0 { 999 } else { rng.i64(1..5) };
            Family { last: ray.last.least(most.into()), ..ray }
        };
        let game = Shaped::new((0..=count).map(|index| random(index % 2)));
        taken += usize::from(check(&game, &top, Goal::Nimber, "", &mut rng).contains("each ray"));
    }
    assert!(taken >= 16, "the kernel for rays took only {taken} games");
}

#[test]
fn a_set_that_repeats_is_made_of_rays() {
    let top = [70, 64];
    let filtered = |by: [i64; 2], period| Family {
        only: Some((1..99).filter(|t| t % period != 0).collect()),
        ..ray(&by, 1, 0, &top)
    };
    let game = Shaped::new([filtered([1, 0], 2), filtered([0, 1], 3), filtered([1, 1], 4)]);
    check(&game, &top, Goal::Nimber, "each ray", &mut Rng::with_seed(6));
}

#[test]
fn windows_may_lie_in_another_row_than_their_cell() {
    let mut across = line(&[0, 1], 0, arg(0));
    (across.parts[0][0].base, across.parts[0][1].base) = (arg(1), arg(0));
    across.when.push(arg(0) - arg(1) - 1);
    let jumping = Family { last: Term::from(Atom::Opaque(0)), ..across.clone() };
    let opaque: fn(&[i64]) -> i64 =
        |point| point[0] * (point[1] + point[0]) * 7919 % 1013 % (point[0] + 1);
    for (family, opaque) in [(across, None), (jumping, Some(opaque))] {
        let game = Shaped { opaque, ..Shaped::new([family, line(&[0, 1], 1, arg(1))]) };
        check(&game, &[70, 70], Goal::Nimber, "windows", &mut Rng::with_seed(7));
    }
}

#[test]
fn rays_with_values_past_one_vector() {
    let top = [3, 290];
    let game = Shaped::new([[1, 0], [0, 1], [1, 1]].map(|by| ray(&by, 1, 0, &top)));
    check(&game, &top, Goal::Nimber, "each ray", &mut Rng::with_seed(2));
}

#[test]
fn the_sieve_takes_rays_and_single_moves() {
    let mut rng = Rng::with_seed(3);
    for &goal in GOALS[1..].iter().cycle().take(24) {
        let top = random_top(&mut rng);
        let count = rng.usize(1..5);
        let mut random = |is_single: bool| {
            let by = direction(top.len(), &mut rng);
            let first = rng.i64(1..3);
            let ray = ray(&by, first, rng.i64(0..3), &top);
            if is_single { Family { last: ray.last.least(first.into()), ..ray } } else { ray }
        };
        let game = Shaped::new((0..count).map(|index| random(index == 2)));
        check(&game, &top, goal, "P-positions", &mut rng);
    }
}

#[test]
fn windows_slide_or_jump() {
    let mut rng = Rng::with_seed(4);
    let opaque = || Term::from(Atom::Opaque(0));
    let jumps: fn(&[i64]) -> i64 = |point| point[0] * 7919 % 1013 % (point[0] + 1);
    let windows = [
        (line(&[1], 1, arg(0).floor_div(2)), None),
        (line(&[1], 3, arg(0).least(70.into())), None),
        (line(&[2], 1, Atom::Sqrt((arg(0) - 3).into()).into()), None),
        (line(&[1], arg(0).floor_div(3) + 1, arg(0)), None),
        (line(&[1], 1, opaque()), Some(jumps)),
        (line(&[1], opaque() + 1, arg(0)), Some(jumps)),
        (line(&[1], opaque().floor_div(50) + 1, opaque()), Some(jumps)),
    ];
    for (family, opaque) in windows {
        for goal in GOALS {
            check(
                &Shaped { opaque, ..Shaped::new([family.clone()]) },
                &[700],
                goal,
                "windows",
                &mut rng,
            );
        }
    }
}

#[test]
fn a_window_with_values_past_two_levels_of_bits() {
    let game = Shaped::new([line(&[1], 1, arg(0).floor_div(2))]);
    let table =
        super::solver(&game, Goal::Nimber).table(&super::domain(&[0], &[600_000]), false).unwrap();
    for heap in 1..=600_000 {
        let expected = if heap % 2 == 0 { Some(heap as u32 / 2) } else { table.nimber(heap / 2) };
        assert_eq!(table.nimber(heap), expected);
    }
}
