//! Counts and sums of a law's values over a box too large to fill.

use std::collections::BTreeMap;

use grundy_core::Budget;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use crate::expr::Expr;
use crate::{Form, Law, Point, ValueKind, prove};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Totals {
    pub count: BigUint,
    pub zeros: BigUint,
    pub nimbers: Option<NimberTotals>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NimberTotals {
    pub max: Option<BigUint>,
    pub sum: BigUint,
    /// `None` where the nimbers are too many.
    pub histogram: Option<Vec<(BigUint, BigUint)>>,
}

impl Law {
    /// Over the positions of the ranges where `valid` is not 0, if the law's form allows it.
    pub fn totals(
        &self,
        valid: &Expr,
        ranges: &[(BigUint, BigUint)],
        budget: &Budget,
    ) -> Option<Totals> {
        let by_laps = (*valid == Expr::Int(1) && self.exceptions.is_empty())
            .then(|| self.by_laps(ranges, budget));
        by_laps.flatten().or_else(|| prove::totals(self, valid, ranges, budget))
    }

    /// A period with no saltus, however long: each value of its table, times how often it comes.
    fn by_laps(&self, ranges: &[(BigUint, BigUint)], budget: &Budget) -> Option<Totals> {
        let (Form::Period(period), [(low, high)]) = (&self.form, ranges) else { return None };
        let cycle = period.only_cycle().filter(|cycle| cycle.saltus == [0])?;
        let (low, high) = (BigInt::from(low.clone()), BigInt::from(high.clone()));
        self.exact_value(&Point::of_ints(vec![low.clone()]))?;
        let (length, mut counts) =
            (BigInt::from(cycle.length), BTreeMap::<BigUint, BigUint>::new());
        for heap in cycle.low..cycle.low + cycle.extent() as i64 {
            budget.check().ok()?;
            let up_to = |end: BigInt| match end - heap {
                past if past < BigInt::ZERO => BigInt::ZERO,
                _ if heap < cycle.start() => 1.into(),
                past => past.div_floor(&length) + 1,
            };
            let times = (up_to(high.clone()) - up_to(&low - 1)).into_parts().1;
            if times != BigUint::ZERO {
                *counts.entry(period.value(&[heap])?.try_into().ok()?).or_default() += times;
            }
        }
        let (count, zeros) =
            (counts.values().sum(), counts.get(&BigUint::ZERO).cloned().unwrap_or_default());
        let (max, sum) = (
            counts.keys().next_back().cloned(),
            counts.iter().map(|(nimber, times)| nimber * times).sum(),
        );
        let nimbers = NimberTotals { max, sum, histogram: Some(counts.into_iter().collect()) };
        Some(Totals {
            count,
            zeros,
            nimbers: (self.about == ValueKind::Nimbers).then_some(nimbers),
        })
    }
}
