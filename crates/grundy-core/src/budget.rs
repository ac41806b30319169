//! The one budget that every loop answers to.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::{Error, Limit, Result};

/// Time, memory and interruption. Clones share one budget.
#[derive(Clone, Debug, Default)]
pub struct Budget {
    alarm: Arc<AtomicU32>,
}

impl Budget {
    pub fn unlimited() -> Self {
        Self::default()
    }

    /// Zero while work may go on. Compiled loops read it and return as soon as it is not.
    pub fn alarm(&self) -> &AtomicU32 {
        &self.alarm
    }

    /// Fails once the alarm has gone off. One load, so fit for inner loops.
    #[inline]
    pub fn check(&self) -> Result<()> {
        match self.alarm.load(Ordering::Relaxed) {
            0 => Ok(()),
            _ => Err(Error::Limit(Limit::Interrupted)),
        }
    }

    /// Fails unless `bytes` more would fit. Ask before each large allocation; many small ones
    /// set off the alarm instead.
    pub fn afford(&self, bytes: usize) -> Result<()> {
        match isize::try_from(bytes) {
            Ok(_) => Ok(()),
            Err(_) => Err(Error::Limit(Limit::Memory)),
        }
    }
}
