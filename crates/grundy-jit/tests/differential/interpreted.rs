//! The interpreter must give CPython's options, and raise exactly where CPython does.

use std::ops::ControlFlow;

use grundy_core::{Error, Result, Rules};
use grundy_rules::Interpreted;

use crate::Verdict;
use crate::case::{Case, Probe, Sum, same_options};

pub(crate) fn check(case: &Case, rules: &mut Interpreted) -> Verdict {
    for probe in &case.probes {
        let mut options = Vec::new();
        let ended = rules.options(&probe.position, &mut |parts| {
            options.push(parts.to_vec());
            ControlFlow::Continue(())
        });
        check_probe("moves", probe, ended.map(|()| options), rules)?;
    }
    for entry in &case.entries {
        let options = rules.enter(&entry.position).map(Vec::from_iter);
        check_probe("enter", entry, options, rules)?;
    }
    Ok(())
}

fn check_probe(
    step: &str,
    probe: &Probe,
    options: Result<Vec<Sum>>,
    rules: &mut Interpreted,
) -> Verdict {
    let mut images = |parts: Sum| parts.into_iter().map(|part| rules.canonical(part)).collect();
    let canonical = options.clone().and_then(|sums| sums.into_iter().map(&mut images).collect());
    for (step, found, expected) in
        [(step, options, &probe.plain), ("canonical", canonical, &probe.canonical)]
    {
        let place = format!("{step} at {}", probe.position);
        check_raising(&place, found.as_ref().err(), &expected.error)?;
        if let Ok(found) = found {
            same_options(&found, &expected.options)
                .map_err(|why| format!("interpreter, {place}: {why}"))?;
        }
    }
    Ok(())
}

pub(crate) fn check_raising(place: &str, found: Option<&Error>, due: &Option<String>) -> Verdict {
    let why = match (found, due) {
        (None, None) | (Some(Error::Fault(_)), Some(_)) => return Ok(()),
        (None, Some(error)) => format!("no fault, but CPython raises {error}"),
        (Some(Error::Fault(fault)), None) => format!("a needless fault: {}", fault.message),
        (Some(Error::Limit(limit)), _) => format!("a limit: {limit:?}"),
    };
    Err(format!("interpreter, {place}: {why}"))
}
