//! A law of digits in a system of its own, as the claim that a position is lost.

use grundy_automata::{Claim, Linear, Numeration, Var};
use itertools::Itertools;

use super::{Result, Scope, construct, is, some_value};
use crate::Numeral;
use crate::law::numeral::Pattern;

pub(super) fn system_of(numeral: &Numeral) -> Option<Numeration> {
    Numeration::recurrence(numeral.places.first(), numeral.places.factors())
}

impl Scope<'_> {
    /// It has no new free variable.
    pub(super) fn is_lost(&self, numeral: &Numeral, arguments: &[Linear]) -> Result<Claim> {
        if system_of(numeral).as_ref() != Some(self.reader.decider.numeration()) {
            return Err(construct("a numeration system of its own"));
        }
        let (mark, offset) = (self.reader.mark(), Linear::constant(numeral.offset));
        let heaps = arguments.iter().map(|argument| argument.plus(&offset)).collect_vec();
        let (heaps, are_heaps) = self.reader.bind(&heaps);
        let is_lost = match numeral.pattern {
            Pattern::Shifts => are_heaps.and(self.are_shifts(&heaps)?),
            Pattern::Least { heap, limit, times: [p, q], plus, needs_limit } => {
                let (size, limit) = (arguments[heap].plus(&offset), &arguments[limit]);
                let reach = limit.times(&p.into()).plus(&Linear::constant(plus));
                let is_short = some_value(&self.lowbit(&size)?, |least| {
                    Claim::less(&reach, &least.times(&q.into()))
                });
                let [is_positive, has_limit] =
                    [&size, limit].map(|value| Claim::less(&Linear::default(), value));
                let is_zero = Claim::equal(&size, &Linear::default());
                let may_lose = if needs_limit { has_limit } else { Claim::Is(true) };
                may_lose.and(Claim::any([is_zero, is_positive.and(is_short)]))
            }
        };
        self.reader.settled("lost", is_lost.keeping(|var| var < mark))
    }

    fn are_shifts(&self, heaps: &[Var]) -> Result<Claim> {
        let (decider, count) = (&self.reader.decider, heaps.len());
        // The state is the digit that the first track owes.
        let step = |track, owed: &Option<u8>, digit| match track {
            0 => owed.filter(|&owed| owed == digit),
            _ => owed.map(|_| digit),
        };
        let shift = decider.machine("shift", 2, Some(0), step, |&owed| owed == Some(0))?;
        let step = |_, zeros: &Option<usize>, digit| match digit {
            0 => zeros.map(|zeros| (zeros + 1) % count),
            _ => Some(0),
        };
        let ends_well = decider.machine("ending", 1, None, step, |&zeros| zeros == Some(0))?;
        let ascending = heaps.iter().copied().permutations(count).map(|order| {
            let links = order.windows(2).map(|pair| shift.of(pair));
            ends_well.of(&order[..1]).and(Claim::all(links))
        });
        Ok(Claim::any(ascending.chain([Claim::all(heaps.iter().map(|&heap| is(heap, 0)))])))
    }
}
