//! Misère play: a game's own law, or the SJ rule once its condition is known to hold.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

use grundy_core::{Budget, Outcome, Position, Result, Rules};
use grundy_games::theorems::{mex, misere_nim, nim_sum};
use grundy_games::{Found, Move, Value};
use num_bigint::BigUint;

use super::{CatalogueMethod, Term, TermMoves, Verdict};
use crate::{Error, Game, Status};

/// The most moves to look at for the condition, before a search of the whole sum takes over.
const MAX_CHECKED: u64 = 2_000_000;

/// For each game, the nimbers of positions from which the condition holds. `None` is unfinished.
type Checked = HashMap<(usize, Position), Option<usize>>;

impl CatalogueMethod<'_> {
    /// `None` if no law reaches the sum.
    pub(super) fn misere(&mut self, terms: &[Term]) -> Result<Option<Verdict>> {
        let mut found = Found::new(self.room(), &self.budget);
        let (outcome, found) = if let [term] = terms
            && term.copies() == 1
            && let Some((expert, piece)) = self.experts.with(term)
            && let Some(outcome) = expert.misere_alone(piece, &mut found)?
        {
            (outcome, vec![TermMoves { moves: found.into_moves(), is_whole: true }])
        } else {
            let mut checked = Checked::new();
            if !terms.is_empty() && !terms.iter().any(|term| self.is_tame(term)) {
                return Ok(None);
            }
            let Some(heaps) = self.heaps(terms, MAX_CHECKED, &mut checked)? else {
                return Ok(None);
            };
            if self.is_heard() {
                self.options.explain.tell(|| [sj_in_words(&heaps)]);
            }
            (misere_nim(&heaps), self.sj_moves(terms, &heaps, &checked)?)
        };
        if self.is_heard() {
            self.explain_terms(terms);
        }
        let (moves, is_complete) = self.spread(terms, found);
        let moves_complete = is_complete || outcome == Outcome::P;
        Ok(Some(Verdict { outcome, nimber: None, status: Status::Proved, moves, moves_complete }))
    }

    pub(in crate::methods) fn sj_rule(
        &mut self,
        sum: &[(&Game, crate::Position)],
    ) -> crate::Result<Option<Outcome>> {
        let terms = self.enter(sum)?;
        let is_real =
            |&(game, _): &(&Game, _)| game.listed().is_none_or(|l| l.entry.no_misere.is_none());
        let falls_short =
            |term| self.experts.of(term).is_some_and(|expert| expert.shortfall().is_some());
        if !sum.iter().all(is_real) || terms.iter().any(falls_short) {
            return Ok(None);
        }
        let heaps = self.heaps(&terms, u64::MAX, &mut Checked::new()).map_err(Error::from_rules)?;
        Ok(heaps.map(|heaps| misere_nim(&heaps)))
    }

    fn is_tame(&mut self, term: &Term) -> bool {
        self.experts.with(term).is_some_and(|(expert, piece)| expert.is_tame(piece))
    }

    /// The terms' nimbers, if the condition is found to hold within `allowance` moves.
    fn heaps(
        &mut self,
        terms: &[Term],
        mut allowance: u64,
        checked: &mut Checked,
    ) -> Result<Option<Vec<BigUint>>> {
        let mut heaps = Vec::with_capacity(terms.len());
        for term in terms {
            if term.copies() > 1 {
                return Ok(None);
            } else if let Some((expert, piece)) = self.experts.with(term)
                && expert.is_tame(piece)
                && let Value::Nimber(nimber) = expert.value(piece, &self.budget)?
            {
                heaps.push(nimber);
                continue;
            }
            let (root, rules) = (self.part(term)?.position, self.engine.core().rules(term.game));
            match check(rules, term.game, root, &mut allowance, checked, &self.budget)? {
                Some(nimber) => heaps.push(nimber.into()),
                None => return Ok(None),
            }
        }
        Ok(Some(heaps))
    }

    fn sj_moves(
        &mut self,
        terms: &[Term],
        heaps: &[BigUint],
        checked: &Checked,
    ) -> Result<Vec<TermMoves>> {
        let (sum, is_large) = (nim_sum(heaps), |heap: &BigUint| usize::from(heap.bits() > 1));
        let large: usize = heaps.iter().map(is_large).sum();
        let mut room = if misere_nim(heaps) == Outcome::N { self.room() } else { 0 };
        let mut found = Vec::new();
        for (term, heap) in terms.iter().zip(heaps) {
            if room == 0 {
                break;
            }
            // Beside no other large heap, the winner leaves an odd number of ones.
            let target = &sum ^ heap ^ BigUint::from(u8::from(large == is_large(heap)));
            let moves = if self.is_tame(term) {
                self.by_strategy(term, &target, room)?
            } else {
                let (from, mut unlimited) = (self.part(term)?.position, u64::MAX);
                let rules = self.engine.core().rules(term.game);
                let mut options =
                    options(rules, &from, &mut unlimited, &self.budget)?.unwrap_or_default();
                let mut seen = HashSet::new();
                options.retain(|to| {
                    let nimber = to.clone().map_or(Some(0), |to| checked[&(term.game, to)]);
                    nimber.map(BigUint::from).as_ref() == Some(&target) && seen.insert(to.clone())
                });
                let in_words =
                    |to: Vec<Position>| Move { text: self.describe(term, &to), to: Some(to) };
                TermMoves {
                    moves: options.into_iter().map(Vec::from_iter).map(in_words).collect(),
                    is_whole: true,
                }
            };
            room = room.saturating_sub(moves.moves.len());
            found.push(moves);
        }
        Ok(found)
    }
}

/// What each move leaves, or `None` if one splits or the allowance runs out.
fn options(
    rules: &mut dyn Rules,
    position: &Position,
    allowance: &mut u64,
    budget: &Budget,
) -> Result<Option<Vec<Option<Position>>>> {
    let (mut options, mut is_whole) = (Vec::new(), true);
    rules.options(position, &mut |parts| {
        is_whole = parts.len() <= 1 && *allowance > 0 && budget.check().is_ok();
        *allowance = allowance.saturating_sub(1);
        options.push(parts.first().cloned());
        if is_whole { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    budget.check().map(|()| is_whole.then_some(options))
}

/// The nimber of `root`, if the condition holds on all that play can reach from it.
fn check(
    rules: &mut dyn Rules,
    game: usize,
    root: Position,
    allowance: &mut u64,
    checked: &mut Checked,
    budget: &Budget,
) -> Result<Option<usize>> {
    // A position is on the stack first to be opened, and then with its options to be closed.
    let mut stack = vec![((game, root.clone()), None::<Vec<Option<Position>>>)];
    while let Some((key, opened)) = stack.pop() {
        if let Some(options) = opened {
            let nimber = |to: Option<Position>| to.map_or(Some(0), |to| checked[&(game, to)]);
            // An unfinished option lies on a cycle.
            let Some(nimbers) = options.into_iter().map(nimber).collect::<Option<Vec<_>>>() else {
                return Ok(None);
            };
            if !(nimbers.is_empty() || nimbers.contains(&0) || nimbers.contains(&1)) {
                return Ok(None);
            }
            checked.insert(key, Some(mex(&nimbers)));
        } else if !checked.contains_key(&key) {
            let Some(options) = options(rules, &key.1, allowance, budget)? else { return Ok(None) };
            checked.insert(key.clone(), None);
            stack.push((key, Some(options.clone())));
            let keys = options.into_iter().flatten().map(|to| (game, to));
            stack.extend(keys.filter(|key| !checked.contains_key(key)).map(|key| (key, None)));
        }
    }
    Ok(checked[&(game, root)])
}

fn sj_in_words(heaps: &[BigUint]) -> String {
    let (some, losing) =
        if heaps.iter().any(|heap| heap.bits() > 1) { ("one", 0) } else { ("none", 1) };
    format!(
        "each position of nimber 0 has no move or one to nimber 1, so the SJ rule plays the nimbers \
         as misère Nim: {some} of them exceeds 1, so a xor of {losing} loses, and theirs is {}",
        nim_sum(heaps)
    )
}
