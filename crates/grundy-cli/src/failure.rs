//! Why a command ends early, and with which status.

use std::io;

use grundy::ErrorKind;

use crate::terminal;

const NEGATIVE: u8 = 1;
pub(crate) const BAD_INPUT: u8 = 2;
const OUT_OF_REACH: u8 = 3;
/// As shells report a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

pub(crate) type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub(crate) enum Failure {
    Solver(grundy::Error),
    /// A cause, and what to type instead.
    Usage(String, String),
    /// What was being written, and why that failed.
    Write(String, io::Error),
    Limit(String),
    /// The answer, which has been given, is no: there is no law, or a claim is false.
    Negative,
    /// What has been given is a conjecture, and no answer.
    Unsettled,
    Interrupted,
}

impl Failure {
    pub(crate) fn usage(cause: impl Into<String>, help: impl Into<String>) -> Self {
        Failure::Usage(cause.into(), help.into())
    }

    pub(crate) fn no_thread(cause: io::Error) -> Self {
        Failure::Limit(format!("cannot start a thread: {cause}"))
    }

    /// Tells the user, and returns the exit status.
    pub(crate) fn report(&self) -> u8 {
        match self {
            Failure::Solver(error) => {
                terminal::show_error(error);
                match error.kind() {
                    ErrorKind::Cancelled => INTERRUPTED,
                    kind if kind.is_limit() => OUT_OF_REACH,
                    _ => BAD_INPUT,
                }
            }
            Failure::Usage(cause, help) => {
                terminal::say("error", cause);
                terminal::say("help", help);
                BAD_INPUT
            }
            // The reader has all that it wants, as with `| head`.
            Failure::Write(_, cause) if cause.kind() == io::ErrorKind::BrokenPipe => 0,
            Failure::Write(target, cause) => {
                terminal::say("error", &format!("cannot write {target}: {cause}"));
                BAD_INPUT
            }
            Failure::Limit(cause) => {
                terminal::say("error", cause);
                OUT_OF_REACH
            }
            Failure::Negative => NEGATIVE,
            Failure::Unsettled => OUT_OF_REACH,
            Failure::Interrupted => {
                terminal::say("error", "interrupted");
                INTERRUPTED
            }
        }
    }
}

impl From<grundy::Error> for Failure {
    fn from(error: grundy::Error) -> Self {
        Failure::Solver(error)
    }
}

impl From<grundy_report::Error> for Failure {
    fn from(error: grundy_report::Error) -> Self {
        match error {
            grundy_report::Error::Solver(error) => Failure::Solver(error),
            grundy_report::Error::Usage(cause, help) => Failure::Usage(cause, help),
            grundy_report::Error::Write(target, cause) => Failure::Write(target, cause),
        }
    }
}
