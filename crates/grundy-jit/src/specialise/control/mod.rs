//! Statements, expressions, calls and iteration.

mod builtins;
pub(super) mod calls;
mod expressions;
pub(super) mod iteration;
pub(super) mod outline;
mod primitives;
pub(super) mod statements;
pub(super) mod streaming;
