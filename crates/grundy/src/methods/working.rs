//! The working of an answer, as it is done by hand: each move with its value, the mex and the xor.
//!
//! It is shown once the answer is known, so most values are in a memo or come from a law. It stops
//! where one would cost more than the answer did.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use grundy_core::{Outcome, Part, Position as Inner, Question, Work};
use grundy_model::ValueKind;
use num_bigint::BigUint;

use super::catalogue::{Entered, PARTS_SHOWN};
use super::{Context, Convention, Sum};
use crate::{Error, Game, Result, Solution};

/// What it may spend, beyond as much again as the answer took.
const ALLOWANCE: Work = Work::millions(200);
/// The share of the time that is left which it may take, in percent.
const TIME_SHARE: u32 = 50;
const MOVES_SHOWN: usize = 40;
/// A mex is worked out from at most so many moves.
const MOST_MOVES: usize = 10_000;
const MAX_BINARY_DIGITS: u64 = 256;

/// Tells the working, if anyone listens. The answer took `spent`.
pub(crate) fn tell(sum: &Sum, solution: &Solution, spent: Work, context: &mut Context) {
    if sum.is_empty()
        || !context.options.working_listener().is_heard()
        || solution.status == crate::Status::Checked
    {
        return;
    }
    let Ok(convention) = Convention::of(sum.iter().map(|&(game, _)| game), &context.options) else {
        return;
    };
    let (budget, mut lines) = (context.budget.clone(), Vec::new());
    // The answer stands, whatever becomes of its working.
    drop(context.with_share(TIME_SHARE, |context| {
        budget.within(ALLOWANCE + spent, || {
            let mut working = Working { context, sum, convention, lines: &mut lines };
            let parts = working.parts()?;
            match working.convention.outcome_only {
                true => working.outcomes(&parts),
                false => working.nimbers(&parts, solution),
            }
        })
    }));
    context.revive();
    context.options.working_listener().tell(|| lines);
}

struct Working<'a> {
    context: &'a mut Context,
    sum: &'a Sum<'a>,
    convention: Convention,
    lines: &'a mut Vec<String>,
}

impl Working<'_> {
    fn parts(&mut self) -> Result<Vec<Entered>> {
        let Context { engines, options, .. } = self.context;
        engines.in_place(self.sum, options, |method| method.entered(self.sum))
    }

    /// The different moves of a part, or `None` if they are too many.
    fn moves(&mut self, game: &Game, from: &Inner) -> Result<Option<Vec<Vec<Inner>>>> {
        let (mut moves, mut seen, mut count) = (Vec::new(), BTreeSet::new(), 0);
        let Context { engines, options, budget, .. } = self.context;
        let mut keep = |to: &[Inner]| {
            count += 1 + to.iter().map(Inner::entry_count).sum::<usize>() / 64;
            if seen.insert(to.to_vec()) {
                moves.push(to.to_vec());
            }
            if count > MOST_MOVES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let listed = engines.in_place(self.sum, options, |method| {
            let number = method.engine.number(game)?;
            let rules = method.engine.core().rules(number);
            Ok(budget.within(ALLOWANCE / 4, || rules.options(from, &mut keep)))
        })?;
        budget.recover_memory();
        Ok((listed.is_ok() && count <= MOST_MOVES).then_some(moves))
    }

    /// By a proved law, or else from the rules.
    fn nimber(&mut self, game: &Game, position: &Inner) -> Result<BigUint> {
        let Context { engines, options, laws, .. } = self.context;
        let is_typed = game.listed().is_some() || engines.entrance(game)?.enters_as_typed();
        let of_parts = if is_typed { game.clone() } else { laws.raw(game) };
        let by_law = laws.read(&of_parts, position, ValueKind::Nimbers);
        match by_law
            .filter(|(_, law)| law.proof().is_some())
            .and_then(|(value, _)| value.to_biguint())
        {
            Some(nimber) => Ok(nimber),
            None => engines.in_place(self.sum, options, |method| method.nimber(game, position)),
        }
    }

    fn nimbers(&mut self, parts: &[Entered], solution: &Solution) -> Result<()> {
        let (total, mut rows) =
            (solution.nimber.as_ref().map(|nimber| nimber.to_big()), Vec::new());
        for part in parts.iter().take(PARTS_SHOWN) {
            let mut nimber = part.nimber.clone();
            if let (None, Some(position), Some(_)) = (&nimber, &part.position, &total) {
                nimber = self.nimber(&part.game, position).ok();
            }
            if let (Some(position), Some(nimber), Some(total)) = (&part.position, &nimber, &total) {
                let label =
                    if parts.len() > 1 { format!("{}: ", part.label) } else { String::new() };
                let lines = self.mex(&part.game, position, &(nimber ^ total)).unwrap_or_default();
                self.lines.extend(lines.into_iter().map(|line| format!("{label}{line}")));
            }
            // Equal parts cancel in pairs.
            rows.push(((part.copies % 2 == 0).then_some(BigUint::ZERO).or(nimber), &*part.label));
        }
        if solution.parts > 1 {
            self.lines.extend(in_binary(&rows, parts.len(), total.as_ref()));
        }
        self.lines.push(match total {
            Some(total) if total == BigUint::ZERO => {
                "the nimber is 0 and no move keeps it 0, so the player to move loses".into()
            }
            Some(total) => {
                format!("the nimber is {total}, not 0, so the player to move wins by making it 0")
            }
            None => "the nimber is not 0, so the player to move wins by making it 0".into(),
        });
        Ok(())
    }

    /// A line for each move, and one for their mex. A move to `target` wins.
    fn mex(&mut self, game: &Game, from: &Inner, target: &BigUint) -> Result<Vec<String>> {
        let shown = from.brief();
        let Some(moves) = self.moves(game, from)? else {
            return Ok(vec![format!("{shown} has too many moves to work through")]);
        };
        let (mut lines, mut seen) = (Vec::new(), BTreeSet::new());
        for to in &moves {
            let nimbers: Vec<_> =
                to.iter().map(|part| self.nimber(game, part)).collect::<Result<_>>()?;
            let xor = nimbers.iter().fold(BigUint::ZERO, |xor, nimber| xor ^ nimber);
            if lines.len() < MOVES_SHOWN {
                let steps = if to.len() > 1 {
                    format!("{} = ", joined(&nimbers, " xor "))
                } else {
                    String::new()
                };
                let wins = if xor == *target { ", which wins" } else { "" };
                lines.push(format!("{shown} -> {} has nimber {steps}{xor}{wins}", added(to)));
            }
            seen.insert(xor);
        }
        lines.extend(more(moves.len()));
        let mex =
            (0_usize..).zip(&seen).take_while(|&(least, nimber)| *nimber == least.into()).count();
        let seen = joined(&Vec::from_iter(seen), ", ");
        lines.push(format!("{shown} has nimber mex{{{seen}}} = {mex}"));
        Ok(lines)
    }

    /// Without nimbers, a move is judged by the whole sum that it leaves.
    fn outcomes(&mut self, entered: &[Entered]) -> Result<()> {
        let Context { engines, options, .. } = self.context;
        let numbered = engines.in_place(self.sum, options, |method| {
            let part = |part: &Entered| {
                let game = method.engine.number(&part.game)?;
                Ok(part
                    .position
                    .clone()
                    .filter(|_| part.copies == 1)
                    .map(|position| Part { game, position }))
            };
            entered.iter().map(part).collect::<Result<Option<Vec<Part>>>>()
        })?;
        let Some(parts) = numbered.filter(|parts| parts.len() <= PARTS_SHOWN) else {
            return Ok(());
        };
        let (mut lines, mut seen) = (Vec::new(), Vec::new());
        for (index, (part, Entered { game, label, .. })) in parts.iter().zip(entered).enumerate() {
            let Some(moves) = self.moves(game, &part.position)? else { return Ok(()) };
            let label = if parts.len() > 1 { format!("{label}: ") } else { String::new() };
            for (count, to) in moves.iter().enumerate() {
                let mut after = parts.clone();
                after.splice(
                    index..=index,
                    to.iter().map(|to| Part { game: part.game, position: to.clone() }),
                );
                let Context { engines, options, .. } = self.context;
                let answer = engines.in_place(self.sum, options, |method| {
                    let question = Question { outcome_only: true, moves: 0 };
                    method.engine.core().solve(&after, question).map_err(Error::from_rules)
                })?;
                let leaves = match answer.outcome {
                    Outcome::P => "P: the opponent loses",
                    Outcome::N => "N: the opponent wins",
                    Outcome::D => "D: a draw",
                };
                if count < MOVES_SHOWN {
                    lines.push(format!(
                        "{label}{} -> {} leaves {leaves}",
                        part.position.brief(),
                        added(to)
                    ));
                }
                seen.push(answer.outcome);
            }
            lines.extend(more(moves.len()));
        }
        lines.push(
            match () {
                () if seen.is_empty() && self.convention.settings.misere => {
                    "there is no move, so in misère play this is N: the player to move wins"
                }
                () if seen.contains(&Outcome::P) => {
                    "a move leaves P, so this is N: the player to move wins"
                }
                () if seen.contains(&Outcome::D) => {
                    "no move leaves P, but one leaves D, so this is a draw"
                }
                () => "no move leaves P, so this is P: the player to move loses",
            }
            .into(),
        );
        self.lines.extend(lines);
        Ok(())
    }
}

fn joined(items: &[impl ToString], separator: &str) -> String {
    let more = (items.len() > MOVES_SHOWN).then(|| "...".to_owned());
    items
        .iter()
        .take(MOVES_SHOWN)
        .map(ToString::to_string)
        .chain(more)
        .collect::<Vec<_>>()
        .join(separator)
}

fn added(parts: &[Inner]) -> String {
    let briefs: Vec<_> = parts.iter().take(MOVES_SHOWN + 1).map(Inner::brief).collect();
    if parts.is_empty() { "nothing".into() } else { joined(&briefs, " + ") }
}

fn more(moves: usize) -> Option<String> {
    (moves > MOVES_SHOWN).then(|| format!("... and {} more", moves - MOVES_SHOWN))
}

/// The nimbers of the first of `count` parts, one above the other, and their xor.
fn in_binary(
    rows: &[(Option<BigUint>, &str)],
    count: usize,
    total: Option<&BigUint>,
) -> Vec<String> {
    let all = rows.iter().filter_map(|(nimber, _)| nimber.as_ref()).chain(total);
    let width = all.map(BigUint::bits).fold(1, u64::max).min(MAX_BINARY_DIGITS) as usize;
    let line = |nimber: Option<&BigUint>, name: &str| match nimber {
        Some(nimber) if nimber.bits() <= MAX_BINARY_DIGITS => {
            format!("{nimber:0width$b} = {nimber}: {name}")
        }
        Some(nimber) => format!("a nimber of {} bits: {name}", nimber.bits()),
        None => format!("{} = not worked out: {name}", "?".repeat(width)),
    };
    let lines = rows.iter().map(|(nimber, name)| line(nimber.as_ref(), name));
    lines
        .chain((count > rows.len()).then(|| "...".into()))
        .chain([line(total, "their xor")])
        .collect()
}
