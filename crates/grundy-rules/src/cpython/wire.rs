//! Values as one line of words, which the server reads and writes too.
//!
//! A word is a letter for the type, and then the value or a count of the items that follow. Strings
//! and large ints are in hexadecimal.

use std::fmt::Write;
use std::str::SplitAsciiWhitespace;

use num_bigint::BigInt;
use num_traits::Num;

use crate::error::{Run, fault};
use crate::value::{Flavour, Items, Kind, Table, Value};
use crate::{builtins, meter};

/// Of what a position may hold.
pub(super) fn write(value: &Value, out: &mut String) -> Run<()> {
    let mut all = |letter: char, items: &[Value]| {
        _ = write!(out, "{letter}{} ", items.len());
        meter::descend(|| items.iter().try_for_each(|item| write(item, out)))
    };
    match value {
        Value::Tuple(items) => return all('t', items),
        Value::Set(set) => {
            return all('z', &set.read().entries().map(|it| it.key.clone()).collect::<Vec<_>>());
        }
        Value::Int(int) => _ = write!(out, "i{int}"),
        Value::Big(big) => _ = write!(out, "x{:x}", **big),
        Value::Str(text) => {
            out.push('s');
            text.bytes().for_each(|byte| _ = write!(out, "{byte:02x}"));
        }
        _ => out.push('n'),
    }
    out.push(' ');
    Ok(())
}

pub(super) fn read(line: &str) -> Run<Value> {
    value(&mut line.split_ascii_whitespace())
}

fn value(words: &mut SplitAsciiWhitespace) -> Run<Value> {
    let garbled = || fault!("Python's answer cannot be read");
    let (letter, rest) =
        words.next().and_then(|word| word.split_at_checked(1)).ok_or_else(garbled)?;
    let bytes = || {
        let byte = |at| u8::from_str_radix(rest.get(at..at + 2)?, 16).ok();
        (0..rest.len()).step_by(2).map(byte).collect::<Option<Vec<_>>>().ok_or_else(garbled)
    };
    meter::step()?;
    let scalar = match letter {
        "n" => Some(Value::None),
        "b" => Some(Value::Bool(rest == "1")),
        "i" => rest.parse().ok().map(Value::Int),
        "x" => BigInt::from_str_radix(rest, 16).ok().map(Value::from),
        "f" => rest.parse().ok().map(Value::Float),
        "s" => String::from_utf8(bytes()?).ok().map(Value::from),
        _ => return container(letter, rest.parse().map_err(|_| garbled())?, words),
    };
    scalar.ok_or_else(garbled)
}

fn container(letter: &str, count: usize, words: &mut SplitAsciiWhitespace) -> Run<Value> {
    let mut next = || meter::descend(|| value(words));
    Ok(match letter {
        "t" => Value::tuple_of((0..count).map(|_| next()).collect::<Run<_>>()?),
        "e" | "z" => {
            let mut table = Table::default();
            (0..count).try_for_each(|_| table.insert(next()?, ()))?;
            Value::set(if letter == "e" { Kind::Set } else { Kind::FrozenSet }, table)
        }
        "d" | "c" | "o" | "m" => {
            let flavour = match letter {
                "d" => Flavour::Plain,
                "c" => Flavour::Counter,
                "o" => Flavour::Ordered,
                _ => Flavour::Default(builtins::resolve(next()?.text()?).unwrap_or(Value::None)),
            };
            let mut table = Table::default();
            (0..count).try_for_each(|_| table.insert(next()?, next()?))?;
            Value::dict(flavour, table)
        }
        _ => {
            let mut items = Items::default();
            (0..count).try_for_each(|_| items.push(next()?))?;
            let kind = match letter {
                "y" => Kind::Bytes,
                "a" => Kind::ByteArray,
                _ => Kind::List,
            };
            Value::sequence(kind, items)
        }
    })
}
