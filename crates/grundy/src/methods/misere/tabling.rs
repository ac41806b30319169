//! A table of misère outcomes, where moves leave sums.

use grundy_core::{Domain, Position, Work};
use grundy_model::PartValue;

use super::{Study, Theory, Turns, explain};
use crate::methods::{Attempt, Context, Estimate, Method, TableQuery, Tabulated};
use crate::types::table::{Cell, ProvedCells, Slice};
use crate::{Error, Result};

const CELL_WORK: Work = Work(200);
const CELLS_PROBED: usize = 4;

pub(crate) struct MisereTable<'a> {
    query: TableQuery<'a>,
    domain: Domain,
    /// How many of the last cells have been reached.
    reached: u64,
    turns: Turns,
}

impl<'a> MisereTable<'a> {
    /// `None` if no move is seen to leave a sum, since filling the table is then as quick.
    pub(crate) fn new(query: TableQuery<'a>, context: &mut Context) -> Option<Self> {
        query.afford(&context.budget).ok()?;
        let index = Study::of(std::slice::from_ref(query.game), Theory::Either, context).ok()?;
        let domain = query.domain(&context.budget).ok()?;
        let splits = context.studies[index].has_sums(&domain).ok()?;
        splits.then(|| MisereTable { query, domain, reached: 0, turns: Turns::default() })
    }
}

impl<T: Tabulated> Method<T> for MisereTable<'_> {
    fn name(&self) -> String {
        "the misère quotient".into()
    }

    fn estimate(&mut self, _: &mut Context) -> Result<Estimate> {
        Ok(self.turns.estimate())
    }

    fn annotate(&self, _: &Context, error: Error) -> Error {
        self.turns.annotate(error)
    }

    fn advance(&mut self, context: &mut Context, allowance: Work) -> Result<Attempt<T>> {
        let (query, domain) = (self.query, &self.domain);
        self.turns.take(context, allowance, |context| {
            let index = Study::of(std::slice::from_ref(query.game), Theory::Either, context)?;
            let (study, budget) = (&mut context.studies[index], &context.budget);
            let cells = study.table(domain, &mut self.reached).and_then(|()| {
                let cell = |cell| {
                    let is_won = study.is_won(&domain.get(cell))?;
                    Ok(is_won.map_or(Cell::NotValid, |it| {
                        Cell::Worth(PartValue::Nimber(u8::from(it).into()))
                    }))
                };
                ProvedCells::fill(query.cells(), false, budget, cell)
            });
            let Some(cells) = cells.map_err(Error::from_rules)? else { return Ok(None) };
            explain(index, context);
            Ok(Some(T::of_slices(&query, vec![Slice::Proved(cells.into())])))
        })
    }
}

impl Study {
    /// Whether one of the last cells of its one game is a sum, or soon moves to one.
    pub(super) fn has_sums(&mut self, domain: &Domain) -> grundy_core::Result<bool> {
        for cell in (0..domain.count().unwrap_or(0)).rev().take(CELLS_PROBED) {
            match self.enter(0, &domain.get(cell))?.as_deref() {
                Some([only]) if !self.splits(only)? => {}
                None | Some([]) => {}
                _ => return Ok(true),
            }
        }
        Ok(false)
    }

    /// Works until [`Study::is_won`] knows the cells, of which the last `reached` are done.
    pub(super) fn table(&mut self, domain: &Domain, reached: &mut u64) -> grundy_core::Result<()> {
        let count = domain.count().unwrap_or(0);
        while *reached < count {
            self.is_won(&domain.get(count - 1 - *reached))?;
            *reached += 1;
            self.budget.spend(CELL_WORK)?;
        }
        self.prove()
    }

    /// `None` if the typed position is not valid.
    pub(super) fn is_won(&mut self, typed: &Position) -> grundy_core::Result<Option<bool>> {
        let Some(parts) = self.enter(0, typed)? else { return Ok(None) };
        self.reach(&parts)?;
        Ok(self.sum(&parts).map(|sum| !self.worths().is_p(sum)))
    }
}
