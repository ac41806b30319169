//! What the specialiser knows at a point, and how that flows through branches and loops.
//!
//! Where paths meet, their variables must take one form, and a loop's form is needed before its
//! body is seen. This is abstract interpretation with widening: a pass guesses, and weakens the
//! guesses that fail. They only grow weaker, so passes end, usually after a handful.

pub(super) mod exits;
pub(super) mod flow;
pub(super) mod hints;
mod loops;
mod merge;
pub(super) mod types;
pub(super) mod value;
