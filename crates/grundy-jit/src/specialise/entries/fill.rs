//! Code that works out a run of dense cells along the last axis, looking options up as they come.

use std::cell::OnceCell;

use grundy_core::{Axis, Goal, Width};

use super::{Keys, Sink};
use crate::effort::Refusal;
use crate::ir::{Address, Binary, Cell, Condition, Interval, Rounds, Unary, Value};
use crate::specialise::state::exits::Cause;
use crate::specialise::state::flow::Outlet;
use crate::specialise::state::value::{Slot, Val};
use crate::specialise::{Specialiser, Step, Unit};

/// The places of its arguments.
pub(crate) mod fill_arg {
    /// The address of the cells.
    pub(crate) const CELLS: usize = 0;
    /// The address of `u32` marks, one for each value and one to spare.
    pub(crate) const MARKS: usize = 1;
    /// How many values have a mark.
    pub(crate) const VALUES: usize = 2;
    /// Added to a cell's code on the last axis, it gives a mark that is nowhere yet.
    pub(crate) const STAMP: usize = 3;
    /// The code on the last axis at which to stop.
    pub(crate) const STOP: usize = 4;
    /// Where the code leaves that of the cell which it is working on.
    pub(crate) const REACHED: usize = 5;
    /// The first cell's code on each axis.
    pub(crate) const CODES: usize = 6;
}

/// The cells, and the value of the option at hand.
struct Lookup {
    cells: Value,
    cell: Cell,
    value: Slot,
}

impl Lookup {
    /// Unless it `checks`, an unknown cell reads as the value with all bits set.
    fn value_of(&self, s: &mut Specialiser, position: Val, checks: bool) -> Step<Value> {
        let base = s.pack_key(position, self.cells, self.cell.bytes())?;
        let stored = s.b.load(Address { base, offset: 0, cell: self.cell }, self.cell.range());
        if checks {
            let is_known = s.b.compare_with(Condition::Ne, stored, 0);
            s.guard(is_known, Cause::Miss)?;
        }
        Ok(s.b.with(Binary::Xor, stored, self.cell.range().high))
    }
}

/// Narrow values are marked by their complements, which is how cells hold them. An unknown cell
/// then leaves the first mark, and one look at that stands for a check at each move.
#[derive(Clone, Copy)]
enum Seen {
    /// A bit for each value, from the top down.
    Bits(Slot),
    Marks {
        marks: Value,
        stamp: Value,
    },
    /// For the widest cells: in order, and only for so many values.
    FewMarks {
        marks: Value,
        stamp: Value,
        values: Value,
    },
}

struct Mex<'a> {
    lookup: &'a Lookup,
    seen: Seen,
    /// Whether every lookup is checked, so that the first mark means nothing. It is if the first
    /// yield leaves a sum, as the parts of sums are checked anyway.
    checks_all: OnceCell<bool>,
}

impl Sink for Mex<'_> {
    fn begin(&self, s: &mut Specialiser, is_sum: bool) -> Step<()> {
        self.checks_all.get_or_init(|| is_sum);
        let zero = s.b.constant(0);
        s.set(self.lookup.value, Val::Int(zero));
        Ok(())
    }

    fn part(&self, s: &mut Specialiser, position: Val, is_sum: bool) -> Step<()> {
        let checks = is_sum || self.checks_all() || matches!(self.seen, Seen::FewMarks { .. });
        let (value, total) =
            (self.lookup.value_of(s, position, checks)?, s.read(self.lookup.value)?);
        let total = s.b.binary(Binary::Xor, total, value);
        s.set(self.lookup.value, Val::Int(total));
        Ok(())
    }

    fn equal_parts(&self, s: &mut Specialiser, part: Val, count: Value) -> Step<()> {
        let has_any = s.b.at_least(count, 1);
        s.when(has_any, |s| {
            let position = s.position(part)?;
            let (value, odd) =
                (self.lookup.value_of(s, position, true)?, s.b.with(Binary::And, count, 1));
            let (value, total) = (s.b.binary(Binary::Mul, value, odd), s.read(self.lookup.value)?);
            s.b.narrow(value, self.lookup.cell.range());
            let total = s.b.binary(Binary::Xor, total, value);
            s.set(self.lookup.value, Val::Int(total));
            Ok(())
        })
    }

    /// A sum may be worth all ones, which no cell is. That must not look like an unknown cell, and
    /// needs no mark, as a mex so large widens the cells.
    fn end(&self, s: &mut Specialiser, is_sum: bool) -> Step<()> {
        let (value, top) = (s.release(self.lookup.value)?, self.lookup.cell.range().high);
        let complement = s.b.with(Binary::Xor, value, top);
        let spares_first = is_sum && !self.checks_all();
        let mark = |s: &mut Specialiser, marks, index, stamp| {
            let mark = s.address(marks, index, Cell::U32);
            s.b.store(mark, stamp, None);
        };
        match self.seen {
            Seen::Bits(bits) => {
                let (one, before) = (s.b.constant(1), s.read(bits)?);
                let bit = s.b.binary(Binary::Shl, one, complement);
                let bit = if spares_first { s.b.with(Binary::And, bit, !1) } else { bit };
                let after = s.b.binary(Binary::Or, before, bit);
                s.set(bits, Val::Int(after));
            }
            Seen::Marks { marks, stamp } if spares_first => {
                // The first mark wraps round to the spare one.
                let before = s.b.with(Binary::Sub, complement, 1);
                let before = s.b.with(Binary::And, before, top);
                let index = s.b.with(Binary::Add, before, 1);
                mark(s, marks, index, stamp);
            }
            Seen::Marks { marks, stamp } => mark(s, marks, complement, stamp),
            Seen::FewMarks { marks, stamp, values } => {
                let has_mark = s.b.compare(Condition::Lt, value, values);
                s.guard(has_mark, Cause::BufferFull)?;
                mark(s, marks, value, stamp);
            }
        }
        Ok(())
    }
}

impl Mex<'_> {
    fn checks_all(&self) -> bool {
        self.checks_all.get() == Some(&true)
    }

    fn least_unseen(&self, s: &mut Specialiser) -> Step<Val> {
        let (zero, top) = (s.b.constant(0), self.lookup.cell.range().high);
        let is_unmarked = |s: &mut Specialiser, marks, index, stamp| {
            let mark = s.address(marks, index, Cell::U32);
            let mark = s.b.load(mark, Cell::U32.range());
            s.b.compare(Condition::Ne, mark, stamp)
        };
        let (marks, stamp, flip) = match self.seen {
            Seen::Bits(bits) => {
                let seen = s.release(bits)?;
                if !self.checks_all() {
                    let are_known = s.has_tag(seen, 1, 0);
                    s.guard(are_known, Cause::Miss)?;
                }
                let unseen = s.b.with(Binary::Xor, seen, -1);
                return Ok(Val::Int(s.b.unary(Unary::LeadingZeros, unseen)));
            }
            Seen::Marks { marks, stamp } if self.checks_all() => {
                // No stamp is zero, so the scan ends there at the latest.
                let first = s.address(marks, zero, Cell::U32);
                s.b.store(first, zero, None);
                (marks, stamp, top)
            }
            Seen::Marks { marks, stamp } => {
                let are_known = is_unmarked(s, marks, zero, stamp);
                s.guard(are_known, Cause::Miss)?;
                (marks, stamp, top)
            }
            Seen::FewMarks { marks, stamp, .. } => (marks, stamp, 0),
        };
        let (first, step) = (s.b.constant(flip), if flip == 0 { 1 } else { -1 });
        let free = s.valued(|s, outlet| {
            // The scan is no longer than the moves, which have been charged for.
            s.repeat(
                &[(first, Interval::new(0, top))],
                |_| Rounds::Few(2),
                |s, counters| {
                    let is_free = is_unmarked(s, marks, counters[0], stamp);
                    s.give_if(is_free, true, outlet, Val::Int(counters[0]))?;
                    Ok(vec![s.b.with(Binary::Add, counters[0], step)])
                },
            )
            .map(|()| Val::None)
        })?;
        let free = s.int(free)?;
        Ok(Val::Int(s.b.with(Binary::Xor, free, flip)))
    }
}

/// Leaves at the first move to a lost position.
struct FirstWin<'a> {
    lookup: &'a Lookup,
    wins: Outlet,
    misere: bool,
    /// The result if no winning move turns up.
    otherwise: Slot,
    parts: Slot,
}

impl Sink for FirstWin<'_> {
    fn begin(&self, s: &mut Specialiser, _: bool) -> Step<()> {
        let [zero, ended] = [0, self.misere.into()].map(|value| Val::Int(s.b.constant(value)));
        s.set(self.lookup.value, ended);
        s.set(self.parts, zero.clone());
        s.set(self.otherwise, zero);
        Ok(())
    }

    fn part(&self, s: &mut Specialiser, position: Val, _: bool) -> Step<()> {
        let parts = s.read(self.parts)?;
        let is_first = s.b.not(parts);
        s.guard(is_first, Cause::Miss)?;
        let (value, one) = (self.lookup.value_of(s, position, true)?, s.b.constant(1));
        s.set(self.lookup.value, Val::Int(value));
        s.set(self.parts, Val::Int(one));
        Ok(())
    }

    fn end(&self, s: &mut Specialiser, _: bool) -> Step<()> {
        s.release(self.parts)?;
        let (value, one) = (s.release(self.lookup.value)?, s.b.constant(1));
        let is_lost = s.b.not(value);
        s.give_if(is_lost, true, self.wins, Val::Int(one))
    }
}

impl Specialiser {
    /// `axes` are the layout's fillable ones.
    pub(crate) fn filler(
        &mut self,
        axes: &[Axis],
        width: Width,
        goal: Goal,
    ) -> Result<Unit, Refusal> {
        self.row_field = None;
        let cell = match width {
            Width::Tiny | Width::U8 => Cell::U8,
            Width::U16 => Cell::U16,
            Width::U32 => Cell::U32,
        };
        self.choose_universes(Keys::Packed);
        self.unit("fill", |s, args| {
            let codes = axes
                .iter()
                .zip(fill_arg::CODES..)
                .map(|(axis, at)| s.arg(args, at, Interval::new(0, axis.len as i64 - 1)));
            let mut codes: Vec<_> = codes.collect();
            let (Some(first), Some(last)) = (codes.pop(), axes.last()) else { return s.raise() };
            let (stop, one) =
                (s.arg(args, fill_arg::STOP, Interval::new(0, last.len as i64)), s.b.constant(1));
            let lookup = Lookup {
                cells: s.arg(args, fill_arg::CELLS, Interval::FULL),
                cell,
                value: Slot(s.fresh("option"), 0),
            };
            s.count_rounds([first, stop, one], Some(Rounds::Positions), &|s, code| {
                s.b.store(Address::word(args, 8 * fill_arg::REACHED as i32), code, None);
                let ints = codes
                    .iter()
                    .chain([&code])
                    .zip(axes)
                    .map(|(&code, axis)| Val::Int(s.b.with(Binary::Add, code, axis.low)));
                let ints = ints.collect();
                let position = match s.game.layout.axes() {
                    Some(_) => s.position_of_fields(ints)?,
                    None => s.unpack_key(code)?,
                };
                let own = Address {
                    base: s.pack_key(position.clone(), lookup.cells, cell.bytes())?,
                    offset: 0,
                    cell,
                };
                let stored = s.b.load(own, cell.range());
                let is_unknown = s.b.not(stored);
                s.when(is_unknown, |s| {
                    let value = match goal {
                        Goal::Nimber => s.nimber_of(position, &lookup, width, [args, code]),
                        Goal::Outcome { misere } => s.outcome_of(position, &lookup, misere),
                    }?;
                    let value = s.int(value)?;
                    let fits = s.b.compare_with(Condition::Le, value, width.max_value().into());
                    s.guard(fits, Cause::Widen)?;
                    let stored = s.b.with(Binary::Xor, value, -1);
                    s.b.store(own, stored, None);
                    Ok(())
                })?;
                s.b.retain_nothing();
                Ok(())
            })?;
            Ok(s.b.constant(0))
        })
    }

    fn nimber_of(
        &mut self,
        position: Val,
        lookup: &Lookup,
        width: Width,
        [args, code]: [Value; 2],
    ) -> Step<Val> {
        let zero = self.b.constant(0);
        let seen = if width == Width::Tiny {
            Seen::Bits(self.register("seen", zero))
        } else {
            let [marks, stamp, values] = [fill_arg::MARKS, fill_arg::STAMP, fill_arg::VALUES]
                .map(|at| self.arg(args, at, Interval::FULL));
            let stamp = self.b.binary(Binary::Add, stamp, code);
            if width == Width::U32 {
                Seen::FewMarks { marks, stamp, values }
            } else {
                Seen::Marks { marks, stamp }
            }
        };
        let mex = Mex { lookup, seen, checks_all: OnceCell::new() };
        self.each_option(position, &mex)?;
        mex.least_unseen(self)
    }

    fn outcome_of(&mut self, position: Val, lookup: &Lookup, misere: bool) -> Step<Val> {
        self.may_stop_early = true;
        let outcome = self.valued(|s, wins| {
            let with_no_move = s.b.constant(misere.into());
            let (otherwise, parts) =
                (s.register("otherwise", with_no_move), Slot(s.fresh("parts"), 0));
            s.each_option(position, &FirstWin { lookup, wins, misere, otherwise, parts })?;
            s.release(otherwise).map(Val::Int)
        });
        self.may_stop_early = false;
        outcome
    }
}
