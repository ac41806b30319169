//! Winning moves from the automata of a proof.

use grundy_core::{Budget, Position};
use grundy_laws::prove::Certificate;
use grundy_model::ValueKind;
use num_bigint::BigInt;

use crate::Move;

/// Up to `room` moves in one of the parts that change their nimber by `change`, under xor, or else
/// that leave them lost. They are all there are, unless they fill the room.
pub(super) fn moves(
    certificate: &Certificate,
    parts: &[Position],
    change: Option<&BigInt>,
    room: usize,
    budget: &Budget,
) -> Option<Vec<Move>> {
    if certificate.about() == ValueKind::Outcomes && (change.is_some() || parts.len() != 1) {
        return None;
    }
    let arguments: Vec<Vec<BigInt>> = parts.iter().map(ints).collect::<Option<_>>()?;
    let values: Vec<BigInt> =
        arguments.iter().map(|at| certificate.value(at, budget)).collect::<Option<_>>()?;
    let change =
        change.cloned().unwrap_or_else(|| values.iter().fold(BigInt::ZERO, |all, one| all ^ one));
    let mut moves = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        let position = |mut ints: Vec<BigInt>| match part {
            Position::Tuple(_) => Position::tuple(ints.into_iter().map(Position::from)),
            _ => ints.swap_remove(0).into(),
        };
        let target = (&values[index] ^ &change).into_parts().1;
        for sum in certificate.moves_to(&arguments[index], &target, room - moves.len(), budget)? {
            let to = Some(sum.into_iter().map(position).collect());
            moves.push(Move::new(index, Some(part.clone()), grundy_games::Move { to, text: None }));
        }
    }
    Some(moves)
}

fn ints(position: &Position) -> Option<Vec<BigInt>> {
    match position {
        Position::Tuple(items) => items.iter().map(Position::to_big).collect(),
        _ => Some(vec![position.to_big()?]),
    }
}
