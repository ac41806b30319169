//! A number as a sum of Fibonacci numbers, no two of them neighbours.

use num_bigint::BigUint;
use num_traits::{One, Zero};

/// Only the places of the terms are kept, since the terms of an n-bit number take n² bits.
#[derive(Debug)]
pub struct Zeckendorf {
    /// Whether each of 1, 2, 3, 5, ... is a term.
    digits: Vec<bool>,
}

impl Zeckendorf {
    pub fn new(number: &BigUint) -> Self {
        let (mut below, mut term, mut places) = (BigUint::one(), BigUint::one(), 0);
        while term <= *number {
            below += &term;
            (below, term, places) = (term, below, places + 1);
        }
        let (mut rest, mut digits) = (number.clone(), vec![false; places]);
        for digit in digits.iter_mut().rev() {
            if rest.is_zero() {
                break;
            }
            term -= &below;
            (below, term) = (term, below);
            *digit = term <= rest;
            if *digit {
                rest -= &term;
            }
        }
        Zeckendorf { digits }
    }

    /// Ascending.
    pub fn terms(&self) -> impl Iterator<Item = BigUint> + '_ {
        let (mut below, mut term) = (BigUint::zero(), BigUint::one());
        self.digits.iter().filter_map(move |&digit| {
            below += &term;
            std::mem::swap(&mut below, &mut term);
            digit.then(|| term.clone())
        })
    }
}
