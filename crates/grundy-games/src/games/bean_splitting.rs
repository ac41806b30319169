use super::prelude::*;
use crate::support::binary::power_of_two;

pub(super) static ENTRY: Entry = Entry {
    name: "bean-splitting",
    description: "Take a bean from a bottle, and add two to later bottles",
    rules: "Bottles 0 to n − 1 hold beans. Choose i < j ≤ k with bottle i not empty, take a bean \
        from i, and add one each to j and k.",
    position: "A tuple of bottles, or `@FILE` of numbers. Each bean is a part, known by the number \
        of bottles after it.",
    example: "1,0,1,5000",
    law: "A bean with d ≥ 1 bottles after it is worth whichever of 2d − 2 and 2d − 1 has an odd \
        number of set bits: 1, 2, 4, 7, 8, 11, ... A bean in the last bottle is worth 0.",
    proof: "Beans never meet, so each is a game of its own. Its options are the earlier values and \
        the xors of two of them, which are all the smaller numbers with an even number of set bits.",
    rule_file: include_str!("bean_splitting.py"),
    file: Some(FileForm::Numbers),
    problems: &[Problem {
        id: "luogu-p3185",
        source: "HNOI 2007, Luogu P3185",
        input: "t, then for each case n and the beans in n bottles",
        output: "the least winning `i j k` or `-1 -1 -1`, then the number of winning triples",
        solve: luogu_p3185,
    }],
    open: |_| expert(Beans),
    ..Entry::USUAL
};

struct Beans;

#[derive(PartialEq)]
struct Bean {
    after: BigUint,
    /// Its bottle's number, if the row of bottles is known.
    bottle: Option<usize>,
}

fn nimber(after: &BigUint) -> BigUint {
    if after.is_zero() {
        return BigUint::ZERO;
    }
    let even = (after - 1u8) << 1u8;
    &even + (1 - even.count_ones() % 2)
}

/// The bean with this nimber, if there is one.
fn bean_worth(value: &BigUint) -> Option<BigUint> {
    let is_odious = value.count_ones() % 2 == 1;
    value.is_zero().then_some(BigUint::ZERO).or_else(|| is_odious.then(|| (value >> 1u8) + 1u8))
}

/// The pairs j ≥ k below `after` whose nimbers xor to `target`, ascending.
fn splits(after: &BigUint, target: &BigUint) -> impl Iterator<Item = [BigUint; 2]> + use<> {
    let (after, target) = (after.clone(), target.clone());
    // Against an odd number of bits, one of the two is worth 0. Otherwise the larger has the
    // target's top bit, which is the next lower bit of j - 1.
    let alone = bean_worth(&target).filter(|_| !target.is_zero());
    let needed = (target.bits() > 1).then(|| power_of_two(target.bits() - 2));
    let next = move |j: &BigUint| needed.as_ref().map_or(j.clone(), |bit| j | bit) + 1u8;
    let first = if target.is_zero() { BigUint::ZERO } else { next(&BigUint::ZERO) };
    let has_more = alone.is_none();
    std::iter::successors(alone.or(Some(first)), move |j| has_more.then(|| next(j)))
        .take_while(move |j| *j < after)
        .filter_map(move |j| bean_worth(&(nimber(&j) ^ &target)).map(|k| [j, k]))
}

/// The least winning triple and how many there are, from each bottle's number of beans.
fn winning_triples(beans: &[u64]) -> (Option<[usize; 3]>, u64) {
    let last = beans.len().saturating_sub(1);
    let worth = |bottle: usize| nimber(&(last - bottle).into());
    let odd = (0..beans.len()).filter(|&bottle| beans[bottle] % 2 == 1);
    let sum = odd.fold(BigUint::ZERO, |sum, bottle| sum ^ worth(bottle));
    let (mut least, mut count) = (None, 0);
    for i in (0..beans.len()).filter(|&bottle| beans[bottle] > 0 && !sum.is_zero()) {
        let (after, target) = (BigUint::from(last - i), worth(i) ^ &sum);
        count += count_splits(last - i, saturated(&target));
        if least.is_none() {
            let split = splits(&after, &target).last();
            least = split.map(|[j, k]| [i, last - saturated(&j), last - saturated(&k)]);
        }
    }
    (least, count)
}

/// How many [`splits`] there are, in O(1).
fn count_splits(after: usize, target: usize) -> u64 {
    let count = match target {
        0 => after,
        _ if target.count_ones() % 2 == 1 => usize::from(target / 2 + 1 < after),
        _ => {
            let (below, bit) = (after.saturating_sub(1), 1 << (target.ilog2() - 1));
            below / (2 * bit) * bit + (below % (2 * bit)).saturating_sub(bit)
        }
    };
    count as u64
}

/// Only whether a bottle is empty, odd or even matters.
fn reduced(beans: &BigUint) -> u64 {
    if beans.is_zero() { 0 } else { 2 - u64::from(beans.bit(0)) }
}

impl Theory for Beans {
    type Part = Bean;

    fn read(&self, raw: &Position) -> Checked<Bean> {
        Ok(Bean { after: natural(raw)?, bottle: None })
    }

    fn start(&self, typed: &Position) -> Checked<Option<Parts<Bean>>> {
        let bottles = naturals(typed)?;
        // Parts could not be numbered past this.
        let is_countable = bottles.iter().sum::<BigUint>().bits() < u64::from(usize::BITS) - 1;
        let part = |(bottle, beans): (usize, &BigUint)| {
            let copies = beans.to_u64().filter(|_| is_countable).unwrap_or_else(|| reduced(beans));
            (Bean { after: (bottles.len() - 1 - bottle).into(), bottle: Some(bottle) }, copies)
        };
        Ok(Some(bottles.iter().enumerate().map(part).filter(|&(_, copies)| copies > 0).collect()))
    }

    fn write(&self, bean: &Bean) -> Option<Position> {
        Some(int(bean.after.clone()))
    }

    fn value(&mut self, bean: &Bean, _: &Budget) -> Result<Value> {
        Ok(Value::of(nimber(&bean.after)))
    }

    fn moves_to(&mut self, bean: &Bean, target: &BigUint, found: &mut Found) -> Result<Coverage> {
        let mut splits = splits(&bean.after, target);
        while let Some(split) = splits.next().filter(|_| !found.is_full()) {
            found.add(split.map(int))?;
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &Bean, to: &[Bean]) -> String {
        let (j, k) = (&to[0].after, &to[1].after);
        let Some(i) = from.bottle else {
            return format!(
                "swap a bean with {} bottles after it for two with {j} and {k}",
                from.after
            );
        };
        let [j, k] = [j, k].map(|after| &from.after + i - after);
        format!("take a bean from bottle {i}, and add one each to bottles {j} and {k}")
    }

    fn explain(&mut self, bean: &Bean, _: &Budget) -> Result<String> {
        Ok(format!("a bean with {} bottles after it is worth {}", bean.after, nimber(&bean.after)))
    }

    fn count_moves(&self, parts: &[(&Bean, u64)]) -> Option<u64> {
        let mut beans = Vec::new();
        for &(bean, copies) in parts {
            let bottle = bean.bottle?;
            beans.resize(bottle + saturated(&bean.after) + 1, 0);
            beans[bottle] = copies;
        }
        Some(winning_triples(&beans).1)
    }
}

fn luogu_p3185(input: &mut Input, output: &mut String) -> Result<()> {
    for _ in 0..input.count("cases")? {
        let beans: Vec<u64> =
            input.naturals("bottles", "a bottle's beans")?.iter().map(reduced).collect();
        *output += &match winning_triples(&beans) {
            (Some([i, j, k]), count) => format!("{i} {j} {k}\n{count}\n"),
            (None, _) => "-1 -1 -1\n0\n".into(),
        };
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_are_listed_and_counted_as_a_scan_finds_them() {
        for (after, target) in (0..40usize).flat_map(|a| (0..140usize).map(move |t| (a, t))) {
            let pairs = (0..after).flat_map(|j| (0..=j).map(move |k| [j, k].map(BigUint::from)));
            let naive: Vec<_> =
                pairs.filter(|[j, k]| nimber(j) ^ nimber(k) == target.into()).collect();
            assert_eq!(splits(&after.into(), &target.into()).collect::<Vec<_>>(), naive);
            assert_eq!(count_splits(after, target), naive.len() as u64);
        }
    }
}
