use num_integer::Roots;

use super::power_chain::{Chains, chain};
use super::prelude::*;
use crate::found::MAX_WRITTEN;

pub(super) static ENTRY: Entry = Entry {
    name: "powers",
    description: "Pick a number from 1 to n, and its powers go with it",
    rules: "The numbers 1 to n start free. A move picks a free x, and then x, x², x³, ... are no \
        longer free.",
    position: "`n`, below 2^64.",
    example: "10^9",
    law: "Each base b ≥ 2 that is no perfect power gives a `power-chain` b, b², ... up to n, and \
        the number 1 is a chain of length 1. The nimber is the xor of the chains, so only the \
        parity of the number of chains of each length counts.",
    proof: "Every number above 1 is a power of exactly one such base, and a move stays within its \
        own chain, so the chains are a sum.",
    rule_file: include_str!("powers.py"),
    problems: &[Problem {
        id: "cf317d",
        source: "Codeforces 317D",
        input: "one integer n",
        output: "`Vasya` or `Petya`",
        solve: cf317d,
    }],
    open: |_| expert(Powers(Chains::default())),
    ..Entry::USUAL
};

struct Powers(Chains);

#[derive(PartialEq)]
enum Free {
    UpTo(BigUint),
    /// Ascending. The law is not about these.
    Some(Vec<BigUint>),
}

/// How many of 2 to `top` are no perfect power. Each of the others is a power of one that is not.
fn bases(top: u64) -> u64 {
    let roots = (2..).map(|k| top.nth_root(k)).take_while(|&root| root >= 2);
    top.saturating_sub(1) - roots.map(bases).sum::<u64>()
}

/// Each length with how many chains have it, but for the number 1.
fn chains(n: u64) -> impl Iterator<Item = (u32, u64)> {
    let count = move |length| bases(n.nth_root(length)) - bases(n.nth_root(length + 1));
    (1..=n.max(1).ilog2())
        .map(move |length| (length, count(length)))
        .filter(|&(_, count)| count > 0)
}

fn within_reach(n: &BigUint) -> Result<u64> {
    n.to_u64().ok_or_else(|| out_of_reach("powers needs a search of each chain, so n ends at 2^64"))
}

impl Powers {
    fn nimber(&mut self, n: u64, budget: &Budget) -> Result<u8> {
        let mut odd = chains(n).filter(|(_, count)| count % 2 == 1);
        odd.try_fold(u8::from(n > 0), |sum, (length, _)| {
            Ok(sum ^ self.0.nimber(chain(length), budget)?)
        })
    }
}

fn pick(x: u64, n: u64, found: &mut Found) -> Result<()> {
    found.add_told(format!("pick {x}"), saturated(&n.into()), || {
        let gone: Vec<u64> = (1..64).map_while(|exponent| x.checked_pow(exponent)).collect();
        vec![Position::set((1..=n).filter(|number| !gone.contains(number)).map(int))]
    })
}

impl Theory for Powers {
    type Part = Free;

    fn read(&self, raw: &Position) -> Checked<Free> {
        let Position::Set(free) = raw else { return Err("it is no set".into()) };
        free.iter().map(|number| at_least(number, 1)).collect::<Checked<_>>().map(Free::Some)
    }

    fn start(&self, typed: &Position) -> Checked<Option<Parts<Free>>> {
        Ok(Some(vec![(Free::UpTo(natural(typed)?), 1)]))
    }

    fn write(&self, free: &Free) -> Option<Position> {
        let Free::UpTo(n) = free else { return None };
        (saturated(n) <= MAX_WRITTEN).then(|| Position::set((1..=saturated(n)).map(int)))
    }

    fn value(&mut self, free: &Free, budget: &Budget) -> Result<Value> {
        let Free::UpTo(n) = free else { return Ok(Value::Unknown) };
        self.nimber(within_reach(n)?, budget).map(Value::of)
    }

    fn moves_to(&mut self, free: &Free, target: &BigUint, found: &mut Found) -> Result<Coverage> {
        let Free::UpTo(n) = free else { return Ok(Coverage::Partial) };
        let (n, budget) = (within_reach(n)?, found.budget());
        let change = target ^ BigUint::from(self.nimber(n, &budget)?);
        if n > 0 && change.is_one() {
            pick(1, n, found)?;
        }
        let mut chains = chains(n);
        while let Some((length, _)) = chains.next().filter(|_| !found.is_full()) {
            let wanted = &change ^ BigUint::from(self.0.nimber(chain(length), &budget)?);
            for (exponent, _) in self.0.picks(chain(length), &wanted, &budget)? {
                let is_base = |&b: &u64| (2..=b.ilog2()).all(|k| b.nth_root(k).pow(k) != b);
                let mut bases = (n.nth_root(length + 1) + 1..=n.nth_root(length)).filter(is_base);
                while let Some(base) = bases.next().filter(|_| !found.is_full()) {
                    pick(base.pow(exponent), n, found)?;
                }
            }
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &Free, to: &[Free]) -> String {
        let left = if let [Free::Some(left)] = to { &left[..] } else { &[] };
        let picked = match from {
            Free::Some(free) => free[first_change(free, left)].clone(),
            Free::UpTo(_) => {
                ((1..).zip(left).take_while(|&(x, y)| saturated(y) == x).count() + 1).into()
            }
        };
        format!("pick {picked}")
    }

    fn explain(&mut self, free: &Free, budget: &Budget) -> Result<String> {
        let Free::UpTo(n) = free else { return Ok("the law covers only a full set".into()) };
        let mut terms = Vec::new();
        for (length, count) in chains(within_reach(n)?) {
            let nimber = self.0.nimber(chain(length), budget)?;
            terms.push(format!("{count} of length {length} (worth {nimber})"));
        }
        Ok(format!("the number 1 is worth 1, and the chains are {}", words::list(terms, ", ")))
    }
}

fn cf317d(input: &mut Input, output: &mut String) -> Result<()> {
    let n = input.natural("n", 0)?;
    input.finish()?;
    let nimber = Powers(Chains::default()).nimber(within_reach(&n)?, input.budget())?;
    verdict(output, nimber != 0, ["Vasya", "Petya"]);
    Ok(())
}
