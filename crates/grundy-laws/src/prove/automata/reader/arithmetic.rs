//! The operators whose values are numbers.

use std::collections::BTreeMap;

use grundy_automata::{Claim, Linear, Surd};
use itertools::Itertools;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive};

use super::digits::Count;
use super::{
    Piece, Result, Scope, Term, constant, construct, flipped, guarded, is, operator, plain,
};
use crate::expr::{Binary, Expr, Number, Unary};

/// An operand with no more values than this may be taken case by case.
const FEW: usize = 64;
const LONGEST_LIST: usize = 1 << 12;
const LONGEST_SHIFT: u32 = 64;

impl Scope<'_> {
    pub(super) fn unary(&self, op: Unary, a: &Expr) -> Result<Term> {
        if let Some((surd, factor)) = multiple_of_surd(op, a) {
            return self.floor_of_multiple(surd, factor);
        }
        self.each(self.term(a)?, |scope, a| scope.apply_unary(op, a))
    }

    pub(super) fn binary(&self, op: Binary, a: &Expr, b: &Expr) -> Result<Term> {
        let (left, right) = match (op, a, b) {
            (Binary::Mod, _, &Expr::Int(modulus @ 1..)) => (self.congruent(a, modulus)?, b),
            (Binary::BitAnd, other, mask @ &Expr::Int(bits @ 0..0x4000))
            | (Binary::BitAnd, mask @ &Expr::Int(bits @ 0..0x4000), other) => {
                let modulus = (bits as u64 + 1).next_power_of_two();
                (self.congruent(other, modulus as i64)?, mask)
            }
            (Binary::Min, other, cap @ &Expr::Int(most @ 0..))
            | (Binary::Min, cap @ &Expr::Int(most @ 0..), other) => {
                (self.capped(other, most)?, cap)
            }
            (Binary::Mod, ..) if self.exponent(b).is_some() => {
                let mask = Expr::binary(Binary::Sub, b.clone(), Expr::Int(1));
                return self.binary(Binary::BitAnd, a, &mask);
            }
            (Binary::Pow, &Expr::Int(base), _) if self.is_logarithm(b, base) => {
                return self.power(b);
            }
            (Binary::Shl, _, _) if self.is_logarithm(b, 2) => {
                return self.pairwise(Binary::Mul, self.term(a)?, self.power(b)?);
            }
            _ => (self.term(a)?, b),
        };
        self.pairwise(op, left, self.term(right)?)
    }

    pub(super) fn pairwise(&self, op: Binary, left: Term, right: Term) -> Result<Term> {
        self.each(left, |scope, a| scope.each(right.clone(), |scope, b| scope.apply(op, a, b)))
    }

    /// A term that equals the expression modulo `modulus`. A count of digits has no other.
    fn congruent(&self, expr: &Expr, modulus: i64) -> Result<Term> {
        if let Some(count) = Count::of(expr).filter(|count| self.can_count(count, modulus)) {
            return self.count(&count, modulus as u32, true);
        }
        if let Some(bit) = self.shifted_bit(expr).filter(|_| modulus == 2) {
            return self.term(&bit);
        }
        let is_bitwise = |op| matches!(op, Binary::Xor | Binary::BitAnd | Binary::BitOr);
        match expr {
            Expr::Binary(op, a, b)
                if expr.has(&|part| Count::of(part).is_some())
                    && (matches!(op, Binary::Add | Binary::Sub | Binary::Mul)
                        || is_bitwise(*op) && modulus.count_ones() == 1) =>
            {
                self.pairwise(*op, self.congruent(a, modulus)?, self.congruent(b, modulus)?)
            }
            Expr::If(parts) => self.choice(parts, |scope, side| scope.congruent(side, modulus)),
            _ => self.term(expr),
        }
    }

    /// A term that equals the expression where either is below `most`.
    pub(super) fn capped(&self, expr: &Expr, most: i64) -> Result<Term> {
        let values = most.max(0).saturating_add(1);
        match Count::of(expr).filter(|count| self.can_count(count, values)) {
            Some(count) => self.count(&count, values as u32, false),
            None => self.term(expr),
        }
    }

    fn apply_unary(&self, op: Unary, a: &Linear) -> Result<Term> {
        if let Some(a) = a.as_constant() {
            return self.folded(BigInt::unary(op, a));
        }
        match op {
            Unary::Neg => Ok(plain(a.negated())),
            Unary::Abs => self.magnitude(a),
            Unary::Lowbit if self.reader.base() == Some(2) => {
                self.each(self.magnitude(a)?, Self::lowbit)
            }
            _ => match self.cases(a)? {
                Some(cases) => self.each(cases, |scope, a| scope.apply_unary(op, a)),
                None => Err(construct(format!("`{}` of a variable", op.name()))),
            },
        }
    }

    pub(super) fn apply(&self, op: Binary, a: &Linear, b: &Linear) -> Result<Term> {
        let shift = b.as_constant().and_then(BigInt::to_u32).filter(|&by| by <= LONGEST_SHIFT);
        let scale = shift.map(|by| BigInt::one() << by);
        let is_mask = |mask: &BigInt| (mask + 1_u8).magnitude().count_ones() == 1;
        match (op, a.as_constant(), b.as_constant(), scale) {
            (_, Some(a), Some(b), _) => self.folded(BigInt::binary(op, a, b)),
            (Binary::Add, ..) => Ok(plain(a.plus(b))),
            (Binary::Sub, ..) => Ok(plain(a.minus(b))),
            (Binary::Mul, _, Some(factor), _) => Ok(plain(a.times(factor))),
            (Binary::Mul | Binary::BitAnd, Some(_), ..) => self.apply(op, b, a),
            (Binary::Div | Binary::Mod, _, Some(divisor), _) => self.divided(op, a, divisor),
            (Binary::Shl, .., Some(scale)) => Ok(plain(a.times(&scale))),
            (Binary::Shr, .., Some(scale)) => self.divided(Binary::Div, a, &scale),
            (Binary::Min | Binary::Max, ..) => {
                let (first, second) = if op == Binary::Min { (a, b) } else { (b, a) };
                let is_first = Claim::at_most(a, b);
                let first = self.under(is_first.clone(), |_| Ok(plain(first.clone())))?;
                Ok([first, self.under(!is_first, |_| Ok(plain(second.clone())))?].concat())
            }
            (Binary::BitAnd, _, Some(mask), _)
                if (1..6).contains(&mask.bits()) && mask.is_positive() && is_mask(mask) =>
            {
                self.divided(Binary::Mod, a, &(mask + 1))
            }
            (Binary::BitAnd | Binary::BitOr | Binary::Xor, ..) if self.has_bits() => {
                self.bitwise(op, a, b)
            }
            _ => {
                if let Some(cases) = self.cases(b)? {
                    return self.each(cases, |scope, b| scope.apply(op, a, b));
                }
                let cases = self.cases(a)?.ok_or_else(|| operator(op))?;
                self.each(cases, |scope, a| scope.apply(op, a, b))
            }
        }
    }

    fn folded(&self, value: Option<BigInt>) -> Result<Term> {
        value.map_or_else(|| self.undefined(), |value| Ok(constant(value)))
    }

    fn magnitude(&self, a: &Linear) -> Result<Term> {
        self.by_sign(a, |_, _| Ok(plain(a.clone())), |_, _| Ok(plain(a.negated())))
    }

    /// A piece for each value, if it is no constant and has few here.
    pub(super) fn cases(&self, value: &Linear) -> Result<Option<Term>> {
        if value.as_constant().is_some() {
            return Ok(None);
        }
        let (size, mut cases) = (self.reader.fresh(), Vec::new());
        for is_negative in [false, true] {
            let signed = |size: Linear| if is_negative { flipped(&size) } else { size };
            let claim = self.path.clone().and(Claim::equal(value, &signed(Linear::var(size))));
            let Some(sizes) = self.reader.decider.values(&claim, size, FEW)? else {
                return Ok(None);
            };
            let cases_of_sign = sizes.into_iter().map(|size| signed(Linear::constant(size)));
            cases.extend(
                cases_of_sign.map(|case| Piece { guard: Claim::equal(value, &case), value: case }),
            );
        }
        Ok(Some(cases))
    }

    /// `//` or `%`.
    pub(super) fn divided(&self, op: Binary, a: &Linear, divisor: &BigInt) -> Result<Term> {
        if *divisor == BigInt::ZERO {
            return self.undefined();
        }
        let (sign, size) = (divisor.signum(), divisor.abs());
        // Without its whole multiples of the divisor, the dividend is seldom below 0.
        let dividend = a.times(&sign);
        let mut whole = Linear::constant(dividend.offset().div_floor(&size));
        for (var, coefficient) in dividend.terms() {
            let is_worth_it = coefficient.is_multiple_of(&size) || size == 2.into();
            let multiple = if is_worth_it { coefficient.div_floor(&size) } else { 0.into() };
            whole = whole.plus(&Linear::var(var).times(&multiple));
        }
        let rest = dividend.minus(&whole.times(&size));
        let with = |quotient: Linear| {
            let remainder = rest.minus(&quotient.times(&size));
            let guard = Claim::between(&remainder, Some(0.into()), Some(&size - 1));
            let value =
                if op == Binary::Div { quotient.plus(&whole) } else { remainder.times(&sign) };
            Ok(guarded(guard, plain(value)))
        };
        if rest.as_constant().is_some() {
            return with(Linear::default());
        }
        let quotient = Linear::var(self.reader.fresh());
        self.by_sign(&rest, |_, _| with(quotient.clone()), |_, _| with(flipped(&quotient)))
    }

    pub(super) fn entry(&self, list: &[i64], index: &Linear) -> Result<Term> {
        if let Some(index) = index.as_constant() {
            return self.folded(index.to_usize().and_then(|at| list.get(at)).map(|&n| n.into()));
        }
        if list.len() > LONGEST_LIST {
            return Err(construct(format!("a list of more than {LONGEST_LIST} values")));
        }
        let is_inside = Claim::between(index, Some(0.into()), Some(BigInt::from(list.len()) - 1));
        self.under(!is_inside, Self::undefined)?;
        let mut runs = BTreeMap::<i64, Vec<Claim>>::new();
        for (&value, run) in &(0..list.len()).chunk_by(|&place| &list[place]) {
            let (first, last) = run.minmax().into_option().expect("a run has a member");
            let run = match first == last {
                true => is(0, first),
                false => Claim::between(&Linear::var(0), Some(first.into()), Some(last.into())),
            };
            runs.entry(value).or_default().push(run);
        }
        // A variable for the index would be replaced by its value, were the places no relation.
        let (vars, bound) = self.reader.bind(std::slice::from_ref(index));
        let mut term = Vec::new();
        for (value, runs) in runs {
            let places = self.reader.decider.relation("places", 1, &Claim::any(runs))?;
            term.extend(guarded(bound.clone().and(places.of(&vars)), constant(value)));
        }
        Ok(term)
    }

    fn floor_of_multiple(&self, surd: Surd, factor: &Expr) -> Result<Term> {
        let relation = self.reader.remembered(&format!("root{}", surd.square()), || {
            let foreign = || construct(format!("a multiple of sqrt({})", surd.square()));
            self.reader.decider.floor_of_multiple(surd)?.ok_or_else(foreign)
        })?;
        let sizes = self.each(self.term(factor)?, Self::magnitude)?;
        self.each(sizes, |scope, size| Ok(scope.image(&relation, std::slice::from_ref(size))))
    }
}

/// For `isqrt(d * x ** 2)`, however its factors are arranged: `√d` and `x`.
pub(super) fn multiple_of_surd(op: Unary, operand: &Expr) -> Option<(Surd, &Expr)> {
    let (mut pending, mut square, mut factors) = (vec![operand], 1_i64, Vec::new());
    while let Some(factor) = pending.pop().filter(|_| op == Unary::Isqrt && factors.len() < 3) {
        match factor {
            Expr::Int(value) => square = square.checked_mul(*value)?,
            Expr::Binary(Binary::Mul, a, b) => pending.extend([&**a, &**b]),
            Expr::Binary(Binary::Pow, a, b) if **b == Expr::Int(2) => factors.extend([&**a, &**a]),
            _ => factors.push(factor),
        }
    }
    match factors[..] {
        [first, second] if first == second => Some((Surd::new(square.try_into().ok()?)?, first)),
        _ => None,
    }
}
