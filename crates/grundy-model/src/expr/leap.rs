//! Passes over the calls of a recurrence that all take the same step.
//!
//! Bisection at single points guesses how far the step lasts, and a [`Stretch`] then shows it.

use num_bigint::BigInt;

use super::{Binary, Expr, Number, Stretch};

/// Trying a stretch takes about as long as so many calls, so no shorter leap is made.
const CALLS_A_TRY: u32 = 32;

/// Where the tail calls of `body` lead from `at`, for as long as they take the step from `before` to
/// there, if that is far. Adds what it cost to `calls`.
pub(super) fn leap<N: Number>(
    body: &Expr,
    before: &[N],
    at: &[N],
    calls: &mut u32,
) -> Option<Vec<N>> {
    let difference = |(to, from)| N::binary(Binary::Sub, to, from);
    let step: Vec<N> = at.iter().zip(before).map(difference).collect::<Option<_>>()?;
    let after = |count: i64| -> Option<Vec<N>> {
        let moved =
            |(at, by)| N::binary(Binary::Add, at, &N::binary(Binary::Mul, by, &count.into())?);
        at.iter().zip(&step).map(moved).collect()
    };
    let mut goes_on = |count: i64| {
        *calls += 2;
        after(count - 1)
            .and_then(|last| tail_call(body, &last))
            .is_some_and(|to| Some(to) == after(count))
    };
    let mut guess = Some(i64::from(CALLS_A_TRY)).filter(|&least| goes_on(least))?;
    while guess < 1 << 61 && goes_on(2 * guess) {
        guess *= 2;
    }
    for bit in (0..guess.ilog2()).rev() {
        guess += i64::from(goes_on(guess + (1 << bit))) << bit;
    }
    let [origin, by] = [at, &step].map(|ints| ints.iter().map(N::big).collect::<Vec<_>>());
    let shown = Stretch::extent((&origin, &by), guess.into(), &guess.into(), |stretch| {
        *calls += CALLS_A_TRY;
        Ok::<_, ()>(takes_step(body, stretch, &by))
    });
    after(shown.ok()?.small().filter(|&count| count > 0)?)
}

fn tail_call<N: Number>(body: &Expr, at: &[N]) -> Option<Vec<N>> {
    match body {
        Expr::If(parts) => tail_call(&parts[if parts[0].value(at)?.is_true() { 1 } else { 2 }], at),
        Expr::Recur(to) => to.iter().map(|int| int.value(at)).collect(),
        _ => None,
    }
}

fn takes_step(body: &Expr, stretch: &Stretch, step: &[BigInt]) -> bool {
    match body {
        Expr::If(parts) => stretch
            .truth(&parts[0])
            .is_some_and(|holds| takes_step(&parts[if holds { 1 } else { 2 }], stretch, step)),
        Expr::Recur(to) if to.len() == step.len() => {
            to.iter().zip(step).enumerate().all(|(var, (to, by))| stretch.is_shift(to, var, by))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use crate::expr::{Binary, Expr, Formula};

    /// `g(x - x // k - more, k) if x % k and x > more else x // k`
    fn recurrence(more: i64) -> Formula {
        let [x, k] = [0, 1].map(Expr::Var);
        let of = |op, a: &Expr, b: &Expr| Expr::binary(op, a.clone(), b.clone());
        let (quotient, more) = (of(Binary::Div, &x, &k), Expr::Int(more));
        let to = of(Binary::Sub, &of(Binary::Sub, &x, &quotient), &more);
        let goes_on = of(Binary::And, &of(Binary::Mod, &x, &k), &of(Binary::Less, &more, &x));
        Expr::choice(goes_on, Expr::Recur(vec![to, k]), quotient).into()
    }

    #[test]
    fn leaps_give_the_value_of_single_calls() {
        let mut random = grundy_core::Rng::with_seed(2);
        for _ in 0..300 {
            let (x, k, more) = (random.i64(0..400_000), random.i64(1..60_000), random.i64(1..4));
            let mut end = x;
            while end % k != 0 && end > more {
                end -= end / k + more;
            }
            assert_eq!(recurrence(more).value(&[x, k], &[]), Some(end / k), "{x}, {k}, {more}");
        }
    }

    #[test]
    fn a_long_descent_ends() {
        let k = 10_i64.pow(17);
        assert_eq!(recurrence(1).value(&[k + k / 2, k], &[]), Some(1));
        assert_eq!(recurrence(1).value(&[k + k / 2 + 1, k], &[]), Some(0));
    }
}
