//! `Game::law`: a law with how sure it is, or else what is known.

use std::fmt;
use std::time::Duration;

use grundy_core::{Axis, Fault};
use grundy_laws::{Facts, Finding, Search, Standing};
use grundy_model::far::Doubt;
use grundy_model::{Domain, ValueKind};

use super::domains::{add_constants, checked_ranges, guesses, of_ranges, unsuitable};
use super::{Hunt, Law, Lead, RulesOracle};
use crate::error::counted;
use crate::signature::Hint;
use crate::solver::split_ranges;
use crate::{Error, ErrorKind, Game, Options, Range, Result};

/// The share of the time for which an unproved law is checked further.
const CONFIRMATION_PARTS: u32 = 60;
/// How long other searches wait for the one that was asked for.
const HEAD_START: Duration = Duration::from_millis(400);
/// The most that is spent on a law of outcomes, when one of nimbers is wanted.
const ASIDE: Duration = Duration::from_millis(1500);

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

    pub(crate) fn seek(
        game: &Game,
        ranges: &[Range],
        options: &Options,
        time_left: Option<Duration>,
    ) -> Result<Self> {
        let about = subject_matter(game, options)?;
        let hunt = Hunt::new(options, time_left, CONFIRMATION_PARTS);
        let lead = |about| -> Result<Lead> {
            let (domains, asked) = domains(game, ranges)?;
            Ok(hunt.lead(game, about, domains, asked))
        };
        let (mut leads, mut aside) = (vec![lead(about)?], lead(ValueKind::Outcomes)?);
        while leads.iter().all(|lead| lead.finding.is_none()) {
            if leads.len() == 1 && leads[0].spent > HEAD_START {
                leads.extend(leads[0].without_zeros(&hunt));
            }
            if about == ValueKind::Nimbers
                && !aside.is_over()
                && aside.spent < ASIDE
                && leads[0].spent > 4 * (HEAD_START + aside.spent)
            {
                aside.round()?;
            }
            let Some(next) =
                leads.iter_mut().filter(|lead| !lead.is_over()).min_by_key(|lead| lead.spent)
            else {
                break;
            };
            next.round()?;
        }
        if let Some(finding) = leads.iter_mut().find_map(|lead| lead.finding.take()) {
            return Self::of_finding(finding, game, options);
        }
        let Lead { search, failure, .. } = leads.swap_remove(0);
        match (search, failure) {
            (Some(mut search), _) => Ok(Self::of_facts(&search.facts(), &search.spec().domain, about, aside.finding.as_ref())),
            (None, Some(error)) if ranges.is_empty() && error.kind() == ErrorKind::Rules => {
                Err(error.note("with no RANGE, the rules were tried on integers, tuples and sets, from 0, 1 and 2 up"))
            }
            (None, failure) => Err(failure.unwrap_or_else(unsuitable)),
        }
    }

    pub(crate) fn within(
        game: &Game,
        ranges: &[Range],
        options: &Options,
        time_left: Option<Duration>,
    ) -> Result<Self> {
        let about = subject_matter(game, options)?;
        let (mut domains, asked) = domains(game, ranges)?;
        let Some((domain, asked)) = domains.pop().zip(asked.filter(|asked| asked.tuple.is_none()))
        else {
            return Err(Error::input("a search within fixed ranges needs ranges of integers")
                .help(
                    "give one such as `0..1000` for each argument, or for tuples and sets none",
                ));
        };
        let axis = |&(low, high): &(i64, i64)| Axis { low, len: high.abs_diff(low) + 1 };
        let axes: Vec<Axis> = asked.ranges.iter().map(axis).collect();
        let subject = Box::new(RulesOracle::new(game, &domain, options));
        let brief = Hunt::new(options, time_left, 1).brief(domain, about, Some(asked));
        match Search::once(brief, subject, &axes).map_err(Error::from_rules)? {
            (_, Some(finding)) => Self::of_finding(finding, game, options),
            (mut search, None) => {
                Ok(Self::of_facts(&search.facts(), &search.spec().domain, about, None))
            }
        }
    }

    fn of_finding(finding: Finding, game: &Game, options: &Options) -> Result<Self> {
        if options.proved && finding.proof().is_none() {
            let cause = format!("this law is checked, and not proved: {}", finding.law.text());
            return Err(
                Error::new(ErrorKind::Reach, cause).help("leave out `--proved` to accept it")
            );
        }
        options.warn.tell(|| caveats(&finding));
        Ok(Self::of_law(Law::new(finding, Some(game))))
    }

    pub(crate) fn of_law(law: Law) -> Self {
        let (finding, checked) = (&law.finding, law.checked());
        let extent = extent(&checked, &finding.domain);
        let standing = match &finding.standing {
            Standing::Proved(proof) => format!("Proved, by {}.", proof.method()),
            Standing::Checked { why_unproved, .. } => {
                format!("Checked for {extent}. Not proved: {why_unproved}.")
            }
        };
        LawReport { text: format!("{law}\n{standing}"), law: Some(law), checked }
    }

    pub(crate) fn of_facts(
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
            extent(&checked, domain),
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

fn subject_matter(game: &Game, options: &Options) -> Result<ValueKind> {
    if game.is_loopy() {
        return Err(Error::input(
            "no law is sought for a loopy game, whose positions may be draws",
        )
        .help("look for the pattern in `grundy table`"));
    }
    Ok(if options.outcome_only || game.is_misere() {
        ValueKind::Outcomes
    } else {
        ValueKind::Nimbers
    })
}

/// What a user should know before trusting a law past what was checked.
pub(crate) fn caveats(finding: &Finding) -> Vec<String> {
    let Standing::Checked { guards, fault, .. } = &finding.standing else { return Vec::new() };
    let guards = guards.iter().map(|guard| {
        let place = guard.witnesses.first().map(|at| format!(", as at {}", at.brief())).unwrap_or_default();
        let (text, line) = (&guard.text, guard.line);
        let doubt = match (guard.doubt, line) {
            (Doubt::Constant, 0) => format!("the rules name {text}, which is past most of where the law was checked"),
            (Doubt::Constant, _) => format!("`{text}` on line {line} is past most of where the law was checked"),
            (Doubt::OneWay, _) => format!("`{text}` on line {line} went only one way where the law was checked, and may go another{place}"),
            (Doubt::Rare, _) => format!("`{text}` on line {line} goes one of its ways ever more rarely, and few of those cases were checked"),
            (Doubt::Length, _) => format!("`{text}` on line {line} may matter only in longer tuples than were checked"),
        };
        let beyond = if guard.doubt == Doubt::Length { "for those" } else { "past that range" };
        format!("{doubt}; so the law says nothing {beyond}")
    });
    let fault = fault.iter().map(|fault| {
        format!("the law was checked where the rules work; past that they fail: {}", brief(fault))
    });
    guards.chain(fault).collect()
}

fn brief(fault: &Fault) -> String {
    let place = fault.place.as_ref().map(|place| {
        let before = &place.text.as_bytes()[..place.span.start.min(place.text.len())];
        format!("{}:{}: ", place.file, 1 + before.iter().filter(|&&byte| byte == b'\n').count())
    });
    format!("{}{}", place.unwrap_or_default(), fault.message)
}

/// "a in 0..99, b in 0..99"
pub(crate) fn extent(ranges: &[Range], domain: &Domain) -> String {
    let each = domain
        .arguments
        .iter()
        .zip(ranges)
        .map(|(argument, range)| format!("{} in {range}", argument.name));
    each.collect::<Vec<_>>().join(", ")
}

fn domains(
    game: &Game,
    ranges: &[Range],
) -> Result<(Vec<Domain>, Option<grundy_model::far::Checked>)> {
    let signature = game.signature();
    let is_free = ranges.iter().all(|range| range.constant().is_some());
    let (arguments, constants) = split_ranges(game, ranges, is_free)?;
    if !is_free {
        let (mut domain, mut asked) = of_ranges(signature, arguments)?;
        add_constants(&mut domain, Some(&mut asked), constants)?;
        return Ok((vec![domain], Some(asked)));
    }
    if (0..=signature.required.len()).any(|index| signature.hint(index) != Hint::Any) {
        return Err(unsuitable().note(format!("{} takes a string", game.name())));
    }
    let mut domains = guesses(signature);
    domains.iter_mut().try_for_each(|domain| add_constants(domain, None, constants))?;
    Ok((domains, None))
}
