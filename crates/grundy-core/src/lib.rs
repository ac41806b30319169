//! Positions, budgets and the engines that evaluate games. Knows no Python.
//!
//! Not for outside use: the `grundy` crate is the public API.
//!
//! Each layer uses only those below it.
//!
//! | Modules | Job |
//! |---|---|
//! | `solver` | Picks the method for a question, audits its answer, and finds winning moves. |
//! | `table`, `whole` | Tables; sums played whole, in misère and loopy play. |
//! | `engine` | One game's values: the slow path, plans for keys and memos, and sweeps. |
//! | `search` | Depth-first search over keys, through every option or by couples. |
//! | `retrograde` | Outcomes in loopy play, from the moves among numbered positions. |
//! | `digraph` | Smith's values and remoteness, from the same. |
//! | `kernels` | Methods that fill a box, where moves have shapes. |
//! | `memo`, `games` | Values by key; the built-in [`Rules`]. |
//! | `checkpoint` | Values in a file. |
//! | `budget`, `host` | Limits and the count of work; the clock, threads and memory. |
//! | `portable` | Sizes, hashes and random numbers that do not depend on the width of `usize`. |
//! | the rest | Positions, keys, cells, and the seam where rules plug in. |

mod budget;
mod cells;
mod checkpoint;
mod cost;
mod digraph;
mod engine;
mod error;
mod games;
pub mod host;
mod interner;
mod kernels;
mod layout;
mod losses;
mod memo;
mod mex;
mod portable;
mod position;
mod question;
mod retrograde;
mod rules;
mod search;
mod shape;
mod simd;
mod solver;
mod stairs;
mod table;
#[cfg(test)]
mod tests;
mod tuning;
mod whole;

pub use budget::{Budget, Progress, Whereabouts, Work};
pub use cells::{Cells, SharedCells, Width};
pub use checkpoint::{Checkpoint, Origin};
pub use engine::SymmetryProver;
pub use error::{Error, Fault, Limit, Place, Result};
pub use games::{Graph, Heaps};
pub use interner::{Batch, Decoder, Encoder, Interner, Token};
pub use layout::{Axis, Digits, Field, Layout, key, ones};
pub use mex::mex_of;
pub use portable::{Rng, fingerprint, saturate};
pub use position::Position;
pub use question::{
    Answer, Length, Move, Outcome, Part, Precision, Question, Settings, SmithValue,
};
pub use rules::{Call, Filled, Goal, KeyPlan, Readings, Rival, Rules, RulesFactory, Stop};
pub use search::{LoserSet, Lost};
pub use shape::{Atom, Coordinate, Family, Shapes, Term};
pub use simd::{nth_one, with_best_instructions};
pub use solver::Solver;
pub use stairs::Stairs;
pub use table::{Array, Domain, Span, Summary, Table, Totals};
use tuning::Tuning;
