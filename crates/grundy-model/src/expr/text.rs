//! An expression as people read it: in Python, with a plain name for each function that it lacks.

use super::{Binary, Expr, Fold, Gather, Level, Notation, Series, Type};

/// What to call the things that an expression mentions.
#[derive(Clone, Debug)]
pub struct Names<'a> {
    pub vars: Vec<&'a str>,
    pub tuple: &'a str,
    /// For [`Expr::Recur`].
    pub function: &'a str,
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
            Expr::Unary(op, a) => match op.operator().notation {
                Notation::Pattern { text, level, operand } => {
                    (text.replace('_', &self.within(a, operand)), level)
                }
                _ => self.call(op.name(), vec![a]),
            },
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
        let chains = |side: &Expr| matches!(side, Expr::Binary(inner, ..) if *inner == op);
        let (level, [left, right]) = match op.operator().notation {
            Notation::Infix(level) if op.operator().operands == [Type::Truth; 2] => {
                // Python's own would give an operand, and not 1 or 0.
                let side = |side: &Expr| match side.is_truth() {
                    true if chains(side) => self.text(side),
                    true => self.within(side, Level::Not),
                    false => format!("{} != 0", self.within(side, Level::Sum)),
                };
                return (format!("{} {} {}", side(a), op.name(), side(b)), level);
            }
            Notation::Infix(level) => (level, level.sides(chains(a))),
            Notation::Comparison([_, exchanged, _])
                if matches!(a, Expr::Int(_)) && !op.operator().commutes =>
            {
                let (a, b) = (self.text(a), self.within(b, Level::Sum));
                return (format!("{b} {exchanged} {a}"), Level::Comparison);
            }
            Notation::Comparison(_) => (Level::Comparison, [Level::Sum; 2]),
            Notation::Call | Notation::Pattern { .. } => return self.call(op.name(), vec![a, b]),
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
        let name = fold.gather.name();
        match fold.gather.parameter() {
            Some(last) if fold.term == Expr::Item => format!("{name}({members}, {last})"),
            Some(last) => format!("{name}([{members}], {last})"),
            None => format!("{name}({members})"),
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
