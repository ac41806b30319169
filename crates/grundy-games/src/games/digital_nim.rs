use super::prelude::*;

pub(super) static ENTRY: Entry = Entry {
    name: "digital-nim",
    description: "Take at most the digit sum of the heap",
    rules: "From one heap of n stones, take at least 1 and at most the decimal digit sum of n.",
    position: "`n`, of up to 1000 digits.",
    example: "10^18-1",
    law: "A heap loses exactly when the nearest losing heap below it is further away than its digit \
        sum. Otherwise the one winning move is to that heap. The law gives no nimber.",
    proof: "Across the 10^u heaps that share a prefix, the distance to the last losing heap changes \
        in a way that depends only on u and the prefix's digit sum. With that remembered, the heaps \
        0 to n are crossed in nine blocks a digit.",
    rule_file: include_str!("digital_nim.py"),
    problems: &[Problem {
        id: "qoj7606",
        source: "Universal Cup 2, Warsaw, A; QOJ 7606",
        input: "t, then t heaps",
        output: "`Algosia` or `Bajtek`",
        solve: qoj7606,
    }],
    open: |_| expert(Blocks::default()),
    ..Entry::USUAL
};

/// Keeps digit sums within 16 bits, and the recursion shallow.
const MAX_DIGITS: usize = 1000;

#[derive(Default)]
struct Blocks {
    /// By free digits, the prefix's digit sum and the distance before. 0 is not yet known.
    after: Vec<Vec<Vec<u16>>>,
}

fn slot<T: Default>(items: &mut Vec<T>, index: usize) -> &mut T {
    if index >= items.len() {
        items.resize_with(index + 1, T::default);
    }
    &mut items[index]
}

impl Blocks {
    /// The distance to the last losing heap after a block, from that at its first heap.
    fn cross(&mut self, digits: usize, sum: u16, before: u16, budget: &Budget) -> Result<u16> {
        if digits == 0 {
            return Ok(if before > sum { 1 } else { before + 1 });
        }
        let known = *slot(slot(slot(&mut self.after, digits), sum.into()), before.into());
        if known != 0 {
            return Ok(known);
        }
        budget.check()?;
        let after =
            (0..10).try_fold(before, |d, digit| self.cross(digits - 1, sum + digit, d, budget))?;
        self.after[digits][usize::from(sum)][usize::from(before)] = after;
        Ok(after)
    }

    /// The one take that wins, or 0.
    fn winning_take(&mut self, heap: &BigUint, budget: &Budget) -> Result<u16> {
        let digits = (heap + 1u8).to_radix_be(10);
        if digits.len() > MAX_DIGITS + 1 {
            return Err(out_of_reach(format!(
                "a heap of digital-nim may have {MAX_DIGITS} digits"
            )));
        }
        let (mut distance, mut sum) = (1, 0);
        for (&digit, free) in digits.iter().zip((0..digits.len()).rev()) {
            for _ in 0..digit {
                distance = self.cross(free, sum, distance, budget)?;
                sum += 1;
            }
        }
        Ok(distance - 1)
    }
}

impl Theory for Blocks {
    type Part = BigUint;

    fn read(&self, raw: &Position) -> Checked<BigUint> {
        natural(raw)
    }

    fn value(&mut self, heap: &BigUint, budget: &Budget) -> Result<Value> {
        Ok(Value::of_outcome(self.winning_take(heap, budget)? > 0))
    }

    fn moves_to(
        &mut self,
        heap: &BigUint,
        target: &BigUint,
        found: &mut Found,
    ) -> Result<Coverage> {
        if !target.is_zero() {
            return Ok(Coverage::Partial);
        }
        if let take @ 1.. = self.winning_take(heap, &found.budget())? {
            found.add([int(heap - take)])?;
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &BigUint, to: &[BigUint]) -> String {
        words::take(from, &to[0])
    }

    fn explain(&mut self, heap: &BigUint, budget: &Budget) -> Result<String> {
        let sum: u32 = heap.to_radix_le(10).into_iter().map(u32::from).sum();
        Ok(match self.winning_take(heap, budget)? {
            0 => format!("no losing heap is within its digit sum, {sum}"),
            take => format!("a losing heap is {take} below, within its digit sum, {sum}"),
        })
    }

    fn effort(&self, heap: &BigUint) -> f64 {
        roughly(heap) * 100.0
    }
}

fn qoj7606(input: &mut Input, output: &mut String) -> Result<()> {
    let mut blocks = Blocks::default();
    for _ in 0..input.count("cases")? {
        let take = blocks.winning_take(&input.natural("a heap", 0)?, input.budget())?;
        verdict(output, take > 0, ["Algosia", "Bajtek"]);
    }
    Ok(())
}
