//! Runs compiled code, and mends what can be mended when it gives up.

use grundy_core::{Result, Work};

use crate::effort::{Analysis, Refusal};
use crate::specialise::{Cause, Reason, Specialiser, Unit};

/// Code that is compiled when it is first needed, and again after each bet that it loses.
#[derive(Default)]
pub(crate) enum Lazy {
    #[default]
    Unbuilt,
    Built(Box<Unit>),
    /// Until compiling may take so much.
    Postponed(Work),
    /// Says why it cannot be compiled.
    Impossible(String),
}

pub(crate) enum Ended<'a> {
    Returned(i64),
    /// Running it again, from the start of the position, will get further.
    Retry,
    GaveUp(&'a Reason),
    /// Too little work has been done to repay compiling.
    NotYet,
    NoCode,
}

impl Lazy {
    /// The ticks of work in each position that the caller must charge.
    #[inline]
    pub(crate) fn ticks(&self) -> i64 {
        if let Lazy::Built(unit) = self { unit.code.ticks } else { 0 }
    }

    /// Compiles, if that is yet to be done and is worth it. The code could save `saving` at least.
    #[inline(always)]
    pub(crate) fn build(
        &mut self,
        specialiser: &mut Specialiser,
        analysis: Analysis,
        saving: Work,
        build: impl FnOnce(&mut Specialiser) -> std::result::Result<Unit, Refusal>,
    ) -> Result<()> {
        match self {
            Lazy::Built(_) | Lazy::Impossible(_) => Ok(()),
            _ => self.try_building(specialiser, analysis, saving, build),
        }
    }

    #[cold]
    fn try_building(
        &mut self,
        specialiser: &mut Specialiser,
        analysis: Analysis,
        saving: Work,
        build: impl FnOnce(&mut Specialiser) -> std::result::Result<Unit, Refusal>,
    ) -> Result<()> {
        let allowed = specialiser.machine.effort.begin(analysis, saving);
        if matches!(*self, Lazy::Postponed(needed) if needed > allowed) {
            return Ok(());
        }
        let built = build(specialiser);
        let goes_on = specialiser.machine.context().budget.check();
        *self = match built {
            Ok(unit) => Lazy::Built(Box::new(unit)),
            Err(_) if goes_on.is_err() => Lazy::Unbuilt,
            Err(Refusal::TooSoon(needed)) => Lazy::Postponed(needed * 2),
            Err(Refusal::Impossible(why)) => Lazy::Impossible(why),
        };
        goes_on
    }

    /// # Safety
    ///
    /// As for `Machine::run`.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(crate) unsafe fn run(
        &mut self,
        specialiser: &mut Specialiser,
        args: &mut [i64],
    ) -> Result<Ended<'_>> {
        let unit = match self {
            Lazy::Built(unit) => unit,
            Lazy::Postponed(_) => return Ok(Ended::NotYet),
            _ => return Ok(Ended::NoCode),
        };
        // SAFETY: the caller vouches for `args`.
        match unsafe { specialiser.machine.run(&unit.code, args) } {
            Ok(result) => Ok(Ended::Returned(result)),
            Err(exit) => self.mend(specialiser, exit.0 as usize),
        }
    }

    fn mend(&mut self, specialiser: &mut Specialiser, exit: usize) -> Result<Ended<'_>> {
        let (Lazy::Built(unit), context) = (&*self, specialiser.machine.context()) else {
            return Ok(Ended::NoCode);
        };
        context.budget.check()?;
        match unit.reasons[exit].cause {
            Cause::Lost(speculation) => {
                // Other code may have lost the same bet first, and this is then out of date too.
                specialiser.concede(speculation);
                *self = Lazy::Unbuilt;
                return Ok(Ended::Retry);
            }
            ref cause
                if (*cause == Cause::ArenaFull || context.arena.ran_out)
                    && context.arena.enlarge() =>
            {
                return Ok(Ended::Retry);
            }
            _ => {}
        }
        Ok(if let Lazy::Built(unit) = self {
            Ended::GaveUp(&unit.reasons[exit])
        } else {
            Ended::NoCode
        })
    }
}
