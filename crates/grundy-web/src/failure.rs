//! Why a question has no answer.

use grundy::{Error, ErrorKind};
use serde_json::{Value, json};

use crate::question::{Question, RULE_FILE, Source};

pub(crate) type Result<T> = std::result::Result<T, Failure>;

pub(crate) enum Failure {
    Solver(Error),
    /// A cause, and what to do instead.
    Usage(String, &'static str),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Failure::Solver(error)
    }
}

impl Failure {
    pub(crate) fn json(&self, question: &Question) -> Value {
        let (kind, message, text, span) = match self {
            Failure::Usage(cause, help) => {
                ("input", &**cause, format!("error: {cause}\nhelp: {help}"), None)
            }
            Failure::Solver(error) => {
                let kind = match error.kind() {
                    ErrorKind::Input => "input",
                    ErrorKind::Rules => "rules",
                    _ => "limit",
                };
                (kind, error.message(), error.to_string(), span(error, question))
            }
        };
        json!({ "kind": kind, "message": message, "text": text, "span": span })
    }
}

/// The place in the editor, which counts UTF-16 units.
fn span(error: &Error, question: &Question) -> Option<Value> {
    let Source::Rules(text) = &question.subject.as_ref()?.game.source else { return None };
    let (_, bytes) = error.place().filter(|&(file, _)| file == RULE_FILE)?;
    let mark = text.len() - text.trim_start_matches('\u{feff}').len();
    let units = |end| text[..text.floor_char_boundary(mark + end)].encode_utf16().count();
    Some(json!({ "from": units(bytes.start), "to": units(bytes.end) }))
}
