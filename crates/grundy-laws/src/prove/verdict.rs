//! What a prover says of a law.

use std::fmt::Debug;
use std::sync::Arc;

use grundy_core::{Budget, Position, Work};
use grundy_induction::arrays::Extent;
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};

use crate::{Point, Span};

/// For the moves that a proof names in one part.
const NAMING_WORK: Work = Work(1000);

#[derive(Clone, Debug)]
pub enum Verdict {
    Proved(Proof),
    /// The law is wrong at this position, which has this value by the rules.
    Refuted {
        at: Point<BigInt>,
        value: BigInt,
    },
    /// What stood in the way, in one line. The law may be true or false.
    Unproved(String),
}

/// Evidence that a law holds at every valid position of the domain in which it was sought, that
/// meets its condition.
#[derive(Clone, Debug)]
pub struct Proof {
    method: String,
    argument: String,
    strategy: Option<Arc<dyn Strategy>>,
    pub(crate) extent: Extent,
    /// Each argument of which it takes only some values: its index, its name, and those.
    spans: Vec<(usize, String, Span)>,
}

/// Some moves, each with the index of the part that it is made in.
#[derive(Default)]
pub struct Moves {
    pub found: Vec<(usize, Vec<Position>)>,
    pub others: Others,
}

/// What other moves there may be, unless those that were found fill the room.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Others {
    None,
    /// A search by the law would be in vain.
    OutOfReach,
    #[default]
    Unsought,
}

impl Moves {
    /// Of a strategy that names a few moves in each part by itself.
    pub(super) fn in_each(
        parts: &[Position],
        room: usize,
        budget: &Budget,
        moves: impl Fn(&Position) -> Vec<Vec<Position>>,
    ) -> Self {
        let parts = parts.iter().enumerate().take_while(|_| budget.spend(NAMING_WORK).is_ok());
        let all =
            parts.flat_map(|(index, part)| moves(part).into_iter().map(move |to| (index, to)));
        Self { found: all.take(room).collect(), others: Others::Unsought }
    }
}

/// What a proof may offer besides its words.
pub trait Strategy: Debug + Send + Sync {
    /// Up to `room` moves that change the parts' nimber by `change` under xor, or else that leave them
    /// lost. `constants` are the values of those that the law ranges over. `None` where it does not tell.
    fn moves(
        &self,
        parts: &[Position],
        constants: &[BigInt],
        change: Option<&BigUint>,
        room: usize,
        budget: &Budget,
    ) -> Option<Moves>;

    /// The paths and texts of the files with which the prover of this name can repeat the proof.
    fn export(&self, prover: &str) -> Option<Vec<(String, String)>>;
}

impl Proof {
    /// Only for a prover that has checked every condition of its theorem.
    pub(crate) fn new(method: impl Into<String>, argument: impl Into<String>) -> Self {
        Self {
            method: method.into(),
            argument: argument.into(),
            strategy: None,
            extent: Extent::All,
            spans: Vec::new(),
        }
    }

    pub(super) fn with(self, strategy: impl Strategy + 'static) -> Self {
        Self { strategy: Some(Arc::new(strategy)), ..self }
    }

    pub(super) fn within(self, extent: Extent) -> Self {
        Self { extent, ..self }
    }

    /// For only these values of an argument.
    pub(crate) fn only_for(mut self, index: usize, name: &str, span: Span) -> Self {
        self.method += &match span.high {
            Some(high) => format!(", for {name} in {}..{high}", span.low),
            None => format!(", for every {name} >= {}", span.low),
        };
        self.spans.push((index, name.into(), span));
        self
    }

    /// The greatest value of an argument that it speaks of, if there is one.
    pub fn limit(&self, index: usize) -> Option<i64> {
        self.spans.iter().find(|it| it.0 == index)?.2.high
    }

    /// What it asks of a valid position and of the constants, as Python, unless it asks nothing.
    pub fn condition(&self) -> Option<String> {
        let test = |(_, name, Span { low, high }): &(usize, String, Span)| match high {
            Some(high) => format!("{low} <= {name} <= {high}"),
            None => format!("{name} >= {low}"),
        };
        (!self.spans.is_empty()).then(|| self.spans.iter().map(test).join(" and "))
    }

    /// With more said before its argument.
    pub(super) fn after(self, words: &str) -> Self {
        Self { argument: format!("{words}{}", self.argument), ..self }
    }

    pub fn strategy(&self) -> Option<&dyn Strategy> {
        self.strategy.as_deref()
    }

    /// The words that follow "proved by".
    pub fn method(&self) -> &str {
        &self.method
    }

    /// The argument, written out for a person.
    pub fn argument(&self) -> &str {
        &self.argument
    }
}
