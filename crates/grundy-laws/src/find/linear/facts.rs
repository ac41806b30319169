//! Linear facts of a position: equations, inequalities, residues and rounded ratios.

use itertools::{Itertools, iproduct};
use num_integer::Integer;

use crate::expr::{Binary, Expr};

/// The largest constant of an equation or an inequality, modulus, and term of a ratio.
const MOST_OFFSET: i64 = 6;
const MOST_MODULUS: i64 = 13;
const MOST_RATIO: i64 = 12;
/// So many arguments may stand in one sum.
const MOST_SUMMED: usize = 4;

#[derive(Clone, Debug)]
pub(super) enum Fact {
    /// Of the arguments times these signs, added.
    Sum(Vec<i64>, Relation),
    /// One argument is `(times * other + offset) // divisor`.
    Ratio { own: usize, other: usize, times: i64, offset: i64, divisor: i64 },
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Relation {
    Is(i64),
    AtMost(i64),
    AtLeast(i64),
    Leaves { remainder: i64, modulus: i64 },
}

fn total(signs: &[i64], at: &[i64]) -> i64 {
    signs.iter().zip(at).fold(0, |total, (sign, int)| total.wrapping_add(sign.wrapping_mul(*int)))
}

impl Fact {
    /// Those that are true of a position.
    pub(super) fn all_of(at: &[i64], constants: &[i64]) -> Vec<Self> {
        let mut facts = Vec::new();
        if at.iter().any(|int| int.unsigned_abs() >> 40 != 0) {
            return facts;
        }
        let named = constants
            .iter()
            .filter(|n| (MOST_MODULUS..1000).contains(*n))
            .take(3)
            .flat_map(|&n| [n, n + 1]);
        let moduli = (2..=MOST_MODULUS).chain(named).unique().collect_vec();
        for signs in std::iter::repeat_n([0, 1, -1], at.len()).multi_cartesian_product() {
            let (sum, count) = (total(&signs, at), signs.iter().filter(|&&sign| sign != 0).count());
            if signs.iter().find(|&&sign| sign != 0) != Some(&1) || count > MOST_SUMMED {
                continue;
            }
            let reach = if count <= 2 { MOST_OFFSET } else { 1 };
            let bounds = (-reach..=reach).flat_map(|bound| {
                [Relation::Is(bound), Relation::AtMost(bound), Relation::AtLeast(bound)]
            });
            let moduli = moduli.iter().filter(|&&modulus| count <= 2 || modulus <= 4);
            let residues = moduli
                .map(|&modulus| Relation::Leaves { remainder: sum.mod_floor(&modulus), modulus });
            facts.extend(bounds.chain(residues).map(|relation| Self::Sum(signs.clone(), relation)));
        }
        let ratios = iproduct!(1..=MOST_RATIO, 1..=MOST_RATIO)
            .filter(|(times, divisor)| times.gcd(divisor) == 1 && times != divisor);
        for ((own, other), (times, divisor)) in
            iproduct!(0..at.len(), 0..at.len()).cartesian_product(ratios)
        {
            let least = at[own] * divisor - at[other] * times;
            let offsets = (least..least + divisor)
                .filter(|offset| own != other && offset.abs() <= MOST_OFFSET.max(divisor));
            facts.extend(offsets.map(|offset| Self::Ratio { own, other, times, offset, divisor }));
        }
        facts.retain(|fact| fact.holds(at));
        facts
    }

    #[inline]
    pub(super) fn holds(&self, at: &[i64]) -> bool {
        match *self {
            Self::Sum(ref signs, relation) => match (relation, total(signs, at)) {
                (Relation::Is(bound), sum) => sum == bound,
                (Relation::AtMost(bound), sum) => sum <= bound,
                (Relation::AtLeast(bound), sum) => sum >= bound,
                (Relation::Leaves { remainder, modulus }, sum) => {
                    sum.rem_euclid(modulus) == remainder
                }
            },
            Self::Ratio { own, other, times, offset, divisor } => {
                let rest = total(&[times, -divisor], &[at[other], at[own]]).wrapping_add(offset);
                (0..divisor).contains(&rest)
            }
        }
    }

    /// Of two facts that do as well, the cheaper is likelier to hold further out.
    pub(super) fn cost(&self) -> usize {
        let size = |number: i64| number.unsigned_abs().min(MOST_RATIO as u64) as usize;
        match *self {
            Self::Sum(ref signs, relation) => {
                let own = match relation {
                    Relation::Is(bound) => 2 * size(bound),
                    Relation::AtMost(bound) | Relation::AtLeast(bound) => 1 + 2 * size(bound),
                    Relation::Leaves { modulus, .. } => 1 + size(modulus) / 2,
                };
                own + 2 * signs.iter().filter(|&&sign| sign != 0).count()
            }
            Self::Ratio { times, offset, divisor, .. } => {
                4 + size(times) / 3 + size(divisor) + size(offset).div_ceil(2)
            }
        }
    }

    pub(super) fn expr(&self) -> Expr {
        let by = |op, a, b: i64| Expr::binary(op, a, Expr::Int(b));
        let plus = |a: Option<Expr>, offset: i64| match (a, offset) {
            (None, _) => Expr::Int(offset),
            (Some(a), 0) => a,
            (Some(a), _) => by(if offset > 0 { Binary::Add } else { Binary::Sub }, a, offset.abs()),
        };
        match *self {
            Self::Sum(ref signs, relation) => {
                let side = |sign| {
                    signs
                        .iter()
                        .positions(|&own| own == sign)
                        .map(Expr::Var)
                        .reduce(|a, b| Expr::binary(Binary::Add, a, b))
                };
                let (left, right) = (plus(side(1), 0), side(-1));
                match relation {
                    Relation::Is(bound) => Expr::binary(Binary::Equal, left, plus(right, bound)),
                    Relation::AtMost(bound) => {
                        Expr::binary(Binary::AtMost, left, plus(right, bound))
                    }
                    Relation::AtLeast(bound) => {
                        Expr::binary(Binary::AtMost, plus(right, bound), left)
                    }
                    Relation::Leaves { remainder, modulus } => {
                        let sum = right
                            .into_iter()
                            .fold(left, |left, right| Expr::binary(Binary::Sub, left, right));
                        by(Binary::Equal, by(Binary::Mod, sum, modulus), remainder)
                    }
                }
            }
            Self::Ratio { own, other, times, offset, divisor } => {
                let product = if times == 1 {
                    Expr::Var(other)
                } else {
                    Expr::binary(Binary::Mul, Expr::Int(times), Expr::Var(other))
                };
                let sum = plus(Some(product), offset);
                Expr::binary(
                    Binary::Equal,
                    Expr::Var(own),
                    if divisor == 1 { sum } else { by(Binary::Div, sum, divisor) },
                )
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fact_says_what_its_expression_does() {
        let random = &mut grundy_core::Rng::with_seed(1);
        let mut draw = || [(); 3].map(|()| random.i64(-2..14));
        let (facts, mut held) = (Fact::all_of(&[3, 7, 10], &[20]), 0);
        for (fact, at) in facts.iter().flat_map(|fact| [(); 8].map(|()| (fact, draw()))) {
            assert_eq!(
                fact.expr().value(&at),
                Some(i64::from(fact.holds(&at))),
                "{fact:?} at {at:?}"
            );
            held += usize::from(fact.holds(&at));
        }
        assert!(held > facts.len());
    }
}
