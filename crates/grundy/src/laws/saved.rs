//! Storing a law, and taking it back for the game that it is of.

use grundy_laws::Search;
use grundy_laws::saved::{Origin, Saved};
use grundy_model::{Domain, Span};

use super::{Hunt, Law, RulesOracle, caveats};
use crate::{Error, Game, Options, Result};

impl Law {
    /// The text of a file that [`Solver::load_law`](crate::Solver::load_law) reads, in this and
    /// every later release.
    ///
    /// # Errors
    ///
    /// The law is of given values or of a Rust type, which nothing would identify.
    pub fn saved(&self) -> Result<String> {
        let game = self
            .game
            .as_ref()
            .ok_or_else(|| Error::input("a law of given values cannot be saved"))?;
        let finding = &self.finding;
        let (law, domain, checked) =
            (finding.law.clone(), finding.domain.clone(), finding.checked.clone());
        Ok(Saved { origin: origin(game, &domain)?, law, domain, checked }.write())
    }
}

fn ranged(domain: &Domain) -> impl Iterator<Item = &str> + Clone {
    domain.arguments[domain.arguments.len() - domain.constants..]
        .iter()
        .map(|argument| &*argument.name)
}

/// The constants that the law ranges over are no part of it.
fn origin(game: &Game, domain: &Domain) -> Result<Origin> {
    let definition = game.definition().ok_or_else(|| {
        Error::input(format!("{} cannot have a saved law", game.name()))
            .note("nothing would show that its rules are those of the law")
    })?;
    let is_fixed =
        |setting: &&str| !ranged(domain).any(|name| setting.split('=').next() == Some(name));
    let constants =
        definition.constants.split("; ").filter(is_fixed).collect::<Vec<_>>().join("; ");
    Ok(Origin {
        rules: Origin::hash(&definition.rules),
        constants,
        misere: game.is_misere(),
        raw: definition.raw,
    })
}

pub(crate) fn load(game: &Game, name: &str, text: &str, options: &Options) -> Result<Law> {
    let saved = Saved::read(text);
    let renew = "find and save it again, with `grundy law --save`";
    let Saved { origin: theirs, law, mut domain, mut checked } =
        saved.map_err(|what| Error::input(format!("{name} is {what}")).help(renew))?;
    let ours = origin(game, &domain)?;
    let difference = match () {
        () if ours.rules != theirs.rules => {
            Some(format!("other rules than those of {}", game.name()))
        }
        () if ours.constants != theirs.constants && theirs.constants.is_empty() => {
            Some("the rules with no constant set".into())
        }
        () if ours.constants != theirs.constants => {
            Some(format!("the rules with {}", theirs.constants))
        }
        () if ours.misere != theirs.misere => {
            Some(if theirs.misere { "misère play" } else { "normal play" }.into())
        }
        () => (ours.raw != theirs.raw).then(|| {
            format!("positions typed {} `--raw`", if theirs.raw { "with" } else { "without" })
        }),
    };
    if let Some(difference) = difference {
        return Err(Error::input(format!("{name} is the law of {difference}")).help(renew));
    }
    let value = |constant: &str| {
        let value = game.constant(constant).and_then(|value| value.0.as_int());
        value.ok_or_else(|| {
            Error::input(format!(
                "{name} ranges over `{constant}`, which is not a 64-bit integer here"
            ))
        })
    };
    let constants: Vec<i64> = ranged(&domain).map(value).collect::<Result<_>>()?;
    let saved = (domain.clone(), checked.clone());
    for (index, &value) in (domain.arguments.len() - constants.len()..).zip(&constants) {
        checked.ranges[index] = (value, value);
        domain.spans[index] = Span { low: value, high: Some(value) };
    }
    let subject = Box::new(RulesOracle::new(game, &domain, &options.quiet()));
    let brief = Hunt::new(options, options.time, 1).brief(domain.clone(), law.about, None);
    let mut finding = Search::new(brief, subject)
        .adopt(&law, checked)
        .map_err(Error::from_rules)?
        .map_err(|miss| {
            let place = miss
                .map(|miss| format!(" at or next to {}", domain.describe(&miss.at)))
                .unwrap_or_default();
            Error::input(format!("the law in {name} disagrees with the rules{place}")).help(renew)
        })?;
    finding.constants = constants.into_iter().map(Into::into).collect();
    (finding.domain, finding.checked) = saved;
    options.warn.tell(|| caveats(&finding).into_iter().take(finding.guards().len().min(1)));
    Ok(Law::new(finding, Some(game)))
}
