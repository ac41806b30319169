//! Numbers the parts that play reaches, each after the parts of its options.
//!
//! It reads the moves as they are yielded. `canonical` is never proved, so it is not used.

use std::ops::ControlFlow;

use grundy_core::{Budget, Fault, Part, Position, Result, Rules, Work};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::atoms::{Atom, Atoms, Runs};

/// Heaps below this are found by index, which halves the time for a code.
const INDEXED_HEAPS: usize = 1 << 22;
const UNKNOWN: Atom = Atom::MAX;
const ATOM_WORK: Work = Work(200);
const OPTION_WORK: Work = Work(15);
/// Work is counted after so many options.
const BATCH: u64 = 1 << 12;

pub struct Walk {
    rules: Vec<Box<dyn Rules>>,
    numbers: Vec<Numbers>,
    parts: Vec<Part>,
    atoms: Atoms,
    runs: Runs,
    /// The last root, and what is still to be numbered for it.
    root: Option<Part>,
    stack: Vec<Position>,
    /// The positions of the stack that wait for their options.
    waiting: FxHashSet<Position>,
}

/// The atoms of one game.
#[derive(Default)]
struct Numbers {
    heaps: Vec<Atom>,
    others: FxHashMap<Position, Atom>,
}

impl Numbers {
    fn index(position: &Position) -> Option<usize> {
        usize::try_from(position.as_int()?).ok().filter(|&heap| heap < INDEXED_HEAPS)
    }

    #[inline]
    fn get(&self, position: &Position) -> Option<Atom> {
        match Self::index(position) {
            Some(heap) => self.heaps.get(heap).copied().filter(|&atom| atom != UNKNOWN),
            None => self.others.get(position).copied(),
        }
    }

    fn insert(&mut self, position: &Position, atom: Atom) {
        match Self::index(position) {
            Some(heap) => {
                self.heaps.resize(self.heaps.len().max(heap + 1), UNKNOWN);
                self.heaps[heap] = atom;
            }
            None => drop(self.others.insert(position.clone(), atom)),
        }
    }
}

impl Walk {
    /// For sums of these games.
    pub fn new(rules: Vec<Box<dyn Rules>>) -> Self {
        let numbers = rules.iter().map(|_| Numbers::default()).collect();
        let (parts, atoms, runs, stack, waiting) = Default::default();
        Walk { rules, numbers, parts, atoms, runs, root: None, stack, waiting }
    }

    pub fn atoms(&self) -> &Atoms {
        &self.atoms
    }

    /// By their numbers.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    pub fn rules(&mut self, game: usize) -> &mut dyn Rules {
        &mut *self.rules[game]
    }

    pub fn known(&self, part: &Part) -> Option<Atom> {
        self.numbers[part.game].get(&part.position)
    }

    /// Numbers a part, if all the parts of its options have numbers already.
    pub fn next(&mut self, part: &Part, budget: &Budget) -> Result<Option<Atom>> {
        if self.known(part).is_some() || !self.list(part, 1, budget)?.is_empty() {
            return Ok(None);
        }
        self.push(part.clone(), budget).map(Some)
    }

    /// The number of `root`. After a pause, asking again goes on from there.
    pub fn atom(&mut self, root: &Part, budget: &Budget) -> Result<Atom> {
        if self.root.as_ref() != Some(root) {
            self.root = Some(root.clone());
            self.stack = vec![root.position.clone()];
            self.waiting.clear();
        }
        while let Some(position) = self.stack.last().cloned() {
            let part = Part { game: root.game, position };
            if self.known(&part).is_some() {
                self.stack.pop();
                continue;
            }
            let unknown = self.list(&part, usize::MAX, budget)?;
            if unknown.is_empty() {
                self.waiting.remove(&part.position);
                self.push(part, budget)?;
            } else if self.waiting.insert(part.position.clone()) {
                self.stack.extend(unknown.into_iter().rev());
            } else {
                let message = format!("play returns to position {}", part.position.brief());
                return Err(Fault { message, ..Fault::default() }.into());
            }
        }
        Ok(self.known(root).expect("the stack began with it"))
    }

    /// Numbers the part that was last listed.
    fn push(&mut self, part: Part, budget: &Budget) -> Result<Atom> {
        let atom = self.atoms.push(&self.runs, budget)?;
        self.numbers[part.game].insert(&part.position, atom);
        self.parts.push(part);
        Ok(atom)
    }

    /// Puts a part's options in `runs`, unless it returns some of their parts that have no number
    /// yet. It stops once it has `most` of those.
    fn list(&mut self, part: &Part, most: usize, budget: &Budget) -> Result<Vec<Position>> {
        let (numbers, runs) = (&self.numbers[part.game], &mut self.runs);
        let (mut unknown, mut option, mut count) = (Vec::new(), Vec::new(), 0);
        runs.clear();
        self.rules[part.game].options(&part.position, &mut |parts| {
            option.clear();
            for part in parts {
                match numbers.get(part) {
                    Some(atom) => option.push(atom),
                    None => unknown.push(part.clone()),
                }
            }
            runs.push(&option);
            count += 1;
            let is_paused = count % BATCH == 0 && budget.spend(OPTION_WORK * BATCH).is_err();
            if is_paused || unknown.len() >= most {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        budget.check()?;
        budget.spend(ATOM_WORK + OPTION_WORK * (count % BATCH))?;
        Ok(unknown)
    }
}
