//! A table's cells from the rules, or from the catalogue's theorem: one slice for each choice of
//! constants.

use grundy_core::{Budget, Domain, Span, Work};

use super::catalogue::prove_table;
use super::convolving::Convolving;
use super::estimate::{Reach, estimate_sum};
use super::{Attempt, Context, Convention, Engine, Estimate, Method, checkpoint};
use crate::types::table::Slice;
use crate::{Error, ErrorKind, Game, Position, Range, Result, Summary, Table};

/// A kernel that waits may be only the first of many, or fill only the parts that cells start as.
const LEAST_A_CELL: Work = Work(2);

/// The least that a table of the core's takes.
const BYTES_A_SLICE: u64 = 4096;
/// The least work for a cell, from the rules and from the catalogue.
const CELLS_A_UNIT: u64 = 4;
const CATALOGUE_CELL: Work = Work(20);

/// A game, with the ranges of its arguments and then of constants.
#[derive(Clone, Copy)]
pub(crate) struct TableQuery<'a> {
    pub(crate) game: &'a Game,
    pub(crate) ranges: &'a [Range],
    pub(crate) arguments: usize,
}

/// What can be made of the cells.
pub(crate) trait Tabulated: Sized {
    type Slice;
    /// Whether a window of the table may do.
    const IS_TOTAL: bool;

    fn slice(
        solver: &mut grundy_core::Solver,
        domain: &Domain,
        outcome_only: bool,
    ) -> grundy_core::Result<Self::Slice>;
    fn of_slices(query: &TableQuery, slices: Vec<Slice<Self::Slice>>) -> Self;

    /// A method that needs only a few of the cells, if one may apply.
    fn shortcut<'a>(_query: TableQuery<'a>) -> Option<Box<dyn Method<Self> + 'a>> {
        None
    }
}

pub(crate) struct Filling<'a> {
    query: TableQuery<'a>,
    /// Whole sums are searched, which takes far longer than any estimate says.
    has_sums: bool,
    /// Of the slice that was cut short.
    engine: Option<Engine>,
    spent: Option<Work>,
    /// What the table is expected to take, by the cells so far, and by a walk from its last cell.
    forecast: Work,
    reach: Option<Reach>,
}

impl TableQuery<'_> {
    pub(crate) fn split(&self) -> (&[Range], &[Range]) {
        self.ranges.split_at(self.arguments)
    }

    pub(super) fn cells(&self) -> u64 {
        self.split()
            .0
            .iter()
            .fold(1, |cells, range| cells.saturating_mul(range.count().unwrap_or(u64::MAX)))
    }

    pub(crate) fn domain(&self, budget: &Budget) -> Result<Domain> {
        domain(self.split().0, self.game.signature().spreads(self.split().0), budget)
    }

    /// The first and the last cell, if all the ranges are of ints.
    pub(crate) fn corners(&self) -> Option<[grundy_core::Position; 2]> {
        let ends: Vec<_> = self.split().0.iter().map(Range::bounds).collect::<Option<_>>()?;
        let (lows, highs): (Vec<Position>, Vec<Position>) =
            ends.into_iter().map(|(low, high)| (Position::from(low), Position::from(high))).unzip();
        let spreads = self.game.signature().spreads(self.split().0);
        Some(
            [lows, highs].map(
                |mut ints| if spreads { Position::tuple(ints) } else { ints.swap_remove(0) }.0,
            ),
        )
    }

    pub(crate) fn afford(&self, budget: &Budget) -> Result<()> {
        afford(self.split().0, self.split().1, budget)
    }
}

impl Tabulated for Table {
    type Slice = grundy_core::Table;
    const IS_TOTAL: bool = false;

    fn slice(
        solver: &mut grundy_core::Solver,
        domain: &Domain,
        outcome_only: bool,
    ) -> grundy_core::Result<Self::Slice> {
        solver.table(domain, outcome_only)
    }

    fn of_slices(query: &TableQuery, slices: Vec<Slice>) -> Self {
        let tuple = query.game.signature().spreads(query.split().0);
        let names = query.ranges.iter().enumerate().map(|(index, range)| match range.constant() {
            Some(constant) => constant.to_owned(),
            None => query.game.signature().name(index, tuple),
        });
        Table::new(query.ranges, names.collect(), slices)
    }
}

impl Tabulated for Summary {
    type Slice = grundy_core::Totals;
    const IS_TOTAL: bool = true;

    fn slice(
        solver: &mut grundy_core::Solver,
        domain: &Domain,
        outcome_only: bool,
    ) -> grundy_core::Result<Self::Slice> {
        solver.totals(domain, outcome_only)
    }

    fn shortcut<'a>(query: TableQuery<'a>) -> Option<Box<dyn Method<Self> + 'a>> {
        Some(Box::new(Convolving::new(query)?))
    }

    fn of_slices(_: &TableQuery, slices: Vec<Slice<Self::Slice>>) -> Self {
        Summary::of(&slices)
    }
}

impl<T: Tabulated> Method<T> for Filling<'_> {
    fn name(&self) -> String {
        "filling the table".into()
    }

    fn estimate(&mut self, context: &mut Context) -> Result<Estimate> {
        if self.spent.is_none() {
            return Ok(Estimate::Untried);
        } else if self.reach.is_none() {
            // Cells far from the end of play need many that the table does not hold.
            let corners = self
                .query
                .corners()
                .filter(|_| context.budget.progress().done == 0 && self.query.cells() < 1 << 16);
            self.reach = Some(estimate_sum(
                corners.iter().map(|[_, last]| (self.query.game, last)),
                context,
            )?);
        }
        Ok(Estimate::Work(self.forecast.max(self.reach.unwrap_or_default().work)))
    }

    fn advance(&mut self, context: &mut Context, allowance: Work) -> Result<Attempt<T>> {
        let (spent, before, reach) = (
            self.spent.unwrap_or_default(),
            context.budget.spent(),
            self.reach.unwrap_or_default(),
        );
        // A window cannot be taken up again, so a table that has waited its turn runs to its end.
        let allowance = match reach.allows(allowance, spent) {
            Ok(_) if self.spent.is_some() && !reach.is_far() && !self.has_sums => Work::UNLIMITED,
            Ok(allowance) => allowance,
            Err(refusal) => return Ok(Attempt::Declined(Some(refusal))),
        };
        let (context, fits) = (&*context, self.query.afford(&context.budget));
        let result = match &fits {
            Err(refusal)
                if !(T::IS_TOTAL
                    && self.query.split().1.is_empty()
                    && self.query.corners().is_some()
                    && self.query.cells() < u64::MAX) =>
            {
                Err(refusal.clone())
            }
            _ => context.budget.within(allowance, || self.slices::<T>(context)),
        };
        let spent = *self.spent.insert(spent + (context.budget.spent() - before));
        match result {
            Err(error) if let Some(needs) = error.needs => {
                let done = context.budget.progress().done;
                let by_cells = if done == 0 {
                    0.0
                } else {
                    spent.units() * self.query.cells() as f64 / done as f64
                };
                self.forecast =
                    needs.max(Work::about(by_cells)).max(LEAST_A_CELL * self.query.cells());
                self.spent = Some(spent + needs);
                Ok(Attempt::NeedsMore(self.forecast))
            }
            Err(error) if error.kind() == ErrorKind::Memory => Attempt::of(fits.and(Err(error))),
            result => Attempt::of(result.map(|slices| T::of_slices(&self.query, slices))),
        }
    }
}

impl<'a> Filling<'a> {
    pub(crate) fn new(query: TableQuery<'a>, has_sums: bool) -> Self {
        Filling { query, has_sums, engine: None, spent: None, forecast: Work::ZERO, reach: None }
    }

    fn slices<T: Tabulated>(&mut self, context: &Context) -> Result<Vec<Slice<T::Slice>>> {
        let (Context { options, budget, .. }, query) = (context, self.query);
        let constants = query.split().1;
        if options.checkpoint.is_some() && !constants.is_empty() {
            return Err(Error::input("a checkpoint holds the values for one choice of constants")
                .help("give each choice a file of its own, with `--set` in place of `--over`"));
        }
        let least = if query.game.listed().is_some() {
            CATALOGUE_CELL * query.cells()
        } else {
            Work(query.cells() / CELLS_A_UNIT)
        };
        budget.require(least).map_err(Error::from_rules)?;
        let (positions, choices, mut slices) =
            (query.domain(budget)?, domain(constants, true, budget)?, Vec::new());
        for choice in 0..choices.count().unwrap_or(0) {
            let values = Position(choices.get(choice));
            let names = constants.iter().filter_map(Range::constant);
            let settings: Vec<(&str, Position)> = names.zip(values.items()).collect();
            let slice = (query.game.with_constants(&settings, options, budget))
                .and_then(|game| self.slice::<T>(&game, &positions, choice == 0, context));
            slices.push(slice.map_err(|error| {
                let note = |error: Error, (name, value): &(&str, Position)| {
                    error.note(format!("with {name} = {}", value.0.brief()))
                };
                settings.iter().fold(error, note)
            })?);
        }
        Ok(slices)
    }

    fn slice<T: Tabulated>(
        &mut self,
        game: &Game,
        domain: &Domain,
        explains: bool,
        context: &Context,
    ) -> Result<Slice<T::Slice>> {
        let Context { options, budget, .. } = context;
        let convention = Convention::of([game].into_iter(), options)?;
        let mut engine = match self.engine.take() {
            Some(engine) => engine,
            None => {
                if let Some(cells) = prove_table(game, domain, &convention, options, budget)? {
                    let law = game.listed().filter(|_| explains).map(|listed| listed.entry.law);
                    options
                        .explain
                        .tell(|| law.map(|law| format!("each cell is from the law: {law}")));
                    return Ok(Slice::Proved(cells.into()));
                }
                let mut engine = Engine::new(game, convention.settings, budget)?;
                if let Some(path) = &options.checkpoint {
                    engine.core().keep_in(checkpoint::open(path, game, &convention, budget)?);
                }
                if explains {
                    options.explain.tell(|| {
                        let sample = engine.sample(domain);
                        engine.introduce(&convention, sample.as_ref())
                    });
                }
                engine
            }
        };
        let slice =
            T::slice(engine.core(), domain, convention.outcome_only).map_err(Error::from_rules);
        if slice.as_ref().is_err_and(|error| error.needs.is_some()) {
            self.engine = Some(engine);
        } else if explains {
            options.explain.tell(|| engine.explain());
        }
        slice.map(Slice::Computed)
    }
}

/// Fails unless a byte a cell fits, beside the values that have to be listed.
fn afford(arguments: &[Range], constants: &[Range], budget: &Budget) -> Result<()> {
    let product = |ranges: &[Range]| {
        ranges.iter().try_fold(1_u64, |count, range| count.checked_mul(range.count()?))
    };
    let cells = product(arguments).zip(product(constants)).and_then(|(a, b)| a.checked_mul(b));
    let bytes = || {
        let slices = product(arguments)?.max(BYTES_A_SLICE).checked_mul(product(constants)?)?;
        let mut listed = arguments.iter().chain(constants).filter(|range| range.bounds().is_none());
        let bytes = listed.try_fold(slices, |bytes, range| {
            bytes.checked_add(range.count()?.checked_mul(range.bytes_each())?)
        })?;
        isize::try_from(bytes).ok().map(isize::unsigned_abs)
    };
    if bytes().is_some_and(|bytes| budget.fits(bytes)) {
        return Ok(());
    }
    let cells = cells.map_or_else(|| "more than 2^64".to_owned(), |cells| cells.to_string());
    let limit = budget.memory() >> 20;
    Err(Error::new(
        ErrorKind::Memory,
        format!("a table of {cells} cells cannot fit in {limit} MiB"),
    )
    .help("ask for smaller ranges, or allow more with `--memory`"))
}

fn domain(ranges: &[Range], tuple: bool, budget: &Budget) -> Result<Domain> {
    let span = |range: &Range| match range.bounds().zip(range.count()) {
        Some(((low, _), len)) => Ok(Span::Ints { low: low.0, len }),
        None => {
            let values = range.values().map(|value| budget.check().map(|()| value.0));
            values.collect::<grundy_core::Result<_>>().map(Span::List).map_err(Error::from_rules)
        }
    };
    Ok(Domain { spans: ranges.iter().map(span).collect::<Result<_>>()?, tuple })
}
