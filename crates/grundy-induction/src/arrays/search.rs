//! Guesses the parts of a proof from samples, and puts them to the conditions.

use grundy_core::Budget;
use grundy_model::arrays::{Kind, Part, Term};
use grundy_model::expr::{Binary, Expr, Gather, Unary};
use itertools::Itertools;

use super::conditions::{Conditions, Shown};
use super::domain::{self, Property};
use super::lemmas;
use super::measure::Measure;
use super::samples::{self, Sample};
use super::witnesses::{self, Pieces, TARGET, Task, Witness};
use super::{Claim, strategy, variants};
use crate::strategy::Goal;
use crate::{Halt, Step};

/// The second, larger set is only drawn if the moves learnt from the first do not suffice.
const SAMPLES: [usize; 2] = [120, 700];
const DEEPEST_CASE: u32 = 3;
const TARGETS_A_SAMPLE: usize = 2;

/// Each witness, and what it leaves.
type Moves = Vec<(Witness, Vec<Part>)>;

/// A whole proof.
pub(super) struct Induction {
    pub(super) covers_empty: bool,
    pub(super) scope: Vec<Property>,
    pub(super) domain: Vec<Property>,
    /// Throughout the domain.
    pub(super) law: Expr,
    pub(super) measure: Measure,
    pub(super) moves: Moves,
    pub(super) shown: Vec<Shown>,
}

pub(super) fn establish(typed: &Claim, budget: &Budget) -> Step<Induction> {
    let model = typed.model;
    let are_ints =
        |arguments: &[(String, Kind)]| arguments.iter().map(|it| it.1 == Kind::Int).collect_vec();
    if are_ints(&model.typed) != are_ints(&model.arguments)
        || typed.is_misere && typed.is_of_nimbers
    {
        return Err(Halt::Unproved(
            "a proof on sequences takes no `start` that gives other arguments".into(),
        ));
    }
    // What cannot be put in terms is found out before any sample is drawn.
    Conditions::new(typed, &[], &in_order(typed), budget).term(&typed.law)?;
    let covers_empty = holds_when_empty(typed, budget)?;
    let scope = domain::scope(typed, covers_empty);
    let is_claimed = Term::all(scope.iter().map(|it| it.truth.clone())).and(&model.valid);
    let mut samples = samples::draw(typed, &is_claimed, SAMPLES[0], budget)?;
    let mut claims = variants::of(typed).into_iter().map(|law| Claim { law, ..*typed });
    let claim = &claims
        .find(|claim| {
            samples
                .iter_mut()
                .all(|sample| sample.take_values(claim) && sample.meets_mex_rule(claim))
        })
        .ok_or_else(|| {
            Halt::Unproved("it does not hold at all the positions that play reaches".into())
        })?;
    let measure = Measure::find(claim, &samples, budget)?;
    let (domain, mut shown) = keep_to_domain(claim, &scope, &samples, budget)?;
    let conditions = Conditions::new(claim, &scope, &domain, budget);
    shown.extend(conditions.start(&typed.law)?);
    shown.extend(conditions.exactness()?);
    shown.extend(conditions.difference()?);
    shown.extend(conditions.termination(&measure)?);
    let (moves, reached) = reach_anywhere(claim, &conditions, &is_claimed, Some(&samples), budget)?;
    shown.extend(reached);
    Ok(Induction { covers_empty, scope, domain, law: claim.law.clone(), measure, moves, shown })
}

/// Learns moves from the samples, or else from many more, and shows that they reach what they must.
pub(super) fn reach_anywhere(
    claim: &Claim,
    conditions: &Conditions,
    is_claimed: &Term,
    samples: Option<&[Sample]>,
    budget: &Budget,
) -> Step<(Moves, Vec<Shown>)> {
    let (witnesses, shown) = match samples.map(|samples| reach(claim, conditions, samples, budget))
    {
        None | Some(Err(Halt::Unproved(_))) => {
            reach(claim, conditions, &samples::draw(claim, is_claimed, SAMPLES[1], budget)?, budget)
        }
        Some(reached) => reached,
    }?;
    let moves = witnesses.into_iter().map(|it| Ok((conditions.option(it.family)?, it)));
    Ok((moves.map_ok(|(option, witness)| (witness, option)).collect::<Step<_>>()?, shown))
}

fn in_order(claim: &Claim) -> Vec<Property> {
    let each = |name| Property { truth: lemmas::is_in_order(name, 1, 0), words: String::new() };
    (0..claim.arguments.len() as u64).map(each).collect()
}

/// Laws are found from sequences with entries, and rules may expect one.
fn holds_when_empty(claim: &Claim, budget: &Budget) -> Step<bool> {
    let lists = (0..).zip(&claim.model.typed).filter(|(_, (_, kind))| *kind != Kind::Int);
    let is_empty = Term::all(lists.map(|(name, _)| !Term::var(name)));
    let mut scope = domain::scope(claim, true);
    scope.push(Property { truth: is_empty, words: String::new() });
    let is_claimed = Term::all(scope.iter().map(|it| it.truth.clone())).and(&claim.model.valid);
    let samples = samples::draw(claim, &is_claimed, 4, budget)?;
    let conditions = Conditions::new(claim, &scope, &scope, budget);
    match conditions.start(&claim.law).and_then(|_| conditions.exactness()) {
        Err(Halt::Unproved(_)) => Ok(false),
        raises_not => raises_not.map(|_| samples.iter().all(|sample| sample.meets_mex_rule(claim))),
    }
}

/// The guesses that can be shown to last, as in Flanagan and Leino's Houdini.
fn keep_to_domain(
    claim: &Claim,
    scope: &[Property],
    samples: &[Sample],
    budget: &Budget,
) -> Step<(Vec<Property>, Vec<Shown>)> {
    let mut chains = domain::guesses(claim, scope);
    for Sample { position, moves, .. } in samples {
        let options = [moves.first(), moves.last()].into_iter().flatten().map(|it| &it.option);
        for position in options.chain([position]) {
            samples::at(position, budget, |values| {
                for chain in &mut chains {
                    while chain.first().is_some_and(|it| values.holds(&it.truth) == Some(false)) {
                        chain.remove(0);
                    }
                }
            })?;
        }
    }
    'guesses: loop {
        chains.retain(|chain| !chain.is_empty());
        let domain = chains.iter().map(|chain| chain[0].clone()).collect_vec();
        let (conditions, mut shown) = (Conditions::new(claim, scope, &domain, budget), Vec::new());
        for (index, property) in domain.iter().enumerate() {
            match conditions.keep(property) {
                Err(Halt::Unproved(_)) => {
                    chains[index].remove(0);
                    continue 'guesses;
                }
                kept => shown.extend(kept?),
            }
        }
        return Ok((domain, shown));
    }
}

/// The law's cases, each with where it applies.
fn cases(law: &Expr, depth: u32) -> Vec<(Expr, Expr)> {
    // That an xor is 0 just where a test holds is two cases, with different moves.
    let has_xor =
        |side: &Expr| side.has(&|it| it.operator().is_some_and(|op| op.name == Gather::Xor.name()));
    if let Expr::Binary(op @ (Binary::Equal | Binary::Unequal), a, b) = law
        && a.is_truth()
        && b.is_truth()
        && has_xor(a) != has_xor(b)
    {
        let [own, test] = if has_xor(a) { [a, b] } else { [b, a] }.map(|it| Expr::clone(it));
        let test = if *op == Binary::Equal { test } else { test.negation() };
        return cases(&Expr::choice(test, own.clone(), own.negation()), depth);
    }
    fn first_choice(expr: &Expr) -> Option<&[Expr; 3]> {
        match expr {
            Expr::If(parts) => Some(parts),
            Expr::Fold(_) => None,
            _ => expr.operands().into_iter().find_map(first_choice),
        }
    }
    fn chosen(expr: &Expr, test: &Expr, branch: usize) -> Expr {
        match expr {
            Expr::If(parts) if parts[0] == *test => parts[branch].clone(),
            _ => expr.map_operands(|operand| chosen(operand, test, branch)),
        }
    }
    let Some([test, ..]) = first_choice(law).filter(|_| depth > 0) else {
        return vec![(Expr::Int(1), law.clone())];
    };
    let sides = [(1, test.clone()), (2, Expr::unary(Unary::Not, test.clone()))];
    let each = sides.into_iter().flat_map(|(branch, holds)| {
        let inner = cases(&chosen(law, test, branch), depth - 1).into_iter();
        inner.map(move |(own, law)| (Expr::binary(Binary::And, holds.clone(), own), law))
    });
    each.collect()
}

/// Moves are learnt for each case of the law apart, since its terms mean nothing in the others.
fn reach(
    claim: &Claim,
    conditions: &Conditions,
    samples: &[Sample],
    budget: &Budget,
) -> Step<(Vec<Witness>, Vec<Shown>)> {
    let goal = if claim.is_of_nimbers { Goal::Nimber } else { Goal::Loss };
    let target = if claim.is_of_nimbers { Term::var(TARGET) } else { 0.into() };
    let (mut all, mut shown, mut covered) = (Vec::new(), Vec::new(), Vec::new());
    for (test, law) in cases(&claim.law, DEEPEST_CASE) {
        let is_in = |sample: &&Sample| strategy::value(&test, false, &sample.position) == Some(1);
        let (samples, case) =
            (samples.iter().filter(is_in).collect_vec(), conditions.term(&test)?.truth());
        let pieces = Pieces::new(&claim.model.arguments, &conditions.term(&law)?, &target);
        for goal in [goal].into_iter().chain(claim.is_misere.then_some(Goal::AnyMove)) {
            let witnesses =
                witnesses::find(&claim.model.moves, &pieces, tasks(&samples, goal), budget)?;
            let mut hints = witnesses::hints(&pieces, &witnesses);
            shown.extend(match conditions.reach(&case, goal, &witnesses, &hints) {
                Err(Halt::Unproved(_)) => {
                    hints.extend(
                        conditions.shortest_beginnings()?.iter().filter_map(lemmas::definition),
                    );
                    conditions.reach(&case, goal, &witnesses, &hints)
                }
                shown => shown,
            }?);
            all.extend(witnesses.into_iter().filter(|_| goal != Goal::AnyMove));
        }
        covered.push(case);
    }
    shown.push(conditions.cover(covered)?);
    Ok((all, shown))
}

fn tasks<'a>(samples: &[&'a Sample], goal: Goal) -> Vec<Task<'a>> {
    let mut tasks = Vec::new();
    for (rank, &sample) in (0..).zip(samples) {
        let targets = match goal {
            Goal::AnyMove => Vec::from_iter((sample.value == 0).then_some(0)),
            _ => (0..sample.value)
                .map(|it| (it + rank) % sample.value)
                .take(TARGETS_A_SAMPLE)
                .collect(),
        };
        for target in targets {
            let moves = sample
                .moves
                .iter()
                .filter(|it| goal == Goal::AnyMove || it.value == target)
                .collect_vec();
            let index = tasks.len();
            tasks.extend((!moves.is_empty()).then_some(Task { index, sample, target, moves }));
        }
    }
    tasks
}
