//! The values that have been worked out, by key.
//!
//! A memo is an array where keys lie close together, and otherwise an open-addressing hash table.
//! Each lookup takes constant time. A value that is stored is final, but for what couples know,
//! which only grows.

mod atomic;
mod hashed;
mod packed;
mod shared;

use std::ops::Range;

use self::hashed::Hashed;
pub(crate) use self::packed::Packed;
use self::shared::{Share, Stored};
use crate::cells::{Cell, with_cell_type};
use crate::simd::with_best_instructions;
use crate::{Budget, Cells, Goal, Result, Width, key};

/// A run of lookups, compiled once for each kind of store so that none is chosen in its loop.
pub(crate) trait Lookups {
    type Output;
    fn run(self, packed: impl Packed, memo: &Memo) -> Self::Output;
}

enum Store {
    /// No position fits the layout.
    Nothing,
    Dense(Cells),
    /// Key and value share a word.
    Narrow(Hashed<u64>),
    /// Each has a word of its own.
    Wide(Hashed<u128>),
    Shared(Share),
}

pub(crate) struct Memo {
    goal: Goal,
    store: Store,
    /// By number, as the cells of [`Width::U32`] are.
    interned: Vec<u32>,
    /// About how many packed keys have a value.
    count: u64,
    count_when_shared: u64,
    /// Where those keys lie.
    lowest: u64,
    highest: u64,
}

impl Memo {
    /// For interned keys only.
    pub(crate) fn new(goal: Goal) -> Self {
        let store = Store::Nothing;
        Self {
            goal,
            store,
            interned: Vec::new(),
            count: 0,
            count_when_shared: 0,
            lowest: u64::MAX,
            highest: 0,
        }
    }

    /// With a cell for each of `size` packed keys.
    pub(crate) fn dense(goal: Goal, size: u64, budget: &Budget) -> Result<Self> {
        Ok(Self { store: Store::Dense(Cells::new(size, Width::Tiny, budget)?), ..Self::new(goal) })
    }

    /// With a value for every packed key.
    pub(crate) fn full(goal: Goal, cells: Cells) -> Self {
        let keys = 0..cells.count();
        let mut memo = Self { store: Store::Dense(cells), ..Self::new(goal) };
        memo.note(keys);
        memo
    }

    /// For packed keys below `size`, with room for `count` of them to begin with.
    pub(crate) fn hashed(goal: Goal, size: u64, count: usize, budget: &Budget) -> Result<Self> {
        let store = Store::Narrow(Hashed::new(Self::narrow_value_bits(size), count, budget)?);
        Ok(Self { store, ..Self::new(goal) })
    }

    /// How many bits of a word the keys below `size` leave for a value.
    pub(crate) fn narrow_value_bits(size: u64) -> u32 {
        size.leading_zeros().min(32)
    }

    #[inline]
    pub(crate) fn goal(&self) -> Goal {
        self.goal
    }

    pub(crate) fn count(&self) -> u64 {
        self.count
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.count == 0 && self.interned.is_empty()
    }

    /// How many keys lie from the lowest that has a value to the highest.
    pub(crate) fn span(&self) -> u64 {
        self.highest.saturating_sub(self.lowest) + 1
    }

    #[inline]
    pub(crate) fn cells(&mut self) -> Option<&mut Cells> {
        if let Store::Dense(cells) = &mut self.store { Some(cells) } else { None }
    }

    pub(crate) fn dense_cells(&self) -> Option<&Cells> {
        if let Store::Dense(cells) = &self.store { Some(cells) } else { None }
    }

    pub(crate) fn into_cells(self) -> Option<Cells> {
        if let Store::Dense(cells) = self.store { Some(cells) } else { None }
    }

    #[inline(always)]
    pub(crate) fn look_up<L: Lookups>(&self, lookups: L) -> L::Output {
        match &self.store {
            Store::Nothing => lookups.run(&[0u8; 0][..], self),
            Store::Dense(cells) => {
                with_cell_type!(cells.width(), C => lookups.run(cells.items::<C>(), self))
            }
            Store::Narrow(table) => lookups.run(table.reader(), self),
            Store::Wide(table) => lookups.run(table.reader(), self),
            Store::Shared(share) => share.look_up(lookups, self),
        }
    }

    /// The value of any key, or of [`key::NOTHING`].
    pub(crate) fn get(&self, key: u64) -> Option<u32> {
        with_best_instructions(
            #[inline(always)]
            || self.get_inline(key),
        )
    }

    /// As [`Self::get`], for a loop that has the best instructions already.
    #[inline(always)]
    pub(crate) fn get_inline(&self, key: u64) -> Option<u32> {
        struct One(u64);
        impl Lookups for One {
            type Output = Option<u32>;
            #[inline(always)]
            fn run(self, packed: impl Packed, memo: &Memo) -> Option<u32> {
                memo.get_with(packed, self.0)
            }
        }
        self.look_up(One(key))
    }

    /// Gives an empty vector the value of each part of a list of options, or zero where it has none.
    #[inline(always)]
    pub(crate) fn get_parts(&self, options: &[u64], values: &mut Vec<u32>) {
        struct Parts<'a>(&'a [u64], &'a mut [u32]);
        impl Lookups for Parts<'_> {
            type Output = ();
            #[inline(always)]
            fn run(self, packed: impl Packed, memo: &Memo) {
                packed.prefetch_all(self.0);
                for (part, value) in self.0.iter().zip(self.1) {
                    *value = match part & !key::MORE {
                        key @ ..key::INTERNED => packed.fetch(key, 0),
                        key => memo.get_with(packed, key).unwrap_or(0),
                    };
                }
            }
        }
        values.resize(options.len(), 0);
        self.look_up(Parts(options, values));
    }

    #[inline(always)]
    pub(crate) fn get_with(&self, packed: impl Packed, key: u64) -> Option<u32> {
        match key {
            ..key::INTERNED => Some(packed.fetch(key, u32::MAX)).filter(|&value| value != u32::MAX),
            key::NOTHING => Some(self.terminal()),
            _ => self.interned.get(key::number(key))?.value(),
        }
    }

    /// The value of a position with no move.
    #[inline]
    pub(crate) fn terminal(&self) -> u32 {
        (self.goal == Goal::Outcome { misere: true }).into()
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, key: u64, value: u32, budget: &Budget) -> Result<()> {
        if key >= key::INTERNED {
            return self.set_interned(key::number(key), value, budget);
        }
        if let Store::Shared(share) = &mut self.store {
            if share.set(key, value)? == Stored::New {
                self.note(key..key + 1);
            }
            return Ok(());
        }
        self.note(key..key + 1);
        match &mut self.store {
            Store::Nothing | Store::Shared(_) => unreachable!("a packed key needs a layout"),
            Store::Dense(cells) => cells.set(key, value, budget),
            Store::Narrow(table) if table.holds(value) => table.insert(key, value, budget),
            Store::Narrow(_) => self.rehash(key, value, budget),
            Store::Wide(table) => table.insert(key, value, budget),
        }
    }

    /// As [`Self::set`], for a key that may have another value. Do not mix the two on such keys.
    #[inline(always)]
    pub(crate) fn replace(&mut self, key: u64, value: u32, budget: &Budget) -> Result<()> {
        let updated = match &mut self.store {
            _ if key >= key::INTERNED => false,
            Store::Narrow(table) => table.holds(value) && table.update(key, value),
            Store::Wide(table) => table.update(key, value),
            _ => false,
        };
        if updated { Ok(()) } else { self.set(key, value, budget) }
    }

    /// As [`Self::replace`] for each of some packed keys, with values that any cell holds.
    #[inline]
    pub(crate) fn replace_run(
        &mut self,
        keys: Range<u64>,
        values: impl Iterator<Item = u32>,
        budget: &Budget,
    ) -> Result<()> {
        let Some(cells) = self.cells().filter(|cells| cells.width().bytes() == 1) else {
            return keys.zip(values).try_for_each(|(key, value)| self.replace(key, value, budget));
        };
        let cells = &mut cells.bytes_mut()[keys.start as usize..keys.end as usize];
        values.enumerate().for_each(|(index, value)| cells[index] = Cell::of(value));
        self.note(keys);
        Ok(())
    }

    /// Moves to a more general store, for an entry that the present one cannot hold.
    #[cold]
    fn rehash(&mut self, key: u64, value: u32, budget: &Budget) -> Result<()> {
        let count = self.count as usize;
        let store = Store::Wide(Hashed::new(64, count, budget)?);
        let mut memo = Self { store, ..Self::new(self.goal) };
        self.store.try_for_each(budget, |key, value| memo.set(key, value, budget))?;
        memo.replace(key, value, budget)?;
        self.store = memo.store;
        Ok(())
    }

    fn set_interned(&mut self, number: usize, value: u32, budget: &Budget) -> Result<()> {
        if let Some(gap) = number.checked_sub(self.interned.len()) {
            budget.reserve(&mut self.interned, gap + 1)?;
            self.interned.resize(number + 1, 0);
        }
        self.interned[number] = Cell::of(value);
        Ok(())
    }

    /// Records that the keys of `run`, which is not empty, now have values.
    #[inline]
    pub(crate) fn note(&mut self, run: Range<u64>) {
        self.count += run.end - run.start;
        self.lowest = self.lowest.min(run.start);
        self.highest = self.highest.max(run.end - 1);
    }

    /// Some keys from all over a hashed store.
    pub(crate) fn sample(&self, count: usize) -> Vec<u64> {
        match &self.store {
            Store::Nothing | Store::Dense(_) | Store::Shared(_) => Vec::new(),
            Store::Narrow(table) => table.entries().take(count).map(|(key, _)| key).collect(),
            Store::Wide(table) => table.entries().take(count).map(|(key, _)| key).collect(),
        }
    }

    /// Shows `visit` every key that has a value, and the value.
    pub(crate) fn try_for_each(
        &self,
        budget: &Budget,
        mut visit: impl FnMut(u64, u32) -> Result<()>,
    ) -> Result<()> {
        self.try_for_each_interned(budget, &mut visit)?;
        self.store.try_for_each(budget, visit)
    }

    pub(crate) fn try_for_each_interned(
        &self,
        budget: &Budget,
        mut visit: impl FnMut(u64, u32) -> Result<()>,
    ) -> Result<()> {
        (key::INTERNED..).zip(&self.interned).try_for_each(|(key, cell)| {
            budget.check()?;
            cell.value().map_or(Ok(()), |value| visit(key, value))
        })
    }
}

impl Store {
    fn try_for_each(
        &self,
        budget: &Budget,
        mut visit: impl FnMut(u64, u32) -> Result<()>,
    ) -> Result<()> {
        let checked = |(key, value)| budget.check().and_then(|()| visit(key, value));
        match self {
            Store::Nothing => Ok(()),
            Store::Shared(_) => unreachable!("a store is only searched while it is shared"),
            Store::Dense(cells) => cells.try_for_each(budget, visit),
            Store::Narrow(table) => table.entries().try_for_each(checked),
            Store::Wide(table) => table.entries().try_for_each(checked),
        }
    }
}
