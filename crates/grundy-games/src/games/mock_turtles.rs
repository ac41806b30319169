use super::prelude::*;
use crate::support::binary::power_of_two;

pub(super) static ENTRY: Entry = Entry {
    name: "mock-turtles",
    description: "Turn up to three coins, the rightmost from heads to tails",
    rules: "Coins lie in a row. Turn over one, two or three of them. The rightmost of those must \
        go from heads to tails.",
    position: "A row such as `THHTH`, or the place of a head, from 0. Several heads are a sum.",
    example: "THHTTHTH",
    law: "A row is worth the xor of its heads. A head at place n is worth 2n or 2n + 1, whichever \
        has an odd number of binary ones.",
    proof: "Two heads on one coin cancel, so heads are independent. Turning one more coin reaches \
        each smaller number with an odd count of ones, and turning two more or none reaches each \
        with an even count.",
    rule_file: include_str!("mock_turtles.py"),
    no_misere: Some("a row is the sum of its heads only in normal play"),
    open: |_| expert(MockTurtles),
    ..Entry::USUAL
};

struct MockTurtles;

fn nimber(place: &BigUint) -> BigUint {
    place * 2u8 + u8::from(place.count_ones().is_multiple_of(2))
}

impl Theory for MockTurtles {
    type Part = BigUint;

    fn read(&self, raw: &Position) -> Checked<BigUint> {
        natural(raw)
    }

    fn start(&self, typed: &Position) -> Checked<Option<Parts<BigUint>>> {
        let Position::Str(_) = typed else { return Ok(None) };
        let coins = (0_usize..).zip(rows(typed, "HT")?.concat());
        Ok(Some(
            coins.filter(|&(_, coin)| coin == b'H').map(|(place, _)| (place.into(), 1)).collect(),
        ))
    }

    fn write(&self, place: &BigUint) -> Option<Position> {
        Some(int(place.clone()))
    }

    fn value(&mut self, place: &BigUint, _: &Budget) -> Result<Value> {
        Ok(Value::of(nimber(place)))
    }

    fn moves_to(
        &mut self,
        place: &BigUint,
        target: &BigUint,
        found: &mut Found,
    ) -> Result<Coverage> {
        let half = target >> 1u8;
        if target.is_zero() {
            found.add([])?;
        } else if *target == nimber(&half) {
            (half < *place).then(|| found.add([int(half)])).transpose()?;
        } else {
            // The two places have the xor `half`, so the higher has its top digit.
            let top = power_of_two(half.bits() - 1);
            let mut higher = top.clone();
            while higher < *place && !found.is_full() {
                found.add([int(&higher ^ &half), int(higher.clone())])?;
                higher = (higher + 1u8) | &top;
            }
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &BigUint, to: &[BigUint]) -> String {
        let coins = if to.is_empty() { "coin at place" } else { "coins at places" };
        format!("turn the {coins} {}", words::list(to.iter().chain([from]), ", "))
    }

    fn explain(&mut self, place: &BigUint, _: &Budget) -> Result<String> {
        Ok(format!("a head at {place} is worth {}, which has an odd count of ones", nimber(place)))
    }
}
