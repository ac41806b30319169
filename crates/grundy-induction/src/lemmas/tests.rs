//! Every lemma and every encoding, by brute force.

use std::collections::BTreeSet;

use grundy_core::{Rng, fingerprint};
use grundy_model::expr::{Binary, Expr, Unary};
use grundy_model::{Argument, ArgumentKind};
use itertools::Itertools;

use super::*;

/// Random expressions seldom have the terms that some lemmas need side by side.
const TOGETHER: &[&str] = &[
    "trailing_zeros(a) + trailing_zeros(b) + trailing_zeros(a + b) + valuation(a, 6) + valuation(b, 6) + valuation(a + b, 6)",
    "a % b + count_prime_factors(a - b) + count_prime_factors(a - a // b) + count_prime_factors(a - b * c) + (a & -a)",
    "a % b + b % c + a % c + least_prime_factor(a) + greatest_prime_factor(a) + valuation(a, c)",
    "gcd(a, b) % c + a % c + (a - b) % c + least_prime_factor(a + b) + least_prime_factor(b) + valuation(a, 4)",
    "count_primes_to(a) + count_primes_to(least_prime_factor(b)) + a.bit_count() + b.bit_length() + digit_count(a, c)",
    "xor(x % 3 for x in exponents(a)) + a % b + a % (b * b) + a % b ** c",
    "xor(x for x in exponents(a)) + a % b + sum(x // 2 for x in exponents(a)) + count_distinct_primes(a // b)",
    "a // b + (a - b ** c) // b % (b + 1) + b ** (c + 1) + trailing_zeros(a) + valuation(a, b) + a % 3",
    "(a * a - a * b - b * b < 0) + (a * a == 2 * b * b) + (a * a == 4 * b * b) + a * b * c + isqrt(a) + a // b",
    "a // b + (a - 3 * b) // b + a // (b * c) + a // (c + 1) + (a + 2 * c + 2) // (c + 1)",
    "(a ^ b) + (a ^ b ^ c) + (b ^ c) + (a & (a - 1)) + count_prime_factors(6 * a) + count_prime_factors(b * c)",
    "(a ^ b) + (c ^ a) + (c ^ b) + (a & b) + (a & ~c) + (b | c) + a.bit_count() + b.bit_count()",
    "gcd(a, b) + gcd(a // c, b // c)",
    "count_divisors(a) + isqrt(a) + a % b + any(x > 1 for x in exponents(b)) + greatest(x % 3 for x in exponents(a))",
];

fn random_expr(random: &mut Rng, depth: u32) -> Expr {
    let (a, b) = match depth {
        0 if random.u8(..3) == 0 => return Expr::Int(random.i64(-2..5)),
        0 => return Expr::Var(random.usize(..3)),
        _ => (random_expr(random, depth - 1), random_expr(random, depth - 1)),
    };
    match random.u8(..13) {
        0..4 => Expr::unary(Unary::ALL[random.usize(..Unary::ALL.len())], a),
        4 => Expr::choice(Expr::binary(Binary::Less, a.clone(), b.clone()), b, a),
        5 => Expr::Pick([3, 0, 2].into(), Box::new(a)),
        _ => Expr::binary(Binary::ALL[random.usize(..Binary::ALL.len())], a, b),
    }
}

/// Small ints, of which the later ones often divide the first.
fn random_vars(random: &mut Rng) -> Vec<i64> {
    let [b, c] =
        [17, 6].map(|end| if random.u8(..6) == 0 { random.i64(-4..2) } else { random.i64(1..end) });
    let power = b.pow(random.u32(..4)).clamp(-300, 300);
    vec![
        [random.i64(-4..40), power * random.i64(1..9), b * c * random.i64(1..5)][random.usize(..3)],
        b,
        c,
    ]
}

/// The value of each unknown after the first ones. One that is undefined is anything that depends on
/// its operands alone.
fn complete(symbols: &[Symbol], mut point: Vec<i64>, seed: u64) -> Option<Vec<i64>> {
    for symbol in &symbols[point.len()..] {
        let at = |poly: &Poly| i16::try_from(poly.at(&point)).ok().map(i64::from);
        let value = match symbol {
            Symbol::Free => 0,
            Symbol::Choice(test, then, otherwise) => {
                at(if test.holds(&point) { then } else { otherwise })?
            }
            Symbol::Apply(function, operands) => {
                let operands: Vec<i64> = operands.iter().map(at).collect::<Option<_>>()?;
                match (function, &operands[..], function.value(&operands)) {
                    (.., Some(value)) => value,
                    // It is how the lowest bit of a negative number is spelt.
                    (Function::Valuation, &[x, 2], _) => x.trailing_zeros().into(),
                    (Function::Power, &[_, exponent], _) if exponent >= 0 => return None,
                    _ => (fingerprint((seed, operands)) % 12) as i64 - 3,
                }
            }
        };
        point.push(i16::try_from(value).ok()?.into());
    }
    Some(point)
}

/// Gives the lemmas that rule out some wrong value.
fn check(
    expr: &Expr,
    hints: &[Function],
    points: usize,
    random: &mut Rng,
) -> Step<BTreeSet<Lemma>> {
    let (mut encoding, mut telling) = (Encoding::default(), BTreeSet::new());
    let vars = [encoding.free(), encoding.free(), encoding.free()];
    let (int, truth) = (encoding.int(expr, &vars)?, encoding.truth(expr, &vars)?);
    for hint in hints {
        let operands: &[&Poly] = match hint {
            Function::Prime => &[&vars[2]],
            Function::Kernel(_) => &[&vars[0]],
            _ => &[&vars[0], &vars[2]],
        };
        encoding.apply(hint.clone(), operands)?;
    }
    let mut plain = encoding.clone();
    let both = [(plain.facts()?, plain), (encoding.all_facts(&truth)?, encoding)];
    for ((facts, encoding), _) in both.iter().cartesian_product(0..points) {
        let vars = random_vars(random);
        let Some(mut point) = complete(&encoding.symbols, vars.clone(), random.u64(..)) else {
            continue;
        };
        for (lemma, fact) in facts {
            assert!(fact.holds(&point), "{lemma:?} in {expr:?} at {vars:?}: {fact:?}");
        }
        if let Some(value) = expr.value(&vars) {
            let encoded = (int.at(&point), truth.holds(&point));
            assert_eq!(encoded, (value.into(), value != 0), "{expr:?} at {vars:?}");
        }
        let wrong = random.usize(..point.len());
        point[wrong] = [point[wrong] + 1, point[wrong] - 1, 0][random.usize(..3)];
        // These hold of the products of any values, so they need only have been made.
        let of_products = [Lemma::Multiples, Lemma::Monotony, Lemma::Signs, Lemma::Irrational];
        let tells =
            |(lemma, fact): &&(_, Formula)| of_products.contains(lemma) || !fact.holds(&point);
        telling.extend(facts.iter().filter(tells).map(|(lemma, _)| lemma));
    }
    Ok(telling)
}

#[test]
fn every_lemma_holds_and_every_encoding_has_the_value_of_its_expression() {
    let (random, mut telling) = (&mut Rng::with_seed(0), BTreeSet::new());
    for depth in (1..=3).cycle().take(1200) {
        telling.extend(check(&random_expr(random, depth), &[], 12, random).unwrap_or_default());
    }
    let arguments = ["a", "b", "c"].map(|name| Argument::new(name, ArgumentKind::Int));
    let thirds = Expr::binary(Binary::Mod, Expr::Var(0), Expr::Int(3));
    for (place, text) in TOGETHER.iter().enumerate() {
        let hints = match place {
            2 => vec![Function::Part],
            4 => vec![Function::Prime],
            5 => vec![Function::Pivot(thirds.clone())],
            6 => vec![Function::Pivot(Expr::Var(0))],
            11 => vec![Function::LowBits],
            13 => vec![Function::Kernel(thirds.clone())],
            _ => Vec::new(),
        };
        let expr = grundy_symbolic::read_law(text, &arguments, &[]).expect(text);
        telling.extend(check(&expr, &hints, 200, random).ok().expect(text));
    }
    assert_eq!(Vec::from_iter(telling), Lemma::ALL);
}
