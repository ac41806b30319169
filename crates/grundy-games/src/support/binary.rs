//! Arithmetic on binary digits.

use grundy_core::Result;
use num_bigint::BigUint;
use num_traits::One;

pub(crate) fn power_of_two(exponent: u64) -> BigUint {
    BigUint::one() << exponent
}

/// The largest power of two that divides a positive `x`.
pub(crate) fn lowbit(x: &BigUint) -> BigUint {
    power_of_two(x.trailing_zeros().unwrap_or(0))
}

/// `lowbit(1) ^ ... ^ lowbit(x)`.
pub(crate) fn gray(x: &BigUint) -> BigUint {
    x ^ (x >> 1u8)
}

/// The inverse of [`gray`].
pub(crate) fn ungray(code: &BigUint) -> BigUint {
    let shifts = (0..64).map(|step| 1u64 << step).take_while(|&shift| shift < code.bits());
    shifts.fold(code.clone(), |x, shift| (&x >> shift) ^ x)
}

/// Whether `a - b - borrow` borrows from the next place.
pub(crate) fn borrows(a: bool, b: bool, borrow: bool) -> bool {
    u8::from(a) < u8::from(b) + u8::from(borrow)
}

/// Shows `visit` each number below `2^places` that an automaton accepts, ascending, for as long
/// as it returns true.
///
/// The automaton has states below 8 and reads from the lowest place: `step(place, state, digit)`.
/// It starts in state 0 and must end there, as one whose states are borrows does.
pub(crate) fn each_accepted(
    places: u64,
    step: impl Fn(u64, u8, bool) -> Option<u8>,
    mut visit: impl FnMut(&BigUint) -> Result<bool>,
) -> Result<()> {
    let states = |set: u8| (0..8).filter(move |state| set >> state & 1 == 1);
    let after = |place, state, digit| step(place, state, digit).map_or(0u8, |next| 1 << next);
    let mut reached = vec![1u8];
    for place in 0..places {
        let both = |state| after(place, state, false) | after(place, state, true);
        reached.push(states(reached[place as usize]).fold(0, |set, state| set | both(state)));
    }
    // From the top place down, with the states from which the digits chosen so far are accepted.
    // Each of them is reached somehow, so no branch is a dead end.
    let mut number = BigUint::ZERO;
    let mut stack = vec![(places, false, reached[places as usize] & 1)];
    while let Some((place, digit, wanted)) = stack.pop() {
        if wanted == 0 {
            continue;
        }
        number.set_bit(place, digit);
        let Some(place) = place.checked_sub(1) else {
            if visit(&number)? { continue } else { break }
        };
        for digit in [true, false] {
            let leads_on = |&state: &u8| after(place, state, digit) & wanted != 0;
            let before = states(reached[place as usize]).filter(leads_on);
            stack.push((place, digit, before.fold(0, |set, state| set | 1 << state)));
        }
    }
    Ok(())
}
