//! The theory of misère play, in which the player with no move wins, and nimbers do not add.
//!
//! Not for outside use: the `grundy` crate is the public API.
//!
//! | Modules | Job |
//! |---|---|
//! | `atoms`, `walk` | The parts that play reaches, numbered so that every move goes down |
//! | `tame` | Sums that play like misère Nim |
//! | `monoid`, `build` | The quotient of any sums of atoms, after Plambeck and Siegel |
//! | `check` | The proof that a quotient is right. It trusts nothing of `build`. |
//! | `presentation`, `period` | A quotient's generators and relations; where a row of images repeats |
//! | `forms` | Canonical forms, and their genus |

mod atoms;
mod build;
mod check;
mod forms;
mod monoid;
mod period;
mod presentation;
mod tame;
#[cfg(test)]
mod tests;
mod walk;

pub use atoms::{Addition, Atom, Atoms, Element};
pub use build::Builder;
pub use check::is_quotient;
pub use forms::{Form, Forms, Genus};
pub use monoid::Quotient;
pub use period::{Cycle, cycle};
pub use presentation::Presentation;
pub use tame::Tame;
pub use walk::Walk;
