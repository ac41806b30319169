//! The terms worth a second look: leaves that are right on many examples, and cheap guards.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use grundy_core::{Budget, Work};
use rustc_hash::FxHashMap;

use super::bank::{Bank, FIRST_LANES, Node, TermSink};
use super::lanes::{Lanes, VOID, WIDTH, mask};
use crate::ValueKind;
use crate::expr::{Binary, Expr};

pub(crate) const TERM: Work = Work(200);
const TERMS_A_CHARGE: usize = 1 << 10;
/// Terms up to this cost are kept whatever the first block says of them.
const CHEAP: usize = 3;
const DEAREST_GUARD: usize = 6;
const MOST_GUARDS: usize = 2500;
const MOST_LEAVES: usize = 4096;
/// How many terms are kept that the first block cannot tell apart.
const MOST_ALIKE: u8 = 3;
const MOST_EXACT: u8 = 100;

/// What is made of a term's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reading {
    Value,
    NonZero,
    Zero,
    Odd,
    Even,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    node: Node,
    reading: Reading,
    pub(super) cost: usize,
}

pub(super) struct Pool<'a> {
    about: ValueKind,
    target: Lanes,
    /// The examples whose value is 0, and 1.
    zeros: u64,
    ones: u64,
    /// With how many examples each gets right.
    leaves: Vec<(Candidate, u32)>,
    /// The fewest that a leaf must get right, unless it is cheap.
    least_right: u32,
    guards: Vec<Candidate>,
    leaves_alike: FxHashMap<u64, u8>,
    guards_alike: FxHashMap<u64, u8>,
    pub(super) effort: usize,
    budget: &'a Budget,
}

impl Candidate {
    pub(super) fn values(&self, bank: &Bank, atoms: &[Lanes]) -> Lanes {
        bank.values(self.node, atoms).map(|value| match self.reading {
            _ if value == VOID => VOID,
            Reading::Value => value,
            Reading::NonZero => (value != 0).into(),
            Reading::Zero => (value == 0).into(),
            Reading::Odd => value & 1,
            Reading::Even => !value & 1,
        })
    }

    pub(super) fn is_constant(&self, bank: &Bank) -> bool {
        matches!(self.node, Node::Atom(index) if matches!(bank.atoms[index as usize].expr, Expr::Int(_)))
    }

    /// As [`Candidate::expr`], but a remainder is not written as a test.
    pub(super) fn nimber(&self, bank: &Bank) -> Expr {
        match self.reading {
            Reading::Odd => Expr::binary(Binary::Mod, bank.expr(self.node), Expr::Int(2)),
            _ => self.expr(bank),
        }
    }

    pub(super) fn expr(&self, bank: &Bank) -> Expr {
        let term = bank.expr(self.node);
        let parity = |term| Expr::binary(Binary::Mod, term, Expr::Int(2));
        match self.reading {
            Reading::Value => term,
            Reading::NonZero => term.truth(),
            Reading::Zero => term.negation(),
            Reading::Odd => parity(term).truth(),
            Reading::Even => parity(term).negation(),
        }
    }
}

impl<'a> Pool<'a> {
    pub(super) fn new(about: ValueKind, target: Lanes, effort: usize, budget: &'a Budget) -> Self {
        let [zeros, ones] = [0, 1].map(|wanted| mask(&target, &target, |value, _| value == wanted));
        // Chance alone gets half of the outcomes right.
        let least_right = if (zeros | ones) == u64::MAX { 40 } else { 16 };
        Self {
            about,
            target,
            zeros,
            ones,
            leaves: Vec::new(),
            least_right,
            guards: Vec::new(),
            leaves_alike: FxHashMap::default(),
            guards_alike: FxHashMap::default(),
            effort,
            budget,
        }
    }

    /// Cheapest first.
    pub(super) fn leaves(&mut self) -> Vec<Candidate> {
        self.thin();
        let mut leaves: Vec<Candidate> = self.leaves.iter().map(|&(leaf, _)| leaf).collect();
        leaves.sort_by_key(|leaf| leaf.cost);
        leaves
    }

    pub(super) fn guards(&self) -> &[Candidate] {
        &self.guards
    }

    /// Keeps the cheap leaves, and of the rest those that get most right for their cost.
    fn thin(&mut self) {
        if self.leaves.len() > MOST_LEAVES {
            let merit = |&(leaf, right): &(Candidate, u32)| {
                (leaf.cost <= CHEAP, i64::from(right) - 3 * leaf.cost as i64)
            };
            self.leaves.sort_by_key(|leaf| Reverse(merit(leaf)));
            self.leaves.truncate(MOST_LEAVES);
            let (last, right) = self.leaves[MOST_LEAVES - 1];
            if last.cost > CHEAP {
                self.least_right = self.least_right.max(right.min(WIDTH as u32 - 8));
            }
        }
    }

    fn add_leaf(&mut self, leaf: Candidate, right: u64) {
        let count = right.count_ones();
        if leaf.cost > CHEAP {
            let most = if right == u64::MAX { MOST_EXACT } else { MOST_ALIKE };
            if count < self.least_right || !is_among_first(&mut self.leaves_alike, right, most) {
                return;
            }
        }
        self.leaves.push((leaf, count));
        if self.leaves.len() == 2 * MOST_LEAVES {
            self.thin();
        }
    }

    fn wants_guards(&self, cost: usize) -> bool {
        cost <= DEAREST_GUARD && self.guards.len() < MOST_GUARDS
    }

    fn add_guard(&mut self, guard: Candidate, holds: u64) {
        let either_way = holds.min(!holds);
        if self.wants_guards(guard.cost)
            && (guard.cost <= CHEAP || is_among_first(&mut self.guards_alike, either_way, 1))
        {
            self.guards.push(guard);
        }
    }
}

fn is_among_first(counts: &mut FxHashMap<u64, u8>, key: u64, most: u8) -> bool {
    let count = counts.entry(key).or_default();
    *count = count.saturating_add(1);
    *count <= most
}

impl TermSink for Pool<'_> {
    #[inline]
    fn is_promising(&self, values: &[i32], cost: usize) -> bool {
        let least = self.least_right as usize * FIRST_LANES / WIDTH;
        let count = |test: fn(i32, i32) -> bool| {
            values.iter().zip(&self.target).filter(|&(&a, &b)| test(a, b)).count()
        };
        let is_lopsided = |right: usize| right.max(FIRST_LANES - right) >= least.max(12);
        self.wants_guards(cost)
            || match self.about {
                ValueKind::Nimbers => count(|a, b| a == b) >= least,
                ValueKind::Outcomes => {
                    is_lopsided(count(|a, b| i32::from(a != 0) == b))
                        || is_lopsided(count(|a, b| a & 1 == b))
                }
            }
    }

    fn see(&mut self, node: Node, values: &Lanes, cost: usize) {
        let candidate = |reading, cost| Candidate { node, reading, cost };
        if self.about == ValueKind::Nimbers {
            self.add_leaf(
                candidate(Reading::Value, cost),
                mask(values, &self.target, |a, b| a == b),
            );
            if cost > DEAREST_GUARD {
                return;
            }
        }
        let defined = mask(values, values, |value, _| value != VOID);
        let positive = mask(values, values, |value, _| value > 0);
        let odd = mask(values, values, |value, _| value & 1 == 1) & defined;
        let readings = [
            (Reading::NonZero, Reading::Zero, positive, cost),
            (Reading::Odd, Reading::Even, odd, cost + 1),
        ];
        for (yes, no, holds, cost) in readings.into_iter().take(if odd == positive { 1 } else { 2 })
        {
            let fails = defined & !holds;
            self.add_guard(candidate(yes, cost), holds);
            self.add_leaf(candidate(yes, cost), holds & self.ones | fails & self.zeros);
            self.add_leaf(candidate(no, cost), fails & self.ones | holds & self.zeros);
        }
    }

    #[inline]
    fn spend(&mut self, terms: usize) -> ControlFlow<()> {
        let charges =
            self.effort / TERMS_A_CHARGE - self.effort.saturating_sub(terms) / TERMS_A_CHARGE;
        self.effort = self.effort.saturating_sub(terms);
        let work = TERM * (charges * TERMS_A_CHARGE) as u64;
        if self.effort == 0 || charges > 0 && self.budget.spend(work).is_err() {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }
}
