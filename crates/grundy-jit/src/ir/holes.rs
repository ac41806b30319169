//! Values that are used before it is known how to make them, and what code since then depends on.

use std::collections::BTreeSet;

use super::{Binary, Block, Builder, Condition, Effect, End, Inst, Interval, Point, Value};

/// A place at which instructions can be added later, to give one value.
pub(crate) struct Hole {
    point: Point,
    after: Block,
    /// Values from this one on were made after it.
    size: usize,
}

/// How far the builder had got.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    size: usize,
    block: Block,
    blocks: usize,
}

/// A test of whether bit `count` of `word` is `is_set`.
#[derive(Clone, Copy)]
pub(crate) struct BitTest {
    word: Value,
    count: Value,
    pub(crate) is_set: bool,
}

impl Builder {
    pub(crate) fn open_hole(&mut self) -> (Hole, Value) {
        let (point, size) = (self.here(), self.size());
        self.current = self.block(self.current);
        (Hole { point, after: self.current, size }, self.param(Interval::FULL))
    }

    /// Runs `make` at the hole, and says whether it gave a value. The same loops must be open.
    pub(crate) fn fill_hole(
        &mut self,
        hole: &Hole,
        make: impl FnOnce(&mut Self) -> Option<Value>,
    ) -> bool {
        let here = self.here();
        self.resume(hole.point.clone());
        let made = make(self);
        made.into_iter().for_each(|value| self.end(End::Jump(hole.after, vec![value])));
        self.resume(here);
        made.is_some()
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark { size: self.size(), block: self.current, blocks: self.function.blocks.len() }
    }

    /// The older values that the code since the mark reads.
    pub(crate) fn inputs_since(&self, mark: Mark) -> BTreeSet<Value> {
        let blocks =
            self.function.blocks[mark.blocks..].iter().chain([self.function.block(mark.block)]);
        let operands = self.function.insts[mark.size..].iter().flat_map(Inst::operands);
        let all = operands.chain(blocks.flat_map(|block| block.end.operands()));
        all.filter(|value| value.index() < mark.size).collect()
    }

    /// Whether the code since the mark only computes, and so cannot raise.
    pub(crate) fn only_computes_since(&self, mark: Mark) -> bool {
        let computes = |inst: &Inst| {
            inst.is_constant() || matches!(inst, Inst::Binary(..) | Inst::Compare(..))
        };
        self.current == mark.block && self.function.insts[mark.size..].iter().all(computes)
    }

    /// At the hole: a number that, with the value `given`, settles all the `inputs`. With it comes
    /// its bound, which is at most `limit`.
    pub(crate) fn number_of_cases(
        &mut self,
        hole: &Hole,
        mut inputs: BTreeSet<Value>,
        given: Value,
        limit: u64,
    ) -> Option<(Value, u64)> {
        let cases = |value: &Value| {
            let Interval { low, high } = self.range(*value);
            if value.index() < hole.size { high.abs_diff(low).saturating_add(1) } else { u64::MAX }
        };
        loop {
            inputs.retain(|&value| value != given && !self.inst(value).is_constant());
            if inputs.iter().map(cases).fold(1, u64::saturating_mul) <= limit {
                break;
            }
            let widest =
                inputs.iter().copied().filter(|&value| self.is_pure(value)).max_by_key(cases)?;
            inputs.remove(&widest);
            inputs.extend(self.inst(widest).operands());
        }
        let (mut terms, mut count, mut least) = (Vec::new(), 1, 0_i64);
        for value in &inputs {
            terms.push((*value, count as i64));
            least = least.wrapping_add(self.range(*value).low.wrapping_mul(count as i64));
            count *= cases(value);
        }
        Some((self.linear(&terms, least.wrapping_neg()), count))
    }

    /// Whether the value follows from its operands alone.
    fn is_pure(&self, value: Value) -> bool {
        match self.inst(value) {
            Inst::Unary(..) | Inst::Binary(..) | Inst::Compare(..) | Inst::Select(..) => true,
            Inst::Call { effect, .. } => *effect == Effect::Pure,
            load @ Inst::Load(_) => {
                self.numbered.get(load).is_some_and(|fixed| fixed.contains(&value))
            }
            _ => false,
        }
    }

    /// What a test is, if it is of one bit.
    pub(crate) fn bit_test(&self, test: Value) -> Option<BitTest> {
        let is = |value: Value, constant| *self.inst(value) == Inst::Const(constant);
        let flipped = |test: BitTest, keeps: bool| BitTest { is_set: test.is_set == keeps, ..test };
        match *self.inst(test) {
            Inst::Compare(Condition::Lt, zero, bit) if is(zero, 0) => self.bit_test(bit),
            Inst::Compare(condition @ (Condition::Eq | Condition::Ne), bit, other)
                if is(other, 0) || is(other, 1) && self.range(bit).is_within(Interval::BIT) =>
            {
                Some(flipped(self.bit_test(bit)?, is(other, 0) == (condition == Condition::Ne)))
            }
            Inst::Binary(Binary::And, a, b) => {
                [(a, b), (b, a)].into_iter().find_map(|(shift, other)| {
                    let (word, count) = match *self.inst(shift) {
                        Inst::Binary(Binary::Sar, word, count) if is(other, 1) => (word, count),
                        Inst::Binary(Binary::Shl, one, count) if is(one, 1) => (other, count),
                        _ => return None,
                    };
                    Some(BitTest { word, count, is_set: true })
                })
            }
            _ => None,
        }
    }

    /// At the hole: the word whose bit `index` is the one that is tested, if there is such a word.
    pub(crate) fn tested_bits(
        &mut self,
        hole: &Hole,
        test: BitTest,
        index: Value,
    ) -> Option<Value> {
        let (word, first) =
            (self.again(hole, test.word)?, self.less_index(hole, test.count, index)?);
        self.range(first)
            .is_within(Interval::new(0, 63))
            .then(|| self.binary(Binary::Sar, word, first))
    }

    /// What a shift's count adds to the index.
    fn less_index(&mut self, hole: &Hole, count: Value, index: Value) -> Option<Value> {
        match *self.inst(count) {
            _ if count == index => Some(self.constant(0)),
            Inst::Binary(Binary::Add, a, b) => {
                [(a, b), (b, a)].into_iter().find_map(|(moving, fixed)| {
                    let (rest, fixed) =
                        (self.less_index(hole, moving, index)?, self.again(hole, fixed)?);
                    Some(self.binary(Binary::Add, rest, fixed))
                })
            }
            _ => None,
        }
    }

    /// Makes a later value at the hole too, if it is plain arithmetic on what was there.
    fn again(&mut self, hole: &Hole, value: Value) -> Option<Value> {
        use Binary::{Add, And, Mul, Or, Sar, Shl, Sub, Xor};
        match *self.inst(value) {
            _ if self.is_older_than(value, hole.size) => Some(value),
            Inst::Binary(op @ (Add | Sub | Mul | And | Or | Xor | Shl | Sar), a, b) => {
                let (a, b) = (self.again(hole, a)?, self.again(hole, b)?);
                Some(self.binary(op, a, b))
            }
            _ => None,
        }
    }
}
