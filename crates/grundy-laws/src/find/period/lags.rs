//! Periods of grids, of sequences with blanks, and with a saltus for each residue, by trying each
//! lag from the far end. Most lags fail at once, and a bound on the work covers the rest.

use grundy_core::{Budget, Result};

use crate::Grid;
use crate::period::{Cycle, Period};

/// Cells looked at along one axis: this many for each that there is, and then some.
const WORK_PER_CELL: usize = 16;
const FREE_WORK: usize = 1 << 20;
const LEAST_CONFIRMED: usize = 4;

pub(super) fn find(grid: &Grid, may_rise: bool, budget: &Budget) -> Result<Option<Period>> {
    let valid = grid.values.iter().filter(|&&value| value != Grid::BLANK).count();
    let mut lines = Vec::new();
    let mut cycles = Vec::new();
    for axis in 0..grid.axes.len() {
        let Some(along) = Lines::along(grid, axis) else { return Ok(None) };
        let Some((margin, length)) = along.cycle(may_rise, valid, budget)? else { return Ok(None) };
        let low = grid.axes[axis].low + along.first as i64;
        cycles.push(Cycle { low, margin, length, saltus: vec![0] });
        lines.push(along);
    }
    let cells: usize = cycles.iter().map(Cycle::extent).product();
    budget.afford(cells.saturating_mul(size_of::<Option<u32>>() * (cycles.len() + 1)))?;
    for axis in (0..cycles.len()).filter(|_| may_rise) {
        let Some(saltus) = saltus(&lines, &cycles, axis, budget)? else { return Ok(None) };
        cycles[axis].saltus = saltus;
    }
    let mut table = vec![Grid::BLANK; cells];
    let agrees = each_cell(&lines, &cycles, budget, |cell, reduced, laps| {
        let rises =
            cycles.iter().zip(laps).map(|(c, &laps)| u64::from(c.saltus_at(reduced)) * laps as u64);
        let first = u64::from(grid.values[cell]).checked_sub(rises.sum())? as u32;
        [Grid::BLANK, first].contains(&std::mem::replace(&mut table[reduced], first)).then_some(())
    })?;
    Ok(Period::new(cycles, table.into()).filter(|_| agrees))
}

/// What a lap along `axis` adds at each cell of the table, or at all of them.
fn saltus(
    lines: &[Lines],
    cycles: &[Cycle],
    axis: usize,
    budget: &Budget,
) -> Result<Option<Vec<u32>>> {
    let (along, cycle) = (&lines[axis], &cycles[axis]);
    let mut each = vec![None; cycles.iter().map(Cycle::extent).product()];
    let whole = each_cell(lines, cycles, budget, |cell, reduced, _| {
        let place = along.place(cell);
        if place - along.first >= cycle.margin
            && each[reduced].is_none()
            && let Some((laps, rise)) = along.next(cell, place, cycle.length, &mut 0)
        {
            each[reduced] = Some(u32::try_from(rise / laps).ok()?);
        }
        Some(())
    })?;
    let common = each.iter().flatten().next().copied().unwrap_or(0);
    Ok(whole.then(|| match each.iter().flatten().all(|&saltus| saltus == common) {
        true => vec![common],
        false => each.iter().map(|saltus| saltus.unwrap_or(0)).collect(),
    }))
}

/// Shows `visit` each valid cell, its cell in the table, and its laps along each axis. False if
/// `visit` gave up.
fn each_cell(
    lines: &[Lines],
    cycles: &[Cycle],
    budget: &Budget,
    mut visit: impl FnMut(usize, usize, &[usize]) -> Option<()>,
) -> Result<bool> {
    let values = lines[0].values;
    let mut laps = vec![0; cycles.len()];
    for cell in (0..values.len()).filter(|&cell| values[cell] != Grid::BLANK) {
        budget.check()?;
        let mut reduced = 0;
        for ((along, cycle), laps) in lines.iter().zip(cycles).zip(&mut laps) {
            let place;
            (place, *laps) = cycle.reduce(along.place(cell) - along.first);
            reduced = reduced * cycle.extent() + place;
        }
        if visit(cell, reduced, &laps).is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A grid, read along one axis.
struct Lines<'a> {
    values: &'a [u32],
    len: usize,
    stride: usize,
    /// The places on the axis from the first to past the last that has a valid cell.
    first: usize,
    end: usize,
}

impl<'a> Lines<'a> {
    fn along(grid: &'a Grid, axis: usize) -> Option<Self> {
        let stride = grid.axes[axis + 1..].iter().map(|axis| axis.len as usize).product();
        let len = grid.axes[axis].len as usize;
        let all = Self { values: &grid.values, len, stride, first: 0, end: len };
        let is_used = |&place: &usize| all.cells_at(place).next().is_some();
        Some(Self { first: (0..len).find(is_used)?, end: (0..len).rfind(is_used)? + 1, ..all })
    }

    fn place(&self, cell: usize) -> usize {
        cell / self.stride % self.len
    }

    /// The valid cells at one place on the axis.
    fn cells_at(&self, place: usize) -> impl Iterator<Item = usize> {
        let starts = (place * self.stride..self.values.len()).step_by(self.len * self.stride);
        let cells = starts.flat_map(|start| start..start + self.stride);
        cells.filter(|&cell| self.values[cell] != Grid::BLANK)
    }

    /// How many laps on the next valid cell is, and how much greater its value.
    #[inline]
    fn next(&self, cell: usize, place: usize, lag: usize, work: &mut usize) -> Option<(i64, i64)> {
        let mut laps = 1;
        while place + laps * lag < self.end {
            *work += 1;
            let value = self.values[cell + laps * lag * self.stride];
            if value != Grid::BLANK {
                return Some((laps as i64, i64::from(value) - i64::from(self.values[cell])));
            }
            laps += 1;
        }
        None
    }

    /// Whether a cell is in line with those that follow it at `lag`, if enough do.
    fn agrees(
        &self,
        (cell, place): (usize, usize),
        lag: usize,
        may_rise: bool,
        work: &mut usize,
    ) -> Option<bool> {
        let (laps, rise) = self.next(cell, place, lag, work)?;
        if !may_rise || rise < 0 || rise % laps != 0 {
            return Some(rise == 0);
        }
        let ahead = laps as usize * lag;
        let (more, further) = self.next(cell + ahead * self.stride, place + ahead, lag, work)?;
        Some(rise / laps * more == further)
    }

    /// The margin and the lag whose sum is least.
    fn cycle(
        &self,
        may_rise: bool,
        valid: usize,
        budget: &Budget,
    ) -> Result<Option<(usize, usize)>> {
        let count = self.end - self.first;
        let (mut work, most_work) = (0, WORK_PER_CELL * self.values.len() + FREE_WORK);
        let slice = self.values.len() / self.len;
        // The laps that only set the pattern, and so confirm nothing.
        let setting = 1 + usize::from(may_rise);
        let mut best = None;
        let mut to_beat = count / 2 + 1;
        for lag in 1..=count / (setting + 1) {
            if lag >= to_beat || work > most_work {
                break;
            }
            let (mut start, mut confirmed) = (self.end - setting * lag, 0);
            'back: while start > self.first && work <= most_work {
                budget.check()?;
                let place = start - 1;
                for cell in self.cells_at(place) {
                    match self.agrees((cell, place), lag, may_rise, &mut work) {
                        Some(false) => break 'back,
                        agrees => confirmed += usize::from(agrees.is_some()),
                    }
                }
                work += slice;
                start = place;
            }
            let margin = start - self.first;
            let is_borne_out = confirmed >= LEAST_CONFIRMED.max(valid / 8)
                && margin + (setting + 1) * lag <= count;
            if margin + lag < to_beat && is_borne_out && work <= most_work {
                (best, to_beat) = (Some((margin, lag)), margin + lag);
            }
        }
        // An argument with few valid values, such as whose turn it is, needs no period.
        let is_bounded = self.end <= self.len / 2 && slice > 1;
        Ok(best.or(is_bounded.then_some((count - 1, 1))))
    }
}
