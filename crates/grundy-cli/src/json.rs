//! Numbers and positions as JSON.

use std::fmt::Display;

use grundy::{Position, PositionKind};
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
