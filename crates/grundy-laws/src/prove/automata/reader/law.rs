//! A law of any form, as a term or a truth.

use grundy_automata::{Claim, Linear};
use itertools::Itertools;

use super::{Halt, Result, Scope, Slot, Term, constant, construct, guarded, plain};
use crate::expr::{Binary, Expr};
use crate::period::{Cycle, Period};
use crate::{DigitAutomaton, Form, Grid, Law, ValueKind};

const LARGEST_TABLE: usize = 1 << 12;

impl Scope<'_> {
    /// The value of a law of ints. That of a law of outcomes is 0 or 1. Only a formula of nimbers
    /// may be read on a scale of powers.
    pub(in super::super) fn law(&self, law: &Law) -> Result<Term> {
        let (mut term, mut excepted) = (Vec::new(), Vec::new());
        for (at, value) in law.exceptions.iter().unique_by(|(at, _)| at) {
            let is_here = |(ours, &n): (Linear, &i64)| Claim::equal(&ours, &Linear::constant(n));
            let here = Claim::all(self.values().into_iter().zip(&at.ints).map(is_here));
            term.extend(self.under(here.clone(), |scope| scope.nimber(&Expr::Int(*value)))?);
            excepted.push(here);
        }
        let is_usual = self.reader.settled("usual", !Claim::any(excepted))?;
        term.extend(self.under(is_usual, |scope| scope.form(law))?);
        Ok(term)
    }

    fn form(&self, law: &Law) -> Result<Term> {
        let formula = match &law.form {
            Form::Automaton(machine) => return self.machine(machine),
            Form::Formula(formula) => formula.clone(),
            Form::Beatty(pairs) => pairs.formula(),
            Form::Numeral(numeral) => {
                let is_lost = self.is_lost(numeral, &self.values())?;
                let won = guarded(!is_lost.clone(), constant(1));
                return Ok([guarded(is_lost, constant(0)), won].concat());
            }
            Form::Period(period) if period.values().len() > LARGEST_TABLE => {
                return Err(construct(format!("a table of more than {LARGEST_TABLE} values")));
            }
            Form::Period(period) => {
                self.under(self.truth(&blanks(period))?, Self::undefined)?;
                period.formula()
            }
        };
        let body = formula.inlined(self.slots.len());
        match law.about {
            ValueKind::Outcomes => self.term(&Expr::binary(Binary::Unequal, body, Expr::Int(0))),
            ValueKind::Nimbers => self.nimber(&body),
        }
    }

    fn machine(&self, machine: &DigitAutomaton) -> Result<Term> {
        if machine.numeration() != self.reader.decider.numeration() {
            return Err(Halt::Construct(format!("an automaton in {}", machine.numeration())));
        }
        let tracks = machine.arity() + usize::from(machine.reads_value());
        let step = |track, &(state, letter): &(u32, usize), digit: u8| {
            let letter = letter * machine.numeration().radix() + usize::from(digit);
            if track + 1 == tracks { (machine.next(state, letter), 0) } else { (state, letter) }
        };
        let ending_in = |output: u32| {
            let accepts = |&(state, _): &(u32, usize)| machine.outputs()[state as usize] == output;
            self.reader.decider.machine("learnt", tracks, (0, 0), step, accepts)
        };
        let values = self.values();
        let are_natural = Claim::all(values.iter().map(|v| Claim::at_most(&Linear::default(), v)));
        self.under(!are_natural, Self::undefined)?;
        let (vars, bound) = self.reader.bind(&values);
        if !machine.reads_value() {
            let mut term = Vec::new();
            for &output in machine.outputs().iter().unique() {
                term.extend(guarded(
                    bound.clone().and(ending_in(output)?.of(&vars)),
                    constant(output),
                ));
            }
            return Ok(term);
        }
        let (graph, value, other) = (ending_in(1)?, self.reader.fresh(), self.reader.fresh());
        let gives = |value| graph.of(&[&vars[..], &[value]].concat());
        let is_less = Claim::less(&Linear::var(other), &Linear::var(value));
        let has_none = !Claim::exists(vec![value], gives(value));
        let has_two = Claim::all([gives(value), gives(other), is_less]);
        self.under(bound.clone().and(Claim::any([has_none, has_two])), Self::undefined)?;
        Ok(guarded(bound.and(gives(value)), plain(Linear::var(value))))
    }

    fn values(&self) -> Vec<Linear> {
        self.slots
            .iter()
            .map(|(Slot::Value(value) | Slot::Exponent(value))| value.clone())
            .collect()
    }
}

/// Not 0 where a period has no value.
fn blanks(period: &Period) -> Expr {
    let level = |cycle: &Cycle| Cycle { saltus: vec![0], ..cycle.clone() };
    let marks = period.values().iter().map(|&value| u32::from(value == Grid::BLANK)).collect();
    let marks = Period::new(period.cycles().iter().map(level).collect(), marks);
    let is_blank = match marks.filter(|_| period.values().contains(&Grid::BLANK)) {
        Some(marks) => marks.formula().body,
        None => Expr::Int(0),
    };
    period.cycles().iter().enumerate().fold(is_blank, |rest, (axis, cycle)| {
        Expr::binary(
            Binary::Or,
            Expr::binary(Binary::Less, Expr::Var(axis), Expr::Int(cycle.low)),
            rest,
        )
    })
}
