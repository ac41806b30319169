//! Rule files: Python text to a resolved tree, and the interpreter that runs it exactly.
//!
//! Not for outside use: the `grundy` crate is the public API.

pub mod snapshot;
pub mod tree;
