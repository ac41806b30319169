//! The function that reads a law from digits, put together from the sections of a template.

use itertools::Itertools;

use super::Language::{self, Cpp, Python, Rust};
use super::section;
use crate::Numeral;
use crate::law::numeral::Pattern;
use crate::law::numeral::text::{product, sum};

/// Defines `numeration`, which gives 0 at a P-position and else 1.
pub(super) fn function(law: &Numeral, language: Language) -> String {
    let (template, earlier): (_, fn(usize) -> String) = match language {
        Python => (include_str!("python.txt"), |back| format!("places[-{back}]")),
        Cpp => (include_str!("cpp.txt"), |back| format!("places.end()[-{back}]")),
        Rust => (include_str!("rust.txt"), |back| format!("places[places.len() - {back}]")),
    };
    let argument = |index: usize| match language {
        Python => format!("numbers[{index}]"),
        Cpp => format!("(__int128)numbers[{index}]"),
        Rust => format!("i128::from(numbers[{index}])"),
    };
    let pattern = match law.pattern {
        Pattern::Shifts => section(template, "shifts").replace("OFFSET", &sum("", law.offset)),
        Pattern::Least { heap, limit, times: [p, q], plus, needs_limit } => {
            section(template, "least")
                .replace(
                    "IDLE\n",
                    &if needs_limit {
                        format!("{}\n", section(template, "idle"))
                    } else {
                        String::new()
                    },
                )
                .replace("INDEX", &limit.to_string())
                .replace("HEAP", &sum(&argument(heap), law.offset))
                .replace("LIMIT", &sum(&product(p, &argument(limit)), plus))
                .replace("LEAST", &product(q, "least"))
        }
    };
    let terms = section(template, "terms")
        .replace("PLACES", &law.places_text())
        .replace("FIRST", &law.places.first().iter().join(", "))
        .replace("NEXT", &law.places.recurrence(earlier));
    [terms, pattern].join(if language == Python { "\n\n\n" } else { "\n\n" })
}
