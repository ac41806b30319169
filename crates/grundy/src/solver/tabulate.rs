//! Tables: from ranges to the core's domains, one for each choice of constants.

use grundy_core::{Budget, Domain, Span};

use super::catalogue::prove_table;
use super::{Engine, Solver};
use crate::error::counted;
use crate::planner::plan;
use crate::table::Slice;
use crate::{Error, ErrorKind, Game, Position, Range, Result, Summary, Table, checkpoint};

/// The least that a table of the core's takes.
const BYTES_A_SLICE: u64 = 4096;

/// A way of the core's to go through a domain, for outcomes only or not.
type Work<T> = fn(&mut grundy_core::Solver, &Domain, bool) -> grundy_core::Result<T>;

impl Solver {
    /// The value of every position with one argument from each range.
    ///
    /// # Errors
    ///
    /// The ranges do not suit the game, the rules fail, or a limit is reached. A table that cannot
    /// fit in memory is refused before any work.
    pub fn table(&mut self, game: &Game, ranges: &[Range]) -> Result<Table> {
        self.revive();
        let (arguments, constants) = split(game, ranges, false)?;
        afford(arguments, constants, &self.budget)?;
        let slices = self.slices(game, arguments, constants, grundy_core::Solver::table)?;
        let tuple = game.signature().spreads(arguments);
        let names = ranges.iter().enumerate().map(|(index, range)| match range.constant() {
            Some(constant) => constant.to_owned(),
            None => game.signature().name(index, tuple),
        });
        Ok(Table::new(ranges, names.collect(), slices))
    }

    /// Counts and totals over the positions of [`Solver::table`]. Where moves reach a bounded way
    /// back, only that much of the table is kept. A box too large to fill is counted by a law.
    ///
    /// # Errors
    ///
    /// As [`Solver::table`].
    pub fn summary(&mut self, game: &Game, ranges: &[Range]) -> Result<Summary> {
        self.revive();
        let (arguments, constants) = split(game, ranges, false)?;
        if let Some(summary) = self.summary_by_law(game, ranges)? {
            return Ok(summary);
        }
        let fits = afford(arguments, constants, &self.budget);
        // A summary over ints may need only a window of its table.
        if !constants.is_empty()
            || arguments.iter().any(|range| range.bounds().zip(range.count()).is_none())
        {
            fits.clone()?;
        }
        match self.slices(game, arguments, constants, grundy_core::Solver::totals) {
            Ok(totals) => Ok(Summary::of(&totals)),
            Err(error) if error.kind() == ErrorKind::Memory => fits.and(Err(error)),
            Err(error) => Err(error),
        }
    }

    /// What `work` makes of the positions, for each choice of constants.
    fn slices<T>(
        &self,
        game: &Game,
        arguments: &[Range],
        constants: &[Range],
        work: Work<T>,
    ) -> Result<Vec<Slice<T>>> {
        if self.options.checkpoint.is_some() && !constants.is_empty() {
            return Err(Error::input("a checkpoint holds the values for one choice of constants")
                .help("give each choice a file of its own, with `--set` in place of `--over`"));
        }
        let positions = domain(arguments, game.signature().spreads(arguments), &self.budget)?;
        let choices = domain(constants, true, &self.budget)?;
        let mut slices = Vec::new();
        for choice in 0..choices.count().unwrap_or(0) {
            let values = Position(choices.get(choice));
            let names = constants.iter().filter_map(Range::constant);
            let settings: Vec<(&str, Position)> = names.zip(values.items()).collect();
            let slice = (game.with_constants(&settings, &self.options, &self.budget))
                .and_then(|game| self.slice(&game, &positions, choice == 0, work));
            slices.push(slice.map_err(|error| {
                let note = |error: Error, (name, value): &(&str, Position)| {
                    error.note(format!("with {name} = {}", value.0.brief()))
                };
                settings.iter().fold(error, note)
            })?);
        }
        Ok(slices)
    }

    fn slice<T>(
        &self,
        game: &Game,
        domain: &Domain,
        explain: bool,
        work: Work<T>,
    ) -> Result<Slice<T>> {
        let plan = plan([game].into_iter(), &self.options)?;
        if let Some(cells) = prove_table(game, domain, &plan, &self.options, &self.budget)? {
            let law = game.listed().filter(|_| explain).map(|listed| listed.entry.law);
            self.options
                .explain
                .tell(|| law.map(|law| format!("each cell is from the law: {law}")));
            return Ok(Slice::Proved(cells.into()));
        }
        let mut engine = Engine::new(game, plan.settings, &self.budget)?;
        if let Some(path) = &self.options.checkpoint {
            engine.core().keep_in(checkpoint::open(path, game, &plan, &self.budget)?);
        }
        if explain {
            self.options.explain.tell(|| {
                let sample = engine.sample(domain);
                engine.introduce(&plan, sample.as_ref())
            });
        }
        let table = work(engine.core(), domain, plan.outcome_only).map_err(Error::from_rules);
        if explain {
            self.options.explain.tell(|| engine.explain());
        }
        table.map(Slice::Computed)
    }
}

/// The ranges of arguments, which may be left out if `is_free`, and those of constants.
pub(crate) fn split<'a>(
    game: &Game,
    ranges: &'a [Range],
    is_free: bool,
) -> Result<(&'a [Range], &'a [Range])> {
    let (arguments, constants) =
        ranges.split_at(ranges.iter().take_while(|range| range.constant().is_none()).count());
    for (index, range) in constants.iter().enumerate() {
        let Some(name) = range.constant() else {
            return Err(Error::input("the ranges of constants must come last"));
        };
        if constants[..index].iter().any(|earlier| earlier.constant() == Some(name)) {
            return Err(Error::input(format!("`{name}` is given two ranges")));
        }
    }
    if let Some(empty) = ranges.iter().find(|range| range.count() == Some(0)) {
        return Err(Error::input(format!("the range {empty} is empty")));
    }
    if is_free && arguments.is_empty() {
        return Ok((arguments, constants));
    }
    let signature = game.signature();
    if signature.spreads(arguments) && !signature.takes(arguments.len())
        || !signature.is_spread() && arguments.len() != 1
    {
        let (wanted, given) = (signature.describe(), counted(arguments.len(), "range"));
        return Err(Error::input(format!("the game takes {wanted}, but is given {given}"))
            .help("give a range such as `0..20` for each argument, or `seq:2:0..9` for a tuple"));
    }
    Ok((arguments, constants))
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
    if bytes().is_some_and(|bytes| budget.afford(bytes).is_ok()) {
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
