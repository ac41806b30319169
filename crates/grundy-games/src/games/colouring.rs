use std::collections::BTreeSet;

use super::prelude::*;
use crate::found::MAX_WRITTEN;
use crate::support::binary::{gray, lowbit, power_of_two, ungray};

pub(super) static ENTRY: Entry = Entry {
    name: "colouring",
    description: "Turn over a connected set of coins whose last corner shows tails",
    rules: "Coins fill a board. A move turns over a set of coins that is connected through shared \
        sides and has a corner: a coin of the set that shows tails, with none of the set below its \
        row or right of its column.",
    position: "`i,j`, one tail, from 1. A board is a sum of tails, a tuple of rows of `H` and `T`, \
        or `@FILE` of rows.",
    example: "HHH,HTH,THT",
    law: "A board is worth the xor of its tails. A tail at (i, j) is worth the lowest set bit of \
        i + j − 1 in the first row or column, and 2^(i + j − 2) elsewhere.",
    proof: "Two tails on one cell would cancel, so turning a coin is the same as adding a tail. The \
        coins before an inner corner are all worth smaller powers of two, and a path along its \
        column and the first row can pick up any choice of them.",
    rule_file: include_str!("colouring.py"),
    file: Some(FileForm::Rows("HT")),
    no_misere: Some(
        "its rule file lets two tails on one cell cancel, which holds only in normal play",
    ),
    problems: &[Problem {
        id: "luogu-p2594",
        source: "ZJOI 2009, Luogu P2594",
        input: "T, then for each case `n m` and n rows of m letters `H` or `T`",
        output: "`-_-` or `=_=`",
        solve: luogu_p2594,
    }],
    open: |_| expert(Colouring),
};

/// The most bits of a nimber that is written out.
const MAX_BITS: usize = 1 << 20;

struct Colouring;

type Tail = [BigUint; 2];

/// The logarithm of the value of a coin, counted from 1.
fn exponent(row: usize, column: usize) -> u64 {
    let line = (row + column - 1) as u64;
    if row.min(column) == 1 { line.trailing_zeros().into() } else { line - 1 }
}

fn flip(sum: &mut BigUint, bit: u64) {
    sum.set_bit(bit, !sum.bit(bit));
}

fn value([row, column]: &Tail) -> Value {
    match saturated(&(row + column)) {
        _ if row.min(column).is_one() => Value::of(lowbit(row.max(column))),
        sum if sum <= MAX_BITS => Value::of(power_of_two(sum as u64 - 2)),
        _ => Value::Wins,
    }
}

/// Coins that join the inner corner (i, j), where j ≥ i, and are worth `target`, which is less
/// than the corner's value.
fn companions(i: usize, j: usize, target: &BigUint) -> BTreeSet<(usize, usize)> {
    if j == 2 {
        let sets: [&[_]; 4] = [&[], &[(1, 1), (1, 2), (2, 1)], &[(1, 2)], &[(1, 1), (1, 2)]];
        return sets[saturated(target)].iter().copied().collect();
    }
    let mut coins: BTreeSet<_> =
        (1..i).map(|row| (row, j)).chain((2..j).map(|column| (1, column))).collect();
    let mut rest = target.clone();
    coins.iter().for_each(|&(row, column)| flip(&mut rest, exponent(row, column)));
    if saturated(&(&rest % 8u8)) == 2 {
        coins.remove(&(1, 2));
        rest.set_bit(1, false);
    }
    coins.extend((0..rest.bits() as usize).filter(|&bit| rest.bit(bit as u64)).map(
        |bit| match bit {
            0 => (1, 1),
            _ if bit < j => (2, bit),
            _ => (bit - j + 3, j - 1),
        },
    ));
    coins
}

fn turn(corner: &Tail, others: &[Tail]) -> String {
    let coins: Vec<_> = others.iter().chain([corner]).map(|[i, j]| format!("({i}, {j})")).collect();
    format!("turn over {}", coins.join(", "))
}

impl Theory for Colouring {
    type Part = Tail;

    fn read(&self, raw: &Position) -> Checked<Tail> {
        pair(raw, 1)
    }

    fn start(&self, typed: &Position) -> Checked<Option<Parts<Tail>>> {
        if !is_rows(typed) {
            return Ok(None);
        }
        let mut tails = Vec::new();
        for (i, row) in (1usize..).zip(rows(typed, "HT")?) {
            let columns = (1usize..).zip(row).filter(|&(_, coin)| coin == b'T');
            tails.extend(columns.map(|(j, _)| ([i.into(), j.into()], 1)));
        }
        Ok(Some(tails))
    }

    fn write(&self, tail: &Tail) -> Option<Position> {
        Some(ints(tail))
    }

    fn value(&mut self, tail: &Tail, _: &Budget) -> Result<Value> {
        Ok(value(tail))
    }

    fn moves_to(&mut self, tail: &Tail, target: &BigUint, found: &mut Found) -> Result<Coverage> {
        let (near, far) = ((&tail[0]).min(&tail[1]), (&tail[0]).max(&tail[1]));
        let is_transposed = tail[0] > tail[1];
        let coin = |a: BigUint, b: BigUint| if is_transposed { [b, a] } else { [a, b] };
        if near.is_one() {
            // The coins after `before` and up to the corner are worth gray(far) ^ gray(before).
            let before = ungray(&(gray(&(far - 1u8)) ^ target));
            if before < *far {
                let others = saturated(&(far - &before - 1u8));
                let nth = |n: usize| coin(BigUint::one(), &before + n);
                let text = format!("turn over the coins from {} to {}", ints(&nth(1)), ints(tail));
                let text = if others == 0 { turn(tail, &[]) } else { text };
                found.add_told(text, others, || (1..=others).map(|n| ints(&nth(n))).collect())?;
            }
            return Ok(Coverage::All);
        } else if BigUint::from(target.bits() + 2) > near + far {
            // The coins before the corner are all worth less than it.
            return Ok(Coverage::All);
        } else if target.is_zero() {
            found.add([])?;
        } else if saturated(&(near + far)) <= MAX_WRITTEN {
            let coins = companions(saturated(near), saturated(far), target).into_iter();
            let mut coins: Vec<Tail> = coins.map(|(a, b)| coin(a.into(), b.into())).collect();
            coins.sort_unstable();
            found.add(coins.iter().map(ints))?;
        }
        Ok(Coverage::Partial)
    }

    fn describe(&self, from: &Tail, to: &[Tail]) -> String {
        turn(from, to)
    }

    fn explain(&mut self, [row, column]: &Tail, _: &Budget) -> Result<String> {
        Ok(match row.min(column).is_one() {
            true => {
                format!("on an edge, a tail is worth the lowest set bit of {}", row.max(column))
            }
            false => format!("an inner tail is worth 2^({row} + {column} - 2)"),
        })
    }

    fn effort(&self, [row, column]: &Tail) -> f64 {
        // Each move is a set that the rule file grows coin by coin.
        1000.0 * roughly(&(row * column)).exp2()
    }
}

fn luogu_p2594(input: &mut Input, output: &mut String) -> Result<()> {
    for _ in 0..input.count("cases")? {
        let height = input.within("the number of rows", 1..=u64::MAX)?;
        let width = input.within("the number of columns", 1..=u64::MAX)?;
        let mut is_odd = Vec::new();
        for i in 1..=height as usize {
            let row = input.row(width, "HT")?;
            is_odd.resize(i + row.len(), false);
            (1..).zip(row).for_each(|(j, &coin)| is_odd[exponent(i, j) as usize] ^= coin == b'T');
        }
        verdict(output, is_odd.contains(&true), ["-_-", "=_="]);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_set_is_connected_and_worth_its_target() {
        let mut rng = fastrand::Rng::with_seed(3);
        for round in 0..3000 {
            let j = rng.usize(2..if round % 10 == 0 { 100 } else { 7 });
            let i = rng.usize(2..=j);
            let target = BigUint::new(vec![rng.u32(..); 7]) % power_of_two(exponent(i, j));
            let mut coins = companions(i, j, &target);
            let mut sum = BigUint::ZERO;
            coins.iter().for_each(|&(row, column)| flip(&mut sum, exponent(row, column)));
            assert_eq!(sum, target);
            assert!(coins.iter().all(|&(y, x)| y * x > 0 && y <= i && x <= j && (y, x) != (i, j)));
            let mut stack = vec![(i, j)];
            while let Some((y, x)) = stack.pop() {
                stack.extend(
                    [(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)]
                        .iter()
                        .filter_map(|c| coins.take(c)),
                );
            }
            assert!(coins.is_empty(), "({i}, {j}) to {target}");
        }
    }
}
