//! Testing `canonical` against the rules without it.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::{Auditor, MAX_FOLLOWED, Value, spread};
use crate::engine::Witness;
use crate::key::MORE;
use crate::{Error, Fault, Outcome, Part, Position, Result};

/// The steps charged for listing an option, and for finding a representative.
const STEPS_PER_CALL: i64 = 64;
/// The most options of one position that are listed.
const MAX_LISTED: usize = 1 << 14;
/// How many pairs of neighbours in a tuple are swapped, one at a time.
const MAX_SWAPS: usize = 4;

impl Auditor<'_> {
    /// Compares the values that search found before it used `canonical` with those that it has now.
    pub(super) fn test_witnesses(&mut self) -> Result<()> {
        while let Some(witness) = self.solver.engines[self.game].witnesses.first().cloned() {
            let spent = self.audit().spent;
            let tested = self.test_witness(&witness);
            if tested.as_ref().is_err_and(Error::is_pause) {
                self.audit().spent = spent;
                return tested;
            }
            let goes_on = tested.is_ok() && self.credit() > super::CREDIT_FOR_CANONICAL / 2;
            let witnesses = &mut self.solver.engines[self.game].witnesses;
            witnesses.drain(..if goes_on { 1 } else { witnesses.len() });
            tested?;
        }
        Ok(())
    }

    fn test_witness(&mut self, Witness { position, goal, value }: &Witness) -> Result<()> {
        let now = self.attempt(|this| this.solver.engines[this.game].solve(position, *goal))?;
        if now.flatten().is_some_and(|now| now != *value) {
            let at = position.brief();
            return Err(self.joins(format!("{at} has one value with it, and another without")));
        }
        self.test_canonical(position)
    }

    /// Tests `canonical` at a position, at its options, and at other positions that it stands for.
    pub(super) fn test_canonical_near(&mut self, position: &Position) -> Result<()> {
        let Some(options) = self.attempt(|this| this.list(position))? else { return Ok(()) };
        if options.len() == MAX_LISTED {
            return self.test_canonical_by_values(position, &options);
        }
        self.test_canonical(position)?;
        // Rules that keep their positions in order need not be right for any others.
        let others = if self.audit().has_joined { rearrangements(position) } else { Vec::new() };
        for other in others.iter().filter(|&other| other != position) {
            self.audit().spent += STEPS_PER_CALL;
            let image =
                self.attempt(|this| this.solver.rules(this.game).canonical(other.clone()))?;
            if image.as_ref() == Some(position) {
                self.test_canonical(other)?;
            }
        }
        let mut seen = FxHashSet::default();
        for index in spread(options.len() as u64).take(2 * MAX_FOLLOWED) {
            for part in options[index as usize].iter().filter(|&part| seen.insert(part)) {
                self.test_canonical(part)?;
            }
        }
        Ok(())
    }

    fn test_canonical(&mut self, position: &Position) -> Result<()> {
        self.audit().spent += STEPS_PER_CALL;
        if self.attempt(|this| this.moves_as_representative(position))? != Some(false) {
            return Ok(());
        }
        self.audit().is_suspicious = true;
        let Some(options) = self.attempt(|this| this.list(position))? else { return Ok(()) };
        self.test_canonical_by_values(position, &options)
    }

    fn test_canonical_by_values(
        &mut self,
        position: &Position,
        options: &[Vec<Position>],
    ) -> Result<()> {
        let obeys = self.attempt(|this| match options.len() {
            MAX_LISTED => this.differs_from_options(position, options),
            _ => this.obeys_mex(position, options),
        })?;
        if obeys != Some(false) {
            return Ok(());
        }
        let image = self.solver.rules(self.game).canonical(position.clone())?.brief();
        let at = position.brief();
        Err(self
            .joins(format!("it takes {at} to {image}, but the moves of {at} give another value")))
    }

    fn joins(&mut self, evidence: String) -> Error {
        let help = "return only a mirror image, whose moves mirror the position's; or remove \
                    `canonical`, to solve the game that `moves` defines";
        Error::from(Fault {
            message: "`canonical` joins positions of different values".into(),
            place: self.solver.rules(self.game).canonical_place(),
            notes: vec![evidence],
            help: Some(help.into()),
            ..Fault::default()
        })
    }

    fn list(&mut self, position: &Position) -> Result<Vec<Vec<Position>>> {
        let part = Part { game: self.game, position: position.clone() };
        let options = self.solver.options_within(&part, 0..MAX_LISTED)?;
        self.audit().spent += STEPS_PER_CALL * (1 + options.len().min(1 << 10) as i64);
        Ok(options)
    }

    /// Whether a position and its representative have the same options, up to `canonical`.
    fn moves_as_representative(&mut self, position: &Position) -> Result<bool> {
        let (engine, budget) = (&mut self.solver.engines[self.game], &self.solver.budget);
        let image = engine.game.representative(position.clone())?;
        if image == *position {
            return Ok(true);
        }
        self.solver.audits[self.game].has_joined = true;
        // A change of layout between the two makes their keys unlike.
        loop {
            let mut expand = |position| -> Result<_> {
                let (key, mut keys) = (engine.game.keys.key(position, budget)?, Vec::new());
                Ok(engine.expand(key, &mut keys)?.then(|| sums(&keys)))
            };
            if let (Some(own), Some(mirrored)) = (expand(position)?, expand(&image)?) {
                return Ok(own == mirrored);
            }
        }
    }

    /// The half of the mex rule that some of the options can test.
    fn differs_from_options(
        &mut self,
        position: &Position,
        some: &[Vec<Position>],
    ) -> Result<bool> {
        let own = self.value(std::slice::from_ref(position))?;
        if matches!(own, Value::Nimber(_) | Value::Outcome(Outcome::P)) {
            for option in some {
                if self.value(option)? == own {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

/// Options as keys, in a form that no order of listing affects.
fn sums(keys: &[u64]) -> BTreeSet<Vec<u64>> {
    let sorted = |sum: &[u64]| {
        let mut parts: Vec<_> = sum.iter().map(|key| key & !MORE).collect();
        parts.sort_unstable();
        parts
    };
    keys.split_inclusive(|key| key & MORE == 0).map(sorted).collect()
}

/// The same items or letters in a few other orders.
fn rearrangements(position: &Position) -> Vec<Position> {
    match position {
        Position::Str(text) => vec![text.chars().rev().collect::<String>().as_str().into()],
        Position::Tuple(items) => {
            let swapped = (1..items.len()).take(MAX_SWAPS).map(|index| {
                let mut items = items.to_vec();
                items.swap(index - 1, index);
                Position::tuple(items)
            });
            let reversed = (items.len() > 2).then(|| Position::tuple(items.iter().rev().cloned()));
            swapped.chain(reversed).collect()
        }
        _ => Vec::new(),
    }
}
