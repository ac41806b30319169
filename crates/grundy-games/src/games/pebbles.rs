use super::prelude::*;
use crate::theorems::{staircase, staircase_moves};

pub(super) static ENTRY: Entry = Entry {
    name: "pebbles",
    description: "Take from a row of piles that must stay in order",
    rules: "Piles stand in a row, each at least as large as the one before. Take any positive \
        number from one pile, and keep that order.",
    position: "A tuple of piles, smallest first, or `@FILE` of numbers.",
    example: "1,2,4,9",
    law: "Take the difference of each pile from the one before. The nimber is the xor of every \
        second difference, counted from the last.",
    proof: "Taking from a pile moves that amount from its difference to the next one, or out of \
        play from the last. That is staircase Nim.",
    rule_file: include_str!("pebbles.py"),
    file: Some(FileForm::Numbers),
    problems: &[Problem {
        id: "luogu-p3480",
        source: "POI 2009, Luogu P3480",
        input: "u, then for each case n and n piles, smallest first",
        output: "`TAK` or `NIE`",
        solve: luogu_p3480,
    }],
    open: |_| expert(Pebbles),
    ..Entry::USUAL
};

struct Pebbles;

fn check_order(piles: &[BigUint]) -> Checked<()> {
    let fall = piles.windows(2).position(|pair| pair[0] > pair[1]);
    fall.map_or(Ok(()), |i| Err(format!("pile {} is smaller than the one before", i + 2)))
}

/// The differences, last first.
fn steps(piles: &[BigUint]) -> Vec<BigUint> {
    piles.windows(2).rev().map(|pair| &pair[1] - &pair[0]).chain(piles.first().cloned()).collect()
}

fn take(index: usize, from: &BigUint, to: &BigUint) -> String {
    format!("take {} from pile {}, leaving {to}", from - to, index + 1)
}

impl Theory for Pebbles {
    type Part = Vec<BigUint>;

    fn read(&self, raw: &Position) -> Checked<Self::Part> {
        let piles = naturals(raw)?;
        check_order(&piles).map(|()| piles)
    }

    fn value(&mut self, piles: &Self::Part, _: &Budget) -> Result<Value> {
        Ok(Value::of(staircase(&steps(piles))))
    }

    fn moves_to(
        &mut self,
        piles: &Self::Part,
        target: &BigUint,
        found: &mut Found,
    ) -> Result<Coverage> {
        for (step, taken) in staircase_moves(&steps(piles), target).into_iter().rev() {
            let index = piles.len() - 1 - step;
            let left = &piles[index] - taken;
            found.add_told(take(index, &piles[index], &left), piles.len(), || {
                vec![ints(piles[..index].iter().chain([&left]).chain(&piles[index + 1..]))]
            })?;
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &Self::Part, to: &[Self::Part]) -> String {
        let index = first_change(from, &to[0]);
        take(index, &from[index], &to[0][index])
    }

    fn explain(&mut self, piles: &Self::Part, _: &Budget) -> Result<String> {
        let steps = steps(piles);
        let counted = words::list(steps.iter().step_by(2), " ^ ");
        Ok(format!("every second difference from the last: {counted} = {}", staircase(&steps)))
    }
}

fn luogu_p3480(input: &mut Input, output: &mut String) -> Result<()> {
    for _ in 0..input.count("cases")? {
        let piles = input.naturals("piles", "a pile")?;
        check_order(&piles)
            .map_err(|cause| input.fault(format!("expected piles in order, but {cause}")))?;
        verdict(output, !staircase(&steps(&piles)).is_zero(), ["TAK", "NIE"]);
    }
    Ok(())
}
