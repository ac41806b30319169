//! Runs compiled code, and mends what can be mended when it gives up.

use grundy_core::Result;

use crate::specialise::{Cause, Reason, Specialiser, Unit};

/// Code that is compiled when it is first needed, and again after each bet that it loses.
#[derive(Default)]
pub(crate) enum Lazy {
    #[default]
    Unbuilt,
    Built(Box<Unit>),
    /// Says why it cannot be compiled.
    Impossible(String),
}

pub(crate) enum Ended<'a> {
    Returned(i64),
    /// Running it again, from the start of the position, will get further.
    Retry,
    GaveUp(&'a Reason),
    NoCode,
}

impl Lazy {
    #[inline]
    pub(crate) fn run(
        &mut self,
        specialiser: &mut Specialiser,
        args: &mut [i64],
        build: impl FnOnce(&mut Specialiser) -> std::result::Result<Unit, String>,
    ) -> Result<Ended<'_>> {
        if let Lazy::Unbuilt = self {
            let built = build(specialiser);
            specialiser.machine.context().budget.check()?;
            *self = built.map_or_else(Lazy::Impossible, |unit| Lazy::Built(Box::new(unit)));
        }
        let Lazy::Built(unit) = self else { return Ok(Ended::NoCode) };
        let exit = match specialiser.machine.run(&unit.code, args) {
            Ok(result) => return Ok(Ended::Returned(result)),
            Err(exit) => exit.0 as usize,
        };
        let context = specialiser.machine.context();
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
