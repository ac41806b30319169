//! The user's own formula, as a law.

use grundy_laws::{Form, Law};
use grundy_model::{Domain, ValueKind};

use crate::{Error, Game, Result};

/// One for each of the domains whose arguments it suits. It is of `about`, unless it gives a bool.
pub(super) fn laws(
    text: &str,
    game: &Game,
    domains: &[Domain],
    about: ValueKind,
) -> Result<Vec<Law>> {
    let (text, constants) = (text.trim(), game.int_constants());
    let read = |domain: &Domain| {
        let body = grundy_symbolic::read_law(text, &domain.arguments, &constants)?;
        let about = if body.is_truth() { ValueKind::Outcomes } else { about };
        let body = if about == ValueKind::Outcomes { body.truth() } else { body };
        Ok(Law {
            about,
            arguments: domain.arguments.clone(),
            form: Form::Formula(body.into()),
            exceptions: Vec::new(),
        })
    };
    let (laws, slips): (Vec<_>, Vec<_>) =
        domains.iter().map(read).partition(std::result::Result::is_ok);
    // The reading that came furthest is the one that was meant.
    let slips = slips.into_iter().filter_map(std::result::Result::err);
    match slips
        .rev()
        .max_by_key(|slip: &grundy_symbolic::Slip| slip.span.end)
        .filter(|_| laws.is_empty())
    {
        Some(slip) => Err(Error::input(slip.cause).in_word(text, slip.span).help(
            "write it as a law's text is written; `grundy check` takes any Python expression",
        )),
        None => Ok(laws.into_iter().flatten().collect()),
    }
}
