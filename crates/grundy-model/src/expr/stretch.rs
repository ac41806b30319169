//! What an expression does along evenly spaced points, without visiting them.
//!
//! At the point `first + t * step`, a value is `slope * t` plus a rest within bounds. This is interval
//! arithmetic in which `x - (x - 1)` is still 1. It is strict: an expression that may be undefined
//! at one of the points has no result. The cost is that of the expression, however many they are.

use std::cell::Cell;
use std::rc::Rc;

use grundy_core::Work;
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use super::bounds::Bounds;
use super::{Binary, Expr, Number, Unary};

/// Powers and shifts are followed up to so many bits.
const MOST_BITS: u64 = 1 << 15;
/// For each bit of the greatest length, [`Stretch::extent`] may try so many stretches.
const TRIES_A_BIT: u64 = 16;

/// For an operator on long ints, for each pair of their words.
const WORD_WORK: Work = Work(64);

/// Evenly spaced points, at least one.
#[derive(Clone, Debug)]
pub struct Stretch {
    vars: Vec<Course>,
    /// The greatest `t`.
    last: BigInt,
    /// Its only point, where that fits machine integers.
    small: Option<Vec<i64>>,
    work: Rc<Cell<Work>>,
}

/// The values of an expression: `slope * t`, and a rest.
#[derive(Clone, Debug)]
struct Course {
    slope: BigInt,
    rest: Bounds,
}

impl Course {
    fn within(rest: Bounds) -> Self {
        Self { slope: BigInt::ZERO, rest }
    }

    fn of(value: impl Into<BigInt>) -> Self {
        let value = value.into();
        Self::within(Bounds::new(value.clone(), value))
    }

    fn only(&self) -> Option<&BigInt> {
        self.rest.only().filter(|_| self.slope.is_zero())
    }

    fn plus(&self, other: &Self) -> Self {
        let (a, b) = (&self.rest, &other.rest);
        let rest = Bounds::new(&a.low + &b.low, &a.high + &b.high);
        Self { slope: &self.slope + &other.slope, rest }
    }

    fn minus(&self, other: &Self) -> Self {
        let (a, b) = (&self.rest, &other.rest);
        let rest = Bounds::new(&a.low - &b.high, &a.high - &b.low);
        Self { slope: &self.slope - &other.slope, rest }
    }

    fn times(&self, factor: &BigInt) -> Self {
        let rest = Bounds::around([&self.rest.low * factor, &self.rest.high * factor]);
        Self { slope: &self.slope * factor, rest }
    }
}

impl Stretch {
    pub fn point(at: &[BigInt]) -> Self {
        let vars = at.iter().cloned().map(Course::of).collect();
        let small = at.iter().map(ToPrimitive::to_i64).collect();
        Self { vars, last: BigInt::ZERO, small, work: Rc::default() }
    }

    /// The points `origin + t * step`, for `count` values of `t` from `first` up.
    fn new((origin, step): (&[BigInt], &[BigInt]), first: &BigInt, count: &BigInt) -> Self {
        let at: Vec<BigInt> = origin.iter().zip(step).map(|(at, by)| at + by * first).collect();
        let mut stretch = Self::point(&at);
        if *count > 1.into() {
            (stretch.last, stretch.small) = (count - 1, None);
            stretch.vars.iter_mut().zip(step).for_each(|(var, by)| var.slope = by.clone());
        }
        stretch
    }

    /// How many of the points `origin + t * step`, from `t = 0` and at most `most`, lie in stretches
    /// that pass the test. The first has `count` points. They double while they pass and halve when
    /// they fail, so loose bounds only make them shorter. It gives up after O(log `most`) tries.
    pub fn extent<E>(
        (origin, step): (&[BigInt], &[BigInt]),
        mut count: BigInt,
        most: &BigInt,
        mut passes: impl FnMut(&Self) -> Result<bool, E>,
    ) -> Result<BigInt, E> {
        let (mut done, mut has_failed) = (BigInt::ZERO, false);
        for _ in 0..TRIES_A_BIT * most.bits() {
            count = count.min(most - &done);
            if !count.is_positive() {
                break;
            }
            let is_passed = passes(&Self::new((origin, step), &done, &count))?;
            if is_passed {
                done += &count;
                count <<= u8::from(!has_failed);
            } else {
                count >>= 1;
            }
            has_failed = !is_passed;
        }
        Ok(done)
    }

    /// The same points with one more variable, which may be anywhere within these bounds.
    #[must_use]
    pub fn with(&self, var: Bounds) -> Self {
        let vars = self.vars.iter().cloned().chain([Course::within(var)]).collect();
        Self { vars, last: self.last.clone(), small: None, work: Rc::clone(&self.work) }
    }

    /// The least and greatest value that it may have. At a lone point they are exact.
    pub fn bounds(&self, expr: &Expr) -> Option<Bounds> {
        Some(self.spread(&self.course(expr)?))
    }

    /// Whether it holds, if that is shown to be the same at all the points.
    pub fn truth(&self, test: &Expr) -> Option<bool> {
        self.bounds(test)?.truth()
    }

    /// Whether it is shown to be variable `var` plus `by`, at all the points.
    pub fn is_shift(&self, expr: &Expr, var: usize, by: &BigInt) -> bool {
        let both = self.course(expr).zip(self.vars.get(var));
        both.is_some_and(|(value, var)| value.minus(var).only() == Some(by))
    }

    /// What arithmetic on ints of several words has cost so far.
    pub fn work(&self) -> Work {
        self.work.get()
    }

    fn charge(&self, operand: &Course) {
        let words = operand.rest.low.bits().max(operand.rest.high.bits()) / 64;
        self.work.set(self.work.get() + WORD_WORK * words * words);
    }

    fn spread(&self, course: &Course) -> Bounds {
        let (rise, mut bounds) = (&course.slope * &self.last, course.rest.clone());
        let end = if rise.is_negative() { &mut bounds.low } else { &mut bounds.high };
        *end += rise;
        bounds
    }

    fn course(&self, expr: &Expr) -> Option<Course> {
        if let Some(value) = self.small.as_ref().and_then(|at| expr.value(at)) {
            return Some(Course::of(value));
        }
        match expr {
            Expr::Int(value) => Some(Course::of(*value)),
            Expr::Var(index) => self.vars.get(*index).cloned(),
            Expr::Unary(op, operand) => self.unary(*op, self.course(operand)?),
            Expr::Binary(op, left, right) => {
                let left = self.course(left)?;
                match op {
                    Binary::And if self.spread(&left).truth() == Some(false) => Some(Course::of(0)),
                    Binary::Or if self.spread(&left).truth() == Some(true) => Some(Course::of(1)),
                    _ => self.binary(*op, left, self.course(right)?),
                }
            }
            Expr::If(parts) => match self.bounds(&parts[0])?.truth() {
                Some(holds) => self.course(&parts[if holds { 1 } else { 2 }]),
                None => Some(Course::within(self.bounds(&parts[1])?.or(&self.bounds(&parts[2])?))),
            },
            Expr::Pick(list, index) => {
                list.get(self.course(index)?.only()?.to_usize()?).copied().map(Course::of)
            }
            _ => None,
        }
    }

    fn unary(&self, op: Unary, a: Course) -> Option<Course> {
        self.charge(&a);
        if let Some(value) = a.only() {
            return BigInt::unary(op, value).map(Course::of);
        }
        let all = self.spread(&a);
        match op {
            Unary::Neg => Some(Course::of(0).minus(&a)),
            Unary::Abs if all.is_natural() => Some(a),
            Unary::Abs if all.high.is_negative() => self.unary(Unary::Neg, a),
            Unary::Abs | Unary::Not => Some(Course::within(all.unary(op))),
            Unary::Isqrt | Unary::BitLength if all.is_natural() => {
                Some(Course::within(all.unary(op)))
            }
            _ => None,
        }
    }

    fn binary(&self, op: Binary, a: Course, b: Course) -> Option<Course> {
        use Binary::*;
        if !matches!(op, Add | Sub | Min | Max | Less | AtMost) {
            self.charge(&a);
        }
        let exact = |a: &BigInt, b: &BigInt| {
            let each = match op {
                Pow => a.bits().saturating_sub(1),
                _ => (op == Shl).into(),
            };
            (b * each <= MOST_BITS.into()).then(|| BigInt::binary(op, a, b))?
        };
        match (op, a.only(), b.only()) {
            (_, Some(a), Some(b)) => return exact(a, b).map(Course::of),
            (Add, ..) => return Some(a.plus(&b)),
            (Sub, ..) => return Some(a.minus(&b)),
            (Mul, Some(factor), _) => return Some(b.times(factor)),
            (Mul, _, Some(factor)) => return Some(a.times(factor)),
            _ => {}
        }
        let (x, y, gap) = (self.spread(&a), self.spread(&b), self.spread(&a.minus(&b)));
        Some(Course::within(match op {
            Less | AtMost | Equal | Unequal => gap.binary(op, &Bounds::new(0, 0)),
            Min | Max if gap.is_natural() => return Some(if op == Max { a } else { b }),
            Min | Max if !gap.high.is_positive() => return Some(if op == Max { b } else { a }),
            Min | Max | Mul | And | Or => x.binary(op, &y),
            Div | Mod if !y.holds(&BigInt::ZERO) => x.binary(op, &y),
            DigitCount if x.is_natural() && y.low > 1.into() => x.binary(op, &y),
            // The table's bounds on these stop at a fixed number of bits.
            Pow if x.low.is_positive() => {
                Bounds::new(exact(&x.low, &y.low)?, exact(&x.high, &y.high)?)
            }
            Shl if x.is_natural() => Bounds::new(exact(&x.low, &y.low)?, exact(&x.high, &y.high)?),
            Shr if x.is_natural() => Bounds::new(exact(&x.low, &y.high)?, exact(&x.high, &y.low)?),
            _ => return None,
        }))
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::Rng;

    use super::*;

    fn random_expr(random: &mut Rng, depth: u32) -> Expr {
        let choice = if depth == 0 { random.u8(..2) } else { random.u8(..9) };
        let unary = [Unary::Neg, Unary::Not, Unary::Abs, Unary::Isqrt, Unary::BitLength];
        let (unary, binary) = (random.choice(unary).unwrap(), *random.choice(Binary::ALL).unwrap());
        let (int, var) = (random.i64(-3..12), random.usize(..2));
        let mut inner = || random_expr(random, depth - 1);
        match choice {
            0 => Expr::Int(int),
            1 => Expr::Var(var),
            2 => Expr::unary(unary, inner()),
            3 => Expr::choice(inner(), inner(), inner()),
            4 => Expr::binary(Binary::Sub, inner(), inner()),
            _ => Expr::binary(binary, inner(), inner()),
        }
    }

    #[test]
    fn what_is_shown_holds_at_every_point() {
        let (mut random, mut shown) = (Rng::with_seed(1), 0);
        for _ in 0..20_000 {
            let expr = random_expr(&mut random, 3);
            let origin = [(); 2].map(|()| BigInt::from(random.i64(-4..30)));
            let step = [(); 2].map(|()| BigInt::from(random.i64(-2..3)));
            let (count, by) = (random.i64(1..7), BigInt::from(random.i64(-1..2)));
            let stretch = Stretch::new((&origin, &step), &BigInt::ZERO, &count.into());
            let Some(bounds) = stretch.bounds(&expr) else { continue };
            shown += 1;
            for t in 0..count {
                let at = [0, 1].map(|var| &origin[var] + &step[var] * t);
                let value = expr.value(&at).unwrap_or_else(|| panic!("{expr:?} at {at:?}"));
                assert!(bounds.holds(&value), "{expr:?} at {at:?}");
                assert!(!stretch.is_shift(&expr, 0, &by) || value == &at[0] + &by, "{expr:?}");
            }
        }
        assert!(shown > 10_000, "{shown}");
    }
}
