//! A law of outcomes that is read from the heaps' digits, in a numeration system of its own.
//!
//! Fraenkel's heap games and the Tribonacci game have P-positions whose heaps are shifts of one another.
//! In Schwenk's take-away games, a heap is lost where no move can take the least place that it uses.

pub(crate) mod places;
pub(crate) mod text;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use self::places::{LARGEST_FACTOR, Places, digits, zeros};
use crate::expr::Number;

/// The search for a move tries every order of the heaps.
pub(crate) const MOST_HEAPS: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Numeral {
    pub(crate) places: Places,
    /// This is added to a heap before it is written. One that is then below 0 is an N-position.
    pub(crate) offset: i64,
    pub(crate) pattern: Pattern,
}

/// What makes a P-position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pattern {
    /// Every argument is a heap. In ascending order, each has the digits of the one before and then
    /// a 0, and the first ends in a multiple of as many zeros as there are heaps. Or all are 0.
    Shifts,
    /// The heap is 0, or `times[0] limit + plus < times[1] least`, where `least` is the least place that
    /// it uses. `heap` and `limit` say which arguments those are. With `needs_limit`, the limit
    /// must be above 0 too, since in misère play a player with no move wins.
    Least { heap: usize, limit: usize, times: [i64; 2], plus: i64, needs_limit: bool },
}

impl Pattern {
    /// The heap is 0 or a place, since only then is its least place all of it.
    pub(crate) fn place(heap: usize, offset: i64) -> Self {
        Self::Least { heap, limit: heap, times: [1, 1], plus: offset - 1, needs_limit: false }
    }
}

impl Numeral {
    /// Whether it can be a law of so many ints.
    pub(crate) fn suits(&self, arity: usize) -> bool {
        let is_small = |int: i64| int.unsigned_abs() <= LARGEST_FACTOR;
        is_small(self.offset)
            && match self.pattern {
                Pattern::Shifts => (2..=MOST_HEAPS).contains(&arity),
                Pattern::Least { heap, limit, times: [p, q], plus, .. } => {
                    heap.max(limit) < arity && [p, q, plus].into_iter().all(is_small)
                }
            }
    }

    /// 0 at a P-position, and else 1. `None` for numbers of thousands of bits.
    pub fn value<N: Number>(&self, arguments: &[N]) -> Option<N> {
        let small = arguments.iter().map(|int| int.small()?.checked_add(self.offset));
        let is_lost = match small.collect::<Option<Vec<i64>>>() {
            Some(heaps) => self.is_lost(self.places.small(), heaps),
            None => {
                let heaps: Vec<_> = arguments.iter().map(|int| int.big() + self.offset).collect();
                self.is_lost(&self.places.past(heaps.iter().max()?)?, heaps)
            }
        };
        Some(i64::from(!is_lost?).into())
    }

    /// `heaps` are the arguments with the offset.
    fn is_lost<T>(&self, places: &[T], mut heaps: Vec<T>) -> Option<bool>
    where
        T: Integer + Clone + ToPrimitive + Into<BigInt>,
    {
        match self.pattern {
            Pattern::Shifts => {
                heaps.sort_unstable();
                if *heaps.first()? <= T::zero() {
                    return Some(heaps.iter().all(T::is_zero));
                }
                let lead = digits(places, &heaps[0]);
                let is_shifted = |(times, heap): (usize, &T)| {
                    let own = digits(places, heap);
                    zeros(&own) >= times && own[times..] == lead
                };
                let ends_well = zeros(&lead).is_multiple_of(heaps.len());
                Some(ends_well && heaps.iter().enumerate().skip(1).all(is_shifted))
            }
            Pattern::Least { heap, limit, times: [p, q], plus, needs_limit } => {
                let (heap, limit) = (heaps.get(heap)?, heaps.get(limit)?);
                if needs_limit && limit.clone().into() <= self.offset.into() {
                    return Some(false);
                } else if *heap <= T::zero() {
                    return Some(heap.is_zero());
                }
                let (least, plus) = (&places[zeros(&digits(places, heap))], plus - p * self.offset);
                Some(match limit.to_i64().zip(least.to_i64()) {
                    Some((limit, least)) => {
                        i128::from(limit) * i128::from(p) + i128::from(plus)
                            < i128::from(least) * i128::from(q)
                    }
                    None => limit.clone().into() * p + plus < least.clone().into() * q,
                })
            }
        }
    }

    /// As [`crate::expr::Expr::size`], of what a person must remember.
    pub fn cost(&self) -> usize {
        let terms = self.places.factors().iter().filter(|&&factor| factor != 0).count();
        let irregular = self.places.first().len() - self.places.factors().len();
        12 + 2 * terms + irregular.min(8) + 2 * usize::from(self.offset != 0)
    }
}
