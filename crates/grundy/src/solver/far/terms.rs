//! A sum whose far terms are valued by laws, and the rest by computing.

use std::cell::RefCell;
use std::time::Duration;

use grundy_core::Position as Inner;
use grundy_laws::Finding;
use grundy_laws::moves::{Effort, Values, move_to};
use grundy_model::ValueKind;
use num_bigint::BigInt;

use super::certified;
use super::lawbook::Lawbook;
use super::reach::bulk;
use crate::monitor::WatchedBudget;
use crate::{
    Error, ErrorKind, Game, Integer, Move, Nimber, Options, Outcome, Position, Result, Solution,
    Solver, Status,
};

/// How long winning moves are looked for in one part, and the most that are listed.
const MOVE_PATIENCE: Duration = Duration::from_secs(3);
const MOST_MOVES: usize = 100_000;

/// One typed position of the sum.
pub(super) struct Term {
    pub(super) game: Game,
    pub(super) typed: Inner,
    /// `None` where it is to be computed.
    pub(super) far: Option<Far>,
}

pub(super) struct Far {
    /// The game whose typed positions are the parts: the same one, unless it has a `start`.
    pub(super) of_parts: Game,
    pub(super) parts: Vec<Inner>,
    /// About how many positions play can reach.
    pub(super) positions: f64,
}

/// The value of a term or a part, with the laws behind it.
#[derive(Default)]
pub(super) struct Worth<'a> {
    pub(super) value: BigInt,
    pub(super) laws: Vec<&'a Finding>,
    /// The most that computing a part would take, in seconds.
    pub(super) seconds: f64,
}

pub(super) struct Valuer<'a> {
    book: &'a Lawbook,
    pub(super) about: ValueKind,
    /// Laws that are not proved are passed over, for values and for moves alike.
    is_strict: bool,
    /// For finding winning moves.
    pub(super) effort: Effort,
    pub(super) options: &'a Options,
    /// Computes the near terms, and the small parts that no law speaks of.
    solver: RefCell<Solver>,
}

impl<'a> Valuer<'a> {
    /// `options` hold the time that is left.
    pub(super) fn new(book: &'a Lawbook, about: ValueKind, options: &'a Options) -> Self {
        let quiet = options.quiet().outcome_only(about == ValueKind::Outcomes).moves(0);
        Valuer {
            book,
            about,
            is_strict: false,
            effort: Effort::Full,
            options,
            solver: RefCell::new(Solver::new(&quiet)),
        }
    }

    pub(super) fn strict(self) -> Self {
        Valuer { is_strict: true, ..self }
    }

    fn computed(&self, game: &Game, position: &Inner) -> Result<(BigInt, Solution)> {
        let solution =
            self.solver.borrow_mut().compute(&[(game, Position(position.clone()))], false)?;
        let wins = || (solution.outcome == Outcome::FirstWins).into();
        Ok((solution.nimber.as_ref().map_or_else(wins, |nimber| nimber.to_big().into()), solution))
    }

    fn by_law(&self, game: &Game, position: &Inner) -> Option<Worth<'a>> {
        let reading = self.book.read(game, position, self.about);
        let reading =
            reading.filter(|reading| !self.is_strict || reading.finding.proof().is_some())?;
        let seconds = reading.seconds.unwrap_or(f64::INFINITY);
        Some(Worth { value: reading.value, laws: vec![reading.finding], seconds })
    }

    pub(super) fn part(&self, game: &Game, position: &Inner) -> Option<Worth<'a>> {
        // A law says nothing of a position that is not valid, though play may reach one.
        let is_valid = || {
            self.solver
                .borrow_mut()
                .parts(game, position)
                .is_ok_and(|parts| parts == [position.clone()])
        };
        if let Some(worth) = self.by_law(game, position).filter(|_| is_valid()) {
            return Some(worth);
        }
        let (value, _) = bulk(position).is_none().then(|| self.computed(game, position).ok())??;
        Some(Worth { value, ..Worth::default() })
    }

    pub(super) fn far(&self, term: &Term, far: &Far) -> Option<Worth<'a>> {
        let by_parts = || {
            let parts = far.parts.iter().map(|part| Some((part, self.part(&far.of_parts, part)?)));
            self.add(parts.collect::<Option<_>>()?, term.game.is_misere())
        };
        let is_sure = |worth: &Worth| worth.laws.iter().all(|law| law.proof().is_some());
        match self.by_law(&term.game, &term.typed) {
            Some(worth) if is_sure(&worth) => Some(worth),
            typed => by_parts().filter(|worth| typed.is_none() || is_sure(worth)).or(typed),
        }
    }

    /// Nimbers add. Of outcomes, P parts drop out, equal parts cancel, and one N part decides.
    fn add<K: PartialEq>(&self, parts: Vec<(K, Worth<'a>)>, misere: bool) -> Option<Worth<'a>> {
        let (count, mut total, mut wins) = (parts.len(), Worth::default(), Vec::new());
        for (key, worth) in parts {
            if self.about == ValueKind::Outcomes && worth.value != BigInt::ZERO {
                match wins.iter().position(|other| *other == key) {
                    Some(twin) => drop(wins.swap_remove(twin)),
                    None => wins.push(key),
                }
            }
            total.value ^= worth.value;
            total.laws.extend(worth.laws);
            total.seconds = total.seconds.max(worth.seconds);
        }
        (wins.len() <= 1 && (count == 1 || !misere)).then_some(total)
    }

    /// `None` if the laws do not settle it. The moves are left to [`Valuer::add_moves`].
    pub(super) fn solve(&self, terms: &[Term]) -> Result<Option<Settled<'a>>> {
        let far = terms.iter().map(|term| term.far.as_ref().map(|far| self.far(term, far)));
        let far: Vec<Option<Option<Worth>>> = far.collect();
        if far.iter().flatten().any(Option::is_none) {
            return Ok(None);
        }
        let (mut worths, mut counts) = (Vec::new(), Vec::new());
        for (index, (term, worth)) in terms.iter().zip(far).enumerate() {
            let twin = terms
                .iter()
                .position(|other| other.game.is(&term.game) && other.typed == term.typed);
            let (worth, count) = match (worth.flatten(), &term.far) {
                (Some(worth), Some(far)) => (worth, far.parts.len()),
                _ => {
                    let (value, solution) = self.computed(&term.game, &term.typed)?;
                    (Worth { value, ..Worth::default() }, solution.parts)
                }
            };
            counts.push((worth.value.clone(), count));
            worths.push((twin.unwrap_or(index), worth));
        }
        Ok(self
            .add(worths, terms[0].game.is_misere())
            .map(|total| Settled { total, terms: counts }))
    }

    pub(super) fn solution(&self, terms: &[Term], settled: &Settled) -> Result<Solution> {
        let mut solution = Solution::of_nothing(true);
        let value = &settled.total.value;
        solution.status = if self.is_strict { Status::Proved } else { Status::Checked };
        solution.parts = settled.terms.iter().map(|(_, count)| count).sum();
        if self.about == ValueKind::Nimbers && !self.options.outcome_only {
            solution.nimber = Some(Nimber::from_big(value.magnitude().clone()));
        }
        if *value != BigInt::ZERO {
            solution.outcome = Outcome::FirstWins;
            self.add_moves(terms, settled, &mut solution)?;
        }
        Ok(solution)
    }

    fn add_moves(&self, terms: &[Term], settled: &Settled, solution: &mut Solution) -> Result<()> {
        let (wanted, mut first, mut is_whole) = (self.options.moves.min(MOST_MOVES), 0, true);
        for (term, (value, count)) in terms.iter().zip(&settled.terms) {
            let room = wanted - solution.moves.len();
            if room == 0 {
                solution.moves_complete = wanted == self.options.moves;
                return Ok(());
            }
            let target = &settled.total.value ^ value;
            let found = match &term.far {
                // Outcomes cannot tell which moves make a P part equal to an N part.
                _ if self.about == ValueKind::Outcomes && target != BigInt::ZERO => {
                    Ok((Vec::new(), false))
                }
                Some(far) => match self.certified_moves(term, far, &settled.total.value, room) {
                    Some(found) => Ok(found),
                    None => self.far_moves(far, &settled.total.value, room),
                },
                None => self.near_moves(term, target, *count, room),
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
    fn near_moves(
        &self,
        term: &Term,
        target: BigInt,
        parts: usize,
        room: usize,
    ) -> Result<(Vec<Move>, bool)> {
        let mut solver = Solver::new(&self.options.quiet().outcome_only(false).moves(room));
        let nim = solver.load(Game::named("nim"))?;
        let sum = [(&term.game, Position(term.typed.clone())), (&nim, Integer(target).into())];
        let mut solution = solver.compute(&sum, false)?;
        solution.moves.retain(|found| found.part() < parts);
        Ok((solution.moves, solution.moves_complete))
    }

    /// As [`Valuer::far_moves`], by the automata of a proof, which miss none.
    fn certified_moves(
        &self,
        term: &Term,
        far: &Far,
        change: &BigInt,
        room: usize,
    ) -> Option<(Vec<Move>, bool)> {
        let (laws, budget) = (self.far(term, far)?.laws, self.move_budget());
        let certificate = laws.iter().find_map(|law| law.proof()?.certificate())?;
        let change = (self.about == ValueKind::Nimbers).then_some(change);
        certified::moves(certificate, &far.parts, change, room, &budget).map(|moves| (moves, true))
    }

    pub(super) fn move_budget(&self) -> WatchedBudget {
        self.options.budget(Some(
            self.options.time.map_or(MOVE_PATIENCE, |time| MOVE_PATIENCE.min(time / 2)),
        ))
    }

    /// Lends `work` the values of a game's positions, with hints from the law behind `worth`.
    pub(super) fn with_values<T>(
        &self,
        game: &Game,
        worth: &Worth,
        work: impl FnOnce(&Values) -> T,
    ) -> T {
        let finding = worth.laws.first();
        let value = |position: &Inner| self.part(game, position).map(|worth| worth.value);
        let point = |position: &Inner| finding?.domain.point(position, &finding?.constants);
        let (law, misere) = (finding.map(|finding| &finding.law), game.is_misere());
        work(&Values { about: self.about, misere, value: &value, law, point: &point })
    }

    /// The moves that change the term's value by `change`, under xor.
    fn far_moves(&self, far: &Far, change: &BigInt, room: usize) -> Result<(Vec<Move>, bool)> {
        let (mut moves, mut is_whole, game) = (Vec::new(), true, &far.of_parts);
        for (index, part) in far.parts.iter().enumerate() {
            let budget = self.move_budget();
            let worth = self
                .part(game, part)
                .filter(|worth| self.about == ValueKind::Nimbers || worth.value == *change);
            let Some((worth, mut rules)) =
                worth.zip(game.far_rules(&budget)).filter(|_| moves.len() < room)
            else {
                is_whole = false;
                continue;
            };
            let (target, most) = (&worth.value ^ change, room - moves.len());
            let found = self.with_values(game, &worth, |values| {
                move_to(&mut *rules, part, (&target, values), (most, self.effort), &budget)
            });
            let found = found.map_err(Error::from_rules)?;
            is_whole &= found.complete;
            let written = |to| {
                Move::new(
                    index,
                    Some(part.clone()),
                    grundy_games::Move { to: Some(to), text: None },
                )
            };
            moves.extend(found.moves.into_iter().map(written));
        }
        Ok((moves, is_whole))
    }
}

pub(super) struct Settled<'a> {
    pub(super) total: Worth<'a>,
    /// Each term's value, and how many parts it has.
    terms: Vec<(BigInt, usize)>,
}
