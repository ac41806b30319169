//! Whether several items in a row are one position or a sum. The game decides, by which it takes.

use crate::types::signature::Signature;
use crate::{Error, Position, PositionKind, Result};

/// How many items are tried as positions of their own.
const ITEMS_TRIED: usize = 8;

/// The game that positions are read for.
pub(crate) trait Recipient {
    fn signature(&self) -> &Signature;

    /// The parts that a word stands for.
    fn read_sum(&self, word: &str) -> Result<Vec<Position>>;

    /// The position in the form that the rules take, if it has the right number of arguments.
    fn fit(&self, position: Position) -> Result<Position>;

    /// Whether it is valid, and the rules can begin to list its moves.
    fn takes(&mut self, position: &Position) -> bool;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Grouping {
    Tuple,
    Set,
    Sum,
}

impl Grouping {
    /// `None` if the game takes the items of `tuple` in no way.
    pub(super) fn of(tuple: &Position, game: &mut dyn Recipient) -> Result<Option<Self>> {
        let are = |kind| tuple.items().all(|item| item.kind() == kind);
        let is_sum = (!game.signature().is_spread() || are(PositionKind::Tuple))
            && tuple.items().take(ITEMS_TRIED).all(|item| game.takes(&item));
        Ok(match game.takes(tuple) {
            _ if is_sum && tuple.items().len() == 1 && are(PositionKind::Int) => {
                Some(Grouping::Sum)
            }
            true if is_sum && are(PositionKind::Int) => {
                return Err(Error::input("these numbers could be one position or a sum").help(
                    "write a tuple as `(3,5)`, and the parts of a sum as words of their own",
                ));
            }
            true => Some(Grouping::Tuple),
            false if is_sum => Some(Grouping::Sum),
            false => {
                let set = Position::set(tuple.items());
                (set.items().len() == tuple.items().len() && game.takes(&set))
                    .then_some(Grouping::Set)
            }
        })
    }

    pub(super) fn parts(self, tuple: Position) -> Vec<Position> {
        match self {
            Grouping::Tuple => vec![tuple],
            Grouping::Set => vec![Position::set(tuple.items())],
            Grouping::Sum => tuple.items().collect(),
        }
    }
}
