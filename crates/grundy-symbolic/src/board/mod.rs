//! Reads from the rules how the moves on one board take each other away.
//!
//! `moves` is run twice for each place of the token. The first run, on the board as it is, shows what
//! each cell may come to hold. The second leaves the cells unknown among those values. It must show that
//! each move puts fixed values in cells, undoes no earlier mark, and has a condition that marks can only
//! make false. The reading then holds wherever play can go. Sizes and indices stay known throughout, so
//! it hardly matters how the rules are spelt. The cost is about that of listing the moves, and as a last
//! check the reading is compared with the interpreter in random play.

mod builtins;
mod changes;
mod diagram;
mod expressions;
mod layout;
mod operators;
mod runner;
mod value;

use std::ops::ControlFlow;

use grundy_core::{Budget, Position, Rng, Rules, Work, fingerprint};
use grundy_model::board::{Board, Mark, Move};
use grundy_model::expr::Binary;
use grundy_rules::Module;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use self::diagram::{FALSE, Id, TRUE, VALUES};
use self::layout::{Change, Layout, Token};
use self::runner::Runner;
use self::value::{Guard, Kind, Object, Row, Value};

const MOST_ENTRIES: usize = 40_000;
/// From all places of the token.
const MOST_MOVES: usize = 40_000;
/// A random play is compared with the rules after 0, 1, 4, 16 and so on of its moves, and at its end.
const CHECK_GROWTH: usize = 4;
const ENTRY_WORK: usize = 6;

pub struct BoardReading {
    pub board: Board,
    layout: Layout,
    /// For each station.
    tokens: Vec<Token>,
    /// Whether a position is the tuple of the arguments.
    is_several: bool,
}

/// A move as one run gave it.
struct Found {
    guard: Guard,
    station: usize,
    changes: Vec<Change>,
}

impl BoardReading {
    /// `None` if the moves are not shown to be of this kind, or the budget has run out.
    pub fn of(
        module: &Module,
        root: &Position,
        rules: &mut dyn Rules,
        budget: &Budget,
    ) -> Option<Self> {
        let is_several = module.moves_signature().several;
        let arguments = match root {
            _ if root.entry_count() > MOST_ENTRIES => return None,
            Position::Tuple(arguments) if is_several => arguments,
            _ if is_several => return None,
            _ => std::slice::from_ref(root),
        };
        let (layout, token) = Layout::of(arguments)?;
        let mut reading =
            BoardReading { board: Board::default(), layout, tokens: vec![token], is_several };
        reading.survey(Runner::new(module, budget))?;
        reading.board = reading.read(Runner::new(module, budget))?;
        reading.check(rules, budget)?;
        Some(reading)
    }

    /// What a move from the first station leaves.
    pub fn option(&self, made: &Move) -> Position {
        self.position(made.station, &made.marks)
    }

    fn position(&self, station: usize, marks: &[Mark]) -> Position {
        let mut arguments = self.layout.arguments(&self.tokens[station], marks);
        if self.is_several { Position::tuple(arguments) } else { arguments.remove(0) }
    }

    /// Finds the values that the cells may have.
    fn survey(&mut self, mut runner: Runner) -> Option<()> {
        for found in self.run(&mut runner)?.iter().flatten() {
            for &(cell, _, new) in &found.changes {
                self.layout.allow(cell, runner.diagrams.constant(new)?)?;
            }
        }
        self.layout.values.iter().any(|values| values.len() > 1).then_some(())
    }

    /// The moves from each station that the token may reach.
    fn run(&mut self, runner: &mut Runner) -> Option<Vec<Vec<Found>>> {
        let (board, mut all, mut count) = (self.layout.board(runner)?, Vec::new(), 0);
        let mut stations: FxHashMap<Token, usize> = self.tokens.iter().cloned().zip(0..).collect();
        while let Some(token) = self.tokens.get(all.len()) {
            let mut token = token.iter();
            let argument = |value: &Option<Value>| value.or_else(|| runner.constant(token.next()?));
            let before: Vec<_> = board.iter().map(argument).collect::<Option<_>>()?;
            let mut moves = Vec::new();
            for (guard, option) in options(runner, &before)?.entries() {
                let after = completed(runner, option)?;
                let (token, changes) = self.layout.compare(&before, &after, runner)?;
                let station = *stations.entry(token).or_insert_with_key(|token| {
                    self.tokens.push(token.clone());
                    self.tokens.len() - 1
                });
                // A token that moves with no mark may go on for ever.
                count += 1;
                (count <= MOST_MOVES && !(changes.is_empty() && guard.is_empty())).then_some(())?;
                moves.push(Found { guard: guard.to_vec(), station, changes });
            }
            // Only a walk is solved, so a count of turns, say, is not followed any further.
            let stations = || moves.iter().map(|it| it.station);
            (stations().all(|to| to == all.len()) || stations().all_unique()).then_some(())?;
            all.push(moves);
        }
        Some(all)
    }

    fn read(&mut self, mut runner: Runner) -> Option<Board> {
        let found = self.run(&mut runner)?;
        let all = || found.iter().flatten();
        // A test that every move must pass ends the game, unless each move's own tests imply it.
        let mut shared = all().next()?.guard.clone();
        shared.retain(|test| found.len() == 1 && all().all(|other| other.guard.contains(test)));
        let (goes_on, mut is_implied) = (runner.diagrams.all(&shared)?, true);
        let mut board = Board::default();
        for moves in &found {
            let station = board.stations.push_mut(Vec::new());
            for found in moves {
                let own = found.guard.iter().copied().filter(|test| !shared.contains(test));
                let own = runner.diagrams.all(&own.collect_vec())?;
                if own == FALSE {
                    continue;
                }
                is_implied = is_implied && runner.diagrams.implies(own, goes_on)?;
                let mut marks = Vec::new();
                for &change in &found.changes {
                    let mark = self.mark(change, own, &mut runner).or_else(|| {
                        let whole = runner.diagrams.and(own, goes_on)?;
                        self.mark(change, whole, &mut runner)
                    });
                    marks.extend(mark?);
                }
                marks.sort_unstable();
                station.push(Move {
                    station: found.station,
                    marks,
                    bars: runner.diagrams.bars(own)?,
                });
            }
        }
        if !is_implied {
            board.endings = runner.diagrams.bars(Some(goes_on).filter(|&it| it != FALSE)?)?;
        }
        Some(board)
    }

    /// The mark that a change makes under a guard, if it makes one. It must undo none.
    fn mark(
        &self,
        (cell, old, new): Change,
        guard: Id,
        runner: &mut Runner,
    ) -> Option<Option<Mark>> {
        let diagrams = &mut runner.diagrams;
        let is_same = diagrams.binary(Binary::Equal, old, new)?;
        if diagrams.implies(guard, is_same)? {
            return Some(None);
        }
        let value = diagrams.at_first(new);
        let mark = self.layout.mark(cell, value).filter(|mark| mark % VALUES > 0)?;
        let (first, value) = (diagrams.leaf(self.layout.values[cell][0]), diagrams.leaf(value));
        let (is_fixed, was_free) = (
            diagrams.binary(Binary::Equal, new, value)?,
            diagrams.binary(Binary::Equal, old, first)?,
        );
        let undoes_none = diagrams.or(was_free, is_same)?;
        let is_mark = diagrams.and(is_fixed, undoes_none)?;
        diagrams.implies(guard, is_mark)?.then_some(Some(mark))
    }

    fn check(&self, rules: &mut dyn Rules, budget: &Budget) -> Option<()> {
        let (mut random, mut station, mut marks) = (Rng::with_seed(0), 0, Vec::new());
        let mut is_made = vec![false; self.layout.values.len() * VALUES];
        let (mut next_check, cells) = (0, self.layout.values.len());
        for played in 0..=cells {
            let is_raised =
                |sets: &[Vec<Mark>]| sets.iter().any(|set| set.iter().all(|&mark| is_made[mark]));
            let moves = if is_raised(&self.board.endings) {
                &[][..]
            } else {
                &self.board.stations[station]
            };
            let open = moves.iter().filter(|it| !is_raised(&it.bars)).collect_vec();
            let bars =
                moves.iter().map(|it| 1 + it.bars.len()).sum::<usize>() + self.board.endings.len();
            budget.spend(Work((ENTRY_WORK * bars) as u64)).ok()?;
            if played == next_check || open.is_empty() {
                next_check = (played * CHECK_GROWTH).max(1);
                budget.spend(Work((ENTRY_WORK * cells) as u64 * open.len() as u64)).ok()?;
                let option =
                    |it: &&Move| self.position(it.station, &[&marks[..], &it.marks].concat());
                let expected = open.iter().map(|it| fingerprint([option(it)])).collect();
                (real_options(rules, &self.position(station, &marks))? == expected).then_some(())?;
            }
            let Some(made) = random.choice(open) else { break };
            made.marks.iter().for_each(|&mark| is_made[mark] = true);
            marks.extend(&made.marks);
            station = made.station;
        }
        Some(())
    }
}

fn real_options(rules: &mut dyn Rules, position: &Position) -> Option<FxHashSet<u64>> {
    let mut prints = FxHashSet::default();
    let mut note = |option: &[Position]| {
        prints.insert(fingerprint(option));
        ControlFlow::Continue(())
    };
    rules.options(position, &mut note).ok()?;
    Some(prints)
}

/// What `moves` gives for these arguments.
fn options(runner: &mut Runner, arguments: &[Value]) -> Option<Row> {
    let moves = runner.datum(runner.module.global("moves")?)?;
    let Object::Function(closure) = &*runner.object(moves)? else { return None };
    let mut options = Row::new(Kind::Lazy, Vec::new());
    for (test, result) in runner.results(closure, arguments.to_vec(), false)? {
        let guard = Vec::from_iter((test != TRUE).then_some(test));
        match runner.object(result).as_deref() {
            None if result == runner.none() => {}
            Some(Object::Row(row)) if !matches!(row.kind, Kind::Text | Kind::Tuple) => {
                options.extend(&guard, row)
            }
            Some(Object::Set { is_frozen: false, .. }) => {
                options.extend(&guard, &runner.items(result)?)
            }
            _ => return None,
        }
    }
    Some(options)
}

/// The arguments that an option stands for, with their defaults.
fn completed(runner: &mut Runner, option: Value) -> Option<Vec<Value>> {
    let signature = runner.module.moves_signature();
    let mut arguments = match runner.kind(option) {
        _ if option == runner.none() => return None,
        Some(Kind::Tuple) if signature.several => runner.items(option)?.dense()?.to_vec(),
        _ => vec![option],
    };
    for parameter in signature.parameters.iter().skip(arguments.len()) {
        arguments.push(runner.datum(parameter.default.as_ref()?)?);
    }
    Some(arguments)
}
