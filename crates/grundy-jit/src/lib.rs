//! Compiles rule files to machine code.
//!
//! Not for outside use: the `grundy` crate is the public API.
//!
//! `specialise` turns the tree into the SSA of `ir`, `codegen` hands that to Cranelift, and the
//! result calls `runtime`. Compiled code never reports a fault: it gives up, and the interpreter
//! runs that position again.

mod codegen;
mod compiled;
mod effort;
mod ir;
mod lister;
mod machine;
mod runner;
mod runtime;
mod shapes;
mod specialise;
mod top_level;

pub use compiled::Compiled;
pub use top_level::run_top_level;
