//! Formulas as literals and clauses, and which of them hold at the point that the search has reached.
//!
//! Equal inequalities and equal subformulas share a literal. The literal of a subformula implies it, and
//! not the reverse, as in Plaisted and Greenbaum's encoding.

use std::collections::BTreeMap;

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::clauses::{Clauses, Literal};
use super::row::{Terms, combine, times};
use super::simplex::Simplex;
use super::{Formula, Monomial, Poly};

#[derive(Clone, PartialEq, Eq, Hash)]
enum Node {
    /// The form is at most the limit.
    Atom {
        form: usize,
        limit: i128,
    },
    All(Vec<Literal>),
    Any(Vec<Literal>),
}

#[derive(Clone, Default)]
pub(super) struct Circuit {
    pub(super) clauses: Clauses,
    pub(super) simplex: Simplex,
    pub(super) unknowns: FxHashMap<Monomial, usize>,
    /// The first factor of a form is positive, and its factors have no common divisor.
    forms: FxHashMap<Terms, usize>,
    /// The atoms of each form, by their limits.
    atoms: Vec<BTreeMap<i128, Literal>>,
    literals: FxHashMap<Node, Literal>,
    /// What each variable stands for.
    nodes: Vec<Node>,
    disjunctions: Vec<Literal>,
    /// For each literal, the subformulas that it is a part of.
    parents: Vec<Vec<Literal>>,
    /// For each literal, how many more of its parts must hold at the point before it does. This only
    /// guides the search.
    lacking: Vec<i32>,
}

impl Circuit {
    /// Only while nothing is decided.
    pub(super) fn assert(&mut self, formula: &Formula) {
        if let Formula::All(parts) = formula {
            parts.iter().for_each(|part| self.assert(part));
        } else {
            let literal = self.literal(formula);
            self.clauses.add(vec![literal]);
        }
    }

    fn literal(&mut self, formula: &Formula) -> Literal {
        let (join, parts): (fn(_) -> _, _) = match formula {
            Formula::AtMostZero(poly) => return self.inequality(poly),
            Formula::All(parts) => (Node::All, parts),
            Formula::Any(parts) => (Node::Any, parts),
        };
        let mut parts: Vec<_> = parts.iter().map(|part| self.literal(part)).collect();
        parts.sort_unstable();
        parts.dedup();
        let node = join(parts.clone());
        if let Some(&known) = self.literals.get(&node) {
            return known;
        }
        let whole = self.fresh(node.clone());
        self.literals.insert(node, whole);
        parts.iter().for_each(|part| self.parents[part.index()].push(whole));
        let holding = parts.iter().filter(|part| self.lacking[part.index()] <= 0).count() as i32;
        if let Formula::All(_) = formula {
            self.lacking[whole.index()] = parts.len() as i32 - holding;
            parts.iter().for_each(|&part| self.clauses.add(vec![!whole, part]));
        } else {
            self.lacking[whole.index()] = 1 - holding;
            self.disjunctions.push(whole);
            parts.push(!whole);
            self.clauses.add(parts);
        }
        whole
    }

    fn fresh(&mut self, node: Node) -> Literal {
        self.nodes.push(node);
        self.parents.extend([Vec::new(), Vec::new()]);
        self.lacking.extend([1; 2]);
        self.clauses.fresh()
    }

    fn inequality(&mut self, poly: &Poly) -> Literal {
        if let Some(constant) = poly.as_constant() {
            return self.literal(&Formula::of(constant <= 0));
        }
        let terms = poly.terms().filter(|(monomial, _)| !monomial.is_empty());
        let terms = terms.map(|(monomial, factor)| (self.unknown(monomial), factor));
        let terms = itertools::sorted(terms).collect();
        self.atom(terms, -poly.constant())
    }

    fn unknown(&mut self, monomial: &Monomial) -> usize {
        self.unknowns.get(monomial).copied().unwrap_or_else(|| {
            let (unknown, form) = self.simplex.fresh();
            self.unknowns.insert(monomial.clone(), unknown);
            self.forms.insert(vec![(unknown, 1)], form);
            unknown
        })
    }

    /// The form of which a sum is a multiple, and which multiple. The sum has a term.
    pub(super) fn form(&mut self, mut terms: Terms) -> (usize, i128) {
        let common = |all: i128, term: &(_, i128)| if all == 1 { 1 } else { all.gcd(&term.1) };
        let multiple = terms.iter().fold(0, common) * terms[0].1.signum();
        terms.iter_mut().for_each(|term| term.1 /= multiple);
        let entry = self.forms.entry(terms);
        (*entry.or_insert_with_key(|terms| self.simplex.define(terms.clone())), multiple)
    }

    /// That the sum is at most the limit.
    fn atom(&mut self, terms: Terms, limit: i128) -> Literal {
        let (form, multiple) = self.form(terms);
        // A multiple of d that is within the limit is within the last multiple of d there.
        let limit = limit.div_euclid(multiple.abs());
        if multiple > 0 { self.at_most(form, limit) } else { !self.at_most(form, -1 - limit) }
    }

    /// The limit is less than `i128::MAX`.
    pub(super) fn at_most(&mut self, form: usize, limit: i128) -> Literal {
        self.atoms.resize_with(self.simplex.forms.len(), BTreeMap::new);
        if let Some(&known) = self.atoms[form].get(&limit) {
            return known;
        }
        let atom = self.fresh(Node::Atom { form, limit });
        // Each atom of a form implies the next.
        if let Some((_, &tighter)) = self.atoms[form].range(..limit).next_back() {
            self.clauses.add(vec![!tighter, atom]);
        }
        if let Some((_, &looser)) = self.atoms[form].range(limit..).next() {
            self.clauses.add(vec![!atom, looser]);
        }
        self.atoms[form].insert(limit, atom);
        self.simplex.note_move(form);
        atom
    }

    /// The form that a literal bounds, from below if it is negated, and the bound.
    pub(super) fn bound(&self, literal: Literal) -> Option<(usize, i128)> {
        let Node::Atom { form, limit } = self.nodes[literal.variable()] else { return None };
        Some((form, limit + i128::from(literal.is_negated())))
    }

    /// Whether these literals are true, and their multiples add up to 0 <= a negative number.
    pub(super) fn is_falsehood(&self, weights: &[(Literal, i128)]) -> Option<bool> {
        let (mut terms, mut sum) = (Terms::new(), 0_i128);
        for &(literal, weight) in weights {
            (weight > 0 && self.clauses.is_true(literal)).then_some(())?;
            let (form, limit) = self.bound(literal)?;
            let weight = if literal.is_negated() { -weight } else { weight };
            terms = combine(1, &terms, weight, &self.simplex.forms[form].terms)?;
            sum = sum.checked_add(times(limit, weight)?)?;
        }
        Some(terms.is_empty() && sum < 0)
    }

    /// Works out what holds, now that the point has moved.
    pub(super) fn follow_point(&mut self) -> Option<()> {
        while let Some(form) = self.simplex.next_moved() {
            let Some(atoms) = self.atoms.get(form) else { continue };
            let Some([floor, ceiling]) = self.simplex.value(form) else {
                self.simplex.note_move(form);
                return None;
            };
            self.simplex.effort += 4 + self.simplex.forms[form].terms.len() + 2 * atoms.len();
            for (&limit, &atom) in atoms {
                for (literal, fails) in [(atom, ceiling > limit), (!atom, floor <= limit)] {
                    let change = i32::from(fails) - self.lacking[literal.index()];
                    if change != 0 {
                        self.simplex.effort +=
                            shift(&mut self.lacking, &self.parents, literal, change);
                    }
                }
            }
        }
        Some(())
    }

    /// A part to suppose, of a disjunction that must hold and that the point breaks.
    pub(super) fn next_decision(&mut self) -> Option<Literal> {
        let (clauses, mut best) = (&self.clauses, None);
        self.simplex.effort += self.disjunctions.len() / 4;
        for &whole in self.disjunctions.iter().filter(|whole| self.lacking[whole.index()] > 0) {
            let Node::Any(parts) = &self.nodes[whole.variable()] else { continue };
            if !clauses.is_true(whole) || parts.iter().any(|&part| clauses.is_true(part)) {
                continue;
            }
            self.simplex.effort += 2 * parts.len();
            let open = parts.iter().copied().filter(|&part| !clauses.is_true(!part));
            let activity = open.clone().map(|part| clauses.activity(part)).fold(0.0, f64::max);
            if best.as_ref().is_none_or(|(most, _)| activity > *most) {
                best = Some((activity, open));
            }
        }
        best?.1.min_by_key(|&part| (!clauses.was_true(part), self.lacking[part.index()]))
    }
}

/// Adds 1 or -1 to what a literal lacks, and passes it on if that changes its truth. Counts the steps.
fn shift(lacking: &mut [i32], parents: &[Vec<Literal>], literal: Literal, change: i32) -> usize {
    let before = lacking[literal.index()];
    lacking[literal.index()] += change;
    let reached =
        if (before > 0) == (before + change > 0) { &[][..] } else { &parents[literal.index()] };
    1 + reached.iter().map(|&parent| shift(lacking, parents, parent, change)).sum::<usize>()
}
