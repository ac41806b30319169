//! The terms that a strategy is made of.
//!
//! They are built from the arguments, the nimber to reach, the parts of the law and of the loops'
//! bounds, and the divisors that the functions of the law suggest.

use grundy_core::Budget;
use grundy_model::expr::{Binary, Expr, Gather, Unary};
use itertools::{Itertools, iproduct};
use rustc_hash::FxHashSet;

use super::{Example, TERM_WORK};
use crate::Step;
use crate::conditions::Game;
use crate::encoding::total_of_exponents;
use crate::functions::Function;
use crate::strategy::{Goal, Hint};

/// A term of a level has so many operators between atoms.
pub(super) const LEVELS: usize = 3;
/// At each level.
const MOST_ATOMS: [usize; LEVELS] = [80, 40, 18];
const HINT_SIZE: usize = 3;

/// With its value at each example.
pub(super) type Term = (Expr, Vec<i64>);

pub(super) struct Atoms {
    atoms: Vec<Expr>,
    pub(super) hints: Vec<Hint>,
    /// The first and last turns of loops, and what an xor's sides must become, which are as plain as any name.
    ends: Vec<Expr>,
    /// The variable of the nimber to reach, after which the hints come.
    target: usize,
    /// Whether the moves test subsets of bits, and whether they test exponents.
    has_subsets: bool,
    has_exponents: bool,
}

/// Each expression, and then its parts.
fn parts(mut exprs: Vec<&Expr>) -> Vec<&Expr> {
    let mut next = 0;
    while let Some(&expr) = exprs.get(next) {
        exprs.extend(expr.operands().into_iter().filter(|inner| !inner.mentions(&Expr::Item(0))));
        next += 1;
    }
    exprs
}

impl Atoms {
    pub(super) fn of(game: &Game, goal: Goal) -> Self {
        let (model, target) = (game.claim.model, game.claim.model.arguments.len());
        let (v, with) =
            (Expr::Var(target), |op, a: &Expr, b| Expr::binary(op, a.clone(), Expr::Int(b)));
        let tests = model.moves.iter().flat_map(|it| it.region.conditions()).collect_vec();
        let has = |is_it: fn(&Expr) -> bool| tests.iter().any(|test| test.has(&is_it));
        let mut own = Atoms {
            has_subsets: has(|it| matches!(it, Expr::Binary(Binary::BitAnd | Binary::BitOr, ..))),
            has_exponents: has(|it| matches!(it, Expr::Fold(_))),
            atoms: vec![Expr::Int(1), Expr::Int(0)],
            hints: Vec::new(),
            ends: Vec::new(),
            target,
        };
        own.atoms.extend((0..target + usize::from(goal == Goal::Nimber)).map(Expr::Var));
        let is_own = |part: &&Expr| {
            !part.has(&|inner| {
                matches!(inner, Expr::Recur(_)) || matches!(inner, Expr::Var(var) if *var >= target)
            })
        };
        let counters = model.moves.iter().flat_map(|family| family.region.counters());
        let ends = counters.flat_map(|counter| counter.high.iter().chain([&counter.low]));
        let ends = ends.collect_vec();
        own.ends = ends.iter().copied().cloned().collect();
        let parts_of_both = parts([&game.law].into_iter().chain(ends).collect());
        // What a lesser value may be of a count of factors.
        let mut counts = vec![Expr::Int(2)];
        if goal == Goal::Nimber {
            counts = vec![v.clone(), with(Binary::Sub, &v, 1), with(Binary::Add, &v, 1)];
            counts.extend([with(Binary::Mul, &v, 2), Expr::Int(2)]);
            counts.extend(
                Some(&game.law)
                    .filter(is_own)
                    .map(|law| Expr::binary(Binary::Sub, law.clone(), v.clone())),
            );
        }
        let own_parts = parts(vec![&game.law]).into_iter().filter(is_own).collect_vec();
        let zeros =
            own_parts.iter().filter(|part| matches!(part, Expr::Unary(Unary::TrailingZeros, _)));
        own.atoms.extend(zeros.copied().cloned());
        if let (Expr::Binary(Binary::Xor, a, b), Goal::Nimber) = (&game.law, goal) {
            for (side, other) in [(a, b), (b, a)] {
                let lowered = Expr::binary(Binary::Xor, v.clone(), (**other).clone());
                let fall = Expr::binary(Binary::Sub, (**side).clone(), lowered.clone());
                own.ends.extend([lowered.clone(), fall.clone()]);
                own.atoms.extend([lowered, fall].into_iter().filter(|_| is_own(&&game.law)));
            }
        }
        for part in own_parts {
            own.suggest(part, goal, &counts);
        }
        own.atoms.extend(parts_of_both.into_iter().filter(is_own).cloned());
        own.atoms.extend([Expr::Int(2), Expr::Int(3)]);
        own.atoms
            .extend((goal == Goal::Nimber).then(|| Expr::binary(Binary::Pow, Expr::Int(2), v)));
        own
    }

    /// Adds the divisors that change one part of the law in a known way.
    fn suggest(&mut self, part: &Expr, goal: Goal, counts: &[Expr]) {
        let (v, unary) = (Expr::Var(self.target), |op, x: &Expr| Expr::unary(op, x.clone()));
        let power = |base: &Expr, exponent: &Expr| {
            Expr::binary(Binary::Pow, base.clone(), exponent.clone())
        };
        let odd_part = |x: &Expr| Expr::binary(Binary::Div, x.clone(), unary(Unary::Lowbit, x));
        let residues = |modulus: &Expr| Expr::binary(Binary::Mod, Expr::Var(0), modulus.clone());
        match part {
            Expr::Unary(Unary::Popcount, x) if self.has_subsets => {
                counts.iter().for_each(|count| drop(self.hint(Function::LowBits, &[x, count])));
            }
            Expr::Unary(Unary::Divisors, x) => {
                self.hint(Function::Kernel(residues(&Expr::Int(2))), &[x]);
            }
            Expr::Unary(Unary::Isqrt, x) if self.has_exponents => {
                self.hint(Function::Kernel(residues(&Expr::Int(2))), &[x]);
            }
            Expr::Unary(Unary::TrailingZeros | Unary::Lowbit | Unary::Popcount, x) => {
                self.atoms.extend([unary(Unary::Lowbit, x), odd_part(x)]);
                self.atoms.extend(counts.iter().take(3).map(|count| power(&Expr::Int(2), count)));
            }
            Expr::Binary(Binary::Valuation, _, base) => {
                self.atoms.extend(
                    [part].into_iter().chain(counts.iter().take(3)).map(|count| power(base, count)),
                );
            }
            Expr::Unary(Unary::PrimesUpTo, _) if goal == Goal::Nimber => {
                counts.iter().take(3).for_each(|count| drop(self.hint(Function::Prime, &[count])));
            }
            Expr::Unary(Unary::PrimeFactors | Unary::IsPrime | Unary::LeastPrime, x) => {
                self.atoms.extend([
                    unary(Unary::LeastPrime, x),
                    unary(Unary::Lowbit, x),
                    odd_part(x),
                ]);
                let has_twos = self.atoms.contains(&unary(Unary::TrailingZeros, x));
                for (x, count) in iproduct!(
                    [(**x).clone()].into_iter().chain(has_twos.then(|| odd_part(x))),
                    counts
                ) {
                    self.hint(Function::Part, &[&x, count]);
                }
            }
            Expr::Unary(Unary::DistinctPrimes | Unary::GreatestPrime, x) => {
                self.suggest_prime(x, unary(Unary::LeastPrime, x))
            }
            Expr::Fold(fold) => match total_of_exponents(fold) {
                Some((Function::Total(Gather::Xor, term), x)) => {
                    let v = if goal == Goal::Nimber { v } else { Expr::Int(0) };
                    let prime = self.hint(Function::Pivot(term.clone()), &[x, &v]);
                    let lowered = self.hint(Function::Lowered(term.clone()), &[x, &v]);
                    let exponent = Expr::binary(Binary::Valuation, x.clone(), prime.clone());
                    let fall = Expr::binary(Binary::Sub, term.substitute(&[exponent]), lowered);
                    self.atoms.extend([power(&prime, &fall), fall]);
                    self.suggest_prime(x, prime);
                }
                Some((Function::Count, x)) => {
                    self.suggest(&unary(Unary::PrimeFactors, x), goal, counts)
                }
                Some((Function::Total(_, term), x)) => {
                    self.suggest_prime(x, unary(Unary::LeastPrime, x));
                    for part in parts(vec![&term]) {
                        if let Expr::Binary(Binary::Mod, _, modulus) = part {
                            self.hint(Function::Kernel(residues(modulus)), &[x]);
                        }
                    }
                }
                _ => {}
            },
            _ => {}
        }
    }

    fn suggest_prime(&mut self, x: &Expr, prime: Expr) {
        let exponent = Expr::binary(Binary::Valuation, x.clone(), prime.clone());
        let power = Expr::binary(Binary::Pow, prime.clone(), exponent.clone());
        self.atoms.extend([prime, exponent, power]);
    }

    fn hint(&mut self, function: Function, operands: &[&Expr]) -> Expr {
        let hint = (function, operands.iter().copied().cloned().collect());
        let place = self.hints.iter().position(|known| *known == hint).unwrap_or(self.hints.len());
        self.hints.extend((place == self.hints.len()).then_some(hint));
        self.atoms.push_mut(Expr::Var(self.target + 1 + place)).clone()
    }

    pub(super) fn size(&self, term: &Expr) -> usize {
        match term {
            Expr::Var(var) if *var > self.target => HINT_SIZE,
            _ if self.ends.contains(term) => 1,
            _ => 1 + term.operands().into_iter().map(|inner| self.size(inner)).sum::<usize>(),
        }
    }

    /// Terms that differ at the examples, the smallest first. `more` are further atoms, with their parts.
    pub(super) fn terms(
        &self,
        more: &[Expr],
        level: usize,
        examples: &[Example],
        budget: &Budget,
    ) -> Step<Vec<Term>> {
        let mut seen = FxHashSet::default();
        let valued = |atom: &Expr| {
            (
                atom.clone(),
                examples.iter().map(|it| atom.value(&it.vars).unwrap_or(-1)).collect_vec(),
            )
        };
        let (first, rest) = self.atoms.split_at(2);
        let has_primes = rest.iter().any(|atom| matches!(atom, Expr::Unary(Unary::LeastPrime, _)));
        let primes = more
            .iter()
            .filter(|_| has_primes)
            .map(|end| Expr::unary(Unary::LeastPrime, end.clone()))
            .collect_vec();
        let atoms = first
            .iter()
            .chain(parts(more.iter().collect()))
            .chain(&primes)
            .chain(rest)
            .unique()
            .map(valued);
        let mut terms = atoms
            .filter(|(_, values)| seen.insert(values.clone()))
            .take(MOST_ATOMS[level])
            .collect_vec();
        terms.sort_by_key(|(atom, _)| self.size(atom));
        budget.spend(TERM_WORK * (30 * self.atoms.len() * examples.len()) as u64)?;
        let (atoms, mut last) = (0..terms.len(), 0..terms.len());
        for depth in 0..level {
            budget.spend(TERM_WORK * (5 * last.len() * atoms.len() * examples.len()) as u64)?;
            let operators = &[Binary::Sub, Binary::Add, Binary::Mul, Binary::Div][..4 - depth];
            let pairs = iproduct!(last.clone(), atoms.clone(), operators.iter().copied());
            for (a, b, op) in pairs.chain(iproduct!(atoms.clone(), last.clone(), [Binary::Sub])) {
                let apply = |(a, b): (&i64, &i64)| match op {
                    Binary::Sub => a.saturating_sub(*b),
                    Binary::Add => a.saturating_add(*b),
                    Binary::Mul => a.saturating_mul(*b),
                    _ => {
                        if *b > 0 {
                            a.div_euclid(*b)
                        } else {
                            -1
                        }
                    }
                };
                let values = terms[a].1.iter().zip(&terms[b].1).map(apply).collect_vec();
                if seen.insert(values.clone()) {
                    terms.push((Expr::binary(op, terms[a].0.clone(), terms[b].0.clone()), values));
                }
            }
            last = last.end..terms.len();
        }
        Ok(terms)
    }
}
