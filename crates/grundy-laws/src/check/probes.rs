//! Far probes: at any position, a true law equals the mex of itself over the moves. They can only
//! refute.

use fastrand::Rng;
use grundy_core::{Budget, Error, Fault, Limit, Position, Result};
use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::Zero;
use rustc_hash::FxHashMap;

use crate::far::{Checked, Effort, Values, move_to, sample_moves};
use crate::{About, Domain, Law, Point, Readable};

const RANDOM_POINTS: usize = 160;
const MOVES: usize = 48;
const FARTHEST: i64 = 1_000_000_000_000_000_000;

pub(super) struct Probes<'a> {
    pub(super) law: &'a Law,
    pub(super) domain: &'a Domain,
    pub(super) constants: &'a [BigInt],
    pub(super) misere: bool,
    pub(super) rules: &'a mut Readable,
    pub(super) random: Rng,
    pub(super) budget: &'a Budget,
    /// The first that the rules raised.
    pub(super) fault: Option<Fault>,
}

impl Probes<'_> {
    /// A position where the law disagrees with itself, if one is found before the budget ends.
    pub(super) fn refute(
        &mut self,
        checked: &Checked,
        suspects: &[Position],
    ) -> Result<Option<Point<BigInt>>> {
        let suspects =
            suspects.iter().filter_map(|suspect| self.domain.point(suspect, self.constants));
        let mut points: Vec<Point<BigInt>> = suspects.collect();
        let mentioned = self.rules.far.constants();
        points.extend(self.long_tuples(&mentioned));
        let nearest = checked.ranges.iter().map(|&(_, high)| high).min().unwrap_or(0);
        for constant in mentioned.iter().filter(|&constant| *constant > nearest.into()).take(24) {
            for offset in [0, 1, -1, 2] {
                points.extend((0..2).map(|_| self.point(Some(&(constant + offset)), 62)));
            }
        }
        // Near points come first, as a slow rule may let only a few be tried.
        let least = nearest.max(1).ilog2();
        let bits = |index: usize| {
            (least + 1 + (index as u32 % 40) * 60_u32.saturating_sub(least) / 39).min(60)
        };
        points.extend((0..RANDOM_POINTS).map(|index| self.point(None, bits(index))));
        // To follow a winning move takes far longer, so that waits for the second pass.
        for (follows, at) in [false, true].into_iter().cartesian_product(&points) {
            match self.probe(at, follows).and_then(|found| self.budget.check().map(|()| found)) {
                Ok(None) => {}
                Err(Error::Fault(fault)) => drop(self.fault.get_or_insert(*fault)),
                Err(Error::Limit(limit)) if limit != Limit::Interrupted => break,
                found => return found,
            }
        }
        Ok(None)
    }

    /// Longer than any that was computed, but so nearly empty that all their moves can be listed.
    fn long_tuples(&mut self, constants: &[BigInt]) -> Vec<Point<BigInt>> {
        let Some(tuple) = self.domain.tuple().filter(|_| !self.domain.is_set) else {
            return Vec::new();
        };
        let named = constants
            .iter()
            .filter_map(|constant| usize::try_from(constant).ok())
            .filter(|c| (4..64).contains(c));
        let lengths =
            named.flat_map(|length| [length, length + 1, length + 3]).chain([9, 12, 17, 33]);
        let (low, mut points) = (self.domain.spans[tuple].low, Vec::new());
        for (length, turn) in lengths.cartesian_product(0..6) {
            let mut items = vec![low; length];
            for place in [length - 1, self.random.usize(..length), 0]
                .into_iter()
                .skip(turn % 2)
                .take(1 + turn / 2)
            {
                items[place] = low + self.random.i64(1..=3);
            }
            points.push(Point {
                items: items.into_iter().map(BigInt::from).collect(),
                ..self.point(None, 2)
            });
        }
        points
    }

    /// With numbers of up to `bits` bits, some of them round, equal or `special`.
    fn point(&mut self, special: Option<&BigInt>, bits: u32) -> Point<BigInt> {
        let (random, mut last) = (&mut self.random, None::<BigInt>);
        let mut number = |low: i64, high: Option<i64>, random: &mut Rng| {
            let fresh = random.i64(0..=FARTHEST.min(1 << bits));
            let zeros = random.u32(0..bits.max(1));
            let value: BigInt = match (high, special, &last, random.u8(..8)) {
                (Some(high), ..) => random.i64(low..=high).into(),
                (_, Some(special), None, _) | (_, Some(special), _, 0..4) => special.clone(),
                (_, _, Some(last), 0 | 4) => last + random.i64(-2..=2),
                (.., 1) => ((fresh >> zeros << zeros) + random.i64(-1..=1)).into(),
                (.., 2) => ((1 << (bits - 1)) + random.i64(-2..=2)).into(),
                (_, _, Some(_), 3 | 5) => (fresh >> zeros).into(),
                _ => fresh.into(),
            };
            last.insert(value.max(low.into())).clone()
        };
        let spans = self.domain.int_spans();
        let own = &spans[..spans.len() - self.constants.len()];
        let mut ints = vec![BigInt::ZERO; own.len()];
        let first = random.usize(0..own.len().max(1));
        for index in (0..own.len()).map(|step| (first + step) % own.len()) {
            ints[index] = number(own[index].low, own[index].high, random);
        }
        ints.extend_from_slice(self.constants);
        let mut items = Vec::new();
        if let Some(tuple) = self.domain.tuple() {
            items.extend(
                (0..random.usize(1..12))
                    .map(|_| number(self.domain.spans[tuple].low, None, random)),
            );
            if self.domain.is_set || random.bool() {
                items.sort();
                items.dedup_by(|a, b| self.domain.is_set && a == b);
            }
        }
        Point { ints, items }
    }

    /// The law's value, where it speaks of this very position.
    fn value(&mut self, position: &Position) -> Result<Option<BigInt>> {
        let Some(at) = self.domain.point(position, self.constants) else { return Ok(None) };
        let is_itself =
            self.rules.near.enter(position)?.is_some_and(|parts| parts == [position.clone()]);
        Ok(is_itself.then(|| self.law.exact_value(&at)).flatten())
    }

    fn probe(&mut self, at: &Point<BigInt>, follows: bool) -> Result<Option<Point<BigInt>>> {
        let position = self.domain.position(at);
        let Some(value) = self.value(&position)? else { return Ok(None) };
        let moves = sample_moves(&mut *self.rules.far, &position, &mut self.random, MOVES)?;
        let mut known = FxHashMap::default();
        for part in moves.moves.iter().flatten() {
            self.budget.check()?;
            known.insert(part, self.value(part)?);
        }
        let (law, misere) = (self.law, self.misere);
        let point = |position: &Position| self.domain.point(position, self.constants);
        let value_of = |position: &Position| known[position].clone();
        let values =
            Values { about: law.about, misere, value: &value_of, law: Some(law), point: &point };
        let worths: Vec<Option<BigInt>> = moves.moves.iter().map(|sum| values.worth(sum)).collect();
        let has = |worth: &BigInt| worths.iter().flatten().any(|other| other == worth);
        let is_whole = moves.complete && worths.iter().all(Option::is_some);
        let is_wrong = match self.law.about {
            About::Nimbers => {
                let mex = (0_u32..).map(BigInt::from).find(|worth| !has(worth));
                has(&value) || is_whole && mex.as_ref() != Some(&value) || value < BigInt::ZERO
            }
            About::Outcomes => {
                let wins = has(&BigInt::ZERO) || self.misere && moves.complete && worths.is_empty();
                if value.is_zero() { wins } else { is_whole && !wins }
            }
        };
        if is_wrong || !follows || value.is_zero() || moves.complete && moves.moves.len() < 2 {
            return Ok(is_wrong.then(|| at.clone()));
        }
        // P-positions are too rare to be met by chance, and say most.
        let by_law = |position: &Position| law.exact_value(&point(position)?);
        let wanted = (&BigInt::ZERO, &Values { value: &by_law, ..values });
        let found =
            move_to(&mut *self.rules.far, &position, wanted, (1, Effort::Glance), self.budget)?;
        match found.moves.iter().flatten().find_map(|part| self.domain.point(part, self.constants))
        {
            Some(next) => self.probe(&next, false),
            None => Ok(None),
        }
    }
}
