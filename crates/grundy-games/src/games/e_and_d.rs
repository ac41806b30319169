use super::prelude::*;
use crate::support::binary::{borrows, each_accepted};

pub(super) static ENTRY: Entry = Entry {
    name: "e-and-d",
    description: "Throw away one heap of a pair, and split the other",
    rules: "Heaps come in pairs. A move throws away one heap of a pair and splits the other into \
        two heaps, neither empty.",
    position: "`a,b`, one pair. Several pairs are a sum.",
    example: "2^30,2^30+1",
    law: "The nimber is the number of trailing one bits of `(a - 1) | (b - 1)`.",
    proof: "By induction on the bits, the splits of a heap h reach exactly the nimbers t for which \
        bit t of h − 1 is set. The mex is the lowest bit that neither heap has.",
    rule_file: include_str!("e_and_d.py"),
    problems: &[Problem {
        id: "luogu-p2148",
        source: "SDOI 2009, Luogu P2148",
        input: "T, then for each case an even N and N positive heaps",
        output: "`YES` or `NO`",
        solve: luogu_p2148,
    }],
    open: |_| expert(Pairs),
    ..Entry::USUAL
};

struct Pairs;

type Pair = [BigUint; 2];

fn reached([a, b]: &Pair) -> BigUint {
    (a - 1u8) | (b - 1u8)
}

/// Adds the splits of `heap` that are worth `target`.
fn split(heap: &BigUint, target: u64, found: &mut Found) -> Result<()> {
    if !(heap - 1u8).bit(target) {
        return Ok(());
    }
    // The two heaps less one each are x and total - x.
    let total = heap - 2u8;
    let step = |place, borrow: u8, digit: bool| {
        let either = digit | (total.bit(place) ^ digit ^ (borrow == 1));
        let is_right = place > target || either == (place < target);
        is_right.then(|| borrows(total.bit(place), digit, borrow == 1).into())
    };
    each_accepted(heap.bits(), step, |x| {
        found.add([ints([&(x + 1u8), &(&total - x + 1u8)])])?;
        Ok(!found.is_full())
    })
}

impl Theory for Pairs {
    type Part = Pair;

    fn read(&self, raw: &Position) -> Checked<Pair> {
        pair(raw, 1)
    }

    fn value(&mut self, pair: &Pair, _: &Budget) -> Result<Value> {
        Ok(Value::of(reached(pair).trailing_ones()))
    }

    fn moves_to(&mut self, [a, b]: &Pair, target: &BigUint, found: &mut Found) -> Result<Coverage> {
        if let Some(target) = target.to_u64() {
            split(a, target, found)?;
            if a != b {
                split(b, target, found)?;
            }
        }
        Ok(Coverage::All)
    }

    fn describe(&self, [a, b]: &Pair, to: &[Pair]) -> String {
        let [x, y] = &to[0];
        format!("throw away the heap of {}, and split {} into {x} and {y}", a + b - x - y, x + y)
    }

    fn explain(&mut self, pair: &Pair, _: &Budget) -> Result<String> {
        Ok(format!(
            "(a - 1) | (b - 1) is {:b} in binary, and its trailing ones count",
            reached(pair)
        ))
    }
}

fn luogu_p2148(input: &mut Input, output: &mut String) -> Result<()> {
    for _ in 0..input.count("cases")? {
        let (heaps, mut sum) = (input.count("heaps")?, 0);
        if heaps % 2 == 1 {
            return Err(input.fault(format!("expected an even number of heaps, but found {heaps}")));
        }
        for _ in 0..heaps / 2 {
            sum ^= reached(&[input.natural("a heap", 1)?, input.natural("a heap", 1)?])
                .trailing_ones();
        }
        verdict(output, sum != 0, ["YES", "NO"]);
    }
    Ok(())
}
