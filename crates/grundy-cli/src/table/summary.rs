//! `--summary` and `--histogram`.

use std::io::{Result, Write};

use grundy::{Conjecture, Integer, Nimber, Range, Summary};
use serde_json::{Map, Value, json};

use crate::json;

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

/// A `conjecture` is what the summary comes from.
pub(super) fn write_json(
    out: &mut impl Write,
    summary: &Summary,
    conjecture: Option<&Conjecture>,
    ranges: &[Range],
    histogram: bool,
) -> Result<()> {
    let mut totals = Map::new();
    totals.insert("status".into(), summary.status().to_string().into());
    for Figure { key, value, .. } in figures(summary) {
        totals.insert(key.into(), value.map(json::number).into());
    }
    if histogram {
        let pair = |(nimber, count): &_| json!([json::number(nimber), json::number(count)]);
        totals.insert("histogram".into(), pairs(summary).iter().map(pair).collect());
    }
    let mut object = Map::from_iter([("ranges".into(), json::ranges(ranges))]);
    match conjecture {
        None => object.extend(totals),
        Some(conjecture) => {
            object.extend(totals.keys().map(|key| (key.clone(), Value::Null)));
            object.insert("conjecture".into(), json::conjecture(conjecture, totals.into()));
        }
    }
    writeln!(out, "{}", Value::Object(object))
}

/// The histogram if it is wanted, and else the totals.
pub(super) fn write_csv(out: &mut impl Write, summary: &Summary, histogram: bool) -> Result<()> {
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

pub(super) fn write_text(out: &mut impl Write, summary: &Summary, histogram: bool) -> Result<()> {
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
