//! Which turn of a loop jumps out of it.

use grundy_model::arrays::{Choice, Name, Op, Term};

use super::carried::{Stand, Stands};
use super::facts::{linear_in, root, threshold};
use super::loops::{LOST, Loop, Turn};
use super::runner::{Heap, Run, Runner};
use super::value::Value;

impl Runner<'_> {
    /// The turn that jumps, or else the end, and whether there is such a turn.
    pub(super) fn first_jump(&mut self, jumps: &Term, turns: &Loop) -> Run<(Term, Term)> {
        let (name, low, high) = turns.counter().expect("only a counter's turns have an order");
        let mut end = (!turns.is_endless).then(|| self.greatest(low, high));
        let mut rest = Vec::new();
        for stays in (!jumps).conjuncts() {
            match threshold(&!stays, name) {
                Some(bound) => {
                    let bound = self.greatest(low, &bound);
                    end = Some(end.map_or(bound.clone(), |end| self.least(&end, &bound)));
                }
                None => rest.push(stays.clone()),
            }
        }
        let end = end.or_else(|| rest.iter().find_map(|stays| self.pigeonholes(stays, name)));
        let is_guessed = end.is_none();
        let end = end.unwrap_or_else(|| {
            let meets = |stays: &Term| match (!stays).op() {
                Op::IsZero => root(&(!stays).operands()[0], name),
                _ => None,
            };
            let lengths = Term::linear(self.lengths.iter().map(|&own| (1, Term::var(own))), 1);
            rest.iter().find_map(meets).map_or(lengths, |turn| self.greatest(&(turn + 1), low))
        });
        let (is_found, place) = self.find(name, [low, &end], &!Term::all(rest), false);
        let stop = match (place.op(), place.operands()) {
            (Op::Best, [_, own, ..]) if *own == end && is_found == place.less(&end) => place,
            _ => self.tidy(&is_found).choose(place, &end),
        };
        if is_guessed {
            self.raise_if(&!is_found)?;
        }
        let does_jump = match () {
            () if turns.is_endless => true.into(),
            () if jumps.is(0) => false.into(),
            () => stop.less(high),
        };
        Ok((self.small(stop)?, does_jump))
    }

    /// How many turns can pass a test that each finds its own int among some members.
    fn pigeonholes(&self, stays: &Term, turn: Name) -> Option<Term> {
        stays.parts().into_iter().find_map(|search| {
            let (Op::Best, [low, high, ..]) = (search.op(), search.operands()) else { return None };
            let is_own = |test: &Term| {
                *test.op() == Op::IsZero
                    && linear_in(&test.operands()[0], turn).is_some_and(|(factor, _)| factor != 0)
            };
            (search.is_closed()
                && *stays == search.less(high)
                && !low.mentions(turn)
                && !high.mentions(turn)
                && search.body(2).at(&Term::fresh().1).conjuncts().iter().any(is_own))
            .then(|| self.greatest(&(high - low), &0.into()))
        })
    }

    /// Takes the jumps of a loop whose order is not known. It must not matter which turn jumps.
    pub(super) fn leave_anyhow(
        &mut self,
        stands: &Stands,
        start: &Heap,
        trial: &Turn,
        turns: &Loop,
    ) -> Run<()> {
        let (Choice::Counter { name, low, high }, [first, others @ ..]) =
            (&turns.choice, &trial.exits[..])
        else {
            return Ok(());
        };
        let names: Vec<_> = stands.values().flat_map(Stand::unknowns).chain([*name]).collect();
        let is_fixed = |value: &Value| !names.iter().any(|&name| value.mentions(name));
        if !is_fixed(&first.value)
            || others.iter().any(|exit| exit.jump != first.jump || exit.value != first.value)
        {
            return self.refuse("a jump out of a loop whose order is not known");
        }
        let mut heap = first.heap.clone();
        for (cell, value) in &mut heap {
            let is_agreed = others.iter().all(|exit| exit.heap.get(cell) == Some(value));
            if !is_agreed || !is_fixed(value) || stands.contains_key(cell) && *value == start[cell]
            {
                *value = LOST;
            }
        }
        let does_jump = self.find(*name, [low, high], &trial.jumps, false).0;
        self.branch(&does_jump, &mut |this, holds| {
            if holds {
                this.heap = heap.clone();
                this.jump(first.jump, first.value.clone())?;
            }
            Ok(Value::None)
        })
        .map(drop)
    }
}
