//! Closed formulas over int arguments.

use grundy_core::{Budget, Result};

use super::synthesis::{Atom, Fit, Task};
use super::{Finder, Training};
use super::{comparisons, sequences};
use crate::Law;
use crate::ValueKind;
use crate::expr::{Binary, Expr, Unary};

pub(super) struct Formulas;

impl Finder for Formulas {
    fn name(&self) -> &'static str {
        "formula"
    }

    fn applies(&self, training: &Training) -> bool {
        !training.has_tuple()
    }

    fn propose(&self, training: &Training, budget: &Budget) -> Result<Vec<Law>> {
        Ok(training.fitted(find(training.task(budget), training.constants)?))
    }
}

/// `constants` are those of the rules.
pub(crate) fn find(task: Task, constants: &[i64]) -> Result<Option<Fit>> {
    let mut atoms = atoms(&task, constants);
    if task.about == ValueKind::Outcomes {
        atoms.extend(comparisons::best(&task));
    }
    if arity(&task) == 1 {
        atoms.extend(sequences::of_exponents(task, constants)?);
    }
    task.fit(atoms)
}

/// The arguments and the constants, and what is commonly made of them.
pub(super) fn atoms(task: &Task, constants: &[i64]) -> Vec<Atom> {
    let arity = arity(task);
    let varies = |&axis: &usize| {
        task.examples.iter().any(|e| e.at.ints[axis] != task.examples[0].at.ints[axis])
    };
    let (moving, fixed): (Vec<usize>, Vec<usize>) = (0..arity).partition(varies);
    let mut atoms: Vec<Atom> = moving.iter().map(|&axis| Atom::new(Expr::Var(axis), 1)).collect();
    if let Some([low, high]) = ordered_pair(task) {
        let gap = Expr::unary(Unary::Abs, Expr::binary(Binary::Sub, Expr::Var(0), Expr::Var(1)));
        // Where the order does not matter, these two say all that the arguments do.
        atoms.iter_mut().take(2).for_each(|atom| atom.cost = 2);
        atoms.extend([Atom::new(low, 1), Atom::new(high, 1), Atom::new(gap, 2)]);
        let both =
            [Binary::Add, Binary::Xor, Binary::BitOr, Binary::BitAnd, Binary::Mul, Binary::Gcd];
        atoms.extend(both.map(|op| Atom::new(Expr::binary(op, Expr::Var(0), Expr::Var(1)), 2)));
    }
    if moving.iter().all(|&axis| task.examples.iter().all(|example| example.at.ints[axis] > 0)) {
        let less_one = |axis| Expr::binary(Binary::Sub, Expr::Var(axis), Expr::Int(1));
        atoms.extend(moving.iter().map(|&axis| Atom::new(less_one(axis), 2)));
    }
    let fixed = fixed.iter().map(|&axis| task.examples[0].at.ints[axis]);
    atoms.extend(numbers(&fixed.chain(constants.iter().copied()).collect::<Vec<_>>()));
    atoms
}

/// Small numbers, and the first few `constants` with their neighbours.
pub(super) fn numbers(constants: &[i64]) -> Vec<Atom> {
    let mut numbers = vec![(1, 1), (2, 1), (0, 2), (3, 2), (4, 2)];
    let mut notable: Vec<i64> =
        constants.iter().copied().filter(|n| (2..1 << 20).contains(n)).collect();
    notable.dedup();
    for (rank, &n) in notable.iter().take(6).enumerate() {
        let cost = 1 + rank.div_ceil(2).min(2);
        numbers.extend([(n, cost), (n + 1, cost), (n - 1, cost + 1)]);
    }
    numbers.extend((5..=10).map(|n| (n, 3)).chain((11..=16).map(|n| (n, 4))));
    numbers.into_iter().map(|(n, cost)| Atom::new(Expr::Int(n), cost)).collect()
}

pub(super) fn arity(task: &Task) -> usize {
    task.examples.first().map_or(0, |example| example.at.ints.len())
}

/// The less and the greater of the first two arguments, if swapping those changes no value.
pub(super) fn ordered_pair(task: &Task) -> Option<[Expr; 2]> {
    let grid = task.grid.filter(|grid| grid.axes.len() >= 2)?;
    let mut mirrored =
        task.examples.iter().filter(|e| e.at.ints[0] != e.at.ints[1]).filter_map(|example| {
            let mut swapped = example.at.ints.clone();
            swapped.swap(0, 1);
            Some(grid.get(&swapped)? == example.value)
        });
    (mirrored.next()? && mirrored.all(|is_same| is_same))
        .then(|| [Binary::Min, Binary::Max].map(|op| Expr::binary(op, Expr::Var(0), Expr::Var(1))))
}
