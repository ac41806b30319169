//! Games that need no rule file.

mod graph;
mod heaps;
mod splitting;

pub use graph::Graph;
pub use heaps::Heaps;
