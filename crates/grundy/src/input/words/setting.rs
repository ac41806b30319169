//! The values of settings, which are Python literals whose integers have more spellings.

use super::integer::{self, Refusal};
use crate::Result;

/// `word` with each integer written in plain digits.
pub(crate) fn python_literal(word: &str) -> Result<String> {
    if let Some(Ok(value)) = integer::read(word) {
        return Ok(value.to_string());
    }
    let mut literal = String::new();
    let mut at = 0;
    while let Some(first) = word[at..].chars().next() {
        let rest = &word[at..];
        let length = match first {
            '\'' | '"' => quoted_length(rest, first),
            _ => rest
                .find(|c: char| c.is_whitespace() || ",:()[]{}'\"，、：（）［］｛｝".contains(c))
                .map_or(rest.len(), |end| end.max(first.len_utf8())),
        };
        match integer::read(&rest[..length]) {
            Some(Ok(value)) => literal += &value.to_string(),
            None if "'\"".contains(first) => literal += &rest[..length],
            // A float is a fine value for a constant.
            None | Some(Err(Refusal::Fraction)) => literal += &integer::narrowed(&rest[..length]),
            Some(Err(refusal)) => return Err(refusal.error().in_word(word, at..at + length)),
        }
        at += length;
    }
    Ok(literal)
}

fn quoted_length(text: &str, quote: char) -> usize {
    let mut escaped = false;
    for (at, letter) in text.char_indices().skip(1) {
        if letter == quote && !escaped {
            return at + 1;
        }
        escaped = letter == '\\' && !escaped;
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_integers_outside_quotes_are_rewritten() {
        let literal = python_literal(r"[10^3-1, {1e2: '1e2\' 2^3'}, 0.5, 'é']").unwrap();
        assert_eq!(literal, r"[999, {100: '1e2\' 2^3'}, 0.5, 'é']");
        assert_eq!(python_literal("（１，3，'，'）").unwrap(), "(1,3,'，')");
        assert!(python_literal("0-20").is_err());
    }
}
