//! Using the proof that some arguments may be put in any order.
//!
//! A position and its *image*, in which those arguments are sorted, have one value. So search looks
//! options up by their images, and a sweep works out one cell of each class and copies it. Keys
//! that are not images stay valid, so this can begin at any time.

use std::ops::Range;
use std::sync::Arc;

use super::Engine;
use crate::key::{INTERNED, MORE};
use crate::{Axis, Digits, Field, Filled, Goal, Layout, Position, Result, SharedCells, Stop, Work};

/// For positions like a sample, the groups of ints whose order provably changes no value.
pub type SymmetryProver = Box<dyn Fn(&Position) -> Vec<Vec<usize>>>;

/// The most work for a proof.
const PROOF_WORK: Work = Work::millions(40);
/// Copying a cell costs at least this part of working it out.
const MAX_GAIN: u64 = 8;
const MAX_GROUP: usize = 32;
/// So many keys show how many others each image stands for.
const SAMPLE: u64 = 256;

#[derive(Default)]
pub(crate) enum Symmetries {
    #[default]
    None,
    Unproved(SymmetryProver),
    /// For tuples of so many ints.
    Proved(usize, Vec<Vec<usize>>),
}

/// Where an int lies in a key.
#[derive(Clone, Copy, Debug)]
struct Place {
    stride: u64,
    axis: Axis,
}

/// Maps the keys of one layout to their images.
#[derive(Clone, Debug)]
pub(super) struct Sorter {
    /// The keys of the tuples.
    keys: (u64, u64),
    /// The places of each group, whose axes begin alike, the shortest first.
    groups: Arc<[Vec<Place>]>,
    /// About how many times quicker it makes a sweep.
    pub(super) gain: u64,
}

impl Place {
    #[inline(always)]
    fn code(self, key: u64) -> u64 {
        match (self.stride * self.axis.len).is_power_of_two() {
            true => key >> self.stride.trailing_zeros() & (self.axis.len - 1),
            false => key / self.stride % self.axis.len,
        }
    }
}

impl Symmetries {
    /// A sorter for the layout, if that would spare a fair part of its keys.
    pub(super) fn sorter(&self, layout: &Layout) -> Option<Sorter> {
        let Self::Proved(arity, groups) = self else { return None };
        let (keys, places) = places(layout, *arity)?;
        let mut sorted = Vec::new();
        for group in groups {
            let mut group: Vec<_> = group.iter().map(|&index| places[index]).collect();
            group.sort_by_key(|place| (place.axis.low, place.axis.len));
            let alike = group.chunk_by(|a, b| a.axis.low == b.axis.low);
            sorted.extend(
                alike
                    .flat_map(|places| places.chunks(MAX_GROUP))
                    .filter(|places| places.len() > 1)
                    .map(<[_]>::to_vec),
            );
        }
        let sorter = Sorter { keys: (keys.start, keys.end), groups: sorted.into(), gain: 1 };
        let sample = (1..=SAMPLE).map(|i| {
            let random = i.wrapping_mul(0x9E37_79B9_7F4A_7C15).swap_bytes().wrapping_mul(i | 1);
            keys.start + random % (keys.end - keys.start)
        });
        let images = sample.filter(|&key| sorter.image(key) == key).count() as u64;
        (images < SAMPLE * 2 / 3)
            .then_some(Sorter { gain: (SAMPLE / images.max(1)).min(MAX_GAIN), ..sorter })
    }
}

/// The keys of tuples of so many ints, and the place of each int.
fn places(layout: &Layout, arity: usize) -> Option<(Range<u64>, Vec<Place>)> {
    match layout.fields[..] {
        [Field::Row { digits: Digits::Ints { low }, bits, max_len }] if !layout.tuple => {
            let len = u32::try_from(arity).ok().filter(|&len| len <= max_len)?;
            let axis = Axis { low, len: 1 << bits };
            let places = (0..len).map(|i| Place { stride: 1 << (bits * i), axis });
            Some((1 << (bits * len)..2 << (bits * len), places.collect()))
        }
        _ if layout.tuple && layout.fields.len() == arity => {
            let mut stride = layout.size();
            let places = layout.axes()?.into_iter().map(|axis| {
                stride /= axis.len;
                Place { stride, axis }
            });
            Some((0..layout.size(), places.collect()))
        }
        _ => None,
    }
}

/// The key with the ints in these places sorted. `codes` is room for them.
#[inline(always)]
fn sorted(key: u64, group: &[Place], codes: &mut [u64]) -> u64 {
    let mut image = key;
    for (count, place) in group.iter().enumerate() {
        let mut code = place.code(key);
        image -= code * place.stride;
        for smaller in &mut codes[..count] {
            (*smaller, code) = (code.min(*smaller), code.max(*smaller));
        }
        codes[count] = code;
    }
    for (place, code) in group.iter().zip(codes) {
        image += *code * place.stride;
    }
    image
}

impl Sorter {
    /// The `i`th smallest int of a group fits the `i`th shortest axis, so an image is in the layout.
    #[inline]
    fn image(&self, key: u64) -> u64 {
        if !(self.keys.0..self.keys.1).contains(&key) {
            return key;
        }
        let mut image = key;
        for group in self.groups.iter() {
            image = match group.len() {
                2 => sorted(image, &group[..2], &mut [0; 2]),
                3 => sorted(image, &group[..3], &mut [0; 3]),
                4 => sorted(image, &group[..4], &mut [0; 4]),
                len => sorted(image, group, &mut [0; MAX_GROUP][..len]),
            };
        }
        image
    }

    #[inline]
    pub(super) fn sort(&self, options: &mut [u64]) {
        options.iter_mut().for_each(|part| *part = self.image(*part & !MORE) | *part & MORE);
    }

    /// The first of some keys of a box, as far as their images are evenly spaced: where they end,
    /// the first image, and the spacing.
    fn stretch(&self, run: Range<u64>, row: u64) -> (u64, u64, u64) {
        let (key, mut len, mut step) = (run.start, row - run.start % row, 1);
        for group in self.groups.iter() {
            let Some(last) =
                group.iter().position(|place| place.stride == 1 && place.axis.len == row)
            else {
                continue;
            };
            let others = || (0..group.len()).filter(|&i| i != last).map(|i| group[i].code(key));
            // The last int keeps its rank until it meets the next larger.
            step = group[others().filter(|&code| code <= key % row).count()].stride;
            len =
                others().filter_map(|code| code.checked_sub(key % row + 1)).fold(len - 1, u64::min)
                    + 1;
        }
        (run.end.min(key + len), self.image(key), step)
    }

    /// As [`crate::Rules::fill_shared`], which is `fill`, but cells and their images are copied to
    /// each other. Returns the first key that is still unknown.
    pub(super) fn fill(
        &self,
        cells: SharedCells,
        mut run: Range<u64>,
        row: u64,
        mut fill: impl FnMut(Range<u64>) -> Result<Filled>,
    ) -> Result<Filled> {
        let copy = |from: u64, to: u64| cells.get(from).is_some_and(|value| cells.set(to, value));
        while !run.is_empty() {
            let (end, first, step) = self.stretch(run.clone(), row);
            let pairs = (run.start..end).zip((first..).step_by(step as usize));
            let is_own = (first, step) == (run.start, 1);
            if is_own || !pairs.clone().fold(true, |all, (key, image)| copy(image, key) && all) {
                let filled = fill(run.start..end)?;
                if !is_own {
                    pairs
                        .take_while(|&(key, _)| key < filled.next)
                        .for_each(|(key, image)| _ = copy(key, image));
                }
                if filled.next < end {
                    return Ok(filled);
                }
            }
            run.start = end;
        }
        Ok(Filled { next: run.end, stop: Stop::Done })
    }
}

impl Engine {
    /// Looks for symmetries once, in a pause of a search that has earned that.
    pub(super) fn try_symmetries(&mut self, goal: Goal) -> Result<()> {
        let least = Work(self.tuning.evidence * 256);
        let (game, track) = self.track(goal)?;
        let root = track.search.path().find(|&key| key < INTERNED);
        let (Symmetries::Unproved(prove), Some(root)) = (&game.symmetries, root) else {
            return Ok(());
        };
        if track.search.effort().spent < least {
            return Ok(());
        }
        let root = game.keys.position(root)?;
        let groups = game.budget.speculate(PROOF_WORK, || Ok(prove(&root)))?.unwrap_or_default();
        let names = |group: &Vec<usize>| {
            Vec::from_iter(group.iter().map(|i| (i + 1).to_string())).join(", ")
        };
        let lines = Vec::from_iter(groups.iter().map(names));
        game.use_symmetries(Symmetries::Proved(root.items().len(), groups));
        let line =
            |ints| format!("ints {ints} of a position may be in any order, as the rules prove");
        self.log.extend(lines.into_iter().map(line));
        Ok(())
    }
}
