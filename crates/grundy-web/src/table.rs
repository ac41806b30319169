//! Tables, and the moves from their cells.

use std::collections::HashMap;

use grundy::{Game, Match, Options, Outcome, Position, Range, Solver, Table};
use grundy_report::solution::added;
use grundy_report::table::summary;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::failure::{Failure, Result};
use crate::session::{Heard, Session, sum_of};
use crate::written;

const MOST_CELLS: u64 = 1 << 20;
const MOST_MOVES: usize = 3000;
/// JavaScript rounds a larger int.
const MAX_EXACT: u64 = 1 << 53;

/// The table that the page shows.
pub(crate) struct Shown {
    words: Vec<String>,
    table: Table,
    axes: Vec<Vec<Position>>,
    /// For each axis, the index of each of its values. It is made at the first need.
    indices: Vec<HashMap<Position, u64>>,
    /// For each cell that was looked at, whether `start` and defaults leave its position as it is.
    is_as_typed: HashMap<u64, bool>,
    /// The game as its moves see it. The solver remembers values under this one.
    raw: Option<Game>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Entry {
    Small(u64),
    Text(String),
}

pub(crate) fn table(session: &mut Session, words: &[String]) -> Result<String> {
    struct Values<'a>(&'a Table);
    impl Serialize for Values<'_> {
        fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
            to.collect_seq((0..self.0.cell_count()).map(|cell| entry(self.0, cell)))
        }
    }
    #[derive(Serialize)]
    struct Whole<'a> {
        status: String,
        axes: Vec<Axis<'a>>,
        values: Values<'a>,
    }
    #[derive(Serialize)]
    struct Axis<'a> {
        name: &'a str,
        labels: Vec<String>,
    }
    let Shown { table, axes, .. } =
        show(&mut session.table, &mut session.solver, &session.game, words)?;
    let labels = axes.iter().map(|values| values.iter().map(Position::to_string).collect());
    let axes = table.names().iter().zip(labels).map(|(name, labels)| Axis { name, labels });
    let whole =
        Whole { status: table.status().to_string(), axes: axes.collect(), values: Values(table) };
    Ok(written(|out| Ok(serde_json::to_writer(out, &whole)?)))
}

pub(crate) fn summary(session: &mut Session, words: &[String]) -> Result<Value> {
    let ranges = session.game.parse_ranges(words)?;
    let totals = session.solver.summary(&session.game, &ranges)?;
    Ok(json!({
        "text": written(|out| summary::write_text(out, &totals, false)),
        "json": written(|out| summary::write_json(out, &totals, None, &ranges, false)),
        "methods": Heard::Method.take(),
    }))
}

pub(crate) fn cell(session: &mut Session, words: &[String], cell: u64) -> Result<Value> {
    let Session { table, solver, game, options, .. } = session;
    let shown = show(table, solver, game, words)?;
    let position = shown.position(cell).ok_or_else(|| {
        Failure::Usage("the table has no such cell".into(), "ask for the table again")
    })?;
    let (mut moves, mut are_all) = (Vec::new(), true);
    if shown.table.outcome(cell).is_some() {
        let mut board = Match::new(Solver::new(options), &[(game, position.clone())])?;
        let parts: Vec<_> = board.parts().iter().map(|(_, part)| part.clone()).collect();
        for part in 0..parts.len() {
            let raw = shown.raw.get_or_insert_with(|| board.parts()[part].0.clone()).clone();
            let (options_here, is_whole) = board.moves(part, MOST_MOVES - moves.len())?;
            are_all &= is_whole;
            for option in options_here {
                let to = option.to().unwrap_or_default();
                let after = [&parts[..part], to, &parts[part + 1..]].concat();
                let cells: Vec<_> = to.iter().filter_map(|to| shown.cell(to, game)).collect();
                let (nimber, outcome) = match (&after[..], &cells[..]) {
                    ([_], &[cell]) => (shown.table.nimber(cell), shown.table.outcome(cell)),
                    ([], _) if game.is_misere() => (None, Some(Outcome::FirstWins)),
                    _ => {
                        let solution = solver.solve(&sum_of(&raw, after.clone()))?;
                        (solution.nimber(), Some(solution.outcome()))
                    }
                };
                let value = match nimber.filter(|_| shown.table.has_nimbers()) {
                    Some(nimber) => Some(nimber.to_string()),
                    None => outcome.map(|outcome| outcome.letter().into()),
                };
                let (to, wins) = (added(&after).to_string(), outcome == Some(Outcome::SecondWins));
                moves.push(json!({ "to": to, "value": value, "wins": wins, "cells": cells }));
            }
        }
    }
    let word = position.to_string();
    Ok(json!({ "position": word, "word": word, "moves": moves, "complete": are_all }))
}

fn show<'a>(
    kept: &'a mut Option<Shown>,
    solver: &mut Solver,
    game: &Game,
    words: &[String],
) -> Result<&'a mut Shown> {
    if let Some(shown) = kept.take().filter(|shown| shown.words == words) {
        return Ok(kept.insert(shown));
    }
    let ranges = game.parse_ranges(words)?;
    let mut counts = ranges.iter().map(Range::count);
    if counts
        .try_fold(1_u64, |all, count| all.checked_mul(count?))
        .is_none_or(|all| all > MOST_CELLS)
    {
        let cause = format!("a page shows at most {MOST_CELLS} cells");
        return Err(Failure::Usage(cause, "give shorter ranges, or use `grundy table`"));
    }
    let table = solver.table(game, &ranges)?;
    let axes = table.ranges().iter().map(|range| range.values().collect()).collect();
    let (indices, is_as_typed, raw) = Default::default();
    Ok(kept.insert(Shown { words: words.into(), table, axes, indices, is_as_typed, raw }))
}

fn entry(table: &Table, cell: u64) -> Option<Entry> {
    if !table.has_nimbers() {
        return Some(Entry::Text(table.outcome(cell)?.letter().into()));
    }
    let nimber = table.nimber(cell)?;
    let small = nimber.to_u64().filter(|&small| small < MAX_EXACT);
    Some(small.map_or_else(|| Entry::Text(nimber.to_string()), Entry::Small))
}

impl Shown {
    fn position(&self, cell: u64) -> Option<Position> {
        let mut rest = Some(cell).filter(|&cell| cell < self.table.cell_count())? as usize;
        let mut arguments = Vec::new();
        for axis in self.axes.iter().rev() {
            arguments.insert(0, axis[rest % axis.len()].clone());
            rest /= axis.len();
        }
        if arguments.len() == 1 { arguments.pop() } else { Some(Position::tuple(arguments)) }
    }

    /// The cell that holds a position of play.
    fn cell(&mut self, position: &Position, game: &Game) -> Option<u64> {
        if self.indices.is_empty() {
            self.indices
                .extend(self.axes.iter().map(|axis| axis.iter().cloned().zip(0..).collect()));
        }
        let arguments: Vec<_> =
            if self.axes.len() == 1 { vec![position.clone()] } else { position.items().collect() };
        let mut cell = (arguments.len() == self.axes.len()).then_some(0)?;
        for (argument, indices) in arguments.iter().zip(&self.indices) {
            cell = cell * indices.len() as u64 + indices.get(argument)?;
        }
        let enters_as_itself = || {
            let entered = Match::new(Solver::new(&Options::new()), &[(game, position.clone())]);
            entered.is_ok_and(|entered| matches!(entered.parts(), [(_, only)] if only == position))
        };
        self.is_as_typed.entry(cell).or_insert_with(enters_as_itself).then_some(cell)
    }
}
