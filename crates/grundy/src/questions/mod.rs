//! The questions: solve, table, law, quotient, check and play.
//!
//! Each reads what it is given, has the planner choose among the methods, and shapes the answer.
//! None chooses a method itself. All the questions of one `Context` share its budget and its work.

mod blame;
pub(crate) mod check;
pub(crate) mod law;
mod play;
pub(crate) mod quotient;
pub(crate) mod solve;
pub(crate) mod table;

pub use self::check::{CheckReport, Claim, Counterexample, Value};
pub use self::law::LawReport;
pub use self::play::Match;
