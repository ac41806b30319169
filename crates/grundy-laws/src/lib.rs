//! Laws of games, as data: found from values, checked, proved, inverted and written as source.
//!
//! Not for outside use: the `grundy` crate is the public API.

mod beatty;
mod check;
mod describe;
pub mod emit;
pub mod find;
pub mod format;
mod grid;
mod law;
mod machine;
pub mod moves;
mod oracle;
pub mod period;
pub mod prove;
mod search;
mod totals;

pub use beatty::Beatty;
pub use check::{MexTest, test_by_mex};
pub use format as saved;
pub use grid::Grid;
use grundy_model::{
    Argument, ArgumentKind, Domain, Packing, Point, Scope, Span, ValueKind, expr, model,
};
pub use law::{Form, Law};
pub use machine::DigitAutomaton;
pub use oracle::GameOracle;
pub use search::{Facts, Finding, Miss, Search, SearchSpec, Standing};
pub use totals::{NimberTotals, Totals};
