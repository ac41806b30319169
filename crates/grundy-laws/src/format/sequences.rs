//! The part of a file that is about sequences: the kinds and shapes of arguments, and folds. As in
//! the rest, these names never change.

use grundy_model::expr::{self, Step};
use grundy_model::{self as model, ArgumentKind};
use serde::{Deserialize, Serialize};

use super::content::{Expr, Result, name, operator};

const STEPS: [(&str, Step); 25] = [
    ("sorted", Step::Sorted),
    ("gaps", Step::Gaps),
    ("distinct", Step::Distinct),
    ("counts", Step::Counts),
    ("run_lengths", Step::RunLengths),
    ("run_heads", Step::RunHeads),
    ("reversed", Step::Reversed),
    ("evens", Step::Evens),
    ("odds", Step::Odds),
    ("evens_back", Step::EvensBack),
    ("odds_back", Step::OddsBack),
    ("rest", Step::Rest),
    ("front", Step::Front),
    ("digits", Step::Digits),
    ("under_root", Step::UnderRoot),
    ("depths", Step::Depths),
    ("heights", Step::Heights),
    ("sizes", Step::Sizes),
    ("children", Step::Children),
    ("running_sums", Step::RunningSums),
    ("running_least", Step::RunningLeast),
    ("running_greatest", Step::RunningGreatest),
    ("unpaired", Step::Unpaired),
    ("degrees", Step::Degrees),
    ("longest_paths", Step::LongestPaths),
];

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Int,
    /// In format 1, a tuple or a set of ints.
    Tuple,
    TupleOf(Box<Kind>),
    SetOf(Box<Kind>),
    Text,
    Tree,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Shape {
    layout: Layout,
    entries: Entries,
    is_aligned: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    leaves_agree: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Layout {
    Any,
    Ordered { is_rising: bool, is_strict: bool },
    Rectangle,
    Records(u8),
    Parents { base: u8, mark: Option<i8>, parents_come_first: bool },
    Edges { base: u8 },
    Slots(u8),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Entries {
    Ints,
    Letters(String),
    Vertices,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Fold {
    Reduce(Gather, Seq),
    Carry(Seq, Expr),
    FromLeaves { parents: Seq, labels: Option<Seq>, gather: Gather, term: Expr },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Seq {
    Argument(usize, View),
    Exponents(Expr),
    Step(String, Box<Seq>),
    Each { over: Vec<Seq>, term: Expr, test: Option<Expr> },
    Groups(Gather, Box<[Seq; 2]>),
    Rooted(Box<Seq>, Expr),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum View {
    Entries,
    Rows,
    Columns,
    Lengths,
    Parents,
    Field(u8),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Gather {
    Xor,
    Sum,
    Min,
    Max,
    Gcd,
    Or,
    Mex,
    Len,
    Any,
    First,
    Last,
    Leading,
    Inversions,
    Columns(u32),
}

/// The only fold of format 1.
#[derive(Serialize, Deserialize)]
pub(super) struct FlatFold {
    gather: Gather,
    series: Series,
    term: Expr,
}

/// Its steps apply in the order of the fields.
#[derive(Serialize, Deserialize)]
struct Series {
    exponents_of: Option<Expr>,
    sorted: bool,
    gaps: bool,
    reversed: bool,
    alternate: Option<u8>,
}

impl FlatFold {
    pub(super) fn read(self) -> Result<expr::Expr> {
        let Series { exponents_of, sorted, gaps, reversed, alternate } = self.series;
        let source = match exponents_of {
            Some(number) => expr::Seq::Exponents(number.read()?.into()),
            None => expr::Seq::entries(0),
        };
        let slice = match (reversed, alternate) {
            (false, None) => None,
            (true, None) => Some(Step::Reversed),
            (false, Some(first)) => Some(if first == 0 { Step::Evens } else { Step::Odds }),
            (true, Some(first)) => Some(if first == 0 { Step::EvensBack } else { Step::OddsBack }),
        };
        let steps = [sorted.then_some(Step::Sorted), gaps.then_some(Step::Gaps), slice];
        let list = steps.into_iter().flatten().fold(source, expr::Seq::then);
        Ok(match (self.gather.read(), self.term.read()?) {
            (expr::Gather::Sum, expr::Expr::Int(1)) => list.reduce(expr::Gather::Len),
            (gather, term) => list.each(term).reduce(gather),
        })
    }
}

impl Kind {
    pub(super) fn of(kind: &ArgumentKind) -> Option<Self> {
        Some(match kind {
            ArgumentKind::Int => Self::Int,
            ArgumentKind::Text => Self::Text,
            ArgumentKind::Tree => Self::Tree,
            ArgumentKind::Tuple(entry) => Self::TupleOf(Self::of(entry)?.into()),
            ArgumentKind::Set(entry) => Self::SetOf(Self::of(entry)?.into()),
            ArgumentKind::Record(_) | ArgumentKind::Any => return None,
        })
    }

    pub(super) fn read(self, is_set: bool) -> ArgumentKind {
        match self {
            Self::Int => ArgumentKind::Int,
            Self::Text => ArgumentKind::Text,
            Self::Tree => ArgumentKind::Tree,
            Self::Tuple if is_set => ArgumentKind::set_of_ints(),
            Self::Tuple => ArgumentKind::tuple_of_ints(),
            Self::TupleOf(entry) => ArgumentKind::Tuple(entry.read(false).into()),
            Self::SetOf(entry) => ArgumentKind::Set(entry.read(false).into()),
        }
    }
}

impl Shape {
    /// `None` for the shape that says nothing.
    pub(super) fn of(shape: &model::Shape) -> Option<Self> {
        let layout = match shape.layout {
            model::Layout::Any => Layout::Any,
            model::Layout::Ordered { is_rising, is_strict } => {
                Layout::Ordered { is_rising, is_strict }
            }
            model::Layout::Rectangle => Layout::Rectangle,
            model::Layout::Records(width) => Layout::Records(width as u8),
            model::Layout::Parents { base, mark, parents_come_first } => Layout::Parents {
                base: base as u8,
                mark: mark.map(|mark| mark as i8),
                parents_come_first,
            },
            model::Layout::Edges { base } => Layout::Edges { base: base as u8 },
            model::Layout::Slots(width) => Layout::Slots(width as u8),
        };
        let entries = match &shape.entries {
            model::Entries::Ints => Entries::Ints,
            model::Entries::Letters(letters) => Entries::Letters(letters.iter().collect()),
            model::Entries::Vertices => Entries::Vertices,
        };
        (*shape != model::Shape::default()).then_some(Self {
            layout,
            entries,
            is_aligned: shape.is_aligned,
            leaves_agree: shape.leaves_agree,
        })
    }

    pub(super) fn read(self) -> model::Shape {
        let layout = match self.layout {
            Layout::Any => model::Layout::Any,
            Layout::Ordered { is_rising, is_strict } => {
                model::Layout::Ordered { is_rising, is_strict }
            }
            Layout::Rectangle => model::Layout::Rectangle,
            Layout::Records(width) => model::Layout::Records(width.into()),
            Layout::Parents { base, mark, parents_come_first } => model::Layout::Parents {
                base: base.into(),
                mark: mark.map(i64::from),
                parents_come_first,
            },
            Layout::Edges { base } => model::Layout::Edges { base: base.into() },
            Layout::Slots(width) => model::Layout::Slots(width.into()),
        };
        let entries = match self.entries {
            Entries::Letters(letters) if !letters.is_empty() => {
                model::Entries::Letters(letters.chars().collect())
            }
            Entries::Vertices => model::Entries::Vertices,
            _ => model::Entries::Ints,
        };
        model::Shape {
            layout,
            entries,
            is_aligned: self.is_aligned,
            leaves_agree: self.leaves_agree,
        }
    }
}

impl Fold {
    pub(super) fn of(fold: &expr::Fold) -> Option<Self> {
        Some(match fold {
            expr::Fold::Reduce(gather, of) => Self::Reduce(Gather::of(*gather), Seq::of(of)?),
            expr::Fold::Carry(of, step) => Self::Carry(Seq::of(of)?, Expr::of(step)?),
            expr::Fold::FromLeaves { parents, labels, gather, term } => Self::FromLeaves {
                parents: Seq::of(parents)?,
                labels: labels.as_ref().map_or(Some(None), |labels| Seq::of(labels).map(Some))?,
                gather: Gather::of(*gather),
                term: Expr::of(term)?,
            },
        })
    }

    pub(super) fn read(self) -> Result<expr::Fold> {
        Ok(match self {
            Self::Reduce(gather, of) => expr::Fold::Reduce(gather.read(), of.read()?),
            Self::Carry(of, step) => expr::Fold::Carry(of.read()?, step.read()?),
            Self::FromLeaves { parents, labels, gather, term } => expr::Fold::FromLeaves {
                parents: parents.read()?,
                labels: labels.map(Seq::read).transpose()?,
                gather: gather.read(),
                term: term.read()?,
            },
        })
    }
}

impl Seq {
    fn of(list: &expr::Seq) -> Option<Self> {
        Some(match list {
            expr::Seq::Argument(index, view) => Self::Argument(*index, View::of(*view)),
            expr::Seq::Exponents(number) => Self::Exponents(Expr::of(number)?),
            expr::Seq::Step(step, of) => Self::Step(name(&STEPS, step)?, Self::of(of)?.into()),
            expr::Seq::Each(each) => Self::Each {
                over: each.over.iter().map(Self::of).collect::<Option<_>>()?,
                term: Expr::of(&each.term)?,
                test: each.test.as_ref().map_or(Some(None), |test| Expr::of(test).map(Some))?,
            },
            expr::Seq::Groups(gather, both) => {
                Self::Groups(Gather::of(*gather), [Self::of(&both[0])?, Self::of(&both[1])?].into())
            }
            expr::Seq::Rooted(ends, root) => Self::Rooted(Self::of(ends)?.into(), Expr::of(root)?),
        })
    }

    fn read(self) -> Result<expr::Seq> {
        Ok(match self {
            Self::Argument(index, view) => expr::Seq::Argument(index, view.read()),
            Self::Exponents(number) => expr::Seq::Exponents(number.read()?.into()),
            Self::Step(step, of) => of.read()?.then(operator(&STEPS, &step)?),
            Self::Each { over, .. } if !(1..=expr::Each::MOST_LISTS).contains(&over.len()) => {
                return Err(format!("a term runs over {} lists", over.len()));
            }
            Self::Each { over, term, test } => {
                let over = over.into_iter().map(Self::read).collect::<Result<_>>()?;
                let (term, test) = (term.read()?, test.map(Expr::read).transpose()?);
                expr::Seq::Each(expr::Each { over, term, test }.into())
            }
            Self::Groups(gather, both) => {
                let [keys, values] = (*both).map(Self::read);
                expr::Seq::Groups(gather.read(), [keys?, values?].into())
            }
            Self::Rooted(ends, root) => expr::Seq::Rooted(ends.read()?.into(), root.read()?.into()),
        })
    }
}

impl View {
    fn of(view: expr::View) -> Self {
        match view {
            expr::View::Entries => Self::Entries,
            expr::View::Rows => Self::Rows,
            expr::View::Columns => Self::Columns,
            expr::View::Lengths => Self::Lengths,
            expr::View::Parents => Self::Parents,
            expr::View::Field(place) => Self::Field(place),
        }
    }

    fn read(self) -> expr::View {
        match self {
            Self::Entries => expr::View::Entries,
            Self::Rows => expr::View::Rows,
            Self::Columns => expr::View::Columns,
            Self::Lengths => expr::View::Lengths,
            Self::Parents => expr::View::Parents,
            Self::Field(place) => expr::View::Field(place),
        }
    }
}

impl Gather {
    fn of(gather: expr::Gather) -> Self {
        match gather {
            expr::Gather::Xor => Self::Xor,
            expr::Gather::Sum => Self::Sum,
            expr::Gather::Min => Self::Min,
            expr::Gather::Max => Self::Max,
            expr::Gather::Gcd => Self::Gcd,
            expr::Gather::Or => Self::Or,
            expr::Gather::Mex => Self::Mex,
            expr::Gather::Len => Self::Len,
            expr::Gather::Any => Self::Any,
            expr::Gather::First => Self::First,
            expr::Gather::Last => Self::Last,
            expr::Gather::Leading => Self::Leading,
            expr::Gather::Inversions => Self::Inversions,
            expr::Gather::Columns(modulus) => Self::Columns(modulus),
        }
    }

    fn read(self) -> expr::Gather {
        match self {
            Self::Xor => expr::Gather::Xor,
            Self::Sum => expr::Gather::Sum,
            Self::Min => expr::Gather::Min,
            Self::Max => expr::Gather::Max,
            Self::Gcd => expr::Gather::Gcd,
            Self::Or => expr::Gather::Or,
            Self::Mex => expr::Gather::Mex,
            Self::Len => expr::Gather::Len,
            Self::Any => expr::Gather::Any,
            Self::First => expr::Gather::First,
            Self::Last => expr::Gather::Last,
            Self::Leading => expr::Gather::Leading,
            Self::Inversions => expr::Gather::Inversions,
            Self::Columns(modulus) => expr::Gather::Columns(modulus),
        }
    }
}
