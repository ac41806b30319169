//! All lists up to some cost, keeping one for each vector of values.

use std::rc::Rc;

use grundy_core::{Budget, Error, Result, Work, fingerprint};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::numbers::Numbers;
use super::sources::{Kind, Source};
use super::stages::{self, GROUPINGS, MAPS, Phase, STEPS, ZIPS, ZIPS_OF_ONE_SOURCE};
use crate::expr::{Binary, Expr, Number, Seq, Step};
use crate::find::Example;

/// Later lists are still reduced to numbers, but nothing is built on them.
const MOST_KEPT: usize = 6000;
const DEAREST: usize = 9;
/// For making a member.
const MEMBER: Work = Work(10);

/// A list's members at each example.
#[derive(Clone)]
pub(super) struct Members {
    all: Vec<i64>,
    /// Where each example's members end. Lists that lie side by side share this.
    ends: Rc<[usize]>,
}

pub(super) struct List {
    pub(super) seq: Seq,
    pub(super) members: Members,
    /// Whether each member is 0 or 1.
    pub(super) is_test: bool,
    pub(super) traits: Traits,
    /// The index among the kept of the list that it is a map of.
    base: Option<usize>,
}

#[derive(Clone)]
pub(super) struct Traits {
    pub(super) kind: Kind,
    pub(super) cost: usize,
    pub(super) phase: Phase,
    pub(super) has_order: bool,
    /// The index of the source that it comes from.
    source: usize,
}

pub(super) struct Lists<'a> {
    pub(super) examples: &'a [&'a Example],
    /// A term of one member, which other values suggest.
    pub(super) learnt: Option<Expr>,
    sources: Vec<Source>,
    /// For each source, what its members may be set against.
    operands: Vec<Rc<[Operand]>>,
    pub(super) kept: Vec<Rc<List>>,
    seen: FxHashSet<u64>,
    layouts: FxHashSet<Rc<[usize]>>,
}

struct Operand {
    expr: Expr,
    cost: usize,
    /// At each example. It has none if it varies with the place.
    values: Option<Vec<i64>>,
}

/// One run of the enumeration.
struct Run<'r, 'a> {
    lists: &'r mut Lists<'a>,
    numbers: &'r mut Numbers,
    budget: &'r Budget,
    left: usize,
    /// The kept list that is being mapped.
    base: Option<usize>,
}

/// `Err(None)` once enough lists have been tried.
type Flow = std::result::Result<(), Option<Error>>;

impl Members {
    pub(super) fn rows(&self) -> impl Iterator<Item = &[i64]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(self.ends.iter()).map(|(start, &end)| &self.all[start..end])
    }

    pub(super) fn count(&self) -> usize {
        self.all.len()
    }

    /// `fill` is given each example's index, and an empty row.
    fn build(
        examples: usize,
        mut fill: impl FnMut(usize, &mut Vec<i64>) -> Option<()>,
    ) -> Option<Self> {
        let (mut all, mut ends, mut row) = (Vec::new(), Vec::with_capacity(examples), Vec::new());
        for example in 0..examples {
            row.clear();
            fill(example, &mut row)?;
            all.extend_from_slice(&row);
            ends.push(all.len());
        }
        Some(Self { all, ends: ends.into() })
    }

    fn row(&self, example: usize) -> &[i64] {
        &self.all[example.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[example]]
    }

    fn changed(&self, change: impl Fn(usize, &mut Vec<i64>) -> Option<()>) -> Option<Self> {
        Self::build(self.ends.len(), |example, row| {
            row.extend_from_slice(self.row(example));
            change(example, row)
        })
    }

    /// `term` is given the example, and the index among all the members.
    fn map(&self, term: impl Fn(usize, usize) -> Option<i64>) -> Option<Self> {
        let mut all = Vec::with_capacity(self.all.len());
        for (example, &end) in self.ends.iter().enumerate() {
            while all.len() < end {
                all.push(term(example, all.len())?);
            }
        }
        Some(Self { all, ends: self.ends.clone() })
    }
}

impl List {
    /// Those of `all`, which come cheapest first, that lie beside it and cost less than this with it.
    fn beside<'l>(&self, all: &'l [Rc<Self>], cost: usize) -> impl Iterator<Item = &'l Rc<Self>> {
        let cheap = all.iter().take_while(move |other| self.traits.cost + other.traits.cost < cost);
        cheap.filter(|other| Rc::ptr_eq(&self.members.ends, &other.members.ends))
    }
}

impl<'a> Lists<'a> {
    pub(super) fn new(
        examples: &'a [&'a Example],
        sources: Vec<Source>,
        constants: &[i64],
    ) -> Self {
        let arity = examples.first().map_or(0, |example| example.at.ints.len());
        let operand = |(expr, cost): (Expr, usize)| {
            let value = |Example { at, .. }: &&Example| expr.value_with(&at.ints, at.sequences());
            Operand { values: examples.iter().map(value).collect(), expr, cost }
        };
        let of_source = |source: &Source| {
            let mut operands = stages::operands(arity, constants, &source.seq);
            operands.retain(|(expr, _)| match expr {
                Expr::Fold(_) => !matches!(source.kind, Kind::Letters(_)),
                _ => source.has_order || !expr.mentions(&Expr::Place),
            });
            operands.into_iter().map(operand).collect()
        };
        let (operands, (kept, seen, layouts)) =
            (sources.iter().map(of_source).collect(), Default::default());
        Self { examples, learnt: None, sources, operands, kept, seen, layouts }
    }

    /// Tries so many lists, the cheapest first, and shows each new one to `numbers`.
    pub(super) fn enumerate(
        &mut self,
        most: usize,
        numbers: &mut Numbers,
        budget: &Budget,
    ) -> Result<()> {
        let mut run = Run { lists: self, numbers, budget, left: most, base: None };
        match (0..=DEAREST).try_for_each(|cost| run.level(cost)) {
            Err(Some(error)) => Err(error),
            _ => Ok(()),
        }
    }

    fn evaluate(&self, seq: &Seq) -> Option<Members> {
        Members::build(self.examples.len(), |example, row| {
            seq.members(&self.examples[example].at).map(|members| *row = members)
        })
    }
}

impl Run<'_, '_> {
    fn level(&mut self, cost: usize) -> Flow {
        for source in 0..self.lists.sources.len() {
            let Source { seq, kind, cost: own, has_order } = &self.lists.sources[source];
            let phase = if matches!(seq, Seq::Step(Step::Sorted, _)) {
                Phase::Sorted
            } else {
                Phase::Given
            };
            let (traits, seq) = (
                Traits { kind: kind.clone(), cost, phase, has_order: *has_order, source },
                seq.clone(),
            );
            if *own == cost {
                self.offer(self.lists.evaluate(&seq), traits, || seq)?;
            }
        }
        // Most laws map a list only once, and last.
        let earlier = self.lists.kept.iter().take_while(|list| list.traits.cost < cost);
        let all = earlier.cloned().collect_vec();
        let (mapped, plain): (Vec<_>, Vec<_>) =
            all.iter().enumerate().partition(|(_, list)| list.traits.phase == Phase::Mapped);
        // A list that is filtered by a test of its own members is paid for once.
        for test in all.iter().filter(|test| test.is_test && test.traits.cost + 1 == cost) {
            test.base.map_or(Ok(()), |base| self.filters(&all[base], test, cost))?;
        }
        for a in all.iter().filter(|a| a.traits.phase == Phase::Given) {
            for b in a.beside(&all, cost).filter(|b| a.traits.cost + b.traits.cost + 1 == cost) {
                if self.is_choice(a, b) {
                    self.filters(a, b, cost)?;
                }
            }
        }
        plain.into_iter().try_for_each(|(index, list)| self.extend(index, list, cost))?;
        for a in &all {
            a.beside(&all, cost).try_for_each(|b| self.zips(a, b, cost))?;
        }
        mapped.into_iter().try_for_each(|(index, list)| self.extend(index, list, cost))
    }

    fn extend(&mut self, index: usize, list: &List, cost: usize) -> Flow {
        self.lowered(list, cost)?;
        self.steps(list, cost)?;
        self.ranks(list, cost)?;
        self.base = Some(index);
        let flow = self.maps(list, cost);
        self.base = None;
        flow
    }

    /// An argument's amounts are also counted from the least that any example has.
    fn lowered(&mut self, list: &List, cost: usize) -> Flow {
        let least = list.members.all.iter().min().filter(|_| cost == 1);
        let Some(&least) = least.filter(|_| list.traits.kind == Kind::Amounts) else {
            return Ok(());
        };
        let seq = list.seq.clone().each(Expr::binary(Binary::Sub, Expr::Item(0), Expr::Int(least)));
        self.offer(self.lists.evaluate(&seq), Traits { cost, ..list.traits.clone() }, || seq)
    }

    /// Members in order are set against their places, as with the room that tokens have on a line.
    fn ranks(&mut self, list: &List, cost: usize) -> Flow {
        let own = &list.traits;
        let is_ranked = |row: &[i64]| row.is_sorted() || row.is_sorted_by(|a, b| a >= b);
        if own.cost + 1 != cost
            || own.phase > Phase::Sorted
            || own.kind != Kind::Amounts
            || matches!(&list.seq, Seq::Each(each) if each.has_place())
            || !list.members.rows().all(is_ranked)
        {
            return Ok(());
        }
        for (a, b) in [(Expr::Item(0), Expr::Place), (Expr::Place, Expr::Item(0))] {
            let seq = stages::mapped(&list.seq, &Expr::binary(Binary::Sub, a, b));
            let traits = Traits { cost, phase: Phase::Sorted, ..own.clone() };
            self.offer(self.lists.evaluate(&seq), traits, || seq)?;
        }
        Ok(())
    }

    fn steps(&mut self, list: &List, cost: usize) -> Flow {
        let own = &list.traits;
        for (steps, phase, price) in STEPS {
            let step = steps[0];
            let sorts = matches!(step, Step::Sorted | Step::Distinct | Step::Counts);
            let applies = match own.kind {
                Kind::Amounts => own.has_order || sorts,
                Kind::Letters(_) => stages::takes_letters(step),
                Kind::Places => false,
            };
            if applies && own.cost + price + usize::from(phase <= own.phase) == cost {
                let counts = matches!(step, Step::Counts | Step::RunLengths);
                let kind = if counts { Kind::Amounts } else { own.kind.clone() };
                let traits =
                    Traits { kind, cost, phase: phase.max(own.phase), has_order: true, ..*own };
                let members = list
                    .members
                    .changed(|_, row| steps.iter().try_for_each(|step| step.apply(row)));
                self.offer(members, traits, || {
                    steps.iter().copied().fold(list.seq.clone(), Seq::then)
                })?;
            }
        }
        Ok(())
    }

    fn maps(&mut self, list: &List, cost: usize) -> Flow {
        let (price, all) = (cost - list.traits.cost, &list.members.all);
        let traits = Traits { kind: Kind::Amounts, cost, phase: Phase::Mapped, ..list.traits };
        let item = || Expr::Item(0);
        if let Kind::Letters(_) = list.traits.kind {
            for (op, letter) in
                stages::letter_tests(&list.traits.kind).into_iter().filter(|_| price == 1)
            {
                let members = list
                    .members
                    .map(|_, index| i64::binary(op, &all[index], &u32::from(letter).into()));
                self.offer(members, traits.clone(), || {
                    stages::mapped(&list.seq, &Expr::binary(op, item(), Expr::Letter(letter)))
                })?;
            }
            return Ok(());
        }
        if list.is_test {
            let members = list.members.map(|_, index| (price == 2).then(|| 1 - all[index]));
            let negated = || stages::mapped(&list.seq, &item().negation());
            return if price == 2 { self.offer(members, traits, negated) } else { Ok(()) };
        }
        if let Some(learnt) =
            self.lists.learnt.clone().filter(|_| price == 1 && list.traits.phase < Phase::Mapped)
        {
            let seq = stages::mapped(&list.seq, &learnt);
            self.offer(self.lists.evaluate(&seq), traits.clone(), || seq)?;
        }
        let operands = self.lists.operands[list.traits.source].clone();
        for (&(op, is_first, own), operand) in MAPS.iter().cartesian_product(operands.iter()) {
            // A count is off by one more often than it is changed in any other way.
            let is_one_less =
                (op, is_first) == (Binary::Sub, false) && operand.expr == Expr::Int(1);
            if own + operand.cost - usize::from(is_one_less) != price {
                continue;
            }
            let apply = |x: &i64, y: &i64| {
                if is_first { i64::binary(op, y, x) } else { i64::binary(op, x, y) }
            };
            let (ends, first) = (&list.members.ends, i64::from(operand.expr != Expr::Place));
            let members = match &operand.values {
                Some(values) => {
                    list.members.map(|example, index| apply(&all[index], &values[example]))
                }
                None if operand.expr.mentions(&Expr::Place) => {
                    list.members.map(|example, index| {
                        let start = example.checked_sub(1).map_or(0, |before| ends[before]);
                        apply(&all[index], &((index - start) as i64 + first))
                    })
                }
                None => None,
            };
            self.offer(members, traits.clone(), || {
                let (x, y) = if is_first {
                    (operand.expr.clone(), item())
                } else {
                    (item(), operand.expr.clone())
                };
                stages::mapped(&list.seq, &Expr::binary(op, x, y))
            })?;
        }
        for (op, _) in stages::unary().filter(|&(_, own)| own == price) {
            let members = list.members.map(|_, index| i64::unary(op, &all[index]));
            self.offer(members, traits.clone(), || {
                stages::mapped(&list.seq, &Expr::unary(op, item()))
            })?;
        }
        Ok(())
    }

    fn is_structure(&self, list: &List) -> bool {
        self.lists.sources[list.traits.source].is_structure()
    }

    /// Entries are often chosen by the parity of a depth or a place, and places by that of an entry.
    fn is_choice(&self, a: &List, b: &List) -> bool {
        a.traits.phase == Phase::Given
            && self.is_structure(a) != self.is_structure(b)
            && !matches!(b.traits.kind, Kind::Letters(_))
    }

    /// The members of `a` beside which `b` is odd, and the others.
    fn filters(&mut self, a: &List, b: &List, cost: usize) -> Flow {
        let kind =
            if a.traits.kind == Kind::Places { Kind::Amounts } else { a.traits.kind.clone() };
        for keeps in [true, false] {
            let members = Members::build(a.members.ends.len(), |example, row| {
                let pairs = a.members.row(example).iter().zip(b.members.row(example));
                row.extend(pairs.filter(|(_, y)| (**y & 1 == 1) == keeps).map(|(x, _)| x));
                Some(())
            });
            let join = |x, y: Expr| {
                let test = if b.is_test { y } else { Expr::binary(Binary::Mod, y, Expr::Int(2)) };
                (x, Some(if keeps { test.truth() } else { test.negation() }))
            };
            let traits = Traits { kind: kind.clone(), cost, phase: Phase::Mapped, ..a.traits };
            self.offer(members, traits, || stages::zipped(&a.seq, &b.seq, join))?;
        }
        Ok(())
    }

    /// Of two lists that lie side by side.
    fn zips(&mut self, a: &List, b: &List, cost: usize) -> Flow {
        let (price, is_one_source) =
            (cost - a.traits.cost - b.traits.cost, a.traits.source == b.traits.source);
        let traits = |kind| Traits { kind, cost, phase: Phase::Mapped, ..a.traits };
        let has_letters = [a, b].map(|list| matches!(list.traits.kind, Kind::Letters(_)));
        let (xs, ys) = (&a.members.all, &b.members.all);
        if price == 1 && b.is_test && !self.is_choice(a, b) {
            self.filters(a, b, cost)?;
        }
        let count = match has_letters {
            [true, true] => 1,
            [false, false] if is_one_source => ZIPS_OF_ONE_SOURCE,
            [false, false] => ZIPS.len(),
            _ => 0,
        };
        for &(op, _) in
            ZIPS[..count].iter().filter(|(_, own)| own + usize::from(is_one_source) == price)
        {
            let members = a.members.map(|_, index| i64::binary(op, &xs[index], &ys[index]));
            let seq = || stages::zipped(&a.seq, &b.seq, |x, y| (Expr::binary(op, x, y), None));
            self.offer(members, traits(Kind::Amounts), seq)?;
        }
        let groups = !is_one_source && has_letters == [false; 2] && b.traits.kind == Kind::Amounts;
        let dearer = usize::from(!self.is_structure(a));
        for (gather, _) in GROUPINGS.into_iter().filter(|(_, own)| groups && own + dearer == price)
        {
            let members = Members::build(a.members.ends.len(), |example, row| {
                gather
                    .of_groups(a.members.row(example), b.members.row(example))
                    .map(|groups| *row = groups)
            });
            let traits =
                Traits { phase: Phase::Regrouped, has_order: true, ..traits(Kind::Amounts) };
            self.offer(members, traits, || {
                Seq::Groups(gather, [a.seq.clone(), b.seq.clone()].into())
            })?;
        }
        Ok(())
    }

    fn offer(
        &mut self,
        members: Option<Members>,
        traits: Traits,
        seq: impl FnOnce() -> Seq,
    ) -> Flow {
        self.left = self.left.checked_sub(1).ok_or(None)?;
        let Some(mut members) = members else { return Ok(()) };
        self.budget.spend(MEMBER * members.count() as u64)?;
        let lists = &mut *self.lists;
        if !lists.seen.insert(fingerprint((&members.all, &members.ends))) {
            return Ok(());
        }
        let is_test = traits.kind == Kind::Amounts
            && members.all.iter().all(|member| (0..2).contains(member));
        let is_kept = lists.kept.len() < MOST_KEPT;
        if is_kept {
            lists.layouts.insert(members.ends.clone());
            members.ends = lists.layouts.get(&members.ends).cloned().unwrap_or(members.ends);
        }
        let list = List { seq: seq(), members, is_test, traits, base: self.base };
        self.budget.spend(self.numbers.take_in(&list))?;
        lists.kept.extend(is_kept.then(|| list.into()));
        Ok(())
    }
}
