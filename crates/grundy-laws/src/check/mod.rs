//! What can be said of a law past the values that were computed.
//!
//! A true law is the mex of itself at every position, so it is probed by that rule far away, and the
//! rules are watched there for branches that the checked positions never took. This can refute a
//! law or narrow its scope, and never proves it. The cost is a counted number of probes.

mod mex;
mod probes;

use grundy_core::{Budget, Fault, Result, Rng};
use itertools::Itertools;
use num_bigint::BigInt;

pub use self::mex::{MexTest, test_by_mex};
use self::probes::Probes;
use crate::{Domain, GameOracle, Law, Point};
use grundy_model::far::{Checked, Guard};

#[derive(Debug, Default)]
pub(crate) struct FarCheck {
    /// The law is not the mex of itself here, so it is wrong here or one move on.
    pub(crate) refuted_at: Option<Point<BigInt>>,
    pub(crate) guards: Vec<Guard>,
    pub(crate) fault: Option<Fault>,
}

/// It fails with the budget, since a probe that is cut short has not passed.
pub(crate) fn look_beyond(
    law: &Law,
    domain: &Domain,
    (checked, samples): (&Checked, &[Point<i64>]),
    oracle: &mut dyn GameOracle,
    budget: &Budget,
) -> Result<FarCheck> {
    let mut beyond = FarCheck::default();
    let (own, constants) = checked.ranges.split_at(checked.ranges.len() - domain.constants);
    let own = Checked { ranges: own.to_vec(), tuple: checked.tuple };
    let ends =
        [0, 1].map(|end| constants.iter().map(|&range| <[i64; 2]>::from(range)[end]).collect_vec());
    for constants in ends.into_iter().dedup() {
        let Some(mut rules) = oracle.rules(&constants, budget)? else { continue };
        let samples = samples.iter().map(|at| domain.position(at)).collect_vec();
        let doubts = rules.doubts(domain, &own, &samples)?;
        let witnesses = doubts.guards.iter().flat_map(|guard| guard.witnesses.iter().take(8));
        let suspects = witnesses.cloned().collect_vec();
        beyond.guards.extend(doubts.guards);
        beyond.fault = beyond.fault.or(doubts.fault.map(|(_, fault)| fault));

        let constants = constants.into_iter().map(BigInt::from).collect_vec();
        let (misere, random) = (oracle.is_misere(), Rng::with_seed(1));
        let mut probes = Probes {
            law,
            domain,
            constants: &constants,
            misere,
            rules: &mut *rules,
            random,
            budget,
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
