//! The law of a table that comes with no rules.

use std::io::Read;

use grundy_core::{Axis, Budget, Limit};
use grundy_laws::{GameOracle, Grid, Search, SearchSpec};
use grundy_model::far::{Checked, FarRules};
use grundy_model::model::Model;
use grundy_model::{Argument, ArgumentKind, Domain, Packing, Point, Span, ValueKind};

use super::{LawReport, SEARCH_SHARE, shortfall};
use crate::input::Document;
use crate::input::pasted::{self, Layout, Pasted};
use crate::methods::Context;
use crate::methods::laws::law_allowance;
use crate::{Error, ErrorKind, Law, Result};

const MAX_BYTES: u64 = 64 << 20;

/// It has no more values, and no rules to probe.
struct NoRules;

/// The value of every position in a box, in a table's order.
pub(super) struct Given {
    pub(super) domain: Domain,
    pub(super) asked: Checked,
    pub(super) values: Vec<u32>,
    /// The positions, if they hold a sequence.
    pub(super) points: Vec<Point<i64>>,
    /// Some values were given as `N` or `P`.
    pub(super) has_letters: bool,
}

pub(crate) fn in_values(
    name: &str,
    input: impl Read,
    layout: Option<Layout>,
    context: &mut Context,
) -> Result<LawReport> {
    let budget = &context.budget;
    let Pasted { grid, names, has_letters } =
        pasted::read(&Document::read(name, input, MAX_BYTES, budget)?, layout, budget)?;
    let domain = Domain {
        arguments: names.into_iter().map(|name| Argument::new(name, ArgumentKind::Int)).collect(),
        spans: grid.axes.iter().map(|axis| Span::from(axis.low)).collect(),
        constants: 0,
        packing: if grid.axes.len() == 1 { Packing::Lone } else { Packing::Tuple },
    };
    let ranges =
        grid.axes.iter().map(|axis| (axis.low, axis.low + (axis.len - 1) as i64)).collect();
    let asked = Checked { ranges, tuple: None };
    in_given(Given { domain, asked, values: grid.values, points: Vec::new(), has_letters }, context)
}

pub(super) fn in_given(given: Given, context: &mut Context) -> Result<LawReport> {
    let Given { domain, asked, mut values, points, has_letters } = given;
    let about = if has_letters || context.options.outcome_only {
        ValueKind::Outcomes
    } else {
        ValueKind::Nimbers
    };
    for value in
        values.iter_mut().filter(|value| about == ValueKind::Outcomes && **value != Grid::BLANK)
    {
        *value = (*value).min(1);
    }
    let axes =
        asked.ranges.iter().map(|&(low, high)| Axis { low, len: high.abs_diff(low) + 1 }).collect();
    let spec = SearchSpec {
        asked: Some(asked),
        ..SearchSpec::new(domain.clone(), about, law_allowance(&context.options))
    };
    let mut search = match domain.tuple() {
        None => Search::in_table(spec, Box::new(NoRules), Grid { axes, values }),
        Some(_) => {
            Search::in_list(spec, Box::new(NoRules), points.into_iter().zip(values).collect())
        }
    };
    let is_cut_short = context.with_share(SEARCH_SHARE, |context| {
        while !search.is_over() {
            match search.step(&context.budget) {
                Err(grundy_core::Error::Limit(Limit::Time)) => return Ok(true),
                stepped => stepped.map_err(Error::from_rules)?,
            }
        }
        Ok::<_, Error>(false)
    })?;
    let Context { options, budget, .. } = context;
    let report = match search.finding() {
        Some(_) if options.proved => {
            return Err(Error::new(ErrorKind::Reach, "a law of given values cannot be proved"));
        }
        Some(finding) => LawReport::of_law(Law::new(finding.clone().into(), None)),
        None => LawReport::of_facts(&search.facts(budget), &domain, about, None),
    };
    Ok(report.with_line(shortfall(search.finding(), Some(&search), None, is_cut_short)))
}

fn no_more<T>() -> grundy_core::Result<T> {
    Err(Limit::Reach("the end of the given values".into()).into())
}

impl GameOracle for NoRules {
    fn is_misere(&self) -> bool {
        false
    }

    fn grid(&mut self, _: &[Axis], _: ValueKind, _: &Budget) -> grundy_core::Result<Grid> {
        no_more()
    }

    fn raw_grid(&mut self, _: &[Axis], _: ValueKind, _: &Budget) -> grundy_core::Result<Grid> {
        no_more()
    }

    fn values(
        &mut self,
        _: &[Point<i64>],
        _: ValueKind,
        _: &Budget,
    ) -> grundy_core::Result<Vec<u32>> {
        no_more()
    }

    fn rules(&mut self, _: &[i64], _: &Budget) -> grundy_core::Result<Option<Box<dyn FarRules>>> {
        Ok(None)
    }

    fn model(&mut self, _: &Budget) -> std::result::Result<Model, String> {
        Err("values alone prove nothing past their end".into())
    }

    fn named_constants(&self) -> Vec<i64> {
        Vec::new()
    }
}
