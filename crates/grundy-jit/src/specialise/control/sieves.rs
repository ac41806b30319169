//! Loops that begin with a test, and go straight to the items that pass it.
//!
//! Over a range, a test of one bit of a word becomes a walk through its ones. Over the members of a
//! set, a test that depends only on the member and on a few small ints is remembered, as a mask for
//! each case of those. Python's order is kept: only tests whose result is known are left out.

use std::cell::RefCell;

use grundy_rules::tree::{
    BinaryOp, CompareOp, Expr, ExprKind, Stmt, StmtKind, Target, UnaryOp, Var,
};

use super::statements::Scope;
use crate::ir::{Address, Binary, Interval, Value};
use crate::runtime::Kind;
use crate::specialise::state::flow::Label;
use crate::specialise::state::hints::{Need, Site};
use crate::specialise::state::types::Ty;
use crate::specialise::state::value::{Generator, Shared, Slot, Val};
use crate::specialise::values::constants::MAX_FIXED;
use crate::specialise::values::members::Members;
use crate::specialise::{Specialiser, Step};

/// The most cases for which a test is remembered.
const MAX_CASES: u64 = 1 << 13;

/// What the consumer of a generator, which is one loop, has a use for.
#[derive(Clone, Debug)]
pub(crate) enum Demand {
    /// Only the items with this truth.
    Truth(bool),
    /// Only their bits, which it gathers in these variables. The items are members of the source.
    Bits(Vec<Slot>),
}

/// A loop whose body does nothing unless each test has the truth that it is paired with.
struct Sieve<'a> {
    site: Site,
    target: &'a Target,
    tests: Vec<(&'a Expr, bool)>,
    /// The rest of a round, which may go to the next.
    then: &'a dyn Fn(&mut Specialiser, Label) -> Step<()>,
    scope: Scope<'a>,
}

/// Appends the tests that a body begins with, and gives the rest of it.
fn leading_tests<'a>(body: &'a [Stmt], tests: &mut Vec<(&'a Expr, bool)>) -> &'a [Stmt] {
    let [Stmt { kind: StmtKind::If { test, then, otherwise }, .. }, later @ ..] = body else {
        return body;
    };
    let (truth, rest) = match (&then[..], &otherwise[..], later) {
        ([Stmt { kind: StmtKind::Continue, .. }], [], _) => (false, later),
        (_, [], []) => (true, &then[..]),
        _ => return body,
    };
    split(test, truth, tests);
    leading_tests(rest, tests)
}

fn split<'a>(test: &'a Expr, truth: bool, tests: &mut Vec<(&'a Expr, bool)>) {
    match (&test.kind, truth) {
        (ExprKind::Unary(UnaryOp::Not, operand), _) => split(operand, !truth, tests),
        (ExprKind::And(a, b), true) | (ExprKind::Or(a, b), false) => {
            [a, b].into_iter().for_each(|side| split(side, truth, tests));
        }
        _ => tests.push((test, truth)),
    }
}

fn may_test_a_bit(test: &Expr) -> bool {
    match &test.kind {
        ExprKind::Compare { rest, .. }
            if matches!(rest[..], [(CompareOp::In | CompareOp::NotIn, _)]) =>
        {
            true
        }
        ExprKind::Compare { first, .. } => may_test_a_bit(first),
        kind => matches!(kind, ExprKind::Binary(BinaryOp::And, ..)),
    }
}

/// The variables of a target, if it is one or a flat tuple of them.
fn variables(target: &Target) -> Option<Vec<u32>> {
    let local = |target: &Target| {
        if let &Target::Var(Var::Local(index)) = target { Some(index) } else { None }
    };
    match target {
        Target::Unpack { targets, star: None, .. } => targets.iter().map(local).collect(),
        _ => Some(vec![local(target)?]),
    }
}

/// The target and the body of a generator that is one loop over its first argument.
pub(super) fn sole_loop(generator: &Generator) -> Option<(&Target, &[Stmt])> {
    match &generator.closure.function.body[..] {
        [Stmt { kind: StmtKind::For { target, iterable, body, otherwise }, .. }]
            if otherwise.is_empty() && matches!(iterable.kind, ExprKind::Var(Var::Local(0))) =>
        {
            Some((target, body))
        }
        _ => None,
    }
}

/// Whether the generator yields some of its source's items, which are of this type, as they are.
fn is_filter(generator: &Generator, item: &Ty) -> Option<()> {
    let (target, body) = sole_loop(generator)?;
    let [Stmt { kind: StmtKind::Yield(value), .. }] = leading_tests(body, &mut Vec::new()) else {
        return None;
    };
    let local = |value: &Expr| {
        if let ExprKind::Var(Var::Local(index)) = value.kind { Some(index) } else { None }
    };
    let (names, yielded) = match (target, &value.kind, item) {
        (Target::Var(_), ..) => (variables(target)?, vec![local(value)?]),
        (_, ExprKind::Tuple(items), Ty::Fixed(Kind::Tuple, _)) => {
            let yielded = items.iter().map(|item| local(&item.value).filter(|_| !item.starred));
            (variables(target)?, yielded.collect::<Option<_>>()?)
        }
        _ => return None,
    };
    (names == yielded && names.is_sorted_by(|a, b| a < b)).then_some(())
}

/// The same iterable, for a consumer with this demand.
pub(super) fn with_demand(iterable: &Val, demand: Demand) -> Val {
    match iterable {
        Val::Generator(generator) if sole_loop(generator).is_some() => {
            Val::Generator(Shared::new(Generator {
                demand: Some(demand),
                ..Generator::clone(generator)
            }))
        }
        _ => iterable.clone(),
    }
}

impl Specialiser {
    /// The members that an iterable is, or is a filter of.
    pub(in crate::specialise) fn members_behind(&mut self, iterable: &Val) -> Option<Members> {
        let Val::Generator(generator) = iterable else { return self.members_of(iterable) };
        let members = self.members_of(generator.args.first()?)?;
        // A comprehension can assign no variable of its own but its target.
        (&*generator.closure.function.name == "<comprehension>").then_some(())?;
        is_filter(generator, &members.universe.member).map(|()| members)
    }

    /// What an iterable gives of the members [behind it](Self::members_behind).
    pub(in crate::specialise) fn chosen_members(
        &mut self,
        iterable: &Val,
        all: Members,
    ) -> Step<Members> {
        if !matches!(iterable, Val::Generator(_)) {
            return Ok(all);
        }
        let zero = self.b.constant(0);
        let words: Vec<_> = all.bits.iter().map(|_| self.register("chosen", zero)).collect();
        self.for_each(with_demand(iterable, Demand::Bits(words.clone())), &|s, member| {
            let bits = s.bits_of_member(&all.universe, member)?;
            s.add_bits(&words, &bits)
        })?;
        let bits = words.into_iter().map(|word| self.release(word)).collect::<Step<_>>()?;
        Ok(self.members_within(all.universe, bits))
    }

    pub(in crate::specialise) fn add_bits(&mut self, words: &[Slot], bits: &[Value]) -> Step<()> {
        words.iter().zip(bits).try_for_each(|(&slot, &bits)| {
            let before = self.read(slot)?;
            let after = self.b.binary(Binary::Or, before, bits);
            self.set(slot, Val::Int(after));
            Ok(())
        })
    }

    /// Compiles the rounds of a `for` that `end` leaves, if it is one that can be sieved.
    pub(super) fn sieve(
        &mut self,
        (target, iterable, body): (&Target, &Val, &[Stmt]),
        demand: Option<Demand>,
        (end, scope): (Label, Scope),
    ) -> Option<Step<()>> {
        let (site, names, mut tests) = (self.fresh("sieve"), variables(target)?, Vec::new());
        (!self.is_probing && self.module.is_some() && !self.hints.needs(site, Need::Order))
            .then_some(())?;
        let rest = leading_tests(body, &mut tests);
        let wanted = match (&demand, rest, scope.consumer) {
            (
                &Some(Demand::Truth(truth)),
                [Stmt { kind: StmtKind::Yield(item), .. }],
                Some(consumer),
            ) => {
                split(item, truth, &mut tests);
                Some((truth, consumer))
            }
            _ => None,
        };
        let then = |s: &mut Self, next| match wanted {
            Some((truth, consumer)) => {
                let item = s.bool(truth);
                consumer(s, item)
            }
            None => s.run(rest, Scope { in_loop: Some((end, next)), ..scope }),
        };
        let may_be_bit = may_test_a_bit(tests.first()?.0);
        let sieve = Sieve { site, target, tests, then: &then, scope };
        let result = match *iterable {
            Val::Range([start, stop, step]) if may_be_bit && self.b.known(step) == Some(1) => {
                let (first, last) = (self.b.range(start), self.b.range(stop));
                (MAX_FIXED as i64 + 1..64)
                    .contains(&last.high.checked_sub(first.low)?)
                    .then_some(())?;
                (first.high < last.high && last.low > i64::MIN / 2 && first.high < i64::MAX / 2)
                    .then_some(())?;
                self.sieve_range(&sieve, start, stop)
            }
            _ => {
                let members = self.members_of(iterable)?;
                self.sieve_members(&sieve, (iterable, &members), demand)
            }
        };
        // The last item may have been passed over.
        let forget = |index| self.set(Slot(scope.frame.site, index), Val::Skipped(site));
        Some(result.map(|()| names.into_iter().for_each(forget)))
    }

    fn pass_tests(&mut self, sieve: &Sieve, skipped: usize, fails: Label) -> Step<()> {
        let mut tests = sieve.tests.iter().skip(skipped);
        tests.try_for_each(|&(test, truth)| self.jump_on(test, !truth, fails, sieve.scope.frame))
    }

    /// The range must have under 64 items.
    fn sieve_range(&mut self, sieve: &Sieve, start: Value, stop: Value) -> Step<()> {
        let bounds = Interval::new(self.b.range(start).low, self.b.range(stop).high - 1);
        let (one, len) = (self.b.constant(1), self.b.binary(Binary::Sub, stop, start));
        let len = self.b.with(Binary::Max, len, 0);
        let end = self.b.binary(Binary::Shl, one, len);
        let (all, (hole, passing)) = (self.b.with(Binary::Sub, end, 1), self.b.open_hole());
        let (left, found) = (self.b.binary(Binary::And, all, passing), RefCell::new(None));
        let most = bounds.high - bounds.low;
        let result = self.for_each_one(&[left], most as usize / 3, |s, index, _| {
            let index = s.b.narrow(index, Interval::new(0, most));
            let item = s.b.binary(Binary::Add, start, index);
            s.b.narrow(item, bounds);
            s.b.assume_less(item, stop);
            s.assign(sieve.target, Val::Int(item), sieve.scope.frame)?;
            let (mark, changes, (test, truth)) = (s.b.mark(), s.changes, sieve.tests[0]);
            let test = s.eval(test, sieve.scope.frame).and_then(|value| s.truth(value))?;
            let is_plain = s.b.only_computes_since(mark) && s.changes == changes;
            found.replace(s.b.bit_test(test).filter(|_| is_plain).map(|test| (test, truth, index)));
            s.block(|s, next| s.pass_tests(sieve, 1, next).and_then(|()| (sieve.then)(s, next)))
        });
        let is_filled = self.b.fill_hole(&hole, |b| {
            let (test, truth, index) = found.into_inner()?;
            let bits = b.tested_bits(&hole, test, index)?;
            Some(b.with(Binary::Xor, bits, if test.is_set == truth { 0 } else { -1 }))
        });
        if !is_filled {
            self.hints.require(sieve.site, Need::Order);
        }
        result
    }

    /// For each case, a row holds the members that are known to fail, and then those known to pass.
    fn sieve_members(
        &mut self,
        sieve: &Sieve,
        source: (&Val, &Members),
        demand: Option<Demand>,
    ) -> Step<()> {
        let (Members { universe, bits }, (hole, row)) = (source.1, self.b.open_hole());
        let cell = |half: usize, at: usize| Address::word(row, 8 * (half * bits.len() + at) as i32);
        let known = |s: &mut Self, half| {
            let known: Vec<_> =
                (0..bits.len()).map(|at| s.b.load(cell(half, at), Interval::FULL)).collect();
            s.wordwise(Binary::And, bits, &known)
        };
        let learn = |s: &mut Self, half, alone: &[Value]| {
            for (at, &bit) in alone.iter().enumerate() {
                let before = s.b.load(cell(half, at), Interval::FULL);
                let after = s.b.binary(Binary::Or, before, bit);
                s.b.store(cell(half, at), after, None);
            }
        };
        let failing = known(self, 0);
        let mut left = self.wordwise(Binary::Xor, bits, &failing);
        if let Some(Demand::Bits(words)) = &demand {
            let passing = known(self, 1);
            left = self.wordwise(Binary::Xor, &left, &passing);
            self.add_bits(words, &passing)?;
        }
        let found = RefCell::new(None);
        let result = self.for_each_one(&left, 0, |s, place, alone| {
            let member = s.member_at(universe, place)?;
            s.assign(sieve.target, member, sieve.scope.frame)?;
            let round = |s: &mut Self, next| {
                s.block(|s, fails| {
                    let (mark, changes) = (s.b.mark(), s.changes);
                    let passed = s.pass_tests(sieve, 0, fails);
                    found.replace((s.changes == changes).then(|| (s.b.inputs_since(mark), place)));
                    passed?;
                    if let Some(Demand::Bits(_)) = demand {
                        learn(s, 1, &alone);
                    }
                    (sieve.then)(s, next).and_then(|()| s.jump(next))
                })?;
                learn(s, 0, &alone);
                Ok(())
            };
            s.unchanging(source, |s| s.block(round))
        });
        let mut table = Vec::new();
        let is_filled = self.b.fill_hole(&hole, |b| {
            let (inputs, place) = found.into_inner()?;
            let (case, count) = b.number_of_cases(&hole, inputs, place, MAX_CASES)?;
            table.resize(2 * bits.len() * count as usize, Default::default());
            let table = b.import(self.machine.imports.name(table.as_ptr() as i64), 0);
            Some(b.linear(&[(table, 1), (case, 16 * bits.len() as i64)], 0))
        });
        if !is_filled {
            self.hints.require(sieve.site, Need::Order);
        }
        self.tables.push(table);
        result
    }
}
