//! Recursive and cached functions, which become machine functions of their own.

use std::collections::BTreeMap;

use super::iteration::Consumer;
use crate::ir::{Address, Builder, Callee, Condition, Effect, End, Exit, Import, Interval, Value};
use crate::runtime::{Kind, Routine, Word};
use crate::specialise::state::exits::Cause;
use crate::specialise::state::hints::{Column, Elements, Need, Site};
use crate::specialise::state::types::Ty;
use crate::specialise::state::value::{Closure, Generator, Place, Preset, Shared, Slot, Val};
use crate::specialise::{Body, Specialiser, Step};

const MAX_SIBLINGS: usize = 32;
pub(super) const ASSIGNS_OUTER: &str = "a recursive function that assigns this outer variable";

/// An argument, or a variable that the function can see. Those that are not static go as words.
type Inputs = Vec<(Option<Slot>, Val)>;

pub(crate) struct Sibling {
    closure: Shared<Closure>,
    statics: Vec<(Option<Slot>, Option<Val>)>,
    /// The guesses at its parameters, and last at its result.
    guesses: Vec<Elements>,
    site: Site,
    /// Where it leaves the outer variables that it assigns, each at its place among the parameters.
    outputs: Import,
    /// Names its results in the runtime, if they depend on one value alone.
    results: Option<usize>,
    /// Absent while it is being compiled.
    pub(crate) builder: Option<Builder>,
}

/// The caller's variables, as a sibling sees them.
pub(crate) struct Outer {
    site: Site,
    captured: Vec<Slot>,
    /// Those whose new values can be handed back.
    assignable: Vec<Slot>,
}

impl Specialiser {
    /// Notes that a variable is assigned, and says whether it may be.
    pub(super) fn note_assigned(&mut self, slot: Slot, is_outer: bool) -> bool {
        self.changes += usize::from(is_outer);
        let Some(outer) = self.body.outer.as_ref().filter(|_| is_outer) else { return true };
        if outer.assignable.contains(&slot) {
            self.hints.require(outer.site, Need::Variable(slot));
            return true;
        }
        // A variable that was unbound at the call was not handed over, and may be the caller's.
        !outer.captured.contains(&slot) && self.body.env.contains_key(&slot)
    }

    /// Gives the result, or for a generator the tuple of all that it yields.
    pub(super) fn call_outlined(&mut self, closure: &Shared<Closure>, args: Vec<Val>) -> Step<Val> {
        let inputs = self.inputs(closure, args)?;
        let statics: Vec<_> = inputs
            .iter()
            .map(|(slot, value)| (*slot, value.is_static().then(|| value.clone())))
            .collect();
        let found = self
            .siblings
            .iter()
            .position(|sibling| sibling.closure == *closure && sibling.statics == statics);
        let index = found.unwrap_or(self.siblings.len());
        let site = found.is_none().then(|| self.hints.site(Site::ROOT, closure.address()));
        if index == MAX_SIBLINGS {
            return self.unsupported("so many recursive functions");
        }
        let passed: Vec<_> =
            inputs.into_iter().map(|(_, value)| value).filter(|value| !value.is_static()).collect();
        let types: Vec<_> = passed.iter().map(|value| self.ty(value)).collect();
        let words = passed.into_iter().map(|value| self.word(value)).collect::<Step<Vec<_>>>()?;
        if let Some(site) = site {
            let sites: Vec<_> = (0..=words.len()).map(|at| self.hints.site(site, at)).collect();
            let guesses = sites.into_iter().map(|site| self.hints.elements_at(site)).collect();
            let Some(outputs) = self.machine.context().lasting.run(words.len()) else {
                return self.raise();
            };
            let is_of_one = statics.iter().all(|(slot, fixed)| slot.is_none() || fixed.is_some())
                && words.len() == 1;
            let results =
                (self.interns && is_of_one).then(|| self.machine.context().interning.new_results());
            self.siblings.push(Sibling {
                results,
                closure: closure.clone(),
                statics,
                guesses,
                site,
                outputs: self.machine.imports.name(outputs.address()),
                builder: None,
            });
        }
        let guesses = self.siblings[index].guesses.clone();
        types
            .iter()
            .zip(&guesses)
            .for_each(|(ty, &guess)| self.hints.note(guess, Column::Items, ty));
        if let Some(site) = site {
            self.compile_sibling(index, site);
        }
        if !types.iter().all(Ty::is_immediate) {
            self.b.retain_from(0);
        }
        let result = self.call_sibling(index, &words)?;
        for (slot, output, guess) in self.assigned_by(index) {
            let word = self.b.load(output, Interval::FULL);
            let value = self.unbox(word, &self.hints.guess(guess, Column::Items))?;
            if !self.note_assigned(slot, true) {
                return self.unsupported(ASSIGNS_OUTER);
            }
            self.set(slot, value);
        }
        let guess = self.hints.guess(guesses[words.len()], Column::Items);
        self.unbox(result, &guess)
    }

    /// Subtrees recur in many positions, so the result for each is worked out only once.
    fn call_sibling(&mut self, index: usize, words: &[Value]) -> Step<Value> {
        let call =
            |s: &mut Self| s.b.call(Callee::Sibling(index + 1), words, Effect::Any, Exit::PASS_ON);
        let Sibling { results: Some(results), ref closure, .. } = self.siblings[index] else {
            return Ok(call(self));
        };
        let [function, is_series] =
            [results as i64, closure.function.is_generator.into()].map(|int| self.b.constant(int));
        let known = self.routine(Routine::Recall, &[function, words[0]], Effect::Any);
        let is_new = self.b.compare_with(Condition::Eq, known, Word::NONE.bits());
        let work_out = |s: &mut Self| {
            let args = [function, words[0], call(s), is_series];
            Ok(Val::Int(s.routine(Routine::Keep, &args, Effect::Any)))
        };
        let result = self.choose(is_new, work_out, |_| Ok(Val::Int(known)))?;
        self.int(result)
    }

    /// The outer variables that a sibling assigns, where it leaves each, and the guess at that.
    fn assigned_by(&mut self, index: usize) -> Vec<(Slot, Address, Elements)> {
        let Sibling { statics, guesses, site, outputs, .. } = &self.siblings[index];
        let outputs = self.b.import(*outputs, 0);
        let passed = statics.iter().filter(|(_, fixed)| fixed.is_none()).zip(guesses).zip(0..);
        let each = passed.filter_map(|(((slot, _), &guess), at)| {
            Some(((*slot)?, Address::word(outputs, 8 * at), guess))
        });
        each.filter(|(slot, ..)| self.hints.needs(*site, Need::Variable(*slot))).collect()
    }

    fn inputs(&mut self, closure: &Shared<Closure>, args: Vec<Val>) -> Step<Inputs> {
        let mut seen = BTreeMap::new();
        let mut pending: Vec<_> =
            args.iter().cloned().chain([Val::Function(closure.clone())]).collect();
        let is_visible = |value: &Val| {
            value.is_plain()
                || matches!(
                    value,
                    Val::Function(_) | Val::Builtin(_) | Val::Module(_) | Val::Draft(_)
                )
        };
        // A top level's globals are variables too.
        seen.extend(
            self.body
                .env
                .iter()
                .filter(|(slot, value)| slot.0 == Site::ROOT && is_visible(value))
                .map(|(slot, value)| (*slot, value.clone())),
        );
        pending.extend(seen.values().cloned());
        while let Some(value) = pending.pop() {
            let is_self_contained = match &value {
                Val::Function(closure) => {
                    closure.defaults.iter().all(|preset| matches!(preset, Preset::Frozen(_)))
                }
                _ => !matches!(value, Val::Partial(_) | Val::Generator(_) | Val::TypeOf(_)),
            };
            if !is_self_contained {
                return self.unsupported(
                    "handing a generator or a closure like this to a recursive function",
                );
            }
            let Val::Function(closure) = value else { continue };
            for place in &closure.captures {
                if let &Place::Slot(slot) = place
                    && !seen.contains_key(&slot)
                    && self.body.env.contains_key(&slot)
                {
                    let value = self.get(slot)?;
                    seen.insert(slot, value.clone());
                    pending.push(value);
                }
            }
        }
        let captured = seen.into_iter().map(|(slot, value)| (Some(slot), value));
        Ok(args.into_iter().map(|arg| (None, arg)).chain(captured).collect())
    }

    fn compile_sibling(&mut self, index: usize, site: Site) {
        let Sibling { closure, statics, guesses, .. } = &self.siblings[index];
        let (closure, statics, guesses) = (closure.clone(), statics.clone(), guesses.clone());
        let is_plain = !closure.function.is_generator && closure.cache.is_none();
        let passed = statics
            .iter()
            .filter(|(_, fixed)| is_plain && fixed.is_none())
            .filter_map(|(slot, _)| *slot);
        let outer = Some(Outer {
            site,
            captured: statics.iter().filter_map(|(slot, _)| *slot).collect(),
            assignable: passed.collect(),
        });
        let body = Body { copies_left: self.body.copies_left, outer, ..Body::default() };
        let outer = (
            std::mem::replace(&mut self.b, Builder::new()),
            std::mem::replace(&mut self.body, body),
            self.site,
        );
        self.size_elsewhere += outer.0.size();
        self.site = site;
        let params: Vec<_> = guesses[1..].iter().map(|_| self.b.param(Interval::FULL)).collect();
        let compile = |s: &mut Self| {
            let exit = s.exit(Cause::Alarm);
            s.b.poll(exit);
            let (mut params, mut args) = (params.iter().zip(&guesses), Vec::new());
            for (slot, fixed) in statics {
                let value = match (fixed, &mut params) {
                    (Some(value), _) => value,
                    (None, params) => {
                        let Some((&word, &guess)) = params.next() else { return s.raise() };
                        s.unbox(word, &s.hints.guess(guess, Column::Items))?
                    }
                };
                match slot {
                    Some(slot) => s.set(slot, value),
                    None => args.push(value),
                }
            }
            let result = match closure.function.is_generator {
                true => {
                    let yields = s.gather(&|s, consumer| {
                        s.inline(&closure, args.clone(), Some(consumer), None).map(drop)
                    })?;
                    s.assemble(Kind::Tuple, yields.pieces.clone())?
                }
                false => s.inline(&closure, args, None, None)?,
            };
            let ty = s.ty(&result);
            s.hints.note(guesses[guesses.len() - 1], Column::Items, &ty);
            for (slot, output, guess) in s.assigned_by(index) {
                let value = s.get(slot)?;
                let (ty, word) = (s.ty(&value), s.word(value)?);
                s.hints.note(guess, Column::Items, &ty);
                s.b.store(output, word, None);
            }
            s.word(result)
        };
        if let Ok(result) = compile(self) {
            self.b.end(End::Return(result));
        }
        self.size_elsewhere += self.b.size();
        self.size_elsewhere -= outer.0.size();
        self.siblings[index].builder = Some(std::mem::replace(&mut self.b, outer.0));
        (self.body, self.site) = (outer.1, outer.2);
    }

    /// Runs a recursive generator to its end first, which comes to the same if nothing that it
    /// shares with the consumer is changed.
    pub(super) fn for_each_outlined(
        &mut self,
        generator: &Generator,
        consumer: Consumer,
    ) -> Step<()> {
        let site = self.fresh("recursive generator");
        let inputs = self.inputs(&generator.closure, generator.args.clone())?;
        // What encloses this call is part of the generator, so any change in the unit counts.
        self.outlined_generators.push(site);
        let yields = self.call_outlined(&generator.closure, generator.args.clone())?;
        if self.hints.needs(site, Need::Order) {
            for value in inputs
                .iter()
                .map(|(_, value)| value)
                .chain([&yields])
                .filter(|value| !value.is_static())
            {
                let word = self.word(value.clone())?;
                let is_immutable = self.routine(Routine::IsImmutable, &[word], Effect::Any);
                let holds =
                    self.b.compare_with(Condition::Eq, is_immutable, Word::bool(true).bits());
                self.guard(
                    holds,
                    Cause::Unsupported(
                        "a recursive generator that shares a list, set or dict".into(),
                    ),
                )?;
            }
        }
        self.for_each(yields, &|s, item| {
            consumer(s, item)?;
            let is_assigned = |(slot, value): &(Option<Slot>, Val)| {
                slot.is_some_and(|slot| s.body.env.get(&slot) != Some(value))
            };
            match inputs.iter().any(is_assigned) {
                true => s.unsupported("assigning a variable that a recursive generator reads"),
                false => Ok(()),
            }
        })
    }

    pub(super) fn call_cached(
        &mut self,
        closure: &Shared<Closure>,
        cache: Word,
        args: Vec<Val>,
    ) -> Step<Val> {
        if self.module.is_none() || closure.function.is_generator || cache == Word::NONE {
            return self.unsupported("a cache that is not a plain function of the top level");
        }
        let key = self.word(if let [only] = &args[..] {
            only.clone()
        } else {
            Val::tuple(args.clone())
        })?;
        let table = self.constant_word(cache);
        let site = self.fresh("cache");
        let results = self.hints.elements_at(site);
        let place = self.find(table, key);
        let is_known = self.b.at_least(place, 0);
        let result = self.choose(
            is_known,
            |s| Ok(Val::Int(s.value_word(table, place))),
            |s| {
                let result = s.call_outlined(closure, args)?;
                let (ty, word) = (s.ty(&result), s.word(result)?);
                s.hints.note(results, Column::Values, &ty);
                Ok(Val::Int(s.routine(Routine::Remember, &[table, key, word], Effect::Any)))
            },
        )?;
        let word = self.int(result)?;
        self.unbox(word, &self.hints.guess(results, Column::Values))
    }
}
