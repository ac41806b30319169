//! Rule files: Python text to a resolved tree, and the interpreter that runs it exactly.
//!
//! Not for outside use: the `grundy` crate is the public API.
//!
//! `lower` makes the [`tree`]. `vm` runs it over `value`s, calling `builtins` and the Python
//! `library`. A [`Module`] is the tree with the [`snapshot`] that its top level leaves, and
//! [`Interpreted`] plays it as a game. `readings` plays it under the other `choices` that Python
//! would allow. `effects` judges what code that was refused might have done, and `cpython` hands such
//! code to the user's own Python.

mod builtins;
mod choices;
mod cpython;
mod effects;
mod error;
mod interpreted;
mod library;
mod lower;
mod meter;
mod misnamed;
mod module;
mod names;
mod positions;
mod readings;
mod signature;
pub mod snapshot;
pub mod tree;
mod value;
mod vm;

pub use cpython::{Channel, SERVER};
pub use interpreted::Interpreted;
pub use library::{LibraryFunction, library_function, lower_library};
pub use lower::{MAX_FILE_BYTES, comments, lower, settable_names, without_comments};
pub use module::{Accelerator, Module, TopLevel};
pub use names::builtin_constant;
pub use signature::{Parameter, Signature};
pub use vm::{Observer, Operation, Sight, call_builtin};
