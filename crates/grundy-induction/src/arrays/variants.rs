//! Other forms of a law, for the positions that play reaches and of which it does not speak.
//!
//! A law may be found for heaps that are not empty, though a move can empty one, or all of them.

use grundy_model::arrays::Kind;
use grundy_model::expr::{Binary, Each, Expr, Fold, Gather, Seq, View};

use super::Claim;

/// The law itself comes first.
pub(super) fn of(claim: &Claim) -> Vec<Expr> {
    let kinds = claim.model.typed.iter().map(|(_, kind)| *kind).filter(|kind| *kind != Kind::Int);
    let kinds: Vec<_> = kinds.collect();
    let mut laws = vec![claim.law.clone()];
    if !kinds.contains(&Kind::Text) {
        laws.push(without_zeros(&claim.law));
    }
    let ends = [Gather::Len, Gather::Any].into_iter().filter_map(|gather| {
        let each = (0..kinds.len()).map(|list| Seq::entries(list).reduce(gather));
        each.reduce(|a, b| Expr::binary(Binary::Or, a, b))
    });
    let at_end = Expr::Int(claim.is_misere.into());
    let ended = itertools::iproduct!(ends, laws.clone());
    laws.extend(ended.map(|(goes_on, law)| Expr::choice(goes_on, law, at_end.clone())));
    laws
}

fn without_zeros(expr: &Expr) -> Expr {
    fn list(own: &Seq) -> Seq {
        match own {
            Seq::Argument(_, View::Entries) => Seq::Each(
                Each { over: vec![own.clone()], term: Expr::Item(0), test: Some(Expr::Item(0)) }
                    .into(),
            ),
            Seq::Step(step, of) => list(of).then(*step),
            Seq::Each(each) => Seq::Each(
                Each { over: each.over.iter().map(list).collect(), ..Each::clone(each) }.into(),
            ),
            _ => own.clone(),
        }
    }
    match expr.map_operands(without_zeros) {
        Expr::Fold(ref fold) if let Fold::Reduce(gather, own) = &**fold => {
            list(own).reduce(*gather)
        }
        other => other,
    }
}
