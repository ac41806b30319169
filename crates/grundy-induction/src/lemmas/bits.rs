//! Facts of `&`, of the 1 bits that it keeps, and of the way to lower an xor.

use itertools::iproduct;

use super::{Facts, Lemma, Term, at_least};
use crate::Step;
use crate::encoding::Encoding;
use crate::functions::Function;
use crate::linear::{Formula, Poly};

impl Encoding {
    pub(super) fn facts_of_bits(&mut self, facts: &mut Facts) -> Step<()> {
        let (xors, counted) = (self.terms_of(&Function::Xor), self.terms_of(&Function::Popcount));
        for Term { operands, value, .. } in self.terms_of(&Function::LowBits) {
            let [x, k] = [&operands[0], &operands[1]];
            let mut count = |of| self.apply(Function::Popcount, &[of]);
            let (own, all) = (count(&value)?, count(x)?);
            let mut is_subset = |part: Poly| self.and(x.clone(), part.clone())?.equal(&part);
            let (taken, left) = (is_subset(value.clone())?, is_subset(x.plus(-1, &value)?)?);
            let fact =
                Formula::all([value.at_most(x)?, at_least(&value, 0)?, taken, left, own.equal(k)?]);
            facts.push((
                Lemma::Subsets,
                fact.given([at_least(x, 0)?, at_least(k, 0)?, k.at_most(&all)?]),
            ));
        }
        for Term { operands, value, .. } in self.terms_of(&Function::And) {
            let [x, y] = [&operands[0], &operands[1]];
            let premises = [at_least(x, 0)?, at_least(y, 0)?];
            let is_whole = value.equal(x)?.given([x.equal(y)?]);
            let mut fact =
                vec![at_least(&value, 0)?, value.at_most(x)?, value.at_most(y)?, is_whole];
            for xor in xors.iter().filter(|xor| xor.operands == operands) {
                fact.push(xor.value.plus(2, &value)?.equal(&x.plus(1, y)?)?);
            }
            facts.push((Lemma::And, Formula::all(fact).given(premises.clone())));
            for whole in counted.iter().filter(|it| operands.contains(&it.operands[0])) {
                let inside = self.apply(Function::Popcount, &[&value])?;
                let outside =
                    self.apply(Function::Popcount, &[&whole.operands[0].plus(-1, &value)?])?;
                let fact = inside.plus(1, &outside)?.equal(&whole.value)?;
                facts.push((Lemma::Subsets, fact.given(premises.clone())));
            }
        }
        for (whole, first) in iproduct!(&xors, &xors).filter(|(a, b)| a.value != b.value) {
            let [x, y] = [&whole.operands[0], &whole.operands[1]];
            let Some(place) = first.operands.iter().position(|it| it == y) else { continue };
            let v = &first.operands[1 - place];
            if let Some(second) =
                xors.iter().find(|it| it.operands == [v.min(x).clone(), v.max(x).clone()])
            {
                let falls = Formula::any([first.value.less(x)?, second.value.less(y)?]);
                let premises =
                    [at_least(x, 0)?, at_least(y, 0)?, at_least(v, 0)?, v.less(&whole.value)?];
                facts.push((Lemma::Bouton, falls.given(premises)));
            }
        }
        Ok(())
    }
}
