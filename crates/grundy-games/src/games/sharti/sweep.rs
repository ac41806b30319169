//! Counts the cells of a union of rectangles, by how many times 2 divides both coordinates.

use grundy_core::{Budget, Result};
use prefetch_index::prefetch_index;

use crate::support::out_of_reach;

/// The first row and column and the last row and column, from 1.
pub(super) type Rectangle = [u64; 4];

/// A span of columns in a segment tree. Bit p of a word is the parity of the multiples of 2^p.
#[derive(Clone, Copy, Default)]
struct Node {
    /// How many rectangles cover all of the span, but not all of its parent's.
    covers: i32,
    whole: u32,
    /// The word of the columns that its children cover.
    inner: u32,
}

impl Node {
    #[inline]
    fn covered(self) -> u32 {
        std::hint::select_unpredictable(self.covers > 0, self.whole, self.inner)
    }
}

/// Bit p, up to `top`, is the parity of the cells whose row and column are both multiples of 2^p.
/// O(m log m) for m rectangles.
pub(super) fn parities(rectangles: &[Rectangle], top: u64, budget: &Budget) -> Result<u64> {
    if rectangles.len() >= 1 << 29 {
        return Err(out_of_reach("a board may have 2^29 rectangles"));
    }
    budget.afford(200 * rectangles.len())?;
    // The multiples of 2^p in a..=c have the parity of bit p of (a - 1) ^ c.
    let edges = |axis: usize| {
        let ends =
            rectangles.iter().flat_map(|rectangle| [rectangle[axis] - 1, rectangle[axis + 2]]);
        let mut edges: Vec<(u64, u32)> = ends.zip(0..).collect();
        edges.sort_unstable_by_key(|&(line, _)| line);
        edges
    };
    let (mut columns, mut ranks) = (Vec::new(), vec![0u32; 2 * rectangles.len()]);
    for (line, edge) in edges(1) {
        if columns.last() != Some(&line) {
            columns.push(line);
        }
        ranks[edge as usize] = columns.len() as u32;
    }
    let (rows, wanted) = (edges(0), u64::MAX >> (63 - top.min(63)));
    let spans: Vec<[u32; 2]> =
        rows.iter().map(|&(_, edge)| ranks.as_chunks().0[edge as usize / 2]).collect();
    let mut parities = 0;
    // Bits are independent, and words of 32 keep the tree in the cache.
    for shift in [0, 32].into_iter().filter(|&shift| wanted >> shift != 0) {
        let mut tree = tree(&columns, shift);
        let (leaves, mut sum, mut last, mut covered) = (tree.len() / 2, 0, 0, 0);
        for (index, &(line, edge)) in rows.iter().enumerate() {
            budget.check()?;
            // The levels near the leaves are too large to stay in the cache.
            for &rank in spans.get(index + 2).into_iter().flatten() {
                (0..6).for_each(|level| prefetch_index(&tree, (leaves + rank as usize) >> level));
            }
            sum ^= ((line ^ last) >> shift) as u32 & covered;
            let [left, right] = spans[index].map(|rank| leaves + rank as usize);
            covered = cover(&mut tree, left - 1, right, if edge & 1 == 0 { 1 } else { -1 });
            last = line;
        }
        parities |= u64::from(sum) << shift;
    }
    Ok(parities & wanted)
}

/// Leaf k, from 1, is the columns after `columns[k - 1]` and up to `columns[k]`.
fn tree(columns: &[u64], shift: u32) -> Vec<Node> {
    let leaves = (columns.len() + 1).next_power_of_two();
    let mut tree = vec![Node::default(); 2 * leaves];
    for (leaf, ends) in tree[leaves + 1..].iter_mut().zip(columns.windows(2)) {
        leaf.whole = ((ends[0] ^ ends[1]) >> shift) as u32;
    }
    for node in (1..leaves).rev() {
        tree[node].whole = tree[2 * node].whole ^ tree[2 * node + 1].whole;
    }
    tree
}

/// Adds `change` to the cover of the leaves strictly between two, and returns the root's word.
#[inline]
fn cover(tree: &mut [Node], mut left: usize, mut right: usize, change: i32) -> u32 {
    let climb = |tree: &mut [Node], node: usize, word: u32, change: i32| {
        tree[node ^ 1].covers += change;
        tree[node / 2].inner = word ^ tree[node ^ 1].covered();
        tree[node / 2].covered()
    };
    let (mut left_word, mut right_word) = (tree[left].covered(), tree[right].covered());
    while left ^ right != 1 {
        left_word = climb(tree, left, left_word, change * (!left & 1) as i32);
        right_word = climb(tree, right, right_word, change * (right & 1) as i32);
        (left, right) = (left / 2, right / 2);
    }
    while left > 1 {
        left_word = climb(tree, left, left_word, 0);
        left /= 2;
    }
    left_word
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_sweep_counts_as_a_list_of_the_cells_does() {
        let mut rng = fastrand::Rng::with_seed(4);
        for round in 0..500 {
            let base = [0, (1 << 35) - 9, u64::MAX - 40][rng.usize(..3)];
            let rectangle = |_| {
                let [top, left] = [(); 2].map(|()| base + rng.u64(1..=20));
                [top, left, top + rng.u64(..=20), left + rng.u64(..=20)]
            };
            let rectangles: Vec<Rectangle> = (0..1 + round % 8).map(rectangle).collect();
            let cells =
                |&[a, b, c, d]: &Rectangle| (a..=c).flat_map(move |i| (b..=d).map(move |j| (i, j)));
            let cells: BTreeSet<_> = rectangles.iter().flat_map(cells).collect();
            let naive = cells.iter().fold(0, |sum, (i, j)| sum ^ (i ^ (i - 1)) & (j ^ (j - 1)));
            assert_eq!(parities(&rectangles, 63, &Budget::unlimited()).unwrap(), naive);
        }
        assert_eq!(parities(&[], 63, &Budget::unlimited()).unwrap(), 0);
    }
}
