//! The answer to one question.

use std::fmt;

use grundy_core::{Answer, Part};

use crate::{Nimber, Position};

/// Who wins with best play. `Display` writes the usual letter: `N`, `P` or `D`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// An N-position: the player to move wins.
    FirstWins,
    /// A P-position: the player to move loses.
    SecondWins,
    /// Neither player can force a win, which happens only in loopy play.
    Draw,
}

impl Outcome {
    /// `N`, `P` or `D`.
    pub fn letter(self) -> char {
        match self {
            Outcome::FirstWins => 'N',
            Outcome::SecondWins => 'P',
            Outcome::Draw => 'D',
        }
    }

    #[inline]
    pub(crate) fn of(outcome: grundy_core::Outcome) -> Self {
        match outcome {
            grundy_core::Outcome::N => Outcome::FirstWins,
            grundy_core::Outcome::P => Outcome::SecondWins,
            grundy_core::Outcome::D => Outcome::Draw,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(f)
    }
}

/// What an answer rests on. `Display` writes its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// The rules. Every answer of this version is computed.
    Computed,
    /// A theorem whose conditions hold.
    Proved,
    /// A law that held on the positions where it was tried, and no more.
    Checked,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Status::Computed => "computed",
            Status::Proved => "proved",
            Status::Checked => "checked",
        })
    }
}

/// Who wins a position or a sum, and how.
#[derive(Clone, Debug)]
pub struct Solution {
    outcome: Outcome,
    nimber: Option<Nimber>,
    status: Status,
    moves: Vec<Move>,
    moves_complete: bool,
    parts: usize,
}

/// A winning move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    part: usize,
    from: Position,
    to: Vec<Position>,
}

impl Solution {
    pub(crate) fn new(answer: Answer, sum: &[Part], status: Status) -> Self {
        let moves = answer.moves.into_iter().map(|found| Move {
            part: found.part,
            from: Position(sum[found.part].position.clone()),
            to: found.to.into_iter().map(Position).collect(),
        });
        Solution {
            outcome: Outcome::of(answer.outcome),
            nimber: answer.nimber.map(|value| u64::from(value).into()),
            status,
            moves: moves.collect(),
            moves_complete: answer.moves_complete,
            parts: sum.len(),
        }
    }

    pub(crate) fn of_nothing(outcome_only: bool) -> Self {
        let (outcome, nimber) = (grundy_core::Outcome::P, (!outcome_only).then_some(0));
        let answer = Answer { outcome, nimber, moves: Vec::new(), moves_complete: true };
        Solution::new(answer, &[], Status::Computed)
    }

    /// Who wins.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The nimber, unless only the outcome was found, as in misère and loopy play.
    pub fn nimber(&self) -> Option<Nimber> {
        self.nimber.clone()
    }

    /// What the answer rests on.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Winning moves, as many as were asked for: by part, and then in the order of the rules.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// False if some of the moves that were asked for may be missing.
    pub fn moves_complete(&self) -> bool {
        self.moves_complete
    }

    /// How many parts the sum has, once each game's `start` has been applied.
    pub fn part_count(&self) -> usize {
        self.parts
    }
}

impl Move {
    /// Which part of the sum to move in, from 0, once each game's `start` has been applied.
    pub fn part(&self) -> usize {
        self.part
    }

    /// That part before the move. `None` is kept for positions too large to write out, and no
    /// game of this version has one.
    pub fn from(&self) -> Option<&Position> {
        Some(&self.from)
    }

    /// The independent parts that the move leaves in its place. `None` as for [`Move::from`].
    pub fn to(&self) -> Option<&[Position]> {
        Some(&self.to)
    }
}
