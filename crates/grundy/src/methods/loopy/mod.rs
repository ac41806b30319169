//! Methods for loopy play, and for the length of any play.

mod adding;
mod looking;
mod measuring;

pub(crate) use self::adding::Adding;
pub(crate) use self::looking::Looking;
pub(crate) use self::measuring::{Measuring, best_move};
