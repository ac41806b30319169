//! Games that need no rule file.
#![allow(unused)]

use std::ops::ControlFlow;

use crate::{Budget, Position, Result, Rules};

/// A game on heaps of counters.
pub struct Heaps {}

impl Heaps {
    /// An octal or hexadecimal code, such as `0.77`, `.77`, `4.7` or `0.3F`.
    pub fn code(text: &str, budget: Budget) -> Result<Self> {
        todo!()
    }

    /// A move takes one of these numbers of counters. Zero is refused.
    pub fn subtraction(takes: &[u64], budget: Budget) -> Result<Self> {
        todo!()
    }
}

/// A token moves along the edges of a directed graph.
pub struct Graph {}

impl Graph {
    /// A name that is a plain decimal integer is that int as a position; any other is a string.
    pub fn new<'a>(edges: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        todo!()
    }

    /// If so, play must be loopy.
    pub fn has_cycle(&self) -> bool {
        todo!()
    }
}

impl Rules for Heaps {
    fn options(
        &mut self,
        _: &Position,
        _: &mut dyn FnMut(&[Position]) -> ControlFlow<()>,
    ) -> Result<()> {
        todo!()
    }
}

impl Rules for Graph {
    fn options(
        &mut self,
        _: &Position,
        _: &mut dyn FnMut(&[Position]) -> ControlFlow<()>,
    ) -> Result<()> {
        todo!()
    }
}
