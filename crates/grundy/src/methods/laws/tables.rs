//! A table's cells or totals, from a law that is in hand.

use std::sync::Arc;

use grundy_core::{Position as Inner, Work};
use grundy_laws::Finding;
use grundy_laws::moves::Effort;
use grundy_model::expr::Expr;
use grundy_model::{PartValue, ValueKind};

use super::search::Lack;
use super::trial::Ruling;
use super::values::{Term, Valuer};
use super::{Wanted, disclose};
use crate::methods::{Attempt, Context, Estimate, Method, TableQuery, Tabulated};
use crate::types::conjecture::{Grounds, Prediction, Trial};
use crate::types::table::{Cell, ProvedCells, Slice};
use crate::{Conjecture, Error, Law, Position, Result, Status, Summary, Table};

/// For a law's value of one cell, and for counting by automata.
const CELL: Work = Work(400);
const COUNTING_WORK: Work = Work::millions(10_000);

pub(crate) struct LawTable<'a> {
    query: TableQuery<'a>,
    wanted: &'a Wanted<'a>,
    about: ValueKind,
    /// The version of the cache that it has read.
    read: u64,
    /// What filling the cells from a proved law would take, if there is one.
    needs: Option<Work>,
    /// The law that a provisional answer rests on.
    unproved: Option<Arc<Finding>>,
}

impl<'a> LawTable<'a> {
    pub(crate) fn new(query: TableQuery<'a>, wanted: &'a Wanted<'a>, about: ValueKind) -> Self {
        LawTable { query, wanted, about, read: 0, needs: None, unproved: None }
    }

    fn expected(&self, context: &Context) -> Estimate {
        if self.read != context.laws.version {
            Estimate::Untried
        } else {
            self.needs.map_or(Estimate::Idle, Estimate::Work)
        }
    }

    /// The laws that speak of the whole box, the proved ones first.
    fn laws(&mut self, context: &Context) -> Vec<Arc<Finding>> {
        (self.read, self.needs) = (context.laws.version, None);
        let corners = self.query.corners().unwrap_or([Inner::None, Inner::None]);
        let covers =
            |finding: &&Arc<Finding>| corners.iter().all(|corner| finding.speaks_of(corner));
        context.laws.laws_of(self.query.game, self.about).filter(covers).cloned().collect()
    }

    fn by_cells<T: Tabulated>(
        &mut self,
        laws: &[Arc<Finding>],
        context: &mut Context,
        allowance: Work,
    ) -> Result<Attempt<T>> {
        let (query, work) = (self.query, CELL * self.query.cells());
        let law = laws
            .iter()
            .find(|law| law.proof().is_some())
            .filter(|_| query.afford(&context.budget).is_ok());
        let Some(law) = law else { return Ok(Attempt::NeedsMore(Work::ZERO)) };
        if work > allowance {
            self.needs = Some(work);
            return Ok(Attempt::NeedsMore(work));
        }
        let (domain, has_nimbers) =
            (query.domain(&context.budget)?, self.about == ValueKind::Nimbers);
        let cells = ProvedCells::fill(query.cells(), has_nimbers, &context.budget, |cell| {
            let typed = domain.get(cell);
            if context.engines.enter(query.game, &typed).map_err(Error::into_inner)?.is_none() {
                return Ok(Cell::NotValid);
            }
            let value = law
                .value(&typed, &[])
                .map(|value| PartValue::new(law.law.about, value.into_parts().1, ()));
            Ok(value.map_or(Cell::Unknown, Cell::Worth))
        });
        match cells.map_err(Error::from_rules).transpose() {
            None => Ok(Attempt::NeedsMore(Work::ZERO)),
            Some(cells) => {
                disclose([&**law], context);
                Attempt::of(
                    cells.map(|cells| T::of_slices(&query, vec![Slice::Proved(cells.into())])),
                )
            }
        }
    }

    fn count(&self, law: &Finding, context: &Context) -> Result<Option<Summary>> {
        let (game, budget) = (self.query.game, &context.budget);
        let ends = self.query.ranges.iter().map(|range| {
            let (low, high) = range.bounds()?;
            low.0.to_biguint().zip(high.0.to_biguint())
        });
        let ends = ends.collect::<Option<Vec<_>>>().filter(|ends| {
            law.domain.tuple().is_none() && law.domain.arguments.len() == ends.len()
        });
        let totals = budget.within(COUNTING_WORK, || {
            let valid = game.model(None, budget).map(|model| model.entry.valid).ok();
            law.law.totals(
                &valid.or(game.is_always_valid().then_some(Expr::Int(1)))?,
                &ends?,
                budget,
            )
        });
        budget.check().map_err(Error::from_rules)?;
        Ok(totals.map(|mut totals| {
            totals.nimbers.take_if(|_| self.about == ValueKind::Outcomes);
            Summary::of_law(
                totals,
                if law.proof().is_some() { Status::Proved } else { Status::Checked },
            )
        }))
    }

    /// Tests the laws at the last cell.
    fn test(&self, context: &mut Context) -> Result<Ruling> {
        let last = self.query.corners().map(|[_, last]| Position(last));
        // That cell may not be valid.
        let Some(Ok(term)) = last.map(|last| Term::new(self.query.game, &last, context)) else {
            return Ok(Ruling::Stands(Trial::default()));
        };
        let Context { laws: cache, engines, options, budget, .. } = context;
        let (about, options) = (self.about, &options.quiet());
        Valuer {
            cache,
            engines: engines.into(),
            options,
            budget,
            about,
            is_strict: false,
            effort: Effort::Glance,
        }
        .test(&[term], None)
    }
}

impl Method<Table> for LawTable<'_> {
    fn name(&self) -> String {
        "the laws in hand".into()
    }

    fn estimate(&mut self, context: &mut Context) -> Result<Estimate> {
        Ok(self.expected(context))
    }

    fn advance(&mut self, context: &mut Context, allowance: Work) -> Result<Attempt<Table>> {
        let laws = self.laws(context);
        self.wanted.lack.set(if laws.is_empty() { Lack::Everything } else { Lack::Little });
        self.by_cells(&laws, context, allowance)
    }
}

impl Method<Summary> for LawTable<'_> {
    fn name(&self) -> String {
        "the laws in hand".into()
    }

    fn estimate(&mut self, context: &mut Context) -> Result<Estimate> {
        Ok(self.expected(context))
    }

    fn advance(&mut self, context: &mut Context, allowance: Work) -> Result<Attempt<Summary>> {
        let laws = self.laws(context);
        self.wanted.lack.set(if laws.is_empty() { Lack::Everything } else { Lack::Little });
        for law in laws.iter().filter(|law| law.proof().is_some()) {
            if let Some(summary) = self.count(law, context)? {
                disclose([&**law], context);
                return Ok(Attempt::Answered(summary));
            }
        }
        let is_proved = laws.first().is_some_and(|law| law.proof().is_some());
        if is_proved || context.options.proved {
            return self.by_cells(&laws, context, allowance);
        }
        for law in laws {
            let Some(summary) = self.count(&law, context)? else { continue };
            return Ok(match self.test(context)? {
                Ruling::Refuted(law, at) => {
                    context.laws.refute(&law, &at);
                    Attempt::Withdrawn
                }
                Ruling::Stands(_) if context.options.unproved => {
                    self.unproved = Some(law);
                    Attempt::Provisional(Ok(summary))
                }
                Ruling::Stands(trial) => {
                    let conjecture = Conjecture::new(
                        Prediction::Summary(summary),
                        Grounds::Laws(vec![Law::new(law, None)], trial),
                    );
                    Attempt::Provisional(Err(Error::unsettled(conjecture)))
                }
            });
        }
        Ok(Attempt::Withdrawn)
    }

    fn conclude(&self, context: &mut Context, summary: Summary) -> Summary {
        disclose(self.unproved.as_deref().filter(|_| summary.status() == Status::Checked), context);
        summary
    }
}
