//! Formulas over a tuple of any length, built on totals of its entries or gaps.

use grundy_core::{Budget, Result};
use itertools::{Itertools, iproduct};

use super::formula;
use super::synthesis::{Atom, Example, Fit, Task};
use super::{Finder, Training};
use crate::Law;
use crate::Point;
use crate::expr::{Binary, Expr, Fold, Gather, Series, Unary};

pub(super) struct Folds;

impl Finder for Folds {
    fn name(&self) -> &'static str {
        "fold"
    }

    fn applies(&self, training: &Training) -> bool {
        training.has_tuple()
    }

    fn propose(&self, training: &Training, budget: &Budget) -> Result<Vec<Law>> {
        Ok(training.fitted(find(training.task(budget), training.constants)?))
    }
}

pub(crate) fn find(task: Task, constants: &[i64]) -> Result<Option<Fit>> {
    let mut terms = terms(&task, constants);
    terms.extend(law_of_one(task, constants)?.map(|term| Atom::new(term, 1)));
    let mut atoms = formula::atoms(&task, constants);
    atoms.extend(totals(constants));
    for ((series, price), term) in iproduct!(series(), &terms) {
        for (gather, more) in
            [(Gather::Xor, 1), (Gather::Sum, 1), (Gather::Min, 3), (Gather::Max, 3)]
        {
            let cost = price + term.cost + more;
            if cost <= 7 {
                atoms.push(Atom::new(fold(gather, series.clone(), term.expr.clone()), cost));
            }
        }
    }
    task.fit(atoms)
}

/// Totals over the exponents of the first argument's primes.
pub(super) fn of_exponents(constants: &[i64]) -> Vec<Atom> {
    let series = Series { exponents_of: Some(Expr::Var(0)), ..Series::default() };
    let terms = residues(constants).into_iter().chain([Expr::Item]);
    iproduct!(terms, [Gather::Xor, Gather::Sum, Gather::Max])
        .map(|(term, gather)| Atom::new(fold(gather, series.clone(), term), 5))
        .chain([Atom::new(fold(Gather::Columns(3), series.clone(), Expr::Item), 6)])
        .collect()
}

fn fold(gather: Gather, series: Series, term: Expr) -> Expr {
    Expr::Fold(Box::new(Fold { gather, series, term }))
}

fn of_item(op: Binary, n: i64) -> Expr {
    Expr::binary(op, Expr::Item, Expr::Int(n))
}

fn moduli(constants: &[i64]) -> impl Iterator<Item = i64> {
    let notable =
        constants.iter().filter(|n| (1..1000).contains(*n)).take(3).flat_map(|&n| [n + 1, n]);
    notable.chain(2..=5).filter(|&n| n > 1).unique()
}

fn residues(constants: &[i64]) -> Vec<Expr> {
    moduli(constants).map(|n| of_item(Binary::Mod, n)).collect()
}

/// What most laws of tuples are made of.
fn totals(constants: &[i64]) -> Vec<Atom> {
    let total = |gather, term| fold(gather, Series::default(), term);
    let all = |gather| total(gather, Expr::Item);
    let count_of = |value| total(Gather::Sum, Expr::binary(Binary::Equal, Expr::Item, value));
    let sorted_gaps = Series { sorted: true, gaps: true, ..Series::default() };
    let totals = [
        (total(Gather::Sum, Expr::Int(1)), 1),
        (all(Gather::Xor), 1),
        (all(Gather::Sum), 1),
        (all(Gather::Max), 1),
        (all(Gather::Min), 1),
        (all(Gather::Gcd), 2),
        (all(Gather::Mex), 2),
        (Expr::binary(Binary::Div, total(Gather::Sum, Expr::Int(1)), Expr::Int(2)), 2),
        (Expr::binary(Binary::Div, all(Gather::Max), all(Gather::Gcd)), 2),
        (Expr::binary(Binary::Div, all(Gather::Sum), all(Gather::Gcd)), 3),
        (Expr::binary(Binary::Sub, all(Gather::Max), all(Gather::Min)), 2),
        (total(Gather::Mex, of_item(Binary::Sub, 1)), 2),
        (count_of(all(Gather::Min)), 2),
        (count_of(all(Gather::Max)), 2),
        (count_of(Expr::Int(1)), 2),
        (fold(Gather::Sum, sorted_gaps, Expr::Item.truth()), 3),
        (
            total(Gather::Mex, Expr::choice(of_item(Binary::Equal, 1), Expr::Place, Expr::Int(-1))),
            3,
        ),
    ];
    let columns = moduli(constants).filter(|&n| n > 2).map(|n| (all(Gather::Columns(n as u32)), 3));
    totals.into_iter().chain(columns).map(|(expr, cost)| Atom::new(expr, cost)).collect()
}

/// Each way to arrange the entries, with its cost.
fn series() -> Vec<(Series, usize)> {
    let places =
        [(false, None), (false, Some(0)), (false, Some(1)), (true, Some(0)), (true, Some(1))];
    iproduct!([false, true], [false, true], places)
        .map(|(sorted, gaps, (reversed, alternate))| {
            let price = usize::from(sorted) + usize::from(gaps) + usize::from(alternate.is_some());
            (Series { exponents_of: None, sorted, gaps, reversed, alternate }, price)
        })
        .collect()
}

/// What may be made of each member.
fn terms(task: &Task, constants: &[i64]) -> Vec<Atom> {
    let less_one = of_item(Binary::Sub, 1);
    let mut terms = vec![(Expr::Item, 1), (less_one.clone(), 2), (Expr::Item.truth(), 2)];
    terms.extend(residues(constants).into_iter().map(|term| (term, 3)));
    terms.extend(
        moduli(constants).map(|n| (Expr::binary(Binary::Mod, less_one.clone(), Expr::Int(n)), 4)),
    );
    terms.extend([
        (of_item(Binary::Div, 2), 3),
        (Expr::binary(Binary::Less, Expr::Int(1), Expr::Item), 3),
    ]);
    let measures = [
        Unary::TrailingZeros,
        Unary::Lowbit,
        Unary::BitLength,
        Unary::Popcount,
        Unary::PrimeFactors,
    ];
    terms.extend(measures.map(|op| (Expr::unary(op, Expr::Item), 4)));
    let next = |a| Expr::binary(Binary::Add, a, Expr::Int(1));
    let parity = of_item(Binary::Mod, 2);
    for place in [Expr::Place, next(Expr::Place)] {
        terms.extend(
            [&Expr::Item, &parity]
                .map(|a| (Expr::binary(Binary::Mul, a.clone(), place.clone()), 4)),
        );
    }
    terms.push((Expr::binary(Binary::Sub, Expr::Item, Expr::Place), 4));
    for argument in (0..formula::arity(task)).map(Expr::Var) {
        let by = [
            (Binary::Mod, next(argument.clone())),
            (Binary::Mod, argument.clone()),
            (Binary::Div, argument),
        ];
        terms.extend(by.map(|(op, by)| (Expr::binary(op, Expr::Item, by), 3)));
    }
    terms.into_iter().map(|(expr, cost)| Atom::new(expr, cost)).collect()
}

/// The law of a tuple of one, as a term of its entry.
fn law_of_one(task: Task, constants: &[i64]) -> Result<Option<Expr>> {
    let arity = formula::arity(&task);
    let alone = task.examples.iter().filter(|example| example.at.items().len() == 1);
    let as_ints = |Example { at, value }: &Example| Example {
        at: Point::of_ints([&at.ints[..], at.items()].concat()),
        value: *value,
    };
    let examples: Vec<Example> = alone.map(as_ints).collect();
    let task = Task { examples: &examples, grid: None, effort: task.effort / 8, ..task };
    let values: Vec<Expr> = (0..arity).map(Expr::Var).chain([Expr::Item]).collect();
    let fit = task.fit(formula::atoms(&task, constants))?;
    Ok(fit.map(|fit| {
        let exceptions = fit.exceptions.into_iter().filter(|_| arity == 0);
        exceptions.fold(fit.expr.substitute(&values), |term, (at, value)| {
            Expr::choice(of_item(Binary::Equal, at.ints[0]), Expr::Int(value), term)
        })
    }))
}
