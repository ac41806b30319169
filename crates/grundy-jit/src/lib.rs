//! Compiles rule files to machine code.
//!
//! Not for outside use: the `grundy` crate is the public API.
//!
//! An interpreter spends most of its time finding out what it has found out before, such as the
//! type of a value. `specialise` removes that by partial evaluation: it turns the tree into the SSA
//! of `ir`, a `backend` makes code of that, and the code calls `runtime`. Compiled code never
//! reports a fault: it gives up, and the interpreter runs that position again, so both give the same
//! answers. Compiling takes milliseconds, within the bounds of `effort`.
#![cfg_attr(
    target_family = "wasm",
    allow(dead_code, unused_imports, reason = "some analyses serve only machine code")
)]

mod backend;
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
