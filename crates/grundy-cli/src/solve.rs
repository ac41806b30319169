//! `grundy solve`.

use std::io::{self, Write};
use std::path::Path;

use grundy::{Conjecture, ErrorKind, Game, Monitor, Options, Position, Solution, Solver};
use grundy_report::solution;

use crate::args::{Common, SolveArgs};
use crate::failure::{Failure, Result};
use crate::output::{Output, Writer};
use crate::terminal;

/// Up to so many answers are each shown at once; more are written in blocks.
const FEW_ANSWERS: usize = 10_000;

/// The line after a conjecture.
pub(crate) const UNPROVED: &str = "Add `--unproved` to take this conjecture as the answer.";

type Sum<'a> = Vec<(&'a Game, Position)>;

/// A game's word and the words of its positions.
type Term<'a> = (&'a str, &'a [String]);

pub(crate) fn run(args: &SolveArgs, options: Options, monitor: &Monitor) -> Result<()> {
    let terms = terms(&args.game, &args.words)?;
    let mut solver =
        Solver::new(&options.moves(args.moves).genus(args.genus).remoteness(args.remoteness));
    let games = load(&mut solver, &terms, &args.common)?;
    if let Some(path) = &args.law {
        load_law(&mut solver, &games, path)?;
    }
    if let Some(path) = &args.quotient {
        if !games.iter().all(|game| game.is_misere() && game.name() == games[0].name()) {
            let help = "add `--misere`, and give positions of that game alone";
            return Err(Failure::usage("a quotient serves misère sums of its own game", help));
        }
        solver.load_quotient(&games[0], &path.to_string_lossy(), crate::law::open(path)?)?;
    }
    let result = if args.each {
        let sums = read_each(&mut solver, &terms, &games)?;
        solve_each(&mut solver, &sums, args)
    } else {
        let sum = read_sum(&mut solver, &terms, &games)?;
        solve_one(&mut solver, &sum, args, monitor)
    };
    // The program is about to end, and freeing a large memo would only delay that.
    std::mem::forget(solver);
    result
}

pub(crate) fn terms<'a>(game: &'a str, words: &'a [String]) -> Result<Vec<Term<'a>>> {
    let mut groups = words.split(|word| word == "+");
    let mut terms = vec![(game, groups.next().unwrap_or_default())];
    let example = "write a sum of games as `0.77 11 + sub:1,2 7`, and one game's as `0.77 11 7`";
    for group in groups {
        let Some((game, positions)) = group.split_first() else {
            return Err(Failure::usage("a game must follow `+`", example));
        };
        terms.push((game, positions));
    }
    match terms.iter().position(|(_, positions)| positions.is_empty()) {
        Some(0) => Err(Failure::usage(
            format!("no position follows `{game}`"),
            "add one such as `7` or `3,5`, or `-` to read them from standard input",
        )),
        Some(n) => Err(Failure::usage(format!("no position follows `+ {}`", terms[n].0), example)),
        None if words.iter().filter(|&word| word == "-").count() > 1 => {
            Err(Failure::usage("standard input can be read only once", "give `-` once"))
        }
        None => Ok(terms),
    }
}

/// The game of each term. A game that is named twice is loaded once.
pub(crate) fn load(solver: &mut Solver, terms: &[Term], common: &Common) -> Result<Vec<Game>> {
    let is_mixed = terms.iter().any(|&(word, _)| word != terms[0].0);
    let mut games: Vec<Game> = Vec::new();
    for &(word, _) in terms {
        games.push(match games.iter().find(|game| game.name() == word) {
            Some(game) => game.clone(),
            None => solver.load(common.game(word).ignore_unknown_settings(is_mixed))?,
        });
    }
    if is_mixed && !common.set.is_empty() {
        let mut known: Vec<String> = games.iter().flat_map(Game::constants).collect();
        known.sort();
        known.dedup();
        if let Some((name, _)) = common.set.iter().find(|(name, _)| !known.contains(name)) {
            let help = match known.is_empty() {
                true => format!("assign `{name} = ...` at the top level of a rule file"),
                false => format!("their constants are {}", known.join(", ")),
            };
            return Err(Failure::usage(format!("no game has a constant `{name}` to set"), help));
        }
    }
    Ok(games)
}

/// In a sum of games, the law must be that of one of them.
fn load_law(solver: &mut Solver, games: &[Game], path: &Path) -> Result<()> {
    let mut refusal = None;
    for game in games {
        match solver.load_law(game, &path.to_string_lossy(), crate::law::open(path)?) {
            Err(error) if error.kind() == ErrorKind::Input => drop(refusal.get_or_insert(error)),
            loaded => return Ok(loaded.map(drop)?),
        }
    }
    refusal.map_or(Ok(()), |error| Err(error.into()))
}

/// All the words, and all the lines of standard input, as one sum.
pub(crate) fn read_sum<'a>(
    solver: &mut Solver,
    terms: &[Term],
    games: &'a [Game],
) -> Result<Sum<'a>> {
    let mut sum = Vec::new();
    read(solver, terms, games, false, |game, parts| sum.extend(in_game(game, parts)))?;
    Ok(sum)
}

/// One sum for each word, and for each line of standard input.
fn read_each<'a>(solver: &mut Solver, terms: &[Term], games: &'a [Game]) -> Result<Vec<Sum<'a>>> {
    let mut sums = Vec::new();
    read(solver, terms, games, true, |game, parts| sums.push(in_game(game, parts).collect()))?;
    Ok(sums)
}

fn in_game(game: &Game, parts: Vec<Position>) -> impl Iterator<Item = (&Game, Position)> {
    parts.into_iter().map(move |part| (game, part))
}

/// Gives `take` the parts of each word, and of each line of standard input.
fn read<'a>(
    solver: &mut Solver,
    terms: &[Term],
    games: &'a [Game],
    each: bool,
    mut take: impl FnMut(&'a Game, Vec<Position>),
) -> Result<()> {
    for (game, &(_, words)) in games.iter().zip(terms) {
        for word in words {
            let typed = if word == "-" {
                read_standard_input(solver, game, each)?
            } else {
                vec![solver.parse_sum(game, word)?]
            };
            if game.is_misere() && typed.iter().any(Vec::is_empty) {
                let help = "give a position that has no move";
                return Err(Failure::usage("`[]` cannot be played misère", help));
            }
            typed.into_iter().for_each(|parts| take(game, parts));
        }
    }
    Ok(())
}

fn read_standard_input(solver: &mut Solver, game: &Game, each: bool) -> Result<Vec<Vec<Position>>> {
    terminal::pause_progress();
    let sums = match each {
        true => solver.read_sums(game, "<stdin>", io::stdin())?,
        false => solver.read_terms(game, "<stdin>", io::stdin())?,
    };
    terminal::resume_progress();
    if sums.is_empty() {
        return Err(Failure::usage("standard input holds no position", "write one a line"));
    }
    Ok(sums)
}

fn solve_one(solver: &mut Solver, sum: &Sum, args: &SolveArgs, monitor: &Monitor) -> Result<()> {
    let result = solver.solve(sum);
    let write = |out: &mut Writer| match &result {
        _ if args.common.json => solution::write_json(out, result.as_ref()),
        Ok(solved) => solution::write_text(out, solved, args.moves),
        Err(error) => error.conjecture().map_or(Ok(()), |conjecture| {
            solution::write_conjecture(out, conjecture, args.moves)?;
            writeln!(out, "{UNPROVED}")
        }),
    };
    match &result {
        Ok(_) => Output::Standard.write(monitor, write),
        Err(error) if error.conjecture().is_none() => Err(error.clone().into()),
        Err(_) => Output::Standard.write(monitor, write).and(Err(Failure::Unsettled)),
    }
}

fn solve_each(solver: &mut Solver, sums: &[Sum], args: &SolveArgs) -> Result<()> {
    let (mut first_limit, mut unanswered) = (None, 0);
    let (mut conjectures, mut laws) = (0, Vec::new());
    let write_all = |out: &mut Writer| {
        for (sum, result) in sums.iter().zip(solver.solve_each(sums)) {
            match (&result, args.common.json) {
                (Err(error), _)
                    if !error.kind().is_limit() || error.kind() == ErrorKind::Cancelled =>
                {
                    return Ok(result.map(drop));
                }
                (_, true) => solution::write_json(out, result.as_ref())?,
                (_, false) => solution::write_line(out, sum, result.as_ref())?,
            }
            let conjecture =
                result.as_ref().map_or_else(grundy::Error::conjecture, Solution::conjecture);
            for law in conjecture.into_iter().flat_map(Conjecture::laws) {
                let line = solution::law_line(law);
                laws.extend((!laws.contains(&line)).then_some(line));
            }
            match result {
                Err(error) if error.conjecture().is_some() => conjectures += 1,
                Err(error) => {
                    unanswered += 1;
                    first_limit.get_or_insert(error);
                }
                Ok(_) => {}
            }
            if sums.len() <= FEW_ANSWERS {
                out.flush()?;
            }
        }
        Ok(Ok(()))
    };
    // Every position gets its line, so the end of the time does not close the output.
    let written = Output::Standard.write(&Monitor::new(), write_all).and_then(|solved| Ok(solved?));
    laws.iter().for_each(|law| terminal::say("note", law));
    if conjectures > 0 {
        let count = format!("not settled for {conjectures} of {} positions", sums.len());
        terminal::say(
            "warning",
            &format!("{count}; `--unproved` takes a conjecture as the answer"),
        );
    }
    // A reader that has left changes no status that is already known.
    let has_left = matches!(&written, Err(Failure::Write(_, cause)) if cause.kind() == io::ErrorKind::BrokenPipe);
    if !has_left {
        written?;
    }
    if let Some(error) = first_limit {
        terminal::say(
            "warning",
            &format!("no answer for {unanswered} of {} positions", sums.len()),
        );
        return Err(error.into());
    }
    if conjectures > 0 { Err(Failure::Unsettled) } else { Ok(()) }
}
