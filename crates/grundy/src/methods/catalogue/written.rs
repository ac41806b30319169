//! Typed positions as the parts that their rule files hold.

use grundy_core::Position as Inner;

use super::{CatalogueMethod, MAX_PARTS};
use crate::{Error, ErrorKind, Game, Position, Result};

impl CatalogueMethod<'_> {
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
