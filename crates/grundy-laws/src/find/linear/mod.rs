//! P-positions that fill a few lines, planes and cones, within residue classes.
//!
//! This is rule learning by sequential covering. A P-position that no clause covers is the seed, and
//! the linear facts that are true of it are joined, by a beam search on information gain, until they
//! admit no N-position. Each clause costs the facts times the cells that are kept as examples.

mod facts;

use grundy_core::{Budget, Result, Rng, Work};
use itertools::Itertools;

use self::facts::Fact;
use super::{Finder, Training};
use crate::expr::{Binary, Expr};
use crate::{Form, Grid, Law, Point, ValueKind};

const MOST_CELLS: usize = 1 << 20;
/// Of the P-positions and of the N-positions, so many guide the search. The rest only check it.
const EXAMPLES: [usize; 2] = [512, 1024];
/// After each check, so many N-positions that a clause admits are added.
const MISTAKES: usize = 192;
const MOST_CHECKS: usize = 10;
const MOST_CLAUSES: usize = 8;
const MOST_EXCEPTIONS: usize = 3;
const MOST_FACTS: usize = 5;
const BEAM: usize = 6;
/// A clause of fewer P-positions would fit by chance.
const FEWEST_COVERED: u32 = 3;
/// For a fact at one position, and on a word of 64.
const FACT: Work = Work(8);
const WORD: Work = Work(2);

pub(super) struct Linear;

impl Finder for Linear {
    fn name(&self) -> &'static str {
        "linear"
    }

    fn applies(&self, training: &Training) -> bool {
        training.about == ValueKind::Outcomes
            && training
                .table
                .is_some_and(|table| table.axes.len() > 1 && table.values.len() <= MOST_CELLS)
    }

    fn propose(&self, training: &Training, budget: &Budget) -> Result<Vec<Law>> {
        let Some(table) = training.table else { return Ok(Vec::new()) };
        let found = Covering::new(table, training.constants, budget)?.run()?;
        let law = |(lost, exceptions): (Expr, Vec<_>)| Law {
            exceptions,
            ..training.law(Form::Formula(lost.negation().into()))
        };
        Ok(found.map(law).into_iter().collect())
    }

    fn most_cells(&self) -> Option<usize> {
        Some(MOST_CELLS)
    }
}

type Cell = Vec<i64>;
type Exceptions = Vec<(Point<i64>, i64)>;

struct Covering<'a> {
    table: &'a Grid,
    constants: &'a [i64],
    /// Those that no clause covers yet, the smallest first.
    losses: Vec<Cell>,
    wins: Vec<Cell>,
    random: Rng,
    budget: &'a Budget,
}

/// Some facts, and a bit for each P and each N example of which all are true.
#[derive(Clone)]
struct Clause {
    facts: Vec<usize>,
    cost: usize,
    admitted: [Vec<u64>; 2],
}

impl Clause {
    fn counts(&self) -> [u32; 2] {
        self.admitted.each_ref().map(|words| words.iter().map(|word| word.count_ones()).sum())
    }
}

impl<'a> Covering<'a> {
    fn new(table: &'a Grid, constants: &'a [i64], budget: &'a Budget) -> Result<Self> {
        budget.spend(FACT * 4 * table.values.len() as u64)?;
        let (mut random, mut at) = (Rng::with_seed(1), vec![0; table.axes.len()]);
        let mut cells = |cells: Vec<usize>| {
            let located = |cell| {
                table.locate(cell, &mut at);
                at.clone()
            };
            cells.into_iter().map(located).collect_vec()
        };
        let with = |value| table.values.iter().positions(move |&own| own == value);
        let mut losses = cells(with(0).collect());
        losses.sort_by_key(|at| at.iter().sum::<i64>());
        let wins = cells(random.choose_multiple(with(1), EXAMPLES[1]));
        Ok(Self { table, constants, losses, wins, random, budget })
    }

    /// The test for a P-position, and those that it misses.
    fn run(mut self) -> Result<Option<(Expr, Exceptions)>> {
        let (mut clauses, mut exceptions) = (Vec::new(), Vec::new());
        while let Some(largest) = self.losses.last().cloned() {
            match self.clause(&largest)? {
                Some(facts) if clauses.len() < MOST_CLAUSES => {
                    self.losses.retain(|at| !facts.iter().all(|fact| fact.holds(at)));
                    clauses.extend(
                        facts.iter().map(Fact::expr).reduce(|a, b| Expr::binary(Binary::And, a, b)),
                    );
                }
                _ if self.losses.len() <= MOST_EXCEPTIONS => {
                    exceptions.extend(self.losses.drain(..).map(|at| (Point::of_ints(at), 0)));
                }
                _ => return Ok(None),
            }
        }
        Ok(clauses
            .into_iter()
            .reduce(|a, b| Expr::binary(Binary::Or, a, b))
            .map(|lost| (lost, exceptions)))
    }

    /// Facts of the seed that no N-position in the table meets.
    fn clause(&mut self, seed: &[i64]) -> Result<Option<Vec<Fact>>> {
        let (all, losses) = (
            Fact::all_of(seed, self.constants),
            self.random.choose_multiple(self.losses.iter().cloned(), EXAMPLES[0]),
        );
        // Most facts of the seed are true of hardly any other P-position.
        self.budget.spend(FACT * all.len() as u64 * losses.len() as u64)?;
        let is_common = |fact: &Fact| {
            losses.iter().filter(|at| fact.holds(at)).count() >= FEWEST_COVERED as usize
        };
        let all = all.into_iter().filter(is_common).collect_vec();
        for _ in 0..MOST_CHECKS {
            let Some(facts) = self.search(&all, &losses)? else { break };
            self.budget.spend(FACT * 2 * self.table.values.len() as u64)?;
            let mut wrong = Vec::new();
            let _ = self.table.try_each::<()>(|at, value| {
                wrong.extend(
                    (value != 0 && facts.iter().all(|fact| fact.holds(&at.ints)))
                        .then(|| at.ints.clone()),
                );
                std::ops::ControlFlow::Continue(())
            });
            if wrong.is_empty() {
                return Ok(Some(facts));
            }
            self.wins.extend(self.random.choose_multiple(wrong, MISTAKES));
        }
        Ok(None)
    }

    fn search(&self, facts: &[Fact], losses: &[Cell]) -> Result<Option<Vec<Fact>>> {
        let examples = losses.len() + self.wins.len();
        self.budget.spend(FACT * (facts.len() * examples) as u64)?;
        let admitted = |test: &dyn Fn(&Cell) -> bool| {
            let word =
                |cells: &[Cell]| cells.iter().fold(0, |word, at| word << 1 | u64::from(test(at)));
            [losses, &self.wins].map(|cells| cells.chunks(64).map(word).collect_vec())
        };
        let singles = facts.iter().map(|fact| admitted(&|at| fact.holds(at))).collect_vec();
        let (mut beam, mut best) = (
            vec![Clause { facts: Vec::new(), cost: 0, admitted: admitted(&|_| true) }],
            None::<(i64, Clause)>,
        );
        for _ in 0..MOST_FACTS {
            self.budget.spend(WORD * (beam.len() * facts.len() * (examples / 64 + 40)) as u64)?;
            let mut longer = Vec::new();
            for (clause, (index, single)) in
                beam.iter().cartesian_product(singles.iter().enumerate())
            {
                let meet = |side: usize| {
                    clause.admitted[side].iter().zip(&single[side]).map(|(a, b)| a & b).collect()
                };
                let (cost, facts) =
                    (clause.cost + facts[index].cost(), [&clause.facts[..], &[index]].concat());
                let next = Clause { facts, cost, admitted: [0, 1].map(meet) };
                match next.counts() {
                    [..FEWEST_COVERED, _] => {}
                    [lost, 0] => {
                        let merit = i64::from(lost) * 100 - cost as i64;
                        best = best.filter(|(known, _)| *known >= merit).or(Some((merit, next)));
                    }
                    [lost, won] if won < clause.counts()[1] => {
                        // The information gain, in sixteenths of a bit.
                        let bits = |count: u32| i64::from(u128::from(count).pow(8).ilog2()) * 2;
                        let purity = bits(lost) - bits(lost + won) + bits(examples as u32)
                            - bits(losses.len() as u32);
                        longer.push((cost as i64 * 4 - i64::from(lost) * purity, next));
                    }
                    _ => {}
                }
            }
            let most = best.as_ref().map_or(0, |(_, clause)| clause.counts()[0]);
            longer.retain(|(_, clause)| clause.counts()[0] >= most);
            longer.sort_by_key(|&(demerit, _)| demerit);
            beam = longer
                .into_iter()
                .map(|(_, clause)| clause)
                .unique_by(|clause| clause.admitted.clone())
                .take(BEAM)
                .collect();
        }
        Ok(best.map(|(_, clause)| clause.facts.iter().map(|&index| facts[index].clone()).collect()))
    }
}
