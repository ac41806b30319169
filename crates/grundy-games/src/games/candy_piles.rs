use grundy_core::Outcome;

use super::prelude::*;

pub(super) static ENTRY: Entry = Entry {
    name: "candy-piles",
    description: "Eat the largest pile, or one candy from each; the last candy loses",
    rules: "Eat the whole of a largest pile, or one candy from every pile. Whoever eats the last \
        candy loses.",
    position: "A tuple of piles, or `@FILE` of numbers. The piles are one position, not a sum.",
    example: "1,2,1",
    law: "Sort the piles downwards. Let s be the largest i whose i-th pile has at least i candies, \
        a the size of that pile, and w the number of piles of at least s. The player to move loses \
        exactly when a − s and w − s are both even.",
    proof: "Draw the piles as columns. A move drops the first column or the bottom row, so play is \
        a walk from the corner, and the outcome is constant along each diagonal. At the diagonal's \
        last square, (s, s), only two straight walks are left.",
    rule_file: include_str!("candy_piles.py"),
    file: Some(FileForm::Numbers),
    problems: &[Problem {
        id: "agc002e",
        source: "AtCoder Grand Contest 002 E",
        input: "N, then N piles",
        output: "`First` or `Second`",
        solve: agc002e,
    }],
    open: |_| expert(CandyPiles),
    ..Entry::USUAL
};

struct CandyPiles;

const EAT_ONE_EACH: &str = "eat one candy from every pile";

fn sorted(mut piles: Vec<BigUint>) -> Vec<BigUint> {
    piles.retain(|pile| !pile.is_zero());
    piles.sort_unstable_by(|a, b| b.cmp(a));
    piles
}

/// The side of the largest square, and how far the piles reach above it and beside it.
fn square(piles: &[BigUint]) -> Option<(usize, BigUint, usize)> {
    let side = (1..).zip(piles).take_while(|&(number, pile)| saturated(pile) >= number).count();
    let above = &piles[side.checked_sub(1)?] - side;
    Some((side, above, piles[side..].iter().take_while(|pile| saturated(pile) >= side).count()))
}

fn wins(piles: &[BigUint]) -> bool {
    square(piles).is_none_or(|(_, above, beside)| above.bit(0) || beside % 2 == 1)
}

fn eat_largest(piles: &[BigUint]) -> String {
    format!("eat the pile of {}", piles[0])
}

impl Theory for CandyPiles {
    /// Descending and positive.
    type Part = Vec<BigUint>;

    fn read(&self, raw: &Position) -> Checked<Self::Part> {
        let piles = naturals(raw)?;
        let is_sorted =
            piles.is_sorted_by(|a, b| a >= b) && !piles.last().is_some_and(Zero::is_zero);
        is_sorted.then_some(piles).ok_or_else(|| "its piles must be positive, largest first".into())
    }

    fn start(&self, typed: &Position) -> Checked<Option<Parts<Self::Part>>> {
        Ok(Some(vec![(sorted(naturals(typed)?), 1)]))
    }

    fn write(&self, piles: &Self::Part) -> Option<Position> {
        Some(ints(piles))
    }

    /// The law is of misère play alone.
    fn value(&mut self, _: &Self::Part, _: &Budget) -> Result<Value> {
        Ok(Value::Unknown)
    }

    fn moves_to(&mut self, _: &Self::Part, _: &BigUint, _: &mut Found) -> Result<Coverage> {
        Ok(Coverage::Partial)
    }

    fn misere_alone(&self, piles: &Self::Part, found: &mut Found) -> Result<Option<Outcome>> {
        if let [_, rest @ ..] = &piles[..] {
            let lower = sorted(piles.iter().map(|pile| pile - 1u8).collect());
            if !wins(rest) {
                found.add_told(eat_largest(piles), rest.len(), || vec![ints(rest)])?;
            }
            if !wins(&lower) && lower != rest {
                found.add_told(EAT_ONE_EACH.into(), lower.len(), || vec![ints(&lower)])?;
            }
        }
        Ok(Some(if wins(piles) { Outcome::N } else { Outcome::P }))
    }

    fn describe(&self, from: &Self::Part, to: &[Self::Part]) -> String {
        if from[1..] == to[0] { eat_largest(from) } else { EAT_ONE_EACH.into() }
    }

    fn explain(&mut self, piles: &Self::Part, _: &Budget) -> Result<String> {
        let Some((side, above, beside)) = square(piles) else {
            return Ok("no candy is left".into());
        };
        Ok(format!(
            "the largest square in the piles has side {side}, with {above} more above its corner \
             and {beside} beside it; in misère play that loses only if both are even"
        ))
    }
}

fn agc002e(input: &mut Input, output: &mut String) -> Result<()> {
    let piles = sorted(input.naturals("piles", "a pile")?);
    verdict(output, wins(&piles), ["First", "Second"]);
    Ok(())
}
