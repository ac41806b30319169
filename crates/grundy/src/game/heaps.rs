//! Octal and hexadecimal codes, and subtraction sets.

use grundy_core::{Budget, Heaps, Rules};
use grundy_model::model::Model;

use super::Source;
use crate::input::words::{narrowed, read_integer};
use crate::types::Definition;
use crate::types::signature::{Hint, Signature};
use crate::{Error, ErrorKind, Result};

pub(super) struct HeapGame {
    moves: HeapMoves,
    signature: Signature,
}

enum HeapMoves {
    Code(String),
    Subtraction(Vec<u64>),
}

impl HeapGame {
    /// `None` if the word is not meant as a code or a subtraction set.
    pub(super) fn read(word: &str, budget: &Budget) -> Option<Result<Self>> {
        let word = &*narrowed(word);
        let moves = if word.starts_with("sub:") {
            takes(word).map(HeapMoves::Subtraction)
        } else if word.starts_with(|c: char| c == '.' || c.is_ascii_digit()) {
            Ok(HeapMoves::Code(word.into()))
        } else {
            return None;
        };
        Some(moves.and_then(|moves| {
            let game = HeapGame { moves, signature: Signature::single("n", Hint::Any) };
            game.instantiate(true, budget).map(|_| game)
        }))
    }
}

fn takes(word: &str) -> Result<Vec<u64>> {
    let list = &word["sub:".len()..];
    let inner = ["{}", "()", "[]"]
        .iter()
        .find_map(|ends| list.strip_prefix(&ends[..1])?.strip_suffix(&ends[1..]));
    let mut at = "sub:".len() + usize::from(inner.is_some());
    let take = |text: &str| {
        let span = at..at + text.len();
        at = span.end + 1;
        let take = read_integer(word, span.clone())
            .map_err(|error| error.help("list how many a move may take, as in `sub:1,3,4`"))?;
        let take = i64::try_from(take).ok().filter(|&take| take > 0).map(i64::unsigned_abs);
        take.ok_or_else(|| Error::input("a move must take from 1 to 2^63-1").in_word(word, span))
    };
    let list = inner.unwrap_or(list);
    list.strip_suffix(',').unwrap_or(list).split(',').map(take).collect()
}

impl Source for HeapGame {
    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn definition(&self) -> Option<Definition> {
        let rules = match &self.moves {
            HeapMoves::Code(code) => format!("code\n{code}"),
            HeapMoves::Subtraction(takes) => takes
                .iter()
                .fold("sub".into(), |text: String, take| text + "\n" + &take.to_string()),
        };
        Some(Definition::new(rules, str::to_owned))
    }

    fn instantiate(&self, _plain: bool, budget: &Budget) -> Result<Box<dyn Rules>> {
        let heaps = match &self.moves {
            HeapMoves::Code(code) => Heaps::code(code, budget.clone()),
            HeapMoves::Subtraction(takes) => Heaps::subtraction(takes, budget.clone()),
        };
        Ok(Box::new(heaps.map_err(|error| Error::inner(error, ErrorKind::Input))?))
    }

    fn model(&self, _: Option<usize>, _: &Budget) -> std::result::Result<Model, String> {
        Ok(match &self.moves {
            HeapMoves::Code(code) => {
                let digits =
                    code.chars().filter_map(|letter| letter.to_digit(16)).map(|digit| digit as u8);
                Model::of_code(
                    &code
                        .starts_with('.')
                        .then_some(0)
                        .into_iter()
                        .chain(digits)
                        .collect::<Vec<_>>(),
                )
            }
            HeapMoves::Subtraction(takes) => Model::of_subtraction(
                &takes.iter().map(|take| take.cast_signed()).collect::<Vec<_>>(),
            ),
        })
    }

    fn validity(&self) -> &'static str {
        "a position is the size of one heap: an integer from 0"
    }
}
