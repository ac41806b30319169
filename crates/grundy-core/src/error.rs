//! Why work stopped.

use std::ops::Range;
use std::sync::Arc;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug)]
pub enum Error {
    /// The input is wrong.
    Fault(Box<Fault>),
    /// The input may be right, but the answer is out of reach.
    Limit(Limit),
}

/// A mistake in what the user wrote, with all that a message needs.
#[derive(Clone, Debug, Default)]
pub struct Fault {
    pub message: String,
    pub place: Option<Place>,
    /// Shown under the marked text.
    pub label: Option<String>,
    /// The position being solved, the calls that led here, and the like.
    pub notes: Vec<String>,
    /// What to write instead.
    pub help: Option<String>,
}

/// A stretch of the user's text.
#[derive(Clone, Debug)]
pub struct Place {
    pub file: Arc<str>,
    pub text: Arc<str>,
    /// Byte offsets into `text`.
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Limit {
    Time,
    Memory,
    Interrupted,
    /// The present allowance is spent, or is less than this, which the next step needs.
    Work(crate::Work),
    /// Past a fixed bound of the program, which the text names.
    Reach(String),
}

impl Error {
    /// Whether only an allowance of work ran out, so that asking again goes on from there.
    pub fn is_pause(&self) -> bool {
        matches!(self, Self::Limit(Limit::Work(_)))
    }

    /// A fault with no place in any text.
    pub(crate) fn fault(message: impl Into<String>, help: impl Into<String>) -> Self {
        Fault { message: message.into(), help: Some(help.into()), ..Fault::default() }.into()
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::Fault(Box::new(fault))
    }
}

impl From<Limit> for Error {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}
