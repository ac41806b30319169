//! Decides first-order claims about natural numbers, by automata that read their digits.
//!
//! Not for outside use: the `grundy` crate is the public API.
//!
//! A [`Claim`] may hold sums, comparisons, quantifiers and any relation that is itself an automaton.
//! A [`Decider`] turns it into the minimal [`Automaton`] of the values that make it true.
//!
//! ```
//! use grundy_automata::{Claim, Decider, Limits, Linear, Numeration};
//!
//! // The least x from 100 up that is a multiple of 7, found in Zeckendorf digits.
//! let decider = Decider::new(Numeration::ostrowski(&[1]).unwrap(), Limits::default());
//! let (x, k) = (Linear::var(0), Linear::var(1));
//! let multiple = Claim::exists(vec![1], Claim::equal(&x, &k.times(&7.into())));
//! let claim = Claim::all([multiple, Claim::at_most(&Linear::constant(100), &x)]);
//! assert_eq!(decider.automaton(&claim)?.least(1), Some(vec![105_u32.into()]));
//! # Ok::<(), grundy_automata::Stop>(())
//! ```

mod arithmetic;
mod automaton;
mod limits;
mod logic;
mod numeration;

pub use arithmetic::Surd;
pub use automaton::{Automaton, Tally};
pub use limits::{Limits, Result, Stop};
pub use logic::{Claim, Decider, Definition, Interval, Linear, Relation};
pub use numeration::Numeration;

/// A variable over the natural numbers, and the track that holds its digits.
pub type Var = usize;
