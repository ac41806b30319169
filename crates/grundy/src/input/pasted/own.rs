//! What grundy itself writes and no layout covers: JSON, several grids, and a line for each answer.

use grundy_core::saturate;
use grundy_laws::Grid;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::Pasted;
use super::positions::MAX_CELLS;
use super::table::{Table, Values};
use crate::input::cells::{Cell, Holds, Row};
use crate::input::document::offset;
use crate::input::sheet::PositionFile;
use crate::{Error, Result};

#[derive(Deserialize)]
struct JsonTable<'a> {
    #[serde(borrow)]
    ranges: &'a RawValue,
    values: &'a RawValue,
}

#[derive(Deserialize)]
struct JsonAnswer<'a> {
    #[serde(borrow)]
    outcome: &'a RawValue,
    nimber: &'a RawValue,
    moves: Vec<JsonMove<'a>>,
}

#[derive(Deserialize)]
struct JsonMove<'a> {
    #[serde(borrow)]
    from: &'a RawValue,
}

/// `None` if the text is none of these.
pub(super) fn read(sheet: PositionFile) -> Result<Option<Pasted>> {
    let Some(first) = sheet.first() else { return Ok(None) };
    let text = &sheet.text[offset(sheet.text, first.text)..];
    let is_drawn = |row: Row| row.text.contains('\\') && row.text.contains('|');
    let json = sheet.text.find('{').map_or("", |start| &sheet.text[start..]);
    if let Ok(table) = serde_json::from_str(json) {
        json_table(sheet, table).map(Some)
    } else if serde_json::Deserializer::from_str(json)
        .into_iter::<JsonAnswer>()
        .next()
        .is_some_and(|one| one.is_ok())
    {
        json_answers(sheet, json).map(Some)
    } else if text.lines().next().and_then(answer).is_some() {
        answers(sheet).map(Some)
    } else if caption(first).is_some() && sheet.skip(1).first().is_some_and(is_drawn) {
        grids(sheet).map(Some)
    } else {
        Ok(None)
    }
}

fn cells(text: &str) -> impl Iterator<Item = Cell<'_>> {
    Holds::Values.row(text).filled()
}

/// What `table --json` writes.
fn json_table<'a>(sheet: PositionFile<'a>, table: JsonTable<'a>) -> Result<Pasted> {
    let ranges = table.ranges.get();
    let axis = |[low, high]: [i64; 2]| {
        Some((low, saturate(u64::try_from(high.checked_sub(low)?).ok()? + 1)))
    };
    let ends = serde_json::from_str::<Vec<[i64; 2]>>(ranges).ok().filter(|ends| !ends.is_empty());
    let axes: Option<Vec<_>> = ends.and_then(|ends| ends.into_iter().map(axis).collect());
    let axes = axes.ok_or_else(|| sheet.error(ranges, "only ranges of integers can be read"))?;
    let mut values = Values::default();
    for cell in cells(table.values.get()) {
        let value = values.read(sheet, cell)?;
        sheet.push(&mut values.all, value)?;
    }
    match axes.iter().try_fold(1_usize, |count, &(_, len)| count.checked_mul(len)) {
        Some(count) if count == values.all.len() => Ok(values.into_pasted(&axes, &[])),
        _ => {
            Err(sheet
                .error(ranges, format!("these ranges do not hold {} values", values.all.len())))
        }
    }
}

/// What `solve --each --json` writes. Only its moves say which positions were asked.
fn json_answers<'a>(sheet: PositionFile<'a>, json: &'a str) -> Result<Pasted> {
    let mut values = Values::default();
    for answer in serde_json::Deserializer::from_str(json).into_iter::<JsonAnswer>() {
        let answer =
            answer.map_err(|cause| Error::input(format!("{}: {cause}", sheet.document.name)))?;
        let mut froms = answer.moves.iter().map(|found| found.from.get());
        if let Some(from) = froms.find(|from| from.parse() != Ok(values.all.len())) {
            return Err(sheet
                .error(from, "these answers are not those of 0, 1, 2 and so on")
                .help("write the values with `grundy table`"));
        }
        let told = [answer.nimber, answer.outcome].map(RawValue::get);
        let told = told.into_iter().find(|&told| told != "null").unwrap_or(told[0]);
        for cell in cells(told) {
            let value = values.read(sheet, cell)?;
            sheet.push(&mut values.all, value)?;
        }
    }
    Ok(values.into_list(0, &[]))
}

/// The position of a line such as `3: win, nimber 3, move 3 to 0`, whether it wins, and its nimber.
fn answer(line: &str) -> Option<(&str, bool, Option<Cell<'_>>)> {
    let (position, rest) = line.split_once(": ")?;
    let mut words = cells(rest);
    let outcome = words.next().filter(|word| ["win", "loss"].contains(&word.text))?;
    let nimber = words.next().filter(|word| word.text == "nimber").and_then(|_| words.next());
    Some((position, outcome.text == "win", nimber))
}

/// What `solve --each` writes.
fn answers(sheet: PositionFile) -> Result<Pasted> {
    let lines = || sheet.lines().filter(|line| Holds::Values.rows(line).next().is_some());
    let has_nimbers = lines().all(|line| answer(line).is_some_and(|(.., nimber)| nimber.is_some()));
    let (mut values, mut points) = (Values::default(), Vec::new());
    for line in lines() {
        let unclear = || sheet.error(line, "expected integers, and then `: win` or `: loss`");
        let (position, wins, nimber) =
            answer(line).filter(|(at, ..)| !at.contains('+')).ok_or_else(unclear)?;
        let point: Vec<i64> =
            cells(position).map(Cell::int).collect::<Option<_>>().ok_or_else(unclear)?;
        let value = match nimber.filter(|_| has_nimbers) {
            Some(nimber) => values.read(sheet, nimber)?,
            None => values.outcome(wins),
        };
        sheet.push(&mut points, (line, point, value))?;
    }
    let axes = spanned(sheet, points.iter().map(|(line, point, _)| (*line, &point[..])))?;
    values.all = blank(sheet, &axes)?;
    for (_, point, value) in points {
        values.all[index(&axes, &point)] = value;
    }
    Ok(values.into_pasted(&axes, &[]))
}

/// The names and values of a line such as `c = 0, d = 2`.
fn caption(row: Row<'_>) -> Option<(Vec<&str>, Vec<i64>)> {
    let setting = |text| {
        let (name, value) = str::split_once(text, '=')?;
        Some((name.trim(), value.trim().parse::<i64>().ok()?))
    };
    row.text.split(',').map(setting).collect()
}

/// What `table` prints for three or more ranges: a grid under each caption.
fn grids(sheet: PositionFile) -> Result<Pasted> {
    let captions: Vec<_> = sheet.rows().filter_map(|row| Some((row.text, caption(row)?))).collect();
    let later = spanned(sheet, captions.iter().map(|(line, (_, point))| (*line, &point[..])))?;
    let (slices, mut whole) = (later.iter().map(|&(_, len)| len).product::<usize>(), None);
    for (at, (line, (names, point))) in captions.iter().enumerate() {
        let end = captions.get(at + 1).map_or(sheet.text.len(), |next| offset(sheet.text, next.0));
        let text = &sheet.text[offset(sheet.text, line) + line.len()..end];
        let (table, _) = Table::new(sheet.part(text), None)?;
        let slice = table.labelled(table.headings())?;
        let first = slice.grid.axes.iter().map(|axis| (axis.low, axis.len as usize));
        let axes: Vec<_> = first.chain(later.iter().copied()).collect();
        let (values, known, _) = match &mut whole {
            Some(whole) => whole,
            None => {
                let names =
                    slice.names.iter().cloned().chain(names.iter().map(|&name| name.into()));
                let values = Values { all: blank(sheet, &axes)?, has_letters: slice.has_letters };
                whole.insert((values, axes.clone(), names.collect::<Vec<String>>()))
            }
        };
        if *known != axes {
            return Err(sheet.error(line, "this grid has other rows or columns than the first"));
        }
        let places = values.all[index(&later, point)..].iter_mut().step_by(slices);
        places.zip(slice.grid.values).for_each(|(place, value)| *place = value);
    }
    let (values, axes, names) = whole.unwrap_or_default();
    Ok(values.into_pasted(&axes, &names.iter().map(String::as_str).collect::<Vec<_>>()))
}

/// The least box that holds the points, each of which comes with its line.
fn spanned<'a>(
    sheet: PositionFile,
    points: impl Iterator<Item = (&'a str, &'a [i64])>,
) -> Result<Vec<(i64, usize)>> {
    let mut ends: Vec<(i64, i64)> = Vec::new();
    for (line, point) in points {
        if ends.is_empty() {
            ends.extend(point.iter().map(|&int| (int, int)));
        }
        for ((low, high), &int) in ends.iter_mut().zip(point) {
            (*low, *high) = (int.min(*low), int.max(*high));
        }
        let size = |size: u64, &(low, high): &(i64, i64)| {
            size.saturating_mul(high.abs_diff(low).saturating_add(1))
        };
        if ends.len() != point.len() || point.is_empty() {
            return Err(
                sheet.error(line, "this line has another number of arguments than the first")
            );
        } else if ends.iter().fold(1, size) > MAX_CELLS as u64 {
            return Err(sheet.error(line, "the positions span more than 2^26 cells"));
        }
    }
    Ok(ends.into_iter().map(|(low, high)| (low, high.abs_diff(low) as usize + 1)).collect())
}

fn blank(sheet: PositionFile, axes: &[(i64, usize)]) -> Result<Vec<u32>> {
    let (mut all, cells) =
        (Vec::new(), axes.iter().fold(1, |cells: usize, &(_, len)| cells.saturating_mul(len)));
    sheet.budget.reserve(&mut all, cells).map_err(Error::from_rules)?;
    all.resize(cells, Grid::BLANK);
    Ok(all)
}

/// Where a point is among the cells of a box.
pub(super) fn index(axes: &[(i64, usize)], point: &[i64]) -> usize {
    axes.iter()
        .zip(point)
        .fold(0, |index, (&(low, len), at)| index * len + at.abs_diff(low) as usize)
}
