//! Builds a misère quotient, one atom at a time (Plambeck and Siegel, Misère quotients for
//! impartial games, 2008).
//!
//! Most atoms take an element that is already there as their image. For any other, a candidate is
//! guessed, its least wrong sum is found, and a finer candidate gets that sum right. The least wrong
//! sum rises in every round, but the rounds may never end. A round costs about the square of the
//! candidate's order.

mod refine;
mod states;
mod verify;

use grundy_core::{Budget, Result};

use self::refine::refined;
use self::verify::{Verifier, least_failure};
use crate::{Addition, Atom, Atoms, Quotient};

/// Atoms, the last first, so that sums compare in colex order.
type Sum = Vec<Atom>;

#[derive(Default)]
pub struct Builder {
    /// It is right for all sums of its atoms.
    quotient: Quotient,
    verifier: Option<Verifier>,
    /// For one atom more, with its least wrong sum.
    candidate: Option<(Quotient, Sum)>,
    growth: Vec<(Atom, usize)>,
}

impl Builder {
    /// Goes on from a quotient of the first atoms, which has grown so. `None` if it is wrong.
    pub fn resume(
        quotient: &Quotient,
        growth: Vec<(Atom, usize)>,
        atoms: &Atoms,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let quotient = quotient.reduced(budget)?;
        let is_right = crate::is_quotient(&quotient, atoms, budget)?;
        Ok(is_right.then(|| Builder { quotient, growth, ..Builder::default() }))
    }

    pub fn quotient(&self) -> &Quotient {
        &self.quotient
    }

    /// The atoms at which the order rose, with the new order.
    pub fn growth(&self) -> &[(Atom, usize)] {
        &self.growth
    }

    /// Gives back the memory of all but the quotient.
    pub fn rest(&mut self) {
        (self.verifier, self.candidate) = (None, None);
    }

    /// Goes back to the quotient of the first half of its atoms.
    pub fn halve(&mut self, budget: &Budget) -> Result<()> {
        let (actions, is_p, letters) = self.quotient.tables();
        let half = Quotient::from_tables(actions, is_p, &letters[..letters.len() / 2]);
        self.quotient = half.expect("they are its own tables").reduced(budget)?;
        self.growth.retain(|&(atom, _)| (atom as usize) < self.quotient.atom_count());
        self.rest();
        Ok(())
    }

    /// Takes in the next atom. After a pause, only the last round is done again.
    pub fn step(&mut self, atoms: &Atoms, budget: &Budget) -> Result<()> {
        let atom = self.quotient.atom_count() as Atom;
        if self.candidate.is_none() {
            let verifier = match &mut self.verifier {
                Some(verifier) => verifier,
                none => none.insert(Verifier::new(&self.quotient, atoms, budget)?),
            };
            if let Some(image) = verifier.admit(&self.quotient, atoms, budget)? {
                self.quotient.push(image);
                return Ok(());
            }
            let mut candidate = self.quotient.clone();
            candidate.push(0);
            (self.verifier, self.candidate) = (None, Some((candidate, vec![atom])));
        }
        while let Some((candidate, failure)) = &self.candidate {
            let finer = refined(candidate, failure, atoms, budget)?;
            match least_failure(&finer, atoms, budget)? {
                Some(failure) => self.candidate = Some((finer, failure)),
                None => {
                    self.growth.push((atom, finer.order()));
                    (self.quotient, self.candidate) = (finer, None);
                }
            }
        }
        Ok(())
    }
}
