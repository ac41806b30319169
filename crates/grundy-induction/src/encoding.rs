//! Expressions as polynomials, with an unknown for each operation that is not one.
//!
//! An operation that Python leaves undefined, such as `x // 0`, gets an unknown of which nothing is
//! said. So what is shown holds whichever value it is given.

use grundy_model::expr::{Binary, Expr, Unary};

use num_integer::Integer;

use crate::linear::{Formula, Poly};
use crate::{Halt, Step};

const HIGHEST_POWER: i128 = 4;
const LONGEST_SHIFT: i128 = 100;
const LONGEST_TABLE: usize = 64;
const MOST_UNKNOWNS: usize = 120;

/// What an unknown stands for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Symbol {
    Free,
    /// The first where the test holds, and else the second.
    Choice(Formula, Poly, Poly),
    Quotient(Poly, Poly),
    Root(Poly),
    Gcd(Poly, Poly),
    TrailingZeros(Poly),
    PowerOfTwo(Poly),
    /// The law's own value at these arguments.
    Call(Vec<Poly>),
}

#[derive(Default)]
pub(crate) struct Encoding {
    pub(crate) symbols: Vec<Symbol>,
    /// The two sides of each product in which neither is constant.
    pub(crate) products: Vec<(Poly, Poly)>,
}

impl Encoding {
    pub(crate) fn free(&mut self) -> Poly {
        self.symbols.push(Symbol::Free);
        Poly::unknown(self.symbols.len() - 1)
    }

    pub(crate) fn unknown(&mut self, symbol: Symbol) -> Step<Poly> {
        let known = self.symbols.iter().position(|known| *known == symbol);
        let index = known.unwrap_or(self.symbols.len());
        self.symbols.extend(known.is_none().then_some(symbol));
        let too_many = || Halt::Unproved("it has too many operations for linear arithmetic".into());
        let operations = self.symbols.iter().filter(|known| **known != Symbol::Free).count();
        (operations <= MOST_UNKNOWNS).then(|| Poly::unknown(index)).ok_or_else(too_many)
    }

    fn choice(&mut self, test: Formula, then: Poly, otherwise: Poly) -> Step<Poly> {
        match () {
            () if test == Formula::of(true) || then == otherwise => Ok(then),
            () if test == Formula::of(false) => Ok(otherwise),
            () => self.unknown(Symbol::Choice(test, then, otherwise)),
        }
    }

    fn product(&mut self, a: Poly, b: Poly) -> Step<Poly> {
        let product = a.times(&b)?;
        self.products.extend(a.as_constant().or(b.as_constant()).is_none().then_some((a, b)));
        Ok(product)
    }

    pub(crate) fn remainder(&mut self, a: &Poly, b: &Poly) -> Step<Poly> {
        a.plus(-1, &self.quotient(a.clone(), b.clone())?.times(b)?)
    }

    pub(crate) fn call(&mut self, arguments: Vec<Poly>) -> Step<Poly> {
        self.unknown(Symbol::Call(arguments))
    }

    /// A factor that is common to both is cancelled, so that equal quotients get one unknown.
    fn quotient(&mut self, a: Poly, b: Poly) -> Step<Poly> {
        let common = a.content().gcd(&b.content()).gcd(&b.constant());
        match b.as_constant() {
            Some(divisor @ 1..) if divisor == common => return Ok(a.floor(common)),
            None if common > 1 => {}
            _ => return self.unknown(Symbol::Quotient(a, b)),
        }
        let (cancelled, whole) =
            (Symbol::Quotient(a.floor(common), b.floor(common)), Symbol::Quotient(a, b.clone()));
        let (cancelled, whole) = (self.unknown(cancelled)?, self.unknown(whole)?);
        self.choice(Poly::int(0).less(&b)?, cancelled, whole)
    }

    fn lowest_bit(&mut self, a: Poly) -> Step<Poly> {
        let zero = Poly::int(0);
        if a != zero && a.content() % 2 == 0 {
            let is_odd = a.constant() % 2 != 0;
            return if is_odd {
                Ok(Poly::int(1))
            } else {
                zero.plus(2, &self.lowest_bit(a.floor(2))?)
            };
        }
        let zeros = self.unknown(Symbol::TrailingZeros(a.clone()))?;
        let power = self.power_of_two(zeros)?;
        self.choice(a.equal(&zero)?, zero, power)
    }

    fn power_of_two(&mut self, exponent: Poly) -> Step<Poly> {
        match exponent.as_constant() {
            Some(exponent @ 0..LONGEST_SHIFT) => Ok(Poly::int(1_i128 << exponent)),
            _ => self.unknown(Symbol::PowerOfTwo(exponent)),
        }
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
            Expr::If(parts) => {
                let [test, then, otherwise] = &**parts;
                self.truth(then, vars)?.when(&self.truth(test, vars)?, self.truth(otherwise, vars)?)
            }
            _ => self.int(expr, vars)?.equal(&Poly::int(0))?.negated(),
        })
    }

    pub(crate) fn int(&mut self, expr: &Expr, vars: &[Poly]) -> Step<Poly> {
        use Binary::{And, AtMost, Equal, Less, Or, Unequal};
        let encoded = match expr {
            Expr::Int(value) => Some(Poly::int(*value)),
            Expr::Var(index) => vars.get(*index).cloned(),
            Expr::Unary(Unary::Not, _)
            | Expr::Binary(Less | AtMost | Equal | Unequal | And | Or, ..) => {
                let test = self.truth(expr, vars)?;
                Some(self.choice(test, Poly::int(1), Poly::int(0))?)
            }
            Expr::If(parts) => {
                let [test, then, otherwise] = &**parts;
                let (test, then) = (self.truth(test, vars)?, self.int(then, vars)?);
                let otherwise = self.int(otherwise, vars)?;
                Some(self.choice(test, then, otherwise)?)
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
                let arguments = arguments
                    .iter()
                    .map(|argument| self.int(argument, vars))
                    .collect::<Step<_>>()?;
                Some(self.call(arguments)?)
            }
            Expr::Unary(op, a) => self.int(a, vars).and_then(|a| self.unary(*op, a))?,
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

    fn unary(&mut self, op: Unary, a: Poly) -> Step<Option<Poly>> {
        let zero = Poly::int(0);
        Ok(Some(match op {
            Unary::Neg => zero.plus(-1, &a)?,
            Unary::Abs => self.choice(a.less(&zero)?, zero.plus(-1, &a)?, a)?,
            Unary::Isqrt => self.unknown(Symbol::Root(a))?,
            Unary::TrailingZeros => self.unknown(Symbol::TrailingZeros(a))?,
            Unary::Lowbit => self.lowest_bit(a)?,
            _ => return Ok(None),
        }))
    }

    fn binary(&mut self, op: Binary, a: Poly, b: Poly) -> Step<Option<Poly>> {
        Ok(Some(match (op, b.as_constant()) {
            (Binary::Add, _) => a.plus(1, &b)?,
            (Binary::Sub, _) => a.plus(-1, &b)?,
            (Binary::Mul, _) => self.product(a, b)?,
            (Binary::Div, _) => self.quotient(a, b)?,
            (Binary::Mod, _) => self.remainder(&a, &b)?,
            (Binary::Min, _) => self.choice(a.at_most(&b)?, a, b)?,
            (Binary::Max, _) => self.choice(a.at_most(&b)?, b, a)?,
            (Binary::Gcd, _) => self.unknown(Symbol::Gcd(a, b))?,
            (Binary::Shl, _) => self.power_of_two(b).and_then(|power| self.product(a, power))?,
            (Binary::Shr, _) => {
                self.power_of_two(b).and_then(|power| self.unknown(Symbol::Quotient(a, power)))?
            }
            (Binary::Pow, Some(exponent @ 0..=HIGHEST_POWER)) => {
                (0..exponent).try_fold(Poly::int(1), |power, _| self.product(power, a.clone()))?
            }
            (Binary::Pow, _) if a.as_constant() == Some(2) => self.power_of_two(b)?,
            (Binary::BitAnd, _) if a.plus(1, &b)? == Poly::int(0) => self.lowest_bit(a)?,
            (Binary::BitAnd, Some(mask @ 1..)) if mask & (mask + 1) == 0 => {
                self.remainder(&a, &Poly::int(mask + 1))?
            }
            _ => return Ok(None),
        }))
    }
}
