use super::prelude::*;

pub(super) static ENTRY: Entry = Entry {
    name: "take-half",
    description: "Take at most half of one heap",
    rules: "Take at least one stone from one heap, and at most half of it, rounded down.",
    position: "`n`, the size of a heap. Several heaps are a sum.",
    example: "10^18 999",
    law: "A heap of 2k is worth k, and a heap of 2k + 1 as much as a heap of k: drop the trailing \
        ones of n in binary, and halve. A heap loses exactly when n + 1 is a power of two.",
    proof: "The heaps from n − n // 2 to n hold each of the values 0 to n // 2 once. Moving on to an \
        odd n drops one heap from that window, whose value n takes; an even n needs a new value.",
    rule_file: include_str!("take_half.py"),
    problems: &[Problem {
        id: "uva1482",
        source: "UVa, Playing With Stones",
        input: "T, then for each case N and N heaps",
        output: "`YES` or `NO`",
        solve: uva1482,
    }],
    open: |_| expert(TakeHalf),
    ..Entry::USUAL
};

struct TakeHalf;

fn nimber(heap: &BigUint) -> BigUint {
    heap >> (heap.trailing_ones() + 1)
}

impl Theory for TakeHalf {
    type Part = BigUint;

    fn read(&self, raw: &Position) -> Checked<BigUint> {
        natural(raw)
    }

    fn value(&mut self, heap: &BigUint, _: &Budget) -> Result<Value> {
        Ok(Value::of(nimber(heap)))
    }

    fn moves_to(
        &mut self,
        heap: &BigUint,
        target: &BigUint,
        found: &mut Found,
    ) -> Result<Coverage> {
        // The heaps of that value are one less than (2 * target + 1) times a power of two.
        let (odd, least) = (target * 2u8 + 1u8, heap - (heap >> 1u8));
        let shift = least.bits().saturating_sub(odd.bits());
        let candidates = [shift, shift + 1].map(|shift| (&odd << shift) - 1u8);
        if let Some(left) = candidates.into_iter().find(|left| least <= *left && left < heap) {
            found.add([int(left)])?;
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &BigUint, to: &[BigUint]) -> String {
        words::take(from, &to[0])
    }

    fn explain(&mut self, heap: &BigUint, _: &Budget) -> Result<String> {
        Ok(format!(
            "{heap:b} in binary, less its trailing ones and one more digit, is {:b}",
            nimber(heap)
        ))
    }

    fn is_tame(&self, _: &BigUint) -> bool {
        true
    }
}

fn uva1482(input: &mut Input, output: &mut String) -> Result<()> {
    for _ in 0..input.count("cases")? {
        let heaps = input.naturals("heaps", "a heap")?;
        let sum = heaps.iter().fold(BigUint::ZERO, |sum, heap| sum ^ nimber(heap));
        verdict(output, !sum.is_zero(), ["YES", "NO"]);
    }
    Ok(())
}
