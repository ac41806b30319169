//! What a file holds. The names of these fields and variants are the file, and never change. Format 2
//! has all that format 1 has, and besides it sequences of any shape and numeration systems.
//!
//! Each `of` gives `None` for what this format cannot hold. Each `read` says what is damaged.

use std::sync::Arc;

use grundy_model::expr::{self, Binary, Unary};
use grundy_model::{self as model, far};
use serde::{Deserialize, Serialize};

use super::Saved;
use super::sequences::{FlatFold, Fold, Kind, Shape};
use crate::DigitAutomaton;
use crate::law::numeral::{self, places::Places};
use crate::law::{beatty, period};

pub(super) type Result<T> = std::result::Result<T, String>;

const UNARY: [(&str, Unary); 15] = [
    ("neg", Unary::Neg),
    ("not", Unary::Not),
    ("abs", Unary::Abs),
    ("lowbit", Unary::Lowbit),
    ("popcount", Unary::Popcount),
    ("bit_length", Unary::BitLength),
    ("trailing_zeros", Unary::TrailingZeros),
    ("isqrt", Unary::Isqrt),
    ("is_prime", Unary::IsPrime),
    ("prime_factors", Unary::PrimeFactors),
    ("distinct_primes", Unary::DistinctPrimes),
    ("divisors", Unary::Divisors),
    ("least_prime", Unary::LeastPrime),
    ("greatest_prime", Unary::GreatestPrime),
    ("primes_up_to", Unary::PrimesUpTo),
];

const BINARY: [(&str, Binary); 24] = [
    ("add", Binary::Add),
    ("sub", Binary::Sub),
    ("mul", Binary::Mul),
    ("div", Binary::Div),
    ("mod", Binary::Mod),
    ("pow", Binary::Pow),
    ("shl", Binary::Shl),
    ("shr", Binary::Shr),
    ("bit_and", Binary::BitAnd),
    ("bit_or", Binary::BitOr),
    ("xor", Binary::Xor),
    ("min", Binary::Min),
    ("max", Binary::Max),
    ("gcd", Binary::Gcd),
    ("less", Binary::Less),
    ("at_most", Binary::AtMost),
    ("equal", Binary::Equal),
    ("unequal", Binary::Unequal),
    ("and", Binary::And),
    ("or", Binary::Or),
    ("digit_sum", Binary::DigitSum),
    ("digit_count", Binary::DigitCount),
    ("valuation", Binary::Valuation),
    ("nim_product", Binary::NimProduct),
];

#[derive(Serialize, Deserialize)]
pub(super) struct Content {
    origin: Origin,
    law: Law,
    domain: Domain,
    checked: Checked,
}

#[derive(Serialize, Deserialize)]
struct Origin {
    rules: u32,
    constants: String,
    misere: bool,
    raw: bool,
}

#[derive(Serialize, Deserialize)]
struct Law {
    about: About,
    arguments: Vec<Argument>,
    form: Form,
    exceptions: Vec<(Point, i64)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum About {
    Nimbers,
    Outcomes,
}

#[derive(Serialize, Deserialize)]
struct Argument {
    name: String,
    kind: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    shape: Option<Shape>,
}

/// The arguments that are ints, and the entries of the one that is not.
#[derive(Serialize, Deserialize)]
struct Point {
    ints: Vec<i64>,
    items: Vec<i64>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Form {
    Formula {
        named: Vec<(String, Expr)>,
        body: Expr,
    },
    Period {
        cycles: Vec<Cycle>,
        values: Vec<u32>,
    },
    Automaton {
        numeration: Numeration,
        arity: usize,
        reads_value: bool,
        table: Vec<u32>,
        outputs: Vec<u32>,
    },
    Beatty {
        low: Sequence,
        step: i64,
        gap: i64,
        first: i64,
        extras: Vec<[i64; 2]>,
    },
    Numeration {
        first: Vec<i64>,
        factors: Vec<i64>,
        offset: i64,
        pattern: Pattern,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Pattern {
    Shifts,
    Least {
        heap: usize,
        limit: usize,
        times: [i64; 2],
        plus: i64,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        needs_limit: bool,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Expr {
    Int(i64),
    Var(usize),
    Unary(String, Box<Expr>),
    Binary(String, Box<Expr>, Box<Expr>),
    If(Box<[Expr; 3]>),
    Pick(Vec<i64>, Box<Expr>),
    Recur(Vec<Expr>),
    /// Format 1 has these two in place of the next two.
    Fold(Box<FlatFold>),
    Item,
    Folded(Box<Fold>),
    Member(u8),
    Place,
    State,
    Letter(char),
}

#[derive(Serialize, Deserialize)]
struct Cycle {
    low: i64,
    margin: usize,
    length: usize,
    saltus: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Numeration {
    Base(u8),
    Ostrowski(Vec<u8>),
}

#[derive(Serialize, Deserialize)]
struct Sequence {
    whole: [i64; 2],
    surd: [i64; 2],
    square: i64,
    divisor: i64,
}

#[derive(Serialize, Deserialize)]
struct Domain {
    arguments: Vec<Argument>,
    spans: Vec<Span>,
    constants: usize,
    packing: Packing,
    /// In format 1, whether the tuple is a set.
    #[serde(default, skip_serializing)]
    is_set: bool,
}

#[derive(Serialize, Deserialize)]
struct Span {
    low: i64,
    high: Option<i64>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Packing {
    Lone,
    Tuple,
    Flattened,
}

#[derive(Serialize, Deserialize)]
struct Checked {
    ranges: Vec<(i64, i64)>,
    tuple: Option<(usize, usize, usize)>,
}

pub(super) fn read(json: &str) -> Result<Saved> {
    let Content { origin, law, domain, checked } =
        serde_json::from_str(json).map_err(|cause| cause.to_string())?;
    let (Origin { rules, constants, misere, raw }, Checked { ranges, tuple }) = (origin, checked);
    Ok(Saved {
        origin: super::Origin { rules, constants, misere, raw },
        law: law.read(domain.is_set)?,
        domain: domain.read(),
        checked: far::Checked { ranges, tuple },
    })
}

impl Content {
    pub(super) fn of(saved: &Saved) -> Option<Self> {
        let super::Origin { rules, constants, misere, raw } = saved.origin.clone();
        let far::Checked { ranges, tuple } = saved.checked.clone();
        Some(Self {
            origin: Origin { rules, constants, misere, raw },
            law: Law::of(&saved.law)?,
            domain: Domain::of(&saved.domain)?,
            checked: Checked { ranges, tuple },
        })
    }
}

impl Law {
    fn of(law: &crate::Law) -> Option<Self> {
        let exception = |(at, value): &(model::Point<i64>, i64)| {
            (Point { ints: at.ints.clone(), items: at.items().to_vec() }, *value)
        };
        Some(Self {
            about: match law.about {
                model::ValueKind::Nimbers => About::Nimbers,
                model::ValueKind::Outcomes => About::Outcomes,
            },
            arguments: law.arguments.iter().map(Argument::of).collect::<Option<_>>()?,
            form: Form::of(&law.form)?,
            exceptions: law.exceptions.iter().map(exception).collect(),
        })
    }

    fn read(self, is_set: bool) -> Result<crate::Law> {
        let exception = |(Point { ints, items }, value)| (model::Point::flat(ints, items), value);
        Ok(crate::Law {
            about: match self.about {
                About::Nimbers => model::ValueKind::Nimbers,
                About::Outcomes => model::ValueKind::Outcomes,
            },
            arguments: self.arguments.into_iter().map(|argument| argument.read(is_set)).collect(),
            form: self.form.read()?,
            exceptions: self.exceptions.into_iter().map(exception).collect(),
        })
    }
}

impl Argument {
    fn of(argument: &model::Argument) -> Option<Self> {
        let (kind, shape) = (Kind::of(&argument.kind)?, Shape::of(&argument.shape));
        Some(Self { name: argument.name.clone(), kind, shape })
    }

    fn read(self, is_set: bool) -> model::Argument {
        let shape = self.shape.map(Shape::read).unwrap_or_default();
        model::Argument { name: self.name, kind: self.kind.read(is_set), shape }
    }
}

impl Domain {
    fn of(domain: &model::Domain) -> Option<Self> {
        Some(Self {
            arguments: domain.arguments.iter().map(Argument::of).collect::<Option<_>>()?,
            spans: domain
                .spans
                .iter()
                .map(|&model::Span { low, high }| Span { low, high })
                .collect(),
            constants: domain.constants,
            packing: match domain.packing {
                model::Packing::Lone => Packing::Lone,
                model::Packing::Tuple => Packing::Tuple,
                model::Packing::Flattened => Packing::Flattened,
            },
            is_set: false,
        })
    }

    fn read(self) -> model::Domain {
        model::Domain {
            arguments: self
                .arguments
                .into_iter()
                .map(|argument| argument.read(self.is_set))
                .collect(),
            spans: self.spans.iter().map(|&Span { low, high }| model::Span { low, high }).collect(),
            constants: self.constants,
            packing: match self.packing {
                Packing::Lone => model::Packing::Lone,
                Packing::Tuple => model::Packing::Tuple,
                Packing::Flattened => model::Packing::Flattened,
            },
        }
    }
}

impl Form {
    fn of(form: &crate::Form) -> Option<Self> {
        Some(match form {
            crate::Form::Formula(expr::Formula { named, body }) => {
                let named =
                    named.iter().map(|(name, value)| Some((name.clone(), Expr::of(value)?)));
                Self::Formula { named: named.collect::<Option<_>>()?, body: Expr::of(body)? }
            }
            crate::Form::Period(period) => {
                let cycle = |period::Cycle { low, margin, length, saltus }| Cycle {
                    low,
                    margin,
                    length,
                    saltus,
                };
                let cycles = period.cycles().iter().cloned().map(cycle).collect();
                Self::Period { cycles, values: period.values().to_vec() }
            }
            crate::Form::Automaton(machine) => Self::Automaton {
                numeration: match machine.numeration().as_base() {
                    Some(base) => Numeration::Base(base),
                    None => Numeration::Ostrowski(machine.numeration().period().to_vec()),
                },
                arity: machine.arity(),
                reads_value: machine.reads_value(),
                table: machine.table().to_vec(),
                outputs: machine.outputs().to_vec(),
            },
            crate::Form::Beatty(beatty) => {
                let beatty::Pairs { low, step, gap, first, extras } = beatty.pairs().clone();
                let beatty::Sequence { whole, surd, square, divisor } = low;
                Self::Beatty {
                    low: Sequence { whole, surd, square, divisor },
                    step,
                    gap,
                    first,
                    extras,
                }
            }
            crate::Form::Numeral(numeral::Numeral { places, offset, pattern }) => {
                Self::Numeration {
                    first: places.first().to_vec(),
                    factors: places.factors().to_vec(),
                    offset: *offset,
                    pattern: match *pattern {
                        numeral::Pattern::Shifts => Pattern::Shifts,
                        numeral::Pattern::Least { heap, limit, times, plus, needs_limit } => {
                            Pattern::Least { heap, limit, times, plus, needs_limit }
                        }
                    },
                }
            }
        })
    }

    fn read(self) -> Result<crate::Form> {
        Ok(match self {
            Self::Formula { named, body } => {
                let named = named.into_iter().map(|(name, value)| Ok((name, value.read()?)));
                let named = named.collect::<Result<_>>()?;
                crate::Form::Formula(expr::Formula { named, body: body.read()? })
            }
            Self::Period { cycles, values } => {
                let cycle = |Cycle { low, margin, length, saltus }| period::Cycle {
                    low,
                    margin,
                    length,
                    saltus,
                };
                let period =
                    period::Period::new(cycles.into_iter().map(cycle).collect(), values.into());
                crate::Form::Period(period.ok_or("not a whole period")?)
            }
            Self::Automaton { numeration, arity, reads_value, table, outputs } => {
                let system = match numeration {
                    Numeration::Base(base) => grundy_automata::Numeration::base(base),
                    Numeration::Ostrowski(period) => {
                        grundy_automata::Numeration::ostrowski(&period)
                    }
                };
                let system = system.ok_or("not a supported numeration system")?;
                let machine = DigitAutomaton::new(system, arity, reads_value, table, outputs);
                crate::Form::Automaton(machine.ok_or("not a whole automaton")?)
            }
            Self::Beatty { low, step, gap, first, extras } => {
                let Sequence { whole, surd, square, divisor } = low;
                let low = beatty::Sequence { whole, surd, square, divisor };
                crate::Form::Beatty(beatty::Pairs { low, step, gap, first, extras }.into())
            }
            Self::Numeration { first, factors, offset, pattern } => {
                let places = Places::new(first, factors).ok_or("not a numeration system")?;
                let pattern = match pattern {
                    Pattern::Shifts => numeral::Pattern::Shifts,
                    Pattern::Least { heap, limit, times, plus, needs_limit } => {
                        numeral::Pattern::Least { heap, limit, times, plus, needs_limit }
                    }
                };
                crate::Form::Numeral(numeral::Numeral { places, offset, pattern })
            }
        })
    }
}

impl Expr {
    pub(super) fn of(expr: &expr::Expr) -> Option<Self> {
        let boxed = |expr| Self::of(expr).map(Box::new);
        Some(match expr {
            expr::Expr::Int(value) => Self::Int(*value),
            expr::Expr::Var(index) => Self::Var(*index),
            expr::Expr::Unary(op, a) => Self::Unary(name(&UNARY, op)?, boxed(a)?),
            expr::Expr::Binary(op, a, b) => Self::Binary(name(&BINARY, op)?, boxed(a)?, boxed(b)?),
            expr::Expr::If(parts) => {
                let [test, then, otherwise] = parts.each_ref().map(Self::of);
                Self::If(Box::new([test?, then?, otherwise?]))
            }
            expr::Expr::Pick(list, index) => Self::Pick(list.to_vec(), boxed(index)?),
            expr::Expr::Recur(all) => Self::Recur(all.iter().map(Self::of).collect::<Option<_>>()?),
            expr::Expr::Fold(fold) => Self::Folded(Fold::of(fold)?.into()),
            expr::Expr::Item(list) => Self::Member(*list),
            expr::Expr::State => Self::State,
            expr::Expr::Letter(letter) => Self::Letter(*letter),
            expr::Expr::Place => Self::Place,
        })
    }

    pub(super) fn read(self) -> Result<expr::Expr> {
        Ok(match self {
            Self::Int(value) => expr::Expr::Int(value),
            Self::Var(index) => expr::Expr::Var(index),
            Self::Unary(op, a) => expr::Expr::unary(operator(&UNARY, &op)?, a.read()?),
            Self::Binary(op, a, b) => {
                expr::Expr::binary(operator(&BINARY, &op)?, a.read()?, b.read()?)
            }
            Self::If(parts) => {
                let [test, then, otherwise] = (*parts).map(Self::read);
                expr::Expr::choice(test?, then?, otherwise?)
            }
            Self::Pick(list, index) => expr::Expr::Pick(Arc::from(list), Box::new(index.read()?)),
            Self::Recur(all) => {
                expr::Expr::Recur(all.into_iter().map(Self::read).collect::<Result<_>>()?)
            }
            Self::Fold(fold) => fold.read()?,
            Self::Item => expr::Expr::Item(0),
            Self::Folded(fold) => fold.read()?.into(),
            Self::Member(list) if usize::from(list) < expr::Each::MOST_LISTS => {
                expr::Expr::Item(list)
            }
            Self::Member(list) => return Err(format!("there is no list {list}")),
            Self::State => expr::Expr::State,
            Self::Letter(letter) => expr::Expr::Letter(letter),
            Self::Place => expr::Expr::Place,
        })
    }
}

pub(super) fn name<Op: PartialEq>(table: &[(&str, Op)], op: &Op) -> Option<String> {
    table.iter().find(|(_, known)| known == op).map(|&(name, _)| name.to_owned())
}

pub(super) fn operator<Op: Copy>(table: &[(&str, Op)], name: &str) -> Result<Op> {
    let entry = table.iter().find(|&&(known, _)| known == name);
    entry.map(|&(_, op)| op).ok_or_else(|| format!("unknown operator {name:?}"))
}
