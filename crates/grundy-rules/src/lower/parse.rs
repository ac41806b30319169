//! The parser, behind limits that keep it and its tree from overflowing the stack.

use std::ops::Range;
use std::sync::Arc;

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{self as ast, PythonVersion};
use ruff_python_parser::{Mode, ParseOptions, Parsed, lexer};
use ruff_text_size::Ranged;

use super::span_of;
use crate::error::{Run, VmError, fault};
use crate::tree::Span;

/// The largest rule file.
pub const MAX_FILE_BYTES: usize = 4 << 20;
/// These two are CPython's own limits.
const MAX_BRACKETS: usize = 200;
const MAX_INDENTS: usize = 100;
/// Tokens in a row with no comma, bar those in closed brackets. It bounds the parser's recursion.
const MAX_CHAIN: usize = 20_000;

/// Parses a module as Python 3.11, and shows its statements to `work`.
pub(super) fn with_module<T>(
    file: &Arc<str>,
    text: &Arc<str>,
    work: impl FnOnce(&[ast::Stmt]) -> Run<T>,
) -> Run<T> {
    check_limits(file, text)?;
    with_parsed(text, |parsed| {
        if let Some(error) = parsed.errors().iter().min_by_key(|error| error.location.start()) {
            let failure = fault!("this is not Python: {}", error.error);
            return Err(failure.place(file, text, span_of(error.location)));
        }
        if let Some(error) = parsed.unsupported_syntax_errors().first() {
            let failure = VmError::new(error).help("keep to Python 3.11").refused();
            return Err(failure.place(file, text, span_of(error.range)));
        }
        work(parsed.syntax().as_module().map_or(&[], |module| &module.body))
    })
}

/// Each token and its place, even in text that is not Python. Text past the limits has none.
pub(super) fn tokens(text: &str) -> Vec<(TokenKind, Range<usize>)> {
    if text.len() > MAX_FILE_BYTES || excess(text).is_some() {
        return Vec::new();
    }
    with_parsed(text, |parsed| {
        parsed.tokens().iter().map(|token| (token.kind(), token.range().into())).collect()
    })
}

fn with_parsed<T>(text: &str, work: impl FnOnce(&Parsed<ast::Mod>) -> T) -> T {
    // The parser's tree is dropped by recursion, and is at most a level deep for each byte.
    let stack = (1 << 16) + 256 * text.len().min(MAX_BRACKETS * MAX_CHAIN / 2);
    stacker::maybe_grow(stack, stack + (1 << 20), || {
        let options = ParseOptions::from(Mode::Module).with_target_version(PythonVersion::PY311);
        work(&ruff_python_parser::parse_unchecked(text, options))
    })
}

fn check_limits(file: &Arc<str>, text: &Arc<str>) -> Run<()> {
    if text.len() > MAX_FILE_BYTES {
        let error = fault!("{file} is larger than {} MiB", MAX_FILE_BYTES >> 20);
        return Err(error.help("build large tables with a loop at the top level"));
    }
    if text.contains('\0') {
        let error = fault!("{file} is not text: it holds a null byte");
        return Err(error.help("save the rule file as UTF-8"));
    }
    let Some(message) = excess(text) else { return Ok(()) };
    // The lexer does not say where its tokens are, so find the shortest start that is too deep.
    let (mut fine, mut bad) = (0, text.len());
    while bad - fine > 1 {
        let middle = fine.midpoint(bad);
        match excess(&text[..text.floor_char_boundary(middle)]) {
            None => fine = middle,
            Some(_) => bad = middle,
        }
    }
    let span = Span { start: text.floor_char_boundary(fine) as u32, end: bad as u32 };
    Err(VmError::new(message).help("name the parts").place(file, text, span))
}

/// The limit on nesting that the text passes, if any.
fn excess(text: &str) -> Option<String> {
    let mut lexer = lexer::lex(text, Mode::Module);
    // The chain's length where each open bracket began, and whether a lambda's parameters were.
    let mut brackets = Vec::new();
    let (mut chain, mut indents, mut in_parameters) = (0, 0, false);
    loop {
        chain += 1;
        match lexer.next_token() {
            TokenKind::EndOfFile => return None,
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => {
                brackets.push((chain, in_parameters));
                in_parameters = false;
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => {
                (chain, in_parameters) = brackets.pop().unwrap_or((chain, false));
            }
            TokenKind::Lambda => in_parameters = true,
            TokenKind::Colon => in_parameters = false,
            TokenKind::Comma | TokenKind::Semi | TokenKind::Newline if !in_parameters => {
                chain = brackets.last().map_or(0, |open| open.0);
            }
            TokenKind::Comment | TokenKind::NonLogicalNewline | TokenKind::String => chain -= 1,
            TokenKind::Indent => indents += 1,
            TokenKind::Dedent => indents = usize::saturating_sub(indents, 1),
            _ => {}
        }
        if brackets.len() > MAX_BRACKETS {
            return Some(format!("brackets are nested more than {MAX_BRACKETS} deep"));
        } else if indents > MAX_INDENTS {
            return Some(format!("blocks are nested more than {MAX_INDENTS} deep"));
        } else if chain > MAX_CHAIN {
            return Some(format!("an expression has more than {MAX_CHAIN} tokens in a row"));
        }
    }
}
