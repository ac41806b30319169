//! Numbers and positions as JSON.

use std::fmt::Display;

use grundy::{Conjecture, Position, PositionKind, Range};
use serde_json::{Value, json};

/// An exact number of any size.
pub(crate) fn number(integer: impl Display) -> Value {
    Value::Number(integer.to_string().parse().expect("an integer's digits are a JSON number"))
}

pub(crate) fn position(value: &Position) -> Value {
    let items = || value.items().map(|item| position(&item)).collect::<Value>();
    match value.kind() {
        PositionKind::Int => number(value),
        PositionKind::Str => value.as_str().into(),
        PositionKind::Tuple => items(),
        PositionKind::Set => json!({ "set": items() }),
        _ => Value::Null,
    }
}

pub(crate) fn ranges(ranges: &[Range]) -> Value {
    let range_json = |range: &Range| match range.bounds() {
        Some((low, high)) => json!([number(low), number(high)]),
        None => range.to_string().into(),
    };
    ranges.iter().map(range_json).collect()
}

/// `predicted`, an object, with the grounds of the conjecture.
pub(crate) fn conjecture(conjecture: &Conjecture, mut predicted: Value) -> Value {
    let laws = conjecture.laws();
    predicted["law"] = laws.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ").into();
    predicted["checked"] = ranges(&laws.iter().flat_map(grundy::Law::checked).collect::<Vec<_>>());
    predicted["test"] = conjecture.test().into();
    predicted
}
