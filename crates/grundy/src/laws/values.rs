//! The law of a table that comes with no rules.

use std::io::Read;
use std::time::Duration;

use grundy_core::{Axis, Budget, Limit};
use grundy_laws::{GameOracle, Grid, Readable, Search};
use grundy_model::far::Checked;
use grundy_model::model::Model;
use grundy_model::{Argument, ArgumentKind, Domain, Packing, Point, Span, ValueKind};

use super::{Hunt, Law, LawReport};
use crate::input::Document;
use crate::input::pasted::{self, Layout, Pasted};
use crate::monitor::WatchedBudget;
use crate::{Error, ErrorKind, Options, Result};

const MAX_BYTES: u64 = 64 << 20;

/// It has no more values, and no rules to probe.
struct NoRules {
    options: Options,
    budgets: Vec<WatchedBudget>,
}

pub(crate) fn in_values(
    name: &str,
    input: impl Read,
    layout: Option<Layout>,
    options: &Options,
    budget: &Budget,
) -> Result<LawReport> {
    let Pasted { mut grid, names, has_letters } =
        pasted::read(&Document::read(name, input, MAX_BYTES, budget)?, layout, budget)?;
    let about =
        if has_letters || options.outcome_only { ValueKind::Outcomes } else { ValueKind::Nimbers };
    for value in grid
        .values
        .iter_mut()
        .filter(|value| about == ValueKind::Outcomes && **value != Grid::BLANK)
    {
        *value = (*value).min(1);
    }
    let domain = Domain {
        arguments: names
            .into_iter()
            .map(|name| Argument { name, kind: ArgumentKind::Int })
            .collect(),
        spans: grid.axes.iter().map(|axis| Span::from(axis.low)).collect(),
        constants: 0,
        packing: if grid.axes.len() == 1 { Packing::Lone } else { Packing::Tuple },
        is_set: false,
    };
    let ranges =
        grid.axes.iter().map(|axis| (axis.low, axis.low + (axis.len - 1) as i64)).collect();
    let brief = Hunt::new(options, options.time, 1).brief(
        domain.clone(),
        about,
        Some(Checked { ranges, tuple: None }),
    );
    let mut search = Search::in_table(
        brief,
        Box::new(NoRules { options: options.clone(), budgets: Vec::new() }),
        grid,
    );
    while !search.is_over() {
        match search.round().map_err(Error::from_rules)? {
            Some(_) if options.proved => {
                return Err(Error::new(ErrorKind::Reach, "a law of given values cannot be proved"));
            }
            Some(finding) => return Ok(LawReport::of_law(Law::new(finding, None))),
            None => {}
        }
    }
    Ok(LawReport::of_facts(&search.facts(), &domain, about, None))
}

fn no_more<T>() -> grundy_core::Result<T> {
    Err(Limit::Reach("the end of the given values".into()).into())
}

impl GameOracle for NoRules {
    fn is_misere(&self) -> bool {
        false
    }

    fn budget(&mut self, patience: Duration) -> Budget {
        self.budgets.truncate(super::subject::BUDGETS_WATCHED);
        self.budgets.insert(0, self.options.budget(Some(patience)));
        Budget::clone(&self.budgets[0])
    }

    fn grid(&mut self, _: &[Axis], _: ValueKind, _: Duration) -> grundy_core::Result<Grid> {
        no_more()
    }

    fn raw_grid(&mut self, _: &[Axis], _: ValueKind, _: Duration) -> grundy_core::Result<Grid> {
        no_more()
    }

    fn values(
        &mut self,
        _: &[Point<i64>],
        _: ValueKind,
        _: Duration,
    ) -> grundy_core::Result<Vec<u32>> {
        no_more()
    }

    fn rules(&mut self, _: &[i64], _: &Budget) -> grundy_core::Result<Option<Readable>> {
        Ok(None)
    }

    fn model(&mut self, _: &Budget) -> std::result::Result<Model, String> {
        Err("values alone prove nothing past their end".into())
    }

    fn named_constants(&self) -> Vec<i64> {
        Vec::new()
    }
}
