//! Which positions to seek a law over: those of given ranges, those like a given position, or
//! whichever the rules accept.

use std::collections::BTreeSet;

use grundy_core::{Budget, Position as Inner, Rng};
use grundy_model::far::Checked;
use grundy_model::{Argument, ArgumentKind, Domain, Entries, Layout, LoopSampler, Packing, Span};

use crate::game::{Reception, Trial};
use crate::types::range::{Interval, Values};
use crate::types::signature::Signature;
use crate::{Error, Game, Position, Range, Result};

/// A table of more arguments is too short in each to show anything.
const MOST_INTS: usize = 6;
/// A slice fixes the arguments up to this size.
const SLICED_BELOW: i64 = 1 << 16;

/// Fewer entries may all be small by chance.
const FEWEST_MARKS: usize = 16;
/// What play may bring into a string is sought among so many of its moves.
const MOVES_SEEN: usize = 8;
/// So many small positions, with ints up to so far above their least, show what the rules accept.
const DRAWS: usize = 160;
const SPREAD: i64 = 5;
const FEWEST_DRAWN: usize = 8;

fn name(signature: &Signature, packing: Packing, index: usize) -> String {
    match (packing, &signature.rest) {
        (Packing::Flattened, Some(rest)) if index == signature.required.len() => rest.name.clone(),
        (Packing::Tuple, None) if !signature.is_spread() => {
            format!("{}{index}", signature.name(0, true))
        }
        _ => signature.name(index, true).replace(['[', ']'], ""),
    }
}

fn named(signature: &Signature, kinds: &[ArgumentKind], packing: Packing) -> Vec<Argument> {
    let argument = |(index, kind): (usize, &ArgumentKind)| {
        Argument::new(name(signature, packing, index), kind.clone())
    };
    kinds.iter().enumerate().map(argument).collect()
}

fn domain(arguments: Vec<Argument>, spans: Vec<Span>, packing: Packing) -> Option<Domain> {
    (1..=MOST_INTS).contains(&arguments.len()).then_some(Domain {
        arguments,
        spans,
        constants: 0,
        packing,
    })
}

fn packing(signature: &Signature) -> Packing {
    match signature {
        Signature { rest: Some(_), .. } => Packing::Flattened,
        _ if signature.is_spread() => Packing::Tuple,
        _ => Packing::Lone,
    }
}

/// The same kinds of argument from 0 up, and then from higher, for rules that fail at 0.
fn from_each_low(arguments: &[Argument], packing: Packing) -> Vec<Domain> {
    let count = arguments.len();
    let one_raised = (0..count)
        .rev()
        .filter(|_| count > 1)
        .map(|raised| (0..count).map(|i| (i == raised).into()).collect());
    let lows =
        [vec![0; count]].into_iter().chain(one_raised).chain([vec![1; count], vec![2; count]]);
    // The mark of a root is the least that a vertex's number can be.
    let span = |(low, argument): (i64, &Argument)| match argument.shape.layout {
        Layout::Parents { .. } => Span::from(-1),
        _ => Span::from(if argument.has_amounts() { low } else { 0 }),
    };
    let mut domains = Vec::new();
    for lows in lows {
        let spans = lows.into_iter().zip(arguments).map(span).collect();
        domains.extend(
            domain(arguments.to_vec(), spans, packing).filter(|domain| !domains.contains(domain)),
        );
    }
    domains
}

/// What the rules may take, the likeliest first.
pub(crate) fn guesses(signature: &Signature) -> Vec<Domain> {
    let (count, packing) = (signature.required.len(), packing(signature));
    let ints = vec![ArgumentKind::Int; count];
    let all =
        |kinds: &[ArgumentKind], packing| from_each_low(&named(signature, kinds, packing), packing);
    if packing == Packing::Flattened {
        return all(&[&ints[..], &[ArgumentKind::tuple_of_ints()]].concat(), packing);
    }
    let mut domains = all(&ints, packing);
    for (kind, index) in [ArgumentKind::tuple_of_ints(), ArgumentKind::set_of_ints()]
        .into_iter()
        .flat_map(|kind| (0..count).map(move |index| (kind.clone(), index)))
    {
        let mut kinds = ints.clone();
        kinds[index] = kind;
        domains.extend(all(&kinds, packing));
    }
    for length in (2..=4).filter(|_| packing == Packing::Lone) {
        domains.extend(all(&vec![ArgumentKind::Int; length], Packing::Tuple));
    }
    domains
}

/// Leaves out each later guess whose positions the rules take, and never give a move. Rules for strings
/// do that to tuples of ints, and the law that all are lost would mislead.
pub(crate) fn without_inert(mut guesses: Vec<Domain>, trial: &mut Trial) -> Vec<Domain> {
    let (first, mut random) = (guesses.first().map(|it| it.arguments.clone()), Rng::with_seed(1));
    guesses.retain(|domain| {
        Some(&domain.arguments) == first.as_ref()
            || (0..DRAWS).any(|draw| {
                let spread = SPREAD << (draw % 3 * 4);
                let typed = domain.draw(1 + draw % 16, random.fork(), &mut |index| {
                    domain.spans[index].low + random.i64(0..=spread)
                });
                trial.of(&Position(typed)) != Reception::NoMove
            })
    });
    guesses
}

/// Domains that hold `position`: for each way to read it, from each low.
pub(crate) fn around(game: &Game, position: &Inner, budget: &Budget) -> Vec<Vec<Domain>> {
    let (signature, packing) = (game.signature(), packing(game.signature()));
    let items = if let Inner::Tuple(items) = position { &items[..] } else { &[] };
    let mut ways = vec![match packing {
        Packing::Lone => (vec![position.clone()], packing),
        Packing::Tuple => (items.to_vec(), packing),
        Packing::Flattened => {
            let (first, rest) = items.split_at(signature.required.len().min(items.len()));
            ([first, &[Inner::tuple(rest.iter().cloned())]].concat(), packing)
        }
    }];
    if packing != Packing::Tuple && (1..=4).contains(&items.len()) {
        ways.push((items.to_vec(), Packing::Tuple));
    }
    let letters = letters_in_play(game, position, budget);
    let mut readings = Vec::new();
    for (samples, packing) in ways {
        let names =
            (0..samples.len()).map(|index| name(signature, packing, index)).collect::<Vec<_>>();
        for arguments in Argument::readings(&names, &samples, &letters) {
            let mut domains = from_each_low(&arguments, packing);
            domains.retain(|domain| domain.point(position, &[]).is_some());
            domains.retain(|domain| keeps_slots(game, domain, position, budget));
            let marked = domains.first().and_then(|domain| with_marks(domain, position));
            // Where positions are only drawn, few would be valid with larger entries.
            let is_likelier = marked.as_ref().is_some_and(|marked| !marked.is_listable());
            let mut both = [domains, Vec::from_iter(marked)];
            both.rotate_left(is_likelier.into());
            readings.extend(both.into_iter().filter(|domains| !domains.is_empty()));
        }
    }
    readings
}

/// The domain with a sequence held to its very few values, which are then marks and not amounts.
fn with_marks(domain: &Domain, position: &Inner) -> Option<Domain> {
    let (at, mut marked) = (domain.point_of::<i64>(position, &[])?, domain.clone());
    for ((value, argument), span) in
        at.values(&domain.arguments).zip(&domain.arguments).zip(&mut marked.spans)
    {
        let high = value.numbers().max().copied().filter(|&high| Span::are_few(span.low, high));
        span.high =
            high.filter(|_| argument.has_amounts() && value.numbers().count() >= FEWEST_MARKS);
    }
    (marked != *domain).then_some(marked)
}

/// A tree may have two subtrees at each vertex by chance. Its moves then soon show that.
fn keeps_slots(game: &Game, domain: &Domain, position: &Inner, budget: &Budget) -> bool {
    !domain.arguments.iter().any(|argument| matches!(argument.shape.layout, Layout::Slots(_)))
        || some_options(game, position, budget).iter().all(|it| domain.point(it, &[]).is_some())
}

/// The parts of its first few moves. Behind a `start` there are none, as play goes on among other positions.
fn some_options(game: &Game, position: &Inner, budget: &Budget) -> Vec<Inner> {
    let Some(mut rules) = game.far_rules(budget) else { return Vec::new() };
    let is_own = rules.enters_as_typed(position).unwrap_or(false);
    let moves = is_own.then(|| rules.moves(position, &mut LoopSampler::whole(), MOVES_SEEN).ok());
    moves.flatten().map_or_else(Vec::new, |moves| moves.moves.concat())
}

/// The letters in some options of a position that has strings.
fn letters_in_play(game: &Game, position: &Inner, budget: &Budget) -> Vec<char> {
    fn collect(position: &Inner, letters: &mut BTreeSet<char>) {
        match position {
            Inner::Str(text) => letters.extend(text.chars()),
            Inner::Tuple(items) | Inner::Set(items) => {
                items.iter().for_each(|item| collect(item, letters))
            }
            _ => {}
        }
    }
    let mut letters = BTreeSet::new();
    collect(position, &mut letters);
    if !letters.is_empty() {
        some_options(game, position, budget).iter().for_each(|part| collect(part, &mut letters));
    }
    letters.into_iter().collect()
}

/// In a tuple, an entry 0 often means something else, so such a domain gets a search of its own.
pub(crate) fn has_no_zeros(domain: &Domain) -> bool {
    let mut arguments = domain.arguments.iter().zip(&domain.spans);
    arguments.any(|(argument, span)| argument.kind != ArgumentKind::Int && span.low == 1)
}

/// Leaves out each domain of sequences whose small valid positions all lie in a narrower one, as where
/// the rules take only ascending entries, or no 0. The two searches would be the same, at half the pace.
pub(crate) fn narrowest(
    mut readings: Vec<Vec<Domain>>,
    is_valid: &mut dyn FnMut(&Inner) -> bool,
) -> Vec<Vec<Domain>> {
    let mut is_within = |domain: &Domain, others: &[&Domain]| {
        let mut random = Rng::with_seed(1);
        let draw = |size| {
            domain.draw(size, random.fork(), &mut |index| {
                let Span { low, high } = domain.spans[index];
                random.i64(low..=high.unwrap_or(low + SPREAD))
            })
        };
        let drawn: Vec<Inner> = (1..=4).cycle().take(DRAWS).map(draw).collect();
        let holds = |other: &Domain, typed| other.point_of::<i64>(typed, &[]).is_some();
        others.iter().any(|other| {
            let (inside, outside): (Vec<_>, Vec<_>) =
                drawn.iter().partition(|typed| holds(other, typed));
            outside.len() >= FEWEST_DRAWN
                && !outside.into_iter().any(&mut *is_valid)
                && inside.into_iter().filter(|typed| is_valid(typed)).nth(FEWEST_DRAWN).is_some()
        })
    };
    for index in 0..readings.len() {
        let (domains, later) = (&readings[index], &readings[index + 1..]);
        let Some(first) = domains.first().filter(|first| first.tuple().is_some()) else { continue };
        let later = later.iter().filter_map(|domains| domains.first());
        let later: Vec<&Domain> = later.filter(|other| other.tuple().is_some()).collect();
        if is_within(first, &later) {
            readings[index].clear();
        } else if let Some(raised) = domains.iter().position(has_no_zeros)
            && is_within(first, &[&domains[raised]])
        {
            readings[index].drain(..raised);
        }
    }
    readings.retain(|domains| !domains.is_empty());
    readings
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
            named(signature, &vec![ArgumentKind::Int; length], Packing::Tuple),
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
    let mut alphabets = Vec::new();
    for (index, range) in ranges.iter().enumerate() {
        if let Values::Strings(lengths, letters) = range.shape() {
            asked.tuple.get_or_insert((index, *lengths.start(), *lengths.end()));
            asked.ranges.push((0, letters.len() as i64 - 1));
            kinds.push(ArgumentKind::Text);
            spans.push(Span::from(0));
            alphabets.push((index, letters.to_vec()));
            continue;
        }
        let (kind, ints) = match range.shape() {
            Values::Ints(ints) => (ArgumentKind::Int, ints),
            Values::Tuples(lengths, entries) => {
                asked.tuple.get_or_insert((index, *lengths.start(), *lengths.end()));
                (ArgumentKind::tuple_of_ints(), entries)
            }
            Values::Sets(members) => {
                asked.tuple.get_or_insert((
                    index,
                    0,
                    range.count().map_or(64, u64::ilog2) as usize,
                ));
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
    let mut arguments = named(signature, &kinds, packing);
    for (index, letters) in alphabets {
        arguments[index].shape.entries = Entries::Letters(letters);
    }
    Ok((domain(arguments, spans, packing).ok_or_else(unsuitable)?, asked))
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
        domain.arguments.push(Argument::new(name, ArgumentKind::Int));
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
    Error::input(format!("a law takes up to {MOST_INTS} arguments: ints, strings, tuples and sets of those, grids and trees"))
        .help("give a range for each argument, or one sample position")
}
