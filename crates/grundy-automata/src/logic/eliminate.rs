//! Removes a quantifier where an equation gives its variable. Each saves every automaton a track.

use crate::{Claim, Linear, Var};

pub(super) fn by_equations(mut vars: Vec<Var>, body: Claim) -> Claim {
    for (place, &var) in vars.iter().enumerate() {
        let values = body.conjuncts().iter().filter_map(|part| match part {
            Claim::Between(interval) => interval.solved_for(var),
            _ => None,
        });
        let mut values: Vec<Linear> = values.collect();
        values.sort_by_key(|value| value.vars().count());
        for value in values {
            if let Some(rest) = substituted(&body, var, &value) {
                vars.remove(place);
                let is_natural = Claim::at_most(&Linear::default(), &value);
                return Claim::exists(vars, Claim::all([rest, is_natural]));
            }
        }
    }
    Claim::Exists(vars, Box::new(body))
}

/// `None` where a relation would get more than a variable, or a quantifier would capture one.
fn substituted(claim: &Claim, var: Var, value: &Linear) -> Option<Claim> {
    let each = |parts: &[Claim]| -> Option<Vec<Claim>> {
        parts.iter().map(|part| substituted(part, var, value)).collect()
    };
    Some(match claim {
        Claim::Is(_) => claim.clone(),
        Claim::Between(interval) => {
            let sum = interval.sum.substituted(var, value);
            Claim::between(&sum, interval.low.clone(), interval.high.clone())
        }
        Claim::Holds(relation, arguments) => {
            let rename = |&old: &Var| if old == var { value.as_var() } else { Some(old) };
            relation.of(&arguments.iter().map(rename).collect::<Option<Vec<Var>>>()?)
        }
        Claim::Not(inner) => !substituted(inner, var, value)?,
        Claim::All(parts) => Claim::all(each(parts)?),
        Claim::Any(parts) => Claim::any(each(parts)?),
        Claim::Exists(..) if !claim.mentions(var) => claim.clone(),
        Claim::Exists(bound, _) if value.vars().any(|free| bound.contains(&free)) => return None,
        Claim::Exists(bound, inner) => {
            Claim::exists(bound.clone(), substituted(inner, var, value)?)
        }
    })
}
