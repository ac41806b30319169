//! What a prover says of a law.

use num_bigint::BigInt;

use crate::Point;

#[derive(Clone, Debug)]
pub enum Verdict {
    Proved(Proof),
    /// The law is wrong at this position, which has this value by the rules.
    Refuted {
        at: Point<BigInt>,
        value: BigInt,
    },
    /// What stood in the way, in one line. The law may be true or false.
    Unproved(String),
}

/// Evidence that a law holds at every valid position whose integers are at least 0.
#[derive(Clone, Debug)]
pub struct Proof {
    method: String,
    argument: String,
}

impl Proof {
    /// Only for a prover that has checked every condition of its theorem.
    pub(crate) fn new(method: impl Into<String>, argument: impl Into<String>) -> Self {
        Self { method: method.into(), argument: argument.into() }
    }

    /// The words that follow "proved by".
    pub fn method(&self) -> &str {
        &self.method
    }

    /// The argument, written out for a person.
    pub fn argument(&self) -> &str {
        &self.argument
    }
}
