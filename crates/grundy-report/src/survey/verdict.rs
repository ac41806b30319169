//! What a survey found for one game, as workers send it and as a checkpoint of format 1 holds it.

use grundy::{Law, LawReport, Quotient};
use serde::{Deserialize, Serialize};

use crate::json::{Extent, Number};
use crate::law::{Finding, Period};

/// The fields of a [`Verdict`], in order.
pub(super) const KEYS: [&str; 9] =
    ["kind", "status", "preperiod", "period", "saltus", "checked", "text", "warning", "error"];

/// Any field may be null. Naming its reader keeps it from being left out.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Verdict {
    #[serde(deserialize_with = "Option::deserialize")]
    pub(super) kind: Option<String>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub(super) status: Option<String>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub(super) preperiod: Option<Number>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub(super) period: Option<Number>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub(super) saltus: Option<Number>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub(super) checked: Option<Vec<Extent>>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub(super) text: Option<String>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub(super) warning: Option<String>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub(super) error: Option<String>,
}

impl Verdict {
    pub(super) fn new(report: &LawReport) -> Self {
        let Finding { kind, text, status, checked, period } = Finding::new(report);
        let text = match report.law().and_then(Law::condition) {
            Some(condition) => format!("{text}, where {condition}"),
            None => text,
        };
        let Period { preperiod, period, saltus } = period.unwrap_or_default();
        let (checked, text) = (Some(checked), Some(text));
        Verdict { kind, status, preperiod, period, saltus, checked, text, ..Verdict::default() }
    }

    pub(super) fn of_quotient(quotient: &Quotient) -> Self {
        let (period, preperiod) = (quotient.period(), quotient.preperiod());
        let reach = match (period.zip(preperiod), quotient.images().last()) {
            (Some((period, from)), _) => format!(", period {period} from {from}"),
            (None, last) => last.map(|(last, _)| format!(", up to {last}")).unwrap_or_default(),
        };
        let number = |count: u64| Number::from(grundy::Integer::from(count));
        Verdict {
            kind: Some("quotient".into()),
            status: Some(quotient.status().to_string()),
            preperiod: preperiod.map(number),
            period: period.map(number),
            text: Some(format!(
                "order {}, P portion {}{reach}",
                quotient.order(),
                quotient.p_portion().len()
            )),
            ..Verdict::default()
        }
    }

    pub(super) fn failed(error: String) -> Self {
        Verdict { error: Some(error), ..Verdict::default() }
    }

    /// `None` unless `json` has the form in which a verdict is written.
    pub(super) fn read(json: &str) -> Option<Self> {
        let found: Verdict = serde_json::from_str(json).ok()?;
        // A derived reader also takes a list of the fields.
        let has_form = json.trim_start().starts_with('{')
            && matches!(found.status.as_deref(), None | Some("proved" | "checked" | "partial"))
            && found.text.is_some() != found.error.is_some();
        has_form.then_some(found)
    }
}
