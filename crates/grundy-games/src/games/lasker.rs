use super::prelude::*;

pub(super) static ENTRY: Entry = Entry {
    name: "lasker",
    description: "Lasker's Nim: take from a heap, or split it in two",
    rules: "Take any positive number of stones from one heap, or split a heap into two.",
    position: "`n`, the size of a heap. Several heaps are a sum.",
    example: "2 5 7",
    law: "As in Nim, except that heaps of 4k + 3 and 4k + 4 swap their nimbers.",
    proof: "Taking reaches the nimbers of all smaller heaps. A heap of 4k + 3 also splits into 1 \
        and 4k + 2, which is worth 4k + 3. No split of any heap has the nimber that the law gives \
        that heap, as the last two binary digits show.",
    rule_file: include_str!("lasker.py"),
    open: |_| expert(Lasker),
    ..Entry::USUAL
};

/// Whether a split has the right total depends on two binary digits, but for a heap of 0.
const PATIENCE: usize = 8;

struct Lasker;

/// It is its own inverse.
fn nimber(heap: &BigUint) -> BigUint {
    match (heap.bit(1), heap.bit(0)) {
        (true, true) => heap + 1u8,
        (false, false) if !heap.is_zero() => heap - 1u8,
        _ => heap.clone(),
    }
}

/// Adds the splits of `heap` into two whose nimbers have the sum `total` and the xor `target`.
fn add_splits(heap: &BigUint, total: &BigUint, target: &BigUint, found: &mut Found) -> Result<()> {
    if total < target || total.bit(0) != target.bit(0) {
        return Ok(());
    }
    let common = (total - target) >> 1u8;
    if !(&common & target).is_zero() {
        return Ok(());
    }
    // Each digit of the target goes to one of the two, and its highest to the second.
    let mut free = target.clone();
    free.set_bit(target.bits().saturating_sub(1), false);
    let (mut own, mut misses) = (BigUint::ZERO, 0);
    while misses < PATIENCE && !found.is_full() {
        let first = &common | &own;
        let mut heaps = [nimber(&first), nimber(&(first ^ target))];
        heaps.sort();
        misses += 1;
        if !heaps[0].is_zero() && &heaps[0] + &heaps[1] == *heap {
            misses = 0;
            found.add(heaps.map(int))?;
        }
        if own == free {
            break;
        }
        own = &free ^ ((&free - own - 1u8) & &free);
    }
    Ok(())
}

impl Theory for Lasker {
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
        if nimber(target) < *heap {
            found.add([int(nimber(target))])?;
        }
        // Each nimber is within 1 of its heap.
        for more in (0..=4u8).filter(|_| saturated(heap) >= 2) {
            add_splits(heap, &(heap - 2u8 + more), target, found)?;
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &BigUint, to: &[BigUint]) -> String {
        if let [left] = to { words::take(from, left) } else { words::split(from, to) }
    }

    fn explain(&mut self, heap: &BigUint, _: &Budget) -> Result<String> {
        Ok(format!("{heap} mod 4 = {}, so its nimber is {}", heap % 4u8, nimber(heap)))
    }
}
