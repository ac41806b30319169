//! A law in words, and how long it is.

use grundy_model::Value;
use itertools::Itertools;

use crate::expr::{Expr, Formula, Names};
use crate::{Form, Law, Point, ValueKind};

impl Law {
    /// The shortest law that survives is the one that is shown.
    pub(crate) fn cost(&self) -> usize {
        let form = match &self.form {
            Form::Formula(formula) => formula.inlined(self.int_names().len()).size(),
            Form::Period(period) => period.cost(),
            Form::Automaton(machine) => machine.cost(),
            Form::Beatty(pairs) => pairs.cost(),
            Form::Numeral(numeral) => numeral.cost(),
        };
        form + 2 * self.exceptions.len()
    }

    pub fn text(&self) -> String {
        let names = Names { sequences: self.sequences().collect(), ..Names::of(self.int_names()) };
        let form = match &self.form {
            Form::Formula(formula) => self.formula_text(formula, names),
            Form::Period(period) => period.text(&names, self.about),
            Form::Automaton(machine) => machine.text(self.about, &names.vars),
            Form::Beatty(pairs) => pairs.text(&names.vars),
            Form::Numeral(numeral) => numeral.text(&names.vars),
        };
        let exception = |(at, value): &(Point<i64>, i64)| match (self.about, self.arguments_at(at))
        {
            (ValueKind::Nimbers, at) => format!("g({at}) = {value}"),
            (_, at) if self.arguments.len() > 1 => {
                format!("({at}) is {}", if *value == 0 { 'P' } else { 'N' })
            }
            (_, at) => format!("{at} is {}", if *value == 0 { 'P' } else { 'N' }),
        };
        match &self.exceptions[..] {
            [] => form,
            exceptions => {
                format!("{form}, except that {}", exceptions.iter().map(exception).join(", "))
            }
        }
    }

    fn formula_text(&self, formula: &Formula, mut names: Names) -> String {
        let body = formula.inlined(names.vars.len());
        let arguments = self.arguments.iter().map(|argument| &argument.name).join(", ");
        match (self.about, body) {
            (ValueKind::Nimbers, body) => format!("g({arguments}) = {}", names.text(&body)),
            (_, Expr::Int(0)) => "every position is P".into(),
            (_, Expr::Int(_)) => "every position is N".into(),
            (_, body) if body.has(&|expr| matches!(expr, Expr::Recur(_))) => {
                names.function = "wins";
                format!("wins({arguments}) = {}", names.text(&body))
            }
            (_, body) => format!("P exactly when {}", names.text(&body.negation())),
        }
    }

    fn arguments_at(&self, at: &Point<i64>) -> String {
        at.values(&self.arguments).map(value_text).join(", ")
    }
}

fn value_text(value: Value<i64>) -> String {
    if let Value::Int(int) = value {
        return int.to_string();
    }
    let entries = value.into_entries().unwrap_or_default();
    let comma = if entries.len() == 1 { "," } else { "" };
    format!("({}{comma})", entries.into_iter().map(value_text).join(", "))
}
