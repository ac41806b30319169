//! Finds the sums that a candidate gets wrong: a P sum with a move to P, or an N sum with none.

use fixedbitset::FixedBitSet;
use grundy_core::{Budget, Result, Work};

use super::Sum;
use super::states::{Stage, States};
use crate::monoid::Listing;
use crate::{Addition, Atom, Atoms, Element, Quotient};

/// What has been worked out about the first atoms of a monoid.
pub(super) struct Verifier {
    /// For an element, the contexts in which it is P.
    losses: Vec<Option<FixedBitSet>>,
    /// An atom is left out if an earlier one has its image, and wins in no other contexts. Any sum
    /// that fails with it would fail with that one.
    stages: Vec<Stage>,
    /// For each element, its stages.
    stages_of: Vec<Vec<usize>>,
    /// The least P sum with a move to P.
    failure: Option<Sum>,
    /// With every context, and how many of the stages they have been through.
    states: Option<(States, usize)>,
}

pub(super) fn least_failure(
    candidate: &Quotient,
    atoms: &Atoms,
    budget: &Budget,
) -> Result<Option<Sum>> {
    let Verifier { stages, failure, .. } = Verifier::new(candidate, atoms, budget)?;
    // Only later atoms are added to a sum, so only their products matter as contexts. Early stages
    // thus have few elements, and late ones few contexts.
    let (mut contexts, mut counts) = (Listing::new(candidate.order()), Vec::new());
    for stage in stages.iter().rev() {
        let letter = candidate.letters[stage.atom as usize];
        contexts.extend(letter, |context| candidate.act(context, letter));
        counts.push(contexts.codes.len());
    }
    let mut states = States::new(candidate, contexts);
    for (stage, &count) in stages.iter().zip(counts.iter().rev()) {
        states.narrow(count, budget)?;
        if let Some(sum) = states.add(stage, candidate, budget)? {
            return Ok(failure.into_iter().chain([sum]).min());
        }
    }
    Ok(failure)
}

impl Verifier {
    pub(super) fn new(monoid: &Quotient, atoms: &Atoms, budget: &Budget) -> Result<Self> {
        let order = monoid.order();
        let (losses, stages_of) = (vec![None; order], vec![Vec::new(); order]);
        let mut verifier =
            Verifier { losses, stages: Vec::new(), stages_of, failure: None, states: None };
        let firsts = monoid.first_atoms();
        for atom in (0..monoid.atom_count() as Atom).filter(|&atom| atoms.has_moves(atom)) {
            let (image, wins) = (monoid.add(0, atom), verifier.wins(monoid, atoms, atom, budget)?);
            if let Some(context) =
                verifier.losses(monoid, image, budget)?.intersection(&wins).next()
            {
                let least = monoid.word(context as Element).map(|letter| firsts[letter as usize]);
                let mut sum: Sum = least.chain([atom]).collect();
                sum.sort_unstable_by(|a, b| b.cmp(a));
                verifier.failure = verifier.failure.into_iter().chain([sum]).min();
            }
            if !verifier.is_covered(image, &wins) {
                verifier.push(Stage { atom, image, wins });
            }
        }
        Ok(verifier)
    }

    /// The element that is right as the image of the next atom, if there is one.
    pub(super) fn admit(
        &mut self,
        quotient: &Quotient,
        atoms: &Atoms,
        budget: &Budget,
    ) -> Result<Option<Element>> {
        let atom = quotient.atom_count() as Atom;
        if !atoms.has_moves(atom) {
            return Ok(Some(0));
        }
        let (wins, mut images) = (self.wins(quotient, atoms, atom, budget)?, Vec::new());
        budget.spend(Work(5) * quotient.order() as u64)?;
        for image in 0..quotient.order() as Element {
            if self.losses(quotient, image, budget)?.is_disjoint(&wins) {
                if self.is_covered(image, &wins) {
                    return Ok(Some(image));
                }
                images.push(image);
            }
        }
        let mut stage = Stage { atom, image: 0, wins };
        for image in images {
            let (states, done) = self.states.get_or_insert_with(|| {
                let codes: Vec<Element> = (0..quotient.order() as Element).collect();
                let all = Listing { places: codes.clone(), codes, steps: quotient.steps.clone() };
                (States::new(quotient, all), 0)
            });
            for earlier in &self.stages[*done..] {
                states.add(earlier, quotient, budget)?;
                *done += 1;
            }
            stage.image = image;
            if states.add(&stage, quotient, budget)?.is_none() {
                *done += 1;
                self.push(stage);
                return Ok(Some(image));
            }
        }
        Ok(None)
    }

    fn push(&mut self, stage: Stage) {
        self.stages_of[stage.image as usize].push(self.stages.len());
        self.stages.push(stage);
    }

    fn is_covered(&self, image: Element, wins: &FixedBitSet) -> bool {
        self.stages_of[image as usize].iter().any(|&index| self.stages[index].wins.is_subset(wins))
    }

    /// The contexts in which an atom has a move to P.
    fn wins(
        &mut self,
        monoid: &Quotient,
        atoms: &Atoms,
        atom: Atom,
        budget: &Budget,
    ) -> Result<FixedBitSet> {
        let mut wins = FixedBitSet::with_capacity(monoid.order());
        for option in monoid.options(atoms, atom, budget)?.ones() {
            wins.union_with(self.losses(monoid, option as Element, budget)?);
        }
        Ok(wins)
    }

    fn losses(
        &mut self,
        monoid: &Quotient,
        element: Element,
        budget: &Budget,
    ) -> Result<&FixedBitSet> {
        Ok(match &mut self.losses[element as usize] {
            Some(losses) => losses,
            none => {
                let mut products: Vec<Element> = (0..monoid.order() as Element).collect();
                for letter in monoid.word(element) {
                    products.iter_mut().for_each(|product| *product = monoid.act(*product, letter));
                    budget.spend(Work(monoid.order() as u64))?;
                }
                let bit = |word, &product: &Element| word << 1 | usize::from(monoid.is_p(product));
                let words = products.chunks(usize::BITS as usize);
                let words = words.map(|chunk| chunk.iter().rev().fold(0, bit));
                none.insert(FixedBitSet::with_capacity_and_blocks(monoid.order(), words))
            }
        })
    }
}
