//! The outcomes of a rook's game with a few special cells.
//!
//! A usual cell is lost just if no loss in its row or its column is open to it. So the columns are taken
//! in order, and each has its loss in the first row that has none yet. Those losses run along a diagonal
//! up to the next special column or taken row. Special cells are judged by their real moves. The cost is
//! cubic in their number at worst, whatever the size of the board.

use std::collections::BTreeSet;

use grundy_core::{Answer, Budget, Move, Outcome, Position, Question, Settings, Work};
use grundy_model::model::Model;
use num_bigint::BigInt;

use crate::Jumps;
use crate::rook::{Cell, Rook};
use crate::sum::position;

/// For a look at one diagonal, and at one node of a test.
const DIAGONAL_WORK: u64 = 100;
const NODE_WORK: u64 = 20;

struct Sweep<'a> {
    rook: &'a Rook,
    is_misere: bool,
    /// The first cell and the length of each diagonal of losses.
    losses: Vec<(Cell, BigInt)>,
    /// The first row with no open loss so far, and the later rows that have one.
    row: BigInt,
    taken: BTreeSet<BigInt>,
    /// What it costs to judge a special cell, but for the diagonals.
    work: Work,
    budget: &'a Budget,
}

/// Gives no nimber but 0. `None` unless the game is a rook's, or if the budget has run out.
pub fn diagonals(
    model: &Model,
    at: &Position,
    settings: Settings,
    question: Question,
    budget: &Budget,
) -> Option<Answer> {
    let mut rook = Rook::of(model, Jumps::ints(at)?)?;
    let root = rook.root();
    // In misère play it matters which cells have no move, and holes could make those many.
    if settings.misere {
        let is_open = |cell| Some(rook.is_open(0, cell)? && rook.is_open(1, cell)?);
        rook.special.iter().all(|cell| is_open(cell) == Some(true)).then_some(())?;
    }
    rook.special.extend([Cell::default(), root.clone()]);
    let (losses, row, taken) = Default::default();
    let work = Work(NODE_WORK) * (4 * rook.size() as u64 + 16);
    let mut sweep =
        Sweep { rook: &rook, is_misere: settings.misere, losses, row, taken, work, budget };
    sweep.run()?;
    let outcome = if sweep.is_lost(&root) { Outcome::P } else { Outcome::N };
    let winning = sweep.winning(&root)?.into_iter().take(question.moves);
    Some(Answer {
        outcome,
        nimber: (outcome == Outcome::P && !question.outcome_only).then_some(0),
        moves: winning.map(|to| Move { part: 0, to: vec![position(rook.position(&to))] }).collect(),
        moves_complete: true,
    })
}

impl Sweep<'_> {
    fn run(&mut self) -> Option<()> {
        let special: Vec<_> = self.rook.special.iter().collect();
        let mut column = BigInt::ZERO;
        for cells in special.chunk_by(|a, b| a[0] == b[0]) {
            let next = &cells[0][0];
            while column < *next {
                let room = self.taken.first().map(|taken| taken - &self.row);
                let length = room.into_iter().fold(next - &column, BigInt::min);
                self.losses.push(([column.clone(), self.row.clone()], length.clone()));
                column += &length;
                self.row += length;
                self.pass_taken();
            }
            self.special_column(cells)?;
            column += 1;
        }
        Some(())
    }

    fn pass_taken(&mut self) {
        while self.taken.remove(&self.row) {
            self.row += 1;
        }
    }

    fn special_column(&mut self, cells: &[&Cell]) -> Option<()> {
        // The first usual cell with no open loss in its row is lost, unless there is one below it.
        let mut usual = [cells[0][0].clone(), self.row.clone()];
        while self.taken.contains(&usual[1]) || self.rook.special.contains(&usual) {
            self.budget.spend(Work(DIAGONAL_WORK)).ok()?;
            usual[1] += 1;
        }
        let (mut cells, mut is_covered) = (cells.to_vec(), false);
        cells.insert(cells.partition_point(|cell| **cell < usual), &usual);
        for cell in cells {
            let is_lost = if *cell == usual { !is_covered } else { self.judge(cell)? };
            if is_lost {
                self.losses.push((cell.clone(), 1.into()));
                is_covered |= self.rook.is_open(1, cell)?;
                if self.rook.is_open(0, cell)? && cell[1] >= self.row {
                    self.taken.insert(cell[1].clone());
                }
            }
        }
        self.pass_taken();
        Some(())
    }

    /// Whether a cell is lost, once all that it may move to are known.
    fn judge(&self, cell: &Cell) -> Option<bool> {
        Some(self.winning(cell)?.is_empty() && (!self.is_misere || self.can_move(cell)?))
    }

    /// `None` if that is not plain from the moves to the next cells and to the edges.
    fn can_move(&self, from: &Cell) -> Option<bool> {
        let mut is_unsure = false;
        for axis in (0..2).filter(|&axis| from[axis] > BigInt::ZERO) {
            for place in [&from[axis] - 1, BigInt::ZERO] {
                let mut to = from.clone();
                to[axis] = place;
                if self.rook.has_move(axis, from, &to)? {
                    return Some(true);
                }
            }
            is_unsure |= self.rook.tests_target(axis);
        }
        let has_extra = !self.rook.extra_moves(from)?.is_empty();
        (has_extra || !is_unsure).then_some(has_extra)
    }

    /// The losses whose other coordinate is that of this cell.
    fn losses_along(&self, axis: usize, cell: &Cell) -> impl Iterator<Item = Cell> {
        self.losses.iter().filter_map(move |(first, length)| {
            let steps = &cell[1 - axis] - &first[1 - axis];
            (&BigInt::ZERO..length)
                .contains(&&steps)
                .then(|| first.each_ref().map(|it| it + &steps))
        })
    }

    fn is_lost(&self, cell: &Cell) -> bool {
        self.losses_along(0, cell).any(|loss| loss == *cell)
    }

    /// The losses that a cell has a move to.
    fn winning(&self, from: &Cell) -> Option<Vec<Cell>> {
        let looking = Work(DIAGONAL_WORK) * self.losses.len() as u64;
        self.budget.spend(self.work + looking * 2).ok()?;
        let mut all = Vec::new();
        for axis in 0..2 {
            let mut own: Vec<_> = self.losses_along(axis, from).filter(|to| to < from).collect();
            self.budget.spend(self.work * own.len() as u64).ok()?;
            if self.rook.is_nearest_first(axis) {
                own.reverse();
            }
            for to in own {
                all.extend(self.rook.has_move(axis, from, &to)?.then_some(to));
            }
        }
        for to in self.rook.extra_moves(from)? {
            self.budget.spend(looking).ok()?;
            if self.is_lost(&to) && !all.contains(&to) {
                all.push(to);
            }
        }
        Some(all)
    }
}
