//! Shows that a formula of linear inequalities has no solution in integers.
//!
//! The search finds a rational point that meets the inequalities in hand, and splits on a
//! disjunction that the point breaks, or else on a sum that it leaves fractional. A branch ends
//! when some inequalities add up to a falsehood, and that sum is worked out afresh. The cost can be
//! exponential, and the search need not end, so it has a limit on depth and spends the budget.

mod formula;
mod simplex;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use grundy_core::{Budget, Work};

use rustc_hash::FxHashMap;

pub(crate) use self::formula::{Formula, Monomial, Poly};
use self::simplex::Simplex;
use crate::{Step, too_large};

const DEEPEST: usize = 150;
/// Splits on fractions may go on for ever.
const MOST_ROUNDINGS: usize = 12;
/// What it costs to read one number.
const NUMBER_WORK: u64 = 3;

/// The form is at most the limit.
#[derive(Clone)]
struct Inequality {
    form: Vec<(usize, i128)>,
    limit: i128,
}

enum Node {
    Atom(Inequality),
    All(Vec<Node>),
    Any(Vec<Node>),
}

/// The depths of the choices on which a contradiction rests.
type Blame = BTreeSet<usize>;

struct Search<'a> {
    simplex: Simplex,
    unknowns: usize,
    /// The variable of each form whose first factor is positive.
    variables: FxHashMap<Vec<(usize, i128)>, usize>,
    /// The form of each variable.
    forms: Vec<Vec<(usize, i128)>>,
    /// What is assumed on this branch, with the depth at which it was.
    assumed: Vec<(Inequality, usize)>,
    /// The disjunctions, likewise. One that has been split on is taken out.
    open: Vec<(&'a [Node], usize)>,
    budget: &'a Budget,
}

/// False where a solution may exist.
pub(crate) fn is_impossible(formula: &Formula, budget: &Budget) -> Step<bool> {
    let mut numbers = FxHashMap::default();
    let root = Node::of(formula, &mut numbers);
    let unknowns = numbers.len();
    let (variables, assumed, open) = Default::default();
    let forms = (0..unknowns).map(|unknown| vec![(unknown, 1)]).collect();
    let mut search = Search {
        simplex: Simplex::new(unknowns),
        unknowns,
        forms,
        variables,
        assumed,
        open,
        budget,
    };
    Ok(search.branch(Choice::Node(&root), 0, 0)?.is_some())
}

impl Node {
    fn of<'a>(formula: &'a Formula, numbers: &mut FxHashMap<&'a Monomial, usize>) -> Self {
        let poly = match formula {
            Formula::All(parts) => {
                return Node::All(parts.iter().map(|it| Self::of(it, numbers)).collect());
            }
            Formula::Any(parts) => {
                return Node::Any(parts.iter().map(|it| Self::of(it, numbers)).collect());
            }
            Formula::AtMostZero(poly) => poly,
        };
        let terms = || poly.terms().filter(|(monomial, _)| !monomial.is_empty());
        // A sum of multiples of d is at most the last multiple of d within the limit.
        let divisor = poly.content().max(1);
        let mut number = |monomial| {
            let count = numbers.len();
            *numbers.entry(monomial).or_insert(count)
        };
        let form = terms().map(|(monomial, factor)| (number(monomial), factor / divisor)).collect();
        Node::Atom(Inequality { form, limit: (-poly.constant()).div_euclid(divisor) })
    }

    /// How many of its parts fail at the point, by a rough count. It only guides the search.
    fn breaches(&self, point: &[f64]) -> usize {
        match self {
            Node::Atom(Inequality { form, limit }) => {
                let sum: f64 =
                    form.iter().map(|&(unknown, factor)| point[unknown] * factor as f64).sum();
                usize::from(sum > *limit as f64 + 1e-7)
            }
            Node::All(parts) => parts.iter().map(|part| part.breaches(point)).sum(),
            Node::Any(parts) => parts.iter().map(|part| part.breaches(point)).min().unwrap_or(1),
        }
    }
}

enum Choice<'a> {
    Node(&'a Node),
    Inequality(Inequality),
}

impl<'a> Search<'a> {
    /// Refutes what is assumed, with this too.
    fn branch(
        &mut self,
        choice: Choice<'a>,
        depth: usize,
        roundings: usize,
    ) -> Step<Option<Blame>> {
        let (bounds, assumed, open) =
            (self.simplex.bounds.clone(), self.assumed.len(), self.open.clone());
        match choice {
            Choice::Node(node) => self.assume(node, depth)?,
            Choice::Inequality(inequality) => self.bound(inequality, depth)?,
        }
        let blame = self.refute(depth, roundings)?;
        self.simplex.bounds.fill([None; 2]);
        self.simplex.bounds[..bounds.len()].copy_from_slice(&bounds);
        self.assumed.truncate(assumed);
        self.open = open;
        Ok(blame)
    }

    fn assume(&mut self, node: &'a Node, depth: usize) -> Step<()> {
        match node {
            Node::Atom(inequality) => self.bound(inequality.clone(), depth)?,
            Node::All(parts) => parts.iter().try_for_each(|part| self.assume(part, depth))?,
            Node::Any(parts) => self.open.push((parts, depth)),
        }
        Ok(())
    }

    fn bound(&mut self, inequality: Inequality, depth: usize) -> Step<()> {
        let sign = inequality.form.first().map_or(1, |(_, factor)| factor.signum());
        let form: Vec<_> =
            inequality.form.iter().map(|&(unknown, factor)| (unknown, factor * sign)).collect();
        let variable = match (&form[..], self.variables.get(&form)) {
            (&[(variable, 1)], _) | (_, Some(&variable)) => variable,
            _ => {
                let variable = self.simplex.define(&form).ok_or_else(too_large)?;
                self.forms.push(form.clone());
                *self.variables.entry(form).or_insert(variable)
            }
        };
        let bound = &mut self.simplex.bounds[variable][usize::from(sign > 0)];
        if bound.is_none_or(|(limit, _)| inequality.limit < limit * sign) {
            *bound = Some((inequality.limit * sign, self.assumed.len()));
            self.assumed.push((inequality, depth));
        }
        Ok(())
    }

    /// Whether these multiples of assumed inequalities add up to 0 <= a negative number.
    fn is_falsehood(&self, weights: &[(usize, i128)]) -> Option<bool> {
        let (mut form, mut limit) = (BTreeMap::<usize, i128>::new(), 0_i128);
        for &(index, weight) in weights.iter().filter(|(_, weight)| *weight > 0) {
            let inequality = &self.assumed.get(index)?.0;
            limit = limit.checked_add(inequality.limit.checked_mul(weight)?)?;
            for &(unknown, factor) in &inequality.form {
                let sum = form.entry(unknown).or_default();
                *sum = sum.checked_add(factor.checked_mul(weight)?)?;
            }
        }
        Some(limit < 0 && form.values().all(|&factor| factor == 0))
    }

    /// Two inequalities, of which every integer point meets one, and the present point neither. The
    /// unknown is taken less the whole part of its row, which would let the point slide for ever.
    fn split(&self, unknown: usize, (above, below): (i128, i128)) -> Option<[Inequality; 2]> {
        let (mut form, mut limit) = (BTreeMap::from([(unknown, 1_i128)]), above.div_euclid(below));
        for (variable, times, value) in self.simplex.whole_part(unknown) {
            limit = limit.checked_sub(times.checked_mul(value)?)?;
            for &(unknown, factor) in &self.forms[variable] {
                let sum = form.entry(unknown).or_default();
                *sum = sum.checked_sub(times.checked_mul(factor)?)?;
            }
        }
        form.retain(|_, factor| *factor != 0);
        let opposite = form.iter().map(|(&unknown, factor)| Some((unknown, factor.checked_neg()?)));
        let above = Inequality {
            form: opposite.collect::<Option<_>>()?,
            limit: limit.checked_add(1)?.checked_neg()?,
        };
        Some([
            Inequality {
                form: form.into_iter().collect(),
                limit: Some(limit).filter(|&it| it != i128::MIN)?,
            },
            above,
        ])
    }

    fn refute(&mut self, depth: usize, roundings: usize) -> Step<Option<Blame>> {
        let solved = self.simplex.solve().ok_or_else(too_large)?;
        let effort = std::mem::take(&mut self.simplex.effort) as usize;
        let effort = effort + self.unknowns.pow(2) / 2 + 30 * self.open.len() + 200;
        self.budget.spend(Work(NUMBER_WORK * effort as u64))?;
        if let Err(weights) = solved {
            let blame = weights.iter().map(|&(index, _)| self.assumed[index].1);
            return Ok((self.is_falsehood(&weights) == Some(true)).then(|| blame.collect()));
        } else if depth == DEEPEST {
            return Ok(None);
        }
        let values = (0..self.unknowns).map(|unknown| self.simplex.value(unknown));
        let values: Vec<_> = values.collect::<Option<_>>().ok_or_else(too_large)?;
        let point: Vec<_> =
            values.iter().map(|&(above, below)| above as f64 / below as f64).collect();
        let is_broken = |&at: &usize| self.open[at].0.iter().all(|part| part.breaches(&point) > 0);
        let broken = (0..self.open.len()).filter(is_broken).min_by_key(|&at| self.open[at].0.len());
        let broken = broken.map(|at| self.open.remove(at));
        let fraction = values.iter().position(|(above, below)| above % below != 0);
        let (choices, since, roundings) = match (broken, fraction) {
            (Some((parts, since)), _) => {
                (parts.iter().map(Choice::Node).collect(), since, roundings)
            }
            (None, Some(unknown)) if roundings < MOST_ROUNDINGS => {
                let sides = self.split(unknown, values[unknown]).ok_or_else(too_large)?;
                (Vec::from(sides.map(Choice::Inequality)), 0, roundings + 1)
            }
            _ => return Ok(None),
        };
        let mut blame = Blame::from([since]);
        for choice in choices {
            let Some(mut own) = self.branch(choice, depth + 1, roundings)? else { return Ok(None) };
            // A contradiction that does not use the choice settles the other choices too.
            if !own.remove(&(depth + 1)) {
                return Ok(Some(own));
            }
            blame.extend(own);
        }
        Ok(Some(blame))
    }
}
