//! A quotient in words.

use std::fmt;

use super::Quotient;
use crate::Status;

const WIDTH: usize = 100;

/// Writes a title and a list, in lines of about [`WIDTH`].
fn list(
    f: &mut fmt::Formatter<'_>,
    title: &str,
    items: impl IntoIterator<Item = String>,
) -> fmt::Result {
    let mut column = 0;
    for item in items {
        let gap = match column {
            0 => format!("\n{title}: "),
            _ if column + item.len() + 3 > WIDTH => ",\n  ".into(),
            _ => ", ".into(),
        };
        column = item.len() + gap.rsplit_once('\n').map_or(column + gap.len(), |(_, it)| it.len());
        write!(f, "{gap}{item}")?;
    }
    Ok(())
}

impl Quotient {
    /// Of what it holds, and how sure that is.
    pub(super) fn standing(&self) -> String {
        let period = self.0.cycle.map(|cycle| {
            format!("from heap {} on, the images have period {}", cycle.start, cycle.length)
        });
        let last = self.images().last().map(|(last, _)| format!(", up to {}", last.0.brief()));
        let last = last.unwrap_or_default();
        let place = self
            .0
            .obstacle
            .as_ref()
            .map(|part| format!(" at {}", part.0.brief()))
            .unwrap_or_default();
        match (self.0.theorem, period, self.status()) {
            (Some(theorem), Some(period), _) => {
                format!("Proved for every sum of heaps: {period}, by {theorem}.")
            }
            (_, Some(period), _) => {
                format!(
                    "Proved for sums of the heaps so far{last}. It is a conjecture that {period}."
                )
            }
            (.., Status::Partial) => {
                format!(
                    "A limit was met{place}. It is proved for sums of the positions so far{last}, and may grow."
                )
            }
            _ => "Proved for all sums of the positions asked.".into(),
        }
    }
}

impl fmt::Display for Quotient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (order, lost) = (self.order(), self.p_portion());
        let (count, standing) = (lost.len(), self.standing());
        write!(f, "The misère quotient has order {order}, and its P portion {count}.\n{standing}")?;
        list(f, "Generators", self.generators().iter().cloned())?;
        list(f, "Relations", self.relations().iter().map(|(a, b)| format!("{a} = {b}")))?;
        list(f, "P portion", lost.into_iter().map(String::from))?;
        list(f, "Images", self.images().map(|(position, image)| format!("{position}: {image}")))?;
        list(
            f,
            "The order grew",
            self.growth().map(|(part, order)| format!("to {order} at {part}")),
        )
    }
}
