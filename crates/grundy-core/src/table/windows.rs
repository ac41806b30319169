//! The totals of a large table, from one window of it after another.

use super::filler::Filler;
use super::rows::Rows;
use super::totals::tally;
use super::{Domain, scattered};
use crate::checkpoint::{Passed, Subject};
use crate::engine::Engine;
use crate::{Axis, Budget, Field, Goal, Layout, Position, Progress, Result};

/// A larger table would take hours, and is refused as one that cannot fit.
const MAX_CELLS: u64 = 1 << 39;

/// A table whose later values need only a bounded stretch of the earlier ones.
pub(crate) struct Windows {
    axes: Vec<Axis>,
    /// The table's axes, extended down to zero.
    hull: Vec<Axis>,
    tuple: bool,
    samples: Vec<Position>,
    /// How far back moves reach along the first axis, and how far a window goes on along it.
    reach: u64,
    stride: u64,
}

/// How far the windows have come towards one goal, which outlasts a pause.
#[derive(Default)]
pub(crate) struct Pass {
    /// How many values of the first axis are behind, and how often each value occurred there.
    done: u64,
    times: Vec<u64>,
    /// The length of the window in hand, which is zero before the first.
    len: u64,
    /// Set once the engine has moved to that window.
    filler: Option<Filler>,
    has_sums: bool,
}

impl Windows {
    /// `None` unless windows would do, and either save much memory or have been begun with.
    pub(crate) fn of(engine: &mut Engine, domain: &Domain, memory: u64) -> Result<Option<Self>> {
        let size = engine.tuning.window.min(memory / 16);
        let is_begun = engine.checkpoint.as_ref().is_some_and(|file| file.passed.is_some());
        let (Some(axes), Some(count)) = (domain.axes(), domain.count()) else { return Ok(None) };
        let from_zero = |axis: &Axis| {
            let len = axis.len.checked_add(axis.low.max(0).unsigned_abs())?;
            Some(Axis { low: axis.low.min(0), len })
        };
        let hull = axes.iter().map(from_zero).collect::<Option<Vec<_>>>().unwrap_or_default();
        let keys = hull.iter().try_fold(1, |keys: u64, axis| keys.checked_mul(axis.len));
        let Some(keys) = keys.filter(|&keys| !hull.is_empty() && keys <= MAX_CELLS) else {
            return Ok(None);
        };
        if (count / 8 < size && !is_begun) || !engine.game.rules.enters_as_typed() {
            return Ok(None);
        }
        let samples: Vec<_> = scattered(count).map(|cell| domain.get(cell)).collect();
        let Some(reach) = engine.reach(&layout(&hull, domain.tuple), &samples)? else {
            return Ok(None);
        };
        let stride = (size / (keys / hull[0].len)).max(reach.back.saturating_mul(4)).max(1);
        let helps = stride <= axes[0].len / 2 && (count > memory / 4 || !reach.suits_kernels);
        let (tuple, reach) = (domain.tuple, reach.back);
        Ok((helps || is_begun).then_some(Self { axes, hull, tuple, samples, reach, stride }))
    }

    /// Whether a table goes on from cells that were passed in another run.
    pub(crate) fn continues(&self, passed: &Passed, goal: Goal) -> bool {
        let (own, theirs) = (self.axes[0], passed.axes[0]);
        (passed.subject, &passed.axes[1..]) == (Subject::of(goal), &self.axes[1..])
            && theirs.low == own.low
            && theirs.len <= own.len
    }

    /// How often each value occurs, or `None` if the goal is outcomes and there are sums.
    pub(crate) fn tally(
        &self,
        engine: &mut Engine,
        goal: Goal,
        pass: &mut Pass,
        budget: &Budget,
    ) -> Result<Option<Vec<u64>>> {
        let (first, mut axes) = (self.axes[0], self.axes.clone());
        let slab: u64 = axes[1..].iter().map(|axis| axis.len).product();
        let Pass { done, times, len, filler, has_sums } = pass;
        if *has_sums {
            return Ok(None);
        } else if *len == 0 {
            let passed = engine.checkpoint.as_ref().and_then(|file| file.passed.clone());
            (*done, *times) =
                passed.map_or((0, Vec::new()), |passed| (passed.axes[0].len, passed.times));
            // A checkpoint of a whole table's values may reach past the first window.
            let saved = engine.checkpoint.as_ref().and_then(|file| file.saved_box(goal)?.0.axes());
            let saved = saved.filter(|_| *done == 0).map(|axes| axes[0].len);
            *len = self.stride.max(saved.unwrap_or(0));
        }
        engine
            .explain_once("moves reach a bounded way back, so only a window of the table is kept");
        while *done < first.len {
            let progress = Progress { done: *done * slab, total: Some(first.len * slab) };
            budget.report(progress);
            let low = first.low.wrapping_add_unsigned(*done);
            axes[0] = Axis { low, len: (*len).min(first.len - *done) };
            let below = low.abs_diff(self.hull[0].low);
            let below = if *done == 0 { below } else { below.min(self.reach) };
            let mut window = self.hull.clone();
            window[0] = Axis { low: low.wrapping_sub_unsigned(below), len: below + axes[0].len };
            if filler.is_none() {
                engine.slide(layout(&window, self.tuple), &self.samples, goal)?;
                engine.restore()?;
            }

            let rows = Rows::new(&axes, &window).expect("a window holds its cells");
            let own = filler.get_or_insert_default();
            if engine.retry(|engine| own.fill(engine, &rows, goal, progress, budget))?.is_none() {
                engine.checkpoint.iter_mut().for_each(|file| file.passed = None);
                *has_sums = true;
                return Ok(None);
            }
            tally(engine.dense_cells(goal)?.expect("a window has cells"), rows.all(), times);
            (*done, *len, *filler) = (*done + axes[0].len, self.stride, None);
            if let Some(checkpoint) = &mut engine.checkpoint {
                axes[0] = Axis { low: first.low, len: *done };
                let (subject, axes, times) = (Subject::of(goal), axes.clone(), times.clone());
                checkpoint.passed = Some(Passed { subject, axes, times });
            }
        }
        Ok(Some(std::mem::take(times)))
    }
}

fn layout(axes: &[Axis], tuple: bool) -> Layout {
    Layout { fields: axes.iter().copied().map(Field::Int).collect(), tuple }
}
