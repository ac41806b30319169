//! The answer for one position or sum: as sentences, as one line of a batch, or as JSON.
//!
//! An answer that rests on an unproved law is always marked so. A batch may have millions of
//! lines, so a line goes straight to the writer, with no tree or string built for it.

mod change;
mod json;
mod text;

pub use self::json::write_json;
pub use self::text::{
    added, describe, in_words, law_line, write_conjecture, write_line, write_text,
};
