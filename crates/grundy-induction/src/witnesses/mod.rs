//! Guesses a [`Plan`]. It is not trusted.
//!
//! A term may stand for a loop's counter, or for anything from which that can be worked out, such as
//! what the move leaves. Each is tried at some small positions, and a greedy cover is taken. Its
//! mistakes at larger positions become further examples.

mod handles;
mod terms;

use grundy_core::{Budget, Rng, Work};
use grundy_model::expr::{Expr, Formula};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use self::handles::Handle;
use self::terms::{Atoms, LEVELS, Term};
use crate::conditions::{Game, Shown};
use crate::guesses::{Samples, TRIAL, turns, value};
use crate::strategy::{Goal, Plan, Witness, known, sum_at, worth};
use crate::{Halt, Step};

/// One for each bit of a [`Cover`]. The last ones are kept for mistakes.
const EXAMPLES: usize = 128;
const FIRST_EXAMPLES: usize = 96;
const MISTAKES_A_ROUND: usize = 8;
const DRAWS: usize = 1000;
const LARGEST_EXAMPLE: i64 = 160;
const LARGEST_TRIED: i64 = 2500;
const MOST_TURNS: usize = 3000;
const MOST_WITNESSES: usize = 8;
/// So many terms for an outer loop are each tried with all terms for the next.
const BEAM: usize = 6;
/// So often, the terms of a plan that is not proved are set aside for others.
const MOST_PLANS: usize = 4;
/// What it costs to try one term at one example.
const TERM_WORK: Work = Work(4);

struct Example {
    /// The position, the nimber to reach, and the hints.
    vars: Vec<i64>,
    /// For each family, the variables of its moves that meet the goal.
    good: Vec<Vec<Vec<i64>>>,
}

/// The examples that a witness serves, from the lowest bit.
type Cover = u128;

#[derive(Clone)]
struct Candidate {
    family: usize,
    /// For each counter so far.
    choices: Vec<(Handle, Expr)>,
    cover: Cover,
}

struct Search<'a> {
    game: &'a Game<'a>,
    samples: &'a Samples<'a>,
    goal: Goal,
    law: Formula,
    atoms: Atoms,
    examples: Vec<Example>,
    /// By family and cover, so that no other spelling of a term takes its place.
    banned: FxHashSet<(usize, Cover)>,
    random: Rng,
    budget: &'a Budget,
}

/// The first plan that `prove` takes, with its proof.
pub(crate) fn find(
    game: &Game,
    samples: &Samples,
    goal: Goal,
    budget: &Budget,
    prove: &dyn Fn(&Plan) -> Step<Vec<Shown>>,
) -> Step<(Plan, Vec<Shown>)> {
    let (law, atoms, random) = (game.law.clone().into(), Atoms::of(game, goal), Rng::with_seed(0));
    let (examples, banned) = Default::default();
    let mut search = Search { game, samples, goal, law, atoms, examples, banned, random, budget };
    for _ in 0..DRAWS {
        if search.examples.len() < FIRST_EXAMPLES
            && let Some((at, target)) = search.draw(LARGEST_EXAMPLE)
        {
            search.learn(&at, target)?;
        }
    }
    let (mut failure, mut plans) =
        (Halt::Unproved("no short formula gives the moves that it demands".into()), 0);
    for level in 0..LEVELS {
        while plans < MOST_PLANS
            && let Some(chosen) = search.cover(level)?
        {
            let plan = search.plan(&chosen);
            if !search.is_borne_out(&plan)? {
                if search.examples.len() < EXAMPLES { continue } else { break }
            }
            match prove(&plan) {
                Err(halt @ Halt::Unproved(_)) => (failure, plans) = (halt, plans + 1),
                shown => return Ok((plan, shown?)),
            }
            // The longest term is the likeliest to fit by chance.
            let chosen = chosen.iter().filter(|candidate| !candidate.choices.is_empty());
            let Some(longest) = chosen.max_by_key(|candidate| search.size(candidate)) else {
                return Err(failure);
            };
            search.banned.insert((longest.family, longest.cover));
        }
        search.examples.truncate(EXAMPLES - 2 * MISTAKES_A_ROUND);
    }
    Err(failure)
}

impl Search<'_> {
    fn value(&self, at: &[i64]) -> Option<i64> {
        value(self.game.claim, &self.law, at)
    }

    /// A position at which the goal demands a move, and the value to reach.
    fn draw(&mut self, most: i64) -> Option<(Vec<i64>, i64)> {
        let at = self.samples.position(&self.game.domain, &mut self.random, most)?;
        let value = self.value(&at).filter(|&value| (value > 0) == (self.goal != Goal::AnyMove))?;
        Some((at, if self.goal == Goal::Nimber { self.random.i64(0..value) } else { 0 }))
    }

    fn meets(&self, sum: &[Vec<i64>], target: i64) -> bool {
        self.goal == Goal::AnyMove || worth(sum, |part| self.value(part)) == Some(target)
    }

    /// Makes it an example if it is new and has a move that meets the goal, and says whether it did.
    fn learn(&mut self, at: &[i64], target: i64) -> Step<bool> {
        let (vars, mut good) = (known(&self.atoms.hints, at, &target), Vec::new());
        if self.examples.iter().any(|example| example.vars == vars) {
            return Ok(false);
        }
        for family in &self.game.claim.model.moves {
            let mut turns = turns(family, at, MOST_TURNS, self.budget)?.unwrap_or_default();
            self.budget.spend(TRIAL * (turns.len() * self.law.body.size().div_ceil(8)) as u64)?;
            turns.retain(|vars| {
                sum_at(&family.parts, vars).is_some_and(|sum| self.meets(&sum, target))
            });
            good.push(turns);
        }
        let has_move = good.iter().any(|turns| !turns.is_empty());
        self.examples.extend(has_move.then_some(Example { vars, good }));
        Ok(has_move)
    }

    /// Whether it makes no mistake that can be learnt from.
    fn is_borne_out(&mut self, plan: &Plan) -> Step<bool> {
        let (known, moves) = (self.examples.len(), &self.game.claim.model.moves);
        for draw in 0..DRAWS {
            self.budget.spend(TRIAL * (10 + 5 * plan.witnesses.len() as u64))?;
            let most = if draw < DRAWS / 2 { LARGEST_EXAMPLE } else { LARGEST_TRIED };
            if let Some((at, target)) = self.draw(most)
                && !plan.options(moves, &at, &target).iter().any(|sum| self.meets(sum, target))
                && self.learn(&at, target)?
                && self.examples.len() >= EXAMPLES.min(known + MISTAKES_A_ROUND)
            {
                break;
            }
        }
        Ok(self.examples.len() == known)
    }

    /// Witnesses that serve all the examples between them.
    fn cover(&self, level: usize) -> Step<Option<Vec<Candidate>>> {
        let terms = self.atoms.terms(&[], level, &self.examples, self.budget)?;
        let (mut chosen, mut candidates) = (Vec::new(), Vec::new());
        let mut unserved = self.cover_of(|_| true);
        for family in 0..self.game.claim.model.moves.len() {
            let cover = self.cover_of(|index| !self.examples[index].good[family].is_empty());
            let bare = Candidate { family, choices: Vec::new(), cover };
            if self.counters(family) == 0 {
                unserved &= !cover;
                chosen.push(bare);
            } else {
                candidates.extend(self.complete(&bare, &terms, level)?);
            }
        }
        for _ in 0..MOST_WITNESSES {
            let best =
                candidates.iter().rev().max_by_key(|candidate| self.merit(candidate, unserved));
            let Some(best) = best.filter(|best| best.cover & unserved != 0) else { break };
            unserved &= !best.cover;
            chosen.push(best.clone());
        }
        Ok((unserved == 0).then_some(chosen))
    }

    fn counters(&self, family: usize) -> usize {
        self.game.claim.model.moves[family].region.counters().count()
    }

    fn cover_of(&self, serves: impl Fn(usize) -> bool) -> Cover {
        (0..self.examples.len()).fold(0, |cover, index| cover | Cover::from(serves(index)) << index)
    }

    /// A longer term must serve more, or else it only fits by chance.
    fn merit(&self, candidate: &Candidate, unserved: Cover) -> usize {
        10_000 * (candidate.cover & unserved).count_ones() as usize / (24 + self.size(candidate))
    }

    fn size(&self, candidate: &Candidate) -> usize {
        candidate.choices.iter().map(|(_, term)| self.atoms.size(term)).sum()
    }

    /// The best ways to choose its other counters, one for each cover.
    fn complete(&self, begun: &Candidate, terms: &[Term], level: usize) -> Step<Vec<Candidate>> {
        let (family, arity) =
            (&self.game.claim.model.moves[begun.family], self.game.claim.model.arguments.len());
        let agrees = |example: &Example, vars: &[i64]| {
            begun
                .choices
                .iter()
                .all(|(handle, term)| handle.expr.value(vars) == term.value(&example.vars))
        };
        let mut handles = Vec::new();
        for handle in Handle::all(family, arity + begun.choices.len()) {
            let values = |example: &Example| {
                let turns = example.good[begun.family].iter().filter(|vars| agrees(example, vars));
                turns.filter_map(|vars| handle.expr.value(vars)).sorted().dedup().collect_vec()
            };
            let good = self.examples.iter().map(values).collect_vec();
            if handles.iter().all(|(_, known)| *known != good) {
                handles.push((handle, good));
            }
        }
        self.budget
            .spend(TERM_WORK * (handles.len() * terms.len() * self.examples.len()) as u64)?;
        let (mut longer, mut seen) = (Vec::new(), FxHashSet::from_iter([0]));
        for ((term, values), (handle, good)) in terms.iter().cartesian_product(&handles) {
            let cover = self.cover_of(|index| good[index].binary_search(&values[index]).is_ok());
            let is_last = begun.choices.len() + 1 == self.counters(begun.family);
            if cover != 0
                && (!is_last || seen.insert(cover) && !self.banned.contains(&(begun.family, cover)))
            {
                let choices = [&begun.choices[..], &[(handle.clone(), term.clone())]].concat();
                longer.push(Candidate { family: begun.family, choices, cover });
            }
        }
        if begun.choices.len() + 1 == self.counters(begun.family) {
            return Ok(longer);
        }
        longer.sort_by_cached_key(|candidate| std::cmp::Reverse(self.merit(candidate, Cover::MAX)));
        let mut complete = Vec::new();
        for candidate in longer.iter().take(BEAM) {
            let vars = handles::variables(arity, &candidate.choices);
            let next = family.region.counters().nth(candidate.choices.len());
            let ends = next.into_iter().flat_map(|next| next.high.iter().chain([&next.low]));
            let ends = ends.map(|end| end.substitute(&vars)).collect_vec();
            let terms = self.atoms.terms(&ends, level.min(1), &self.examples, self.budget)?;
            complete.extend(self.complete(candidate, &terms, level)?);
        }
        Ok(complete)
    }

    fn plan(&self, chosen: &[Candidate]) -> Plan {
        let arity = self.game.claim.model.arguments.len();
        let terms = || chosen.iter().flat_map(|candidate| &candidate.choices);
        let is_used = |var: &usize| terms().any(|(_, term)| term.mentions(&Expr::Var(*var)));
        // The hints that are not used are left out.
        let (mut vars, mut hints) = ((0..=arity).map(Expr::Var).collect_vec(), Vec::new());
        for (var, hint) in (arity + 1..).zip(&self.atoms.hints) {
            vars.push(Expr::Var(arity + 1 + hints.len()));
            hints.extend(is_used(&var).then(|| hint.clone()));
        }
        let witness = |Candidate { family, choices, .. }: &Candidate| {
            let choices =
                choices.iter().map(|(handle, term)| (handle.clone(), term.substitute(&vars)));
            let choices = choices.collect_vec();
            let counters = handles::variables(arity, &choices).split_off(arity);
            let parts = handles::parts(&self.game.claim.model.moves[*family], arity, &choices);
            Witness { family: *family, counters, parts }
        };
        Plan { goal: self.goal, hints, witnesses: chosen.iter().map(witness).collect() }
    }
}
