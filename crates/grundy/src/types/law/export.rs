//! A law for use elsewhere: as source, as a proof, and as a file.

use grundy_laws::emit;
use grundy_laws::format::{Origin, Saved};
use grundy_model::Domain;

use super::Law;
use super::text::{caveats, standing};
use crate::types::Definition;
use crate::{Error, Result};

/// The game that a law is of.
pub(crate) struct Subject {
    pub(crate) name: String,
    pub(crate) definition: Option<Definition>,
    pub(crate) misere: bool,
}

/// What [`Law::source`] can write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// Python 3.8 or later.
    Python,
    /// C++11. A comment says if it needs `__int128`, as GCC and Clang have it.
    Cpp,
    /// Rust, with no crate.
    Rust,
}

impl Law {
    /// Source that stands alone and defines `grundy`, or for outcomes `first_wins`, over the
    /// game's arguments. It is exact for 64-bit arguments, and a comment says how sure the law is.
    /// It stops the program at a position of which the law says nothing.
    ///
    /// # Errors
    ///
    /// The law's table has more than 2^22 values.
    pub fn source(&self, language: Language) -> Result<String> {
        let language = match language {
            Language::Python => emit::Language::Python,
            Language::Cpp => emit::Language::Cpp,
            Language::Rust => emit::Language::Rust,
        };
        let finding = &self.finding;
        let title = self.subject.as_deref().map(|Subject { name, definition, misere }| {
            let constants = definition
                .iter()
                .map(|definition| &definition.constants)
                .find(|text| !text.is_empty());
            let constants =
                constants.map(|constants| format!(" with {constants}")).unwrap_or_default();
            format!(
                "The law of {name}{constants}{}.",
                if *misere { ", in misère play" } else { "" }
            )
        });
        let lines = title.into_iter().chain([standing(finding)]).chain(caveats(finding));
        emit::source(
            &finding.law,
            language,
            &finding.scope(),
            &lines.collect::<Vec<_>>().join("\n"),
        )
        .map_err(Error::from_rules)
    }

    /// The argument, written out for a person, if the law is proved.
    pub fn proof(&self) -> Option<&str> {
        Some(self.finding.proof()?.argument())
    }

    /// For a proof by automata, the files with which the prover Walnut can repeat it: each one's
    /// path in Walnut's folder, and its text.
    pub fn walnut(&self) -> Option<Vec<(String, String)>> {
        self.finding.proof()?.strategy()?.export("Walnut")
    }

    /// For a proof in linear arithmetic, an SMT-LIB script with which another solver can recheck its
    /// conditions. Each `check-sat` in it should give `unsat`.
    pub fn smtlib(&self) -> Option<String> {
        self.finding.proof()?.strategy()?.export("SMT-LIB")?.pop().map(|(_, script)| script)
    }

    /// The text of a file that [`Solver::load_law`](crate::Solver::load_law) reads, in this and
    /// every later release.
    ///
    /// # Errors
    ///
    /// The law is of given values or of a Rust type, which nothing would identify.
    pub fn saved(&self) -> Result<String> {
        let subject = self
            .subject
            .as_ref()
            .ok_or_else(|| Error::input("a law of given values cannot be saved"))?;
        let finding = &self.finding;
        let (law, domain, checked) =
            (finding.law.clone(), finding.domain.clone(), finding.checked.clone());
        Saved { origin: subject.origin(&domain)?, law, domain, checked }
            .write()
            .ok_or_else(|| Error::input("a law of this kind cannot be saved"))
    }
}

pub(crate) fn ranged(domain: &Domain) -> impl Iterator<Item = &str> + Clone {
    domain.arguments[domain.arguments.len() - domain.constants..]
        .iter()
        .map(|argument| &*argument.name)
}

impl Subject {
    /// The constants that the law ranges over are no part of it.
    pub(crate) fn origin(&self, domain: &Domain) -> Result<Origin> {
        let definition = self.definition.as_ref().ok_or_else(|| {
            Error::input(format!("{} cannot have a saved law", self.name))
                .note("nothing would show that its rules are those of the law")
        })?;
        let is_fixed =
            |setting: &&str| !ranged(domain).any(|name| setting.split('=').next() == Some(name));
        let constants =
            definition.constants.split("; ").filter(is_fixed).collect::<Vec<_>>().join("; ");
        Ok(Origin {
            rules: Origin::hash(&(definition.essence)(&definition.rules)),
            constants,
            misere: self.misere,
            raw: definition.raw,
        })
    }
}
