//! Ending a list of options at the first that is known to lose, where one winning move will do.

use grundy_core::LoserSet;

use crate::ir::{Address, Binary, Cell, Condition, End, Interval, Value};
use crate::specialise::{Dead, Specialiser, Step};

/// The place among the arguments of what shows the losers.
const LOST: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StopAt {
    End,
    /// The parts of a [`LoserSet`] follow the key.
    Losers,
    /// The address of a byte for each outcome does.
    Cells,
}

impl Specialiser {
    /// Returns this option as the only one, if it is known to lose.
    pub(super) fn stop_if_lost(&mut self, stop: StopAt, args: Value, key: Value) -> Step<()> {
        self.block(|s, past| {
            let is_lost = match stop {
                StopAt::End => return Ok(()),
                StopAt::Cells => {
                    let cells =
                        s.b.load_fixed(Address::word(args, 8 * LOST as i32), Interval::FULL);
                    let cell = s.address(cells, key, Cell::U8);
                    let stored = s.b.load(cell, Cell::U8.range());
                    s.b.compare_with(Condition::Eq, stored, u8::MAX.into())
                }
                StopAt::Losers => {
                    let hash = s.b.with(Binary::Mul, key, LoserSet::MULTIPLIER.cast_signed());
                    let may_be_lost = s.passes_filter(args, hash);
                    s.jump_if(may_be_lost, false, past)?;
                    s.is_near_home(args, hash, key)
                }
            };
            s.jump_if(is_lost, false, past)?;
            let start = s.arg(args, 0, Interval::FULL);
            s.b.store(Address::word(start, 0), key, None);
            let next = s.b.with(Binary::Add, start, 8);
            s.b.end(End::Return(next));
            Err(Dead)
        })
    }

    /// Where a hash leads in one of the set's arrays, which has two to the power `finer` places for
    /// each word of the filter.
    fn place_of_hash(&mut self, args: Value, array: usize, finer: u32, hash: Value) -> Address {
        let [array, shift] = [array, LOST + 2].map(|at| self.arg(args, at, Interval::FULL));
        let shift = self.b.with(Binary::Sub, shift, finer.into());
        let index = self.b.binary(Binary::Shr, hash, shift);
        self.address(array, index, Cell::I64)
    }

    fn passes_filter(&mut self, args: Value, hash: Value) -> Value {
        let word = self.place_of_hash(args, LOST, 0, hash);
        let word = self.b.load(word, Interval::FULL);
        let [first, second] = LoserSet::BIT_SHIFTS.map(|by| {
            let bit = self.b.with(Binary::Shr, hash, by.into());
            self.b.binary(Binary::Shr, word, bit)
        });
        let both = self.b.binary(Binary::And, first, second);
        self.b.with(Binary::And, both, 1)
    }

    /// A key that is in the set seldom lies further on.
    fn is_near_home(&mut self, args: Value, hash: Value, key: Value) -> Value {
        let home = self.place_of_hash(args, LOST + 1, LoserSet::SLOTS_A_WORD, hash);
        let (tag, no) = (self.b.with(Binary::Add, key, 1), self.b.constant(0));
        (0..LoserSet::PROBES as i32 / 2).fold(no, |is_here, probe| {
            let slot = self.b.load(Address::word(home.base, 8 * probe), Interval::FULL);
            let is_it = self.b.compare(Condition::Eq, slot, tag);
            self.b.binary(Binary::Or, is_here, is_it)
        })
    }
}
