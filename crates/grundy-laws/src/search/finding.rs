//! What a search ends with.

use grundy_core::{Fault, Position};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::evidence::Evidence;
use crate::prove::Proof;

use crate::{Domain, Law, Point, Scope, Span};
use grundy_induction::arrays::Extent;
use grundy_model::far::{Checked, Doubt, Guard};

/// The best guess is told if it costs no more, and held at so many positions for each unit of its cost.
const LONGEST_GUESS: usize = 24;
const HELD_A_NODE: usize = 4;
const PAST_A_FIXED: i64 = 4;
const ZEROS_LISTED: usize = 16;

/// A law that has passed the checker.
#[derive(Clone, Debug)]
pub struct Finding {
    pub law: Law,
    pub domain: Domain,
    pub checked: Checked,
    pub standing: Standing,
    /// The values of the domain's constants, where it has been loaded for one choice of them.
    pub constants: Vec<BigInt>,
}

#[derive(Clone, Debug)]
pub enum Standing {
    Proved(Proof),
    Checked {
        why_unproved: String,
        /// They narrow the law's scope.
        guards: Vec<Guard>,
        /// The rules raise this somewhere past what was checked.
        fault: Option<Fault>,
    },
}

/// What is known where there is no law.
#[derive(Clone, Debug)]
pub struct Facts {
    pub computed: Checked,
    pub count: u64,
    pub finders: Vec<&'static str>,
    /// The first position with the largest value.
    pub largest: Option<(Point<i64>, u32)>,
    pub first_zeros: Vec<Point<i64>>,
    pub zeros: u64,
    pub best_miss: Option<Miss>,
    pub fault: Option<Fault>,
}

/// A law that fitted, and where it broke.
#[derive(Clone, Debug)]
pub struct Miss {
    pub law: Law,
    pub at: Point<BigInt>,
    /// It holds at every smaller position. Otherwise it is known only to break here or before.
    pub is_first: bool,
}

impl Finding {
    pub fn proof(&self) -> Option<&Proof> {
        match &self.standing {
            Standing::Proved(proof) => Some(proof),
            Standing::Checked { .. } => None,
        }
    }

    pub fn guards(&self) -> &[Guard] {
        match &self.standing {
            Standing::Proved(_) => &[],
            Standing::Checked { guards, .. } => guards,
        }
    }

    /// Whether it speaks of larger ints than were checked.
    pub fn goes_further(&self) -> bool {
        self.guards().iter().all(|guard| guard.doubt == Doubt::Length) && !self.is_outsized()
    }

    /// Whether it is unproved, and was not checked well past an argument that it holds fixed. Such an
    /// argument is as a number that the rules name.
    pub fn is_outsized(&self) -> bool {
        let axes = || self.domain.spans.iter().zip(&self.checked.ranges);
        let fixed =
            axes().filter(|(span, _)| span.high == Some(span.low)).map(|(span, _)| span.low).max();
        let reached =
            axes().filter(|(span, _)| span.high.is_none()).map(|(_, &(_, high))| high).min();
        self.proof().is_none()
            && self.domain.tuple().is_none()
            && self.domain.constants == 0
            && fixed.zip(reached).is_some_and(|(fixed, reached)| fixed > reached / PAST_A_FIXED)
    }

    pub fn scope(&self) -> Scope {
        let own = self.domain.spans.len() - self.domain.constants;
        let span = |(index, (span, &(_, checked))): (usize, (&Span, &(i64, i64)))| {
            let high = match span.high {
                _ if !self.goes_further() => Some(checked),
                _ if self.extent() == Extent::BareTrees => Some(span.low.saturating_sub(1)),
                Some(high) if index >= own && !Span::are_few(span.low, high) => None,
                high => high,
            };
            Span { high: high.into_iter().chain(self.limit(index)).min(), ..*span }
        };
        let checked = self.checked.tuple.filter(|_| !self.guards().is_empty());
        let checked = checked.map(|(_, shortest, longest)| shortest..=longest);
        Scope {
            spans: self
                .domain
                .spans
                .iter()
                .zip(&self.checked.ranges)
                .enumerate()
                .map(span)
                .collect(),
            lengths: checked.or((self.extent() == Extent::NotEmpty).then_some(1..=usize::MAX)),
        }
    }

    pub fn speaks_of(&self, typed: &Position) -> bool {
        self.point(typed, &[]).is_some()
    }

    /// The value of a valid typed position, if the law speaks of it.
    pub fn value(&self, typed: &Position, constants: &[BigInt]) -> Option<BigInt> {
        // Sums of very many heaps, and very long tuples, must not wait for big integers.
        let small = (!self.is_narrowed())
            .then(|| self.law.value::<i64>(&self.domain.point_of(typed, &[])?));
        let value = small
            .flatten()
            .map(BigInt::from)
            .or_else(|| self.law.exact_value(&self.point(typed, constants)?));
        value.filter(|value| *value >= BigInt::ZERO)
    }

    fn point(&self, typed: &Position, constants: &[BigInt]) -> Option<Point<BigInt>> {
        let at = self
            .domain
            .point(typed, if constants.is_empty() { &self.constants } else { constants })?;
        (!self.is_narrowed() || self.scope().holds(&self.domain.arguments, &at)).then_some(at)
    }

    fn extent(&self) -> Extent {
        self.proof().map_or(Extent::All, |proof| proof.extent)
    }

    fn limit(&self, index: usize) -> Option<i64> {
        self.proof()?.limit(index)
    }

    /// Whether its scope may be less than its domain.
    fn is_narrowed(&self) -> bool {
        self.domain.constants > 0
            || !self.guards().is_empty()
            || self.is_outsized()
            || self.extent() != Extent::All
            || (0..self.domain.spans.len()).any(|index| self.limit(index).is_some())
    }
}

impl Facts {
    pub(super) fn of(
        evidence: &dyn Evidence,
        finders: Vec<&'static str>,
        best_miss: Option<Miss>,
    ) -> Self {
        let (computed, fault) = (evidence.checked(), evidence.fault().cloned());
        let mut facts = Self {
            computed,
            count: 0,
            finders,
            largest: None,
            first_zeros: Vec::new(),
            zeros: 0,
            best_miss,
            fault,
        };
        let (bound, mut held) = (facts.best_miss.as_ref().map(|miss| miss.size().to_i128()), 0);
        evidence.each(&mut |at, value| {
            let size = at.ints.iter().chain(at.entries()).map(|&int| i128::from(int)).sum();
            held += usize::from(bound.flatten().is_none_or(|bound| bound > size));
            facts.count += 1;
            facts.zeros += u64::from(value == 0);
            if value == 0 && facts.first_zeros.len() < ZEROS_LISTED {
                facts.first_zeros.push(at.clone());
            }
            if facts.largest.as_ref().is_none_or(|&(_, largest)| value > largest) {
                facts.largest = Some((at.clone(), value));
            }
        });
        // A long law that soon broke is noise.
        facts.best_miss.take_if(|miss| {
            miss.law.cost() > LONGEST_GUESS || held < HELD_A_NODE * miss.law.cost()
        });
        facts
    }
}
