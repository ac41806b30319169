//! The language that laws and models of rules share: expressions, values and domains.
//!
//! A [`Domain`] reads a position as a [`Point`], a list of typed values, in time linear in its size and
//! with nothing lost. An [`expr::Expr`] gives an integer at a point, and a [`model::Model`] states a
//! game's moves in such expressions.
//!
//! Not for outside use: the `grundy` crate is the public API.

mod argument;
pub mod arrays;
pub mod board;
mod domain;
pub mod expr;
pub mod far;
pub mod model;
mod point;
mod sampler;
mod shape;
mod value;

pub use argument::{Argument, ArgumentKind};
pub use domain::{Domain, Packing, Scope, Span};
pub use point::{Point, Value};
pub use sampler::{Loop, LoopSampler, Others};
pub use shape::{Entries, Layout, Shape};
pub use value::{PartValue, Total, ValueKind};
