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

// Each layer names only those before it.
mod types;

#[cfg(feature = "process")]
mod process;

mod input;

mod game;

mod methods;

mod plan;

mod questions;

mod api;

pub use api::{Solver, solve_sum, theorems};
pub use game::{CatalogueEntry, Game, GameBuilder, Moves, Problem, Rules, TypedPosition};
pub use input::Layout;
pub use questions::{CheckReport, Claim, Counterexample, LawReport, Match, Value};
pub use types::{
    Array, Conjecture, Error, ErrorKind, Genus, Integer, Language, Law, Monitor, Move, Nimber,
    Options, Outcome, Position, PositionKind, Progress, Quotient, Range, Remoteness, Result,
    Solution, Status, Summary, Table,
};

/// Makes each later limit on memory answer for the whole process, as the `grundy` program's does.
#[doc(hidden)]
pub fn own_process() {
    grundy_core::Budget::own_process();
}

const _: () = {
    const fn crosses_threads<T: Send + Sync>() {}
    crosses_threads::<(Game, GameBuilder, Options, Monitor, Position, Range)>();
    crosses_threads::<(Solution, Table, Summary, Quotient, Error, CatalogueEntry, Problem)>();
};
