//! Reads the user's words and files, within the budget.
//!
//! A [`Document`] is the text, and a [`sheet::PositionFile`] splits it into rows of cells. Readers walk
//! those as often as they need and store none, so that reading costs the text and the result.
//! Where a file has two sensible readings, a reader names both and takes neither.

mod cells;
mod document;
pub(crate) mod edges;
mod grouping;
mod headings;
pub(crate) mod pasted;
pub(crate) mod positions;
pub(crate) mod records;
pub(crate) mod rules;
pub(crate) mod shaped;
mod sheet;
pub(crate) mod words;

pub(crate) use self::cells::is_invisible;
pub(crate) use self::document::{Document, decoded};
pub(crate) use self::grouping::Recipient;
pub use self::pasted::Layout;
