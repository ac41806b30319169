//! Errors, and how they read.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use grundy_core::{Budget, Fault, Limit, Place, Whereabouts, Work};
use grundy_io::printable;

use crate::Conjecture;

const REACHED: &str = "play had reached the position";

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Why there is no answer.
///
/// `Display` gives the whole report: the cause, the marked place, and what to write instead.
///
/// ```
/// use grundy::{ErrorKind, Position};
///
/// let error = "(3,5".parse::<Position>().unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Input);
/// assert_eq!(error.message(), "this `(` is never closed");
/// ```
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    report: Box<Fault>,
    conjecture: Option<Box<Conjecture>>,
    /// An allowance ran out, which the planner deals with. This is the least that the next step needs.
    pub(crate) needs: Option<Work>,
}

/// What sort of [`Error`] it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A word, position, range, setting or graph is wrong, or a file cannot be read.
    Input,
    /// The game's rules are wrong.
    Rules,
    /// The time ran out.
    Time,
    /// The memory ran out, or would have.
    Memory,
    /// The question is past a fixed bound of the solver.
    Reach,
    /// Only an unproved law reaches so far. [`Error::conjecture`] is what it predicts.
    Unsettled,
    /// The work was cancelled.
    Cancelled,
}

impl ErrorKind {
    /// Whether the input may be right, and the work merely could not be finished.
    pub fn is_limit(self) -> bool {
        !matches!(self, ErrorKind::Input | ErrorKind::Rules)
    }
}

impl Error {
    /// What sort of error it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The cause alone, without its place or help.
    pub fn message(&self) -> &str {
        &self.report.message
    }

    /// The file in which the fault lies, and the bytes to blame, counted with no BOM and no CR.
    #[doc(hidden)]
    pub fn place(&self) -> Option<(&str, Range<usize>)> {
        let place = self.report.place.as_ref().filter(|place| !place.file.is_empty())?;
        Some((&place.file, place.span.clone()))
    }

    /// What an unproved law predicts, if the kind is [`ErrorKind::Unsettled`].
    pub fn conjecture(&self) -> Option<&Conjecture> {
        self.conjecture.as_deref()
    }

    /// The whole report, with ANSI colours for a terminal.
    pub fn to_ansi(&self) -> String {
        self.render(&Renderer::styled())
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let report = Box::new(Fault { message: message.into(), ..Fault::default() });
        Error { kind, report, conjecture: None, needs: None }
    }

    pub(crate) fn unsettled(conjecture: Conjecture) -> Self {
        let cause = format!("not settled: an unproved law predicts {}", conjecture.gist());
        let error = Error::new(ErrorKind::Unsettled, cause)
            .note(conjecture.to_string())
            .help("take that as the answer with `--unproved`");
        Error { conjecture: Some(Box::new(conjecture)), ..error }
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Error::new(ErrorKind::Input, message)
    }

    /// An error of the inner crates. If it is a fault, it is one of the kind `blame`.
    pub(crate) fn inner(error: grundy_core::Error, blame: ErrorKind) -> Self {
        match error {
            grundy_core::Error::Fault(report) => {
                Error { kind: blame, report, conjecture: None, needs: None }
            }
            grundy_core::Error::Limit(Limit::Time) => Error::new(ErrorKind::Time, "out of time")
                .help("allow more with `--time`, or look for a loop or a descent with no end"),
            grundy_core::Error::Limit(Limit::Memory) => {
                Error::new(ErrorKind::Memory, "out of memory")
                    .help("allow more with `--memory`, ask for less, or look for play with no end")
            }
            grundy_core::Error::Limit(Limit::Interrupted) => {
                Error::new(ErrorKind::Cancelled, "interrupted")
            }
            grundy_core::Error::Limit(Limit::Work(work)) => Error {
                needs: Some(work),
                ..Error::new(ErrorKind::Reach, "this takes too much work")
            },
            grundy_core::Error::Limit(Limit::Reach(text)) => Error::new(ErrorKind::Reach, text),
        }
    }

    /// An error of the inner crates that arose while they ran a game's rules.
    pub(crate) fn into_inner(self) -> grundy_core::Error {
        match self.kind {
            _ if let Some(work) = self.needs => Limit::Work(work).into(),
            ErrorKind::Input | ErrorKind::Rules => self.into_fault(),
            ErrorKind::Time => Limit::Time.into(),
            ErrorKind::Memory => Limit::Memory.into(),
            ErrorKind::Reach | ErrorKind::Unsettled => Limit::Reach(self.report.message).into(),
            ErrorKind::Cancelled => Limit::Interrupted.into(),
        }
    }

    /// With all its notes, whatever its kind.
    pub(crate) fn into_fault(self) -> grundy_core::Error {
        grundy_core::Error::Fault(self.report)
    }

    pub(crate) fn from_rules(error: grundy_core::Error) -> Self {
        Error::inner(error, ErrorKind::Rules)
    }

    /// Names the line and the position that were at work, if time or memory ran out.
    pub(crate) fn located(mut self, budget: &Budget) -> Self {
        if matches!(self.kind, ErrorKind::Time | ErrorKind::Memory) && !self.is_located() {
            let Whereabouts { line, position } = budget.take_whereabouts();
            self.report.label = line.as_ref().map(|_| "this was running".into());
            self.report.place = line;
            self.report.notes.extend(position.map(|it| format!("{REACHED} {it}")));
        }
        self
    }

    pub(crate) fn is_located(&self) -> bool {
        self.report.place.is_some() || self.report.notes.iter().any(|it| it.starts_with(REACHED))
    }

    /// Takes the place, notes and help of an error that tells more.
    pub(crate) fn explained_by(mut self, cause: Error) -> Self {
        let message = std::mem::take(&mut self.report.message);
        let own = std::mem::replace(&mut self.report, cause.report);
        let cause = std::mem::replace(&mut self.report.message, message);
        self.report.notes.insert(0, cause);
        self.report.notes.extend(own.help.map(|help| format!("failing that, {help}")));
        self
    }

    /// Marks `span` in the text of a file.
    pub(crate) fn in_file(mut self, file: &str, text: &str, span: Range<usize>) -> Self {
        self.report.place = Some(Place { file: file.into(), text: text.into(), span });
        self
    }

    /// Marks `span` in a word, which is a text with no file name.
    pub(crate) fn in_word(self, word: &str, span: Range<usize>) -> Self {
        self.in_file("", word, span)
    }

    /// Moves the mark from a word to the text of a file, where that word begins at `offset`.
    pub(crate) fn moved(self, file: &str, text: &str, offset: usize) -> Self {
        let span = self.report.place.as_ref().map_or(0..0, |place| place.span.clone());
        self.in_file(file, text, offset + span.start..offset + span.end)
    }

    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.report.notes.push(note.into());
        self
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.report.help = Some(help.into());
        self
    }

    /// The user's text is made printable first, since the renderer's own colours must stay.
    fn render(&self, renderer: &Renderer) -> String {
        let mut report = Fault::clone(&self.report);
        let Fault { message, label, help, notes, place } = &mut report;
        for text in notes.iter_mut().chain(label).chain(help).chain([message]) {
            *text = printable(text).into();
        }
        place.iter_mut().for_each(|place| place.file = printable(&place.file).into());
        // In marked text it shows the control characters as signs, but for those past ASCII.
        let is_unsafe = |letter: char| letter.is_control() && !letter.is_ascii();
        Self::lay_out(&report, renderer).replace(is_unsafe, "\u{fffd}")
    }

    fn lay_out(report: &Fault, renderer: &Renderer) -> String {
        let mut cause = Group::with_title(Level::ERROR.primary_title(&report.message));
        if let Some(Place { file, text, span }) = &report.place {
            let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
            let mark = AnnotationKind::Primary.span(span).label(report.label.as_deref());
            let path = Some(&**file).filter(|file| !file.is_empty());
            let snippet = Snippet::source(&**text).path(path).line_numbering(path.is_some());
            cause = cause.element(snippet.annotation(mark));
        }
        let notes = report.notes.iter().map(|note| Level::NOTE.message(note));
        let cause = cause.elements(notes);
        let help = report.help.as_ref().map(|h| Group::with_title(Level::HELP.primary_title(h)));
        match help {
            // Rendered together, two bare titles would have an empty margin between them.
            Some(help) if report.place.is_none() => {
                format!("{}\n{}", renderer.render(&[cause]), renderer.render(&[help]))
            }
            help => renderer.render(&[cause].into_iter().chain(help).collect::<Vec<_>>()),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

/// The report again, since `unwrap` and a failing `main` show this form.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}\n{self}", self.kind)
    }
}

impl std::error::Error for Error {}

/// "1 range", "2 ranges".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
