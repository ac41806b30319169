//! Proves a law of tuples, strings or sets of any length, or of trees, by induction. It never refutes one.

use std::hash::Hash;

use grundy_core::{Budget, Error, Limit, Position, Result, Work};
use grundy_induction::arrays::{Certificate, Claim, Extent, prove};
use grundy_model::arrays::{Kind, Model};
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};

use super::{Case, Moves, Proof, Prover, Strategy, Verdict};
use crate::expr::{Binary, Expr, Gather, Number, Seq};
use crate::{Argument, ArgumentKind, Domain, Form, Law, Point, Span, ValueKind};

/// Proofs that succeed seldom take half of this.
const MOST_WORK: Work = Work::millions(1200);

pub(super) struct Sequences;

#[derive(Debug)]
struct Witnesses {
    certificate: Certificate,
    /// Of the positions that play reaches.
    domain: Domain,
}

impl Prover for Sequences {
    fn decide(&self, law: &Law, case: &mut dyn Case, budget: &Budget) -> Result<Verdict> {
        let formula = match &law.form {
            Form::Formula(formula) if law.sequences().next().is_some() => formula,
            _ => return Ok(Verdict::Unproved(String::new())),
        };
        let model = match case.array_model(budget)? {
            Ok(model) => model,
            Err(why) => return Ok(Verdict::Unproved(why)),
        };
        let is_misere = case.oracle().is_misere();
        let claim = Claim {
            model: &model,
            law: law.exceptions.iter().rev().fold(formula.inlined(law.int_names().len()), except),
            is_of_nimbers: law.about == ValueKind::Nimbers,
            is_misere,
            arguments: &case.domain().arguments,
            spans: &case.domain().spans,
        };
        let has_all_it_may = budget.allowance() > MOST_WORK;
        let proof = match budget.within(MOST_WORK, || prove(&claim, budget)) {
            Err(Error::Limit(Limit::Work(_))) if has_all_it_may => {
                Err("the proof took too much work".into())
            }
            proof => proof?,
        };
        Ok(proof.map_or_else(Verdict::Unproved, |certificate| {
            let method = match certificate.extent {
                Extent::All => "induction on sequences of any length",
                Extent::NotEmpty => "induction on sequences of any length from 1",
                Extent::BareTrees => "induction on trees",
            };
            let proof = Proof::new(method, certificate.argument.clone());
            let domain = played(&model, case.domain());
            Verdict::Proved(
                proof.within(certificate.extent).with(Witnesses { certificate, domain }),
            )
        }))
    }
}

/// With the value at one more position, which has one sequence.
fn except(law: Expr, (at, value): &(Point<i64>, i64)) -> Expr {
    let equal = |(term, &int): (Expr, &i64)| Expr::binary(Binary::Equal, term, Expr::Int(int));
    let entries = (0..).map(|place| Seq::entries(0).at(Expr::Int(place))).zip(at.items());
    let is_as_long = equal((Seq::entries(0).reduce(Gather::Len), &(at.items().len() as i64)));
    let tests = (0..).map(Expr::Var).zip(&at.ints).chain(entries).map(equal);
    let is_here = tests.fold(is_as_long, |all, test| Expr::binary(Binary::And, all, test));
    Expr::choice(is_here, Expr::Int(*value), law)
}

fn played(model: &Model, typed: &Domain) -> Domain {
    let argument = |(name, kind): &(String, Kind)| {
        let kind = match kind {
            Kind::Int => ArgumentKind::Int,
            Kind::Tuple => ArgumentKind::tuple_of_ints(),
            Kind::Text => ArgumentKind::Text,
            Kind::Set => ArgumentKind::set_of_ints(),
        };
        Argument::new(name, kind)
    };
    let arguments = model.arguments.iter().map(argument).collect_vec();
    Domain { spans: vec![Span::from(i64::MIN); arguments.len()], arguments, ..*typed }
}

impl Witnesses {
    /// `None` unless the position's ints fit `N`.
    fn in_ints<N: Number + Hash + Into<Position>>(
        &self,
        part: &Position,
        change: Option<&N>,
    ) -> Option<Vec<Vec<Position>>> {
        let position =
            self.domain.point_of::<N>(part, &[])?.values(&self.domain.arguments).collect_vec();
        let options =
            self.certificate.strategy.as_ref()?.moves(&position, change).into_iter().unique();
        Some(options.map(|option| vec![self.domain.position(&Point::of_values(option))]).collect())
    }
}

impl Strategy for Witnesses {
    fn moves(
        &self,
        parts: &[Position],
        _: &[BigInt],
        change: Option<&BigUint>,
        room: usize,
        budget: &Budget,
    ) -> Option<Moves> {
        let change = change.cloned().map(BigInt::from);
        let small = change.as_ref().map_or(Some(None), |change| change.small().map(Some));
        Some(Moves::in_each(parts, room, budget, |part| {
            small
                .and_then(|change| self.in_ints::<i64>(part, change.as_ref()))
                .filter(|moves| !moves.is_empty())
                .or_else(|| self.in_ints(part, change.as_ref()))
                .unwrap_or_default()
        }))
    }

    fn export(&self, prover: &str) -> Option<Vec<(String, String)>> {
        (prover == "SMT-LIB").then(|| vec![(String::new(), self.certificate.script.clone())])
    }
}
