//! Which of a loop's values depend on the position, and not on its counter alone.

use grundy_core::{Atom, Term};

use super::Study;
use super::paths::{Paths, Way};
use super::sets::Watch;
use super::terms::{ROUND, Terms, mentions, size};
use crate::ir::{Block, Effect, End, Inst, Meaning, Value};

pub(super) struct Taint(Vec<bool>);

impl Taint {
    pub(super) fn has(&self, value: Value) -> bool {
        self.0[value.index()]
    }

    /// The tests on the way to a block that depend on the position, if they are the same on every way.
    pub(super) fn tests_before(&self, paths: &Paths, block: Block) -> Option<Way> {
        let mut ways = paths
            .ways(block)?
            .iter()
            .map(|way| way.iter().copied().filter(|literal| self.has(literal.0)).collect::<Way>());
        let first = ways.next()?;
        ways.all(|way| way == first).then_some(first)
    }
}

impl Study<'_> {
    /// `counter` is plus or minus the round, plus perhaps a term of the position.
    pub(super) fn taint(&self, id: usize, paths: &Paths, counter: &Term) -> Taint {
        let (function, mut terms) = (self.function, Terms::with_counters(self, id));
        let is_of_counter = |terms: &mut Terms, value| {
            let term = terms.of(value);
            let multiple = term.factor_of(&ROUND) * counter.factor_of(&ROUND);
            (term - counter.clone() * multiple).as_constant().is_some()
        };
        let mut taint = Taint(function.insts.iter().map(|inst| !inst.is_constant()).collect());
        let header = function.loops[id].header;
        // Parameters start out clean, and all is gone over again until none is found not to be.
        let mut inner_params = function
            .all_blocks()
            .filter(|&block| function.is_inside(block, id))
            .flat_map(|block| &function.block(block).params);
        inner_params.by_ref().for_each(|param| taint.0[param.index()] = false);
        loop {
            let mut spoilt = Vec::new();
            for block in function.all_blocks() {
                let (data, is_own) = (function.block(block), function.is_inside(block, id));
                for &value in &data.body {
                    let inst = function.inst(value);
                    // What is read from a constant is constant, and any other object is tainted as it is made.
                    let reads_the_past =
                        !is_own && is_stateful(inst) && !matches!(inst, Inst::Load(_))
                            || self.is_marker(value);
                    let is_derived =
                        reads_the_past || inst.operands().iter().any(|&operand| taint.has(operand));
                    taint.0[value.index()] = is_derived && !is_of_counter(&mut terms, value);
                }
                if let End::Jump(target, args) = &data.end
                    && is_own
                    && *target != header
                    && paths.may_reach(block)
                {
                    let is_chosen = taint
                        .tests_before(paths, block)
                        .is_none_or(|tests| Some(tests) != taint.tests_before(paths, *target));
                    let params = function.block(*target).params.iter().zip(args);
                    spoilt.extend(
                        params
                            .filter(|(_, arg)| is_chosen || taint.has(**arg))
                            .map(|(param, _)| *param),
                    );
                }
            }
            // What goes round follows the counter only if that starts alike at every position.
            let starts_alike = (counter.clone() - Term::from(ROUND) * counter.factor_of(&ROUND))
                .as_constant()
                .is_some();
            for (param, first, next) in function.carried(id) {
                let is_on_its_own = starts_alike && !taint.has(first) && !taint.has(next);
                if !is_on_its_own && !is_of_counter(&mut terms, param) {
                    spoilt.push(param);
                }
            }
            spoilt.retain(|param| !taint.has(*param));
            if spoilt.is_empty() {
                return taint;
            }
            spoilt.into_iter().for_each(|param| taint.0[param.index()] = true);
        }
    }

    /// The blocks of a loop that may raise, never end or use memory, each with the values on which
    /// that depends.
    pub(super) fn risks(&self, id: usize, paths: &Paths) -> Vec<(Block, Vec<Value>)> {
        let (function, mut terms) = (self.function, Terms::with_counters(self, id));
        let is_known = |term: &Term| !mentions(term, &|index| Atom::Opaque(index) != ROUND);
        // As a check that an int is exact as a float is.
        let is_met = |term: &Term| {
            let room = term.constant_part();
            is_known(term) && room >= 1 << 52 && size(term) <= 2.0 * room as f64
        };
        let mut holds = |test| match function.meanings.get(&test) {
            Some(&Meaning::Fits(result)) => is_known(&terms.of(result)),
            _ => terms.cases((test, true)).iter().any(|case| case.iter().all(is_met)),
        };
        let mut risks = Vec::new();
        for block in function
            .all_blocks()
            .filter(|&block| function.is_inside(block, id) && paths.may_reach(block))
        {
            let data = function.block(block);
            for inst in data.body.iter().map(|&value| function.inst(value)) {
                match *inst {
                    Inst::Guard(test, _) if holds(test) => {}
                    Inst::Guard(..) | Inst::Call { .. } => {
                        risks.push((block, inst.operands().to_vec()))
                    }
                    _ if is_stateful(inst) => risks.push((block, inst.operands().to_vec())),
                    _ => {}
                }
            }
            match data.end {
                End::Exit(_) => risks.push((block, Vec::new())),
                End::Branch(test, ..) if data.inside != Some(id) => risks.push((block, vec![test])),
                End::Jump(..) if data.inside != Some(id) => risks.push((block, Vec::new())),
                _ => {}
            }
        }
        risks
    }

    /// Whether a run at the corner, where `covered` tests are as weak as they get, meets every risk
    /// just as any other position would. If so, the terms that it must show to be modest.
    pub(super) fn corner_meets_risks(
        &self,
        id: usize,
        paths: &Paths,
        taint: &Taint,
        covered: &Way,
    ) -> Option<Vec<Watch>> {
        let mut terms = Terms::with_atoms(self, id, |value| !taint.has(value));
        let (mut before, mut watched) = (Way::new(), Vec::new());
        for (block, values) in self.risks(id, paths) {
            // Memory that is written under a test must not be read where the test may have failed.
            before = taint.tests_before(paths, block).filter(|tests| before.is_subset(tests))?;
            before.is_subset(covered).then_some(())?;
            for value in values.into_iter().filter(|&value| taint.has(value)) {
                // An argument plus modest values cannot wrap.
                let &Meaning::Fits(sum) = self.function.meanings.get(&value)? else { return None };
                let sum = terms.of(sum);
                let (steady, moving) = terms.split(taint, &sum)?;
                steady.bounds(self.axes)?;
                watched.push((block, moving));
            }
        }
        Some(watched)
    }
}

impl Terms<'_> {
    /// A term as a part that is free of the round, and a sum of values that are free of the position.
    pub(super) fn split(&self, taint: &Taint, term: &Term) -> Option<(Term, Term)> {
        let mut moving = Term::from(0);
        for (atom, factor) in term.atoms().iter().filter(|at| self.varies(&at.0.clone().into())) {
            matches!(*atom, Atom::Opaque(index) if !taint.has(Value::at(index))).then_some(())?;
            moving = moving + Term::from(atom.clone()) * *factor;
        }
        Some((term.clone() - moving.clone(), moving))
    }
}

fn is_stateful(inst: &Inst) -> bool {
    match inst {
        Inst::Call { effect, .. } => *effect != Effect::Pure,
        _ => {
            matches!(inst, Inst::Load(_) | Inst::Store { .. } | Inst::Push { .. } | Inst::Alloc(..))
        }
    }
}
