//! The outcome of a loopy game, where a look a few moves ahead settles it.
//!
//! Retrograde analysis needs all that play can reach. But a position is won if some option is lost,
//! and it is not lost if some option is not won, or if the player may pass. So each of those two
//! questions is put to ever greater depths. A position that is neither won nor lost is a draw.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

use grundy_core::{Answer, Budget, Limit, Move, Outcome, Part, Position, Rules, Work};

use crate::methods::{Attempt, Context, Convention, Estimate, Method, Sum};
use crate::{Error, Result, Solution, Status};

const DEEPEST: u32 = 12;
const MOST_OPTIONS: usize = 1 << 16;
/// What it costs to hold an option, and each byte of it.
const OPTION_WORK: u64 = 100;
/// A look that succeeds is short as a rule. It gives up after the most.
const PROMISE: Work = Work::millions(200);
const MOST_WORK: Work = Work::millions(3000);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Claim {
    Won,
    Lost,
}

/// What is known of a claim.
#[derive(Clone, Copy, Default)]
struct Finding {
    /// The greatest depth that did not tell.
    in_vain: u32,
    /// Whether it holds, and the least depth that told.
    told: Option<(bool, u32)>,
}

type Findings = HashMap<(Position, Claim), Finding>;

pub(crate) struct Looking<'a> {
    sum: &'a Sum<'a>,
    is_misere: bool,
    findings: Findings,
    spent: Work,
}

struct Look<'a> {
    rules: &'a mut dyn Rules,
    is_misere: bool,
    findings: &'a mut Findings,
    budget: &'a Budget,
}

impl Look<'_> {
    /// `None` if one is a sum, or there are more than `most`.
    fn options(
        &mut self,
        position: &Position,
        most: usize,
    ) -> grundy_core::Result<Option<Vec<Position>>> {
        let (mut options, mut is_all) = (Vec::new(), true);
        self.rules.options(position, &mut |parts| {
            is_all = parts.len() == 1 && options.len() < most;
            options.extend(parts.first().cloned());
            if is_all { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        let each = OPTION_WORK + position.entry_count() as u64;
        self.budget.spend(Work(each) * (1 + options.len() as u64))?;
        Ok(is_all.then_some(options))
    }

    /// `None` if a look at so many positions in a row does not tell.
    fn holds(
        &mut self,
        position: &Position,
        claim: Claim,
        depth: u32,
    ) -> grundy_core::Result<Option<bool>> {
        let key = (position.clone(), claim);
        let finding = self.findings.get(&key).copied().unwrap_or_default();
        match finding.told {
            // A deeper proof is not used, so that the win which is found is the quickest.
            Some((holds, least)) if !holds || least <= depth => return Ok(Some(holds)),
            _ if finding.in_vain >= depth => return Ok(None),
            _ => {}
        }
        let is_won = claim == Claim::Won;
        // At the last step it is only seen whether play is over, which takes one move at most.
        let holds = match self.options(position, if depth > 1 { MOST_OPTIONS } else { 0 })? {
            None => None,
            Some(options) if options.is_empty() => Some(is_won == self.is_misere),
            Some(options) if !is_won && options.contains(position) => Some(false),
            Some(options) => {
                // One lost option shows a win, and one that is not won shows that it is no loss.
                let (opposite, mut holds) =
                    (if is_won { Claim::Lost } else { Claim::Won }, Some(!is_won));
                for option in &options {
                    match self.holds(option, opposite, depth - 1)? {
                        Some(found) if found != is_won => continue,
                        None => holds = None,
                        found => {
                            holds = found;
                            break;
                        }
                    }
                }
                holds
            }
        };
        if depth > 1 {
            let finding = self.findings.entry(key).or_default();
            match holds {
                Some(holds) => finding.told = Some((holds, depth)),
                None => finding.in_vain = depth,
            }
        }
        Ok(holds)
    }

    fn answer(
        &mut self,
        root: &Position,
        depth: u32,
        wanted: usize,
    ) -> grundy_core::Result<Option<Answer>> {
        let outcome = match self.holds(root, Claim::Won, depth)? {
            Some(true) => Outcome::N,
            is_won => match (is_won, self.holds(root, Claim::Lost, depth)?) {
                (_, Some(true)) => Outcome::P,
                (Some(false), Some(false)) => Outcome::D,
                _ => return Ok(None),
            },
        };
        let (mut moves, mut moves_complete, mut seen) = (Vec::new(), true, HashSet::new());
        for option in self
            .options(root, MOST_OPTIONS)?
            .into_iter()
            .flatten()
            .filter(|_| outcome == Outcome::N)
        {
            if moves.len() < wanted && seen.insert(option.clone()) {
                let is_lost = self.holds(&option, Claim::Lost, (depth - 1).max(2))?;
                moves_complete &= is_lost.is_some();
                moves.extend((is_lost == Some(true)).then(|| Move { part: 0, to: vec![option] }));
            }
        }
        moves_complete |= moves.len() == wanted;
        Ok(Some(Answer { outcome, nimber: None, moves, moves_complete }))
    }
}

impl<'a> Looking<'a> {
    pub(crate) fn new(sum: &'a Sum<'a>, convention: &Convention) -> Self {
        Looking {
            sum,
            is_misere: convention.settings.misere,
            findings: Findings::new(),
            spent: Work::ZERO,
        }
    }

    fn look(&mut self, context: &mut Context) -> Option<grundy_core::Result<Solution>> {
        let [(game, typed)] = self.sum else { return None };
        let typed = game.signature().fit(typed.clone()).ok()?;
        let [root] = context.engines.enter(game, &typed.0).ok()??.try_into().ok()?;
        let (rules, findings) = (context.engines.entrance(game).ok()?, &mut self.findings);
        let mut look = Look { rules, is_misere: self.is_misere, findings, budget: &context.budget };
        let mut answers =
            (1..=DEEPEST).map(|depth| look.answer(&root, depth, context.options.moves));
        let answer = answers.find_map(std::result::Result::transpose)?;
        Some(
            answer
                .map(|it| Solution::new(it, &[Part { game: 0, position: root }], Status::Computed)),
        )
    }
}

impl Method<Solution> for Looking<'_> {
    fn name(&self) -> String {
        "looking a few moves ahead".into()
    }

    fn estimate(&mut self, _: &mut Context) -> Result<Estimate> {
        Ok(if self.spent < PROMISE {
            Estimate::Promising
        } else {
            Estimate::Open { delay: Work::ZERO }
        })
    }

    fn advance(&mut self, context: &mut Context, allowance: Work) -> Result<Attempt<Solution>> {
        let (budget, before) = (context.budget.clone(), context.budget.spent());
        let found = budget.within(allowance.min(MOST_WORK), || self.look(context));
        self.spent += budget.spent() - before;
        match found {
            Some(Ok(solution)) => {
                context.explain(|| "method: a look a few moves ahead, in which a player who may pass has not lost".into());
                return Ok(Attempt::Answered(solution));
            }
            Some(Err(error)) if error.is_pause() && self.spent < MOST_WORK => {
                return Ok(Attempt::NeedsMore(Work::ZERO));
            }
            Some(Err(error @ grundy_core::Error::Limit(Limit::Time | Limit::Interrupted))) => {
                return Err(Error::from_rules(error));
            }
            // Computing reports a fault of the rules, or a lack of memory, in its own terms.
            _ => self.findings = Findings::new(),
        }
        budget.recover_memory();
        Ok(Attempt::Declined(None))
    }
}
