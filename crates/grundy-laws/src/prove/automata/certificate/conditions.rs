//! The conditions of a proof, for another prover to decide.
//!
//! The constructors of [`Claim`] solve equations and compare bounds, which alone settles most
//! conditions about moves. So here a move's result has variables of its own, and nothing is solved.

use grundy_automata::{Claim, Linear, Var};

use super::super::domain::next;
use super::super::frame::Frame;
use super::super::reader::NEXT;
use super::super::rules::{Branch, hold};
use super::Certificate;

impl Certificate {
    /// Each condition's name, and the sentence that it fails somewhere.
    pub(super) fn faults(&self) -> [(&'static str, Claim); 6] {
        let Frame { rules, domain, .. } = &self.frame;
        let (from, to) = (domain.has_position(), next(rules.arity()));
        let leaves =
            |part: &[Linear]| !exists(to.clone(), both(hold(NEXT, part), domain.relation.of(&to)));
        let stays_level = |part: &[Linear]| both(hold(NEXT, part), !self.falls.clone());
        let starts = rules.starts.iter().map(|start| start.guard.clone());
        let has_start = Claim::any(starts).keeping(|var| var < rules.typed);
        let has_no_start = closed(both(rules.valid.clone(), !has_start));
        let strays = some_part(&rules.starts, &Claim::Is(true), leaves);
        [
            ("exactness", Claim::any(self.frame.raises.iter().cloned().map(closed))),
            ("start", Claim::any([has_no_start, strays])),
            ("closure", some_part(&rules.moves, &from, leaves)),
            ("termination", some_part(&rules.moves, &from, stays_level)),
            ("recursion", self.is_wrong.clone().keeping(|_| false)),
            ("agreement", self.disagrees.clone().keeping(|_| false)),
        ]
    }
}

/// The sentence that a branch, taken where `from` holds, leaves a part that passes `test`.
fn some_part(branches: &[Branch], from: &Claim, test: impl Fn(&[Linear]) -> Claim) -> Claim {
    let parts = branches.iter().flat_map(Branch::guarded_parts);
    Claim::any(
        parts.map(|(guard, part)| closed(both(both(from.clone(), guard.clone()), test(part)))),
    )
}

fn both(first: Claim, second: Claim) -> Claim {
    match (&first, &second) {
        (Claim::Is(_), _) | (_, Claim::Is(_)) => first.and(second),
        _ => Claim::All(vec![first, second]),
    }
}

fn exists(mut vars: Vec<Var>, body: Claim) -> Claim {
    vars.retain(|&var| body.mentions(var));
    if vars.is_empty() { body } else { Claim::Exists(vars, Box::new(body)) }
}

fn closed(claim: Claim) -> Claim {
    exists(claim.free_vars(), claim)
}
