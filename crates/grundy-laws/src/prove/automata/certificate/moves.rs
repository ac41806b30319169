//! The values and the winning moves of any position in the domain.

use std::sync::Arc;

use grundy_automata::{Linear, Relation, Var};
use grundy_core::{Budget, Position};
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};

use super::super::halt::Result;
use super::super::reader::{Reader, VALUE};
use super::super::rules::{Branch, hold, vars};
use super::Certificate;
use crate::ValueKind;
use crate::prove::Strategy;

/// The parts of a sum, each as the arguments of `moves`.
type Sum = Vec<Vec<BigInt>>;

impl Strategy for Certificate {
    fn moves(
        &self,
        parts: &[Position],
        change: Option<&BigUint>,
        room: usize,
        budget: &Budget,
    ) -> Option<Vec<(usize, Vec<Position>)>> {
        if self.about() == ValueKind::Outcomes && (change.is_some() || parts.len() != 1) {
            return None;
        }
        let ints = |part: &Position| match part {
            Position::Tuple(items) => items.iter().map(Position::to_big).collect(),
            _ => Some(vec![part.to_big()?]),
        };
        let arguments: Vec<Vec<BigInt>> = parts.iter().map(ints).collect::<Option<_>>()?;
        let values = arguments.iter().map(|at| self.value(at, budget)?.to_biguint());
        let values: Vec<BigUint> = values.collect::<Option<_>>()?;
        let change = change
            .cloned()
            .unwrap_or_else(|| values.iter().fold(BigUint::ZERO, |all, one| all ^ one));
        let mut moves = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let position = |mut ints: Vec<BigInt>| match part {
                Position::Tuple(_) => Position::tuple(ints.into_iter().map(Position::from)),
                _ => ints.swap_remove(0).into(),
            };
            let sums = self.moves_to(
                &arguments[index],
                &(&values[index] ^ &change),
                room - moves.len(),
                budget,
            )?;
            moves.extend(
                sums.into_iter().map(|sum| (index, sum.into_iter().map(position).collect())),
            );
        }
        Some(moves)
    }

    fn export(&self, prover: &str) -> Option<Vec<(String, String)>> {
        (prover == "Walnut").then(|| self.walnut())
    }
}

impl Certificate {
    /// What [`Certificate::value`] gives. It may know nimbers though the law does not.
    fn about(&self) -> ValueKind {
        self.values.about
    }

    /// At these arguments of `moves`. `None` outside the domain.
    fn value(&self, arguments: &[BigInt], budget: &Budget) -> Option<BigInt> {
        let reader = Reader::resuming(self.numeration(), self.fresh, budget);
        self.values.at(&reader, &self.tracks(&reader, arguments)?).ok()?.map(BigInt::from)
    }

    /// Up to `most` moves to sums that are worth `target`, and all if there are no more. `None`
    /// outside the domain, past the budget, and for an outcome other than P.
    fn moves_to(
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
