use super::prelude::*;
use super::wythoff::Wythoff;
use crate::support::binary::borrows;
use crate::theorems::nim_sum;

pub(super) static ENTRY: Entry = Entry {
    name: "yet-another-number-game",
    description: "Take from one heap, or the same from every heap",
    rules: "Take any positive number from one heap, or the same number from every heap.",
    position: "A tuple of heaps, or `@FILE` of numbers. The heaps are one position, not a sum.",
    example: "2,3,4 --moves all",
    law: "With an odd number of heaps, or an empty one, the nimber is their xor. Two heaps are \
        `wythoff`. Other even numbers of heaps need a search.",
    proof: "Taking x from every heap flips the lowest set bit of x in each. With an odd number of \
        heaps that changes the xor, so the extra move adds nothing to Nim.",
    rule_file: include_str!("yet_another_number_game.py"),
    file: Some(FileForm::Numbers),
    problems: &[Problem {
        id: "cf282d",
        source: "Codeforces 282D",
        input: "n, then n heaps",
        output: "`BitLGM` or `BitAryo`",
        solve: cf282d,
    }],
    open: |_| expert(NumberGame),
    ..Entry::USUAL
};

struct NumberGame;

fn is_nim(heaps: &[BigUint]) -> bool {
    heaps.len() % 2 == 1 || heaps.is_empty() || heaps.iter().any(Zero::is_zero)
}

fn two(heaps: &[BigUint]) -> Option<&[BigUint; 2]> {
    heaps.try_into().ok()
}

/// What to take from each of an odd number of heaps to leave the xor `target`. Each bit of the
/// take flips that bit of the xor, so there is one candidate.
fn joint_take(heaps: &[BigUint], target: &BigUint, budget: &Budget) -> Result<Option<BigUint>> {
    let Some(least) = heaps.iter().min() else { return Ok(None) };
    let (mut take, mut borrowed) = (BigUint::ZERO, vec![false; heaps.len()]);
    for place in 0..least.bits() {
        budget.check()?;
        let bits = heaps.iter().zip(&borrowed).map(|(heap, borrow)| heap.bit(place) ^ borrow);
        let digit = bits.fold(target.bit(place), |sum, bit| sum ^ bit);
        take.set_bit(place, digit);
        for (heap, borrow) in heaps.iter().zip(&mut borrowed) {
            *borrow = borrows(heap.bit(place), digit, *borrow);
        }
    }
    let is_legal = !take.is_zero() && take <= *least;
    let sum = || heaps.iter().fold(BigUint::ZERO, |sum, heap| sum ^ (heap - &take));
    Ok((is_legal && sum() == *target).then_some(take))
}

fn take_from_one(index: usize, from: &BigUint, to: &BigUint) -> String {
    format!("take {} from heap {}, leaving {to}", from - to, index + 1)
}

fn take_from_all(take: &BigUint) -> String {
    format!("take {take} from every heap")
}

impl Theory for NumberGame {
    type Part = Vec<BigUint>;

    fn read(&self, raw: &Position) -> Checked<Self::Part> {
        naturals(raw)
    }

    fn value(&mut self, heaps: &Self::Part, budget: &Budget) -> Result<Value> {
        match two(heaps) {
            Some(two) => Wythoff.value(two, budget),
            None if is_nim(heaps) => Ok(Value::of(nim_sum(heaps))),
            None => Ok(Value::Unknown),
        }
    }

    fn moves_to(
        &mut self,
        heaps: &Self::Part,
        target: &BigUint,
        found: &mut Found,
    ) -> Result<Coverage> {
        if let Some(two) = two(heaps) {
            return Wythoff.moves_to(two, target, found);
        } else if !is_nim(heaps) {
            return Ok(Coverage::Partial);
        }
        let change = nim_sum(heaps) ^ target;
        for (index, heap) in heaps.iter().enumerate() {
            let left = heap ^ &change;
            if left < *heap {
                found.add_told(take_from_one(index, heap, &left), heaps.len(), || {
                    vec![ints(heaps[..index].iter().chain([&left]).chain(&heaps[index + 1..]))]
                })?;
            }
        }
        if heaps.len() > 1
            && !found.is_full()
            && let Some(take) = joint_take(heaps, target, &found.budget())?
        {
            let after = || vec![Position::tuple(heaps.iter().map(|heap| int(heap - &take)))];
            found.add_told(take_from_all(&take), heaps.len(), after)?;
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &Self::Part, to: &[Self::Part]) -> String {
        let (index, to) = (first_change(from, &to[0]), &to[0]);
        match from[index + 1..] == to[index + 1..] {
            true => take_from_one(index, &from[index], &to[index]),
            false => take_from_all(&(&from[0] - &to[0])),
        }
    }

    fn explain(&mut self, heaps: &Self::Part, budget: &Budget) -> Result<String> {
        match two(heaps) {
            Some(two) => Wythoff.explain(two, budget),
            None if is_nim(heaps) => {
                Ok(format!("as in Nim, {} = {}", words::list(heaps, " ^ "), nim_sum(heaps)))
            }
            None => Ok(format!("no law covers {} heaps", heaps.len())),
        }
    }

    fn effort(&self, heaps: &Self::Part) -> f64 {
        let positions: f64 = heaps.iter().map(|heap| roughly(heap) + 1.0).product();
        positions * heaps.iter().map(roughly).sum::<f64>() * 4.0
    }
}

fn cf282d(input: &mut Input, output: &mut String) -> Result<()> {
    let heaps = input.naturals("heaps", "a heap")?;
    let wins = match NumberGame.value(&heaps, input.budget())? {
        Value::Nimber(nimber) => !nimber.is_zero(),
        Value::Wins => true,
        Value::Unknown => {
            let search = "`grundy solve yet-another-number-game` searches small ones";
            return Err(out_of_reach(format!("no law covers {} heaps; {search}", heaps.len())));
        }
    };
    verdict(output, wins, ["BitLGM", "BitAryo"]);
    Ok(())
}
