//! Nested loops and tests, as paths.

use grundy_automata::{Claim, Linear};

use super::brackets::Bracket;
use super::{Result, Scope, Slot, construct, flipped};
use crate::expr::{Binary, Expr};
use crate::model::{Counter, Region, Step};

const MOST_PATHS: usize = 512;

impl Scope<'_> {
    /// Scopes within the region, with its counters, whose paths together are exactly its points,
    /// but that a doubtful one may have more.
    /// `uses` are the expressions that will be read there.
    pub(in super::super) fn inside(&self, region: &Region, uses: &[&Expr]) -> Result<Vec<Self>> {
        let conditions = region.conditions();
        let uses: Vec<&Expr> = conditions.iter().chain(uses.iter().copied()).collect();
        let mut scopes = vec![self.clone()];
        for step in &region.steps {
            let mut inner = Vec::new();
            for scope in &scopes {
                match step {
                    Step::Test(test) => {
                        let Bracket { surely, maybe } = scope.bracket(test)?;
                        let doubt = (surely != maybe).then(|| maybe.and(!surely.clone()));
                        inner.push(scope.assuming(surely));
                        inner.extend(
                            doubt.map(|doubt| Self { is_doubtful: true, ..scope.assuming(doubt) }),
                        );
                    }
                    Step::Count(counter) => inner.extend(scope.counting(counter, &uses)?),
                }
            }
            inner.retain(|scope| scope.path != Claim::Is(false));
            scopes = not_too_many(inner)?;
        }
        Ok(scopes)
    }

    /// Scopes that together are this one, in each of which the expressions are linear.
    pub(in super::super) fn linear(&self, exprs: &[&Expr]) -> Result<Vec<(Self, Vec<Linear>)>> {
        let mut cases = vec![(self.clone(), Vec::new())];
        for expr in exprs {
            let mut longer = Vec::new();
            for (scope, values) in &cases {
                let term = scope.term(expr)?;
                let is_split = term.len() > 1;
                for piece in term {
                    let scope = scope.assuming(piece.guard);
                    if !is_split
                        || cases.len() == 1
                        || self.reader.decider.is_possible(&scope.path)?
                    {
                        longer.push((scope, [&values[..], &[piece.value]].concat()));
                    }
                }
            }
            cases = not_too_many(longer)?;
        }
        Ok(cases)
    }

    fn counting(&self, counter: &Counter, uses: &[&Expr]) -> Result<Vec<Self>> {
        let (var, own) = (self.reader.fresh(), Expr::Var(counter.var));
        let is_exponent = |expr: &Expr| match expr {
            Expr::Binary(op @ (Binary::Pow | Binary::Shl), base, exponent) => {
                let base = if *op == Binary::Shl { &Expr::Int(2) } else { &**base };
                self.reader.base().is_some_and(|ours| *base == Expr::Int(ours))
                    && exponent.has(&|part| *part == own)
            }
            Expr::Binary(Binary::Mod, shifted, two) if **two == Expr::Int(2) => {
                let is_by_own =
                    matches!(&**shifted, Expr::Binary(Binary::Shr, _, by) if **by == own);
                is_by_own && self.reader.base() == Some(2)
            }
            _ => false,
        };
        let is_short = matches!(counter.high, Some(Expr::Int(..64)));
        let is_place = (counter.high.as_ref().zip(self.reader.base()))
            .is_some_and(|(high, base)| self.is_logarithm(high, base));
        let size = Linear::var(var);
        let slots = match counter.low {
            Expr::Int(0..)
                if is_place || !is_short && uses.iter().any(|used| used.has(&is_exponent)) =>
            {
                vec![(Slot::Exponent(size), self.is_power(var)?)]
            }
            Expr::Int(low) => {
                vec![(Slot::Value(size.plus(&Linear::constant(low.min(0)))), Claim::Is(true))]
            }
            _ => {
                let is_low =
                    self.truth(&Expr::binary(Binary::Less, counter.low.clone(), Expr::Int(0)))?;
                let may_be_low = self.reader.decider.is_possible(&self.path.clone().and(is_low))?;
                let values = [Some(size.clone()), may_be_low.then(|| flipped(&size))];
                values.into_iter().flatten().map(|v| (Slot::Value(v), Claim::Is(true))).collect()
            }
        };
        let bounds = Region { line: 0, steps: vec![Step::Count(counter.clone())] }.conditions();
        let mut scopes = Vec::new();
        for (slot, guard) in slots {
            let mut scope = self.assuming(guard);
            scope.slots.truncate(counter.var);
            scope.slots.push(slot);
            for bound in &bounds {
                scope = scope.assuming(scope.truth(bound)?);
            }
            scopes.push(scope);
        }
        Ok(scopes)
    }
}

fn not_too_many<T>(cases: Vec<T>) -> Result<Vec<T>> {
    (cases.len() <= MOST_PATHS).then_some(cases).ok_or_else(|| construct("too many cases"))
}
