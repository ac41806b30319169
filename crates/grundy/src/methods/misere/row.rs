//! The heaps of one game from 0 up, and where their worths repeat.

use grundy_core::Position;
use grundy_laws::prove::{Repetition, Tail};
use grundy_misere::{Addition, Atom, Cycle, Element, cycle};
use num_bigint::Sign;
use num_traits::ToPrimitive;

pub(crate) struct Row {
    /// What the rules do to large heaps, if they only take and break and worths may repeat.
    pub(crate) tail: Option<Tail>,
    /// Its heaps are those of `moves`, since `start` or `valid` changes large ones.
    pub(super) is_raw: bool,
    /// For each heap, its parts, if it is valid.
    pub(crate) heaps: Vec<Option<Box<[Atom]>>>,
    /// As last found. Any new atom may split the worths, and so it must then be found again.
    pub(crate) cycle: Option<Cycle>,
    /// The theorem, if it shows that the cycle lasts for ever.
    pub(crate) proof: Option<Repetition>,
}

/// The size of a heap, or the greatest `usize` for a larger one.
pub(super) fn size(position: &Position) -> Option<usize> {
    match position {
        Position::Int(heap) => usize::try_from(*heap).ok().or((*heap > 0).then_some(usize::MAX)),
        Position::Big(heap) if heap.sign() == Sign::Plus => Some(usize::MAX),
        _ => None,
    }
}

impl Row {
    pub(super) fn new(tail: Option<Tail>, is_raw: bool) -> Self {
        Row { tail, is_raw, heaps: Vec::new(), cycle: None, proof: None }
    }

    /// As far as the atoms have worths.
    pub(crate) fn images(&self, worths: &dyn Addition) -> Vec<Option<Element>> {
        let has_worth = |atom: &Atom| (*atom as usize) < worths.atom_count();
        let known = self.heaps.iter().take_while(|parts| parts.iter().flatten().all(has_worth));
        known.map(|parts| parts.as_ref().map(|parts| worths.image(parts))).collect()
    }

    pub(crate) fn find_cycle(&mut self, worths: &dyn Addition) {
        let images = self.images(worths);
        self.cycle = cycle(&images);
        let theorem = self.tail.as_ref().zip(self.cycle);
        let theorem = theorem.map(|(tail, cycle)| tail.repetition(cycle.start, cycle.length));
        self.proof = theorem.filter(|theorem| theorem.reach <= images.len() as u64);
    }

    /// Whether only a cycle could give this part's worth.
    pub(super) fn is_far(&self, position: &Position) -> bool {
        self.tail.is_some() && size(position).is_some_and(|heap| heap >= self.heaps.len())
    }

    /// The parts of a heap in the row that has the worth of this far one.
    pub(super) fn twin(&self, far: &Position) -> Option<&[Atom]> {
        let (start, length) = (self.proof.as_ref()?.start, self.cycle?.length as u64);
        let offset = match far {
            Position::Int(heap) => (heap.cast_unsigned() - start) % length,
            _ => ((far.to_big()? - start) % length).to_u64()?,
        };
        self.heaps[(start + offset) as usize].as_deref()
    }
}
