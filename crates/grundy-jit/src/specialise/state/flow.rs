//! Variables, branches and jumps forward.

use super::exits::Cause;

use super::value::{Env, Slot, Val};
use crate::ir::{Point, Value};
use crate::specialise::{Dead, Specialiser, Step};

/// The end of a block, where its paths meet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Label(usize);

/// The end of a block that has a value, and where the value waits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outlet(pub(crate) Label, Slot);

/// A path that has been set aside.
pub(crate) struct Edge {
    pub(super) point: Point,
    pub(super) env: Env,
}

impl Specialiser {
    pub(in crate::specialise) fn get(&mut self, slot: Slot) -> Step<Val> {
        match self.wake_here(slot) {
            None => self.raise(),
            Some(Val::Maybe(is_bound, value)) => {
                self.guard(is_bound, Cause::Failed)?;
                Ok(Val::clone(&value))
            }
            Some(value) => Ok(value),
        }
    }

    pub(in crate::specialise) fn set(&mut self, slot: Slot, value: Val) {
        self.body.env.insert(slot, value);
    }

    /// A hidden variable that holds an int.
    pub(in crate::specialise) fn register(&mut self, what: &'static str, initial: Value) -> Slot {
        let slot = Slot(self.fresh(what), 0);
        self.set(slot, Val::Int(initial));
        slot
    }

    pub(in crate::specialise) fn read(&mut self, register: Slot) -> Step<Value> {
        let value = self.get(register)?;
        self.int(value)
    }

    pub(in crate::specialise) fn release(&mut self, register: Slot) -> Step<Value> {
        let value = self.read(register)?;
        self.body.env.remove(&register);
        Ok(value)
    }

    pub(super) fn leave(&mut self) -> Edge {
        Edge { point: self.b.here(), env: std::mem::take(&mut self.body.env) }
    }

    pub(super) fn enter(&mut self, edge: Edge) {
        self.b.resume(edge.point);
        self.body.env = edge.env;
    }

    /// Compiles code that may jump to its own end, and goes on from there.
    pub(in crate::specialise) fn block(
        &mut self,
        inside: impl FnOnce(&mut Self, Label) -> Step<()>,
    ) -> Step<()> {
        let site = self.fresh("block");
        let end = Label(self.body.labels.len());
        self.body.labels.push(Vec::new());
        let result = inside(self, end);
        if self.body.labels[end.0].is_empty() {
            self.body.labels.pop();
            return result;
        } else if result.is_ok() {
            let Err(Dead) = self.jump::<std::convert::Infallible>(end);
        }
        let edges = self.body.labels.pop().unwrap_or_default();
        self.merge(site, edges)
    }

    pub(in crate::specialise) fn jump<T>(&mut self, label: Label) -> Step<T> {
        let edge = self.leave();
        self.body.labels[label.0].push(edge);
        Err(Dead)
    }

    /// Jumps if `test`, which is one or zero, is `sense`.
    pub(in crate::specialise) fn jump_if(
        &mut self,
        test: Value,
        sense: bool,
        label: Label,
    ) -> Step<()> {
        if let Some(known) = self.b.known(test) {
            return if (known != 0) == sense { self.jump(label) } else { Ok(()) };
        }
        let [then, otherwise] = self.b.branch(test);
        let (away, on) = if sense { (then, otherwise) } else { (otherwise, then) };
        self.body.labels[label.0].push(Edge { point: away, env: self.body.env.clone() });
        self.b.resume(on);
        Ok(())
    }

    pub(in crate::specialise) fn when(
        &mut self,
        test: Value,
        then: impl FnOnce(&mut Self) -> Step<()>,
    ) -> Step<()> {
        self.block(|s, end| {
            s.jump_if(test, false, end)?;
            then(s)
        })
    }

    /// A block that ends with a value, or gives one earlier.
    pub(in crate::specialise) fn valued(
        &mut self,
        inside: impl FnOnce(&mut Self, Outlet) -> Step<Val>,
    ) -> Step<Val> {
        let slot = Slot::result(self.fresh("value"));
        self.block(|s, end| {
            let value = inside(s, Outlet(end, slot))?;
            s.set(slot, value);
            Ok(())
        })?;
        let value = self.get(slot)?;
        self.body.env.remove(&slot);
        Ok(value)
    }

    pub(in crate::specialise) fn give<T>(
        &mut self,
        Outlet(end, slot): Outlet,
        value: Val,
    ) -> Step<T> {
        self.set(slot, value);
        self.jump(end)
    }

    /// Gives the value if `test` is `sense`.
    pub(in crate::specialise) fn give_if(
        &mut self,
        test: Value,
        sense: bool,
        outlet: Outlet,
        value: Val,
    ) -> Step<()> {
        self.set(outlet.1, value);
        self.jump_if(test, sense, outlet.0)?;
        self.body.env.remove(&outlet.1);
        Ok(())
    }

    pub(in crate::specialise) fn choose(
        &mut self,
        test: Value,
        then: impl FnOnce(&mut Self) -> Step<Val>,
        otherwise: impl FnOnce(&mut Self) -> Step<Val>,
    ) -> Step<Val> {
        self.valued(|s, outlet| {
            s.when(test, |s| {
                let value = then(s)?;
                s.give(outlet, value)
            })?;
            otherwise(s)
        })
    }
}
