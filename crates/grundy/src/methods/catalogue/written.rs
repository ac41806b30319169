//! Typed positions as the parts that their rule files hold.

use grundy_core::Position as Inner;

use grundy_core::Part;
use grundy_games::{Piece, Value};
use num_bigint::BigUint;

use super::normal::nimber_of;
use super::{CatalogueMethod, MAX_PARTS, PARTS_SHOWN, label};
use crate::{Error, ErrorKind, Game, Position, Result};

/// Equal parts of a sum, in a row.
pub(in crate::methods) struct Entered {
    pub(in crate::methods) game: Game,
    /// Such as "part 2".
    pub(in crate::methods) label: String,
    pub(in crate::methods) copies: u64,
    /// As the rule file holds one of them, if it can.
    pub(in crate::methods) position: Option<Inner>,
    /// Of one of them, if a theorem gives it.
    pub(in crate::methods) nimber: Option<BigUint>,
}

impl CatalogueMethod<'_> {
    /// Only the first few have a position or a nimber.
    pub(in crate::methods) fn entered(
        &mut self,
        sum: &[(&Game, Position)],
    ) -> Result<Vec<Entered>> {
        let mut entered = Vec::new();
        for term in self.enter(sum)? {
            let (mut position, mut nimber) = (None, None);
            if entered.len() < PARTS_SHOWN {
                let expert =
                    self.experts.with(&term).filter(|(expert, _)| expert.shortfall().is_none());
                position = expert
                    .and_then(|(expert, piece)| expert.write(piece))
                    .or(term.position.clone());
                nimber = self.by_theorem(term.expert, term.piece.as_ref());
            }
            let game = self.experts.0[term.expert].0.clone();
            entered.push(Entered {
                game,
                label: label(&term),
                copies: term.copies(),
                position,
                nimber,
            });
        }
        Ok(entered)
    }

    /// Of a position as the rule file holds it.
    pub(in crate::methods) fn nimber(&mut self, game: &Game, position: &Inner) -> Result<BigUint> {
        let (number, index) = (self.engine.number(game)?, self.experts.index(game)?);
        let piece = self.experts.0[index].1.as_ref().and_then(|expert| expert.read(position));
        let part = Part { game: number, position: position.clone() };
        let nimber = self.by_theorem(index, piece.as_ref());
        nimber.map_or_else(|| nimber_of(self.engine.core(), part).map_err(Error::from_rules), Ok)
    }

    fn by_theorem(&mut self, expert: usize, piece: Option<&Piece>) -> Option<BigUint> {
        let expert = self.experts.0[expert].1.as_mut().filter(|_| !self.options.plain)?;
        match expert.value(piece?, &self.budget) {
            Ok(Value::Nimber(nimber)) => Some(nimber),
            _ => None,
        }
    }

    pub(in crate::methods) fn written(
        &mut self,
        entered: &(&Game, Position),
    ) -> Result<Vec<Inner>> {
        let (name, mut parts) = (entered.0.name(), Vec::new());
        let too_large = || {
            Error::new(ErrorKind::Reach, format!("this position of {name} is too large to play"))
        };
        for term in self.enter(std::slice::from_ref(entered))? {
            if let Some(why) = self.experts.of(&term).and_then(|expert| expert.shortfall()) {
                return Err(Error::input(format!("{name} cannot be played as it stands: {why}"))
                    .help(format!("`grundy games {name}` shows the constants that bound it")));
            }
            let written =
                || self.experts.with(&term).and_then(|(expert, piece)| expert.write(piece));
            let position = term.position.clone().or_else(written);
            let fits = term.copies() <= MAX_PARTS - parts.len() as u64;
            let position = position.filter(|_| fits).ok_or_else(too_large)?;
            parts.extend(std::iter::repeat_n(position, term.copies() as usize));
        }
        Ok(parts)
    }
}
