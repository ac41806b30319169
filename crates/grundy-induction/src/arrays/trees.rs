//! Proves a law of trees that is a recursion over the subtrees, by induction on their size.
//!
//! Suppose that the law is right for all smaller trees, and that their moves make them smaller. The
//! rules only pass subtrees on, so the model may be read with each subtree as its nimber. A move in a
//! subtree then gives it any other nimber, and can give it each lesser one. The model may as well be read
//! with each subtree as its size, which a move in it lowers. Where a tree has slots, an empty one is read as 0,
//! and a subtree as 1 more than its nimber or as its nodes. No move may then leave the empty tree.

use grundy_core::Budget;
use grundy_model::arrays::{Choice, Family, Model, Name, Region, Term};
use grundy_model::expr::{Binary, Expr, Fold, Seq, Unary, View};
use grundy_model::{Argument, ArgumentKind, Layout, Span};

use super::conditions::Conditions;
use super::measure::Measure;
use super::search::{self, Induction};
use super::{Claim, domain};
use crate::{Halt, Step};

/// A variable that is above the nimber of each option of a subtree.
const BEYOND: Name = (1 << 30) - 1;

/// Gives `finish` the claim about the nimbers of the subtrees, and its proof.
pub(super) fn establish<T>(
    claim: &Claim,
    budget: &Budget,
    finish: impl FnOnce(&Claim, Induction) -> T,
) -> Step<T> {
    let shape = claim.arguments[0].shape.clone();
    let slots = if let Layout::Slots(width) = shape.layout { Some(width) } else { None };
    let law = of_subtrees(claim, slots.is_some()).filter(|_| !claim.is_misere);
    let law = law.ok_or_else(|| {
        Halt::Unproved("on trees, only a recursion that gives nimbers is proved".into())
    })?;
    let tuple = Argument::new(&claim.arguments[0].name, ArgumentKind::tuple_of_ints());
    let arguments = &[Argument { shape, ..tuple }];
    let lowering =
        &Claim { law, is_of_nimbers: true, arguments, spans: &[Span::from(0)], ..*claim };
    let changing = Model {
        moves: claim
            .model
            .moves
            .iter()
            .map(|it| Family { region: widened(&it.region), ..it.clone() })
            .collect(),
        faults: claim.model.faults.iter().map(widened).collect(),
        ..claim.model.clone()
    };
    let changing = &Claim { model: &changing, law: lowering.law.clone(), ..*lowering };
    let (scope, measure) = (domain::scope(lowering, true), Measure::size_of_tree());
    let [lowered, changed] =
        [lowering, changing].map(|claim| Conditions::new(claim, &scope, &scope, budget));
    let mut shown = changed.exactness()?;
    shown.extend(slots.map(|width| changed.fill(width)).transpose()?.into_iter().flatten());
    shown.extend(lowered.termination(&measure)?);
    shown.extend(changed.difference()?);
    let is_claimed = Term::all(scope.iter().map(|it| it.truth.clone()));
    let (moves, reached) = search::reach_anywhere(lowering, &lowered, &is_claimed, None, budget)?;
    shown.extend(reached);
    let law = lowering.law.clone();
    Ok(finish(
        lowering,
        Induction { covers_empty: true, domain: scope.clone(), scope, law, measure, moves, shown },
    ))
}

/// The recursion's step. A law of outcomes must say whether the recursion gives 0.
fn of_subtrees(claim: &Claim, has_slots: bool) -> Option<Expr> {
    fn step(term: &Expr, entry: &Expr, by: &Expr) -> Expr {
        if term == entry { by.clone() } else { term.map_operands(|it| step(it, entry, by)) }
    }
    let mut law = &claim.law;
    while !claim.is_of_nimbers && !matches!(law, Expr::Fold(_)) {
        law = match law {
            Expr::Binary(Binary::Unequal, own, zero) if **zero == Expr::Int(0) => own,
            Expr::Unary(Unary::Not, inner) if let Expr::Unary(Unary::Not, own) = &**inner => own,
            _ => return None,
        };
    }
    let Expr::Fold(fold) = law else { return None };
    let Fold::FromLeaves {
        parents: parents @ Seq::Argument(0, View::Parents),
        labels,
        gather,
        term,
    } = &**fold
    else {
        return None;
    };
    let entry =
        if has_slots { Expr::binary(Binary::Add, Expr::State, Expr::Item(0)) } else { Expr::State };
    let is_foreign =
        |part: &Expr| matches!(part, Expr::State | Expr::Item(_) | Expr::Place | Expr::Fold(_));
    let is_plain = !gather.is_ordered()
        && *labels == has_slots.then(|| parents.clone().nodes())
        && !step(term, &entry, &Expr::Int(0)).has(&is_foreign);
    is_plain.then(|| Seq::entries(0).each(step(term, &entry, &Expr::Item(0))).reduce(*gather))
}

/// With any other nimber for an option of a subtree, in place of any lesser one.
fn widened(region: &Region) -> Region {
    let each = region.0.iter().flat_map(|choice| match choice {
        &Choice::Counter { name, ref low, ref high } if choice.subtree().is_some() => vec![
            Choice::Counter { name, low: low.clone(), high: Term::var(BEYOND) },
            Choice::Test(!Term::var(name).equal(high)),
        ],
        _ => vec![choice.clone()],
    });
    Region(each.collect())
}
