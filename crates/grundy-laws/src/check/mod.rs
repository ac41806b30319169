//! What can be said of a law past the values that were computed.

mod probes;

use std::time::Duration;

use grundy_core::{Error, Fault, Limit, Result};
use itertools::Itertools;
use num_bigint::BigInt;

use self::probes::Probes;
use crate::far::{Checked, Guard};
use crate::{Domain, Law, Point, Subject};

/// For finding the guards, and again for the probes.
const PATIENCE: Duration = Duration::from_millis(120);
const GUARD_PATIENCE: Duration = Duration::from_secs(3);

#[derive(Debug, Default)]
pub(crate) struct Beyond {
    /// The law is not the mex of itself here, so it is wrong here or one move on.
    pub(crate) refuted_at: Option<Point<BigInt>>,
    pub(crate) guards: Vec<Guard>,
    pub(crate) fault: Option<Fault>,
}

pub(crate) fn look_beyond(
    law: &Law,
    domain: &Domain,
    (checked, samples): (&Checked, &[Point<i64>]),
    subject: &mut dyn Subject,
) -> Result<Beyond> {
    let mut beyond = Beyond::default();
    let (own, constants) = checked.ranges.split_at(checked.ranges.len() - domain.constants);
    let own = Checked { ranges: own.to_vec(), tuple: checked.tuple };
    let ends =
        [0, 1].map(|end| constants.iter().map(|&range| <[i64; 2]>::from(range)[end]).collect_vec());
    for constants in ends.into_iter().dedup() {
        let budget = subject.budget(GUARD_PATIENCE);
        let Some(mut rules) = subject.rules(&constants, &budget)? else { continue };
        let samples = samples.iter().map(|at| domain.position(at)).collect_vec();
        let doubts = rules.far.doubts(domain, &own, &samples)?;
        let witnesses = doubts.guards.iter().flat_map(|guard| guard.witnesses.iter().take(8));
        let suspects = witnesses.cloned().collect_vec();
        beyond.guards.extend(doubts.guards);
        beyond.fault = beyond.fault.or(doubts.fault.map(|(_, fault)| fault));

        let budget = subject.budget(PATIENCE);
        let mut rules = match subject.rules(&constants, &budget) {
            Ok(Some(rules)) => rules,
            Err(error @ Error::Limit(Limit::Interrupted)) => return Err(error),
            // Slow to load, so those that are at hand go on with the time that they have.
            _ => rules,
        };
        let constants = constants.into_iter().map(BigInt::from).collect_vec();
        let (misere, random) = (subject.is_misere(), fastrand::Rng::with_seed(1));
        let mut probes = Probes {
            law,
            domain,
            constants: &constants,
            misere,
            rules: &mut rules,
            random,
            budget: &budget,
            fault: None,
        };
        beyond.refuted_at = probes.refute(&own, &suspects)?;
        beyond.fault = beyond.fault.or(probes.fault);
        if beyond.refuted_at.is_some() {
            break;
        }
    }
    Ok(beyond)
}
