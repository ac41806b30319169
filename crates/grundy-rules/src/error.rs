//! Errors as the inner loops pass them: one pointer wide, and placed on the way out.

use std::sync::Arc;

use grundy_core::{Error, Fault, Limit, Place};

use crate::tree::{Program, Span};

pub(crate) type Run<T> = Result<T, VmError>;

#[derive(Debug)]
pub(crate) struct VmError(Box<Error>);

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

    pub(crate) fn edit(mut self, change: impl FnOnce(&mut Fault)) -> Self {
        if let Error::Fault(fault) = &mut *self.0 {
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

    /// Places the fault, unless it has a place already.
    pub(crate) fn place(self, file: &Arc<str>, text: &Arc<str>, span: Span) -> Self {
        let span = span.start as usize..span.end as usize;
        self.edit(|fault| {
            fault.place.get_or_insert_with(|| Place {
                file: file.clone(),
                text: text.clone(),
                span,
            });
        })
    }

    pub(crate) fn at(self, program: &Program, span: Span) -> Self {
        self.place(&program.file, &program.text, span)
    }
}

impl From<Error> for VmError {
    #[cold]
    fn from(error: Error) -> Self {
        Self(Box::new(error))
    }
}

impl From<VmError> for Error {
    fn from(error: VmError) -> Self {
        *error.0
    }
}

/// Runs one level of a recursion over the user's code or data, on a further stack if need be.
#[inline]
pub(crate) fn deep<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 4 << 20, work)
}
