//! What the specialiser knows at a point, and how that flows through branches and loops.

pub(super) mod exits;
pub(super) mod flow;
pub(super) mod hints;
mod loops;
mod merge;
pub(super) mod types;
pub(super) mod value;
