//! `json.loads`

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use crate::error::{Run, fault};
use crate::meter;
use crate::value::{Flavour, Table, Value};

natives! { vm, a;
    "json.loads" (1, 1) "**" => match a.names {
        [] => loads(a[0].text().map_err(|error| error.refused())?)?,
        _ => Err(fault!("a rule file cannot give `json.loads` a keyword").refused())?,
    };
}

/// Python takes more than JSON, such as `NaN`, so whatever cannot be read is refused.
fn loads(text: &str) -> Run<Value> {
    meter::afford::<Value>(text.len())?;
    let mut source = serde_json::Deserializer::from_str(text);
    let value = Reader { has_short_numbers: has_short_numbers(text) }.deserialize(&mut source);
    value
        .and_then(|value| source.end().map(|()| value))
        .map_err(|error| fault!("a rule file cannot read this JSON: {error}").refused())
}

/// The parser rounds a float rightly only if it has few digits and no exponent. It also gives a float
/// for a huge int, and for `-0`.
fn has_short_numbers(text: &str) -> bool {
    let words = text.split(|it: char| !it.is_ascii_alphanumeric() && !matches!(it, '.' | '-'));
    let mut numbers = words
        .filter(|word| word.trim_start_matches('-').starts_with(|it: char| it.is_ascii_digit()));
    numbers.all(|word| word.len() <= 15 && word != "-0" && !word.contains(['e', 'E']))
}

#[derive(Clone, Copy)]
struct Reader {
    has_short_numbers: bool,
}

impl<'de> DeserializeSeed<'de> for Reader {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<Value, D::Error> {
        source.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Reader {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::None)
    }

    fn visit_bool<E>(self, bit: bool) -> Result<Value, E> {
        Ok(bit.into())
    }

    fn visit_i64<E>(self, int: i64) -> Result<Value, E> {
        Ok(int.into())
    }

    fn visit_u64<E>(self, int: u64) -> Result<Value, E> {
        Ok(num_bigint::BigInt::from(int).into())
    }

    fn visit_f64<E: Error>(self, real: f64) -> Result<Value, E> {
        if self.has_short_numbers {
            Ok(real.into())
        } else {
            Err(E::custom("a number is too long"))
        }
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        let items = std::iter::from_fn(|| source.next_element_seed(self).transpose());
        items.collect::<Result<Vec<_>, _>>().map(Value::list)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        let mut table = Table::default();
        while let Some((key, value)) = source.next_entry_seed(self, self)? {
            meter::unpaid(|| table.insert(key, value))
                .map_err(|_| A::Error::custom("it is too large"))?;
        }
        Ok(Value::dict(Flavour::Plain, table))
    }
}
