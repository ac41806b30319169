//! The genus of a sum: by the theorem of tame games if it holds, and else from the canonical form.

use grundy_core::{Part, Work};
use grundy_misere::{Form, Tame};

use super::{Study, Theory, entered};
use crate::methods::{Context, Sum};
use crate::{Error, ErrorKind, Genus, Result};

/// The most that all the forms of tame sums may take, since their genus does not need them.
const TAME_FORMS: Work = Work::millions(200);
const LONGEST_FORM: usize = 2000;

pub(crate) fn genus(sum: &Sum, context: &mut Context) -> Result<Genus> {
    let (games, parts) = entered(sum, context)?;
    if games.is_empty() {
        return Ok(Genus { inner: Tame::genus(0), is_tame: true, form: Some("0".into()) });
    }
    let index = Study::of(&games, Theory::Tame, context)?;
    context.studies[index].genus(&parts).map_err(|error| match Error::from_rules(error) {
        error if matches!(error.kind(), ErrorKind::Time | ErrorKind::Memory) => {
            error.note("unless a game is tame, its genus needs every sum that play can reach")
        }
        error => error,
    })
}

impl Study {
    fn genus(&mut self, parts: &[Part]) -> grundy_core::Result<Genus> {
        let budget = self.budget.clone();
        let Some(worth) = self.reach(parts)?.then(|| self.sum(parts)).flatten() else {
            let form = self.form(parts)?;
            let (inner, is_tame) = (self.forms.genus(form).clone(), self.forms.is_tame(form));
            return Ok(Genus { inner, is_tame, form: self.forms.write(form, LONGEST_FORM) });
        };
        let (before, mut form) = (budget.spent(), None);
        if !parts.iter().any(|part| self.is_far(part)) {
            match budget.within(TAME_FORMS - self.spent_on_forms, || self.form(parts)) {
                Err(error) if error.is_pause() => {}
                found => form = self.forms.write(found?, LONGEST_FORM),
            }
        }
        self.spent_on_forms += budget.spent() - before;
        Ok(Genus { inner: Tame::genus(worth), is_tame: true, form })
    }

    fn form(&mut self, parts: &[Part]) -> grundy_core::Result<Form> {
        let atoms: grundy_core::Result<Vec<_>> = parts.iter().map(|part| self.atom(part)).collect();
        self.forms.of_sum(&atoms?, self.walk.atoms(), &self.budget)
    }
}
