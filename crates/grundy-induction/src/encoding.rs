//! Expressions as polynomials, with an unknown for each operation that is not one.
//!
//! An operation that Python leaves undefined, such as `x // 0`, gets an unknown of which nothing is
//! said but that it depends on the operands alone. So what is shown holds whichever value it is given.

use grundy_model::expr::{Binary, Each, Expr, Fold, Gather, Seq, Unary};
use num_integer::Integer;

use crate::functions::{Function, is_natural};
use crate::linear::{Formula, Poly};
use crate::{Halt, Step};

const HIGHEST_POWER: i128 = 4;
const LONGEST_TABLE: usize = 64;
const MOST_UNKNOWNS: usize = 400;
/// An operation on constants is worked out if none is larger.
const LARGEST_WORKED_OUT: u128 = 1 << 32;
const LARGEST_POWER: u128 = 1 << 100;

/// What an unknown stands for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Symbol {
    Free,
    /// The first where the test holds, and else the second.
    Choice(Formula, Poly, Poly),
    Apply(Function, Vec<Poly>),
}

#[derive(Clone, Default)]
pub(crate) struct Encoding {
    pub(crate) symbols: Vec<Symbol>,
    /// The two sides of each product in which neither is constant.
    pub(crate) products: Vec<(Poly, Poly)>,
    /// Each `if`, `min`, `max` and `abs` so far, as its test and its value.
    pub(crate) branches: Vec<(Formula, Poly)>,
    /// Which way some of those are supposed to go, by their places.
    pub(crate) case: Vec<(usize, bool)>,
    /// What that supposes, and what calls of the law are known to give.
    pub(crate) supposed: Vec<Formula>,
    /// A law that calls itself, and a test of where a call is known to end.
    pub(crate) recurrence: Option<(Expr, Expr)>,
}

impl Encoding {
    pub(crate) fn free(&mut self) -> Poly {
        self.symbols.push(Symbol::Free);
        Poly::unknown(self.symbols.len() - 1)
    }

    fn unknown(&mut self, symbol: Symbol) -> Step<Poly> {
        if let Some(index) = self.symbols.iter().position(|known| *known == symbol) {
            return Ok(Poly::unknown(index));
        }
        self.symbols.push(symbol);
        let too_many = || Halt::Unproved("it has too many operations for linear arithmetic".into());
        let operations = self.symbols.iter().filter(|known| **known != Symbol::Free).count();
        let unknown = Poly::unknown(self.symbols.len() - 1);
        (operations <= MOST_UNKNOWNS).then_some(unknown).ok_or_else(too_many)
    }

    pub(crate) fn apply(&mut self, function: Function, operands: &[&Poly]) -> Step<Poly> {
        let small = |operand: &&Poly| {
            let constant = operand.as_constant()?;
            (constant.unsigned_abs() <= LARGEST_WORKED_OUT).then_some(constant as i64)
        };
        let constants: Option<Vec<i64>> = operands.iter().map(small).collect();
        let value = constants.and_then(|constants| match (&function, &constants[..]) {
            (Function::Power, &[base, exponent]) => {
                let power = i128::from(base).checked_pow(exponent.try_into().ok()?)?;
                (power.unsigned_abs() < LARGEST_POWER).then_some(power)
            }
            _ => function.value(&constants).map(i128::from),
        });
        match value {
            Some(value) => Ok(Poly::int(value)),
            None => {
                self.unknown(Symbol::Apply(function, operands.iter().copied().cloned().collect()))
            }
        }
    }

    pub(crate) fn choice(&mut self, test: Formula, then: Poly, otherwise: Poly) -> Step<Poly> {
        match () {
            () if test == Formula::of(true) || then == otherwise => Ok(then),
            () if test == Formula::of(false) => Ok(otherwise),
            () => self.unknown(Symbol::Choice(test, then, otherwise)),
        }
    }

    /// A choice that the case may settle. Its place is the same in every case.
    fn branch(&mut self, test: Formula, then: Poly, otherwise: Poly) -> Step<Poly> {
        if let Some(&(_, holds)) = self.case.iter().find(|(place, _)| *place == self.branches.len())
        {
            self.supposed.push(if holds { test.clone() } else { test.negated() });
        }
        let value = match () {
            () if self.supposed.contains(&test) => then,
            () if self.supposed.contains(&test.negated()) => otherwise,
            () => self.choice(test.clone(), then, otherwise)?,
        };
        self.branches.push((test, value.clone()));
        Ok(value)
    }

    pub(crate) fn product(&mut self, a: &Poly, b: &Poly) -> Step<Poly> {
        let sides = (a.clone(), b.clone());
        if a.as_constant().or(b.as_constant()).is_none() && !self.products.contains(&sides) {
            self.products.push(sides);
        }
        a.times(b)
    }

    pub(crate) fn remainder(&mut self, a: &Poly, b: &Poly) -> Step<Poly> {
        a.plus(-1, &self.quotient(a, b)?.times(b)?)
    }

    pub(crate) fn call(&mut self, arguments: &[Poly]) -> Step<Poly> {
        let call = self.unknown(Symbol::Apply(Function::Call, arguments.to_vec()))?;
        // The calls that this one makes are not opened in turn.
        if let Some((law, ends)) = self.recurrence.take() {
            let opened = call.equal(&self.int(&law, arguments)?)?;
            let fact = opened.given([self.truth(&ends, arguments)?]);
            self.supposed.push(fact);
            self.recurrence = Some((law, ends));
        }
        Ok(call)
    }

    /// A factor that is common to both is cancelled, so that equal quotients get one unknown.
    pub(crate) fn quotient(&mut self, a: &Poly, b: &Poly) -> Step<Poly> {
        let common = a.content().gcd(&b.content()).gcd(&b.constant());
        match b.as_constant() {
            Some(divisor @ 1..) if divisor == common => return Ok(a.floor(common)),
            None if common > 1 => {}
            _ => return self.apply(Function::Quotient, &[a, b]),
        }
        let cancelled = self.apply(Function::Quotient, &[&a.floor(common), &b.floor(common)])?;
        let whole = self.apply(Function::Quotient, &[a, b])?;
        self.choice(Poly::int(0).less(b)?, cancelled, whole)
    }

    pub(crate) fn lowest_bit(&mut self, a: &Poly) -> Step<Poly> {
        let (zero, two) = (Poly::int(0), Poly::int(2));
        if *a != zero && a.content() % 2 == 0 {
            let is_odd = a.constant() % 2 != 0;
            return if is_odd {
                Ok(Poly::int(1))
            } else {
                two.times(&self.lowest_bit(&a.floor(2))?)
            };
        }
        let zeros = self.apply(Function::Valuation, &[a, &two])?;
        let power = self.apply(Function::Power, &[&two, &zeros])?;
        self.choice(a.equal(&zero)?, zero, power)
    }

    /// That the expression is not 0.
    pub(crate) fn truth(&mut self, expr: &Expr, vars: &[Poly]) -> Step<Formula> {
        let mut sides = |a, b| Step::Ok((self.int(a, vars)?, self.int(b, vars)?));
        Ok(match expr {
            Expr::Binary(Binary::Less, a, b) => sides(a, b).and_then(|(a, b)| a.less(&b))?,
            Expr::Binary(Binary::AtMost, a, b) => sides(a, b).and_then(|(a, b)| a.at_most(&b))?,
            Expr::Binary(Binary::Equal, a, b) => sides(a, b).and_then(|(a, b)| a.equal(&b))?,
            Expr::Binary(Binary::Unequal, a, b) => {
                sides(a, b).and_then(|(a, b)| a.equal(&b))?.negated()
            }
            Expr::Binary(Binary::And, a, b) => {
                Formula::all([self.truth(a, vars)?, self.truth(b, vars)?])
            }
            Expr::Binary(Binary::Or, a, b) => {
                Formula::any([self.truth(a, vars)?, self.truth(b, vars)?])
            }
            Expr::Unary(Unary::Not, a) => self.truth(a, vars)?.negated(),
            Expr::Unary(Unary::IsPrime, a) => self.int(a, vars).and_then(|a| self.is_prime(&a))?,
            Expr::If(parts) => {
                let [test, then, otherwise] = &**parts;
                self.truth(then, vars)?.when(&self.truth(test, vars)?, self.truth(otherwise, vars)?)
            }
            _ => self.int(expr, vars)?.equal(&Poly::int(0))?.negated(),
        })
    }

    pub(crate) fn is_prime(&mut self, number: &Poly) -> Step<Formula> {
        self.apply(Function::Count, &[number])?.equal(&Poly::int(1))
    }

    pub(crate) fn ints(&mut self, exprs: &[Expr], vars: &[Poly]) -> Step<Vec<Poly>> {
        exprs.iter().map(|expr| self.int(expr, vars)).collect()
    }

    pub(crate) fn int(&mut self, expr: &Expr, vars: &[Poly]) -> Step<Poly> {
        use Binary::{And, AtMost, Equal, Less, Or, Unequal};
        let encoded = match expr {
            Expr::Int(value) => Some(Poly::int(*value)),
            Expr::Var(index) => vars.get(*index).cloned(),
            Expr::Unary(Unary::Not | Unary::IsPrime, _)
            | Expr::Binary(Less | AtMost | Equal | Unequal | And | Or, ..) => {
                let test = self.truth(expr, vars)?;
                Some(self.branch(test, Poly::int(1), Poly::int(0))?)
            }
            Expr::If(parts) => {
                let [test, then, otherwise] = &**parts;
                let (test, then) = (self.truth(test, vars)?, self.int(then, vars)?);
                let otherwise = self.int(otherwise, vars)?;
                Some(self.branch(test, then, otherwise)?)
            }
            Expr::Pick(table, index) if table.len() <= LONGEST_TABLE => {
                let (index, mut entry) = (self.int(index, vars)?, self.free());
                for (place, &value) in (0..).zip(table.iter()) {
                    entry =
                        self.choice(index.equal(&Poly::int(place))?, Poly::int(value), entry)?;
                }
                Some(entry)
            }
            Expr::Recur(arguments) => {
                Some(self.ints(arguments, vars).and_then(|at| self.call(&at))?)
            }
            Expr::Fold(fold) if let Some((total, number)) = total_of_exponents(fold) => {
                let total = self.int(number, vars).and_then(|it| self.apply(total, &[&it]))?;
                Some(match **fold {
                    Fold::Reduce(Gather::Any, _) => {
                        self.choice(Poly::int(0).less(&total)?, Poly::int(1), Poly::int(0))?
                    }
                    _ => total,
                })
            }
            Expr::Unary(op, a) => self.int(a, vars).and_then(|a| self.unary(*op, &a))?,
            Expr::Binary(op, a, b) => {
                let (a, b) = (self.int(a, vars)?, self.int(b, vars)?);
                self.binary(*op, a, b)?
            }
            _ => None,
        };
        let name =
            expr.operator().map_or("a long table or a list".into(), |op| format!("`{}`", op.name));
        encoded.ok_or_else(|| Halt::Unproved(format!("no lemma speaks of {name}")))
    }

    fn unary(&mut self, op: Unary, a: &Poly) -> Step<Option<Poly>> {
        let (zero, two) = (Poly::int(0), Poly::int(2));
        Ok(Some(match op {
            Unary::Neg => zero.plus(-1, a)?,
            Unary::Abs => self.branch(zero.at_most(a)?, a.clone(), zero.plus(-1, a)?)?,
            Unary::Isqrt => self.apply(Function::Root, &[a])?,
            Unary::TrailingZeros => self.apply(Function::Valuation, &[a, &two])?,
            Unary::Lowbit => self.lowest_bit(a)?,
            Unary::BitLength => self.apply(Function::Digits, &[a, &two])?,
            Unary::Popcount => self.apply(Function::Popcount, &[a])?,
            Unary::PrimeFactors => self.apply(Function::Count, &[a])?,
            Unary::LeastPrime => self.apply(Function::LeastPrime, &[a])?,
            Unary::GreatestPrime => self.apply(Function::GreatestPrime, &[a])?,
            Unary::PrimesUpTo => self.apply(Function::PrimesUpTo, &[a])?,
            Unary::Divisors => self.apply(Function::Divisors, &[a])?,
            Unary::DistinctPrimes => {
                self.apply(Function::Total(Gather::Sum, Expr::Int(1)), &[a])?
            }
            _ => return Ok(None),
        }))
    }

    fn binary(&mut self, op: Binary, a: Poly, b: Poly) -> Step<Option<Poly>> {
        let mut two_to = |exponent| self.apply(Function::Power, &[&Poly::int(2), exponent]);
        Ok(Some(match (op, b.as_constant()) {
            (Binary::Shl, _) => two_to(&b).and_then(|power| self.product(&a, &power))?,
            (Binary::Shr, _) => two_to(&b).and_then(|power| self.quotient(&a, &power))?,
            (Binary::Add, _) => a.plus(1, &b)?,
            (Binary::Sub, _) => a.plus(-1, &b)?,
            (Binary::Mul, _) => self.product(&a, &b)?,
            (Binary::Div, _) => self.quotient(&a, &b)?,
            (Binary::Mod, _) => self.remainder(&a, &b)?,
            (Binary::Min, _) => self.branch(a.at_most(&b)?, a, b)?,
            (Binary::Max, _) => self.branch(a.at_most(&b)?, b, a)?,
            (Binary::Gcd, _) => self.apply(Function::Gcd, &[&a, &b])?,
            (Binary::Xor, _) => self.xor(a, b)?,
            (Binary::Valuation, _) => self.apply(Function::Valuation, &[&a, &b])?,
            (Binary::DigitCount, _) => self.apply(Function::Digits, &[&a, &b])?,
            (Binary::Pow, Some(exponent @ 0..=HIGHEST_POWER)) => {
                (0..exponent).try_fold(Poly::int(1), |power, _| self.product(&power, &a))?
            }
            (Binary::Pow, _) => self.apply(Function::Power, &[&a, &b])?,
            (Binary::BitAnd, _) if a.plus(1, &b)? == Poly::int(0) => self.lowest_bit(&a)?,
            (Binary::BitAnd, _) if let Some(gap @ (1 | -1)) = a.plus(-1, &b)?.as_constant() => {
                let greater = if gap == 1 { a } else { b };
                greater.plus(-1, &self.lowest_bit(&greater)?)?
            }
            (Binary::BitAnd, Some(mask @ 1..)) if mask & (mask + 1) == 0 => {
                self.remainder(&a, &Poly::int(mask + 1))?
            }
            (Binary::BitAnd, _) => self.and(a, b)?,
            (Binary::BitOr, _) => a.plus(1, &b)?.plus(-1, &self.and(a, b)?)?,
            _ => return Ok(None),
        }))
    }

    /// `a & ~b` is written by `a & b`, so that the lemmas need only speak of natural numbers.
    pub(crate) fn and(&mut self, a: Poly, b: Poly) -> Step<Poly> {
        let is_complement = |it: &Poly| {
            it.constant() < 0 && it.terms().find(|(of, _)| !of.is_empty()).is_none_or(|it| it.1 < 0)
        };
        match [a.clone().min(b.clone()), a.max(b)] {
            [a, b] if a == b => Ok(a),
            [a, b] | [b, a] if is_complement(&b) => {
                a.plus(-1, &self.and(a.clone(), Poly::int(-1).plus(-1, &b)?)?)
            }
            [a, b] => self.apply(Function::And, &[&a, &b]),
        }
    }

    pub(crate) fn xor(&mut self, a: Poly, b: Poly) -> Step<Poly> {
        match [a.clone().min(b.clone()), a.max(b)] {
            [a, b] if a == b => Ok(Poly::int(0)),
            [zero, other] | [other, zero] if zero == Poly::int(0) => Ok(other),
            [a, b] => self.apply(Function::Xor, &[&a, &b]),
        }
    }
}

/// The function that it is, and its operand. For `any`, the function counts.
pub(crate) fn total_of_exponents(fold: &Fold) -> Option<(Function, &Expr)> {
    let (gather, list) =
        if let Fold::Reduce(gather, list) = fold { (*gather, list) } else { return None };
    let (number, term, test) = match list {
        Seq::Exponents(number) => (number, &Expr::Item(0), &None),
        Seq::Each(each) => match &**each {
            Each { over, term, test } if let [Seq::Exponents(number)] = &over[..] => {
                (number, term, test)
            }
            _ => return None,
        },
        _ => return None,
    };
    let (gather, term) = match gather {
        Gather::Sum | Gather::Xor | Gather::Max => (gather, term.clone()),
        Gather::Any => (Gather::Sum, term.clone().truth()),
        Gather::Len => (Gather::Sum, Expr::Int(1)),
        _ => return None,
    };
    let term = test.iter().fold(term, |term, test| Expr::choice(test.clone(), term, Expr::Int(0)));
    if term.has(&|part| matches!(part, Expr::Var(_) | Expr::Item(1..))) {
        return None;
    }
    match (gather, term.with_items(&[Expr::Var(0)])) {
        (Gather::Sum, Expr::Var(_)) => Some((Function::Count, number)),
        (_, term) => is_natural(&term).then_some((Function::Total(gather, term), number)),
    }
}
