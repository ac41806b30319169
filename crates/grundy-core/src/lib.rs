//! Positions, budgets and the engines that evaluate games. Knows no Python.
//!
//! Not for outside use: the `grundy` crate is the public API.

mod budget;
mod cells;
mod error;
mod interner;
mod layout;
mod position;
mod seam;

pub use budget::Budget;
pub use cells::{Cells, Width};
pub use error::{Error, Fault, Limit, Place, Result};
pub use interner::{Decoder, Encoder, Interner, Token};
pub use layout::{Axis, Digits, Field, Layout, key};
pub use position::Position;
pub use seam::{Filled, Goal, Plan, Rules, Stop};
