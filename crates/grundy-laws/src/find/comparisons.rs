//! Lines and conics that part the P-positions from the rest.

use itertools::Itertools;

use super::formula::{arity, ordered_pair};
use super::synthesis::{Atom, Task};
use crate::expr::{Binary, Expr};

const EXAMPLES: usize = 256;
const KEPT: usize = 4;

/// The comparisons of a sum of monomials with a constant that get most outcomes right.
pub(super) fn best(task: &Task) -> Vec<Atom> {
    let arity = arity(task);
    let mut arguments: Vec<Expr> = (0..arity).map(Expr::Var).collect();
    if let Some(pair) = ordered_pair(task) {
        arguments.splice(..2, pair);
    }
    let product =
        |a: usize, b: usize| Expr::binary(Binary::Mul, arguments[a].clone(), arguments[b].clone());
    match arity {
        2 => {
            let squares = vec![product(0, 0), product(0, 1), product(1, 1)];
            let conic = [&squares[..], &arguments[..]].concat();
            let mut found = fit(task, &arguments, 12, 5);
            found.extend(fit(task, &squares, 4, 5));
            found.extend(fit(task, &conic, if task.effort < 1 << 20 { 1 } else { 2 }, 7));
            found
        }
        3 => fit(task, &arguments, 4, 5),
        _ => Vec::new(),
    }
}

/// Tries all coefficients up to `most` in size, each with its best threshold.
fn fit(task: &Task, monomials: &[Expr], most: i64, cost: usize) -> Vec<Atom> {
    let row =
        |at| monomials.iter().map(|m| task.value(m, at).filter(|v| v.abs() < 1 << 40)).collect();
    let rows: Vec<(Vec<i64>, bool)> = (task.sample(EXAMPLES).into_iter())
        .filter_map(|example| Option::zip(row(&example.at), Some(example.value != 0)))
        .collect();
    let wins = rows.iter().filter(|(_, is_win)| *is_win).count();
    let mut found = Vec::new();
    for weights in monomials.iter().map(|_| -most..=most).multi_cartesian_product() {
        // A comparison that is turned round, or scaled, is the same atom.
        let divisor = weights.iter().fold(0, |gcd, &weight| num_integer::gcd(gcd, weight));
        if divisor != 1 || weights.iter().rfind(|&&weight| weight != 0) < Some(&0) {
            continue;
        }
        let total = |values: &[i64]| values.iter().zip(&weights).map(|(v, w)| v * w).sum::<i64>();
        let totals = rows.iter().map(|(values, is_win)| (total(values), *is_win)).sorted_unstable();
        let mut right = wins;
        let cuts = totals.tuple_windows().filter_map(|((total, is_win), (next, _))| {
            right = if is_win { right - 1 } else { right + 1 };
            (total < next).then(|| (right.min(rows.len() - right), 0.clamp(total, next - 1)))
        });
        if let Some((wrong, threshold)) =
            cuts.min_by_key(|&(wrong, threshold)| (wrong, threshold.abs()))
        {
            found.push((wrong, weights.iter().map(|w| w.abs()).sum::<i64>(), threshold, weights));
        }
    }
    let better_than_none = |wrong: usize| 2 * wrong < wins.min(rows.len() - wins);
    (found.into_iter().filter(|fit| better_than_none(fit.0)).k_smallest(KEPT))
        .map(|(_, _, threshold, weights)| Atom::new(above(monomials, &weights, threshold), cost))
        .collect()
}

/// Written with no minus sign.
fn above(monomials: &[Expr], weights: &[i64], threshold: i64) -> Expr {
    let side = |sign: i64| {
        let terms =
            monomials.iter().zip(weights).filter_map(|(monomial, weight)| match weight * sign {
                ..=0 => None,
                1 => Some(monomial.clone()),
                weight => Some(Expr::binary(Binary::Mul, Expr::Int(weight), monomial.clone())),
            });
        let constant = (threshold * sign < 0).then_some(Expr::Int(threshold.abs()));
        terms.chain(constant).reduce(|a, b| Expr::binary(Binary::Add, a, b)).unwrap_or(Expr::Int(0))
    };
    Expr::binary(Binary::Less, side(-1), side(1))
}
