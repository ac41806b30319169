use super::prelude::*;
use crate::support::periodic::Periodic;

pub(super) static ENTRY: Entry = Entry {
    name: "dawson",
    description: "Dawson's chess: mark a cell that is next to no mark",
    rules: "Mark a cell of a row that is not next to a marked one. This is Dawson's chess, the \
        octal game 0.137. Dawson's Kayles is `0.07`, in which a row of n + 1 is worth a row of n here.",
    position: "`n`, the length of a row of cells that may be marked. Several rows are a sum.",
    example: "10^18",
    law: "From a row of 52 on, the nimbers have period 34.",
    proof: "They repeat up to twice the end of the first period. Any longer row then has the same \
        options as one that is 34 shorter, by the theorem of Guy and Smith.",
    rule_file: include_str!("dawson.py"),
    open: |_| expert(Dawson(rows())),
    ..Entry::USUAL
};

struct Dawson(Periodic);

pub(super) fn rows() -> Periodic {
    Periodic::new(52, 34, options)
}

fn options(row: usize) -> Vec<[usize; 2]> {
    (0..row).map(|cell| [cell.saturating_sub(1), (row - cell).saturating_sub(2)]).collect()
}

impl Theory for Dawson {
    type Part = BigUint;

    fn read(&self, raw: &Position) -> Checked<BigUint> {
        natural(raw)
    }

    fn value(&mut self, row: &BigUint, _: &Budget) -> Result<Value> {
        Ok(Value::of(self.0.nimber(row)))
    }

    fn moves_to(&mut self, row: &BigUint, target: &BigUint, found: &mut Found) -> Result<Coverage> {
        let after_end = row - saturated(row).min(2);
        if !row.is_zero() && *target == self.0.nimber(&after_end).into() {
            found.add([int(after_end)])?;
        }
        if saturated(row) >= 3 {
            self.0.each_split(&(row - 3u8), target, |left, right| {
                found.add([int(left), int(right)]).map(|()| !found.is_full())
            })?;
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &BigUint, to: &[BigUint]) -> String {
        let cell = if to.len() == 1 { BigUint::one() } else { &to[0] + 2u8 };
        format!("mark cell {cell} of the row of {from}, leaving {}", words::list(to, " and "))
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
        assert!(rows().is_proved(options));
    }
}
