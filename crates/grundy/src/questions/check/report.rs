//! What came of checking a claim.

use std::fmt;

use crate::types::error::counted;
use crate::{Integer, Outcome, Position};

/// Whether a [`Claim`](crate::Claim) agrees with the rules. `Display` says so for people.
#[derive(Clone, Debug)]
pub struct CheckReport {
    pub(crate) count: u64,
    /// Some nimber was compared.
    pub(crate) has_nimbers: bool,
    pub(crate) counterexample: Option<Counterexample>,
    /// The method, if the claim was decided for every position.
    pub(crate) proof: Option<String>,
}

/// A position at which a claim is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    pub(crate) position: Position,
    pub(crate) expected: Value,
    pub(crate) got: Value,
}

/// What the rules or a claim say of one position. `Display` writes the number or the letter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// A nimber. A wrong claim may be negative.
    Nimber(Integer),
    /// Only who wins.
    Outcome(Outcome),
}

impl CheckReport {
    /// Whether there is no counterexample.
    pub fn holds(&self) -> bool {
        self.counterexample.is_none()
    }

    /// How many valid positions were compared, up to and including any counterexample. `None` if
    /// it was decided for all positions at once.
    pub fn count(&self) -> Option<u64> {
        self.proof.is_none().then_some(self.count)
    }

    /// The first in table order; or from a proof, a least one in the order in which play ends.
    pub fn counterexample(&self) -> Option<&Counterexample> {
        self.counterexample.as_ref()
    }
}

impl Counterexample {
    /// Constants that were ranged over follow the arguments.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// By the rules.
    pub fn expected(&self) -> &Value {
        &self.expected
    }

    /// By the claim.
    pub fn got(&self) -> &Value {
        &self.got
    }
}

impl fmt::Display for CheckReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(counterexample) = &self.counterexample {
            return counterexample.fmt(f);
        }
        let subject = if self.has_nimbers { "the nimber" } else { "who wins" };
        if let Some(method) = &self.proof {
            return write!(
                f,
                "The claim is proved, by {method}: it gives {subject} at every position."
            );
        }
        write!(
            f,
            "The claim holds: it gives {subject} at {}.",
            counted(self.count as usize, "position")
        )
    }
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let in_words = |value: &Value| match value {
            Value::Nimber(nimber) => format!("nimber {nimber}"),
            Value::Outcome(Outcome::FirstWins) => "a win for the player to move".into(),
            Value::Outcome(Outcome::SecondWins) => "a loss for the player to move".into(),
            Value::Outcome(Outcome::Draw) => "a draw".into(),
        };
        let (expected, got) = (in_words(&self.expected), in_words(&self.got));
        write!(
            f,
            "The claim fails at {}: the rules give {expected}, and it gives {got}.",
            self.position
        )
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Nimber(nimber) => nimber.fmt(f),
            Value::Outcome(outcome) => outcome.fmt(f),
        }
    }
}
