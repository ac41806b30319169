//! The finders, each given more effort in every round.

use grundy_core::{Budget, Result};

use super::SearchSpec;
use super::evidence::Training;
use crate::find::{self, Fit, Task};
use crate::{Form, Grid, Law};

/// How many terms a formula is sought among, round by round.
const EFFORTS: [usize; 7] =
    [20_000, 100_000, 500_000, 2_000_000, 8_000_000, 30_000_000, 90_000_000];
/// A law that costs more is worth trying to shorten, with this much effort.
const SHORT: usize = 12;
const SHORTENING_EFFORT: usize = 1_500_000;

type GridFinder = fn(&Grid, crate::ValueKind, &Budget) -> Result<Vec<Form>>;

pub(super) struct Finders {
    constants: Vec<i64>,
    rounds: usize,
    /// The cells that the finders of whole tables saw last.
    cells: usize,
    tried: Vec<&'static str>,
}

impl Finders {
    pub(super) fn new(constants: Vec<i64>) -> Self {
        Self { constants, rounds: 0, cells: 0, tried: Vec::new() }
    }

    pub(super) fn are_spent(&self) -> bool {
        self.rounds >= EFFORTS.len()
    }

    pub(super) fn skip(&mut self) {
        self.rounds += 1;
    }

    pub(super) fn tried(&self) -> Vec<&'static str> {
        self.tried.clone()
    }

    pub(super) fn periods(
        &mut self,
        seen: &Training,
        spec: &SearchSpec,
        budget: &Budget,
    ) -> Result<Vec<Law>> {
        self.in_table("period", find::period::find, seen, spec, budget)
    }

    pub(super) fn in_tables(
        &mut self,
        seen: &Training,
        spec: &SearchSpec,
        budget: &Budget,
    ) -> Result<Vec<Law>> {
        let mut laws = self.in_table("Beatty", find::beatty::find, seen, spec, budget)?;
        laws.extend(self.in_table("automaton", find::automaton::find, seen, spec, budget)?);
        self.cells = seen.grid.as_ref().map_or(0, |grid| grid.values.len());
        Ok(laws)
    }

    /// Ends the round.
    pub(super) fn formulas(
        &mut self,
        seen: &Training,
        spec: &SearchSpec,
        budget: &Budget,
    ) -> Result<Vec<Law>> {
        self.rounds += 1;
        EFFORTS
            .get(self.rounds - 1)
            .map_or(Ok(Vec::new()), |&effort| self.fit(effort, true, seen, spec, budget))
    }

    /// Formulas that read better than a law that stands. No prover takes a recurrence.
    pub(super) fn shorter(
        &mut self,
        law: &Law,
        is_proved: bool,
        seen: &Training,
        spec: &SearchSpec,
        budget: &Budget,
    ) -> Result<Vec<Law>> {
        let is_short = law.cost() <= SHORT && !matches!(law.form, Form::Automaton(_));
        if is_short
            || matches!(law.form, Form::Beatty(_))
            || !is_proved
                && EFFORTS[..self.rounds.min(EFFORTS.len())].last() > Some(&SHORTENING_EFFORT)
        {
            return Ok(Vec::new());
        }
        let mut laws = self.fit(SHORTENING_EFFORT, !is_proved, seen, spec, budget)?;
        laws.retain(|other| other.cost() < law.cost());
        laws.sort_by_key(Law::cost);
        Ok(laws)
    }

    fn in_table(
        &mut self,
        name: &'static str,
        find: GridFinder,
        seen: &Training,
        spec: &SearchSpec,
        budget: &Budget,
    ) -> Result<Vec<Law>> {
        let Some(grid) = seen.grid.as_ref().filter(|grid| grid.values.len() != self.cells) else {
            return Ok(Vec::new());
        };
        self.note(name);
        Ok(find(grid, spec.about, budget)?
            .into_iter()
            .map(|form| spec.law(form, Vec::new()))
            .collect())
    }

    fn fit(
        &mut self,
        effort: usize,
        may_recur: bool,
        seen: &Training,
        spec: &SearchSpec,
        budget: &Budget,
    ) -> Result<Vec<Law>> {
        let task = Task {
            about: spec.about,
            examples: &seen.examples,
            grid: seen.small.as_ref(),
            effort,
            budget,
        };
        let law = |fit: Fit| spec.law(Form::Formula(fit.expr.into()), fit.exceptions);
        if spec.domain.tuple().is_some() {
            self.note("fold");
            return Ok(find::fold::find(task, &self.constants)?.map(law).into_iter().collect());
        }
        self.note("formula");
        let mut laws: Vec<Law> =
            find::formula::find(task, &self.constants)?.map(law).into_iter().collect();
        if may_recur && effort > EFFORTS[0] && laws.iter().all(|law| law.cost() > SHORT) {
            self.note("recurrence");
            laws.extend(
                find::recurrence::find(Task { effort: effort / 2, ..task }, &self.constants)?
                    .map(law),
            );
        }
        Ok(laws)
    }

    fn note(&mut self, name: &'static str) {
        if !self.tried.contains(&name) {
            self.tried.push(name);
        }
    }
}
