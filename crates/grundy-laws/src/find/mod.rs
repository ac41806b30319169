//! Finders propose laws from values. None judges its own guess.
//!
//! Periods are found by matching shifts, automata by Angluin's method, and formulas by enumerating
//! terms from the bottom up. Each law fits all that its finder was shown. A table finder takes time
//! about linear in the table, and the others in their effort.

pub mod automaton;
pub mod beatty;
mod cases;
mod comparisons;
pub(crate) mod formula;
mod linear;
mod numeral;
pub mod period;
pub(crate) mod recurrence;
mod sequences;
mod sums;
mod synthesis;

use grundy_core::{Budget, Result, Work};

pub(crate) use self::synthesis::{Example, Fit, Task};
use crate::{Argument, ArgumentKind, Form, Grid, Law, Point, ValueKind};

/// In the order in which they are asked.
pub(crate) const FINDERS: &[&dyn Finder] = &[
    &period::Periods,
    &beatty::BeattyPairs,
    &linear::Linear,
    &automaton::Automata,
    &numeral::Numerals,
    &sums::Sums,
    &formula::Formulas,
    &cases::PlainCases,
    &recurrence::Recurrences,
    &sequences::Folds,
];

/// A law that costs no more than this is not worth shortening.
pub(crate) const SHORT: usize = 12;

pub(crate) trait Finder: Sync {
    /// As "Tried:" lists it.
    fn name(&self) -> &'static str;

    /// Whether it has anything to go by.
    fn applies(&self, training: &Training) -> bool;

    fn propose(&self, training: &Training, budget: &Budget) -> Result<Vec<Law>>;

    /// The most cells of a table that it reads, or `None` if it is a fit to examples.
    fn most_cells(&self) -> Option<usize> {
        None
    }

    /// About what proposing will take.
    fn forecast(&self, training: &Training) -> Work {
        if self.most_cells().is_some() {
            Work::ZERO
        } else {
            synthesis::TERM * training.effort as u64
        }
    }

    /// Whether no later finder's law would read better than one of its own.
    fn is_plainest(&self, _training: &Training) -> bool {
        false
    }
}

/// What a finder may see.
#[derive(Clone, Copy)]
pub(crate) struct Training<'a> {
    pub(crate) about: ValueKind,
    pub(crate) arguments: &'a [Argument],
    /// The ints that the rules give names to.
    pub(crate) constants: &'a [i64],
    pub(crate) table: Option<&'a Grid>,
    pub(crate) examples: &'a [Example],
    /// A corner of the table, which holds the examples.
    pub(crate) corner: Option<&'a Grid>,
    /// How many terms to try.
    pub(crate) effort: usize,
    /// The cost of the shortest formula that is in hand.
    pub(crate) shortest: Option<usize>,
    /// Laws that are wrong somewhere past all that has been computed.
    pub(crate) refuted: &'a [&'a Law],
    /// Only a law that a prover might take is wanted.
    pub(crate) wants_proof: bool,
    /// The moves of a position, each as the parts that it leaves, where the rules can list them.
    pub(crate) moves: &'a Moves<'a>,
}

pub(crate) type Moves<'a> = dyn Fn(&Point<i64>) -> Result<Option<Vec<Vec<Point<i64>>>>> + 'a;

type TableFinder = fn(&Grid, ValueKind, &Budget) -> Result<Vec<Form>>;

impl<'a> Training<'a> {
    fn has_tuple(&self) -> bool {
        self.arguments.iter().any(|argument| argument.kind != ArgumentKind::Int)
    }

    fn task(&self, budget: &'a Budget) -> Task<'a> {
        let Self { about, examples, corner, effort, .. } = *self;
        let allows_exceptions = Argument::are_flat(self.arguments);
        Task { about, examples, grid: corner, effort, allows_exceptions, budget }
    }

    fn law(&self, form: Form) -> Law {
        Law { about: self.about, arguments: self.arguments.to_vec(), form, exceptions: Vec::new() }
    }

    fn fitted(&self, fit: Option<Fit>) -> Vec<Law> {
        let law = |fit: Fit| Law {
            exceptions: fit.exceptions,
            ..self.law(Form::Formula(fit.expr.into()))
        };
        fit.map(law).into_iter().collect()
    }

    /// The laws that `find` sees in the table, at so much work a cell.
    fn in_table(&self, find: TableFinder, cell: Work, budget: &Budget) -> Result<Vec<Law>> {
        let Some(table) = self.table else { return Ok(Vec::new()) };
        budget.spend(cell * table.values.len() as u64)?;
        Ok(find(table, self.about, budget)?.into_iter().map(|form| self.law(form)).collect())
    }
}
