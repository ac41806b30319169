//! Tells a string with no quotes from a slip that would be read as one.

use std::path::Path;

use super::integer;
use crate::input::is_invisible;
use crate::{Error, Result};

const DATA_ENDINGS: [&str; 8] = ["txt", "csv", "tsv", "dat", "in", "out", "json", "py"];
/// Longer than any path.
const MAX_PATH_BYTES: usize = 4096;
/// What word processors and East Asian keyboards give for commas, brackets and quotes.
const LOOKALIKES: [char; 15] =
    ['，', '、', '；', '（', '）', '［', '］', '｛', '｝', '【', '】', '‘', '’', '“', '”'];

fn doubt(reading: &str, fix: &str) -> Error {
    Error::input(format!("this could be a string, or {reading}"))
        .help(format!("{fix}; or put a string in quotes, as in \"'HT'\""))
}

/// Refuses a whole word that names a file, or is not what it looks like.
pub(super) fn check_word(word: &str) -> Result<()> {
    let error = if is_file_name(word) {
        doubt(
            "the name of a file",
            "write `@FILE` for the position in a file, or `- < FILE` for one a line",
        )
    } else if word.contains(is_invisible) || word.ends_with(['\r', '\u{a0}', '\u{3000}']) {
        doubt("a word with a stray invisible character", "type it again")
    } else if word.starts_with(['‘', '“']) {
        doubt("the one between its curly quotes", "use straight quotes")
    } else {
        return Ok(());
    };
    Err(error.in_word(word, 0..word.len()))
}

/// The file of a word `@FILE`. Where there is no such file, `@..#` is a string.
pub(crate) fn marked_file(word: &str) -> Option<&Path> {
    let path = Path::new(word.strip_prefix('@').filter(|name| name.len() < MAX_PATH_BYTES)?);
    (is_file_name(word) || path.exists() && !path.is_dir()).then_some(path)
}

fn is_file_name(word: &str) -> bool {
    let (is_marked, name) = word.strip_prefix('@').map_or((false, word), |name| (true, name));
    let has_ending = name.rsplit_once('.').is_some_and(|(stem, ending)| {
        stem.ends_with(char::is_alphanumeric) && DATA_ENDINGS.contains(&&*ending.to_lowercase())
    });
    // A short string, such as `a`, is too likely to share its name with a file.
    let may_be_path = is_marked || name.len() > 3 && name.contains(char::is_lowercase);
    name.len() < MAX_PATH_BYTES && (has_ending || may_be_path && Path::new(name).is_file())
}

/// Why one item of a word may be no string. Where it `is_text`, it is certainly no number.
pub(super) fn slip(text: &str, is_text: bool) -> Option<Error> {
    if text.contains(LOOKALIKES) {
        Some(doubt(
            "a tuple with the wrong kind of comma, bracket or quote",
            "use `,`, `(` and `'`",
        ))
    } else if !is_text && is_mistyped_number(&integer::narrowed(text)) {
        Some(doubt(
            "a mistyped number",
            "write an integer such as `20` or `10^18`, a tuple as `3,5`",
        ))
    } else {
        None
    }
}

/// Why an item such as `05` or `O` may be no string, where ints stand beside it.
pub(super) fn slip_among_ints(text: &str) -> Option<Error> {
    let is_numeral = text.trim().chars().all(|c| c.is_ascii_digit() || c == 'O' || c == 'l');
    is_numeral.then(|| doubt("a mistyped number", "write an integer with no `0` or `,` to pad it"))
}

/// `1O`, `10k`, `3x4`, `10^`, `0..9` or `n=7`; but `0110` and `1.1.` are rows.
fn is_mistyped_number(text: &str) -> bool {
    let is_number = |text: &str| integer::read(text.trim()).is_some();
    let unsigned = text.strip_prefix(['-', '+', '–', 'O', 'l']).unwrap_or(text);
    let others = unsigned.chars().filter(|c| !c.is_ascii_digit()).count();
    let has_digits = unsigned.starts_with(char::is_numeric);
    has_digits && (others == 1 || others == 0 && unsigned != text)
        || has_digits && (unsigned.contains(['^', '*', '×', '<']) || !unsigned.is_ascii())
        || text.split_once("..").is_some_and(|(low, high)| is_number(low) && is_number(high))
        || text.split_once('=').is_some_and(|(name, value)| !name.is_empty() && is_number(value))
}
