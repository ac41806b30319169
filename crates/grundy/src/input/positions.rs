//! Reads a list of positions: one word a line.

use grundy_core::Budget;

use super::cells::is_invisible;
use super::document::Document;
use crate::types::signature::{Hint, Signature};
use crate::{Error, Position, Result};

/// What reading a word may take, for each of its bytes.
const BYTES_PER_BYTE: usize = 32;

/// What is asked about the lines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Asked {
    Each,
    Sum,
}

/// The parts that each line holds.
pub(crate) fn read(
    document: &Document,
    signature: &Signature,
    asked: Asked,
    budget: &Budget,
    read_sum: impl Fn(&str) -> Result<Vec<Position>>,
) -> Result<Vec<Vec<Position>>> {
    let error = |line, cause: &str, help: &str| document.mark(line, Error::input(cause)).help(help);
    let takes_text = signature.hint(0) != Hint::Any;
    // A board may begin with `#`.
    let is_comment = |line: &str| line.starts_with("# ") && line.contains(char::is_alphanumeric);
    let lines = document.text.split(['\n', '\r']);
    let lines = lines.map(|line| line.trim_matches(|c: char| c.is_whitespace() || is_invisible(c)));
    let mut lines =
        lines.filter(|line| !line.is_empty() && (takes_text || !is_comment(line))).peekable();

    let names: Vec<&str> = signature.required.iter().map(|argument| &*argument.name).collect();
    let is_header = |line: &&str| line.split(',').map(str::trim).eq(names.iter().copied());
    let has_letters = |line: &str| line.starts_with(char::is_alphabetic);
    if lines.clone().nth(1).is_some()
        && let Some(header) = lines.next_if(is_header)
        && (takes_text || lines.clone().any(has_letters))
    {
        let help = "remove the line, or put each of its strings in quotes";
        return Err(error(header, "this could be a header, or a position", help));
    }

    let rest = || lines.clone().skip(1);
    if let Some(first) = lines.clone().next()
        && first.parse().is_ok_and(|count: usize| count > 0 && count == rest().count())
        // A line more among separate questions about numbers changes no answer.
        && (asked == Asked::Sum || rest().all(|line| line.parse::<crate::Integer>().is_err()))
    {
        let kept = if takes_text { format!("'{first}'") } else { format!("[{first}]") };
        let help = format!("remove the line if it counts, or else write `{kept}`");
        return Err(error(first, "this could count the positions below it, or be one", &help));
    }

    let mut sums = Vec::new();
    for line in lines {
        let room = budget.check().and_then(|()| budget.reserve(&mut sums, 1));
        room.and_then(|()| budget.afford(line.len() * BYTES_PER_BYTE))
            .map_err(Error::from_rules)?;
        if is_comment(line) {
            let help = "remove the line, or put it in quotes";
            return Err(error(line, "this could be a comment, or a position", help));
        }
        sums.push(read_sum(line).map_err(|error| document.relocate(line, error))?);
    }
    Ok(sums)
}
