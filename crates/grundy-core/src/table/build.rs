//! Working out a table's cells with one game's engine.

use super::filler::{Filler, solve_run};
use super::rows::Rows;
use super::{Domain, scattered};
use crate::engine::{Engine, Halt, Step, Sums};
use crate::kernels::Demand;
use crate::key::{INTERNED, MORE};
use crate::losses::Values;
use crate::{Axis, Budget, Cells, Error, Goal, Layout, Position, Progress, Result, Width};

/// Cells are entered this many at a time, or until they have [`MAX_PARTS`] parts.
const BATCH: u64 = 512;
const MAX_PARTS: usize = 1 << 16;

struct Builder<'a> {
    domain: &'a Domain,
    axes: Option<Vec<Axis>>,
    count: u64,
    goal: Goal,
    budget: &'a Budget,
    state: &'a mut Building,
}

/// How far [`build`] has come, which outlasts a pause.
#[derive(Default)]
pub(crate) struct Building {
    stage: Stage,
    /// For a table that is a part of the engine's own array.
    filler: Filler,
    /// Where the engine's array will not do: the table so far, and how many cells that is.
    entered: Option<(Cells, u64)>,
}

#[derive(Default)]
enum Stage {
    #[default]
    New,
    /// These positions show how far the table reaches, and kernels are yet to have their turn.
    Foreseen(Vec<Position>),
    Filling,
    /// There are sums, and the goal is outcomes.
    Split,
}

impl Building {
    pub(crate) fn has_begun(&self) -> bool {
        !matches!(self.stage, Stage::New)
    }
}

/// The `count` cells of `domain`, or `None` if the goal is outcomes and there are sums.
pub(crate) fn build(
    engine: &mut Engine,
    domain: &Domain,
    count: u64,
    goal: Goal,
    state: &mut Building,
    budget: &Budget,
) -> Result<Option<Values>> {
    let mut builder = Builder { domain, axes: domain.axes(), count, goal, budget, state };
    match builder.state.stage {
        Stage::New => builder.state.stage = Stage::Foreseen(builder.foresee(engine)?),
        Stage::Split => return Ok(None),
        _ => {}
    }
    if let Stage::Foreseen(positions) = &builder.state.stage {
        match engine.run_kernel(positions, goal, Demand::Table(count))? {
            Some((layout, solved)) => match builder.rows_in(&layout, engine) {
                Some(_) if layout.size() == count => return Ok(Some(solved.values)),
                Some(rows) => {
                    let cells = rows.crop(solved.values.into_cells(budget)?);
                    return Ok(Some(Values::Cells(cells)));
                }
                None => engine.keep(layout, solved, goal)?,
            },
            None => {
                engine.expect(count, positions)?;
                engine.restore()?;
            }
        }
        builder.state.stage = Stage::Filling;
    }
    let cells = engine.retry(|engine| match builder.rows(engine) {
        Some(rows) => builder.sweep(engine, &rows),
        None => builder.enter_all(engine),
    })?;
    if cells.is_none() {
        *state = Building { stage: Stage::Split, ..Building::default() };
    }
    Ok(cells.map(Values::Cells))
}

impl Builder<'_> {
    /// Positions that show how far the table reaches.
    fn foresee(&self, engine: &mut Engine) -> Result<Vec<Position>> {
        let Some(last) = self.count.checked_sub(1) else { return Ok(Vec::new()) };
        let (mut positions, mut kept) = (Vec::new(), true);
        for typed in scattered(self.count).map(|cell| self.domain.get(cell)) {
            match engine.game.rules.enter(&typed) {
                Ok(Some(sum)) => {
                    kept &= matches!(&sum[..], [part] if part.items().starts_with(typed.items()));
                    positions.extend(sum.into_iter().take(BATCH as usize));
                }
                // A fault is reported when its cell's turn comes.
                Ok(None) | Err(Error::Fault(_)) => {}
                Err(limit) => return Err(limit),
            }
        }
        // Where typed values are kept as they are, the corners count even if they are not valid.
        if let (true, Some(_), Some(like)) = (kept, &self.axes, positions.first().cloned()) {
            positions.extend([0, last].map(|cell| self.domain.get(cell)).map(
                |corner| match &like {
                    Position::Tuple(all) => {
                        let defaults = &all[corner.items().len()..];
                        Position::tuple(corner.items().iter().chain(defaults).cloned())
                    }
                    _ => corner,
                },
            ));
        }
        Ok(positions)
    }

    /// Where the table lies in the engine's array, if it is simply a part of that.
    fn rows(&self, engine: &Engine) -> Option<Rows> {
        self.rows_in(&engine.game.keys.layout, engine).filter(|_| engine.is_dense())
    }

    fn rows_in(&self, layout: &Layout, engine: &Engine) -> Option<Rows> {
        let direct = engine.game.rules.enters_as_typed() && layout.tuple == self.domain.tuple;
        Rows::new(self.axes.as_ref()?, &layout.axes()?).filter(|_| direct)
    }

    fn sweep(&mut self, engine: &mut Engine, rows: &Rows) -> Step<Cells> {
        self.state.entered = None;
        let progress = Progress { done: 0, total: Some(self.count) };
        if engine.settings.loopy {
            self.budget.report(progress);
            engine.analyse(rows.all().collect())?;
        } else {
            self.state.filler.fill(engine, rows, self.goal, progress, self.budget)?;
        }
        engine.save_last()?;
        Ok(rows.crop(engine.cells(self.goal)?.expect("a dense engine has cells")))
    }

    /// Enters each typed position, and looks up or searches for what it stands for.
    fn enter_all(&mut self, engine: &mut Engine) -> Step<Cells> {
        let (mut cells, mut done) = match self.state.entered.take() {
            Some(entered) => entered,
            None => (Cells::new(self.count, Width::Tiny, self.budget)?, 0),
        };
        let mut batch = Batch::default();
        while done < self.count {
            self.budget.report(Progress { done, total: Some(self.count) });
            let step = self.enter_batch(engine, done, &mut batch);
            if let Err(halt) =
                step.and_then(|()| self.solve_batch(engine, &batch, &mut cells, &mut done))
            {
                self.state.entered = Some((cells, done));
                return Err(halt);
            }
        }
        Ok(cells)
    }

    fn enter_batch(&self, engine: &mut Engine, first: u64, batch: &mut Batch) -> Step<()> {
        engine.save_if_due()?;
        batch.keys.clear();
        batch.ends.clear();
        let (game, axes) = (&mut engine.game, self.axes.as_deref().unwrap_or_default());
        let typed = self.domain.get(first);
        let mut ints: Vec<_> = typed.items().iter().filter_map(Position::as_int).collect();
        for cell in first..self.count.min(first + BATCH) {
            if axes.is_empty() || !game.enter_ints(axes, &ints, &mut batch.keys)? {
                if game.is_warm() {
                    return Err(Halt::Warm);
                }
                game.enter(&self.domain.get(cell), &mut batch.keys)?;
            }
            batch.ends.push(batch.keys.len());
            if batch.keys.len() > MAX_PARTS {
                break;
            }
            advance(&mut ints, axes);
        }
        Ok(())
    }

    fn solve_batch(
        &self,
        engine: &mut Engine,
        batch: &Batch,
        cells: &mut Cells,
        done: &mut u64,
    ) -> Step<()> {
        if engine.settings.loopy {
            engine.analyse_unknown(&batch.keys, self.goal)?;
        } else if engine.game.fills(self.goal) {
            for run in batch.keys.chunk_by(|&key, &next| key < INTERNED && key + 1 == next) {
                if run.len() > 1 {
                    solve_run(engine, run[0]..run[0] + run.len() as u64, self.goal)?;
                }
            }
        }
        let mut start = 0;
        for &end in &batch.ends {
            self.report(*done)?;
            let parts = &batch.keys[start..end];
            if parts.len() > 1 && self.goal != Goal::Nimber {
                return Err(Halt::Splits);
            }
            let mut total = 0;
            for part in parts {
                total ^= engine.value(part & !MORE, self.goal, Sums::Halt)?;
            }
            if !parts.is_empty() {
                cells.set(*done, total, self.budget)?;
            }
            (start, *done) = (end, *done + 1);
        }
        Ok(())
    }

    #[inline]
    fn report(&self, done: u64) -> Result<()> {
        self.budget.report(Progress { done, total: Some(self.count) });
        self.budget.check()
    }
}

/// Consecutive cells, entered.
#[derive(Default)]
struct Batch {
    keys: Vec<u64>,
    /// Where each cell's parts end in `keys`. One that is not valid has none.
    ends: Vec<usize>,
}

/// Steps to the next cell's ints.
#[inline]
fn advance(ints: &mut [i64], axes: &[Axis]) {
    for (int, axis) in ints.iter_mut().zip(axes).rev() {
        if int.abs_diff(axis.low) + 1 < axis.len {
            *int += 1;
            return;
        }
        *int = axis.low;
    }
}
