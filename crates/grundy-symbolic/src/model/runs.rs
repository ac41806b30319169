//! Sums of any number of different parts, such as the coins of a run.

use grundy_model::model::{self, Part, Step};

use super::Reader;
use super::algebra::mentions;
use super::runner::{Run, Runner};
use super::value::Piece;

impl Reader<'_> {
    /// The run that a part stands for, unless it is only copies of one position. `sum` is the move
    /// that leaves it, whose place among the families is `family`.
    pub(super) fn run(
        &self,
        runner: &mut Runner,
        (sum, family): (&Piece, usize),
        part: &Piece,
        arity: usize,
    ) -> Run<Option<model::Run>> {
        let arguments = self.position(runner, &part.value)?;
        if !part.counters().any(|counter| arguments.iter().any(|a| mentions(a, counter.var))) {
            return Ok(None);
        }
        let both = Piece { steps: [sum.steps.clone(), part.steps.clone()].concat(), ..sum.clone() };
        let outer: Vec<Step> = self.family(sum, Vec::new(), arity).region.steps;
        let mut whole = self.family(&both, vec![Part::one(arguments)], arity);
        let steps = whole.region.steps.split_off(outer.len());
        Ok(Some(model::Run { family, steps, arguments: whole.parts.remove(0).arguments }))
    }
}
