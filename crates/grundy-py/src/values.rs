//! Positions, integers and ranges, between Python and Rust.

use std::fmt::Display;

use grundy::{Integer, Nimber, Position, PositionKind, Range};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyFrozenSet, PyList, PySet, PyString, PyTuple};

use crate::errors;

/// As for a position on the command line.
const MAX_NESTING: usize = 200;

pub(crate) type Object<'py> = Bound<'py, PyAny>;

pub(crate) fn read_position(value: &Object) -> PyResult<Position> {
    read_nested(value, 0)
}

fn read_nested(value: &Object, depth: usize) -> PyResult<Position> {
    let items = || -> PyResult<Vec<Position>> {
        value.try_iter()?.map(|item| read_nested(&item?, depth + 1)).collect()
    };
    if depth > MAX_NESTING {
        Err(errors::input("the position is nested too deeply", "use at most 200 levels"))
    } else if value.is_instance_of::<PyTuple>() {
        items().map(Position::tuple)
    } else if value.is_instance_of::<PyFrozenSet>() || value.is_instance_of::<PySet>() {
        items().map(Position::set)
    } else if value.is_instance_of::<PyString>() {
        let text = value.extract::<String>();
        text.map(Position::from).map_err(|_| errors::input("a lone surrogate", "use valid Unicode"))
    } else if value.is_none() {
        Ok(Position::NONE)
    } else if let Ok(small) = value.extract::<i64>() {
        Ok(small.into())
    } else if let Ok(large) = value.call_method0("__index__") {
        let digits = decimal(value.py())?.call1((large,))?.to_string();
        digits.parse::<Integer>().map(Position::from).map_err(errors::raise)
    } else {
        let help = if value.is_instance_of::<PyFloat>() {
            "use an int, such as 10**18 for 1e18"
        } else if value.is_instance_of::<PyList>() {
            "use a tuple: a list is a sum, and stands only outermost"
        } else {
            "use an int, a string, a frozenset, or a tuple of these"
        };
        let kind = value.get_type().name()?;
        Err(errors::input(&format!("a value of type `{kind}` is not a position"), help))
    }
}

pub(crate) fn write_position<'py>(py: Python<'py>, position: &Position) -> PyResult<Object<'py>> {
    let items = || position.items().map(|item| write_position(py, &item));
    match position.kind() {
        PositionKind::Int => write_integer(py, position.to_i64(), position),
        PositionKind::Str => Ok(position.as_str().into_pyobject(py)?),
        PositionKind::Tuple => {
            Ok(PyTuple::new(py, items().collect::<PyResult<Vec<_>>>()?)?.into_any())
        }
        PositionKind::Set => {
            Ok(PyFrozenSet::new(py, items().collect::<PyResult<Vec<_>>>()?)?.into_any())
        }
        _ => Ok(py.None().into_bound(py)),
    }
}

fn write_integer(py: Python<'_>, small: Option<i64>, digits: impl Display) -> PyResult<Object<'_>> {
    match small {
        Some(small) => Ok(small.into_pyobject(py)?.into_any()),
        None => decimal(py)?.call1((digits.to_string(),))?.call_method0("__int__"),
    }
}

/// `int` and `str` refuse more than 4,300 digits, and `Decimal` is exact at any size.
fn decimal(py: Python<'_>) -> PyResult<Object<'_>> {
    py.import("decimal")?.getattr("Decimal")
}

/// A position or a number on its way to Python.
pub(crate) struct Value(pub(crate) Position);

impl From<Integer> for Value {
    fn from(integer: Integer) -> Self {
        Value(integer.into())
    }
}

impl From<Nimber> for Value {
    fn from(nimber: Nimber) -> Self {
        Integer::from(nimber).into()
    }
}

impl<'py> IntoPyObject<'py> for Value {
    type Target = PyAny;
    type Output = Object<'py>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Object<'py>> {
        write_position(py, &self.0)
    }
}

/// A range's bounds, or else its word.
#[derive(IntoPyObject)]
pub(crate) enum Extent {
    Bounds(Value, Value),
    Word(String),
}

impl From<&Range> for Extent {
    fn from(range: &Range) -> Self {
        let bounds = range.bounds().map(|(low, high)| Extent::Bounds(low.into(), high.into()));
        bounds.unwrap_or_else(|| Extent::Word(range.to_string()))
    }
}

/// The ranges of a game's arguments, and then those of its constants.
#[derive(FromPyObject)]
pub(crate) struct Ranges<'py>(Vec<Object<'py>>, Vec<(String, Object<'py>)>);

impl Ranges<'_> {
    pub(crate) fn read(&self, game: &grundy::Game) -> PyResult<Vec<Range>> {
        let words: Vec<String> = self.0.iter().map(range_word).collect::<PyResult<_>>()?;
        let mut ranges = game.parse_ranges(&words).map_err(errors::raise)?;
        for (range, given) in ranges.iter_mut().zip(&self.0) {
            // One value is what it is, whatever the game would read its word as.
            if !is_range(given) && !given.is_instance_of::<PyString>() {
                *range = read_position(given)?.into();
            }
        }
        for (constant, given) in &self.1 {
            ranges.push(read_range(given)?.over(constant));
        }
        Ok(ranges)
    }
}

pub(crate) fn read_range(given: &Object) -> PyResult<Range> {
    range_word(given)?.parse().map_err(errors::raise)
}

fn is_range(given: &Object) -> bool {
    given.is_instance_of::<pyo3::types::PyRange>()
}

/// A `range`, a word or one value, as the command line would take it.
pub(crate) fn range_word(given: &Object) -> PyResult<String> {
    if given.is_instance_of::<PyString>() {
        given.extract()
    } else if given.is_instance_of::<PyList>() || given.hasattr("tolist")? && given.len().is_ok() {
        let help = "write `range(10)`, or use `solve_each` for any list of positions";
        Err(errors::input("a list or an array is not a range", help))
    } else if !is_range(given) {
        Ok(read_position(given)?.to_string())
    } else if !given.is_truthy()? {
        Err(errors::input(&format!("{given} is empty"), "its stop must be above its start"))
    } else if given.getattr("step")?.ne(1)? {
        let help = "take every value and slice the array, or use `solve_each`";
        Err(errors::input(&format!("{given} does not go up by 1"), help))
    } else {
        let end = |index: i8| read_position(&given.get_item(index)?);
        Ok(format!("{}..{}", end(0)?, end(-1)?))
    }
}
