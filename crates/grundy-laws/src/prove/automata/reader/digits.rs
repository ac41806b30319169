//! The operators that look at digits.
//!
//! No automaton relates a number to a count of its digits. But one can keep the count modulo a
//! constant, or up to one, and can match a place with the power of the base that stands there.

use std::sync::Arc;

use grundy_automata::{Claim, Linear, Relation};
use num_bigint::BigInt;
use num_traits::Pow;

use super::{Halt, Reader, Result, Scale, Scope, Slot, Term, constant, flipped, guarded, plain};
use crate::expr::{Binary, Expr, Unary};

const MOST_COUNTED: i64 = 80;
pub(super) const LARGEST_EXPONENT: i64 = 1 << 10;

/// A count of a number's digits in a constant base.
pub(super) struct Count<'a> {
    /// `DigitSum`, `DigitCount` or `Valuation`.
    kind: Binary,
    number: &'a Expr,
    pub(super) base: i64,
}

impl<'a> Count<'a> {
    pub(super) fn of(expr: &'a Expr) -> Option<Self> {
        use Binary::{DigitCount, DigitSum, Valuation};
        let (kind, number, base) = match expr {
            Expr::Unary(Unary::Popcount, number) => (DigitSum, number, 2),
            Expr::Unary(Unary::BitLength, number) => (DigitCount, number, 2),
            Expr::Unary(Unary::TrailingZeros, number) => (Valuation, number, 2),
            Expr::Binary(kind @ (DigitSum | DigitCount | Valuation), number, base) => {
                let Expr::Int(base) = **base else { return None };
                (*kind, number, base)
            }
            _ => return None,
        };
        Some(match (kind, &**number) {
            // A root is below b^k just where its square is below b^2k.
            (DigitCount, Expr::Unary(Unary::Isqrt, number)) if (2..=6).contains(&base) => {
                Self { kind, number, base: base * base }
            }
            _ => Self { kind, number, base },
        })
    }
}

impl Reader<'_> {
    /// That the second number is a power of two, and is a bit of the first.
    pub(in super::super) fn bit(&self) -> Result<Arc<Relation>> {
        if self.base() != Some(2) || self.scale != Scale::Plain {
            return Err(Halt::Unproved("no automaton adds any number of such nimbers".into()));
        }
        let step = |track, state: &Option<(bool, u8)>, digit| match (track, (*state)?, digit) {
            (0, (is_found, _), _) => Some((is_found, digit)),
            (_, (is_found, _), 0) => Some((is_found, 0)),
            (_, (false, 1), _) => Some((true, 0)),
            _ => None,
        };
        let accepts = |state: &Option<(bool, u8)>| *state == Some((true, 0));
        self.remembered("bit", || {
            Ok(self.decider.machine("bit", 2, Some((false, 0)), step, accepts)?)
        })
    }
}

impl Scope<'_> {
    pub(super) fn has_bits(&self) -> bool {
        self.reader.base().is_some_and(|base| base.count_ones() == 1)
    }

    /// The last argument of a relation that is a function of the others, which are not negative.
    pub(super) fn image(&self, function: &Arc<Relation>, arguments: &[Linear]) -> Term {
        let ((mut vars, bound), result) = (self.reader.bind(arguments), self.reader.fresh());
        vars.push(result);
        guarded(bound.and(function.of(&vars)), plain(Linear::var(result)))
    }

    /// In two's complement, as Python has it.
    pub(super) fn bitwise(&self, op: Binary, a: &Linear, b: &Linear) -> Result<Term> {
        let (name, of): (_, fn(u8, u8) -> u8) = match op {
            Binary::BitAnd => ("bitand", |a, b| a & b),
            Binary::BitOr => ("bitor", |a, b| a | b),
            _ => ("xor", |a, b| a ^ b),
        };
        let ones = self.reader.decider.numeration().radix() as u8 - 1;
        // A number below 0 is given with its bits flipped, and its sign is the bits above those.
        let signed = |scope: &Self, signs: [u8; 2], sizes: [&Linear; 2]| {
            let sign = of(signs[0], signs[1]);
            let name = format!("{name}{}{}", signs[0].min(1), signs[1].min(1));
            let step = |track, state: &Option<u8>, digit: u8| match (track, (*state)?) {
                (0, _) => Some(digit ^ signs[0]),
                (1, first) => Some(of(first, digit ^ signs[1]) ^ sign),
                (_, wanted) => (digit == wanted).then_some(0),
            };
            let make =
                || Ok(self.reader.decider.machine(&name, 3, Some(0), step, Option::is_some)?);
            let size =
                scope.image(&self.reader.remembered(&name, make)?, &sizes.map(Linear::clone));
            scope.each(size, |_, size| {
                Ok(plain(if sign == 0 { size.clone() } else { flipped(size) }))
            })
        };
        let with = |scope: &Self, sign: u8, a: &Linear| {
            let natural = |scope: &Self, b: &Linear| signed(scope, [sign, 0], [a, b]);
            scope.by_sign(b, natural, |scope, b| signed(scope, [sign, ones], [a, b]))
        };
        self.by_sign(a, |scope, a| with(scope, 0, a), |scope, a| with(scope, ones, a))
    }

    /// The least place that a natural number uses, or 0.
    pub(super) fn lowbit(&self, number: &Linear) -> Result<Term> {
        self.place(Binary::Valuation, number, 0)
    }

    pub(super) fn can_count(&self, count: &Count, values: i64) -> bool {
        self.reader.base() == Some(count.base) && values <= MOST_COUNTED
    }

    /// The count modulo `values` if it `wraps`, and else at most `values - 1`.
    pub(super) fn count(&self, count: &Count, values: u32, wraps: bool) -> Result<Term> {
        let step = |_, &(has_begun, total): &(bool, u32), digit: u8| {
            let has_begun = has_begun || digit != 0;
            let total = match count.kind {
                Binary::DigitSum => total + u32::from(digit),
                Binary::Valuation if digit != 0 => 0,
                _ => total + u32::from(has_begun),
            };
            (has_begun, if wraps { total % values } else { total.min(values - 1) })
        };
        let natural = |scope: &Self, number: &Linear| {
            let (vars, bound) = scope.reader.bind(std::slice::from_ref(number));
            let mut term = Vec::new();
            for value in 0..values {
                let (name, is_value) =
                    (count.kind.name(), |&(_, total): &(bool, u32)| total == value);
                let relation = scope.reader.decider.machine(name, 1, (false, 0), step, is_value)?;
                term.extend(guarded(bound.clone().and(relation.of(&vars)), constant(value)));
            }
            Ok(term)
        };
        self.each(self.term(count.number)?, |scope, number| {
            scope.by_sign(number, natural, |scope, _| scope.undefined())
        })
    }

    /// Whether it is the number of a place in this base, give or take a constant.
    pub(super) fn is_logarithm(&self, expr: &Expr, base: i64) -> bool {
        self.reader.base() == Some(base)
            && match without_offset(expr).0 {
                Expr::Var(index) => matches!(self.slots[*index], Slot::Exponent(_)),
                core => {
                    Count::of(core).is_some_and(|c| c.base == base && c.kind != Binary::DigitSum)
                }
            }
    }

    /// The base to the power of a logarithm.
    pub(super) fn power(&self, exponent: &Expr) -> Result<Term> {
        let (core, offset) = without_offset(exponent);
        let scale = self.base_to(offset.unsigned_abs());
        self.each(self.raised(core)?, |scope, power| {
            if offset >= 0 {
                return Ok(plain(power.times(&scale)));
            }
            let is_fraction = Claim::less(power, &Linear::constant(scale.clone()));
            scope.under(is_fraction.clone(), Self::undefined)?;
            scope.under(!is_fraction, |scope| scope.divided(Binary::Div, power, &scale))
        })
    }

    /// The logarithm e of `2 ** e` or `1 << e`, in base 2.
    pub(super) fn exponent<'e>(&self, power: &'e Expr) -> Option<&'e Expr> {
        match power {
            Expr::Binary(op, a, by)
                if matches!(
                    (op, &**a),
                    (Binary::Pow, Expr::Int(2)) | (Binary::Shl, Expr::Int(1))
                ) =>
            {
                Some(&**by).filter(|by| self.is_logarithm(by, 2))
            }
            _ => None,
        }
    }

    /// Of `a >> e` or `a // 2 ** e` for a logarithm e, the lowest bit. No automaton gives the rest.
    pub(super) fn shifted_bit(&self, expr: &Expr) -> Option<Expr> {
        let (number, by) = match expr {
            Expr::Binary(Binary::Shr, a, by) if self.is_logarithm(by, 2) => (a, &**by),
            Expr::Binary(Binary::Div, a, power) => (a, self.exponent(power)?),
            _ => return None,
        };
        let power = Expr::binary(Binary::Pow, Expr::Int(2), by.clone());
        let bit = Expr::binary(Binary::BitAnd, (**number).clone(), power);
        Some(Expr::binary(Binary::Unequal, bit, Expr::Int(0)))
    }

    /// Terms in the same order as two expressions, if one is a logarithm and the other is one too
    /// or a small constant.
    pub(super) fn powers_alike(&self, sides: [&Expr; 2]) -> Result<Option<[Term; 2]>> {
        let is_logarithm =
            |side: &&Expr| self.reader.base().is_some_and(|b| self.is_logarithm(side, b));
        let is_small = |side: &&Expr| *without_offset(side).0 == Expr::Int(0);
        if !sides.iter().any(is_logarithm) || !sides.iter().all(|s| is_logarithm(s) || is_small(s))
        {
            return Ok(None);
        }
        let [left, right] = sides.map(without_offset);
        let scaled = |(core, offset): (&Expr, i64)| {
            let scale = self.base_to((offset - left.1.min(right.1)).unsigned_abs());
            self.each(self.raised(core)?, |_, power| Ok(plain(power.times(&scale))))
        };
        Ok(Some([scaled(left)?, scaled(right)?]))
    }

    /// The claim that a natural number is a power of the base.
    pub(super) fn is_power(&self, var: grundy_automata::Var) -> Result<Claim> {
        Ok(self.places(Binary::Valuation)?.of(&[var, var]))
    }

    /// The base to the power of 0, or of a logarithm with no offset.
    fn raised(&self, core: &Expr) -> Result<Term> {
        if let Expr::Var(index) = core
            && let Slot::Exponent(power) = &self.slots[*index]
        {
            return Ok(plain(power.clone()));
        }
        let Some(count) = Count::of(core) else { return Ok(constant(1)) };
        self.each(self.term(count.number)?, |scope, number| {
            let natural = |scope: &Self, number: &Linear| scope.place(count.kind, number, 1);
            scope.by_sign(number, natural, |scope, _| scope.undefined())
        })
    }

    /// The base to the power of a natural number's `Valuation` or `DigitCount`.
    fn place(&self, kind: Binary, number: &Linear, at_zero: i64) -> Result<Term> {
        let is_positive = Claim::less(&Linear::default(), number);
        let power = self.image(&self.places(kind)?, std::slice::from_ref(number));
        Ok([guarded(!is_positive.clone(), constant(at_zero)), guarded(is_positive, power)].concat())
    }

    /// As [`Scope::place`], for positive numbers only.
    fn places(&self, kind: Binary) -> Result<Arc<Relation>> {
        let is_lowest = kind == Binary::Valuation;
        // The stage is 0 before the power's 1, then 1, and 2 once the verdict is settled.
        let step = |track, state: &Option<(u8, bool)>, digit: u8| {
            let (stage, is_set) = (*state)?;
            let stage = match (is_lowest, stage, is_set, digit) {
                _ if track == 0 => return Some((stage, digit != 0)),
                (true, 0, _, 0) | (false, 0, false, 0) => 0,
                (false, 0, false, 1) => 1,
                (true, 0, true, 1)
                | (true, 2, false, 0)
                | (false, 1, true, 0)
                | (false, 2, _, 0) => 2,
                _ => return None,
            };
            Some((stage, false))
        };
        let name = if is_lowest { "lowest" } else { "above" };
        let accepts = |state: &Option<(u8, bool)>| state.is_some_and(|(stage, _)| stage == 2);
        self.reader.remembered(name, || {
            Ok(self.reader.decider.machine(name, 2, Some((0, false)), step, accepts)?)
        })
    }

    pub(super) fn base_to(&self, exponent: u64) -> BigInt {
        Pow::pow(BigInt::from(self.reader.decider.numeration().radix()), exponent)
    }
}

/// The expression as a sum of another and a small constant.
fn without_offset(expr: &Expr) -> (&Expr, i64) {
    let (rest, offset) = match expr {
        Expr::Int(offset) => ((&Expr::Int(0), 0), Some(*offset)),
        Expr::Binary(op, a, b) => match (op, &**a, &**b) {
            (Binary::Add, &Expr::Int(offset), rest) | (Binary::Add, rest, &Expr::Int(offset)) => {
                (without_offset(rest), Some(offset))
            }
            (Binary::Sub, rest, Expr::Int(offset)) => (without_offset(rest), offset.checked_neg()),
            _ => return (expr, 0),
        },
        _ => return (expr, 0),
    };
    let total = offset.and_then(|offset| offset.checked_add(rest.1));
    match total.filter(|total| (-LARGEST_EXPONENT..=LARGEST_EXPONENT).contains(total)) {
        Some(total) => (rest.0, total),
        None => (expr, 0),
    }
}
