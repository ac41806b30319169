use std::cmp::Ordering;

use num_integer::Integer;

use super::prelude::*;

pub(super) static ENTRY: Entry = Entry {
    name: "euclid",
    description: "Subtract a multiple of the smaller number from the larger",
    rules: "Subtract a positive multiple of the smaller of two numbers from the larger, staying at \
        or above 0. Whoever makes a 0 wins.",
    position: "`a,b`, in either order.",
    example: "34,12",
    law: "For 0 < a ≤ b the player to move wins exactly when a = b or b > φa, with φ the golden \
        ratio. With `q, r = divmod(b, a)` and h the nimber of (r, a), the nimber is q − 1 if \
        q ≤ h, and q otherwise.",
    proof: "The options are r, r + a, ..., r + (q − 1)a, and each after the first has just the \
        earlier ones as its options. So they are worth h, and then 0, 1, 2, ... with h left out.",
    rule_file: include_str!("euclid.py"),
    problems: &[Problem {
        id: "poj2348",
        source: "POJ 2348",
        input: "pairs of positive integers, and then `0 0`",
        output: "`Stan wins` or `Ollie wins`",
        solve: poj2348,
    }],
    open: |_| expert(Euclid),
    ..Entry::USUAL
};

struct Euclid;

/// The quotients of Euclid's algorithm on `small ≤ large`.
fn quotients(small: &BigUint, large: &BigUint, budget: &Budget) -> Result<Vec<BigUint>> {
    let (mut small, mut large, mut quotients) = (small.clone(), large.clone(), Vec::new());
    while !small.is_zero() {
        budget.check()?;
        let (quotient, rest) = large.div_rem(&small);
        quotients.push(quotient);
        (small, large) = (rest, small);
    }
    Ok(quotients)
}

fn nimber(small: &BigUint, large: &BigUint, budget: &Budget) -> Result<BigUint> {
    let quotients = quotients(small, large, budget)?.into_iter().rev();
    Ok(quotients.fold(BigUint::ZERO, |below, q| if q <= below { q - 1u8 } else { q }))
}

impl Theory for Euclid {
    /// Ascending.
    type Part = [BigUint; 2];

    fn read(&self, raw: &Position) -> Checked<Self::Part> {
        let mut numbers = pair(raw, 0)?;
        numbers.sort();
        Ok(numbers)
    }

    fn value(&mut self, [a, b]: &Self::Part, budget: &Budget) -> Result<Value> {
        nimber(a, b, budget).map(Value::Nimber)
    }

    fn moves_to(
        &mut self,
        [a, b]: &Self::Part,
        target: &BigUint,
        found: &mut Found,
    ) -> Result<Coverage> {
        if !a.is_zero() {
            let rest = b % a;
            let left = match target.cmp(&nimber(&rest, a, &found.budget())?) {
                Ordering::Equal => rest,
                Ordering::Less => rest + (target + 1u8) * a,
                Ordering::Greater => rest + target * a,
            };
            if left < *b {
                found.add([ints([a, &left])])?;
            }
        }
        Ok(Coverage::All)
    }

    fn describe(&self, [a, b]: &Self::Part, to: &[Self::Part]) -> String {
        let left = &to[0][0] + &to[0][1] - a;
        format!("subtract {} × {a} from {b}, leaving {left}", (b - &left) / a)
    }

    fn explain(&mut self, [a, b]: &Self::Part, budget: &Budget) -> Result<String> {
        let quotients = words::list(quotients(a, b, budget)?, ", ");
        Ok(format!(
            "the quotients of Euclid's algorithm are {quotients}; from the last, each is worth \
             itself, less 1 if it does not exceed the value after it"
        ))
    }
}

fn poj2348(input: &mut Input, output: &mut String) -> Result<()> {
    while input.has_more()? {
        let a = input.natural("a number or the closing `0 0`", 0)?;
        let b = input.natural("the second number of a pair", 0)?;
        let (small, large) = if a <= b { (a, b) } else { (b, a) };
        if large.is_zero() {
            input.close();
            return Ok(());
        } else if small.is_zero() {
            return Err(input.fault("expected two positive numbers or `0 0`, but found one 0"));
        }
        let wins = small == large || &large * &large > (large + &small) * small;
        verdict(output, wins, ["Stan wins", "Ollie wins"]);
    }
    Ok(())
}
