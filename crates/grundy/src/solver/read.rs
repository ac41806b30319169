//! Questions that begin by reading the user's text.

use std::io::Read;

use super::Solver;
use crate::{Error, Game, Law, LawReport, Position, Result, text};

const MAX_POSITION_LIST_BYTES: u64 = 256 << 20;

impl Solver {
    /// Reads one word a line, as [`Game::parse_sum`] does. Blank lines are skipped.
    ///
    /// # Errors
    ///
    /// A line is wrong, and the error shows it under `name`; or a limit is reached.
    pub fn read_sums(
        &mut self,
        game: &Game,
        name: &str,
        input: impl Read,
    ) -> Result<Vec<Vec<Position>>> {
        self.revive();
        let text = text::read(name, input, MAX_POSITION_LIST_BYTES)?;
        let mut sums = Vec::new();
        for (offset, line) in text::lines(&text).filter(|(_, line)| !line.trim().is_empty()) {
            self.budget.check().map_err(Error::from_rules)?;
            let indent = line.len() - line.trim_start().len();
            let sum = game.parse_sum(line.trim());
            sums.push(sum.map_err(|error| error.moved(name, &text, offset + indent))?);
        }
        Ok(sums)
    }

    /// Looks for the law of a table that has no rules: a list of numbers, a grid, or an OEIS
    /// b-file. Errors call the input `name`.
    ///
    /// # Errors
    ///
    /// The input is no such table, or is over 64 MiB.
    pub fn law_of_values(&mut self, name: &str, input: impl Read) -> Result<LawReport> {
        crate::laws::in_values(name, input, &self.present_options())
    }

    /// Reads what [`Law::saved`] wrote, and proves or probes it again. This solver then answers
    /// from it where it would have looked for a law. Errors call the input `name`.
    ///
    /// # Errors
    ///
    /// The input is damaged, or is the law of other rules, constants or convention.
    pub fn load_law(&mut self, game: &Game, name: &str, input: impl Read) -> Result<Law> {
        let law = crate::laws::load(game, name, input, &self.present_options())?;
        self.afar.give(game, &law.finding);
        Ok(law)
    }
}
