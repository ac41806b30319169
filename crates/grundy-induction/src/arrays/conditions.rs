//! The conditions of the induction, each as something that must be impossible.
//!
//! Let D be the positions with some properties. Suppose that each position of which the law speaks
//! starts in D with the law's value unchanged, the rules raise nowhere in D, no move leaves D, play in D
//! ends, and the law meets the mex rule throughout D. Then the law is right, by induction on play.

use grundy_core::Budget;
use grundy_model::arrays::{Family, Kind, Lambda, List, Name, Part, Term};
use grundy_model::expr::Expr;

use super::domain::{self, Property};
use super::lemmas::{Fact, Lemma, is_in_order};
use super::measure::Measure;
use super::refute::{Refutation, refute};
use super::simplify::Simplifier;
use super::witnesses::{Pick, TARGET, Witness};
use super::{Claim, law};
use crate::strategy::Goal;
use crate::{Halt, Step};

/// A choice's name is moved up by a multiple of this for each witness.
const RENAMING: Name = 1 << 20;

/// Only [`Conditions::refute`] makes one.
pub(super) type Shown = crate::Shown<Lemma>;

pub(super) struct Conditions<'a> {
    claim: &'a Claim<'a>,
    /// That a typed position is one of which the law speaks, if it is valid.
    in_scope: Term,
    in_domain: Term,
    /// The same, with what exactness adds.
    in_play: Term,
    position: Vec<Part>,
    budget: &'a Budget,
}

fn are_ascending(known: &Term, position: &[Part]) -> Vec<bool> {
    let is_known = |name, gap| known.conjuncts().contains(&is_in_order(name, 1, gap));
    (0..position.len() as Name).map(|name| is_known(name, 0) || is_known(name, 1)).collect()
}

impl<'a> Conditions<'a> {
    pub(super) fn new(
        claim: &'a Claim,
        scope: &[Property],
        domain: &[Property],
        budget: &'a Budget,
    ) -> Self {
        let all = |arguments, properties: &[Property]| {
            domain::givens(arguments).and(Term::all(properties.iter().map(|it| it.truth.clone())))
        };
        let (in_scope, in_domain) =
            (all(&claim.model.typed, scope), all(&claim.model.arguments, domain));
        let plain_faults =
            claim.model.faults.iter().filter(|fault| fault.0.iter().all(|it| it.name().is_none()));
        Self {
            claim,
            in_scope,
            in_play: in_domain.and(!Term::any(plain_faults.map(|fault| fault.condition()))),
            in_domain,
            position: Part::arguments(&claim.model.arguments),
            budget,
        }
    }

    fn refute(
        &self,
        name: &'static str,
        context: &Term,
        rest: &Term,
        hints: &[Fact],
    ) -> Step<Shown> {
        let failure = || {
            Halt::Unproved(format!("the lemmas on sequences do not show the condition \"{name}\""))
        };
        let Refutation { impossible, facts } =
            refute(context, rest, hints, self.budget)?.ok_or_else(failure)?;
        Ok(Shown { name, impossible, lemmas: facts.iter().map(|fact| fact.lemma).collect() })
    }

    /// A law at a position where `known` holds of the arguments.
    fn law_where(&self, law: &Expr, known: &Term, position: &[Part]) -> Step<Term> {
        let value = law::value(law, position, &are_ascending(known, position))?;
        Ok(if self.claim.is_of_nimbers { value } else { value.truth() })
    }

    /// At a position in D. For outcomes, it is that the position is won.
    fn law(&self, position: &[Part]) -> Step<Term> {
        self.law_where(&self.claim.law, &self.in_domain, position)
    }

    fn value(&self) -> Step<Term> {
        self.law(&self.position)
    }

    /// Any formula, throughout D.
    pub(super) fn term(&self, expr: &Expr) -> Step<Term> {
        law::value(expr, &self.position, &are_ascending(&self.in_domain, &self.position))
    }

    /// For each family, that none of its moves from where `known` holds meets `exception`.
    fn for_each(
        &self,
        name: &'static str,
        known: &Term,
        families: &[Family],
        exception: impl Fn(&[Part]) -> Step<Term>,
    ) -> Step<Vec<Shown>> {
        let each = |family: &Family| {
            self.refute(
                name,
                &known.and(family.region.condition()),
                &exception(&family.option)?,
                &[],
            )
        };
        families.iter().map(each).collect()
    }

    fn at_each_start(&self, exception: impl Fn(&[Part]) -> Step<Term>) -> Step<Vec<Shown>> {
        let model = self.claim.model;
        self.for_each("Start", &self.in_scope.and(&model.valid), &model.starts, exception)
    }

    fn at_each_move(
        &self,
        name: &'static str,
        exception: impl Fn(&[Part]) -> Step<Term>,
    ) -> Step<Vec<Shown>> {
        self.for_each(name, &self.in_play, &self.claim.model.moves, exception)
    }

    /// That each start has one of D's properties, and each move from D keeps it.
    pub(super) fn keep(&self, property: &Property) -> Step<Vec<Shown>> {
        let lacks = |position: &[Part]| {
            let (premise, truth) = domain::at(&property.truth, position);
            Ok(premise.and(!truth))
        };
        Ok(self
            .at_each_start(lacks)?
            .into_iter()
            .chain(self.at_each_move("Closure", lacks)?)
            .collect())
    }

    /// That each move leaves so many entries.
    pub(super) fn fill(&self, length: usize) -> Step<Vec<Shown>> {
        self.at_each_move("Closure", |option| match option {
            [Part::List(list)] => Ok(!list.length().equal(length as i64)),
            _ => Ok(true.into()),
        })
    }

    /// That the law in D gives each start the value that `typed_law` gives the position as it is typed.
    pub(super) fn start(&self, typed_law: &Expr) -> Step<Vec<Shown>> {
        let model = self.claim.model;
        let typed = self.law_where(typed_law, &self.in_scope, &Part::arguments(&model.typed))?;
        let mut shown = self.at_each_start(|start| Ok(!self.law(start)?.equal(&typed)))?;
        for fault in &model.entry_faults {
            shown.push(self.refute("Start", &self.in_scope, &fault.condition(), &[])?);
        }
        Ok(shown)
    }

    pub(super) fn exactness(&self) -> Step<Vec<Shown>> {
        let faults = self.claim.model.faults.iter();
        faults
            .map(|it| {
                self.refute("Exactness", &self.in_domain.and(it.condition()), &true.into(), &[])
            })
            .collect()
    }

    pub(super) fn termination(&self, measure: &Measure) -> Step<Vec<Shown>> {
        self.at_each_move("Termination", |option| Ok(!measure.falls(&self.position, option)))
    }

    pub(super) fn difference(&self) -> Step<Vec<Shown>> {
        let value = self.value()?;
        let mut shown =
            self.at_each_move("Difference", |option| match self.claim.is_of_nimbers {
                true => Ok(self.law(option)?.equal(&value)),
                false => Ok(!self.law(option)?.or(&value)),
            })?;
        if self.claim.is_of_nimbers {
            shown.push(self.refute("Reach", &self.in_domain, &value.less(0), &[])?);
        }
        Ok(shown)
    }

    /// That each position in D falls under one of the cases.
    pub(super) fn cover(&self, cases: Vec<Term>) -> Step<Shown> {
        self.refute("Reach", &self.in_domain, &!Term::any(cases), &[])
    }

    /// That in this case one of the witnesses meets the goal, wherever the mex rule demands it.
    pub(super) fn reach(
        &self,
        case: &Term,
        goal: Goal,
        witnesses: &[Witness],
        hints: &[Fact],
    ) -> Step<Vec<Shown>> {
        let (known, value, target) = (self.in_play.and(case), self.value()?, Term::var(TARGET));
        let mut all = vec![match goal {
            Goal::Nimber => target.is_within(0, value),
            Goal::Loss => value,
            Goal::AnyMove => !value,
        }];
        for (rank, witness) in (1..).zip(witnesses) {
            all.push(self.miss(&known, witness, rank * RENAMING, goal)?);
        }
        // In misère play a position with no move is won, and needs no witness.
        let has_move = match self.claim.is_misere && goal == Goal::Loss {
            true => self.claim.model.moves.iter().map(|family| family.region.condition()).collect(),
            false => vec![true.into()],
        };
        let all = Term::all(all);
        has_move.into_iter().map(|it| self.refute("Reach", &known.and(it), &all, hints)).collect()
    }

    /// That the witness is no move, or does not meet the goal. Its counters get new names.
    fn miss(&self, known: &Term, witness: &Witness, renaming: Name, goal: Goal) -> Step<Term> {
        let (mut vars, mut arrays, mut definitions) = (Vec::new(), Vec::new(), Vec::new());
        for (name, pick) in &witness.picks {
            match pick {
                Pick::Counter(term) => {
                    definitions
                        .push(Term::var(name + renaming).equal(term.substitute(&vars, &arrays)));
                    vars.push((*name, Term::var(name + renaming)));
                }
                Pick::Row(row) => {
                    arrays.push((*name, Lambda::new(|at| row.at(at).substitute(&vars, &arrays))));
                }
            }
        }
        let Family { region, option } = &self.claim.model.moves[witness.family];
        let is_met = match goal {
            Goal::Nimber => self.law(option)?.equal(Term::var(TARGET)),
            Goal::Loss => !self.law(option)?,
            Goal::AnyMove => true.into(),
        };
        // Where it is a move, what makes it one may be used to simplify what it leaves.
        let is_move = region.condition().substitute(&vars, &arrays);
        let known = Simplifier::new(&true.into(), self.budget).simplify(&known.and(&is_move))?;
        let is_met =
            Simplifier::new(&known, self.budget).simplify(&is_met.substitute(&vars, &arrays))?;
        Ok(Term::all(definitions).and(!is_move.and(is_met)))
    }

    /// What a move of this family leaves, put as plainly as it can be.
    pub(super) fn option(&self, family: usize) -> Step<Vec<Part>> {
        let Family { region, option } = &self.claim.model.moves[family];
        let mut simplifier = Simplifier::new(&self.in_play.and(region.condition()), self.budget);
        let plain = |part: &Part| match part {
            Part::Int(term) => Ok(Part::Int(simplifier.simplify(term)?)),
            Part::List(list) => {
                let span = simplifier.simplify(&list.span)?;
                let [member, test] =
                    [&list.member, &list.test].map(|it| simplifier.body(it, [&0.into(), &span]));
                Ok(Part::List(List { span, member: member?, test: test?, order: list.order }))
            }
        };
        option.iter().map(plain).collect()
    }

    /// For each sequence, the length of its shortest beginning at which the law says what it says of
    /// the whole. Merely to speak of this lets a proof use induction on the length.
    pub(super) fn shortest_beginnings(&self) -> Step<Vec<Term>> {
        let (value, mut lengths) = (self.value()?, Vec::new());
        for (name, _) in
            (0..).zip(&self.claim.model.arguments).filter(|(_, (_, kind))| *kind != Kind::Int)
        {
            let ((place, length), mut beginning) = (Term::fresh(), self.position.clone());
            beginning[name as usize] = Part::List(List { span: length, ..List::argument(name) });
            let is_same = Lambda::bind(place, &self.law(&beginning)?.equal(&value));
            lengths.push(Term::first(1, Term::var(name) + 1, |at| is_same.at(at)));
        }
        Ok(lengths)
    }
}
