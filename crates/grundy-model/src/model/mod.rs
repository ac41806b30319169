//! The rules of a game on ints, exactly, as expressions over unbounded integers.
//!
//! In each expression the first variables are the arguments, and the counters of its [`Region`]
//! follow in order. Any operator may appear: a reader refuses those that it cannot use.

mod heaps;
mod walk;

use std::fmt;

pub use self::walk::Sum;
use crate::expr::{Binary, Expr};

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// Those of `moves`, the ones with defaults too.
    pub arguments: Vec<String>,
    /// Every move of a position that is in none of `faults`. One move may come several times.
    pub moves: Vec<Family>,
    /// Further parts that some moves leave. Only a reader that asks for them is given any.
    pub runs: Vec<Run>,
    /// Every position at which `moves` raises or never ends is in one of these.
    pub faults: Vec<Region>,
    pub entry: Entry,
    /// Sizes past which the rules may fail or change, as at the end of a sieve. They are only hints.
    pub limits: Vec<i64>,
}

/// From what the user types to positions. Its variables are the typed arguments.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub arguments: Vec<String>,
    /// Not 0 where the typed position is valid.
    pub valid: Expr,
    /// Each valid typed position is in exactly one of these, and they have no counters.
    pub starts: Vec<Family>,
    /// Where `valid` raises, or holds and `start` raises.
    pub faults: Vec<Region>,
}

/// One move for each choice of counters in the region.
#[derive(Clone, Debug, PartialEq)]
pub struct Family {
    pub region: Region,
    /// The sum that the move leaves.
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub arguments: Vec<Expr>,
    /// How many of it there are: `Int(1)`, but for `[p] * count`. Never negative.
    pub copies: Expr,
}

/// One part for each choice of its own counters, which follow those of its family.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// A place in [`Model::moves`].
    pub family: usize,
    pub steps: Vec<Step>,
    pub arguments: Vec<Expr>,
}

/// Nested loops and tests, outermost first. Each may be undefined where an earlier one fails.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Region {
    /// In the rule file, from 1; or 0 if there is none.
    pub line: u32,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Count(Counter),
    /// It is not 0.
    Test(Expr),
}

/// A new variable that goes up by 1. A loop's own stride is in the expressions that use it.
#[derive(Clone, Debug, PartialEq)]
pub struct Counter {
    pub var: usize,
    pub low: Expr,
    /// The last value, where that has a closed form.
    pub high: Option<Expr>,
    /// Further tests, such as `2 ** t <= n`. Once they fail, they fail for all higher values.
    pub within: Vec<Expr>,
}

/// Why a rule file has no model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    pub line: u32,
    /// A noun phrase: "a loop that carries `total` from one turn to the next".
    pub construct: String,
}

impl Model {
    /// For a reader that knows no runs.
    pub fn refuse_runs(&self) -> Result<(), Obstacle> {
        let obstacle = |run: &Run| Obstacle {
            line: self.moves[run.family].region.line,
            construct: "a sum of any number of different parts".into(),
        };
        self.runs.first().map(obstacle).map_or(Ok(()), Err)
    }

    /// Whether a quotient by the constant 0 stands in it for a number that is not known, as a large
    /// root of a float is not. Only a reader that allows it any value can use such a model.
    pub fn has_unknowns(&self) -> bool {
        let is_unknown =
            |part: &Expr| matches!(part, Expr::Binary(Binary::Div, _, by) if **by == Expr::Int(0));
        self.exprs().any(|expr| expr.has(&is_unknown))
    }

    /// All those of its moves and their faults.
    pub fn exprs(&self) -> impl Iterator<Item = Expr> {
        let parts = self.moves.iter().flat_map(|family| &family.parts);
        let left = parts.flat_map(|part| part.arguments.iter().chain([&part.copies]));
        let left = left.chain(self.runs.iter().flat_map(|run| &run.arguments)).cloned();
        let runs = self.runs.iter().map(|run| Region { line: 0, steps: run.steps.clone() });
        let regions = self.moves.iter().map(|family| &family.region).chain(&self.faults);
        regions.cloned().chain(runs).flat_map(|region| region.conditions()).chain(left)
    }

    /// Whether every typed position is valid, and is the position itself.
    pub fn enters_as_typed(&self) -> bool {
        self.entry == Entry::plain(self.arguments.clone())
    }
}

impl Entry {
    pub fn plain(arguments: Vec<String>) -> Self {
        let part = Part::one((0..arguments.len()).map(Expr::Var).collect());
        let starts = vec![Family { region: Region::default(), parts: vec![part] }];
        Self { arguments, valid: Expr::Int(1), starts, faults: Vec::new() }
    }
}

impl Part {
    pub fn one(arguments: Vec<Expr>) -> Self {
        Self { arguments, copies: Expr::Int(1) }
    }
}

impl Region {
    pub fn counters(&self) -> impl Iterator<Item = &Counter> {
        self.steps.iter().filter_map(|step| match step {
            Step::Count(counter) => Some(counter),
            Step::Test(_) => None,
        })
    }

    /// The region as one conjunction: the counters' bounds and the tests, in order.
    pub fn conditions(&self) -> Vec<Expr> {
        let at_most = |a: &Expr, b: &Expr| Expr::binary(Binary::AtMost, a.clone(), b.clone());
        let mut all = Vec::new();
        for step in &self.steps {
            match step {
                Step::Test(test) => all.push(test.clone()),
                Step::Count(counter) => {
                    let var = Expr::Var(counter.var);
                    all.push(at_most(&counter.low, &var));
                    all.extend(counter.high.iter().map(|high| at_most(&var, high)));
                    all.extend(counter.within.iter().cloned());
                }
            }
        }
        all
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => write!(f, "the rules have {}", self.construct),
            line => write!(f, "line {line} has {}", self.construct),
        }
    }
}
