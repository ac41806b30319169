//! Normal play: nimbers add, and where a law gives only outcomes, P parts drop out, equal parts
//! cancel and one N part decides.

use std::collections::HashSet;
use std::time::Duration;

use grundy_core::{Budget, Outcome, Part, Position, Question, Result};
use grundy_games::{Coverage, DynTheory, Found, Move, Value};
use grundy_model::{PartValue, Total};
use num_bigint::BigUint;

use super::{CatalogueMethod, Term, TermMoves, Verdict, unless_limited};
use crate::Status;

/// The effort, in moves to look at, that the rule file may take for what is not strictly needed.
const QUICK: f64 = 3e8;
/// The effort that it may take to add to a part's winning moves, and to find their first.
const FOR_MORE_MOVES: f64 = 3e9;
const FOR_A_MOVE: f64 = 1e11;
/// What the law may still take, after the rule file has used up the budget.
const GRACE: Duration = Duration::from_millis(200);

/// The nimbers of a sum's terms, as far as they are known.
struct Values {
    nimbers: Vec<Option<BigUint>>,
    /// The xor of the known ones.
    known: BigUint,
    /// One term for each unknown nimber that does not cancel.
    unpaired: Vec<usize>,
}

impl CatalogueMethod<'_> {
    /// `None` if no law says anything of the sum.
    pub(super) fn normal(&mut self, terms: &[Term]) -> Result<Option<Verdict>> {
        let mut laws = Vec::with_capacity(terms.len());
        for term in terms {
            self.budget.check()?;
            let value =
                self.experts.with(term).map(|(expert, piece)| expert.value(piece, &self.budget));
            laws.push(value.transpose()?.unwrap_or(Value::Unknown));
        }
        if !terms.is_empty() && laws.iter().all(|law| *law == Value::Unknown) {
            return Ok(None);
        }
        if self.is_heard() {
            self.explain_terms(terms);
        }
        let values = self.values(terms, &laws)?;
        let is_by_law = |(law, nimber): (&Value, &Option<BigUint>)| {
            matches!(law, Value::Nimber(_)) || nimber.is_none()
        };
        let is_proved = terms.is_empty() || laws.iter().zip(&values.nimbers).any(is_by_law);
        let nimber = values.unpaired.is_empty().then(|| values.known.clone());
        let wins = nimber != Some(BigUint::ZERO);
        let (moves, moves_complete) = if wins && self.options.moves > 0 {
            let found = self.winning_moves(terms, &values)?;
            self.spread(terms, found)
        } else {
            (Vec::new(), true)
        };
        let outcome = if wins { Outcome::N } else { Outcome::P };
        let status = if is_proved { Status::Proved } else { Status::Computed };
        Ok(Some(Verdict { outcome, nimber, status, moves, moves_complete }))
    }

    /// Asks the rule file for the nimbers that the outcome needs, and for others that come cheaply.
    fn values(&mut self, terms: &[Term], laws: &[Value]) -> Result<Values> {
        let mut nimbers = Vec::with_capacity(terms.len());
        for (term, law) in terms.iter().zip(laws) {
            nimbers.push(match law {
                Value::Nimber(nimber) => Some(nimber.clone()),
                Value::Wins => None,
                Value::Unknown => Some(self.computed(term)?),
            });
        }
        let is_wanted = !self.options.outcome_only || terms.len() > 1 && self.options.moves > 0;
        for (term, nimber) in terms.iter().zip(&mut nimbers).filter(|_| is_wanted) {
            if nimber.is_none() && self.effort(term) <= QUICK {
                *nimber = unless_limited(self.computed(term))?;
            }
        }
        if unless_limited(self.budget.check())?.is_none() {
            self.budget = Budget::new(Some(GRACE), None);
        }
        let values = self.add_up(terms, nimbers);
        match values.unpaired[..] {
            [] => Ok(values),
            [_] if values.known == BigUint::ZERO => Ok(values),
            _ => {
                let Values { mut nimbers, unpaired, .. } = values;
                for index in unpaired {
                    let nimber = self.computed(&terms[index])?;
                    for twin in (index..terms.len())
                        .filter(|&twin| nimbers[twin].is_none())
                        .collect::<Vec<_>>()
                    {
                        if twin == index || self.is_same(&terms[index], &terms[twin]) {
                            nimbers[twin] = Some(nimber.clone());
                        }
                    }
                }
                Ok(self.add_up(terms, nimbers))
            }
        }
    }

    fn add_up(&mut self, terms: &[Term], nimbers: Vec<Option<BigUint>>) -> Values {
        // An unknown nimber goes by the first term that has it.
        let (mut firsts, mut parts) = (Vec::<usize>::new(), Vec::new());
        for (index, term) in terms.iter().enumerate().filter(|(_, term)| term.copies() % 2 == 1) {
            parts.push(nimbers[index].clone().map_or_else(
                || {
                    let twin =
                        firsts.iter().copied().find(|&first| self.is_same(&terms[first], term));
                    PartValue::Won(twin.unwrap_or_else(|| *firsts.push_mut(index)))
                },
                PartValue::Nimber,
            ));
        }
        let Total { nimber: known, unpaired } =
            PartValue::sum(parts, false).expect("normal play adds");
        Values { nimbers, known, unpaired }
    }

    fn is_same(&mut self, a: &Term, b: &Term) -> bool {
        let pair = self.experts.with(a).zip(b.piece.as_ref()).filter(|_| a.expert == b.expert);
        pair.is_some_and(|((expert, a), b)| expert.is_same(a, b))
    }

    fn computed(&mut self, term: &Term) -> Result<BigUint> {
        let part = self.part(term)?;
        nimber_of(self.engine.core(), part)
    }

    /// A term wins by moving to the xor of all the others.
    fn target(&mut self, terms: &[Term], index: usize, values: &Values) -> Option<BigUint> {
        match values.unpaired[..] {
            [] => Some(values.nimbers[index].as_ref()? ^ &values.known),
            [only] => self.is_same(&terms[only], &terms[index]).then(|| values.known.clone()),
            _ => None,
        }
    }

    /// The laws and the quick searches go first, so that a slow one runs only if moves are lacking.
    fn winning_moves(&mut self, terms: &[Term], values: &Values) -> Result<Vec<TermMoves>> {
        let (mut found, mut room) = (Vec::<TermMoves>::new(), self.room());
        let taken = |term: &Term, found: &TermMoves| {
            found.moves.len().saturating_mul(term.copies() as usize)
        };
        for (index, term) in terms.iter().enumerate() {
            if room == 0 || self.budget.check().is_err() {
                return Ok(found);
            }
            let mut moves = TermMoves::default();
            if let Some(target) = self.target(terms, index, values) {
                moves = self.by_strategy(term, &target, room)?;
                self.complete(term, &target, room, QUICK, &mut moves)?;
            }
            room = room.saturating_sub(taken(term, &moves));
            found.push(moves);
        }
        for ((index, term), moves) in terms.iter().enumerate().zip(&mut found) {
            if room > 0
                && !moves.is_whole
                && let Some(target) = self.target(terms, index, values)
            {
                let effort = if moves.moves.is_empty() { FOR_A_MOVE } else { FOR_MORE_MOVES };
                room = room.saturating_add(taken(term, moves));
                self.complete(term, &target, room, effort, moves)?;
                room = room.saturating_sub(taken(term, moves));
            }
        }
        Ok(found)
    }

    pub(super) fn by_strategy(
        &mut self,
        term: &Term,
        target: &BigUint,
        room: usize,
    ) -> Result<TermMoves> {
        let Some((expert, piece)) = self.experts.with(term) else {
            return Ok(TermMoves::default());
        };
        let mut found = Found::new(room, &self.budget);
        let coverage = unless_limited(expert.moves_to(piece, target, &mut found))?;
        Ok(TermMoves { moves: found.into_moves(), is_whole: coverage == Some(Coverage::All) })
    }

    /// Lists the moves from the rule file instead, if some are missing and that is within `effort`.
    fn complete(
        &mut self,
        term: &Term,
        target: &BigUint,
        room: usize,
        effort: f64,
        found: &mut TermMoves,
    ) -> Result<()> {
        if found.is_whole || found.moves.len() >= room || self.effort(term) > effort {
            return Ok(());
        }
        let Some(part) = unless_limited(self.part(term))? else { return Ok(()) };
        let (mut expert, budget) = (self.experts.of(term), &self.budget);
        let (mut listed, mut seen) = (Vec::new(), HashSet::new());
        let searched = self.engine.core().each_option(&part, |core, to| {
            if is_worth(&to, target, part.game, core, expert.as_deref_mut(), budget)?
                && seen.insert(to.clone())
            {
                listed.push(to);
            }
            Ok(listed.len() < room)
        });
        found.is_whole = unless_limited(searched)?.is_some();
        if listed.len() >= found.moves.len() {
            let in_words =
                |to: Vec<Position>| Move { text: self.describe(term, &to), to: Some(to) };
            found.moves = listed.into_iter().map(in_words).collect();
        }
        Ok(())
    }
}

pub(super) fn nimber_of(core: &mut grundy_core::Solver, part: Part) -> Result<BigUint> {
    let answer = core.solve(&[part], Question { outcome_only: false, moves: 0 })?;
    Ok(answer.nimber.expect("normal play has nimbers").into())
}

/// Whether the sum `parts` has the nimber `target`: by the law, and else by the rule file.
fn is_worth(
    parts: &[Position],
    target: &BigUint,
    game: usize,
    core: &mut grundy_core::Solver,
    mut expert: Option<&mut (dyn DynTheory + '_)>,
    budget: &Budget,
) -> Result<bool> {
    let (mut sum, needs_outcome) = (BigUint::ZERO, parts.len() == 1 && *target == BigUint::ZERO);
    for position in parts {
        let law =
            expert.as_mut().and_then(|e| e.read(position).map(|piece| e.value(&piece, budget)));
        let part = Part { game, position: position.clone() };
        sum ^= match law.transpose()? {
            Some(Value::Nimber(nimber)) => nimber,
            Some(Value::Wins) if needs_outcome => return Ok(false),
            _ if needs_outcome => {
                let answer = core.solve(&[part], Question { outcome_only: true, moves: 0 })?;
                return Ok(answer.outcome == Outcome::P);
            }
            _ => nimber_of(core, part)?,
        };
    }
    Ok(sum == *target)
}
