//! A game in which each move can be made once, unless a set of earlier moves bars it.
//!
//! Moves that share no bar are independent parts. A part's moves are numbered afresh, in order, so
//! that a run or a rectangle has one value wherever it lies.

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashSet;

pub(crate) type MoveId = u16;

/// Each bar is its length, the move that it bars, and the moves that together do so.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Board {
    moves: usize,
    bars: Vec<MoveId>,
}

impl Board {
    /// Each bar is the barred move and then those that bar it.
    pub(super) fn new(moves: usize, mut bars: Vec<Vec<MoveId>>) -> Self {
        bars.sort_unstable();
        bars.dedup();
        let words = bars
            .iter()
            .flat_map(|bar| [bar.len() as MoveId].into_iter().chain(bar.iter().copied()));
        Board { moves, bars: words.collect() }
    }

    /// The moves that are worth making, and their board, where some sets of moves end the game. To come
    /// within one move of an ending is to lose, so such a move might as well be barred. `None` if that
    /// last move could itself be barred.
    pub(crate) fn without_losses(
        moves: MoveId,
        mut bars: Vec<Vec<MoveId>>,
        endings: &[Vec<MoveId>],
    ) -> Option<(Vec<MoveId>, Self)> {
        let can_be_barred: FxHashSet<_> = bars.iter().map(|bar| bar[0]).collect();
        for set in endings {
            for (&losing, &last) in itertools::iproduct!(set, set) {
                let earlier = set.iter().copied().filter(|id| ![losing, last].contains(id));
                if can_be_barred.contains(&last) {
                    return None;
                } else if losing != last {
                    bars.push([losing].into_iter().chain(earlier).collect());
                }
            }
        }
        let losing: FxHashSet<_> =
            bars.iter().filter(|bar| bar.len() == 1).map(|bar| bar[0]).collect();
        let worthy: Vec<_> = (0..moves).filter(|id| !losing.contains(id)).collect();
        let row = |mut bar: Vec<MoveId>| {
            bar[1..].sort_unstable();
            let place = |id| worthy.binary_search(&id).ok().map(|place| place as MoveId);
            bar.into_iter().map(place).collect()
        };
        let board = Board::new(worthy.len(), bars.into_iter().filter_map(row).collect());
        Some((worthy, board))
    }

    pub(super) fn moves(&self) -> usize {
        self.moves
    }

    /// About how many numbers a pass over it reads.
    pub(super) fn size(&self) -> usize {
        4 * self.moves + self.bars.len()
    }

    pub(super) fn bars(&self) -> impl Iterator<Item = &[MoveId]> {
        let mut rest = &self.bars[..];
        std::iter::from_fn(move || {
            let (&length, words) = rest.split_first()?;
            let bar;
            (bar, rest) = words.split_at(length.into());
            Some(bar)
        })
    }

    /// The independent parts that a move leaves.
    pub(super) fn parts_after(&self, made: MoveId) -> Vec<Board> {
        let mut is_gone = vec![false; self.moves];
        let barred = self.bars().filter(|bar| bar[1..].iter().all(|&by| by == made));
        barred.map(|bar| bar[0]).chain([made]).for_each(|id| is_gone[usize::from(id)] = true);
        let is_open = |&id: &MoveId| !is_gone[usize::from(id)];
        let holds = |bar: &&[MoveId]| {
            is_open(&bar[0]) && bar[1..].iter().all(|by| is_open(by) || *by == made)
        };
        let bars: Vec<&[MoveId]> = self.bars().filter(holds).collect();
        let mut sets = UnionFind::new(self.moves);
        for bar in &bars {
            for &by in bar[1..].iter().filter(|by| is_open(by)) {
                sets.union(bar[0], by);
            }
        }
        let (mut parts, mut part_of) = (Vec::<Board>::new(), vec![None; self.moves]);
        let mut places = vec![(0, 0); self.moves];
        for id in (0..self.moves as MoveId).filter(is_open) {
            let part = *part_of[usize::from(sets.find_mut(id))].get_or_insert(parts.len());
            parts.resize_with(parts.len().max(part + 1), Board::default);
            places[usize::from(id)] = (part, parts[part].moves as MoveId);
            parts[part].moves += 1;
        }
        let mut is_shortened = false;
        for bar in bars {
            let words = &mut parts[places[usize::from(bar[0])].0].bars;
            let start = words.len();
            words.push(0);
            words.extend(bar.iter().filter(|id| is_open(id)).map(|&id| places[usize::from(id)].1));
            words[start] = (words.len() - start - 1) as MoveId;
            is_shortened |= usize::from(words[start]) < bar.len();
        }
        if is_shortened {
            let in_order =
                |part: &Board| Board::new(part.moves, part.bars().map(Vec::from).collect());
            parts = parts.iter().map(in_order).collect();
        }
        parts
    }
}
