//! Closed terms as linear arithmetic, with an unknown for each part that is not linear.

use grundy_model::arrays::{Op, Term};
use rustc_hash::FxHashMap;

use crate::Step;
use crate::linear::{Formula, Poly};

/// A truth with more nodes gets an unknown, so that it is written out only once.
const LARGEST_COPY: u32 = 60;

#[derive(Default)]
pub(super) struct Atoms {
    /// The term that each unknown stands for.
    pub(super) terms: Vec<Term>,
    unknowns: FxHashMap<Term, usize>,
    /// Of the unknowns that stand for a truth or an `if`. The caller takes them out.
    pub(super) definitions: Vec<Formula>,
}

impl Atoms {
    pub(super) fn unknown(&self, term: &Term) -> Option<usize> {
        self.unknowns.get(term).copied()
    }

    pub(super) fn int(&mut self, term: &Term) -> Step<Poly> {
        if let Op::Linear { factors, constant } = term.op() {
            let mut summands = factors.iter().zip(term.operands());
            return summands.try_fold(Poly::int(*constant), |sum, (&factor, operand)| {
                sum.plus(factor.into(), &self.int(operand)?)
            });
        } else if let Some(unknown) = self.unknown(term) {
            return Ok(Poly::unknown(unknown));
        }
        let own = Poly::unknown(self.terms.len());
        self.unknowns.insert(term.clone(), self.terms.len());
        self.terms.push(term.clone());
        let (test, then, otherwise) = match (term.op(), term.operands()) {
            _ if let Some(test) = self.connective(term)? => (test, Poly::int(1), Poly::int(0)),
            (Op::If, [test, then, otherwise]) => {
                (self.truth(test)?, self.int(then)?, self.int(otherwise)?)
            }
            _ => return Ok(own),
        };
        self.definitions.push(own.equal(&then)?.given([test.clone()]));
        self.definitions.push(Formula::any([test, own.equal(&otherwise)?]));
        if term.is_truth() {
            self.definitions.extend([Poly::int(0).at_most(&own)?, own.at_most(&Poly::int(1))?]);
        }
        Ok(own)
    }

    /// The term must be a truth.
    pub(super) fn truth(&mut self, term: &Term) -> Step<Formula> {
        let is_shared = term.size() > LARGEST_COPY && *term.op() == Op::If;
        match if is_shared { None } else { self.connective(term)? } {
            Some(formula) => Ok(formula),
            None => Poly::int(1).at_most(&self.int(term)?),
        }
    }

    fn connective(&mut self, term: &Term) -> Step<Option<Formula>> {
        Ok(Some(match (term.op(), term.operands()) {
            (Op::AtMostZero, [side]) => self.int(side)?.at_most(&Poly::int(0))?,
            (Op::IsZero, [side]) => self.int(side)?.equal(&Poly::int(0))?,
            (Op::Not, [test]) => self.truth(test)?.negated(),
            (Op::All, tests) => {
                Formula::all(tests.iter().map(|test| self.truth(test)).collect::<Step<Vec<_>>>()?)
            }
            (Op::If, [test, then, otherwise]) if term.is_truth() => {
                self.truth(then)?.when(&self.truth(test)?, self.truth(otherwise)?)
            }
            _ => return Ok(None),
        }))
    }
}
