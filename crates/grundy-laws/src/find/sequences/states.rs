//! Folds that carry a state along a list, or from a tree's leaves to its root.
//!
//! Their steps are all the small terms of the state and the members. Nearly all fail on the first few
//! examples, so only those that settle the value on every example are offered.

use grundy_core::{Result, Rng, Work};
use itertools::{Itertools, iproduct};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lists::Lists;
use super::sources::{Kind, Tree};
use super::stages::Phase;
use crate::expr::{Binary, Expr, Fold, Gather, Number, Seq, Step};
use crate::find::Example;
use crate::find::synthesis::{Atom, Task};

const OPERATORS: [Binary; 10] = {
    use Binary::{Add, AtMost, BitAnd, Div, Equal, Less, Max, Min, Sub, Xor};
    [Add, Sub, Less, AtMost, Equal, Xor, BitAnd, Min, Max, Div]
};
const GATHERS: [Gather; 4] = [Gather::Xor, Gather::Max, Gather::Sum, Gather::Mex];
/// A step may have one operator; and another from each of these efforts on.
const EFFORTS: [usize; 2] = [100_000, 8_000_000];
/// Steps are told apart at so many points.
const POINTS: usize = 40;
const MOST_LISTS: usize = 6;
const MOST_FOUND: usize = 3;
/// For a fold at one example, and for making a step.
const TRIAL: Work = Work(700);

/// The folds that settle the value.
pub(super) fn exact(lists: &Lists, trees: &[Tree], task: Task) -> Result<Vec<Atom>> {
    let operators = 1 + EFFORTS.iter().filter(|&&least| task.effort >= least).count();
    let examples = lists.examples;
    let (mut found, one) = (Vec::new(), Expr::Int(1));
    let mut try_all = |folds: &mut dyn Iterator<Item = Fold>| -> Result<()> {
        for fold in folds.map(Expr::from) {
            if found.len() == MOST_FOUND {
                break;
            }
            let (is_exact, tried) = settles(&fold, examples);
            task.budget.spend(TRIAL * tried as u64)?;
            found.extend(is_exact.then(|| Atom::new(fold, 1)));
        }
        Ok(())
    };
    for Tree { parents, labels } in trees {
        for labels in [None].into_iter().chain(labels.iter().cloned().map(Some)) {
            let items = labels.iter().flat_map(|_| [Expr::Item(0), Expr::Item(1)]);
            let terms = steps(
                [Expr::State, one.clone()].into_iter().chain(items).collect(),
                operators,
                task,
            )?;
            try_all(&mut iproduct!(terms, GATHERS).map(|(term, gather)| Fold::FromLeaves {
                parents: parents.clone(),
                labels: labels.clone(),
                gather,
                term,
            }))?;
        }
    }
    let is_whole = |seq: &Seq| !matches!(seq, Seq::Step(step, _) if *step != Step::Sorted);
    let along = lists.kept.iter().filter(|list| {
        let own = &list.traits;
        own.kind == Kind::Amounts
            && own.has_order
            && own.cost <= 1
            && is_whole(&list.seq)
            && (own.phase != Phase::Mapped || list.is_test)
    });
    let along = along
        .flat_map(|list| [list.seq.clone(), list.seq.clone().then(Step::Reversed)])
        .take(MOST_LISTS)
        .collect_vec();
    if !along.is_empty() {
        let terms = steps(vec![Expr::State, Expr::Item(0), one, Expr::Int(2)], operators, task)?;
        try_all(&mut iproduct!(terms, along).map(|(step, list)| Fold::Carry(list, step)))?;
    }
    Ok(found)
}

/// Whether the value follows from the state, or from whether that is 0; and after how many examples
/// this was known.
fn settles(fold: &Expr, examples: &[&Example]) -> (bool, usize) {
    let (mut by_state, mut by_truth) = (Some(FxHashMap::default()), Some(FxHashMap::default()));
    // A state that is seldom the same twice would settle anything.
    let most_states = 2 + examples.iter().map(|example| example.value).unique().count();
    for (tried, Example { at, value }) in examples.iter().enumerate() {
        let Some(state) = fold.value_with(&at.ints, at.sequences()) else {
            return (false, tried + 1);
        };
        for (known, key) in [(&mut by_state, state), (&mut by_truth, (state != 0).into())] {
            known.take_if(|known| {
                *known.entry(key).or_insert(*value) != *value || known.len() > most_states
            });
        }
        if by_state.is_none() && by_truth.is_none() {
            return (false, tried + 1);
        }
    }
    (true, examples.len())
}

/// The different terms of the state with up to so many operators, the smallest first.
fn steps(leaves: Vec<Expr>, operators: usize, task: Task) -> Result<Vec<Expr>> {
    let random = &mut Rng::with_seed(1);
    let leaf = |expr: Expr| {
        let mut value = |_| {
            if let Expr::Int(value) = expr { value } else { random.i64(0..7) >> random.u8(..2) }
        };
        let values = (0..POINTS).map(&mut value).collect_vec();
        (expr, values)
    };
    let mut levels = vec![leaves.into_iter().map(leaf).collect_vec()];
    let mut seen: FxHashSet<Vec<i64>> =
        levels[0].iter().map(|(_, values)| values.clone()).collect();
    for size in 0..operators {
        let mut level = Vec::new();
        for left in 0..=size {
            task.budget.spend(
                TRIAL * (levels[left].len() * levels[size - left].len() * OPERATORS.len()) as u64,
            )?;
            for ((a, xs), (b, ys), op) in iproduct!(&levels[left], &levels[size - left], OPERATORS)
            {
                let values: Option<Vec<i64>> =
                    xs.iter().zip(ys).map(|(x, y)| i64::binary(op, x, y)).collect();
                if let Some(values) = values.filter(|values| seen.insert(values.clone())) {
                    level.push((Expr::binary(op, a.clone(), b.clone()), values));
                }
            }
        }
        levels.push(level);
    }
    Ok(levels
        .into_iter()
        .flatten()
        .map(|(expr, _)| expr)
        .filter(|expr| expr.mentions(&Expr::State))
        .collect())
}
