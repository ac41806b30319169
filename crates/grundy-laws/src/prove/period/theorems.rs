//! Theorems that carry a period from a first stretch of heaps to all of them.
//!
//! Each is an induction on the heap, for a lap `p` that the rules' modulus divides and a start
//! `n0` from which the table holds the heaps themselves.

use num_integer::Integer;

use super::tail::{Rest, Tail};
use crate::ValueKind;
use crate::period::{Cycle, Period};

/// Past this many heaps, no table could hold what a theorem asks for.
const FURTHEST: i128 = 1 << 40;
/// The longest lap for which Austin's hypotheses are tried.
const LONGEST_LAP: i128 = 1 << 22;

/// If the law is right for every heap below `reach`, it is right for all.
pub(super) struct Theorem {
    pub(super) method: &'static str,
    pub(super) reach: i128,
    /// Why the law then goes on.
    pub(super) step: String,
}

struct Claim<'a> {
    period: &'a Period,
    tail: &'a Tail,
    /// The first heap whose value the law gives.
    known_from: i128,
    start: i128,
    lap: i128,
    saltus: i128,
}

pub(super) fn theorem(
    period: &Period,
    cycle: &Cycle,
    about: ValueKind,
    tail: &Tail,
) -> Result<Theorem, String> {
    let saltus = period.saltus().ok_or("no theorem covers a saltus that differs by residue")?;
    if about == ValueKind::Outcomes && tail.leaves_sums() {
        return Err("moves leave sums, whose outcomes do not follow from their parts'".to_owned());
    }
    let length = cycle.length as i128;
    let lap = length.lcm(&tail.modulus);
    let known_from = tail.typed_from.max(cycle.low.into());
    let start = known_from.max(cycle.start().into());
    let saltus = i128::from(saltus) * (lap / length);
    let claim = Claim { period, tail, known_from, start, lap, saltus };
    let theorem = match saltus {
        0 => repeats(tail, start, lap),
        _ if tail.leaves_sums() => {
            claim.austin().ok_or("Austin's theorem does not cover this saltus")?
        }
        _ => claim.rises().ok_or("the moves reach heaps that the table lacks")?,
    };
    if theorem.reach > FURTHEST {
        return Err(format!("{} needs {} values", theorem.method, theorem.reach));
    }
    Ok(theorem)
}

/// From the first heap of the induction on, each move of `n + p` has a part of at least
/// `n0 + p`, and is a move of `n` once that part loses `p`; and the other way round.
pub(super) fn repeats(tail: &Tail, start: i128, lap: i128) -> Theorem {
    let first = tail.ways.iter().map(|way| match way.rest {
        Rest::Nothing => start,
        Rest::Heap => start + way.take,
        // The smaller heaps then include a whole lap.
        Rest::AnySmaller { least } => start.max(least) + lap + way.take,
        Rest::Split { heaps, least, large, gap } => {
            // Where the heaps must differ, it may be the smaller that loses a lap.
            let spare = if gap > 0 { lap + gap } else { 0 };
            heaps * start.max(least).max(large) + (heaps - 1) * lap + way.take + spare
        }
    });
    let first = first.fold(start.max(tail.threshold), i128::max);
    let heaps = tail.ways.iter().map(|way| way.rest.heaps()).max();
    let method = match heaps {
        Some(2) => "Guy and Smith's theorem",
        Some(3) => "Guy and Smith's theorem, for splits in three",
        _ => "the window argument",
    };
    let step = format!(
        "From n = {first} on, the moves of n + {lap} and of n match: the heaps that they leave \
         are the same, or differ by {lap} and are at least {start}. By induction both have \
         options of the same values, and so the same value."
    );
    Theorem { method, reach: first + lap, step }
}

impl Claim<'_> {
    fn value(&self, heap: i128) -> Option<i128> {
        self.period.value(&[i64::try_from(heap).ok()?]).map(i128::from)
    }

    /// For moves that leave one heap. Values up to `small` come from heaps so early that `n` and
    /// `n + p` reach them alike. Greater ones come only from laps, and move up with `n`.
    fn rises(&self) -> Option<Theorem> {
        let Self { tail, lap, saltus, .. } = *self;
        let mut start = self.start;
        for way in &tail.ways {
            let least = if let Rest::AnySmaller { least } = way.rest { Some(least) } else { None };
            for heap in way.fixed.iter().copied().chain(least) {
                start = start.max(Some(heap + 1).filter(|_| heap >= self.known_from)?);
            }
        }
        if start + lap - self.known_from > LONGEST_LAP << 4 {
            return None;
        }
        let mut early = (self.known_from..start + lap).map(|heap| self.value(heap));
        let small = early.try_fold(0, |most: i128, value| Some(most.max(value?)))? + saltus;
        let least = (start..start + lap).filter_map(|heap| self.value(heap)).min()?;
        let all_greater = start + ((small - least) / saltus + 1) * lap;
        let first = tail.threshold.max(all_greater + tail.most_taken());
        let step = format!(
            "From n = {first} on, an option of n worth at most {small} is an option of n + {lap} \
             too. Greater values lie only in the laps, where the options of n + {lap} are those of \
             n moved up by {lap}, and by induction worth {saltus} more. So the mex rises by {saltus}."
        );
        Some(Theorem { method: "the window argument, with a saltus", reach: first + lap, step })
    }

    /// Austin's Theorem 6.8 (Impartial and partisan games, 1976), for the first multiple of the lap
    /// that meets its hypotheses. It asks for 8 laps. With 16 the argument is short:
    ///
    /// Let h be a value divided by the saltus, a power of two. A lap adds 1 to it, so the h of a
    /// move's heaps add up to at most h(n) + 3. A move worth nearly g(n) therefore has no carries
    /// above the lowest two bits, and the higher bits can be changed at will by adding laps. That
    /// takes any such move to or from a heap with h below 16. Every lesser value is some g(i),
    /// which is the value of a move to i and two equal heaps.
    fn austin(&self) -> Option<Theorem> {
        let tail = self.tail;
        let is_hexadecimal = tail.ways.iter().all(|way| {
            let whole =
                matches!(way.rest, Rest::Heap | Rest::Split { least: 1, large: ..=1, gap: 0, .. });
            whole && way.fixed.is_empty()
        });
        if !is_hexadecimal
            || tail.modulus > 1
            || self.known_from > 1
            || self.saltus.count_ones() != 1
        {
            return None;
        }
        let start = self.start.max(1);
        let laps = (0..22).map(|doublings| (self.lap << doublings, self.saltus << doublings));
        let (lap, saltus) = laps
            .take_while(|&(lap, saltus)| start + lap.max(saltus) <= LONGEST_LAP)
            .filter(|&(lap, _)| lap >= tail.threshold.max(tail.most_taken() + 2))
            .find(|&(lap, saltus)| self.is_low(start, lap, saltus))?;
        self.reaches_small_values(start + 2 * lap, 2 * saltus).then(|| {
            let step = format!(
                "The saltus over {lap} heaps is {saltus}, a power of two. The heaps below {start} are \
                 worth less than that, and the next {lap} less than twice that. Each value below \
                 twice that is left by some move to three heaps, two of them equal, from every large \
                 heap. These are the hypotheses of Austin's theorem, so the law holds for all heaps."
            );
            Theorem { method: "Austin's theorem", reach: start + 16 * lap, step }
        })
    }

    fn is_low(&self, start: i128, lap: i128, saltus: i128) -> bool {
        let bound = |heap| if heap < start { saltus } else { 2 * saltus };
        (1..start + lap).all(|heap| self.value(heap).is_some_and(|value| value < bound(heap)))
    }

    /// Whether both odd and even heaps can leave each value below `values`, as one heap below
    /// `heaps` and two equal ones.
    fn reaches_small_values(&self, heaps: i128, values: i128) -> bool {
        let threes = self.tail.ways.iter().filter(|way| way.rest.heaps() == 3);
        let takes: Vec<bool> =
            [0, 1].map(|odd| threes.clone().any(|way| way.take % 2 == odd)).into();
        let mut parities = vec![[false; 2]; values as usize];
        for heap in 1..heaps {
            if let Some(seen) = self.value(heap).and_then(|value| parities.get_mut(value as usize))
            {
                seen[0] |= takes[heap as usize % 2];
                seen[1] |= takes[1 - heap as usize % 2];
            }
        }
        parities.iter().all(|&seen| seen == [true; 2])
    }
}
