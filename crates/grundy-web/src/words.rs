//! A line as the words of a command.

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

const COMMAS: [char; 2] = [',', '，'];
