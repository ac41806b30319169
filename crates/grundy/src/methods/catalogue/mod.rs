//! Sums that hold a catalogue game: its law where that reaches, and its rule file elsewhere.
//!
//! Only a catalogue name leads here, and a rule file is never recognised. A law costs about the
//! digits of its position, and the rule file is asked only for what the laws leave open.

mod misere;
mod normal;
mod table;
mod written;

use grundy_core::{
    Answer, Budget, Limit, Part, Position as Inner, Question, Result as CoreResult, Solver,
};
use grundy_games::{DynTheory, Expert, Piece};

pub(super) use self::table::prove_table;
pub(super) use self::written::Entered;
use super::Engine;
use crate::methods::Convention;
use crate::{Error, Game, Move, Options, Position, Result, Solution, Status};

/// The most moves that a request for all of them lists, since a huge position can have 10^18.
const MAX_MOVES: usize = 100_000;
/// The most parts that are handed to the rule file.
const MAX_PARTS: u64 = 1 << 24;
/// How many parts an explanation goes through.
pub(super) const PARTS_SHOWN: usize = 12;
/// The effort, in moves to look at, past which the rule file is not even tried.
const MOST_EFFORT: f64 = 1e15;

/// The expert of each game met so far, if it has one.
#[derive(Default)]
pub(super) struct Experts(Vec<(Game, Option<Expert>)>);

impl Experts {
    fn index(&mut self, game: &Game) -> Result<usize> {
        if let Some(index) = self.0.iter().position(|(known, _)| known.is(game)) {
            return Ok(index);
        }
        let expert = game.listed().map(|listed| listed.expert()).transpose()?;
        self.0.push((game.clone(), expert.flatten()));
        Ok(self.0.len() - 1)
    }

    fn of(&mut self, term: &Term) -> Option<&mut dyn DynTheory> {
        Some(self.0[term.expert].1.as_mut()?.as_mut())
    }

    /// The term's expert with its piece, if the law is about it.
    fn with<'t>(&mut self, term: &'t Term) -> Option<(&mut dyn DynTheory, &'t Piece)> {
        self.of(term).zip(term.piece.as_ref())
    }

    fn name(&self, term: &Term) -> &str {
        self.0[term.expert].0.name()
    }
}

/// Equal parts in a row. It has a piece, a position of the rule file, or both.
struct Term {
    /// Its game's number in the engine, and its index among the experts.
    game: usize,
    expert: usize,
    piece: Option<Piece>,
    position: Option<Inner>,
    /// The number of its first copy among the parts.
    first: usize,
}

impl Term {
    fn copies(&self) -> u64 {
        self.piece.as_ref().map_or(1, |piece| piece.copies)
    }
}

/// One question, with all that may answer it.
pub(super) struct CatalogueMethod<'a> {
    pub(super) engine: &'a mut Engine,
    pub(super) experts: &'a mut Experts,
    pub(super) options: &'a Options,
    pub(super) budget: Budget,
    pub(super) explains: bool,
}

/// What has been found out about a sum.
struct Verdict {
    outcome: grundy_core::Outcome,
    nimber: Option<num_bigint::BigUint>,
    status: Status,
    moves: Vec<Move>,
    moves_complete: bool,
}

impl CatalogueMethod<'_> {
    pub(super) fn answer(
        &mut self,
        sum: &[(&Game, Position)],
        convention: &Convention,
    ) -> Result<Solution> {
        let terms = self.enter(sum)?;
        let (settings, mut verdict) = (convention.settings, None);
        if !settings.plain {
            self.check_company(&terms)?;
        }
        if !settings.plain && !settings.loopy {
            let found = if settings.misere { self.misere(&terms) } else { self.normal(&terms) };
            verdict = found.map_err(Error::from_rules)?;
        }
        let is_by_law = verdict.is_some();
        let verdict = match verdict {
            Some(verdict) => verdict,
            None => self.by_rules(&terms, convention).map_err(Error::from_rules)?,
        };
        let counts = is_by_law && !settings.misere && sum.len() == 1;
        let pieces: Option<Vec<&Piece>> = terms.iter().map(|term| term.piece.as_ref()).collect();
        let expert = terms.first().filter(|_| counts).and_then(|term| self.experts.of(term));
        let mut solution = Solution::of_nothing(true);
        solution.outcome = crate::Outcome::of(verdict.outcome);
        solution.nimber =
            verdict.nimber.filter(|_| !convention.outcome_only).map(crate::Nimber::from_big);
        solution.status = verdict.status;
        solution.moves = verdict.moves;
        solution.moves_complete = verdict.moves_complete;
        solution.move_count = expert.zip(pieces).and_then(|(expert, all)| expert.count_moves(&all));
        solution.parts = terms.last().map_or(0, |last| last.first + last.copies() as usize);
        Ok(solution)
    }

    fn enter(&mut self, sum: &[(&Game, Position)]) -> Result<Vec<Term>> {
        let (mut terms, mut first) = (Vec::new(), 0usize);
        for entered in sum {
            self.budget.check().map_err(Error::from_rules)?;
            let (game, typed) = entered;
            let (number, index) = (self.engine.number(game)?, self.experts.index(game)?);
            let listed = game.listed().filter(|listed| listed.has_forms());
            let parts: Vec<_> = match (listed, &self.experts.0[index].1) {
                (Some(listed), Some(expert)) => {
                    let pieces = expert.enter(&typed.0).map_err(|cause| {
                        let (typed, name) = (typed.0.brief(), game.name());
                        Error::input(format!("{typed} is not a position of {name}: {cause}"))
                            .help(format!("a position is: {}", listed.entry.position))
                    })?;
                    pieces.into_iter().map(|piece| (Some(piece), None)).collect()
                }
                (_, expert) => {
                    let read = |position: &Inner| expert.as_ref()?.read(position);
                    let parts = self.engine.enter(std::slice::from_ref(entered))?.into_iter();
                    parts.map(|part| (read(&part.position), Some(part.position))).collect()
                }
            };
            for (piece, position) in parts {
                let term = Term { game: number, expert: index, piece, position, first };
                first = usize::try_from(term.copies())
                    .ok()
                    .and_then(|copies| first.checked_add(copies))
                    .ok_or_else(|| {
                        Error::new(crate::ErrorKind::Reach, "the sum has too many parts to number")
                    })?;
                terms.push(term);
            }
        }
        Ok(terms)
    }

    /// Refuses a sum with a game that can only stand alone.
    fn check_company(&mut self, terms: &[Term]) -> Result<()> {
        for term in terms.iter().filter(|_| terms.len() > 1) {
            if let Some(why) = self.experts.of(term).and_then(|expert| expert.shortfall()) {
                let name = self.experts.name(term);
                return Err(Error::input(format!("{name} cannot stand in a sum: {why}"))
                    .help("solve it alone, or use `--each` for separate positions"));
            }
        }
        Ok(())
    }

    /// How many moves to look for.
    fn room(&self) -> usize {
        if self.options.moves == usize::MAX { MAX_MOVES } else { self.options.moves }
    }

    fn effort(&mut self, term: &Term) -> f64 {
        self.experts.with(term).map_or(0.0, |(expert, piece)| expert.effort(piece))
    }

    /// The term as its rule file holds it.
    fn part(&mut self, term: &Term) -> CoreResult<Part> {
        let shortfall = self.experts.of(term).and_then(|expert| expert.shortfall());
        let is_hopeless =
            !self.options.plain && shortfall.is_none() && self.effort(term) > MOST_EFFORT;
        let written = || self.experts.with(term).and_then(|(expert, piece)| expert.write(piece));
        let position = term.position.clone().or_else(written).filter(|_| !is_hopeless);
        let name = self.experts.name(term);
        match (position, shortfall) {
            (Some(position), _) => Ok(Part { game: term.game, position }),
            (None, Some(why)) => Err(grundy_core::Fault {
                message: format!("the rule file of {name} does not hold this position: {why}"),
                help: Some(
                    "set constants that hold it, or ask in normal play without `--plain`".into(),
                ),
                ..Default::default()
            }
            .into()),
            (None, None) => Err(Limit::Reach(format!(
                "this needs the rule file of {name}, and part {} is far too large for it",
                term.first + 1
            ))
            .into()),
        }
    }

    /// What `ask` finds of the whole sum, as the rule files hold it.
    pub(super) fn played_whole(
        &mut self,
        sum: &[(&Game, Position)],
        ask: impl FnOnce(&mut Solver, &[Part]) -> CoreResult<Answer>,
    ) -> Result<Solution> {
        let terms = self.enter(sum)?;
        self.check_company(&terms)?;
        let parts = self.parts(&terms).map_err(Error::from_rules)?;
        let answer = ask(self.engine.core(), &parts).map_err(Error::from_rules)?;
        let verdict = self.in_words(&terms, &parts, answer);
        let mut solution = Solution::of_nothing(true);
        (solution.outcome, solution.parts) = (crate::Outcome::of(verdict.outcome), parts.len());
        (solution.moves, solution.moves_complete) = (verdict.moves, verdict.moves_complete);
        Ok(solution)
    }

    fn parts(&mut self, terms: &[Term]) -> CoreResult<Vec<Part>> {
        if terms.iter().map(Term::copies).sum::<u64>() > MAX_PARTS {
            return Err(Limit::Reach(format!("the rule file can take {MAX_PARTS} parts")).into());
        }
        let mut parts = Vec::new();
        for term in terms {
            parts.extend(std::iter::repeat_n(self.part(term)?, term.copies() as usize));
            let shortfall = self.experts.of(term).and_then(|expert| expert.shortfall());
            warn_of(shortfall.filter(|_| self.explains), self.experts.name(term), self.options);
        }
        Ok(parts)
    }

    /// The whole sum from the rule files, with the moves put in words.
    fn by_rules(&mut self, terms: &[Term], convention: &Convention) -> CoreResult<Verdict> {
        let parts = self.parts(terms)?;
        if self.explains {
            self.options.explain.tell(|| self.engine.introduce(convention, parts.first()));
        }
        let question =
            Question { outcome_only: convention.outcome_only, moves: self.options.moves };
        let answer = self.engine.core().solve(&parts, question)?;
        Ok(self.in_words(terms, &parts, answer))
    }

    fn in_words(&mut self, terms: &[Term], parts: &[Part], answer: Answer) -> Verdict {
        let in_words = |found: grundy_core::Move| {
            let term = &terms[terms.partition_point(|term| term.first <= found.part) - 1];
            let text = self.describe(term, &found.to);
            let from = Some(parts[found.part].position.clone());
            Move::new(found.part, from, grundy_games::Move { to: Some(found.to), text })
        };
        Verdict {
            outcome: answer.outcome,
            nimber: answer.nimber.map(Into::into),
            status: Status::Computed,
            moves: answer.moves.into_iter().map(in_words).collect(),
            moves_complete: answer.moves_complete,
        }
    }

    fn describe(&mut self, term: &Term, to: &[Inner]) -> Option<String> {
        match self.experts.with(term) {
            Some((expert, piece)) => expert.describe(piece, to),
            // The law has no words for it, but every catalogue move has a text.
            None => self.experts.0[term.expert].0.listed().map(|_| {
                let parts: Vec<String> = to.iter().map(Inner::to_string).collect();
                format!(
                    "move to {}",
                    if to.is_empty() { "nothing".into() } else { parts.join(" + ") }
                )
            }),
        }
    }

    /// The moves of each term for each of its copies, as far as there is room; and whether that is
    /// all that was asked for.
    fn spread(&mut self, terms: &[Term], found: Vec<TermMoves>) -> (Vec<Move>, bool) {
        let (room, mut moves) = (self.room(), Vec::new());
        let is_whole = found.len() == terms.len() && found.iter().all(|found| found.is_whole);
        for (term, found) in terms.iter().zip(found).filter(|(_, found)| !found.moves.is_empty()) {
            let shown = || self.experts.with(term).and_then(|(expert, piece)| expert.show(piece));
            let from = term.position.clone().or_else(shown);
            let copies = (term.first..).take(term.copies() as usize);
            let all = copies.flat_map(|part| found.moves.iter().map(move |found| (part, found)));
            let new = |(part, found): (_, &grundy_games::Move)| {
                Move::new(part, from.clone(), found.clone())
            };
            moves.extend(all.take(room - moves.len()).map(new));
        }
        let is_complete = moves.len() == self.options.moves || is_whole && moves.len() < room;
        (moves, is_complete)
    }

    /// The laws that were used, and what each says of its part.
    fn explain_terms(&mut self, terms: &[Term]) {
        let mut lines = Vec::new();
        for term in terms.iter().take(PARTS_SHOWN) {
            let game = &self.experts.0[term.expert].0;
            let law =
                game.listed().map(|listed| format!("law of {}: {}", game.name(), listed.entry.law));
            lines.extend(law.filter(|law| !lines.contains(law)));
            let reason =
                self.experts.with(term).map(|(expert, piece)| expert.explain(piece, &self.budget));
            let reason = reason.and_then(CoreResult::ok).unwrap_or_else(|| "from its rules".into());
            lines.push(format!("{}: {reason}", label(term)));
        }
        self.options.explain.tell(|| lines);
    }

    fn is_heard(&self) -> bool {
        self.explains && self.options.explain.is_heard()
    }
}

/// The winning moves in one term.
#[derive(Default)]
struct TermMoves {
    moves: Vec<grundy_games::Move>,
    /// No other exists, unless room ran out.
    is_whole: bool,
}

fn label(term: &Term) -> String {
    match term.copies() {
        1 => format!("part {}", term.first + 1),
        copies => format!("parts {} to {}", term.first + 1, term.first as u64 + copies),
    }
}

fn warn_of(shortfall: Option<&str>, name: &str, options: &Options) {
    let warning = |why| format!("this answer comes from the rule file of {name}: {why}");
    options.warn.tell(|| shortfall.map(warning));
}

/// `None` for a limit that leaves part of an answer worth giving.
fn unless_limited<T>(result: CoreResult<T>) -> CoreResult<Option<T>> {
    match result {
        Err(grundy_core::Error::Limit(Limit::Time | Limit::Memory | Limit::Reach(_))) => Ok(None),
        result => result.map(Some),
    }
}
