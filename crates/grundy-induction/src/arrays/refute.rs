//! Shows that a truth over arrays cannot hold.
//!
//! Linear arithmetic finds a point that meets all that is known so far. `instances` then looks for
//! cases of the lemmas that the point may break, and these are added, until no point is left.

use grundy_core::{Budget, Work};
use grundy_model::arrays::{Lambda, Op, Term};
use grundy_model::expr::Gather;
use rustc_hash::FxHashSet;

use super::atoms::Atoms;
use super::instances::{Instance, Instances};
use super::lemmas::{self, Fact, Lemma};
use super::simplify::Simplifier;
use crate::Step;
use crate::linear::{Formula, Solver, Verdict};

const MOST_ROUNDS: usize = 600;
const MOST_ATOMS: usize = 900;
const LARGEST_FACT: u32 = 100_000;
const NODE_WORK: Work = Work(60);

/// What cannot all hold.
pub(super) struct Refutation {
    pub(super) impossible: Formula,
    pub(super) facts: Vec<Fact>,
}

struct Refuter<'a> {
    simplifier: Simplifier<'a>,
    atoms: Atoms,
    solver: Solver,
    asserted: Vec<Formula>,
    facts: Vec<Fact>,
    /// Those of the sums and xors that need not be cut into pieces.
    plain_bodies: FxHashSet<Lambda>,
    instances: Instances,
    budget: &'a Budget,
}

/// `None` if it finds no way to show that `context` and `rest` cannot both hold. The context is
/// used to simplify all else, and the hints are cases of the lemmas.
pub(super) fn refute(
    context: &Term,
    rest: &Term,
    hints: &[Fact],
    budget: &Budget,
) -> Step<Option<Refutation>> {
    let context = Simplifier::new(&true.into(), budget).simplify(context)?;
    let mut simplifier = Simplifier::new(&context, budget);
    let all = Term::all(hints.iter().map(|hint| hint.truth.clone())).and(rest);
    let all = all.conjuncts().iter().map(|part| simplifier.simplify(part));
    let all = context.and(Term::all(all.collect::<Step<Vec<_>>>()?));
    let mut refuter = Refuter {
        simplifier,
        atoms: Atoms::default(),
        solver: Solver::default(),
        asserted: Vec::new(),
        facts: hints.to_vec(),
        plain_bodies: FxHashSet::default(),
        instances: Instances::new(&all),
        budget,
    };
    refuter.note_plain(&all);
    refuter.assume(&all)?;
    refuter.define(0)?;
    refuter.run()
}

impl Refuter<'_> {
    fn run(mut self) -> Step<Option<Refutation>> {
        for _ in 0..MOST_ROUNDS {
            let point = match self.solver.solve(self.budget)? {
                Verdict::Possible(point) if self.atoms.terms.len() < MOST_ATOMS => point,
                Verdict::Impossible => {
                    let impossible = Formula::all(self.asserted);
                    return Ok(Some(Refutation { impossible, facts: self.facts }));
                }
                _ => break,
            };
            let next = self.instances.next(&self.atoms, &point, self.budget)?;
            if next.is_empty() {
                break;
            }
            for Instance { fact, age } in next {
                self.add(fact)?;
                self.define(age)?;
            }
        }
        Ok(None)
    }

    fn note_plain(&mut self, term: &Term) {
        let totals = term.parts().into_iter().filter(|part| matches!(part.op(), Op::Total(_)));
        self.plain_bodies.extend(totals.map(|total| total.body(2)));
    }

    /// Along with the definitions of any new unknowns.
    fn assume(&mut self, truth: &Term) -> Step<()> {
        // Any fact may be left out.
        if truth.size() > LARGEST_FACT {
            return Ok(());
        }
        self.budget.spend(NODE_WORK * u64::from(truth.size().min(2000)))?;
        let formula = self.atoms.truth(truth)?;
        let all = self.atoms.definitions.drain(..).chain([formula]);
        for formula in all.filter(|it| *it != Formula::of(true)) {
            self.solver.assert(&formula)?;
            self.asserted.push(formula);
        }
        Ok(())
    }

    fn add(&mut self, fact: Fact) -> Step<()> {
        self.assume(&fact.truth)?;
        self.facts.push(fact);
        Ok(())
    }

    /// Says what each new unknown is.
    fn define(&mut self, age: u32) -> Step<()> {
        while let Some(term) = self.atoms.terms.get(self.instances.count()).cloned() {
            for (_, operand) in (0..).zip(term.operands()).filter(|it| !term.op().binds(it.0)) {
                self.atoms.int(operand)?;
            }
            let mut plain = term.clone();
            if matches!(term.op(), Op::Total(Gather::Sum | Gather::Xor))
                && !self.plain_bodies.contains(&term.body(2))
            {
                plain = self.simplifier.simplify(&term)?;
                self.note_plain(&plain);
            }
            let is_whole = plain == term;
            let fact = match is_whole {
                true => lemmas::definition(&term),
                false => Some(Fact { lemma: Lemma::Pieces, truth: term.equal(plain) }),
            };
            self.instances.meet(&term, age, is_whole, fact.as_ref());
            match fact {
                Some(fact) => self.add(fact)?,
                None => self.assume(&true.into())?,
            }
        }
        Ok(())
    }
}
