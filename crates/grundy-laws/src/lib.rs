//! Laws of games, as data: found from values, checked, proved, inverted and written as source.
//!
//! Not for outside use: the `grundy` crate is the public API.

pub mod expr;
pub mod far;
pub mod find;
mod grid;
mod law;
pub mod model;
pub mod period;
pub mod prove;

pub use grid::Grid;
pub use law::{About, Argument, ArgumentKind, Form, Law, Point};
