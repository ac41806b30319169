//! The value of a term.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Lambda, Name, Op, Term};
use crate::expr::{Binary, Gather, Number, Step};

/// Values for variables and arrays. An array is 0 where it has no entry.
#[derive(Clone, Debug)]
pub struct Values<N> {
    vars: FxHashMap<Name, N>,
    arrays: FxHashMap<Name, Vec<N>>,
    places: Vec<i64>,
    /// Of closed folds, which would else be worked out at each place of a fold around them.
    known: FxHashMap<Term, N>,
    balanced: Option<(Vec<Term>, Vec<N>)>,
    /// How many more nodes may be worked out.
    pub fuel: u64,
}

impl<N: Number> Values<N> {
    pub fn new(fuel: u64) -> Self {
        let (vars, arrays, places, known) = Default::default();
        Self { vars, arrays, places, known, balanced: None, fuel }
    }

    pub fn set(&mut self, name: Name, value: N) {
        self.forget(name);
        self.vars.insert(name, value);
    }

    /// It sets the variable of that name to the length.
    pub fn set_array(&mut self, name: Name, entries: Vec<N>) {
        self.set(name, (entries.len() as i64).into());
        self.arrays.insert(name, entries);
    }

    fn forget(&mut self, name: Name) {
        self.known.retain(|term, _| !term.may_mention(name));
        self.balanced = None;
    }

    /// `None` where it is not defined, its arithmetic does not fit `N`, or the fuel runs out.
    pub fn of(&mut self, term: &Term) -> Option<N> {
        self.fuel = self.fuel.checked_sub(1)?;
        let truth = |truth: bool| N::from(truth.into());
        Some(match (term.op(), term.operands()) {
            (Op::Linear { factors, constant }, operands) => {
                let mut sum = N::from(*constant);
                for (&factor, operand) in factors.iter().zip(operands) {
                    let product = N::binary(Binary::Mul, &factor.into(), &self.of(operand)?)?;
                    sum = N::binary(Binary::Add, &sum, &product)?;
                }
                sum
            }
            (Op::Var(name), _) => self.vars.get(name)?.clone(),
            (Op::Bound(depth), _) => (*self.places.iter().nth_back(*depth as usize)?).into(),
            (Op::Entry(name), [index]) => {
                let index = self.of(index)?.small().and_then(|index| usize::try_from(index).ok());
                let entries = self.arrays.get(name)?;
                index.and_then(|index| entries.get(index)).cloned().unwrap_or(0.into())
            }
            (Op::AtMostZero, [operand]) => truth(self.of(operand)? <= 0.into()),
            (Op::IsZero | Op::Not, [operand]) => truth(!self.holds(operand)?),
            (Op::All, tests) => {
                let failure =
                    tests.iter().map(|test| self.holds(test)).find(|it| *it != Some(true));
                truth(failure.unwrap_or(Some(true))?)
            }
            (Op::If, [test, then, otherwise]) => {
                let chosen = if self.holds(test)? { then } else { otherwise };
                self.of(chosen)?
            }
            (Op::Xor, operands) => operands
                .iter()
                .try_fold(0.into(), |all, it| N::binary(Binary::Xor, &all, &self.of(it)?))?,
            (Op::Unary(op), [operand]) => N::unary(*op, &self.of(operand)?)?,
            (Op::Binary(op), [left, right]) => N::binary(*op, &self.of(left)?, &self.of(right)?)?,
            _ if let Some(known) = self.known.get(term) => known.clone(),
            _ => {
                let value = self.fold(term)?;
                self.known.extend(term.is_closed().then(|| (term.clone(), value.clone())));
                value
            }
        })
    }

    pub fn holds(&mut self, term: &Term) -> Option<bool> {
        Some(self.of(term)?.is_true())
    }

    pub fn small(&mut self, term: &Term) -> Option<i64> {
        self.of(term)?.small()
    }

    pub fn at(&mut self, body: &Lambda, place: i64) -> Option<N> {
        self.within(&body.0, place)
    }

    fn within(&mut self, body: &Term, place: i64) -> Option<N> {
        self.places.push(place);
        let value = self.of(body);
        self.places.pop();
        value
    }

    fn each(&mut self, body: &Term, places: Range<i64>) -> Option<Vec<N>> {
        places.map(|place| self.within(body, place)).collect()
    }

    fn fold(&mut self, term: &Term) -> Option<N> {
        match (term.op(), term.operands()) {
            (Op::Total(gather), [low, high, body]) => {
                let places = self.small(low)?..self.small(high)?;
                N::gather(*gather, &self.each(body, places)?)
            }
            (Op::Unpaired, [low, high, body]) => {
                let places = self.small(low)?..self.small(high)?;
                let mut members = self.each(body, places)?;
                Step::Unpaired.apply(&mut members).map(|()| (members.len() as i64).into())
            }
            (Op::Prefix(gather), [end, body]) => {
                let end = self.small(end)?;
                let total = N::gather(*gather, &self.each(body, end.min(0)..end.max(0))?)?;
                let is_negated = end < 0 && *gather == Gather::Sum;
                if is_negated { N::binary(Binary::Sub, &0.into(), &total) } else { Some(total) }
            }
            (Op::Carry(step), [end, body]) => {
                let end = self.small(end)?;
                self.each(body, 0..end)?.into_iter().try_fold(0.into(), |state, member| {
                    let mut own = Self::new(u64::MAX);
                    own.set(0, state);
                    own.set(1, member);
                    own.of(step)
                })
            }
            (Op::Best, [low, high, test, key]) => {
                let (high, mut best) = (self.small(high)?, None::<(N, i64)>);
                for place in self.small(low)?..high {
                    if !self.within(test, place)?.is_true() {
                        continue;
                    } else if *key.op() == Op::Bound(0) {
                        return Some(place.into());
                    }
                    let own = (self.within(key, place)?, place);
                    best = best.filter(|best| *best < own).or(Some(own));
                }
                Some(best.map_or(high, |(_, place)| place).into())
            }
            (Op::Balanced(modulus), [low, high, place, body]) => {
                let (places, place) = (self.small(low)?..self.small(high)?, self.small(place)?);
                if !places.contains(&place) {
                    return Some(0.into());
                }
                let key =
                    [Term::from(i64::from(*modulus)), low.clone(), high.clone(), body.clone()];
                let is_closed = low.is_closed() && high.is_closed() && body.is_closed_body();
                let index = usize::try_from(place - places.start).ok()?;
                if !is_closed || self.balanced.as_ref().is_none_or(|(known, _)| *known != key) {
                    self.balanced =
                        Some((key.into(), balanced(self.each(body, places)?, *modulus)?));
                }
                self.balanced.as_ref().map(|(_, values)| values[index].clone())
            }
            _ => None,
        }
    }
}

/// Moore's strategy. From the highest bit down, the heaps that were lowered before fill each column
/// up to a multiple of the modulus if they can, and else the fewest others are lowered too.
fn balanced<N: Number>(heaps: Vec<N>, modulus: u32) -> Option<Vec<N>> {
    let mut heaps: Vec<_> =
        heaps.iter().map(|heap| heap.big().to_biguint()).collect::<Option<_>>()?;
    let (modulus, mut is_lowered) = (modulus as usize, vec![false; heaps.len()]);
    for bit in (0..heaps.iter().map(|heap| heap.bits()).max()?).rev() {
        let (free, others): (Vec<_>, Vec<_>) = (0..heaps.len()).partition(|&at| is_lowered[at]);
        let ones: Vec<_> = others.into_iter().filter(|&at| heaps[at].bit(bit)).collect();
        let excess = ones.len().checked_rem(modulus)?;
        let lack = Some((modulus - excess) % modulus).filter(|&lack| lack <= free.len());
        for (rank, &at) in free.iter().enumerate() {
            heaps[at].set_bit(bit, rank < lack.unwrap_or(0));
        }
        for &at in ones.iter().take(if lack.is_some() { 0 } else { excess }) {
            heaps[at].set_bit(bit, false);
            is_lowered[at] = true;
        }
    }
    heaps.into_iter().map(|heap| N::of(&num_bigint::BigInt::from(heap).into())).collect()
}
