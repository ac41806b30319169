//! What a user types for one position of a game.

use crate::types::error::counted;
use crate::{Error, Position, PositionKind, Range, Result};

/// How a typed word is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Hint {
    #[default]
    Any,
    /// A string, however much it looks like a number.
    Text,
    /// A tuple or set whose items are [`Hint::Text`].
    Texts,
}

impl Hint {
    /// Refuses a string where strings are wanted, since the rules would take its letters for them.
    pub(crate) fn admit(self, value: Position) -> Result<Position> {
        match self == Hint::Texts && value.kind() == PositionKind::Str {
            true => Err(not_strings(&format!("the one string {}", value.0.brief()))),
            false => Ok(value),
        }
    }
}

pub(crate) fn not_strings(given: &str) -> Error {
    Error::input(format!("this argument is a tuple or set of strings, not {given}"))
        .help("put commas between the strings, as in `HT,TH`; write a tuple of one as `HT,`")
}

#[derive(Clone, Debug)]
pub(crate) struct Argument {
    pub(crate) name: String,
    pub(crate) hint: Hint,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Signature {
    pub(crate) required: Vec<Argument>,
    /// Python's `*heaps`.
    pub(crate) rest: Option<Argument>,
}

impl Signature {
    pub(crate) fn single(name: &str, hint: Hint) -> Self {
        Signature { required: vec![Argument { name: name.into(), hint }], rest: None }
    }

    /// Whether a position is the tuple of the arguments, rather than the only one.
    pub(crate) fn is_spread(&self) -> bool {
        self.required.len() != 1 || self.rest.is_some()
    }

    pub(crate) fn takes(&self, count: usize) -> bool {
        count == self.required.len() || count > self.required.len() && self.rest.is_some()
    }

    pub(crate) fn hint(&self, index: usize) -> Hint {
        self.required.get(index).or(self.rest.as_ref()).map_or(Hint::Any, |argument| argument.hint)
    }

    /// Whether a table's position is the tuple of a value from each range. Under `*heaps`, a lone
    /// range of tuples holds whole positions.
    pub(crate) fn spreads(&self, ranges: &[Range]) -> bool {
        let is_whole = matches!(ranges, [only] if self.rest.is_some() && only.holds_tuples());
        self.is_spread() && !is_whole
    }

    /// What to call a range of a table, where `spreads` is as [`Signature::spreads`] says.
    pub(crate) fn name(&self, index: usize, spreads: bool) -> String {
        match (self.required.get(index), &self.rest) {
            (_, Some(rest)) if !spreads => rest.name.clone(),
            (Some(argument), _) => argument.name.clone(),
            (None, rest) => {
                let name = rest.as_ref().map_or("", |rest| &rest.name);
                format!("{name}[{}]", index - self.required.len())
            }
        }
    }

    /// The arguments' names, with a `*` before one that takes the rest.
    pub(crate) fn names(&self) -> Vec<String> {
        let required = self.required.iter().map(|argument| argument.name.clone());
        required.chain(self.rest.iter().map(|rest| format!("*{}", rest.name))).collect()
    }

    /// "2 arguments (a, b)".
    pub(crate) fn describe(&self) -> String {
        let names = self.names();
        let least = if self.rest.is_some() { "at least " } else { "" };
        format!("{least}{} ({})", counted(self.required.len(), "argument"), names.join(", "))
    }

    /// The position in the form that the rules take, if it has the right number of arguments.
    pub(crate) fn fit(&self, position: Position) -> Result<Position> {
        if position.kind() == PositionKind::None {
            return Err(Error::input("`None` is not a position")
                .help("`None` may stand only inside a tuple or a set"));
        }
        if !self.is_spread() {
            return self.hint(0).admit(position);
        }
        let arguments = match position.kind() {
            PositionKind::Tuple => position.clone(),
            _ => Position::tuple([&position]),
        };
        let count = arguments.items().len();
        if self.takes(count) {
            for (index, argument) in arguments.items().enumerate() {
                self.hint(index).admit(argument)?;
            }
            return Ok(arguments);
        }
        let names: Vec<&str> = self.required.iter().map(|argument| &*argument.name).collect();
        let form = if names.is_empty() { "()".into() } else { names.join(",") };
        let (wanted, got) = (self.describe(), position.0.brief());
        Err(Error::input(format!("the game takes {wanted}, but the position {got} has {count}"))
            .help(format!("write a position as one word, `{form}`; separate words are a sum")))
    }
}
