//! Numbers that winning moves tend to take or to leave.

use std::cell::OnceCell;

use grundy_automata::Numeration;
use grundy_core::{Budget, Position};
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::{Values, bisect, ints};
use crate::expr::{Binary, Expr, Fold, Gather, factors};
use crate::{Form, Point};

/// Of a long tuple, only so many entries get the costlier landmarks.
const MOST_ENTRIES: usize = 6;
const MOST_DIVISORS: usize = 1 << 12;

pub(super) struct MoveCandidates {
    ints: Vec<BigInt>,
    target: BigInt,
    /// What a xor in the law may have to change by.
    changes: Vec<BigInt>,
    system: Numeration,
    formula: Option<(Expr, Point<BigInt>)>,
    values: OnceCell<Vec<BigInt>>,
}

impl MoveCandidates {
    pub(super) fn new(position: &Position, target: &BigInt, values: &Values) -> Self {
        let formula = values.law.and_then(bisect::expression).zip((values.point)(position));
        let ints = ints(std::slice::from_ref(position));
        let mut changes = changes(position, target, values, formula.as_ref());
        changes.insert(1, ints.iter().fold(target.clone(), |all, one| all ^ one));
        let system = match values.law.map(|law| &law.form) {
            Some(Form::Automaton(machine)) => machine.numeration().clone(),
            _ => Numeration::BINARY,
        };
        Self { ints, target: target.clone(), changes, system, formula, values: OnceCell::new() }
    }

    /// How far an entry, or a gap between two, must move to make each change.
    pub(super) fn steps(&self) -> impl Iterator<Item = BigUint> + Clone {
        let sorted = self.ints.iter().sorted().cloned().collect_vec();
        let gaps = [&self.ints, &sorted].into_iter().flat_map(|row| row.iter().tuple_windows());
        let gaps = gaps.map(|(a, b)| BigInt::from((a - b).into_parts().1));
        let sizes = self.ints.iter().cloned().chain(gaps).flat_map(|size| [&size - 1, size]);
        let step = |(size, change): (BigInt, &BigInt)| ((&size ^ change) - size).into_parts().1;
        sizes.cartesian_product(&self.changes).map(step).unique().collect_vec().into_iter()
    }

    /// What a counter, or an int of the position, may have to become.
    pub(super) fn values(&self, budget: &Budget) -> &[BigInt] {
        self.values.get_or_init(|| {
            let entries = || self.ints.iter().unique().take(MOST_ENTRIES);
            let largest =
                self.ints.iter().map(BigInt::magnitude).max().cloned().unwrap_or_default();
            let places = self.system.weights().take_while(|weight| *weight <= largest).take(256);
            let places = places.map(BigInt::from).collect_vec();
            let odd: BigInt = 2 * &self.target + 1;
            let mut round = Vec::new();
            for place in &places {
                round.extend([place.clone(), &self.target * place, &odd * place]);
            }
            for entry in entries() {
                let mut rest = entry.clone();
                for place in places.iter().rev() {
                    rest = rest.mod_floor(place);
                    round.extend([entry - &rest, entry - &rest - place, rest.clone()]);
                }
                round.push(entry / 2);
            }
            let mut all = self.preimages(budget);
            all.extend(
                round.iter().unique().flat_map(|round| (-2..=2).map(move |off| round + off)),
            );
            all.extend(entries().flat_map(divisors));
            all.extend(entries().flat_map(|entry| self.multiples(entry)));
            all
        })
    }

    fn preimages(&self, budget: &Budget) -> Vec<BigInt> {
        let is_recurrence =
            |(body, _): &&(Expr, _)| body.has(&|part| matches!(part, Expr::Recur(_)));
        let Some((body, at)) = self.formula.as_ref().filter(is_recurrence) else {
            return Vec::new();
        };
        let along = |axis| bisect::preimages(body, &at.ints, axis, &self.target, budget);
        (0..at.ints.len()).flat_map(along).collect()
    }

    /// Where `entry` is a whole number of laps of another int, plus the target.
    fn multiples(&self, entry: &BigInt) -> Vec<BigInt> {
        let laps = self.ints.iter().take(MOST_ENTRIES).flat_map(|other| [other.clone(), other + 1]);
        let back = |lap: BigInt| entry - (entry - &self.target).mod_floor(&lap);
        laps.filter(|lap| *lap > BigInt::ZERO).map(back).collect()
    }
}

/// What the value, or a xor in the law's formula at this point, may have to change by.
pub(super) fn changes(
    position: &Position,
    target: &BigInt,
    values: &Values,
    formula: Option<&(Expr, Point<BigInt>)>,
) -> Vec<BigInt> {
    let mut changes = vec![(values.value)(position).unwrap_or_default() ^ target];
    if let Some((body, at)) = formula {
        let is_xor = |part: &&Expr| match part {
            Expr::Fold(fold) => matches!(**fold, Fold::Reduce(Gather::Xor, _)),
            _ => matches!(part, Expr::Binary(Binary::Xor, ..)),
        };
        let xors = bisect::parts(body).into_iter().filter(is_xor);
        changes.extend(xors.filter_map(|part| part.value_with(&at.ints, at.sequences())));
    }
    changes
}

fn divisors(number: &BigInt) -> Vec<BigInt> {
    let mut all = vec![1_u128];
    for (prime, exponent) in number.to_u64().and_then(|n| factors(n.into())).unwrap_or_default() {
        let powers = (0..=exponent as u32).map(|exponent| prime.pow(exponent));
        all = powers.cartesian_product(all).map(|(a, b)| a * b).take(MOST_DIVISORS).collect();
    }
    all.into_iter().map(BigInt::from).collect()
}
