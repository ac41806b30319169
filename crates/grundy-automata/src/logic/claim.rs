//! First-order claims. The constructors simplify as far as is plain.

use std::ops::Not;
use std::sync::Arc;

use num_bigint::BigInt;

use crate::{Automaton, Interval, Linear, Var};

#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    Is(bool),
    Between(Interval),
    Holds(Arc<Relation>, Vec<Var>),
    Not(Box<Claim>),
    All(Vec<Claim>),
    Any(Vec<Claim>),
    Exists(Vec<Var>, Box<Claim>),
}

/// An automaton with a name, over the variables from 0.
#[derive(Debug, PartialEq)]
pub struct Relation {
    pub name: String,
    pub arity: usize,
    pub automaton: Automaton,
    /// `None` if it was given as an automaton.
    pub definition: Option<Definition>,
}

/// A claim whose free variables are among the parameters.
#[derive(Debug, PartialEq)]
pub struct Definition {
    pub parameters: Vec<Var>,
    pub claim: Claim,
}

impl Relation {
    pub fn of(self: &Arc<Self>, arguments: &[Var]) -> Claim {
        assert_eq!(arguments.len(), self.arity, "the arguments of {}", self.name);
        Claim::Holds(Arc::clone(self), arguments.to_vec())
    }
}

impl Claim {
    pub fn between(sum: &Linear, low: Option<BigInt>, high: Option<BigInt>) -> Self {
        Interval::claim(sum, low, high)
    }

    pub fn equal(left: &Linear, right: &Linear) -> Self {
        Self::between(&left.minus(right), Some(BigInt::ZERO), Some(BigInt::ZERO))
    }

    pub fn at_most(left: &Linear, right: &Linear) -> Self {
        Self::between(&left.minus(right), None, Some(BigInt::ZERO))
    }

    pub fn less(left: &Linear, right: &Linear) -> Self {
        Self::between(&left.minus(right), None, Some((-1).into()))
    }

    pub fn all(claims: impl IntoIterator<Item = Self>) -> Self {
        let mut parts: Vec<Self> = Vec::new();
        let mut pending: Vec<Self> = claims.into_iter().collect();
        pending.reverse();
        while let Some(claim) = pending.pop() {
            match claim {
                Self::Is(true) => {}
                Self::Is(false) => return claim,
                Self::All(inner) => pending.extend(inner.into_iter().rev()),
                Self::Between(new) => {
                    let met = parts.iter().enumerate().find_map(|(place, part)| match part {
                        Self::Between(old) if old.sum == new.sum => Some((place, old.meet(&new))),
                        _ => None,
                    });
                    match met {
                        Some((_, Self::Is(false))) => return Self::Is(false),
                        Some((place, both)) => parts[place] = both,
                        None => parts.push(Self::Between(new)),
                    }
                }
                _ => parts.push(claim),
            }
        }
        if parts.len() > 1 { Self::All(parts) } else { parts.pop().unwrap_or(Self::Is(true)) }
    }

    pub fn any(claims: impl IntoIterator<Item = Self>) -> Self {
        let mut parts = Vec::new();
        for claim in claims {
            match claim {
                Self::Is(false) => {}
                Self::Is(true) => return claim,
                Self::Any(inner) => parts.extend(inner),
                _ => parts.push(claim),
            }
        }
        if parts.len() > 1 { Self::Any(parts) } else { parts.pop().unwrap_or(Self::Is(false)) }
    }

    /// One holds and the other does not.
    pub fn differ(left: Self, right: Self) -> Self {
        Self::any([Self::all([left.clone(), !right.clone()]), Self::all([!left, right])])
    }

    pub fn exists(mut vars: Vec<Var>, body: Self) -> Self {
        vars.retain(|&var| body.mentions(var));
        match body {
            _ if vars.is_empty() => body,
            Self::Any(parts) => Self::any(parts.into_iter().map(|p| Self::exists(vars.clone(), p))),
            _ => super::eliminate::by_equations(vars, body),
        }
    }

    /// Whether `var` is free in it.
    pub fn mentions(&self, var: Var) -> bool {
        match self {
            Self::Between(interval) => interval.sum.vars().any(|other| other == var),
            Self::Holds(_, arguments) => arguments.contains(&var),
            Self::Exists(bound, _) if bound.contains(&var) => false,
            _ => self.parts().iter().any(|part| part.mentions(var)),
        }
    }

    /// Ascending.
    pub fn free_vars(&self) -> Vec<Var> {
        let mut vars: Vec<Var> = match self {
            Self::Between(interval) => interval.sum.vars().collect(),
            Self::Holds(_, arguments) => arguments.clone(),
            _ => self.parts().iter().flat_map(Self::free_vars).collect(),
        };
        if let Self::Exists(bound, _) = self {
            vars.retain(|var| !bound.contains(var));
        }
        vars.sort_unstable();
        vars.dedup();
        vars
    }

    /// That it holds for some values of all its free variables but those to `keep`.
    pub fn keeping(self, keep: impl Fn(Var) -> bool) -> Self {
        Self::exists(self.free_vars().into_iter().filter(|&var| !keep(var)).collect(), self)
    }

    pub fn and(self, other: Self) -> Self {
        Self::all([self, other])
    }

    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Is(_) | Self::Between(_) | Self::Holds(..) => &[],
            Self::Not(part) | Self::Exists(_, part) => std::slice::from_ref(part),
            Self::All(parts) | Self::Any(parts) => parts,
        }
    }

    /// The claims of which it is the conjunction.
    pub(super) fn conjuncts(&self) -> &[Self] {
        if let Self::All(parts) = self { parts } else { std::slice::from_ref(self) }
    }
}

impl Not for Claim {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Is(truth) => Self::Is(!truth),
            Self::Not(inner) => *inner,
            Self::Between(Interval { sum, low, high }) => {
                let below = low.map(|low| Self::between(&sum, None, Some(low - 1)));
                let above = high.map(|high| Self::between(&sum, Some(high + 1), None));
                Self::any(below.into_iter().chain(above))
            }
            _ => Self::Not(Box::new(self)),
        }
    }
}
