//! Positions whose many options all lie far below them, as when a heap falls to its square root.
//!
//! A box up to such a position would be nearly empty. A box around its options is what a kernel
//! should fill, and one step of search then gives the position's own value.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use crate::{Budget, Position, Result, Rules, Work};

/// A box with fewer cells is quickly filled whole.
const LARGE: f64 = (1 << 24) as f64;
/// The box of an option must have so many times fewer cells.
const FAR: f64 = 64.0;
/// Search is quick enough for fewer options, and for those that take more work than this to list.
const MANY: usize = 1 << 10;
const PROBE_WORK: Work = Work::millions(2);
const MOST_LISTED: usize = 1 << 25;

/// What is known of the options of each large position that has been looked at.
#[derive(Debug, Default)]
pub(super) struct Descent(FxHashMap<Position, Options>);

/// It is empty unless all the options lie far below the position.
#[derive(Debug, Default)]
struct Options {
    /// The least and the greatest part along each axis.
    ends: Vec<Position>,
    count: usize,
}

impl Descent {
    /// Puts options in the place of the large positions, if each of those falls far. Says how many
    /// options those stand for.
    pub(super) fn lower(
        &mut self,
        positions: &mut Vec<Position>,
        rules: &mut dyn Rules,
        budget: &Budget,
    ) -> Result<usize> {
        let is_large = |position: &Position| (LARGE..f64::INFINITY).contains(&cells(position));
        let mut all = Options::default();
        for position in positions.iter().filter(|position| is_large(position)) {
            if !self.0.contains_key(position) {
                let mut list = |cap, most| {
                    let listed = budget.speculate(cap, || far_options(position, most, rules));
                    listed.map(Result::unwrap_or_default)
                };
                let options = match list(PROBE_WORK, MANY)?.count {
                    MANY => Some(list(Work::UNLIMITED, MOST_LISTED)?),
                    _ => None,
                };
                let whole = options.filter(|options| options.count < MOST_LISTED);
                self.0.insert(position.clone(), whole.unwrap_or_default());
            }
            let Options { ends, count: count @ 1.. } = &self.0[position] else { return Ok(0) };
            all.ends.extend_from_slice(ends);
            all.count += count;
        }
        positions.retain(|position| !is_large(position));
        positions.append(&mut all.ends);
        Ok(all.count)
    }
}

/// In the box from 0 to a position. It is infinite unless that is made of ints.
fn cells(position: &Position) -> f64 {
    let side =
        |item: &Position| item.as_int().map_or(f64::INFINITY, |int| (int as f64).abs() + 1.0);
    position.items().iter().map(side).product()
}

/// From the first `most` of them.
fn far_options(position: &Position, most: usize, rules: &mut dyn Rules) -> Result<Options> {
    let (limit, axes) = (cells(position) / FAR, position.items().len());
    let (mut ends, mut count) = (Vec::<Position>::new(), 0);
    rules.options(position, &mut |parts| {
        for part in parts {
            if part.items().len() != axes || cells(part) > limit {
                (ends, count) = Default::default();
                return ControlFlow::Break(());
            }
            ends.resize_with(2 * axes, || part.clone());
            for (axis, pair) in ends.chunks_mut(2).enumerate() {
                let along = |position: &Position| position.items()[axis].as_int();
                if along(part) < along(&pair[0]) {
                    pair[0] = part.clone();
                } else if along(part) > along(&pair[1]) {
                    pair[1] = part.clone();
                }
            }
        }
        count += 1;
        if count < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(Options { ends, count })
}
