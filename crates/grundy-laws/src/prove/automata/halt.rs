//! Why a proof stopped short.

use grundy_automata::Stop;
use grundy_core::Budget;

use crate::model::Obstacle;

pub(super) type Result<T> = std::result::Result<T, Halt>;

#[derive(Clone, Debug)]
pub(super) enum Halt {
    Limit,
    /// A noun phrase for what no automaton can read.
    Construct(String),
    /// One line for the user.
    Unproved(String),
    /// A move takes this argument so far below the least value that its track can hold.
    Below {
        argument: usize,
        by: u64,
    },
}

impl Halt {
    pub(super) fn in_rules(self, line: u32) -> Self {
        match self {
            Self::Construct(construct) => Self::Unproved(Obstacle { line, construct }.to_string()),
            other => other,
        }
    }

    /// The line for the user, unless the budget has ended.
    pub(super) fn reason(self, budget: &Budget) -> grundy_core::Result<String> {
        budget.check()?;
        Ok(match self {
            Self::Limit => "the proof's automata grew too large".into(),
            Self::Construct(construct) => format!("the law has {construct}"),
            Self::Unproved(reason) => reason,
            Self::Below { .. } => "moves lead far below 0".into(),
        })
    }
}

impl From<Stop> for Halt {
    fn from(_: Stop) -> Self {
        Self::Limit
    }
}
