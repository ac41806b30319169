//! The operations that linear arithmetic knows only by their lemmas, and what each means.

use grundy_model::expr::{Binary, Expr, Gather, Number, Seq, Unary, factors};
use itertools::Itertools;

/// No prime is sought further along than this.
const MOST_PRIMES: i64 = 1 << 26;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Function {
    Quotient,
    Root,
    Gcd,
    Xor,
    And,
    /// Of a base and an exponent.
    Power,
    /// Of a number and a base, as is the next.
    Valuation,
    Digits,
    Popcount,
    /// Of prime factors, with multiplicity.
    Count,
    LeastPrime,
    GreatestPrime,
    PrimesUpTo,
    /// How many there are.
    Divisors,
    /// The sum, the xor or the greatest of a term of each exponent. The term is [natural](is_natural).
    Total(Gather, Expr),
    /// The law's own value.
    Call,
    /// The rest only name what a strategy needs. Of x and k: the product of the k least prime factors.
    Part,
    /// Of k: the k-th prime.
    Prime,
    /// Of x and v: the least prime whose term must fall for the xor of the terms to become v.
    Pivot(Expr),
    /// What that term must become.
    Lowered(Expr),
    /// Of x: the least prime whose term is not 0.
    Support(Expr),
    /// Of x: its divisor in which each exponent is the term of x's, where that is no greater.
    Kernel(Expr),
    /// Of x and k: the k lowest 1 bits of x.
    LowBits,
}

/// Whether a term of `Var(0)` has a value that is not negative wherever that is not.
pub(crate) fn is_natural(term: &Expr) -> bool {
    use Binary::{Add, BitAnd, Div, Max, Min, Mod, Mul, Xor};
    match term {
        Expr::Int(0..) | Expr::Var(0) => true,
        Expr::Binary(Div | Mod, a, b) => is_natural(a) && matches!(**b, Expr::Int(1..)),
        Expr::Binary(Add | Mul | Min | Max | Xor | BitAnd, ..)
        | Expr::Unary(Unary::TrailingZeros | Unary::BitLength | Unary::PrimeFactors, _)
        | Expr::If(_) => term.operands().into_iter().all(is_natural),
        _ => term.is_truth() && term.operands().into_iter().all(is_natural),
    }
}

impl Function {
    /// `None` where it is not defined, or is too large to work out.
    pub(crate) fn value<N: Number>(&self, at: &[N]) -> Option<N> {
        let (unary, binary) = (|op| N::unary(op, &at[0]), |op| N::binary(op, &at[0], &at[1]));
        match self {
            Self::Quotient => binary(Binary::Div),
            Self::Root => unary(Unary::Isqrt),
            Self::Gcd => binary(Binary::Gcd),
            Self::Xor => binary(Binary::Xor),
            Self::And => binary(Binary::BitAnd),
            Self::Divisors => unary(Unary::Divisors),
            Self::Power => binary(Binary::Pow),
            Self::Valuation => binary(Binary::Valuation),
            Self::Digits => binary(Binary::DigitCount),
            Self::Popcount => unary(Unary::Popcount),
            Self::Count => unary(Unary::PrimeFactors),
            Self::LeastPrime => unary(Unary::LeastPrime),
            Self::GreatestPrime => unary(Unary::GreatestPrime),
            Self::PrimesUpTo => unary(Unary::PrimesUpTo),
            Self::Total(gather, term) => {
                let exponents = Seq::Exponents(Expr::Var(0).into());
                exponents.each(term.substitute(&[Expr::Item(0)])).reduce(*gather).value(at)
            }
            Self::Call => None,
            Self::Part => {
                let (primes, count) = (primes_of(&at[0])?, usize::try_from(at[1].small()?).ok()?);
                let all = primes.iter().flat_map(|(prime, times)| vec![prime; *times as usize]);
                let least = all.collect_vec();
                let times = |product, prime| N::binary(Binary::Mul, &product, prime);
                least.get(..count)?.iter().copied().try_fold(N::from(1), times)
            }
            Self::Prime => nth_prime(at[0].small()?).map(N::from),
            Self::Pivot(term) => pivot(term, at).map(|(prime, _)| prime),
            Self::Lowered(term) => pivot(term, at).map(|(_, lowered)| lowered.into()),
            Self::Support(term) => {
                let mut primes = primes_of(&at[0])?.into_iter();
                primes.find(|&(_, exponent)| term.value(&[exponent]) != Some(0)).map(|it| it.0)
            }
            Self::Kernel(term) => {
                primes_of(&at[0])?.iter().try_fold(1.into(), |all, (prime, own)| {
                    let exponent = term.value(&[*own])?.min(*own).into();
                    N::binary(Binary::Mul, &all, &N::binary(Binary::Pow, prime, &exponent)?)
                })
            }
            Self::LowBits => {
                let count =
                    at[1].small().filter(|_| unary(Unary::Popcount) >= Some(at[1].clone()))?;
                let without_lowest =
                    |rest: N, _| N::binary(Binary::Sub, &rest, &N::unary(Unary::Lowbit, &rest)?);
                N::binary(Binary::Sub, &at[0], &(0..count).try_fold(at[0].clone(), without_lowest)?)
            }
        }
    }
}

/// Ascending, each with its exponent.
fn primes_of<N: Number>(number: &N) -> Option<Vec<(N, i64)>> {
    let primes = factors(number.big().try_into().ok()?)?;
    let own = |(prime, exponent): (u128, usize)| {
        let position = grundy_core::Position::from(num_bigint::BigInt::from(prime));
        Some((N::of(&position)?, exponent as i64))
    };
    primes.into_iter().map(own).collect()
}

fn nth_prime(place: i64) -> Option<i64> {
    let count = |end: i64| match i64::unary(Unary::PrimesUpTo, &end) {
        None => num_bigint::BigInt::unary(Unary::PrimesUpTo, &end.into())?.small(),
        count => count,
    };
    (1..=MOST_PRIMES).contains(&place).then_some(())?;
    // The k-th prime is below 32 k for every k that is taken.
    let (mut few, mut enough) = (1, 32 * place);
    while enough - few > 1 {
        let middle = few.midpoint(enough);
        *(if count(middle)? < place { &mut few } else { &mut enough }) = middle;
    }
    Some(enough)
}

fn pivot<N: Number>(term: &Expr, at: &[N]) -> Option<(N, i64)> {
    let own = |(prime, exponent)| Some((prime, term.value(&[exponent])?));
    let terms: Vec<(N, i64)> = primes_of(&at[0])?.into_iter().map(own).collect::<Option<_>>()?;
    let change = terms.iter().fold(at[1].small()?, |all, (_, term)| all ^ term);
    let (prime, term) = terms.into_iter().find(|(_, term)| term ^ change < *term)?;
    Some((prime, term ^ change))
}
