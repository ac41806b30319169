//! The numbers that lists reduce to, ranked by how much they tell about the values.

use std::rc::Rc;

use grundy_core::{Budget, Result, Work, fingerprint, saturate};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::decisions::Decisions;
use super::facts::{Facts, Mask, Term, mask};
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
/// An int argument may be a place in a list up to this cost.
const DEAREST_INDEXED: usize = 2;
/// For reducing a member, and for ranking a number.
const MEMBER: Work = Work(4);
const RANKING: Work = Work(2500);

pub(super) struct Numbers {
    targets: Vec<i64>,
    about: ValueKind,
    /// For the columns of bits.
    moduli: Vec<u32>,
    seen: FxHashSet<u64>,
    /// A bit for each example: where it is won, and that changed by the parity of each cheapest number.
    parities: Vec<Mask>,
    /// For each int argument, its value at each example.
    ints: Vec<Vec<i64>>,
    facts: Facts,
    /// Those that are often the very nimber, and where.
    nimbers: Vec<(Term, Mask)>,
    ranked: Vec<Ranked>,
    /// The least merit that a number which is not cheap must have.
    least_merit: f64,
}

#[derive(Clone)]
struct Ranked {
    term: Term,
    values: Rc<[i64]>,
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
        let arity = examples.first().map_or(0, |example| example.at.ints.len());
        let column = |var| examples.iter().map(|example| example.at.ints[var]).collect();
        let mut numbers = Self {
            ints: (0..arity).map(column).collect(),
            facts: Facts::default(),
            nimbers: Vec::new(),
            targets,
            about,
            moduli,
            parities,
            seen: FxHashSet::default(),
            ranked: Vec::new(),
            least_merit: f64::MIN,
        };
        for var in 0..arity {
            numbers.offer(Some(numbers.ints[var].clone()), 1, move || Expr::Var(var));
        }
        numbers
    }

    /// Takes no number that has the values of this one.
    pub(super) fn pass_over(&mut self, number: &Expr, examples: &[&Example]) {
        let value = |Example { at, .. }: &&Example| number.value_with(&at.ints, at.sequences());
        let values: Option<Vec<i64>> = examples.iter().map(value).collect();
        self.seen.extend(values.map(|values| fingerprint(&values)));
    }

    /// Reduces a list in each way that suits it, and says what work that took.
    pub(super) fn take_in(&mut self, list: &List) -> Work {
        use Gather::{Any, Columns, First, Gcd, Last, Leading, Len, Max, Mex, Min, Or, Sum, Xor};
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
            gathers.extend([(Gcd, 1 + cost), (Or, 2 + cost)]);
            gathers.extend(self.moduli.iter().map(|&modulus| (Columns(modulus), 2 + cost)));
        }
        if cost <= 1 && list.traits.kind != Kind::Places {
            gathers.push((Gather::Inversions, 2));
        }
        let seq = Rc::new(list.seq.clone());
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
            let seq = seq.clone();
            work += MEMBER * list.members.count() as u64
                + self.offer(values(gather), cost + price, move || reduced(&seq, gather));
        }
        if cost <= DEAREST_INDEXED && list.traits.kind == Kind::Amounts {
            work += self.pick(list, &seq);
        }
        if let (Kind::Letters(_), [Some(first), Some(last)]) =
            (&list.traits.kind, [First, Last].map(values))
        {
            let are_equal = first.iter().zip(&last).map(|(a, b)| (a == b).into()).collect();
            let end = move |gather| reduced(&seq, gather);
            let own = end.clone();
            work += self.offer(Some(are_equal), cost + 1, move || {
                Expr::binary(Binary::Equal, own(First), own(Last))
            });
            for ((gather, ends), (op, letter)) in [(First, &first), (Last, &last)]
                .into_iter()
                .cartesian_product(letter_tests(&list.traits.kind))
            {
                let tests = ends
                    .iter()
                    .map(|end| i64::binary(op, end, &u32::from(letter).into()))
                    .collect();
                let end = end.clone();
                work += self.offer(tests, cost + 2, move || {
                    Expr::binary(op, end(gather), Expr::Letter(letter))
                });
            }
        }
        work
    }

    /// The member at each place that an int argument names, from 0 or from 1.
    fn pick(&mut self, list: &List, seq: &Rc<Seq>) -> Work {
        let mut work = Work::ZERO;
        for (var, first) in (0..self.ints.len()).cartesian_product([0, 1]) {
            let member = |(row, int): (&[i64], &i64)| {
                row.get(usize::try_from(int.checked_sub(first)?).ok()?).copied()
            };
            let (values, seq) =
                (list.members.rows().zip(&self.ints[var]).map(member).collect(), seq.clone());
            work += self.offer(values, list.traits.cost + 1, move || {
                let lowered = Expr::binary(Binary::Sub, Expr::Var(var), Expr::Int(first));
                Seq::clone(&seq).at(if first == 0 { Expr::Var(var) } else { lowered })
            });
        }
        work
    }

    fn offer(
        &mut self,
        values: Option<Vec<i64>>,
        cost: usize,
        expr: impl Fn() -> Expr + 'static,
    ) -> Work {
        let is_new =
            |values: &Vec<i64>| !values.iter().all_equal() && self.seen.insert(fingerprint(values));
        let Some(values) = values.filter(is_new) else { return Work::ZERO };
        let merit = self.gain(&values) - cost as f64;
        if cost == 1 {
            self.parities.push(self.parities[0] ^ bits(&values, |value| value & 1 == 1));
        }
        let term = Term { expr: Rc::new(expr), cost };
        self.facts.read(&term, &values, merit > 0.0);
        let right = mask(values.iter().zip(&self.targets).map(|(value, target)| value == target));
        let wins = (right & self.parities[0]).count_ones() as usize;
        if self.about == ValueKind::Nimbers && wins > 2 * cost {
            self.nimbers.push((term.clone(), right));
        }
        if cost <= CHEAP || merit > self.least_merit {
            self.ranked.push(Ranked { term, values: values.into(), merit });
        }
        if self.ranked.len() >= 8 * (MOST_CHEAP + MOST_OTHERS) {
            self.ranked = self.chosen();
            let others = self.ranked.iter().filter(|ranked| ranked.term.cost > CHEAP);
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
            by_size[saturate(value as u64).min(CLASSES - 1)][side] += 1.0;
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
        let leaning = |parity: &Mask| {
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
        let has_room = |ranked: &&Ranked| match ranked.term.cost {
            ..CHEAP => true,
            CHEAP => cheap.next().is_some(),
            _ => others.next().is_some(),
        };
        best_first.filter(has_room).cloned().collect()
    }

    /// Adds the facts that relate two of so many numbers, and says what work that took.
    pub(super) fn compare(&mut self, compared: usize) -> Work {
        let mut chosen = self.chosen();
        // Half are those that tell most, and half the cheapest.
        let best = chosen.len().min(compared / 2);
        chosen[best..].sort_by_key(|ranked| ranked.term.cost);
        chosen.truncate(compared);
        let numbers = chosen.iter().map(|ranked| (&ranked.term, &*ranked.values)).collect_vec();
        self.facts.compare(&numbers)
    }

    /// A decision list that is right on the examples.
    pub(super) fn decide(&self, budget: &Budget) -> Result<Option<Expr>> {
        Decisions::new(self.about, &self.targets, &self.facts.all, &self.nimbers).solve(budget)
    }

    /// The totals of the arguments themselves.
    pub(super) fn plainest(&self) -> Vec<Atom> {
        self.chosen().iter().filter(|ranked| ranked.term.cost == 1).map(Ranked::atom).collect()
    }

    pub(super) fn at_cost(&self) -> Vec<Atom> {
        self.chosen().iter().map(Ranked::atom).collect()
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

impl Ranked {
    fn atom(&self) -> Atom {
        Atom::new((self.term.expr)(), self.term.cost)
    }
}

fn bits(values: &[i64], test: impl Fn(i64) -> bool) -> Mask {
    mask(values.iter().map(|&value| test(value)))
}
