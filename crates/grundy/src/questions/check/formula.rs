//! What a formula claims at each position.

use std::collections::BTreeMap;

use grundy_core::Budget;

use super::Value;
use super::cells::position;
use super::expression::{Evaluated, Expression, mentions};
use crate::{Game, Options, Outcome, Position, Range, Result};

pub(super) struct Formula<'a> {
    text: &'a str,
    game: &'a Game,
    /// The constants that are further arguments.
    over: Vec<&'a str>,
    spreads: bool,
    options: &'a Options,
    budget: &'a Budget,
    /// One for each choice of those constants so far.
    expressions: BTreeMap<Vec<Position>, Expression>,
}

impl<'a> Formula<'a> {
    /// Fails now, before any table is made, if the text is no expression.
    pub(super) fn new(
        text: &'a str,
        game: &'a Game,
        (own, constants): (&[Range], &'a [Range]),
        options: &'a Options,
        budget: &'a Budget,
    ) -> Result<Self> {
        let over = constants.iter().filter_map(Range::constant).collect();
        let (spreads, expressions) = (game.signature().spreads(own), BTreeMap::new());
        let mut formula = Formula { text, game, over, spreads, options, budget, expressions };
        let first: Vec<_> = constants.iter().filter_map(|range| range.values().next()).collect();
        formula.expression(&first)?;
        Ok(formula)
    }

    pub(super) fn claim(&mut self, arguments: &[Position]) -> Result<Value> {
        self.budget.check().map_err(crate::Error::from_rules)?;
        let (own, choice) = arguments.split_at(arguments.len() - self.over.len());
        let typed = position(own, self.spreads);
        Ok(match self.expression(choice)?.value(&typed)? {
            Evaluated::Int(nimber) => Value::Nimber(nimber),
            Evaluated::Truth(true) => Value::Outcome(Outcome::FirstWins),
            Evaluated::Truth(false) => Value::Outcome(Outcome::SecondWins),
        })
    }

    pub(super) fn expression(&mut self, choice: &[Position]) -> Result<&mut Expression> {
        if !self.expressions.contains_key(choice) {
            let settings: Vec<_> = self.over.iter().copied().zip(choice.iter().cloned()).collect();
            let game = self.game.with_constants(&settings, self.options, self.budget)?;
            let names = game.constants().into_iter().filter(|name| mentions(self.text, name));
            let constants: Vec<_> =
                names.filter_map(|name| game.constant(&name).map(|value| (name, value))).collect();
            let expression = Expression::new(self.text, game.signature(), &constants, self.budget)?;
            self.expressions.insert(choice.to_vec(), expression);
        }
        Ok(self.expressions.get_mut(choice).expect("it was put there"))
    }
}
