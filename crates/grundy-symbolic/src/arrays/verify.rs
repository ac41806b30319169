//! Compares a model with the interpreter at small positions, so that no slip in reading the rules
//! reaches a proof.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_core::{Budget, Error, Position, Rng, Rules, Work};
use grundy_model::arrays::{Family, Kind, Model, Region, Values};
use grundy_model::{Packing, Value};
use grundy_rules::tree::ExprKind;
use grundy_rules::{Interpreted, Module};

use super::families::Layout;
use crate::tree::{Node, nodes};

/// Of a model's nodes and of the interpreter's steps, at one position.
const FUEL: u64 = 1 << 16;
const NODE_WORK: Work = Work(20);
/// No more positions are drawn once the model has used so much fuel.
const MOST_FUEL: u64 = 1 << 22;

type Point = Vec<Value<i64>>;

/// How many positions are drawn, and their greatest length and int.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub(super) draws: usize,
    pub(super) longest: usize,
    pub(super) largest: i64,
}

pub(super) const QUICK: Effort = Effort { draws: 128, longest: 6, largest: 7 };

pub(super) struct Check<'a> {
    rules: Interpreted,
    model: &'a Model,
    typed: &'a Layout,
    played: &'a Layout,
    budget: &'a Budget,
    letters: Vec<char>,
    random: Rng,
    fuel_used: u64,
    /// At how many positions the moves were compared.
    compared: usize,
}

/// What a model says of a position.
enum Reading {
    Fault,
    /// Too much work, or ints that are too large.
    Unknown,
    Options(Vec<Point>),
}

impl Layout {
    fn position(&self, point: &Point) -> Option<Position> {
        let mut values = Vec::new();
        for (at, (value, (_, kind))) in point.iter().zip(&self.arguments).enumerate() {
            let ints = value.numbers().map(|&int| Position::Int(int));
            match kind {
                Kind::Int => values.extend(ints),
                _ if self.packing == Packing::Flattened && at + 1 == point.len() => {
                    values.extend(ints)
                }
                Kind::Tuple => values.push(Position::tuple(ints)),
                // As it is, so that one out of order is unlike any of the interpreter's.
                Kind::Set => values.push(Position::Set(ints.collect())),
                Kind::Text => {
                    let letters =
                        value.numbers().map(|&code| char::from_u32(code.try_into().ok()?));
                    values.push(Position::Str(letters.collect::<Option<String>>()?.into()));
                }
            }
        }
        if self.packing == Packing::Lone { values.pop() } else { Some(Position::tuple(values)) }
    }
}

/// Those of the strings in the rule file, up to a few, and two more.
fn letters(module: &Module) -> Vec<char> {
    let (mut letters, mut blocks) = (Vec::new(), vec![&module.program().body]);
    while let Some(block) = blocks.pop() {
        for node in nodes(block) {
            blocks.extend(node.function().map(|function| &function.body));
            if let Node::Expr(expr) = node
                && let ExprKind::Str(text) = &expr.kind
            {
                letters.extend(text.chars());
            }
        }
    }
    let own = itertools::Itertools::unique(letters.into_iter()).take(6);
    itertools::Itertools::unique(own.chain(['1', '0', 'a'])).collect()
}

impl<'a> Check<'a> {
    pub(super) fn new(
        module: &Arc<Module>,
        raw: bool,
        model: &'a Model,
        [typed, played]: [&'a Layout; 2],
        budget: &'a Budget,
    ) -> Self {
        let mut rules = Interpreted::new(Arc::clone(module), raw, budget.clone());
        rules.limit_steps(FUEL as i64);
        let (letters, random) = (letters(module), Rng::with_seed(3));
        Self { rules, model, typed, played, budget, letters, random, fuel_used: 0, compared: 0 }
    }

    /// Gives the number of positions at which the moves were compared.
    pub(super) fn run(mut self, effort: Effort) -> Result<usize, String> {
        for draw in 0..effort.draws {
            if self.fuel_used > MOST_FUEL {
                break;
            }
            let longest = (1 + draw * 2 * effort.longest / effort.draws).min(effort.longest);
            let typed = self.draw(self.typed, longest, effort.largest);
            let start = self.enter(&typed)?;
            let mut next = start.or_else(|| Some(self.draw(self.played, longest, effort.largest)));
            for _ in 0..2 {
                next = next.map_or(Ok(None), |at| self.play(&at))?;
            }
        }
        // A comparison that was cut short has shown nothing.
        match self.budget.check() {
            Ok(()) if self.compared > 0 => Ok(self.compared),
            Ok(()) => Err("the rules may raise at every small position".into()),
            Err(_) => Err("the rules have too many cases".into()),
        }
    }

    /// Rules often want their ints positive, distinct or in order, so some draws are so.
    fn draw(&mut self, layout: &Layout, longest: usize, largest: i64) -> Point {
        let random = &mut self.random;
        let (least, largest) = (random.i64(-1..=4).clamp(-1, 1), random.i64(2..=largest));
        let shared = random.usize(..=longest);
        let value = |(_, kind): &(String, Kind)| {
            let length = if random.bool() { shared } else { random.usize(..=longest) };
            let mut ints: Vec<i64> = (0..length).map(|_| random.i64(least..=largest)).collect();
            match (kind, random.u8(..5)) {
                (Kind::Int, _) => return Value::Int(random.i64(least..=largest)),
                (Kind::Text, _) => {
                    let letters = &self.letters[..random.usize(2..=self.letters.len())];
                    ints.fill_with(|| u32::from(letters[random.usize(..letters.len())]).into());
                }
                (Kind::Set, _) | (_, 0) => {
                    ints.sort_unstable();
                    ints.iter_mut().zip(0..).for_each(|(int, at)| *int += at);
                }
                (_, 1) => ints.sort_unstable(),
                _ => {}
            }
            Value::Ints(ints)
        };
        layout.arguments.iter().map(value).collect()
    }

    fn read(&mut self, faults: &[Region], families: &[Family], at: &Point) -> Reading {
        let (mut values, mut options) = (Values::of_position(at, FUEL), Vec::new());
        let mut read = || {
            // A term may have no value only where the rules raise, and then some fault has one.
            let mut stop = |_: &mut Values<i64>| ControlFlow::Break(());
            let met: Vec<_> =
                faults.iter().map(|fault| fault.walk(&mut values, &mut stop)).collect();
            if met.contains(&Some(ControlFlow::Break(()))) {
                return Some(true);
            }
            met.into_iter().collect::<Option<Vec<_>>>()?;
            for Family { region, option } in families {
                let flow = region.walk(&mut values, &mut |values| {
                    match option.iter().map(|part| part.value(values)).collect() {
                        Some(point) => options.push(point),
                        None => return ControlFlow::Break(()),
                    }
                    ControlFlow::Continue(())
                })?;
                flow.continue_value()?;
            }
            Some(false)
        };
        let is_fault = read();
        self.fuel_used += FUEL - values.fuel;
        match is_fault {
            _ if self.budget.spend(NODE_WORK * (FUEL - values.fuel)).is_err() => Reading::Unknown,
            Some(true) => Reading::Fault,
            Some(false) => Reading::Options(options),
            None => Reading::Unknown,
        }
    }

    fn mismatch<T>(position: &Position) -> Result<T, String> {
        Err(format!("the rules are not read as they run at {}", position.brief()))
    }

    /// Compares `valid` and `start`, and gives the start.
    fn enter(&mut self, typed: &Point) -> Result<Option<Point>, String> {
        let model = self.model;
        let Reading::Options(mut starts) = self.read(&model.entry_faults, &model.starts, typed)
        else {
            return Ok(None);
        };
        let is_valid = Values::of_position(typed, FUEL).holds(&model.valid);
        let Some((is_valid, position)) = is_valid.zip(self.typed.position(typed)) else {
            return Ok(None);
        };
        let written: Option<Vec<_>> =
            starts.iter().map(|start| self.played.position(start)).collect();
        match self.rules.enter(&position) {
            Err(Error::Limit(_)) => Ok(None),
            Ok(None) if !is_valid => Ok(None),
            Ok(real @ Some(_)) if is_valid && real == written && starts.len() == 1 => {
                Ok(starts.pop())
            }
            _ => Self::mismatch(&position),
        }
    }

    /// Compares the moves, and gives one of them.
    fn play(&mut self, at: &Point) -> Result<Option<Point>, String> {
        let model = self.model;
        let (Reading::Options(options), Some(position)) =
            (self.read(&model.faults, &model.moves, at), self.played.position(at))
        else {
            return Ok(None);
        };
        let mut real = BTreeSet::new();
        let listed = self.rules.options(&position, &mut |parts| {
            real.insert(parts.to_vec());
            ControlFlow::Continue(())
        });
        let written = options.iter().map(|option| Some(vec![self.played.position(option)?]));
        match listed {
            Err(Error::Limit(_)) => Ok(None),
            Ok(()) if Some(real) == written.collect() => {
                self.compared += 1;
                Ok(self.random.choice(options))
            }
            _ => Self::mismatch(&position),
        }
    }
}
