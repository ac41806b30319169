mod region;

use rustc_hash::FxHashSet;

use self::region::Region;
use super::prelude::*;

pub(super) static ENTRY: Entry = Entry {
    name: "darkraft",
    description: "Pick a cell, and waves kill the cells along its diagonals",
    rules: "Every cell of a board holds L, R or X. A move picks a live cell, which dies and sends \
        waves along diagonals: L down-left and up-right, R up-left and down-right, X all four ways. \
        A wave kills each cell that it passes, and stops at a dead cell or the edge.",
    position: "A tuple of rows of `L`, `R`, `X` and `.` for a dead cell, or `@FILE` of rows.",
    example: "RLX,XRL,LLR",
    law: "Turned by 45°, every piece that play leaves is a rectangle clipped by the board, and a \
        move cuts it into two or four. A table of these rectangles gives the nimber. Boards with \
        other holes need a search.",
    proof: "A wave stays on one colour of the chequerboard, so the colours are a sum. Within one, a \
        dead line stops every later wave, so its two sides are a sum too.",
    rule_file: include_str!("darkraft.py"),
    file: Some(FileForm::Rows(LETTERS)),
    problems: &[Problem {
        id: "cf138d",
        source: "Codeforces 138D",
        input: "`n m`, then n rows of m letters `L`, `R` or `X`",
        output: "`WIN` or `LOSE`",
        solve: cf138d,
    }],
    open: |_| expert(Darkraft::default()),
    ..Entry::USUAL
};

const LETTERS: &str = "LRX.";
const DEAD: u8 = b'.';

type Board = Vec<Vec<u8>>;
/// A row and a column, from 0.
type Cell = (usize, usize);

/// The live cell one diagonal step away.
fn step(board: &Board, (row, column): Cell, (down, right): (isize, isize)) -> Option<Cell> {
    let (row, column) = (row.checked_add_signed(down)?, column.checked_add_signed(right)?);
    (*board.get(row)?.get(column)? != DEAD).then_some((row, column))
}

fn directions(letter: u8) -> &'static [(isize, isize)] {
    const ALL: &[(isize, isize)] = &[(1, -1), (-1, 1), (-1, -1), (1, 1)];
    match letter {
        b'L' => &ALL[..2],
        b'R' => &ALL[2..],
        _ => ALL,
    }
}

fn live_cells(board: &Board) -> impl Iterator<Item = Cell> + '_ {
    let cells =
        (0..board.len()).flat_map(|row| (0..board[row].len()).map(move |column| (row, column)));
    cells.filter(|&(row, column)| board[row][column] != DEAD)
}

/// The cells that die when `cell` is picked, ascending.
fn killed(board: &Board, cell: Cell) -> Vec<Cell> {
    let wave =
        |&way| std::iter::successors(step(board, cell, way), move |&at| step(board, at, way));
    let mut cells: Vec<_> = directions(board[cell.0][cell.1]).iter().flat_map(wave).collect();
    cells.push(cell);
    cells.sort_unstable();
    cells
}

fn without(board: &Board, cells: &[Cell]) -> Board {
    let mut after = board.clone();
    cells.iter().for_each(|&(row, column)| after[row][column] = DEAD);
    after
}

/// The independent pieces of a board, unless one is no clipped rectangle.
fn regions(board: &Board, budget: &Budget) -> Result<Option<Vec<Region>>> {
    let (mut unseen, mut regions) = (board.clone(), Vec::new());
    for first in live_cells(board) {
        let (mut cells, mut stack) = (Vec::new(), vec![first]);
        while let Some(cell) = stack.pop() {
            if std::mem::replace(&mut unseen[cell.0][cell.1], DEAD) != DEAD {
                cells.push(cell);
                stack.extend(directions(b'X').iter().filter_map(|&way| step(&unseen, cell, way)));
            }
        }
        if !cells.is_empty() {
            let Some(region) = Region::new(board, cells, budget)? else { return Ok(None) };
            regions.push(region);
        }
    }
    Ok(Some(regions))
}

fn nimber(regions: &[Region]) -> u16 {
    regions.iter().fold(0, |sum, region| sum ^ region.nimber())
}

fn pick(board: &Board, (row, column): Cell) -> String {
    format!("pick the {} in row {}, column {}", char::from(board[row][column]), row + 1, column + 1)
}

/// The last board that was asked about, with its tables.
#[derive(Default)]
struct Darkraft(Board, Option<Vec<Region>>);

impl Darkraft {
    fn regions(&mut self, board: &Board, budget: &Budget) -> Result<Option<&[Region]>> {
        if self.0 != *board || self.1.is_none() {
            *self = Darkraft(board.clone(), regions(board, budget)?);
        }
        Ok(self.1.as_deref())
    }
}

impl Theory for Darkraft {
    type Part = Board;

    fn read(&self, raw: &Position) -> Checked<Board> {
        items(raw).and_then(|_| rows(raw, LETTERS))
    }

    fn start(&self, typed: &Position) -> Checked<Option<Parts<Board>>> {
        Ok(Some(vec![(rows(typed, LETTERS)?, 1)]))
    }

    fn write(&self, board: &Board) -> Option<Position> {
        Some(strings(board))
    }

    fn value(&mut self, board: &Board, budget: &Budget) -> Result<Value> {
        Ok(self
            .regions(board, budget)?
            .map_or(Value::Unknown, |regions| Value::of(nimber(regions))))
    }

    fn moves_to(&mut self, board: &Board, target: &BigUint, found: &mut Found) -> Result<Coverage> {
        let Some(regions) = self.regions(board, &found.budget())? else {
            return Ok(Coverage::Partial);
        };
        let Some(change) = target.to_u16().map(|t| t ^ nimber(regions)) else {
            return Ok(Coverage::All);
        };
        let mut cells: Vec<Cell> =
            regions.iter().flat_map(|r| r.picks(board, r.nimber() ^ change)).collect();
        cells.sort_unstable();
        let mut seen = FxHashSet::default();
        for cell in cells {
            let killed = killed(board, cell);
            if seen.insert(killed.clone()) {
                found.add_told(pick(board, cell), board.len(), || {
                    vec![strings(&without(board, &killed))]
                })?;
            }
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &Board, to: &[Board]) -> String {
        let gone: Vec<Cell> =
            live_cells(from).filter(|&(row, column)| to[0][row][column] == DEAD).collect();
        pick(from, *gone.iter().find(|&&cell| killed(from, cell) == gone).unwrap_or(&gone[0]))
    }

    fn explain(&mut self, board: &Board, budget: &Budget) -> Result<String> {
        Ok(match self.regions(board, budget)? {
            Some(regions) => {
                let values = words::list(regions.iter().map(Region::nimber), " ^ ");
                format!("its pieces, which no wave joins, are worth {values} = {}", nimber(regions))
            }
            None => "play from a full board leaves no such holes, so no table covers it".into(),
        })
    }
}

fn cf138d(input: &mut Input, output: &mut String) -> Result<()> {
    let height = input.within("the number of rows", 1..=u64::MAX)?;
    let width = input.within("the number of columns", 1..=u64::MAX)?;
    let board: Board =
        (0..height).map(|_| input.row(width, "LRX").map(Vec::from)).collect::<Result<_>>()?;
    input.finish()?;
    let regions = regions(&board, input.budget())?.expect("a full board has no holes");
    verdict(output, nimber(&regions) != 0, ["WIN", "LOSE"]);
    Ok(())
}
