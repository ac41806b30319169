//! An expression as people read it: in Python, with a plain name for each function that it lacks.

use super::{Binary, Expr, Fold, Gather, Series, Unary};

/// What to call the things that an expression mentions.
#[derive(Clone, Debug)]
pub struct Names<'a> {
    pub vars: Vec<&'a str>,
    pub tuple: &'a str,
    /// For [`Expr::Recur`].
    pub function: &'a str,
}

/// How tightly Python binds each form.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Choice,
    Or,
    And,
    Not,
    Comparison,
    /// The three operators on bits and the shifts, whose order few remember.
    Bits,
    Sum,
    Product,
    Sign,
    Power,
    Atom,
}

impl<'a> Names<'a> {
    pub fn of(vars: Vec<&'a str>) -> Self {
        Self { vars, tuple: "items", function: "g" }
    }

    pub fn text(&self, expr: &Expr) -> String {
        self.within(expr, Level::Choice)
    }

    fn within(&self, expr: &Expr, least: Level) -> String {
        match self.write(expr) {
            (text, level) if level < least => format!("({text})"),
            (text, _) => text,
        }
    }

    /// The first of `name`, `name_`, ... that is no argument's.
    fn unused(&self, name: &str) -> String {
        let mut name = name.to_owned();
        while self.vars.contains(&&*name) || self.tuple == name {
            name.push('_');
        }
        name
    }

    fn call(&self, name: &str, arguments: Vec<&Expr>) -> (String, Level) {
        let arguments: Vec<String> = arguments.into_iter().map(|expr| self.text(expr)).collect();
        (format!("{name}({})", arguments.join(", ")), Level::Atom)
    }

    fn write(&self, expr: &Expr) -> (String, Level) {
        match expr {
            Expr::Int(value) => {
                (value.to_string(), if *value < 0 { Level::Sign } else { Level::Atom })
            }
            Expr::Var(index) => (self.vars.get(*index).unwrap_or(&"?").to_string(), Level::Atom),
            Expr::Item => (self.unused("x"), Level::Atom),
            Expr::Place => (self.unused("i"), Level::Atom),
            Expr::Unary(Unary::Neg, a) => {
                (format!("-{}", self.within(a, Level::Power)), Level::Sign)
            }
            Expr::Unary(Unary::Not, a) => {
                (format!("not {}", self.within(a, Level::Sum)), Level::Not)
            }
            Expr::Unary(Unary::Lowbit, a) => {
                let a = self.within(a, Level::Atom);
                (format!("{a} & -{a}"), Level::Bits)
            }
            Expr::Unary(op, a) => self.call(op.name(), vec![a]),
            Expr::Binary(op, a, b) => self.binary(*op, a, b),
            Expr::If(parts) => {
                let [test, then] = [&parts[0], &parts[1]].map(|part| self.within(part, Level::Or));
                (format!("{then} if {test} else {}", self.text(&parts[2])), Level::Choice)
            }
            Expr::Pick(list, index) => (format!("{list:?}[{}]", self.text(index)), Level::Atom),
            Expr::Recur(_) => self.call(self.function, expr.operands()),
            Expr::Fold(fold) => (self.fold(fold), Level::Atom),
        }
    }

    fn binary(&self, op: Binary, a: &Expr, b: &Expr) -> (String, Level) {
        if op == Binary::Add && a == b {
            return self.binary(Binary::Mul, &Expr::Int(2), a);
        }
        let chains = matches!(a, Expr::Binary(left, ..) if *left == op);
        let (level, left, right) = match op {
            Binary::Add | Binary::Sub => (Level::Sum, Level::Sum, Level::Product),
            Binary::Mul | Binary::Div | Binary::Mod => {
                (Level::Product, Level::Product, Level::Sign)
            }
            Binary::Pow => (Level::Power, Level::Atom, Level::Atom),
            Binary::Shl | Binary::Shr | Binary::BitAnd | Binary::BitOr | Binary::Xor => {
                (Level::Bits, if chains { Level::Bits } else { Level::Product }, Level::Product)
            }
            Binary::Less | Binary::AtMost if matches!(a, Expr::Int(_)) => {
                let symbol = if op == Binary::Less { ">" } else { ">=" };
                let (a, b) = (self.text(a), self.within(b, Level::Sum));
                return (format!("{b} {symbol} {a}"), Level::Comparison);
            }
            Binary::Less | Binary::AtMost | Binary::Equal | Binary::Unequal => {
                (Level::Comparison, Level::Sum, Level::Sum)
            }
            Binary::And | Binary::Or => {
                // Python's own would give an operand, and not 1 or 0.
                let level = if op == Binary::And { Level::And } else { Level::Or };
                let side = |side: &Expr| match side.is_truth() {
                    true if matches!(side, Expr::Binary(inner, ..) if *inner == op) => {
                        self.text(side)
                    }
                    true => self.within(side, Level::Not),
                    false => format!("{} != 0", self.within(side, Level::Sum)),
                };
                return (format!("{} {} {}", side(a), op.name(), side(b)), level);
            }
            _ => return self.call(op.name(), vec![a, b]),
        };
        (format!("{} {} {}", self.within(a, left), op.name(), self.within(b, right)), level)
    }

    fn fold(&self, fold: &Fold) -> String {
        let (series, item) = (self.series(&fold.series), self.unused("x"));
        let members = match &fold.term {
            Expr::Item => series,
            Expr::Int(1) if fold.gather == Gather::Sum => return format!("len({series})"),
            term if term.has(&|expr| *expr == Expr::Place) => {
                format!(
                    "{} for {}, {item} in enumerate({series})",
                    self.text(term),
                    self.unused("i")
                )
            }
            term => format!("{} for {item} in {series}", self.text(term)),
        };
        match fold.gather {
            Gather::Columns(modulus) if fold.term == Expr::Item => {
                format!("columns({members}, {modulus})")
            }
            Gather::Columns(modulus) => format!("columns([{members}], {modulus})"),
            Gather::Xor => format!("xor({members})"),
            Gather::Sum => format!("sum({members})"),
            Gather::Min => format!("least({members})"),
            Gather::Max => format!("greatest({members})"),
            Gather::Gcd => format!("common_divisor({members})"),
            Gather::Mex => format!("mex({members})"),
        }
    }

    fn series(&self, series: &Series) -> String {
        let mut text = match &series.exponents_of {
            Some(number) => format!("exponents({})", self.text(number)),
            None => self.tuple.to_owned(),
        };
        for (step, _) in [("sorted", series.sorted), ("gaps", series.gaps)].iter().filter(|s| s.1) {
            text = format!("{step}({text})");
        }
        text + match (series.reversed, series.alternate) {
            (false, None) => "",
            (false, Some(0)) => "[::2]",
            (false, Some(_)) => "[1::2]",
            (true, None) => "[::-1]",
            (true, Some(0)) => "[::-2]",
            (true, Some(_)) => "[-2::-2]",
        }
    }
}

impl Unary {
    pub fn name(self) -> &'static str {
        match self {
            Unary::Neg => "-",
            Unary::Not => "not",
            Unary::Abs => "abs",
            Unary::Lowbit => "lowbit",
            Unary::Popcount => "popcount",
            Unary::BitLength => "bit_length",
            Unary::TrailingZeros => "trailing_zeros",
            Unary::Isqrt => "isqrt",
            Unary::IsPrime => "is_prime",
            Unary::PrimeFactors => "count_prime_factors",
            Unary::DistinctPrimes => "count_distinct_primes",
            Unary::Divisors => "count_divisors",
            Unary::LeastPrime => "least_prime_factor",
            Unary::GreatestPrime => "greatest_prime_factor",
            Unary::PrimesUpTo => "count_primes_to",
        }
    }
}

impl Binary {
    pub fn name(self) -> &'static str {
        match self {
            Binary::Add => "+",
            Binary::Sub => "-",
            Binary::Mul => "*",
            Binary::Div => "//",
            Binary::Mod => "%",
            Binary::Pow => "**",
            Binary::Shl => "<<",
            Binary::Shr => ">>",
            Binary::BitAnd => "&",
            Binary::BitOr => "|",
            Binary::Xor => "^",
            Binary::Min => "min",
            Binary::Max => "max",
            Binary::Gcd => "gcd",
            Binary::Less => "<",
            Binary::AtMost => "<=",
            Binary::Equal => "==",
            Binary::Unequal => "!=",
            Binary::And => "and",
            Binary::Or => "or",
            Binary::DigitSum => "digit_sum",
            Binary::DigitCount => "digit_count",
            Binary::Valuation => "valuation",
        }
    }
}
