//! Reads rule files without running their loops.
//!
//! Not for outside use: the `grundy` crate is the public API.

use std::sync::Arc;

use grundy_core::{Budget, Position, Result};
use grundy_laws::far::{Checked, Doubts, FarRules, Guard, Moves, Values};
use grundy_laws::model::{Model, Obstacle};
use grundy_rules::Module;
use num_bigint::BigInt;

pub fn model(_: &Module, _raw: bool, _: &Budget) -> std::result::Result<Model, Obstacle> {
    Err(Obstacle { line: 0, construct: "no model".into() })
}

/// Knows no far moves, and so doubts every law.
pub struct Far;

impl Far {
    pub fn new(_: Arc<Module>, _raw: bool, _: Budget) -> Self {
        Self
    }

    pub fn of_model(_: Model, _: Budget) -> Self {
        Self
    }
}

impl FarRules for Far {
    fn sample_moves(&mut self, _: &Position, _: &mut fastrand::Rng, _: usize) -> Result<Moves> {
        Ok(Moves::default())
    }

    fn move_to(&mut self, _: &Position, _: &BigInt, _: &Values, _: usize) -> Result<Moves> {
        Ok(Moves::default())
    }

    fn doubts(&mut self, _: &Checked) -> Result<Doubts> {
        let guard = Guard { line: 1, text: "the rules".into(), witnesses: Vec::new() };
        Ok(Doubts { guards: vec![guard], fault: None })
    }

    fn constants(&self) -> Vec<BigInt> {
        Vec::new()
    }
}
