//! The worths of the parts that play reaches, in sums of some games.

use std::ops::ControlFlow;

use grundy_core::{Budget, Limit, Part, Position, Result, Settings, Work};
use grundy_laws::prove::Tail;
use grundy_misere::{Addition, Atom, Builder, Element, Forms, Tame, Walk, is_quotient};

use super::row::{Row, size};
use crate::methods::{Context, Convention, Engine, runaway};
use crate::{Error, Game, Options};

/// A row grows by so many heaps, and by this part of its length, between looks for a cycle.
const LEAST_STRETCH: usize = 16;
const STRETCHES: usize = 16;
/// So many positions, and so many moves of each, are looked at to see whether moves split.
const POSITIONS_PROBED: usize = 32;
const MOVES_PROBED: usize = 1 << 10;
const PATIENCE: Work = Work::millions(100);

/// Where worths are to come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Theory {
    Tame,
    Quotient,
    /// The first while it holds, and then the second.
    Either,
}

pub(crate) struct Study {
    games: Vec<Game>,
    theory: Theory,
    pub(crate) walk: Walk,
    /// For each game.
    pub(crate) rows: Vec<Row>,
    tame: Tame,
    pub(crate) builder: Builder,
    pub(super) forms: Forms,
    /// What has gone to forms that nobody needed.
    pub(super) spent_on_forms: Work,
    /// It solves a rule file's positions in normal play first, which costs little beside the walk.
    /// Endless play and moves that hang on the order of a set are thus refused as anywhere else.
    auditor: Engine,
    /// What it gets for a position, before the one look at whether play runs away.
    patience: Work,
    /// How many atoms there were when the cycles were found, and when the checker last ran.
    cycles_at: usize,
    checked_at: usize,
    pub(super) budget: Budget,
}

impl Study {
    pub(crate) fn new(
        games: Vec<Game>,
        theory: Theory,
        options: &Options,
        budget: &Budget,
    ) -> crate::Result<Self> {
        let settings = Convention::of(games.iter().take(1), options)?.settings;
        let mut auditor = Engine::new(&games[0], Settings { misere: false, ..settings }, budget)?;
        let (mut rules, mut rows) = (Vec::new(), Vec::new());
        for game in &games {
            if game.is_loopy() {
                return Err(Error::input(format!("{} is loopy", game.name()))
                    .note("quotients and the genus are of games in which play must end"));
            } else if let Some(why) = game.listed().and_then(|listed| listed.entry.no_misere) {
                return Err(Error::input(format!("{} has no misère play", game.name())).note(why));
            }
            auditor.number(game)?;
            rules.push(game.instantiate(settings.plain, budget)?);
            let tail = |game: &Game| {
                Tail::of(&game.model(None, budget).ok()?).ok().filter(|tail| !tail.never_repeats())
            };
            // A quotient that is shown must speak of heaps as they are typed.
            rows.push(match tail(game) {
                None if theory != Theory::Quotient => Row::new(tail(&game.raw()), true),
                typed => Row::new(typed, false),
            });
        }
        budget.check().map_err(Error::from_rules)?;
        Ok(Study {
            games,
            theory,
            walk: Walk::new(rules),
            rows,
            tame: Tame::default(),
            builder: Builder::default(),
            forms: Forms::default(),
            spent_on_forms: Work::ZERO,
            auditor,
            patience: if settings.plain { Work::UNLIMITED } else { PATIENCE },
            cycles_at: 0,
            checked_at: 0,
            budget: budget.clone(),
        })
    }

    /// The one that earlier questions have left, or else a new one.
    pub(super) fn of(
        games: &[Game],
        theory: Theory,
        context: &mut Context,
    ) -> crate::Result<usize> {
        let suits = |study: &Study| {
            study.theory == theory
                && study.games.iter().map(Game::identity).eq(games.iter().map(Game::identity))
        };
        if let Some(index) = context.studies.iter().rposition(suits) {
            return Ok(index);
        }
        context.studies.push(Study::new(
            games.to_vec(),
            theory,
            &context.options,
            &context.budget,
        )?);
        Ok(context.studies.len() - 1)
    }

    /// Whether the worths are those of the theorem of tame games.
    pub(super) fn is_tame(&self) -> bool {
        self.theory != Theory::Quotient && self.tame.atom_count() == self.walk.atoms().count()
    }

    pub(crate) fn worths(&self) -> &dyn Addition {
        if self.is_tame() { &self.tame } else { self.builder.quotient() }
    }

    /// Whether a move near this part leaves a sum. If none does, a search of it alone is as quick.
    pub(crate) fn splits(&mut self, part: &Part) -> Result<bool> {
        if let Some(tail) = &self.rows[part.game].tail {
            return Ok(tail.leaves_sums());
        }
        let (mut queue, mut splits) = (vec![part.position.clone()], false);
        for index in 0..POSITIONS_PROBED {
            let (Some(position), mut count) = (queue.get(index).cloned(), 0) else { break };
            self.walk.rules(part.game).options(&position, &mut |parts| {
                (splits, count) = (splits || parts.len() > 1, count + 1);
                queue.extend(parts.first().filter(|_| queue.len() < POSITIONS_PROBED).cloned());
                if count < MOVES_PROBED {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            })?;
        }
        Ok(splits)
    }

    fn audit(&mut self, part: &Part) -> Result<()> {
        let game = &self.games[part.game];
        if game.rule_file().is_none() || self.walk.known(part).is_some() {
            return Ok(());
        }
        let sum = std::slice::from_ref(part);
        let mut solve = || self.auditor.solve(sum, false, 0).map(drop).map_err(Error::into_inner);
        match self.budget.within(self.patience, &mut solve) {
            Err(error) if error.is_pause() && self.budget.check().is_ok() => {
                self.patience = Work::UNLIMITED;
                runaway(&game.raw(), &part.position)
                    .map_or_else(solve, |error| Err(error.into_fault()))
            }
            result => result,
        }
    }

    /// Numbers a part, and all that play reaches from it.
    pub(crate) fn atom(&mut self, part: &Part) -> Result<Atom> {
        self.audit(part)?;
        self.walk.atom(part, &self.budget)
    }

    /// The parts that a typed position stands for, if it is valid.
    pub(crate) fn enter(&mut self, game: usize, typed: &Position) -> Result<Option<Vec<Part>>> {
        let parts = self.walk.rules(game).enter(typed)?;
        Ok(parts.map(|parts| parts.into_iter().map(|position| Part { game, position }).collect()))
    }

    /// As [`Study::enter`], for a heap of a row.
    fn heap(&mut self, game: usize, heap: usize) -> Result<Option<Vec<Part>>> {
        let position = Position::Int(heap as i64);
        if self.rows[game].is_raw {
            Ok(Some(vec![Part { game, position }]))
        } else {
            self.enter(game, &position)
        }
    }

    /// The first part that the quotient does not cover, if one has been met.
    pub(crate) fn obstacle(&self) -> Option<&Position> {
        self.walk.parts().get(self.worths().atom_count()).map(|part| &part.position)
    }

    /// Gives every atom a worth. False if only tame ones may have one, and some are wild.
    pub(crate) fn evaluate(&mut self) -> Result<bool> {
        let atoms = self.walk.atoms();
        let is_tame = self.theory != Theory::Quotient && self.tame.extend(atoms, &self.budget)?;
        while !is_tame && self.builder.quotient().atom_count() < atoms.count() {
            if self.theory == Theory::Tame {
                return Ok(false);
            }
            self.builder.step(atoms, &self.budget)?;
        }
        Ok(true)
    }

    /// Takes a game's row a stretch further, but not past `top`.
    pub(crate) fn lengthen(&mut self, game: usize, top: usize) -> Result<()> {
        let length = self.rows[game].heaps.len();
        let last = top.min(length + LEAST_STRETCH + length / STRETCHES);
        for part in self.heap(game, last)?.iter().flatten() {
            self.audit(part)?;
        }
        self.cycles_at = usize::MAX;
        for heap in length..=last {
            let parts = self.heap(game, heap)?;
            let atoms = |parts: Vec<Part>| {
                parts.iter().map(|it| self.walk.atom(it, &self.budget)).collect()
            };
            let atoms = parts.map(atoms).transpose()?;
            self.rows[game].heaps.push(atoms);
            self.budget.spend(Work(100))?;
        }
        Ok(())
    }

    /// Finds the cycles of the rows, among the worths so far.
    pub(crate) fn find_cycles(&mut self) {
        let mut rows = std::mem::take(&mut self.rows);
        if self.cycles_at != self.worths().atom_count() {
            rows.iter_mut().for_each(|row| row.find_cycle(self.worths()));
        }
        (self.cycles_at, self.rows) = (self.worths().atom_count(), rows);
    }

    /// Works until [`Study::image`] knows these parts. It is false as [`Study::evaluate`] is.
    pub(crate) fn reach(&mut self, parts: &[Part]) -> Result<bool> {
        let mut tops = vec![None; self.rows.len()];
        for part in parts.iter().filter(|part| self.is_far(part)) {
            tops[part.game] = tops[part.game].max(size(&part.position));
        }
        let mut near = parts.iter();
        while self.evaluate()? {
            if tops.iter().any(Option::is_some) {
                self.find_cycles();
            }
            let is_short = |(row, top): (&Row, &Option<usize>)| {
                row.proof.is_none() && top.is_some_and(|top| row.heaps.len() <= top)
            };
            if let Some(game) = self.rows.iter().zip(&tops).position(is_short) {
                self.lengthen(game, tops[game].unwrap_or(0))?;
                near = parts.iter();
            } else if let Some(part) = near.find(|part| self.image(part).is_none()) {
                self.atom(part)?;
            } else {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether only a cycle could give this part's worth.
    pub(super) fn is_far(&self, part: &Part) -> bool {
        self.rows[part.game].is_far(&part.position) && self.walk.known(part).is_none()
    }

    pub(crate) fn image(&self, part: &Part) -> Option<Element> {
        let row = &self.rows[part.game];
        Some(match self.walk.known(part) {
            Some(atom) => self.worths().add(0, atom),
            None if row.is_far(&part.position) => self.worths().image(row.twin(&part.position)?),
            None => return None,
        })
    }

    /// The worth of a sum of parts that have been reached.
    pub(crate) fn sum(&self, parts: &[Part]) -> Option<Element> {
        parts.iter().try_fold(0, |sum, part| Some(self.worths().times(sum, self.image(part)?)))
    }

    /// Has the checker prove the quotient, if the worths come from one.
    pub(crate) fn prove(&mut self) -> Result<()> {
        let quotient = self.builder.quotient();
        if !self.is_tame() && self.checked_at != quotient.atom_count() {
            if !is_quotient(quotient, self.walk.atoms(), &self.budget)? {
                return Err(Limit::Reach("the quotient failed its check".into()).into());
            }
            self.checked_at = quotient.atom_count();
        }
        Ok(())
    }

    /// What the worths rest on, for people.
    pub(crate) fn grounds(&self) -> String {
        let count = self.worths().atom_count();
        let mut text = match self.is_tame() {
            true => format!("the {count} parts met are tame, so sums of them play like misère Nim"),
            false => format!(
                "the {count} parts met have a misère quotient of order {}",
                self.builder.quotient().order()
            ),
        };
        for (game, row) in self.games.iter().zip(&self.rows) {
            if let Some((cycle, proof)) = row.cycle.zip(row.proof.as_ref()) {
                let (name, start, length, method) =
                    (game.name(), cycle.start, cycle.length, proof.method);
                text += &format!(
                    "; in {name}, heaps from {start} on have period {length}, by {method}"
                );
            }
        }
        text
    }
}
