//! Values as a relation, and what the rules make of them.

use std::sync::Arc;

use grundy_automata::{Claim, Linear, Relation, Var};
use num_bigint::BigUint;

use super::halt::{Halt, Result};
use super::reader::{LESSER, Reader, Scale, VALUE, is, some_value};
use super::rules::{Branch, vars};
use crate::expr::{Binary, Expr};
use crate::{Law, ValueKind};

/// For outcomes, the set of P-positions. For nimbers, a position's tracks and then its nimber,
/// on the reader's scale.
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
        let arity = arguments.iter().flat_map(Linear::vars).max().map_or(0, |last| last + 1);
        let scope = reader.scope(arguments);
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
            ValueKind::Nimbers => {
                found.and_then(|mut found| Some(reader.scale.nimber(found.pop()?)))
            }
        })
    }

    /// That the branch is taken, and leaves a sum that is P or has the nimber [`VALUE`].
    pub(super) fn left_by(&self, reader: &Reader, branch: &Branch, misere: bool) -> Result<Claim> {
        let totals: Vec<Var> = branch.runs.iter().map(|_| reader.fresh()).chain([VALUE]).collect();
        let mut claim =
            branch.guard.clone().and(self.sum(reader, &branch.odd_parts(), totals[0], misere)?);
        for (run, totals) in branch.runs.iter().zip(totals.windows(2)) {
            let own = reader.fresh();
            let adds = xor(reader, &[totals[0], own], Claim::Is(true), totals[1])?;
            claim = Claim::all([claim, run.is_worth(reader, self, own)?, adds]);
        }
        Ok(claim)
    }

    /// That the sum of these parts is P, or has the nimber `total`.
    pub(super) fn sum(
        &self,
        reader: &Reader,
        parts: &[&Vec<Linear>],
        total: Var,
        misere: bool,
    ) -> Result<Claim> {
        let part_is = |part: &[Linear], value: Var| {
            let (tracks, bound) = reader.bind(part);
            bound.and(self.of(&tracks, value))
        };
        Ok(match (parts, self.about) {
            ([], ValueKind::Outcomes) => Claim::Is(!misere),
            ([], ValueKind::Nimbers) => is(total, reader.scale.zero()),
            ([only], _) => part_is(only, total),
            (_, ValueKind::Outcomes) => unreachable!("sums are valued by nimbers"),
            _ if reader.scale != Scale::Plain => {
                return Err(Halt::Unproved("no automaton adds nimbers that count digits".into()));
            }
            (_, ValueKind::Nimbers) => {
                let nimbers: Vec<Var> = parts.iter().map(|_| reader.fresh()).collect();
                let each = parts.iter().zip(&nimbers).map(|(part, &nimber)| part_is(part, nimber));
                Claim::all(each).and(self.add_up(reader, &nimbers, total)?)
            }
        })
    }

    /// That the xor of these, which are nimbers of positions, is `total`.
    fn add_up(&self, reader: &Reader, nimbers: &[Var], total: Var) -> Result<Claim> {
        // Digits that are not binary can add only nimbers that are few.
        let range = reader.decider.relation_over("nimbers", &[VALUE], &self.here())?;
        let are_nimbers = Claim::all(nimbers.iter().map(|&nimber| range.of(&[nimber])));
        xor(reader, nimbers, are_nimbers, total)
    }

    /// The value that these moves give each position, if its options have these values.
    pub(super) fn demanded<'b>(
        &self,
        reader: &Reader,
        branches: impl Iterator<Item = &'b Branch> + Clone,
        misere: bool,
    ) -> Result<Self> {
        let tracks = vars(self.arity());
        let moves: Result<Vec<Claim>> =
            branches.clone().map(|branch| self.left_by(reader, branch, misere)).collect();
        let options = Self::new(reader, "option", self.about, &tracks, &Claim::any(moves?))?;
        let rest = match self.about {
            ValueKind::Outcomes if misere => {
                Claim::any(branches.map(|branch| branch.guard.clone()))
                    .keeping(|var| var < tracks.len())
            }
            ValueKind::Outcomes => Claim::Is(true),
            ValueKind::Nimbers => {
                let is_less = Claim::less(&Linear::var(LESSER), &Linear::var(VALUE));
                let is_missed = reader.is_nimber(LESSER)?.and(!options.of(&tracks, LESSER));
                reader.is_nimber(VALUE)?.and(!Claim::exists(vec![LESSER], is_less.and(is_missed)))
            }
        };
        Self::new(reader, "demanded", self.about, &tracks, &rest.and(!options.here()))
    }

    /// That the two disagree at the position in the first tracks.
    pub(super) fn differ(&self, other: &Self) -> Claim {
        Claim::exists(vec![VALUE], Claim::differ(self.here(), other.here()))
    }
}

/// That the xor of these is `total`, wherever `given` holds.
fn xor(reader: &Reader, nimbers: &[Var], given: Claim, total: Var) -> Result<Claim> {
    let scope = reader.scope(nimbers.iter().copied().map(Linear::var)).assuming(given);
    let xor = (0..nimbers.len()).map(Expr::Var).reduce(|a, b| Expr::binary(Binary::Xor, a, b));
    let term = scope.term(&xor.unwrap_or(Expr::Int(0)))?;
    let adds = some_value(&term, |xor| Claim::equal(xor, &Linear::var(total)));
    Ok(adds.keeping(|var| var == total || nimbers.contains(&var)))
}

fn with_value(about: ValueKind, tracks: &[Var], value: Var) -> Vec<Var> {
    tracks.iter().copied().chain((about == ValueKind::Nimbers).then_some(value)).collect()
}
