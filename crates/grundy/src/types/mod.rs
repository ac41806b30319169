//! What questions and answers are made of: positions, ranges, options, solutions, laws and errors.
//!
//! They are plain data. None holds a game, an engine or an inner crate's type in its public face,
//! so all of them cross threads, and cloning the large ones shares their memory.

mod array;
pub(crate) mod conjecture;
pub(crate) mod error;
mod genus;
mod integer;
pub(crate) mod law;
pub(crate) mod monitor;
mod options;
mod position;
pub(crate) mod quotient;
pub(crate) mod range;
pub(crate) mod signature;
mod solution;
pub(crate) mod table;

pub use self::array::Array;
pub use self::conjecture::Conjecture;
pub use self::error::{Error, ErrorKind, Result};
pub use self::genus::Genus;
pub use self::integer::{Integer, Nimber};
pub use self::law::{Language, Law};
pub use self::monitor::{Monitor, Progress};
pub use self::options::Options;
pub use self::position::{Position, PositionKind};
pub use self::quotient::Quotient;
pub use self::range::Range;
pub use self::solution::{Move, Outcome, Remoteness, Solution, Status};
pub use self::table::{Summary, Table};

/// All that a game was made from. Two games with one definition have the same moves.
#[derive(Clone)]
pub(crate) struct Definition {
    pub(crate) rules: String,
    /// Gives what counts in such a text, which is not its comments or line endings.
    pub(crate) essence: fn(&str) -> String,
    pub(crate) constants: String,
    /// Typed positions go to the rules as they are.
    pub(crate) raw: bool,
}

impl Definition {
    /// Of a game with no constants.
    pub(crate) fn new(rules: String, essence: fn(&str) -> String) -> Self {
        Definition { rules, essence, constants: String::new(), raw: false }
    }
}
