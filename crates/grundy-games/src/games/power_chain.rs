use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::prelude::*;

pub(super) static ENTRY: Entry = Entry {
    name: "power-chain",
    description: "Pick an exponent from 1 to c, and its multiples go with it",
    rules: "The exponents 1 to c start free. A move picks a free one, and it and its multiples stop \
        being free. This is one base of `powers`.",
    position: "`c`, up to 64. With `--raw`, a mask in which bit e − 1 is set while e is free.",
    example: "29",
    law: "No formula is known, so the nimber comes from a search. From c = 1 it is 1, 2, 1, 4, 3, \
        2, 1, 5, 6, 2, ...",
    proof: "Three facts keep the search small. Exponents that no chain of divisors joins are a sum. \
        An exponent that divides all the others adds 1. The multiples of two large primes cancel \
        when they mirror each other.",
    rule_file: include_str!("power_chain.py"),
    open: |_| expert(Chains::default()),
    ..Entry::USUAL
};

/// Bit e - 1 is set while exponent e is free.
type Free = u64;

/// For each exponent's bit: its multiples, and its multiples and divisors.
static RELATED: LazyLock<[(Free, Free); 64]> = LazyLock::new(|| {
    let mask = |holds: &dyn Fn(usize) -> bool| (0..64).map(|i| u64::from(holds(i + 1)) << i).sum();
    std::array::from_fn(|bit| {
        let multiples: Free = mask(&|other| other % (bit + 1) == 0);
        (multiples, multiples | mask(&|other| (bit + 1) % other == 0))
    })
});

fn bits(mut free: Free) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (free != 0).then_some(free.trailing_zeros() as usize)?;
        free &= free - 1;
        Some(bit)
    })
}

/// The exponents 1 to `length`, which is at most 64.
pub(super) fn chain(length: u32) -> Free {
    Free::MAX.unbounded_shr(64 - length)
}

/// `free` less the multiples of pairs of primes that a swap maps onto each other. The second
/// player answers a move among them with its mirror image.
fn without_twins(mut free: Free) -> Free {
    let top = 64 - free.leading_zeros() as usize;
    let is_prime = |p: usize| RELATED[p - 1].1 & chain(p as u32 - 1) == 1;
    // With p * p above the top, a multiple of p has no other such factor, and is at most 7p.
    let mut waiting = [0u8; 128];
    for p in (top.isqrt() + 1..=top).filter(|&p| is_prime(p)) {
        let multiples = free & RELATED[p - 1].0;
        let pattern = bits(multiples).fold(0, |pattern, bit| pattern | 1 << (bit / p));
        match std::mem::replace(&mut waiting[pattern], p as u8) {
            0 => {}
            twin => {
                free &= !(multiples | RELATED[usize::from(twin) - 1].0);
                waiting[pattern] = 0;
            }
        }
    }
    free
}

#[derive(Default)]
pub(super) struct Chains {
    connected: FxHashMap<Free, u8>,
}

impl Chains {
    pub(super) fn nimber(&mut self, mut free: Free, budget: &Budget) -> Result<u8> {
        let (related, mut sum) = (&*RELATED, 0);
        while free != 0 {
            let (mut part, mut fresh) = (0, free & free.wrapping_neg());
            while fresh != 0 && part | fresh != free {
                part |= fresh;
                fresh = bits(fresh).fold(0, |near, bit| near | related[bit].1) & free & !part;
            }
            part |= fresh;
            free &= !part;
            sum ^= self.of_connected(part, budget)?;
        }
        Ok(sum)
    }

    fn of_connected(&mut self, free: Free, budget: &Budget) -> Result<u8> {
        if free.count_ones() <= 2 {
            return Ok(free.count_ones() as u8);
        } else if let Some(&nimber) = self.connected.get(&free) {
            return Ok(nimber);
        }
        let nimber = if free & !RELATED[free.trailing_zeros() as usize].0 == 0 {
            1 + self.nimber(free & (free - 1), budget)?
        } else if let fewer = without_twins(free)
            && fewer != free
        {
            self.nimber(fewer, budget)?
        } else {
            let mut seen = 0u128;
            for bit in bits(free) {
                seen |= 1 << self.nimber(free & !RELATED[bit].0, budget)?;
            }
            seen.trailing_ones() as u8
        };
        budget.check()?;
        if self.connected.len() == self.connected.capacity() {
            budget.afford(40 * self.connected.len())?;
        }
        self.connected.insert(free, nimber);
        Ok(nimber)
    }

    /// The free exponents whose picking leaves the nimber `target`, with what is left.
    pub(super) fn picks(
        &mut self,
        free: Free,
        target: &BigUint,
        budget: &Budget,
    ) -> Result<Vec<(u32, Free)>> {
        let mut picks = Vec::new();
        for bit in bits(free) {
            let left = free & !RELATED[bit].0;
            if Some(self.nimber(left, budget)?) == target.to_u8() {
                picks.push((bit as u32 + 1, left));
            }
        }
        Ok(picks)
    }
}

fn within_reach(free: Option<Free>) -> Result<Free> {
    free.ok_or_else(|| out_of_reach("power-chain has no formula, and its search ends at 64"))
}

impl Theory for Chains {
    /// `None` for a chain that is too long.
    type Part = Option<Free>;

    fn read(&self, raw: &Position) -> Checked<Self::Part> {
        natural(raw)?.to_u64().map(Some).ok_or_else(|| "an exponent is above 64".into())
    }

    fn start(&self, typed: &Position) -> Checked<Option<Parts<Self::Part>>> {
        Ok(Some(vec![(natural(typed)?.to_u32().filter(|&length| length <= 64).map(chain), 1)]))
    }

    fn write(&self, free: &Self::Part) -> Option<Position> {
        free.map(int)
    }

    fn value(&mut self, free: &Self::Part, budget: &Budget) -> Result<Value> {
        self.nimber(within_reach(*free)?, budget).map(Value::of)
    }

    fn moves_to(
        &mut self,
        free: &Self::Part,
        target: &BigUint,
        found: &mut Found,
    ) -> Result<Coverage> {
        for (_, left) in self.picks(within_reach(*free)?, target, &found.budget())? {
            found.add([int(left)])?;
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &Self::Part, to: &[Self::Part]) -> String {
        let gone = from.unwrap_or(0) ^ to[0].unwrap_or(0);
        format!("pick the exponent {}", gone.trailing_zeros() + 1)
    }

    fn explain(&mut self, _: &Self::Part, _: &Budget) -> Result<String> {
        Ok(format!("from a search of {} connected sets of free exponents", self.connected.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chains_match_a_search_of_every_mask() {
        let (mut chains, budget) = (Chains::default(), Budget::unlimited());
        let searched = [
            0, 1, 2, 1, 4, 3, 2, 1, 5, 6, 2, 1, 8, 7, 5, 9, 8, 7, 3, 4, 7, 4, 2, 1, 10, 9, 3, 6,
            11, 12, 14, 13, 1, 7, 10,
        ];
        for (length, nimber) in (0..).zip(searched) {
            assert_eq!(chains.nimber(chain(length), &budget).unwrap(), nimber, "{length}");
        }
    }
}
