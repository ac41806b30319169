//! Closed forms of loops that look for a divisor, or divide one out.
//!
//! Trial division stops at the least prime factor, and repeated division at a valuation. A loop that
//! divides each number out in turn holds, when it comes to p, the *rough part*: the product of the
//! prime factors from p up. No operator gives that, so each test of it is rewritten as one of the
//! whole number, and a model in which one is left is refused. It is one of three *placeholders*, each an
//! [`Expr::Recur`] with a number of operands of its own. Rules make no such term themselves.

use grundy_model::expr::{Binary, Expr, Gather, Seq, Unary};
use grundy_model::model::Counter;
use itertools::Itertools;

use super::algebra::{
    FALSE, TRUE, add, and, at, binary, choice, less, mentions, mul, not, or, sub, unary,
};

const TWO: Expr = Expr::Int(2);

/// A closed form, and what must hold for it to be right.
pub(super) type Presumed = (Expr, Expr);

fn at_most(a: Expr, b: Expr) -> Expr {
    binary(Binary::AtMost, a, b)
}

/// The x and d of `x % d == 0`.
pub(super) fn division(test: &Expr) -> Option<(&Expr, &Expr)> {
    let Expr::Binary(Binary::Equal, a, b) = test else { return None };
    match (&**a, &**b) {
        (Expr::Binary(Binary::Mod, x, d), Expr::Int(0))
        | (Expr::Int(0), Expr::Binary(Binary::Mod, x, d)) => Some((x, d)),
        _ => None,
    }
}

/// If `d` runs through 2, 3, 4, ... or 3, 5, 7, ...: its first value and its step, and that it then
/// meets each prime factor of x.
fn trial(d: &Expr, x: &Expr, counter: &Counter) -> Option<(Expr, Expr, Expr)> {
    let turns = sub(Expr::Var(counter.var), counter.low.clone());
    let is_odd = binary(Binary::Mod, x.clone(), TWO).truth();
    [(TWO, TRUE, TRUE), (Expr::Int(3), TWO, is_odd)].into_iter().find(|(first, step, _)| {
        sub(d.clone(), add(first.clone(), mul(step.clone(), turns.clone()))) == FALSE
    })
}

/// The first turn at which a test holds, if it is a trial division.
pub(super) fn first_turn(test: &Expr, counter: &Counter) -> Option<Presumed> {
    let (x, d) = division(test).filter(|(x, _)| !mentions(x, counter.var))?;
    let (first, step, meets_all) = trial(d, x, counter)?;
    let turns = binary(Binary::Div, sub(unary(Unary::LeastPrime, x.clone()), first), step);
    Some((add(counter.low.clone(), turns), and(less(TRUE, x.clone()), meets_all)))
}

/// If a test is that a fixed power of a trial divisor divides x: that some prime's does, the test
/// that the power is at most x, and what must hold for the trials to meet each prime.
pub(super) fn power_trial(test: &Expr, counter: &Counter) -> Option<[Expr; 3]> {
    fn factors(expr: &Expr) -> Vec<&Expr> {
        match expr {
            Expr::Binary(Binary::Mul, a, b) => [factors(a), factors(b)].concat(),
            Expr::Binary(Binary::Pow, a, b) if let Expr::Int(times @ 2..=4) = **b => {
                vec![a; times as usize]
            }
            _ => vec![expr],
        }
    }
    let (x, power) = division(test).filter(|(x, _)| !mentions(x, counter.var))?;
    let all = factors(power);
    let d = all.iter().all_equal_value().ok().filter(|_| all.len() > 1)?;
    let (.., meets_all) = trial(d, x, counter)?;
    let is_high = Expr::binary(Binary::AtMost, Expr::Int(all.len() as i64), Expr::Item(0));
    let count = Seq::Exponents(x.clone().into()).each(is_high).reduce(Gather::Sum);
    Some([
        Expr::binary(Binary::Less, FALSE, count),
        at_most(power.clone(), x.clone()),
        and(less(FALSE, x.clone()), meets_all),
    ])
}

/// Its base and its exponent.
fn power(expr: &Expr) -> Option<(&Expr, Expr)> {
    match expr {
        Expr::Binary(Binary::Pow, base, exponent) => Some((base, (**exponent).clone())),
        Expr::Binary(Binary::Mul, a, b) => power(b)
            .filter(|(base, _)| *base == &**a)
            .map(|(base, exponent)| (base, add(exponent, TRUE))),
        _ => None,
    }
}

/// A bound on the counter that first fails when this test does, if it is about divisors.
pub(super) fn bound(test: &Expr, counter: &Counter) -> Option<Presumed> {
    if let Some((turn, needs)) = first_turn(&not(test.clone()), counter) {
        return Some((less(Expr::Var(counter.var), turn), needs));
    }
    let (x, base, exponent) = match division(test)? {
        (Expr::Binary(Binary::Div, x, by), d)
            if let Some((base, exponent)) = power(by)
                && base == d
                && at(&exponent, counter.var, &counter.low) == FALSE
                && sub(exponent.clone(), sub(Expr::Var(counter.var), counter.low.clone()))
                    == FALSE =>
        {
            (&**x, base, add(exponent, TRUE))
        }
        (x, d) => power(d).map(|(base, exponent)| (x, base, exponent))?,
    };
    let needs = and(not(less(x.clone(), TRUE)), less(TRUE, base.clone()));
    (!mentions(x, counter.var) && !mentions(base, counter.var))
        .then(|| (at_most(exponent, binary(Binary::Valuation, x.clone(), base.clone())), needs))
}

/// The value at each turn of a variable that starts as `first`, and from which each turn divides out
/// a trial divisor to make `next`.
pub(super) fn rough_part(
    var: &Expr,
    first: &Expr,
    next: &Expr,
    counter: &Counter,
) -> Option<Presumed> {
    let (guard, divided) = match next {
        Expr::If(parts) if parts[2] == *var => (Some(parts[0].clone().truth()), &parts[1]),
        Expr::If(parts) if parts[1] == *var => (Some(not(parts[0].clone())), &parts[2]),
        _ => (None, next),
    };
    let Expr::Binary(Binary::Div, whole, by) = divided else { return None };
    let (p, exponent) = power(by)?;
    let is_whole = **whole == *var && exponent == binary(Binary::Valuation, var.clone(), p.clone());
    let is_guarded = guard.is_none_or(|guard| division(&guard) == Some((var, p)));
    let (.., meets_all) = trial(p, first, counter).filter(|_| is_whole && is_guarded)?;
    Some((
        Expr::Recur(vec![first.clone(), p.clone()]),
        and(at_most(FALSE, first.clone()), meets_all),
    ))
}

/// The number and the p of a rough part.
fn rough(expr: &Expr) -> Option<(&Expr, &Expr)> {
    match expr {
        Expr::Recur(operands) if let [n, p] = &operands[..] => Some((n, p)),
        _ => None,
    }
}

/// The placeholder for a divisor of n whose least prime factor is p, which it has so many times.
pub(super) fn remnant(n: &Expr, p: &Expr, times: Expr) -> Expr {
    Expr::Recur(vec![n.clone(), p.clone(), times])
}

fn as_remnant(expr: &Expr) -> Option<&[Expr; 3]> {
    if let Expr::Recur(operands) = expr { operands[..].try_into().ok() } else { None }
}

/// The number of which it is a remnant, or else itself.
pub(super) fn whole_of(expr: &Expr) -> &Expr {
    as_remnant(expr).map_or(expr, |[n, ..]| n)
}

/// The placeholder for a turn of a loop that no formula gives.
pub(super) fn some_turn(counter: &Counter) -> Expr {
    Expr::Recur(vec![Expr::Int(counter.var as i64)])
}

pub(super) fn has_placeholder(expr: &Expr) -> bool {
    expr.has(&|part| matches!(part, Expr::Recur(_)))
}

/// The two greatest prime factors, with multiplicity, or 1 for each that is lacking. 0 has 0 for both.
fn greatest(n: &Expr) -> [Expr; 2] {
    let first = unary(Unary::GreatestPrime, n.clone());
    let second = unary(Unary::GreatestPrime, binary(Binary::Div, n.clone(), first.clone()));
    [first, choice(less(FALSE, n.clone()), second, FALSE)]
}

/// A rough part at which its loop has ended, so that at most one prime is left.
pub(super) fn last_rough_part(expr: &Expr) -> Option<Presumed> {
    let (n, p) = rough(expr)?;
    let [first, second] = greatest(n);
    let needs = or(less(second.clone(), p.clone()), less(second, TWO));
    Some((
        choice(at_most(p.clone(), first.clone()), first, binary(Binary::Min, n.clone(), TRUE)),
        needs,
    ))
}

/// The same with no placeholder, if it is a valuation, a least prime or a test of one.
pub(super) fn smooth(expr: &Expr) -> Option<Expr> {
    let (op, a, b) = match expr {
        Expr::Unary(Unary::LeastPrime, a) => return as_remnant(a).map(|[_, p, _]| p.clone()),
        Expr::Binary(op, a, b) => (op, a, b),
        _ => return None,
    };
    match (op, as_remnant(a), &**a, &**b) {
        (Binary::Mod, Some([n, p, _]), _, by) if by == p => {
            return Some(binary(Binary::Mod, n.clone(), p.clone()));
        }
        (Binary::Valuation, Some([_, p, times]), _, by) if by == p => return Some(times.clone()),
        // It is at least 2.
        (_, Some(_), _, small @ Expr::Int(..2)) if expr.is_truth() => {
            return Some(binary(*op, TWO, small.clone()));
        }
        (_, _, small @ Expr::Int(..2), b) if expr.is_truth() && as_remnant(b).is_some() => {
            return Some(binary(*op, small.clone(), TWO));
        }
        _ => {}
    }
    match rough(a) {
        Some((n, p)) if *op == Binary::Valuation && *p == **b => {
            let own = binary(Binary::Valuation, n.clone(), p.clone());
            Some(choice(unary(Unary::IsPrime, p.clone()), own, FALSE))
        }
        _ if expr.is_truth() && has_placeholder(expr) => {
            smooth_test(expr).or_else(|| smooth_test(&not(expr.clone())).map(not))
        }
        _ => None,
    }
}

fn smooth_test(test: &Expr) -> Option<Expr> {
    if let Some((x, d)) = division(test) {
        let (n, p) = rough(x).filter(|(_, p)| *p == d)?;
        return Some(and(
            not(binary(Binary::Mod, n.clone(), p.clone())),
            unary(Unary::IsPrime, p.clone()),
        ));
    }
    let (low, high) = match test {
        Expr::Binary(Binary::AtMost, low, high) => ((**low).clone(), &**high),
        Expr::Binary(Binary::Less, low, high) => (add((**low).clone(), TRUE), &**high),
        Expr::Binary(Binary::Unequal, part, one) if **one == TRUE && rough(part).is_some() => {
            (TWO, &**part)
        }
        _ => return None,
    };
    let (n, p) = rough(high).or_else(|| rough(high.operands().first()?))?;
    let (part, [first, second]) = (Expr::Recur(vec![n.clone(), p.clone()]), greatest(n));
    let squares = [
        Expr::binary(Binary::Mul, p.clone(), p.clone()),
        Expr::binary(Binary::Pow, p.clone(), TWO),
    ];
    let roots = [
        Expr::unary(Unary::Isqrt, part.clone()),
        Expr::binary(Binary::Div, part.clone(), p.clone()),
    ];
    match low {
        Expr::Int(..2) if *high == part => Some(at_most(low, n.clone())),
        low if *high == part && (low == TWO || low == *p) => Some(at_most(p.clone(), first)),
        low if *high == part && squares.contains(&low) || roots.contains(high) && low == *p => {
            Some(at_most(p.clone(), binary(Binary::Max, second, unary(Unary::Isqrt, first))))
        }
        _ => None,
    }
}

/// Whether it goes up by a constant at each turn.
pub(super) fn rises(expr: &Expr, counter: &Counter) -> bool {
    let next = at(expr, counter.var, &add(Expr::Var(counter.var), TRUE));
    matches!(sub(next, expr.clone()), Expr::Int(1..))
}
