//! The cases of the lemmas on totals, and on states that are carried.

use grundy_model::arrays::{Lambda, Op, Term};
use grundy_model::expr::Gather;
use itertools::{Itertools, iproduct};

use super::{Atom, Role, Round};
use crate::arrays::lemmas::{self, Range};

/// Between two ends of one fold.
const MOST_STEPS: i128 = 3;

/// Each key once, with its least age.
fn youngest<K: PartialEq>(all: impl Iterator<Item = (K, u32)>) -> Vec<(K, u32)> {
    let mut distinct: Vec<(K, u32)> = Vec::new();
    for (key, age) in all.sorted_by_key(|it| it.1) {
        if !distinct.iter().any(|known| known.0 == key) {
            distinct.push((key, age));
        }
    }
    distinct
}

pub(super) fn offer_steps(atoms: &[&Atom], round: &mut Round) {
    let folds = atoms
        .iter()
        .filter(|it| matches!(it.term.op(), Op::Prefix(_) | Op::Carry(_)))
        .collect_vec();
    let kinds = youngest(folds.iter().map(|it| ((it.term.op(), it.term.body(1)), it.age)));
    for ((op, body), _) in &kinds {
        let own = folds.iter().filter(|it| it.term.op() == *op && it.term.body(1) == *body);
        let ends = own.map(|it| (it.term.operands()[0].clone(), it.age)).chain([(0.into(), 0)]);
        let ends = ends.filter_map(|(end, age)| Some((round.reading.of(&end)?, age, end)));
        let ends = ends.sorted_by_key(|(at, age, _)| (*at, *age)).collect_vec();
        let groups = ends.chunk_by(|a, b| a.0 == b.0).collect_vec();
        for (starts, stops) in groups.iter().tuple_windows() {
            let count = stops[0].0.saturating_sub(starts[0].0);
            // Ends that only happen to be near here are less likely to matter.
            let age = |(a, b): &(&(_, u32, Term), &(_, u32, Term))| {
                a.1.max(b.1) + if (&b.2 - &a.2).as_int().is_some() { 0 } else { count as u32 + 1 }
            };
            if count <= MOST_STEPS
                && let Some(pair) = iproduct!(*starts, *stops).min_by_key(age)
            {
                round.offer(lemmas::steps(op, body, &pair.0.2, count as i64), age(&pair));
            }
        }
        for (_, age, end) in ends.iter().filter(|_| matches!(op, Op::Carry(_))) {
            round.offer(lemmas::steps(op, body, &(end - 1), 1), 2 * age + 1);
            let range = Range { low: 0.into(), high: end.clone() };
            let fold = |body: &Lambda| Term::up_to((*op).clone(), end, body.clone());
            for ((_, other), _) in
                kinds.iter().filter(|((own, other), _)| own == op && other != body)
            {
                round.offer_example(&lemmas::same(&range, fold, [body, other]), age + 1);
            }
        }
    }
}

/// Tries each place that is known, from either end, as that of two neighbours which a move changes.
pub(super) fn offer_neighbours(atoms: &[&Atom], round: &mut Round) {
    let folds = atoms
        .iter()
        .filter(|it| matches!(it.term.op(), Op::Unpaired | Op::Total(Gather::Inversions)));
    for (a, b) in iproduct!(folds.clone(), folds).filter(|(a, b)| a.term != b.term) {
        let range = Range::of(&a.term);
        let places = round.reading.places_in(&range).into_iter();
        for place in places.flat_map(|place| [place.clone(), &range.high - 2 - place]) {
            if let Some(existence) = lemmas::at_neighbours([&a.term, &b.term], &place)
                && round.reading.of(&existence.premise) == Some(1)
            {
                round.offer_example(&existence, a.age.max(b.age) + 1);
            }
        }
    }
}

pub(super) fn offer(atoms: &[&Atom], round: &mut Round) {
    let totals = atoms.iter().filter(|it| it.is_whole && it.term.op().is_fold()).collect_vec();
    for (op, _) in youngest(totals.iter().map(|it| (it.term.op(), it.age))) {
        let &Op::Total(gather) = op else { continue };
        let own = || totals.iter().filter(|it| it.term.op() == op);
        let bodies = youngest(own().map(|it| (it.term.body(2), it.age)));
        for (range, since) in youngest(own().map(|it| (Range::of(&it.term), it.age))) {
            if round.reading.of(&range.low.less(&range.high)) != Some(1) && gather == Gather::Sum {
                continue;
            }
            let mut known = Vec::new();
            for (body, age) in &bodies {
                let (total, age) = (range.total(gather, body), since.max(*age) + 1);
                if round.reading.knows(&total) || !matches!(gather, Gather::Sum | Gather::Xor) {
                    known.push((body, age));
                } else if let Some(fact) = lemmas::definition(&total) {
                    round.offer(fact, age + 1);
                }
            }
            match gather {
                Gather::Sum => sums(&range, &known, round),
                _ => others(gather, &range, &known, round),
            }
        }
    }
}

fn others(gather: Gather, range: &Range, bodies: &[(&Lambda, u32)], round: &mut Round) {
    for &(body, age) in bodies.iter().filter(|_| gather == Gather::Xor) {
        for (bits, later) in [(None, 0), (Some(1), 1), (Some(0), 1)] {
            round.offer_example(&lemmas::xor_bound(range, body, bits), age + later);
        }
        round.offer_example(&lemmas::xor_of_equals(range, body), age + 2);
    }
    for [&(f, a), &(g, b)] in bodies.iter().array_combinations() {
        round.offer_example(
            &lemmas::same(range, |body| range.total(gather, body), [f, g]),
            a.max(b),
        );
        if let Gather::Columns(modulus) = gather {
            for pair in [[f, g], [g, f]] {
                round.offer_example(&lemmas::stays_unbalanced(range, modulus, pair), a.max(b));
            }
        }
    }
}

/// Tries each body, and the sum and difference of each two, against the bounds 0 and 1.
fn sums(range: &Range, bodies: &[(&Lambda, u32)], round: &mut Round) {
    let places = round.reading.places_in(range);
    let read = |&(body, _): &(&Lambda, u32)| {
        let members = places.iter().map(|place| round.reading.at(body, place)).collect_vec();
        (round.reading.of(&range.total(Gather::Sum, body)).unwrap_or(0), members)
    };
    let read = bodies.iter().map(read).collect_vec();
    let count = round.reading.of(&(&range.high - &range.low)).unwrap_or(0);
    let mut mixes = Vec::new();
    for f in 0..bodies.len() {
        mixes.extend([0, -1].map(|constant| (vec![(1, f)], constant)));
        for g in 0..f {
            mixes.push((vec![(1, f), (-1, g)], 0));
            if [f, g]
                .iter()
                .all(|&body| read[body].1.iter().flatten().all(|it| (0..2).contains(it)))
            {
                mixes.push((vec![(1, f), (1, g)], -1));
            }
        }
    }
    for ((mix, constant), sign) in iproduct!(&mixes, [1_i64, -1]) {
        let mixed = |each: &dyn Fn(usize) -> Option<i128>, times: i128| {
            let start = times.checked_mul((*constant).into());
            let add = |sum: i128, &(k, body): &(i64, _)| {
                sum.checked_add(each(body)?.checked_mul(k.into())?)
            };
            mix.iter().try_fold(start?, add)?.checked_mul(sign.into())
        };
        let members =
            (0..places.len()).filter_map(|at| Some((mixed(&|body| read[body].1[at], 1)?, at)));
        let (least, greatest) = members.minmax().into_option().unzip();
        let Some(total) = mixed(&|body| Some(read[body].0), count) else { continue };
        let place =
            greatest.filter(|(member, _)| (0..*member).contains(&total)).map(|it| places[it.1]);
        if least.is_none_or(|(member, _)| member >= 0) && (total < 0 || place.is_some()) {
            let age = mix.iter().map(|&(_, body)| bodies[body].1).max().unwrap_or(0);
            let mix =
                mix.iter().map(|&(factor, body)| (factor * sign, bodies[body].0)).collect_vec();
            let existence = lemmas::sum(range, &mix, constant * sign, place);
            round.offer_as(Role::Example(existence.place()), existence.fact(), age);
        }
    }
}
