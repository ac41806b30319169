//! How far a law held, and what is doubted, in words.

use grundy_core::Fault;
use grundy_laws::{Finding, Standing};
use grundy_model::far::{Checked, Doubt};
use grundy_model::{Argument, ArgumentKind, Domain, Layout};

use crate::Range;
use crate::types::range::{Interval, Values};

/// The law, and how sure it is, a line each.
pub(crate) fn standing(finding: &Finding) -> String {
    let standing = match &finding.standing {
        Standing::Proved(proof) => format!("Proved, by {}.", proof.method()),
        Standing::Checked { why_unproved, .. } => {
            format!(
                "Checked for {}. Not proved: {why_unproved}.",
                extent(&finding.checked, &finding.domain)
            )
        }
    };
    format!("{}\n{standing}", finding.law.text())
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
    let outsized = "a fixed argument is past most of where the law was checked; so the law says nothing past that range";
    guards.chain(finding.is_outsized().then(|| outsized.into())).chain(fault).collect()
}

pub(crate) fn brief(fault: &Fault) -> String {
    let place = fault.place.as_ref().map(|place| {
        let before = &place.text.as_bytes()[..place.span.start.min(place.text.len())];
        format!("{}:{}: ", place.file, 1 + before.iter().filter(|&&byte| byte == b'\n').count())
    });
    format!("{}{}", place.unwrap_or_default(), fault.message)
}

/// "a in 0..99, b in 0..99"
pub(crate) fn extent(checked: &Checked, domain: &Domain) -> String {
    let each = domain
        .arguments
        .iter()
        .zip(checked_ranges(checked, domain))
        .map(|(argument, range)| format!("{} in {range}", argument.name));
    match checked.tuple.filter(|_| !domain.is_listable()) {
        Some((.., size)) => {
            let ranges = domain.arguments.iter().zip(&checked.ranges);
            let highest = ranges
                .filter(|(argument, _)| argument.has_amounts())
                .map(|(_, &(_, high))| high)
                .max();
            let amounts = highest.map(|high| format!(" and ints up to {high}")).unwrap_or_default();
            let shapes =
                domain.arguments.iter().filter_map(shape).map(|shape| format!(", {shape}"));
            format!("random positions of sizes up to {size}{amounts}{}", shapes.collect::<String>())
        }
        None => each.collect::<Vec<_>>().join(", "),
    }
}

/// What the law takes an argument to be, besides its type.
fn shape(argument: &Argument) -> Option<String> {
    let what = match argument.shape.layout {
        _ if argument.shape.leaves_agree => "a tree whose leaves' depths have one parity",
        Layout::Parents { .. } | Layout::Edges { .. } => "a tree",
        Layout::Slots(_) => "a tree whose tuples are empty or of one length",
        Layout::Rectangle => "a rectangle",
        Layout::Ordered { is_rising: true, .. } => "in ascending order",
        Layout::Ordered { .. } => "in descending order",
        _ if argument.shape.is_aligned => "of the same size",
        _ => return None,
    };
    Some(format!("with `{}` {what}", argument.name))
}

pub(crate) fn checked_ranges(checked: &Checked, domain: &Domain) -> Vec<Range> {
    let own = domain.arguments.len() - domain.constants;
    let range = |(index, &(low, high)): (usize, &(i64, i64))| {
        let ints = Interval { low: low.into(), high: high.into() };
        let argument = &domain.arguments[index];
        match checked.tuple.filter(|_| argument.kind != ArgumentKind::Int) {
            Some((.., size)) if !domain.is_listable() => {
                Range::new(&format!("sample:{size}"), Values::Sampled)
            }
            Some((_, shortest, longest)) if argument.has_letters() => {
                let letters =
                    &argument.letters()[..argument.letters().len().min(high as usize + 1)];
                let word = format!("str:{shortest}..{longest}:{}", String::from_iter(letters));
                Range::new(&word, Values::Strings(shortest..=longest, letters.into()))
            }
            Some((_, _, longest)) if domain.is_set() => {
                let high = high.min(low.saturating_add(longest as i64 - 1));
                Range::new(
                    &format!("set:{low}..{high}"),
                    Values::Sets(Interval { high: high.into(), ..ints }),
                )
            }
            Some((_, shortest, longest)) => Range::new(
                &format!("seq:{shortest}..{longest}:{low}..{high}"),
                Values::Tuples(shortest..=longest, ints),
            ),
            None if index < own => Range::from(low..=high),
            None => Range::from(low..=high).over(&domain.arguments[index].name),
        }
    };
    checked.ranges.iter().enumerate().map(range).collect()
}
