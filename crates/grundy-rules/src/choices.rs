//! The points at which a rule file could be read in more than one way.
//!
//! The interpreter asks at each of them which way to go. Like the meter, the answer belongs to the
//! thread. It is always the usual way, except while [`crate::readings`] tries another.

use std::cell::Cell;

use crate::error::{Cause, Run, VmError, fault};
use crate::meter;
use crate::value::{Table, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Choice {
    /// The order of a set's items.
    Order,
    /// The hash of anything but numbers.
    Hash,
    /// Whether equal numbers or strings are one object.
    Identity,
    /// Whether a 0 or a 1 was a bool before it went into a position.
    Bool,
    /// Whether a list is a sum or a position.
    List,
}

/// A way to take choices. Each of the orders also takes the other side of what Python leaves open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reading {
    Usual,
    Order(Order),
    ListsArePositions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    Backward,
    /// By the low bits of the hash, much as in CPython.
    Slots,
    SlotsBackward,
    /// With the first item last, so that none keeps its place.
    Rotated,
    Scrambled,
}

/// A run under a reading.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trial {
    reading: Reading,
    /// So many choices go the usual way, before the rest follow the reading.
    skip: u64,
    /// The first choice that would follow the reading is a fault, which shows where it is.
    accuses: bool,
    /// Makes scrambled orders differ from call to call.
    pub(crate) salt: i64,
    /// How many choices were met that the reading is about.
    pub(crate) count: u64,
    pub(crate) met_list: bool,
    pub(crate) met_other: bool,
}

impl Trial {
    pub(crate) fn of(reading: Reading) -> Self {
        let (met_list, met_other) = (false, false);
        Self { reading, skip: 0, accuses: false, salt: 0, count: 0, met_list, met_other }
    }

    pub(crate) fn skipping(self, skip: u64) -> Self {
        Self { skip, ..self }
    }

    pub(crate) fn accusing(self) -> Self {
        Self { accuses: true, ..self }
    }

    /// Does `work`, and records the choices that it meets.
    pub(crate) fn run<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let outer = TRIAL.replace(Some(*self));
        let result = work();
        *self = TRIAL.replace(outer).unwrap_or(*self);
        result
    }
}

thread_local! {
    static TRIAL: Cell<Option<Trial>> = const { Cell::new(None) };
}

#[inline]
pub(crate) fn is_on_trial() -> bool {
    TRIAL.get().is_some()
}

/// Does `work` the usual way, whatever reading is being tried.
pub(crate) fn unwatched<T>(work: impl FnOnce() -> T) -> T {
    let outer = TRIAL.take();
    let result = work();
    TRIAL.set(outer);
    result
}

/// The reading that takes this choice the other way, if any does now.
pub(crate) fn other_way(choice: Choice) -> Run<Option<Reading>> {
    let Some(mut trial) = TRIAL.get() else { return Ok(None) };
    let is_list = choice == Choice::List;
    (trial.met_list, trial.met_other) = (trial.met_list || is_list, trial.met_other || !is_list);
    let applies = match trial.reading {
        Reading::Usual => false,
        reading => is_list == (reading == Reading::ListsArePositions),
    };
    let is_taken = applies && trial.count >= trial.skip;
    if is_taken && trial.accuses {
        return Err(choice.fault().because(Cause::Unsound));
    }
    trial.count += u64::from(applies);
    TRIAL.set(Some(trial));
    Ok(is_taken.then_some(trial.reading))
}

/// A set's items, if they are to come in another order than usual.
#[inline]
pub(crate) fn reordered(set: &Table<()>) -> Run<Option<Vec<Value>>> {
    if set.len() < 2 || !is_on_trial() {
        return Ok(None);
    }
    let Some(Reading::Order(order)) = other_way(Choice::Order)? else { return Ok(None) };
    meter::afford::<[Value; 2]>(set.len())?;
    let mut entries: Vec<_> = set.entries().collect();
    let slots = if set.len() < 5 { 8 } else { (2 * set.len()).next_power_of_two().max(32) };
    match order {
        Order::Backward => {}
        Order::Rotated => entries.rotate_left(1),
        Order::Slots | Order::SlotsBackward => {
            entries.sort_by_key(|entry| entry.hash as usize % slots);
        }
        Order::Scrambled => {
            let salt = TRIAL.get().map_or(0, |trial| trial.salt) | 1;
            entries.sort_by_key(|entry| scramble(scramble(entry.hash) ^ scramble(salt)));
        }
    }
    if matches!(order, Order::Backward | Order::SlotsBackward) {
        entries.reverse();
    }
    Ok(Some(entries.into_iter().map(|entry| entry.key.copy()).collect()))
}

/// What `hash` gives for a value whose usual hash is `hash`.
pub(crate) fn hash(value: &Value, hash: i64) -> Run<i64> {
    if !is_on_trial() || is_of_numbers(value)? {
        return Ok(hash);
    }
    Ok(match other_way(Choice::Hash)? {
        Some(Reading::Order(order)) => scramble(hash.wrapping_add(1 + order as i64)),
        _ => hash,
    })
}

fn is_of_numbers(value: &Value) -> Run<bool> {
    let all = |items: &mut dyn Iterator<Item = &Value>| {
        meter::descend(|| items.map(is_of_numbers).try_fold(true, |all, one| Ok(all && one?)))
    };
    match value {
        Value::Tuple(tuple) => all(&mut tuple.iter()),
        Value::Set(set) => all(&mut set.read().entries().map(|entry| &entry.key)),
        _ => Ok(value.is_number()),
    }
}

/// What `a is b` gives, where it usually gives `usual`.
#[inline]
pub(crate) fn identity(a: &Value, b: &Value, usual: bool) -> Run<bool> {
    let choice = match (a, b) {
        (Value::Int(int), Value::Bool(bit)) | (Value::Bool(bit), Value::Int(int))
            if *int == i64::from(*bit) =>
        {
            Choice::Bool
        }
        // CPython keeps one copy of each of these.
        (Value::Int(-5..=256), _) => return Ok(usual),
        (Value::Str(text), _) if text.len() < 2 => return Ok(usual),
        (Value::Int(_) | Value::Big(_) | Value::Float(_) | Value::Str(_), _) if usual => {
            Choice::Identity
        }
        _ => return Ok(usual),
    };
    Ok(usual != other_way(choice)?.is_some())
}

fn scramble(bits: i64) -> i64 {
    let product = u128::from(bits as u64) * 0x9e37_79b9_7f4a_7c15;
    (product as u64 ^ (product >> 64) as u64) as i64
}

impl Choice {
    #[cold]
    pub(crate) fn fault(self) -> VmError {
        match self {
            Choice::Order => fault!("the game depends on the order of this set")
                .note("Python may give a set's items in any order")
                .help("choose one: write `sorted(items)`, `min(items)` or `max(items)`"),
            Choice::Hash => fault!("the game depends on this hash")
                .note("Python's hash of anything but numbers changes from run to run")
                .help("work out a number of your own, as with `ord`"),
            Choice::Identity => fault!("the game depends on whether equal values are one object")
                .note("Python may say either, for numbers and strings")
                .help("write `==` in place of `is`, or `!=` in place of `is not`"),
            Choice::Bool => fault!("the game depends on whether this is a bool or an int")
                .note("in a position, True and 1 are the same, and so are False and 0")
                .help("write `==` in place of `is`, or `!=` in place of `is not`"),
            Choice::List => fault!("this list could be one position, or a sum of separate games")
                .help(
                    "for one position, write `tuple(...)`, or `\"\".join(...)` for a string; for a \
                     sum, write each part as a whole position, as in `[(a,), (b,)]`",
                ),
        }
    }
}
