//! The value of a sum whose terms are given by laws where those reach, and else computed.

use std::cell::RefCell;
use std::collections::HashSet;
use std::sync::Arc;

use grundy_core::{Budget, Position as Inner, Work};
use grundy_laws::Finding;
use grundy_laws::moves::{Effort, Values, move_to};
use grundy_laws::prove::{Moves, Others};
use grundy_model::{PartValue, ValueKind};
use num_bigint::BigInt;

use super::LawCache;
use crate::methods::Context;
use crate::methods::context::Engines;
use crate::methods::estimate::positions_below;
use crate::{
    Error, ErrorKind, Game, Integer, Move, Nimber, Options, Outcome, Position, Result, Solution,
    Status,
};

/// For all the winning moves of a sum, and the most that are listed.
const MOVE_WORK: Work = Work::millions(4000);
const MOST_MOVES: usize = 100_000;
/// For a small part that no law speaks of.
const PART_WORK: Work = Work::millions(100);

/// One typed position of the sum.
pub(super) struct Term<'a> {
    pub(super) game: &'a Game,
    pub(super) typed: Inner,
    /// Its parts, unless it is its only one, with the game whose typed positions those are.
    start: Option<Box<(Game, Vec<Inner>)>>,
}

/// The value of a term or a part, with the laws behind it.
#[derive(Default)]
pub(super) struct Worth<'a> {
    pub(super) value: BigInt,
    pub(super) laws: Vec<&'a Arc<Finding>>,
}

pub(super) struct Settled<'a> {
    pub(super) total: BigInt,
    /// Each term's worth, and how many parts it has.
    terms: Vec<(Worth<'a>, usize)>,
}

pub(super) struct Valuer<'a> {
    pub(super) cache: &'a LawCache,
    pub(super) engines: RefCell<&'a mut Engines>,
    pub(super) options: &'a Options,
    pub(super) budget: &'a Budget,
    pub(super) about: ValueKind,
    /// Laws that are not proved are passed over, for values and for moves alike.
    pub(super) is_strict: bool,
    /// For finding winning moves.
    pub(super) effort: Effort,
}

impl<'a> Term<'a> {
    pub(super) fn new(game: &'a Game, typed: &Position, context: &mut Context) -> Result<Self> {
        if game.listed().is_some() {
            return Ok(Term { game, typed: typed.0.clone(), start: None });
        }
        let typed = game.signature().fit(typed.clone())?;
        let parts = context.engines.enter(game, &typed.0)?.ok_or_else(|| game.not_valid(&typed))?;
        let start = (parts != [typed.0.clone()]).then(|| (context.laws.raw(game), parts).into());
        Ok(Term { game, typed: typed.0, start })
    }

    /// A position that is its own start.
    pub(super) fn of_part(game: &'a Game, part: &Inner) -> Self {
        Term { game, typed: part.clone(), start: None }
    }

    pub(super) fn has_start(&self) -> bool {
        self.start.is_some()
    }

    pub(super) fn parts(&self) -> (&Game, &[Inner]) {
        match self.start.as_deref() {
            Some((game, parts)) => (game, parts),
            None => (self.game, std::slice::from_ref(&self.typed)),
        }
    }
}

impl<'a> Valuer<'a> {
    pub(super) fn computed(&self, game: &Game, position: &Inner) -> Result<(Worth<'a>, usize)> {
        let options = self.options.clone().outcome_only(self.about == ValueKind::Outcomes).moves(0);
        let solution = self.engines.borrow_mut().solve(
            &[(game, Position(position.clone()))],
            &options,
            false,
        )?;
        let value = match (&solution.nimber, self.about) {
            (Some(nimber), _) => nimber.to_big().into(),
            (None, ValueKind::Outcomes) => (solution.outcome == Outcome::FirstWins).into(),
            (None, _) => return Err(Error::new(ErrorKind::Reach, "only the outcome is known")),
        };
        Ok((Worth { value, laws: Vec::new() }, solution.parts))
    }

    fn by_law(&self, game: &Game, position: &Inner) -> Option<Worth<'a>> {
        let (value, law) = self.cache.read(game, position, self.about)?;
        (!self.is_strict || law.proof().is_some()).then(|| Worth { value, laws: vec![law] })
    }

    pub(super) fn part(&self, game: &Game, position: &Inner) -> Option<Worth<'a>> {
        // A law says nothing of a position that is not valid, though play may reach one.
        let is_valid = || matches!(self.engines.borrow_mut().enter(game, position), Ok(Some(parts)) if parts == [position.clone()]);
        self.by_law(game, position).filter(|_| is_valid()).or_else(|| {
            let computed = || self.budget.within(PART_WORK, || self.computed(game, position).ok());
            Some(positions_below(position).is_none().then(computed)??.0)
        })
    }

    /// For each term, its worth if laws give it.
    pub(super) fn by_laws(&self, terms: &[Term]) -> Vec<Option<Worth<'a>>> {
        let is_sure = |worth: &Worth| worth.laws.iter().all(|law| law.proof().is_some());
        let worth = |term: &Term| match self
            .by_law(term.game, &term.typed)
            .filter(|_| term.game.listed().is_none())
        {
            typed if !term.has_start() || typed.as_ref().is_some_and(is_sure) => typed,
            typed => {
                self.by_parts(term).filter(|worth| typed.is_none() || is_sure(worth)).or(typed)
            }
        };
        terms.iter().map(worth).collect()
    }

    fn by_parts(&self, term: &Term) -> Option<Worth<'a>> {
        let (game, parts) = term.parts();
        parts.iter().find(|part| self.by_law(game, part).is_some())?;
        let worths: Vec<Worth> =
            parts.iter().map(|part| self.part(game, part)).collect::<Option<_>>()?;
        let value = self.add(parts.iter().zip(&worths), game)?;
        Some(Worth { value, laws: worths.into_iter().flat_map(|worth| worth.laws).collect() })
    }

    fn add<'w, K: PartialEq>(
        &self,
        parts: impl Iterator<Item = (K, &'w Worth<'w>)>,
        game: &Game,
    ) -> Option<BigInt> {
        let values = parts
            .map(|(key, worth)| PartValue::new(self.about, worth.value.magnitude().clone(), key));
        Some(PartValue::sum(values, game.is_misere())?.value(self.about)?.into())
    }

    /// Computes the terms that have no worth, within the allowance. `None` if the sum does not add.
    pub(super) fn settle(
        &self,
        terms: &[Term],
        worths: Vec<Option<Worth<'a>>>,
        allowance: Work,
    ) -> Result<Option<Settled<'a>>> {
        let settle = |(term, worth): (&Term, Option<Worth<'a>>)| match worth {
            Some(worth) => Ok((worth, term.parts().1.len())),
            None => self.computed(term.game, &term.typed),
        };
        let settled: Vec<_> = self
            .budget
            .within(allowance, || terms.iter().zip(worths).map(settle).collect::<Result<_>>())?;
        let keys = terms.iter().map(|term| (&term.typed, term.game.identity()));
        let total = self.add(keys.zip(settled.iter().map(|(worth, _)| worth)), terms[0].game);
        Ok(total.map(|total| Settled { total, terms: settled }))
    }

    pub(super) fn solution(&self, terms: &[Term], settled: &Settled) -> Result<Solution> {
        let mut solution = Solution::of_nothing(true);
        solution.status = if self.is_strict { Status::Proved } else { Status::Checked };
        solution.parts = settled.terms.iter().map(|(_, count)| count).sum();
        if self.about == ValueKind::Nimbers && !self.options.outcome_only {
            solution.nimber = Some(Nimber::from_big(settled.total.magnitude().clone()));
        }
        if settled.total != BigInt::ZERO {
            solution.outcome = Outcome::FirstWins;
            self.budget.within(MOVE_WORK, || self.add_moves(terms, settled, &mut solution))?;
        }
        Ok(solution)
    }

    fn add_moves(&self, terms: &[Term], settled: &Settled, solution: &mut Solution) -> Result<()> {
        let (wanted, mut first, mut is_whole) = (self.options.moves.min(MOST_MOVES), 0, true);
        for (term, (worth, count)) in terms.iter().zip(&settled.terms) {
            let room = wanted - solution.moves.len();
            if room == 0 || self.budget.check().is_err() {
                solution.moves_complete = solution.moves.len() == self.options.moves;
                return Ok(());
            }
            let target = &settled.total ^ &worth.value;
            let found = match () {
                // Outcomes cannot tell which moves make a P part equal to an N part.
                () if self.about == ValueKind::Outcomes && target != BigInt::ZERO => {
                    Ok((Vec::new(), false))
                }
                () if worth.laws.is_empty() => self.computed_moves(term, target, *count, room),
                () => self.moves_by_strategy(term, worth, &settled.total, room),
            };
            match found {
                Ok((moves, is_complete)) => {
                    solution.moves.extend(moves.into_iter().map(|found| found.after(first)));
                    is_whole &= is_complete;
                }
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                Err(_) => is_whole = false,
            }
            first += count;
        }
        // A won position has a winning move, whatever was said of the search for one.
        let is_whole = is_whole && (1..MOST_MOVES).contains(&solution.moves.len());
        solution.moves_complete = is_whole || solution.moves.len() == self.options.moves;
        Ok(())
    }

    /// The moves to a value are those that win beside a Nim heap of that size.
    fn computed_moves(
        &self,
        term: &Term,
        target: BigInt,
        parts: usize,
        room: usize,
    ) -> Result<(Vec<Move>, bool)> {
        let options = self.options.clone().outcome_only(false).moves(room);
        let nim = Game::named("nim").load(&options, self.budget)?;
        let sum = [(term.game, Position(term.typed.clone())), (&nim, Integer(target).into())];
        let mut solution = self.engines.borrow_mut().solve(&sum, &options, false)?;
        solution.moves.retain(|found| found.part() < parts);
        Ok((solution.moves, solution.moves_complete))
    }

    /// As [`Valuer::moves_by_law`], with the moves that a proof names. Those may be all there are.
    fn moves_by_strategy(
        &self,
        term: &Term,
        worth: &Worth,
        change: &BigInt,
        room: usize,
    ) -> Result<(Vec<Move>, bool)> {
        let (mut named, parts) = (Vec::new(), term.parts().1);
        let nimber = (self.about == ValueKind::Nimbers).then_some(change.magnitude());
        let mut asked = HashSet::new();
        for law in worth.laws.iter().filter(|law| asked.insert(Arc::as_ptr(law))) {
            let ask =
                || law.proof()?.strategy()?.moves(parts, &law.constants, nimber, room, self.budget);
            let Moves { found, others } =
                self.budget.within(MOVE_WORK / 2, ask).unwrap_or_default();
            let found = found.into_iter().map(|(index, to)| written(index, &parts[index], to));
            if others != Others::Unsought {
                return Ok((found.collect(), others == Others::None));
            }
            named.extend(found);
        }
        let (mut moves, is_whole) =
            match (named.len() < room).then(|| self.moves_by_law(term, change, room)) {
                Some(Err(error)) if named.is_empty() || error.kind() == ErrorKind::Cancelled => {
                    return Err(error);
                }
                found => found.and_then(Result::ok).unwrap_or_default(),
            };
        for found in named {
            if !is_whole && moves.len() < room && !moves.contains(&found) {
                moves.push(found);
            }
        }
        Ok((moves, is_whole))
    }

    /// The moves that change the term's value by `change`, under xor.
    fn moves_by_law(&self, term: &Term, change: &BigInt, room: usize) -> Result<(Vec<Move>, bool)> {
        let (mut moves, mut is_whole, (game, parts)) = (Vec::new(), true, term.parts());
        let Some(mut rules) = game.far_rules(self.budget) else { return Ok((moves, false)) };
        for (index, part) in parts.iter().enumerate() {
            let worth = (moves.len() < room).then(|| self.part(game, part)).flatten();
            let Some(worth) =
                worth.filter(|worth| self.about == ValueKind::Nimbers || worth.value == *change)
            else {
                is_whole = false;
                continue;
            };
            let (target, most) = (&worth.value ^ change, room - moves.len());
            let found = self.with_values(game, &worth, |values| {
                move_to(&mut *rules, part, (&target, values), (most, self.effort), self.budget)
            });
            let found = found.map_err(Error::from_rules)?;
            is_whole &= found.complete;
            moves.extend(found.moves.into_iter().map(|to| written(index, part, to)));
        }
        Ok((moves, is_whole))
    }

    /// Lends `task` the values of a game's positions, with hints from the law behind `worth`.
    pub(super) fn with_values<T>(
        &self,
        game: &Game,
        worth: &Worth,
        task: impl FnOnce(&Values) -> T,
    ) -> T {
        let finding = worth.laws.first();
        let value = |position: &Inner| self.part(game, position).map(|worth| worth.value);
        let point = |position: &Inner| finding?.domain.point(position, &finding?.constants);
        let (law, misere) = (finding.map(|finding| &finding.law), game.is_misere());
        task(&Values { about: self.about, misere, value: &value, law, point: &point })
    }
}

fn written(part: usize, from: &Inner, to: Vec<Inner>) -> Move {
    Move::new(part, Some(from.clone()), grundy_games::Move { to: Some(to), text: None })
}
