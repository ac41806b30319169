//! A line as the words of a command.

use crate::failure::{Failure, Result};

const COMMAS: [char; 2] = [',', '，'];

/// Splits at spaces, but not within brackets or quotes, nor beside a comma.
pub(crate) fn split(line: &str) -> Vec<String> {
    let (mut words, mut depth, mut quote) = (Vec::<String>::new(), 0_usize, None);
    let (mut is_after_space, mut is_escaped) = (true, false);
    for letter in line.chars() {
        if letter.is_whitespace() && depth == 0 && quote.is_none() {
            is_after_space = true;
            continue;
        }
        let is_joined = |word: &String| word.ends_with(COMMAS) || COMMAS.contains(&letter);
        // Ranges are always apart.
        if let Some(range) = words.last_mut().filter(|word| is_after_space && is_range(word)) {
            range.truncate(range.trim_end_matches(COMMAS).len());
        }
        match words.last_mut() {
            Some(word) if !is_after_space || is_joined(word) => word.push(letter),
            _ => words.push(letter.into()),
        }
        match (quote, letter) {
            (Some(open), _) if open == letter && !is_escaped => quote = None,
            (None, '"' | '\'') => quote = Some(letter),
            (None, '(' | '[' | '{' | '（') => depth += 1,
            (None, ')' | ']' | '}' | '）') => depth = depth.saturating_sub(1),
            _ => {}
        }
        (is_after_space, is_escaped) = (false, letter == '\\' && !is_escaped);
    }
    words
}

/// Dots alone may be the cells of a board.
fn is_range(word: &str) -> bool {
    let is_digit = |letter: char| letter.is_ascii_digit();
    word.split_once("..")
        .is_some_and(|(low, high)| low.ends_with(is_digit) && high.starts_with(is_digit))
}

/// The positions of a sum, which may have `+` between them, as answers do.
pub(crate) fn terms(words: &[String]) -> Result<impl Iterator<Item = &String>> {
    let is_power = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_digit()) && word.contains(['^', '*', '<', 'e'])
    };
    for (at, _) in words.iter().enumerate().filter(|(_, word)| *word == "+") {
        if at == 0 || at + 1 == words.len() {
            let cause = "`+` must stand between two positions".into();
            return Err(Failure::Usage(cause, "for the string, write `'+'`"));
        } else if is_power(&words[at - 1]) {
            let cause =
                format!("`{} + {}` may be one number or a sum", words[at - 1], words[at + 1]);
            return Err(Failure::Usage(
                cause,
                "leave out the spaces for a number, or the `+` for a sum",
            ));
        }
    }
    Ok(words.iter().filter(|&word| word != "+"))
}
