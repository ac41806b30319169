//! Take-and-break games: octal and hexadecimal codes, and subtraction sets.

use std::ops::{ControlFlow, Range};

use num_bigint::Sign;

use super::splitting::Splitting;
use crate::budget::Tab;
use crate::cells::{Cell, with_cell_type};
use crate::key::{INTERNED, MORE, NOTHING};
use crate::mex::{mark, mex};
use crate::{
    Atom, Axis, Budget, Cells, Coordinate, Error, Family, Field, Filled, Goal, Interner, KeyPlan,
    Layout, Limit, Position, Result, Rules, Shapes, Stop, Term,
};

const CODE_HELP: &str = "write a code such as `0.77`, `4.7` or `0.3F`";

/// One way to move: take `count` counters, and leave the rest as `heaps` heaps, none empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Take {
    pub(super) count: u64,
    pub(super) heaps: u8,
}

/// A game on heaps of counters.
#[derive(Debug)]
pub struct Heaps {
    /// Ascending by count.
    takes: Vec<Take>,
    /// Taking a whole heap leaves a heap of 0, rather than the empty sum.
    leaves_zero: bool,
    /// The nimbers so far, if moves can split a heap.
    splitting: Option<Splitting>,
    layout: Layout,
    /// A heap's key is its size.
    keyed_by_size: bool,
    budget: Budget,
    tab: Tab,
}

impl Heaps {
    /// An octal or hexadecimal code, such as `0.77`, `.77`, `4.7` or `0.3F`.
    pub fn code(text: &str, budget: Budget) -> Result<Self> {
        let fault =
            |cause: String| Error::fault(format!("`{text}` is not a code: {cause}"), CODE_HELP);
        let (whole, fraction) =
            text.split_once('.').ok_or_else(|| fault("it has no point".into()))?;
        let whole = if whole.is_empty() { "0" } else { whole };
        let digit = |letter: char| {
            letter
                .to_digit(16)
                .ok_or_else(|| fault(format!("`{letter}` is not a digit from 0 to F")))
        };
        let digits =
            whole.chars().chain(fraction.chars()).map(digit).collect::<Result<Vec<_>>>()?;
        if fraction.is_empty() {
            return Err(fault("it has no digit after the point".into()));
        }
        if whole.len() > 1 || digits[0] % 4 != 0 {
            let cause = "a move that takes nothing must split, so only 0, 4, 8 or C may come before the point";
            return Err(fault(cause.into()));
        }
        let takes = (0..).zip(digits).flat_map(|(count, digit)| {
            (0..4)
                .filter(move |heaps| digit >> heaps & 1 == 1)
                .map(move |heaps| Take { count, heaps })
        });
        Ok(Self::new(takes.collect(), false, budget))
    }

    /// A move takes one of these numbers of counters. Zero is refused.
    pub fn subtraction(takes: &[u64], budget: Budget) -> Result<Self> {
        if takes.contains(&0) {
            let help = "list only numbers from 1 up, as in `sub:1,3,4`";
            return Err(Error::fault("a move cannot take 0 counters", help));
        }
        let mut counts = takes.to_vec();
        counts.sort_unstable();
        counts.dedup();
        let takes = counts.into_iter().map(|count| Take { count, heaps: 1 });
        Ok(Self::new(takes.collect(), true, budget))
    }

    fn new(takes: Vec<Take>, leaves_zero: bool, budget: Budget) -> Self {
        let splitting = takes.iter().any(|take| take.heaps > 1).then(|| Splitting::new(&takes));
        Self {
            takes,
            leaves_zero,
            splitting,
            layout: Layout::default(),
            keyed_by_size: false,
            budget,
            tab: Tab::default(),
        }
    }

    /// Shows `visit` the heaps that each move leaves, ascending, so that each split comes once.
    fn each_move<B>(
        &self,
        heap: u64,
        mut visit: impl FnMut(&[u64]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        for take in self.takes.iter().take_while(|take| take.count <= heap) {
            let rest = heap - take.count;
            match take.heaps {
                0 if rest == 0 => visit(&[])?,
                1 if rest > 0 || self.leaves_zero => visit(&[rest])?,
                2 => (1..=rest / 2).try_for_each(|a| visit(&[a, rest - a]))?,
                3 => (1..=rest / 3).try_for_each(|a| {
                    (a..=(rest - a) / 2).try_for_each(|b| visit(&[a, b, rest - a - b]))
                })?,
                _ => {}
            }
        }
        ControlFlow::Continue(())
    }

    /// Refuses at once a heap from which play passes more heaps than memory has bytes.
    fn check_reach(&self, heap: u64) -> Result<()> {
        match self.takes.iter().rfind(|take| take.heaps > 0 && take.count < heap) {
            Some(take) if heap / take.count.max(1) > self.budget.memory() => {
                Err(Limit::Memory.into())
            }
            _ => Ok(()),
        }
    }

    /// [`Rules::fill`] where no move splits a heap, and the first cell is a heap of `low`.
    fn fill_unsplit<C: Cell>(
        &self,
        cells: &mut [C],
        low: u64,
        run: Range<u64>,
        goal: Goal,
        max: u32,
        tab: &mut Tab,
    ) -> Result<Filled> {
        let terminal = u32::from(goal == Goal::Outcome { misere: true });
        let mut large = vec![0; self.takes.len() / 64 + 1];
        for key in run.clone() {
            let heap = low + key;
            if cells[key as usize].value().is_some() {
                continue;
            }
            tab.charge(self.takes.len() as u64, &self.budget)?;
            // A bit for each value among the options. The usual small ones stay in a register.
            let mut small = 0u64;
            let mut is_large = false;
            for take in &self.takes {
                let value = match (heap.checked_sub(take.count), take.heaps) {
                    (Some(rest), 1) if rest > 0 || self.leaves_zero => {
                        rest.checked_sub(low).and_then(|to| cells[to as usize].value())
                    }
                    (Some(0), 0) => Some(terminal),
                    (Some(_), _) => continue,
                    (None, _) => break,
                };
                match value {
                    Some(value @ ..64) => small |= 1 << value,
                    Some(value) => {
                        mark(&mut large, value);
                        is_large = true;
                    }
                    None => return Ok(Filled { next: key, stop: Stop::Blocked }),
                }
            }
            let value = match goal {
                Goal::Nimber if small == u64::MAX => 64 + mex(&large[1..]),
                Goal::Nimber => small.trailing_ones(),
                Goal::Outcome { .. } if small == 0 => terminal,
                Goal::Outcome { .. } => small as u32 & 1,
            };
            if value > max {
                return Ok(Filled { next: key, stop: Stop::Widen });
            }
            cells[key as usize] = C::of(value);
            if is_large {
                large.fill(0);
            }
        }
        Ok(Filled { next: run.end, stop: Stop::Done })
    }
}

fn size(position: &Position) -> Result<u64> {
    let fault = |cause| {
        let message = format!("{} is not a heap: {cause}", position.brief());
        Error::fault(
            message,
            "give a number of counters, from 0 up; several are a sum, as in `3 5`",
        )
    };
    match position {
        Position::Int(size @ 0..) => Ok(*size as u64),
        Position::Big(size) if size.sign() == Sign::Plus => {
            Err(Limit::Reach("a heap has more than 2^63 - 1 counters".into()).into())
        }
        Position::Int(_) | Position::Big(_) => Err(fault("it is negative")),
        _ => Err(fault("it is not an integer")),
    }
}

impl Rules for Heaps {
    fn options(
        &mut self,
        position: &Position,
        visit: &mut dyn FnMut(&[Position]) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut parts = Vec::new();
        let _ = self.each_move(size(position)?, |heaps| {
            parts.clear();
            parts.extend(heaps.iter().map(|&heap| Position::Int(heap as i64)));
            visit(&parts)
        });
        Ok(())
    }

    fn enter(&mut self, typed: &Position) -> Result<Option<Vec<Position>>> {
        size(typed).map(|_| Some(vec![typed.clone()]))
    }

    /// What `enter` refuses, `options` does too.
    fn enters_as_typed(&self) -> bool {
        true
    }

    fn prepare(&mut self, plan: &KeyPlan) {
        let from_zero = plan.layout.axes().is_some_and(|axes| axes[0].low == 0);
        self.keyed_by_size = from_zero && !plan.layout.tuple;
        self.layout = plan.layout.clone();
    }

    fn expand(
        &mut self,
        key: u64,
        interner: &mut Interner,
        options: &mut Vec<u64>,
    ) -> Result<bool> {
        if !self.keyed_by_size || key >= INTERNED {
            let position = match key {
                ..INTERNED => self.layout.unpack(key),
                _ => interner.decoder(key).position()?,
            };
            return self.check_reach(size(&position)?).map(|()| false);
        }
        self.check_reach(key)?;
        // A short list goes unpaid, since the engine charges each move that it looks up.
        let mut tab = Tab::default();
        let listed = self.each_move(key, |heaps| {
            if let Err(error) =
                tab.charge(2, &self.budget).and_then(|()| self.budget.reserve(options, 3))
            {
                return ControlFlow::Break(error);
            }
            options.extend(heaps.iter().rev().skip(1).rev().map(|heap| heap | MORE));
            options.push(heaps.last().copied().unwrap_or(NOTHING));
            ControlFlow::Continue(())
        });
        listed.break_value().map_or(Ok(true), Err)
    }

    /// Splits in three have no shape, and keep their own method.
    fn shapes(&mut self) -> Result<Option<Shapes>> {
        let Some(&[axis]) = self.layout.axes().as_deref() else { return Ok(None) };
        if axis.low < 0 || self.layout.tuple || self.takes.iter().any(|take| take.heaps > 2) {
            return Ok(None);
        }
        let heap = || Term::from(Atom::Arg(0));
        let family = |first: i64, last, parts: Vec<(Term, i64)>| Family {
            line: 0,
            when: Vec::new(),
            first: first.into(),
            last,
            only: None,
            parts: parts.into_iter().map(|(base, step)| vec![Coordinate { base, step }]).collect(),
        };
        let (mut families, mut steps) = (Vec::new(), Vec::new());
        for take in self.takes.iter().take_while(|take| take.count <= axis.high() as u64) {
            let rest = || heap() - take.count as i64;
            match take.heaps {
                0 => families
                    .push(Family { when: vec![rest(), -rest()], ..family(0, 0.into(), vec![]) }),
                1 => steps.push(take.count as i64),
                _ => {
                    families.push(family(1, rest().floor_div(2), vec![(0.into(), 1), (rest(), -1)]))
                }
            }
        }
        if let Some(&first) = steps.first() {
            let last = heap() - i64::from(!self.leaves_zero);
            families.push(Family {
                only: Some(steps.into()),
                ..family(first, last, vec![(heap(), -1)])
            });
        }
        Ok(Some(Shapes { families, ..Shapes::default() }))
    }

    fn fill(&mut self, cells: &mut Cells, run: Range<u64>, goal: Goal) -> Result<Filled> {
        let declined = Filled { next: run.start, stop: Stop::Declined };
        let max = cells.width().max_value();
        match &mut self.splitting {
            None => match self.layout.fields[..] {
                [Field::Int(Axis { low: low @ 0.., .. })] if !self.layout.tuple => {
                    let low = low.unsigned_abs();
                    let mut tab = std::mem::take(&mut self.tab);
                    let filled = with_cell_type!(cells.width(), C => {
                        self.fill_unsplit(cells.items_mut::<C>(), low, run, goal, max, &mut tab)
                    });
                    self.tab = tab;
                    filled
                }
                _ => Ok(declined),
            },
            Some(_) if !self.keyed_by_size || goal == (Goal::Outcome { misere: true }) => {
                Ok(declined)
            }
            Some(splitting) => {
                for heap in run.clone() {
                    let nimber = splitting.nimber(heap as usize, &self.budget)?;
                    let value = if goal == Goal::Nimber { nimber } else { nimber.min(1) };
                    if value > max {
                        return Ok(Filled { next: heap, stop: Stop::Widen });
                    }
                    cells.set(heap, value, &self.budget)?;
                }
                Ok(Filled { next: run.end, stop: Stop::Done })
            }
        }
    }
}
