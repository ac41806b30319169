//! Fits a linear recurrence to the last terms of a rising sequence.

use crate::law::numeral::places::{Places, digits};

/// The longest recurrence that is solved for. One that is read from digits may be longer.
const LONGEST_SOLVED: usize = 8;

/// The systems that begin with these places. Each recurrence gives `spare` terms besides those that
/// fix it.
pub(super) fn systems(terms: &[i64], spare: usize) -> Vec<Places> {
    let solved = (1..=LONGEST_SOLVED)
        .filter_map(|order| system(terms, solve(terms, order)?, order + spare.max(1)));
    let read = by_digits(terms).and_then(|factors| system(terms, factors, 1 + spare));
    let mut systems: Vec<Places> = solved.take(1).chain(read).collect();
    systems.dedup_by(|a, b| a.small() == b.small());
    systems
}

/// `None` unless the recurrence gives at least so many of the last terms.
fn system(terms: &[i64], factors: Vec<i64>, fewest: usize) -> Option<Places> {
    let follows = |&index: &usize| {
        let products = terms[..index].iter().rev().zip(&factors);
        let sum: i128 =
            products.map(|(&term, &factor)| i128::from(term) * i128::from(factor)).sum();
        sum == terms[index].into()
    };
    let given = (factors.len()..terms.len()).rev().take_while(follows).count();
    (given >= fewest).then(|| Places::new(terms[..terms.len() - given].to_vec(), factors))?
}

/// The last term's digits in the places before it. In most systems that games have, these are the
/// factors, and one term is enough to show them.
fn by_digits(terms: &[i64]) -> Option<Vec<i64>> {
    let (last, earlier) = terms.split_last()?;
    let mut factors: Vec<i64> =
        digits(earlier, last).into_iter().skip_while(|&digit| digit == 0).collect();
    factors.reverse();
    Some(factors)
}

/// The factors that give the last `order` terms, by Gauss–Jordan elimination. Floats only propose them.
fn solve(terms: &[i64], order: usize) -> Option<Vec<i64>> {
    let equation = |window: &[i64]| {
        window[..order].iter().rev().chain(&window[order..]).map(|&term| term as f64).collect()
    };
    let last = &terms[terms.len().checked_sub(2 * order)?..];
    let mut rows: Vec<Vec<f64>> = last.windows(order + 1).map(equation).collect();
    for column in 0..order {
        let size = |row: usize| rows[row][column].abs();
        let largest = (column..order).max_by(|&a, &b| size(a).total_cmp(&size(b)))?;
        rows.swap(column, largest);
        let pivot: Vec<f64> = rows[column].iter().map(|x| x / rows[column][column]).collect();
        for row in &mut rows {
            let times = row[column];
            row.iter_mut().zip(&pivot).for_each(|(x, pivot)| *x -= times * pivot);
        }
        rows[column] = pivot;
    }
    let factor = |row: &Vec<f64>| (row[order].abs() < 1e6).then(|| row[order].round() as i64);
    rows.iter().map(factor).collect()
}
