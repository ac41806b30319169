//! Tame games, whose sums play like misère Nim (Conway, On Numbers and Games, chapter 12).
//!
//! Besides its nimber, a position has a misère nimber: the same mex, except that it is 1 where
//! there is no move. A position is *firm* if the two are equal, and *fickle* if they are 0 and 1 in
//! either order. If all that play reaches is one or the other, then nimbers add by xor, and a sum is
//! fickle just when all its parts are. The player to move loses where the misère nimber is 0.

use grundy_core::{Budget, Result, Work};

use crate::{Addition, Atom, Atoms, Element, Genus};

/// An element is twice the nimber, with this bit if it is firm.
const FIRM: Element = 1;

#[derive(Default)]
pub struct Tame {
    images: Vec<Element>,
    is_wild: bool,
    /// For each nimber and each misère nimber, one more than the last atom with such an option.
    seen: Vec<[Atom; 2]>,
}

impl Tame {
    /// Whether all the atoms are tame.
    pub fn extend(&mut self, atoms: &Atoms, budget: &Budget) -> Result<bool> {
        while self.images.len() < atoms.count() && !self.is_wild {
            let (atom, mut seen) = (self.images.len() as Atom, std::mem::take(&mut self.seen));
            let see = |option| {
                let values = nimbers(option).map(|value| value as usize);
                seen.resize(seen.len().max((values[0] | 1) + 1), [0; 2]);
                (seen[values[0]][0], seen[values[1]][1]) = (atom + 1, atom + 1);
            };
            let options = atoms.fold(atom, 0, |sum, part| self.add(sum, part), see);
            let mex = |kind: usize| seen.iter().take_while(|by| by[kind] == atom + 1).count();
            match (mex(0) as Element, if options == 0 { 1 } else { mex(1) as Element }) {
                (normal, misere) if normal == misere => self.images.push(normal << 1 | FIRM),
                (normal, misere) if normal + misere == 1 => self.images.push(normal << 1),
                _ => self.is_wild = true,
            }
            self.seen = seen;
            budget.spend(Work(20 + 4 * options))?;
        }
        Ok(!self.is_wild)
    }

    pub fn genus(sum: Element) -> Genus {
        let [nimber, misere] = nimbers(sum);
        Genus::new(nimber, vec![misere, nimber ^ 2, nimber])
    }
}

/// In normal and in misère play.
fn nimbers(sum: Element) -> [u32; 2] {
    [sum >> 1, (sum >> 1) ^ u32::from(sum & FIRM == 0)]
}

impl Addition for Tame {
    fn atom_count(&self) -> usize {
        self.images.len()
    }

    #[inline]
    fn add(&self, sum: Element, atom: Atom) -> Element {
        self.times(sum, self.images[atom as usize])
    }

    #[inline]
    fn times(&self, left: Element, right: Element) -> Element {
        (left ^ right) | (left & right & FIRM)
    }

    fn is_p(&self, sum: Element) -> bool {
        nimbers(sum)[1] == 0
    }
}
