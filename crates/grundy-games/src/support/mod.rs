//! What several games share.

pub(crate) mod binary;
pub(crate) mod dag;
pub(crate) mod periodic;
pub(crate) mod positions;
pub(crate) mod words;

use grundy_core::{Error, Limit};

/// The error for a position that is valid, but past what the algorithm can do.
pub(crate) fn out_of_reach(why: impl Into<String>) -> Error {
    Limit::Reach(why.into()).into()
}
