use super::prelude::*;
use crate::theorems::nim_sum;

pub(super) static ENTRY: Entry = Entry {
    name: "nim",
    description: "Take any number of stones from one heap",
    rules: "Take any positive number of stones from one heap. The player with no move loses.",
    position: "`n`, the size of a heap. Several heaps are a sum.",
    example: "3 4 5",
    law: "A heap of n has nimber n. With s the xor of the heaps, the player to move wins exactly \
        when s is not 0, by shrinking a heap a to `a ^ s`.",
    proof: "A move changes one heap, so it cannot keep the xor at 0. If s is not 0, some heap has \
        the top bit of s, and for that heap `a ^ s` is less than a.",
    rule_file: include_str!("nim.py"),
    problems: &[Problem {
        id: "luogu-p2197",
        source: "Luogu P2197",
        input: "T, then for each case n and n heaps",
        output: "`Yes` or `No`",
        solve: luogu_p2197,
    }],
    open: |_| expert(Nim),
    ..Entry::USUAL
};

pub(super) struct Nim;

impl Theory for Nim {
    type Part = BigUint;

    fn read(&self, raw: &Position) -> Checked<BigUint> {
        natural(raw)
    }

    fn value(&mut self, heap: &BigUint, _: &Budget) -> Result<Value> {
        Ok(Value::of(heap.clone()))
    }

    fn moves_to(
        &mut self,
        heap: &BigUint,
        target: &BigUint,
        found: &mut Found,
    ) -> Result<Coverage> {
        if target < heap {
            found.add([int(target.clone())])?;
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &BigUint, to: &[BigUint]) -> String {
        words::take(from, &to[0])
    }

    fn explain(&mut self, heap: &BigUint, _: &Budget) -> Result<String> {
        Ok(format!("a heap is worth its size, {heap}"))
    }

    fn is_tame(&self, _: &BigUint) -> bool {
        true
    }
}

fn luogu_p2197(input: &mut Input, output: &mut String) -> Result<()> {
    for _ in 0..input.count("cases")? {
        let heaps = input.naturals("heaps", "a heap")?;
        verdict(output, !nim_sum(&heaps).is_zero(), ["Yes", "No"]);
    }
    Ok(())
}
