//! Subtraction from one heap, by a fixed set of steps.
//!
//! Values are found one at a time. The heaps that have none yet reach every smaller value, so each
//! in turn takes this one unless it is a step away from a heap that already has it.

use std::ops::Range;
use std::sync::Arc;

use super::form::{Moves, arg, ends, within};
use super::grid::Grid;
use super::shifts::{Shifts, gather, lanes, set_bit};
use super::watch::Watch;
use super::{Problem, Run};
use crate::cells::{Cell, with_cell_type};
use crate::simd::with_widest_vectors;
use crate::{Atom, Cells, Goal, Term};

const WORDS: usize = 32;
/// Heaps in a block. Shorter steps are near, and others far.
const BLOCK: usize = lanes(WORDS);
/// Zero bits on each side of a bitset, for blocks that overhang it.
const MARGIN: usize = 2 * 64 * WORDS;
/// Words in the near steps' bitset, shifted by up to a vector.
const NEAR_WORDS: usize = WORDS + 4;
/// In how many parts a table is filled when it has a checkpoint.
const STRETCHES: usize = 32;

/// Any step may be taken that leaves at least the cell `floor`.
pub(super) struct Subtraction {
    steps: Vec<usize>,
    floor: usize,
}

impl Subtraction {
    pub(super) fn recognise(problem: &Problem) -> Option<Self> {
        let grid = &problem.grid;
        if grid.axes.len() > 1 || problem.has_rest || grid.size > u32::MAX as usize {
            return None;
        }
        let mut families = problem.families.iter().map(|moves| Self::of(moves, grid));
        let mut all = families.next()??;
        for family in families {
            all.steps.extend(family.filter(|family| family.floor == all.floor)?.steps);
        }
        all.steps.sort_unstable();
        all.steps.dedup();
        Some(all)
    }

    /// Reads the steps off the largest heap, and shows that every heap has just those that fit.
    fn of(moves: &Moves, grid: &Grid) -> Option<Self> {
        let (family, given, top) = (&moves.family, &moves.active, grid.top());
        let ([part], false) = (&family.parts[..], moves.is_opaque()) else { return None };
        let (at, (first, last, count)) = (&part[0], moves.range(&top, &[])?);
        let origin = top[0] - at.base.value(&top, &[]);
        let step = |t: &i64| origin - at.step * t;
        let mut steps: Vec<i64> = match &family.only {
            Some(only) => within(only, first, last).iter().map(step).collect(),
            None if count < grid.size as u64 => (first..=last).map(|t| step(&t)).collect(),
            None => return None,
        };
        steps.dedup();
        let (least, most) = (steps[0], steps[steps.len() - 1]);
        let [near, far] = ends(family, at).map(|end| arg(0) - end);
        let starts_right = match &family.only {
            None => grid.vanishes(given, near - least),
            Some(only) => {
                let is_all = steps.len() == only.len();
                let before = only.iter().rfind(|&&t| t < first).map(step);
                let after = only.iter().find(|&&t| t > last).map(step);
                (at.step != 0 || is_all)
                    && grid.vanishes(given, arg(0) - at.base.clone() - origin)
                    && grid.implies(given, -near.clone() + least)
                    && before.is_none_or(|before| grid.implies(given, near - before - 1))
                    && after.is_none_or(|after| grid.implies(given, -far.clone() + after - 1))
            }
        };
        if least < 1 || !starts_right {
            return None;
        }
        let stairs: Arc<[_]> = steps.iter().map(|&step| (step, step)).collect();
        // The longest step that is at most a term, if any is.
        let longest = |term: Term| Term::from(Atom::Stairs(term.into(), stairs.clone()));
        let reaching: Vec<_> = given.iter().cloned().chain([far.clone() - least]).collect();
        let low = grid.axes[0].low;
        let floor = (grid.floor(&reaching, &(arg(0) - far.clone()), 0))
            .or_else(|| grid.floor(&reaching, &(arg(0) - longest(far.clone())), 0))?;
        let room = arg(0) - floor;
        let fits = [room.clone() - least];
        let takes_all = grid.implies(&fits, far.clone() - room.clone().least(most.into()))
            || grid.implies(&fits, far.clone() - longest(room));
        let stops = family.only.is_some() || grid.implies(given, -far + most);
        let always = given.iter().all(|term| grid.implies(&fits, term.clone()));
        let steps = steps.into_iter().map(|step| step as usize).collect();
        (takes_all && stops && always).then_some(Self { steps, floor: (floor - low) as usize })
    }

    /// Fills the cells after the first `known`.
    pub(super) fn fill(
        &self,
        problem: &Problem,
        cells: &mut Cells,
        mut known: usize,
        watch: &mut Watch<'_>,
    ) -> Run<()> {
        // Only a prefix can be saved, and none is complete until its last value has been sieved.
        let size = problem.grid.size;
        let stretch = if watch.saves() { size / STRETCHES + BLOCK } else { size };
        while known < size {
            let end = size.min(known + stretch);
            let filled = self.fill_to(problem, cells, known..end, watch);
            known = if filled.is_ok() { end } else { known };
            watch.passed(known, &|key| cells.get(key as u64)).and(filled)?;
        }
        Ok(())
    }

    fn fill_to(
        &self,
        problem: &Problem,
        cells: &mut Cells,
        Range { start: known, end: size }: Range<usize>,
        watch: &Watch<'_>,
    ) -> Run<()> {
        let budget = &problem.budget;
        // A heap with no move wins in misère play, and is then no class's member.
        let stuck = self.floor + if problem.terminal() == 1 { self.steps[0] } else { 0 };
        let known = (known..stuck.min(size)).try_fold(known, |_, key| {
            cells.set(key as u64, problem.terminal(), budget).map(|()| key + 1)
        })?;
        budget.afford(size)?;
        let mut sieve = Sieve::new(&self.steps, size, known);
        let (mut done, mut value) = (known, 0);
        while done < size {
            sieve.start_class();
            with_cell_type!(cells.width(), C => {
                let prefix = cells.items::<C>()[..known].iter().enumerate();
                let recent = prefix.skip(known.saturating_sub(sieve.longest).max(self.floor));
                recent.filter(|(_, cell)| cell.value() == Some(value)).for_each(|(key, _)| sieve.admit(key));
            });
            for block in sieve.first_block(known)..size.div_ceil(BLOCK) {
                let found = with_widest_vectors(
                    #[inline(always)]
                    || sieve.sift(block),
                );
                found.iter().try_for_each(|&key| cells.set(key as u64, value, budget))?;
                done += found.len();
                if block % 16 == 0 {
                    watch.report(done)?;
                }
            }
            watch.report(done)?;
            value += 1;
            if problem.goal != Goal::Nimber {
                with_cell_type!(cells.width(), C => {
                    let rest = cells.items_mut::<C>()[known..size].iter_mut();
                    rest.for_each(|cell| *cell = C::of(cell.value().unwrap_or(1)));
                });
                break;
            }
        }
        Ok(())
    }
}

/// Finds the heaps of one value: its class.
struct Sieve {
    longest: usize,
    /// For each shift within a word, the near steps, after three words of zeros.
    near: Vec<[u64; NEAR_WORDS + 3]>,
    near_words: usize,
    far: Listed,
    class: Listed,
    /// Heaps with no value yet, and the first word that has any.
    open: Vec<u64>,
    first_open: usize,
    /// What near steps reach in the block `self.block` and the next.
    reached: [u64; 3 * WORDS],
    block: usize,
    found: Vec<usize>,
}

/// A set of ints, both as bits and as shifts, so that it can play either part in a convolution.
struct Listed {
    bits: Vec<u8>,
    shifts: Shifts<u32>,
    least: usize,
    /// The part of each list of shifts that was last used.
    used: [(usize, usize); 8],
}

impl Listed {
    fn new(bound: usize) -> Self {
        let bits = vec![0; (bound + 2 * MARGIN) / 8 + 1];
        Self { bits, shifts: Shifts::default(), least: usize::MAX, used: [(0, 0); 8] }
    }

    /// Ints come in ascending order.
    #[inline]
    fn insert(&mut self, int: usize) {
        set_bit(&mut self.bits, MARGIN + int);
        self.shifts.push(int, |back| back);
        self.least = self.least.min(int);
    }

    fn clear(&mut self) {
        for (remainder, list) in self.shifts.0.iter_mut().enumerate() {
            for back in list.drain(..) {
                self.bits[(MARGIN + 8 * back as usize - remainder) / 8] = 0;
            }
        }
        (self.least, self.used) = (usize::MAX, [(0, 0); 8]);
    }

    /// Narrows to about the ints from `low` to `high`, neither of which may fall. Returns how many.
    #[inline]
    fn narrow(&mut self, low: usize, high: usize) -> usize {
        let skip = |list: &[u32], from: usize, bytes: usize| {
            from + list[from..].iter().take_while(|&&back| (back as usize) < bytes).count()
        };
        for (list, (from, to)) in self.shifts.0.iter().zip(&mut self.used) {
            (*from, *to) = (skip(list, *from, low / 8), skip(list, *to, high / 8 + 2));
        }
        self.used.iter().map(|(from, to)| to - from).sum()
    }

    /// The sums, from `start` on, of the narrowed ints and those of `other`.
    #[inline(always)]
    fn sums(&self, other: &Self, start: usize) -> [u64; WORDS] {
        let lists = std::array::from_fn(|i| &self.shifts.0[i][self.used[i].0..self.used[i].1]);
        gather(&other.bits, lists, |back| (MARGIN + start) / 8 - back as usize)
    }
}

impl Sieve {
    fn new(steps: &[usize], size: usize, known: usize) -> Self {
        let longest = steps[steps.len() - 1];
        let (near_steps, far_steps) = steps.split_at(steps.partition_point(|&step| step < BLOCK));
        let mut near = vec![[0; NEAR_WORDS + 3]; 64];
        for (shift, words) in near.iter_mut().enumerate() {
            for bit in near_steps.iter().map(|step| step + shift) {
                words[3 + bit / 64] |= 1 << (bit % 64);
            }
        }
        let near_words = (near_steps.last().unwrap_or(&0) / 64 + 5).next_multiple_of(4);
        let mut far = Listed::new(longest);
        far_steps.iter().for_each(|&step| far.insert(step));
        let below = |end: usize, word: usize| match end.saturating_sub(64 * word) {
            64.. => u64::MAX,
            bits => (1 << bits) - 1,
        };
        let words = 0..size.next_multiple_of(BLOCK) / 64;
        Self {
            longest,
            near,
            near_words: near_words.min(NEAR_WORDS),
            far,
            class: Listed::new(size),
            open: words.map(|word| below(size, word) & !below(known, word)).collect(),
            first_open: 0,
            reached: [0; 3 * WORDS],
            block: 0,
            found: Vec::new(),
        }
    }

    fn start_class(&mut self) {
        self.class.clear();
        self.far.used = [(0, 0); 8];
        self.first_open += self.open[self.first_open..].iter().take_while(|&&w| w == 0).count();
        (self.reached, self.block) = ([0; 3 * WORDS], 0);
    }

    fn first_block(&self, known: usize) -> usize {
        (64 * self.first_open).max(known) / BLOCK
    }

    #[inline(always)]
    fn go_to(&mut self, block: usize) {
        if block == self.block + 1 {
            self.reached.copy_within(BLOCK / 64.., 0);
            self.reached[3 * WORDS - BLOCK / 64..].fill(0);
        } else if block != self.block {
            self.reached.fill(0);
        }
        self.block = block;
    }

    /// Adds a heap to the class. Heaps come in ascending order.
    #[inline(always)]
    fn admit(&mut self, key: usize) {
        self.go_to(key / BLOCK);
        self.class.insert(key);
        let word = key % BLOCK / 64;
        let steps = &self.near[key % 64][3 - word % 4..][..self.near_words];
        let reached = self.reached[word - word % 4..].as_chunks_mut::<4>().0;
        for (reached, steps) in reached.iter_mut().zip(steps.as_chunks::<4>().0) {
            *reached = std::array::from_fn(|i| reached[i] | steps[i]);
        }
    }

    /// The heaps of a block that join the class.
    #[inline(always)]
    fn sift(&mut self, block: usize) -> &[usize] {
        self.go_to(block);
        self.found.clear();
        let (start, first_word) = (block * BLOCK, block * BLOCK / 64);
        if self.open[first_word..][..BLOCK / 64].iter().fold(0, |any, word| any | word) == 0 {
            return &self.found;
        }
        let far = self.reached_from_afar(start);
        for (word, far) in far[..BLOCK / 64].iter().enumerate() {
            let mut free = self.open[first_word + word] & !far & !self.reached[word];
            while free != 0 {
                let bit = free.trailing_zeros() as usize;
                self.admit(start + 64 * word + bit);
                self.found.push(start + 64 * word + bit);
                self.open[first_word + word] ^= 1 << bit;
                free &= (free - 1) & !self.near[bit][3];
            }
        }
        &self.found
    }

    /// Shifts the class by each step or the steps by each member, whichever are fewer.
    #[inline(always)]
    fn reached_from_afar(&mut self, start: usize) -> [u64; WORDS] {
        if self.class.least >= start || self.longest < BLOCK {
            return [0; WORDS];
        }
        let steps = self.far.narrow(0, start + BLOCK - self.class.least);
        let members = self.class.narrow(start.saturating_sub(self.longest), start);
        let (shifts, bits) =
            if members < steps { (&self.class, &self.far) } else { (&self.far, &self.class) };
        shifts.sums(bits, start)
    }
}
