//! The moves of a proof's strategy.

use std::sync::Arc;

use grundy_core::Budget;
use grundy_model::{Argument, ArgumentKind, Span};
use grundy_rules::Module;
use num_bigint::BigInt;

use crate::{Claim, Strategy, prove};

fn strategy(rules: &str, law: &str) -> Strategy {
    let budget = Budget::unlimited();
    let module = Arc::new(Module::load("test.py", rules, &[], &budget, None).unwrap());
    let model = &grundy_symbolic::model(&module, false, None, &budget).unwrap();
    let law =
        grundy_symbolic::read_law(law, &[Argument::new("n", ArgumentKind::Int)], &[]).ok().unwrap();
    let claim =
        Claim { model, law, is_of_nimbers: true, is_misere: false, spans: vec![Span::from(0)] };
    prove(&claim, &budget).unwrap().unwrap().1.unwrap()
}

#[test]
fn a_strategy_reaches_each_lesser_nimber_at_any_size() {
    let rules = "def moves(n):\n return [n - d for d in range(1, n) if n % d == 0]";
    let (strategy, heap) = (strategy(rules, "trailing_zeros(n)"), BigInt::from(77) << 300_u32);
    for target in 0..300_u32 {
        let moves = strategy.moves(std::slice::from_ref(&heap), Some(&(300 ^ target).into()));
        let left: &BigInt = &moves[0][0][0];
        assert_eq!(
            (left.trailing_zeros(), &heap % (&heap - left)),
            (Some(target.into()), BigInt::ZERO)
        );
    }
    assert!(strategy.moves(&[-8], None).is_empty());
}

#[test]
fn a_strategy_works_out_its_hints() {
    let rules =
        "from math import gcd\ndef moves(n):\n return [m for m in range(n) if gcd(n, m) == 1]";
    let law = "1 if n == 1 else n % 2 * count_primes_to(least_prime_factor(n))";
    // 1009 is the 169th prime, and 541 the 100th.
    let moves = strategy(rules, law).moves(&[1009 * 1_000_003], Some(&(169 ^ 100)));
    assert_eq!(moves[0], [[541]]);
}
