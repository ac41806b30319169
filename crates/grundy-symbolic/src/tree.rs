//! Ways through a rule file's tree.

use grundy_model::expr::Binary;
use grundy_rules::Module;
use grundy_rules::snapshot::{Datum, Object};
use grundy_rules::tree::{BinaryOp, Expr, ExprKind, Span, Var};
pub(crate) use grundy_rules::tree::{Node, nodes};

pub(crate) fn object<'a>(module: &'a Module, datum: &Datum) -> Option<&'a Object> {
    if let Datum::Object(index) = datum { module.snapshot().objects.get(*index) } else { None }
}

/// The full name of a builtin or a library member, however it was imported.
pub(crate) fn builtin_name(module: &Module, expr: &Expr) -> Option<String> {
    match &expr.kind {
        ExprKind::Builtin(name) | ExprKind::Module(name) => Some(name.to_string()),
        ExprKind::Var(Var::Global(index)) => match &module.snapshot().globals[*index as usize] {
            Some(Datum::Builtin(name) | Datum::Module(name)) => Some(name.to_string()),
            _ => None,
        },
        ExprKind::Attribute { object, name } => {
            Some(format!("{}.{name}", builtin_name(module, object)?))
        }
        _ => None,
    }
}

/// From 1.
pub(crate) fn line(module: &Module, span: Span) -> u32 {
    let before = module.program().text.bytes().take(span.start as usize);
    1 + before.filter(|&byte| byte == b'\n').count() as u32
}

/// The same operator on ints. True division is none.
pub(crate) fn operator(op: BinaryOp) -> Option<Binary> {
    Some(match op {
        BinaryOp::Add => Binary::Add,
        BinaryOp::Sub => Binary::Sub,
        BinaryOp::Mul => Binary::Mul,
        BinaryOp::Div => return None,
        BinaryOp::FloorDiv => Binary::Div,
        BinaryOp::Mod => Binary::Mod,
        BinaryOp::Pow => Binary::Pow,
        BinaryOp::Shl => Binary::Shl,
        BinaryOp::Shr => Binary::Shr,
        BinaryOp::And => Binary::BitAnd,
        BinaryOp::Or => Binary::BitOr,
        BinaryOp::Xor => Binary::Xor,
    })
}

/// Runs one level of a recursion over the user's code, on a further stack if need be.
pub(crate) fn deep<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, work)
}
