mod sweep;

use std::collections::BTreeSet;

use self::sweep::{Rectangle, parities};
use super::prelude::*;
use crate::support::binary::{borrows, each_accepted, gray, power_of_two, ungray};

pub(super) static ENTRY: Entry = Entry {
    name: "sharti",
    description: "Invert a square whose lower right cell is white",
    rules: "A board has black and white cells. A move inverts a square of side at most K whose lower \
        right cell is white.",
    position: "`i,j`, one white cell, from 1. A board is a sum of cells, a tuple of white rectangles \
        `(top,left,bottom,right)` that may overlap, or `@FILE` with one rectangle a line. K is 5, or \
        `--set K=9`.",
    example: "'(1,1,10^9,10^9),(5,5,7,2e9)' --set K=1000",
    law: "A board is worth the xor of its white cells. The cell (i, j) is worth the least of H and \
        the lowest set bits of i and j, where H is the largest power of two up to K. A sweep over \
        the rectangles counts the cells of each value.",
    proof: "Two white marks on one cell would cancel, so the cells are a sum. As the side grows from \
        1 to a cell's value, the rest of the square takes each smaller value once, in Gray code \
        order, and no side gives the value itself.",
    rule_file: include_str!("sharti.py"),
    file: Some(FileForm::Records(&["top", "left", "bottom", "right"], Counts::Records)),
    no_misere: Some(
        "its rule file lets two white marks on one cell cancel, which holds only in normal play",
    ),
    problems: &[Problem {
        id: "cf494e",
        source: "Codeforces 494E",
        input: "`n m k`, then m rectangles `a b c d` of rows a to c and columns b to d, from 1 to n",
        output: "`Hamed` or `Malek`",
        solve: cf494e,
    }],
    open: |constants| match constants.get("K").map(|most| at_least(most, 1)) {
        Some(Ok(most)) => expert(Sharti { most }),
        _ => Ok(None),
    },
};

/// Rectangles of up to so many cells in all become a sum of cells, whose every move is listed.
const MAX_LISTED: u128 = 1 << 16;

struct Sharti {
    most: BigUint,
}

type Cell = [BigUint; 2];

#[derive(PartialEq)]
enum White {
    Cell(Cell),
    Union(Vec<Rectangle>),
}

fn rectangle(position: &Position) -> Checked<Rectangle> {
    let edge =
        |edge| at_least(edge, 1)?.to_u64().ok_or("a rectangle must end below 2^64".to_owned());
    let [top, left, bottom, right] = fields(position)?;
    let [top, left, bottom, right] = [edge(top)?, edge(left)?, edge(bottom)?, edge(right)?];
    if top > bottom || left > right {
        return Err(format!("{} is not in the order top, left, bottom, right", position.brief()));
    }
    Ok([top, left, bottom, right])
}

/// Adds the move that inverts the square of this side.
fn invert(corner: &Cell, side: &BigUint, is_alone: bool, found: &mut Found) -> Result<()> {
    let cells = if is_alone { saturated(&(side * side)) } else { usize::MAX };
    found.add_told(square(corner, side), cells, || {
        let ([i, j], side) = (corner, saturated(side));
        (1..side * side).map(|n| ints([&(i - n / side), &(j - n % side)])).collect()
    })
}

fn square([i, j]: &Cell, side: &BigUint) -> String {
    format!("invert the square of side {side} whose lower right cell is ({i}, {j})")
}

impl Sharti {
    /// The logarithm of H.
    fn cap(&self) -> u64 {
        self.most.bits() - 1
    }

    fn exponent(&self, cell: &Cell) -> u64 {
        cell.iter().filter_map(BigUint::trailing_zeros).fold(self.cap(), u64::min)
    }

    fn nimber(&self, white: &White, budget: &Budget) -> Result<BigUint> {
        Ok(match white {
            White::Cell(cell) => power_of_two(self.exponent(cell)),
            White::Union(rectangles) => gray(&parities(rectangles, self.cap(), budget)?.into()),
        })
    }

    /// Every side whose square is worth `worth`. Bit p of `(i - side) ^ i` is the parity of its
    /// rows that are multiples of 2^p, and is the side's digit xor the borrow.
    fn sides(&self, corner: &Cell, worth: &BigUint, found: &mut Found) -> Result<()> {
        let ([i, j], parities) = (corner, ungray(worth));
        let (most, places) = (i.min(j).min(&self.most), i.max(j).bits());
        if parities.bits() > places.min(self.cap() + 1) || parities.is_zero() {
            return Ok(());
        }
        let step = |place, state: u8, digit: bool| {
            let borrowed = [1, 2, 4].map(|bit| state & bit != 0);
            let is_odd = (digit ^ borrowed[0]) & (digit ^ borrowed[1]);
            let next = [i, j, most]
                .into_iter()
                .zip(borrowed)
                .map(|(x, b)| borrows(x.bit(place), digit, b));
            let next = next.rfold(0, |state, borrow| state << 1 | u8::from(borrow));
            (place > self.cap() || is_odd == parities.bit(place)).then_some(next)
        };
        each_accepted(places, step, |side| {
            invert(corner, side, true, found).map(|()| !found.is_full())
        })
    }

    /// A cell of the rectangle that is worth 2^`exponent`, if there is one.
    fn witness(&self, [top, left, bottom, right]: Rectangle, exponent: u64) -> Option<Cell> {
        let unit = 1u64.checked_shl(exponent.try_into().ok()?)?;
        let multiples = |first: u64, last| {
            let first = first.checked_next_multiple_of(unit);
            let second = first.and_then(|first| first.checked_add(unit));
            first.into_iter().chain(second).filter(move |&multiple| multiple <= last)
        };
        let cells =
            multiples(top, bottom).flat_map(|i| multiples(left, right).map(move |j| [i, j]));
        cells.map(|cell| cell.map(BigUint::from)).find(|cell| self.exponent(cell) == exponent)
    }
}

impl Theory for Sharti {
    type Part = White;

    fn read(&self, raw: &Position) -> Checked<White> {
        pair(raw, 1).map(White::Cell)
    }

    fn start(&self, typed: &Position) -> Checked<Option<Parts<White>>> {
        let rectangles: Vec<Rectangle> = match items(typed) {
            Ok(given) if is_nested(typed) => given.iter().map(rectangle).collect::<Checked<_>>()?,
            Ok([_, _, _, _]) => vec![rectangle(typed)?],
            _ => return Ok(None),
        };
        let area = |&[a, b, c, d]: &Rectangle| u128::from(c - a + 1) * u128::from(d - b + 1);
        if rectangles.iter().map(area).fold(0, u128::saturating_add) > MAX_LISTED {
            return Ok(Some(vec![(White::Union(rectangles), 1)]));
        }
        let cells =
            |&[a, b, c, d]: &Rectangle| (a..=c).flat_map(move |i| (b..=d).map(move |j| [i, j]));
        let cells: BTreeSet<_> = rectangles.iter().flat_map(cells).collect();
        Ok(Some(cells.into_iter().map(|cell| (White::Cell(cell.map(BigUint::from)), 1)).collect()))
    }

    fn write(&self, white: &White) -> Option<Position> {
        if let White::Cell(cell) = white { Some(ints(cell)) } else { None }
    }

    fn value(&mut self, white: &White, budget: &Budget) -> Result<Value> {
        self.nimber(white, budget).map(Value::Nimber)
    }

    fn moves_to(&mut self, white: &White, target: &BigUint, found: &mut Found) -> Result<Coverage> {
        let worth = self.nimber(white, &found.budget())? ^ target;
        let rectangles = match white {
            White::Cell(cell) => return self.sides(cell, &worth, found).map(|()| Coverage::All),
            White::Union(rectangles) => rectangles,
        };
        let Some(top) = worth.bits().checked_sub(1).filter(|&top| top <= self.cap()) else {
            return Ok(Coverage::All);
        };
        let side = ungray(&(worth ^ power_of_two(top))) + 1u8;
        let corners: BTreeSet<_> =
            rectangles.iter().filter_map(|&white| self.witness(white, top)).collect();
        corners.iter().try_for_each(|corner| invert(corner, &side, false, found))?;
        Ok(Coverage::Partial)
    }

    fn describe(&self, from: &White, to: &[White]) -> String {
        let White::Cell(corner) = from else { return "invert a square".into() };
        square(corner, &(to.len() + 1).isqrt().into())
    }

    fn explain(&mut self, white: &White, budget: &Budget) -> Result<String> {
        let (cap, nimber) = (power_of_two(self.cap()), self.nimber(white, budget)?);
        Ok(match white {
            White::Cell([i, j]) => {
                format!("the least of {cap} and the lowest set bits of {i} and {j}")
            }
            White::Union(_) => {
                let odd = (0..nimber.bits()).filter(|&bit| nimber.bit(bit)).map(power_of_two);
                format!(
                    "the values that an odd number of its cells have: {}",
                    words::list(odd, ", ")
                )
            }
        })
    }

    fn effort(&self, white: &White) -> f64 {
        if let White::Union(_) = white { f64::INFINITY } else { 0.0 }
    }
}

fn cf494e(input: &mut Input, output: &mut String) -> Result<()> {
    let side = input.within("the side of the board", 1..=u64::MAX)?;
    let count = input.count("rectangles")?;
    let game = Sharti { most: input.natural("the largest side of a square", 1)? };
    let mut rectangles = room_for(count);
    for _ in 0..count {
        let top = input.within("a rectangle's first row", 1..=side)?;
        let left = input.within("a rectangle's first column", 1..=side)?;
        let bottom = input.within("a rectangle's last row", top..=side)?;
        rectangles.push([
            top,
            left,
            bottom,
            input.within("a rectangle's last column", left..=side)?,
        ]);
    }
    let nimber = game.nimber(&White::Union(rectangles), input.budget())?;
    verdict(output, !nimber.is_zero(), ["Hamed", "Malek"]);
    Ok(())
}
