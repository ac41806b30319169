//! Nimbers that count digits, such as `trailing_zeros(n)`.
//!
//! No automaton relates a number to such a count g, but one relates it to the base to the power g.
//! Powers are in the order of their exponents, and the mex rule asks for nothing but that order.

use grundy_automata::{Claim, Var};
use num_bigint::BigUint;
use num_traits::{Pow, ToPrimitive};

use super::digits::LARGEST_EXPONENT;
use super::{Halt, Reader, Result, Scope, Term, constant, construct};
use crate::expr::{Binary, Expr};

/// What the track of a nimber holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in super::super) enum Scale {
    #[default]
    Plain,
    /// This base to the power of the nimber.
    Powers(u8),
}

impl Scale {
    /// `None` if the track would be too long.
    pub(in super::super) fn track(self, nimber: &BigUint) -> Option<BigUint> {
        const LONGEST: u32 = 1 << 22;
        match self {
            Self::Plain => Some(nimber.clone()),
            Self::Powers(base) => {
                Some(Pow::pow(BigUint::from(base), nimber.to_u32().filter(|&n| n <= LONGEST)?))
            }
        }
    }

    pub(in super::super) fn zero(self) -> u8 {
        (self != Self::Plain).into()
    }

    pub(in super::super) fn nimber(self, track: BigUint) -> BigUint {
        match self {
            Self::Plain => track,
            Self::Powers(base) => (track.to_radix_le(base.into()).len() - 1).into(),
        }
    }
}

impl<'a> Reader<'a> {
    /// That the track holds some nimber.
    pub(in super::super) fn is_nimber(&'a self, track: Var) -> Result<Claim> {
        if self.scale == Scale::Plain {
            Ok(Claim::Is(true))
        } else {
            self.scope([]).is_power(track)
        }
    }
}

impl Scope<'_> {
    /// The track of the nimber `expr`.
    pub(super) fn nimber(&self, expr: &Expr) -> Result<Term> {
        match self.reader.scale {
            Scale::Plain => self.term(expr),
            Scale::Powers(base) => self.exponential(base.into(), expr, 0),
        }
    }

    /// `base ** (expr + shift)`, which has no value where that exponent is below 0.
    fn exponential(&self, base: i64, expr: &Expr, shift: i64) -> Result<Term> {
        if shift.abs() > LARGEST_EXPONENT {
            return Err(construct("a large nimber beside a count of digits"));
        }
        let side = |scope: &Self, side: &Expr| scope.exponential(base, side, shift);
        let shifted = Expr::binary(Binary::Add, expr.clone(), Expr::Int(shift));
        let is_count = |side: &Expr| self.is_logarithm(side, base);
        match expr {
            _ if is_count(&shifted) => self.power(&shifted),
            Expr::Int(0) if shift < 0 => self.undefined(),
            Expr::Int(0) => Ok(constant(self.base_to(shift.unsigned_abs()))),
            Expr::If(parts) => self.choice(parts, side),
            Expr::Binary(op @ (Binary::Min | Binary::Max), a, b) => {
                let [first, second] = if *op == Binary::Min { [a, b] } else { [b, a] };
                let is_first = Expr::binary(Binary::AtMost, (**a).clone(), (**b).clone());
                self.choice(&[is_first, (**first).clone(), (**second).clone()], side)
            }
            _ => {
                // A count, or 0, and a term of few values that is added to it.
                let mut splits = vec![(&Expr::Int(0), expr, 1)];
                match expr {
                    Expr::Binary(Binary::Add, a, b) => splits.extend([(&**a, &**b, 1), (b, a, 1)]),
                    Expr::Binary(Binary::Sub, a, b) => splits.push((a, b, -1)),
                    _ => {}
                }
                for (rest, few, sign) in splits {
                    let Some(cases) = self.few_values(few)? else { continue };
                    return self.each(cases, |scope, value| {
                        let value = value.as_constant().and_then(ToPrimitive::to_i32);
                        let value = value.map_or(i64::from(i32::MAX), i64::from);
                        scope.exponential(base, rest, shift + sign * value)
                    });
                }
                Err(construct("nimbers that are neither sums nor counts of digits"))
            }
        }
    }

    /// With a constant in each piece, if that can be.
    fn few_values(&self, expr: &Expr) -> Result<Option<Term>> {
        let constants = |term| {
            self.each(term, |scope, value| match value.as_constant() {
                Some(value) => Ok(constant(value.clone())),
                None => scope.cases(value)?.ok_or_else(|| construct("many values")),
            })
        };
        match self.term(expr).and_then(constants) {
            Err(Halt::Construct(_)) => Ok(None),
            term => term.map(Some),
        }
    }
}
