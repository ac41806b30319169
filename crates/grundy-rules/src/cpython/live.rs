//! A module whose hooks CPython runs. It holds only what shows how to call them.

use std::sync::Arc;

use grundy_core::Budget;

use super::CPython;
use crate::error::Run;
use crate::lower::annotation;
use crate::module::{Module, TopLevel};
use crate::snapshot::{Datum, Object, Snapshot};
use crate::tree::{Expr, ExprKind, Function, Param, ParamKind, Program, Span};
use crate::value::Value;
use crate::vm::{Finished, add_to_snapshot};

/// In the order of `inspect.Parameter.kind`.
const KINDS: [ParamKind; 5] = [
    ParamKind::PositionalOnly,
    ParamKind::Ordinary,
    ParamKind::Rest,
    ParamKind::KeywordOnly,
    ParamKind::Keywords,
];

pub(super) fn module(python: &CPython, mut program: Program, budget: &Budget) -> Run<Module> {
    let [constants, functions, numbers, docstring] = fields(&python.ask("describe", [], budget)?);
    (program.body, program.globals, program.refused, program.members) = Default::default();
    program.docstring = docstring.text().ok().map(|text| text.to_string());
    let mut snapshot = Snapshot::default();
    for [name, value] in items(&constants).map(|it| fields(&it)) {
        program.globals.push(name.text()?.shared());
        let datum = add_to_snapshot(&value, &mut snapshot)?;
        snapshot.globals.push(Some(datum));
    }
    for [name, line, parameters] in items(&functions).map(|it| fields(&it)) {
        let (name, span) = (name.text()?.shared(), python.line(&line).unwrap_or_default());
        let mut function = Function { name: name.clone(), span, ..Function::default() };
        let mut defaults = Vec::new();
        for [name, kind, written, default] in items(&parameters).map(|it| fields(&it)) {
            let (name, default) = (name.text()?.shared(), default.nth(0));
            function.locals.push(name.clone());
            function.params.push(Param {
                name,
                kind: KINDS[kind.count()? % KINDS.len()],
                default: default.as_ref().map(|_| defaults.len()),
                annotation: annotation(written.text()?),
            });
            defaults.extend(default.map(|it| add_to_snapshot(&it, &mut snapshot)).transpose()?);
        }
        function.body.push(stub(span, &numbers).into());
        program.globals.push(name);
        snapshot.globals.push(Some(Datum::Object(snapshot.objects.len())));
        snapshot.objects.push(Object::Function {
            function: function.into(),
            defaults,
            captured: Vec::new(),
        });
    }
    Module::of(Arc::new(program), Finished { snapshot, lost: Arc::default() }, TopLevel::Live)
}

/// It names the ints that the real code does, as those are where play may change its course.
fn stub(span: Span, numbers: &Value) -> Expr {
    let kinds = items(numbers).filter_map(|number| match number {
        Value::Big(big) => Some(ExprKind::Big(big)),
        _ => number.small().map(ExprKind::Int),
    });
    let named = Expr::tuple(span, kinds.map(|kind| Expr { span, kind }));
    Expr::refusal(span, "only Python itself can run this function", None).and(named)
}

fn items(sequence: &Value) -> impl Iterator<Item = Value> {
    (0..).map_while(|index| sequence.nth(index))
}

fn fields<const N: usize>(tuple: &Value) -> [Value; N] {
    std::array::from_fn(|index| tuple.nth(index).unwrap_or(Value::None))
}
