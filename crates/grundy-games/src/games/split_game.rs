use super::prelude::*;

pub(super) static ENTRY: Entry = Entry {
    name: "split-game",
    description: "Split a pile into as many piles of one size as fit",
    rules: "Choose a pile of n and a size k from 1 to n − 1. Split the pile into n // k piles of k, \
        and one pile of the rest if there is any.",
    position: "`n`, the size of a pile, up to 2^20. Several piles are a sum.",
    example: "2000 18",
    law: "No formula is known. A pile is worth the mex over k of the value of n mod k, xored with \
        the value of k when n // k is odd. The table takes n² steps.",
    proof: "Equal piles cancel in pairs, so only the parity of their number counts.",
    rule_file: include_str!("split_game.py"),
    problems: &[Problem {
        id: "gym101954h",
        source: "CTU Open 2018, Codeforces Gym 101954 H",
        input: "N, then N piles",
        output: "`First` or `Second`",
        solve: gym101954h,
    }],
    open: |_| expert(Splits::default()),
    ..Entry::USUAL
};

const MAX_PILE: usize = 1 << 20;

#[derive(Default)]
struct Splits {
    nimbers: Vec<u32>,
}

impl Splits {
    /// Shows `visit` each size with the nimber that splitting by it leaves, ascending.
    fn each_split(&self, pile: usize, mut visit: impl FnMut(usize, u32)) {
        let mut first = 1;
        while first < pile {
            let count = pile / first;
            let (last, odd) = ((pile / count).min(pile - 1), (count as u32 & 1).wrapping_neg());
            for size in first..last + 1 {
                visit(size, self.nimbers[pile - count * size] ^ (self.nimbers[size] & odd));
            }
            first = last + 1;
        }
    }

    fn nimber(&mut self, pile: &BigUint, budget: &Budget) -> Result<u32> {
        let Some(wanted @ ..=MAX_PILE) = pile.to_usize() else {
            return Err(out_of_reach("split-game has no formula, and its table ends at 2^20"));
        };
        let mut seen_by = Vec::new();
        for pile in self.nimbers.len()..=wanted {
            budget.check()?;
            // No nimber exceeds its pile.
            seen_by.resize((pile + 1).next_power_of_two(), u32::MAX);
            self.each_split(pile, |_, nimber| seen_by[nimber as usize] = pile as u32);
            self.nimbers.push(seen_by.iter().take_while(|&&by| by == pile as u32).count() as u32);
        }
        Ok(self.nimbers[wanted])
    }
}

fn split(pile: &BigUint, size: &BigUint) -> String {
    let rest =
        if (pile % size).is_zero() { String::new() } else { format!(" and {}", pile % size) };
    format!("split the pile of {pile} into {} × {size}{rest}", pile / size)
}

impl Theory for Splits {
    type Part = BigUint;

    fn read(&self, raw: &Position) -> Checked<BigUint> {
        natural(raw)
    }

    fn value(&mut self, pile: &BigUint, budget: &Budget) -> Result<Value> {
        self.nimber(pile, budget).map(Value::of)
    }

    fn moves_to(
        &mut self,
        pile: &BigUint,
        target: &BigUint,
        found: &mut Found,
    ) -> Result<Coverage> {
        self.nimber(pile, &found.budget())?;
        let (n, target, mut sizes) = (saturated(pile), target.to_u32(), Vec::new());
        self.each_split(n, |size, nimber| sizes.extend((Some(nimber) == target).then_some(size)));
        for size in sizes {
            found.add_told(split(pile, &size.into()), n / size, || {
                let piles = std::iter::repeat_n(size, n / size).chain([n % size]);
                piles.filter(|&pile| pile > 0).map(int).collect()
            })?;
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &BigUint, to: &[BigUint]) -> String {
        split(from, &to[0])
    }

    fn explain(&mut self, pile: &BigUint, _: &Budget) -> Result<String> {
        Ok(format!("from the table up to {pile}, in which equal piles cancel in pairs"))
    }
}

fn gym101954h(input: &mut Input, output: &mut String) -> Result<()> {
    let (mut splits, mut sum) = (Splits::default(), 0);
    for pile in input.naturals("piles", "a pile")? {
        sum ^= splits.nimber(&pile, input.budget())?;
    }
    verdict(output, sum != 0, ["First", "Second"]);
    Ok(())
}
