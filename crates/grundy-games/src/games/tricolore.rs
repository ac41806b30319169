use grundy_core::{Domain, Heaps, Settings, Solver, Span, Table};

use super::prelude::*;

pub(super) static ENTRY: Entry = Entry {
    name: "tricolore",
    description: "Shorten a gap by a prime or a product of two primes",
    rules: "Each row has a blue, a white and a red token, in that order. Alice moves blue, or blue \
        and white, k to the right. Bob moves red, or white and red, k to the left. The step k is a \
        prime or a product of two primes, and never F.",
    position: "`gap`, the empty cells between two tokens, up to 2^25. A row is the sum of its two \
        gaps. F is 6, or `--set F=2`.",
    example: "199998 17 --set F=2",
    law: "Each gap is a heap in a subtraction game. No formula is known, so the nimbers come from a \
        table, which is filled many heaps at a time because they stay small.",
    proof: "Either player can shorten either gap by k, and nothing but the gaps matters. So the game \
        is impartial, and a sum of its gaps.",
    rule_file: include_str!("tricolore.py"),
    problems: &[Problem {
        id: "cf1091h",
        source: "Codeforces 1091H",
        input: "`n f`, then n rows `b w r` with b < w < r",
        output: "the winner when Alice starts, then the winner when Bob starts",
        solve: cf1091h,
    }],
    open: |constants| match constants.get("F").and_then(Position::to_big) {
        Some(banned) => expert(Tricolore::new(banned.to_usize().unwrap_or(0))),
        None => Ok(None),
    },
    ..Entry::USUAL
};

const MAX_GAP: usize = 1 << 25;

struct Tricolore {
    banned: usize,
    /// Ascending, as far as the table.
    steps: Vec<u64>,
    table: Option<Table>,
}

/// The primes and products of two primes up to `top`.
fn steps(top: usize) -> Vec<u64> {
    let mut is_step = vec![true; top + 1];
    for p in 2..=top.isqrt() {
        if is_step[p] {
            is_step[p * p..].iter_mut().step_by(p).for_each(|multiple| *multiple = false);
        }
    }
    let primes: Vec<usize> = (2..=top).filter(|&k| is_step[k]).collect();
    for (index, &p) in primes.iter().enumerate() {
        primes[index..].iter().take_while(|&&q| q <= top / p).for_each(|q| is_step[p * q] = true);
    }
    (2..=top).filter(|&k| is_step[k]).map(|k| k as u64).collect()
}

impl Tricolore {
    fn new(banned: usize) -> Self {
        Tricolore { banned, steps: Vec::new(), table: None }
    }

    fn nimber(&mut self, gap: usize, budget: &Budget) -> Result<u32> {
        let known = self.table.as_ref().map_or(0, |table| table.count() as usize);
        if gap > MAX_GAP {
            return Err(out_of_reach("tricolore has no formula, and its table ends at 2^25"));
        } else if gap >= known {
            // Growing by half keeps rising questions from filling the table again and again.
            let top = gap.max(known + known / 2).min(MAX_GAP);
            let mut steps = steps(top);
            steps.retain(|&step| step != self.banned as u64);
            let rules = Box::new(Heaps::subtraction(&steps, budget.clone())?);
            let spans = vec![Span::Ints { low: 0.into(), len: top as u64 + 1 }];
            let mut solver = Solver::new(rules, Settings::default(), budget.clone());
            self.table = Some(solver.table(&Domain { spans, tuple: false }, false)?);
            self.steps = steps;
        }
        Ok(self.known(gap as u64))
    }

    fn known(&self, gap: u64) -> u32 {
        self.table.as_ref().and_then(|table| table.nimber(gap)).expect("the table reaches the gap")
    }
}

impl Theory for Tricolore {
    type Part = BigUint;

    fn read(&self, raw: &Position) -> Checked<BigUint> {
        natural(raw)
    }

    fn value(&mut self, gap: &BigUint, budget: &Budget) -> Result<Value> {
        self.nimber(saturated(gap), budget).map(Value::of)
    }

    fn moves_to(&mut self, gap: &BigUint, target: &BigUint, found: &mut Found) -> Result<Coverage> {
        self.nimber(saturated(gap), &found.budget())?;
        let (gap, target) = (saturated(gap) as u64, target.to_u32());
        let options = self.steps.iter().map_while(|&step| gap.checked_sub(step));
        let mut options = options.filter(|&left| Some(self.known(left)) == target);
        while let Some(left) = options.next().filter(|_| !found.is_full()) {
            found.add([int(left)])?;
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &BigUint, to: &[BigUint]) -> String {
        format!("shorten the gap of {from} by {}, leaving {}", from - &to[0], to[0])
    }

    fn explain(&mut self, gap: &BigUint, _: &Budget) -> Result<String> {
        let count = self.steps.partition_point(|&step| step <= saturated(gap) as u64);
        Ok(format!("from the table of a subtraction game, with {count} steps up to {gap}"))
    }

    fn is_tame(&self, _: &BigUint) -> bool {
        true
    }
}

fn cf1091h(input: &mut Input, output: &mut String) -> Result<()> {
    let rows = input.count("rows")?;
    let mut game = Tricolore::new(saturated(&input.natural("the banned step", 0)?));
    let mut gaps = Vec::new();
    for _ in 0..rows {
        let row = [
            input.signed("blue's cell")?,
            input.signed("white's cell")?,
            input.signed("red's cell")?,
        ];
        if !row.is_sorted_by(|a, b| a < b) {
            return Err(
                input.fault(format!("expected b < w < r, but found {}", words::list(row, " ")))
            );
        }
        gaps.extend(
            [0, 1].map(|i| u32::try_from(row[i + 1].abs_diff(row[i]) - 1).unwrap_or(u32::MAX)),
        );
    }
    input.finish()?;
    game.nimber(gaps.iter().max().map_or(0, |&gap| gap as usize), input.budget())?;
    let sum = gaps.iter().fold(0, |sum, &gap| sum ^ game.known(gap.into()));
    verdict(output, sum != 0, ["Alice\nBob", "Bob\nAlice"]);
    Ok(())
}
