//! Small positions with their moves, from which the parts of a proof are guessed.

use std::ops::ControlFlow;

use grundy_core::{Budget, Rng, Work};
use grundy_model::arrays::{Choice, Family, Kind, List, Term, Values};
use grundy_model::{Entries, Value};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Claim, strategy};
use crate::Step;

const LONGEST: usize = 7;
const MOST_MOVES: usize = 150;
const DRAWS_A_SAMPLE: usize = 20;
pub(super) const FUEL: u64 = 200_000;
const NODE_WORK: Work = Work(25);

pub(super) type Position = Vec<Value<i64>>;

pub(super) struct Sample {
    pub(super) position: Position,
    /// The law's. For outcomes it is 0 or 1.
    pub(super) value: i64,
    pub(super) moves: Vec<Move>,
}

pub(super) struct Move {
    pub(super) family: usize,
    /// For each counter its value, and for each row its entries.
    pub(super) choices: Vec<Vec<i64>>,
    pub(super) option: Position,
    pub(super) value: i64,
}

/// Pays for what `read` works out at the position.
pub(super) fn at<T>(
    position: &[Value<i64>],
    budget: &Budget,
    read: impl FnOnce(&mut Values<i64>) -> T,
) -> Step<T> {
    let mut values = Values::of_position(position, FUEL);
    let result = read(&mut values);
    budget.spend(NODE_WORK * (20 + FUEL - values.fuel))?;
    Ok(result)
}

/// About so many, of those that start where `is_claimed` holds and those that play reaches from there.
pub(super) fn draw(
    claim: &Claim,
    is_claimed: &Term,
    count: usize,
    budget: &Budget,
) -> Step<Vec<Sample>> {
    let (random, mut seen) = (&mut Rng::with_seed(count as u64), FxHashSet::default());
    let mut samples: Vec<Sample> = Vec::new();
    for _ in 0..count * DRAWS_A_SAMPLE {
        let typed = typed(claim, random);
        let mut next = at(&typed, budget, |values| {
            let starts =
                moves(claim, &claim.model.starts, values.holds(is_claimed)?.then_some(values)?);
            Some(starts?.pop()?.option)
        })?;
        while let Some(position) = next.take().filter(|position| seen.insert(position.clone())) {
            let moves = at(&position, budget, |values| moves(claim, &claim.model.moves, values))?;
            if let (Some(moves), Some(value)) = (moves, value(claim, &position)) {
                next = random
                    .choice(&moves)
                    .filter(|_| random.u8(..3) == 0)
                    .map(|it| it.option.clone());
                samples.push(Sample { position, value, moves });
            }
        }
        if samples.len() >= count {
            break;
        }
    }
    Ok(samples)
}

impl Sample {
    /// From another law. False if that lacks some.
    pub(super) fn take_values(&mut self, claim: &Claim) -> bool {
        let options = self.moves.iter_mut().map(|it| (&it.option, &mut it.value));
        let mut all = options.chain([(&self.position, &mut self.value)]);
        all.all(|(position, own)| value(claim, position).map(|value| *own = value).is_some())
    }

    pub(super) fn meets_mex_rule(&self, claim: &Claim) -> bool {
        let has = |value| self.moves.iter().any(|it| it.value == value);
        match claim.is_of_nimbers {
            true => (0..).find(|&value| !has(value)) == Some(self.value),
            false => (self.value == 1) == (has(0) || claim.is_misere && self.moves.is_empty()),
        }
    }
}

fn value(claim: &Claim, position: &[Value<i64>]) -> Option<i64> {
    strategy::value(&claim.law, claim.is_of_nimbers, position)
}

/// `None` if there are many, or one has no value.
fn moves(claim: &Claim, families: &[Family], values: &mut Values<i64>) -> Option<Vec<Move>> {
    let mut moves = Vec::new();
    for (family, Family { region, option }) in families.iter().enumerate() {
        let lists = region.0.iter().filter_map(|choice| match choice {
            Choice::Counter { name, .. } => Some(List::dense(1.into(), |_| Term::var(*name))),
            Choice::Row { name, .. } => Some(List::argument(*name)),
            Choice::Test(_) => None,
        });
        let lists = lists.collect_vec();
        let made = |values: &mut Values<i64>| {
            values.fuel = values.fuel.checked_sub(30)?;
            let choices = lists.iter().map(|list| list.members(values)).collect::<Option<_>>()?;
            let option: Position =
                option.iter().map(|part| part.value(values)).collect::<Option<_>>()?;
            Some(Move { family, choices, value: value(claim, &option)?, option })
        };
        let walk = region.walk(values, &mut |values| match made(values) {
            Some(made) if moves.len() < MOST_MOVES => {
                moves.push(made);
                ControlFlow::Continue(())
            }
            _ => ControlFlow::Break(()),
        });
        walk?.continue_value()?;
    }
    Some(moves)
}

/// Many have equal entries, or entries in order, since laws and `valid` often ask for that.
fn typed(claim: &Claim, random: &mut Rng) -> Position {
    let (length, top) = (random.usize(..=LONGEST), [1, 2, 3, 4, 7, 15][random.usize(..6)]);
    let arguments = claim.arguments.iter().zip(claim.spans).zip(&claim.model.typed);
    let each = arguments.map(|((argument, span), (_, kind))| {
        let number = |random: &mut Rng| match &argument.shape.entries {
            Entries::Letters(letters) => {
                random.choice(letters).map_or(0, |&it| u32::from(it).into())
            }
            _ => span.low.saturating_add(random.i64(0..=top)),
        };
        let mut entries = (0..length).map(|_| number(random)).collect_vec();
        match random.u8(..8) {
            _ if *kind == Kind::Int => return Value::Int(number(random)),
            _ if *kind == Kind::Set => entries = entries.into_iter().sorted().dedup().collect(),
            0 => entries.sort_unstable(),
            1 => entries.sort_unstable_by(|a, b| b.cmp(a)),
            2 | 3 if *kind == Kind::Tuple => {
                entries.sort_unstable();
                (0..)
                    .zip(&mut entries)
                    .for_each(|(place, entry)| *entry = entry.saturating_add(place));
            }
            _ => {}
        }
        Value::Ints(entries)
    });
    each.collect()
}
