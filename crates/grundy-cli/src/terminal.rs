//! Standard error, which messages share with the progress bar; and when to use colour.
//!
//! A message may quote the user, so its control characters are escaped here.

use std::env::var_os;
use std::io::{IsTerminal, Write, stderr};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use console::Term;
use grundy::Progress;
use grundy_io::printable;
use indicatif::{ProgressBar, ProgressStyle};

/// The colour of a table's zeros.
pub(crate) const ZERO: &str = "\x1b[1;30;43m";
pub(crate) const RESET: &str = "\x1b[0m";

const COUNTED: &str = "{elapsed:>4} {wide_bar} {human_pos} of {human_len} positions";
const OPEN_ENDED: &str = "{elapsed:>4} {spinner} {human_pos} positions";
const GAMES: &str = "{elapsed:>4} {wide_bar} {human_pos} of {human_len} games";

enum Bar {
    NotYet,
    Shown(ProgressBar),
    /// The terminal is in use for input or results.
    Paused,
}

static BAR: Mutex<Bar> = Mutex::new(Bar::NotYet);

/// A survey's finished games and all its games, which the bar shows in place of positions.
static SURVEYED: Mutex<Option<(u64, u64)>> = Mutex::new(None);

pub(crate) fn count_games(done: usize, total: usize) {
    *SURVEYED.lock().unwrap_or_else(PoisonError::into_inner) = Some((done as u64, total as u64));
}

fn bar() -> MutexGuard<'static, Bar> {
    BAR.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn has_colour(stream: &Term) -> bool {
    // A console of Windows shows colours only once it has been asked.
    (if cfg!(windows) { stream.features().colors_supported() } else { stream.is_term() })
        && var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && var_os("TERM").is_none_or(|term| term != "dumb")
}

/// Writes `label: text`.
pub(crate) fn say(label: &str, text: &str) {
    let colour = match label {
        "error" => "\x1b[1;91m",
        "warning" => "\x1b[1;33m",
        _ => "\x1b[1;96m",
    };
    let (on, off) = if has_colour(&Term::stderr()) { (colour, RESET) } else { ("", "") };
    write_line(&format!("{on}{label}{off}: {}", printable(text)));
}

pub(crate) fn show_error(error: &grundy::Error) {
    let plain = error.to_string();
    let shown = printable(&plain);
    if has_colour(&Term::stderr()) && shown == plain {
        write_line(&error.to_ansi());
    } else {
        write_line(&shown);
    }
}

/// Escapes all control characters but those of a table's colours.
pub(crate) fn printable_but_colours(text: &str) -> String {
    let restore = |shown: String, colour| shown.replace(&*printable(colour), colour);
    [ZERO, RESET].into_iter().fold(printable(text).into_owned(), restore)
}

fn write_line(line: &str) {
    // There is nowhere left to report a failure to write here.
    let write = || drop(writeln!(stderr(), "{line}"));
    let shown = match &*bar() {
        Bar::Shown(shown) => Some(shown.clone()),
        _ => None,
    };
    shown.map_or_else(write, |shown| shown.suspend(write));
}

/// Draws the bar, if standard error is a terminal.
pub(crate) fn show_progress(progress: Progress, elapsed: Duration) {
    let mut bar = bar();
    if matches!(*bar, Bar::NotYet) && stderr().is_terminal() {
        *bar = Bar::Shown(ProgressBar::no_length().with_elapsed(elapsed));
    }
    let Bar::Shown(bar) = &*bar else { return };
    let surveyed = *SURVEYED.lock().unwrap_or_else(PoisonError::into_inner);
    let (template, done, total) = match (surveyed, progress.total) {
        (Some((done, total)), _) => (GAMES, done, total),
        (None, Some(total)) => (COUNTED, progress.done, total),
        (None, None) => (OPEN_ENDED, progress.done, 0),
    };
    bar.set_style(ProgressStyle::with_template(template).expect("the templates are well formed"));
    bar.update(|state| {
        state.set_len(total);
        state.set_pos(done);
    });
}

/// Takes the bar off the screen until [`resume_progress`].
pub(crate) fn pause_progress() {
    if let Bar::Shown(bar) = std::mem::replace(&mut *bar(), Bar::Paused) {
        bar.finish_and_clear();
    }
}

pub(crate) fn resume_progress() {
    let mut bar = bar();
    if matches!(*bar, Bar::Paused) {
        *bar = Bar::NotYet;
    }
}
