//! A game's misère quotient.

pub(crate) mod saved;
mod source;
mod text;

use std::collections::HashMap;
use std::sync::Arc;

use grundy_misere::{Addition, Cycle, Element, Presentation};
use num_traits::ToPrimitive;

use crate::{Outcome, Position, Status};

/// What stands for nimbers in misère play. Each position has an *image* in a commutative monoid, a
/// sum's image is the product of its parts', and the player to move loses where that lies in the
/// *P portion*. Elements go by names such as `ab^2`. `Display` writes all of it.
///
/// ```
/// use grundy::{Game, Options, Outcome};
///
/// let kayles = Game::named("0.77").build()?.quotient(&[], &Options::new())?;
/// assert_eq!((kayles.order(), kayles.period()), (40, Some(12)));
/// assert_eq!(kayles.outcome(&[4.into(), 1.into()]), Some(Outcome::FirstWins));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Quotient(pub(crate) Arc<Facts>);

#[derive(Debug)]
pub(crate) struct Facts {
    pub(crate) game: String,
    pub(crate) monoid: grundy_misere::Quotient,
    pub(crate) presentation: Presentation,
    /// The positions that its atoms are, as the rules hold them.
    pub(crate) parts: Vec<Position>,
    /// The atoms at which the order rose, with the new order.
    pub(crate) growth: Vec<(u32, usize)>,
    /// Of the valid positions, as they are typed, in order and by position.
    pub(crate) images: Vec<(Position, Element)>,
    pub(crate) by_position: HashMap<Position, Element>,
    pub(crate) cycle: Option<Cycle>,
    /// The theorem by which the cycle lasts for ever.
    pub(crate) theorem: Option<&'static str>,
    pub(crate) status: Status,
    /// The part at which a limit was met.
    pub(crate) obstacle: Option<Position>,
}

impl Quotient {
    /// How many elements it has.
    pub fn order(&self) -> usize {
        self.0.monoid.order()
    }

    /// [`Status::Proved`] if it holds for all that was asked. [`Status::Checked`] if it holds for
    /// the heaps so far, and their period is a conjecture. [`Status::Partial`] if a limit was met.
    pub fn status(&self) -> Status {
        self.0.status
    }

    /// After how many heaps the images repeat.
    pub fn period(&self) -> Option<u64> {
        self.0.cycle.map(|cycle| cycle.length as u64)
    }

    /// The least heap from which they do.
    pub fn preperiod(&self) -> Option<u64> {
        self.0.cycle.map(|cycle| cycle.start as u64)
    }

    /// The elements of which all others are products: `a`, `b` and so on.
    pub fn generators(&self) -> &[String] {
        &self.0.presentation.generators
    }

    /// Equal products. Rewriting each first one as its second takes any product to its name.
    pub fn relations(&self) -> &[(String, String)] {
        &self.0.presentation.relations
    }

    /// The images of the sums that the player to move loses.
    pub fn p_portion(&self) -> Vec<&str> {
        let lost = (0..self.order() as Element).filter(|&element| self.0.monoid.is_p(element));
        lost.map(|element| self.name(element)).collect()
    }

    /// Each valid position that it covers, with its image. A proved period ends them after one lap.
    pub fn images(&self) -> impl Iterator<Item = (&Position, &str)> {
        self.0.images.iter().map(|(position, image)| (position, self.name(*image)))
    }

    /// Each part at which the order rose, with the new order.
    pub fn growth(&self) -> impl Iterator<Item = (&Position, usize)> {
        self.0.growth.iter().map(|&(atom, order)| (&self.0.parts[atom as usize], order))
    }

    /// The image of a sum. `None` unless each part is among [`Quotient::images`], or is a heap that
    /// a proved period reaches.
    pub fn image(&self, sum: &[Position]) -> Option<&str> {
        self.element(sum).map(|element| self.name(element))
    }

    /// Who wins a sum in misère play. `None` as for [`Quotient::image`].
    pub fn outcome(&self, sum: &[Position]) -> Option<Outcome> {
        let is_lost = self.0.monoid.is_p(self.element(sum)?);
        Some(if is_lost { Outcome::SecondWins } else { Outcome::FirstWins })
    }

    fn name(&self, element: Element) -> &str {
        &self.0.presentation.names[element as usize]
    }

    fn proved_cycle(&self) -> Option<Cycle> {
        self.0.theorem.and(self.0.cycle)
    }

    fn element(&self, sum: &[Position]) -> Option<Element> {
        let Facts { by_position, monoid, .. } = &*self.0;
        let image = |part: &Position| {
            by_position.get(part).or_else(|| {
                let Cycle { start, length } = self.proved_cycle()?;
                let offset = (part.0.to_big()? - start).to_biguint()? % length;
                by_position.get(&Position::from(start as u64 + offset.to_u64()?))
            })
        };
        sum.iter().try_fold(0, |sum, part| Some(monoid.times(sum, *image(part)?)))
    }
}
