//! The search for cases of the lemmas that a point may break. It is not trusted.
//!
//! A case brings new terms, which call for more cases. So each term has an age, the number of such
//! steps that led to it, and the youngest cases come first. And only the terms on which the truth of
//! the facts rests at the point are looked at.

mod places;
mod reading;
mod totals;
mod xors;

use grundy_core::{Budget, Work};
use grundy_model::arrays::{Op, Term};
use grundy_model::expr::Binary;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use self::places::{Order, Quantifier};
use self::reading::Reading;
use super::atoms::Atoms;
use super::lemmas::{self, Existence, Fact};
use crate::Step;
use crate::linear::Point;

const OLDEST: u32 = 5;
const MOST_A_ROUND: usize = 16;
const READ_WORK: Work = Work(25);

pub(super) struct Instance {
    pub(super) fact: Fact,
    pub(super) age: u32,
}

struct Atom {
    term: Term,
    age: u32,
    /// False for a total that was cut into pieces.
    is_whole: bool,
    /// The facts that matter only where it does.
    facts: Vec<Term>,
}

pub(super) struct Instances {
    /// Each unknown's, in order.
    atoms: Vec<Atom>,
    /// The facts that always matter.
    roots: Vec<Term>,
    quantifiers: Vec<Quantifier>,
    orders: Vec<Order>,
    given: FxHashSet<Term>,
    /// Places of which a lemma only says that they exist. That they are the first is of no use.
    examples: FxHashSet<Term>,
}

/// Why a case is wanted.
enum Role {
    /// It only relates terms that are there.
    Link,
    /// It speaks of the unknown with this index.
    About(usize),
    /// It says that this place exists.
    Example(Term),
    Root,
}

/// The cases that are worth adding at one point.
struct Round<'a> {
    reading: Reading<'a>,
    given: &'a FxHashSet<Term>,
    found: Vec<(Instance, Role)>,
}

impl Round<'_> {
    fn offer(&mut self, fact: Fact, age: u32) {
        self.offer_as(Role::Root, fact, age);
    }

    fn link(&mut self, fact: Fact) {
        self.offer_as(Role::Link, fact, 0);
    }

    fn offer_as(&mut self, role: Role, fact: Fact, age: u32) {
        if age <= OLDEST
            && !self.given.contains(&fact.truth)
            && self.reading.of(&fact.truth) != Some(1)
        {
            self.found.push((Instance { fact, age }, role));
        }
    }

    /// It is not needed if a place that is known already will do.
    fn offer_example(&mut self, existence: &Existence, age: u32) {
        if self.reading.of(&existence.premise) == Some(0) {
            return;
        }
        let places = self.reading.places_in(&existence.range);
        if !places.iter().any(|place| self.reading.at(&existence.test, place) == Some(1)) {
            self.offer_as(Role::Example(existence.place()), existence.fact(), age);
        }
    }
}

impl Instances {
    /// `all` is what is to be refuted, and has the context among its conjuncts.
    pub(super) fn new(all: &Term) -> Self {
        let (atoms, quantifiers, given, examples) = Default::default();
        Self {
            atoms,
            roots: vec![all.clone()],
            quantifiers,
            orders: Order::all_in(all),
            given,
            examples,
        }
    }

    /// How many unknowns it has met.
    pub(super) fn count(&self) -> usize {
        self.atoms.len()
    }

    pub(super) fn meet(
        &mut self,
        term: &Term,
        age: u32,
        is_whole: bool,
        definition: Option<&Fact>,
    ) {
        if *term.op() == Op::Best && !self.examples.contains(term) {
            self.quantifiers.push(Quantifier::new(self.atoms.len(), term, age));
        }
        let facts = definition.iter().map(|fact| fact.truth.clone()).collect();
        self.atoms.push(Atom { term: term.clone(), age, is_whole, facts });
    }

    /// Empty where it has no more to offer.
    pub(super) fn next(
        &mut self,
        atoms: &Atoms,
        point: &Point,
        budget: &Budget,
    ) -> Step<Vec<Instance>> {
        let reading = Reading::new(atoms, &self.atoms, &self.roots, point);
        let relevant = self.atoms.iter().filter(|atom| reading.knows(&atom.term)).collect_vec();
        let mut round = Round { reading, given: &self.given, found: Vec::new() };
        functions(&relevant, &mut round);
        xors::offer(&relevant, &mut round);
        self.orders.iter().for_each(|order| order.offer(&relevant, &mut round));
        let mut most = usize::MAX;
        if round.found.is_empty() {
            places::offer(&mut self.quantifiers, &self.atoms, &mut round);
            places::offer_rises(&self.quantifiers, &relevant, &mut round);
            divisions(&relevant, &mut round);
            totals::offer_steps(&relevant, &mut round);
            totals::offer_neighbours(&relevant, &mut round);
            totals::offer(&relevant, &mut round);
            most = MOST_A_ROUND;
        }
        budget.spend(READ_WORK * (round.reading.reads.get() + 10 * self.atoms.len() as u64))?;
        let youngest = round.found.into_iter().min_set_by_key(|(instance, _)| instance.age);
        let mut next = Vec::new();
        for (instance, role) in youngest.into_iter().take(most) {
            let truth = instance.fact.truth.clone();
            if !self.given.insert(truth.clone()) {
                continue;
            }
            match role {
                Role::Link => {}
                Role::About(unknown) => self.atoms[unknown].facts.push(truth),
                Role::Example(place) => {
                    self.examples.insert(place);
                    self.roots.push(truth);
                }
                Role::Root => self.roots.push(truth),
            }
            next.push(instance);
        }
        Ok(next)
    }
}

fn functions(atoms: &[&Atom], round: &mut Round) {
    let mut first = FxHashMap::default();
    for Atom { term, .. } in atoms {
        let op = term.op();
        if op.is_fold() || matches!(op, Op::Entry(_) | Op::Unary(_) | Op::Binary(_)) {
            let read = |(index, operand)| match op.binds(index) {
                true => Err(operand),
                false => Ok(round.reading.of(operand)),
            };
            let operands = term.operands().iter().enumerate().map(read).collect_vec();
            let twin: &Term = first.entry((op, operands)).or_insert(term);
            if round.reading.of(twin) != round.reading.of(term)
                && let Some(fact) = lemmas::function(twin, term)
            {
                round.link(fact);
            }
        }
    }
}

/// Those by an argument. Linear arithmetic knows all about those by a constant.
fn divisions(atoms: &[&Atom], round: &mut Round) {
    let each =
        atoms.iter().filter_map(|Atom { term, age, .. }| match (term.op(), term.operands()) {
            (Op::Binary(Binary::Div | Binary::Mod), [x, m])
                if m.as_int().is_none() && m.parts().iter().all(|it| !it.op().is_fold()) =>
            {
                Some((x, m, *age))
            }
            _ => None,
        });
    for [(x, m, a), (y, other, b)] in
        each.unique_by(|&(x, m, _)| (x, m)).collect_vec().into_iter().array_combinations()
    {
        // Below the divisor, the definitions say it all.
        let is_large = |it: &Term| round.reading.of(it) >= round.reading.of(m);
        if m == other && (is_large(x) || is_large(y)) {
            round.offer(lemmas::near(x, y, m), a.max(b) + 1);
        }
    }
}
