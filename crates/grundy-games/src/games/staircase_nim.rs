use super::prelude::*;
use crate::theorems::{staircase, staircase_moves};

pub(super) static ENTRY: Entry = Entry {
    name: "staircase-nim",
    description: "Move stones down a staircase, one step at a time",
    rules: "Steps 1 to n hold stones. Move any positive number from one step to the step below. \
        From step 1 they leave play.",
    position: "A tuple of steps, lowest first, or `@FILE` of numbers.",
    example: "3,9,5,2",
    law: "The nimber is the xor of the odd steps.",
    proof: "Every move changes exactly one odd step, and an odd step can fall to any smaller size. \
        Stones that arrive from an even step are passed on by the opponent.",
    rule_file: include_str!("staircase_nim.py"),
    file: Some(FileForm::Numbers),
    problems: &[Problem {
        id: "cses1099",
        source: "CSES 1099",
        input: "t, then for each case n and n stairs, of which the first is the floor",
        output: "`first` or `second`",
        solve: cses1099,
    }],
    open: |_| expert(Staircase),
    ..Entry::USUAL
};

struct Staircase;

fn move_down(index: usize, stones: &BigUint) -> String {
    match index {
        0 => format!("move {stones} from step 1 out of play"),
        _ => format!("move {stones} from step {} to step {index}", index + 1),
    }
}

impl Theory for Staircase {
    type Part = Vec<BigUint>;

    fn read(&self, raw: &Position) -> Checked<Self::Part> {
        naturals(raw)
    }

    fn value(&mut self, steps: &Self::Part, _: &Budget) -> Result<Value> {
        Ok(Value::of(staircase(steps)))
    }

    fn moves_to(
        &mut self,
        steps: &Self::Part,
        target: &BigUint,
        found: &mut Found,
    ) -> Result<Coverage> {
        for (index, stones) in staircase_moves(steps, target) {
            found.add_told(move_down(index, &stones), steps.len(), || {
                let mut after = steps.clone();
                after[index] -= &stones;
                if index > 0 {
                    after[index - 1] += &stones;
                }
                vec![ints(&after)]
            })?;
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &Self::Part, to: &[Self::Part]) -> String {
        let index = from.iter().zip(&to[0]).take_while(|(before, after)| before <= after).count();
        move_down(index, &(&from[index] - &to[0][index]))
    }

    fn explain(&mut self, steps: &Self::Part, _: &Budget) -> Result<String> {
        let odd = words::list(steps.iter().step_by(2), " ^ ");
        Ok(format!("only the odd steps count: {odd} = {}", staircase(steps)))
    }
}

fn cses1099(input: &mut Input, output: &mut String) -> Result<()> {
    for _ in 0..input.count("cases")? {
        let stairs = input.naturals("stairs", "the balls on a stair")?;
        let above_floor = stairs.get(1..).unwrap_or_default();
        verdict(output, !staircase(above_floor).is_zero(), ["first", "second"]);
    }
    Ok(())
}
