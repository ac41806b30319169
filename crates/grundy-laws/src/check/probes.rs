//! Far probes: at any position, a true law equals the mex of itself over the moves. They can only
//! refute.

use grundy_core::{Budget, Error, Fault, Position, Result, Rng};
use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};
use rustc_hash::FxHashMap;

use super::mex;
use crate::moves::{Effort, Values, move_to, rules_out, sample_moves};
use crate::{Argument, Domain, Form, Law, Point, Span};
use grundy_model::far::{Checked, FarRules};

const RANDOM_POINTS: usize = 160;
const MOVES: usize = 48;
const FARTHEST: i64 = 1_000_000_000_000_000_000;
/// The effort of valuing one move, past which a point is left out; and that of all the probes.
const EFFORT_A_MOVE: u32 = 1 << 8;
const EFFORT_IN_ALL: usize = 1 << 16;
/// At so many claimed wins a winning move is followed, and at so many of the farthest where none
/// was found, grundy tries to show that there is none.
const WINS_FOLLOWED: usize = 24;
const WINS_CHALLENGED: usize = 3;

pub(super) struct Probes<'a> {
    pub(super) law: &'a Law,
    pub(super) domain: &'a Domain,
    pub(super) constants: &'a [BigInt],
    pub(super) misere: bool,
    pub(super) rules: &'a mut dyn FarRules,
    pub(super) random: Rng,
    pub(super) budget: &'a Budget,
    /// The first that the rules raised.
    pub(super) fault: Option<Fault>,
}

/// A recurrence may be quick at a point, and take millions of calls at each of its options.
fn cheap_value(law: &Law, at: &Point<BigInt>) -> Option<BigInt> {
    law.effort(at, 4 * EFFORT_A_MOVE).and_then(|_| law.exact_value(at))
}

impl Probes<'_> {
    /// A position where the law disagrees with itself, if one is found.
    pub(super) fn refute(
        &mut self,
        checked: &Checked,
        suspects: &[Position],
    ) -> Result<Option<Point<BigInt>>> {
        let suspects =
            suspects.iter().filter_map(|suspect| self.domain.point(suspect, self.constants));
        let mut points: Vec<Point<BigInt>> = suspects.collect();
        let mentioned = self.rules.constants();
        points.extend(self.long_tuples(&mentioned));
        let nearest = checked.ranges.iter().map(|&(_, high)| high).min().unwrap_or(0);
        for constant in mentioned.iter().filter(|&constant| *constant > nearest.into()).take(24) {
            for offset in [0, 1, -1, 2] {
                points.extend((0..2).map(|_| self.point(Some(&(constant + offset)), 62)));
            }
        }
        // Near points come first, as a costly law may let only a few be tried.
        let least = nearest.max(1).ilog2();
        let bits = |index: usize| {
            (least + 1 + (index as u32 % 40) * 60_u32.saturating_sub(least) / 39).min(60)
        };
        points.extend((0..RANDOM_POINTS).map(|index| self.point(None, bits(index))));
        let failure = self.first_failure(&points)?;
        failure.map(|at| self.nearer(at, checked)).transpose()
    }

    fn first_failure(&mut self, points: &[Point<BigInt>]) -> Result<Option<Point<BigInt>>> {
        let (mut spent, mut wins) = (0, Vec::new());
        for at in points {
            let Some(effort) = self.law.effort(at, EFFORT_A_MOVE) else { continue };
            let Some((value, test)) = self.noting_faults(|own| own.probe(at))? else { continue };
            if test.is_failed {
                return Ok(Some(at.clone()));
            }
            wins.extend(
                (!value.is_zero() && test.moves > usize::from(test.is_whole)).then_some(at),
            );
            spent += effort as usize * (1 + test.moves);
            if spent > EFFORT_IN_ALL {
                break;
            }
        }
        wins.sort_by_key(|at| std::cmp::Reverse(at.ints.iter().chain(at.entries()).max()));
        let mut challenged = 0;
        for &at in wins.iter().step_by(wins.len() / WINS_FOLLOWED + 1) {
            // P-positions are too rare to be met by chance, and say most.
            let failure = match self.noting_faults(|own| own.winning_move(at))? {
                Some(next) => (self.fails_mex(&next)? || self.has_a_reply(&next)?).then_some(next),
                None => {
                    challenged += 1;
                    (challenged <= WINS_CHALLENGED && self.lacks_a_win(at)?).then(|| at.clone())
                }
            };
            if failure.is_some() {
                return Ok(failure);
            }
        }
        Ok(None)
    }

    /// For a law of one int, a failure next to a position that passes, by bisection.
    fn nearer(&mut self, mut at: Point<BigInt>, checked: &Checked) -> Result<Point<BigInt>> {
        let (&[(_, high)], None) = (&checked.ranges[..], checked.tuple) else { return Ok(at) };
        let (mut passed, is_by_mex) = (BigInt::from(high), self.fails_mex(&at)?);
        while &at.ints[0] - &passed > 1.into() {
            let mut middle = at.clone();
            middle.ints[0] = (&passed + &at.ints[0]) >> 1;
            if self.fails_mex(&middle)? || !is_by_mex && self.lacks_a_win(&middle)? {
                at = middle;
            } else {
                passed = middle.ints.swap_remove(0);
            }
        }
        Ok(at)
    }

    fn noting_faults<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let found = match work(self) {
            Err(Error::Fault(fault)) => {
                self.fault.get_or_insert(*fault);
                None
            }
            found => found?,
        };
        self.budget.check().map(|()| found)
    }

    /// Longer than any that was computed, but so nearly empty that all their moves can be listed.
    fn long_tuples(&mut self, constants: &[BigInt]) -> Vec<Point<BigInt>> {
        let Some(tuple) = self.domain.tuple().filter(|_| !self.domain.is_set()) else {
            return Vec::new();
        };
        let named = constants
            .iter()
            .filter_map(|constant| usize::try_from(constant).ok())
            .filter(|c| (4..64).contains(c));
        let lengths =
            named.flat_map(|length| [length, length + 1, length + 3]).chain([9, 12, 17, 33]);
        let (spans, mut points) = (&self.domain.spans, Vec::new());
        for (length, raised) in lengths.cartesian_product([1, 1, 2, 2, 3, 3]) {
            let random = &mut self.random.fork();
            points.push(self.drawn(length, &mut |index| {
                let is_raised = index != tuple || random.usize(..length) < raised;
                let Span { low, high } = spans[index];
                (low + i64::from(is_raised) * random.i64(1..=3)).min(high.unwrap_or(i64::MAX))
            }));
        }
        points
    }

    fn drawn(&mut self, size: usize, number: &mut dyn FnMut(usize) -> i64) -> Point<BigInt> {
        let own = &self.domain.arguments[..self.domain.arguments.len() - self.constants.len()];
        let mut at = Argument::draw(own, size, &mut self.random, number).widen();
        at.ints.extend_from_slice(self.constants);
        at
    }

    /// With numbers of up to `bits` bits, some of them round, equal or `special`.
    fn point(&mut self, special: Option<&BigInt>, bits: u32) -> Point<BigInt> {
        let (random, mut last) = (&mut self.random.fork(), None::<BigInt>);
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
        let spans = &self.domain.spans;
        if self.domain.tuple().is_some() {
            let size = random.usize(1..if self.domain.is_flat() { 12 } else { 32 });
            return self.drawn(size, &mut |index| {
                number(spans[index].low, spans[index].high, random).to_i64().unwrap_or(FARTHEST)
            });
        }
        let own = &spans[..spans.len() - self.constants.len()];
        let mut ints = vec![BigInt::ZERO; own.len()];
        let first = random.usize(0..own.len().max(1));
        for index in (0..own.len()).map(|step| (first + step) % own.len()) {
            ints[index] = number(own[index].low, own[index].high, random);
        }
        ints.extend_from_slice(self.constants);
        Point::of_ints(ints)
    }

    /// The law's value, where it speaks of this very position.
    fn value(&mut self, position: &Position) -> Result<Option<BigInt>> {
        let Some(at) = self.domain.point(position, self.constants) else { return Ok(None) };
        Ok(self.rules.enters_as_typed(position)?.then(|| cheap_value(self.law, &at)).flatten())
    }

    /// The law's value at a point, and how that fares among a sample of its moves.
    fn probe(&mut self, at: &Point<BigInt>) -> Result<Option<(BigInt, mex::MexTest)>> {
        let position = self.domain.position(at);
        let Some(value) = self.value(&position)? else { return Ok(None) };
        let moves = sample_moves(self.rules, &position, &mut self.random, MOVES)?;
        let mut known = FxHashMap::default();
        for part in moves.moves.iter().flatten() {
            self.budget.check()?;
            known.insert(part, self.value(part)?);
        }
        let (value_of, budget) = (|part: &Position| known[part].clone(), self.budget);
        let test = self.by_law(|_, values| {
            mex::among(&moves, &value, &Values { value: &value_of, ..*values }, budget)
        })?;
        Ok(Some((value, test)))
    }

    fn fails_mex(&mut self, at: &Point<BigInt>) -> Result<bool> {
        Ok(self.noting_faults(|own| own.probe(at))?.is_some_and(|(_, test)| test.is_failed))
    }

    /// A part that a winning move leaves.
    fn winning_move(&mut self, at: &Point<BigInt>) -> Result<Option<Point<BigInt>>> {
        let (position, budget) = (self.domain.position(at), self.budget);
        self.by_law(|rules, values| {
            let wanted = (&BigInt::ZERO, values);
            let found = move_to(rules, &position, wanted, (1, Effort::Glance), budget)?;
            Ok(found.moves.iter().flatten().find_map(values.point))
        })
    }

    /// Whether a law of digits claims a loss both here and one move on. Its P-positions are so sparse
    /// that no sample would show this, and so few may have been computed that it must be sought.
    fn has_a_reply(&mut self, at: &Point<BigInt>) -> Result<bool> {
        if !matches!(self.law.form, Form::Numeral(_)) {
            return Ok(false);
        }
        let (position, budget) = (self.domain.position(at), self.budget);
        let has = self.noting_faults(|own| {
            let replies = own.by_law(|rules, values| {
                move_to(rules, &position, (&BigInt::ZERO, values), (1, Effort::Glance), budget)
            })?;
            let Some([reply]) = replies.moves.first().map(Vec::as_slice) else { return Ok(None) };
            Ok(Some(
                [own.value(&position)?, own.value(reply)?]
                    == [Some(BigInt::ZERO), Some(BigInt::ZERO)],
            ))
        })?;
        Ok(has == Some(true))
    }

    /// Whether the law claims a win here, and leaves no option that could be a loss.
    fn lacks_a_win(&mut self, at: &Point<BigInt>) -> Result<bool> {
        let (position, budget) = (self.domain.position(at), self.budget);
        let lacks = self.noting_faults(|own| {
            if own.value(&position)?.is_none_or(|value| value.is_zero()) {
                return Ok(None);
            }
            own.by_law(|rules, values| rules_out(rules, &position, (&BigInt::ZERO, values), budget))
                .map(Some)
        })?;
        Ok(lacks == Some(true))
    }

    fn by_law<T>(&mut self, work: impl FnOnce(&mut dyn FarRules, &Values) -> T) -> T {
        let (law, misere) = (self.law, self.misere);
        let point = |position: &Position| self.domain.point(position, self.constants);
        let value = |position: &Position| cheap_value(law, &point(position)?);
        work(
            self.rules,
            &Values { about: law.about, misere, value: &value, law: Some(law), point: &point },
        )
    }
}
