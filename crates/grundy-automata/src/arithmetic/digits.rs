//! Automata that look at digits and do no sums. Their tracks are numbered from 0.

use std::cmp::Ordering;

use num_bigint::BigUint;

use crate::{Automaton, Limits, Numeration, Result};

/// What the digits so far allow of the next one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Next {
    Any,
    Zero,
    Nothing,
}

/// One track of greedy digits: each is at most its place's quotient, and if equal is followed by 0.
pub(crate) fn canonical(numeration: &Numeration, limits: &Limits) -> Result<Automaton> {
    if let Some(recurrence) = numeration.as_recurrence() {
        return recurrence.canonical(numeration, limits);
    }
    // The word's length is not known, so there is an entry for each residue of the places to come.
    let phases = numeration.period().len();
    let step = |_, allowed: &Vec<Next>, digit: u8| {
        let after = |place: usize| match (
            allowed[(place + 1) % phases],
            digit.cmp(&numeration.quotient(place)),
        ) {
            (Next::Any, Ordering::Less) => Next::Any,
            (Next::Any, Ordering::Equal) => Next::Zero,
            (Next::Zero, _) if digit == 0 => Next::Any,
            _ => Next::Nothing,
        };
        Ok((0..phases).map(after).collect())
    };
    let accepts = |allowed: &Vec<Next>| {
        allowed[0] == Next::Any || allowed[0] == Next::Zero && numeration.weight_before_first() == 1
    };
    Automaton::explore(numeration, vec![0], vec![Next::Any; phases], step, accepts, limits)
}

/// Two tracks in dictionary order, which for greedy digits is the order of the numbers.
pub(crate) fn comparison(
    numeration: &Numeration,
    wanted: impl Fn(Ordering) -> bool,
    limits: &Limits,
) -> Result<Automaton> {
    let step = |layer, &(order, first): &(Ordering, u8), digit: u8| {
        Ok(if layer == 0 { (order, digit) } else { (order.then(first.cmp(&digit)), 0) })
    };
    let start = (Ordering::Equal, 0);
    Automaton::explore(numeration, vec![0, 1], start, step, |&(order, _)| wanted(order), limits)
}

/// One track that holds this number.
pub(crate) fn number(
    numeration: &Numeration,
    number: &BigUint,
    limits: &Limits,
) -> Result<Automaton> {
    let digits = numeration.digits(number);
    let step = |_, &left: &Option<usize>, digit: u8| {
        Ok(left.and_then(|left| match left.checked_sub(1) {
            _ if left == digits.len() && digit == 0 => Some(left),
            place => place.filter(|&place| digits[place] == digit),
        }))
    };
    let start = Some(digits.len());
    Automaton::explore(numeration, vec![0], start, step, |&left| left == Some(0), limits)
}
