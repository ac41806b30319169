//! The law of the values that the user's own program prints.

use std::ops::ControlFlow;

use grundy_core::saturate;
use grundy_laws::Grid;

use super::LawReport;
use super::values::{Given, in_given};
use crate::methods::Context;
use crate::methods::laws::domains::of_ranges;
use crate::questions::check::cells::{each_choice, position};
use crate::questions::check::program::{Feed, Program};
use crate::types::range::Values;
use crate::types::signature::{Argument, Hint, Signature};
use crate::{Error, ErrorKind, Outcome, Range, Result, Value};

const MOST_POSITIONS: u64 = 1 << 24;
/// What a position with a sequence takes, once it is kept.
const BYTES_A_POINT: usize = 256;

pub(crate) fn law(command: &str, ranges: &[Range], context: &mut Context) -> Result<LawReport> {
    let signature = signature(ranges);
    let (domain, asked) = of_ranges(&signature, ranges)?;
    let count = ranges.iter().try_fold(1_u64, |count, range| count.checked_mul(range.count()?));
    let Some(count) = count.filter(|&count| count <= MOST_POSITIONS && domain.is_listable()) else {
        return Err(Error::input(format!(
            "a program is asked up to {MOST_POSITIONS} positions, with at most one sequence in each"
        ))
        .help("give smaller ranges"));
    };
    let is_table = domain.tuple().is_none();
    let bytes =
        saturate(count).saturating_mul(if is_table { size_of::<u32>() } else { BYTES_A_POINT });
    context.budget.afford(bytes).map_err(Error::from_rules)?;
    let fed = ranges.to_vec();
    let positions = move |feed: &mut Feed| {
        drop(each_choice(&fed, &mut Vec::new(), &mut |arguments| feed(arguments)))
    };
    let mut program = Program::start(command, count as usize, positions, context)?;
    let (mut values, mut points, mut has_letters) = (Vec::new(), Vec::new(), false);
    let flow = each_choice(ranges, &mut Vec::new(), &mut |arguments| {
        let typed = position(arguments, signature.is_spread()).0;
        let value = match program.answer() {
            Ok(Value::Outcome(outcome)) if outcome != Outcome::Draw => {
                has_letters = true;
                Ok((outcome == Outcome::FirstWins).into())
            }
            Ok(Value::Nimber(nimber))
                if let Ok(nimber) = u32::try_from(&nimber.0)
                    && nimber != Grid::BLANK =>
            {
                Ok(nimber)
            }
            Ok(other) => Err(Error::input(format!(
                "the program printed {other}, and a law takes N, P or a nimber below 2^32 - 1"
            ))),
            Err(error) => Err(error),
        };
        match value {
            Ok(value) => values.push(value),
            Err(error) if error.kind() == ErrorKind::Cancelled => return ControlFlow::Break(error),
            Err(error) => {
                return ControlFlow::Break(
                    error.note(format!("at the position {}", typed.brief())),
                );
            }
        }
        if !is_table {
            points.extend(domain.point_of(&typed, &[]));
        }
        ControlFlow::Continue(())
    });
    flow.break_value().map_or_else(|| program.finish(), Err)?;
    in_given(Given { domain, asked, values, points, has_letters }, context)
}

/// The usual names: `n` or `a`, `b`, ... for ints and tuples, and `s` for a string.
fn signature(ranges: &[Range]) -> Signature {
    let argument = |(range, letter): (&Range, char)| {
        let name = match range.shape() {
            Values::Ints(_) if ranges.len() == 1 => 'n',
            Values::Strings(..) => 's',
            _ => letter,
        };
        Argument { name: name.into(), hint: Hint::Any }
    };
    Signature { required: ranges.iter().zip('a'..).map(argument).collect(), rest: None }
}
