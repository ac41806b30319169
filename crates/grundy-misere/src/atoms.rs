//! A game as numbered atoms. An atom is a part of a sum, and an option is a sum of earlier atoms.

use grundy_core::{Budget, Result};

pub type Atom = u32;

/// What a sum is worth. The empty sum is worth 0.
pub type Element = u32;

/// Worths of atoms, from which the outcome of any sum of them follows.
pub trait Addition {
    /// How many of the first atoms have a worth.
    fn atom_count(&self) -> usize;

    /// The worth of a sum with one more atom.
    fn add(&self, sum: Element, atom: Atom) -> Element;

    /// The worth of two sums together.
    fn times(&self, left: Element, right: Element) -> Element;

    /// Whether the player to move loses.
    fn is_p(&self, sum: Element) -> bool;

    fn image(&self, sum: &[Atom]) -> Element {
        sum.iter().fold(0, |image, &atom| self.add(image, atom))
    }
}

/// Options are held in runs, along which each part steps evenly, as in 1 + 9, 2 + 8, 3 + 7. So the
/// splits of 10,000 heaps take kilobytes, and not gigabytes.
#[derive(Default)]
pub struct Atoms {
    /// For each run: how many options and parts it has, the first option, and each part's step.
    words: Vec<u32>,
    /// Where each atom's runs end.
    ends: Vec<usize>,
}

/// The options of one atom, while they are listed.
#[derive(Default)]
pub(crate) struct Runs {
    words: Vec<u32>,
    /// Where the last run begins.
    last: usize,
}

impl Runs {
    pub(crate) fn clear(&mut self) {
        self.words.clear();
        self.last = 0;
    }

    #[inline]
    pub(crate) fn push(&mut self, option: &[Atom]) {
        if let [count, parts, run @ ..] = &mut self.words[self.last..]
            && *parts as usize == option.len()
        {
            let (firsts, steps) = run.split_at_mut(option.len());
            let mut parts = option.iter().zip(&*firsts).zip(steps);
            let goes_on = parts.all(|((atom, first), step)| {
                if *count == 1 {
                    *step = atom.wrapping_sub(*first);
                }
                *atom == first.wrapping_add(step.wrapping_mul(*count))
            });
            if goes_on && *count < u32::MAX {
                *count += 1;
                return;
            }
        }
        self.last = self.words.len();
        self.words.extend([1, option.len() as u32]);
        self.words.extend(option.iter().chain(option));
    }
}

impl Atoms {
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn push(&mut self, options: &Runs, budget: &Budget) -> Result<Atom> {
        budget.reserve(&mut self.words, options.words.len())?;
        self.words.extend(&options.words);
        self.ends.push(self.words.len());
        Ok(self.ends.len() as Atom - 1)
    }

    fn runs(&self, atom: Atom) -> &[u32] {
        let start = atom.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.words[start..self.ends[atom as usize]]
    }

    pub(crate) fn has_moves(&self, atom: Atom) -> bool {
        !self.runs(atom).is_empty()
    }

    /// Folds the parts of each option with `add`, and shows `see` the result. Counts the options.
    #[inline]
    pub(crate) fn fold<T: Clone>(
        &self,
        atom: Atom,
        empty: T,
        add: impl Fn(T, Atom) -> T,
        mut see: impl FnMut(T),
    ) -> u64 {
        let (mut words, mut options) = (self.runs(atom), 0);
        while let &[count, parts, ref rest @ ..] = words {
            let (firsts, rest) = rest.split_at(parts as usize);
            let (steps, rest) = rest.split_at(parts as usize);
            for index in 0..count {
                let parts = firsts.iter().zip(steps);
                let parts = parts.map(|(first, step)| first.wrapping_add(step.wrapping_mul(index)));
                see(parts.fold(empty.clone(), &add));
            }
            (words, options) = (rest, options + u64::from(count));
        }
        options
    }

    /// Each option of an atom, as its parts.
    pub fn options(&self, atom: Atom) -> Vec<Vec<Atom>> {
        let mut options = Vec::new();
        let add = |mut parts: Vec<Atom>, part| {
            parts.push(part);
            parts
        };
        self.fold(atom, Vec::new(), add, |parts| options.push(parts));
        options
    }
}
