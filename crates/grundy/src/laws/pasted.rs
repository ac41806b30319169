//! Reads a table of values as people save one: a list, a grid, or a row for each position.

use std::ops::Range;

use grundy_core::Axis;
use grundy_laws::Grid;

use crate::{Error, Result, text};

const MOST_CELLS: u64 = 1 << 26;
const SEPARATORS: [char; 6] = [';', '\t', '|', ',', ':', '='];
const BLANKS: [&str; 6] = ["", "_", ".", "-", "null", "None"];

pub(super) struct Pasted {
    pub(super) grid: Grid,
    pub(super) names: Vec<String>,
    /// The values are N and P.
    pub(super) has_letters: bool,
    /// Another way that it could have been read.
    pub(super) doubt: Option<String>,
}

#[derive(Clone, Copy)]
struct Cell<'a> {
    text: &'a str,
    offset: usize,
}

struct Row<'a> {
    cells: Vec<Cell<'a>>,
    /// It ends in a comma, and is not in brackets: the list goes on in the next line.
    runs_on: bool,
}

struct Reader<'a> {
    name: &'a str,
    text: &'a str,
}

impl Cell<'_> {
    fn int(self) -> Option<i64> {
        self.text
            .strip_suffix(".0")
            .unwrap_or(self.text)
            .parse()
            .ok()
            .filter(|int: &i64| int.unsigned_abs() < 1 << 62)
    }

    fn is_letter(self) -> bool {
        matches!(self.text, "N" | "P" | "True" | "False")
    }

    fn is_value(self) -> bool {
        self.is_letter()
            || self.text.starts_with(|c: char| c.is_ascii_digit())
            || self.int().is_some()
            || BLANKS.contains(&self.text)
    }

    fn span(self) -> Range<usize> {
        self.offset..self.offset + self.text.len()
    }
}

/// Under a header, a comma at the end of a row leaves a cell empty, and runs on to nothing.
fn drop_empty_columns(header: &mut Vec<Cell>, rows: &mut [Row]) {
    for column in (1..header.len()).rev() {
        if header[column].text.is_empty()
            && rows.iter().all(|row| row.cells.get(column).is_some_and(|cell| cell.text.is_empty()))
        {
            header.remove(column);
            for row in &mut *rows {
                row.cells.remove(column);
            }
        }
    }
    rows.iter_mut().for_each(|row| row.runs_on = false);
}

/// Without its comment. A spreadsheet's error, such as `#REF!`, is none.
fn uncommented(line: &str) -> &str {
    let is_error = |rest: &str| {
        let word = rest.split([' ', ',', ';', '\t']).next().unwrap_or_default();
        word == "#N/A" || word.ends_with(['!', '?']) && !word.contains(char::is_lowercase)
    };
    let starts = line.match_indices('#').map(|(at, _)| at).find(|&at| !is_error(&line[at..]));
    if line.starts_with("```") { "" } else { &line[..starts.unwrap_or(line.len())] }
}

/// A printed dict has a row for each entry.
fn records(line: &str) -> impl Iterator<Item = &str> {
    let entries = line
        .trim()
        .strip_prefix('{')
        .and_then(|rest| rest.strip_suffix('}'))
        .filter(|inner| inner.contains(':'));
    entries.unwrap_or(line).split(move |c| c == ',' && entries.is_some())
}

/// The first of some cells that count up by one.
fn counts_up<'a>(mut cells: impl Iterator<Item = Cell<'a>>) -> Option<i64> {
    let first = cells.next()?.int()?;
    cells.zip(first + 1..).all(|(cell, wanted)| cell.int() == Some(wanted)).then_some(first)
}

impl Pasted {
    pub(super) fn read(name: &str, text: &str) -> Result<Self> {
        let reader = Reader { name, text };
        if let Some(drawn) = reader.drawn()? {
            return Ok(drawn);
        }
        let mut rows: Vec<Row> = text::lines(text)
            .flat_map(|(_, line)| records(line))
            .filter_map(|line| reader.row(line))
            .collect();
        let is_data = |row: &Row| {
            row.cells.iter().all(|cell| cell.is_value()) && !row.cells[0].text.is_empty()
        };
        let titles = rows.iter().take_while(|row| !is_data(row)).count();
        let mut header = None;
        for Row { cells, .. } in rows.drain(..titles) {
            reader.refuse_values(&cells)?;
            header = Some(cells);
        }
        let is_as_wide =
            |cells: &&mut Vec<Cell>| rows.first().is_some_and(|row| row.cells.len() == cells.len());
        if let Some(header) = header.as_mut().filter(is_as_wide) {
            drop_empty_columns(header, &mut rows);
        } else if rows.first().is_some_and(|row| row.runs_on) {
            for row in &mut rows {
                row.cells.truncate(
                    row.cells.len() - usize::from(std::mem::replace(&mut row.runs_on, true)),
                );
            }
        }
        let Some(width) = rows.first().map(|row| row.cells.len()) else {
            return Err(Error::input(format!("{name} holds no row of values"))
                .help("give nimbers, or N and P, with spaces or commas between them"));
        };
        let all = || rows.iter().flat_map(|row| &row.cells).copied();
        let (mut doubt, mut names) = (None, Vec::new());
        let is_ragged = rows.iter().any(|row| row.cells.len() != width);
        let columns = header.as_ref().filter(|cells| cells.len() == width && width > 1);
        let tops =
            columns.filter(|_| width > 2).and_then(|cells| counts_up(cells[1..].iter().copied()));
        let grid =
            if rows.len() == 1 && tops.is_none() || width == 1 && !is_ragged || rows[0].runs_on {
                reader.grid(&[(0, all().count())], all())?
            } else if is_ragged {
                reader.refuse_ragged(&rows)?;
                reader.grid(&[(0, all().count())], all())?
            } else if let Some(top) = tops {
                let Some(side) = counts_up(rows.iter().map(|row| row.cells[0])) else {
                    return Err(reader.error(
                        rows[0].cells[0],
                        "the columns have headings, but the rows' headings do not count up by one",
                    ));
                };
                reader.grid(
                    &[(side, rows.len()), (top, width - 1)],
                    rows.iter().flat_map(|row| &row.cells[1..]).copied(),
                )?
            } else if let Some(grid) = reader.by_position(&rows, columns.is_some())? {
                names.extend(
                    columns
                        .into_iter()
                        .flat_map(|cells| &cells[..width - 1])
                        .map(|cell| cell.text.to_owned()),
                );
                grid
            } else {
                let is_plain = width == 2 || header.is_none() && !name.ends_with(".csv");
                doubt = is_plain.then(|| {
                format!(
                    "{name} is read as a grid of {} rows; if it is one list, put it on one line",
                    rows.len()
                )
            });
                reader.grid(&[(0, rows.len()), (0, width)], all())?
            };
        let is_name = |name: &String| {
            name.starts_with(char::is_alphabetic)
                && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        };
        if names.is_empty()
            || !names.iter().all(is_name)
            || (1..names.len()).any(|index| names[..index].contains(&names[index]))
        {
            names = if grid.axes.len() == 1 {
                vec!["n".into()]
            } else {
                ('a'..).take(grid.axes.len()).map(String::from).collect()
            };
        }
        Ok(Pasted { grid, names, has_letters: all().any(Cell::is_letter), doubt })
    }
}

impl<'a> Reader<'a> {
    fn row(&self, line: &'a str) -> Option<Row<'a>> {
        let line = uncommented(line)
            .trim_matches(' ')
            .trim_end_matches(['…'])
            .trim_end_matches("...")
            .trim_end_matches(' ');
        let is_rule = line.len() > 2 && line.chars().all(|c| "-+=| ".contains(c));
        let inner =
            line.trim_start_matches(['[', '(', '{']).trim_end_matches([']', ')', '}', ',', ' ']);
        let is_bracketed = line.trim_end_matches(',').ends_with([']', ')', '}']);
        let body = if is_bracketed || line.starts_with(['[', '(', '{']) { inner } else { line };
        let cell = |text: &'a str| {
            let text = text.trim().trim_matches(['"', '\'']);
            // As in `sg[7] = 3`.
            let index = text.strip_suffix([']', ')']).and_then(|call| call.split_once(['[', '(']));
            let text = index
                .map(|(_, index)| index)
                .filter(|index| index.parse::<i64>().is_ok())
                .unwrap_or(text);
            Cell { text, offset: text.as_ptr() as usize - self.text.as_ptr() as usize }
        };
        let words = |field: &'a str| {
            let is_list = field.split_whitespace().nth(1).is_some()
                && field.split_whitespace().all(|word| cell(word).is_value());
            if is_list { field.split_whitespace().map(cell).collect() } else { vec![cell(field)] }
        };
        let cells: Vec<Cell> =
            match SEPARATORS.into_iter().find(|&separator| body.contains(separator)) {
                Some(separator) => {
                    body.trim_end_matches('\t').split(separator).flat_map(words).collect()
                }
                None => body.split_whitespace().map(cell).collect(),
            };
        let is_empty = is_rule || cells.iter().all(|cell| cell.text.is_empty());
        (!is_empty).then_some(Row { cells, runs_on: line.ends_with(',') && !is_bracketed })
    }

    /// What `grundy table` prints, if that is what it is: columns stand under their headings.
    fn drawn(&self) -> Result<Option<Pasted>> {
        let mut lines =
            text::lines(self.text).map(|(_, line)| line).filter(|line| !line.trim().is_empty());
        let (Some((corner, tops)), Some(rule)) =
            (lines.next().and_then(|line| line.split_once('|')), lines.next())
        else {
            return Ok(None);
        };
        let cell = |text: &'a str| Cell {
            text: text.trim(),
            offset: text.trim().as_ptr() as usize - self.text.as_ptr() as usize,
        };
        let headings: Vec<Cell> = tops.split_whitespace().map(cell).collect();
        let Some(top) = counts_up(headings.iter().copied()).filter(|_| rule.contains("-+-")) else {
            return Ok(None);
        };
        let names: Vec<String> = corner.trim().split('\\').map(String::from).collect();
        let (step, start) = (
            if names.len() == 1 { headings.len() as i64 } else { 1 },
            tops.as_ptr() as usize - self.text.as_ptr() as usize,
        );
        let (mut first, mut cells) = (None, Vec::new());
        for (index, line) in (0..).zip(lines) {
            let (side, values) = line.split_once('|').unwrap_or((line, &line[line.len()..]));
            let label = cell(side)
                .int()
                .filter(|&label| label == *first.get_or_insert(label) + index * step);
            label
                .ok_or_else(|| self.error(cell(side), "this row does not follow the one before"))?;
            let mut from = 0;
            for end in headings.iter().map(|heading| (heading.span().end - start).min(values.len()))
            {
                cells.push(cell(values.get(from..end).unwrap_or(values)));
                from = end;
            }
        }
        let (side, rows) = (first.unwrap_or(0), cells.len() / headings.len());
        while names.len() == 1 && cells.pop_if(|cell| cell.text.is_empty()).is_some() {}
        let axes = [(side, rows), (top, headings.len())];
        let axes = if names.len() == 1 { &[(side + top, cells.len())][..] } else { &axes };
        let (grid, has_letters) =
            (self.grid(axes, cells.iter().copied())?, cells.iter().any(|cell| cell.is_letter()));
        Ok((names.len() <= 2 && !cells.is_empty()).then_some(Pasted {
            grid,
            names,
            has_letters,
            doubt: None,
        }))
    }

    fn error(&self, cell: Cell, message: impl Into<String>) -> Error {
        Error::input(message).in_file(self.name, self.text, cell.span())
    }

    /// A row of values with a slip in it is no title.
    fn refuse_values(&self, cells: &[Cell]) -> Result<()> {
        let ints = cells.iter().filter(|cell| cell.int().is_some()).count();
        let filled = cells[1..].iter().take_while(|cell| !cell.text.is_empty());
        let is_headings = cells.len() > 2
            && filled.clone().count() + 1 == ints + usize::from(cells[0].int().is_none())
            && counts_up(filled.copied()).is_some();
        match cells.iter().find(|cell| !cell.is_value()).or(cells.first()) {
            Some(&slip) if 2 * ints >= cells.len() && !is_headings => {
                Err(self.error(slip, "expected a number").help("start a line of words with `#`"))
            }
            _ => Ok(()),
        }
    }

    fn value(&self, cell: Cell) -> Result<u32> {
        match (cell.text, cell.int().map(u32::try_from)) {
            ("P" | "False", _) => Ok(0),
            ("N" | "True", _) => Ok(1),
            (text, _) if BLANKS.contains(&text) => Ok(Grid::BLANK),
            (_, Some(Ok(value))) if value < Grid::BLANK => Ok(value),
            _ => Err(self
                .error(cell, "expected a nimber from 0 to 2^32 - 2, or N or P")
                .help("start a line of words with `#`")),
        }
    }

    fn grid(&self, axes: &[(i64, usize)], cells: impl Iterator<Item = Cell<'a>>) -> Result<Grid> {
        let axes = axes.iter().map(|&(low, len)| Axis { low, len: len as u64 }).collect();
        Ok(Grid { axes, values: cells.map(|cell| self.value(cell)).collect::<Result<_>>()? })
    }

    /// A list may be wrapped anyhow. But where nearly all rows agree, it is a table with a slip.
    fn refuse_ragged(&self, rows: &[Row]) -> Result<()> {
        let mut widths: Vec<usize> = rows.iter().map(|row| row.cells.len()).collect();
        let usual = *widths.select_nth_unstable(rows.len() / 2).1;
        let mut odd = rows.iter().enumerate().filter(|(_, row)| row.cells.len() != usual);
        let (is_table, count) = (usual == 2 || self.name.ends_with(".csv"), odd.clone().count());
        match odd.next() {
            Some((index, row)) if is_table || 8 * count < rows.len() && index + 1 < rows.len() => {
                let message =
                    format!("this row has {} cells, and others have {usual}", row.cells.len());
                Err(self
                    .error(row.cells[0], message)
                    .help("mend the row; or if it is all one list, put it on one line"))
            }
            _ => Ok(()),
        }
    }

    /// Rows that hold a position and then its value, as in a b-file, if the rows are such.
    fn by_position(&self, rows: &[Row], has_header: bool) -> Result<Option<Grid>> {
        let arity = rows[0].cells.len() - 1;
        let position = |row: &Row| {
            row.cells[..arity].iter().map(|cell| cell.int()).collect::<Option<Vec<i64>>>()
        };
        let positions: Vec<Option<Vec<i64>>> = rows.iter().map(position).collect();
        let disorder = (0..rows.len()).find(|&index| {
            positions[index].is_none() || index > 0 && positions[index - 1] >= positions[index]
        });
        match disorder {
            Some(index) if arity == 1 && (index > 3 || positions[index].is_none()) => {
                return Err(self.error(
                    rows[index].cells[0],
                    "the first column is the position, and must go up",
                ));
            }
            None if arity == 1 || arity <= 6 && (has_header || rows.len() > 4 * arity) => {}
            _ => return Ok(None),
        }
        let axis = |index: usize| {
            let all = || positions.iter().flatten().map(|at| at[index]);
            let (low, high) = (all().min().unwrap_or(0), all().max().unwrap_or(0));
            Axis { low, len: high.abs_diff(low) + 1 }
        };
        let axes: Vec<Axis> = (0..arity).map(axis).collect();
        let cells = axes
            .iter()
            .try_fold(1_u64, |cells, axis| cells.checked_mul(axis.len))
            .filter(|&cells| cells <= MOST_CELLS);
        let cells = cells.ok_or_else(|| {
            Error::input(format!("the positions in {} span more than 2^26 cells", self.name))
        })?;
        let mut values = vec![Grid::BLANK; cells as usize];
        for (row, at) in rows.iter().zip(positions.iter().flatten()) {
            let cell = axes
                .iter()
                .zip(at)
                .fold(0, |cell, (axis, at)| cell * axis.len + at.abs_diff(axis.low));
            values[cell as usize] = self.value(row.cells[arity])?;
        }
        Ok(Some(Grid { axes, values }))
    }
}
