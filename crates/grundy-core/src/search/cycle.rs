//! Finding that play repeats. Search does not mark the positions on its stack, so a cycle shows
//! as a stack that keeps growing, and is looked for whenever the depth doubles.

use rustc_hash::FxHashMap;

use super::Moves;
use crate::{Fault, Result};

/// How many positions to show at each end of a long cycle.
const SHOWN: usize = 5;

/// Fails if the top position is also lower in the stack, as it soon is once a cycle is entered.
#[cold]
pub(super) fn refuse<F>(frames: &[F], key: fn(&F) -> u64, moves: &dyn Moves) -> Result<()> {
    let Some(cycle) = find(frames, key) else { return Ok(()) };
    let length = cycle.len() - 1;
    let mut steps = Vec::new();
    for (i, frame) in cycle.iter().enumerate() {
        if i < SHOWN || length - i < SHOWN {
            steps.push(moves.describe(key(frame))?);
        } else if i == SHOWN {
            steps.push("...".into());
        }
    }
    let (message, help) = match length {
        1 => (
            format!("position {} has a move to itself", steps[0]),
            "yield what is left after a move, `n - k`, and not the amount `k`; or remove that move",
        ),
        _ => (
            format!("play returns to position {} after {length} moves", steps[0]),
            "remove one of those moves",
        ),
    };
    Err(Fault {
        message,
        notes: vec![format!("the cycle is {}", steps.join(" -> "))],
        help: Some(format!("{help}, or write `LOOPY = True` to make endless play a draw")),
        ..Fault::default()
    }
    .into())
}

/// The first stretch of the stack that starts and ends with the same position.
fn find<F>(frames: &[F], key: fn(&F) -> u64) -> Option<&[F]> {
    let (top, below) = frames.split_last()?;
    let again = below.iter().rposition(|frame| key(frame) == key(top))?;
    // The last lap holds the positions of the cycle, and the stack below shows where it began.
    let mut first: FxHashMap<_, _> =
        frames[again..].iter().map(|frame| (key(frame), None)).collect();
    frames.iter().enumerate().find_map(|(i, frame)| {
        let start = first.get_mut(&key(frame))?.replace(i)?;
        Some(&frames[start..=i])
    })
}
