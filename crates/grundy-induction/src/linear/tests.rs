//! Random formulas in a box, against trying every point of it.

use fastrand::Rng;
use grundy_core::Budget;
use itertools::Itertools;

use super::{Formula, Poly, is_impossible};

const UNKNOWNS: usize = 3;
const REACH: i64 = 3;

impl Formula {
    pub(crate) fn holds(&self, point: &[i64]) -> bool {
        match self {
            Formula::AtMostZero(poly) => poly.at(point) <= 0,
            Formula::All(parts) => parts.iter().all(|part| part.holds(point)),
            Formula::Any(parts) => parts.iter().any(|part| part.holds(point)),
        }
    }
}

impl Poly {
    pub(crate) fn at(&self, point: &[i64]) -> i128 {
        let product =
            |of: &Vec<usize>| of.iter().map(|&at| i128::from(point[at])).product::<i128>();
        self.terms().map(|(monomial, factor)| factor * product(monomial)).sum()
    }
}

fn random_formula(random: &mut Rng, depth: u32) -> Formula {
    if depth == 0 {
        let constant = Poly::int(random.i64(-6..7));
        let add = |sum: Poly, at| sum.plus(random.i128(-4..5), &Poly::unknown(at)).ok().unwrap();
        let poly = (0..UNKNOWNS).fold(constant, add);
        let relation = if random.bool() { Poly::equal } else { Poly::at_most };
        return relation(&poly, &Poly::int(0)).ok().unwrap();
    }
    let parts: Vec<_> =
        (0..random.usize(2..5)).map(|_| random_formula(random, depth - 1)).collect();
    match random.u8(..8) {
        0 => Formula::any(parts).negated(),
        _ if depth == 2 => Formula::any(parts),
        _ => Formula::all(parts),
    }
}

#[test]
fn only_what_has_no_solution_is_refuted_and_nearly_all_of_that_is() {
    let (mut impossible, mut refuted) = (0, 0);
    for seed in 0..1500 {
        let within = |(at, sign)| {
            Poly::int(-REACH).plus(sign, &Poly::unknown(at)).ok().map(Formula::AtMostZero)
        };
        let sides = (0..UNKNOWNS).cartesian_product([1, -1]).filter_map(within);
        let formula = Formula::all(sides.chain([random_formula(&mut Rng::with_seed(seed), 3)]));
        let mut points = (0..UNKNOWNS).map(|_| -REACH..=REACH).multi_cartesian_product();
        let is_possible = points.any(|point| formula.holds(&point));
        let is_refuted = is_impossible(&formula, &Budget::unlimited()).ok().unwrap();
        assert!(!(is_possible && is_refuted), "{seed}");
        impossible += usize::from(!is_possible);
        refuted += usize::from(is_refuted);
    }
    assert!(
        (300..1400).contains(&impossible) && refuted * 100 > impossible * 99,
        "{refuted} of {impossible}"
    );
}
