//! What the branches taken so far say about values.

use std::collections::BTreeMap;

use super::{Builder, Condition, Inst, Interval, Value};

#[derive(Clone, Debug, Default)]
pub(super) struct Facts {
    pub(super) ranges: BTreeMap<Value, Interval>,
    /// Pairs whose first is the smaller.
    less: Vec<(Value, Value)>,
}

impl Facts {
    /// Keeps what also holds on another path.
    pub(super) fn keep_common(&mut self, other: &Facts) {
        self.ranges.retain(|value, range| {
            other.ranges.get(value).map(|theirs| *range = range.hull(*theirs)).is_some()
        });
        self.less.retain(|pair| other.less.contains(pair));
    }
}

impl Builder {
    pub(crate) fn range(&self, value: Value) -> Interval {
        self.facts.ranges.get(&value).copied().unwrap_or(self.ranges[value.index()])
    }

    pub(crate) fn known(&self, value: Value) -> Option<i64> {
        self.range(value).constant()
    }

    /// Notes that from here on the value lies in `range`.
    pub(crate) fn narrow(&mut self, value: Value, range: Interval) -> Value {
        let before = self.range(value);
        // Bounds that contradict each other mean that this code never runs.
        if let Some(both) = before.meet(range).filter(|&both| both != before) {
            self.facts.ranges.insert(value, both);
        }
        value
    }

    pub(crate) fn assume_less(&mut self, small: Value, large: Value) {
        self.facts.less.push((small, large));
    }

    pub(super) fn is_less(&self, a: Value, b: Value) -> bool {
        self.range(a).high < self.range(b).low || self.facts.less.contains(&(a, b))
    }

    pub(super) fn is_at_most(&self, a: Value, b: Value) -> bool {
        let follows_a_smaller = match self.function.insts[a.index()] {
            Inst::Binary(super::Binary::Add, x, one) => {
                self.known(one) == Some(1) && self.is_less(x, b)
            }
            _ => false,
        };
        a == b || self.range(a).high <= self.range(b).low || self.is_less(a, b) || follows_a_smaller
    }

    /// The result of a comparison, if the facts settle it.
    pub(super) fn decide(&self, condition: Condition, a: Value, b: Value) -> Option<bool> {
        let natural = self.range(a).is_natural() && self.range(b).is_natural();
        let (holds, fails) = match condition {
            Condition::Eq => (
                self.is_at_most(a, b) && self.is_at_most(b, a),
                self.is_less(a, b) || self.is_less(b, a),
            ),
            Condition::Ne => return self.decide(Condition::Eq, a, b).map(|equal| !equal),
            Condition::Lt => (self.is_less(a, b), self.is_at_most(b, a)),
            Condition::Le => (self.is_at_most(a, b), self.is_less(b, a)),
            Condition::Below if natural => return self.decide(Condition::Lt, a, b),
            Condition::BelowOrEq if natural => return self.decide(Condition::Le, a, b),
            _ => (false, false),
        };
        (holds || fails).then_some(holds)
    }

    /// Learns from `test` being `truth`, about those values that `may_learn` allows.
    pub(super) fn assume(
        &mut self,
        test: Value,
        truth: bool,
        may_learn: &dyn Fn(&Self, Value) -> bool,
    ) {
        let zero = self.constant(0);
        let (condition, a, b) = match self.function.insts[test.index()] {
            Inst::Compare(condition, a, b) => (condition, a, b),
            _ => (Condition::Ne, test, zero),
        };
        let stated = if truth { Some((condition, a, b)) } else { opposite(condition, a, b) };
        let Some((condition, a, b)) = stated else { return };
        let (x, y) = (self.range(a), self.range(b));
        let ordered = |gap: i64, floor: i64| {
            let below = Interval::new(floor, y.high.saturating_sub(gap));
            (below, Interval::new(x.low.max(floor).saturating_add(gap), i64::MAX))
        };
        let (for_a, for_b) = match condition {
            Condition::Eq => (y, x),
            Condition::Ne => (without(x, y), without(y, x)),
            Condition::Lt => ordered(1, i64::MIN),
            Condition::Le => ordered(0, i64::MIN),
            Condition::Below if y.is_natural() => ordered(1, 0),
            Condition::BelowOrEq if y.is_natural() => ordered(0, 0),
            _ => return,
        };
        for (value, range) in [(a, for_a), (b, for_b)] {
            if may_learn(self, value) {
                self.narrow(value, range);
            }
        }
        if matches!(condition, Condition::Lt | Condition::Below) {
            self.assume_less(a, b);
        }
    }
}

/// The comparison that holds exactly when this one does not.
pub(crate) fn opposite(
    condition: Condition,
    a: Value,
    b: Value,
) -> Option<(Condition, Value, Value)> {
    match condition {
        Condition::Eq => Some((Condition::Ne, a, b)),
        Condition::Ne => Some((Condition::Eq, a, b)),
        Condition::Lt => Some((Condition::Le, b, a)),
        Condition::Le => Some((Condition::Lt, b, a)),
        Condition::Below => Some((Condition::BelowOrEq, b, a)),
        Condition::BelowOrEq => Some((Condition::Below, b, a)),
        Condition::FloatEq | Condition::FloatLt | Condition::FloatLe => None,
    }
}

fn without(range: Interval, other: Interval) -> Interval {
    match other.constant() {
        Some(end) if end == range.low => Interval::new(end.saturating_add(1), range.high),
        Some(end) if end == range.high => Interval::new(range.low, end.saturating_sub(1)),
        _ => range,
    }
}
