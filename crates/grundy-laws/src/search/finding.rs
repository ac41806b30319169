//! What a search ends with.

use grundy_core::{Fault, Position};
use num_bigint::BigInt;

use super::evidence::Evidence;
use crate::far::{Checked, Guard};
use crate::prove::Proof;
use crate::{Domain, Law, Point};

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
        /// While there is one, the law answers nothing past what was checked.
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
}

impl Finding {
    pub fn proof(&self) -> Option<&Proof> {
        match &self.standing {
            Standing::Proved(proof) => Some(proof),
            Standing::Checked { .. } => None,
        }
    }

    /// Whether it may answer past what was checked.
    pub fn may_answer(&self) -> bool {
        !matches!(&self.standing, Standing::Checked { guards, .. } if !guards.is_empty())
    }

    /// The value of a valid typed position, if the law speaks of it.
    pub fn value(&self, typed: &Position, constants: &[BigInt]) -> Option<BigInt> {
        let at = self
            .domain
            .point(typed, if constants.is_empty() { &self.constants } else { constants })?;
        let is_trusted = self.may_answer() || self.was_checked(&at);
        self.law.exact_value(&at).filter(|value| is_trusted && *value >= BigInt::ZERO)
    }

    fn was_checked(&self, at: &Point<BigInt>) -> bool {
        let mut ranges = self.checked.ranges.clone();
        let within = |n: &BigInt, (_, high): (i64, i64)| *n <= high.into();
        let are_items_in = self.checked.tuple.is_none_or(|(tuple, shortest, longest)| {
            let range = ranges.remove(tuple);
            (shortest..=longest).contains(&at.items.len())
                && at.items.iter().all(|n| within(n, range))
        });
        are_items_in && at.ints.iter().zip(ranges).all(|(n, range)| within(n, range))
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
        evidence.each(&mut |at, value| {
            facts.count += 1;
            facts.zeros += u64::from(value == 0);
            if value == 0 && facts.first_zeros.len() < ZEROS_LISTED {
                facts.first_zeros.push(at.clone());
            }
            if facts.largest.as_ref().is_none_or(|&(_, largest)| value > largest) {
                facts.largest = Some((at.clone(), value));
            }
        });
        facts
    }
}
