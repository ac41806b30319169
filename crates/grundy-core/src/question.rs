//! What is asked of a solver, and what it answers.

use crate::Position;
use crate::table::DRAW;

/// How games are played and solved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// The player with no move wins.
    pub misere: bool,
    /// Play may repeat a position, and endless play is a draw.
    pub loopy: bool,
    /// Use the definitions alone: none of the rules' fast paths, and no `canonical`.
    pub plain: bool,
    /// The most threads to use, where zero means one. No answer depends on it.
    pub threads: usize,
}

/// One game of a sum.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    /// Which of the solver's games, from 0.
    pub game: usize,
    /// As [`crate::Rules::enter`] returns it.
    pub position: Position,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Question {
    /// No nimber is wanted. Misère and loopy play have none anyway.
    pub outcome_only: bool,
    /// The most winning moves to find.
    pub moves: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub outcome: Outcome,
    pub nimber: Option<u32>,
    /// By part, then as yielded, with no repeat within a part.
    pub moves: Vec<Move>,
    /// False if time or memory ran out while looking for moves.
    pub moves_complete: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// An index into the sum.
    pub part: usize,
    /// What the move leaves of that part.
    pub to: Vec<Position>,
}

/// The value of a loopy game in normal play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SmithValue {
    Finite(u32),
    /// With its exits: the finite values among its options, ascending.
    Infinite(Vec<u32>),
}

impl SmithValue {
    /// The value of the sum of two games.
    pub(crate) fn plus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Finite(a), Self::Finite(b)) => Self::Finite(a ^ b),
            (Self::Finite(nimber), Self::Infinite(mut exits))
            | (Self::Infinite(mut exits), Self::Finite(nimber)) => {
                exits.iter_mut().for_each(|exit| *exit ^= nimber);
                exits.sort_unstable();
                Self::Infinite(exits)
            }
            (Self::Infinite(_), Self::Infinite(_)) => Self::Infinite(Vec::new()),
        }
    }
}

/// How well the length of play must be known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// A bound from above will do, if the exact length takes much longer to find.
    Bound,
    Exact,
    /// Exactly, and after every move too.
    Whole,
}

/// How long play lasts if the winner hurries and the loser delays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Length {
    pub outcome: Outcome,
    /// In moves. `None` for a draw.
    pub remoteness: Option<u32>,
    /// The best first, whether they win or lose.
    pub moves: Vec<Move>,
    pub moves_complete: bool,
}

/// Who wins with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The player to move wins.
    N,
    /// The player to move loses.
    P,
    /// Neither can force a win.
    D,
}

impl Outcome {
    /// Of a cell in loopy play.
    #[inline]
    pub(crate) fn of_cell(value: u32) -> Self {
        if value == DRAW { Self::D } else { Self::of(value) }
    }

    #[inline]
    pub(crate) fn cell(self) -> u32 {
        match self {
            Self::P => 0,
            Self::N => 1,
            Self::D => DRAW,
        }
    }

    /// Of a position from which play lasts so many moves.
    pub(crate) fn of_remoteness(moves: u32, misere: bool) -> Self {
        Self::of((moves + u32::from(misere)) % 2)
    }

    /// Of a nimber, or of a cell under [`crate::Goal::Outcome`].
    pub(crate) fn of(value: u32) -> Self {
        if value == 0 { Self::P } else { Self::N }
    }
}
