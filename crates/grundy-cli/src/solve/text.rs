//! A solution in words.

use std::io::{Result, Write};

use grundy::{Conjecture, Error, Game, Law, Move, Outcome, Position, Solution};

/// A sentence that says who wins and how, where up to `asked` moves were looked for.
pub(super) fn write(out: &mut impl Write, solution: &Solution, asked: usize) -> Result<()> {
    let moves = solution.moves();
    let verdict = match (solution.outcome(), moves) {
        (Outcome::SecondWins, _) => "The player to move loses".into(),
        (Outcome::Draw, _) => "It is a draw: neither player can force a win".into(),
        (Outcome::FirstWins, [only]) if only.text().is_some() => {
            format!("The player to move wins: {}", describe(only, solution))
        }
        (Outcome::FirstWins, [only]) => {
            format!("The player to move wins by moving {}", describe(only, solution))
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
    if let Some(count) = solution.move_count().filter(|_| solution.outcome() == Outcome::FirstWins)
    {
        write!(out, " Different winning moves: {count}.")?;
    }
    writeln!(out)?;
    if moves.len() > 1 {
        let is_all = solution.moves_complete() && moves.len() < asked;
        writeln!(out, "The {}{} winning moves:", if is_all { "" } else { "first " }, moves.len())?;
        moves.iter().try_for_each(|winning| writeln!(out, "  {}", describe(winning, solution)))?;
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

pub(super) fn write_conjecture(
    out: &mut impl Write,
    conjecture: &Conjecture,
    asked: usize,
) -> Result<()> {
    write_unsettled(out, conjecture, |out| {
        conjecture.solution().map_or(Ok(()), |predicted| write(out, predicted, asked))
    })
}

/// What `predict` writes, as a conjecture with its grounds.
pub(crate) fn write_unsettled<W: Write>(
    out: &mut W,
    conjecture: &Conjecture,
    predict: impl FnOnce(&mut W) -> Result<()>,
) -> Result<()> {
    writeln!(out, "Not settled: only an unproved law reaches this far. It predicts:")?;
    predict(out)?;
    writeln!(out, "\n{conjecture}\nAdd `--unproved` to take this conjecture as the answer.")
}

pub(super) fn law_line(law: &Law) -> String {
    let checked: Vec<String> = law.checked().iter().map(ToString::to_string).collect();
    format!("the conjectured law, checked on {}, is: {law}", checked.join(" "))
}

/// One line of `--each`.
pub(super) fn write_line(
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
    write!(out, "{verdict}")?;
    if let Some(nimber) = solution.nimber() {
        write!(out, ", nimber {nimber}")?;
    } else if let Some(nimber) = solution.conjecture().and_then(|guess| guess.solution()?.nimber())
    {
        write!(out, ", nimber not settled (conjecture: {nimber})")?;
    }
    for (index, winning) in solution.moves().iter().enumerate() {
        let first = if winning.text().is_some() { "" } else { "move " };
        write!(out, ", {}{}", if index == 0 { first } else { "or " }, describe(winning, solution))?;
    }
    writeln!(out, "{}", if solution.moves_complete() { "" } else { " (moves cut short)" })
}

fn describe(winning: &Move, solution: &Solution) -> String {
    let part = format!("part {} of {}", winning.part() + 1, solution.part_count());
    let written = || Some(format!("{} to {}", winning.from()?, added(winning.to()?)));
    match winning.text().map(String::from).or_else(written) {
        Some(words) if solution.part_count() == 1 => words,
        Some(words) => format!("{words} ({part})"),
        None => format!("in {part}"),
    }
}

pub(crate) fn added<'a>(parts: impl IntoIterator<Item = &'a Position>) -> String {
    let parts: Vec<String> = parts.into_iter().map(Position::to_string).collect();
    if parts.is_empty() { "nothing".into() } else { parts.join(" + ") }
}
