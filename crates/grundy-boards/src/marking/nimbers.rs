//! Nimbers of a board's parts, by a search whose stack is kept between steps.
//!
//! A part is also spelt as a word, with a letter for each move, and tries give numbers to all its
//! prefixes and suffixes in one pass. A move that only cuts a part in two is then valued in constant
//! time, and a strip of n cells takes n² steps. Any other move takes a pass over the bars.

use grundy_core::{Budget, Result, Work};
use rustc_hash::FxHashMap;

use super::board::{Board, MoveId};

/// What it costs to carry one number of a bar through a move, and to look a part up.
const WORD_WORK: u64 = 6;
const LOOKUP_WORK: u64 = 20;

#[derive(Default)]
pub(crate) struct Nimbers {
    known: FxHashMap<Board, u32>,
    /// Of parts read from their first moves, and from their last.
    tries: [Trie; 2],
    stack: Vec<Frame>,
}

/// Equal words have one node, and the empty word has node 0.
#[derive(Default)]
struct Trie {
    /// A move's letter is the bars of which it is the last to be read, with each move as its distance.
    letters: FxHashMap<Vec<MoveId>, u32>,
    children: FxHashMap<(u32, u32), u32>,
    nimbers: FxHashMap<u32, u32>,
}

/// A part that is being valued.
struct Frame {
    part: Board,
    /// The nodes of its prefixes and of its suffixes, by their lengths. Empty if it has no cut.
    nodes: [Vec<u32>; 2],
    /// For each move that leaves just a prefix and a suffix with no bar between, their lengths.
    cuts: Vec<Option<[usize; 2]>>,
    /// The nimbers of its first options.
    options: Vec<u32>,
}

impl Trie {
    /// The node of each beginning of the part, where a move is read at its `turn`.
    fn nodes(&mut self, part: &Board, turn: impl Fn(MoveId) -> MoveId) -> Vec<u32> {
        let last = |bar: &[MoveId]| bar.iter().map(|&id| turn(id)).max().unwrap_or(0);
        let mut bars: Vec<_> = part.bars().map(|bar| (last(bar), bar)).collect();
        bars.sort_by_key(|(last, _)| *last);
        let (mut bars, mut word) = (bars.into_iter().peekable(), Vec::new());
        let (mut nodes, mut node) = (vec![0], 0);
        for at in 0..part.moves() as MoveId {
            word.clear();
            while let Some((_, bar)) = bars.next_if(|(last, _)| *last == at) {
                word.push(bar.len() as MoveId);
                word.extend(bar.iter().map(|&id| at - turn(id)));
            }
            let letter = self.letters.get(&word).copied().unwrap_or_else(|| {
                self.letters.insert(word.clone(), self.letters.len() as u32);
                self.letters.len() as u32 - 1
            });
            let fresh = self.children.len() as u32 + 1;
            node = *self.children.entry((node, letter)).or_insert(fresh);
            nodes.push(node);
        }
        nodes
    }
}

fn cuts(part: &Board) -> Vec<Option<[usize; 2]>> {
    let count = part.moves();
    // The last move in any bar that starts before each place.
    let mut reach = vec![0; count + 1];
    // For each move: the range of those that go with it, and how many they are.
    let mut gone: Vec<_> = (0..count).map(|id| Some((id, id + 1, 1))).collect();
    for bar in part.bars() {
        let ids = bar.iter().map(|&id| usize::from(id));
        let (first, last) = ids.fold((count, 0), |(low, high), id| (low.min(id), high.max(id)));
        reach[first + 1] = last.max(reach[first + 1]);
        let barred = usize::from(bar[0]);
        for &by in &bar[1..] {
            let so_far = gone[usize::from(by)].filter(|_| bar.len() == 2);
            gone[usize::from(by)] =
                so_far.map(|(from, to, many)| (from.min(barred), to.max(barred + 1), many + 1));
        }
    }
    (0..count).for_each(|at| reach[at + 1] = reach[at + 1].max(reach[at]));
    let cut = |(from, to, many): (usize, usize, usize)| {
        (to - from == many && reach[from] < to).then_some([from, count - to])
    };
    gone.into_iter().map(|gone| cut(gone?)).collect()
}

impl Nimbers {
    pub(crate) fn part_count(&self) -> usize {
        self.known.len()
    }

    fn frame(&mut self, part: Board) -> Frame {
        let (cuts, mut nodes) = (cuts(&part), <[Vec<u32>; 2]>::default());
        // Words are only worth their memory where most moves are cuts.
        if 2 * cuts.iter().flatten().count() > cuts.len() {
            let last = part.moves() as MoveId - 1;
            nodes =
                [self.tries[0].nodes(&part, |id| id), self.tries[1].nodes(&part, |id| last - id)];
        }
        Frame { part, nodes, cuts, options: Vec::new() }
    }

    /// The nimber of the next option, if it is a prefix and a suffix whose nimbers are known.
    fn next_by_cut(&self, frame: &Frame) -> Option<u32> {
        let lengths = (*frame.cuts.get(frame.options.len())?)?;
        let nimber = |side: usize| match *frame.nodes[side].get(lengths[side])? {
            0 => Some(0),
            node => self.tries[side].nimbers.get(&node).copied(),
        };
        Some(nimber(0)? ^ nimber(1)?)
    }

    /// Takes a step towards the nimber of each option of `board`, and gives them once all are known.
    pub(crate) fn options(&mut self, board: &Board, budget: &Budget) -> Result<Option<Vec<u32>>> {
        let mut frame = self.stack.pop().unwrap_or_else(|| self.frame(board.clone()));
        let before = frame.options.len();
        while let Some(nimber) = self.next_by_cut(&frame) {
            frame.options.push(nimber);
        }
        budget.spend(Work((1 + frame.options.len() - before) as u64 * LOOKUP_WORK))?;
        if frame.options.len() == frame.part.moves() {
            if self.stack.is_empty() {
                return Ok(Some(frame.options));
            }
            budget.afford(2 * size_of::<(Board, u32)>())?;
            let nimber = grundy_core::mex_of(frame.options);
            for (trie, nodes) in self.tries.iter_mut().zip(&frame.nodes) {
                trie.nimbers.extend(nodes.last().map(|&node| (node, nimber)));
            }
            self.known.insert(frame.part, nimber);
            return Ok(None);
        }
        budget.spend(Work((100 + frame.part.size()) as u64 * WORD_WORK))?;
        let mut total = 0;
        for part in frame.part.parts_after(frame.options.len() as MoveId) {
            let Some(nimber) = self.known.get(&part) else {
                budget.spend(Work(part.size() as u64 * WORD_WORK))?;
                budget.afford(part.size() * size_of::<u64>())?;
                let next = self.frame(part);
                self.stack.extend([frame, next]);
                return Ok(None);
            };
            total ^= nimber;
        }
        frame.options.push(total);
        self.stack.push(frame);
        Ok(None)
    }
}
