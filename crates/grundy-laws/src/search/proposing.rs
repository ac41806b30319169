//! Asking the finders, with more effort in every round.

use std::cell::RefCell;

use grundy_core::{Budget, Error, Result};
use grundy_model::LoopSampler;
use grundy_model::far::FarRules;

use super::{EFFORTS, Search, Step};
use crate::find::{FINDERS, Finder, SHORT, Training};
use crate::prove::Case;
use crate::{Domain, Form, Law, Point, Span};

const SHORTENING_EFFORT: usize = 1_500_000;
/// A deep search among lists seldom gives a law that reads better.
const SHORTENING_OF_SEQUENCES: usize = 90_000;
/// Finders read a whole table of up to so many cells, but for that of periods in one argument.
const MOST_GUESSED_FROM: usize = 1 << 21;
/// So often in all, a finder is at once asked again with the mistakes of its law.
const MOST_REPEATS: usize = 4;
const MOST_MOVES: usize = 1 << 16;

impl Search {
    pub(super) fn propose(&mut self, index: usize, budget: &Budget) -> Result<Step> {
        let (finder, constants) = (FINDERS[index], self.known.oracle.named_constants());
        let effort = EFFORTS[..self.most_efforts()].get(self.efforts).copied();
        let is_new = match finder.most_cells() {
            Some(_) => self.known.evidence.count() != self.cells_read,
            None => effort.is_some(),
        };
        let has_parts = self.spec.domain.tuple().is_some() && self.spec.domain.arguments.len() == 1;
        let rules =
            RefCell::new(if has_parts { self.known.oracle.rules(&[], budget)? } else { None });
        let moves = |at: &Point<i64>| {
            rules
                .borrow_mut()
                .as_deref_mut()
                .map_or(Ok(None), |rules| moves_of(at, &self.spec.domain, rules))
        };
        let refuted: Vec<&Law> = self.refuted.iter().map(|miss| &miss.law).collect();
        let training = Training {
            moves: &moves,
            refuted: &refuted,
            ..self.training(effort.unwrap_or(0), &constants)
        };
        if !is_new || !finder.applies(&training) {
            return Ok(self.after_finder(index, false));
        }
        let (laws, is_plainest) =
            (finder.propose(&training, budget)?, finder.is_plainest(&training));
        self.tried.extend((!self.tried.contains(&finder.name())).then(|| finder.name()));
        let is_short = laws.iter().any(|law| law.cost() <= SHORT);
        let mut has_one = self.consider(laws, true, budget)?;
        // A finder stops at a short law, so it has not yet made this effort.
        if is_short && !has_one && self.repeats < MOST_REPEATS && self.show_lessons() {
            self.repeats += 1;
            return Ok(Step::Propose(index));
        }
        if !has_one {
            let laws = self.guesses_to_prove(finder, is_plainest, &constants, budget)?;
            self.consider(laws, false, budget)?;
        }
        has_one &= self.finding.is_none();
        Ok(if self.is_proved() {
            self.after_proof()
        } else {
            self.after_finder(index, has_one && is_plainest)
        })
    }

    /// A proof needs no fresh values, so it may have a law from the whole table.
    fn guesses_to_prove(
        &mut self,
        finder: &dyn Finder,
        is_plainest: bool,
        constants: &[i64],
        budget: &Budget,
    ) -> Result<Vec<Law>> {
        let cells = self.known.evidence.table().map_or(usize::MAX, |table| table.values.len());
        let is_sequence = is_plainest && self.spec.domain.arguments.len() == 1;
        let is_worth_it = is_sequence
            || !self.spec.is_fixed && cells <= MOST_GUESSED_FROM && !self.awaits_confirmation();
        if finder.most_cells().is_none_or(|most| cells > most)
            || !is_worth_it
            || self.known.model_with_runs(budget)?.is_err()
        {
            return Ok(Vec::new());
        }
        finder.propose(
            &Training { table: self.known.evidence.table(), ..self.training(0, constants) },
            budget,
        )
    }

    /// Formulas that read better than a law that stands.
    pub(super) fn shorter(
        &self,
        law: &Law,
        wants_proof: bool,
        budget: &Budget,
    ) -> Result<Vec<Law>> {
        let is_short = law.cost() <= SHORT && !matches!(law.form, Form::Automaton(_));
        let effort =
            self.spec.domain.tuple().map_or(SHORTENING_EFFORT, |_| SHORTENING_OF_SEQUENCES);
        let was_sought = EFFORTS[..self.efforts.min(EFFORTS.len())].last() > Some(&effort);
        if is_short
            || matches!(law.form, Form::Beatty(_))
            || was_sought && !wants_proof
            || self.spec.is_fixed
            || self.spec.claim.is_some()
        {
            return Ok(Vec::new());
        }
        let (constants, mut laws) = (self.known.oracle.named_constants(), Vec::<Law>::new());
        for finder in FINDERS.iter().filter(|finder| finder.most_cells().is_none()) {
            let shortest = laws.iter().map(Law::cost).min();
            let training = Training { wants_proof, shortest, ..self.training(effort, &constants) };
            if finder.applies(&training) {
                laws.extend(finder.propose(&training, budget)?);
            }
        }
        laws.retain(|other| other.cost() < law.cost());
        Ok(laws)
    }

    pub(super) fn shorten(&mut self, budget: &Budget) -> Result<()> {
        let Some(finding) = self.finding() else { return Ok(()) };
        let laws = self.shorter(&finding.law, true, budget)?;
        self.candidates.clear();
        self.consider(laws, false, budget).map(drop)
    }

    pub(super) fn training<'a>(&'a self, effort: usize, constants: &'a [i64]) -> Training<'a> {
        let formulas = self
            .candidates
            .iter()
            .filter(|candidate| matches!(candidate.law.form, Form::Formula(_)));
        Training {
            about: self.spec.about,
            arguments: &self.spec.domain.arguments,
            constants,
            table: self.shown.grid.as_ref(),
            examples: &self.shown.examples,
            corner: self.shown.small.as_ref(),
            effort,
            shortest: formulas.map(|candidate| candidate.law.cost()).min(),
            refuted: &[],
            wants_proof: self.finding.is_some(),
            moves: &|_| Ok(None),
        }
    }
}

/// `None` unless they can all be listed and read. Their ints may lie outside the domain's ranges.
fn moves_of(
    at: &Point<i64>,
    domain: &Domain,
    rules: &mut dyn FarRules,
) -> Result<Option<Vec<Vec<Point<i64>>>>> {
    let (position, wide) = (
        domain.position(at),
        Domain { spans: vec![Span::from(i64::MIN); domain.spans.len()], ..domain.clone() },
    );
    let moves = match rules.moves(&position, &mut LoopSampler::whole(), MOST_MOVES) {
        Ok(moves) if moves.complete => moves.moves,
        Ok(_) | Err(Error::Fault(_)) => return Ok(None),
        Err(limit) => return Err(limit),
    };
    let part = |part| wide.point_of(part, &[]);
    Ok(moves.iter().map(|sum| sum.iter().map(part).collect()).collect())
}
