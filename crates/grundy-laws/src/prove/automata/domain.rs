//! A set of positions that holds every start and that no move leaves.

use std::sync::Arc;

use grundy_automata::{Claim, Linear, Relation, Var};
use itertools::Itertools;
use num_traits::ToPrimitive;

use super::halt::{Halt, Result};
use super::reader::{NEXT, Reader};
use super::rules::{Branch, Rules, hold, tracks, vars};
use crate::expr::{Binary, Expr};

/// Play is followed for so many moves, in the hope that it reaches nothing new.
const ROUNDS: usize = 3;

#[derive(Debug)]
pub(super) struct Domain {
    pub(super) relation: Arc<Relation>,
    pub(super) origin: Origin,
}

#[derive(Debug)]
pub(super) enum Origin {
    /// The positions within so many moves of a start.
    Reached(usize),
    /// Those whose tracks pass these tests.
    Facts(Vec<Expr>),
}

impl Domain {
    /// Only [`Domain::leaks`] vouches for it.
    pub(super) fn propose(reader: &Reader, rules: &Rules) -> Result<Self> {
        let arity = rules.arity();
        refuse_negatives(reader, &rules.starts, &Claim::Is(true))?;
        let mut reached = image(&rules.starts, &Claim::Is(true));
        for round in 0..=ROUNDS {
            let relation = reader.decider.relation_over("domain", &next(arity), &reached)?;
            let domain = Self { relation, origin: Origin::Reached(round) };
            refuse_negatives(reader, &rules.moves, &domain.has_position())?;
            if !reader.decider.is_possible(&domain.leaks(
                reader,
                &rules.moves,
                &domain.has_position(),
            ))? {
                return Ok(domain);
            }
            reached = Claim::any([
                domain.relation.of(&next(arity)),
                image(&rules.moves, &domain.has_position()),
            ]);
        }
        let domain = Self::of_lasting_facts(reader, rules)?;
        refuse_negatives(reader, &rules.moves, &domain.has_position())?;
        Ok(domain)
    }

    /// That the position in the first tracks is in it.
    pub(super) fn has_position(&self) -> Claim {
        self.relation.of(&vars(self.relation.arity))
    }

    /// That a branch, taken where `from` holds, leaves a part outside it.
    pub(super) fn leaks(&self, reader: &Reader, branches: &[Branch], from: &Claim) -> Claim {
        some_part(branches, from, |part| {
            let (vars, bound) = reader.bind(part);
            let negatives = part.iter().map(|track| Claim::less(track, &Linear::default()));
            Claim::any(negatives.chain([bound.and(!self.relation.of(&vars))]))
        })
    }

    /// Houdini's method: drop simple facts until the rest hold at each start and survive each move.
    fn of_lasting_facts(reader: &Reader, rules: &Rules) -> Result<Self> {
        let holds = |fact: &Expr, at: &[Linear]| reader.scope(at.to_vec()).truth(fact);
        let lasting = |facts: &[Expr], branches: &[Branch], from: &Claim| -> Result<Vec<Expr>> {
            let mut kept = Vec::new();
            for fact in facts {
                let breaks =
                    |part: &[Linear]| holds(fact, part).map_or(Claim::Is(true), |holds| !holds);
                if !reader.decider.is_possible(&some_part(branches, from, breaks))? {
                    kept.push(fact.clone());
                }
            }
            Ok(kept)
        };
        let mut facts = lasting(&simple_facts(rules.arity()), &rules.starts, &Claim::Is(true))?;
        loop {
            let all: Vec<Claim> =
                facts.iter().map(|fact| holds(fact, &tracks(rules.arity()))).try_collect()?;
            let relation = reader.decider.relation("domain", rules.arity(), &Claim::all(all))?;
            let kept = lasting(&facts, &rules.moves, &relation.of(&vars(rules.arity())))?;
            if kept.len() == facts.len() {
                return Ok(Self { relation, origin: Origin::Facts(facts) });
            }
            facts = kept;
        }
    }
}

/// That a branch, taken where `from` holds, leaves a part that passes `test`.
pub(super) fn some_part(
    branches: &[Branch],
    from: &Claim,
    test: impl Fn(&[Linear]) -> Claim,
) -> Claim {
    let mut cases = Vec::new();
    for branch in branches {
        for (guard, part) in branch.guarded_parts() {
            let test = test(part);
            let ways = if let Claim::Any(ways) = test { ways } else { vec![test] };
            cases
                .extend(ways.into_iter().map(|way| Claim::all([from.clone(), guard.clone(), way])));
        }
    }
    Claim::any(cases)
}

/// The tracks of a second position.
pub(super) fn next(arity: usize) -> Vec<Var> {
    (NEXT..NEXT + arity).collect()
}

fn image(branches: &[Branch], from: &Claim) -> Claim {
    some_part(branches, from, |part| hold(NEXT, part))
}

fn refuse_negatives(reader: &Reader, branches: &[Branch], from: &Claim) -> Result<()> {
    let arity = branches
        .iter()
        .flat_map(Branch::guarded_parts)
        .map(|(_, part)| part.len())
        .max()
        .unwrap_or(0);
    for argument in 0..arity {
        let depth = |part: &[Linear]| {
            hold(NEXT, &[part[argument].negated()])
                .and(Claim::less(&part[argument], &Linear::default()))
        };
        if let Some(depth) = reader.decider.witness(&some_part(branches, from, depth), &[NEXT])? {
            return Err(Halt::Below { argument, by: depth[0].to_u64().unwrap_or(u64::MAX) });
        }
    }
    Ok(())
}

fn simple_facts(arity: usize) -> Vec<Expr> {
    let mut facts = Vec::new();
    for track in (0..arity).map(Expr::Var) {
        for bound in [1, 2].map(Expr::Int) {
            facts.push(Expr::binary(Binary::AtMost, bound.clone(), track.clone()));
            facts.push(Expr::binary(Binary::AtMost, track.clone(), bound));
        }
        let parity = Expr::binary(Binary::Mod, track.clone(), Expr::Int(2));
        facts.extend(
            [0, 1].map(|rest| Expr::binary(Binary::Equal, parity.clone(), Expr::Int(rest))),
        );
        for other in (0..arity).map(Expr::Var).filter(|other| *other != track) {
            facts.extend(
                [Binary::AtMost, Binary::Less]
                    .map(|op| Expr::binary(op, track.clone(), other.clone())),
            );
        }
    }
    facts
}
