//! A table, or its summary, as text for people and as JSON, CSV or a b-file for programs.
//!
//! A table may fill most of memory, so it is written cell by cell and never copied. The time is
//! linear in the cells.

mod data;
mod grid;
pub mod summary;

use grundy::{Outcome, Range, Table};

pub use self::data::{first_gap, write_bfile, write_csv, write_json};
pub use self::grid::write_text;

/// How many values each range has.
fn shape(table: &Table) -> Vec<u64> {
    let count = |range: &Range| range.count().expect("the ranges of a table were counted");
    table.ranges().iter().map(count).collect()
}

/// Spells cells without allocating.
#[derive(Default)]
struct Speller {
    small: itoa::Buffer,
    large: String,
}

impl Speller {
    /// The cell's nimber, or else its outcome's letter; `None` if it is not valid.
    #[inline(always)]
    fn cell(&mut self, table: &Table, cell: u64) -> Option<&str> {
        if !table.has_nimbers() {
            return Some(match table.outcome(cell)? {
                Outcome::FirstWins => "N",
                Outcome::SecondWins => "P",
                Outcome::Draw => "D",
            });
        }
        let nimber = table.nimber(cell)?;
        Some(match nimber.to_u64() {
            Some(value) => self.small.format(value),
            None => {
                self.large = nimber.to_string();
                &self.large
            }
        })
    }
}
