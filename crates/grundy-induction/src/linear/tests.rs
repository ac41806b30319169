//! Random formulas, against trying every point of a box, or against a solution that was planted.

use grundy_core::{Budget, Rng};
use itertools::Itertools;

use super::{Formula, Poly, Solver, Verdict, is_impossible};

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
fn just_what_has_no_solution_is_refuted() {
    let mut impossible = 0;
    for seed in 0..1500 {
        let sides = (0..UNKNOWNS).map(|at| between(-REACH, &Poly::unknown(at), REACH));
        let formula = Formula::all(sides.chain([random_formula(&mut Rng::with_seed(seed), 3)]));
        let mut points = (0..UNKNOWNS).map(|_| -REACH..=REACH).multi_cartesian_product();
        let is_possible = points.any(|point| formula.holds(&point));
        assert_eq!(
            is_impossible(&formula, &Budget::unlimited()).ok(),
            Some(!is_possible),
            "{seed}"
        );
        impossible += usize::from(!is_possible);
    }
    assert!((300..1400).contains(&impossible), "{impossible}");
}

fn sum(constant: i128, terms: impl IntoIterator<Item = (i128, usize)>) -> Poly {
    let add = |sum: Poly, (factor, at)| sum.plus(factor, &Poly::unknown(at)).ok().unwrap();
    terms.into_iter().fold(Poly::int(constant), add)
}

fn between(low: i64, poly: &Poly, high: i64) -> Formula {
    let sides = [Poly::int(low).at_most(poly), poly.at_most(&Poly::int(high))];
    Formula::all(sides.map(|side| side.ok().unwrap()))
}

fn is_zero(poly: &Poly) -> Formula {
    between(0, poly, 0)
}

fn same(a: usize, b: usize) -> Formula {
    is_zero(&sum(0, [(1, a), (-1, b)]))
}

/// A solver, with all that it was told.
#[derive(Default)]
struct Session(Solver, Vec<Formula>);

impl Session {
    fn assert(&mut self, formula: Formula) {
        self.0.assert(&formula).ok().unwrap();
        self.1.push(formula);
    }

    /// Whether it finds a point, which is checked. None if it gives up.
    fn is_possible(&mut self) -> Option<bool> {
        match self.0.solve(&Budget::unlimited()).ok()? {
            Verdict::Possible(point) => {
                assert!(self.1.iter().all(|formula| point.holds(formula)));
                Some(true)
            }
            Verdict::Impossible => Some(false),
            Verdict::Unknown => None,
        }
    }
}

fn random_clause(random: &mut Rng, unknowns: usize, largest: i128) -> Formula {
    let part = |_| {
        let terms = (0..random.usize(1..4))
            .map(|_| (random.i128(-largest..=largest), random.usize(..unknowns)));
        let terms = terms.collect_vec();
        let poly = sum(random.i128(-3..4), terms);
        match random.u8(..3) {
            0 => is_zero(&poly),
            1 => is_zero(&poly).negated(),
            _ => Formula::AtMostZero(poly),
        }
    };
    Formula::any((0..2).map(part))
}

#[test]
fn formulas_and_unknowns_may_be_added_between_answers() {
    for seed in 0..100 {
        let (mut random, mut session) = (Rng::with_seed(seed), Session::default());
        let mut points = vec![Vec::new()];
        while !points.is_empty() {
            let count = points[0].len();
            let formula = if count == 0 || count < 6 && random.bool() {
                let longer = points.iter().cartesian_product(-1..=2);
                points = longer.map(|(point, last)| [&point[..], &[last]].concat()).collect();
                between(-1, &Poly::unknown(count), 2)
            } else {
                let clauses = (0..2).map(|_| random_clause(&mut random, count, 3));
                Formula::any(clauses.collect_vec())
            };
            points.retain(|point| formula.holds(point));
            session.assert(formula);
            assert_eq!(session.is_possible(), Some(!points.is_empty()), "{seed}");
        }
        assert_eq!(session.is_possible(), Some(false), "{seed}");
    }
}

#[test]
fn a_solution_is_found_where_one_was_planted() {
    for seed in 0..200 {
        let (mut random, mut session) = (Rng::with_seed(seed), Session::default());
        let planted = (0..random.usize(3..12)).map(|_| random.i64(-4..5)).collect_vec();
        for _ in 0..4 {
            let clauses = std::iter::repeat_with(|| random_clause(&mut random, planted.len(), 4));
            let clauses = clauses.filter(|clause| clause.holds(&planted));
            session.assert(Formula::all(clauses.take(5 * planted.len())));
            assert_eq!(session.is_possible(), Some(true), "{seed}");
        }
    }
}

#[test]
fn congruences_of_unbounded_unknowns_are_decided() {
    let mut impossible = 0;
    for seed in 0..400 {
        let (mut random, mut session) = (Rng::with_seed(seed), Session::default());
        let (modulus, count) = [(2, 8), (3, 5), (4, 4), (6, 3)][seed as usize % 4];
        let mut points = (0..count).map(|_| 0..modulus).multi_cartesian_product().collect_vec();
        for quotient in count..2 * count + 1 {
            let poly =
                sum(random.i128(0..6), (0..count).map(|at| (random.i128(-1..3), at)).collect_vec());
            let most = random.i64(0..modulus / 2 + modulus % 2);
            points.retain(|point| poly.at(point).rem_euclid(modulus.into()) <= most.into());
            let rest = poly.plus((-modulus).into(), &Poly::unknown(quotient)).ok().unwrap();
            session.assert(between(0, &rest, most));
        }
        assert_eq!(session.is_possible(), Some(!points.is_empty()), "{seed}");
        impossible += usize::from(points.is_empty());
    }
    assert!((50..350).contains(&impossible), "{impossible}");
}

#[test]
fn the_parity_of_a_long_sum_follows_from_its_steps() {
    // Unknown 4i is a running total, 4i + 1 its half, 4i + 2 its parity, and 4i + 3 half a step.
    let (mut session, steps) = (Session::default(), 40);
    for at in (0..=steps).map(|step| 4 * step) {
        session.assert(is_zero(&sum(0, [(-1, at), (2, at + 1), (1, at + 2)])));
        session.assert(between(0, &Poly::unknown(at + 2), 1));
        let odd_step = is_zero(&sum(1, [(1, at), (2, at + 3), (-1, at + 4)]));
        let other_step = is_zero(&sum(-3, [(1, at), (-1, at + 4)]));
        session.assert(Formula::any(
            [odd_step].into_iter().chain((at % 32 == 0).then_some(other_step)),
        ));
        assert_eq!(session.is_possible(), Some(true));
    }
    session.assert(same(2, 4 * steps + 2).negated());
    assert_eq!(session.is_possible(), Some(false));
}

#[test]
fn reads_of_an_ascending_array_are_in_order() {
    // Unknown 2i is an index, and 2i + 1 the entry there.
    let (mut session, reads) = (Session::default(), 40);
    let at_most = |a, b| Formula::AtMostZero(sum(0, [(1, a), (-1, b)]));
    for new in (1..reads).map(|read| 2 * read) {
        for old in (0..new).step_by(2) {
            session.assert(same(old + 1, new + 1).given([same(old, new)]));
            session.assert(at_most(old + 1, new + 1).given([at_most(old, new)]));
            session.assert(at_most(new + 1, old + 1).given([at_most(new, old)]));
        }
        let next = is_zero(&sum(1, [(1, new - 2), (-1, new)]));
        session.assert(Formula::any([next, at_most(new + 1, new - 1).negated()]));
        assert_eq!(session.is_possible(), Some(true));
    }
    session.assert(at_most(1, 2 * reads - 1).negated());
    assert_eq!(session.is_possible(), Some(false));
}

#[test]
fn huge_numbers_never_refute_what_is_possible() {
    let mut given_up = 0;
    for seed in 0..300 {
        let (mut random, mut session) = (Rng::with_seed(seed), Session::default());
        let (planted, largest) = ([3, -2, 1, 5], 1_i128 << random.u8(20..120));
        for _ in 0..8 {
            let poly = sum(0, (0..4).map(|at| (random.i128(-largest..largest), at)));
            session.assert(poly.at_most(&Poly::int(poly.at(&planted))).ok().unwrap());
            let answer = session.is_possible();
            assert_ne!(answer, Some(false), "{seed}");
            given_up += usize::from(answer.is_none());
        }
    }
    assert!(given_up > 0);
}

#[test]
fn work_is_spent_and_a_search_that_ran_out_may_go_on() {
    let mut session = Session::default();
    (0..6).for_each(|at| session.assert(between(1, &Poly::unknown(at), 5)));
    (0..6).array_combinations().for_each(|[a, b]| session.assert(same(a, b).negated()));
    let budget = Budget::unlimited();
    assert!(budget.within(grundy_core::Work(20_000), || session.0.solve(&budget)).is_err());
    assert_eq!(session.is_possible(), Some(false));
}
