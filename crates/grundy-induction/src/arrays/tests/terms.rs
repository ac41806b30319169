//! The trusted steps, against the values of random terms at random arrays.

use std::collections::BTreeSet;

use grundy_core::{Budget, Rng, Work};
use grundy_model::Value;
use grundy_model::arrays::{Lambda, List, Op, Order, Part, Term, Values};
use grundy_model::expr::{Binary, Each, Expr, Fold, Gather, Seq, Step, Unary};

use crate::arrays::lemmas::{self, Fact, Lemma, Range};
use crate::arrays::refute::refute;
use crate::arrays::simplify::Simplifier;
use crate::arrays::{domain, law};

const OPERATORS: [Binary; 16] = {
    use Binary::*;
    [Add, Sub, Mod, Mod, Div, Mul, Xor, Min, Max, BitAnd, BitOr, Less, AtMost, Equal, Unequal, And]
};

fn pick<T: Clone>(random: &mut Rng, all: &[T]) -> T {
    all[random.usize(..all.len())].clone()
}

fn expr(random: &mut Rng, depth: u32, leaves: &[Expr]) -> Expr {
    let inner = |random: &mut Rng| expr(random, depth - 1, leaves);
    match random.u8(..if depth == 0 { 3 } else { 12 }) {
        0 => Expr::Int(random.i64(-1..4)),
        1 | 2 => pick(random, leaves),
        3 => Expr::unary(pick(random, &[Unary::Neg, Unary::Not, Unary::Abs]), inner(random)),
        4 => Expr::choice(inner(random), inner(random), inner(random)),
        5 => Expr::binary(Binary::Mod, inner(random), Expr::Int(random.i64(1..4))),
        _ => Expr::binary(pick(random, &OPERATORS), inner(random), inner(random)),
    }
}

fn sequence(random: &mut Rng, depth: u32) -> Seq {
    let leaves = [Expr::Item(0), Expr::Item(0), Expr::Var(0), Expr::Place];
    match random.u8(..if depth == 0 { 1 } else { 5 }) {
        0 => Seq::entries(0),
        1..4 => sequence(random, depth - 1).then(pick(random, &Step::ALL[..16])),
        _ => {
            let over =
                (0..random.usize(1..3)).map(|_| sequence(random, depth - 1)).collect::<Vec<_>>();
            let term =
                expr(random, 1, &[&leaves[..], &[Expr::Item(over.len() as u8 - 1)]].concat());
            Seq::Each(
                Each { over, term, test: random.bool().then(|| expr(random, 1, &leaves)) }.into(),
            )
        }
    }
}

fn random_law(random: &mut Rng) -> Expr {
    let mut fold = || match (sequence(random, 2), random.u8(..10)) {
        (list, 0) => list.at(expr(random, 0, &[Expr::Var(0)])),
        (list, 1) => Fold::Carry(list, expr(random, 2, &[Expr::State, Expr::Item(0)])).into(),
        (list, 2) if random.bool() => list.then(Step::Unpaired).reduce(Gather::Len),
        (list, 2) => {
            let total = list.reduce(pick(random, &[Gather::Xor, Gather::Or]));
            Expr::binary(
                pick(random, &[Binary::Mod, Binary::BitAnd]),
                total,
                Expr::Int(random.i64(0..9)),
            )
        }
        (list, _) => list.reduce(pick(random, Gather::ALL)),
    };
    let leaves = [fold(), fold()];
    if random.bool() { leaves[0].clone() } else { expr(random, 2, &leaves) }
}

/// Of the array 0, and the ints 1 and 2.
fn number(random: &mut Rng) -> Term {
    pick(random, &[0.into(), Term::var(0), Term::var(1), Term::var(2)]) + random.i64(-1..2)
}

fn body(random: &mut Rng) -> Lambda {
    Lambda::new(|at| {
        let entry = Term::entry(0, &(at + random.i64(-1..2)));
        match random.u8(..7) {
            0 => at.equal(number(random)).choose(number(random), entry),
            1 => at.less(number(random)).choose(Term::entry(0, at), entry),
            2 => entry.at_most(number(random)),
            3 => entry - number(random),
            4 => Term::entry(0, &(number(random) - at)),
            _ => entry,
        }
    })
}

/// As a move might leave it.
fn list(random: &mut Rng) -> List {
    let mut list = List { member: body(random), ..List::argument(0) };
    match random.u8(..8) {
        0 => list.test = Lambda::new(|at| body(random).at(at).truth()),
        1 => list = list.joined(&List::dense(1.into(), |_| number(random))),
        2 => list = list.reversed(),
        3 => list.span = number(random).max(0),
        _ => {}
    }
    List {
        order: pick(random, &[Order::ByPlace, Order::ByPlace, Order::Ascending, Order::Descending]),
        ..list
    }
}

fn values(random: &mut Rng) -> Values<i64> {
    let (least, beyond) = pick(random, &[(0, 2), (0, 4), (0, 9), (-2, 5)]);
    let mut entries: Vec<_> = (0..random.usize(..7)).map(|_| random.i64(least..beyond)).collect();
    entries[..].sort_by_key(|&entry| entry * i64::from(beyond == 9));
    let ints = [random.i64(-1..7), random.i64(-1..4)].map(Value::Int);
    Values::of_position(&[&[Value::Ints(entries)], &ints[..]].concat(), u64::MAX)
}

fn facts(random: &mut Rng) -> Term {
    let bounds = (0..random.usize(..3)).map(|_| number(random).at_most(number(random)));
    Term::all(bounds).and(Term::var(0).at_least(0))
}

#[test]
fn a_law_as_a_term_has_its_value_before_and_after_it_is_simplified() {
    let mut compared = 0;
    for seed in 0..3000 {
        let (random, budget) = (&mut Rng::with_seed(seed), Budget::unlimited());
        let (expr, list, facts) = (random_law(random), list(random), facts(random));
        let position = [Part::List(list.clone()), Part::Int(Term::var(1))];
        let Ok(term) = law::value(&expr, &position, &[false; 2]) else { continue };
        let plain = budget
            .within(Work::millions(20), || Simplifier::new(&facts, &budget).simplify(&term))
            .ok();
        for _ in 0..12 {
            let at = &mut values(random);
            let (ints, members) = ([at.of(&Term::var(1)).unwrap()], list.members(at).unwrap());
            let Some(value) = expr.value_with(&ints, &[Value::Ints(members)]) else { continue };
            // A term works out some members that the law never looks at, and these may have no value.
            let own = at.of(&term);
            assert!(own.is_none_or(|own| own == value), "{seed}: {expr:?} at {at:?}");
            let simplified =
                plain.as_ref().filter(|_| at.holds(&facts) == Some(true)).and_then(|it| at.of(it));
            assert!(
                simplified.is_none_or(|own| own == value),
                "{seed}: {term:?} is not {plain:?} at {at:?}"
            );
            compared += usize::from(own.and(simplified).is_some());
        }
    }
    assert!(compared > 8000, "{compared}");
}

fn cases(random: &mut Rng, at: &Values<i64>) -> Vec<Fact> {
    let whole = Range { low: 0.into(), high: Term::var(0) };
    let range =
        if random.bool() { whole } else { Range { low: number(random), high: number(random) } };
    let ([f, g], [x, y]) = ([body(random), body(random)], [number(random), number(random)]);
    let modulus = random.u32(2..5);
    let gather = {
        use Gather::*;
        pick(random, &[Sum, Xor, Gcd, Or, Columns(3), Inversions])
    };
    let step = Term::var(0).less(Term::var(1)) + Term::var(1);
    let prefix = pick(random, &[Op::Prefix(Gather::Sum), Op::Prefix(Gather::Xor), Op::Carry(step)]);
    let best = Term::best(&range.low, &range.high, Lambda::new(|at| f.at(at).truth()), g.clone());
    let (total, divisor) =
        (range.total(gather, &f), pick(random, &[y.clone(), 2.into(), 3.into()]));
    let xors = [Term::xor([f.at(&x), y.clone(), g.at(&y)]), Term::xor([g.at(&x), y.clone()])];
    let defined = [
        x.binary(pick(random, &[Binary::Div, Binary::Mod]), &divisor),
        total.binary(Binary::Mod, divisor),
        Term::up_to(prefix.clone(), &x, f.clone()),
        xors[0].clone(),
        total,
        best.clone(),
        Term::unpaired(&range.low, &range.high, f.clone()),
    ];
    let mix = [(random.i64(-1..2), &f), (random.i64(-1..2), &g)];
    let existences = [
        lemmas::same(&range, |body| range.total(gather, body), [&f, &g]),
        lemmas::sum(&range, &mix, random.i64(-1..2), random.bool().then_some(&x)),
        lemmas::xor_bound(&range, &f, pick(random, &[None, Some(0), Some(1)])),
        lemmas::xor_falls(&range, &f, &x),
        lemmas::xor_of_equals(&range, &f),
        lemmas::rise(0, pick(random, &[1, -1]), random.i64(0..2), [&x, &y]),
        lemmas::stays_unbalanced(&range, modulus, [&f, &g]),
    ];
    let mut cases = vec![
        lemmas::order(0, pick(random, &[1, -1]), random.i64(0..2), [&x, &y]),
        lemmas::near(&x, &f.at(&y), &y),
        lemmas::steps(&prefix, &f, &x, random.i64(0..3)),
        lemmas::xors_cancel(&[&xors[0], &xors[1]], |term| at.clone().of(term).map(Into::into)),
        lemmas::balance(&range, modulus, &f).1,
    ];
    cases.extend((*best.op() == Op::Best).then(|| lemmas::is_best(&best, &x)));
    cases.extend(lemmas::function(&f.at(&x), &g.at(&y)));
    cases.extend(defined.iter().filter_map(lemmas::definition));
    let swapped =
        Lambda::new(|at| f.at(&at.equal(&x).choose(at + 1, at.equal(&x + 1).choose(&x, at))));
    let struck = Lambda::new(|at| f.at(&at.less(&x).choose(at, at + 2)));
    let [swapped, struck] = [swapped, struck].map(|it| pick(random, &[it, g.clone()]));
    let pairs = [
        [&f, &swapped].map(|body| range.total(Gather::Inversions, body)),
        [(0, &f), (2, &struck)]
            .map(|(less, body)| Term::unpaired(&range.low, &range.high - less, body.clone())),
    ];
    let changes = pairs.iter().filter_map(|[a, b]| lemmas::at_neighbours([a, b], &x));
    cases.extend(changes.map(|existence| existence.fact()));
    cases.extend(existences.iter().map(|existence| existence.fact()));
    cases
}

#[test]
fn every_lemma_holds_at_random_arrays() {
    let mut met = BTreeSet::new();
    for seed in 0..2500 {
        let random = &mut Rng::with_seed(seed);
        let mut all: Vec<_> = (0..12).map(|_| values(random)).collect();
        for Fact { lemma, truth } in cases(random, &all[0]) {
            for at in &mut all {
                assert_ne!(at.holds(&truth), Some(false), "{seed}: {lemma:?} {truth:?} at {at:?}");
                met.extend(at.holds(&truth).filter(|_| !truth.is(1)).map(|_| lemma));
            }
        }
    }
    assert_eq!(met.len(), Lemma::Moore as usize + 1);
}

#[test]
fn moores_lemma_holds_for_all_small_heaps() {
    let range = Range { low: 0.into(), high: Term::var(0) };
    let [before, after] = [0, 1].map(|name| List::argument(name).member);
    let heaps = |code: i64| Value::Ints((0..4).map(|place| code >> (2 * place) & 3).collect());
    for modulus in 2..5 {
        let lowered = lemmas::stays_unbalanced(&range, modulus, [&before, &after]).fact();
        let truth = lemmas::balance(&range, modulus, &before).1.truth.and(lowered.truth);
        for code in 0..1 << 16 {
            let mut at = Values::of_position(&[heaps(code), heaps(code >> 8)], u64::MAX);
            assert_eq!(at.holds(&truth), Some(true), "{modulus} at {at:?}");
        }
    }
}

#[test]
fn what_holds_at_some_arrays_is_never_refuted_and_much_else_is() {
    let mut refuted = 0;
    for seed in 0..400 {
        let (random, budget) = (&mut Rng::with_seed(seed), Budget::unlimited());
        let (expr, at) = (random_law(random), &mut values(random));
        let term =
            |list| law::value(&expr, &[Part::List(list), Part::Int(Term::var(1))], &[false; 2]);
        let (Ok(before), Ok(after)) = (term(List::argument(0)), term(list(random))) else {
            continue;
        };
        let mut pin = |term: Term| at.of(&term).map(|value| term.equal(value));
        let entries = (0..random.i64(0..8)).map(|place| Term::entry(0, &place.into()));
        let context = Term::all((0..3).map(Term::var).chain(entries).filter_map(&mut pin));
        let (Some(before), Some(after)) = (pin(before), pin(after)) else { continue };
        let is_refuted = |rest: Term| {
            let refutation =
                budget.within(Work::millions(20), || refute(&context, &rest, &[], &budget));
            matches!(refutation, Ok(Some(_)))
        };
        assert!(!is_refuted(before.and(after)), "{seed}: {expr:?} at {at:?}");
        refuted += usize::from(is_refuted(!before));
    }
    assert!(refuted > 50, "{refuted}");
}

#[test]
fn the_members_of_a_sorted_or_filtered_list_meet_the_premise_on_their_sources() {
    for seed in 0..2000 {
        let random = &mut Rng::with_seed(seed);
        let (list, at) = (list(random), &mut values(random));
        let (truth, members) =
            (lemmas::is_in_order(0, 1, random.i64(0..2)), list.members(at).unwrap());
        let mut sources: Vec<_> = (0..at.of(&list.span).unwrap()).collect();
        sources.retain(|&place| at.at(&list.test, place) == Some(1));
        let sign = [(Order::Ascending, 1), (Order::Descending, -1)]
            .iter()
            .find(|it| it.0 == list.order)
            .map_or(0, |it| it.1);
        sources.sort_by_key(|&place| sign * at.at(&list.member, place).unwrap());
        at.set_array(domain::SOURCES, sources);
        let (premise, moved) = domain::at(&truth, &[Part::List(list)]);
        let expected = Values::of_position(&[Value::Ints(members)], u64::MAX).holds(&truth);
        assert_eq!((at.holds(&premise), at.holds(&moved)), (Some(true), expected), "{seed}");
    }
}
