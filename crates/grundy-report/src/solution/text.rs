//! A solution in words.

use std::fmt::{self, Display};
use std::io::{Result, Write};

use grundy::{Conjecture, Error, Game, Law, Move, Nimber, Outcome, Position, Remoteness, Solution};

use super::change::change;
use crate::misere::genus_in_words;
use crate::write_unsettled;

/// What [`write_text`] writes, with no line end after it.
pub fn describe(solution: &Solution, asked: usize) -> String {
    let mut words = Vec::new();
    write_text(&mut words, solution, asked).expect("memory takes every write");
    String::from_utf8_lossy(&words).trim_end().into()
}

/// A sentence that says who wins and how, where up to `asked` moves were looked for.
pub fn write_text(out: &mut impl Write, solution: &Solution, asked: usize) -> Result<()> {
    let moves = solution.moves();
    let verdict = match (solution.outcome(), moves) {
        (Outcome::SecondWins, _) => "The player to move loses".into(),
        (Outcome::Draw, _) => "It is a draw: neither player can force a win".into(),
        (Outcome::FirstWins, [only]) if only.text().is_some() => {
            format!("The player to move wins: {}", in_words(only, solution.part_count()))
        }
        (Outcome::FirstWins, [only]) => {
            format!("The player to move wins by moving {}", in_words(only, solution.part_count()))
        }
        (Outcome::FirstWins, []) if asked > 0 && solution.moves_complete() => {
            "The player to move wins, by having no move".into()
        }
        (Outcome::FirstWins, _) => "The player to move wins".into(),
    };
    write!(out, "{verdict}.")?;
    if let Some(nimber) = solution.nimber() {
        write!(out, " The nimber is {nimber}.")?;
    }
    if let Some(exits) = solution.exits() {
        write!(out, " The value is {}.", infinite(exits))?;
    }
    if let Some(moves) = solution.remoteness().and_then(Remoteness::moves) {
        write!(out, " Best play lasts {moves} move{}.", if moves == 1 { "" } else { "s" })?;
    }
    if let Some(count) = solution.move_count().filter(|_| solution.outcome() == Outcome::FirstWins)
    {
        write!(out, " Different winning moves: {count}.")?;
    }
    writeln!(out)?;
    if let Some(genus) = solution.genus() {
        let form =
            genus.canonical_form().map(|form| format!(" Its misère canonical form is {form}."));
        writeln!(out, "The genus is {}.{}", genus_in_words(genus), form.unwrap_or_default())?;
    }
    if moves.len() > 1 {
        let is_all = solution.moves_complete() && moves.len() < asked;
        writeln!(out, "The {}{} winning moves:", if is_all { "" } else { "first " }, moves.len())?;
        moves.iter().try_for_each(|winning| {
            writeln!(out, "  {}", in_words(winning, solution.part_count()))
        })?;
    }
    if !solution.moves_complete() {
        writeln!(out, "The search for winning moves was cut short.")?;
    }
    if let Some(conjecture) = solution.conjecture()
        && let Some(nimber) = conjecture.solution().and_then(Solution::nimber)
    {
        writeln!(
            out,
            "The nimber is not settled. An unproved law predicts {nimber}.\n{conjecture}"
        )?;
    }
    Ok(())
}

/// The solution that an unproved law predicts, with its grounds.
pub fn write_conjecture(out: &mut impl Write, conjecture: &Conjecture, asked: usize) -> Result<()> {
    write_unsettled(out, conjecture, |out| {
        conjecture.solution().map_or(Ok(()), |predicted| write_text(out, predicted, asked))
    })
}

/// A law that a batch's conjectures rest on.
pub fn law_line(law: &Law) -> String {
    let checked: Vec<String> = law.checked().iter().map(ToString::to_string).collect();
    format!("the conjectured law, checked on {}, is: {law}", checked.join(" "))
}

/// One line of a batch.
pub fn write_line(
    out: &mut impl Write,
    sum: &[(&Game, Position)],
    result: std::result::Result<&Solution, &Error>,
) -> Result<()> {
    write!(out, "{}: ", added(sum.iter().map(|(_, position)| position)))?;
    let solution =
        match result.map_err(|error| (error, error.conjecture().and_then(Conjecture::solution))) {
            Ok(solution) => solution,
            Err((_, Some(predicted))) => {
                write!(out, "not settled; conjecture: ").map(|()| predicted)?
            }
            Err((error, None)) => return writeln!(out, "no answer ({})", error.message()),
        };
    let verdict = match solution.outcome() {
        Outcome::FirstWins => "win",
        Outcome::SecondWins => "loss",
        Outcome::Draw => "draw",
    };
    out.write_all(verdict.as_bytes())?;
    if let Some(nimber) = solution.nimber() {
        write!(out, ", nimber {nimber}")?;
    } else if let Some(nimber) = solution.conjecture().and_then(|guess| guess.solution()?.nimber())
    {
        write!(out, ", nimber not settled (conjecture: {nimber})")?;
    }
    if let Some(genus) = solution.genus() {
        write!(out, ", genus {}", genus_in_words(genus))?;
    }
    if let Some(exits) = solution.exits() {
        write!(out, ", {}", infinite(exits))?;
    }
    if let Some(moves) = solution.remoteness().and_then(Remoteness::moves) {
        write!(out, ", remoteness {moves}")?;
    }
    for (index, winning) in solution.moves().iter().enumerate() {
        let first = if winning.text().is_some() { "" } else { "move " };
        write!(
            out,
            ", {}{}",
            if index == 0 { first } else { "or " },
            in_words(winning, solution.part_count())
        )?;
    }
    out.write_all(if solution.moves_complete() { b"\n" } else { b" (moves cut short)\n" })
}

fn infinite(exits: &[Nimber]) -> String {
    let exits: Vec<String> = exits.iter().map(ToString::to_string).collect();
    match exits.len() {
        0 => "infinite with no exit".into(),
        1 => format!("infinite with exit {}", exits[0]),
        _ => format!("infinite with exits {{{}}}", exits.join(", ")),
    }
}

/// A move in a sum of so many `parts`.
pub fn in_words(winning: &Move, parts: usize) -> impl Display {
    fmt::from_fn(move |f| {
        let part = winning.part() + 1;
        match (winning.text(), winning.from().zip(winning.to())) {
            (Some(text), _) => f.write_str(text)?,
            (None, Some((from, [to]))) if let Some(change) = change(from, to) => {
                f.write_str(&change)?
            }
            (None, Some((from, to))) => write!(f, "{from} to {}", added(to))?,
            (None, None) => return write!(f, "in part {part} of {parts}"),
        }
        if parts == 1 { Ok(()) } else { write!(f, " (part {part} of {parts})") }
    })
}

/// The parts of a sum, with `+` between them.
pub fn added<'a>(parts: impl IntoIterator<Item = &'a Position> + Clone) -> impl Display {
    fmt::from_fn(move |f| {
        let mut parts = parts.clone().into_iter();
        let Some(first) = parts.next() else { return f.write_str("nothing") };
        first.fmt(f)?;
        parts.try_for_each(|part| write!(f, " + {part}"))
    })
}
