//! Solves impartial combinatorial games from their rules: who wins, the nimber, the winning moves,
//! and tables of values.
//!
//! A [`Game`] comes from a rule file in plain Python, from a word such as `wythoff`, `0.77` or
//! `sub:1,3,4`, or from a Rust type that implements [`Rules`].
//!
//! ```
//! use grundy::{Game, Nimber, Options, Outcome};
//!
//! let rules = "
//! M = 3
//! def moves(n):
//!     return range(max(0, n - M), n)
//! ";
//! let game = Game::source(rules).set("M", 4).build()?;
//!
//! let solution = game.solve(12, &Options::new())?;
//! assert_eq!(solution.outcome(), Outcome::FirstWins);
//! assert_eq!(solution.nimber(), Some(Nimber::from(2)));
//! assert_eq!(solution.moves()[0].to(), Some(&[10.into()][..]));
//!
//! let table = game.table(&[(0..=99).into()], &Options::new())?;
//! assert_eq!(table.outcome(95), Some(Outcome::SecondWins));
//! # Ok::<(), grundy::Error>(())
//! ```
//!
//! [`solve_sum`] adds different games. A [`Solver`] answers many questions within one budget and
//! shares its work between them. [`Options`] bound time and memory, and a [`Monitor`] watches and
//! cancels work from another thread.
//!
//! Each [`CatalogueEntry`] is a classic game that is answered from its law, and each [`Problem`] a
//! contest problem about one. [`theorems`] has the general laws as functions.
//!
//! # Stack
//!
//! Work runs on the calling thread, and a rule file's recursive functions use its stack. For rules
//! that recurse deeply, call from a thread with a large stack: the `grundy` program takes 256 MiB.
#![warn(missing_docs)]

/// Calls `$implement` with the type parameters and indices of each size of tuple.
macro_rules! for_each_tuple {
    ($implement:ident) => {
        $implement!(A 0);
        $implement!(A 0, B 1);
        $implement!(A 0, B 1, C 2);
        $implement!(A 0, B 1, C 2, D 3);
        $implement!(A 0, B 1, C 2, D 3, E 4);
        $implement!(A 0, B 1, C 2, D 3, E 4, F 5);
    };
}

mod array;
mod catalogue;
mod check;
mod checkpoint;
mod conjecture;
mod error;
mod expression;
mod games;
mod input;
mod integer;
mod laws;
mod monitor;
mod native;
mod options;
mod planner;
mod position;
mod range;
mod signature;
mod solution;
mod solver;
mod table;
pub mod theorems;
mod words;

pub use array::Array;
pub use catalogue::{CatalogueEntry, Problem};
pub use check::{CheckReport, Claim, Counterexample, Value};
pub use conjecture::Conjecture;
pub use error::{Error, ErrorKind, Result};
pub use games::{Game, GameBuilder};
pub use input::pasted::Layout;
pub use integer::{Integer, Nimber};
pub use laws::{Language, Law, LawReport};
pub use monitor::{Monitor, Progress};
pub use native::{Moves, Rules, TypedPosition};
pub use options::Options;
pub use position::{Position, PositionKind};
pub use range::Range;
pub use solution::{Move, Outcome, Solution, Status};
pub use solver::{Match, Solver, solve_sum};
pub use table::{Summary, Table};

const _: () = {
    const fn crosses_threads<T: Send + Sync>() {}
    crosses_threads::<(Game, GameBuilder, Options, Monitor, Position, Range)>();
    crosses_threads::<(Solution, Table, Summary, Error, CatalogueEntry, Problem)>();
};
