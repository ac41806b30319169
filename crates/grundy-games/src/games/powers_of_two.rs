use super::prelude::*;
use crate::support::binary::power_of_two;

pub(super) static ENTRY: Entry = Entry {
    name: "powers-of-two",
    description: "Take 1, 2, 4, 8, ... stones from one heap",
    rules: "Take a power of two from one heap: 1, 2, 4, 8, ... stones.",
    position: "`n`, the size of a heap. Several heaps are a sum.",
    example: "10^18",
    law: "A heap of n has nimber n mod 3.",
    proof: "No power of two is a multiple of 3, so no move keeps the remainder, and taking 1 or 2 \
        reaches each smaller one.",
    rule_file: include_str!("powers_of_two.py"),
    problems: &[Problem {
        id: "hdu1847",
        source: "HDU 1847",
        input: "heaps up to its end",
        output: "`Kiki` or `Cici`",
        solve: hdu1847,
    }],
    open: |_| expert(PowersOfTwo),
    ..Entry::USUAL
};

struct PowersOfTwo;

impl Theory for PowersOfTwo {
    type Part = BigUint;

    fn read(&self, raw: &Position) -> Checked<BigUint> {
        natural(raw)
    }

    fn value(&mut self, heap: &BigUint, _: &Budget) -> Result<Value> {
        Ok(Value::of(heap % 3u8))
    }

    fn moves_to(
        &mut self,
        heap: &BigUint,
        target: &BigUint,
        found: &mut Found,
    ) -> Result<Coverage> {
        let Some(target @ ..3) = target.to_usize() else { return Ok(Coverage::All) };
        // Even powers leave 1 after division by 3, and odd powers leave 2.
        if let Some(first) = ((saturated(&(heap % 3u8)) + 3 - target) % 3).checked_sub(1) {
            let mut exponents = (first as u64..heap.bits()).step_by(2);
            while let Some(exponent) = exponents.next().filter(|_| !found.is_full()) {
                found.add([int(heap - power_of_two(exponent))])?;
            }
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &BigUint, to: &[BigUint]) -> String {
        words::take(from, &to[0])
    }

    fn explain(&mut self, heap: &BigUint, _: &Budget) -> Result<String> {
        Ok(format!("{heap} mod 3 = {}", heap % 3u8))
    }

    fn effort(&self, heap: &BigUint) -> f64 {
        roughly(heap) * heap.bits() as f64
    }

    fn is_tame(&self, _: &BigUint) -> bool {
        true
    }
}

fn hdu1847(input: &mut Input, output: &mut String) -> Result<()> {
    while input.has_more()? {
        verdict(output, !(input.natural("a heap", 0)? % 3u8).is_zero(), ["Kiki", "Cici"]);
    }
    Ok(())
}
