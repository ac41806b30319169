use super::prelude::*;

pub(super) static ENTRY: Entry = Entry {
    name: "northcott",
    description: "Slide two pieces towards each other in each row of a board",
    rules: "Each row of a board holds a black piece and a white one. A player slides one of their \
        own along its row, never onto or past the other. Retreats change no outcome, so here either \
        piece may advance and neither may retreat.",
    position: "`black,white`, the columns of one row, from 1. A board is a sum of rows, a tuple of \
        them, or `@FILE` with one row a line.",
    example: "1,6 7,3",
    law: "A row is a Nim heap: the number of empty squares between its pieces.",
    proof: "An advance shrinks the gap to any smaller size. The winner answers a retreat by \
        advancing as far, and the opponent soon runs out of board.",
    rule_file: include_str!("northcott.py"),
    file: Some(FileForm::Records(&["black", "white"], Counts::Board)),
    problems: &[Problem {
        id: "hdu1730",
        source: "HDU 1730",
        input: "cases up to its end, each `n m` and then n pairs of columns from 1 to m",
        output: "`I WIN!` or `BAD LUCK!`",
        solve: hdu1730,
    }],
    open: |_| expert(Northcott),
    ..Entry::USUAL
};

struct Northcott;

/// The columns of black and white, which differ.
type Row = [BigUint; 2];

fn gap([black, white]: &Row) -> BigUint {
    black.max(white) - black.min(white) - 1u8
}

impl Theory for Northcott {
    type Part = Row;

    fn read(&self, raw: &Position) -> Checked<Row> {
        let row = pair(raw, 1)?;
        if row[0] == row[1] {
            Err(format!("both pieces are in column {}", row[0]))
        } else {
            Ok(row)
        }
    }

    fn start(&self, typed: &Position) -> Checked<Option<Parts<Row>>> {
        let rows = || items(typed)?.iter().map(|row| Ok((self.read(row)?, 1))).collect();
        is_nested(typed).then(rows).transpose()
    }

    fn write(&self, row: &Row) -> Option<Position> {
        Some(ints(row))
    }

    fn value(&mut self, row: &Row, _: &Budget) -> Result<Value> {
        Ok(Value::of(gap(row)))
    }

    fn moves_to(&mut self, row: &Row, target: &BigUint, found: &mut Found) -> Result<Coverage> {
        let ([black, white], apart) = (row, target + 1u8);
        if *target < gap(row) {
            let mut rows = match black < white {
                true => [ints([&(white - &apart), white]), ints([black, &(black + &apart)])],
                false => [ints([&(white + &apart), white]), ints([black, &(black - &apart)])],
            };
            // The rule file goes by how far the new column is from black.
            if gap(row) - target > apart {
                rows.reverse();
            }
            rows.into_iter().try_for_each(|row| found.add([row]))?;
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &Row, to: &[Row]) -> String {
        let piece = first_change(from, &to[0]);
        let colour = ["black", "white"][piece];
        format!("slide {colour} from column {} to column {}", from[piece], to[0][piece])
    }

    fn explain(&mut self, row: &Row, _: &Budget) -> Result<String> {
        Ok(format!("the empty squares between the pieces are a Nim heap of {}", gap(row)))
    }

    fn is_tame(&self, _: &Row) -> bool {
        true
    }
}

fn hdu1730(input: &mut Input, output: &mut String) -> Result<()> {
    while input.has_more()? {
        let (rows, width) = (input.count("rows")?, input.natural("the number of columns", 2)?);
        let mut sum = BigUint::ZERO;
        for _ in 0..rows {
            let row = [input.natural("black's column", 1)?, input.natural("white's column", 1)?];
            if row[0] == row[1] || row.iter().any(|column| *column > width) {
                return Err(
                    input.fault(format!("expected two different columns from 1 to {width}"))
                );
            }
            sum ^= gap(&row);
        }
        verdict(output, !sum.is_zero(), ["I WIN!", "BAD LUCK!"]);
    }
    Ok(())
}
