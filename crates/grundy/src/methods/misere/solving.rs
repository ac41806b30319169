//! Who wins a misère sum, and how, from the worths of its parts.

use std::collections::HashSet;
use std::ops::ControlFlow;

use grundy_core::{Answer, Budget, Move, Outcome, Part, Position, Work};
use grundy_misere::Element;

use super::{Study, Theory, Turns, entered, explain};
use crate::methods::estimate::{Reach, estimate_sum};
use crate::methods::{Attempt, Context, Estimate, Method, Sum};
use crate::{Error, Game, Result, Solution, Status};

/// A far heap's moves are sought in stand-ins of at most so many counters.
const LARGEST_STAND_IN: u32 = 1 << 12;
const MOVE_WORK: Work = Work(100);

pub(crate) struct MisereSum<'a> {
    sum: &'a Sum<'a>,
    entered: Option<(Vec<Game>, Vec<Part>)>,
    /// Of the parts that no cycle could reach.
    reach: Option<Reach>,
    turns: Turns,
}

impl<'a> MisereSum<'a> {
    pub(crate) fn new(sum: &'a Sum<'a>) -> Self {
        MisereSum { sum, entered: None, reach: None, turns: Turns::default() }
    }

    /// Most sums end in the first turn, and are spared the estimate.
    fn reach(&mut self, context: &mut Context) -> Result<Reach> {
        if let (None, Some((games, _))) = (self.reach, &self.entered) {
            let index = Study::of(games, Theory::Either, context)?;
            let rows = games.iter().zip(&context.studies[index].rows);
            let walked: Vec<_> =
                rows.filter(|(_, row)| row.tail.is_none()).map(|(game, _)| game).collect();
            let terms = self.sum.iter().filter(|(game, _)| walked.iter().any(|it| it.is(game)));
            self.reach = Some(estimate_sum(terms.map(|(game, typed)| (*game, &typed.0)), context)?);
        }
        Ok(self.reach.unwrap_or_default())
    }
}

impl Method<Solution> for MisereSum<'_> {
    fn name(&self) -> String {
        "the misère quotient".into()
    }

    fn estimate(&mut self, _: &mut Context) -> Result<Estimate> {
        Ok(self.turns.estimate())
    }

    fn annotate(&self, _: &Context, error: Error) -> Error {
        self.turns.annotate(error)
    }

    fn advance(&mut self, context: &mut Context, allowance: Work) -> Result<Attempt<Solution>> {
        let Ok(allowance) = self.reach(context)?.allows(allowance, self.turns.spent) else {
            return Ok(Attempt::Declined(None));
        };
        self.turns.take(context, allowance, |context| {
            let (games, parts) = match &mut self.entered {
                Some(entered) => entered,
                none => none.insert(entered(self.sum, context)?),
            };
            let index = Study::of(games, Theory::Either, context)?;
            let study = &mut context.studies[index];
            let found = solve(study, parts, context.options.moves, &context.budget);
            let Some((answer, status)) = found.map_err(Error::from_rules)? else { return Ok(None) };
            explain(index, context);
            Ok(Some(Solution::new(answer, parts, status)))
        })
    }
}

fn solve(
    study: &mut Study,
    parts: &[Part],
    wanted: usize,
    budget: &Budget,
) -> grundy_core::Result<Option<(Answer, Status)>> {
    if let [only] = parts
        && !study.splits(only)?
    {
        return Ok(None);
    }
    study.reach(parts)?;
    let is_far = parts.iter().any(|part| study.is_far(part));
    if is_far {
        study.prove()?;
    }
    let images: Option<Vec<Element>> = parts.iter().map(|part| study.image(part)).collect();
    let images = images.expect("they have been reached");
    // For each part, the worth of those after it.
    let mut after = vec![0; parts.len() + 1];
    for (index, &image) in images.iter().enumerate().rev() {
        after[index] = study.worths().times(after[index + 1], image);
    }
    let outcome = if study.worths().is_p(after[0]) { Outcome::P } else { Outcome::N };
    let (mut moves, mut is_complete, mut before) = (Vec::new(), true, 0);
    for (index, part) in parts.iter().enumerate() {
        if outcome == Outcome::N && moves.len() < wanted {
            let rest = study.worths().times(before, after[index + 1]);
            let (found, is_all) = winning(study, part, rest, wanted - moves.len(), budget)?;
            moves.extend(found.into_iter().map(|to| Move { part: index, to }));
            is_complete &= is_all;
            before = study.worths().times(before, images[index]);
        }
    }
    let moves_complete = is_complete || moves.len() == wanted;
    let status = if is_far { Status::Proved } else { Status::Computed };
    Ok(Some((Answer { outcome, nimber: None, moves, moves_complete }, status)))
}

/// What the winning moves in one part leave, beside a sum worth `rest`, and whether that is all.
fn winning(
    study: &mut Study,
    part: &Part,
    rest: Element,
    wanted: usize,
    budget: &Budget,
) -> grundy_core::Result<(Vec<Vec<Position>>, bool)> {
    let proof = study.rows[part.game].proof.clone().filter(|_| study.is_far(part));
    let Some((proof, heap)) = proof.zip(part.position.to_big()) else {
        return Ok((listed(study, part, rest, wanted, budget)?, true));
    };
    for scale in 0.. {
        let size = proof.stand_in(&heap, scale);
        let stand_in = Part { game: part.game, position: size.clone().into() };
        let mut found = listed(study, &stand_in, rest, wanted, budget)?;
        let is_all = size == heap || proof.has_few_moves || found.is_empty();
        if is_all || found.len() == wanted || size > (LARGEST_STAND_IN / 2).into() {
            found.iter_mut().for_each(|parts| proof.lift(parts, &(&heap - &size)));
            return Ok((found, is_all));
        }
    }
    unreachable!("stand-ins grow")
}

/// As [`winning`], by going through the moves.
fn listed(
    study: &mut Study,
    part: &Part,
    rest: Element,
    wanted: usize,
    budget: &Budget,
) -> grundy_core::Result<Vec<Vec<Position>>> {
    let mut options = Vec::new();
    study.walk.rules(part.game).options(&part.position, &mut |parts| {
        options.push(parts.to_vec());
        budget.spend(MOVE_WORK).map_or(ControlFlow::Break(()), ControlFlow::Continue)
    })?;
    budget.check()?;
    let mut seen = HashSet::new();
    let wins = |option: &Vec<Position>| {
        let mut parts: Vec<Part> =
            option.iter().map(|it| Part { game: part.game, position: it.clone() }).collect();
        let worth = study.sum(&parts).expect("play reaches them");
        parts.sort_by(|a, b| a.position.cmp(&b.position));
        study.worths().is_p(study.worths().times(rest, worth)) && seen.insert(parts)
    };
    Ok(options.into_iter().filter(wins).take(wanted).collect())
}
