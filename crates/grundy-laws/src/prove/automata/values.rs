//! Values as a relation, and what the rules make of them.

use std::sync::Arc;

use grundy_automata::{Claim, Linear, Relation, Var};
use num_bigint::BigUint;

use super::halt::Result;
use super::reader::{LESSER, Reader, VALUE, is, some_value};
use super::rules::{Branch, Rules, vars};
use crate::expr::{Binary, Expr};
use crate::{Law, ValueKind};

/// For outcomes, the set of P-positions. For nimbers, a position's tracks and then its nimber.
#[derive(Clone, Debug)]
pub(super) struct Values {
    pub(super) about: ValueKind,
    pub(super) relation: Arc<Relation>,
}

impl Values {
    /// `claim` is about these tracks and, for nimbers, [`VALUE`].
    pub(super) fn new(
        reader: &Reader,
        name: &str,
        about: ValueKind,
        tracks: &[Var],
        claim: &Claim,
    ) -> Result<Self> {
        let relation =
            reader.decider.relation_over(name, &with_value(about, tracks, VALUE), claim)?;
        Ok(Self { about, relation })
    }

    /// A law of these arguments, over the first tracks, and the claim that it has a value.
    pub(super) fn of_law(
        reader: &Reader,
        law: &Law,
        arguments: Vec<Linear>,
    ) -> Result<(Self, Claim)> {
        let (arity, scope) = (arguments.len(), reader.scope(arguments));
        let term = scope.law(law)?;
        let is_defined = reader.settled("defined", !scope.gaps().keeping(|var| var < arity))?;
        let wanted =
            if law.about == ValueKind::Nimbers { Linear::var(VALUE) } else { Linear::default() };
        let holds =
            some_value(&term, |value| Claim::equal(value, &wanted)).keeping(|var| var <= VALUE);
        let values =
            Self::new(reader, "law", law.about, &vars(arity), &holds.and(is_defined.clone()))?;
        let has_value = match law.about {
            ValueKind::Nimbers => Claim::exists(vec![VALUE], values.here()),
            ValueKind::Outcomes => is_defined,
        };
        Ok((values, reader.settled("defined", has_value)?))
    }

    pub(super) fn arity(&self) -> usize {
        self.relation.arity - usize::from(self.about == ValueKind::Nimbers)
    }

    /// That the position in these tracks is P, or has the nimber `value`.
    pub(super) fn of(&self, tracks: &[Var], value: Var) -> Claim {
        self.relation.of(&with_value(self.about, tracks, value))
    }

    /// As [`Values::of`] the first tracks and [`VALUE`].
    pub(super) fn here(&self) -> Claim {
        self.of(&vars(self.arity()), VALUE)
    }

    /// An outcome is 0 or 1.
    pub(super) fn at(&self, reader: &Reader, tracks: &[BigUint]) -> Result<Option<BigUint>> {
        let Relation { automaton, arity, .. } = &*self.relation;
        let found = automaton.completions(tracks, *arity, 1, reader.decider.limits())?.pop();
        Ok(match self.about {
            ValueKind::Outcomes => Some(found.is_none().into()),
            ValueKind::Nimbers => found.and_then(|mut found| found.pop()),
        })
    }

    /// That the branch is taken, and leaves a sum that is P or has the nimber [`VALUE`].
    pub(super) fn left_by(&self, reader: &Reader, branch: &Branch, misere: bool) -> Result<Claim> {
        let part_is = |part: &[Linear], value: Var| {
            let (tracks, bound) = reader.bind(part);
            bound.and(self.of(&tracks, value))
        };
        let parts = branch.odd_parts();
        let worth = match (&parts[..], self.about) {
            ([], ValueKind::Outcomes) => Claim::Is(!misere),
            ([], ValueKind::Nimbers) => is(VALUE, 0),
            ([only], _) => part_is(only, VALUE),
            (_, ValueKind::Outcomes) => unreachable!("sums are valued by nimbers"),
            (_, ValueKind::Nimbers) => {
                let nimbers: Vec<Var> = parts.iter().map(|_| reader.fresh()).collect();
                let each = parts.iter().zip(&nimbers).map(|(part, &nimber)| part_is(part, nimber));
                Claim::all(each).and(self.add_up(reader, &nimbers)?)
            }
        };
        Ok(branch.guard.clone().and(worth))
    }

    /// That the xor of these, which are nimbers of positions, is [`VALUE`].
    fn add_up(&self, reader: &Reader, nimbers: &[Var]) -> Result<Claim> {
        // Digits that are not binary can add only nimbers that are few.
        let range = reader.decider.relation_over("nimbers", &[VALUE], &self.here())?;
        let are_nimbers = Claim::all(nimbers.iter().map(|&nimber| range.of(&[nimber])));
        let scope = reader.scope(nimbers.iter().copied().map(Linear::var)).assuming(are_nimbers);
        let xor = (0..nimbers.len()).map(Expr::Var).reduce(|a, b| Expr::binary(Binary::Xor, a, b));
        let term = scope.term(&xor.unwrap_or(Expr::Int(0)))?;
        let adds = some_value(&term, |total| Claim::equal(total, &Linear::var(VALUE)));
        Ok(adds.keeping(|var| var == VALUE || nimbers.contains(&var)))
    }

    /// The value that the rules give each position, if its options have these values.
    pub(super) fn demanded(&self, reader: &Reader, rules: &Rules, misere: bool) -> Result<Self> {
        let tracks = vars(rules.arity());
        let moves: Result<Vec<Claim>> =
            rules.moves.iter().map(|branch| self.left_by(reader, branch, misere)).collect();
        let options = Self::new(reader, "option", self.about, &tracks, &Claim::any(moves?))?;
        let rest = match self.about {
            ValueKind::Outcomes if misere => {
                Claim::any(rules.moves.iter().map(|branch| branch.guard.clone()))
                    .keeping(|var| var < tracks.len())
            }
            ValueKind::Outcomes => Claim::Is(true),
            ValueKind::Nimbers => {
                let is_less = Claim::less(&Linear::var(LESSER), &Linear::var(VALUE));
                !Claim::exists(vec![LESSER], is_less.and(!options.of(&tracks, LESSER)))
            }
        };
        Self::new(reader, "demanded", self.about, &tracks, &rest.and(!options.here()))
    }

    /// That the two disagree at the position in the first tracks.
    pub(super) fn differ(&self, other: &Self) -> Claim {
        Claim::exists(vec![VALUE], Claim::differ(self.here(), other.here()))
    }
}

fn with_value(about: ValueKind, tracks: &[Var], value: Var) -> Vec<Var> {
    tracks.iter().copied().chain((about == ValueKind::Nimbers).then_some(value)).collect()
}
