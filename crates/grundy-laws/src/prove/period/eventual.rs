//! Runs a model's loops on a heap that is larger than any of its constants.
//!
//! Each test on the heap alone comes out one way from some size on, which raises the threshold.
//! Tests on counters split the run into cases.

use super::linear::{COUNTERS, Linear, Quotient};
use crate::expr::{Binary, Expr, Number, Unary};
use crate::model::{Counter, Family, Step};

const MOST_WORK: u64 = 1 << 24;
/// Of the conditions in one case, whose pairs are compared.
const MOST_CONDITIONS: usize = 256;

pub(super) enum Stuck {
    /// The rules ask for the heap modulo this.
    Modulus(i128),
    /// They are not linear, or too long.
    Shape,
}

type Run<T> = Result<T, Stuck>;
/// Conditions that hold together, each of which has a counter.
type Case = Vec<Linear>;
type Cases<T> = Vec<(Case, T)>;

/// One move for each choice of counters that meets the conditions. No counter is confined to a
/// fixed number of values.
pub(super) struct Moves {
    pub(super) conditions: Case,
    pub(super) parts: Vec<Linear>,
}

pub(super) struct Eventual {
    pub(super) modulus: i128,
    pub(super) residue: i128,
    /// All that was found holds for heaps from this size up.
    pub(super) threshold: i128,
    work: u64,
}

/// The values of the variables in scope, and how many counters they use.
#[derive(Clone)]
struct Scope {
    vars: Vec<Linear>,
    counters: usize,
}

impl Eventual {
    pub(super) fn new(modulus: i128) -> Self {
        Self { modulus, residue: 0, threshold: i64::MIN.into(), work: 0 }
    }

    pub(super) fn moves(&mut self, family: &Family) -> Run<Vec<Moves>> {
        let (scope, mut found) = (Scope { vars: vec![Linear::HEAP], counters: 0 }, Vec::new());
        self.walk(family, &family.region.steps, &scope, Case::new(), &mut found)?;
        Ok(found)
    }

    fn walk(
        &mut self,
        family: &Family,
        steps: &[Step],
        scope: &Scope,
        case: Case,
        found: &mut Vec<Moves>,
    ) -> Run<()> {
        let next = match steps.first() {
            None => return self.leave(family, scope, case, found),
            Some(Step::Count(counter)) => self.turns(counter, scope, case)?,
            Some(Step::Test(test)) => {
                let cases = self.passing(std::slice::from_ref(test), &scope.vars, case)?;
                cases.into_iter().map(|case| (case, scope.clone())).collect()
            }
        };
        next.into_iter()
            .try_for_each(|(case, scope)| self.walk(family, &steps[1..], &scope, case, found))
    }

    /// Each turn of a loop with a fixed number of them, or else all at once.
    fn turns(&mut self, counter: &Counter, scope: &Scope, case: Case) -> Run<Cases<Scope>> {
        let mut turns = Vec::new();
        let with = |value, counters| Scope { vars: [&scope.vars[..], &[value]].concat(), counters };
        for (case, low) in self.value(&counter.low, &scope.vars, case)? {
            let low = low.whole().ok_or(Stuck::Shape)?;
            let highs = match &counter.high {
                Some(high) => self.value(high, &scope.vars, case)?,
                None => vec![(case, Linear::default().into())],
            };
            for (case, high) in highs {
                let last = counter.high.as_ref().and(high.plus((-low).into()));
                let mut each = Vec::new();
                if let Some(last) = last.and_then(Quotient::as_constant) {
                    self.spend(last.clamp(0, MOST_WORK.into()) as u64)?;
                    let turn = |turn: i128| (case.clone(), with(low + turn.into(), scope.counters));
                    each.extend((0..=last).map(turn));
                } else if scope.counters < COUNTERS {
                    let turn = Linear::counter(scope.counters);
                    let left = last.map(|last| last.over - turn * last.under);
                    let mut case = Some(case);
                    for condition in [turn].into_iter().chain(left) {
                        case = case.and_then(|case| self.assume(case, condition));
                    }
                    each.extend(case.map(|case| (case, with(low + turn, scope.counters + 1))));
                } else {
                    return Err(Stuck::Shape);
                }
                for (case, scope) in each {
                    let cases = self.passing(&counter.within, &scope.vars, case)?;
                    turns.extend(cases.into_iter().map(|case| (case, scope.clone())));
                }
            }
        }
        Ok(turns)
    }

    fn leave(
        &mut self,
        family: &Family,
        scope: &Scope,
        case: Case,
        found: &mut Vec<Moves>,
    ) -> Run<()> {
        let mut sums = vec![(case, Vec::new())];
        for part in &family.parts {
            let [heap] = &part.arguments[..] else { return Err(Stuck::Shape) };
            for (case, parts) in std::mem::take(&mut sums) {
                for (case, copies) in self.value(&part.copies, &scope.vars, case)? {
                    let copies = copies.as_constant().filter(|copies| (0..64).contains(copies));
                    let copies = copies.ok_or(Stuck::Shape)? as usize;
                    for (case, heap) in self.value(heap, &scope.vars, case)? {
                        let more = vec![heap.whole().ok_or(Stuck::Shape)?; copies];
                        sums.push((case, [&parts[..], &more].concat()));
                    }
                }
            }
        }
        sums.into_iter()
            .try_for_each(|(conditions, parts)| self.unroll(Moves { conditions, parts }, found))
    }

    /// Gives each value in turn to a counter that two conditions confine.
    fn unroll(&mut self, moves: Moves, found: &mut Vec<Moves>) -> Run<()> {
        let Moves { conditions, parts } = &moves;
        self.spend(1 + conditions.len().pow(2) as u64)?;
        let pairs = conditions.iter().flat_map(|&a| conditions.iter().map(move |&b| (a, b)));
        let confined = pairs.filter_map(|(lower, upper)| {
            let counter = lower.counters.iter().position(|&factor| factor == 1)?;
            Some(((lower + upper).as_constant()?, counter, Linear::counter(counter) - lower))
        });
        let Some((width, counter, first)) = confined.min_by_key(|confined| confined.0) else {
            found.push(moves);
            return Ok(());
        };
        for turn in 0..=width {
            self.spend(1)?;
            let fixed = |form: &Linear| form.substitute(counter, first + turn.into());
            let case =
                conditions.iter().try_fold(Case::new(), |case, c| self.assume(case, fixed(c)));
            if let Some(conditions) = case {
                self.unroll(Moves { conditions, parts: parts.iter().map(fixed).collect() }, found)?;
            }
        }
        Ok(())
    }

    fn spend(&mut self, work: u64) -> Run<()> {
        self.work += work;
        if self.work < MOST_WORK { Ok(()) } else { Err(Stuck::Shape) }
    }

    /// `None` if the conditions are seen never to hold together.
    fn assume(&mut self, mut case: Case, condition: Linear) -> Option<Case> {
        let condition = condition.reduced();
        if !condition.has_counters() {
            return self.holds(condition).then_some(case);
        }
        for &other in &case {
            let both = condition + other;
            let never = both.heap < 0 || (both.heap == 0 && both.constant < 0);
            if never && !both.has_counters() && !self.holds(both) {
                return None;
            }
        }
        match case.iter_mut().find(|other| (**other - condition).as_constant().is_some()) {
            Some(other) => other.constant = other.constant.min(condition.constant),
            None => case.push(condition),
        }
        Some(case)
    }

    /// Whether a condition on the heap alone holds from the threshold on.
    fn holds(&mut self, condition: Linear) -> bool {
        if condition.heap == 0 {
            return condition.constant >= 0;
        }
        let rising = if condition.heap > 0 { condition } else { condition.failing() };
        self.threshold = self.threshold.max(-rising.reduced().constant);
        condition.heap > 0
    }

    /// The cases in which `value` is at least 0, and those in which it is not.
    fn sign(&mut self, value: Quotient, case: Case) -> Cases<bool> {
        let sides = [(value.over, true), (value.over.failing(), false)];
        let assume = |(condition, sign)| Some((self.assume(case.clone(), condition)?, sign));
        sides.into_iter().filter_map(assume).collect()
    }

    fn is_nonzero(&mut self, value: Quotient, case: Case) -> Cases<bool> {
        let mut cases = Vec::new();
        for (case, is_natural) in self.sign(value, case) {
            if is_natural {
                cases.extend(
                    self.sign(value.negated(), case).into_iter().map(|(c, zero)| (c, !zero)),
                );
            } else {
                cases.push((case, true));
            }
        }
        cases
    }

    fn truth(&mut self, test: &Expr, vars: &[Linear], case: Case) -> Run<Cases<bool>> {
        let values = self.value(test, vars, case)?;
        Ok(values.into_iter().flat_map(|(case, value)| self.is_nonzero(value, case)).collect())
    }

    fn passing(&mut self, tests: &[Expr], vars: &[Linear], case: Case) -> Run<Vec<Case>> {
        let mut cases = vec![case];
        for test in tests {
            for case in std::mem::take(&mut cases) {
                let truths = self.truth(test, vars, case)?;
                cases.extend(truths.into_iter().filter_map(|(case, holds)| holds.then_some(case)));
            }
        }
        Ok(cases)
    }

    fn value(&mut self, expr: &Expr, vars: &[Linear], case: Case) -> Run<Cases<Quotient>> {
        self.spend(1 + case.len() as u64)?;
        let mut cases = Vec::new();
        match expr {
            _ if case.len() > MOST_CONDITIONS => return Err(Stuck::Shape),
            Expr::Int(value) => cases.push((case, i128::from(*value).into())),
            Expr::Var(index) => cases.push((case, (*vars.get(*index).ok_or(Stuck::Shape)?).into())),
            Expr::If(parts) => {
                for (case, holds) in self.truth(&parts[0], vars, case)? {
                    cases.extend(self.value(&parts[if holds { 1 } else { 2 }], vars, case)?);
                }
            }
            Expr::Binary(op @ (Binary::And | Binary::Or), left, right) => {
                for (case, holds) in self.truth(left, vars, case)? {
                    let decides = holds == (*op == Binary::Or);
                    let truths =
                        if decides { vec![(case, holds)] } else { self.truth(right, vars, case)? };
                    cases.extend(pick(truths, 1.into(), 0.into()));
                }
            }
            Expr::Binary(op, left, right) => {
                for (case, left) in self.value(left, vars, case)? {
                    for (case, right) in self.value(right, vars, case)? {
                        cases.extend(self.binary(*op, left, right, case)?);
                    }
                }
            }
            Expr::Unary(op, operand) => {
                for (case, operand) in self.value(operand, vars, case)? {
                    cases.extend(match op {
                        Unary::Neg => vec![(case, operand.negated())],
                        Unary::Not => pick(self.is_nonzero(operand, case), 0.into(), 1.into()),
                        Unary::Abs => pick(self.sign(operand, case), operand, operand.negated()),
                        _ => vec![(case, exactly(i64::unary(*op, &small(operand)?))?)],
                    });
                }
            }
            Expr::Pick(list, index) => {
                for (case, index) in self.value(index, vars, case)? {
                    let entry = usize::try_from(small(index)?).ok().and_then(|i| list.get(i));
                    cases.push((case, exactly(entry.copied())?));
                }
            }
            _ => return Err(Stuck::Shape),
        }
        let fits = |value: &Quotient| value.over.is_modest() && value.under < 1 << 12;
        if cases.iter().all(|(_, value)| fits(value)) { Ok(cases) } else { Err(Stuck::Shape) }
    }

    fn binary(&mut self, op: Binary, a: Quotient, b: Quotient, case: Case) -> Run<Cases<Quotient>> {
        if let (Ok(a), Ok(b)) = (small(a), small(b)) {
            return Ok(vec![(case, exactly(i64::binary(op, &a, &b))?)]);
        }
        let whole = |value: Quotient| value.whole().ok_or(Stuck::Shape);
        let excess = || a.plus(b.negated()).ok_or(Stuck::Shape);
        let factor =
            |value| small(value).ok().filter(|f| f.unsigned_abs() < 1 << 12).map(i128::from);
        let (no, yes) = (0.into(), 1.into());
        let value = match (op, factor(a), factor(b)) {
            (Binary::Add, ..) => a.plus(b).ok_or(Stuck::Shape)?,
            (Binary::Sub, ..) => excess()?,
            (Binary::Mul, Some(by), _) => (whole(b)? * by).into(),
            (Binary::Mul, _, Some(by)) => (whole(a)? * by).into(),
            (Binary::Div, _, Some(by @ 1..)) => Quotient { under: a.under * by, ..a },
            (Binary::Shr, _, Some(bits @ 0..12)) => Quotient { under: a.under << bits, ..a },
            (Binary::Mod, _, Some(by @ 1..)) => self.remainder(a, by)?.into(),
            (Binary::BitAnd, _, Some(mask @ 0..)) => {
                let by = (mask as u128 + 1).next_power_of_two() as i128;
                (self.remainder(a, by)? & mask).into()
            }
            (Binary::Min, ..) => return Ok(pick(self.sign(excess()?, case), b, a)),
            (Binary::Max, ..) => return Ok(pick(self.sign(excess()?, case), a, b)),
            (Binary::Less, ..) => return Ok(pick(self.sign(excess()?, case), no, yes)),
            (Binary::AtMost, ..) => return Ok(pick(self.sign(excess()?.negated(), case), yes, no)),
            (Binary::Equal, ..) => return Ok(pick(self.is_nonzero(excess()?, case), no, yes)),
            (Binary::Unequal, ..) => return Ok(pick(self.is_nonzero(excess()?, case), yes, no)),
            _ => return Err(Stuck::Shape),
        };
        Ok(vec![(case, value)])
    }

    fn remainder(&self, Quotient { over, under }: Quotient, by: i128) -> Run<i128> {
        if over.has_counters() {
            Err(Stuck::Shape)
        } else if over.heap * self.modulus % (by * under) != 0 {
            Err(Stuck::Modulus(by * under))
        } else {
            Ok((over.constant + over.heap * self.residue).div_euclid(under).rem_euclid(by))
        }
    }
}

fn pick(truths: Cases<bool>, yes: Quotient, no: Quotient) -> Cases<Quotient> {
    truths.into_iter().map(|(case, holds)| (case, if holds { yes } else { no })).collect()
}

fn small(value: Quotient) -> Run<i64> {
    value.as_constant().and_then(|constant| constant.try_into().ok()).ok_or(Stuck::Shape)
}

fn exactly(value: Option<i64>) -> Run<Quotient> {
    value.map(|value| i128::from(value).into()).ok_or(Stuck::Shape)
}
