//! A survey's rows as text, CSV or JSON lines.

use std::io::{Result, Write};
use std::ops::Range;

use grundy::Position;
use serde::{Serialize, Serializer};

use super::verdict::{KEYS, Verdict};
use super::{Survey, to_json};
use crate::json::{Extent, Json, Number};

/// Wider labels do not push the other rows' columns out.
const WIDEST_LABEL: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RowFormat {
    Text,
    Csv,
    Json,
}

impl RowFormat {
    /// The format that owns this ending, in lower case. Each format's name is one of its endings.
    pub fn of_ending(ending: &str) -> Option<Self> {
        match ending {
            "text" | "txt" => Some(RowFormat::Text),
            "csv" => Some(RowFormat::Csv),
            "json" | "jsonl" => Some(RowFormat::Json),
            _ => None,
        }
    }
}

/// The layout of one survey's rows.
pub struct Rows {
    format: RowFormat,
    label_width: usize,
}

impl Rows {
    pub fn new(format: RowFormat, survey: &Survey) -> Self {
        let widths = (0..survey.count()).map(|member| label(survey, member).chars().count());
        Rows { format, label_width: widths.max().unwrap_or(0).min(WIDEST_LABEL) }
    }

    /// Writes the rows of those `members` that have a verdict, with the heading before the first game.
    pub fn write(
        &self,
        out: &mut impl Write,
        survey: &Survey,
        members: Range<usize>,
    ) -> Result<()> {
        if self.format == RowFormat::Csv && members.start == 0 {
            let fields: Vec<_> = columns(survey).iter().map(|name| text_field(name)).collect();
            writeln!(out, "{}", fields.join(","))?;
        }
        for member in members {
            let Some(verdict) = &survey.verdicts[member] else { continue };
            match self.format {
                RowFormat::Json => writeln!(out, "{}", json(survey, member, verdict))?,
                RowFormat::Csv => writeln!(out, "{}", csv(survey, member, verdict))?,
                RowFormat::Text => {
                    let (label, (status, finding)) = (label(survey, member), in_words(verdict));
                    writeln!(
                        out,
                        "{label:width$}  {status:7}  {finding}",
                        width = self.label_width
                    )?
                }
            }
        }
        Ok(())
    }
}

pub(super) fn json(survey: &Survey, member: usize, verdict: &Verdict) -> String {
    #[derive(Serialize)]
    struct Row<'a> {
        game: String,
        #[serde(serialize_with = "by_name")]
        over: Vec<(&'a str, &'a Position)>,
        #[serde(flatten)]
        verdict: &'a Verdict,
    }
    to_json(&Row { game: survey.family.word(member), over: survey.family.values(member), verdict })
}

fn by_name<S: Serializer>(
    values: &[(&str, &Position)],
    to: S,
) -> std::result::Result<S::Ok, S::Error> {
    to.collect_map(values.iter().map(|&(name, value)| (name, Json(value))))
}

fn csv(survey: &Survey, member: usize, verdict: &Verdict) -> String {
    let values = survey.family.values(member).into_iter().map(|(_, value)| {
        let text = value.to_string();
        if value.to_integer().is_some() { text } else { text_field(&text) }
    });
    let text = |text: &Option<String>| text.as_deref().map(text_field);
    let number = |number: &Option<Number>| number.as_ref().map(Number::to_string);
    let words = |ranges: &[Extent]| ranges.iter().map(Extent::to_string).collect::<Vec<_>>();
    let found: [_; KEYS.len()] = [
        text(&verdict.kind),
        text(&verdict.status),
        number(&verdict.preperiod),
        number(&verdict.period),
        number(&verdict.saltus),
        verdict.checked.as_ref().map(|ranges| text_field(&words(ranges).join(" "))),
        text(&verdict.text),
        text(&verdict.warning),
        text(&verdict.error),
    ];
    let game = text_field(&survey.family.word(member));
    let fields = [game].into_iter().chain(values).chain(found.map(Option::unwrap_or_default));
    fields.collect::<Vec<_>>().join(",")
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

fn in_words(verdict: &Verdict) -> (&str, String) {
    let one_line = |text: &str| text.lines().collect::<Vec<_>>().join(" ");
    if let Some(error) = &verdict.error {
        return ("failed", one_line(error));
    }
    let text = verdict.text.as_deref().unwrap_or_default();
    let Some(status) = &verdict.status else {
        return ("no law", text.lines().skip(2).take(1).collect());
    };
    let mut finding = match (&verdict.period, &verdict.preperiod, &verdict.saltus) {
        (Some(period), Some(from), Some(Number::Small(0))) => {
            format!("period {period} from {from}")
        }
        (Some(period), Some(from), Some(saltus)) => {
            format!("period {period} from {from}, saltus {saltus}")
        }
        _ => one_line(text),
    };
    if let Some(warning) = &verdict.warning {
        finding += &format!("  (warning: {})", one_line(warning));
    }
    (status, finding)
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
