//! The genus of a position.

use std::fmt;

/// How a position plays in misère sums with Nim heaps. `Display` writes it as Winning Ways does,
/// such as `4^146`.
///
/// ```
/// use grundy::{Game, Options};
///
/// let solution = Game::named("0.77").build()?.solve(5, &Options::new().genus(true))?;
/// let genus = solution.genus().expect("it was asked for");
/// assert_eq!((genus.nimber(), genus.exponents(), genus.is_tame()), (4, &[1, 4, 6][..], false));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Genus {
    pub(crate) inner: grundy_misere::Genus,
    pub(crate) is_tame: bool,
    pub(crate) form: Option<String>,
}

impl Genus {
    /// The nimber in normal play.
    pub fn nimber(&self) -> u32 {
        self.inner.nimber
    }

    /// The misère nimber beside 0, 1, 2, ... Nim heaps of two. The last two repeat for ever. The
    /// player to move loses in misère play just when the first is 0.
    pub fn exponents(&self) -> &[u32] {
        &self.inner.exponents
    }

    /// Whether it plays like a position of Nim in every misère sum of tame games.
    pub fn is_tame(&self) -> bool {
        self.is_tame
    }

    /// The simplest game that equals it in every misère sum, such as `{*3, *2}`. `None` if that
    /// takes more than about 2000 letters, or the position is tame and large.
    pub fn canonical_form(&self) -> Option<&str> {
        self.form.as_deref()
    }
}

impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.inner.to_string())
    }
}
