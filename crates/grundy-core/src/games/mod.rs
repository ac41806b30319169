//! Games that need no rule file.
//!
//! Octal and hexadecimal codes, subtraction sets and graphs implement [`crate::Rules`] directly.
//! Their fast paths give the same moves as their definitions. A heap costs a step for each move,
//! and a vertex one for each edge.

mod graph;
mod heaps;
mod splitting;

pub use graph::Graph;
pub use heaps::Heaps;
