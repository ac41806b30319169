//! Passes over the calls of a recurrence that all take the same step.

use num_bigint::BigInt;

use super::{Expr, Formula, Number, Stretch};

/// Trying a stretch takes about as long as so many calls.
const CALLS_A_TRY: u32 = 16;

impl Formula {
    /// The arguments at which tail calls by the step from `before` to `at` may end, and what finding
    /// that cost in calls. The formula has the same value there as at `at`.
    pub(super) fn leap<N: Number>(&self, before: &[N], at: &[N]) -> (Option<Vec<N>>, u32) {
        let origin: Vec<BigInt> = at.iter().map(N::big).collect();
        let step: Vec<BigInt> = origin.iter().zip(before).map(|(at, old)| at - old.big()).collect();
        let most = origin.iter().map(|at| at.magnitude().clone()).max().unwrap_or_default();
        let (body, mut cost) = (self.inlined(at.len()), 0_u32);
        let count = Stretch::extent((&origin, &step), &most.into(), |stretch| {
            cost = cost.saturating_add(CALLS_A_TRY);
            if cost < 1 << 20 { Ok(takes_step(&body, stretch, &step)) } else { Err(()) }
        });
        let end = count.ok().and_then(|count| {
            origin.iter().zip(&step).map(|(at, by)| N::of(&(at + by * &count).into())).collect()
        });
        (end, cost)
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
        let mut random = fastrand::Rng::with_seed(2);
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
