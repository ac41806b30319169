//! How much the compiler answered, and why it declined the rest.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use grundy_core::Rules;

const REASONS_SHOWN: usize = 25;

#[derive(Clone, Copy, Debug)]
pub(crate) enum FastPath {
    Expand,
    /// Ending a list at a known loser.
    Stop,
    Enter,
    Fill,
    TopLevel,
}

impl FastPath {
    pub(crate) const ALL: [FastPath; 5] =
        [FastPath::Expand, FastPath::Stop, FastPath::Enter, FastPath::Fill, FastPath::TopLevel];
}

#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) files: usize,
    /// Of the questions that have an answer, by path.
    asked: [u64; 5],
    answered: [u64; 5],
    reasons: BTreeMap<String, u64>,
}

impl Tally {
    pub(crate) fn count(&mut self, path: FastPath, is_answered: bool) {
        self.asked[path as usize] += 1;
        self.answered[path as usize] += u64::from(is_answered);
    }

    pub(crate) fn share(&self, path: FastPath) -> f64 {
        self.answered[path as usize] as f64 / self.asked[path as usize].max(1) as f64
    }

    pub(crate) fn explain(&mut self, rules: &impl Rules) {
        for line in rules.explain().iter().filter(|line| line.starts_with("the interpreter ran")) {
            let reason = line.split_once(": ").map_or(&line[..], |(_, reason)| reason);
            *self.reasons.entry(reason.into()).or_default() += 1;
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "In {} rule files, the compiler answered:", self.files)?;
        for path in FastPath::ALL {
            let (share, asked) = (100.0 * self.share(path), self.asked[path as usize]);
            writeln!(f, "{share:7.1}% of {asked} in {path:?}")?;
        }
        let mut reasons: Vec<_> = self.reasons.iter().collect();
        reasons.sort_by_key(|&(_, count)| Reverse(count));
        writeln!(f, "Its commonest reasons to decline:")?;
        reasons.iter().take(REASONS_SHOWN).try_for_each(|(why, n)| writeln!(f, "{n:8} {why}"))
    }
}
