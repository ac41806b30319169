//! A game in progress.

use std::collections::HashSet;
use std::fmt;
use std::ops::ControlFlow;

use grundy_core::{Limit, Position as Inner, Work};

use super::solve::solve;
use crate::methods::{Context, Convention, Sum, loopy};
use crate::{Error, ErrorKind, Game, Move, Outcome, Position, Result, Solution};

/// For looking through one part's moves, since they may be 10^18; and what each of them costs.
const LISTING_WORK: Work = Work::millions(1000);
const MOVE: Work = Work(100);
/// For finding the quickest win or the slowest loss.
const MEASURING_WORK: Work = Work::millions(500);
/// How many moves an error offers in place of an illegal one.
const OFFERED: usize = 6;

/// A sum that is being played, move by move.
///
/// Its parts are positions as the rules hold them, after `start` and with any defaults.
///
/// ```
/// use grundy::{Game, Match, Options, Outcome, Solver};
///
/// let nim = Game::named("nim").build()?;
/// let mut game = Match::new(Solver::new(&Options::new()), &[(&nim, 3.into()), (&nim, 5.into())])?;
/// assert!(game.legal_move(0, &[4.into()]).is_err());
///
/// let first = game.legal_move(0, &[2.into()])?;
/// game.make(&first)?;
/// let reply = game.best_move()?.unwrap();
/// assert_eq!((reply.part(), reply.to()), (1, Some(&[2.into()][..])));
/// game.make(&reply)?;
/// assert_eq!(game.solve()?.outcome(), Outcome::SecondWins);
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct Match {
    context: Context,
    parts: Vec<(Game, Position)>,
    /// For each move so far: its part, what that was, and how many parts took its place.
    history: Vec<(usize, (Game, Position), usize)>,
}

impl Match {
    pub(crate) fn begin(mut context: Context, sum: &Sum) -> Result<Self> {
        Convention::of(sum.iter().map(|&(game, _)| game), &context.options)?;
        let (mut parts, mut twins) = (Vec::new(), Vec::<(&Game, Game)>::new());
        for entered @ (game, _) in sum {
            let known = twins.iter().find(|(known, _)| known.is(game)).map(|(_, raw)| raw.clone());
            let raw = known.unwrap_or_else(|| twins.push_mut((game, game.to_raw())).1.clone());
            let written = context.engines.written(entered, &context.options)?;
            parts.extend(written.into_iter().map(|part| (raw.clone(), Position(part))));
        }
        context.options.moves = context.options.moves.max(1);
        Ok(Match { context, parts, history: Vec::new() })
    }

    /// The parts as they now stand, each with a [raw](crate::GameBuilder::raw) game that reads it.
    pub fn parts(&self) -> &[(Game, Position)] {
        &self.parts
    }

    /// Who wins from here.
    ///
    /// # Errors
    ///
    /// As [`Solver::solve`](crate::Solver::solve).
    pub fn solve(&mut self) -> Result<Solution> {
        let sum: Vec<_> = self.parts.iter().map(|(game, part)| (game, part.clone())).collect();
        let mut solution = solve(&sum, &mut self.context)?;
        if sum.is_empty() && self.history.iter().any(|(_, (game, _), _)| game.is_misere()) {
            (solution.outcome, solution.nimber) = (Outcome::FirstWins, None);
        }
        Ok(solution)
    }

    /// Up to `most` different moves in one part, in the order of the rules, and whether there are
    /// no others. It looks for only about a second's work.
    ///
    /// # Errors
    ///
    /// There is no such part, or the rules fail.
    pub fn moves(&mut self, part: usize, most: usize) -> Result<(Vec<Move>, bool)> {
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        let is_whole = self.look(part, LISTING_WORK, |to| {
            if seen.insert(sorted(to)) {
                if found.len() == most {
                    return ControlFlow::Break(());
                }
                found.push(to.to_vec());
            }
            ControlFlow::Continue(())
        })?;
        Ok((self.in_words(part, found)?, is_whole))
    }

    /// The move that leaves the parts `to`, in any order, in place of this one.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Input`] if there is no such move, and [`ErrorKind::Reach`] if that cannot be told.
    pub fn legal_move(&mut self, part: usize, to: &[Position]) -> Result<Move> {
        let (_, from) = self.part(part)?.clone();
        let to: Vec<_> = to.iter().map(|part| part.0.clone()).collect();
        let (wanted, mut is_found) = (sorted(&to), false);
        let is_whole = self.look(part, LISTING_WORK, |option| {
            is_found = option.len() == wanted.len() && sorted(option) == wanted;
            if is_found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        let is_legal = (is_found || is_whole).then_some(is_found);
        if is_legal == Some(true) {
            return Ok(self.in_words(part, vec![to])?.remove(0));
        }
        let (from, to) = (from.0.brief(), added(to.iter()));
        let error = match is_legal {
            Some(_) => Error::input(format!("{from} has no move to {to}")),
            None => Error::new(ErrorKind::Reach, format!("no move from {from} to {to} was found")),
        };
        let (moves, is_whole) = self.moves(part, OFFERED)?;
        let targets = moves.iter().filter_map(Move::to).map(|to| added(to.iter().map(|p| &p.0)));
        let more = (!is_whole).then(|| "and more".to_owned());
        let offered = targets.chain(more).collect::<Vec<_>>().join("; ");
        Err(if moves.is_empty() { error } else { error.help(format!("it can move to {offered}")) })
    }

    /// The quickest win, a move that keeps a draw, or the slowest loss. `None` if there is no move.
    ///
    /// If half a second's work does not show how long play lasts, it is any move that wins or loses.
    ///
    /// # Errors
    ///
    /// As [`Solver::solve`](crate::Solver::solve), or the position is won but no winning move can be found.
    pub fn best_move(&mut self) -> Result<Option<Move>> {
        let solution = self.solve()?;
        if solution.outcome != Outcome::Draw && !self.parts.is_empty() {
            let sum: Vec<_> = self.parts.iter().map(|(game, part)| (game, part.clone())).collect();
            if let Some(best) = loopy::best_move(&sum, MEASURING_WORK, &mut self.context)? {
                return Ok(Some(best));
            }
        }
        let winning = solution.moves().first();
        if let Some(winning) = winning.filter(|winning| winning.to().is_some()) {
            return Ok(Some(winning.clone()));
        } else if solution.outcome == Outcome::FirstWins {
            let cause = "this position is won, but its winning move is out of reach";
            let is_over = winning.is_none() && solution.moves_complete();
            return if is_over { Ok(None) } else { Err(Error::new(ErrorKind::Reach, cause)) };
        }
        let is_lost = solution.outcome == Outcome::SecondWins;
        for part in 0..self.parts.len() {
            let mut found = Vec::new();
            self.look(part, Work::UNLIMITED, |to| {
                found.push(to.to_vec());
                if is_lost { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
            for option in self.in_words(part, found)? {
                if is_lost || self.outcome_after(&option)? == Outcome::Draw {
                    return Ok(Some(option));
                }
            }
        }
        Ok(None)
    }

    /// Makes a move that was found for the present position.
    ///
    /// # Errors
    ///
    /// Its part is not what it was.
    pub fn make(&mut self, chosen: &Move) -> Result<()> {
        let (part, before) = (chosen.part(), self.part(chosen.part())?.clone());
        let to = chosen.to().filter(|_| chosen.from() == Some(&before.1));
        let to = to.ok_or_else(|| Error::input("this move is from another position"))?;
        self.parts.splice(part..=part, to.iter().map(|after| (before.0.clone(), after.clone())));
        self.history.push((part, before, to.len()));
        Ok(())
    }

    /// Takes back the last move, or returns false if none was made.
    pub fn undo(&mut self) -> bool {
        let Some((part, before, count)) = self.history.pop() else { return false };
        self.parts.splice(part..part + count, [before]);
        true
    }

    fn outcome_after(&mut self, option: &Move) -> Result<Outcome> {
        self.make(option)?;
        let solution = self.solve();
        self.undo();
        Ok(solution?.outcome)
    }

    fn part(&self, part: usize) -> Result<&(Game, Position)> {
        self.parts.get(part).ok_or_else(|| Error::input("the sum has no such part"))
    }

    /// Shows `visit` a part's moves, and says whether it came to their end within the allowance.
    fn look(
        &self,
        part: usize,
        allowance: Work,
        mut visit: impl FnMut(&[Inner]) -> ControlFlow<()>,
    ) -> Result<bool> {
        let ((game, from), Context { options, budget, .. }) = (self.part(part)?, &self.context);
        let (mut rules, mut is_whole) = (game.instantiate(options.plain, budget)?, true);
        let looked = budget.within(allowance, || {
            rules.options(&from.0, &mut |to| {
                is_whole = budget.spend(MOVE).is_ok() && visit(to).is_continue();
                if is_whole { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
        });
        budget.recover_memory();
        match looked {
            Err(grundy_core::Error::Limit(Limit::Work(_) | Limit::Memory | Limit::Reach(_)))
                if allowance < Work::UNLIMITED =>
            {
                Ok(false)
            }
            looked => looked.and(budget.check()).map(|()| is_whole).map_err(Error::from_rules),
        }
    }

    fn in_words(&self, part: usize, options: Vec<Vec<Inner>>) -> Result<Vec<Move>> {
        let (game, Position(from)) = self.part(part)?;
        let expert = game.listed().map(|listed| listed.expert()).transpose()?.flatten();
        let known = expert.and_then(|expert| Some((expert.read(from)?, expert)));
        let in_words = |to: Vec<Inner>| {
            let text = known.as_ref().and_then(|(piece, expert)| expert.describe(piece, &to));
            Move::new(part, Some(from.clone()), grundy_games::Move { to: Some(to), text })
        };
        Ok(options.into_iter().map(in_words).collect())
    }
}

fn sorted(parts: &[Inner]) -> Vec<Inner> {
    let mut parts = parts.to_vec();
    parts.sort_unstable();
    parts
}

fn added<'a>(parts: impl Iterator<Item = &'a Inner>) -> String {
    let parts: Vec<_> = parts.map(Inner::brief).collect();
    if parts.is_empty() { "nothing".into() } else { parts.join(" + ") }
}

impl fmt::Debug for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Match").field("parts", &self.parts).finish_non_exhaustive()
    }
}
