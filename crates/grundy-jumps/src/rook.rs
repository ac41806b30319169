//! Reads from a model that its moves are a rook's towards a corner, but at a few special cells.
//!
//! A test that only compares coordinates with constants has one *usual* truth, where none is equal.
//! If each way for it to have the other truth fixes both coordinates of the source or of the target,
//! those cells are special. All other tests must leave a range from the next cell to the edge.

use std::collections::BTreeSet;

use grundy_model::expr::bounds::Bounds;
use grundy_model::expr::{Binary, Expr, Stretch, Unary};
use grundy_model::model::{Family, Model, Part};
use itertools::{Itertools, iproduct};
use num_bigint::BigInt;

use crate::Point;
use crate::linear::{Linear, mentions};
use crate::moves::{Range, conjuncts, is_empty};

const MOST_CASES: usize = 4096;

/// How far each coordinate is from the corner.
pub(crate) type Cell = [BigInt; 2];

/// It holds for the cells between the position that was read and the corner.
pub(crate) struct Rook {
    position: Point,
    /// The arguments that are the two coordinates. The others never change.
    axes: [usize; 2],
    lines: [Line; 2],
    /// Single moves, from special cells alone.
    extras: Vec<Family>,
    /// The cells whose moves, or the moves to which, may be unusual.
    pub(crate) special: BTreeSet<Cell>,
}

/// The moves along one axis. In its expressions the variables are the coordinates, and then the target.
struct Line {
    edge: BigInt,
    /// -1 if the coordinate rises towards the edge, and else 1.
    sign: i8,
    /// Whether the rules list the nearest cell first.
    is_nearest_first: bool,
    /// The tests that fail only from special cells, and those that fail only for moves to them.
    source_tests: Vec<Expr>,
    target_tests: Vec<Expr>,
}

/// Values that the two coordinates and the target must have.
type Case = [Option<i64>; 3];
const TARGET: usize = 2;

/// The usual truth of a test, and cases that hold all the points at which it has the other.
fn exceptions(test: &Expr) -> Option<(bool, Vec<Case>)> {
    let flipped = |(usual, cases): (bool, Vec<Case>)| (!usual, cases);
    let both = |(a, own): (bool, Vec<Case>), (b, other): (bool, Vec<Case>)| {
        let cases = match (a, b) {
            (true, true) => [own, other].concat(),
            (true, false) => other,
            (false, true) => own,
            (false, false) if own.len() * other.len() > MOST_CASES => return None,
            // Where two values clash, either may stand, as the case is empty.
            (false, false) => {
                iproduct!(&own, &other).map(|(a, b)| [0, 1, 2].map(|at| a[at].or(b[at]))).collect()
            }
        };
        (cases.len() <= MOST_CASES).then_some((a && b, cases))
    };
    match test {
        Expr::Int(value) => Some((*value != 0, Vec::new())),
        Expr::Unary(Unary::Not, a) => exceptions(a).map(flipped),
        Expr::Binary(Binary::And, a, b) => both(exceptions(a)?, exceptions(b)?),
        Expr::Binary(Binary::Or, a, b) => {
            both(flipped(exceptions(a)?), flipped(exceptions(b)?)).map(flipped)
        }
        Expr::If(parts) => {
            let [test, then, otherwise] = parts.each_ref().map(exceptions);
            let (first, second) = (both(test.clone()?, then?)?, both(flipped(test?), otherwise?)?);
            both(flipped(first), flipped(second)).map(flipped)
        }
        Expr::Binary(op @ (Binary::Equal | Binary::Unequal), a, b) => {
            let difference = Linear::difference(a, b)?.expr();
            let var = (0..=TARGET).find(|&var| mentions(&difference, var))?;
            let (factor @ (1 | -1), rest) = Linear::difference(a, b)?.split(var)? else {
                return None;
            };
            let mut case = [None; 3];
            case[var] = Some(rest.value::<i64>(&[])?.checked_mul(-factor)?);
            Some((*op == Binary::Unequal, vec![case]))
        }
        _ => exceptions(&Expr::Binary(Binary::Unequal, test.clone().into(), Expr::Int(0).into())),
    }
}

/// The cells of some cases, where `vars` give the coordinates, if each case fixes both.
fn cells(cases: &[Case], vars: [usize; 2]) -> Option<Vec<[i64; 2]>> {
    cases.iter().map(|case| Some([case[vars[0]]?, case[vars[1]]?])).collect()
}

/// A pair with `own` at this axis, and `other` at the other.
fn along<T>(axis: usize, own: T, other: T) -> [T; 2] {
    if axis == 0 { [own, other] } else { [other, own] }
}

impl Rook {
    pub(crate) fn of(model: &Model, position: Point) -> Option<Self> {
        let count = model.arguments.len();
        let parts = model.moves.iter().map(|family| match &family.parts[..] {
            [Part { arguments, copies: Expr::Int(1) }] if arguments.len() == position.len() => {
                Some(arguments)
            }
            _ => None,
        });
        let parts: Vec<_> = parts.collect::<Option<_>>().filter(|_| position.len() == count)?;
        let axes = (0..count)
            .filter(|&var| parts.iter().any(|to| to[var] != Expr::Var(var)))
            .collect_array()?;
        let name = |(var, value): (usize, &BigInt)| match axes.iter().position(|&axis| axis == var)
        {
            Some(axis) => Some(Expr::Var(axis)),
            None => value.try_into().ok().map(Expr::Int),
        };
        let mut names: Vec<_> = position.iter().enumerate().map(name).collect::<Option<_>>()?;
        names.push(Expr::Var(TARGET));
        let (here, mut special) = (axes.map(|axis| position[axis].clone()), Vec::new());
        let (mut lines, mut extras) = ([None, None], Vec::new());
        for (family, to) in model.moves.iter().zip(parts) {
            let mut tests = Vec::new();
            family
                .region
                .conditions()
                .iter()
                .for_each(|test| conjuncts(test.substitute(&names), &mut tests));
            let to = axes.map(|axis| to[axis].substitute(&names));
            match family.region.counters().collect_vec()[..] {
                [] => {
                    let plain = tests.into_iter().filter(|test| exceptions(test).is_some());
                    let all = plain.reduce(|a, b| Expr::Binary(Binary::And, a.into(), b.into()))?;
                    let (false, cases) = exceptions(&all)? else { return None };
                    special.extend(cells(&cases, [0, 1])?);
                    extras.push(family.clone());
                }
                [counter] if counter.var == count => {
                    let axis =
                        (0..2).filter(|&axis| to[axis] != Expr::Var(axis)).exactly_one().ok()?;
                    let line = Line::of(axis, tests, &to[axis], &here, &mut special)?;
                    lines[axis].replace(line).is_none().then_some(())?;
                }
                _ => return None,
            }
        }
        let [Some(first), Some(second)] = lines else { return None };
        let mut rook =
            Rook { position, axes, lines: [first.0, second.0], extras, special: BTreeSet::new() };
        let bounds = |axis: usize| {
            let edge = &rook.lines[axis].edge;
            Bounds::new(edge.min(&here[axis]).clone(), edge.max(&here[axis]).clone())
        };
        let argument = |var: usize| match axes.iter().position(|&axis| axis == var) {
            Some(axis) => bounds(axis),
            None => Bounds::new(rook.position[var].clone(), rook.position[var].clone()),
        };
        let board = (0..count).fold(Stretch::point(&[]), |board, var| board.with(argument(var)));
        let is_exact = model.faults.iter().all(|fault| is_empty(&fault.steps, &board))
            && rook.lines[0].is_whole(0, &first.1, &here[0], &bounds(1))
            && rook.lines[1].is_whole(1, &second.1, &here[1], &bounds(0));
        let root = rook.root();
        let special = special.iter().map(|cell| rook.cell(&cell.map(BigInt::from)));
        rook.special = special.filter(|cell| is_within(cell, &root)).collect();
        is_exact.then_some(rook)
    }

    pub(crate) fn root(&self) -> Cell {
        self.cell(&self.axes.map(|axis| self.position[axis].clone()))
    }

    fn cell(&self, coordinates: &[BigInt; 2]) -> Cell {
        [0, 1].map(|axis| (&coordinates[axis] - &self.lines[axis].edge) * self.lines[axis].sign)
    }

    fn coordinates(&self, cell: &Cell) -> [BigInt; 2] {
        [0, 1].map(|axis| &cell[axis] * self.lines[axis].sign + &self.lines[axis].edge)
    }

    pub(crate) fn position(&self, cell: &Cell) -> Point {
        let mut position = self.position.clone();
        self.axes
            .iter()
            .zip(self.coordinates(cell))
            .for_each(|(&axis, value)| position[axis] = value);
        position
    }

    pub(crate) fn is_nearest_first(&self, axis: usize) -> bool {
        self.lines[axis].is_nearest_first
    }

    fn passes(&self, tests: &[Expr], axis: usize, from: &Cell, to: &Cell) -> Option<bool> {
        let vars = [&self.coordinates(from)[..], &self.coordinates(to)[axis..=axis]].concat();
        tests.iter().try_fold(true, |all, test| Some(all && test.value(&vars)? != BigInt::ZERO))
    }

    /// Whether a usual cell may move along the axis to this one.
    pub(crate) fn is_open(&self, axis: usize, to: &Cell) -> Option<bool> {
        self.passes(&self.lines[axis].target_tests, axis, to, to)
    }

    /// Whether there is a move to a cell that is nearer to the edge, along the axis.
    pub(crate) fn has_move(&self, axis: usize, from: &Cell, to: &Cell) -> Option<bool> {
        Some(
            self.is_open(axis, to)?
                && self.passes(&self.lines[axis].source_tests, axis, from, to)?,
        )
    }

    /// Whether a special cell may have some of its moves along the axis, and lack others.
    pub(crate) fn tests_target(&self, axis: usize) -> bool {
        !self.lines[axis].source_tests.iter().all(|test| ignores(test, TARGET))
    }

    /// Of the tests that tell the special cells.
    pub(crate) fn size(&self) -> usize {
        let tests =
            self.lines.iter().flat_map(|line| line.source_tests.iter().chain(&line.target_tests));
        let extras = self.extras.iter().flat_map(|family| family.region.conditions());
        tests.map(Expr::size).chain(extras.map(|test| test.size())).sum()
    }

    /// Where the further moves of a cell lead. `None` unless that is towards the corner.
    pub(crate) fn extra_moves(&self, from: &Cell) -> Option<Vec<Cell>> {
        let (at, mut all) = (self.position(from), Vec::new());
        for Family { region, parts } in &self.extras {
            let holds = |all, test: &Expr| Some(all && test.value(&at)? != BigInt::ZERO);
            if region.conditions().iter().try_fold(true, holds)? {
                let [x, y] = self.axes.map(|axis| parts[0].arguments[axis].value(&at));
                all.push(
                    Some(self.cell(&[x?, y?])).filter(|to| to != from && is_within(to, from))?,
                );
            }
        }
        Some(all)
    }
}

fn is_within(cell: &Cell, last: &Cell) -> bool {
    cell.iter().zip(last).all(|(own, last)| (&BigInt::ZERO..=last).contains(&own))
}

impl Line {
    /// With the range that its other tests leave.
    fn of(
        axis: usize,
        tests: Vec<Expr>,
        to: &Expr,
        here: &[BigInt; 2],
        special: &mut Vec<[i64; 2]>,
    ) -> Option<(Self, Range)> {
        let (factor @ (1 | -1), rest) = Linear::difference(to, &Expr::Int(0))?.split(TARGET)?
        else {
            return None;
        };
        // The counter gives way to the coordinate that it moves to.
        let counter = match factor {
            1 => Linear::difference(&Expr::Var(TARGET), &rest)?,
            _ => Linear::difference(&rest, &Expr::Var(TARGET))?,
        };
        let names = [Expr::Var(0), Expr::Var(1), counter.expr()];
        let (mut source_tests, mut target_tests, mut steps) = (Vec::new(), Vec::new(), Vec::new());
        for written in tests {
            let test = written.substitute(&names);
            let fails = |test, vars| cells(&exceptions(test).filter(|(usual, _)| *usual)?.1, vars);
            if let Some(cells) = fails(&test, [0, 1]).or_else(|| fails(&written, [0, 1])) {
                special.extend(cells);
                source_tests.push(test);
            } else if let Some(cells) =
                fails(&test, along(axis, TARGET, 1 - axis)).filter(|_| ignores(&test, axis))
            {
                special.extend(cells);
                target_tests.push(test);
            } else {
                steps.push(test);
            }
        }
        let range =
            Range::over(steps, &along(axis, Expr::Var(TARGET), Expr::Var(1 - axis)), Some(TARGET))?;
        let (low, high) = (range.low[axis].value(here)?, range.high[axis].value(here)?);
        let (edge, sign) = if high == &here[axis] - 1 { (low, 1) } else { (high, -1) };
        let is_nearest_first = (factor < 0) == (sign > 0);
        ((&here[axis] - &edge) * sign >= BigInt::ZERO).then_some(())?;
        Some((Line { edge, sign, is_nearest_first, source_tests, target_tests }, range))
    }

    /// Whether the range is from the next cell to the edge, wherever the rook may come.
    fn is_whole(&self, axis: usize, range: &Range, last: &BigInt, other: &Bounds) -> bool {
        let names = along(axis, Expr::Var(0), Expr::Var(1));
        let tests = range.tests.iter().map(|test| test.substitute(&names)).collect_vec();
        let [far, near] =
            if self.sign > 0 { [&range.low, &range.high] } else { [&range.high, &range.low] };
        let [far, near] = [far, near].map(|end| end[axis].substitute(&names));
        let holds = |stretch: &Stretch| {
            let stretch = stretch.with(other.clone());
            Ok::<_, ()>(
                tests.iter().all(|test| stretch.truth(test) == Some(true))
                    && stretch.is_shift(&near, 0, &(-self.sign).into())
                    && stretch
                        .bounds(&far)
                        .is_some_and(|it| it.low == self.edge && it.high == self.edge),
            )
        };
        let (count, at_edge) =
            ((last - &self.edge) * self.sign, Stretch::point(std::slice::from_ref(&self.edge)));
        let line = (&[&self.edge + self.sign][..], &[self.sign.into()][..]);
        tests.iter().any(|test| at_edge.with(other.clone()).truth(test) == Some(false))
            && Stretch::extent(line, count.clone(), &count, holds) == Ok(count)
    }
}

/// Whether a test that [`exceptions`] reads has the same truth whatever this variable is.
fn ignores(test: &Expr, var: usize) -> bool {
    match test {
        Expr::Unary(Unary::Not, _) | Expr::Binary(Binary::And | Binary::Or, ..) | Expr::If(_) => {
            test.operands().into_iter().all(|part| ignores(part, var))
        }
        _ => {
            exceptions(test).is_some_and(|(_, cases)| cases.iter().all(|case| case[var].is_none()))
        }
    }
}
