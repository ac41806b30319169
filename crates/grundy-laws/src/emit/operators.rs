//! Python's operators, and folds, in the target language.

use num_bigint::BigInt;

use super::Language::{Cpp, Python, Rust};
use super::expression::{Code, Level, Scope, Writer};
use crate::expr::bounds::{Bounds, LENGTH_BITS};
use crate::expr::{Binary, Expr, Fold, Gather, Series, Unary};

/// Up to here, the rounding in the helper `Wide` leaves its sign beyond doubt.
const WIDE_BITS: u64 = 168;

impl Writer {
    pub(super) fn unary(&self, op: Unary, operand: &Expr, scope: &Scope) -> Code {
        if let (Unary::Isqrt, Some(wide)) = (op, self.wide(operand, scope)) {
            return Code::call("wide_isqrt", &[&wide], wide.bounds.unary(op));
        }
        let a = match op {
            Unary::PrimeFactors | Unary::DistinctPrimes | Unary::Divisors => {
                self.word(operand, scope)
            }
            Unary::LeastPrime | Unary::GreatestPrime => self.word(operand, scope),
            _ => self.int(operand, scope),
        };
        let bounds = a.bounds.unary(op);
        if !self.holds(&bounds) {
            // Only the least value of the type has no opposite.
            let opposite =
                self.checked("sub", &[&self.literal(0), &a], &a.bounds.unary(Unary::Neg));
            let bounds = bounds.and(&Bounds::signed(self.bits));
            return match op {
                Unary::Neg => opposite,
                Unary::Abs => Code::call("magnitude", &[&opposite], bounds),
                _ => Code::call("lowbit", &[&opposite], bounds),
            };
        }
        match op {
            Unary::Neg => {
                let text = format!("-{}", self.typed(a).within(Level::Atom));
                Code { text, level: Level::Sign, bounds, is_typed: true }
            }
            Unary::Lowbit
                if self.language == Python || matches!(operand, Expr::Var(_) | Expr::Item) =>
            {
                let a = a.within(Level::Atom);
                Code { text: format!("{a} & -{a}"), level: Level::Bits, bounds, is_typed: true }
            }
            Unary::Abs if self.language != Python => Code::call("magnitude", &[&a], bounds),
            _ => Code::call(op.name(), &[&a], bounds),
        }
    }

    pub(super) fn binary(&self, op: Binary, left: &Expr, right: &Expr, scope: &Scope) -> Code {
        let (mut a, mut b) = (self.int(left, scope), self.int(right, scope));
        let mut bounds = a.bounds.binary(op, &b.bounds);
        let naturals = a.bounds.is_natural() && b.bounds.is_natural();
        if let (Binary::Sub, Expr::Binary(Binary::Div | Binary::Mod | Binary::Shr, same, _)) =
            (op, right)
            && naturals
            && **same == *left
        {
            bounds.low = bounds.low.max(0.into());
        }
        if matches!(op, Binary::Mod | Binary::Gcd) {
            // The quotient of the least value by -1 traps, even where only the remainder is wanted.
            self.holds(&a.bounds.binary(Binary::Div, &b.bounds));
        }
        let (fits, int) = (self.holds(&bounds), self.int_type());
        let last_bit = self.literal(self.bits as i64 - 1);
        let shifts_out = self.language != Python && b.bounds.high > last_bit.bounds.high;
        let name = match (op, self.language) {
            (Binary::Add, _) if !fits => return self.checked("add", &[&a, &b], &bounds),
            (Binary::Sub, _) if !fits => return self.checked("sub", &[&a, &b], &bounds),
            (Binary::Mul, _) if !fits => return self.checked("mul", &[&a, &b], &bounds),
            (Binary::Pow, _) if !fits => return self.checked("power", &[&a, &b], &bounds),
            (Binary::Shl, Cpp | Rust) if !fits || shifts_out || !naturals => {
                let power = Expr::binary(Binary::Pow, Expr::Int(2), right.clone());
                return self.binary(Binary::Mul, left, &power, scope);
            }
            (Binary::Min | Binary::Max, Cpp) => format!("std::{}<{int}>", op.name()),
            (Binary::Min | Binary::Max, Rust) => format!("{int}::{}", op.name()),
            (Binary::Pow, Cpp | Rust) => "power".to_owned(),
            (Binary::Gcd, Cpp | Rust) => "euclid".to_owned(),
            (Binary::Div, Cpp | Rust) if !naturals => "floor_div".to_owned(),
            (Binary::Mod, Cpp | Rust) if !naturals => "floor_mod".to_owned(),
            _ => op.name().to_owned(),
        };
        let bounds = if fits { bounds } else { bounds.and(&Bounds::signed(self.bits)) };
        let chains = matches!(left, Expr::Binary(inner, ..) if *inner == op);
        let (level, left, right) = match op {
            _ if name.starts_with(char::is_alphabetic) => {
                return Code::call(&name, &[&a, &b], bounds);
            }
            Binary::Add | Binary::Sub => (Level::Sum, Level::Sum, Level::Product),
            Binary::Mul | Binary::Div | Binary::Mod => {
                (Level::Product, Level::Product, Level::Sign)
            }
            Binary::Pow => (Level::Sign, Level::Atom, Level::Atom),
            _ if chains && a.level == Level::Bits => (Level::Bits, Level::Bits, Level::Product),
            _ => (Level::Bits, Level::Product, Level::Product),
        };
        if op == Binary::Shr && shifts_out {
            let least = if self.language == Cpp {
                format!("std::min<{int}>")
            } else {
                format!("{int}::min")
            };
            b = Code::call(&least, &[&b, &last_bit], last_bit.bounds.clone());
        }
        if !b.is_typed || matches!(op, Binary::Shl | Binary::Shr) {
            a = self.typed(a);
        }
        let symbol = if op == Binary::Div && self.language != Python { "/" } else { &name };
        Code {
            text: format!("{} {symbol} {}", a.within(left), b.within(right)),
            level,
            bounds,
            is_typed: true,
        }
    }

    /// A polynomial that passes 128 bits, as the helper `Wide`. Its bounds cover every partial sum.
    pub(super) fn wide(&self, expr: &Expr, scope: &Scope) -> Option<Code> {
        use Binary::{Add, Mul, Pow, Sub};
        if self.language == Python
            || self.bits == 64
            || !matches!(expr, Expr::Binary(Add | Sub | Mul | Pow, ..))
        {
            return None;
        }
        let (code, size, overflows) = self.polynomial(expr, scope);
        (overflows && size.bits() <= WIDE_BITS).then_some(code)
    }

    /// With the sum of its terms' sizes, and whether plain arithmetic would overflow.
    fn polynomial(&self, expr: &Expr, scope: &Scope) -> (Code, BigInt, bool) {
        let (op, left, right) = match expr {
            Expr::Binary(op @ (Binary::Add | Binary::Sub | Binary::Mul), a, b) => (*op, a, b),
            Expr::Binary(Binary::Pow, a, b) if **b == Expr::Int(2) => (Binary::Mul, a, a),
            _ => {
                let leaf = self.int(expr, scope);
                let name = if self.language == Cpp { "Wide" } else { "Wide::new" };
                return (
                    Code::call(name, &[&leaf], leaf.bounds.clone()),
                    leaf.bounds.magnitude(),
                    false,
                );
            }
        };
        let [(a, a_size, a_over), (b, b_size, b_over)] =
            [left, right].map(|side| self.polynomial(side, scope));
        let (level, tighter, size) = match op {
            Binary::Mul => (Level::Product, Level::Sign, a_size * b_size),
            _ => (Level::Sum, Level::Product, a_size + b_size),
        };
        let (text, bounds) = (
            format!("{} {} {}", a.within(level), op.name(), b.within(tighter)),
            a.bounds.binary(op, &b.bounds),
        );
        let overflows = a_over || b_over || !bounds.fits(self.bits);
        (Code { text, level, bounds, is_typed: true }, size, overflows)
    }

    pub(super) fn fold(&self, fold: &Fold, scope: &Scope) -> Code {
        let (series, count) = self.series(&fold.series, scope);
        let mut inner = scope.clone();
        (inner.item.bounds, inner.place.bounds) = (series.bounds.clone(), count.clone());
        let term = self.int(&fold.term, &inner);
        let named = |code: &Code, expr: Expr, unused: &str| {
            if fold.term.has(&|part| *part == expr) { code.text.clone() } else { unused.to_owned() }
        };
        let unused = if self.language == Cpp { "" } else { "_" };
        let (x, i) =
            (named(&inner.item, Expr::Item, unused), named(&inner.place, Expr::Place, unused));
        let (int, members, text) = (self.int_type(), &series.text, &term.text);
        let members = match self.language {
            _ if fold.term == Expr::Item => members.clone(),
            Python if i == unused => format!("[{text} for {x} in {members}]"),
            Python => format!("[{text} for {i}, {x} in enumerate({members})]"),
            Cpp => {
                let [x, i] = [x, i].map(|name| format!("{int} {name}").trim_end().to_owned());
                format!("each({members}, [&]({x}, {i}) {{ return {text}; }})")
            }
            Rust => format!("&each({members}, |{x}, {i}| {text})"),
        };
        let members = Code::atom(members, term.bounds);
        let bounds = members.bounds.gathered(fold.gather, &count);
        let name = match fold.gather {
            Gather::Sum if !self.holds(&bounds) => {
                return self.checked("sum", &[&members], &bounds);
            }
            Gather::Columns(modulus) => {
                return Code::call("columns", &[&members, &self.literal(modulus.into())], bounds);
            }
            Gather::Xor => "xor_of",
            Gather::Sum => "sum",
            Gather::Min => "least",
            Gather::Max => "greatest",
            Gather::Gcd => "common_divisor",
            Gather::Mex => "mex",
        };
        self.holds(&bounds);
        Code::call(name, &[&members], bounds)
    }

    /// The list, with the bounds of a member; and those of its length.
    fn series(&self, series: &Series, scope: &Scope) -> (Code, Bounds) {
        let borrow = if self.language == Rust { "&" } else { "" };
        let step = |name: &str, operand: &str| format!("{borrow}{name}({operand})");
        let (mut text, mut bounds, count) = match &series.exponents_of {
            Some(number) => {
                let number = self.word(number, scope);
                let most = Bounds::new(0, number.bounds.high.bits());
                (step("exponents", &number.text), most.clone(), most)
            }
            None if self.language != Python && self.bits > 64 => (
                step("widened", &scope.tuple.text),
                scope.tuple.bounds.clone(),
                Bounds::unsigned(LENGTH_BITS),
            ),
            None => (
                scope.tuple.text.clone(),
                scope.tuple.bounds.clone(),
                Bounds::unsigned(LENGTH_BITS),
            ),
        };
        if series.sorted {
            text = step("sorted", &text);
        }
        if series.gaps {
            text = step("gaps", &text);
            let mut gaps = bounds.binary(Binary::Sub, &bounds);
            gaps.low = if series.sorted { 0.into() } else { gaps.low };
            bounds = bounds.or(&gaps);
            self.holds(&bounds);
        }
        if series.reversed {
            text = if self.language == Python { text + "[::-1]" } else { step("reversed", &text) };
        }
        match (series.alternate, self.language) {
            (Some(first), Python) => text = format!("{text}[{first}::2]"),
            (Some(first), _) => text = step("every_second", &format!("{text}, {first}")),
            (None, _) => {}
        }
        (Code::atom(text, bounds), count)
    }
}
