//! Which positions to seek a law over: those of given ranges, those like a given position, or
//! whichever the rules accept.

use grundy_core::Position as Inner;
use grundy_model::far::Checked;
use grundy_model::{Argument, ArgumentKind, Domain, Packing, Span};

use crate::types::range::{Interval, Values};
use crate::types::signature::Signature;
use crate::{Error, Position, Range, Result};

/// A table of more arguments is too short in each to show anything.
const MOST_INTS: usize = 6;
/// A slice fixes the arguments up to this size.
const SLICED_BELOW: i64 = 1 << 16;

/// `None` unless it is flat, as the finders read no other.
fn domain(
    signature: &Signature,
    kinds: &[ArgumentKind],
    spans: Vec<Span>,
    packing: Packing,
) -> Option<Domain> {
    let name = |index: usize| match (packing, &signature.rest) {
        (Packing::Flattened, Some(rest)) if index == signature.required.len() => rest.name.clone(),
        (Packing::Tuple, None) if !signature.is_spread() => {
            format!("{}{index}", signature.name(0, true))
        }
        _ => signature.name(index, true).replace(['[', ']'], ""),
    };
    let argument =
        |(index, kind): (usize, &ArgumentKind)| Argument { name: name(index), kind: kind.clone() };
    let arguments = kinds.iter().enumerate().map(argument).collect();
    let domain = Domain { arguments, spans, constants: 0, packing };
    (domain.is_flat() && (1..=MOST_INTS).contains(&kinds.len())).then_some(domain)
}

fn packing(signature: &Signature) -> Packing {
    match signature {
        Signature { rest: Some(_), .. } => Packing::Flattened,
        _ if signature.is_spread() => Packing::Tuple,
        _ => Packing::Lone,
    }
}

/// The same kinds of argument from 0 up, and then from higher, for rules that fail at 0.
fn from_each_low(signature: &Signature, kinds: &[ArgumentKind], packing: Packing) -> Vec<Domain> {
    let count = kinds.len();
    let one_raised = (0..count)
        .rev()
        .filter(|_| count > 1)
        .map(|raised| (0..count).map(|i| (i == raised).into()).collect());
    let lows =
        [vec![0; count]].into_iter().chain(one_raised).chain([vec![1; count], vec![2; count]]);
    let spans = |lows: Vec<i64>| lows.into_iter().map(Span::from).collect();
    lows.filter_map(|lows| domain(signature, kinds, spans(lows), packing)).collect()
}

/// What the rules may take, the likeliest first.
pub(crate) fn guesses(signature: &Signature) -> Vec<Domain> {
    let (count, packing) = (signature.required.len(), packing(signature));
    let ints = vec![ArgumentKind::Int; count];
    if packing == Packing::Flattened {
        return from_each_low(
            signature,
            &[&ints[..], &[ArgumentKind::tuple_of_ints()]].concat(),
            packing,
        );
    }
    let mut domains = from_each_low(signature, &ints, packing);
    for (kind, index) in [ArgumentKind::tuple_of_ints(), ArgumentKind::set_of_ints()]
        .into_iter()
        .flat_map(|kind| (0..count).map(move |index| (kind.clone(), index)))
    {
        let mut kinds = ints.clone();
        kinds[index] = kind;
        domains.extend(from_each_low(signature, &kinds, packing));
    }
    for length in (2..=4).filter(|_| packing == Packing::Lone) {
        domains.extend(from_each_low(signature, &vec![ArgumentKind::Int; length], Packing::Tuple));
    }
    domains
}

/// Domains that hold `position`: for each way to read it, from each low.
pub(crate) fn around(signature: &Signature, position: &Inner) -> Vec<Vec<Domain>> {
    let kind = |value: &Inner| match value {
        Inner::Tuple(_) => ArgumentKind::tuple_of_ints(),
        Inner::Set(_) => ArgumentKind::set_of_ints(),
        _ => ArgumentKind::Int,
    };
    let (packing, items) = (packing(signature), Position(position.clone()));
    let items: Vec<ArgumentKind> = items.items().map(|item| kind(&item.0)).collect();
    let mut readings = vec![match packing {
        Packing::Lone => (vec![kind(position)], packing),
        Packing::Tuple => (items.clone(), packing),
        Packing::Flattened => (
            [
                vec![ArgumentKind::Int; signature.required.len()],
                vec![ArgumentKind::tuple_of_ints()],
            ]
            .concat(),
            packing,
        ),
    }];
    if packing != Packing::Tuple
        && kind(position) == ArgumentKind::tuple_of_ints()
        && (1..=4).contains(&items.len())
    {
        readings.push((items, Packing::Tuple));
    }
    let holding = |(kinds, packing): (Vec<ArgumentKind>, Packing)| {
        let mut domains = from_each_low(signature, &kinds, packing);
        domains.retain(|domain| domain.point(position, &[]).is_some());
        domains
    };
    readings.into_iter().map(holding).filter(|domains| !domains.is_empty()).collect()
}

/// The domain with each small argument fixed as in `position`, if it has some and not only those.
pub(crate) fn slice_through(domain: &Domain, position: &Inner) -> Option<Domain> {
    let at = domain.point(position, &[]).filter(|_| domain.tuple().is_none())?;
    let mut slice = domain.clone();
    for (span, value) in slice.spans.iter_mut().zip(&at.ints) {
        if let Some(value) = i64::try_from(value).ok().filter(|&value| value < SLICED_BELOW) {
            *span = Span { low: value, high: Some(value) };
        }
    }
    (slice != *domain && slice.spans.iter().any(|span| span.high.is_none())).then_some(slice)
}

/// The domain that ranges begin, and the box that they ask for.
pub(crate) fn of_ranges(signature: &Signature, ranges: &[Range]) -> Result<(Domain, Checked)> {
    // A short tuple of one length is so many ints, of which more can be found and proved.
    if let [only] = ranges
        && let Values::Tuples(lengths, entries) = only.shape()
        && let (length @ 2..=4, true) = (*lengths.start(), lengths.start() == lengths.end())
        && (packing(signature) == Packing::Lone || signature.required.is_empty())
    {
        let (low, high) = ends(entries, only)?;
        let ints = domain(
            signature,
            &vec![ArgumentKind::Int; length],
            vec![Span::from(low); length],
            Packing::Tuple,
        );
        return Ok((
            ints.ok_or_else(unsuitable)?,
            Checked { ranges: vec![(low, high); length], tuple: None },
        ));
    }
    let (mut kinds, mut spans, mut asked) =
        (Vec::new(), Vec::new(), Checked { ranges: Vec::new(), tuple: None });
    for (index, range) in ranges.iter().enumerate() {
        let (kind, ints) = match range.shape() {
            Values::Ints(ints) => (ArgumentKind::Int, ints),
            Values::Tuples(lengths, entries) => {
                asked.tuple = Some((index, *lengths.start(), *lengths.end()));
                (ArgumentKind::tuple_of_ints(), entries)
            }
            Values::Sets(members) => {
                asked.tuple = Some((index, 0, range.count().map_or(64, u64::ilog2) as usize));
                (ArgumentKind::set_of_ints(), members)
            }
            _ => return Err(unsuitable().note(format!("the range {range} holds other values"))),
        };
        let (low, high) = ends(ints, range)?;
        kinds.push(kind.clone());
        spans.push(Span {
            low,
            high: Some(high).filter(|_| kind == ArgumentKind::Int && Span::are_few(low, high)),
        });
        asked.ranges.push((low, high));
    }
    let packing = match signature.spreads(ranges) {
        true => Packing::Tuple,
        false if signature.rest.is_some() && signature.required.is_empty() => Packing::Flattened,
        false => Packing::Lone,
    };
    Ok((domain(signature, &kinds, spans, packing).ok_or_else(unsuitable)?, asked))
}

/// Makes each constant a further argument.
pub(crate) fn add_constants(
    domain: &mut Domain,
    mut asked: Option<&mut Checked>,
    constants: &[Range],
) -> Result<()> {
    for range in constants {
        let name = range.constant().unwrap_or_default();
        let Values::Ints(ints) = range.shape() else {
            return Err(Error::input(format!(
                "a law can range over `{name}` only if its values are integers"
            )));
        };
        let (low, high) = ends(ints, range)?;
        domain.arguments.push(Argument { name: name.into(), kind: ArgumentKind::Int });
        domain.spans.push(Span { low, high: Some(high) });
        domain.constants += 1;
        asked.iter_mut().for_each(|asked| asked.ranges.push((low, high)));
    }
    Ok(())
}

fn ends(ints: &Interval, range: &Range) -> Result<(i64, i64)> {
    let small = |end| i64::try_from(end).ok().filter(|end| end.unsigned_abs() < 1 << 62);
    small(&ints.low).zip(small(&ints.high)).ok_or_else(|| {
        Error::input(format!(
            "the range {range} goes past 2^62, and a law is found from computed values"
        ))
        .help("give a small range, or none: the law then answers at any size")
    })
}

pub(crate) fn unsuitable() -> Error {
    Error::input(format!("a law takes up to {MOST_INTS} integers, one of which may be a tuple or set of integers instead"))
        .help("if a position is a sum of independent parts, write the rules for one part")
}
