//! A claim about a game's values, compared with the rules.
//!
//! The claim is a formula or a program, and the values are a table's, in which no law that grundy
//! has found takes part. It stops at the first counterexample, and costs that table.

pub(super) mod cells;
mod expression;
mod formula;
#[cfg(feature = "process")]
pub(super) mod program;
mod proof;
mod report;

use std::ops::ControlFlow;

use self::cells::{each_valid, position};
use self::formula::Formula;
pub(crate) use self::proof::prove;
pub use self::report::{CheckReport, Counterexample, Value};
use super::table::{split, tabulate};
use crate::methods::Context;
use crate::{Error, Game, Outcome, Position, Range, Result, Table};

/// About so many positions are checked first, since most false formulas fail early.
const FIRST_CELLS: u64 = 1 << 10;

/// What someone holds a game's values to be.
///
/// ```
/// use grundy::{Claim, Game, Options};
///
/// let game = Game::named("sub:1,2,4").build()?;
/// let check = |formula| game.check(&Claim::formula(formula), &[(0..=99).into()], &Options::new());
/// assert!(check("n % 3")?.holds());
/// assert_eq!(check("n % 5 != 0")?.counterexample().unwrap().position(), &3.into());
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Claim(pub(crate) Claimant);

#[derive(Clone, Debug)]
pub(crate) enum Claimant {
    Formula(String),
    Program(String),
}

impl Claim {
    /// A Python expression over the game's arguments and constants. An int claims the nimber, and
    /// a bool that the player to move wins.
    pub fn formula(text: impl Into<String>) -> Self {
        Claim(Claimant::Formula(text.into()))
    }

    /// A command that **is run by the shell**. It reads one position a line, with spaces between
    /// the integers, and prints a nimber or `N` or `P` for each. Unless [`Options::time`] is set,
    /// it is stopped once it has been silent for 10 seconds.
    pub fn program(command: impl Into<String>) -> Self {
        Claim(Claimant::Program(command.into()))
    }
}

/// One claim, game and box.
struct Trial<'a> {
    game: &'a Game,
    /// Those of the game's own arguments, and then those of constants.
    ranges: &'a [Range],
    own: usize,
}

enum Ending {
    Judged(CheckReport),
    /// A nimber was claimed, and the table has only outcomes.
    WantsNimbers,
}

pub(crate) fn check(
    game: &Game,
    claim: &Claim,
    ranges: &[Range],
    context: &mut Context,
) -> Result<CheckReport> {
    let own = split(game, ranges, false)?.0.len();
    let trial = Trial { game, ranges, own };
    let report = match &claim.0 {
        Claimant::Formula(text) => trial.of_formula(text, context)?,
        Claimant::Program(command) => trial.of_program(command, context)?,
    };
    if report.count == 0 {
        return Err(Error::input("no position in these ranges is valid, so nothing was checked"));
    }
    Ok(report)
}

impl Trial<'_> {
    fn of_formula(&self, text: &str, context: &mut Context) -> Result<CheckReport> {
        let (options, budget) = (context.options.clone(), context.budget.clone());
        let mut formula =
            Formula::new(text, self.game, self.ranges.split_at(self.own), &options, &budget)?;
        let may_have_nimbers =
            !(options.outcome_only || self.game.is_misere() || self.game.is_loopy());
        // Outcomes are often far quicker, so nimbers wait until one is claimed.
        let mut has_nimbers = false;
        let mut over = |ranges: &[Range], options: crate::Options| loop {
            let options = options.clone().outcome_only(!has_nimbers);
            let table: Table = context
                .with_options(options, |context| tabulate(self.game, ranges, false, context))?;
            let refuses_nimbers = may_have_nimbers && !has_nimbers;
            match self.compare(&table, refuses_nimbers, |arguments| formula.claim(arguments))? {
                Ending::Judged(report) => return Ok::<_, Error>(report),
                Ending::WantsNimbers => has_nimbers = true,
            }
        };
        if let Some(first) = first_rows(self.ranges) {
            let report = over(&first, options.quiet())?;
            if !report.holds() {
                return Ok(report);
            }
        }
        over(self.ranges, options.clone())
    }

    #[cfg(not(feature = "process"))]
    fn of_program(&self, command: &str, _: &mut Context) -> Result<CheckReport> {
        Err(Error::input(format!(
            "`{command}` cannot be run, as this grundy was built with no processes"
        )))
    }

    #[cfg(feature = "process")]
    fn of_program(&self, command: &str, context: &mut Context) -> Result<CheckReport> {
        let table: std::sync::Arc<Table> =
            tabulate::<Table>(self.game, self.ranges, false, context)?.into();
        let (fed, wanted) = (
            table.clone(),
            (0..table.cell_count()).filter(|&cell| table.outcome(cell).is_some()).count(),
        );
        let positions = move |feed: &mut program::Feed| {
            drop(each_valid(&fed, &mut |_, _, arguments| feed(arguments)))
        };
        let mut program = program::Program::start(command, wanted, positions, context)?;
        let ending = self.compare(&table, false, |arguments| {
            program.answer().map_err(|error| match error.kind() {
                crate::ErrorKind::Cancelled => error,
                _ => error.note(format!("at the position {}", self.position(arguments).0.brief())),
            })
        })?;
        let Ending::Judged(report) = ending else { unreachable!("no nimber was refused") };
        if report.holds() {
            program.finish()?;
        }
        Ok(report)
    }

    fn compare(
        &self,
        table: &Table,
        refuses_nimbers: bool,
        mut claim: impl FnMut(&[Position]) -> Result<Value>,
    ) -> Result<Ending> {
        let mut report =
            CheckReport { count: 0, has_nimbers: false, counterexample: None, proof: None };
        let flow = each_valid(table, &mut |cell, outcome, arguments| {
            let got = match claim(arguments) {
                Ok(Value::Nimber(_)) if refuses_nimbers => {
                    return ControlFlow::Break(Ok(Some(Ending::WantsNimbers)));
                }
                Ok(got) => got,
                Err(error) => return ControlFlow::Break(Err(error)),
            };
            let (expected, got) = match (table.nimber(cell), got) {
                (Some(nimber), got @ Value::Nimber(_)) => (Value::Nimber(nimber.into()), got),
                (_, Value::Nimber(claimed)) if claimed >= 0.into() => {
                    let claimed =
                        if claimed == 0.into() { Outcome::SecondWins } else { Outcome::FirstWins };
                    (Value::Outcome(outcome), Value::Outcome(claimed))
                }
                (_, got) => (Value::Outcome(outcome), got),
            };
            report.count += 1;
            report.has_nimbers |= matches!(expected, Value::Nimber(_));
            if expected == got {
                return ControlFlow::Continue(());
            }
            report.counterexample =
                Some(Counterexample { position: self.position(arguments), expected, got });
            ControlFlow::Break(Ok(None))
        });
        Ok(flow.break_value().transpose()?.flatten().unwrap_or(Ending::Judged(report)))
    }

    /// Constants are further arguments.
    fn position(&self, arguments: &[Position]) -> Position {
        position(
            arguments,
            self.own < arguments.len() || self.game.signature().spreads(&self.ranges[..self.own]),
        )
    }
}

/// The start of a large box, in table order.
fn first_rows(ranges: &[Range]) -> Option<Vec<Range>> {
    let (first, rest) = ranges.split_first().filter(|(first, _)| first.constant().is_none())?;
    let row = rest.iter().try_fold(1_u64, |cells, range| cells.checked_mul(range.count()?))?;
    let rows = (FIRST_CELLS / row).max(4);
    let low =
        first.bounds().filter(|_| first.count().is_none_or(|all| all > 16 * rows))?.0.to_i64()?;
    Some([&[Range::from(low..=low.checked_add_unsigned(rows - 1)?)], rest].concat())
}
