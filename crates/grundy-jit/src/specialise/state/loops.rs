//! Loops: which variables go round, and in what form.

use std::collections::BTreeMap;

use super::exits::Cause;
use super::hints::{Need, Site};
use super::merge::{Form, differences};
use super::value::{Env, Slot, Val};
use crate::ir::{Binary, Condition, Interval, Rounds, Value};
use crate::specialise::{Dead, Specialiser, Step};

/// A light loop of at most so many rounds ends soon enough without looking at the budget.
const MAX_UNPOLLED_ROUNDS: u64 = 1 << 28;

/// One of at most so many is priced at a typical number, and counts nothing as it runs.
const MAX_UNCOUNTED_ROUNDS: u64 = 16;
/// The typical number for a loop that keeps dividing an int.
const SHRINKING_ROUNDS: i64 = 8;

type Carried = BTreeMap<Slot, Option<Form>>;

impl Specialiser {
    /// Compiles a loop that only a jump leaves. `counters` gives the first values and the bounds of
    /// ints that go round besides the variables; `round` takes them and gives the next. `rounds`
    /// takes them too.
    pub(in crate::specialise) fn repeat(
        &mut self,
        counters: &[(Value, Interval)],
        rounds: impl FnOnce(&[Value]) -> Rounds,
        round: impl FnOnce(&mut Self, &[Value]) -> Step<Vec<Value>>,
    ) -> Step<()> {
        let site = self.fresh("loop");
        let mut carried = self.hints.carried.remove(&site).unwrap_or_default();
        for (&slot, form) in &mut carried {
            if form.is_none() && self.hints.needs(site, Need::Variable(slot)) {
                *form = Some(Form::NOTHING);
            }
        }
        self.widen_forms(&mut carried);
        let result = self.go_round(site, &mut carried, counters, rounds, round);
        self.hints.carried.insert(site, carried);
        result
    }

    fn go_round(
        &mut self,
        site: Site,
        carried: &mut Carried,
        counters: &[(Value, Interval)],
        rounds: impl FnOnce(&[Value]) -> Rounds,
        round: impl FnOnce(&mut Self, &[Value]) -> Step<Vec<Value>>,
    ) -> Step<()> {
        let initial = self.carry(carried, counters.iter().map(|counter| counter.0).collect())?;
        self.b.open_loop(initial);
        let counters: Vec<_> = counters.iter().map(|counter| self.b.param(counter.1)).collect();
        for (&slot, form) in carried.iter() {
            let value = match form {
                None => Some(Val::Dormant(site)),
                Some(form) => {
                    let registers: Vec<_> = (form.registers().into_iter())
                        .map(|(range, is_pointer)| (self.b.param(range), is_pointer))
                        .collect();
                    registers
                        .iter()
                        .filter(|register| register.1)
                        .for_each(|register| self.b.carry_pointer(register.0));
                    form.value(&mut registers.into_iter().map(|register| register.0))
                }
            };
            self.body.env.remove(&slot);
            self.body.env.extend(value.map(|value| (slot, value)));
        }
        let header = self.body.env.clone();
        let next = round(self, &counters).and_then(|next| {
            if self.widen_forms(carried) | self.find_changes(&header, carried) {
                self.hints.spoil_pass();
                return Err(Dead);
            }
            let next = self.carry(carried, next)?;
            let exit = self.exit(Cause::Alarm);
            let rounds = match rounds(&counters) {
                Rounds::Unknown if self.b.shrinks_to_its_end(&next) => {
                    Rounds::Few(SHRINKING_ROUNDS)
                }
                rounds => rounds,
            };
            self.b.poll_round(exit, rounds);
            Ok(next)
        });
        self.b.close_loop(next.ok());
        Err(Dead)
    }

    fn carry(&mut self, carried: &Carried, mut registers: Vec<Value>) -> Step<Vec<Value>> {
        for (slot, form) in carried.iter().filter_map(|(slot, form)| Some((*slot, form.as_ref()?)))
        {
            let value = self.wake_here(slot);
            self.put_in_registers(value, form, &mut registers)?;
        }
        Ok(registers)
    }

    /// Makes each form hold the variable's value here, and says whether any had to grow.
    fn widen_forms(&mut self, carried: &mut Carried) -> bool {
        let mut has_grown = false;
        for (slot, form) in
            carried.iter_mut().filter_map(|(slot, form)| Some((*slot, form.as_mut()?)))
        {
            let value = self.wake_here(slot);
            let wider = self.widened(form, value.as_ref());
            has_grown |= wider != *form;
            *form = wider;
        }
        has_grown
    }

    fn widened(&mut self, form: &Form, value: Option<&Val>) -> Form {
        let here = self.form_of(value);
        Form { ty: self.hints.widen(&form.ty, &here.ty), maybe: form.maybe || here.maybe }
    }

    /// Adds the variables that the round changed unexpectedly, and says whether there were any.
    fn find_changes(&mut self, header: &Env, carried: &mut Carried) -> bool {
        let slots: Vec<_> = differences(header, &self.body.env).collect();
        let mut has_changed = false;
        for slot in slots {
            let after = self.body.env.get(&slot).cloned();
            let (before, after) = (header.get(&slot), after.as_ref());
            if carried.contains_key(&slot) || (slot.is_draft() && before.is_none()) {
                continue;
            }
            has_changed = true;
            if slot.is_draft() {
                self.hints.require(slot.0, Need::Memory);
            } else if [before, after].iter().all(|value| value.is_some_and(Val::is_plain)) {
                let first = self.widened(&Form::NOTHING, before);
                carried.insert(slot, Some(self.widened(&first, after)));
            } else {
                carried.insert(slot, None);
            }
        }
        has_changed
    }

    /// Compiles `for k in range(start, stop, step)`, for a step whose sign is known.
    pub(in crate::specialise) fn count(
        &mut self,
        range: [Value; 3],
        body: &dyn Fn(&mut Self, Value) -> Step<()>,
    ) -> Step<()> {
        self.count_rounds(range, None, body)
    }

    /// The same, where the caller may know better than the bounds what the rounds are.
    pub(in crate::specialise) fn count_rounds(
        &mut self,
        [start, stop, step]: [Value; 3],
        known: Option<Rounds>,
        body: &dyn Fn(&mut Self, Value) -> Step<()>,
    ) -> Step<()> {
        let rises = self.b.range(step).is_natural();
        let goes_on = |s: &mut Self, k| {
            if rises {
                s.b.compare(Condition::Lt, k, stop)
            } else {
                s.b.compare(Condition::Lt, stop, k)
            }
        };
        self.block(|s, end| {
            let enters = goes_on(s, start);
            s.jump_if(enters, false, end)?;
            let (first, last) = (s.b.range(start), s.b.range(stop));
            let bounds = match rises {
                true => Interval::new(first.low, last.high.saturating_sub(1).max(first.low)),
                false => Interval::new(last.low.saturating_add(1).min(first.high), first.high),
            };
            let rounds = |counters: &[Value]| {
                known.unwrap_or(match bounds.high.abs_diff(bounds.low) {
                    span @ ..MAX_UNCOUNTED_ROUNDS => Rounds::Few(1 + span as i64 / 2),
                    ..=MAX_UNPOLLED_ROUNDS => Rounds::Counted { counter: counters[0], rises },
                    _ => Rounds::Unknown,
                })
            };
            s.repeat(&[(start, bounds)], rounds, |s, counters| {
                let k = counters[0];
                s.b.promise_end();
                if rises {
                    s.b.assume_less(k, stop)
                } else {
                    s.b.assume_less(stop, k)
                }
                body(s, k)?;
                let (next, fits, range) = s.b.checked(Binary::Add, k, step);
                s.jump_if(fits, false, end)?;
                s.b.narrow(next, range);
                let again = goes_on(s, next);
                s.jump_if(again, false, end)?;
                Ok(vec![next])
            })
        })
    }

    /// Compiles `for i in range(len)`.
    pub(in crate::specialise) fn count_to(
        &mut self,
        len: Value,
        body: &dyn Fn(&mut Self, Value) -> Step<()>,
    ) -> Step<()> {
        let [zero, one] = [0, 1].map(|value| self.b.constant(value));
        self.count([zero, len, one], body)
    }
}
