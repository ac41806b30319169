//! Integers, positions and ranges as JSON.
//!
//! Keys come in the order of a struct's fields, and a large integer is raw text. Neither needs a
//! feature of `serde_json` that would change how a user's own program reads and writes JSON.

use std::fmt;
use std::io::{self, Write};

use grundy::{Integer, Nimber, Position, PositionKind, Range};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

/// Writes `value` on a line of its own.
pub(crate) fn write_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b"\n")
}

/// An exact integer of any size.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Number {
    Small(i64),
    Large(Box<RawValue>),
}

impl Number {
    fn new(small: Option<i64>, digits: impl fmt::Display) -> Self {
        let raw = || RawValue::from_string(digits.to_string()).expect("digits are a JSON number");
        small.map_or_else(|| Number::Large(raw()), Number::Small)
    }
}

impl From<Integer> for Number {
    fn from(integer: Integer) -> Self {
        Number::new(integer.to_i64(), integer)
    }
}

impl From<Nimber> for Number {
    fn from(nimber: Nimber) -> Self {
        Number::new(nimber.to_u64().and_then(|small| small.try_into().ok()), nimber)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Number::Small(small) => small.fmt(f),
            Number::Large(digits) => digits.fmt(f),
        }
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let raw = Box::<RawValue>::deserialize(deserializer)?;
        if !raw.get().bytes().all(|byte| byte == b'-' || byte.is_ascii_digit()) {
            return Err(D::Error::custom("not an integer"));
        }
        Ok(raw.get().parse().map_or(Number::Large(raw), Number::Small))
    }
}

/// Shows what it holds as JSON.
pub(crate) struct Json<'a, T: ?Sized>(pub(crate) &'a T);

impl Serialize for Json<'_, Position> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let position = self.0;
        let items = || position.items().collect::<Vec<_>>();
        match position.kind() {
            PositionKind::Int => Number::new(position.to_i64(), position).serialize(serializer),
            PositionKind::Str => position.as_str().serialize(serializer),
            PositionKind::Tuple => Json(&items()[..]).serialize(serializer),
            PositionKind::Set => serializer.collect_map([("set", Json(&items()[..]))]),
            _ => serializer.serialize_none(),
        }
    }
}

impl Serialize for Json<'_, [Position]> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(Json))
    }
}

/// The ends of a range of integers, or else its word.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Extent {
    Ends(Number, Number),
    Word(String),
}

pub(crate) fn extents(ranges: &[Range]) -> Vec<Extent> {
    let extent = |range: &Range| match range.bounds() {
        Some((low, high)) => Extent::Ends(low.into(), high.into()),
        None => Extent::Word(range.to_string()),
    };
    ranges.iter().map(extent).collect()
}

impl fmt::Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Extent::Ends(low, high) => write!(f, "{low}..{high}"),
            Extent::Word(word) => f.write_str(word),
        }
    }
}

/// A derived reader would pass a large end through a float.
impl<'de> Deserialize<'de> for Extent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let raw = Box::<RawValue>::deserialize(deserializer)?;
        let ends = |_| serde_json::from_str(raw.get()).map(|(low, high)| Extent::Ends(low, high));
        serde_json::from_str(raw.get()).map(Extent::Word).or_else(ends).map_err(D::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_are_exact_at_any_size() {
        let position: Position = r#"(-1, 2^63, -10^30, 'a"', {2, 1}, (None,))"#.parse().unwrap();
        assert_eq!(
            serde_json::to_string(&Json(&position)).unwrap(),
            r#"[-1,9223372036854775808,-1000000000000000000000000000000,"a\"",{"set":[1,2]},[null]]"#
        );
    }

    #[test]
    fn ranges_are_read_back_exactly_or_refused() {
        let text = format!(r#"[[-3,{}],"set:1..4"]"#, "9".repeat(400));
        let read: Vec<Extent> = serde_json::from_str(&text).unwrap();
        assert_eq!(serde_json::to_string(&read).unwrap(), text);
        for wrong in ["[0,1.0]", "[0,1e3]", r#"[0,"1"]"#, "[0]", "[0,1,2]", "7", "null"] {
            assert!(serde_json::from_str::<Extent>(wrong).is_err(), "{wrong}");
        }
    }
}
