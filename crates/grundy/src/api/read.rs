//! Questions that begin by reading the user's text.

use std::io::Read;

use super::Solver;
use crate::game::Trial;
use crate::input::Document;
use crate::input::positions::{self, Asked};
use crate::questions::law::{saved, values};
use crate::questions::quotient;
use crate::{Error, Game, Law, LawReport, Layout, Position, Result};

const MAX_POSITION_LIST_BYTES: u64 = 256 << 20;
const MAX_LAW_BYTES: u64 = 1 << 30;
/// What each value of a saved law takes while its JSON is parsed.
const JSON_VALUE_BYTES: usize = 192;

impl Solver {
    /// As [`Game::parse_sum`], within this solver's limits.
    ///
    /// # Errors
    ///
    /// As [`Game::parse_sum`], or a limit is reached while a file is read.
    pub fn parse_sum(&mut self, game: &Game, word: &str) -> Result<Vec<Position>> {
        game.read_sum(word, &self.revived().budget)
    }

    /// Reads a word or a row such as `3 5` on each line, each a question of its own. Blank lines,
    /// and comments and headers that cannot be positions, are skipped.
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
        self.read_lines(game, name, input, Asked::Each)
    }

    /// As [`Solver::read_sums`], where the lines are the terms of one sum.
    ///
    /// # Errors
    ///
    /// As [`Solver::read_sums`], or the first line could be a count of the others.
    pub fn read_terms(
        &mut self,
        game: &Game,
        name: &str,
        input: impl Read,
    ) -> Result<Vec<Vec<Position>>> {
        self.read_lines(game, name, input, Asked::Sum)
    }

    fn read_lines(
        &mut self,
        game: &Game,
        name: &str,
        input: impl Read,
        asked: Asked,
    ) -> Result<Vec<Vec<Position>>> {
        let budget = &self.revived().budget;
        let document = Document::read(name, input, MAX_POSITION_LIST_BYTES, budget)?;
        positions::read(&document, &mut Trial::new(game, budget), asked, budget)
    }

    /// Looks for the law of a table that has no rules: a list of numbers, a grid, or an OEIS
    /// b-file. Errors call the input `name`.
    ///
    /// # Errors
    ///
    /// The input is no such table, is over 64 MiB, or fits more than one [`Layout`]; or a limit is
    /// reached.
    pub fn law_of_values(&mut self, name: &str, input: impl Read) -> Result<LawReport> {
        values::in_values(name, input, None, self.revived())
    }

    /// As [`Solver::law_of_values`], for a table of a known layout.
    ///
    /// # Errors
    ///
    /// The input is no table of that layout, or is over 64 MiB; or a limit is reached.
    pub fn law_of_values_as(
        &mut self,
        layout: Layout,
        name: &str,
        input: impl Read,
    ) -> Result<LawReport> {
        values::in_values(name, input, Some(layout), self.revived())
    }

    /// Reads what [`Law::saved`] wrote, and proves or probes it again. This solver then answers
    /// from it where it would have looked for a law. Errors call the input `name`.
    ///
    /// # Errors
    ///
    /// The input is damaged, or is the law of other rules, constants or convention.
    pub fn load_law(&mut self, game: &Game, name: &str, input: impl Read) -> Result<Law> {
        let context = self.revived();
        let Document { text, .. } = Document::read(name, input, MAX_LAW_BYTES, &context.budget)?;
        let values = text.matches([',', '[', '{']).count();
        context
            .budget
            .afford(3 * text.len() + values * JSON_VALUE_BYTES)
            .map_err(Error::from_rules)?;
        saved::load(game, name, &text, context)
    }

    /// Reads what [`Quotient::saved`](crate::Quotient::saved) wrote, and proves it again. This
    /// solver then goes on from it, for misère sums of that game. Errors call the input `name`.
    ///
    /// # Errors
    ///
    /// The input is damaged, or is the quotient of other rules.
    pub fn load_quotient(&mut self, game: &Game, name: &str, input: impl Read) -> Result<()> {
        quotient::saved::load(game, name, input, self.revived())
    }
}
