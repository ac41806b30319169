//! Finding a move to a given value among more moves than can be listed, or showing that a law
//! leaves none.
//!
//! The law is inverted to choose turns of the rules' loops, and the rules are run at those turns.
//! So every move found is real, though some may be missed. The cost is a counted number of runs.

mod aims;
mod bisect;
mod candidates;
mod long;
mod seek;
mod segments;

use grundy_core::Position;
use grundy_model::far::{FarRules, Moves};
use grundy_model::{Loop, LoopSampler, PartValue};
use num_bigint::BigInt;

pub use self::seek::{Effort, move_to, sample_moves};
pub use self::segments::rules_out;
use crate::{Law, Point, ValueKind};

/// The worth of positions. Nimbers add by xor. Outcomes are 0 and 1, and add only as far as they
/// can: in misère play, not at all.
pub struct Values<'a> {
    pub about: ValueKind,
    pub misere: bool,
    /// `None` where it is not known.
    pub value: &'a dyn Fn(&Position) -> Option<BigInt>,
    /// Only for hints on where to look: a law, and how it reads a position.
    pub law: Option<&'a Law>,
    pub point: &'a dyn Fn(&Position) -> Option<Point<BigInt>>,
}

impl Values<'_> {
    /// What a sum is worth, if its parts settle that.
    pub(crate) fn worth(&self, sum: &[Position]) -> Option<BigInt> {
        let part = |part| Some(PartValue::new(self.about, (self.value)(part)?.to_biguint()?, part));
        let parts: Vec<_> = sum.iter().map(part).collect::<Option<_>>()?;
        Some(PartValue::sum(parts, self.misere)?.value(self.about)?.into())
    }
}

/// The ints of a sum, in order.
fn ints(sum: &[Position]) -> Vec<BigInt> {
    let of = |position: &Position| match position {
        Position::Tuple(items) | Position::Set(items) => ints(items),
        _ => position.to_big().into_iter().collect(),
    };
    sum.iter().flat_map(of).collect()
}
