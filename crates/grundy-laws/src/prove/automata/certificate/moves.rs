//! The values and the winning moves of any position in the domain.

use std::sync::Arc;

use grundy_automata::{Linear, Relation, Var};
use grundy_core::Budget;
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};

use super::super::halt::Result;
use super::super::reader::{Reader, VALUE};
use super::super::rules::{Branch, hold, vars};
use super::Certificate;
use crate::ValueKind;

/// The parts of a sum, each as the arguments of `moves`.
type Sum = Vec<Vec<BigInt>>;

impl Certificate {
    /// What [`Certificate::value`] gives. It may know nimbers though the law does not.
    pub fn about(&self) -> ValueKind {
        self.values.about
    }

    /// At these arguments of `moves`. `None` outside the domain.
    pub fn value(&self, arguments: &[BigInt], budget: &Budget) -> Option<BigInt> {
        let reader = Reader::resuming(self.numeration(), self.fresh, budget);
        self.values.at(&reader, &self.tracks(&reader, arguments)?).ok()?.map(BigInt::from)
    }

    /// Up to `most` moves to sums that are worth `target`, and all if there are no more. `None`
    /// outside the domain, past the budget, and for an outcome other than P.
    pub fn moves_to(
        &self,
        arguments: &[BigInt],
        target: &BigUint,
        most: usize,
        budget: &Budget,
    ) -> Option<Vec<Sum>> {
        let reader = Reader::resuming(self.numeration(), self.fresh, budget);
        let mut given = self.tracks(&reader, arguments)?;
        if self.about() == ValueKind::Outcomes && *target != BigUint::ZERO {
            return None;
        }
        given.push(target.clone());
        let mut moves: Vec<Sum> = Vec::new();
        for (branch, known) in self.rules.moves.iter().zip(&self.finders) {
            if moves.len() == most {
                break;
            }
            let finder = match known.get() {
                Some(finder) => finder,
                None => {
                    let finder = self.finder(&reader, branch).ok()?;
                    known.get_or_init(|| finder)
                }
            };
            let found = finder
                .automaton
                .completions(&given, finder.arity, most, reader.decider.limits())
                .ok()?;
            if branch.is_abridged && !found.is_empty() {
                return None;
            }
            let sum = |tracks: &Vec<BigUint>| -> Sum {
                tracks[given.len()..]
                    .chunks(arguments.len())
                    .map(|part| self.rules.arguments(part))
                    .collect()
            };
            moves = moves.into_iter().chain(found.iter().map(sum)).unique().take(most).collect();
        }
        Some(moves)
    }

    /// Relates a position, a value, and the parts of a move that leaves that value.
    fn finder(&self, reader: &Reader, branch: &Branch) -> Result<Arc<Relation>> {
        let tracks: Vec<Linear> = branch.parts.concat();
        let own: Vec<Var> = tracks.iter().map(|_| reader.fresh()).collect();
        let leaves = hold(own.first().copied().unwrap_or(0), &tracks);
        let claim = self.values.left_by(reader, branch, self.misere)?.and(leaves);
        Ok(reader.decider.relation_over(
            "move",
            &[vars(self.rules.arity()), vec![VALUE], own].concat(),
            &claim,
        )?)
    }

    /// `None` outside the domain.
    fn tracks(&self, reader: &Reader, arguments: &[BigInt]) -> Option<Vec<BigUint>> {
        let track = |(argument, &offset): (&BigInt, &u64)| (argument + offset).to_biguint();
        let tracks: Vec<BigUint> =
            arguments.iter().zip(&self.rules.offsets).map(track).collect::<Option<_>>()?;
        let domain = &self.domain.relation;
        let limits = reader.decider.limits();
        let is_inside = arguments.len() == domain.arity
            && !domain.automaton.completions(&tracks, domain.arity, 1, limits).ok()?.is_empty();
        is_inside.then_some(tracks)
    }
}
