//! How much work an analysis may take, so that it never costs much more than it could save.
//!
//! This is the ski-rental rule. Compiling and the search for shapes each get a small grace, half
//! of the other work that the question has done, and the work that they are about to save. One
//! that needs more stops, and may be tried again when more work has been done without it.

use grundy_core::{Budget, Work};

/// What each analysis may take before any other work has been done.
const GRACE: Work = Work::millions(20);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Analysis {
    Compiling,
    /// Compiling again in the course of a table. It is bounded with the first compiling, but the
    /// budget does not hear of it, as which thread meets the need is a matter of timing.
    Mending,
    Shapes,
}

/// Why there is no code.
#[derive(Debug)]
pub(crate) enum Refusal {
    /// It is worth another try once it may take this much.
    TooSoon(Work),
    Impossible(String),
}

pub(crate) struct Effort {
    budget: Budget,
    /// Its analyses repeat those of another thread, so they are neither counted nor bounded.
    pub(crate) is_twin: bool,
    /// What compiling and the search for shapes have taken so far.
    totals: [Work; 2],
    present: Analysis,
    /// What the present try has taken, and may take.
    used: Work,
    limit: Work,
}

impl Effort {
    pub(crate) fn new(budget: Budget) -> Self {
        Effort {
            budget,
            is_twin: false,
            totals: [Work::ZERO; 2],
            present: Analysis::Compiling,
            used: Work::ZERO,
            limit: Work::UNLIMITED,
        }
    }

    /// Starts a try at an analysis that could save so much work, and gives what it may take.
    pub(crate) fn begin(&mut self, analysis: Analysis, saving: Work) -> Work {
        let other = self.budget.spent() - self.totals[0] - self.totals[1];
        let earned = GRACE + other / 2 + if self.is_twin { Work::UNLIMITED } else { saving };
        (self.present, self.used) = (analysis, Work::ZERO);
        self.limit = earned - *self.total();
        self.limit
    }

    fn total(&mut self) -> &mut Work {
        &mut self.totals[usize::from(self.present == Analysis::Shapes)]
    }

    pub(crate) fn left(&self) -> Work {
        self.limit - self.used
    }

    /// Fails unless the present try may take so much more.
    pub(crate) fn require(&self, work: Work) -> Result<(), Refusal> {
        if work > self.left() { Err(Refusal::TooSoon(self.used + work)) } else { Ok(()) }
    }

    /// Counts work against the try and the budget. What has been made is kept even if the budget's
    /// allowance ends here: its alarm stops the caller.
    pub(crate) fn spend(&mut self, work: Work) {
        self.note(work);
        if !self.is_twin && self.present != Analysis::Mending {
            drop(self.budget.spend(work));
        }
    }

    /// Counts work against the try alone.
    pub(crate) fn note(&mut self, work: Work) {
        self.used += work;
        *self.total() += work;
    }

    /// Counts work that is about to be done, if it may be.
    pub(crate) fn take(&mut self, work: Work) -> Result<(), Refusal> {
        self.require(work).map(|()| self.spend(work))
    }
}

impl From<&str> for Refusal {
    fn from(why: &str) -> Self {
        Refusal::Impossible(why.into())
    }
}
