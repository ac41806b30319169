//! A claim about the value of every position. Whether it is true is for others to say.
//!
//! A law is a form and a few exceptions. The form is a formula, a period with a saltus, an automaton
//! over digits, a Beatty sequence, or a pattern of digits in a system of its own. Each gives an exact
//! value or none, at a cost that follows the digits of the position and not its size, but for
//! recurrences and facts of primes.

pub(crate) mod beatty;
mod describe;
mod expression;
mod machine;
pub(crate) mod numeral;
pub mod period;
mod totals;

use num_bigint::BigInt;

pub use self::beatty::Beatty;
pub use self::machine::DigitAutomaton;
pub use self::numeral::Numeral;
use self::period::Period;
pub use self::totals::{NimberTotals, Totals};
use crate::expr::{Expr, Formula, Number};
use crate::{Argument, ArgumentKind, Grid, Point, ValueKind};

#[derive(Clone, Debug, PartialEq)]
pub struct Law {
    pub about: ValueKind,
    pub arguments: Vec<Argument>,
    pub form: Form,
    /// The positions where the form is wrong, with their values. Only flat arguments have any.
    pub exceptions: Vec<(Point<i64>, i64)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// Also a recurrence or a fold, where it holds such a term.
    Formula(Formula),
    Period(Period),
    Automaton(DigitAutomaton),
    Beatty(Beatty),
    Numeral(Numeral),
}

impl Law {
    /// `None` where the law is not defined, or its arithmetic does not fit `N`.
    pub fn value<N: Number>(&self, at: &Point<N>) -> Option<N> {
        let same = |ours: &[i64], theirs: &[N]| {
            ours.len() == theirs.len()
                && ours.iter().zip(theirs).all(|(&a, b)| b.small() == Some(a))
        };
        let is_here =
            |point: &Point<i64>| same(&point.ints, &at.ints) && same(point.items(), at.items());
        if let Some(&(_, value)) = self.exceptions.iter().find(|(point, _)| is_here(point)) {
            return Some(value.into());
        }
        match &self.form {
            Form::Formula(formula) => formula.value(&at.ints, at.sequences()),
            Form::Period(period) => period.value(&at.ints),
            Form::Automaton(machine) => machine.value(&at.ints),
            Form::Beatty(pairs) => pairs.value(&at.ints),
            Form::Numeral(numeral) => numeral.value(&at.ints),
        }
    }

    /// As [`Law::value`], in machine integers where they suffice.
    pub fn exact_value(&self, at: &Point<BigInt>) -> Option<BigInt> {
        let small = at.try_map(Number::small).and_then(|at| self.value(&at));
        small.map(BigInt::from).or_else(|| self.value(at))
    }

    /// About how many simple formulas could be worked out in the time that its value here takes.
    /// `None` if that is over `most`.
    pub(crate) fn effort(&self, at: &Point<BigInt>, most: u32) -> Option<u32> {
        let size = 1 + at.length() as u32 / 4;
        let calls = match &self.form {
            Form::Formula(formula) if formula.has(&|part| matches!(part, Expr::Recur(_))) => {
                formula.calls(&at.ints, at.sequences(), most)?
            }
            Form::Formula(formula) => {
                let largest =
                    at.ints.iter().chain(at.entries()).map(BigInt::bits).max().unwrap_or(0);
                formula.effort(largest)
            }
            _ => 1,
        };
        calls.checked_mul(size).filter(|&effort| effort <= most)
    }

    /// Whether it gives a computed value. A recurrence takes one step, and looks the rest up in
    /// `table`: if every cell agrees, so does the whole recurrence, by induction.
    pub(crate) fn agrees(&self, at: &Point<i64>, value: u32, table: Option<&Grid>) -> bool {
        let stepped = match (&self.form, table) {
            (Form::Formula(Formula { named, body }), Some(table))
                if named.is_empty() && self.exceptions.is_empty() =>
            {
                body.step(&at.ints, at.sequences(), &|to| {
                    table.get_before(to, &at.ints).map(i64::from)
                })
            }
            _ => self.value(at),
        };
        stepped.map_or_else(
            || self.exact_value(&at.widen()) == Some(value.into()),
            |v| v == i64::from(value),
        )
    }

    /// The name of its finder, as JSON gives it.
    pub fn kind(&self) -> &'static str {
        match &self.form {
            Form::Formula(formula) => formula.kind(),
            Form::Period(_) => "period",
            Form::Automaton(_) => "automaton",
            Form::Beatty(_) => "beatty",
            Form::Numeral(_) => "numeration",
        }
    }

    /// The arguments that are not ints.
    pub(crate) fn sequences(&self) -> impl Iterator<Item = &Argument> {
        self.arguments.iter().filter(|argument| argument.kind != ArgumentKind::Int)
    }

    /// The names of the arguments that are ints.
    pub fn int_names(&self) -> Vec<&str> {
        let ints = self.arguments.iter().filter(|argument| argument.kind == ArgumentKind::Int);
        ints.map(|argument| &*argument.name).collect()
    }
}
