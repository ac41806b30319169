//! What a prover says of a law.

use std::sync::Arc;

use num_bigint::BigInt;

use super::Certificate;
use crate::model::Model;
use crate::{Law, Point};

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
    certificate: Option<Arc<Certificate>>,
}

impl Proof {
    /// Only for a prover that has checked every condition of its theorem.
    pub(crate) fn new(method: impl Into<String>, argument: impl Into<String>) -> Self {
        Self { method: method.into(), argument: argument.into(), certificate: None }
    }

    pub(super) fn of_automata(certificate: Certificate, law: &Law, model: &Model) -> Self {
        let proof = Self::new(certificate.method(), certificate.argument(law, model));
        Self { certificate: Some(Arc::new(certificate)), ..proof }
    }

    /// What a proof by automata established.
    pub fn certificate(&self) -> Option<&Certificate> {
        self.certificate.as_deref()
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
