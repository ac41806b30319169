//! Writing that does no harm: a file is replaced whole or not at all, and text cannot steer a
//! terminal. Knows no games.
//!
//! Not for outside use: the `grundy` crate is the public API.

mod draft;
mod printable;

pub use draft::{Draft, destination, sync, sync_folder};
pub use printable::printable;
