//! Taking a saved law back, for the game that it is of.

use std::sync::Arc;

use grundy_laws::format::{Origin, Saved};
use grundy_laws::{Search, SearchSpec};
use grundy_model::Span;

use crate::methods::Context;
use crate::methods::laws::{RulesOracle, law_allowance};
use crate::types::law::ranged;
use crate::types::law::text::caveats;
use crate::{Error, Game, Law, Result};

pub(crate) fn load(game: &Game, name: &str, text: &str, context: &mut Context) -> Result<Law> {
    let options = &context.options;
    let saved = Saved::read(text);
    let renew = "find and save it again, with `grundy law --save`";
    let Saved { origin: theirs, law, mut domain, mut checked } =
        saved.map_err(|what| Error::input(format!("{name} is {what}")).help(renew))?;
    let subject = game.subject();
    let ours = subject.origin(&domain)?;
    // Earlier files hold the checksum of the whole text.
    let is_of_text =
        subject.definition.is_some_and(|ours| Origin::hash(&ours.rules) == theirs.rules);
    let difference = match () {
        () if ours.rules != theirs.rules && !is_of_text => {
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
    let oracle = Box::new(RulesOracle::new(game, &domain, options));
    let spec = SearchSpec::new(domain.clone(), law.about, law_allowance(options));
    let mut finding = Search::new(spec, oracle)
        .adopt(&law, checked, &context.budget)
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
    let finding = Arc::new(finding);
    context.laws.give(game, Arc::clone(&finding));
    Ok(Law::new(finding, Some(game.subject())))
}
