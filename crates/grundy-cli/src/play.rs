//! `grundy play`.

use std::collections::HashSet;
use std::io::{self, BufRead, Read, Write};

use grundy::{ErrorKind, Game, Match, Monitor, Move, Options, Outcome, Position, Solver};
use grundy_report::solution::added;

use crate::args::PlayArgs;
use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::{solve, terminal};

const MENU_LENGTH: usize = 20;
const PARTS_SHOWN: usize = 40;
const MAX_LINE_BYTES: u64 = 16 << 20;
const HELP: &str = "\
Type a move's number, or what it leaves: `to 3,5`, `to 2 + 4` or `to nothing`.
In a sum, say where: `7 to 4`, or `part 2 to 4`. You can also type hint, undo, help or quit.";

struct Session<'a> {
    game: Match,
    monitor: &'a Monitor,
    /// How many turns can be taken back.
    turns: usize,
}

enum Turn {
    Moved(Move),
    Undone,
    NoMove,
    Quit,
}

pub(crate) fn run(args: &PlayArgs, options: &Options, monitor: &Monitor) -> Result<()> {
    if args.common.json || args.words.iter().any(|word| word == "-") {
        let cause = "play is a dialogue, so it takes neither `--json` nor `-`";
        return Err(Failure::usage(cause, "use `grundy solve` for those"));
    }
    let mut solver = Solver::new(&options.clone().outcome_only(true));
    let terms = solve::terms(&args.game, &args.words)?;
    let games = solve::load(&mut solver, &terms, &args.common)?;
    let sum = solve::read_sum(&mut solver, &terms, &games)?;
    let mut session = Session { game: Match::new(solver, &sum)?, monitor, turns: 0 };
    // A position that is out of reach is refused before the first move.
    session.game.solve()?;
    let is_misere = games.iter().any(Game::is_misere);
    let end = if is_misere { "wins" } else { "loses" };
    session.say(&format!("A player with no move {end}.\n{HELP}"))?;
    let user_is_stuck = session.play(args.second)?;
    match user_is_stuck.map(|is_stuck| (is_stuck, is_stuck == is_misere)) {
        Some((true, true)) => session.say("You have no move, so you win."),
        Some((true, false)) => session.say("You have no move, so grundy wins."),
        Some((false, true)) => session.say("grundy has no move, so you win."),
        Some((false, false)) => session.say("grundy has no move, so it wins."),
        None => Ok(()),
    }
}

impl Session<'_> {
    /// Whether it is the user who ends with no move, unless they quit.
    fn play(&mut self, user_is_second: bool) -> Result<Option<bool>> {
        if user_is_second && !self.reply()? {
            return Ok(Some(false));
        }
        loop {
            match self.turn()? {
                Turn::Moved(chosen) => {
                    self.say(&format!("You: {}", self.describe(&chosen)))?;
                    self.game.make(&chosen)?;
                    if !self.reply()? {
                        return Ok(Some(false));
                    }
                    self.turns += 1;
                }
                Turn::Undone => {}
                Turn::NoMove => return Ok(Some(true)),
                Turn::Quit => return Ok(None),
            }
        }
    }

    /// False if there is no move.
    fn reply(&mut self) -> Result<bool> {
        let Some(best) = self.game.best_move()? else { return Ok(false) };
        self.say(&format!("grundy: {}", self.describe(&best)))?;
        self.game.make(&best)?;
        Ok(true)
    }

    fn turn(&mut self) -> Result<Turn> {
        self.say(&format!("\nPosition: {}", self.position()))?;
        let (menu, is_whole) = self.menu()?;
        if menu.is_empty() && is_whole {
            return Ok(Turn::NoMove);
        }
        for (number, option) in (1..).zip(&menu) {
            self.say(&format!("{number:4}) {}", self.describe(option)))?;
        }
        if !is_whole {
            self.say("      Type any other move in full.")?;
        }
        loop {
            let Some(line) = self.ask()? else { return self.say("").map(|()| Turn::Quit) };
            let listed = line.parse::<usize>().ok().and_then(|n| menu.get(n.checked_sub(1)?));
            match (&*line.to_lowercase(), listed) {
                (_, Some(chosen)) => return Ok(Turn::Moved(chosen.clone())),
                ("", _) => {}
                // A slip of one key must not make a move.
                (word, _) if word == "to" || word.bytes().all(|byte| byte.is_ascii_digit()) => {
                    let cause = format!("`{line}` is not in the list");
                    let help = format!("choose from 1 to {}, or type a move as `to 4`", menu.len());
                    Failure::usage(cause, help).report();
                }
                ("quit" | "exit" | "q", _) => return Ok(Turn::Quit),
                ("help" | "?", _) => self.say(HELP)?,
                ("hint", _) => self.hint()?,
                ("undo", _) if self.turns == 0 => self.say("You have made no move to undo.")?,
                ("undo", _) => {
                    self.turns -= usize::from(self.game.undo() && self.game.undo());
                    return Ok(Turn::Undone);
                }
                _ => match self.read_move(&line) {
                    Ok(chosen) => return Ok(Turn::Moved(chosen)),
                    Err(Failure::Solver(error))
                        if !matches!(error.kind(), ErrorKind::Input | ErrorKind::Reach) =>
                    {
                        return Err(error.into());
                    }
                    Err(slip) => drop(slip.report()),
                },
            }
        }
    }

    /// The first of each set of equal parts.
    fn different_parts(&self) -> Vec<usize> {
        let (parts, mut seen) = (self.game.parts(), HashSet::new());
        (0..parts.len())
            .filter(|&part| seen.insert((parts[part].0.name(), &parts[part].1)))
            .collect()
    }

    /// Moves from every part while there is room, and whether there are no others.
    fn menu(&mut self) -> Result<(Vec<Move>, bool)> {
        let (parts, mut menu, mut is_whole) = (self.different_parts(), Vec::new(), true);
        for (done, &part) in parts.iter().enumerate() {
            let share = (MENU_LENGTH - menu.len()).div_ceil(parts.len() - done);
            let (moves, are_all) = self.game.moves(part, share)?;
            menu.extend(moves);
            is_whole &= are_all;
            if !is_whole && menu.len() == MENU_LENGTH {
                break;
            }
        }
        Ok((menu, is_whole))
    }

    fn hint(&mut self) -> Result<()> {
        let goal = match self.game.solve()?.outcome() {
            Outcome::SecondWins => return self.say("Every move loses against perfect play."),
            Outcome::FirstWins => "win",
            Outcome::Draw => "draw",
        };
        match self.game.best_move() {
            Ok(Some(best)) => self.say(&format!("You can {goal}: {}", self.describe(&best))),
            Err(error) if error.kind() != ErrorKind::Reach => Err(error.into()),
            _ => self.say(&format!("You can {goal}, but the move is out of reach.")),
        }
    }

    /// `TO`, `to TO`, `FROM to TO` or `part N to TO`.
    fn read_move(&mut self, line: &str) -> Result<Move> {
        let padded = format!(" {line}");
        let halves = padded.split_once(" to ").or_else(|| padded.split_once("->"));
        let (from, to) = halves.map_or(("", line), |(from, to)| (from.trim(), to.trim()));
        let (mut legal, mut slips) = (Vec::new(), Vec::new());
        for part in self.parts_named(from) {
            let game = &self.game.parts()[part].0;
            let words = to.split(" + ").map(str::trim).filter(|&word| word != "nothing");
            let parts: grundy::Result<Vec<_>> = words.map(|word| game.parse_sum(word)).collect();
            match parts.and_then(|parts| self.game.legal_move(part, &parts.concat())) {
                Ok(found) => legal.push(found),
                Err(slip) => slips.push(slip),
            }
        }
        let where_to_move = "say where, as in `7 to 4` or `part 2 to 4`";
        match (legal.len(), slips.len()) {
            (1, _) => Ok(legal.remove(0)),
            (0, 0) => {
                Err(Failure::usage(format!("`{from}` is no part of the position"), where_to_move))
            }
            (0, 1) => Err(slips.remove(0).into()),
            (0, _) => {
                Err(Failure::usage(format!("no part was found to move to `{to}`"), where_to_move))
            }
            _ => Err(Failure::usage(format!("several parts can move to `{to}`"), where_to_move)),
        }
    }

    fn parts_named(&self, word: &str) -> Vec<usize> {
        let parts = self.game.parts();
        if let Some(Ok(number)) = word.strip_prefix("part ").map(|n| n.trim().parse::<usize>()) {
            return number.checked_sub(1).filter(|&part| part < parts.len()).into_iter().collect();
        }
        let is_named = |(game, part): &(Game, Position)| {
            word.is_empty() || game.parse_sum(word).is_ok_and(|typed| typed == [part.clone()])
        };
        self.different_parts().into_iter().filter(|&part| is_named(&parts[part])).collect()
    }

    fn position(&self) -> String {
        let parts = self.game.parts();
        let is_mixed = parts.iter().any(|(game, _)| game.name() != parts[0].0.name());
        let show = |(game, part): &(Game, Position)| match is_mixed {
            true => format!("{} {part}", game.name()),
            false => part.to_string(),
        };
        let mut shown: Vec<_> = parts.iter().take(PARTS_SHOWN).map(show).collect();
        shown.extend(parts.get(PARTS_SHOWN).map(|_| format!("{} more", parts.len() - PARTS_SHOWN)));
        if shown.is_empty() { "nothing".into() } else { shown.join(" + ") }
    }

    /// As it could be typed, and then in the game's own terms.
    fn describe(&self, chosen: &Move) -> String {
        let (from, to) = (added(chosen.from()), added(chosen.to().unwrap_or_default()));
        let part = (self.game.parts().len() > 1).then(|| format!("part {}", chosen.part() + 1));
        let notes: Vec<_> = part.into_iter().chain(chosen.text().map(String::from)).collect();
        match notes.is_empty() {
            true => format!("{from} to {to}"),
            false => format!("{from} to {to}  ({})", notes.join(": ")),
        }
    }

    fn say(&self, text: &str) -> Result<()> {
        Output::Standard.write(self.monitor, |out| writeln!(out, "{text}"))
    }

    /// `None` at the end of the input.
    fn ask(&self) -> Result<Option<String>> {
        Output::Standard.write(self.monitor, |out| write!(out, "> "))?;
        terminal::pause_progress();
        let mut line = Vec::new();
        let read = io::stdin().lock().take(MAX_LINE_BYTES).read_until(b'\n', &mut line);
        let line = String::from_utf8_lossy(&line).trim().to_owned();
        // A terminal has shown what was typed.
        if !io::IsTerminal::is_terminal(&io::stdin()) && !line.is_empty() {
            self.say(&line)?;
        }
        terminal::resume_progress();
        Ok(read.is_ok_and(|bytes| bytes > 0).then_some(line))
    }
}
