//! The table of one piece of a board.
//!
//! A cell has the coordinates u, which an L keeps, and v, which an R keeps. A plane holds the
//! nimbers of all the rectangles with one span of u.

use std::ops::Range;

use grundy_core::{Budget, Limit, Result, with_best_instructions};

use super::{Board, Cell};
use crate::theorems::mex;

/// How many spans take a move at once.
const LANES: usize = 8;

pub(super) struct Region {
    /// With their u and v, ascending by v.
    cells: Vec<(usize, usize, Cell)>,
    height: usize,
    /// One more than the number of values of v. The span `a..b` is at `a * side + b` in a plane.
    side: usize,
    planes: Vec<u16>,
}

/// The moves of one span of u, as places in the buffer of halves, by v.
#[derive(Default)]
struct Cuts {
    /// The moves that cut v: the left half is at the first plus `a * side`, the right at the
    /// second plus `b`.
    across: Vec<[u32; 2]>,
    /// The moves that do not: the plane to look in.
    along: Vec<u32>,
    /// Where each v begins in the two lists.
    starts: Vec<[usize; 2]>,
}

impl Region {
    /// `None` unless the cells are all those of a rectangle that lie on the board.
    pub(super) fn new(board: &Board, cells: Vec<Cell>, budget: &Budget) -> Result<Option<Self>> {
        let width = board[0].len();
        let turned = |(row, column): Cell| (row + column, row + width - column);
        let least = |(u0, v0): (usize, usize), (u, v)| (u0.min(u), v0.min(v));
        let (u0, v0) = cells.iter().copied().map(turned).fold((usize::MAX, usize::MAX), least);
        let place = |cell| ((turned(cell).0 - u0) / 2, (turned(cell).1 - v0) / 2, cell);
        let mut cells: Vec<_> = cells.into_iter().map(place).collect();
        cells.sort_unstable_by_key(|&(u, v, _)| (v, u));
        let height = cells.iter().map(|&(u, ..)| u + 1).max().unwrap_or(0);
        let side = cells.last().map_or(0, |&(_, v, _)| v + 2);
        let is_on_board = |u: usize, v: usize| {
            let row = ((u0 + v0 + 2 * (u + v)).checked_sub(width)? / 2).min(board.len());
            board.get(row)?.get((u0 + 2 * u).checked_sub(row)?).map(drop)
        };
        let size =
            ((height as u64 + 1) * (height as u64 + 2) / 2).saturating_mul((side as u64).pow(2));
        let (mut planes, mut covered) = (Vec::new(), 0);
        for u in 0..height {
            budget.check()?;
            covered += (0..side - 1).filter_map(|v| is_on_board(u, v)).count();
        }
        if covered != cells.len() {
            return Ok(None);
        } else if size > u32::MAX.into() {
            return Err(Limit::Memory.into());
        }
        budget.reserve(&mut planes, size as usize)?;
        planes.resize(size as usize, 0);
        let mut region = Region { cells, height, side, planes };
        with_best_instructions(
            #[inline(always)]
            || region.fill(board, budget),
        )?;
        Ok(Some(region))
    }

    /// Where the plane of the span `low..high` begins.
    fn plane(&self, low: usize, high: usize) -> usize {
        (high * (high + 1) / 2 + low) * self.side * self.side
    }

    #[inline(always)]
    fn fill(&mut self, board: &Board, budget: &Budget) -> Result<()> {
        let (side, area) = (self.side, self.side * self.side);
        // For each u, the xor of the planes on its two sides; and last, the plane being filled.
        let mut halves = vec![0u16; (self.height + 1) * area + LANES];
        let own = self.height * area;
        let (mut cuts, mut seen) = (Cuts::default(), vec![[0; LANES]; side.div_ceil(LANES)]);
        for (low, high) in
            (1..=self.height).flat_map(|high| (0..high).rev().map(move |low| (low, high)))
        {
            budget.check()?;
            for u in low..high {
                let sides = self.planes[self.plane(low, u)..]
                    .iter()
                    .zip(&self.planes[self.plane(u + 1, high)..]);
                halves[u * area..][..area]
                    .iter_mut()
                    .zip(sides)
                    .for_each(|(half, (a, b))| *half = a ^ b);
            }
            self.list_cuts(board, low..high, &mut cuts);
            for a in (0..side - 1).rev() {
                seen.fill([0; LANES]);
                for b in a + 1..side {
                    cuts.note(&halves, a * side, b, &mut seen);
                    halves[own + a * side + b] = match seen[b / LANES][b % LANES] {
                        u64::MAX => cuts.least_missing(&halves, a * side, a..b),
                        small => small.trailing_ones() as u16,
                    };
                }
            }
            let plane = self.plane(low, high);
            self.planes[plane..][..area].copy_from_slice(&halves[own..][..area]);
        }
        Ok(())
    }

    fn list_cuts(&self, board: &Board, span: Range<usize>, cuts: &mut Cuts) {
        let (side, area) = (self.side, self.side * self.side);
        cuts.across.clear();
        cuts.along.clear();
        cuts.starts.clear();
        for &(u, v, (row, column)) in self.cells.iter().filter(|(u, ..)| span.contains(u)) {
            cuts.starts.resize(v + 1, [cuts.across.len(), cuts.along.len()]);
            let across =
                |plane: usize| [plane + v, plane + (v + 1) * side].map(|place| place as u32);
            match board[row][column] {
                b'L' => cuts.along.push((u * area) as u32),
                b'R' => cuts.across.push(across(self.height * area)),
                _ => cuts.across.push(across(u * area)),
            }
        }
        cuts.starts.resize(side, [cuts.across.len(), cuts.along.len()]);
    }

    pub(super) fn nimber(&self) -> u16 {
        self.planes[self.plane(0, self.height) + self.side - 1]
    }

    /// The cells whose picking leaves this region with the nimber `target`.
    pub(super) fn picks(&self, board: &Board, target: u16) -> impl Iterator<Item = Cell> {
        let around =
            |is_cut, at, end| if is_cut { [(0, at), (at + 1, end)] } else { [(0, end), (0, 0)] };
        let leaves = move |&&(u, v, (row, column)): &&(usize, usize, Cell)| {
            let letter: u8 = board[row][column];
            let mut sum = 0;
            for (low, high) in around(letter != b'R', u, self.height) {
                for (a, b) in around(letter != b'L', v, self.side - 1) {
                    sum ^= self.planes[self.plane(low, high) + a * self.side + b];
                }
            }
            sum == target
        };
        self.cells.iter().filter(leaves).map(|&(.., cell)| cell)
    }
}

impl Cuts {
    /// Adds the values below 64 of the moves just before `b`, for the spans that end there or later.
    /// They start at the row `start` of each plane.
    #[inline(always)]
    fn note(&self, halves: &[u16], start: usize, b: usize, seen: &mut [[u64; LANES]]) {
        let ([first, first_along], [last, last_along]) = (self.starts[b - 1], self.starts[b]);
        for (index, words) in seen.iter_mut().enumerate().skip(b / LANES) {
            let mut found = *words;
            let mut add = |left: u16, right: usize| {
                let rights = &halves[right + index * LANES..][..LANES];
                for lane in 0..LANES {
                    found[lane] |= 1u64.unbounded_shl((left ^ rights[lane]).into());
                }
            };
            for &[left, right] in &self.across[first..last] {
                add(halves[start + left as usize], right as usize);
            }
            self.along[first_along..last_along].iter().for_each(|&at| add(0, start + at as usize));
            *words = found;
        }
    }

    /// The mex of one span of v, however large.
    fn least_missing(&self, halves: &[u16], start: usize, span: Range<usize>) -> u16 {
        let ([first, first_along], [last, last_along]) =
            (self.starts[span.start], self.starts[span.end]);
        let (left, right) = (&halves[start..], &halves[span.end..]);
        let across = self.across[first..last].iter();
        let across = across.map(|&[l, r]| left[l as usize] ^ right[r as usize]);
        let along = self.along[first_along..last_along].iter();
        let along = along.map(|&plane| right[start + plane as usize]);
        mex(&across.chain(along).map(usize::from).collect::<Vec<_>>()) as u16
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIDE: usize = 34;

    /// The nimber of the even cells within these bounds on u and v.
    fn naive(board: &Board, bounds: [usize; 4], known: &mut [Option<u16>]) -> u16 {
        let place = bounds.iter().fold(0, |place, bound| place * (SIDE + 1) + bound);
        if let Some(nimber) = known[place] {
            return nimber;
        }
        let ([low, high, a, b], mut seen) = (bounds, [false; 512]);
        for (u, v) in (low..high).flat_map(|u| (a..b).map(move |v| (u, v))) {
            let [row, column] = [(u + v).wrapping_sub(SIDE / 2), (u + SIDE / 2).wrapping_sub(v)];
            let mut worth = |bounds| naive(board, bounds, known);
            let sum = match board.get(row).and_then(|row| row.get(column)) {
                None => continue,
                Some(b'L') => worth([low, u, a, b]) ^ worth([u + 1, high, a, b]),
                Some(b'R') => worth([low, high, a, v]) ^ worth([low, high, v + 1, b]),
                Some(_) => {
                    let before = worth([low, u, a, v]) ^ worth([low, u, v + 1, b]);
                    before ^ worth([u + 1, high, a, v]) ^ worth([u + 1, high, v + 1, b])
                }
            };
            seen[usize::from(sum)] = true;
        }
        *known[place].insert(seen.iter().take_while(|&&is_seen| is_seen).count() as u16)
    }

    #[test]
    fn nimbers_past_one_word_agree_with_the_definition() {
        let mut rng = fastrand::Rng::with_seed(1);
        let row = |_| (0..SIDE).map(|_| b"LRXX"[rng.usize(..4)]).collect();
        let board: Board = (0..SIDE).map(row).collect();
        let cells = (0..SIDE * SIDE).map(|cell| (cell / SIDE, cell % SIDE));
        let cells = cells.filter(|(row, column)| (row + column) % 2 == 0).collect();
        let region = Region::new(&board, cells, &Budget::unlimited()).unwrap().unwrap();
        let mut known = vec![None; (SIDE + 1).pow(4)];
        assert_eq!(region.nimber(), naive(&board, [0, SIDE, 0, SIDE], &mut known));
        let most = known.into_iter().flatten().max();
        assert!(most > Some(64) && most == region.planes.into_iter().max());
    }
}
