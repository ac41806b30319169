//! What the engines' steps are charged, in units of [`crate::Work`]. Rules charge their own turns,
//! and kernels their estimates.

/// Visiting a position on the fast path.
pub(crate) const VISIT: u64 = 50;
/// Looking up an option in an array, and in a hash table.
pub(crate) const DENSE_MOVE: u64 = 2;
pub(crate) const HASHED_MOVE: u64 = 10;
/// Finding the image of an option under a symmetry.
pub(crate) const SORTED_MOVE: u64 = 15;
/// A call of the definitions, or a move that they yield as whole positions.
pub(crate) const SLOW_STEP: u64 = 150;
/// A cell that the rules fill, and one of a table that is entered and looked up.
pub(crate) const FILLED_CELL: u64 = 2;
pub(crate) const ENTERED_CELL: u64 = 12;
/// Carrying a value over to a new plan.
pub(crate) const REKEY: u64 = 40;
/// An option of a sum played whole, and each of its parts.
pub(crate) const SUM: u64 = 80;
pub(crate) const PART_OF_SUM: u64 = 8;
/// A position whose moves are kept, and each of those, with their analysis.
pub(crate) const VERTEX: u64 = 250;
pub(crate) const EDGE: u64 = 40;
/// Each byte of a new position in loopy play, where positions may grow without end.
pub(crate) const NEW_BYTE: u64 = 4;
/// Putting a family of moves in normal form, and matching it against the kernels.
pub(crate) const FAMILY: u64 = 5000;
