//! A sum in which each tuple of independent entries is replaced by those entries.

use std::collections::HashSet;
use std::ops::ControlFlow;

use grundy_core::{Answer, Outcome, Part, Position as Inner, Work};
use grundy_symbolic::Entries;

use super::{Context, Sum};
use crate::{Conjecture, Error, Game, Move, Position, Result, Solution, Status};

/// How many parts an explanation lists.
const PARTS_SHOWN: usize = 8;
const LOOK_FOR_AN_END: Work = Work::millions(500);

/// A game's entries, and their game once that has been needed.
type Reading = (Entries, Option<Game>);

/// For each game that has been read.
#[derive(Default)]
pub(super) struct EntryGames(Vec<(Game, Option<Reading>)>);

pub(crate) struct Split {
    terms: Vec<(Game, Position)>,
    /// The parts of the sum as it was asked.
    wholes: Vec<Whole>,
}

struct Whole {
    /// The number of its first part in the split sum.
    first: usize,
    /// `None` if it is left as it is.
    split: Option<(Entries, Inner)>,
}

impl EntryGames {
    fn of(&mut self, game: &Game) -> Option<&mut Reading> {
        let index = self.0.iter().position(|(known, _)| known.is(game)).unwrap_or_else(|| {
            self.0.push((game.clone(), game.entries().map(|entries| (entries, None))));
            self.0.len() - 1
        });
        self.0[index].1.as_mut()
    }
}

impl Split {
    /// A law that the user gave is used as it is, and the catalogue counts its parts in its own way.
    pub(crate) fn applies(sum: &Sum, context: &mut Context) -> bool {
        sum.iter().any(|(game, _)| context.entry_games.of(game).is_some())
            && !sum.iter().any(|(game, _)| {
                game.listed().is_some()
                    || context.entry_games.of(game).is_some() && context.laws.has_law_of(game)
            })
    }

    /// `None` if a position is not of the form that its rules were read for, or the parts would not
    /// give what is asked.
    pub(crate) fn of(sum: &Sum, context: &mut Context) -> Result<Option<Self>> {
        let (mut split, mut count) = (Split { terms: Vec::new(), wholes: Vec::new() }, 0);
        for &(game, ref typed) in sum {
            let typed = game.signature().fit(typed.clone())?;
            let parts =
                context.engines.enter(game, &typed.0)?.ok_or_else(|| game.not_valid(&typed))?;
            let Some((entries, entry_game)) = context.entry_games.of(game) else {
                split
                    .wholes
                    .extend((count..count + parts.len()).map(|first| Whole { first, split: None }));
                split.terms.push((game.clone(), typed));
                count += parts.len();
                continue;
            };
            if entry_game.is_none() {
                *entry_game = game.of_entry(entries, &context.budget);
            }
            if entries.has_ending()
                && !(context.options.outcome_only && sum.len() == 1 && parts.len() == 1)
            {
                return Ok(None);
            }
            for whole in parts {
                let (Some(pieces), Some(entry_game)) = (entries.split(&whole), &entry_game) else {
                    return Ok(None);
                };
                split.wholes.push(Whole { first: count, split: Some((entries.clone(), whole)) });
                count += pieces.len();
                split
                    .terms
                    .extend(pieces.into_iter().map(|piece| (entry_game.clone(), Position(piece))));
            }
        }
        context.explain(|| split.explanation());
        Ok(Some(split))
    }

    /// A move that ends play, where an entry can end it. The sum has no value then.
    pub(crate) fn win_at_once(&self, game: &Game, context: &mut Context) -> Option<Solution> {
        let [Whole { split: Some((entries, whole)), .. }] = &self.wholes[..] else { return None };
        let (budget, asked) = (context.budget.clone(), context.options.moves);
        let (mut outer, mut moves) =
            (game.instantiate(true, &budget).ok().filter(|_| entries.has_ending())?, Vec::new());
        let inner = context.engines.entrance(game).ok()?;
        let mut note = |option: &[Inner]| {
            let mut is_over = true;
            let mut refute = |_: &[Inner]| {
                is_over = false;
                ControlFlow::Break(())
            };
            if option.iter().all(|part| inner.options(part, &mut refute).is_ok()) && is_over {
                moves.push(grundy_core::Move { part: 0, to: option.to_vec() });
            }
            if moves.is_empty() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        budget.within(LOOK_FOR_AN_END, || outer.options(whole, &mut note)).ok()?;
        let moves = (!moves.is_empty()).then(|| moves.into_iter().take(asked).collect())?;
        let answer =
            Answer { outcome: Outcome::N, nimber: None, moves, moves_complete: asked <= 1 };
        Some(Solution::new(answer, &[Part { game: 0, position: whole.clone() }], Status::Computed))
    }

    pub(crate) fn sum(&self) -> Vec<(&Game, Position)> {
        self.terms.iter().map(|(game, typed)| (game, typed.clone())).collect()
    }

    fn tuple(&self) -> &str {
        let mut splits = self.wholes.iter().filter_map(|whole| whole.split.as_ref());
        splits.next().map_or("the position", |(entries, _)| entries.name())
    }

    fn explanation(&self) -> String {
        let parts: Vec<_> =
            self.terms.iter().take(PARTS_SHOWN).map(|(_, part)| part.0.brief()).collect();
        format!(
            "parts: a move changes one entry of {}, whatever the others are, so this is the sum {}{}",
            self.tuple(),
            parts.join(" + "),
            if self.terms.len() > PARTS_SHOWN { " + ..." } else { "" }
        )
    }

    /// What was said of the split sum, said of the one that was asked.
    pub(crate) fn restore(&self, result: Result<Solution>, context: &Context) -> Result<Solution> {
        result.map(|solution| self.solution(solution, context)).map_err(|error| {
            let conjecture = error.conjecture().map(|it| self.conjecture(it.clone(), context));
            conjecture.map_or(error, Error::unsettled)
        })
    }

    fn conjecture(&self, conjecture: Conjecture, context: &Context) -> Conjecture {
        let Some(predicted) = conjecture.solution().cloned() else { return conjecture };
        conjecture.of_whole(self.solution(predicted, context), self.tuple())
    }

    fn solution(&self, mut solution: Solution, context: &Context) -> Solution {
        let (found, mut seen) = (std::mem::take(&mut solution.moves), HashSet::new());
        let was_cut_short = found.len() >= context.options.moves;
        for found in found {
            let Some((part, from, to)) = self.whole_move(&found) else {
                solution.moves_complete = false;
                continue;
            };
            let bytes = to.iter().map(Inner::entry_count).sum::<usize>() * size_of::<Inner>();
            if !context.budget.fits(bytes) {
                solution.moves_complete = false;
                break;
            }
            // Equal entries may have moves that leave one and the same tuple.
            if seen.insert((part, to.clone())) {
                let made = grundy_games::Move { to: Some(to), text: None };
                solution.moves.push(Move::new(part, Some(from), made));
            } else if was_cut_short {
                solution.moves_complete = false;
            }
        }
        let conjecture = solution.conjecture.take().map(|it| self.conjecture(*it, context).into());
        Solution { parts: self.wholes.len(), conjecture, ..solution }
    }

    /// The part that moves, as it was and as it is left.
    fn whole_move(&self, found: &Move) -> Option<(usize, Inner, Vec<Inner>)> {
        let part =
            self.wholes.partition_point(|whole| whole.first <= found.part()).checked_sub(1)?;
        let to: Vec<Inner> = found.to()?.iter().map(|piece| piece.0.clone()).collect();
        Some(match &self.wholes[part] {
            Whole { split: None, .. } => (part, found.from()?.0.clone(), to),
            Whole { first, split: Some((entries, whole)) } => {
                (part, whole.clone(), vec![entries.join(whole, found.part() - first, &to)?])
            }
        })
    }
}
