//! A rule file apart from its comments, which change no value.

use std::ops::Range;

use ruff_python_ast::token::TokenKind;

use super::parse::tokens;

/// Where the comments of `text` are.
pub fn comments(text: &str) -> Vec<Range<usize>> {
    let comments = tokens(text).into_iter().filter(|(kind, _)| *kind == TokenKind::Comment);
    comments.map(|(_, span)| span).collect()
}

/// `text` with no comment, blank line or space at the end of a line, and with each line of code
/// ended by `\n`. Stored files hold checksums of this, so it must never change.
pub fn without_comments(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let (mut code, mut end) = (String::new(), 0);
    for (kind, span) in tokens(&text) {
        match kind {
            TokenKind::Comment => {}
            TokenKind::Newline | TokenKind::NonLogicalNewline => {
                code.extend((!code.is_empty() && !code.ends_with('\n')).then_some('\n'));
            }
            // The end of a block has no text, and the spaces before it are the next token's.
            _ if span.is_empty() => continue,
            _ => code += &text[end.min(span.end)..span.end],
        }
        end = span.end;
    }
    code + text[end..].trim_end()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_cannot_matter_is_dropped() {
        let code = "S = [1,\n  2]\ndef f():\n  if S:\n    x = '''a # b \n\n'''\n  return x\n";
        let noisy = "\u{feff}# t\r\n\r\nS = [1,  # one\r\n  # two\r\n  2] \r\ndef f():\r\n # c\r\n  \
            if S:\r\n    x = '''a # b \r\n\r\n'''\r\n\r\n      # d\r\n  return x # e";
        assert_eq!(without_comments(noisy), code);
        assert_eq!(without_comments(code), code);
        assert_eq!(comments("'#' # a").pop(), Some(4..7));
    }
}
