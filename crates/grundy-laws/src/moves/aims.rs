//! The P-positions that a move is likeliest to reach, under a law of digits.
//!
//! They are far too sparse to be met along one loop. A move from several heaps keeps some small linear
//! form of them about the same, such as one heap or a difference, so the P-positions nearest in each such
//! form are tried. A move from one heap takes the last of its digits, or leaves one place.

use itertools::Itertools;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use crate::Numeral;
use crate::law::numeral::Pattern;
use crate::law::numeral::places::{digits, zeros};

const LARGEST_FACTOR: i64 = 16;
const MOST_FORMS: usize = 24;
/// So many leading heaps are tried on each side of the greedy one, and the best few are kept.
const NEIGHBOURS: i64 = 8;
const KEPT: usize = 3;

/// What a move would leave of each heap that it may change, and what it would take.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Aim {
    pub(super) left: Vec<BigInt>,
    pub(super) taken: Vec<BigInt>,
}

/// The likeliest come first. There are none for numbers too long for the law.
pub(super) fn aims(law: &Numeral, arguments: &[BigInt]) -> Vec<Aim> {
    let heaps = arguments.iter().map(|int| int + law.offset).collect_vec();
    // A heap that is shifted must still have its places.
    let largest = heaps.iter().max().map(|heap| heap.abs() + 1 + NEIGHBOURS);
    let beyond = |places: Option<Vec<BigInt>>, _| law.places.past(places?.last()?);
    let places = heaps.iter().fold(largest.and_then(|heap| law.places.past(&heap)), beyond);
    let Some(places) = places else { return Vec::new() };
    let aim = |from: &[BigInt], to: &[BigInt]| {
        let taken = from.iter().zip(to).map(|(from, to)| from - to).collect_vec();
        let left = to.iter().map(|heap| heap - law.offset).collect();
        (!taken.iter().any(BigInt::is_negative)).then_some(Aim { left, taken })
    };
    match law.pattern {
        Pattern::Least { heap, .. } => {
            let from = &heaps[heap..=heap];
            let parts = digits(&places, &from[0]).into_iter().zip(&places);
            let heads = parts.scan(from[0].clone(), |head, (digit, place)| {
                *head -= digit * place;
                Some(head.clone())
            });
            let left = heads.chain(places.iter().rev().cloned()).unique();
            left.filter_map(|left| aim(from, &[left])).collect()
        }
        Pattern::Shifts => {
            let orders = heaps.iter().cloned().permutations(heaps.len()).collect_vec();
            let near =
                forms(&places, heaps.len()).cartesian_product(&orders).flat_map(|(form, from)| {
                    nearest(&places, &form, from).into_iter().filter_map(|to| aim(from, &to))
                });
            near.chain(aim(&heaps, &vec![BigInt::ZERO; heaps.len()])).unique().collect()
        }
    }
}

/// One heap less multiples of those below it, where that rises along the P-positions.
fn forms(places: &[BigInt], heaps: usize) -> impl Iterator<Item = Vec<i64>> {
    let ending_at = |top: usize| {
        let factors = (0..heaps).map(move |heap| match heap.cmp(&top) {
            std::cmp::Ordering::Less => -LARGEST_FACTOR..=0,
            std::cmp::Ordering::Equal => 1..=1,
            std::cmp::Ordering::Greater => 0..=0,
        });
        factors.multi_cartesian_product()
    };
    let last = &places[places.len() - heaps..];
    let forms = (0..heaps).flat_map(ending_at).filter(|form| apply(form, last).is_positive());
    forms.sorted_by_key(|form| -form.iter().sum::<i64>()).take(MOST_FORMS)
}

fn apply(form: &[i64], heaps: &[BigInt]) -> BigInt {
    heaps.iter().zip(form).map(|(heap, factor)| heap * factor).sum()
}

/// The P-positions at which the form is nearest to its value at `from`. The form is linear in the
/// leading heap's digits, so those are chosen greedily.
fn nearest(places: &[BigInt], form: &[i64], from: &[BigInt]) -> Vec<Vec<BigInt>> {
    let level = apply(form, from);
    let (mut lead, mut rest) = (BigInt::ZERO, level.clone());
    for window in places.windows(from.len()).rev() {
        let weight = apply(form, window);
        if weight.is_positive() && weight <= rest {
            let digit;
            (digit, rest) = rest.div_rem(&weight);
            lead += digit * &window[0];
        }
    }
    let shifts = |lead: BigInt| {
        let digits = digits(places, &lead);
        let shifted = |times: usize| {
            let parts = digits.iter().zip(&places[times..]).filter(|(digit, _)| !digit.is_zero());
            parts.map(|(digit, place)| digit * place).sum()
        };
        zeros(&digits)
            .is_multiple_of(from.len())
            .then(|| (0..from.len()).map(shifted).collect_vec())
    };
    if lead > &from[0] + NEIGHBOURS {
        return Vec::new();
    }
    let leads = (-NEIGHBOURS..=NEIGHBOURS).map(|step| &lead + step).filter(BigInt::is_positive);
    let rows = leads.filter_map(shifts);
    rows.sorted_by_cached_key(|row| (apply(form, row) - &level).abs()).take(KEPT).collect()
}
