//! `==`, `is` and `hash`. Numbers, tuples and frozensets hash as in CPython, since `hash` shows it.

use std::borrow::Borrow;

use grundy_core::fingerprint;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Dict, Flavour, Kind, Other, Table, Value, float};
use crate::error::{Run, fault};
use crate::meter;
use crate::snapshot::View;

const MODULUS: i64 = (1 << 61) - 1;

pub(crate) fn identical(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::None, Value::None) => true,
        (Value::Bool(a), Value::Bool(b)) => a == b,
        (Value::Int(a), Value::Int(b)) => a == b,
        (Value::Big(a), Value::Big(b)) => a == b,
        (Value::Float(a), Value::Float(b)) => a.to_bits() == b.to_bits(),
        (Value::Str(a), Value::Str(b)) => ***a == ***b,
        (Value::Tuple(a), Value::Tuple(b)) if a.is_empty() => b.is_empty(),
        _ => match (a.other(), b.other()) {
            (Some(Other::Hint(a)), Some(Other::Hint(b)))
            | (Some(Other::Module(a)), Some(Other::Module(b))) => a == b,
            _ => a.address().is_some() && a.address() == b.address(),
        },
    }
}

#[inline]
pub(crate) fn equal(a: &Value, b: &Value) -> Run<bool> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => Ok(a == b),
        _ => equal_otherwise(a, b),
    }
}

fn equal_otherwise(a: &Value, b: &Value) -> Run<bool> {
    match (a, b) {
        (Value::Str(a), Value::Str(b)) => meter::bulk(a.len() / 16).map(|()| ***a == ***b),
        _ if a.is_number() && b.is_number() => Ok(float::compare(a, b).is_some_and(|o| o.is_eq())),
        (Value::Instance(_), _) | (_, Value::Instance(_)) => {
            Ok(identical(a, b) || a.custom_equal(b)?)
        }
        _ if a.address().is_none() || a.address() == b.address() => Ok(identical(a, b)),
        _ => meter::descend(|| equal_objects(a, b)),
    }
}

fn all_equal<T: Borrow<Value>>(
    a: impl ExactSizeIterator<Item = T>,
    b: impl ExactSizeIterator<Item = T>,
) -> Run<bool> {
    if a.len() != b.len() {
        return Ok(false);
    }
    meter::bulk(a.len())?;
    for (a, b) in a.zip(b) {
        if !equal(a.borrow(), b.borrow())? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn equal_objects(a: &Value, b: &Value) -> Run<bool> {
    match (a, b) {
        (Value::Tuple(a), Value::Tuple(b)) => all_equal(a.iter(), b.iter()),
        (Value::List(a), Value::List(b)) if (a.kind == Kind::List) == (b.kind == Kind::List) => {
            all_equal(a.read().iter(), b.read().iter())
        }
        (Value::Deque(a), Value::Deque(b)) => {
            all_equal(a.read().items.iter(), b.read().items.iter())
        }
        (Value::Range(a), Value::Range(b)) => equal(&a.essence()?, &b.essence()?),
        (Value::Dict(a), Value::Dict(b)) => equal_dicts(a, b),
        _ if a.is_set_like() && b.is_set_like() => {
            Ok(a.size() == b.size() && a.with_set(|a| b.with_set(|b| a.is_within(b)))?)
        }
        _ => match (a.other(), b.other()) {
            (Some(Other::Slice(a)), Some(Other::Slice(b))) => all_equal(a.iter(), b.iter()),
            (Some(Other::Compared { .. }), Some(Other::Compared { .. })) => {
                Err(fault!("a key from `cmp_to_key` cannot be part of a larger key")
                    .help("compare everything in the one function"))
            }
            (
                Some(Other::Partial { function: a, .. }),
                Some(Other::Partial { function: b, .. }),
            ) if identical(a, b) => {
                Err(fault!("a rule file cannot compare bound methods").refused())
            }
            _ => Ok(identical(a, b)),
        },
    }
}

fn equal_dicts(a: &Dict, b: &Dict) -> Run<bool> {
    let (x, y) = (&*a.read(), &*b.read());
    let agrees = |x: &Table<Value>, y: &Table<Value>, missing: Value| {
        for entry in x.entries() {
            meter::step()?;
            if !equal(&entry.value, y.get(&entry.key)?.unwrap_or(&missing))? {
                return Ok(false);
            }
        }
        Ok(true)
    };
    let keys = |x: &Table<Value>| x.entries().map(|entry| entry.key.clone()).collect::<Vec<_>>();
    match (&a.kind, &b.kind) {
        (Flavour::Counter, Flavour::Counter) => {
            Ok(agrees(x, y, Value::Int(0))? && agrees(y, x, Value::Int(0))?)
        }
        _ if x.len() != y.len() => Ok(false),
        (Flavour::Ordered, Flavour::Ordered) if !all_equal(keys(x).iter(), keys(y).iter())? => {
            Ok(false)
        }
        _ => agrees(x, y, Value::Unset),
    }
}

impl Value {
    pub(crate) fn is_set_like(&self) -> bool {
        matches!(self.kind(), Kind::Set | Kind::FrozenSet | Kind::Keys | Kind::Items)
    }

    /// Shows `work` the items of a set or of a dict's view.
    pub(crate) fn with_set<T>(&self, work: impl FnOnce(&Table<()>) -> Run<T>) -> Run<T> {
        match (self, self.other()) {
            (Value::Set(set), _) => work(&set.read()),
            (_, Some(Other::View(view, dict))) => {
                let mut items = Table::default();
                meter::steps(dict.read().len())?;
                for entry in dict.read().entries() {
                    items.insert(view.pick(&entry.key, &entry.value), ())?;
                }
                work(&items)
            }
            _ => Err(self.is_not("a set")),
        }
    }

    /// What a set looks up for this value: a set stands for the frozenset that it equals.
    pub(crate) fn to_key(&self) -> Run<Value> {
        match self {
            Value::Set(set) if set.kind == Kind::Set => {
                Ok(Value::set(Kind::FrozenSet, set.read().copy()?))
            }
            _ => Ok(self.copy()),
        }
    }
}

impl View {
    pub(crate) fn pick(self, key: &Value, value: &Value) -> Value {
        match self {
            View::Keys => key.copy(),
            View::Values => value.copy(),
            View::Items => Value::tuple([key.copy(), value.copy()]),
        }
    }
}

#[inline]
pub(crate) fn hash(value: &Value) -> Run<i64> {
    match value {
        Value::Int(int @ 0..MODULUS) => Ok(*int),
        _ => hash_otherwise(value).map(|hash| if hash == -1 { -2 } else { hash }),
    }
}

fn hash_otherwise(value: &Value) -> Run<i64> {
    let reduce = |big: &BigInt| (big % MODULUS).to_i64().unwrap_or(0);
    Ok(match value {
        Value::Int(int) => int % MODULUS,
        Value::Bool(bit) => i64::from(*bit),
        Value::Big(big) => meter::bulk((big.bits() / 64) as usize).map(|()| reduce(big))?,
        Value::Float(real) if real.is_finite() => {
            let (int, exponent) = float::parts(*real);
            reduce(&(int << exponent.rem_euclid(61)))
        }
        Value::Float(real) => real.signum() as i64 * 314_159,
        Value::Str(text) => meter::bulk(text.len() / 16).map(|()| fingerprint(&***text))? as i64,
        Value::Tuple(tuple) => meter::descend(|| hash_tuple(tuple))?,
        Value::Set(set) if set.kind == Kind::FrozenSet => hash_set(&set.read())?,
        Value::List(list) if list.kind == Kind::Bytes => fingerprint(list.read().bytes()) as i64,
        Value::Range(range) => hash(&range.essence()?)?,
        Value::Instance(instance) => value.custom_hash(instance)?,
        // An instance's hash may be made from these, and must outlast a snapshot. So it is no address.
        Value::Class(class) => hash(&class.kind.name.clone().into())?,
        Value::Function(closure) => closure.code.function.span.start.into(),
        Value::List(_) | Value::Set(_) | Value::Dict(_) | Value::Deque(_) => {
            let help = match value {
                Value::Set(_) => "write `frozenset(...)`",
                Value::Dict(_) => "write `frozenset(table.items())`",
                _ => "write `tuple(...)`",
            };
            let kind = value.kind().name();
            return Err(fault!("a {kind} is unhashable: it cannot be a key, in a set, or cached")
                .help(help));
        }
        _ => match value.other() {
            Some(Other::Hint(name) | Other::Module(name)) => fingerprint(name) as i64,
            Some(Other::View(..) | Other::Slice(_) | Other::Compared { .. }) => {
                return Err(fault!("a {} is unhashable", value.kind().name()));
            }
            Some(_) => 0,
            None => value.address().unwrap_or(0) as i64,
        },
    })
}

fn hash_tuple(items: &[Value]) -> Run<i64> {
    const PRIMES: [u64; 3] = [11400714785074694791, 14029467366897019727, 2870177450012600261];
    meter::bulk(items.len())?;
    let mut state = PRIMES[2];
    for item in items {
        let lane = (hash(item)? as u64).wrapping_mul(PRIMES[1]);
        state = state.wrapping_add(lane).rotate_left(31).wrapping_mul(PRIMES[0]);
    }
    Ok(state.wrapping_add(items.len() as u64 ^ PRIMES[2] ^ 3527539) as i64)
}

fn hash_set(items: &Table<()>) -> Run<i64> {
    meter::bulk(items.len())?;
    let shuffle = |hash: u64| (hash ^ 89869747 ^ (hash << 16)).wrapping_mul(3644798167);
    let mut state = items.entries().fold(0, |state, entry| state ^ shuffle(entry.hash as u64));
    state ^= (items.len() as u64 + 1).wrapping_mul(1927868237);
    state ^= (state >> 11) ^ (state >> 25);
    Ok(state.wrapping_mul(69069).wrapping_add(907133923) as i64)
}
