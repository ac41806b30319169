//! Which digits an expression needs. Sums, comparisons and residues can be read in any.

use grundy_automata::Numeration;

use super::arithmetic::multiple_of_surd;
use super::digits::Count;
use crate::expr::{Binary, Expr, Unary};
use crate::model::Model;
use crate::{Form, Law};

pub(in super::super) fn system_of_law(law: &Law) -> Option<Numeration> {
    match &law.form {
        Form::Formula(formula) => system_of(&formula.inlined(law.arguments.len())),
        Form::Beatty(pairs) => system_of(&pairs.formula().inlined(2)),
        Form::Automaton(machine) => Some(machine.numeration().clone()),
        Form::Numeral(numeral) => super::numeral::system_of(numeral),
        Form::Period(_) => None,
    }
}

pub(in super::super) fn system_of_model(model: &Model) -> Option<Numeration> {
    let mut families = model.moves.iter().chain(&model.entry.starts);
    system_of(&model.entry.valid).or_else(|| {
        families.find_map(|family| {
            let arguments = family.parts.iter().flat_map(|part| &part.arguments);
            family.region.conditions().iter().chain(arguments).find_map(system_of)
        })
    })
}

fn system_of(expr: &Expr) -> Option<Numeration> {
    let base = |base: i64| Numeration::base(base.try_into().ok()?);
    let is_low_mask = |mask: &Expr| matches!(mask, Expr::Int(1 | 3 | 7 | 15 | 31));
    let own = match expr {
        Expr::Unary(Unary::Lowbit, _) | Expr::Binary(Binary::BitOr | Binary::Xor, ..) => base(2),
        Expr::Binary(Binary::BitAnd, a, b) if !is_low_mask(a) && !is_low_mask(b) => base(2),
        Expr::Binary(Binary::Shl, _, by) if !matches!(**by, Expr::Int(_)) => base(2),
        Expr::Binary(Binary::Pow, a, exponent) if !matches!(**exponent, Expr::Int(_)) => {
            if let Expr::Int(a) = **a {
                base(a)
            } else {
                None
            }
        }
        Expr::Unary(Unary::Isqrt, a) => {
            multiple_of_surd(Unary::Isqrt, a).and_then(|(surd, _)| surd.numeration())
        }
        _ => Count::of(expr).and_then(|count| base(count.base)),
    };
    // An operator on bits is also read, case by case, where its operands have few values.
    expr.operands().into_iter().find_map(system_of).or(own)
}
