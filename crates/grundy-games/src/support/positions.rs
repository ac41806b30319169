//! Takes positions apart, and builds them.

use grundy_core::Position;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use crate::theory::Checked;

/// An integer from `least` up.
pub(crate) fn at_least(position: &Position, least: u32) -> Checked<BigUint> {
    let value = position.to_big().ok_or_else(|| format!("{} is no integer", position.brief()))?;
    let value = BigUint::try_from(value).ok();
    let value = value.filter(|value| value.to_u32().is_none_or(|value| value >= least));
    value.ok_or_else(|| format!("{} is less than {least}", position.brief()))
}

pub(crate) fn natural(position: &Position) -> Checked<BigUint> {
    at_least(position, 0)
}

pub(crate) fn items(position: &Position) -> Checked<&[Position]> {
    match position {
        Position::Tuple(items) => Ok(items),
        _ => Err(format!("{} is no tuple; a tuple of one ends with a comma", position.brief())),
    }
}

/// The items of a tuple or a set.
pub(crate) fn members(position: &Position) -> Checked<&[Position]> {
    if let Position::Set(members) = position { Ok(members) } else { items(position) }
}

/// A tuple of exactly `N` items.
pub(crate) fn fields<const N: usize>(position: &Position) -> Checked<&[Position; N]> {
    let fields = items(position).ok().and_then(|items| items.try_into().ok());
    fields.ok_or_else(|| format!("{} is no tuple of {N} items", position.brief()))
}

pub(crate) fn naturals(position: &Position) -> Checked<Vec<BigUint>> {
    items(position)?.iter().map(natural).collect()
}

/// Two integers from `least` up.
pub(crate) fn pair(position: &Position, least: u32) -> Checked<[BigUint; 2]> {
    let [a, b] = fields(position)?;
    Ok([at_least(a, least)?, at_least(b, least)?])
}

/// Whether it is a tuple that begins with a tuple, or is empty.
pub(crate) fn is_nested(position: &Position) -> bool {
    matches!(position, Position::Tuple(items) if matches!(items[..], [] | [Position::Tuple(_), ..]))
}

/// Whether it is a string, or a tuple that begins with one.
pub(crate) fn is_rows(position: &Position) -> bool {
    let first = if let Position::Tuple(items) = position { items.first() } else { Some(position) };
    matches!(first, Some(Position::Str(_)))
}

/// A tuple of strings of these letters, all of one length. A lone string is one row.
pub(crate) fn rows(position: &Position, letters: &str) -> Checked<Vec<Vec<u8>>> {
    let lone = std::slice::from_ref(position);
    let items = if let Position::Str(_) = position { lone } else { items(position)? };
    let mut rows: Vec<Vec<u8>> = Vec::new();
    for (number, item) in (1..).zip(items) {
        let Position::Str(row) = item else { return Err(format!("row {number} is no string")) };
        if let Some(letter) = row.chars().find(|&letter| !letters.contains(letter)) {
            return Err(format!("row {number} holds {letter:?}, which is none of `{letters}`"));
        }
        if let Some(first) = rows.first().filter(|first| first.len() != row.len()) {
            let (has, wanted) = (row.len(), first.len());
            return Err(format!("row {number} has length {has}, but row 1 has length {wanted}"));
        }
        rows.push(row.as_bytes().into());
    }
    Ok(rows)
}

pub(crate) fn int(value: impl Into<BigUint>) -> Position {
    BigInt::from(value.into()).into()
}

pub(crate) fn ints<'a>(values: impl IntoIterator<Item = &'a BigUint>) -> Position {
    Position::tuple(values.into_iter().cloned().map(int))
}

pub(crate) fn strings(rows: &[impl AsRef<[u8]>]) -> Position {
    Position::tuple(rows.iter().map(|row| Position::from(&*String::from_utf8_lossy(row.as_ref()))))
}

/// The value, or infinity, for estimates of effort.
pub(crate) fn roughly(value: &BigUint) -> f64 {
    value.to_f64().unwrap_or(f64::INFINITY)
}

/// About `n` choose `k`.
pub(crate) fn choose(n: f64, k: f64) -> f64 {
    let k = k.min(n - k).min(2000.0);
    if n.is_finite() { (1..=k as u32).map(f64::from).map(|i| (n - k + i) / i).product() } else { n }
}

/// The value, or the largest size if it is larger.
pub(crate) fn saturated(value: &BigUint) -> usize {
    value.to_usize().unwrap_or(usize::MAX)
}

/// Where two sequences first differ. A move always changes something.
pub(crate) fn first_change<T: PartialEq>(from: &[T], to: &[T]) -> usize {
    from.iter().zip(to).take_while(|(a, b)| a == b).count()
}
