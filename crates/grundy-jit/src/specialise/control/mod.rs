//! Statements, expressions, calls and iteration.
//!
//! Each node of the tree is run on abstract values, and calls are inlined, so a generator and its
//! consumer fuse into one loop. Builtins are written in Python, in `prelude`, and inlined likewise.
//! Effects keep Python's order. Inlining copies code, so a pass stops at a limit on its size.

mod builtins;
pub(super) mod calls;
mod expressions;
pub(super) mod iteration;
pub(super) mod outline;
mod primitives;
pub(super) mod sieves;
pub(super) mod statements;
pub(super) mod streaming;
