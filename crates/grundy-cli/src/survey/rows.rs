//! A survey's rows as text, CSV or JSON lines.

use std::io::{Result, Write};

use serde_json::Value;

use super::Survey;
use super::verdict::KEYS;
use crate::args::RowFormat;

/// Wider labels do not push the other rows' columns out.
const WIDEST_LABEL: usize = 40;

pub(super) struct Rows {
    format: RowFormat,
    label_width: usize,
}

impl Rows {
    pub(super) fn new(format: RowFormat, survey: &Survey) -> Self {
        let widths = (0..survey.count()).map(|member| label(survey, member).chars().count());
        Rows { format, label_width: widths.max().unwrap_or(0).min(WIDEST_LABEL) }
    }

    pub(super) fn write_head(&self, out: &mut impl Write, survey: &Survey) -> Result<()> {
        if self.format != RowFormat::Csv {
            return Ok(());
        }
        let fields: Vec<_> = columns(survey).iter().map(|name| text_field(name)).collect();
        writeln!(out, "{}", fields.join(","))
    }

    pub(super) fn write(
        &self,
        out: &mut impl Write,
        survey: &Survey,
        member: usize,
        row: &Value,
    ) -> Result<()> {
        match self.format {
            RowFormat::Json => writeln!(out, "{row}"),
            RowFormat::Text => {
                let (label, (status, finding)) = (label(survey, member), in_words(row));
                writeln!(out, "{label:width$}  {status:7}  {finding}", width = self.label_width)
            }
            RowFormat::Csv => {
                let values = survey.family.values(member).into_iter().map(|(_, value)| {
                    let text = value.to_string();
                    if value.to_integer().is_some() { text } else { text_field(&text) }
                });
                let verdict = KEYS.iter().map(|&key| field(&row[key]));
                let fields = [field(&row["game"])].into_iter().chain(values).chain(verdict);
                writeln!(out, "{}", fields.collect::<Vec<_>>().join(","))
            }
        }
    }
}

/// A name that another column has gets `over.` before it.
fn columns(survey: &Survey) -> Vec<String> {
    let mut columns = vec!["game".to_owned()];
    for (name, _) in &survey.family.over {
        let mut name = name.clone();
        while columns.contains(&name) || KEYS.contains(&&*name) {
            name.insert_str(0, "over.");
        }
        columns.push(name);
    }
    columns.into_iter().chain(KEYS.map(String::from)).collect()
}

fn label(survey: &Survey, member: usize) -> String {
    let (word, settings) = survey.member(member);
    let settings: Vec<_> = settings.iter().map(|(name, value)| format!("{name}={value}")).collect();
    if settings.is_empty() { word } else { settings.join(" ") }
}

fn in_words(row: &Value) -> (&str, String) {
    let one_line =
        |key: &str| row[key].as_str().map(|text| text.lines().collect::<Vec<_>>().join(" "));
    if let Some(error) = one_line("error") {
        return ("failed", error);
    }
    let Some(status) = row["status"].as_str() else {
        let known = row["text"].as_str().unwrap_or_default().lines();
        return ("no law", known.skip(2).take(1).collect());
    };
    let mut finding = match (&row["period"], &row["preperiod"], &row["saltus"]) {
        (Value::Null, ..) => one_line("text").unwrap_or_default(),
        (period, from, saltus) if saltus == 0 => format!("period {period} from {from}"),
        (period, from, saltus) => format!("period {period} from {from}, saltus {saltus}"),
    };
    finding.extend(one_line("warning").map(|warning| format!("  (warning: {warning})")));
    (status, finding)
}

fn field(value: &Value) -> String {
    let range = |range: &Value| match range.as_str() {
        Some(word) => word.into(),
        None => format!("{}..{}", range[0], range[1]),
    };
    match value {
        Value::Null => String::new(),
        Value::String(text) => text_field(text),
        Value::Array(ranges) => text_field(&ranges.iter().map(range).collect::<Vec<_>>().join(" ")),
        number => number.to_string(),
    }
}

/// What a spreadsheet would take for a formula gets the `'` that marks text there.
fn text_field(text: &str) -> String {
    let mark = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    if text.contains([',', ';', '"', '\n', '\r', '\t']) {
        format!("\"{mark}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{mark}{text}")
    }
}
