use super::prelude::*;
use crate::support::periodic::Periodic;

pub(super) static ENTRY: Entry = Entry {
    name: "kayles",
    description: "Knock down one pin of a row, or two side by side",
    rules: "Pins stand in a row. Knock down one pin, or two that stand side by side. This is the \
        octal game 0.77.",
    position: "`n`, the length of a row. Several rows are a sum.",
    example: "10^18",
    law: "From a row of 71 on, the nimbers have period 12.",
    proof: "They repeat up to twice the end of the first period. Any longer row then has the same \
        options as one that is 12 shorter, by the theorem of Guy and Smith.",
    rule_file: include_str!("kayles.py"),
    open: |_| expert(Kayles(Periodic::new(71, 12, options))),
    ..Entry::USUAL
};

struct Kayles(Periodic);

fn options(row: usize) -> Vec<[usize; 2]> {
    let rests = (1..=row.min(2)).map(|pins| row - pins);
    rests.flat_map(|rest| (0..=rest / 2).map(move |left| [left, rest - left])).collect()
}

impl Theory for Kayles {
    type Part = BigUint;

    fn read(&self, raw: &Position) -> Checked<BigUint> {
        natural(raw)
    }

    fn value(&mut self, row: &BigUint, _: &Budget) -> Result<Value> {
        Ok(Value::of(self.0.nimber(row)))
    }

    fn moves_to(&mut self, row: &BigUint, target: &BigUint, found: &mut Found) -> Result<Coverage> {
        for pins in 1..=saturated(row).min(2) {
            self.0.each_split(&(row - pins), target, |left, right| {
                found.add([int(left), int(right)]).map(|()| !found.is_full())
            })?;
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &BigUint, to: &[BigUint]) -> String {
        let pins = if from - &to[0] - &to[1] == BigUint::one() { "one pin" } else { "two pins" };
        format!("knock down {pins} of the row of {from}, leaving {} and {}", to[0], to[1])
    }

    fn explain(&mut self, row: &BigUint, _: &Budget) -> Result<String> {
        Ok(self.0.explain(row))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_period_lasts_for_ever() {
        assert!(Periodic::new(71, 12, options).is_proved(options));
        assert!(!Periodic::new(70, 12, options).is_proved(options));
    }
}
