//! Errors as the inner loops pass them: one pointer wide, and placed on the way out.

use std::sync::Arc;

use grundy_core::{Budget, Error, Fault, Limit, Place};

use crate::tree::{Program, Span};

pub(crate) type Run<T> = Result<T, VmError>;

#[derive(Clone, Debug)]
pub(crate) struct VmError(Box<Inner>);

#[derive(Clone, Debug)]
struct Inner {
    error: Error,
    cause: Cause,
    /// Where a limit was reached. A fault holds its own place.
    stopped_at: Option<Place>,
}

/// What CPython would do where the interpreter fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// It would probably fail too.
    Unknown,
    /// It would raise the exception of this name, which `try` can catch.
    Raised(Arc<str>),
    /// It would go on, as the code is only outside the subset.
    Refused,
    /// It would change this variable of the module, or what that holds.
    Frozen(Arc<str>),
    /// Whatever it would do, the rules define no one game.
    Unsound,
}

/// A fault with a formatted message and no place yet.
macro_rules! fault {
    ($($message:tt)*) => { $crate::error::VmError::new(format_args!($($message)*)) };
}
pub(crate) use fault;

impl VmError {
    #[cold]
    pub(crate) fn new(message: impl ToString) -> Self {
        Error::Fault(Box::new(Fault { message: message.to_string(), ..Fault::default() })).into()
    }

    #[cold]
    pub(crate) fn reach(bound: impl Into<String>) -> Self {
        Error::Limit(Limit::Reach(bound.into())).into()
    }

    pub(crate) fn cause(&self) -> &Cause {
        &self.0.cause
    }

    pub(crate) fn because(mut self, cause: Cause) -> Self {
        self.0.cause = cause;
        self
    }

    /// Says which exception CPython raises here.
    pub(crate) fn raising(self, exception: &str) -> Self {
        self.because(Cause::Raised(exception.into()))
    }

    /// Marks code that is outside the subset, and offers the way to run it all the same.
    pub(crate) fn refused(self) -> Self {
        const OFFER: &str = "add `--python` to run the file in your own Python";
        self.because(Cause::Refused).edit(|fault| {
            fault.help = Some(match fault.help.take() {
                Some(help) if help.contains(OFFER) => help,
                Some(help) if help.ends_with('?') => format!("{help} If not, {OFFER}"),
                Some(help) => format!("{OFFER}; or {help}"),
                None => OFFER.into(),
            })
        })
    }

    pub(crate) fn fault(&self) -> Option<&Fault> {
        if let Error::Fault(fault) = &self.0.error { Some(fault) } else { None }
    }

    /// The error as the engines know it. Where time or memory ran out, the budget is told the line.
    pub(crate) fn report(self, budget: &Budget) -> Error {
        let Inner { error, stopped_at, .. } = *self.0;
        stopped_at.into_iter().for_each(|place| budget.note_line(&error, place));
        error
    }

    pub(crate) fn edit(mut self, change: impl FnOnce(&mut Fault)) -> Self {
        if let Error::Fault(fault) = &mut self.0.error {
            change(fault);
        }
        self
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        self.edit(|fault| fault.help = Some(help.into()))
    }

    pub(crate) fn note(self, note: impl Into<String>) -> Self {
        self.edit(|fault| fault.notes.push(note.into()))
    }

    /// Offers the candidate that `name` is most likely a slip for, if any is close.
    pub(crate) fn suggest<'a>(
        self,
        name: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let lower = name.to_lowercase();
        let nearest = candidates
            .into_iter()
            .filter(|other| *other != name)
            .map(|other| (strsim::osa_distance(&lower, &other.to_lowercase()), other))
            .min_by_key(|(distance, _)| *distance);
        match nearest {
            Some((distance, other)) if distance <= (name.chars().count() + 1) / 3 => {
                self.help(format!("did you mean `{other}`?"))
            }
            _ => self,
        }
    }

    /// Places the error, unless it has a place already.
    pub(crate) fn place(mut self, file: &Arc<str>, text: &Arc<str>, span: Span) -> Self {
        let Inner { error, stopped_at, .. } = &mut *self.0;
        let place = match error {
            Error::Fault(fault) => &mut fault.place,
            Error::Limit(Limit::Time | Limit::Memory | Limit::Work(_))
                if span != Span::default() =>
            {
                stopped_at
            }
            Error::Limit(_) => return self,
        };
        let span = span.start as usize..span.end as usize;
        place.get_or_insert_with(|| Place { file: file.clone(), text: text.clone(), span });
        self
    }

    pub(crate) fn at(self, program: &Program, span: Span) -> Self {
        self.place(&program.file, &program.text, span)
    }
}

impl From<Error> for VmError {
    #[cold]
    fn from(error: Error) -> Self {
        Self(Box::new(Inner { error, cause: Cause::Unknown, stopped_at: None }))
    }
}

impl From<VmError> for Error {
    fn from(error: VmError) -> Self {
        error.0.error
    }
}

/// Runs one level of a recursion over the user's code or data, on a further stack if need be.
#[inline]
pub(crate) fn deep<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 4 << 20, work)
}
