//! The law of a game, with its proof and its source.

use grundy::{Language, Law, Status};
use grundy_report::law::{Extras, write_json};
use serde_json::{Value, json};

use crate::failure::Result;
use crate::session::Session;
use crate::written;

pub(crate) fn law(session: &mut Session, words: &[String]) -> Result<Value> {
    let Session { solver, game, .. } = session;
    let report = solver.law(game, &game.parse_ranges(words)?)?;
    Ok(json!({
        "text": format!("{report}\n"),
        "json": written(|out| write_json(out, &report, Extras::default())),
        "law": report.law().map(details),
    }))
}

fn details(law: &Law) -> Value {
    let source = |language| law.source(language).ok();
    json!({
        "proved": law.status() == Status::Proved,
        "statement": law.to_string(),
        "proof": law.proof(),
        "period": law.period().map(|period| period.to_string()),
        "source": {
            "python": source(Language::Python),
            "cpp": source(Language::Cpp),
            "rust": source(Language::Rust),
        },
    })
}
