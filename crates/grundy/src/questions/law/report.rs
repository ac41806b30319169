//! A law with how sure it is, or else what is known.

use std::fmt;

use grundy_laws::{Facts, Finding, Miss};
use grundy_model::{Domain, ValueKind};

use crate::types::error::counted;
use crate::types::law::text::{brief, checked_ranges, extent, standing};
use crate::{Law, Range};

/// What a search for a law found. `Display` writes the law and how sure it is, or else what was
/// tried and what is known.
#[derive(Clone, Debug)]
pub struct LawReport {
    law: Option<Law>,
    checked: Vec<Range>,
    text: String,
}

impl LawReport {
    /// The law, if one was found.
    pub fn law(&self) -> Option<&Law> {
        self.law.as_ref()
    }

    /// As [`LawReport::law`].
    pub fn into_law(self) -> Option<Law> {
        self.law
    }

    /// For each argument, the values that were computed.
    pub fn checked(&self) -> &[Range] {
        &self.checked
    }

    pub(super) fn of_law(law: Law) -> Self {
        LawReport { text: standing(&law.finding), checked: law.checked(), law: Some(law) }
    }

    pub(super) fn with_line(self, line: Option<&str>) -> Self {
        LawReport {
            text: line.into_iter().fold(self.text, |text, line| text + "\n" + line),
            ..self
        }
    }

    /// Of the user's own formula, which is wrong.
    pub(super) fn of_miss(facts: &Facts, miss: &Miss, domain: &Domain) -> Self {
        let near = if miss.is_first { "" } else { "or next to " };
        let text = format!("The formula is wrong at {near}{}.", domain.describe(&miss.at));
        LawReport { law: None, checked: checked_ranges(&facts.computed, domain), text }
    }

    pub(super) fn of_facts(
        facts: &Facts,
        domain: &Domain,
        about: ValueKind,
        of_outcomes: Option<&Finding>,
    ) -> Self {
        let checked = checked_ranges(&facts.computed, domain);
        let (subject, count) = (
            if about == ValueKind::Nimbers { "nimbers" } else { "outcomes" },
            facts.count as usize,
        );
        let mut lines = vec![format!(
            "No law of {subject} found for {} ({}).",
            extent(&facts.computed, domain),
            counted(count, "position")
        )];
        lines.push(match &facts.finders[..] {
            [] => "That is too few to fit a law and check it.".into(),
            finders => format!("Tried: {}.", finders.join(", ")),
        });
        if let Some((at, value)) = facts.largest.as_ref().filter(|_| about == ValueKind::Nimbers) {
            lines.push(format!("The largest nimber is {value}, first at {}.", domain.describe(at)));
        }
        let zeros: Vec<String> = facts.first_zeros.iter().map(|at| domain.describe(at)).collect();
        lines.push(match facts.zeros {
            0 => "There is no P-position.".into(),
            all if all == zeros.len() as u64 => {
                format!("The only P-positions are {}.", zeros.join(", "))
            }
            all => format!("The {all} P-positions begin {}.", zeros.join(", ")),
        });
        if let Some(miss) = &facts.best_miss {
            lines.push(format!(
                "The best guess broke at {}{}: {}",
                if miss.is_first { "" } else { "or before " },
                domain.describe(&miss.at),
                miss.law.text()
            ));
        }
        lines.extend(
            facts
                .fault
                .iter()
                .map(|fault| format!("Past that range the rules fail: {}.", brief(fault))),
        );
        lines.extend(of_outcomes.map(|finding| {
            format!("Who wins does have a law (see `--outcome`): {}", finding.law.text())
        }));
        LawReport { law: None, checked, text: lines.join("\n") }
    }
}

impl fmt::Display for LawReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
