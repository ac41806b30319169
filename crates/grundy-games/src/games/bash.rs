use super::prelude::*;

pub(super) static ENTRY: Entry = Entry {
    name: "bash",
    description: "Take from 1 to M stones from one heap",
    rules: "Take from 1 to M stones from one heap.",
    position: "`n`, the size of a heap. M is 3, or `--set M=5`.",
    example: "10^18+5 --set M=7",
    law: "A heap of n has nimber n mod (M + 1).",
    proof: "The M heaps below n have every remainder but that of n.",
    rule_file: include_str!("bash.py"),
    problems: &[Problem {
        id: "hdu1846",
        source: "HDU 1846",
        input: "C, then C pairs `n m`: a heap, and the most that a move may take",
        output: "`first` or `second`",
        solve: hdu1846,
    }],
    open: |constants| match constants.get("M").map(natural) {
        Some(Ok(most)) => expert(Bash { period: most + 1u8 }),
        _ => Ok(None),
    },
    ..Entry::USUAL
};

struct Bash {
    period: BigUint,
}

impl Theory for Bash {
    type Part = BigUint;

    fn read(&self, raw: &Position) -> Checked<BigUint> {
        natural(raw)
    }

    fn value(&mut self, heap: &BigUint, _: &Budget) -> Result<Value> {
        Ok(Value::of(heap % &self.period))
    }

    fn moves_to(
        &mut self,
        heap: &BigUint,
        target: &BigUint,
        found: &mut Found,
    ) -> Result<Coverage> {
        if *target < self.period && target < heap {
            let take = (heap - target) % &self.period;
            if !take.is_zero() {
                found.add([int(heap - take)])?;
            }
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &BigUint, to: &[BigUint]) -> String {
        words::take(from, &to[0])
    }

    fn explain(&mut self, heap: &BigUint, _: &Budget) -> Result<String> {
        Ok(format!("{heap} mod {} = {}", self.period, heap % &self.period))
    }

    fn effort(&self, heap: &BigUint) -> f64 {
        roughly(heap) * roughly(&self.period)
    }

    fn is_tame(&self, _: &BigUint) -> bool {
        true
    }
}

fn hdu1846(input: &mut Input, output: &mut String) -> Result<()> {
    for _ in 0..input.count("cases")? {
        let (heap, most) = (input.natural("a heap", 0)?, input.natural("the most to take", 1)?);
        verdict(output, !(heap % (most + 1u8)).is_zero(), ["first", "second"]);
    }
    Ok(())
}
