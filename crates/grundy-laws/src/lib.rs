//! Laws of games, as data: found from values, checked, proved, inverted and written as source.
//!
//! Not for outside use: the `grundy` crate is the public API.

mod beatty;
pub mod expr;
pub mod far;
pub mod find;
mod grid;
mod law;
mod machine;
pub mod model;
pub mod period;
pub mod prove;

pub use beatty::Beatty;
pub use grid::Grid;
pub use law::{About, Argument, ArgumentKind, Form, Law, Point};
pub use machine::Machine;
