//! Runs the code that lists keys, straight into the engine's vector.
#![allow(unsafe_code)]

use grundy_core::{Interner, Result, Work};
use rustc_hash::FxHashMap;

use crate::effort::{Analysis, Refusal};
use crate::runner::{Ended, Lazy};
use crate::runtime::Context;
use crate::specialise::{Cause, Keys, Reason, Specialiser, Unit};

const MIN_ROOM: usize = 16;
/// So many failures at one place are no error in the rules, and may be a routine that knows no masks.
const HABIT: u64 = 64;

#[derive(Default)]
pub(crate) struct Lister {
    /// How many positions went to the interpreter, and why.
    pub(crate) declined: FxHashMap<Reason, u64>,
}

impl Lister {
    /// Tries the code for packed keys if it may do, and then the general code. The first two of
    /// `args` are set here.
    ///
    /// # Safety
    ///
    /// The others must be what the code of `build` takes, for packed keys too if `may_pack`.
    #[inline(always)]
    pub(crate) unsafe fn append(
        &mut self,
        (specialiser, mut codes): (&mut Specialiser, [&mut Lazy; 2]),
        may_pack: bool,
        args: &mut [i64],
        interner: &mut Interner,
        options: &mut Vec<u64>,
        build: impl Fn(&mut Specialiser, Keys) -> std::result::Result<Unit, Refusal>,
    ) -> Result<bool> {
        let mut keys = if may_pack { Keys::Packed } else { Keys::General };
        loop {
            let code = &mut *codes[keys as usize];
            code.build(specialiser, Analysis::Compiling, Work::ZERO, |specialiser| {
                build(specialiser, keys)
            })?;
            let room = options.spare_capacity_mut().as_mut_ptr_range();
            (args[0], args[1]) = (room.start as i64, room.end as i64);
            if keys == Keys::General {
                specialiser.machine.context().interning.borrow(interner);
            }
            // SAFETY: the room is the vector's own, and the caller vouches for the input.
            let ended = unsafe { code.run(specialiser, args) };
            if keys == Keys::General {
                specialiser.machine.context().interning.give_back(interner);
            }
            match ended? {
                Ended::Returned(next) => {
                    specialiser.machine.charge(code.ticks())?;
                    let count = (next - room.start as i64) as usize / size_of::<u64>();
                    // SAFETY: the code wrote every key up to `next`, and never passes the room's end.
                    unsafe { options.set_len(options.len() + count) };
                    if keys == Keys::General {
                        let Context { interning, budget, .. } = specialiser.machine.context();
                        let first = options.len() - count;
                        let finished = interning.finish(interner, &mut options[first..], budget);
                        finished.inspect_err(|_| options.truncate(first))?;
                    }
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
                    if self.becomes_habit(reason) && specialiser.shun_masks() {
                        codes.iter_mut().for_each(|code| **code = Lazy::Unbuilt);
                    }
                    return Ok(false);
                }
                Ended::NotYet | Ended::NoCode => return Ok(false),
            }
        }
    }

    /// Counts a position that goes to the interpreter.
    #[cold]
    fn becomes_habit(&mut self, reason: &Reason) -> bool {
        let count = self.declined.entry(reason.clone()).or_default();
        *count += 1;
        *count == HABIT && reason.cause == Cause::Failed
    }
}
