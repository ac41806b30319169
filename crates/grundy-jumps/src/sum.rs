//! The answer for a sum: the value of each part, and then the winning moves.

use grundy_core::{Answer, Budget, Move, Outcome, Part, Position, Question, Result, Settings};
use grundy_model::model::Model;
use num_bigint::BigInt;
use rustc_hash::FxHashSet;

use crate::Point;
use crate::moves::Moves;
use crate::search::{PIECE_WORK, Search, Turn};

/// No more winning moves are listed.
const MOST_MOVES: usize = 100_000;

/// One question, which is worked on a step at a time.
pub struct Jumps {
    searches: Vec<Search>,
    /// Each with the index of its game.
    parts: Vec<(usize, Point)>,
    /// Those of the first parts.
    values: Vec<u32>,
    question: Question,
    /// The game in which a value was last asked for.
    busy: usize,
}

pub enum Progress {
    /// It did no better than a plain search would.
    Step,
    /// It passed over many positions.
    Jump,
    Done(Answer),
    /// It cannot go on: the rules may raise, or play may have no end.
    Stuck,
}

/// Winning moves, and the first option whose value is missing, with the index of its game.
#[derive(Default)]
struct Listing {
    moves: Vec<Move>,
    missing: Option<(usize, Point)>,
    has_holes: bool,
}

impl Jumps {
    /// `None` unless the moves of each model are of a shape that it reads, and each part fits its own.
    pub fn new(
        models: &[Model],
        sum: &[Part],
        settings: Settings,
        mut question: Question,
    ) -> Option<Self> {
        let is_whole = settings.misere || settings.loopy;
        if sum.is_empty() || is_whole && sum.len() > 1 {
            return None;
        }
        question.outcome_only |= is_whole;
        let outcome_only = question.outcome_only && sum.len() == 1;
        let search = |model| Some(Search::new(Moves::of(model)?, settings, outcome_only));
        let part = |part: &Part| {
            let at = Self::ints(&part.position)?;
            (at.len() == models.get(part.game)?.arguments.len()).then_some((part.game, at))
        };
        let searches = models.iter().map(search).collect::<Option<_>>()?;
        let parts = sum.iter().map(part).collect::<Option<_>>()?;
        Some(Self { searches, parts, values: Vec::new(), question, busy: 0 })
    }

    /// The arguments of a position that is one int, or several.
    pub fn ints(position: &Position) -> Option<Vec<BigInt>> {
        match position {
            Position::Tuple(items) if items.len() > 1 => {
                items.iter().map(Position::to_big).collect()
            }
            _ => Some(vec![position.to_big()?]),
        }
    }

    /// Whether several ints move, by single steps. Play may then go far before it is forced.
    pub fn is_walk(&self) -> bool {
        self.searches[self.busy].moves.is_walk
    }

    pub fn step(&mut self, budget: &Budget) -> Result<Progress> {
        budget.spend(PIECE_WORK)?;
        let turn = if !self.searches[self.busy].is_idle() {
            self.searches[self.busy].turn(budget)?
        } else if let Some((game, at)) = self.parts.get(self.values.len()) {
            self.busy = *game;
            match self.searches[*game].value(at) {
                Some(value) => {
                    self.values.push(value);
                    Turn::Step
                }
                None => self.searches[*game].ask(at.clone(), budget)?,
            }
        } else {
            let mut listing = self.listing(true, budget)?;
            let Some((game, at)) = listing.missing.take() else {
                return Ok(Progress::Done(self.answer(listing)));
            };
            self.busy = game;
            self.searches[game].ask(at, budget)?
        };
        Ok(match turn {
            Turn::Step => Progress::Step,
            Turn::Jump => Progress::Jump,
            Turn::Stuck => Progress::Stuck,
        })
    }

    /// The answer with the winning moves that are known so far, if the value is.
    pub fn so_far(&self, budget: &Budget) -> Result<Option<Answer>> {
        if self.values.len() < self.parts.len() {
            return Ok(None);
        }
        Ok(Some(self.answer(self.listing(false, budget)?)))
    }

    fn total(&self) -> u32 {
        self.values.iter().fold(0, |total, value| total ^ value)
    }

    fn outcome(&self) -> Outcome {
        match self.total() {
            0 => Outcome::P,
            total if self.searches[0].is_draw(total) => Outcome::D,
            _ => Outcome::N,
        }
    }

    fn answer(&self, Listing { moves, has_holes, .. }: Listing) -> Answer {
        let moves_complete =
            moves.len() == self.question.moves || !has_holes && moves.len() < MOST_MOVES;
        let nimber = (!self.question.outcome_only).then(|| self.total());
        Answer { outcome: self.outcome(), nimber, moves, moves_complete }
    }

    /// If it `waits`, it stops at an option whose value is missing. Otherwise it passes over those.
    fn listing(&self, waits: bool, budget: &Budget) -> Result<Listing> {
        let is_won = self.outcome() == Outcome::N;
        let wanted = if is_won { self.question.moves.min(MOST_MOVES) } else { 0 };
        let (mut listing, total) = (Listing::default(), self.total());
        for (part, ((game, at), value)) in self.parts.iter().zip(&self.values).enumerate() {
            if listing.moves.len() == wanted {
                break;
            }
            let (search, mut seen) = (&self.searches[*game], FxHashSet::default());
            let options = search.options(at, budget)?;
            listing.has_holes |= options.is_none();
            for reach in options.iter().flatten() {
                let mut pieces = search.pieces(reach, budget)?;
                if reach.descends {
                    pieces.reverse();
                }
                for piece in pieces {
                    let (mut place, by) = if reach.descends {
                        (piece.high.clone(), -1)
                    } else {
                        (piece.low.clone(), 1)
                    };
                    if piece.value.is_none() && waits && listing.moves.len() < wanted {
                        listing.missing = Some((*game, search.point(&reach.line, place)));
                        return Ok(listing);
                    }
                    listing.has_holes |= piece.value.is_none();
                    while piece.value == Some(value ^ total)
                        && listing.moves.len() < wanted
                        && (&piece.low..=&piece.high).contains(&&place)
                    {
                        budget.spend(PIECE_WORK)?;
                        let to = position(search.point(&reach.line, place.clone()));
                        if seen.insert(to.clone()) {
                            listing.moves.push(Move { part, to: vec![to] });
                        }
                        place += by;
                    }
                }
            }
        }
        Ok(listing)
    }
}

pub(crate) fn position(at: Point) -> Position {
    match <[BigInt; 1]>::try_from(at) {
        Ok([only]) => only.into(),
        Err(several) => Position::tuple(several.into_iter().map(Position::from)),
    }
}
