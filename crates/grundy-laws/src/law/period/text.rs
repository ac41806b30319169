//! A period as people say it.

use super::{Cycle, Period};
use crate::ValueKind;
use crate::expr::Names;

/// Longer lists of values, and of exceptions, are summarised.
const MOST_VALUES: usize = 64;
const MOST_EXCEPTIONS: usize = 16;

impl Period {
    /// A whole statement on one line, such as `P exactly when n % 3 == 0`.
    pub fn text(&self, names: &Names, about: ValueKind) -> String {
        let Some(cycle) = self.only_cycle() else { return self.grid_text(names, about) };
        let n = names.vars.first().copied().unwrap_or("n");
        let g = names.function;
        let exceptions: Vec<_> = self.exceptions(cycle).take(MOST_EXCEPTIONS + 1).collect();
        let rule = match about {
            ValueKind::Outcomes => self.outcome_rule(cycle, n),
            ValueKind::Nimbers if cycle.length > MOST_VALUES => None,
            ValueKind::Nimbers => Some(format!("{g}({n}) = {}", names.text(&self.lap(cycle)))),
        };
        let Some(rule) = rule else { return self.summary(cycle, names, about) };
        if exceptions.is_empty() {
            return rule;
        }
        let period = format!("period {} from {n} = {}", cycle.length, cycle.start());
        if exceptions.len() > MOST_EXCEPTIONS {
            let count = self.exceptions(cycle).count();
            return format!("{rule}; {period}, with {count} exceptions below");
        }
        if about == ValueKind::Nimbers {
            let each = exceptions.iter().map(|(at, value)| format!("{g}({at}) = {value}"));
            return format!("{rule}, except {}; {period}", list(each));
        }
        let groups = [("P", 0), ("N", 1)].into_iter().filter_map(|(outcome, value)| {
            let places = list(exceptions.iter().filter(|e| e.1 == value).map(|e| e.0));
            (!places.is_empty()).then(|| format!("{outcome} at {n} = {places}"))
        });
        format!("{rule}, except {}; {period}", groups.collect::<Vec<_>>().join(" and "))
    }

    fn outcome_rule(&self, cycle: &Cycle, n: &str) -> Option<String> {
        let residues = self.residues(cycle);
        let with = |value| -> Vec<usize> {
            (0..cycle.length).filter(|&r| residues[r].is_some_and(|r| r.0 == value)).collect()
        };
        let (lost, won, length) = (with(0), with(1), cycle.length);
        Some(match (&lost[..], &won[..]) {
            ([], _) => "always N".to_owned(),
            (_, []) => "always P".to_owned(),
            ([only], _) => format!("P exactly when {n} % {length} == {only}"),
            (_, [only]) => format!("P exactly when {n} % {length} != {only}"),
            ([0, .., last], _) if *last + 1 == lost.len() => {
                format!("P exactly when {n} % {length} < {}", lost.len())
            }
            _ if lost.len() > MOST_VALUES => return None,
            _ => format!("P exactly when {n} % {length} in ({})", list(&lost)),
        })
    }

    /// For a lap too long to list.
    fn summary(&self, cycle: &Cycle, names: &Names, about: ValueKind) -> String {
        let shown = (cycle.margin..cycle.extent()).take(12).map(|cell| self.shown(cell, about));
        format!("{}, where it begins {}, ...", self.repeat(0, names, about), list(shown))
    }

    fn grid_text(&self, names: &Names, about: ValueKind) -> String {
        let repeats = (0..self.cycles.len()).map(|axis| self.repeat(axis, names, about));
        let repeats = repeats.collect::<Vec<_>>().join("; ");
        if self.values.len() > MOST_VALUES {
            return format!("{repeats}; a table of {} values gives the rest", self.values.len());
        }
        let mut rows: Vec<_> = (0..self.values.len()).map(|cell| self.shown(cell, about)).collect();
        for cycle in self.cycles.iter().rev() {
            rows = rows.chunks(cycle.extent()).map(|row| format!("[{}]", list(row))).collect();
        }
        let corner = list(self.cycles.iter().map(|cycle| cycle.low));
        format!("{repeats}; from ({corner}) the table is {}", rows.concat())
    }

    /// As `g(a + 3, b) = g(a, b) + 1 for a >= 2`.
    fn repeat(&self, axis: usize, names: &Names, about: ValueKind) -> String {
        let cycle = &self.cycles[axis];
        let function = if about == ValueKind::Outcomes { "outcome" } else { names.function };
        let name = |index: usize| names.vars.get(index).copied().unwrap_or("n");
        let here = list((0..self.cycles.len()).map(name));
        let later = list((0..self.cycles.len()).map(|index| match index == axis {
            true => format!("{} + {}", name(index), cycle.length),
            false => name(index).to_owned(),
        }));
        let rise = match cycle.saltus[..] {
            [0] => String::new(),
            [saltus] => format!(" + {saltus}"),
            _ => " + a saltus for each residue".to_owned(),
        };
        let (n, start) = (name(axis), cycle.start());
        format!("{function}({later}) = {function}({here}){rise} for {n} >= {start}")
    }

    fn shown(&self, cell: usize, about: ValueKind) -> String {
        match (self.cell(cell), about) {
            (None, _) => "_".to_owned(),
            (Some(value), ValueKind::Nimbers) => value.to_string(),
            (Some(value), ValueKind::Outcomes) => if value == 0 { "P" } else { "N" }.to_owned(),
        }
    }
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
