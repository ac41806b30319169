//! Testing that an answer is that of the game which the user wrote.
//!
//! The engines take `canonical` on trust, and one reading of whatever the rules leave open. If
//! neither matters, the values obey the mex rule at each position under every reading, with the
//! position's own moves and not its representative's. So a breach proves a fault, and no sound game
//! is refused. Most positions pass because their options are the same, and need no values.
//!
//! The positions tested are those asked and a sample of those met, for as long as a credit lasts.
//! It is counted in steps of the interpreter: a few milliseconds' worth, and a share of the work.

mod canonical;

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::Solver;
use crate::engine::{Canonical, Sample};
use crate::{
    Call, Domain, Error, Goal, Limit, Outcome, Part, Position, Readings, Result, Rival, Work,
    fingerprint,
};

const CREDIT_FOR_READINGS: i64 = 1 << 18;
const CREDIT_FOR_CANONICAL: i64 = 1 << 17;
const CREDIT_FOR_QUESTION: i64 = 1 << 10;
/// Given once, when options are first seen to differ, as values may then differ elsewhere.
const CREDIT_FOR_SUSPICION: i64 = 1 << 22;
/// So many moves of the search earn one step.
const MOVES_PER_STEP: u64 = 32;
/// The least work allowed for one test, in steps or in moves.
const LEAST_ALLOWANCE: u64 = 1 << 13;
/// The most options of one position that are tested themselves.
const MAX_FOLLOWED: usize = 64;
const MAX_TYPED: usize = 256;

/// The state of one game's audit, which lasts from question to question.
#[derive(Default)]
pub(super) struct Audit {
    /// Asked for when there is first a position.
    readings: Option<Option<Box<dyn Readings>>>,
    /// Entered since the last question.
    typed: Vec<Position>,
    /// The hashes of the calls tested, each with whether `canonical` was in use.
    tested: FxHashSet<u64>,
    /// Positions that another reading leads to.
    leads: Vec<Position>,
    /// The lead to follow next. A chain of them soon comes to the end of play, where values are
    /// cheap; then a new chain starts from any lead.
    next_lead: Option<Position>,
    /// The test that a pause cut short.
    unfinished: Option<Call>,
    spent: i64,
    questions: i64,
    /// The part of the game's work that the audit caused, which earns nothing.
    own_work: u64,
    is_suspicious: bool,
    /// `canonical` has changed a position that play reaches.
    has_joined: bool,
}

impl Audit {
    pub(super) fn note_typed(&mut self, typed: &Position) {
        if self.typed.len() < MAX_TYPED {
            self.typed.push(typed.clone());
        }
    }

    fn lead(&mut self) -> Option<Position> {
        self.next_lead.take().or_else(|| self.any_lead_from(0))
    }

    fn any_lead_from(&mut self, first: usize) -> Option<Position> {
        let index = fingerprint(self.spent).checked_rem((self.leads.len() - first) as u64)?;
        Some(self.leads.swap_remove(first + index as usize))
    }

    fn readings(&mut self) -> Option<&mut Box<dyn Readings>> {
        self.readings.as_mut()?.as_mut()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Value {
    Nimber(u32),
    Outcome(Outcome),
}

impl Solver {
    pub(super) fn audit_sum(&mut self, sum: &[Part], by_nimbers: bool) -> Result<()> {
        (0..self.engines.len()).try_for_each(|game| {
            let typed = std::mem::take(&mut self.audits[game].typed);
            let parts: Vec<_> = sum.iter().filter(|part| part.game == game).collect();
            let asked = |index: u64| match parts.get(index as usize) {
                Some(part) => Call::Options(part.position.clone()),
                None => Call::Enter(typed[index as usize - parts.len()].clone()),
            };
            let count = (parts.len() + typed.len()) as u64;
            let audited = Auditor { solver: self, game, by_nimbers }.run(count, &asked);
            if audited.as_ref().is_err_and(Error::is_pause) {
                self.audits[game].typed = typed;
            }
            audited
        })
    }

    pub(super) fn audit_table(&mut self, domain: &Domain, by_nimbers: bool) -> Result<()> {
        let asked = |cell| Call::Enter(domain.get(cell));
        Auditor { solver: self, game: 0, by_nimbers }.run(domain.count().unwrap_or(0), &asked)
    }

    /// Fails unless the sum is won because it has no move at all, in misère play.
    pub(super) fn audit_win_without_move(&mut self, sum: &[Part]) -> Result<()> {
        for part in sum {
            let mut has_move = !self.settings.misere;
            self.rules(part.game).options(&part.position, &mut |_| {
                has_move = true;
                ControlFlow::Break(())
            })?;
            if has_move {
                let at = part.position.brief();
                return Err(Error::fault(
                    format!("the rules contradict themselves: {at} is a win, but no move wins"),
                    "remove any `canonical`, and write `sorted(...)` around each set that is read \
                     in order",
                ));
            }
        }
        Ok(())
    }
}

struct Auditor<'a> {
    solver: &'a mut Solver,
    game: usize,
    by_nimbers: bool,
}

impl Auditor<'_> {
    fn audit(&mut self) -> &mut Audit {
        &mut self.solver.audits[self.game]
    }

    fn uses_canonical(&self) -> bool {
        self.solver.engines[self.game].game.canonical == Canonical::Now
    }

    fn credit(&mut self) -> i64 {
        let work = self.solver.engines[self.game].game.ledger.work;
        let for_canonical = i64::from(self.uses_canonical()) * CREDIT_FOR_CANONICAL;
        let audit = self.audit();
        let for_readings = audit.readings().map(|all| CREDIT_FOR_READINGS - all.steps() as i64);
        let earned = (work - audit.own_work) / MOVES_PER_STEP;
        for_canonical + for_readings.unwrap_or(0) + earned as i64 - audit.spent
            + audit.questions * CREDIT_FOR_QUESTION
            + i64::from(audit.is_suspicious) * CREDIT_FOR_SUSPICION
    }

    /// What one test may use, so that others have their turn.
    fn allowance(&mut self) -> u64 {
        (self.credit().max(0) as u64 / 16).max(LEAST_ALLOWANCE)
    }

    /// Tests what was asked, what was met and the leads by turns.
    fn run(&mut self, count: u64, asked: &dyn Fn(u64) -> Call) -> Result<()> {
        if count > 0 && self.audit().readings.is_none() {
            let (Call::Options(sample) | Call::Enter(sample)) = asked(0);
            self.audit().readings = Some(self.solver.rules(self.game).readings(&sample));
        }
        if self.audit().readings().is_none() && !self.uses_canonical() {
            return Ok(());
        }
        if let Some(call) = self.audit().unfinished.take() {
            self.test(&call)?;
        } else {
            self.audit().questions += 1;
        }
        self.test_witnesses()?;
        let game = &mut self.solver.engines[self.game].game;
        let sample = game.ledger.take_sample(&game.keys.layout);
        let tested = self.test_by_turns(count, asked, &sample);
        if tested.as_ref().is_err_and(Error::is_pause) {
            self.solver.engines[self.game].game.ledger.put_back(sample);
        }
        tested
    }

    fn test_by_turns(
        &mut self,
        count: u64,
        asked: &dyn Fn(u64) -> Call,
        sample: &Sample,
    ) -> Result<()> {
        let (mut asks, mut met) = (spread(count), spread(sample.len() as u64));
        while self.credit() > 0 {
            let game = &self.solver.engines[self.game].game;
            let met = met.next().map(|index| game.sampled(sample, index as usize)).transpose()?;
            let calls = [asks.next().map(asked), met.map(Call::Options)];
            let calls = [self.audit().lead().map(Call::Options)].into_iter().chain(calls);
            let calls: Vec<_> = calls.flatten().collect();
            if calls.is_empty() {
                break;
            }
            calls.iter().try_for_each(|call| self.test(call))?;
        }
        (self.audit().leads, self.audit().next_lead) = Default::default();
        Ok(())
    }

    /// Tests a call once. A test that is paused counts for nothing, and comes first next time.
    fn test(&mut self, call: &Call) -> Result<()> {
        let (hash, spent) = (fingerprint((call, self.uses_canonical())), self.audit().spent);
        self.audit().spent += 1;
        if !self.audit().tested.insert(hash) {
            return Ok(());
        }
        let tested = self.test_anew(call);
        if tested.as_ref().is_err_and(Error::is_pause) {
            let audit = self.audit();
            audit.tested.remove(&hash);
            (audit.spent, audit.unfinished) = (spent, Some(call.clone()));
        }
        tested
    }

    fn test_anew(&mut self, call: &Call) -> Result<()> {
        self.solver.budget.check()?;
        let steps = 2 * self.allowance();
        let rivals = self.audit().readings().map(|readings| readings.rivals(call, steps));
        for rival in rivals.transpose()?.unwrap_or_default() {
            self.test_rival(call, &rival)?;
        }
        match call {
            Call::Options(position) if self.uses_canonical() => self.test_canonical_near(position),
            Call::Options(_) => Ok(()),
            Call::Enter(typed) => {
                let parts = self.solver.rules(self.game).enter(typed)?.unwrap_or_default();
                let mut parts = parts.into_iter().take(MAX_FOLLOWED);
                parts.try_for_each(|part| self.test(&Call::Options(part)))
            }
        }
    }

    fn test_rival(&mut self, call: &Call, rival: &Rival) -> Result<()> {
        self.audit().is_suspicious = true;
        let (at, agrees) = match call {
            Call::Options(at) => (at, self.attempt(|this| this.obeys_mex(at, &rival.options))?),
            Call::Enter(at) => (at, self.attempt(|this| this.enters_alike(at, &rival.options))?),
        };
        let (audit, budget) = (&mut self.solver.audits[self.game], &self.solver.budget);
        if let (Some(false), Some(readings)) = (agrees, audit.readings()) {
            let mut fault = budget.uncounted(Work::UNLIMITED, || readings.blame(call, rival));
            fault
                .notes
                .push(format!("the readings give different values, as {} shows", at.brief()));
            return Err(fault.into());
        }
        let before = audit.leads.len();
        for index in spread(rival.options.len() as u64).take(MAX_FOLLOWED) {
            audit.leads.extend_from_slice(&rival.options[index as usize]);
        }
        if audit.next_lead.is_none() {
            audit.next_lead = audit.any_lead_from(before);
        }
        Ok(())
    }

    /// Does `work` within an allowance. Gives `None` if that runs out, or if the rules fail, as
    /// they may where the question itself never went.
    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        let (allowance, methods) = (self.allowance(), self.solver.methods.len());
        let ledger = &mut self.solver.engines[self.game].game.ledger;
        let (before, allowed) = (ledger.work, ledger.allowed);
        ledger.allowed = before + allowance;
        let result = work(self);
        let ledger = &mut self.solver.engines[self.game].game.ledger;
        let used = ledger.work - before;
        ledger.allowed = allowed.saturating_add(used);
        self.audit().own_work += used;
        self.audit().spent += used.min(2 * allowance) as i64;
        self.solver.methods.truncate(methods);
        match result {
            Err(Error::Fault(_) | Error::Limit(Limit::Reach(_))) => {
                self.solver.whole = None;
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    fn value(&mut self, sum: &[Position]) -> Result<Value> {
        if self.by_nimbers {
            let engine = &mut self.solver.engines[self.game];
            let nimber = sum.iter().try_fold(0, |total, part| -> Result<_> {
                Ok(total ^ engine.solve(part, Goal::Nimber)?.expect("nimbers of sums add"))
            });
            return nimber.map(Value::Nimber);
        }
        let parts = sum.iter().map(|part| Part { game: self.game, position: part.clone() });
        self.solver.outcome(&parts.collect::<Vec<_>>()).map(Value::Outcome)
    }

    /// Whether a position has the value that `options` would give it.
    fn obeys_mex(&mut self, position: &Position, options: &[Vec<Position>]) -> Result<bool> {
        let own = self.value(std::slice::from_ref(position))?;
        let (mut nimbers, mut can_draw) = (FxHashSet::default(), false);
        for option in options {
            match self.value(option)? {
                Value::Outcome(Outcome::P) => return Ok(own == Value::Outcome(Outcome::N)),
                Value::Outcome(outcome) => can_draw |= outcome == Outcome::D,
                value if value == own => return Ok(false),
                Value::Nimber(nimber) => drop(nimbers.insert(nimber)),
            }
        }
        Ok(match own {
            Value::Nimber(own) => (0..own).all(|nimber| nimbers.contains(&nimber)),
            Value::Outcome(Outcome::D) => can_draw,
            Value::Outcome(Outcome::N) => options.is_empty() && self.solver.settings.misere,
            Value::Outcome(Outcome::P) => {
                !(can_draw || options.is_empty() && self.solver.settings.misere)
            }
        })
    }

    fn enters_alike(&mut self, typed: &Position, rival: &[Vec<Position>]) -> Result<bool> {
        Ok(match (self.solver.rules(self.game).enter(typed)?, rival.first()) {
            (Some(usual), Some(rival)) => self.value(&usual)? == self.value(rival)?,
            (usual, rival) => usual.is_none() && rival.is_none(),
        })
    }
}

/// Every index below `count` in order, each followed by one from anywhere, at first the last.
fn spread(count: u64) -> impl Iterator<Item = u64> {
    (0..count).flat_map(move |index| {
        let fraction = u128::from(index.wrapping_mul(0x9E37_79B9_7F4A_7C15));
        [index, count - 1 - ((fraction * u128::from(count)) >> 64) as u64]
    })
}
