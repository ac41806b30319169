//! The table of one piece of a board.
//!
//! A cell has the coordinates u, which an L keeps, and v, which an R keeps. A plane holds the
//! nimbers of all the rectangles with one span of u.

use grundy_core::{Budget, Limit, Result, with_best_instructions};

use super::{Board, Cell};
use crate::theorems::mex;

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
        let size = ((height + 1) * (height + 2) / 2).saturating_mul(side * side);
        let (mut planes, mut covered) = (Vec::new(), 0);
        for u in 0..height {
            budget.check()?;
            covered += (0..side - 1).filter_map(|v| is_on_board(u, v)).count();
        }
        if covered != cells.len() {
            return Ok(None);
        } else if size > u32::MAX as usize {
            return Err(Limit::Memory.into());
        }
        budget.reserve(&mut planes, size)?;
        planes.resize(size, 0);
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
        let mut halves = vec![0u16; (self.height + 1) * area];
        let own = self.height * area;
        let mut cuts = Cuts::default();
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
                for b in a + 1..side {
                    let ([first, first_along], [last, last_along]) =
                        (cuts.starts[a], cuts.starts[b]);
                    let is_as_before = cuts.starts[b - 1] == cuts.starts[b];
                    halves[own + a * side + b] = if is_as_before {
                        halves[own + a * side + b - 1]
                    } else if cuts.starts[a] == cuts.starts[a + 1] {
                        halves[own + (a + 1) * side + b]
                    } else {
                        let (left, right) = (&halves[a * side..], &halves[b..]);
                        let across = cuts.across[first..last].iter();
                        let along = cuts.along[first_along..last_along].iter();
                        least_missing(
                            across.map(|&[l, r]| left[l as usize] ^ right[r as usize]),
                            along.map(|&plane| left[plane as usize + b]),
                        )
                    };
                }
            }
            let plane = self.plane(low, high);
            self.planes[plane..][..area].copy_from_slice(&halves[own..]);
        }
        Ok(())
    }

    fn list_cuts(&self, board: &Board, span: std::ops::Range<usize>, cuts: &mut Cuts) {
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

/// The mex, in a register while the values are small, as they nearly always are.
#[inline(always)]
fn least_missing(
    some: impl Iterator<Item = u16> + Clone,
    more: impl Iterator<Item = u16> + Clone,
) -> u16 {
    let note = |(seen, all): (u64, u16), value: u16| (seen | 1 << (value & 63), all | value);
    match more.clone().fold(some.clone().fold((0, 0), note), note) {
        (seen, ..64) => seen.trailing_ones() as u16,
        _ => mex(&some.chain(more).map(usize::from).collect::<Vec<_>>()) as u16,
    }
}
