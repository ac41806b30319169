use num_integer::Integer;

use super::prelude::*;

pub(super) static ENTRY: Entry = Entry {
    name: "strange-nim",
    description: "From a heap of n with divisor k, take from 1 to n // k",
    rules: "Each heap has its own k. From a heap of n stones, take from 1 to n // k.",
    position: "`n,k`, one heap. Several heaps are a sum.",
    example: "10^9,19000 5,2",
    law: "A heap is worth 0 if n < k, and n / k if k divides n. Otherwise it is worth as much as \
        n − n // k − 1. Equal steps are taken at once, which leaves at most about √n rounds.",
    proof: "With q = n // k, the heaps n − q to n hold each of the values 0 to q once. So n takes \
        the value of the heap that has just left that window, unless q has just grown.",
    rule_file: include_str!("strange_nim.py"),
    problems: &[Problem {
        id: "arc091f",
        source: "AtCoder Regular Contest 091 F",
        input: "N, then N pairs `A K` with K from 1",
        output: "`Takahashi` or `Aoki`",
        solve: arc091f,
    }],
    open: |_| expert(StrangeNim),
    ..Entry::USUAL
};

struct StrangeNim;

/// The stones and the divisor.
type Heap = [BigUint; 2];

fn nimber([stones, k]: &Heap, budget: &Budget) -> Result<BigUint> {
    match stones.to_u64().zip(k.to_u64()) {
        Some((stones, k)) => descend(stones, &k, budget).map(BigUint::from),
        None => descend(stones.clone(), k, budget),
    }
}

fn descend<T: Integer + Clone>(stones: T, k: &T, budget: &Budget) -> Result<T> {
    let (mut quotient, mut rest) = stones.div_rem(k);
    while !quotient.is_zero() && !rest.is_zero() {
        budget.check()?;
        // Steps of this size lead down to the multiple of k, or past it by `over`.
        let step = quotient.clone() + T::one();
        let short = rest.mod_floor(&step);
        if short.is_zero() {
            break;
        }
        let over = step - short;
        let (fall, under) = if over < *k { (T::zero(), over) } else { over.div_rem(k) };
        (quotient, rest) = match under.is_zero() {
            true => (quotient - fall, under),
            false => (quotient - fall - T::one(), k.clone() - under),
        };
    }
    Ok(quotient)
}

/// The first heap from `least` on among those that are worth as much as `heap`. `k1` is k - 1.
fn climb<T: Integer + Clone>(mut heap: T, least: T, k1: T, budget: &Budget) -> Result<T> {
    while heap < least {
        budget.check()?;
        let step = heap.div_floor(&k1) + T::one();
        let until = (step.clone() * k1.clone()).min(least.clone());
        heap = heap.clone() + (until - heap).div_ceil(&step) * step;
    }
    Ok(heap)
}

impl Theory for StrangeNim {
    type Part = Heap;

    fn read(&self, raw: &Position) -> Checked<Heap> {
        let [stones, k] = fields(raw)?;
        Ok([natural(stones)?, at_least(k, 1)?])
    }

    fn value(&mut self, heap: &Heap, budget: &Budget) -> Result<Value> {
        nimber(heap, budget).map(Value::Nimber)
    }

    fn moves_to(
        &mut self,
        [stones, k]: &Heap,
        target: &BigUint,
        found: &mut Found,
    ) -> Result<Coverage> {
        let (most, k1, budget) = (stones / k, k - 1u8, found.budget());
        if *target > most || most.is_zero() {
            return Ok(Coverage::All);
        }
        let (first, least) = ((target * k).max(k1.clone()), stones - most);
        let left = match [&first, &least, &k1].map(|x| x.to_u64().filter(|_| stones.bits() < 63)) {
            _ if k1.is_zero() => first,
            [Some(first), Some(least), Some(k1)] => climb(first, least, k1, &budget)?.into(),
            _ => climb(first, least, k1, &budget)?,
        };
        if left < *stones {
            found.add([ints([&left, k])])?;
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &Heap, to: &[Heap]) -> String {
        words::take(&from[0], &to[0][0])
    }

    fn explain(&mut self, heap: &Heap, budget: &Budget) -> Result<String> {
        let (k, value) = (&heap[1], nimber(heap, budget)?);
        Ok(match value.is_zero() {
            true => format!("steps down of n // {k} + 1 end below {k}"),
            false => format!("steps down of n // {k} + 1 end at {value} × {k}"),
        })
    }

    fn is_tame(&self, _: &Heap) -> bool {
        true
    }
}

fn arc091f(input: &mut Input, output: &mut String) -> Result<()> {
    let mut sum = BigUint::ZERO;
    for _ in 0..input.count("heaps")? {
        let heap = [input.natural("a heap", 0)?, input.natural("its divisor", 1)?];
        sum ^= nimber(&heap, input.budget())?;
    }
    verdict(output, !sum.is_zero(), ["Takahashi", "Aoki"]);
    Ok(())
}
