//! A law that has been found, and what can be made of it.

mod export;
pub(crate) mod text;

use std::fmt;
use std::sync::Arc;

use grundy_laws::{Finding, Form};
use grundy_model::ValueKind;
use num_bigint::BigInt;

pub use self::export::Language;
pub(crate) use self::export::{Subject, ranged};
use self::text::checked_ranges;
use crate::{Integer, Nimber, Outcome, Position, Range, Status};

/// A pattern in a game's values that has been proved, or checked on fresh values. It gives the
/// value of a position of any size. `Display` writes it for people.
///
/// ```
/// use grundy::{Game, Nimber, Options, Status};
///
/// let kayles = Game::named("0.77").build()?;
/// let law = kayles.law(&[], &Options::new())?.into_law().expect("Kayles is periodic");
/// assert_eq!(law.status(), Status::Proved);
/// assert_eq!(law.period(), Some(12.into()));
/// assert_eq!(law.nimber(10_u64.pow(18)), Some(Nimber::from(1)));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone)]
pub struct Law {
    pub(crate) finding: Arc<Finding>,
    /// `None` for a law of given values.
    subject: Option<Arc<Subject>>,
}

impl Law {
    pub(crate) fn new(finding: Arc<Finding>, subject: Option<Subject>) -> Self {
        Law { finding, subject: subject.map(Arc::new) }
    }

    /// `period`, `formula`, `automaton`, `beatty`, `numeration`, `recurrence` or `fold`. More may come.
    pub fn kind(&self) -> &str {
        self.finding.law.kind()
    }

    /// [`Status::Proved`] or [`Status::Checked`].
    pub fn status(&self) -> Status {
        if self.finding.proof().is_some() { Status::Proved } else { Status::Checked }
    }

    /// What its proof asks of a valid position and of the constants, as Python such as `k >= 1`. The law
    /// says nothing elsewhere. `None` if it is not proved, or is proved for all ints from 0.
    pub fn condition(&self) -> Option<String> {
        self.finding.proof()?.condition()
    }

    /// For each argument, the values on which it was compared with the rules.
    pub fn checked(&self) -> Vec<Range> {
        checked_ranges(&self.finding.checked, &self.finding.domain)
    }

    /// False for a law that says only who wins.
    pub fn has_nimbers(&self) -> bool {
        self.finding.law.about == ValueKind::Nimbers
    }

    /// What the law says of a valid position's nimber, which is as sure as [`Law::status`].
    /// Constants that the law ranges over follow the arguments. `None` where it says nothing.
    pub fn nimber(&self, position: impl Into<Position>) -> Option<Nimber> {
        let value = self.value(position.into()).filter(|_| self.has_nimbers())?;
        Some(Nimber::from_big(value.into_parts().1))
    }

    /// As [`Law::nimber`], for who wins.
    pub fn outcome(&self, position: impl Into<Position>) -> Option<Outcome> {
        let is_lost = self.value(position.into())? == BigInt::ZERO;
        Some(if is_lost { Outcome::SecondWins } else { Outcome::FirstWins })
    }

    /// For a period of one argument, the least position from which it holds.
    pub fn preperiod(&self) -> Option<Integer> {
        self.as_period()?.preperiod().map(Into::into)
    }

    /// For a period of one argument, its least length.
    pub fn period(&self) -> Option<Integer> {
        self.as_period()?.period().map(Into::into)
    }

    /// For a period of one argument, what each repeat adds to every nimber.
    pub fn saltus(&self) -> Option<Integer> {
        self.as_period()?.saltus().map(Into::into)
    }

    fn as_period(&self) -> Option<&grundy_laws::period::Period> {
        if let Form::Period(period) = &self.finding.law.form { Some(period) } else { None }
    }

    fn value(&self, position: Position) -> Option<BigInt> {
        let domain = &self.finding.domain;
        if domain.constants == 0 {
            return self.finding.value(&position.0, &[]);
        }
        let mut own: Vec<Position> = position.items().collect();
        let constants = own.split_off(own.len().checked_sub(domain.constants)?);
        let constants: Option<Vec<BigInt>> =
            constants.iter().map(|value| value.0.to_big()).collect();
        let own = match (domain.packing, &own[..]) {
            (grundy_model::Packing::Lone, [only]) => only.clone(),
            _ => Position::tuple(own),
        };
        self.finding.value(&own.0, &constants?)
    }
}

impl fmt::Display for Law {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.finding.law.text())
    }
}

impl fmt::Debug for Law {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Law")
            .field("text", &self.to_string())
            .field("status", &self.status())
            .finish()
    }
}
