//! The result of a search for a law, as JSON.

use std::io::{Result, Write};

use grundy::{Law, LawReport};
use serde::Serialize;

use crate::json::{self, Extent, Number};

/// Further texts. Each has a key only if it was asked for, and is then null if there is none.
#[derive(Default, Serialize)]
pub struct Extras<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Option<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proof: Option<Option<&'a str>>,
}

#[derive(Serialize)]
pub(crate) struct Finding {
    pub(crate) kind: Option<String>,
    pub(crate) text: String,
    pub(crate) status: Option<String>,
    pub(crate) checked: Vec<Extent>,
    #[serde(flatten)]
    pub(crate) period: Option<Period>,
}

#[derive(Default, Serialize)]
pub(crate) struct Period {
    pub(crate) preperiod: Option<Number>,
    pub(crate) period: Option<Number>,
    pub(crate) saltus: Option<Number>,
}

impl Finding {
    pub(crate) fn new(report: &LawReport) -> Self {
        let law = report.law();
        Finding {
            kind: law.map(|law| law.kind().into()),
            text: law.map_or_else(|| report.to_string(), Law::to_string),
            status: law.map(|law| law.status().to_string()),
            checked: json::extents(report.checked()),
            period: law.filter(|law| law.kind() == "period").map(|law| Period {
                preperiod: law.preperiod().map(Number::from),
                period: law.period().map(Number::from),
                saltus: law.saltus().map(Number::from),
            }),
        }
    }
}

pub fn write_json(out: &mut impl Write, report: &LawReport, extras: Extras) -> Result<()> {
    #[derive(Serialize)]
    struct Whole<'a> {
        #[serde(flatten)]
        finding: Finding,
        #[serde(skip_serializing_if = "Option::is_none")]
        condition: Option<String>,
        #[serde(flatten)]
        extras: Extras<'a>,
    }
    let condition = report.law().and_then(Law::condition);
    json::write_line(out, &Whole { finding: Finding::new(report), condition, extras })
}
