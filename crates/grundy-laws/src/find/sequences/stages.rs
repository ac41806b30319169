//! What may be done to a list, and at what cost.

use itertools::{Itertools, iproduct};

use super::sources::Kind;
use crate::expr::{Binary, Each, Expr, Gather, Seq, Step, Unary};

/// The usual order of a pipeline. A stage out of that order costs one more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    Given,
    Sorted,
    Regrouped,
    Sliced,
    Mapped,
}

/// Each with its cost.
pub(super) const STEPS: [(&[Step], Phase, usize); 18] = [
    (&[Step::Sorted], Phase::Sorted, 1),
    (&[Step::Gaps], Phase::Regrouped, 1),
    (&[Step::Distinct], Phase::Sorted, 1),
    (&[Step::Counts], Phase::Regrouped, 1),
    (&[Step::RunLengths], Phase::Regrouped, 1),
    (&[Step::RunHeads], Phase::Regrouped, 1),
    (&[Step::Evens], Phase::Sliced, 1),
    (&[Step::Odds], Phase::Sliced, 1),
    (&[Step::EvensBack], Phase::Sliced, 1),
    (&[Step::OddsBack], Phase::Sliced, 1),
    (&[Step::Reversed], Phase::Sliced, 1),
    (&[Step::Rest], Phase::Sliced, 1),
    (&[Step::Front], Phase::Sliced, 1),
    (&[Step::Sorted, Step::Reversed], Phase::Sorted, 1),
    (&[Step::RunningSums], Phase::Regrouped, 2),
    (&[Step::RunningLeast], Phase::Regrouped, 2),
    (&[Step::RunningGreatest], Phase::Regrouped, 2),
    (&[Step::Unpaired], Phase::Regrouped, 2),
];

/// Whether it asks of members only which are equal.
pub(super) fn takes_letters(step: Step) -> bool {
    !matches!(step, Step::Gaps | Step::RunningSums | Step::RunningLeast | Step::RunningGreatest)
}

/// An operator between a member and an operand, whether the operand comes first, and its cost.
pub(super) const MAPS: [(Binary, bool, usize); 14] = [
    (Binary::Sub, false, 1),
    (Binary::Mod, false, 1),
    (Binary::Equal, false, 1),
    (Binary::Less, true, 1),
    (Binary::Div, false, 1),
    (Binary::Unequal, false, 1),
    (Binary::Less, false, 1),
    (Binary::Add, false, 1),
    (Binary::Mul, false, 2),
    (Binary::Sub, true, 2),
    (Binary::Xor, false, 2),
    (Binary::Min, false, 2),
    (Binary::Mod, true, 3),
    (Binary::Div, true, 3),
];

/// Operators between the members of two lists. Only the first few apply to two that come from one
/// source, and at a higher cost.
pub(super) const ZIPS: [(Binary, usize); 10] = [
    (Binary::Equal, 1),
    (Binary::Less, 1),
    (Binary::Sub, 1),
    (Binary::Add, 1),
    (Binary::Xor, 1),
    (Binary::Mul, 2),
    (Binary::Mod, 2),
    (Binary::Div, 2),
    (Binary::Min, 2),
    (Binary::BitOr, 2),
];
pub(super) const ZIPS_OF_ONE_SOURCE: usize = 3;
pub(super) const GROUPINGS: [(Gather, usize); 4] =
    [(Gather::Xor, 1), (Gather::Sum, 1), (Gather::Max, 2), (Gather::Min, 2)];

/// The operators on one int that the table prices, each a little dearer on a list.
pub(super) fn unary() -> impl Iterator<Item = (Unary, usize)> {
    let priced = |&op: &Unary| Some((op, 2 + op.operator().cost?.own.div_ceil(2)));
    Unary::ALL.iter().filter_map(priced).chain([(Unary::Abs, 1)])
}

/// What a member of a list of ints may be set against.
pub(super) fn operands(arity: usize, constants: &[i64], source: &Seq) -> Vec<(Expr, usize)> {
    let next = |a| Expr::binary(Binary::Add, a, Expr::Int(1));
    let named = constants
        .iter()
        .filter(|n| (2..1000).contains(*n))
        .take(3)
        .flat_map(|&n| [(n + 1, 1), (n, 1)]);
    let ints = [(1, 1), (2, 1), (0, 1)].into_iter().chain(named).chain([(3, 2), (4, 2), (5, 3)]);
    let mut all = ints.unique_by(|&(n, _)| n).map(|(n, cost)| (Expr::Int(n), cost)).collect_vec();
    all.extend((0..arity).map(Expr::Var).flat_map(|var| [(var.clone(), 0), (next(var), 1)]));
    all.extend([(Expr::Place, 2), (next(Expr::Place), 2)]);
    let totals = [
        (Gather::Min, 1),
        (Gather::Max, 1),
        (Gather::Len, 2),
        (Gather::Gcd, 2),
        (Gather::Xor, 1),
        (Gather::Sum, 2),
    ];
    all.extend(totals.map(|(gather, cost)| (reduced(source, gather), cost)));
    all
}

/// Each test of a letter.
pub(super) fn letter_tests(kind: &Kind) -> Vec<(Binary, char)> {
    let Kind::Letters(letters) = kind else { return Vec::new() };
    iproduct!([Binary::Equal, Binary::Unequal], letters.iter().copied()).collect()
}

/// With no sorting that the result does not depend on.
pub(super) fn reduced(list: &Seq, gather: Gather) -> Expr {
    fn unsorted(list: &Seq) -> Seq {
        match list {
            Seq::Step(Step::Sorted, of) => unsorted(of),
            Seq::Each(each) if each.over.len() == 1 && !each.has_place() => {
                Seq::Each(Each { over: vec![unsorted(&each.over[0])], ..Each::clone(each) }.into())
            }
            _ => list.clone(),
        }
    }
    if gather.is_ordered() { list.clone() } else { unsorted(list) }.reduce(gather)
}

fn as_each(list: &Seq) -> Each {
    match list {
        Seq::Each(each) => Each::clone(each),
        _ => Each { over: vec![list.clone()], term: Expr::Item(0), test: None },
    }
}

/// The list of a term of each member, as one comprehension where it can be.
pub(super) fn mapped(list: &Seq, term: &Expr) -> Seq {
    let each = as_each(list);
    if each.test.is_some() && term.mentions(&Expr::Place) {
        return list.clone().each(term.clone());
    }
    Seq::Each(Each { term: term.with_items(&[each.term]), ..each }.into())
}

/// A comprehension over both, whose term and test `join` makes from a member of each.
pub(super) fn zipped(a: &Seq, b: &Seq, join: impl Fn(Expr, Expr) -> (Expr, Option<Expr>)) -> Seq {
    let (own, other) = (as_each(a), as_each(b));
    let over = own.over.iter().chain(&other.over).unique().cloned().collect_vec();
    let (over, a, b) =
        if own.test.is_some() || other.test.is_some() || over.len() > Each::MOST_LISTS {
            (vec![a.clone(), b.clone()], Expr::Item(0), Expr::Item(1))
        } else {
            let item = |list: &Seq| {
                Expr::Item(over.iter().take_while(|known| *known != list).count() as u8)
            };
            let [a, b] = [own, other]
                .map(|each| each.term.with_items(&each.over.iter().map(item).collect_vec()));
            (over, a, b)
        };
    let (term, test) = join(a, b);
    Seq::Each(Each { over, term, test }.into())
}
