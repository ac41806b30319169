//! Formulas in cases, over the remainders and the facts of primes that a prover has lemmas for.
//!
//! The shortest formula often holds by an accident of bits, which no induction follows. With few
//! operators and richer atoms, the search reaches a longer one that says why it holds.

use grundy_core::{Budget, Result, Work};
use itertools::{Itertools, iproduct};

use super::formula::{arity, numbers};
use super::synthesis::{Atom, TERM, Task};
use super::{Finder, Training};
use crate::Law;
use crate::expr::{Binary, Expr, Unary};

/// Its terms are few, so more effort than the greater finds nothing new.
const EFFORTS: [usize; 2] = [100_000, 500_000];
/// Remainders by each other are offered for up to so many arguments.
const MOST_ARGUMENTS: usize = 4;

pub(super) struct PlainCases;

fn effort(training: &Training) -> usize {
    training.effort.clamp(EFFORTS[0], EFFORTS[1])
}

impl Finder for PlainCases {
    fn name(&self) -> &'static str {
        "formula"
    }

    fn applies(&self, training: &Training) -> bool {
        let is_wanted =
            training.shortest.is_some() || (EFFORTS[0]..=EFFORTS[1]).contains(&training.effort);
        !training.has_tuple() && training.arguments.len() <= MOST_ARGUMENTS && is_wanted
    }

    fn forecast(&self, training: &Training) -> Work {
        TERM * effort(training) as u64
    }

    fn propose(&self, training: &Training, budget: &Budget) -> Result<Vec<Law>> {
        let task = Task { effort: effort(training), ..training.task(budget) };
        Ok(training.fitted(task.fit_plainly(atoms(arity(&task), training.constants))?))
    }
}

fn atoms(arity: usize, constants: &[i64]) -> Vec<Atom> {
    let (arguments, unary) =
        ((0..arity).map(Expr::Var).collect_vec(), |op, x: &Expr| Expr::unary(op, x.clone()));
    let both = |op, a: &Expr, b: &Expr| Expr::binary(op, a.clone(), b.clone());
    let with = |op, a: &Expr, b| both(op, a, &Expr::Int(b));
    let mut atoms = arguments.iter().map(|argument| Atom::new(argument.clone(), 1)).collect_vec();
    atoms.extend(numbers(constants));
    // These are offered with their remainders and quotients by small numbers.
    let mut counts = arguments.iter().map(|argument| (argument.clone(), 1)).collect_vec();
    let mut factored = if arity <= 2 { arguments.clone() } else { Vec::new() };
    if let [a, b] = &arguments[..] {
        factored.push(both(Binary::Gcd, a, b));
    }
    for x in &factored {
        let least = unary(Unary::LeastPrime, x);
        counts.extend([Unary::TrailingZeros, Unary::PrimeFactors].map(|op| (unary(op, x), 1)));
        counts.extend([(with(Binary::Valuation, x, 3), 2), (unary(Unary::DistinctPrimes, x), 2)]);
        atoms.push(Atom::new(unary(Unary::Lowbit, x), 1));
        atoms.extend([unary(Unary::PrimesUpTo, &least), least].map(|atom| Atom::new(atom, 2)));
    }
    for x in &arguments {
        let others = arguments.iter().filter(|other| *other != x);
        let mut laps =
            others.clone().flat_map(|y| [y.clone(), with(Binary::Add, y, 1)]).collect_vec();
        laps.extend(others.clone().array_combinations().map(|[y, z]| both(Binary::Add, y, z)));
        counts.extend(laps.iter().map(|lap| (both(Binary::Mod, x, lap), 1)));
        counts.extend(others.clone().map(|y| (both(Binary::Div, x, y), 2)));
        for (lap, y) in iproduct!(&laps, others).filter(|(lap, y)| lap != y) {
            atoms.push(Atom::new(both(Binary::Div, &both(Binary::Mod, x, lap), y), 3));
        }
    }
    let named = constants.iter().flat_map(|&constant| [constant, constant.saturating_add(1)]);
    let moduli =
        [2, 3, 4].into_iter().chain(named.filter(|modulus| (5..=64).contains(modulus))).unique();
    for (count, cost) in counts {
        let rests = moduli.clone().take(6).map(|modulus| with(Binary::Mod, &count, modulus));
        atoms.extend(
            rests.chain([with(Binary::Div, &count, 2)]).map(|atom| Atom::new(atom, cost + 1)),
        );
        atoms.push(Atom::new(count, cost));
    }
    atoms
}
