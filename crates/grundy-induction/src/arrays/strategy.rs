//! The moves that a proof has shown to be there, at a position of any size.

use grundy_model::Value;
use grundy_model::arrays::{Choice, Family, List, Values};
use grundy_model::expr::{Binary, Expr, Number};

use super::Claim;
use super::search::Induction;
use super::witnesses::{Pick, TARGET, Witness};

/// For each entry of the position, in nodes of terms.
const FUEL_AN_ENTRY: u64 = 2000;
const LEAST_FUEL: u64 = 1 << 22;

#[derive(Clone, Debug)]
pub struct Strategy {
    witnesses: Vec<(Family, Witness)>,
    law: Expr,
    is_of_nimbers: bool,
}

/// For outcomes it is 0 or 1.
pub(super) fn value<N: Number>(
    law: &Expr,
    is_of_nimbers: bool,
    position: &[Value<N>],
) -> Option<N> {
    let (mut ints, mut lists) = (Vec::new(), Vec::new());
    for part in position {
        match part {
            Value::Int(int) => ints.push(int.clone()),
            _ => lists.push(part.clone()),
        }
    }
    let value = law.value_with(&ints, &lists)?;
    Some(if is_of_nimbers { value } else { i64::from(value.is_true()).into() })
}

impl Strategy {
    pub(super) fn new(claim: &Claim, induction: Induction) -> Self {
        let with_family =
            |(witness, _): (Witness, _)| (claim.model.moves[witness.family].clone(), witness);
        let witnesses = induction.moves.into_iter().map(with_family).collect();
        Self { witnesses, law: induction.law, is_of_nimbers: claim.is_of_nimbers }
    }

    /// Some moves from a position that play can reach: those that change its nimber by `change` under
    /// xor, or else that leave a loss.
    pub fn moves<N: Number>(
        &self,
        position: &[Value<N>],
        change: Option<&N>,
    ) -> Vec<Vec<Value<N>>> {
        let value = |position: &[Value<N>]| value(&self.law, self.is_of_nimbers, position);
        let target = match change {
            None => Some(0.into()),
            Some(change) => value(position)
                .filter(|_| self.is_of_nimbers)
                .and_then(|it| N::binary(Binary::Xor, &it, change)),
        };
        let option = |(family, witness): &(Family, Witness)| {
            option(witness, family, position, target.clone()?)
                .filter(|option| value(option) == target)
        };
        self.witnesses.iter().filter_map(option).collect()
    }
}

/// `None` unless the witness is a move here.
fn option<N: Number>(
    witness: &Witness,
    family: &Family,
    position: &[Value<N>],
    target: N,
) -> Option<Vec<Value<N>>> {
    let entries = position.iter().map(|part| part.count() as u64).sum::<u64>();
    let (mut values, mut picks) =
        (Values::of_position(position, LEAST_FUEL + FUEL_AN_ENTRY * entries), witness.picks.iter());
    values.set(TARGET, target);
    for choice in &family.region.0 {
        match (choice, choice.name().and_then(|_| picks.next())) {
            (Choice::Row { span, .. }, Some((name, Pick::Row(row)))) => {
                let entries = List::dense(span.clone(), |at| row.at(at)).members(&mut values)?;
                values.set_array(*name, entries);
            }
            (_, Some((name, Pick::Counter(term)))) => {
                let value = values.of(term)?;
                values.set(*name, value);
            }
            _ => {}
        }
        values.holds(&choice.condition()).filter(|&holds| holds)?;
    }
    family.option.iter().map(|part| part.value(&mut values)).collect()
}
