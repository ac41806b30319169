//! Order and logic.

use super::row::Type::{Int, Truth};
use super::row::{Cost, Level, Notation, Operator, Row, Spelling};
use crate::expr::Number;
use crate::expr::bounds::Bounds;

fn truth<N: Number>(holds: bool) -> Option<N> {
    Some(i64::from(holds).into())
}

fn truths(always: bool, never: bool) -> Bounds {
    Bounds::new(u8::from(always), u8::from(!never))
}

fn are_same(a: &Bounds, b: &Bounds) -> bool {
    a.only().is_some() && a == b
}

fn are_apart(a: &Bounds, b: &Bounds) -> bool {
    a.high < b.low || b.high < a.low
}

pub(super) const MIN: Row<2> = Row {
    operator: Operator {
        commutes: true,
        cost: Cost::of(1),
        cpp: Spelling::native("std::min<INT>"),
        rust: Spelling::native("INT::min"),
        ..Operator::function("min", &[Int; 2])
    },
    small: |[a, b]| Some(a.min(b)),
    big: |[a, b]| Some(a.min(b).clone()),
    bounds: |[a, b]| a.corners(b, |a, b| a.min(b).clone()),
};

pub(super) const MAX: Row<2> = Row {
    operator: Operator {
        commutes: true,
        cost: Cost::of(2),
        cpp: Spelling::native("std::max<INT>"),
        rust: Spelling::native("INT::max"),
        ..Operator::function("max", &[Int; 2])
    },
    small: |[a, b]| Some(a.max(b)),
    big: |[a, b]| Some(a.max(b).clone()),
    bounds: |[a, b]| a.corners(b, |a, b| a.max(b).clone()),
};

const fn comparison(symbol: &'static str, others: [&'static str; 3]) -> Operator {
    let notation = Notation::Comparison(others);
    Operator { notation, result: Truth, ..Operator::function(symbol, &[Int; 2]) }
}

pub(super) const LESS: Row<2> = Row {
    operator: Operator { cost: Cost::of(1), ..comparison("<", [">=", ">", "<="]) },
    small: |[a, b]| truth(a < b),
    big: |[a, b]| truth(a < b),
    bounds: |[a, b]| truths(a.high < b.low, a.low >= b.high),
};

pub(super) const AT_MOST: Row<2> = Row {
    operator: comparison("<=", [">", ">=", "<"]),
    small: |[a, b]| truth(a <= b),
    big: |[a, b]| truth(a <= b),
    bounds: |[a, b]| truths(a.high <= b.low, a.low > b.high),
};

pub(super) const EQUAL: Row<2> = Row {
    operator: Operator {
        commutes: true,
        cost: Cost::of(1),
        ..comparison("==", ["!=", "==", "!="])
    },
    small: |[a, b]| truth(a == b),
    big: |[a, b]| truth(a == b),
    bounds: |[a, b]| truths(are_same(a, b), are_apart(a, b)),
};

pub(super) const UNEQUAL: Row<2> = Row {
    operator: Operator { commutes: true, ..comparison("!=", ["==", "!=", "=="]) },
    small: |[a, b]| truth(a != b),
    big: |[a, b]| truth(a != b),
    bounds: |[a, b]| truths(are_apart(a, b), are_same(a, b)),
};

pub(super) const NOT: Row<1> = Row {
    operator: Operator {
        notation: Notation::Pattern { text: "not _", level: Level::Not, operand: Level::Sum },
        result: Truth,
        cpp: Spelling::native("!"),
        rust: Spelling::native("!"),
        ..Operator::function("not", &[Truth])
    },
    small: |[a]| truth(a == 0),
    big: |[a]| truth(!a.is_true()),
    bounds: |[a]| truths(a.truth() == Some(false), a.truth() == Some(true)),
};

/// Evaluation looks at the right side of these only if it needs to.
const fn connective(word: &'static str, symbol: &'static str, level: Level) -> Operator {
    let (cpp, rust) = (Spelling::native(symbol), Spelling::native(symbol));
    Operator { operands: &[Truth; 2], result: Truth, cpp, rust, ..Operator::infix(word, level) }
}

pub(super) const AND: Row<2> = Row {
    operator: connective("and", "&&", Level::And),
    small: |[a, b]| truth(a != 0 && b != 0),
    big: |[a, b]| truth(a.is_true() && b.is_true()),
    bounds: |sides| {
        let sides = sides.map(Bounds::truth);
        truths(sides == [Some(true); 2], sides.contains(&Some(false)))
    },
};

pub(super) const OR: Row<2> = Row {
    operator: connective("or", "||", Level::Or),
    small: |[a, b]| truth(a != 0 || b != 0),
    big: |[a, b]| truth(a.is_true() || b.is_true()),
    bounds: |sides| {
        let sides = sides.map(Bounds::truth);
        truths(sides.contains(&Some(true)), sides == [Some(false); 2])
    },
};
