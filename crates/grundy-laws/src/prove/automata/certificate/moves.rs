//! The values and the winning moves of any position in the domain.

use std::sync::Arc;

use grundy_automata::{Linear, Relation, Var};
use grundy_core::{Budget, Position};
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};

use super::super::halt::Result;
use super::super::reader::{FIRST_FRESH, Reader, VALUE};
use super::super::rules::{Branch, hold, vars};
use super::Certificate;
use crate::ValueKind;
use crate::prove::{Moves, Others, Strategy};

/// The parts of a sum, each as the arguments of `moves`.
type Sum = Vec<Vec<BigInt>>;

impl Strategy for Certificate {
    fn moves(
        &self,
        parts: &[Position],
        _: &[BigInt],
        change: Option<&BigUint>,
        room: usize,
        budget: &Budget,
    ) -> Option<Moves> {
        if self.about() == ValueKind::Outcomes && (change.is_some() || parts.len() != 1) {
            return None;
        }
        let arguments: Vec<Vec<BigInt>> = parts.iter().map(arguments_of).collect::<Option<_>>()?;
        let values = arguments.iter().map(|at| self.value(at, budget)?.to_biguint());
        let values: Vec<BigUint> = values.collect::<Option<_>>()?;
        let change = change
            .cloned()
            .unwrap_or_else(|| values.iter().fold(BigUint::ZERO, |all, one| all ^ one));
        let mut moves = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let position = |arguments| position_like(part, arguments);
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
        let others = if self.frame.rules.has_runs() { Others::OutOfReach } else { Others::None };
        Some(Moves { found: moves, others })
    }

    fn export(&self, prover: &str) -> Option<Vec<(String, String)>> {
        // Walnut knows no such system, and cannot count the parts of a run.
        let is_foreign = self.numeration().is_recurrence() || self.frame.rules.has_runs();
        (prover == "Walnut" && !is_foreign).then(|| self.walnut())
    }
}

impl Certificate {
    /// What [`Certificate::value`] gives. It may know nimbers though the law does not.
    fn about(&self) -> ValueKind {
        self.values.about
    }

    fn reader<'a>(&self, budget: &'a Budget) -> Reader<'a> {
        Reader::resuming(self.numeration(), self.fresh, budget).with(self.scale)
    }

    /// At these arguments of `moves`. `None` outside the domain.
    fn value(&self, arguments: &[BigInt], budget: &Budget) -> Option<BigInt> {
        let reader = self.reader(budget);
        self.values.at(&reader, &self.frame.tracks(&reader, arguments)?).ok()?.map(BigInt::from)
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
        let reader = self.reader(budget);
        let mut given = self.frame.tracks(&reader, arguments)?;
        if self.about() == ValueKind::Outcomes && *target != BigUint::ZERO {
            return None;
        }
        given.push(self.scale.track(target)?);
        let mut moves: Vec<Sum> = Vec::new();
        for (branch, known) in self.frame.rules.moves.iter().zip(&self.finders) {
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
            if (branch.is_abridged || branch.is_doubtful) && !found.is_empty() {
                return None;
            }
            let sum = |found: &Vec<BigUint>| -> Option<Sum> {
                let (parts, own) =
                    found[given.len()..].split_at(branch.parts.len() * arguments.len());
                let mut parts = parts.chunks(arguments.len()).map(<[_]>::to_vec).collect_vec();
                let vars = [vars(arguments.len()), own_vars(branch)].concat();
                for run in &branch.runs {
                    parts.extend(run.parts(
                        &reader,
                        &vars,
                        &[&found[..arguments.len()], own].concat(),
                    )?);
                }
                Some(parts.iter().map(|part| self.frame.rules.arguments(part)).collect())
            };
            moves =
                moves.into_iter().chain(found.iter().filter_map(sum)).unique().take(most).collect();
        }
        Some(moves)
    }

    /// Relates a position, a value, the fixed parts of a move that leaves that value, and its
    /// [`own_vars`].
    fn finder(&self, reader: &Reader, branch: &Branch) -> Result<Arc<Relation>> {
        let tracks: Vec<Linear> = branch.parts.concat();
        let own: Vec<Var> = tracks.iter().map(|_| reader.fresh()).collect();
        let leaves = hold(own.first().copied().unwrap_or(0), &tracks);
        let claim = self.values.left_by(reader, branch, self.misere)?.and(leaves);
        Ok(reader.decider.relation_over(
            "move",
            &[vars(self.frame.rules.arity()), vec![VALUE], own, own_vars(branch)].concat(),
            &claim,
        )?)
    }
}

/// Those that say which parts its runs have.
fn own_vars(branch: &Branch) -> Vec<Var> {
    let is_needed = |&var: &Var| var >= FIRST_FRESH && !branch.runs.is_empty();
    branch.guard.free_vars().into_iter().filter(is_needed).collect()
}

pub(in crate::prove) fn arguments_of(part: &Position) -> Option<Vec<BigInt>> {
    match part {
        Position::Tuple(items) => items.iter().map(Position::to_big).collect(),
        _ => Some(vec![part.to_big()?]),
    }
}

pub(in crate::prove) fn position_like(part: &Position, mut arguments: Vec<BigInt>) -> Position {
    match part {
        Position::Tuple(_) => Position::tuple(arguments.into_iter().map(Position::from)),
        _ => arguments.swap_remove(0).into(),
    }
}
