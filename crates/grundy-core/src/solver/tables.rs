//! Picking the method for a table.

use super::{RETROGRADE, Solver};
use crate::checkpoint::Passed;
use crate::engine::Canonical;
use crate::losses::Values;
use crate::table::{self, Building, Kind, Pass, Windows};
use crate::whole::SumSearch;
use crate::{
    Cells, Checkpoint, Domain, Error, Goal, Limit, Outcome, Part, Progress, Result, Table, Totals,
    Width, Work, cost,
};

/// A search of sums stops this often to see whether a save is due. Turns grow by this part, so that
/// a step that cannot be paused comes to fit.
const FIRST_TURN: Work = Work::millions(100);
const TURNS: u64 = 16;

/// How far a table has come, which outlasts a pause.
pub(super) struct Tabulation {
    domain: Domain,
    outcome_only: bool,
    totals_only: bool,
    /// `None` until it is known whether windows will do.
    windows: Option<Option<Windows>>,
    /// For nimbers and for outcomes.
    passes: [Pass; 2],
    buildings: [Building; 2],
    /// Where sums are played whole: the cells so far, and how many those are.
    played: Option<(Cells, u64)>,
    /// The answer, while it is audited.
    table: Option<Table>,
    totals: Option<Totals>,
}

impl Solver {
    /// Makes the next table go on from a checkpoint, and save to it. Call it before any question.
    pub fn keep_in(&mut self, checkpoint: Checkpoint) {
        // To start again would lose what the checkpoint held.
        self.engines[0].game.settle_canonical(Canonical::Now);
        self.engines[0].checkpoint = Some(checkpoint);
    }

    /// The values of game 0 over `domain`. A table that cannot fit is refused before any work.
    pub fn table(&mut self, domain: &Domain, outcome_only: bool) -> Result<Table> {
        Ok(self.tabulate(domain, outcome_only, false)?.table.expect("a table was asked for"))
    }

    /// The totals of [`Self::table`], for which less memory may do.
    pub fn totals(&mut self, domain: &Domain, outcome_only: bool) -> Result<Totals> {
        Ok(self.tabulate(domain, outcome_only, true)?.totals.expect("totals were asked for"))
    }

    /// Gives up a table that is paused, if there is one, and saves its checkpoint.
    pub fn abandon_table(&mut self) -> Result<()> {
        self.paused_table.take().map_or(Ok(()), |_| self.close_table())
    }

    fn close_table(&mut self) -> Result<()> {
        let sums = self.whole.as_mut().map_or(Ok(()), |whole| whole.save(&mut self.engines[0]));
        let saved = self.engines[0].save_last().and(sums);
        self.engines[0].unpin();
        saved
    }

    fn tabulate(
        &mut self,
        domain: &Domain,
        outcome_only: bool,
        totals_only: bool,
    ) -> Result<Tabulation> {
        let asked = (domain, outcome_only, totals_only);
        let paused = self.paused_table.as_ref();
        if paused.is_some_and(|job| (&job.domain, job.outcome_only, job.totals_only) != asked) {
            self.abandon_table()?;
        }
        self.attempt(|solver| {
            let mut job = solver.paused_table.take().unwrap_or_else(|| Tabulation {
                domain: domain.clone(),
                outcome_only,
                totals_only,
                windows: None,
                passes: Default::default(),
                buildings: Default::default(),
                played: None,
                table: None,
                totals: None,
            });
            match solver.advance(&mut job) {
                Err(error) if error.is_pause() => {
                    solver.paused_table = Some(job);
                    Err(error)
                }
                result => result.map(|()| job),
            }
        })
    }

    /// Works the answer out, saves any checkpoint unless the input was at fault, and audits.
    fn advance(&mut self, job: &mut Tabulation) -> Result<()> {
        if job.table.is_none() && job.totals.is_none() {
            let result = self.work_out(job);
            match &result {
                Err(error) if error.is_pause() => return result,
                Err(Error::Fault(_)) => self.engines[0].checkpoint = None,
                _ => {}
            }
            self.close_table().and(result)?;
        }
        let total = job.domain.count();
        self.budget.report(Progress { done: total.unwrap_or(0), total });
        self.audit_table(&job.domain, self.has_nimbers() && !job.outcome_only)
    }

    fn work_out(&mut self, job: &mut Tabulation) -> Result<()> {
        self.budget.report(Progress { done: 0, total: job.domain.count() });
        if !job.totals_only {
            job.table = Some(self.whole_table(job)?);
        } else if let Some(totals) = self.totals_by_windows(job)? {
            job.totals = Some(totals);
        } else {
            job.totals = Some(self.whole_table(job)?.totals());
        }
        Ok(())
    }

    fn whole_table(&mut self, job: &mut Tabulation) -> Result<Table> {
        if let Some(file) = &self.engines[0].checkpoint
            && let Some(Passed { axes, .. }) = &file.passed
        {
            let ranges: Vec<_> =
                axes.iter().map(|axis| format!("{}..{}", axis.low, axis.high())).collect();
            return Err(file.refuse(&format!(
                "holds only the totals of {}, and serves only a summary that goes on from them",
                ranges.join(" ")
            )));
        }
        let count = job.domain.count().ok_or(Limit::Memory)?;
        // The cells of a paused table are in memory already.
        let has_begun = job.played.is_some() || job.buildings.iter().any(Building::has_begun);
        if !has_begun && !usize::try_from(count).is_ok_and(|bytes| self.budget.fits(bytes)) {
            return Err(Limit::Memory.into());
        }
        let (cells, kind) = self.cells(job, count)?;
        Ok(Table::new(cells, count, kind))
    }

    fn totals_by_windows(&mut self, job: &mut Tabulation) -> Result<Option<Totals>> {
        let (misere, engine) = (self.settings.misere, &mut self.engines[0]);
        if job.windows.is_none() && !self.settings.loopy {
            job.windows = Some(Windows::of(engine, &job.domain, self.budget.memory())?);
        }
        let Some(Some(windows)) = &job.windows else { return Ok(None) };
        let kind = if job.outcome_only || misere { Kind::Wins } else { Kind::Nimbers };
        for (goal, suits) in
            [(Goal::Outcome { misere }, kind == Kind::Wins), (Goal::Nimber, !misere)]
        {
            let passed = engine.checkpoint.as_ref().and_then(|file| file.passed.as_ref());
            if suits
                && passed.is_none_or(|passed| windows.continues(passed, goal))
                && let Some(times) =
                    windows.tally(engine, goal, &mut job.passes[goal.index()], &self.budget)?
            {
                self.note("a table in order, with search for what is not ready");
                return Ok(Some(Totals { times, kind }));
            }
        }
        engine.unpin();
        job.windows = Some(None);
        Ok(None)
    }

    fn cells(&mut self, job: &mut Tabulation, count: u64) -> Result<(Values, Kind)> {
        let (domain, outcome_only) = (&job.domain, job.outcome_only);
        let (misere, loopy) = (self.settings.misere, self.settings.loopy);
        let mut build = |solver: &mut Self, goal: Goal| {
            let building = &mut job.buildings[goal.index()];
            table::build(&mut solver.engines[0], domain, count, goal, building, &solver.budget)
        };
        if loopy
            && !self.plays_whole()
            && let Some(cells) = build(self, Goal::Outcome { misere })?
        {
            self.note(RETROGRADE);
            return Ok((cells, Kind::WinsAndDraws));
        }
        if !loopy
            && (outcome_only || misere)
            && let Some(cells) = build(self, Goal::Outcome { misere })?
        {
            self.note("a table of outcomes in order, with search for what is not ready");
            return Ok((cells, Kind::Wins));
        }
        if self.has_nimbers() {
            self.note("a table of nimbers in order, with search for what is not ready");
            let cells = build(self, Goal::Nimber)?.expect("nimbers of sums add");
            return Ok((cells, if outcome_only { Kind::Wins } else { Kind::Nimbers }));
        }
        self.engines[0].restore()?;
        let (cells, done) = match &mut job.played {
            Some(played) => played,
            none => none.insert((Cells::new(count, Width::Tiny, &self.budget)?, 0)),
        };
        while *done < count {
            self.budget.report(Progress { done: *done, total: Some(count) });
            self.engines[0].game.tab.charge(cost::SLOW_STEP, &self.budget)?;
            if let Some(value) = self.whole_cell(domain, *done)? {
                cells.set(*done, value, &self.budget)?;
            }
            *done += 1;
        }
        let (cells, _) = job.played.take().expect("it has just been filled");
        Ok((Values::Cells(cells), Kind::WinsAndDraws))
    }

    /// The outcome of a cell whose sum is played whole, unless it is not valid.
    fn whole_cell(&mut self, domain: &Domain, cell: u64) -> Result<Option<u32>> {
        let typed = domain.get(cell);
        if let Some(&value) =
            self.engines[0].checkpoint.as_ref().and_then(|file| file.typed.get(&typed))
        {
            return Ok(Some(value));
        }
        let Some(sum) = self.rules(0).enter(&typed)? else { return Ok(None) };
        let sum: Vec<_> = sum.into_iter().map(|position| Part { game: 0, position }).collect();
        let is_kept = self.engines[0].checkpoint.is_some() && !self.settings.loopy;
        let value = if is_kept { self.kept_outcome(&sum) } else { self.outcome(&sum) }?.cell();
        if let Some(file) = &mut self.engines[0].checkpoint {
            file.typed.insert(typed, value);
        }
        self.engines[0].save_if_due()?;
        Ok(Some(value))
    }

    /// Of a misère sum, whose search is saved as it goes.
    fn kept_outcome(&mut self, sum: &[Part]) -> Result<Outcome> {
        let (budget, mut turn) = (self.budget.clone(), FIRST_TURN);
        loop {
            let new = || SumSearch::new(self.settings, &self.tuning, &budget);
            let whole = self.whole.get_or_insert_with(new);
            whole.restore(&mut self.engines)?;
            if self.engines[0].checkpoint.as_ref().is_some_and(Checkpoint::is_due) {
                whole.save(&mut self.engines[0])?;
            }
            match budget.within(turn, || self.outcome(sum)) {
                Err(error) if error.is_pause() => budget.check()?,
                result => return result,
            }
            turn += turn / TURNS;
        }
    }
}
