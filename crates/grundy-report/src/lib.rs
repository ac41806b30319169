//! What grundy's front ends share: answers as text, JSON and pictures, surveys, saving, and a
//! thread to work on. It uses only the public API of `grundy`, and reads no flags or signals.
//!
//! Every answer goes to a writer that the caller gives, so the same words serve a terminal, a
//! notebook or a web page. What needs more of its host is behind the features `files` and `threads`.
//!
//! Not for outside use: the `grundy` crate is the public API.
#![allow(clippy::disallowed_methods, reason = "a front end has its own clock and threads")]

pub mod catalogue;
pub mod check;
mod conjecture;
#[cfg(feature = "files")]
mod error;
mod format;
mod json;
pub mod law;
pub mod misere;
mod picture;
#[cfg(feature = "threads")]
pub mod runner;
#[cfg(feature = "files")]
pub mod save;
mod size;
pub mod solution;
#[cfg(feature = "files")]
pub mod survey;
pub mod table;

pub use conjecture::write_unsettled;
#[cfg(feature = "files")]
pub use error::{Error, Result};
pub use format::Format;
pub use picture::Picture;
pub use size::parse_size;
