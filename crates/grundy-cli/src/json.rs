//! Numbers and positions as JSON.

use std::fmt::Display;

use grundy::{Position, PositionKind, Range};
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
