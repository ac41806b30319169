//! What was at work when time or memory ran out. Errors of a limit are plain values that every loop
//! passes on, so whatever knows the line or the position leaves word here on its way out.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{MutexGuard, PoisonError};

use super::{Budget, OUT_OF_TIME};
use crate::{Error, Limit, Place};

#[derive(Debug, Default)]
pub struct Whereabouts {
    pub line: Option<Place>,
    pub position: Option<String>,
}

#[derive(Debug, Default)]
pub(super) struct Trail {
    /// The first word of each kind counts, as later work fails at its start.
    ended: Whereabouts,
    /// Where work was last paused, in case time runs out between two turns.
    paused: Whereabouts,
}

impl Budget {
    pub fn note_line(&self, error: &Error, line: Place) {
        self.note(error, |it| &mut it.line, || line);
    }

    pub fn note_position(&self, error: &Error, position: impl FnOnce() -> String) {
        self.note(error, |it| &mut it.position, position);
    }

    pub fn take_whereabouts(&self) -> Whereabouts {
        let Trail { ended, paused } = std::mem::take(&mut *self.trail());
        if ended.line.is_some() || ended.position.is_some() { ended } else { paused }
    }

    fn note<T>(
        &self,
        error: &Error,
        slot: fn(&mut Whereabouts) -> &mut Option<T>,
        word: impl FnOnce() -> T,
    ) {
        match error {
            // A cap on steps, or the recall of a thread, also fails as if time were up.
            Error::Limit(Limit::Time) if self.0.alarm.load(Relaxed) & OUT_OF_TIME == 0 => {}
            Error::Limit(Limit::Time | Limit::Memory) => {
                let word = word();
                slot(&mut self.trail().ended).get_or_insert(word);
            }
            Error::Limit(Limit::Work(_)) => *slot(&mut self.trail().paused) = Some(word()),
            _ => {}
        }
    }

    fn trail(&self) -> MutexGuard<'_, Trail> {
        self.0.trail.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
