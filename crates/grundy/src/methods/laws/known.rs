//! A sum's answer or conjecture, from the laws that are in hand.

use grundy_core::Work;
use grundy_laws::Form;
use grundy_laws::moves::Effort;
use grundy_model::ValueKind;

use super::cache::VERY_LONG;
use super::search::Lack;
use super::trial::Ruling;
use super::values::{Term, Valuer};
use super::{Wanted, disclose, findings};
use crate::methods::estimate::{Reach, estimate_sum, positions_below};
use crate::methods::{Attempt, Context, Estimate, Method, Sum};
use crate::types::conjecture::{Grounds, Prediction, Trial};
use crate::{Conjecture, Error, ErrorKind, Law, Outcome, Result, Solution};

pub(crate) struct LawMethod<'a> {
    sum: &'a Sum<'a>,
    wanted: &'a Wanted<'a>,
    terms: Vec<Term<'a>>,
    /// The version of the cache that it has read, and whether it has made its conjecture from that.
    read: Option<(u64, bool)>,
    /// A small sum is left to computing at first, which lists every move in order.
    waits: bool,
    /// What the terms that no law gives are expected to take, and have taken.
    rest: Option<Reach>,
    spent: Work,
}

/// What laws say of a sum.
enum Reading {
    Says(Solution, Vec<Law>, Trial),
    /// One of them fails at this very sum, and has been given up.
    Refuted,
    Nothing,
}

impl<'a> LawMethod<'a> {
    pub(crate) fn new(sum: &'a Sum<'a>, wanted: &'a Wanted<'a>) -> Self {
        let waits = sum.iter().all(|(_, typed)| positions_below(&typed.0).is_none());
        LawMethod {
            sum,
            wanted,
            terms: Vec::new(),
            read: None,
            waits,
            rest: None,
            spent: Work::ZERO,
        }
    }

    /// By the proved laws if `is_strict`, and else by all, tested.
    fn consult(
        &mut self,
        context: &mut Context,
        is_strict: bool,
        allowance: Work,
    ) -> Result<Reading> {
        let (asked, is_misere) = (context.options.moves, self.sum[0].0.is_misere());
        // A predicted win needs a winning move, whether or not one is to be shown.
        let options = context.options.quiet().moves(asked.max((!is_strict).into()));
        let effort = if asked == 0 { Effort::Glance } else { Effort::Full };
        for about in [ValueKind::Nimbers, ValueKind::Outcomes].into_iter().skip(is_misere.into()) {
            let (cache, budget, engines) =
                (&context.laws, &*context.budget, (&mut context.engines).into());
            let valuer =
                Valuer { cache, engines, options: &options, budget, about, is_strict, effort };
            let worths = valuer.by_laws(&self.terms);
            let mut laws = Vec::<Law>::new();
            for finding in worths.iter().flatten().flat_map(|worth| &worth.laws) {
                if finding.proof().is_some() == is_strict
                    && laws.iter().all(|law| !std::sync::Arc::ptr_eq(&law.finding, finding))
                {
                    laws.push(Law::new((*finding).clone(), None));
                }
            }
            if laws.is_empty() {
                continue;
            }
            let rest: Vec<_> = self
                .terms
                .iter()
                .zip(&worths)
                .filter(|(_, worth)| worth.is_none())
                .map(|(term, _)| (term.game, term.typed.clone()))
                .collect();
            let settled = match valuer.settle(&self.terms, worths, allowance) {
                Ok(Some(settled)) => settled,
                Err(error) if error.needs.is_some() => {
                    let reach =
                        estimate_sum(rest.iter().map(|(game, typed)| (*game, typed)), context)?;
                    let reach =
                        Reach { work: reach.work.max(error.needs.unwrap_or_default()), ..reach };
                    self.rest = self.rest.into_iter().chain([reach]).min_by_key(|reach| reach.work);
                    continue;
                }
                Err(error) if !matches!(error.kind(), ErrorKind::Memory | ErrorKind::Reach) => {
                    return Err(error);
                }
                _ => continue,
            };
            let mut solution = valuer.solution(&self.terms, &settled)?;
            if is_strict {
                return Ok(Reading::Says(solution, laws, Trial::default()));
            }
            let is_missing = solution.outcome == Outcome::FirstWins && solution.moves.is_empty();
            let ruling = match valuer.test(&self.terms, is_missing.then_some(&settled.total))? {
                stands @ Ruling::Stands(_) => {
                    valuer.test_reply(&self.terms, &solution)?.unwrap_or(stands)
                }
                refuted => refuted,
            };
            if asked == 0 {
                (solution.moves, solution.moves_complete) = (Vec::new(), true);
            }
            return Ok(match ruling {
                Ruling::Stands(trial) => Reading::Says(solution, laws, trial),
                Ruling::Refuted(law, at) => {
                    context.laws.refute(&law, &at);
                    Reading::Refuted
                }
            });
        }
        Ok(Reading::Nothing)
    }

    fn attempt(&mut self, context: &mut Context, allowance: Work) -> Result<Attempt<Solution>> {
        let wants_nimber = !(context.options.outcome_only || self.sum[0].0.is_misere());
        let lack = |solution: &Solution| {
            if wants_nimber && solution.nimber.is_none() { Lack::Nimber } else { Lack::Little }
        };
        let mut proved = None;
        if let Reading::Says(solution, laws, _) = self.consult(context, true, allowance)? {
            disclose(findings(&laws), context);
            // Behind a `start`, moves need a law of the positions that play reaches.
            let lacks_move = solution.moves.is_empty()
                && !solution.moves_complete
                && self.terms.iter().any(Term::has_start);
            if lack(&solution) == Lack::Little && !lacks_move {
                return Ok(Attempt::Answered(solution));
            }
            proved = Some(solution);
        }
        let has_all = proved.as_ref().is_some_and(|proved| lack(proved) == Lack::Little);
        let predicted = match self.read {
            Some((_, true)) => return Ok(Attempt::NeedsMore(Work::ZERO)),
            _ if has_all || context.options.proved => Reading::Nothing,
            _ => self.consult(context, false, allowance)?,
        };
        let adds = |predicted: &Solution| {
            proved.as_ref().is_none_or(|proved| {
                lack(predicted) == Lack::Little && proved.outcome == predicted.outcome
            })
        };
        let (lack, result) = match predicted {
            Reading::Says(predicted, laws, trial) if adds(&predicted) => {
                self.read = Some((context.laws.version, true));
                // A law of sequences has had every try at a proof before it is known. And no law helps
                // where the rules list no move.
                let is_final = laws.iter().all(|law| law.finding.domain.tuple().is_some())
                    && !(trial.lacks_move && trial.moves > 0 && context.options.moves > 0);
                // Places that show in the typed heaps come from a law of the positions that play
                // reaches, which would give the move.
                let has_source = trial.lacks_move
                    && context.options.moves > 0
                    && self.terms.iter().any(Term::has_start)
                    && laws.iter().any(|law| matches!(law.finding.law.form, Form::Numeral(_)));
                let (lack, conjecture) = (
                    if has_source {
                        Lack::Everything
                    } else if is_final && lack(&predicted) == Lack::Little {
                        Lack::Nothing
                    } else {
                        lack(&predicted)
                    },
                    Conjecture::new(
                        Prediction::Solution(predicted.clone()),
                        Grounds::Laws(laws, trial),
                    ),
                );
                (
                    lack,
                    match proved {
                        _ if context.options.unproved => {
                            Ok(Solution { conjecture: Some(conjecture.into()), ..predicted })
                        }
                        Some(proved) => {
                            Ok(Solution { conjecture: Some(conjecture.into()), ..proved })
                        }
                        None => Err(Error::unsettled(conjecture)),
                    },
                )
            }
            _ => match proved {
                Some(proved) => (lack(&proved), Ok(proved)),
                None => {
                    self.wanted.lack.set(Lack::Everything);
                    return Ok(self.without_a_value(context));
                }
            },
        };
        self.wanted.lack.set(lack);
        // In the moment that computing would now be given, it could visit only a handful of such positions.
        let is_very_long = |term: &Term| term.typed.entry_count() >= VERY_LONG;
        if lack == Lack::Nothing && self.terms.iter().any(is_very_long) {
            return result.map(Attempt::Answered);
        }
        Ok(Attempt::Provisional(result))
    }

    /// A law that stops short is worth telling, in place of a very long computation.
    fn without_a_value(&self, context: &Context) -> Attempt<Solution> {
        let is_doubted = |term: &Term| context.laws.doubts(term.game, &term.typed);
        if context.options.proved || !self.terms.iter().any(is_doubted) {
            return Attempt::Withdrawn;
        }
        let cause = "no law reaches this far, and computing would take long";
        let help = "to compute all the same, give `--proved`, and a limit with `--time`";
        Attempt::Provisional(Err(Error::new(ErrorKind::Reach, cause).help(help)))
    }
}

impl Method<Solution> for LawMethod<'_> {
    fn name(&self) -> String {
        "the laws in hand".into()
    }

    fn estimate(&mut self, context: &mut Context) -> Result<Estimate> {
        let is_new = self
            .read
            .map_or(!context.laws.is_empty(), |(version, _)| version != context.laws.version);
        Ok(match self.rest {
            _ if std::mem::take(&mut self.waits) => Estimate::Idle,
            _ if is_new => Estimate::Untried,
            Some(rest) if rest.allows(Work::UNLIMITED, self.spent).is_ok() => {
                Estimate::Work(rest.work)
            }
            _ => Estimate::Idle,
        })
    }

    fn advance(&mut self, context: &mut Context, allowance: Work) -> Result<Attempt<Solution>> {
        if self.terms.is_empty() {
            self.terms = self
                .sum
                .iter()
                .map(|(game, typed)| Term::new(game, typed, context))
                .collect::<Result<_>>()?;
        }
        let (version, before) = (context.laws.version, context.budget.spent());
        self.read = self.read.filter(|(read, _)| *read == version).or(Some((version, false)));
        let allowance = self
            .rest
            .take()
            .unwrap_or_default()
            .allows(allowance, self.spent)
            .unwrap_or(Work::ZERO);
        let attempt = self.attempt(context, allowance);
        self.spent += if self.rest.is_some() {
            allowance.max(context.budget.spent() - before)
        } else {
            Work::ZERO
        };
        attempt
    }

    fn conclude(&self, context: &mut Context, mut solution: Solution) -> Solution {
        if solution.status == crate::Status::Checked
            && let Some(conjecture) = solution.conjecture.take()
        {
            disclose(findings(conjecture.laws()), context);
        }
        solution
    }
}
