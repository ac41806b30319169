//! The answer to one question.

use std::fmt;

use grundy_core::{Answer, Part};

use crate::{Conjecture, Genus, Nimber, Position};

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
    /// The rules.
    Computed,
    /// A theorem whose conditions hold, or a catalogue game's own law or algorithm.
    Proved,
    /// A law that held on the positions where it was tried, and no more. An answer has it only
    /// under [`Options::unproved`](crate::Options::unproved).
    Checked,
    /// A limit was met first. Only a [`Quotient`](crate::Quotient) has it.
    Partial,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Status::Computed => "computed",
            Status::Proved => "proved",
            Status::Checked => "checked",
            Status::Partial => "partial",
        })
    }
}

/// Smith's remoteness: how long play lasts if the winner hurries and the loser delays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Remoteness {
    /// So many moves, those of both players counted.
    Finite(u64),
    /// It is a draw.
    Infinite,
}

impl Remoteness {
    /// The number of moves, unless it is infinite.
    pub fn moves(self) -> Option<u64> {
        match self {
            Remoteness::Finite(moves) => Some(moves),
            Remoteness::Infinite => None,
        }
    }
}

/// Who wins a position or a sum, and how.
#[derive(Clone, Debug)]
pub struct Solution {
    pub(crate) outcome: Outcome,
    pub(crate) nimber: Option<Nimber>,
    pub(crate) status: Status,
    pub(crate) exits: Option<Vec<Nimber>>,
    pub(crate) remoteness: Option<Remoteness>,
    pub(crate) moves: Vec<Move>,
    pub(crate) moves_complete: bool,
    pub(crate) move_count: Option<u64>,
    pub(crate) parts: usize,
    pub(crate) genus: Option<Box<Genus>>,
    pub(crate) conjecture: Option<Box<Conjecture>>,
}

/// A winning move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    part: usize,
    /// From and to.
    written: Option<(Position, Vec<Position>)>,
    text: Option<String>,
}

impl Solution {
    pub(crate) fn new(answer: Answer, sum: &[Part], status: Status) -> Self {
        let moves = answer.moves.into_iter().map(|found| {
            let from = Some(sum[found.part].position.clone());
            Move::new(found.part, from, grundy_games::Move { to: Some(found.to), text: None })
        });
        Solution {
            outcome: Outcome::of(answer.outcome),
            nimber: answer.nimber.map(|value| u64::from(value).into()),
            status,
            exits: None,
            remoteness: None,
            moves: moves.collect(),
            moves_complete: answer.moves_complete,
            move_count: None,
            parts: sum.len(),
            genus: None,
            conjecture: None,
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

    /// The nimber, unless only the outcome was found, as in misère play, or there are [exits](Self::exits).
    pub fn nimber(&self) -> Option<Nimber> {
        self.nimber.clone()
    }

    /// For a loopy game whose value is infinite, the nimbers among its options, ascending.
    ///
    /// ```
    /// use grundy::{Game, Nimber, Options};
    ///
    /// let game = Game::source("LOOPY = True\ndef moves(n): return range(n + 1) if n else []").build()?;
    /// let solution = game.solve(1, &Options::new())?;
    /// assert_eq!((solution.nimber(), solution.exits()), (None, Some(&[Nimber::from(0)][..])));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn exits(&self) -> Option<&[Nimber]> {
        self.exits.as_deref()
    }

    /// How long play lasts, if [`Options::remoteness`](crate::Options::remoteness) asked.
    pub fn remoteness(&self) -> Option<Remoteness> {
        self.remoteness
    }

    /// The nimber that an unproved law predicts, where only the outcome is settled.
    pub fn conjecture(&self) -> Option<&Conjecture> {
        self.conjecture.as_deref()
    }

    /// The genus, if [`Options::genus`](crate::Options::genus) asked for it.
    pub fn genus(&self) -> Option<&Genus> {
        self.genus.as_deref()
    }

    /// What the answer rests on.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Winning moves, as many as were asked for: by part, and then in the order of the rules.
    ///
    /// In loopy play they are only those that make progress. Where the remoteness was asked for,
    /// and in one loopy part, the quickest come first.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// False if some of the moves that were asked for may be missing.
    pub fn moves_complete(&self) -> bool {
        self.moves_complete
    }

    /// How many winning moves there are, for one position of a catalogue game whose law counts
    /// them. Moves that the game's players would not tell apart count once.
    pub fn move_count(&self) -> Option<crate::Integer> {
        self.move_count.map(Into::into)
    }

    /// How many parts the sum has, once each game's `start` has been applied.
    pub fn part_count(&self) -> usize {
        self.parts
    }
}

impl Move {
    pub(crate) fn new(
        part: usize,
        from: Option<grundy_core::Position>,
        found: grundy_games::Move,
    ) -> Self {
        let to = found.to.map(|parts| parts.into_iter().map(Position).collect());
        Move { part, written: from.map(Position).zip(to), text: found.text }
    }

    /// The same move in a sum that has so many more parts in front.
    pub(crate) fn after(self, parts: usize) -> Self {
        Move { part: parts + self.part, ..self }
    }

    /// Which part of the sum to move in, from 0, once each game's `start` has been applied.
    pub fn part(&self) -> usize {
        self.part
    }

    /// That part before the move. `None` if it or the result is too large to write out, which
    /// happens only in the catalogue.
    pub fn from(&self) -> Option<&Position> {
        self.written.as_ref().map(|(from, _)| from)
    }

    /// The independent parts that the move leaves in its place. `None` as for [`Move::from`].
    pub fn to(&self) -> Option<&[Position]> {
        self.written.as_ref().map(|(_, to)| &to[..])
    }

    /// The move in a catalogue game's own terms, such as "cut the edge 3–7".
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }
}
