//! Telling what a family of moves means, whichever way its loop was written.

use super::grid::Grid;
use crate::{Atom, Axis, Coordinate, Family, Term, shape};

/// A set is cut into at most so many runs of equal steps, each at least so long.
const MAX_RUNS: usize = 6;
const MIN_RUN: usize = 16;

/// A family on a [`Grid`], whose first part goes to earlier cells as `t` rises.
#[derive(Clone, Debug)]
pub(super) struct Moves {
    pub(super) family: Family,
    /// Where none of these is negative, `t` has a value.
    pub(super) active: Vec<Term>,
    pub(super) form: Form,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Form {
    /// At most one move from each cell.
    Single,
    /// A stretch of a line that runs to the edge of the box.
    Ray(Shift),
    /// Any other stretch of a line.
    Window,
    /// Chosen cells of a line.
    Set,
    /// Two parts, one rising along this axis as the other falls.
    Split(usize),
    /// Anything else, whose moves are gone through one by one.
    Listed,
}

/// Moves whose nearest target is the cell less `offset`, and that go on for as long as they stay
/// in the box and at or above `floor`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Shift {
    pub(super) offset: Vec<i64>,
    pub(super) floor: Vec<i64>,
}

pub(super) fn arg(axis: usize) -> Term {
    Atom::Arg(axis).into()
}

/// The conditions under which `t` has a value.
pub(super) fn active(family: &Family) -> Vec<Term> {
    let nonempty = family.last.clone() - family.first.clone();
    family.when.iter().cloned().chain([nonempty]).collect()
}

/// A coordinate of the first move and of the last.
pub(super) fn ends(family: &Family, at: &Coordinate) -> [Term; 2] {
    [&family.first, &family.last].map(|t| at.base.clone() + t.clone() * at.step)
}

/// The family without the axes that have one value, or `None` if it may move along one of those.
pub(super) fn flatten(family: &Family, axes: &[Axis]) -> Option<Family> {
    if axes.iter().all(|axis| axis.len > 1) {
        return Some(family.clone());
    }
    let (given, mut kept) = (active(family), (0..).map(arg));
    let value = |axis: &Axis| if axis.len > 1 { kept.next() } else { Some(axis.low.into()) };
    let args: Vec<_> = axes.iter().map(value).collect::<Option<_>>()?;
    let mut parts = Vec::new();
    for part in &family.parts {
        let mut coordinates = Vec::new();
        for (at, axis) in part.iter().zip(axes) {
            let is_zero = |term: Term| {
                shape::implies(&given, term.clone(), axes) && shape::implies(&given, -term, axes)
            };
            if axis.len > 1 {
                coordinates.push(Coordinate { base: at.base.with_args(&args), step: at.step });
            } else if !ends(family, at).into_iter().all(|end| is_zero(end - axis.low)) {
                return None;
            }
        }
        parts.push(coordinates);
    }
    Some(Family {
        when: family.when.iter().map(|term| term.with_args(&args)).collect(),
        first: family.first.with_args(&args),
        last: family.last.with_args(&args),
        parts,
        ..family.clone()
    })
}

/// The same moves, with a set that repeats, such as the odd numbers, cut into runs of equal steps.
pub(super) fn progressions(family: Family) -> Vec<Family> {
    let Some(only) = family.only.clone() else { return vec![family] };
    let repeats = |&runs: &usize| {
        let mut gaps = only.iter().zip(&only[runs.min(only.len())..]).map(|(a, b)| b - a);
        let period = gaps.next();
        gaps.all(|gap| Some(gap) == period) && (period == Some(1) || only.len() >= MIN_RUN * runs)
    };
    let Some(runs) = (1..=MAX_RUNS).find(repeats) else { return vec![family] };
    let (period, end) = (only[runs] - only[0], only[only.len() - 1]);
    let run = |&start: &i64| {
        let moved = |at: &Coordinate| {
            Some(Coordinate {
                base: at.base.clone() + at.step.checked_mul(start)?,
                step: at.step.checked_mul(period)?,
            })
        };
        let parts = family.parts.iter().map(|part| part.iter().map(moved).collect());
        Some(Family {
            first: (-(-family.first.clone() + start).floor_div(period)).greatest(0.into()),
            last: (family.last.clone().least(end.into()) - start).floor_div(period),
            only: None,
            parts: parts.collect::<Option<_>>()?,
            ..family.clone()
        })
    };
    only[..runs].iter().map(run).collect::<Option<_>>().unwrap_or_else(|| vec![family])
}

impl Moves {
    /// `None` if there is no such move in the grid.
    pub(super) fn new(mut family: Family, grid: &Grid) -> Option<Self> {
        let lead = family.parts.iter().flatten().map(|at| at.step).find(|&step| step != 0);
        if lead.is_some_and(|step| step > 0) {
            (family.first, family.last) = (-family.last, -family.first);
            family.only = family.only.map(|only| only.iter().rev().map(|t| -t).collect());
            family.parts.iter_mut().flatten().for_each(|at| at.step = -at.step);
        }
        if let Some(&[only]) = family.only.as_deref() {
            family.first = family.first.greatest(only.into());
            family.last = family.last.least(only.into());
            family.only = None;
        }
        family.only.as_ref().map_or(Some(&0), |only| only.first())?;
        let nonempty = [family.last.clone() - family.first.clone()];
        family.when.retain(|term| !grid.implies(&nonempty, term.clone()));
        let active = active(&family);
        if shape::never(&active, &grid.axes) {
            return None;
        }
        let mut moves = Self { family, active, form: Form::Listed };
        moves.form = moves.classify(lead.is_none(), grid);
        Some(moves)
    }

    fn classify(&self, is_still: bool, grid: &Grid) -> Form {
        let Family { first, last, only, parts, .. } = &self.family;
        if is_still || grid.implies(&self.active, first.clone() - last.clone()) {
            return Form::Single;
        }
        match (&parts[..], only) {
            ([_], Some(_)) => Form::Set,
            ([_], None) => self.ray(grid, None).map_or(Form::Window, Form::Ray),
            ([falling, rising], None) => {
                let steps = falling.iter().zip(rising).map(|(a, b)| (a.step, b.step));
                let moving: Vec<_> = steps.enumerate().filter(|(_, by)| *by != (0, 0)).collect();
                if let [(axis, (-1, 1))] = moving[..] { Form::Split(axis) } else { Form::Listed }
            }
            _ => Form::Listed,
        }
    }

    /// From each target of a family with one part to the one before it.
    pub(super) fn direction(&self) -> Vec<i64> {
        self.family.parts[0].iter().map(|at| -at.step).collect()
    }

    /// If the moves go on to the edge of the box, or until there are `most` of them.
    pub(super) fn ray(&self, grid: &Grid, most: Option<i64>) -> Option<Shift> {
        let steps = self.direction().into_iter().zip(&grid.axes);
        let fits = steps.into_iter().all(|(by, axis)| by.unsigned_abs() < axis.len);
        let shift = self.shift(grid).filter(|_| fits)?;
        let mut goes_on = self.active.clone();
        if let Some(most) = most {
            let spare = self.family.first.clone() - self.family.last.clone() + (most - 1);
            grid.implies(&self.active, spare.clone()).then_some(())?;
            goes_on.push(spare - 1);
        }
        for (axis, at) in self.family.parts[0].iter().enumerate() {
            let [_, far] = ends(&self.family, at);
            let beyond = far + at.step;
            goes_on.extend([beyond.clone() - shift.floor[axis], -beyond + grid.axes[axis].high()]);
        }
        shape::never(&goes_on, &grid.axes).then_some(shift)
    }

    /// All that a [`Shift`] says, but for how far the moves go on.
    pub(super) fn shift(&self, grid: &Grid) -> Option<Shift> {
        let ([part], None) = (&self.family.parts[..], &self.family.only) else { return None };
        let sample = self.sample(grid)?;
        let (mut shift, mut lands) = (Shift { offset: Vec::new(), floor: Vec::new() }, Vec::new());
        for (axis, at) in part.iter().enumerate() {
            let ([near, far], high) = (ends(&self.family, at), grid.axes[axis].high());
            let offset = sample[axis] - near.value(&sample, &[]);
            let target = arg(axis) - offset;
            let (least, most) = if at.step < 0 { (&far, &near) } else { (&near, &far) };
            if !grid.vanishes(&self.active, near.clone() - target.clone())
                || !grid.implies(&self.active, -most.clone() + high)
            {
                return None;
            }
            // Where the cell itself keeps the target high enough, the lowest floor says the same.
            let (floor, low) = (grid.floor(&self.active, least, axis)?, grid.axes[axis].low);
            let floor = if at.step >= 0 && floor == low - offset { low } else { floor };
            lands.extend([target.clone() - floor, -target + high]);
            shift.offset.push(offset);
            shift.floor.push(floor);
        }
        let is_earlier = grid.distance(shift.offset.iter().copied()) > 0;
        let always = self.active.iter().all(|term| grid.implies(&lands, term.clone()));
        (is_earlier && always).then_some(shift)
    }

    /// A cell with such moves, if one is easily found and no term is opaque.
    pub(super) fn sample(&self, grid: &Grid) -> Option<Vec<i64>> {
        let has_moves = |point: &Vec<i64>| self.active.iter().all(|t| t.value(point, &[]) >= 0);
        [grid.top(), grid.middle()].into_iter().filter(|_| !self.is_opaque()).find(has_moves)
    }

    pub(super) fn terms(&self) -> impl Iterator<Item = &Term> {
        let Family { when, first, last, parts, .. } = &self.family;
        when.iter().chain([first, last]).chain(parts.iter().flatten().map(|at| &at.base))
    }

    pub(super) fn is_opaque(&self) -> bool {
        self.terms().any(Term::is_opaque)
    }

    /// The least and the greatest `t` of a cell's moves, and how many there are.
    pub(super) fn range(&self, point: &[i64], opaque: &[i64]) -> Option<(i64, i64, u64)> {
        if self.active.iter().any(|term| term.value(point, opaque) < 0) {
            return None;
        }
        let Family { first, last, only, .. } = &self.family;
        let (first, last) = (first.value(point, opaque), last.value(point, opaque));
        let Some(only) = only else { return Some((first, last, last.abs_diff(first) + 1)) };
        let chosen = within(only, first, last);
        Some((*chosen.first()?, *chosen.last()?, chosen.len() as u64))
    }

    /// For `--explain`.
    pub(super) fn describe(&self) -> String {
        let along = || {
            let steps: Vec<_> = self.direction().iter().map(|by| (-by).to_string()).collect();
            match &steps[..] {
                [step] => format!("in steps of {step}"),
                _ => format!("in steps of ({})", steps.join(", ")),
            }
        };
        let shape = match self.form {
            Form::Single => "a single move".into(),
            Form::Ray(_) => format!("a ray, {}", along()),
            Form::Window => format!("a window, {}", along()),
            Form::Set => "a fixed set".into(),
            Form::Split(_) => "a split".into(),
            Form::Listed => "a loop over sums".into(),
        };
        match self.family.line {
            0 => format!("shape: {shape}"),
            line => format!("shape of line {line}: {shape}"),
        }
    }
}

/// The ints of an ascending list from `first` to `last`.
pub(super) fn within(only: &[i64], first: i64, last: i64) -> &[i64] {
    let from = &only[only.partition_point(|&t| t < first)..];
    &from[..from.partition_point(|&t| t <= last)]
}
