//! A law for use elsewhere: as source, and as a proof.

use grundy_laws::emit;

use super::{Law, LawReport, caveats};
use crate::{Error, Result};

/// What [`Law::source`] can write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// Python 3.9 or later.
    Python,
    /// C++11 with `__int128`, as GCC and Clang have it.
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
        let title = self.game.as_ref().map(|game| {
            let constants = game
                .definition()
                .map(|definition| definition.constants)
                .filter(|text| !text.is_empty());
            let constants =
                constants.map(|constants| format!(" with {constants}")).unwrap_or_default();
            format!(
                "The law of {}{constants}{}.",
                game.name(),
                if game.is_misere() { ", in misère play" } else { "" }
            )
        });
        let lines = title
            .into_iter()
            .chain([LawReport::of_law(self.clone()).to_string()])
            .chain(caveats(finding));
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
        Some(self.finding.proof()?.certificate()?.walnut())
    }
}
