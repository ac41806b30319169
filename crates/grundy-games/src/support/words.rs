//! Phrases for moves and explanations.

use std::fmt::Display;

use num_bigint::BigUint;

/// The most items that a list shows.
const SHOWN: usize = 24;

/// "take 3 from the heap of 7, leaving 4".
pub(crate) fn take(from: &BigUint, to: &BigUint) -> String {
    format!("take {} from the heap of {from}, leaving {to}", from - to)
}

/// "split the heap of 7 into 3 and 4".
pub(crate) fn split(from: &BigUint, to: &[BigUint]) -> String {
    format!("split the heap of {from} into {}", list(to, " and "))
}

/// The items between separators, cut short if they are many.
pub(crate) fn list(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    let mut texts: Vec<_> = items.into_iter().take(SHOWN + 1).map(|i| i.to_string()).collect();
    match texts.len() {
        0 => return "none".into(),
        1..=SHOWN => {}
        _ => texts[SHOWN] = "...".into(),
    }
    texts.join(separator)
}

pub(crate) fn wins_or_loses(wins: bool) -> &'static str {
    if wins { "the player to move wins" } else { "the player to move loses" }
}
