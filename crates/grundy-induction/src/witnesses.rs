//! Guesses a strategy: a few moves, as formulas, of which one always meets a goal.
//!
//! Terms are built from the arguments, the nimber to reach, and the parts of the law and of the loops'
//! bounds. Each is tried as a loop's counter at some small positions, and a greedy cover is taken.

use grundy_core::{Budget, Work};
use grundy_model::expr::{Binary, Expr};
use grundy_model::model::Family;
use itertools::{Itertools, iproduct};
use rustc_hash::FxHashSet;

use crate::{Claim, Halt, Step};

/// One for each bit of a [`Cover`].
const EXAMPLES: usize = 128;
const DRAWS: usize = 3000;
const LARGEST: i64 = 160;
/// A loop is tried at so many turns.
const TURNS: i64 = 400;
const MOST_ATOMS: usize = 20;
const MOST_WITNESSES: usize = 6;
const OPERATORS: [Binary; 3] = [Binary::Sub, Binary::Add, Binary::Mul];
/// What it costs to try one turn, and one term at one example.
const TURN_WORK: u64 = 100;
const TERM_WORK: u64 = 3;

/// What a move must leave.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Goal {
    /// Each lesser nimber.
    Nimber,
    /// A loss, from a win.
    Loss,
    /// Anything, from a loss.
    AnyMove,
}

/// A move of a family with at most one counter.
#[derive(Clone)]
pub(crate) struct Witness {
    pub(crate) family: usize,
    /// Over the arguments, and then the nimber to reach.
    pub(crate) counter: Option<Expr>,
}

struct Example {
    vars: Vec<i64>,
    /// For each family, the counters that meet the goal, ascending. With no counter, 0 stands for it.
    good: Vec<Vec<i64>>,
}

/// The examples that a witness serves.
type Cover = u128;

/// The counters at which the family has a move, each with the law's value there.
fn options(claim: &Claim, family: &Family, at: &[i64], budget: &Budget) -> Step<Vec<(i64, i64)>> {
    let turns = match family.region.counters().collect_vec()[..] {
        [] => 0..=0,
        [counter] if let Some(low) = counter.low.value(at) => {
            let high = counter.high.as_ref().and_then(|high| high.value(at));
            low..=high.unwrap_or(i64::MAX).min(low.saturating_add(TURNS))
        }
        _ => return Ok(Vec::new()),
    };
    budget.spend(Work(TURN_WORK * (1 + turns.clone().count() as u64)))?;
    let tests = family.region.conditions();
    let option = |turn| {
        let vars = [at, &[turn]].concat();
        tests.iter().all(|test| test.value(&vars).is_some_and(|truth| truth != 0)).then_some(())?;
        let option = family.parts[0].arguments.iter().map(|argument| argument.value(&vars));
        Some((turn, claim.law.value(&option.collect::<Option<Vec<_>>>()?)?))
    };
    Ok(turns.filter_map(option).collect())
}

fn examples(claim: &Claim, goal: Goal, budget: &Budget) -> Step<Vec<Example>> {
    let (mut random, mut examples) = (fastrand::Rng::with_seed(0), Vec::<Example>::new());
    for _ in 0..DRAWS {
        let draw = |span: &grundy_model::Span| {
            let most = LARGEST >> random.u8(..7);
            span.low.saturating_add(random.i64(0..=most)).min(span.high.unwrap_or(i64::MAX))
        };
        let mut vars: Vec<i64> = claim.spans.iter().map(draw).collect();
        let is_valid = claim.model.entry.valid.value(&vars).is_some_and(|truth| truth != 0);
        let Some(value) = claim
            .law
            .value(&vars)
            .filter(|&value| is_valid && (value > 0) == (goal != Goal::AnyMove))
        else {
            continue;
        };
        let target = if goal == Goal::Nimber { random.i64(0..value) } else { 0 };
        let mut good = Vec::new();
        for family in &claim.model.moves {
            let options = options(claim, family, &vars, budget)?.into_iter();
            good.push(
                options
                    .filter(|&(_, value)| goal == Goal::AnyMove || value == target)
                    .map(|(turn, _)| turn)
                    .collect_vec(),
            );
        }
        vars.push(target);
        if good.iter().any(|turns| !turns.is_empty())
            && examples.iter().all(|known| known.vars != vars)
        {
            examples.push(Example { vars, good });
        }
        if examples.len() == EXAMPLES {
            break;
        }
    }
    Ok(examples)
}

fn atoms(claim: &Claim, goal: Goal) -> Vec<Expr> {
    let count = claim.spans.len();
    let mut atoms = vec![Expr::Int(1), Expr::Int(0)];
    atoms.extend((0..count).map(Expr::Var));
    let mut pending = vec![&claim.law];
    if goal == Goal::Nimber {
        atoms.extend([Expr::Var(count), Expr::binary(Binary::Shl, Expr::Int(1), Expr::Var(count))]);
    }
    let counters = claim.model.moves.iter().flat_map(|family| family.region.counters());
    pending.extend(counters.flat_map(|counter| counter.high.iter().chain([&counter.low])));
    let mut next = 0;
    while let Some(&part) = pending.get(next) {
        pending.extend(part.operands());
        if !part.has(&|inner| matches!(inner, Expr::Var(var) if *var >= count)) {
            atoms.push(part.clone());
        }
        if let (Goal::Loss, Expr::Unary(grundy_model::expr::Unary::TrailingZeros, _)) = (goal, part)
        {
            atoms.push(Expr::binary(Binary::Shl, Expr::Int(1), part.clone()));
        }
        next += 1;
    }
    atoms
}

/// Terms that differ at the examples, the smallest first, with their values there.
fn terms(
    claim: &Claim,
    goal: Goal,
    examples: &[Example],
    budget: &Budget,
) -> Step<Vec<(Expr, Vec<i64>)>> {
    let mut seen = FxHashSet::default();
    let values =
        |atom: &Expr| examples.iter().map(|it| atom.value(&it.vars).unwrap_or(-1)).collect_vec();
    let atoms = atoms(claim, goal)
        .into_iter()
        .map(|atom| (values(&atom), atom))
        .map(|(values, atom)| (atom, values));
    let mut terms =
        atoms.filter(|(_, values)| seen.insert(values.clone())).take(MOST_ATOMS).collect_vec();
    let (atoms, mut last) = (0..terms.len(), 0..terms.len());
    for _ in 0..2 {
        budget.spend(Work(TERM_WORK * (4 * last.len() * atoms.len() * examples.len()) as u64))?;
        let pairs = iproduct!(last.clone(), atoms.clone(), OPERATORS);
        let reversed = iproduct!(atoms.clone(), last.clone(), [Binary::Sub]);
        for (a, b, op) in pairs.chain(reversed) {
            let apply = |(a, b): (&i64, &i64)| match op {
                Binary::Sub => a.saturating_sub(*b),
                Binary::Add => a.saturating_add(*b),
                _ => a.saturating_mul(*b),
            };
            let values = terms[a].1.iter().zip(&terms[b].1).map(apply).collect_vec();
            if seen.insert(values.clone()) {
                terms.push((Expr::binary(op, terms[a].0.clone(), terms[b].0.clone()), values));
            }
        }
        last = last.end..terms.len();
    }
    Ok(terms)
}

pub(crate) fn find(claim: &Claim, goal: Goal, budget: &Budget) -> Step<Vec<Witness>> {
    let examples = examples(claim, goal, budget)?;
    let terms = terms(claim, goal, &examples, budget)?;
    let cover = |family: usize, values: &[i64]| -> Cover {
        let serves = examples
            .iter()
            .zip(values)
            .map(|(it, value)| it.good[family].binary_search(value).is_ok());
        serves.fold(0, |cover, serves| cover << 1 | Cover::from(serves))
    };
    let (mut witnesses, mut candidates) = (Vec::new(), Vec::new());
    let mut unserved = Cover::MAX.checked_shr((EXAMPLES - examples.len()) as u32).unwrap_or(0);
    for (family, moves) in claim.model.moves.iter().enumerate() {
        match moves.region.counters().count() {
            0 => {
                unserved &= !cover(family, &[0; EXAMPLES]);
                witnesses.push(Witness { family, counter: None });
            }
            1 => {
                budget.spend(Work(TERM_WORK * (terms.len() * examples.len()) as u64))?;
                candidates.extend(
                    terms.iter().map(|(term, values)| (family, term, cover(family, values))),
                );
            }
            _ => {}
        }
    }
    for _ in 0..MOST_WITNESSES {
        // A longer term must serve more, or else it only fits by chance.
        let worth =
            |(_, term, cover): &&(usize, &Expr, Cover)| match (cover & unserved).count_ones() {
                0 => 0,
                count => 1 + 1000 * count as usize / (24 + term.size()),
            };
        let best = candidates.iter().rev().max_by_key(worth).filter(|best| worth(best) > 0);
        let Some(&(family, term, cover)) = best else { break };
        witnesses.push(Witness { family, counter: Some(term.clone()) });
        unserved &= !cover;
    }
    let lack = || Halt::Unproved("no short formula gives the moves that it demands".into());
    (unserved == 0).then_some(witnesses).ok_or_else(lack)
}
