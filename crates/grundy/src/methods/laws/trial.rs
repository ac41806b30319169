//! Tests unproved laws at the very position asked, before they may give a conjecture.

use std::collections::HashSet;

use grundy_core::{Position as Inner, Work};
use grundy_laws::moves::rules_out;
use grundy_laws::{Law, test_by_mex};
use grundy_model::ValueKind;
use num_bigint::BigInt;

use super::values::{Term, Valuer};
use crate::types::conjecture::Trial;
use crate::{Error, Move, Result, Solution};

/// How many simple formulas' worth of moves are valued, shared among the parts.
const EFFORT: usize = 1 << 11;
/// In so many parts at most, grundy tries to show that a winning move is missing.
const PARTS_CHALLENGED: usize = 8;
/// What a winning move leaves is tested if it has fewer entries, and computed if that takes less work.
const LONGEST_REPLY: usize = 512;
const REPLY_WORK: Work = Work::millions(3);

pub(super) enum Ruling {
    Stands(Trial),
    /// This law fails at this part.
    Refuted(Box<Law>, Inner),
}

impl Valuer<'_> {
    /// A win rests on what its move leaves, so the laws are tested there too. That may be small
    /// enough to compute.
    pub(super) fn test_reply(&self, terms: &[Term], solution: &Solution) -> Result<Option<Ruling>> {
        let ([term], Some(left)) = (terms, solution.moves.first().and_then(Move::to)) else {
            return Ok(None);
        };
        let (game, _) = term.parts();
        let left =
            left.iter().map(|part| &part.0).filter(|part| part.entry_count() < LONGEST_REPLY);
        for part in left.take(PARTS_CHALLENGED) {
            let Some(said) = self.part(game, part) else { continue };
            let Some(finding) = said.laws.first().filter(|law| law.proof().is_none()) else {
                continue;
            };
            let computed = self.budget.within(REPLY_WORK, || self.computed(game, part));
            match computed.map(|(computed, _)| computed.value == said.value) {
                Ok(true) => {}
                Ok(false) => {
                    return Ok(Some(Ruling::Refuted(finding.law.clone().into(), part.clone())));
                }
                Err(_) => {
                    if let refuted @ Ruling::Refuted(..) =
                        self.test(&[Term::of_part(game, part)], None)?
                    {
                        return Ok(Some(refuted));
                    }
                }
            }
        }
        Ok(None)
    }

    /// Each part's value must meet the mex rule. `missing` is the value of a sum that is said to be
    /// won, if no winning move was found: the laws must then leave room for one.
    pub(super) fn test(&self, terms: &[Term], missing: Option<&BigInt>) -> Result<Ruling> {
        let mut trial = Trial { moves: 0, is_whole: true, lacks_move: missing.is_some() };
        let parts = terms.iter().filter(|term| term.game.listed().is_none()).map(Term::parts);
        let parts: Vec<_> =
            parts.flat_map(|(game, parts)| parts.iter().map(move |part| (game, part))).collect();
        let (budget, mut seen, mut challenged) = (self.budget, HashSet::new(), 0);
        for same_game in parts.chunk_by(|a, b| a.0.is(b.0)) {
            let game = same_game[0].0;
            let mut rules = game.far_rules(budget);
            for &(_, part) in
                same_game.iter().filter(|(_, part)| seen.insert((game.identity(), *part)))
            {
                let Some((worth, rules)) = self.part(game, part).zip(rules.as_deref_mut()) else {
                    trial.is_whole = false;
                    continue;
                };
                let Some(finding) = worth.laws.first().filter(|law| law.proof().is_none()) else {
                    continue;
                };
                let target = missing.map(|total| total ^ &worth.value).filter(|target| {
                    *target < worth.value
                        && (self.about == ValueKind::Nimbers || *target == BigInt::ZERO)
                });
                challenged += usize::from(target.is_some());
                let tested = self.with_values(game, &worth, |values| {
                    let mut test = test_by_mex(
                        rules,
                        part,
                        (&worth.value, values),
                        EFFORT / parts.len(),
                        budget,
                    )?;
                    if let Some(target) =
                        target.filter(|_| !test.is_failed && challenged <= PARTS_CHALLENGED)
                    {
                        test.is_failed = rules_out(rules, part, (&target, values), budget)?;
                    }
                    Ok(test)
                });
                match tested {
                    Ok(test) if test.is_failed => {
                        return Ok(Ruling::Refuted(finding.law.clone().into(), part.clone()));
                    }
                    Ok(test) => {
                        trial.moves += test.moves;
                        trial.is_whole &= test.is_whole;
                    }
                    // The rules stop short of this size, as the law's caveats say.
                    Err(grundy_core::Error::Fault(_)) => trial.is_whole = false,
                    Err(limit) => return Err(Error::from_rules(limit)),
                }
            }
        }
        Ok(Ruling::Stands(trial))
    }
}
