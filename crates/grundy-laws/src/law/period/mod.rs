//! Values that repeat along each argument, perhaps rising on every lap.
//!
//! This is arithmetic periodicity, and the rise is the saltus. The table holds each axis to the end of
//! its first lap, so a value costs one division for each argument.

mod formula;
mod text;

use std::sync::Arc;

use crate::Grid;
use crate::expr::{Binary, Number};

/// A table of the first values, and a way back into it from every later position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Period {
    cycles: Vec<Cycle>,
    /// Each axis to the end of its first lap, the first axis outermost. [`Grid::BLANK`] where no
    /// valid position was seen.
    values: Arc<[u32]>,
}

/// How the values repeat along one argument.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cycle {
    /// The first position. The law says nothing below it.
    pub low: i64,
    /// How many positions come before the first lap.
    pub margin: usize,
    pub length: usize,
    /// What a lap adds: one number, or one for each cell of the table.
    pub saltus: Vec<u32>,
}

impl Cycle {
    /// The preperiod: where the first lap starts.
    pub fn start(&self) -> i64 {
        self.low + self.margin as i64
    }

    /// How much of this axis the table holds.
    pub(crate) fn extent(&self) -> usize {
        self.margin + self.length
    }

    /// The place in the table of the position `offset` past `low`, and the laps between them.
    #[inline]
    pub(crate) fn reduce(&self, offset: usize) -> (usize, usize) {
        match offset.checked_sub(self.margin) {
            Some(past) if past >= self.length => {
                (self.margin + past % self.length, past / self.length)
            }
            _ => (offset, 0),
        }
    }

    #[inline]
    pub(crate) fn saltus_at(&self, cell: usize) -> u32 {
        self.saltus[if self.saltus.len() == 1 { 0 } else { cell }]
    }

    fn reduce_exactly<N: Number>(&self, at: &N) -> Option<(usize, N)> {
        if *at < self.start().into() {
            return Some((at.small()?.checked_sub(self.low)?.try_into().ok()?, 0.into()));
        }
        let past = N::binary(Binary::Sub, at, &self.start().into())?;
        let length = N::from(self.length as i64);
        let place = N::binary(Binary::Mod, &past, &length)?.small()? as usize;
        Some((self.margin + place, N::binary(Binary::Div, &past, &length)?))
    }
}

impl Period {
    /// `None` unless the sizes agree.
    pub fn new(cycles: Vec<Cycle>, values: Arc<[u32]>) -> Option<Self> {
        let mut cells = 1_usize;
        for cycle in &cycles {
            let extent = cycle.margin.checked_add(cycle.length).filter(|_| cycle.length > 0)?;
            cycle.low.checked_add(extent.try_into().ok()?)?;
            cells = cells.checked_mul(extent)?;
        }
        let fits = |cycle: &Cycle| [1, cells].contains(&cycle.saltus.len());
        (!cycles.is_empty() && cells == values.len() && cycles.iter().all(fits))
            .then_some(Self { cycles, values })
    }

    /// One for each argument.
    pub fn cycles(&self) -> &[Cycle] {
        &self.cycles
    }

    pub fn values(&self) -> &[u32] {
        &self.values
    }

    /// This and the next two are `None` for a law of several arguments.
    pub fn preperiod(&self) -> Option<i64> {
        self.only_cycle().map(Cycle::start)
    }

    pub fn period(&self) -> Option<u64> {
        self.only_cycle().map(|cycle| cycle.length as u64)
    }

    /// Also `None` where residues rise at different rates.
    pub fn saltus(&self) -> Option<u32> {
        match self.only_cycle()?.saltus[..] {
            [saltus] => Some(saltus),
            _ => None,
        }
    }

    pub(crate) fn only_cycle(&self) -> Option<&Cycle> {
        self.cycles.first().filter(|_| self.cycles.len() == 1)
    }

    /// `None` below the table, at a blank, and where the arithmetic does not fit `N`.
    pub fn value<N: Number>(&self, at: &[N]) -> Option<N> {
        if at.len() != self.cycles.len() {
            return None;
        }
        let mut cell = 0;
        for (cycle, at) in self.cycles.iter().zip(at) {
            cell = cell * cycle.extent() + cycle.reduce_exactly(at)?.0;
        }
        let mut value = N::from(self.cell(cell)?.into());
        for (cycle, at) in self.cycles.iter().zip(at).filter(|(c, _)| c.saltus_at(cell) > 0) {
            let saltus = N::from(cycle.saltus_at(cell).into());
            let rise = N::binary(Binary::Mul, &cycle.reduce_exactly(at)?.1, &saltus)?;
            value = N::binary(Binary::Add, &value, &rise)?;
        }
        Some(value)
    }

    /// How long it is to write down, in the units of [`Expr::size`](crate::expr::Expr::size).
    pub fn cost(&self) -> usize {
        if self.values.len() > 1 << 16 { self.values.len() } else { self.formula().body.size() }
    }

    fn cell(&self, cell: usize) -> Option<u32> {
        Some(self.values[cell]).filter(|&value| value != Grid::BLANK)
    }
}
