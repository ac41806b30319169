//! The language that laws and models of rules share: expressions, values and domains.
//!
//! Not for outside use: the `grundy` crate is the public API.

mod domain;
pub mod expr;
pub mod far;
pub mod model;
mod point;
mod sampler;
mod value;

pub use domain::{Domain, Packing, Scope, Span};
pub use point::{Argument, ArgumentKind, Point};
pub use sampler::{Loop, LoopSampler, Others};
pub use value::{PartValue, Total, ValueKind};
