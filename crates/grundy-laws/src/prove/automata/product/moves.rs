//! One winning move in a sum of positions whose nimbers are products.

use grundy_automata::{Claim, Linear, Numeration, Var};
use grundy_core::{Budget, Position, Rng};
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::super::certificate::{arguments_of, position_like};
use super::super::reader::{NEXT, Reader};
use super::super::rules::vars;
use super::Product;
use super::inverse::{lowered, times};
use crate::prove::{Moves, Others, Strategy};

impl Strategy for Product {
    fn moves(
        &self,
        parts: &[Position],
        _: &[BigInt],
        change: Option<&BigUint>,
        _: usize,
        budget: &Budget,
    ) -> Option<Moves> {
        let reader = &Reader::resuming(&Numeration::BINARY, self.fresh, budget);
        let read = |part: &Position| {
            let tracks = self.frame.tracks(reader, &arguments_of(part)?)?;
            let factors = self.factors.iter().zip(&tracks).map(|(factor, track)| {
                factor.at(reader, std::slice::from_ref(track)).ok()??.to_u64()
            });
            let factors: Vec<u64> = factors.collect::<Option<_>>()?;
            Some((factors.iter().copied().fold(1, times), factors, tracks))
        };
        let read: Vec<_> = parts.iter().map(read).collect::<Option<_>>()?;
        let total = read.iter().fold(0, |total, (nimber, ..)| total ^ nimber);
        let change = change.map_or(Some(total), ToPrimitive::to_u64)?;
        let index = read.iter().position(|&(nimber, ..)| nimber ^ change < nimber)?;
        let (_, factors, tracks) = &read[index];
        let lower = lowered(factors, change, &mut Rng::with_seed(0))?;
        let given = tracks.iter().cloned().chain(lower.into_iter().map(BigUint::from));
        let sum = self.sum_left(reader, &given.collect_vec())?;
        let position =
            |tracks: Vec<_>| position_like(&parts[index], self.frame.rules.arguments(&tracks));
        let found = vec![(index, sum.into_iter().map(position).collect())];
        Some(Moves { found, others: Others::OutOfReach })
    }

    fn export(&self, _: &str) -> Option<Vec<(String, String)>> {
        None
    }
}

impl Product {
    /// The parts of a move, given the position's tracks and then each argument's a'.
    fn sum_left(&self, reader: &Reader, given: &[BigUint]) -> Option<Vec<Vec<BigUint>>> {
        let arity = self.factors.len();
        self.grids.iter().find_map(|grid| {
            let branch = Some(&self.frame.rules.moves[grid.branch]).filter(|b| !b.is_abridged)?;
            let lines = branch.parts.iter().flatten().unique().collect_vec();
            let own: Vec<Var> = lines.iter().map(|_| reader.fresh()).collect();
            let holds =
                own.iter().zip(&lines).map(|(&var, line)| Claim::equal(&Linear::var(var), line));
            let claim = grid.claim.clone().and(Claim::all(holds));
            let all = [vars(arity), (NEXT..NEXT + arity).collect(), own].concat();
            let finder = reader.decider.relation_over("move", &all, &claim).ok()?;
            let limits = reader.decider.limits();
            let found = finder.automaton.completions(given, all.len(), 1, limits).ok()?.pop()?;
            let value =
                |line| Some(found[given.len() + lines.iter().position(|&l| l == line)?].clone());
            branch.parts.iter().map(|part| part.iter().map(value).collect()).collect()
        })
    }
}
