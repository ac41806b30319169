//! The numbers that lists reduce to, ranked by how much they tell about the values.

use std::hash::BuildHasher;

use grundy_core::Work;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::lists::List;
use super::sources::Kind;
use super::stages::{letter_tests, reduced};
use crate::ValueKind;
use crate::expr::{Binary, Expr, Gather, Number, Seq};
use crate::find::Example;
use crate::find::synthesis::Atom;

/// A number up to this cost may tell nothing alone, and still be half of a law.
const CHEAP: usize = 3;
const MOST_CHEAP: usize = 200;
const MOST_OTHERS: usize = 100;
/// So many of the best numbers count as if they had this cost.
const DISCOUNTS: [(usize, usize); 3] = [(3, 1), (12, 2), (50, 3)];
/// A number's values from this up are read as one.
const CLASSES: usize = 5;
/// For reducing a member, and for ranking a number.
const MEMBER: Work = Work(4);
const RANKING: Work = Work(1500);

pub(super) struct Numbers {
    targets: Vec<i64>,
    about: ValueKind,
    /// For the columns of bits.
    moduli: Vec<u32>,
    seen: FxHashSet<u64>,
    /// A bit for each example: where it is won, and that changed by the parity of each cheapest number.
    parities: Vec<u128>,
    ranked: Vec<Ranked>,
    /// The least merit that a number which is not cheap must have.
    least_merit: f64,
}

#[derive(Clone)]
struct Ranked {
    atom: Atom,
    merit: f64,
}

impl Numbers {
    pub(super) fn new(examples: &[&Example], about: ValueKind, constants: &[i64]) -> Self {
        let named = constants
            .iter()
            .filter_map(|&n| u32::try_from(n).ok())
            .filter(|n| (2..1000).contains(n));
        let moduli = named
            .take(3)
            .flat_map(|n| [n + 1, n])
            .chain(3..=5)
            .filter(|&n| n > 2)
            .unique()
            .collect();
        let targets: Vec<i64> = examples.iter().map(|example| example.value.into()).collect();
        let parities = vec![bits(&targets, |target| target != 0)];
        Self {
            targets,
            about,
            moduli,
            parities,
            seen: FxHashSet::default(),
            ranked: Vec::new(),
            least_merit: f64::MIN,
        }
    }

    /// Reduces a list in each way that suits it, and says what work that took.
    pub(super) fn take_in(&mut self, list: &List) -> Work {
        use Gather::{Any, Columns, First, Gcd, Last, Leading, Len, Max, Mex, Min, Sum, Xor};
        let (cost, mut work) = (list.traits.cost, Work::ZERO);
        let mut gathers = match list.traits.kind {
            Kind::Letters(_) => vec![(Len, 1)],
            Kind::Places => vec![(Max, 2)],
            _ if list.is_test => vec![(Len, 1), (Any, 1), (Sum, 1), (Leading, 2)],
            _ => vec![
                (Len, 1),
                (Xor, 1),
                (Sum, 1),
                (Max, 1),
                (Min, 1),
                (Mex, 2),
                (First, 1),
                (Last, 1),
                (Leading, 2),
            ],
        };
        if cost <= 1 && list.traits.kind == Kind::Amounts && !list.is_test {
            gathers.push((Gcd, 1 + cost));
            gathers.extend(self.moduli.iter().map(|&modulus| (Columns(modulus), 2 + cost)));
        }
        // A term of the first member reads better than the first of such terms.
        let is_mapped = matches!(&list.seq, Seq::Each(each) if each.test.is_none());
        let values = |gather: Gather| {
            list.members.rows().map(|row| gather.of(row)).collect::<Option<Vec<i64>>>()
        };
        for (gather, price) in gathers
            .into_iter()
            .filter(|(gather, _)| list.traits.has_order || !gather.is_ordered())
            .filter(|(gather, _)| !(is_mapped && matches!(gather, First | Last)))
        {
            work += MEMBER * list.members.count() as u64
                + self.offer(values(gather), cost + price, || reduced(&list.seq, gather));
        }
        if let (Kind::Letters(_), [Some(first), Some(last)]) =
            (&list.traits.kind, [First, Last].map(values))
        {
            let are_equal = first.iter().zip(&last).map(|(a, b)| (a == b).into()).collect();
            let end = |gather| reduced(&list.seq, gather);
            work += self.offer(Some(are_equal), cost + 1, || {
                Expr::binary(Binary::Equal, end(First), end(Last))
            });
            for ((gather, ends), (op, letter)) in [(First, &first), (Last, &last)]
                .into_iter()
                .cartesian_product(letter_tests(&list.traits.kind))
            {
                let tests = ends
                    .iter()
                    .map(|end| i64::binary(op, end, &u32::from(letter).into()))
                    .collect();
                work += self
                    .offer(tests, cost + 2, || Expr::binary(op, end(gather), Expr::Letter(letter)));
            }
        }
        work
    }

    fn offer(
        &mut self,
        values: Option<Vec<i64>>,
        cost: usize,
        expr: impl FnOnce() -> Expr,
    ) -> Work {
        let is_new = |values: &Vec<i64>| {
            !values.iter().all_equal() && self.seen.insert(FxBuildHasher.hash_one(values))
        };
        let Some(values) = values.filter(is_new) else { return Work::ZERO };
        let merit = self.gain(&values) - cost as f64;
        if cost == 1 {
            self.parities.push(self.parities[0] ^ bits(&values, |value| value & 1 == 1));
        }
        if cost <= CHEAP || merit > self.least_merit {
            self.ranked.push(Ranked { atom: Atom::new(expr(), cost), merit });
        }
        if self.ranked.len() >= 8 * (MOST_CHEAP + MOST_OTHERS) {
            self.ranked = self.chosen();
            let others = self.ranked.iter().filter(|ranked| ranked.atom.cost > CHEAP);
            self.least_merit =
                others.clone().nth(MOST_OTHERS - 1).map_or(f64::MIN, |last| last.merit);
        }
        RANKING
    }

    /// By how much its size or its parity lessens the Gini impurity of P and N, and how often it is
    /// the very nimber.
    fn gain(&self, values: &[i64]) -> f64 {
        let (mut by_size, mut by_parity, mut equal) = ([[0.0; 2]; CLASSES], [[0.0; 2]; 2], 0.0);
        for (&value, &target) in values.iter().zip(&self.targets) {
            let side = usize::from(target != 0);
            by_size[(value as usize).min(CLASSES - 1)][side] += 1.0;
            by_parity[(value & 1) as usize][side] += 1.0;
            equal += f64::from(target != 0 && value == target && self.about == ValueKind::Nimbers);
        }
        // Each class costs a little, since it fits a little by chance.
        let impurity = |classes: &[[f64; 2]]| -> f64 {
            classes
                .iter()
                .filter(|[p, n]| p + n > 0.0)
                .map(|[p, n]| 2.0 * p * n / (p + n) + 0.5)
                .sum()
        };
        let all = [0, 1].map(|side| by_parity[0][side] + by_parity[1][side]);
        // A parity may tell nothing until another is added to it.
        let (odd, count) = (bits(values, |value| value & 1 == 1), values.len() as f64);
        let leaning = |parity: &u128| {
            (2.0 * f64::from((parity ^ odd).count_ones()) - count).powi(2) / (2.0 * count)
        };
        let with_another = self.parities[1..].iter().map(leaning).fold(0.0, f64::max);
        let alone = impurity(&[all]) - impurity(&by_size).min(impurity(&by_parity));
        alone.max(with_another + impurity(&[all]) - count / 2.0 - 2.0) + equal / 2.0
    }

    /// The best first.
    fn chosen(&self) -> Vec<Ranked> {
        let best_first = self.ranked.iter().sorted_by(|a, b| b.merit.total_cmp(&a.merit));
        let (mut cheap, mut others) = (0..MOST_CHEAP, 0..MOST_OTHERS);
        let has_room = |ranked: &&Ranked| match ranked.atom.cost {
            ..CHEAP => true,
            CHEAP => cheap.next().is_some(),
            _ => others.next().is_some(),
        };
        best_first.filter(has_room).cloned().collect()
    }

    /// The totals of the arguments themselves.
    pub(super) fn plainest(&self) -> Vec<Atom> {
        self.at_cost().into_iter().filter(|atom| atom.cost == 1).collect()
    }

    pub(super) fn at_cost(&self) -> Vec<Atom> {
        self.chosen().into_iter().map(|ranked| ranked.atom).collect()
    }

    /// With lower costs for those that tell most.
    pub(super) fn by_merit(&self) -> Vec<Atom> {
        let mut atoms = self.at_cost();
        for (count, cost) in DISCOUNTS {
            atoms.iter_mut().take(count).for_each(|atom| atom.cost = atom.cost.min(cost));
        }
        atoms
    }

    pub(super) fn best(&self, count: usize) -> impl Iterator<Item = Expr> {
        self.at_cost().into_iter().take(count).map(|atom| atom.expr)
    }
}

fn bits(values: &[i64], test: impl Fn(i64) -> bool) -> u128 {
    values.iter().fold(0, |bits, &value| bits << 1 | u128::from(test(value)))
}
