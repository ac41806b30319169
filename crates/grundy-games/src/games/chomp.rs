use super::prelude::*;
use crate::found::MAX_WRITTEN;

pub(super) static ENTRY: Entry = Entry {
    name: "chomp",
    description: "Eat a corner of a chocolate bar, but not the poisoned square",
    rules: "Pick a square of the bar, and eat it with all the squares below and to its right. \
        Whoever eats the top left square loses.",
    position: "`height,width`. With `--raw`, a bitten bar is its row lengths, longest first.",
    example: "3,5",
    law: "The player to move wins every rectangle but 1 × 1. Two rows (a, b) lose exactly when \
        a = b + 1, and so do two columns. An L with arms of x and y squares beside the corner has \
        nimber `x ^ y`, so a square is won by leaving the L. Other moves and nimbers need a search.",
    proof: "Strategy stealing: if eating only the last corner loses to some reply, then that reply \
        was a winning first move. The arms of an L are two Nim heaps.",
    rule_file: include_str!("chomp.py"),
    open: |_| expert(Chomp),
    ..Entry::USUAL
};

struct Chomp;

/// Blocks of rows, as a length and how many rows have it. Lengths fall from the top.
#[derive(PartialEq)]
struct Bar(Vec<(BigUint, BigUint)>);

impl Bar {
    fn width(&self) -> &BigUint {
        &self.0[0].0
    }

    fn height(&self) -> BigUint {
        self.column(0)
    }

    /// The height of a column, from 0.
    fn column(&self, index: u8) -> BigUint {
        self.0.iter().filter(|(length, _)| *length > index.into()).map(|(_, rows)| rows).sum()
    }

    fn second_row(&self) -> BigUint {
        let block = self.0.get(usize::from(self.0[0].1.is_one()));
        block.map_or(BigUint::ZERO, |(length, _)| length.clone())
    }

    /// The squares below the corner and those beside it, if there are no others.
    fn arms(&self) -> Option<[BigUint; 2]> {
        (self.second_row().bits() <= 1).then(|| [self.height() - 1u8, self.width() - 1u8])
    }

    /// The lengths of its only two rows, or else columns, and whether they are columns.
    fn two_lines(&self) -> Option<(BigUint, BigUint, bool)> {
        let two = BigUint::from(2u8);
        if self.height() == two {
            return Some((self.width().clone(), self.second_row(), false));
        }
        (*self.width() == two).then(|| (self.height(), self.column(1), true))
    }

    fn rows(&self) -> impl Iterator<Item = &BigUint> {
        self.0.iter().flat_map(|(length, rows)| std::iter::repeat_n(length, saturated(rows)))
    }

    /// Adds the move that eats the square in this row and column, from 0.
    fn bite(&self, row: &BigUint, column: &BigUint, found: &mut Found) -> Result<()> {
        found.add_told(eat(row, column), saturated(&self.height()), || {
            let first = saturated(row);
            let rows = self.rows().enumerate();
            let rows = rows.map(|(i, length)| if i < first { length } else { length.min(column) });
            vec![ints(rows.filter(|length| !length.is_zero()))]
        })
    }
}

fn eat(row: &BigUint, column: &BigUint) -> String {
    format!("eat the square in row {}, column {}", row + 1u8, column + 1u8)
}

impl Theory for Chomp {
    type Part = Bar;

    fn read(&self, raw: &Position) -> Checked<Bar> {
        let rows = naturals(raw)?;
        if !rows.is_sorted_by(|a, b| a >= b) || rows.last().is_none_or(Zero::is_zero) {
            return Err("its rows must be positive, longest first".into());
        }
        Ok(Bar(rows
            .chunk_by(|a, b| a == b)
            .map(|run| (run[0].clone(), run.len().into()))
            .collect()))
    }

    fn start(&self, typed: &Position) -> Checked<Option<Parts<Bar>>> {
        let [height, width] = pair(typed, 1)?;
        Ok(Some(vec![(Bar(vec![(width, height)]), 1)]))
    }

    fn write(&self, bar: &Bar) -> Option<Position> {
        (saturated(&bar.height()) <= MAX_WRITTEN).then(|| ints(bar.rows()))
    }

    fn value(&mut self, bar: &Bar, _: &Budget) -> Result<Value> {
        Ok(match (bar.arms(), bar.two_lines()) {
            (Some([below, beside]), _) => Value::of(below ^ beside),
            (_, Some((long, short, _))) => Value::of_outcome(long != short + 1u8),
            _ if bar.0.len() == 1 => Value::Wins,
            _ => Value::Unknown,
        })
    }

    fn moves_to(&mut self, bar: &Bar, target: &BigUint, found: &mut Found) -> Result<Coverage> {
        let (zero, one) = (BigUint::ZERO, BigUint::one());
        if let Some([below, beside]) = bar.arms() {
            if (&below ^ target) < beside {
                bar.bite(&zero, &((&below ^ target) + 1u8), found)?;
            }
            if (&beside ^ target) < below {
                bar.bite(&((&beside ^ target) + 1u8), &zero, found)?;
            }
        } else if !target.is_zero() {
            return Ok(Coverage::Partial);
        } else if let Some((long, short, are_columns)) = bar.two_lines() {
            let (line, kept) = if long == short { (one, short - 1u8) } else { (zero, short + 1u8) };
            if kept < long {
                let (row, column) = if are_columns { (kept, line) } else { (line, kept) };
                bar.bite(&row, &column, found)?;
            }
        } else if bar.0.len() == 1 && *bar.width() == bar.height() {
            // Any other bite leaves a rectangle, or leaves this one to the opponent.
            bar.bite(&one, &one, found)?;
        } else {
            return Ok(Coverage::Partial);
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &Bar, to: &[Bar]) -> String {
        let row = from.rows().zip(to[0].rows()).take_while(|(a, b)| a == b).count();
        eat(&row.into(), to[0].rows().nth(row).unwrap_or(&BigUint::ZERO))
    }

    fn explain(&mut self, bar: &Bar, _: &Budget) -> Result<String> {
        Ok(match (bar.arms(), bar.two_lines()) {
            (Some([below, beside]), _) => format!("its arms are Nim heaps of {below} and {beside}"),
            (_, Some((long, short, _))) => {
                format!("two lines lose only if they differ by 1, and these are {long} and {short}")
            }
            _ if bar.0.len() == 1 => {
                "the first player wins a rectangle by strategy stealing".into()
            }
            _ => "no law covers this bitten bar".into(),
        })
    }

    fn effort(&self, bar: &Bar) -> f64 {
        let (height, width) = (roughly(&bar.height()), roughly(bar.width()));
        let is_plain = bar.0.len() == 1 || bar.two_lines().is_some();
        // Each move builds a tuple of the rows.
        let moves = choose(height + width, height.min(width)) * height * width;
        if is_plain { moves * height } else { 0.0 }
    }
}
