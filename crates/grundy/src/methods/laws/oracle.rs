//! A game as the search for a law examines it.

use std::collections::BTreeMap;

use grundy_core::{
    Axis, Budget, Outcome, Part, Position as Inner, Question, Result, Solver, Span, Table, Work,
};
use grundy_laws::{GameOracle, Grid};
use grundy_model::far::FarRules;
use grundy_model::model::Model;
use grundy_model::{Domain, Packing, Point, ValueKind};

use crate::methods::Convention;
use crate::{Error, Game, Options, Position};

/// Rules that fail on all but one position in so many take other positions than these.
const FEWEST_SUITED: usize = 8;
/// For making the report of a failure.
const FAULT: Work = Work(5000);

pub(crate) struct RulesOracle {
    game: Game,
    domain: Domain,
    options: Options,
    /// The game under each choice of constants so far.
    variants: BTreeMap<Vec<i64>, Game>,
}

impl RulesOracle {
    pub(crate) fn new(game: &Game, domain: &Domain, options: &Options) -> Self {
        let (game, domain, options) = (game.clone(), domain.clone(), options.quiet());
        RulesOracle { game, domain, options, variants: BTreeMap::new() }
    }

    /// Where one argument is a tuple of a fixed number of ints, that number.
    fn length(&self) -> Option<usize> {
        let is_packed = self.domain.packing == Packing::Tuple && !self.game.signature().is_spread();
        is_packed.then_some(self.domain.arguments.len())
    }

    fn variant(&mut self, constants: &[i64], budget: &Budget) -> Result<Game> {
        if !self.variants.contains_key(constants) {
            let names = &self.domain.arguments[self.domain.arguments.len() - constants.len()..];
            let settings: Vec<(&str, Position)> = names
                .iter()
                .zip(constants)
                .map(|(argument, &value)| (&*argument.name, value.into()))
                .collect();
            let game = self
                .game
                .with_constants(&settings, &self.options, budget)
                .map_err(Error::into_inner)?;
            self.variants.insert(constants.to_vec(), game);
        }
        Ok(self.variants[constants].clone())
    }

    fn solver(&self, game: &Game, budget: &Budget) -> Result<Solver> {
        let settings =
            Convention::of([game].into_iter(), &self.options).map_err(Error::into_inner)?.settings;
        let rules = game.instantiate(settings.plain, budget).map_err(Error::into_inner)?;
        // `canonical` is tested only on a sample, and a proof may rest on these values.
        Ok(Solver::new(rules, settings, budget.clone()).without_canonical())
    }

    fn table(
        &self,
        game: &Game,
        positions: &grundy_core::Domain,
        about: ValueKind,
        budget: &Budget,
    ) -> Result<Table> {
        self.solver(game, budget)?.table(positions, about == ValueKind::Outcomes)
    }

    /// A position at which the rules fail is blank.
    fn one_by_one(
        &self,
        game: &Game,
        positions: &[Inner],
        about: ValueKind,
        budget: &Budget,
    ) -> Result<Vec<u32>> {
        let mut solver = self.solver(game, budget)?;
        let mut value = |typed| {
            let Some(parts) = solver.enter(0, typed)? else { return Ok(Grid::BLANK) };
            let sum: Vec<Part> =
                parts.into_iter().map(|position| Part { game: 0, position }).collect();
            let answer = solver
                .solve(&sum, Question { outcome_only: about == ValueKind::Outcomes, moves: 0 })?;
            Ok(answer.nimber.unwrap_or((answer.outcome == Outcome::N).into()))
        };
        let unless_fault = |value| match value {
            Err(grundy_core::Error::Fault(_)) => budget.spend(FAULT).map(|()| Grid::BLANK),
            value => value,
        };
        positions.iter().map(&mut value).map(unless_fault).collect()
    }
}

fn ints(axes: &[Axis], tuple: bool) -> grundy_core::Domain {
    let spans = axes.iter().map(|axis| Span::Ints { low: axis.low.into(), len: axis.len });
    grundy_core::Domain { spans: spans.collect(), tuple }
}

fn cells(table: &Table) -> impl Iterator<Item = u32> {
    (0..table.count()).map(|cell| match table.has_nimbers() {
        true => table.nimber(cell).unwrap_or(Grid::BLANK),
        false => table.outcome(cell).map_or(Grid::BLANK, |outcome| (outcome == Outcome::N).into()),
    })
}

impl GameOracle for RulesOracle {
    fn is_misere(&self) -> bool {
        self.game.is_misere()
    }

    fn grid(&mut self, axes: &[Axis], about: ValueKind, budget: &Budget) -> Result<Grid> {
        let (own, constants) = axes.split_at(axes.len() - self.domain.constants);
        let count =
            axes.iter().fold(1_usize, |count, axis| count.saturating_mul(axis.len as usize));
        let mut values = Vec::new();
        budget.reserve(&mut values, count)?;
        let choices = Grid::from_fn(constants, |_| Some(0));
        for (choice, (constants, _)) in choices.cells().enumerate() {
            let game = self.variant(&constants, budget)?;
            let table =
                self.table(&game, &ints(own, self.domain.packing != Packing::Lone), about, budget)?;
            values.resize(count, Grid::BLANK);
            let places = values.iter_mut().skip(choice).step_by(choices.values.len());
            places.zip(cells(&table)).for_each(|(place, value)| *place = value);
        }
        Ok(Grid { axes: axes.to_vec(), values })
    }

    fn raw_grid(&mut self, axes: &[Axis], about: ValueKind, budget: &Budget) -> Result<Grid> {
        let game = self.game.raw();
        let table = self.table(
            &game,
            &ints(axes, game.signature().is_spread() || self.length().is_some()),
            about,
            budget,
        )?;
        Ok(Grid { axes: axes.to_vec(), values: cells(&table).collect() })
    }

    fn values(
        &mut self,
        points: &[Point<i64>],
        about: ValueKind,
        budget: &Budget,
    ) -> Result<Vec<u32>> {
        let mut values = vec![Grid::BLANK; points.len()];
        let mut groups = BTreeMap::<&[i64], Vec<usize>>::new();
        for (index, at) in points.iter().enumerate() {
            groups.entry(self.domain.constants_of(at)).or_default().push(index);
        }
        for (constants, indices) in groups {
            let game = self.variant(constants, budget)?;
            let positions: Vec<_> =
                indices.iter().map(|&index| self.domain.position(&points[index])).collect();
            let list =
                grundy_core::Domain { spans: vec![Span::List(positions.clone())], tuple: false };
            let found: Vec<u32> = match self.table(&game, &list, about, budget) {
                // Arguments that are drawn apart may not suit each other, as an index past the end.
                Err(fault @ grundy_core::Error::Fault(_))
                    if self.domain.arguments.len() > 1 + self.domain.constants =>
                {
                    let found = self.one_by_one(&game, &positions, about, budget)?;
                    let valid = found.iter().filter(|&&value| value != Grid::BLANK).count();
                    if valid * FEWEST_SUITED < found.len() { return Err(fault) } else { found }
                }
                table => cells(&table?).collect(),
            };
            indices.into_iter().zip(found).for_each(|(index, value)| values[index] = value);
        }
        Ok(values)
    }

    fn rules(&mut self, constants: &[i64], budget: &Budget) -> Result<Option<Box<dyn FarRules>>> {
        Ok(self.variant(constants, budget)?.far_rules(budget))
    }

    fn model(&mut self, budget: &Budget) -> std::result::Result<Model, String> {
        self.game.model(self.length(), budget)
    }

    fn named_constants(&self) -> Vec<i64> {
        let is_argument =
            |name: &str| self.domain.arguments.iter().any(|argument| argument.name == name);
        let named = self.game.int_constants().into_iter();
        named.filter_map(|(name, value)| (!is_argument(&name)).then_some(value)).collect()
    }
}
