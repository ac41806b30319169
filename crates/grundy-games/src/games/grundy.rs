use super::prelude::*;

pub(super) static ENTRY: Entry = Entry {
    name: "grundy",
    description: "Grundy's game: split a heap into two unequal heaps",
    rules: "Split a heap into two heaps of different sizes.",
    position: "`n`, the size of a heap. Several heaps are a sum.",
    example: "1000",
    law: "None is known, so the nimbers are computed from the rules.",
    proof: "Whether the nimbers ever become periodic is an open question.",
    rule_file: include_str!("grundy.py"),
    open: |_| expert(Splitting),
    ..Entry::USUAL
};

struct Splitting;

impl Theory for Splitting {
    type Part = BigUint;

    fn read(&self, raw: &Position) -> Checked<BigUint> {
        natural(raw)
    }

    fn value(&mut self, _: &BigUint, _: &Budget) -> Result<Value> {
        Ok(Value::Unknown)
    }

    fn moves_to(&mut self, _: &BigUint, _: &BigUint, _: &mut Found) -> Result<Coverage> {
        Ok(Coverage::Partial)
    }

    fn describe(&self, from: &BigUint, to: &[BigUint]) -> String {
        words::split(from, to)
    }

    fn explain(&mut self, _: &BigUint, _: &Budget) -> Result<String> {
        Ok("from its rules".into())
    }
}
