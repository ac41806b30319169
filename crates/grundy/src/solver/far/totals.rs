//! Summaries of boxes too large to fill, counted by a law.

use std::time::{Duration, Instant};

use grundy_laws::Finding;
use grundy_model::expr::Expr;
use grundy_model::{Packing, Point, ValueKind};
use num_bigint::{BigInt, BigUint};

use super::CONFIRMATION_PARTS;
use super::lawbook::Lawbook;
use super::terms::Valuer;
use super::trial::Ruling;
use crate::conjecture::{Prediction, Trial};
use crate::laws::{Hunt, guesses};
use crate::solver::Solver;
use crate::{Conjecture, Error, Game, Law, Position, Range, Result, Status, Summary};

/// From so many cells, a proved law is worth a moment's search.
const LARGE: u64 = 1 << 29;
const MOMENT: Duration = Duration::from_millis(1200);
/// From so many, filling is out of reach, and a checked law gives a conjecture.
const HOPELESS: u64 = 1 << 38;

impl Solver {
    pub(in crate::solver) fn summary_by_law(
        &mut self,
        game: &Game,
        ranges: &[Range],
    ) -> Result<Option<Summary>> {
        let ends = |range: &Range| {
            let (low, high) = range.bounds().filter(|_| range.constant().is_none())?;
            low.0.to_biguint().zip(high.0.to_biguint())
        };
        let Some(ends) = ranges.iter().map(ends).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let cells: BigUint = ends.iter().map(|(low, high)| high - low + 1_u8).product();
        let bulk: BigUint = ends.iter().map(|(_, high)| high + 1_u8).product();
        let options = self.present_options();
        if cells.clone().max(&bulk >> 6) < LARGE.into()
            || options.plain
            || options.checkpoint.is_some()
            || game.is_loopy()
        {
            return Ok(None);
        }
        let is_hopeless = bulk >= HOPELESS.into();
        let time = if is_hopeless {
            options.time.map(|time| time / 2)
        } else {
            Some(MOMENT.min(self.patience() / 4))
        };
        let hunt = Hunt::new(&options.quiet(), time, CONFIRMATION_PARTS);
        let about = if options.outcome_only || game.is_misere() {
            ValueKind::Outcomes
        } else {
            ValueKind::Nimbers
        };
        let mut domains = guesses(game.signature());
        domains.retain(|domain| domain.tuple().is_none() && domain.arguments.len() == ends.len());
        domains.retain(|domain| {
            (domain.packing == Packing::Tuple) == game.signature().spreads(ranges)
        });
        let mut lead = hunt.lead(game, about, domains, None);
        while !lead.is_over() && Instant::now() < hunt.deadline {
            lead.round()?;
        }
        let is_trusted = |finding: &Finding| {
            finding.proof().is_some() || is_hopeless && finding.goes_further() && !options.proved
        };
        let Some(finding) = lead.finding.filter(is_trusted) else { return Ok(None) };
        let is_inside = ends
            .iter()
            .zip(&finding.domain.spans)
            .all(|((low, _), span)| *low >= span.low.unsigned_abs().into());
        let valid = game.model(None, &self.budget).map(|model| model.entry.valid).ok();
        let valid = valid.or(game.is_always_valid().then_some(Expr::Int(1))).filter(|_| is_inside);
        let Some(totals) = valid.and_then(|valid| finding.law.totals(&valid, &ends, &self.budget))
        else {
            return Ok(None);
        };
        if finding.proof().is_some() {
            self.tell_method(&finding);
            return Ok(Some(Summary::of_law(totals, Status::Proved)));
        }
        let corner = Point::of_ints(ends.into_iter().map(|(_, high)| BigInt::from(high)).collect());
        let trial = match self.terms(&[(game, Position(finding.domain.position(&corner)))], true) {
            Ok(terms) => {
                let mut book = Lawbook::default();
                book.given.push((game.clone(), finding.clone()));
                match Valuer::new(&book, about, &self.present_options()).test(&terms, None)? {
                    Ruling::Stands(trial) => trial,
                    Ruling::Refuted(..) => return Ok(None),
                }
            }
            // The last cell is not valid.
            Err(_) => Trial::default(),
        };
        let (summary, laws) =
            (Summary::of_law(totals, Status::Checked), vec![Law::new(finding, None)]);
        if options.unproved {
            self.warn_of(&laws);
            return Ok(Some(summary));
        }
        Err(Error::unsettled(Conjecture::new(Prediction::Summary(summary), laws, trial)))
    }
}
