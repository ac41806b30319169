//! Laws of games, as data: found from values, checked, proved, inverted and written as source.
//!
//! Not for outside use: the `grundy` crate is the public API.

mod check;
pub mod emit;
pub mod find;
pub mod format;
mod grid;
mod law;
pub mod moves;
mod oracle;
pub mod prove;
mod search;

pub use check::{MexTest, test_by_mex};
pub use grid::Grid;
use grundy_model::{
    Argument, ArgumentKind, Domain, Packing, Point, Scope, Span, ValueKind, expr, model,
};
pub use law::{Beatty, DigitAutomaton, Form, Law, NimberTotals, Numeral, Totals, period};
pub use oracle::{Explored, GameOracle, MisereCycle};
pub use search::{Facts, Finding, Miss, Search, SearchSpec, Standing};
