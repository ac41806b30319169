use super::dawson;
use super::prelude::*;
use crate::support::periodic::Periodic;

pub(super) static ENTRY: Entry = Entry {
    name: "cram",
    description: "Place a domino on two free cells of a board",
    rules: "Place a domino, across or down, on two free cells of a board.",
    position: "`height,width`, for an empty board.",
    example: "4,5",
    law: "The player to move loses if both sides are even, and wins if just one is. A strip of n \
        cells is worth a row of n − 1 in `dawson`. Other boards and nimbers need a search.",
    proof: "If both sides are even, answer each domino with its image in the centre. If one is, \
        first cover the two middle cells.",
    rule_file: include_str!("cram.py"),
    open: |_| expert(Cram(dawson::rows())),
    ..Entry::USUAL
};

/// The most cells that are written out as bits.
const MAX_CELLS: usize = 1 << 12;

/// With the nimbers of Dawson's chess.
struct Cram(Periodic);

#[derive(PartialEq)]
enum Board {
    /// Its height and width.
    Empty([BigUint; 2]),
    /// As the rule file has it: a bit for each cell, and how many bits a row takes.
    Region(BigUint, u64),
}

/// The cells in these rows and columns.
fn block(rows: std::ops::Range<usize>, columns: std::ops::Range<usize>, stride: usize) -> BigUint {
    let row = (BigUint::one() << columns.end) - (BigUint::one() << columns.start);
    rows.map(|index| &row << (index * stride)).sum()
}

/// The sides as numbers, if the board is small enough to write out.
fn small(sides: &[BigUint; 2]) -> Option<[usize; 2]> {
    (saturated(&(&sides[0] * &sides[1])) <= MAX_CELLS).then(|| sides.each_ref().map(saturated))
}

fn region(free: BigUint, stride: usize) -> Position {
    Position::tuple([int(free), int(stride)])
}

/// Rows and columns count from 0 here, and from 1 in the text.
fn place(row: BigUint, column: BigUint, is_across: bool) -> String {
    let way = if is_across { "across" } else { "down" };
    format!("place a domino {way} from row {}, column {}", row + 1u8, column + 1u8)
}

/// What is left of an empty board by a domino, which cuts it in two or is surrounded.
fn around(
    [height, width]: [usize; 2],
    [row, column]: [usize; 2],
    is_across: bool,
) -> Vec<Position> {
    let stride = width + 1;
    let (below, beyond) = if is_across { (row + 1, column + 2) } else { (row + 2, column + 1) };
    let parts = if below - row == height {
        vec![block(0..height, 0..column, stride), block(0..height, beyond..width, stride)]
    } else if beyond - column == width {
        vec![block(0..row, 0..width, stride), block(below..height, 0..width, stride)]
    } else {
        vec![block(0..height, 0..width, stride) - block(row..below, column..beyond, stride)]
    };
    parts.into_iter().filter(|part| !part.is_zero()).map(|part| region(part, stride)).collect()
}

fn add(sides: &[BigUint; 2], at: [BigUint; 2], is_across: bool, found: &mut Found) -> Result<()> {
    let (size, cell) = (small(sides), at.each_ref().map(saturated));
    let [row, column] = at;
    found.add_told(
        place(row, column, is_across),
        if size.is_some() { 2 } else { usize::MAX },
        || size.map_or_else(Vec::new, |size| around(size, cell, is_across)),
    )
}

impl Cram {
    /// A strip of n is Dawson's Kayles.
    fn strip(&self, cells: &BigUint) -> usize {
        if cells.is_zero() { 0 } else { self.0.nimber(&(cells - 1u8)) }
    }
}

impl Theory for Cram {
    type Part = Board;

    fn read(&self, raw: &Position) -> Checked<Board> {
        let [free, stride] = pair(raw, 1)?;
        let stride =
            stride.to_u32().filter(|&stride| stride > 1).ok_or("its stride is out of range")?;
        Ok(Board::Region(free, stride.into()))
    }

    fn start(&self, typed: &Position) -> Checked<Option<Parts<Board>>> {
        Ok(Some(vec![(Board::Empty(pair(typed, 1)?), 1)]))
    }

    fn write(&self, board: &Board) -> Option<Position> {
        let Board::Empty(sides) = board else { return None };
        small(sides).map(|[height, width]| region(block(0..height, 0..width, width + 1), width + 1))
    }

    fn value(&mut self, board: &Board, _: &Budget) -> Result<Value> {
        Ok(match board {
            Board::Empty([a, b]) if a.min(b).is_one() => Value::of(self.strip(a.max(b))),
            Board::Empty([a, b]) if !(a.bit(0) && b.bit(0)) => {
                Value::of_outcome(a.bit(0) != b.bit(0))
            }
            _ => Value::Unknown,
        })
    }

    fn moves_to(&mut self, board: &Board, target: &BigUint, found: &mut Found) -> Result<Coverage> {
        let Board::Empty(sides @ [height, width]) = board else { return Ok(Coverage::Partial) };
        if height.min(width).is_one() {
            // Later dominoes only repeat the nimbers of these, as the period shows.
            let (cells, is_across) = (height.max(width), height.is_one());
            let is_winning = |&left: &usize| {
                *target == (self.strip(&left.into()) ^ self.strip(&(cells - 2u8 - left))).into()
            };
            if let Some(left) = (0..saturated(cells).min(200) - 1).find(is_winning) {
                let at = if is_across { [0, left] } else { [left, 0] };
                add(sides, at.map(BigUint::from), is_across, found)?;
            }
        } else if target.is_zero() && height.bit(0) != width.bit(0) {
            add(sides, sides.each_ref().map(|side| (side - 1u8) / 2u8), height.bit(0), found)?;
        }
        Ok(Coverage::Partial)
    }

    fn describe(&self, from: &Board, to: &[Board]) -> String {
        let bits = |board: &Board| match board {
            Board::Region(free, stride) => (free.clone(), *stride),
            Board::Empty(sides) => {
                let [height, width] = small(sides).unwrap_or_default();
                (block(0..height, 0..width, width + 1), width as u64 + 1)
            }
        };
        let (free, stride) = bits(from);
        let domino = to.iter().fold(free, |free, part| free ^ bits(part).0);
        let first = domino.trailing_zeros().unwrap_or(0);
        place((first / stride).into(), (first % stride).into(), domino.bit(first + 1))
    }

    fn explain(&mut self, board: &Board, budget: &Budget) -> Result<String> {
        Ok(match (board, self.value(board, budget)?) {
            (Board::Empty([a, b]), _) if a.min(b).is_one() => {
                format!(
                    "a strip is Dawson's chess with one cell less, where {}",
                    self.0.explain(&(a.max(b) - 1u8))
                )
            }
            (_, Value::Nimber(_)) => "both sides are even, so the second player mirrors".into(),
            (_, Value::Wins) => {
                "one side is even, so the first player takes the centre and mirrors".into()
            }
            (_, Value::Unknown) => "no law covers this board".into(),
        })
    }

    fn effort(&self, board: &Board) -> f64 {
        match board {
            Board::Empty([a, b]) if a.min(b).is_one() => roughly(a.max(b)).powi(4),
            // Regions are few on a narrow board.
            Board::Empty([a, b]) => {
                100.0 * roughly(a.min(b)).min(4.0).sqrt().powf(roughly(&(a * b)))
            }
            Board::Region(..) => 0.0,
        }
    }
}
