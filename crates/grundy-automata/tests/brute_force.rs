//! Automata against plain arithmetic, in every kind of numeration system.

use fastrand::Rng;
use grundy_automata::{Automaton, Claim, Decider, Limits, Linear, Numeration, Stop, Surd};
use num_bigint::BigUint;

fn systems() -> Vec<Numeration> {
    let bases = [2, 3, 5, 10].map(Numeration::base);
    let periods: [&[u8]; 6] = [&[1], &[2], &[3], &[1, 2], &[2, 1], &[1, 1, 2]];
    let systems = bases.into_iter().chain(periods.map(Numeration::ostrowski)).flatten();
    systems.chain(recurrences().into_iter().take(2)).collect()
}

/// Fraenkel's, Tribonacci's, Narayana's, and three whose first places are irregular.
fn recurrences() -> Vec<Numeration> {
    let systems: [(&[i64], &[i64]); 6] = [
        (&[1, 4], &[3, 2]),
        (&[1, 2, 4], &[1, 1, 1]),
        (&[1, 2, 3], &[1, 0, 1]),
        (&[1, 3], &[1, 1]),
        (&[1, 2, 5], &[2]),
        (&[1, 2, 7], &[2, 2]),
    ];
    systems.map(|(first, factors)| Numeration::recurrence(first, factors).unwrap()).into()
}

#[test]
fn a_recurrence_has_greedy_digits_that_add() {
    for system in recurrences() {
        let decider = Decider::new(system.clone(), Limits::default());
        assert_eq!(decider.adder_is_right(), Ok(true), "{system}");
        let all = decider.machine("all", 1, (), |_, (), _| (), |()| true).unwrap();
        let radix = system.radix();
        for word in 0..radix.pow(7) {
            let digits: Vec<u8> = (0..7).map(|at| (word / radix.pow(at) % radix) as u8).collect();
            let mut greedy = system.digits(&system.value(&digits));
            greedy.resize(greedy.len().max(7), 0);
            let end = digits.iter().rev().fold(0, |state, &d| all.automaton.after(state, &[d]));
            assert_eq!(all.automaton.is_accepting(end), greedy == digits, "{system}: {digits:?}");
        }
        let [x, y, z] = [0, 1, 2].map(Linear::var);
        let sum = decider.automaton(&Claim::equal(&x.plus(&y), &z)).unwrap();
        let mut rng = Rng::with_seed(2);
        for _ in 0..500 {
            let [x, y] = [(); 2].map(|()| rng.u64(..) >> rng.u32(2..64));
            let gap = rng.u64(..2);
            assert_eq!(accepts(&sum, &[x, y, x + y + gap]), gap == 0, "{system}: {x} + {y}");
        }
    }
}

#[test]
fn a_recurrence_with_no_pisot_root_decides_nothing() {
    let system = Numeration::recurrence(&[1, 4], &[1, 3]).unwrap();
    assert_eq!(Decider::new(system, Limits::default()).adder_is_right(), Err(Stop::TooLarge));
    let refused: [(&[i64], &[i64]); 5] =
        [(&[1, 3], &[3, -1]), (&[2, 3], &[1, 1]), (&[1, 2], &[1]), (&[1, 99], &[1, 1]), (&[], &[])];
    for (first, factors) in refused {
        assert_eq!(Numeration::recurrence(first, factors), None, "{first:?}");
    }
}

fn accepts(automaton: &Automaton, values: &[u64]) -> bool {
    let digits = |&var: &usize| automaton.numeration().digits(&values[var].into());
    let tracks: Vec<Vec<u8>> = automaton.tracks().iter().map(digits).collect();
    let places = tracks.iter().map(Vec::len).max().unwrap_or(0);
    let letter = |place| tracks.iter().map(move |t| t.get(place).copied().unwrap_or(0)).collect();
    let letters = (0..places).rev().map(letter);
    automaton.is_accepting(letters.fold(0, |state, l: Vec<u8>| automaton.after(state, &l)))
}

/// A claim that evaluates itself, and that nothing simplifies.
#[derive(Debug)]
enum Naive {
    Between(Vec<(usize, i64)>, Option<i64>, Option<i64>),
    /// `x + 1 < 2 y`, as a relation.
    Lean(usize, usize),
    Not(Box<Naive>),
    All(Vec<Naive>),
    Any(Vec<Naive>),
    /// The variable is at most this.
    Exists(usize, i64, Box<Naive>),
}

const VARS: usize = 4;

impl Naive {
    fn random(rng: &mut Rng, depth: u32) -> Self {
        let some =
            |rng: &mut Rng| (0..rng.usize(2..4)).map(|_| Self::random(rng, depth - 1)).collect();
        match if depth == 0 { rng.u8(0..4) } else { rng.u8(4..10) } {
            0 => Self::Lean(rng.usize(..VARS), rng.usize(..VARS)),
            1..4 => {
                let term = |_| (rng.usize(..VARS), [-2, -1, -1, 1, 1, 2][rng.usize(..6)]);
                let terms = (0..2).map(term).collect();
                let low = if rng.u8(..8) == 0 { rng.i64(-45..45) } else { rng.i64(-5..6) };
                let (low, high) = match rng.u8(..5) {
                    0 => (None, Some(low)),
                    1 => (Some(low), None),
                    2 => (Some(low), Some(low + rng.i64(0..50))),
                    _ => (Some(low), Some(low)),
                };
                Self::Between(terms, low, high)
            }
            4 => Self::Not(Self::random(rng, depth - 1).into()),
            5 | 6 => Self::All(some(rng)),
            7 => Self::Any(some(rng)),
            _ => {
                Self::Exists(rng.usize(..VARS), rng.i64(0..12), Self::random(rng, depth - 1).into())
            }
        }
    }

    fn holds(&self, at: [i64; VARS]) -> bool {
        match self {
            Self::Between(terms, low, high) => {
                let sum: i64 = terms.iter().map(|&(var, c)| c * at[var]).sum();
                low.is_none_or(|low| low <= sum) && high.is_none_or(|high| sum <= high)
            }
            Self::Lean(x, y) => at[*x] + 1 < 2 * at[*y],
            Self::Not(inner) => !inner.holds(at),
            Self::All(parts) => parts.iter().all(|part| part.holds(at)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(at)),
            Self::Exists(var, most, body) => (0..=*most).any(|value| {
                let mut at = at;
                at[*var] = value;
                body.holds(at)
            }),
        }
    }

    fn claim(&self, decider: &Decider) -> Claim {
        match self {
            Self::Between(terms, low, high) => {
                let add = |sum: Linear, &(v, c): &(usize, i64)| {
                    sum.plus(&Linear::var(v).times(&c.into()))
                };
                let sum = terms.iter().fold(Linear::default(), add);
                Claim::between(&sum, low.map(Into::into), high.map(Into::into))
            }
            Self::Lean(x, y) => {
                let lean = Self::Between(vec![(0, 1), (1, -2)], None, Some(-2)).claim(decider);
                decider.relation("lean", 2, &lean).unwrap().of(&[*x, *y])
            }
            Self::Not(inner) => !inner.claim(decider),
            Self::All(parts) => Claim::all(parts.iter().map(|part| part.claim(decider))),
            Self::Any(parts) => Claim::any(parts.iter().map(|part| part.claim(decider))),
            Self::Exists(var, most, body) => {
                let bound = Claim::at_most(&Linear::var(*var), &Linear::constant(*most));
                Claim::exists(vec![*var], Claim::all([bound, body.claim(decider)]))
            }
        }
    }
}

#[test]
fn random_claims_agree_with_brute_force() {
    for (seed, system) in (0..).zip(systems()) {
        let mut rng = Rng::with_seed(seed);
        let decider = Decider::new(system.clone(), Limits::default());
        let rounds = if system.period().len() == 1 { 150 } else { 60 };
        let depth = if system.is_recurrence() { 2 } else { 3 };
        for round in 0..rounds {
            let naive = Naive::random(&mut rng, 1 + round % depth);
            let automaton = decider.automaton(&naive.claim(&decider)).unwrap();
            for _ in 0..150 {
                let size = [4, 12, 60, 100_000][rng.usize(..4)];
                let at = [(); VARS].map(|()| rng.i64(0..size));
                let verdict = accepts(&automaton, &at.map(|n| n as u64));
                assert_eq!(verdict, naive.holds(at), "{system}: {naive:?} at {at:?}");
            }
            if let Some(least) = automaton.least(VARS) {
                let least: Vec<i64> = least.iter().map(|n| n.try_into().unwrap()).collect();
                assert!(naive.holds(least.try_into().unwrap()), "{system}: {naive:?}");
            }
        }
    }
}

#[test]
fn solutions_are_counted_modulo_two() {
    for (seed, system) in (0..).zip(systems().into_iter().filter(|s| s.period().len() == 1)) {
        let mut rng = Rng::with_seed(seed);
        let decider = Decider::new(system.clone(), Limits::default());
        for _ in 0..20 {
            // The hidden numbers may be longer than the others.
            let bounds = [(1, 0, 9), (2, 3, 0)].map(|(hidden, other, more)| {
                Naive::Between(vec![(hidden, 1), (other, -2)], None, Some(more))
            });
            let naive =
                Naive::All(bounds.into_iter().chain([Naive::random(&mut rng, 1)]).collect());
            let odd = decider.odd(&[1, 2], &naive.claim(&decider)).unwrap();
            let automaton = decider.automaton(&odd).unwrap();
            for _ in 0..20 {
                let [a, d] = [(); 2].map(|()| rng.i64(0..14));
                let count = (0..1600).filter(|n| naive.holds([a, n / 40, n % 40, d])).count();
                let verdict = accepts(&automaton, &[a as u64, 0, 0, d as u64]);
                assert_eq!(verdict, count % 2 == 1, "{system}: {naive:?} at {a}, {d}");
            }
        }
    }
}

#[test]
fn every_adder_is_right() {
    for system in systems() {
        let decider = Decider::new(system.clone(), Limits::default());
        assert_eq!(decider.adder_is_right(), Ok(true), "{system}");
    }
}

#[test]
fn wide_sums_and_huge_bounds_are_exact() {
    for system in systems().into_iter().filter(|system| system.period().len() == 1) {
        let mut rng = Rng::with_seed(1);
        let decider = Decider::new(system.clone(), Limits::default());
        let [a, b, c, d] = [0, 1, 2, 3].map(Linear::var);
        let wide = Claim::at_most(&a.plus(&b), &c.plus(&d));
        let far = Claim::less(&a, &b.plus(&Linear::constant(10_u64.pow(15))));
        let [wide, far] = [wide, far].map(|claim| decider.automaton(&claim).unwrap());
        for _ in 0..300 {
            let [a, b, c] = [(); 3].map(|()| rng.u64(9..1 << 60));
            let (d, gap) = ((a + b).saturating_sub(c + 2) + rng.u64(..5), rng.u64(..5));
            assert_eq!(accepts(&wide, &[a, b, c, d]), a + b <= c + d, "{system}");
            assert_eq!(accepts(&far, &[b + 10_u64.pow(15) + gap - 2, b]), gap < 2, "{system}");
        }
    }
}

#[test]
fn multiples_of_square_roots_are_rounded_down() {
    for square in [2, 3, 5, 8, 13, 20, 21] {
        let surd = Surd::new(square).unwrap();
        let decider = Decider::new(surd.numeration().unwrap(), Limits::default());
        let floor = decider.floor_of_multiple(surd).unwrap().unwrap();
        for n in (0..200).chain([10_u128.pow(18), 7_u128.pow(20)]) {
            let found = floor.automaton.completions(&[n.into()], 2, 9, decider.limits());
            let expected = (u128::from(square) * n * n).isqrt();
            assert_eq!(found, Ok(vec![vec![n.into(), expected.into()]]), "{n} √{square}");
        }
    }
    let binary = Decider::new(Numeration::BINARY, Limits::default());
    assert_eq!(binary.floor_of_multiple(Surd::new(5).unwrap()), Ok(None));
}

#[test]
fn solutions_are_counted_and_listed() {
    for system in systems() {
        let decider = Decider::new(system.clone(), Limits::default());
        let [n, x, y] = [0, 1, 2].map(Linear::var);
        let parts = Claim::equal(&n, &x.plus(&y));
        let small = Claim::all([parts.clone(), Claim::at_most(&n, &Linear::constant(30))]);
        let [parts, small] = [parts, small].map(|claim| decider.automaton(&claim).unwrap());
        assert_eq!(parts.tally(None, decider.limits()), Ok(None));
        let tally = small.tally(Some(1), decider.limits()).unwrap().unwrap();
        let sum: u32 = (0..=30).map(|n| n * (n + 1) / 2).sum();
        assert_eq!((tally.count, tally.sum), ((31_u32 * 16).into(), sum.into()), "{system}");
        let mut found = parts.completions(&[20_u8.into()], 3, 99, decider.limits()).unwrap();
        found.sort();
        let expected = (0..=20_u8).map(|x| [20, x, 20 - x].map(BigUint::from).to_vec());
        assert_eq!(found, expected.collect::<Vec<_>>(), "{system}");
    }
}

#[test]
fn work_stops_at_the_limits() {
    let claim = Claim::equal(&Linear::var(0), &Linear::var(1).times(&1001.into()));
    let stop = |limits| Decider::new(Numeration::BINARY, limits).automaton(&claim).err();
    assert_eq!(stop(Limits::default()), None);
    assert_eq!(stop(Limits { transitions: 500, ..Limits::default() }), Some(Stop::TooLarge));
    assert_eq!(stop(Limits { steps: 500.into(), ..Limits::default() }), Some(Stop::TooLarge));
    let budget = grundy_core::Budget::unlimited();
    budget.cancel();
    assert_eq!(stop(Limits { budget: Some(&budget), ..Limits::default() }), Some(Stop::Alarm));
}
