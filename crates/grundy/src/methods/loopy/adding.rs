//! A loopy sum in normal play, from the Smith values of its parts.
//!
//! Only the loopy parts are listed. The others have nimbers, and are put to the planner as a sum
//! of their own, so that laws and theorems serve them.

use std::sync::LazyLock;

use grundy_core::{Answer, Budget, Part, SmithValue, Work};
use num_bigint::BigUint;

use crate::methods::{Attempt, Context, Estimate, Method, Sum};
use crate::{
    Error, ErrorKind, Game, Move, Nimber, Options, Outcome, Position, Result, Solution, Status,
};

/// For showing that play reaches finitely many positions, once the outcome is known, unless a limit
/// on time stands for more.
const PATIENCE: Work = Work::millions(200);

static NIM: LazyLock<Game> = LazyLock::new(|| {
    let nim = Game::named("nim").load(&Options::new(), &Budget::unlimited());
    nim.expect("the catalogue has Nim")
});

/// Solves a sum that is not loopy.
pub(crate) type Planner = fn(&Sum, bool, &mut Context) -> Result<Solution>;

pub(crate) struct Adding<'a> {
    sum: &'a Sum<'a>,
    loopy: Vec<(&'a Game, Position)>,
    planner: Planner,
    estimate: Estimate,
}

/// What the loopy parts leave to do.
struct Loopy {
    parts: Vec<Part>,
    value: SmithValue,
}

impl<'a> Adding<'a> {
    pub(crate) fn new(sum: &'a Sum<'a>, planner: Planner) -> Self {
        let loopy = sum.iter().filter(|(game, _)| game.is_loopy()).cloned().collect();
        Adding { sum, loopy, planner, estimate: Estimate::Untried }
    }

    /// Whether the sum has several parts.
    pub(crate) fn applies(&self, context: &mut Context) -> Result<bool> {
        Ok(self.sum.len() > 1 || self.parts(context)?.len() > 1)
    }

    /// Gives a solution its value, if it lacks one and that is within reach.
    pub(crate) fn complete(
        &self,
        mut solution: Solution,
        context: &mut Context,
    ) -> Result<Solution> {
        if solution.nimber.is_some() || solution.exits.is_some() {
            return Ok(solution);
        } else if solution.outcome == Outcome::SecondWins {
            solution.nimber = Some(0_u64.into());
            return Ok(solution);
        }
        context.revive();
        let valued = self.show_finite(context).and_then(|()| {
            let loopy = self.loopy(Work::UNLIMITED, context)?;
            self.add(&loopy, 0, context)
        });
        match valued {
            Ok((valued, _)) => (solution.nimber, solution.exits) = (valued.nimber, valued.exits),
            Err(error) if error.kind() == ErrorKind::Cancelled && !context.is_late() => {
                return Err(error);
            }
            Err(error) if error.needs.is_some() => context.explain(|| {
                "plan: the value is left open, since play may reach endlessly many positions".into()
            }),
            Err(error) => context.warn(format!("only the outcome is known: {}", error.message())),
        }
        Ok(solution)
    }

    /// Pauses unless each part is seen to lead to finitely many positions. Finding its outcome lists
    /// them all, in a fraction of the time and memory that its value takes.
    fn show_finite(&self, context: &mut Context) -> Result<()> {
        if self.loopy.iter().all(|(game, _)| game.is_finite()) {
            return Ok(());
        }
        let (parts, Context { engines, options, budget, .. }) = (self.parts(context)?, context);
        let allowance = options.time_as_work().map_or(PATIENCE, |time| PATIENCE.max(time / 16));
        engines.in_place(self.sum, options, |method| {
            let outcome = |part| method.engine.solve(part, true, 0).map(drop);
            budget.within(allowance, || parts.chunks(1).try_for_each(outcome))
        })
    }

    fn parts(&self, context: &mut Context) -> Result<Vec<Part>> {
        let Context { engines, options, .. } = context;
        engines.in_place(self.sum, options, |method| method.engine.enter(&self.loopy))
    }

    fn loopy(&self, allowance: Work, context: &mut Context) -> Result<Loopy> {
        let (parts, Context { engines, options, budget, .. }) = (self.parts(context)?, context);
        let value = engines.in_place(self.sum, options, |method| {
            let core = method.engine.core();
            budget.within(allowance, || core.smith_value(&parts)).map_err(Error::from_rules)
        })?;
        Ok(Loopy { parts, value })
    }

    /// The parts that are not loopy, with a heap of Nim after them, if there are any.
    fn others(&self, heap: u32, moves: usize, context: &mut Context) -> Result<Solution> {
        let others = self.sum.iter().filter(|(game, _)| !game.is_loopy()).cloned();
        let mut others = Vec::from_iter(others);
        if others.is_empty() {
            let mut solution = Solution::of_nothing(false);
            (solution.nimber, solution.parts) = (Some(u64::from(heap).into()), 1);
            return Ok(solution);
        }
        others.push((&NIM, i64::from(heap).into()));
        // One of the moves may be in the heap.
        let asked = if moves > 0 { moves.saturating_add(1) } else { 0 };
        let options = context.options.clone().outcome_only(false).moves(asked);
        let solved = context.with_options(options, |it| (self.planner)(&others, false, it));
        let unknown = || {
            let cause = "the nimber of the parts that are not loopy is not settled";
            Error::new(ErrorKind::Reach, cause).help("solve them alone to see what is known")
        };
        // A conjecture would be of those parts alone.
        match solved {
            Ok(solution) if solution.nimber.is_none() => Err(unknown()),
            Err(error) if error.conjecture().is_some() => Err(unknown()),
            solved => solved,
        }
    }

    /// The solution with the moves in the other parts, by their numbers among those. With it is the
    /// nimber of those parts, if it matters and some loopy move could match it.
    fn add(
        &self,
        loopy: &Loopy,
        moves: usize,
        context: &mut Context,
    ) -> Result<(Solution, Option<u32>)> {
        let mut solution = Solution::of_nothing(true);
        let (heap, exits) = match &loopy.value {
            SmithValue::Finite(nimber) => (*nimber, None),
            SmithValue::Infinite(exits) if exits.is_empty() => {
                (solution.outcome, solution.exits) = (Outcome::Draw, Some(Vec::new()));
                return Ok((solution, None));
            }
            SmithValue::Infinite(exits) => (0, Some(exits)),
        };
        let others = self.others(heap, if exits.is_none() { moves } else { 0 }, context)?;
        let total = others.nimber.as_ref().map(Nimber::to_big).unwrap_or_default();
        solution.status = others.status;
        if let Some(exits) = exits {
            let mut exits = Vec::from_iter(exits.iter().map(|&exit| &total ^ BigUint::from(exit)));
            exits.sort();
            let wins = exits.first() == Some(&BigUint::ZERO);
            solution.outcome = if wins { Outcome::FirstWins } else { Outcome::Draw };
            solution.exits = Some(exits.into_iter().map(Nimber::from_big).collect());
        } else {
            let wins = total != BigUint::ZERO;
            solution.outcome = if wins { Outcome::FirstWins } else { Outcome::SecondWins };
            solution.moves = others.moves;
            solution.moves.retain(|winning| winning.part() + 1 < others.parts);
            (solution.nimber, solution.moves_complete) = (others.nimber, others.moves_complete);
        }
        Ok((solution, u32::try_from(total ^ BigUint::from(heap)).ok()))
    }

    /// It is provisional, and has no moves, if the values do not show which make progress.
    fn solve(&self, loopy: &Loopy, context: &mut Context) -> Result<Attempt<Solution>> {
        let most = context.options.moves;
        let (mut solution, heap) = self.add(loopy, most, context)?;
        let (mut found, mut is_final) = (Vec::new(), true);
        if let Some(heap) = heap.filter(|_| most > 0 && solution.outcome == Outcome::FirstWins) {
            let Context { engines, options, .. } = context;
            let moves = engines.in_place(self.sum, options, |method| {
                method
                    .engine
                    .core()
                    .smith_moves(&loopy.parts, heap, most)
                    .map_err(Error::from_rules)
            })?;
            is_final = moves.is_some();
            let moves = moves.unwrap_or_default();
            let outcome = grundy_core::Outcome::N;
            let answer = Answer { outcome, nimber: None, moves, moves_complete: true };
            found = Solution::new(answer, &loopy.parts, Status::Computed).moves;
        }
        let counts = self.part_counts(context)?;
        let place = |is_loopy, winning: Move| {
            let earlier = others_before(&counts, is_loopy, winning.part());
            winning.after(earlier)
        };
        let others = std::mem::take(&mut solution.moves).into_iter().map(|it| place(false, it));
        solution.moves = others.chain(found.into_iter().map(|it| place(true, it))).collect();
        solution.moves.sort_by_key(Move::part);
        solution.moves.truncate(most);
        solution.moves_complete |= solution.moves.len() == most;
        solution.parts = counts.iter().map(|&(_, count)| count).sum();
        if context.options.outcome_only {
            (solution.nimber, solution.exits) = (None, None);
        }
        if is_final {
            return Ok(Attempt::Answered(solution));
        }
        (solution.moves, solution.moves_complete) = (Vec::new(), false);
        Ok(Attempt::Provisional(Ok(solution)))
    }

    /// For each run of parts, whether they are loopy and how many they are.
    fn part_counts(&self, context: &mut Context) -> Result<Vec<(bool, usize)>> {
        let Context { engines, options, .. } = context;
        let entered = engines.in_place(self.sum, options, |method| method.entered(self.sum))?;
        Ok(entered.iter().map(|run| (run.game.is_loopy(), run.copies as usize)).collect())
    }
}

/// How many parts of the other kind come before the one that has this index among its own kind.
fn others_before(counts: &[(bool, usize)], is_loopy: bool, mut index: usize) -> usize {
    let mut others = 0;
    for &(kind, count) in counts {
        match index.checked_sub(count) {
            _ if kind != is_loopy => others += count,
            Some(left) => index = left,
            None => break,
        }
    }
    others
}

impl Method<Solution> for Adding<'_> {
    fn name(&self) -> String {
        "adding Smith's values".into()
    }

    fn estimate(&mut self, _: &mut Context) -> Result<Estimate> {
        Ok(self.estimate)
    }

    fn advance(&mut self, context: &mut Context, allowance: Work) -> Result<Attempt<Solution>> {
        self.estimate = Estimate::Work(Work::ZERO);
        let loopy = match self.loopy(allowance, context) {
            Ok(loopy) => loopy,
            Err(error) => return Attempt::of(Err(error)),
        };
        self.estimate = Estimate::Idle;
        self.solve(&loopy, context)
    }
}
