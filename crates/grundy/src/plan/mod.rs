//! The planner: which method works next, and for how long.
//!
//! No estimate of a game can be trusted, so the methods take turns, as in dovetailing. Each has a
//! handicap, small if it is expected to finish soon. The next turn goes to the one whose work so
//! far, times its handicap, is least, and turns grow geometrically. So the answer takes at most a
//! constant times the work of the best method. All is counted in [`Work`], and thus goes the same
//! way on every machine; the clock can only end the question.

mod lists;
mod loopy;
mod watch;

use grundy_core::Work;

pub(crate) use self::lists::{solve, tabulate};
pub(crate) use self::watch::Watch;
use crate::methods::{Attempt, Context, Estimate, Method};
use crate::{Error, ErrorKind, Result};

/// The shortest turn, which is enough for most questions.
const TURN: Work = Work::millions(10);
/// Every method is taken to have spent this already, so that handicaps count from the start.
const ENTRY_FEE: Work = Work::millions(3);
/// Up to this estimate, a method has no handicap.
const LIKELY: Work = Work::millions(4000);
/// One that will take longer has a handicap until searches have had this part of its estimate.
const SEARCHED_FIRST: u64 = 64;
/// Past this estimate, a method will finish only if the estimate is wrong.
const DOUBTFUL: Work = Work::millions(1_000_000);
/// The handicaps of a method that may be far quicker than its estimate, one that has overrun it, a
/// promising search, a method that will take long, any other search, a method that is doubtful, and
/// one that cannot finish.
const UNSURE_HANDICAP: u64 = 2;
const OVERRUN_HANDICAP: u64 = 8;
const PROMISING_HANDICAP: u64 = 12;
const LONG_HANDICAP: u64 = 32;
const SEARCH_HANDICAP: u64 = 64;
const DOUBTFUL_HANDICAP: u64 = 128;
const HOPELESS_HANDICAP: u64 = 512;
/// Once there is a provisional answer: the estimate that is still worth waiting for, unless a limit
/// on time stands for more or less; and what a method that may finish is given whatever its
/// estimate. Both shrink with each try in vain.
const WORTH_WAITING: Work = Work::millions(20_000);
const LAST_TRY: Work = Work::millions(300);
/// Any other may then take so many times its estimate.
const OVERRUN: u64 = 4;

pub(crate) type Methods<'a, T> = Vec<Box<dyn Method<T> + 'a>>;

#[derive(Clone, Copy, Default)]
struct Account {
    spent: Work,
    /// The least that its next turn must be.
    needs: Work,
    has_declined: bool,
    is_search: bool,
    /// The handicap that `--explain` last gave it.
    announced: Option<u64>,
}

struct Planner<'a, T> {
    methods: Methods<'a, T>,
    accounts: Vec<Account>,
    /// What methods have given provisionally, by their indices, the latest last.
    provisional: Vec<(usize, Result<T>)>,
    /// Why the first method to decline did so.
    refusal: Option<Error>,
}

/// The first answer that one of the methods gives, or else the best that they can.
pub(crate) fn plan<T>(methods: Methods<T>, mut watch: Watch, context: &mut Context) -> Result<T> {
    let accounts = vec![Account::default(); methods.len()];
    let mut planner = Planner { methods, accounts, provisional: Vec::new(), refusal: None };
    let result = match (planner.run(&mut watch, context), planner.best_provisional()) {
        (Ok(Some(answer)), _) => Ok(answer),
        (Ok(None), Some(provisional)) => {
            context.unsettled += 1;
            if planner.refusal.as_ref().is_some_and(|refusal| refusal.kind() == ErrorKind::Memory) {
                context.warn("memory ran out; with more, computing might have settled this".into());
            }
            provisional
        }
        (Err(error), Some(provisional)) if error.kind() == ErrorKind::Time => {
            context.warn("time ran out; with more, another method might have settled this".into());
            provisional
        }
        (ended, _) => {
            let no_method = || Error::new(ErrorKind::Reach, "no method reaches this far");
            Err(match (ended.err(), planner.refusal.take()) {
                // More time would not have helped the method that could have computed it.
                (Some(late), Some(refusal))
                    if (late.kind(), refusal.kind()) == (ErrorKind::Time, ErrorKind::Memory) =>
                {
                    refusal
                }
                (error, refusal) => error.or(refusal).unwrap_or_else(no_method),
            })
        }
    };
    let methods = planner.methods.iter();
    match result {
        Ok(answer) => Ok(methods.fold(answer, |answer, method| method.conclude(context, answer))),
        Err(error)
            if matches!(error.kind(), ErrorKind::Time | ErrorKind::Memory | ErrorKind::Reach) =>
        {
            let annotate =
                |error| methods.fold(error, |error, method| method.annotate(context, error));
            Err(watch.explain(error, context, annotate))
        }
        Err(error) => Err(error),
    }
}

impl<T> Planner<'_, T> {
    /// A part of the answer comes before a conjecture, and that before a refusal.
    fn best_provisional(&mut self) -> Option<Result<T>> {
        self.provisional.drain(..).map(|(_, result)| result).max_by_key(|result| match result {
            Ok(_) => 2,
            Err(error) => u8::from(error.kind() == ErrorKind::Unsettled),
        })
    }

    fn run(&mut self, watch: &mut Watch, context: &mut Context) -> Result<Option<T>> {
        while let Some((index, allowance)) = self.next_turn(context)? {
            let before = context.budget.spent();
            let (method, account) = (&mut self.methods[index], &self.accounts[index]);
            let attempt = watch.turn(account, allowance, context, |context, allowance| {
                method.advance(context, allowance)
            })?;
            let account = &mut self.accounts[index];
            // A turn that counts nothing must still bring the others' turns nearer.
            (account.spent, account.needs) =
                (account.spent + (context.budget.spent() - before).max(TURN / 10), Work::ZERO);
            let name = || self.methods[index].name();
            match attempt {
                Attempt::Answered(answer) => {
                    if self.accounts.iter().any(|account| account.announced.is_some()) {
                        context.explain(|| format!("plan: the answer comes from {}", name()));
                    }
                    return Ok(Some(answer));
                }
                Attempt::Provisional(result) => {
                    context.explain(|| {
                        format!("plan: {} can say a part, or a conjecture; the rest go on", name())
                    });
                    self.provisional.retain(|(owner, _)| *owner != index);
                    self.provisional.push((index, result));
                }
                Attempt::Withdrawn => self.provisional.retain(|(owner, _)| *owner != index),
                Attempt::NeedsMore(work) => account.needs = work,
                Attempt::Declined(reason) => {
                    account.has_declined = true;
                    if let Some(reason) = reason.map(|it| it.located(&context.budget)) {
                        context
                            .explain(|| format!("plan: {} gives up: {}", name(), reason.message()));
                        if reason.kind() == ErrorKind::Memory {
                            context.forget();
                            if watch.is_doomed(context) {
                                return Err(reason);
                            }
                        }
                        self.refusal.get_or_insert(reason);
                    }
                }
            }
        }
        Ok(None)
    }

    /// Which method works next, and its allowance.
    fn next_turn(&mut self, context: &mut Context) -> Result<Option<(usize, Work)>> {
        // Each ready method, with its handicap and what it has had.
        let mut ready: Vec<(usize, u64, Work)> = Vec::new();
        let is_alone = self.methods.len() == 1;
        let searches = self.accounts.iter().filter(|account| account.is_search);
        let searched = searches.fold(Work::ZERO, |all, account| all + account.spent);
        for (index, method) in self.methods.iter_mut().enumerate() {
            let account = &mut self.accounts[index];
            let estimate =
                if account.has_declined { Estimate::Idle } else { method.estimate(context)? };
            let had = ENTRY_FEE + account.spent + account.needs;
            let (handicap, had) = match estimate {
                Estimate::Idle => continue,
                Estimate::Untried => {
                    return Ok(Some((index, if is_alone { Work::UNLIMITED } else { TURN })));
                }
                Estimate::Open { delay } => {
                    account.is_search = true;
                    (SEARCH_HANDICAP, had + delay)
                }
                Estimate::Promising => (PROMISING_HANDICAP, had),
                Estimate::Work(work) | Estimate::AtMost(work) => {
                    if !self.provisional.is_empty() && had > patience(work, context) {
                        continue;
                    }
                    let may_be_short = matches!(estimate, Estimate::AtMost(_)) && had < LIKELY * 2;
                    let most = if may_be_short { UNSURE_HANDICAP } else { u64::MAX };
                    let handicap = handicap(work, had, searched).min(most);
                    // A kernel's own estimate errs high, so a short one is hardly worth a search.
                    let is_short = handicap == 1 && work < LIKELY / 4;
                    (handicap, if is_short { had - account.needs / 4 * 3 } else { had })
                }
            };
            if !is_alone && account.announced.replace(handicap) != Some(handicap) {
                context.explain(|| announcement(&method.name(), estimate, handicap));
            }
            ready.push((index, handicap, had));
        }
        ready.sort_by_key(|&(_, handicap, had)| u128::from(had.0) * u128::from(handicap));
        let Some(&(index, handicap, had)) = ready.first() else { return Ok(None) };
        let account @ &Account { is_search, .. } = &self.accounts[index];
        let until_overtaken = match ready.get(1) {
            Some(&(_, next_handicap, next_had)) => {
                Work::about(next_had.units() * next_handicap as f64 / handicap as f64) - had
            }
            None if !self.provisional.is_empty() => Work::ZERO,
            None => Work::UNLIMITED,
        };
        // To go on may mean to repeat a part, so turns grow. A search loses nothing by a pause.
        let least = if is_search { TURN } else { TURN + account.spent / 2 };
        // The others' handicaps change with what searches have had, so those come back soon.
        let most = if is_search { TURN + account.spent / 2 } else { Work::UNLIMITED };
        Ok(Some((index, account.needs + until_overtaken.clamp(least, most))))
    }
}

/// Of a method that expects to take `work` and has `had` so much, while searches have had `searched`.
fn handicap(work: Work, had: Work, searched: Work) -> u64 {
    match work {
        Work::UNLIMITED => HOPELESS_HANDICAP,
        _ if work > DOUBTFUL => DOUBTFUL_HANDICAP,
        _ if work > LIKELY && searched < work / SEARCHED_FIRST => LONG_HANDICAP,
        _ if had > LIKELY.max(work * 2) => OVERRUN_HANDICAP,
        _ => 1,
    }
}

/// The most that a method which expects to take `work` is given, once there is a provisional answer.
fn patience(work: Work, context: &Context) -> Work {
    let time = context.options.time_as_work();
    let worth_waiting = time.map_or(WORTH_WAITING, |time| time / 4) / (1 + context.unsettled);
    match work {
        Work::UNLIMITED => Work::ZERO,
        _ if work > worth_waiting => LAST_TRY / (1 + context.unsettled).pow(2),
        // One that overruns its estimate shows that it was wrong.
        _ => (work * OVERRUN).max(worth_waiting / OVERRUN),
    }
}

fn announcement(name: &str, estimate: Estimate, handicap: u64) -> String {
    let expected = match estimate {
        Estimate::Work(Work::UNLIMITED) => "would meet more positions than fit any machine".into(),
        Estimate::Work(_) | Estimate::AtMost(_) if handicap == OVERRUN_HANDICAP => {
            "is taking longer than expected".into()
        }
        Estimate::Work(work) | Estimate::AtMost(work) if work > LIKELY => {
            format!("may take {:.0e} units of work", work.units())
        }
        Estimate::Work(_) | Estimate::AtMost(_) => "is expected to finish soon".into(),
        Estimate::Promising => "looks promising".into(),
        _ => "may end at any step".into(),
    };
    format!("plan: {name} {expected}, so its share of the work is 1/{handicap}")
}
