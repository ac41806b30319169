//! What the catalogue holds about a game.

use std::io::Read;

use grundy_core::{Budget, Position, Result};

use crate::Expert;
use crate::input::Input;

/// One game. Its texts are Markdown that also reads well in a terminal.
pub struct Entry {
    pub name: &'static str,
    /// One line.
    pub description: &'static str,
    pub rules: &'static str,
    /// What a user types.
    pub position: &'static str,
    /// The words after `grundy solve NAME`.
    pub example: &'static str,
    pub law: &'static str,
    /// The idea of the law's proof.
    pub proof: &'static str,
    pub rule_file: &'static str,
    /// How a file holds a position, if one can.
    pub file: Option<FileForm>,
    /// Why the rule file is not the real game in misère play, if it is not.
    pub no_misere: Option<&'static str>,
    pub problems: &'static [Problem],
    /// `None` if the law says nothing of these constants.
    pub open: fn(&Constants) -> Result<Option<Expert>>,
}

impl Entry {
    /// For the fields that most games leave empty.
    pub(crate) const USUAL: Entry = Entry {
        name: "",
        description: "",
        rules: "",
        position: "",
        example: "",
        law: "",
        proof: "",
        rule_file: "",
        file: None,
        no_misere: None,
        problems: &[],
        open: |_| Ok(None),
    };
}

/// How the lines of a file make a tuple.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileForm {
    /// Integers, in one row or one column.
    Numbers,
    /// A string of these letters for each line.
    Rows(&'static str),
    /// A tuple for each line, with these fields.
    Records(&'static [&'static str], Counts),
}

/// What a first line of two counts would say, in a file of records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counts {
    /// Nothing: only the records are counted.
    Records,
    /// The vertices and edges of a graph.
    Graph,
    /// The vertices and edges of a tree.
    Tree,
    /// The rows and columns of a board, where a record holds the columns of one row's pieces.
    Board,
}

/// A contest problem, in its own formats.
pub struct Problem {
    pub id: &'static str,
    /// The contest or judge that set it.
    pub source: &'static str,
    pub input: &'static str,
    pub output: &'static str,
    pub(crate) solve: fn(&mut Input, &mut String) -> Result<()>,
}

impl Problem {
    /// The whole output for `input`, which errors call `name`.
    pub fn answer(&self, name: &str, input: &mut dyn Read, budget: &Budget) -> Result<String> {
        let mut input = Input::new(name, input, self.input, budget);
        let mut output = String::new();
        (self.solve)(&mut input, &mut output)?;
        input.finish()?;
        Ok(output)
    }
}

/// The values of a rule file's constants, once its top level has run.
#[derive(Clone, Debug, Default)]
pub struct Constants {
    /// Lists have become tuples. A constant that is no position, such as a float, is missing.
    pub values: Vec<(String, Position)>,
    /// Those that the user replaced.
    pub set: Vec<String>,
}

impl Constants {
    pub(crate) fn get(&self, name: &str) -> Option<&Position> {
        self.values.iter().find(|(known, _)| known == name).map(|(_, value)| value)
    }

    pub(crate) fn is_set(&self, name: &str) -> bool {
        self.set.iter().any(|known| known == name)
    }
}
