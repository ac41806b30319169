//! A table's counts and totals, and how often each nimber occurs.

use std::io::{Result, Write};

use grundy::{Conjecture, Integer, Nimber, Range, Summary};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::conjecture::Prediction;
use crate::json::{self, Extent, Number};

/// The length of the histogram's longest bar.
const BAR: f64 = 40.0;

struct Figure {
    key: &'static str,
    label: &'static str,
    value: Option<Integer>,
}

fn figures(summary: &Summary) -> Vec<Figure> {
    let figure = |key, label, value| Figure { key, label, value };
    let mut figures = vec![
        figure("count", "positions", Some(summary.count())),
        figure("zeros", "P-positions", Some(summary.zeros())),
    ];
    if summary.draws() != Integer::default() {
        figures.push(figure("draws", "draws", Some(summary.draws())));
    }
    if let Some(sum) = summary.sum() {
        figures.push(figure("max", "largest nimber", summary.max().map(Integer::from)));
        figures.push(figure("sum", "sum of nimbers", Some(sum)));
    }
    figures
}

fn pairs(summary: &Summary) -> Vec<(Nimber, Integer)> {
    summary.histogram().unwrap_or_default()
}

/// The fields of a summary in JSON.
#[derive(Clone, Copy)]
struct Totals<'a> {
    summary: &'a Summary,
    histogram: bool,
    /// If not, each is null.
    are_settled: bool,
}

impl Serialize for Totals<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let known = self.are_settled.then_some(self.summary);
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("status", &known.map(|summary| summary.status().to_string()))?;
        for Figure { key, value, .. } in figures(self.summary) {
            map.serialize_entry(key, &known.and(value).map(Number::from))?;
        }
        if self.histogram {
            let exact = |(nimber, count)| (Number::from(nimber), Number::from(count));
            let list = |summary| pairs(summary).into_iter().map(exact).collect::<Vec<_>>();
            map.serialize_entry("histogram", &known.map(list))?;
        }
        map.end()
    }
}

/// A `conjecture` is what the summary comes from.
pub fn write_json(
    out: &mut impl Write,
    summary: &Summary,
    conjecture: Option<&Conjecture>,
    ranges: &[Range],
    histogram: bool,
) -> Result<()> {
    #[derive(Serialize)]
    struct Whole<'a> {
        ranges: Vec<Extent>,
        #[serde(flatten)]
        totals: Totals<'a>,
        #[serde(skip_serializing_if = "Option::is_none")]
        conjecture: Option<Prediction<Totals<'a>>>,
    }
    let totals = Totals { summary, histogram, are_settled: true };
    let whole = Whole {
        ranges: json::extents(ranges),
        totals: Totals { are_settled: conjecture.is_none(), ..totals },
        conjecture: conjecture.map(|conjecture| Prediction::new(conjecture, totals)),
    };
    json::write_line(out, &whole)
}

/// The histogram if it is wanted, and else the totals.
pub fn write_csv(out: &mut impl Write, summary: &Summary, histogram: bool) -> Result<()> {
    if histogram {
        writeln!(out, "nimber,count")?;
        return pairs(summary)
            .iter()
            .try_for_each(|(nimber, count)| writeln!(out, "{nimber},{count}"));
    }
    let field =
        |figure: Figure| (figure.key, figure.value.map(|v| v.to_string()).unwrap_or_default());
    let (keys, values): (Vec<_>, Vec<_>) = figures(summary).into_iter().map(field).unzip();
    writeln!(out, "{}\n{}", keys.join(","), values.join(","))
}

pub fn write_text(out: &mut impl Write, summary: &Summary, histogram: bool) -> Result<()> {
    let figures = figures(summary);
    let width =
        figures.iter().flat_map(|f| &f.value).map(|v| v.to_string().len()).max().unwrap_or(0);
    for Figure { label, value, .. } in &figures {
        value.iter().try_for_each(|value| writeln!(out, "{label:14}  {value:>width$}"))?;
    }
    let pairs = if histogram { pairs(summary) } else { Vec::new() };
    let Some(most) = pairs.iter().map(|(_, count)| count).max() else {
        return Ok(());
    };
    let left = summary.max().map_or(0, |max| max.to_string().len()).max("nimber".len());
    let right = most.to_string().len().max("count".len());
    let size = |count: &Integer| count.to_string().parse::<f64>().unwrap_or(f64::MAX);
    writeln!(out, "\n{:>left$}  {:>right$}", "nimber", "count")?;
    for (nimber, count) in &pairs {
        let bar = "#".repeat((size(count) / size(most) * BAR).ceil() as usize);
        writeln!(out, "{nimber:>left$}  {count:>right$}  {bar}")?;
    }
    Ok(())
}
