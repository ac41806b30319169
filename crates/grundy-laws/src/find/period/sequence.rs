//! The period of a sequence with no blanks, by the Z algorithm on its differences, read backwards.

use grundy_core::{Budget, Result};

use crate::period::{Cycle, Period};

/// Fewer repeated values than this are no evidence.
const LEAST_REPEATED: usize = 4;
const CHECK_EVERY: usize = 1 << 16;

/// The period with the least preperiod plus period, of those where a whole lap, and a quarter of
/// `values`, repeat what came before.
pub(super) fn find(
    values: &[u32],
    low: i64,
    may_rise: bool,
    budget: &Budget,
) -> Result<Option<Period>> {
    let count = values.len();
    if count < 2 || count > u32::MAX as usize {
        return Ok(None);
    }
    let last = count - 1;
    let step = |back: usize| i64::from(values[last - back]) - i64::from(values[last - back - 1]);
    // For each lag, how many of the last differences equal the one that far before.
    let mut matches: Vec<u32> = Vec::new();
    budget.reserve(&mut matches, count / 2 + 1)?;
    matches.push(0);
    let (mut from, mut upto) = (0, 0);
    let mut best = None;
    let mut to_beat = (count / 4).max(LEAST_REPEATED) - 1;
    for lag in 1..=count / 2 {
        if count - lag <= to_beat {
            break;
        }
        if lag % CHECK_EVERY == 0 {
            budget.check()?;
        }
        let mut matched =
            if lag < upto { (upto - lag).min(matches[lag - from] as usize) } else { 0 };
        while lag + matched < last && step(matched) == step(lag + matched) {
            matched += 1;
        }
        if lag + matched > upto {
            (from, upto) = (lag, lag + matched);
        }
        matches.push(matched as u32);
        let repeated = matched + 1;
        if repeated > to_beat && repeated >= lag {
            let saltus = values[last].checked_sub(values[last - lag]);
            if let Some(saltus) = saltus.filter(|&saltus| may_rise || saltus == 0) {
                let margin = count - lag - repeated;
                best = Some(Cycle { low, margin, length: lag, saltus: vec![saltus] });
                to_beat = repeated;
            }
        }
    }
    drop(matches);
    let Some(cycle) = best else { return Ok(None) };
    let table = &values[..cycle.extent()];
    budget.afford(size_of_val(table))?;
    Ok(Period::new(vec![cycle], table.into()))
}
