//! A graph of blocks as WebAssembly's nested scopes.
//!
//! The blocks are put in an order in which each loop is in one piece, and every jump goes forward
//! or to the top of a loop around it. A forward jump leaves a scope that ends just before its
//! target. That scope opens where the innermost loop around the target does.

use rustc_hash::FxHashMap;

use crate::ir::{Block, Function};

#[derive(Clone, Copy)]
pub(super) enum Step {
    /// Opens a scope that ends just before this block.
    Before(Block),
    /// Opens the loop that this block heads.
    Loop(Block),
    End,
    /// A block, and the one that follows it with no jump.
    Code(Block, Option<Block>),
}

/// `None` if some loop can be entered at two blocks.
pub(super) fn steps(function: &Function) -> Option<Vec<Step>> {
    // From here on, a block goes by its place in this list.
    let blocks = reverse_postorder(function);
    let places: FxHashMap<Block, usize> = blocks.iter().copied().zip(0..).collect();
    let mut sources = vec![Vec::new(); blocks.len()];
    for (from, &block) in blocks.iter().enumerate() {
        function.block(block).end.targets().iter().for_each(|to| sources[places[to]].push(from));
    }
    let headers = headers_around(&sources)?;
    let mut order: Vec<usize> = (0..blocks.len()).collect();
    order.sort_by_cached_key(|&at| [&headers[at][..], &[at]].concat());

    let is_header = |at: usize| headers[at].last() == Some(&at);
    let outside = |at: usize| &headers[at][..headers[at].len() - usize::from(is_header(at))];
    let mut jumped_to = FxHashMap::<Option<usize>, Vec<Block>>::default();
    let mut has_scope = vec![false; blocks.len()];
    for (&previous, &at) in order.iter().zip(&order[1..]) {
        has_scope[at] = !sources[at].iter().filter(|&&from| from < at).eq([&previous]);
        if has_scope[at] {
            jumped_to.entry(outside(at).last().copied()).or_default().push(blocks[at]);
        }
    }
    let scopes_in = |header| jumped_to.get(&header).into_iter().flatten().rev().copied();

    let mut steps: Vec<Step> = scopes_in(None).map(Step::Before).collect();
    let mut open_loops = 0;
    for (index, &at) in order.iter().enumerate() {
        let ends = open_loops - outside(at).len() + usize::from(has_scope[at]);
        steps.extend(std::iter::repeat_n(Step::End, ends));
        if is_header(at) {
            steps.push(Step::Loop(blocks[at]));
            steps.extend(scopes_in(Some(at)).map(Step::Before));
        }
        steps.push(Step::Code(blocks[at], order.get(index + 1).map(|&next| blocks[next])));
        open_loops = headers[at].len();
    }
    steps.extend(std::iter::repeat_n(Step::End, open_loops));
    Some(steps)
}

/// The blocks that can be reached, each after all that jump to it, but for jumps back.
fn reverse_postorder(function: &Function) -> Vec<Block> {
    let visit = |block| (block, function.block(block).end.targets());
    let (mut order, mut stack) = (Vec::new(), vec![visit(Block::ENTRY)]);
    let mut seen = vec![false; function.blocks.len()];
    seen[Block::ENTRY.index()] = true;
    while let Some((block, targets)) = stack.last_mut() {
        match targets.pop() {
            Some(next) if std::mem::replace(&mut seen[next.index()], true) => {}
            Some(next) => stack.push(visit(next)),
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

/// For each block, the headers of the loops around it, outermost first.
fn headers_around(sources: &[Vec<usize>]) -> Option<Vec<Vec<usize>>> {
    let mut around = vec![Vec::new(); sources.len()];
    for header in 0..sources.len() {
        let mut inside: Vec<_> = sources[header].iter().filter(|&&from| from >= header).collect();
        if !inside.is_empty() {
            around[header].push(header);
        }
        while let Some(&at) = inside.pop() {
            if at < header {
                return None;
            } else if around[at].last() != Some(&header) {
                around[at].push(header);
                inside.extend(&sources[at]);
            }
        }
    }
    Some(around)
}
