//! Laws of games, as data: found from values, checked, proved, inverted and written as source.
//!
//! Not for outside use: the `grundy` crate is the public API.

mod beatty;
mod check;
mod describe;
mod domain;
pub mod emit;
pub mod expr;
pub mod far;
pub mod find;
mod grid;
mod law;
mod machine;
pub mod model;
pub mod period;
pub mod prove;
pub mod saved;
mod search;
mod subject;
mod totals;

pub use beatty::Beatty;
pub use check::{MexTest, test_by_mex};
pub use domain::{Domain, Packing, Scope, Span};
pub use grid::Grid;
pub use law::{About, Argument, ArgumentKind, Form, Law, Point};
pub use machine::Machine;
pub use search::{Brief, Facts, Finding, Miss, Search, Standing};
pub use subject::{Readable, Subject};
pub use totals::{NimberTotals, Totals};
