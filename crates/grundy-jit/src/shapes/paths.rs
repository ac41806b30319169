//! The conditions under which each block is reached.

use std::collections::BTreeSet;

use crate::ir::{Block, End, Function, Inst, Value};

/// A block with more ways to it than this has no known condition.
const MAX_WAYS: usize = 16;

/// Tests, each with the truth that it has.
pub(super) type Way = BTreeSet<(Value, bool)>;
/// Any one of them.
pub(super) type Ways = Vec<Way>;

/// From the entry, or from the header of a loop and within one round of it. The code behind
/// markers is left out.
pub(super) struct Paths(Vec<Option<Ways>>);

impl Paths {
    pub(super) fn from(function: &Function, within: Option<usize>) -> Paths {
        let start = within.map_or(Block::ENTRY, |id| function.loops[id].header);
        let mut ways = vec![Some(Ways::new()); function.blocks.len()];
        ways[start.index()] = Some(vec![Way::new()]);
        for block in function
            .all_blocks()
            .filter(|&block| within.is_none_or(|id| function.is_inside(block, id)))
        {
            let (data, here) = (function.block(block), ways[block.index()].clone());
            let next = match data.end {
                End::Jump(target, _) if target > block => vec![(target, None)],
                End::Branch(test, _, otherwise)
                    if matches!(function.inst(test), Inst::Marker(_)) =>
                {
                    vec![(otherwise, None)]
                }
                End::Branch(test, then, otherwise) => {
                    // An inner loop that ends has taken the side that leaves it, so that says nothing.
                    let inner = data.inside.filter(|&id| Some(id) != within);
                    let decides = inner.is_none_or(|id| {
                        [then, otherwise].into_iter().all(|side| may_leave(function, side, id))
                    });
                    vec![
                        (then, decides.then_some((test, true))),
                        (otherwise, decides.then_some((test, false))),
                    ]
                }
                _ => Vec::new(),
            };
            for (target, literal) in next {
                let known = ways[target.index()].take().zip(here.clone());
                ways[target.index()] = known.and_then(|(mut all, more)| {
                    let is_open =
                        |way: &Way| literal.is_none_or(|(test, is)| !way.contains(&(test, !is)));
                    more.into_iter()
                        .filter(is_open)
                        .for_each(|way| add(&mut all, way.into_iter().chain(literal).collect()));
                    (all.len() <= MAX_WAYS).then_some(all)
                });
            }
        }
        Paths(ways)
    }

    pub(super) fn ways(&self, block: Block) -> Option<&Ways> {
        self.0[block.index()].as_ref()
    }

    pub(super) fn may_reach(&self, block: Block) -> bool {
        self.ways(block).is_none_or(|ways| !ways.is_empty())
    }
}

/// Adds a way, merging two that differ only in the truth of one test.
fn add(ways: &mut Ways, mut way: Way) {
    let differs_once =
        |way: &Way, other: &Way| match way.symmetric_difference(other).collect::<Vec<_>>()[..] {
            [first, second] => first.0 == second.0,
            _ => false,
        };
    while let Some(at) = ways.iter().position(|other| differs_once(&way, other)) {
        way = &way & &ways.swap_remove(at);
    }
    if !ways.iter().any(|other| other.is_subset(&way)) {
        ways.retain(|other| !way.is_subset(other));
        ways.push(way);
    }
}

/// Whether the loop can be left from the block without going round again.
fn may_leave(function: &Function, from: Block, id: usize) -> bool {
    let (mut pending, mut seen) = (vec![from], BTreeSet::new());
    while let Some(block) = pending.pop() {
        if !function.is_inside(block, id) {
            return true;
        }
        let targets = function.block(block).end.targets();
        pending.extend(targets.into_iter().filter(|&target| target > block && seen.insert(target)));
    }
    false
}
