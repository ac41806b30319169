//! Picking the method for a table.

use super::Solver;
use crate::checkpoint::Passed;
use crate::engine::Canonical;
use crate::losses::Values;
use crate::table::{self, DRAW, Kind, Windows};
use crate::{
    Cells, Checkpoint, Domain, Error, Goal, Limit, Outcome, Part, Progress, Result, Table, Totals,
    Width,
};

impl Solver {
    /// Makes the next table go on from a checkpoint, and save to it. Call it before any question.
    pub fn keep_in(&mut self, checkpoint: Checkpoint) {
        // To start again would lose what the checkpoint held.
        self.engines[0].game.settle_canonical(Canonical::Now);
        self.engines[0].checkpoint = Some(checkpoint);
    }

    /// The values of game 0 over `domain`. A table that cannot fit is refused before any work.
    pub fn table(&mut self, domain: &Domain, outcome_only: bool) -> Result<Table> {
        self.tabulate(domain, outcome_only, |solver| solver.whole_table(domain, outcome_only))
    }

    /// The totals of [`Self::table`], for which less memory may do.
    pub fn totals(&mut self, domain: &Domain, outcome_only: bool) -> Result<Totals> {
        self.tabulate(domain, outcome_only, |solver| {
            match solver.totals_by_windows(domain, outcome_only)? {
                Some(totals) => Ok(totals),
                None => Ok(solver.whole_table(domain, outcome_only)?.totals()),
            }
        })
    }

    /// Runs `work`, saves any checkpoint unless the input was at fault, and audits the table.
    fn tabulate<T>(
        &mut self,
        domain: &Domain,
        outcome_only: bool,
        work: impl Fn(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.attempt(|solver| {
            let (result, engine) = (work(solver), &mut solver.engines[0]);
            if let Err(Error::Fault(_)) = result {
                engine.checkpoint = None;
            }
            let saved = engine.save_last();
            engine.unpin();
            let table = saved.and(result)?;
            solver.audit_table(domain, solver.has_nimbers() && !outcome_only).map(|()| table)
        })
    }

    fn whole_table(&mut self, domain: &Domain, outcome_only: bool) -> Result<Table> {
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
        let count = domain.count().ok_or(Limit::Memory)?;
        self.budget.afford(usize::try_from(count).map_err(|_| Limit::Memory)?)?;
        self.budget.report(Progress { done: 0, total: Some(count) });
        let (cells, kind) = self.cells(domain, count, outcome_only)?;
        self.budget.report(Progress { done: count, total: Some(count) });
        Ok(Table::new(cells, count, kind))
    }

    fn totals_by_windows(&mut self, domain: &Domain, outcome_only: bool) -> Result<Option<Totals>> {
        let (misere, engine) = (self.settings.misere, &mut self.engines[0]);
        if self.settings.loopy {
            return Ok(None);
        }
        let Some(windows) = Windows::of(engine, domain, self.budget.memory())? else {
            return Ok(None);
        };
        let kind = if outcome_only || misere { Kind::Wins } else { Kind::Nimbers };
        for (goal, suits) in
            [(Goal::Outcome { misere }, kind == Kind::Wins), (Goal::Nimber, !misere)]
        {
            let passed = engine.checkpoint.as_ref().and_then(|file| file.passed.as_ref());
            if suits
                && passed.is_none_or(|passed| windows.continues(passed, goal))
                && let Some(times) = windows.tally(engine, goal, &self.budget)?
            {
                self.note("a table in order, with search for what is not ready");
                return Ok(Some(Totals { times, kind }));
            }
        }
        engine.unpin();
        Ok(None)
    }

    fn cells(&mut self, domain: &Domain, count: u64, outcome_only: bool) -> Result<(Values, Kind)> {
        let (misere, loopy) = (self.settings.misere, self.settings.loopy);
        let build = |solver: &mut Self, goal| {
            table::build(&mut solver.engines[0], domain, count, goal, &solver.budget)
        };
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
        let mut cells = Cells::new(count, Width::Tiny, &self.budget)?;
        for cell in 0..count {
            self.budget.report(Progress { done: cell, total: Some(count) });
            self.budget.check()?;
            if let Some(value) = self.whole_cell(domain, cell)? {
                cells.set(cell, value, &self.budget)?;
            }
        }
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
        let value = match self.outcome(&sum)? {
            Outcome::P => 0,
            Outcome::N => 1,
            Outcome::D => DRAW,
        };
        if let Some(file) = &mut self.engines[0].checkpoint {
            file.typed.insert(typed, value);
        }
        self.engines[0].save_if_due()?;
        Ok(Some(value))
    }
}
