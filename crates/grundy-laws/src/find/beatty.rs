//! Finds P-positions of two heaps that follow a line of quadratic slope.

use std::collections::BTreeSet;

use grundy_core::{Budget, Result, Work, saturate};
use num_integer::Integer;

use super::{Finder, Training};
use crate::Law;
use crate::expr::Expr;
use crate::law::beatty::{Pairs, Sequence};
use crate::{Beatty, Form, Grid, ValueKind};

/// So many pairs must lie on the line, and at least twice as many as lie off it.
const FEWEST_PAIRS: usize = 10;
const MOST_EXTRAS: usize = 16;
/// Floats only pick the candidates, and are this exact for heaps up to `LARGEST_HEAP`.
const SLACK: f64 = 1e-6;
const LARGEST_HEAP: i64 = 1 << 24;
/// How far the coefficients of a slope's equation and of an intercept go.
const LEADING: i64 = 4;
const MIDDLE: i64 = 16;
const DENOMINATOR: i64 = 6;

/// The positive root of `a x² + b x + c`, which is irrational.
#[derive(Clone, Copy)]
struct Slope {
    a: i64,
    b: i64,
    discriminant: i64,
}

pub(super) struct BeattyPairs;

impl Finder for BeattyPairs {
    fn name(&self) -> &'static str {
        "Beatty"
    }

    fn applies(&self, training: &Training) -> bool {
        training.table.is_some()
    }

    fn propose(&self, training: &Training, budget: &Budget) -> Result<Vec<Law>> {
        training.in_table(find, Work(5), budget)
    }

    fn most_cells(&self) -> Option<usize> {
        Some(1 << 23)
    }

    fn is_plainest(&self, _: &Training) -> bool {
        true
    }
}

/// The simplest such law that gives every outcome of the grid, if there is one.
pub fn find(grid: &Grid, about: ValueKind, budget: &Budget) -> Result<Vec<Form>> {
    if about != ValueKind::Outcomes || grid.axes.len() != 2 {
        return Ok(Vec::new());
    }
    let Some(pairs) = losing_pairs(grid) else { return Ok(Vec::new()) };
    let Some((step, tail)) = even_tail(&pairs) else { return Ok(Vec::new()) };
    let gap = (tail[0][1] - tail[0][0]) % step;
    let points: Vec<[i64; 2]> =
        tail.iter().map(|&[low, high]| [(high - low) / step, low]).collect();
    for slope in slopes(&points, step) {
        budget.check()?;
        for low in sequences(slope, &points) {
            let Some(law) =
                completed(Pairs { low, step, gap, first: 0, extras: Vec::new() }, &pairs, grid)
            else {
                continue;
            };
            if fits(&law, grid, budget)? {
                return Ok(vec![Form::Beatty(law)]);
            }
        }
    }
    Ok(Vec::new())
}

/// The smaller heap first, in order of their difference. `None` if they fill more than a few lines.
fn losing_pairs(grid: &Grid) -> Option<Vec<[i64; 2]>> {
    let most = 2 * (grid.axes[0].len + grid.axes[1].len) as usize;
    let (mut pairs, mut at) = (BTreeSet::new(), [0; 2]);
    for cell in (0..grid.values.len()).filter(|&cell| grid.values[cell] == 0) {
        grid.locate(cell, &mut at);
        at.sort_unstable();
        if pairs.len() > most || at[0] < -LARGEST_HEAP || at[1] > LARGEST_HEAP {
            return None;
        }
        pairs.insert(at);
    }
    let mut pairs: Vec<[i64; 2]> = pairs.into_iter().collect();
    pairs.sort_by_key(|[low, high]| high - low);
    Some(pairs)
}

/// The last two thirds of the pairs, if their differences rise by one step.
fn even_tail(pairs: &[[i64; 2]]) -> Option<(i64, &[[i64; 2]])> {
    let tail = Some(&pairs[pairs.len().div_ceil(3)..]).filter(|tail| tail.len() >= FEWEST_PAIRS)?;
    let mut steps = tail.windows(2).map(|two| (two[1][1] - two[1][0]) - (two[0][1] - two[0][0]));
    let step = steps.next().filter(|&step| step > 0)?;
    steps.all(|other| other == step).then_some((step, tail))
}

/// First the slope for which each heap is in exactly one pair, and then others by height.
fn slopes(points: &[[i64; 2]], step: i64) -> Vec<Slope> {
    let (start, end) = (points[0], points[points.len() - 1]);
    let rough = (end[1] - start[1]) as f64 / (end[0] - start[0]) as f64;
    let mut equations = Vec::new();
    for a in 1..=LEADING {
        for b in -MIDDLE..=MIDDLE {
            let c = (-(a as f64 * rough + b as f64) * rough).round() as i64;
            equations.extend((c - 1..=c + 1).map(|c| [a, b, c]));
        }
    }
    equations.sort_by_key(|[a, b, c]| 3 * a + b.abs() + c.abs());
    equations.insert(0, [1, step - 2, -step]);
    let slope = |[a, b, c]: [i64; 3]| {
        let discriminant = b * b - 4 * a * c;
        let is_irrational = discriminant > 0 && discriminant.isqrt().pow(2) != discriminant;
        (is_irrational && a.gcd(&b).gcd(&c) == 1).then_some(Slope { a, b, discriminant })
    };
    equations.into_iter().filter_map(slope).collect()
}

/// Those of `floor(n α + (j α + i) / m)` that seem to pass through the points, simplest first.
fn sequences(Slope { a, b, discriminant }: Slope, points: &[[i64; 2]]) -> Vec<Sequence> {
    let slope = ((discriminant as f64).sqrt() - b as f64) / (2 * a) as f64;
    let intercepts = points.iter().map(|&[n, low]| low as f64 - n as f64 * slope);
    let least = intercepts.clone().fold(f64::MIN, f64::max) - SLACK;
    let most = intercepts.fold(f64::MAX, f64::min) + 1.0 + SLACK;
    let mut choices = Vec::new();
    for m in 1..=DENOMINATOR {
        for j in -3 * m..=3 * m {
            let i = (least * m as f64 - j as f64 * slope).ceil();
            if i + j as f64 * slope < most * m as f64 && m.gcd(&j).gcd(&(i as i64)) == 1 {
                choices.push([m, j, i as i64]);
            }
        }
    }
    choices.sort_by_key(|[m, j, _]| m + j.abs());
    // With few points, some intercept fits by chance if enough are tried.
    choices.retain(|[m, j, _]| saturate((m * (2 * j.abs() + 1)) as u64) <= points.len() / 2);
    let sequence = |[m, j, i]: [i64; 3]| {
        let factors = (1..=discriminant.isqrt().min(1 << 10)).rev();
        let factor = factors.into_iter().find(|f| discriminant % (f * f) == 0).unwrap_or(1);
        let parts = [-b * m, 2 * a * i - b * j, factor * m, factor * j, 2 * a * m];
        let common = parts.iter().fold(0, |common, part| part.gcd(&common));
        let [u, v, w, z, divisor] = parts.map(|part| part / common);
        Sequence { whole: [u, v], surd: [w, z], square: discriminant / (factor * factor), divisor }
    };
    choices.into_iter().map(sequence).collect()
}

/// Starts the line as early as the grid allows, and lists the pairs that are not on it.
fn completed(mut law: Pairs, pairs: &[[i64; 2]], grid: &Grid) -> Option<Beatty> {
    let low = law.low.expr(Expr::Var(0));
    let pair = |n: i64| low.value(&[n]).map(|low| [low, low + law.step * n + law.gap]);
    let is_wrong = |&n: &i64| {
        law.low.surd[0] * n + law.low.surd[1] < 0
            || pair(n).is_none_or(|[a, b]| [[a, b], [b, a]].iter().any(|at| grid.get(at) > Some(0)))
    };
    let last = pairs.last().map(|[low, high]| (high - low) / law.step)?;
    let first = (0..=last).rev().find(is_wrong).map_or(0, |n| n + 1);
    let is_extra = |&[low, high]: &[i64; 2]| {
        let n = (high - low) / law.step;
        n < first || pair(n) != Some([low, high])
    };
    law.extras = pairs.iter().copied().filter(is_extra).collect();
    law.extras.sort_unstable();
    law.first = first;
    // An exception far out is a sign that there are more.
    let reach = pairs.last()?[1] / 2;
    let are_few = law.extras.len() <= MOST_EXTRAS.min(pairs.len() / 3);
    (are_few && law.extras.iter().all(|pair| pair[1] <= reach)).then(|| law.into())
}

fn fits(law: &Beatty, grid: &Grid, budget: &Budget) -> Result<bool> {
    let mut at = [0; 2];
    for cell in 0..grid.values.len() {
        budget.check()?;
        grid.locate(cell, &mut at);
        if grid.value(cell).is_some_and(|value| law.value(&at) != Some((value != 0).into())) {
            return Ok(false);
        }
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use grundy_core::Axis;

    use super::*;

    /// Wythoff's game, where the amounts taken from both heaps may differ by less than `step`.
    fn naive(step: i64, misere: bool, len: i64) -> Grid {
        let mut losses: Vec<[i64; 2]> = Vec::new();
        Grid::from_fn(&[Axis { low: 0, len: len as u64 }; 2], |at| {
            let reaches = |loss: &[i64; 2]| {
                let (x, y) = (at[0] - loss[0], at[1] - loss[1]);
                x >= 0 && y >= 0 && (x == 0 || y == 0 || (x - y).abs() < step)
            };
            let wins = losses.iter().any(reaches) || misere && at == [0, 0];
            losses.extend((!wins).then_some([at[0], at[1]]));
            Some(wins.into())
        })
    }

    fn law(grid: &Grid) -> Option<Beatty> {
        match find(grid, ValueKind::Outcomes, &Budget::unlimited()).unwrap().pop()? {
            Form::Beatty(law) => Some(law),
            _ => None,
        }
    }

    #[test]
    fn laws_from_small_tables_hold_on_large_ones() {
        for (step, misere) in [1, 2, 3].into_iter().flat_map(|step| [(step, false), (step, true)]) {
            let law = law(&naive(step, misere, 100 * step)).expect("a law");
            for (at, value) in naive(step, misere, 200 * step).cells() {
                assert_eq!(law.value(&at), Some(value.into()), "{step} {misere} {at:?}");
            }
        }
    }

    #[test]
    fn the_text_gives_pairs_and_exceptions() {
        let text = |misere| law(&naive(1, misere, 64)).unwrap().text(&["a", "b"]);
        let line = "P exactly when {a, b} == {x, x + n} with x = (n + isqrt(5 * n ** 2)) // 2 for some n >=";
        let slope = "(slope (1 + sqrt(5)) / 2)";
        assert_eq!(text(false), format!("{line} 0  {slope}"));
        assert_eq!(text(true), format!("{line} 2, or is {{0, 1}} or {{2, 2}}  {slope}"));
    }

    #[test]
    fn a_shifted_line_is_found_on_axes_that_start_late() {
        let wythoff = naive(1, false, 90);
        let axes = [Axis { low: 1, len: 80 }, Axis { low: 2, len: 60 }];
        let law = law(&Grid::from_fn(&axes, |at| wythoff.get(&[at[0] - 1, at[1] - 1]))).unwrap();
        assert_eq!(law.value(&[1_618_034, 2_618_034]), Some(0));
    }

    #[test]
    fn one_wrong_cell_or_a_straight_line_gives_no_law() {
        let mut grid = naive(1, false, 64);
        assert_eq!(std::mem::replace(&mut grid.values[60 * 64 + 37], 1), 0);
        assert_eq!(law(&grid), None);
        let axes = [Axis { low: 0, len: 99 }; 2];
        let double = |at: &[i64]| Some((at[0] != 2 * at[1] && at[1] != 2 * at[0]).into());
        assert_eq!(law(&Grid::from_fn(&axes, double)), None);
    }
}
