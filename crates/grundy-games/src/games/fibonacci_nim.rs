use super::prelude::*;
use crate::theorems::Zeckendorf;

pub(super) static ENTRY: Entry = Entry {
    name: "fibonacci-nim",
    description: "Take at most twice what the opponent just took",
    rules: "The first move takes any positive number of stones from one heap, but not all. Each \
        later move takes from 1 to twice the last take.",
    position: "`n`, the heap at the start. With `--raw`, `n,limit` is a heap and the most that may \
        be taken.",
    example: "100",
    law: "Write n greedily as a sum of 1, 2, 3, 5, 8, ..., which is Zeckendorf's form. The player \
        to move wins exactly when the smallest term may be taken, so a start loses exactly when n \
        is a Fibonacci number. The law gives no nimber.",
    proof: "Each term is more than twice the one before, so after the smallest is taken the \
        opponent cannot take the next. Any smaller take leaves a smallest term of at most twice \
        that take.",
    rule_file: include_str!("fibonacci_nim.py"),
    problems: &[Problem {
        id: "hdu2516",
        source: "HDU 2516",
        input: "heaps, and then `0`",
        output: "`First win` or `Second win`",
        solve: hdu2516,
    }],
    open: |_| expert(FibonacciNim),
    ..Entry::USUAL
};

struct FibonacciNim;

/// The stones, and the most that may be taken.
type Heap = [BigUint; 2];

fn wins(stones: &BigUint, limit: &BigUint) -> bool {
    Zeckendorf::new(stones).terms().next().is_some_and(|smallest| smallest <= *limit)
}

impl Theory for FibonacciNim {
    type Part = Heap;

    fn read(&self, raw: &Position) -> Checked<Heap> {
        pair(raw, 0)
    }

    fn start(&self, typed: &Position) -> Checked<Option<Parts<Heap>>> {
        let stones = at_least(typed, 1)?;
        Ok(Some(vec![([stones.clone(), stones - 1u8], 1)]))
    }

    fn write(&self, heap: &Heap) -> Option<Position> {
        Some(ints(heap))
    }

    fn value(&mut self, [stones, limit]: &Heap, _: &Budget) -> Result<Value> {
        Ok(Value::of_outcome(wins(stones, limit)))
    }

    fn moves_to(
        &mut self,
        [stones, limit]: &Heap,
        target: &BigUint,
        found: &mut Found,
    ) -> Result<Coverage> {
        if !target.is_zero() {
            return Ok(Coverage::Partial);
        }
        let form = Zeckendorf::new(stones);
        let (mut terms, mut take) = (form.terms().peekable(), BigUint::ZERO);
        while let Some(term) = terms.next().filter(|_| !found.is_full()) {
            take += term;
            let (left, twice) = (stones - &take, &take << 1u8);
            if take <= *limit && terms.peek().is_none_or(|next| twice < *next) {
                found.add([ints([&left, (&twice).min(&left)])])?;
            }
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &Heap, to: &[Heap]) -> String {
        words::take(&from[0], &to[0][0])
    }

    fn explain(&mut self, [stones, limit]: &Heap, _: &Budget) -> Result<String> {
        let terms = words::list(Zeckendorf::new(stones).terms(), " + ");
        let verdict = words::wins_or_loses(wins(stones, limit));
        Ok(format!(
            "the Zeckendorf terms of {stones} are {terms}; the smallest must be within the limit \
             of {limit}, so {verdict}"
        ))
    }

    fn effort(&self, [stones, _]: &Heap) -> f64 {
        roughly(stones).powi(3) / 8.0
    }
}

fn hdu2516(input: &mut Input, output: &mut String) -> Result<()> {
    while input.has_more()? {
        let stones = input.natural("a heap or the closing `0`", 0)?;
        if stones.is_zero() {
            input.close();
            return Ok(());
        }
        input.budget().check()?;
        verdict(output, wins(&stones, &(&stones - 1u8)), ["First win", "Second win"]);
    }
    Ok(())
}
