//! A module played as a game by the interpreter.
use crate::{Module, trouble::fault};
use grundy_core::{Budget, Position, Result, Rules};
use std::{ops::ControlFlow, sync::Arc};

/// Not `Send`: each thread makes its own from the shared module.
pub struct Interpreted {
    module: Arc<Module>,
    raw: bool,
    budget: Budget,
    _local: std::marker::PhantomData<std::rc::Rc<()>>,
}

impl Interpreted {
    pub fn new(module: Arc<Module>, raw: bool, budget: Budget) -> Self {
        Self { module, raw, budget, _local: std::marker::PhantomData }
    }
    pub fn module(&self) -> &Arc<Module> {
        &self.module
    }
    pub fn is_raw(&self) -> bool {
        self.raw
    }
    pub fn budget(&self) -> &Budget {
        &self.budget
    }
}

impl Rules for Interpreted {
    fn options(
        &mut self,
        _: &Position,
        _: &mut dyn FnMut(&[Position]) -> ControlFlow<()>,
    ) -> Result<()> {
        Err(fault!("the interpreter is not built yet").into())
    }
}
