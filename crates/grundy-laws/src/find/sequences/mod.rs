//! Formulas over sequences: tuples, sets, strings, grids and trees.
//!
//! Lists are enumerated from the bottom up, as in programming by example: views of the arguments,
//! rearranged, mapped, filtered and grouped, with one kept for each vector of values. Each list is
//! reduced to numbers. Simple facts about all of those are joined into cases. The few that are cheap,
//! or tell most about the values, also become the atoms of an ordinary formula. Folds that carry a state are tried apart. The cost is linear in the effort.

mod decisions;
mod facts;
mod lists;
mod numbers;
mod parts;
mod sources;
mod stages;
mod states;

use grundy_core::{Budget, Result, Rng, Work};
use itertools::Itertools;

use self::lists::Lists;
use self::numbers::Numbers;
use self::sources::Source;
use super::synthesis::{Atom, Example, Fit, TERM, Task};
use super::{Finder, SHORT, Training, formula};
use crate::expr::{Binary, Expr, Seq};
use crate::{Argument, Form, Law, Point};

/// Lists are told apart, and numbers ranked, on so many examples.
const EXAMPLES: usize = facts::Mask::BITS as usize;
/// One list is tried for so many terms of ints. It takes about so long, with its numbers.
const TERMS_A_LIST: usize = 20;
const LIST: Work = Work(15_000);
const MOST_LISTS: usize = 300_000;
/// Cases that are wrong on no more than one example in so many are sought again, up to so many times.
const NEARLY: usize = 16;
const RETRIES: usize = 2;
/// For trying cases on an example.
const TRIAL: Work = Work(1500);
/// A number's exponents get so many lists, and give so many atoms at this cost.
const LISTS_OF_EXPONENTS: usize = 300;
const ATOMS_OF_EXPONENTS: usize = 16;
const COST_OF_EXPONENTS: usize = 5;

pub(super) struct Folds;

impl Finder for Folds {
    fn name(&self) -> &'static str {
        "fold"
    }

    fn applies(&self, training: &Training) -> bool {
        training.has_tuple()
    }

    fn forecast(&self, training: &Training) -> Work {
        LIST * (training.effort / TERMS_A_LIST).min(MOST_LISTS) as u64
            + TERM * training.effort as u64
    }

    fn propose(&self, training: &Training, budget: &Budget) -> Result<Vec<Law>> {
        let (task, constants) = (training.task(budget), training.constants);
        let examples = task.sample_past_corner(EXAMPLES);
        let examples = examples.into_iter().unique_by(|example| &example.at).collect_vec();
        if examples.is_empty() {
            return Ok(Vec::new());
        }
        let is_flat = Argument::are_flat(training.arguments);
        let learnt = if is_flat { law_of_one(task, constants)? } else { None };
        let (lists, numbers) = enumerate(training, task, &examples, learnt)?;
        let trees = sources::of_arguments(training.arguments).1;
        let (known, half) =
            (formula::atoms(&task, constants), Task { effort: task.effort / 2, ..task });
        let fit = |atoms: Vec<Atom>| match atoms.is_empty() {
            true => Ok(Vec::new()),
            false => half.fit([&known[..], &atoms].concat()).map(|fit| training.fitted(fit)),
        };
        let hidden_sum = || {
            let sum = parts::hidden_sum(&lists, training, task)?;
            Ok(Vec::from_iter(sum.map(|sum| training.law(Form::Formula(sum.into())))))
        };
        let ways: [&dyn Fn() -> Result<Vec<Law>>; 6] = [
            // Among few numbers, longer formulas are within reach.
            &|| fit(numbers.plainest()),
            &|| by_cases(training, task, &lists, &numbers).map(|fit| training.fitted(fit)),
            &|| fit(numbers.at_cost()),
            &|| fit(states::exact(&lists, &trees, task)?),
            &hidden_sum,
            // A number that tells much may be part of a law that true costs put out of reach.
            &|| fit(numbers.by_merit()),
        ];
        let mut laws = Vec::<Law>::new();
        for way in ways {
            if laws.iter().all(|law| law.cost() > SHORT) {
                laws.extend(way()?);
            }
        }
        Ok(laws)
    }
}

fn enumerate<'a>(
    training: &Training,
    task: Task,
    examples: &'a [&'a Example],
    learnt: Option<Expr>,
) -> Result<(Lists<'a>, Numbers)> {
    let sources = sources::of_arguments(training.arguments).0;
    let mut numbers = Numbers::new(examples, task.about, training.constants);
    // A law that broke only far away would be found again, and hide any other that fits as well.
    for law in training.refuted {
        if let Form::Formula(formula) = &law.form
            && task.examples.iter().all(|example| law.agrees(&example.at, example.value, None))
            && let Some(fold) = largest_fold(&formula.body)
        {
            numbers.pass_over(fold, examples);
        }
    }
    let mut lists = Lists::new(examples, sources, training.constants);
    lists.learnt = learnt;
    lists.enumerate((task.effort / TERMS_A_LIST).min(MOST_LISTS), &mut numbers, task.budget)?;
    task.budget.spend(numbers.compare(task.effort.isqrt() / 4))?;
    Ok((lists, numbers))
}

fn largest_fold(expr: &Expr) -> Option<&Expr> {
    match expr {
        Expr::Fold(_) => Some(expr),
        _ => expr.operands().into_iter().filter_map(largest_fold).max_by_key(|fold| fold.size()),
    }
}

/// A decision list. A rare case may be missing from the few examples that lists are made on, so one
/// that is nearly right is sought again with its mistakes among them.
fn by_cases(
    training: &Training,
    task: Task,
    lists: &Lists,
    numbers: &Numbers,
) -> Result<Option<Fit>> {
    let mut examples = lists.examples.to_vec();
    let (mut guess, mut random) = (numbers.decide(task.budget)?, Rng::with_seed(1));
    for retries in 0.. {
        let Some(expr) = guess else { break };
        task.budget.spend(TRIAL * task.examples.len() as u64)?;
        let wrong = match task.judge(expr, 0) {
            Ok(fit) => return Ok(Some(fit)),
            Err(wrong) if retries < RETRIES && wrong.len() * NEARLY < task.examples.len() => wrong,
            Err(_) => break,
        };
        let mistakes = random.choose_multiple(wrong, EXAMPLES / 6);
        examples.splice(..0, mistakes.into_iter().map(|index| &task.examples[index]));
        examples.truncate(EXAMPLES);
        let (_, numbers) = enumerate(training, task, &examples, lists.learnt.clone())?;
        guess = numbers.decide(task.budget)?;
    }
    Ok(None)
}

/// Numbers made of the exponents of the first argument's primes.
pub(super) fn of_exponents(task: Task, constants: &[i64]) -> Result<Vec<Atom>> {
    let exponents = Seq::Exponents(Expr::Var(0).into());
    let mut examples = task.sample(EXAMPLES);
    examples.retain(|example| exponents.members(&example.at).is_some());
    let mut numbers = Numbers::new(&examples, task.about, constants);
    let mut lists = Lists::new(&examples, vec![Source::unordered(exponents)], constants);
    lists.enumerate(LISTS_OF_EXPONENTS, &mut numbers, task.budget)?;
    Ok(numbers.best(ATOMS_OF_EXPONENTS).map(|expr| Atom::new(expr, COST_OF_EXPONENTS)).collect())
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
    let values: Vec<Expr> = (0..arity).map(Expr::Var).chain([Expr::Item(0)]).collect();
    let fit = task.fit(formula::atoms(&task, constants))?;
    Ok(fit.map(|fit| {
        let exceptions = fit.exceptions.into_iter().filter(|_| arity == 0);
        exceptions.fold(fit.expr.substitute(&values), |term, (at, value)| {
            let is_here = Expr::binary(Binary::Equal, Expr::Item(0), Expr::Int(at.ints[0]));
            Expr::choice(is_here, Expr::Int(value), term)
        })
    }))
}
