//! Runs the code that lists keys, straight into the engine's vector.
#![allow(unsafe_code)]

use grundy_core::{Interner, Result, Work};
use rustc_hash::FxHashMap;

use crate::effort::{Analysis, Refusal};
use crate::runner::{Ended, Lazy};
use crate::specialise::{Cause, Keys, Reason, Specialiser, Unit};

const MIN_ROOM: usize = 16;

#[derive(Default)]
pub(crate) struct Lister {
    args: Vec<i64>,
    /// How many positions went to the interpreter, and why.
    pub(crate) declined: FxHashMap<Reason, u64>,
}

impl Lister {
    /// Tries the code for packed keys if it may do, and then the general code.
    ///
    /// # Safety
    ///
    /// `input` must be what the code of `build` takes, for packed keys too if `may_pack`.
    #[inline]
    pub(crate) unsafe fn append(
        &mut self,
        (specialiser, code): (&mut Specialiser, &mut [Lazy; 2]),
        may_pack: bool,
        input: &[i64],
        interner: &mut Interner,
        options: &mut Vec<u64>,
        build: impl Fn(&mut Specialiser, Keys) -> std::result::Result<Unit, Refusal>,
    ) -> Result<bool> {
        let mut keys = if may_pack { Keys::Packed } else { Keys::General };
        self.args.resize(2 + input.len(), 0);
        self.args[2..].copy_from_slice(input);
        loop {
            let code = &mut code[keys as usize];
            code.build(specialiser, Analysis::Compiling, Work::ZERO, |specialiser| {
                build(specialiser, keys)
            })?;
            let room = options.spare_capacity_mut().as_mut_ptr_range();
            (self.args[0], self.args[1]) = (room.start as i64, room.end as i64);
            let mut lend = |specialiser: &mut Specialiser| {
                if keys == Keys::General {
                    std::mem::swap(&mut specialiser.machine.context().interner, interner);
                }
            };
            lend(specialiser);
            // SAFETY: the room is the vector's own, and the caller vouches for the input.
            let ended = unsafe { code.run(specialiser, &mut self.args) };
            lend(specialiser);
            match ended? {
                Ended::Returned(next) => {
                    specialiser.machine.charge(code.ticks())?;
                    let count = (next - room.start as i64) as usize / size_of::<u64>();
                    // SAFETY: the code wrote every key up to `next`, and never passes the room's end.
                    unsafe { options.set_len(options.len() + count) };
                    return Ok(true);
                }
                Ended::Retry | Ended::GaveUp(Reason { cause: Cause::Alarm, .. }) => {}
                Ended::GaveUp(Reason { cause: Cause::BufferFull, .. }) => {
                    let more = MIN_ROOM.max(4 * (options.capacity() - options.len()));
                    specialiser.machine.context().budget.reserve(options, more)?;
                }
                Ended::GaveUp(Reason { cause: Cause::Miss, .. }) | Ended::NoCode
                    if keys == Keys::Packed =>
                {
                    keys = Keys::General
                }
                Ended::GaveUp(reason) => {
                    match self.declined.get_mut(reason) {
                        Some(count) => *count += 1,
                        None => drop(self.declined.insert(reason.clone(), 1)),
                    }
                    return Ok(false);
                }
                Ended::NotYet | Ended::NoCode => return Ok(false),
            }
        }
    }
}
