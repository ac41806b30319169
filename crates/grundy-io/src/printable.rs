//! Text that a terminal shows, and does not obey.

use std::borrow::Cow;
use std::fmt::Write;

/// `text` with each control character as an escape such as `\u001b`, which means the same in a JSON
/// or Python string. Tabs and the ends of lines stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    // With no early exit this is vectorised, and nearly all text ends here.
    let is_plain = |byte| matches!(byte, b' '..=b'~' | b'\n');
    if text.bytes().fold(true, |all, byte| all & is_plain(byte)) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        if steers(letter) && !text[at..].starts_with("\r\n") {
            let _ = write!(shown, "\\u{:04x}", u32::from(letter));
        } else {
            shown.push(letter);
        }
    }
    shown.into()
}

fn steers(letter: char) -> bool {
    let sets_direction = matches!(
        letter,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    );
    sets_direction || letter.is_control() && !matches!(letter, '\n' | '\t')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_steers_a_terminal_is_escaped() {
        assert_eq!(printable("\x1b[2J\r\x7f\u{9b}\u{202e}"), r"\u001b[2J\u000d\u007f\u009b\u202e");
        assert_eq!(printable("misère\t石\r\n\\"), "misère\t石\r\n\\");
    }
}
