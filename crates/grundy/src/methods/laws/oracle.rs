//! A game as the search for a law examines it.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use grundy_core::{
    Axis, Budget, Error as Inner, Limit, Outcome, Part, Question, Result, Solver, Span, Table,
    Work, saturate,
};
use grundy_laws::{Explored, GameOracle, Grid, MisereCycle};
use grundy_model::arrays::{self, Kind};
use grundy_model::far::FarRules;
use grundy_model::model::Model;
use grundy_model::{ArgumentKind, Domain, Packing, Point, ValueKind};

use crate::methods::Convention;
use crate::methods::misere::MisereHeaps;
use crate::{Error, Game, Options, Position};

/// Rules that fail on all but one position in so many take other positions than these.
const FEWEST_SUITED: usize = 8;
/// What a position that is asked about alone costs, besides its search.
const QUESTION: Work = Work(25_000);

/// The provers reason by induction on play.
const NO_PROVER: &str = "no prover takes a game in which play may loop";

pub(crate) struct RulesOracle {
    game: Game,
    domain: Domain,
    options: Options,
    /// The game under each choice of constants so far.
    variants: BTreeMap<Vec<i64>, Game>,
    /// Where a position is one heap in misère play.
    heaps: Option<MisereHeaps>,
    /// The first draw that was met. A law tells only wins from losses, so none can then hold.
    pub(super) draw: Rc<OnceCell<Error>>,
}

impl RulesOracle {
    pub(crate) fn new(game: &Game, domain: &Domain, options: &Options) -> Self {
        let (game, domain, options) = (game.clone(), domain.clone(), options.quiet());
        let is_heap = domain.packing == Packing::Lone && domain.constants == 0 && domain.is_flat();
        let heaps = (is_heap && game.is_misere() && !game.is_loopy() && !options.plain)
            .then(|| MisereHeaps::new(&game, &options));
        RulesOracle { game, domain, options, variants: BTreeMap::new(), heaps, draw: Rc::default() }
    }

    fn refuse_draw(&self, at: &grundy_core::Position) -> Inner {
        let cause = format!("{} is a draw, and a law tells only wins from losses", at.brief());
        let error = || Error::input(cause).help("look for the pattern in `grundy table`");
        self.draw.get_or_init(error).clone().into_inner()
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
        let table = self.solver(game, budget)?.table(positions, about == ValueKind::Outcomes)?;
        let mut cells = 0..if game.is_loopy() { table.count() } else { 0 };
        match cells.find(|&cell| table.outcome(cell) == Some(Outcome::D)) {
            Some(cell) => Err(self.refuse_draw(&positions.get(cell))),
            None => Ok(table),
        }
    }

    /// A point's value, and a P-position that it moves to. `None` if it is not valid.
    fn solve(
        &self,
        solver: &mut Solver,
        at: &Point<i64>,
        about: ValueKind,
    ) -> Result<Option<(u32, Option<Point<i64>>)>> {
        let typed = self.domain.position(at);
        let Some(parts) = solver.enter(0, &typed)? else { return Ok(None) };
        // Behind a `start`, an option is no typed position.
        let moves = usize::from(parts == [typed]);
        let sum: Vec<Part> = parts.into_iter().map(|position| Part { game: 0, position }).collect();
        let answer =
            solver.solve(&sum, Question { outcome_only: about == ValueKind::Outcomes, moves })?;
        if answer.outcome == Outcome::D {
            return Err(self.refuse_draw(&self.domain.position(at)));
        }
        let mut loss = None;
        if let Some([option]) = answer.moves.first().map(|found| &found.to[..])
            && solver
                .rules(0)
                .enter(option)
                .is_ok_and(|parts| parts.is_some_and(|parts| parts == [option.clone()]))
        {
            loss = self.domain.point_of(option, self.domain.constants_of(at));
        }
        Ok(Some((answer.nimber.unwrap_or((answer.outcome == Outcome::N).into()), loss)))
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
        if self.heaps.is_some() {
            let (mut solver, asked) = (self.solver(&self.game, budget)?, ints(axes, false));
            let search = || Ok(cells(&solver.table(&asked, true)?).collect());
            let values = self.heaps.as_mut().map(|heaps| heaps.outcomes(&asked, search, budget));
            return Ok(Grid {
                axes: axes.to_vec(),
                values: values.transpose()?.unwrap_or_default(),
            });
        }
        let (own, constants) = axes.split_at(axes.len() - self.domain.constants);
        let count =
            axes.iter().fold(1_usize, |count, axis| count.saturating_mul(saturate(axis.len)));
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
            let positions =
                indices.iter().map(|&index| self.domain.position(&points[index])).collect();
            let positions =
                grundy_core::Domain { spans: vec![Span::List(positions)], tuple: false };
            let table = self.table(&game, &positions, about, budget)?;
            indices.into_iter().zip(cells(&table)).for_each(|(index, value)| values[index] = value);
        }
        Ok(values)
    }

    fn explore(
        &mut self,
        points: &[Point<i64>],
        about: ValueKind,
        budget: &Budget,
    ) -> Result<Explored> {
        let (mut explored, mut solvers, mut faults) =
            (Explored::default(), BTreeMap::new(), Vec::new());
        for at in points {
            let constants = self.domain.constants_of(at);
            if !solvers.contains_key(constants) {
                let game = self.variant(constants, budget)?;
                solvers.insert(constants, self.solver(&game, budget)?);
            }
            let solver = solvers.get_mut(constants).expect("it was put there");
            match budget.spend(QUESTION).and_then(|()| self.solve(solver, at, about)) {
                Ok(None) => {}
                Ok(Some((value, loss))) => explored
                    .values
                    .extend([(at.clone(), value)].into_iter().chain(loss.map(|at| (at, 0)))),
                // Arguments that are drawn apart may not suit each other, as an index past the end.
                Err(fault @ Inner::Fault(_)) => faults.push(fault),
                Err(Inner::Limit(Limit::Work(_))) => break,
                Err(limit) => return Err(limit),
            }
            explored.reached += 1;
        }
        let is_alone =
            self.domain.arguments.len() == 1 + self.domain.constants && self.domain.is_flat();
        match faults.len() {
            count @ 1..
                if is_alone || (explored.reached - count) * FEWEST_SUITED < explored.reached =>
            {
                Err(faults.swap_remove(0))
            }
            _ => Ok(explored),
        }
    }

    fn rules(&mut self, constants: &[i64], budget: &Budget) -> Result<Option<Box<dyn FarRules>>> {
        Ok(self.variant(constants, budget)?.far_rules(budget))
    }

    fn model(&mut self, budget: &Budget) -> std::result::Result<Model, String> {
        let own = self.domain.arguments.len() - self.domain.constants;
        let constants: Vec<_> =
            self.domain.arguments[own..].iter().map(|constant| &*constant.name).collect();
        match &constants[..] {
            _ if self.game.is_loopy() => Err(NO_PROVER.into()),
            [] => self.game.model_with_runs(self.length(), budget),
            _ if self.length().is_some() => Err("no prover takes a tuple".into()),
            constants => self.game.model_over(constants, budget),
        }
    }

    fn array_model(&mut self, budget: &Budget) -> std::result::Result<arrays::Model, String> {
        if self.game.is_loopy() {
            return Err(NO_PROVER.into());
        } else if self.domain.constants > 0 {
            return Err("rules on sequences are read at one value of each constant".into());
        } else if let [only] = &self.domain.arguments[..]
            && only.kind == ArgumentKind::Tree
        {
            return self.game.tree_model(only, budget);
        }
        let typed = self.domain.arguments.iter().map(|argument| {
            let kind = match &argument.kind {
                ArgumentKind::Int => Kind::Int,
                ArgumentKind::Text => Kind::Text,
                ArgumentKind::Tuple(of) if **of == ArgumentKind::Int => Kind::Tuple,
                ArgumentKind::Set(of) if **of == ArgumentKind::Int => Kind::Set,
                _ => return Err(format!("`{}` holds more than ints or letters", argument.name)),
            };
            Ok((argument.name.clone(), kind))
        });
        let typed = typed.collect::<std::result::Result<Vec<_>, _>>()?;
        self.game.array_model(&typed, self.domain.packing, budget)
    }

    fn misere_cycle(&mut self, budget: &Budget) -> Result<Option<MisereCycle>> {
        self.heaps.as_mut().map_or(Ok(None), |heaps| heaps.cycle(budget))
    }

    fn named_constants(&self) -> Vec<i64> {
        let is_argument =
            |name: &str| self.domain.arguments.iter().any(|argument| argument.name == name);
        let named = self.game.int_constants().into_iter();
        named.filter_map(|(name, value)| (!is_argument(&name)).then_some(value)).collect()
    }
}
