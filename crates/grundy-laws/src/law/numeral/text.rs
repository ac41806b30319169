//! A law of digits, in words.

use itertools::Itertools;

use super::{Numeral, Pattern};

/// So many places are shown, and at least two that the recurrence gives.
const PLACES_SHOWN: usize = 5;

impl Numeral {
    pub fn text(&self, names: &[&str]) -> String {
        let (places, heap) = (self.places_text(), |name: &str| sum(name, self.offset));
        let system = format!("where numbers are written greedily in the places {places}");
        match self.pattern {
            Pattern::Shifts => {
                let x =
                    ["x", "y", "z", "w"].into_iter().find(|x| !names.contains(x)).unwrap_or("v");
                let shifted = |times| "shift(".repeat(times) + x + &")".repeat(times);
                let count = match names.len() {
                    2 => "an even number of".into(),
                    heaps => format!("0, {heaps}, {}, ...", 2 * heaps),
                };
                format!(
                    "P exactly when {{{}}} == {{{}}} for some {x} that is 0 or ends in {count} zeros, \
                     {system} and shift appends a 0",
                    names.iter().map(|name| heap(name)).join(", "),
                    (0..names.len()).map(shifted).join(", "),
                )
            }
            Pattern::Least { heap: n, .. } if self.pattern == Pattern::place(n, self.offset) => {
                format!("P exactly when {} is 0 or one of {places}", heap(names[n]))
            }
            Pattern::Least { heap: n, limit, times: [p, q], plus, needs_limit } => {
                let (open, close) = if needs_limit {
                    (format!("{} > 0 and (", names[limit]), ")")
                } else {
                    Default::default()
                };
                let (n, limit) = (heap(names[n]), sum(&product(p, names[limit]), plus));
                let least = product(q, &format!("least_place({n})"));
                format!(
                    "P exactly when {open}{n} == 0 or {limit} < {least}{close}, \
                     {system} and least_place is the last whose digit is not 0"
                )
            }
        }
    }

    pub(crate) fn places_text(&self) -> String {
        let shown = PLACES_SHOWN.max(self.places.first().len() + 2);
        let recurrence = self.places.recurrence(|back| format!("u[i - {back}]"));
        format!("{}, ... (u[i] = {recurrence})", self.places.small().iter().take(shown).join(", "))
    }
}

pub(crate) fn sum(term: &str, plus: i64) -> String {
    match plus {
        0 => term.into(),
        1.. => format!("{term} + {plus}"),
        _ => format!("{term} - {}", plus.unsigned_abs()),
    }
}

pub(crate) fn product(times: i64, term: &str) -> String {
    if times == 1 { term.into() } else { format!("{times} * {term}") }
}
