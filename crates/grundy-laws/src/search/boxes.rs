//! Evidence for a law of ints: one table, grown as work allows.

use std::ops::ControlFlow;

use grundy_core::{Axis, Budget, Error, Fault, Limit, Result, Work};

use super::SearchSpec;
use super::evidence::{Evidence, FIRST_VALUES, FRESH, Setback, Shown};
use crate::find::Example;
use crate::{Form, GameOracle, Grid, Law, Point, ValueKind};
use grundy_model::far::Checked;

const MOST_CELLS: f64 = (1_u64 << 27) as f64;
/// What all the rounds of a search spend on a cell of its last table, besides computing it.
const SEARCH_A_CELL: f64 = 250.0;
/// For each node of a formula, up to a limit. Other laws count as a short one.
const COMPARISON: Work = Work(6);
/// What a cell takes to be copied and read. A kernel may compute one of several arguments in far
/// less, and a first table of millions would then keep a plain law waiting for seconds.
const LEAST_A_CELL: Work = Work(12);
/// What even the smallest table is taken to cost.
const LEAST: Work = Work(20_000);
/// The most that formulas are fitted to.
const MOST_EXAMPLES: f64 = (1 << 13) as f64;
/// A table of so few cells, that took so much work, is shown to the finders by half.
const FEW_CELLS: std::ops::Range<usize> = 40..256;
const COSTLY: Work = Work::millions(100);
const FIRST_SIDE: f64 = 6.0;

pub(super) struct Boxes {
    sides: Vec<Side>,
    about: ValueKind,
    /// With the scale that made it, and the work that it took.
    table: Option<(Grid, f64, Work)>,
    /// Work grows as this power of the scale.
    exponent: f64,
    /// The least scale at which the rules failed or memory ran out.
    ceiling: f64,
    /// The least scale that took too much work, and how much it was given.
    too_slow: Option<(f64, Work)>,
    /// The scale of the user's ranges.
    asked: Option<f64>,
    fault: Option<Fault>,
    lacked_memory: bool,
    source: Source,
    /// Each round goes over the table a few times, in steps that cannot be paused.
    most_cells: f64,
    /// What each cell will cost once it is computed.
    comparisons: Work,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Rules,
    Given,
}

#[derive(Clone, Copy)]
enum Side {
    /// Its length is its weight times the scale.
    Growing { low: i64, weight: f64 },
    /// A constant's range, of which finders see half; or a few values, of which they see all.
    Fixed(Axis),
}

impl Boxes {
    pub(super) fn new(spec: &SearchSpec) -> Self {
        let lengths: Vec<Option<f64>> = (spec.domain.spans.iter().enumerate())
            .map(|(index, span)| {
                Some(spec.asked.as_ref()?.ranges[index].1 as f64 - span.low as f64 + 1.0)
            })
            .collect();
        let is_growing = |index: usize| spec.domain.spans[index].high.is_none();
        let longest = (0..lengths.len())
            .filter(|&i| is_growing(i))
            .filter_map(|i| lengths[i])
            .reduce(f64::max);
        let sides = spec.domain.spans.iter().zip(lengths).map(|(span, length)| match span.high {
            Some(high) => {
                Side::Fixed(Axis { low: span.low, len: high.abs_diff(span.low).saturating_add(1) })
            }
            None => Side::Growing {
                low: span.low,
                weight: length.zip(longest).map_or(1.0, |(a, b)| a / b),
            },
        });
        let mut boxes = Self {
            sides: sides.collect(),
            about: spec.about,
            table: None,
            exponent: 1.0,
            ceiling: f64::INFINITY,
            too_slow: None,
            asked: longest,
            fault: None,
            source: Source::Rules,
            lacked_memory: false,
            comparisons: Work::ZERO,
            most_cells: (spec.allowance.units() / SEARCH_A_CELL).clamp(1e4, MOST_CELLS),
        };
        boxes.exponent = boxes.dimensions();
        boxes
    }

    /// Over a table that cannot grow. The brief asks for all of it.
    pub(super) fn given(spec: &SearchSpec, grid: Grid) -> Self {
        let boxes = Self::new(spec);
        let scale = boxes.asked.unwrap_or(1.0);
        Self { table: Some((grid, scale, LEAST)), ceiling: scale, source: Source::Given, ..boxes }
    }

    /// As [`Boxes::given`], but finders see as little of it as of a table that grew.
    pub(super) fn computed(spec: &SearchSpec, grid: Grid) -> Self {
        Self { source: Source::Rules, ..Self::given(spec, grid) }
    }

    fn dimensions(&self) -> f64 {
        self.sides.iter().filter(|side| matches!(side, Side::Growing { .. })).count().max(1) as f64
    }

    fn axes(&self, scale: f64) -> Vec<Axis> {
        let axis = |side: &Side| match *side {
            Side::Fixed(axis) => axis,
            Side::Growing { low, weight } => {
                // A short range is not shrunk as much as a long one, or it would show nothing.
                let len = (weight * scale)
                    .max(weight.sqrt() * scale.min(self.asked.unwrap_or(0.0) * weight.sqrt()));
                Axis { low, len: (len.round() as u64).clamp(1, i64::MAX.abs_diff(low).max(1)) }
            }
        };
        self.sides.iter().map(axis).collect()
    }

    fn cells(&self, scale: f64) -> f64 {
        self.axes(scale).iter().map(|axis| axis.len as f64).product()
    }

    /// The largest scale up to `scale` with at most so many cells.
    fn within(&self, mut scale: f64, cells: f64) -> f64 {
        while scale > 1.0 && self.cells(scale) > cells {
            scale = (scale * 0.97).floor();
        }
        scale
    }

    /// The scale that holds a point, unless it is past a side that cannot grow.
    fn scale_of(&self, at: &[f64]) -> Option<f64> {
        self.sides.iter().zip(at).try_fold(1.0, |scale: f64, (side, at)| match *side {
            Side::Growing { low, weight } => Some(scale.max((at - low as f64 + 1.0) / weight)),
            Side::Fixed(axis) => (*at < axis.low as f64 + axis.len as f64).then_some(scale),
        })
    }

    fn top(&self) -> f64 {
        // Past the user's ranges, only fresh values are wanted.
        let wanted = self
            .asked
            .map_or(1e12, |asked| (asked * (FRESH as f64).powf(1.0 / self.dimensions())).ceil());
        self.within(wanted.min((self.ceiling - 1.0).ceil()), self.most_cells)
    }

    fn predict(&self, to: f64) -> f64 {
        let from =
            |(_, scale, took): &(Grid, f64, Work)| took.units() * (to / scale).powf(self.exponent);
        self.table.as_ref().map_or(0.0, from)
    }

    /// Whether the table is now of this scale.
    fn attempt(
        &mut self,
        oracle: &mut dyn GameOracle,
        scale: f64,
        allowance: Work,
        budget: &Budget,
    ) -> Result<bool> {
        let before = budget.spent();
        match budget.within(allowance, || oracle.grid(&self.axes(scale), self.about, budget)) {
            Ok(grid) => {
                let took = budget.spent() - before + LEAST;
                if let Some((_, before, earlier)) = &self.table {
                    let measured = (took.units() / earlier.units()).ln() / (scale / before).ln();
                    self.exponent = measured.max(self.dimensions()).min(self.dimensions() + 6.0);
                }
                self.table = Some((grid, scale, took));
                self.too_slow = self.too_slow.filter(|&(slow, _)| slow > scale);
                return Ok(true);
            }
            Err(Error::Limit(Limit::Work(_)))
                if self.table.is_none() && allowance < FIRST_VALUES => {}
            Err(error) if self.table.is_none() => return Err(error),
            Err(error) => match Setback::of(error, budget)? {
                Setback::Work => self.too_slow = Some((scale, allowance)),
                Setback::Memory => (self.ceiling, self.lacked_memory) = (scale, true),
                Setback::Reach => self.ceiling = scale,
                Setback::Fault(fault) => (self.ceiling, self.fault) = (scale, Some(fault)),
            },
        }
        Ok(false)
    }

    /// The next scale to try, up to `goal`, with about `work` to spend.
    fn next(&self, goal: f64, work: f64) -> Option<f64> {
        let (grid, scale, took) = self.table.as_ref()?;
        let cells = grid.values.len() as u64;
        let least = if self.sides.len() > 1 { LEAST_A_CELL * cells } else { Work::ZERO };
        let took = least.max(*took + self.comparisons * cells);
        let affordable = (work / took.units()).powf(1.0 / self.exponent);
        let mut next = (scale
            * affordable.min(FRESH as f64).min(16_f64.powf(1.0 / self.dimensions())))
        .floor()
        .min(goal);
        let slow = self.too_slow.filter(|(_, given)| work < 2.0 * given.units());
        let bound = slow.map_or(self.ceiling, |(slow, _)| slow.min(self.ceiling));
        if next >= bound - 1.0 {
            next = ((scale + bound) / 2.0).floor();
        }
        let least = if next == goal {
            1.0
        } else if self.fault.is_some() {
            1.002
        } else {
            1.4_f64.powf(1.0 / self.exponent)
        };
        (next > scale * least && self.cells(next) > self.cells(*scale)).then_some(next)
    }

    fn grow_to(
        &mut self,
        oracle: &mut dyn GameOracle,
        goal: f64,
        work: Work,
        budget: &Budget,
    ) -> Result<()> {
        if self.table.is_none() {
            let scale = self.within(FIRST_SIDE, 1000.0).max(2.0);
            self.attempt(oracle, scale, (work * 4).min(FIRST_VALUES), budget)?;
        }
        let end = budget.spent() + work;
        // Compiling takes most of a small table's work, so that says little of the next one.
        let is_tiny = |boxes: &Self| {
            boxes
                .table
                .as_ref()
                .is_some_and(|&(_, scale, _)| scale < 24.0 && boxes.cells(scale) < 2e4)
        };
        loop {
            let floor = if is_tiny(self) { self.predict(self.scale() * 2.0) } else { 0.0 };
            let left = (end - budget.spent()).units().max(floor.min(4.0 * work.units()));
            let Some(scale) = self.next(goal, left) else { return Ok(()) };
            let allowance = Work::about(left * 3.0) + Work::millions(30).min(work * 3);
            if !self.attempt(oracle, scale, allowance, budget)?
                && self.too_slow.is_some_and(|(slow, _)| slow == scale)
            {
                return Ok(());
            }
        }
    }

    fn scale(&self) -> f64 {
        self.table.as_ref().map_or(0.0, |&(_, scale, _)| scale)
    }

    /// The corner of the table that leaves enough fresh values, and has at most `most` cells.
    fn corner(&self, most: f64) -> Option<Grid> {
        let (grid, scale, took) = self.table.as_ref()?;
        let halved = |mut axes: Vec<Axis>| {
            for (axis, side) in axes.iter_mut().zip(&self.sides) {
                if matches!(side, Side::Fixed(_)) && axis.len > 8 {
                    axis.len = axis.len.div_ceil(2);
                }
            }
            axes
        };
        let count = |axes: &[Axis]| axes.iter().map(|axis| axis.len as f64).product::<f64>();
        // A table that is given, or short and costly, will never be much longer.
        let is_costly = FEW_CELLS.contains(&grid.values.len()) && *took > COSTLY;
        let share = if self.source == Source::Given || is_costly { 2.0 } else { FRESH as f64 };
        let (most, mut scale) =
            (most.min(grid.values.len() as f64 / share), (scale / share.min(1.5)).floor());
        while scale > 2.0 && count(&halved(self.axes(scale))) > most {
            scale = (scale * 0.98).floor();
        }
        let axes = halved(self.axes(scale));
        (count(&axes) <= most.max(grid.values.len() as f64 / share))
            .then(|| Grid::from_fn(&axes, |at| grid.get(at)))
    }
}

fn comparison(law: &Law) -> Work {
    COMPARISON * if matches!(law.form, Form::Formula(_)) { law.cost().min(60) as u64 } else { 5 }
}

impl Evidence for Boxes {
    fn expect_comparisons(&mut self, laws: &mut dyn Iterator<Item = &Law>) {
        self.comparisons = laws.fold(Work::ZERO, |all, law| all + comparison(law));
    }

    fn grow(&mut self, oracle: &mut dyn GameOracle, work: Work, budget: &Budget) -> Result<()> {
        // Most laws show well before the end of the user's ranges, and need no more than those.
        let goal = self
            .asked
            .filter(|&asked| self.scale() < asked)
            .unwrap_or(f64::INFINITY)
            .min(self.top());
        self.grow_to(oracle, goal, work, budget)
    }

    fn reach(
        &mut self,
        oracle: &mut dyn GameOracle,
        at: &[f64],
        work: Work,
        budget: &Budget,
    ) -> Result<bool> {
        let Some(goal) =
            self.scale_of(at).map(f64::ceil).filter(|&goal| self.cells(goal) <= MOST_CELLS)
        else {
            return Ok(false);
        };
        let end = budget.spent() + work;
        let left = || end - budget.spent();
        while self.scale() < goal
            && goal < self.ceiling
            && self.predict(goal) < 64.0 * left().units()
        {
            let scale =
                goal.min(self.scale().max(1.0) * 8_f64.powf(1.0 / self.dimensions())).ceil();
            if self.predict(scale) > 1.5 * left().units()
                || !self.attempt(oracle, scale, left(), budget)?
            {
                break;
            }
        }
        Ok(self.scale() >= goal)
    }

    fn can_grow(&self) -> bool {
        self.table.is_none()
            || self.source == Source::Rules && self.next(self.top(), f64::INFINITY).is_some()
    }

    fn count(&self) -> u64 {
        self.table().map_or(0, |grid| grid.values.len() as u64)
    }

    fn table(&self) -> Option<&Grid> {
        self.table.as_ref().map(|(grid, ..)| grid)
    }

    fn shown(&self) -> Shown {
        let small = self.corner(MOST_EXAMPLES);
        Shown {
            examples: small.as_ref().map_or_else(Vec::new, Example::all_of),
            grid: self.corner(MOST_CELLS),
            small,
        }
    }

    fn first_mistake(&self, law: &Law, budget: &Budget) -> Result<Option<Point<i64>>> {
        let Some(grid) = self.table() else { return Ok(None) };
        let size = |ints: &[i64]| ints.iter().map(|&int| i128::from(int)).sum::<i128>();
        let inner_lows: i128 = grid.axes[1..].iter().map(|axis| i128::from(axis.low)).sum();
        let (mut mistake, mut least, mut compared) = (None, None, 0);
        let _ = grid.try_each(|at, value| {
            compared += 1;
            if budget.check().is_err()
                || least.is_some_and(|least| i128::from(at.ints[0]) + inner_lows >= least)
            {
                return ControlFlow::Break(());
            }
            if least.is_none_or(|least| size(&at.ints) < least)
                && !law.agrees(at, value, Some(grid))
            {
                (mistake, least) = (Some(at.clone()), Some(size(&at.ints)));
            }
            ControlFlow::Continue(())
        });
        budget.spend(comparison(law) * compared).map(|()| mistake)
    }

    fn checked(&self) -> Checked {
        let axes = self.table().map_or(&[][..], |grid| &grid.axes);
        let ranges =
            axes.iter().map(|axis| (axis.low, axis.low.wrapping_add_unsigned(axis.len - 1)));
        Checked { ranges: ranges.collect(), tuple: None }
    }

    fn each(&self, visit: &mut dyn FnMut(&Point<i64>, u32)) {
        let Some(grid) = self.table() else { return };
        let _: ControlFlow<()> = grid.try_each(|at, value| {
            visit(at, value);
            ControlFlow::Continue(())
        });
    }

    fn fault(&self) -> Option<&Fault> {
        self.fault.as_ref()
    }

    fn lacked_memory(&self) -> bool {
        self.lacked_memory
    }
}
