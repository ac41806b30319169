//! Any game's theory, behind one type.

use std::any::Any;
use std::rc::Rc;

use grundy_core::{Budget, Outcome, Position, Result};
use num_bigint::BigUint;

use crate::theory::{Checked, Theory};
use crate::{Coverage, Found, Value};

/// A game's law and strategy, with the tables that they have built so far.
pub type Expert = Box<dyn DynTheory>;

/// One part of a sum, as the expert that made it understands it.
#[derive(Clone)]
pub struct Piece {
    part: Rc<dyn Any>,
    /// What it was read from, if that was a position of the rule file.
    raw: Option<Position>,
    /// How many times it stands in the sum, in a row.
    pub copies: u64,
}

impl Piece {
    fn part<T: Theory>(&self) -> &T::Part {
        self.part.downcast_ref().expect("a piece goes back to the expert that made it")
    }
}

/// The methods of a theory, on [`Piece`]s.
pub trait DynTheory {
    /// The parts of what a user typed, or why it is no position.
    fn enter(&self, typed: &Position) -> Checked<Vec<Piece>>;
    /// `None` if the law is not about this position of the rule file.
    fn read(&self, raw: &Position) -> Option<Piece>;
    /// The piece as the rule file holds it, unless it is too large.
    fn write(&self, piece: &Piece) -> Option<Position>;
    /// The piece in the form that the moves of [`DynTheory::moves_to`] have.
    fn show(&self, piece: &Piece) -> Option<Position>;
    fn is_same(&self, a: &Piece, b: &Piece) -> bool;
    fn value(&mut self, piece: &Piece, budget: &Budget) -> Result<Value>;
    fn moves_to(&mut self, piece: &Piece, target: &BigUint, found: &mut Found) -> Result<Coverage>;
    /// A move of the rule file, in the game's own terms.
    fn describe(&self, from: &Piece, to: &[Position]) -> Option<String>;
    fn explain(&mut self, piece: &Piece, budget: &Budget) -> Result<String>;
    /// About how many moves the rule file must look at, or zero if there is no estimate.
    fn effort(&self, piece: &Piece) -> f64;
    /// Whether the condition of the SJ rule is known to hold from here on.
    fn is_tame(&self, piece: &Piece) -> bool;
    /// The outcome and winning moves in misère play, with no other part beside this one.
    fn misere_alone(&self, piece: &Piece, found: &mut Found) -> Result<Option<Outcome>>;
    /// How many winning moves a whole position has, in the games that count them.
    fn count_moves(&self, pieces: &[&Piece]) -> Option<u64>;
    /// How the rule file falls short of the real game, which then cannot stand in a sum.
    fn shortfall(&self) -> Option<&'static str>;
}

pub(crate) fn expert(theory: impl Theory) -> Result<Option<Expert>> {
    Ok(Some(Box::new(Erased(theory))))
}

struct Erased<T>(T);

impl<T: Theory> Erased<T> {
    fn piece(&self, raw: &Position) -> Checked<Piece> {
        Ok(Piece { part: Rc::new(self.0.read(raw)?), raw: Some(raw.clone()), copies: 1 })
    }
}

impl<T: Theory> DynTheory for Erased<T> {
    fn enter(&self, typed: &Position) -> Checked<Vec<Piece>> {
        let Some(parts) = self.0.start(typed)? else { return Ok(vec![self.piece(typed)?]) };
        let piece = |(part, copies)| Piece { part: Rc::new(part), raw: None, copies };
        Ok(parts.into_iter().map(piece).collect())
    }

    fn read(&self, raw: &Position) -> Option<Piece> {
        self.piece(raw).ok()
    }

    fn write(&self, piece: &Piece) -> Option<Position> {
        piece.raw.clone().or_else(|| self.0.write(piece.part::<T>()))
    }

    fn show(&self, piece: &Piece) -> Option<Position> {
        piece.raw.clone().or_else(|| self.0.show(piece.part::<T>()))
    }

    fn is_same(&self, a: &Piece, b: &Piece) -> bool {
        a.part::<T>() == b.part::<T>()
    }

    fn value(&mut self, piece: &Piece, budget: &Budget) -> Result<Value> {
        self.0.value(piece.part::<T>(), budget)
    }

    fn moves_to(&mut self, piece: &Piece, target: &BigUint, found: &mut Found) -> Result<Coverage> {
        let coverage = self.0.moves_to(piece.part::<T>(), target, found);
        found.fill_texts(|to| self.describe(piece, to));
        coverage
    }

    fn describe(&self, from: &Piece, to: &[Position]) -> Option<String> {
        let to: Checked<Vec<_>> = to.iter().map(|raw| self.0.read(raw)).collect();
        Some(self.0.describe(from.part::<T>(), &to.ok()?))
    }

    fn explain(&mut self, piece: &Piece, budget: &Budget) -> Result<String> {
        self.0.explain(piece.part::<T>(), budget)
    }

    fn effort(&self, piece: &Piece) -> f64 {
        self.0.effort(piece.part::<T>())
    }

    fn is_tame(&self, piece: &Piece) -> bool {
        self.0.is_tame(piece.part::<T>())
    }

    fn misere_alone(&self, piece: &Piece, found: &mut Found) -> Result<Option<Outcome>> {
        self.0.misere_alone(piece.part::<T>(), found)
    }

    fn count_moves(&self, pieces: &[&Piece]) -> Option<u64> {
        let parts: Vec<_> = pieces.iter().map(|piece| (piece.part::<T>(), piece.copies)).collect();
        self.0.count_moves(&parts)
    }

    fn shortfall(&self) -> Option<&'static str> {
        self.0.shortfall()
    }
}
