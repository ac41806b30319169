//! How `moves`, `start`, `valid` and `canonical` take their arguments.

use std::sync::Arc;

use crate::error::{Run, fault};
use crate::snapshot::{Datum, Object, Snapshot};
use crate::tree::{Annotation, Param, ParamKind, Span};

/// An instance may be its own `__call__`.
const MAX_HOPS: usize = 64;

/// The parameters of a function that can be given by position.
#[derive(Clone, Debug)]
pub struct Signature {
    pub parameters: Vec<Parameter>,
    /// The `*rest` parameter.
    pub variadic: Option<Parameter>,
    /// A position is the tuple of the arguments, and not the one argument.
    pub several: bool,
    /// Its last parameters are left out, as their defaults are dicts: `def moves(n, memo={})`.
    pub(crate) has_own_dicts: bool,
    /// The function's name in the rule file.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Arc<str>,
    pub annotation: Annotation,
    pub default: Option<Datum>,
}

impl Signature {
    /// The signature of `function`, looking through caches, wrappers and partial calls.
    pub(crate) fn of<'a>(name: &str, mut function: &'a Datum, snapshot: &'a Snapshot) -> Run<Self> {
        let (mut given, mut named, mut hops) = (0, Vec::new(), 0);
        let (function, defaults) = loop {
            hops += 1;
            let object = match function {
                Datum::Object(index) => Some(&snapshot.objects[*index]),
                _ => None,
            };
            function = match object {
                Some(Object::Function { function, defaults, .. }) => break (function, defaults),
                Some(Object::Cached { function, .. }) => function,
                Some(Object::Wrapper { original, .. }) => original,
                Some(Object::Instance { attributes, .. })
                    if hops < MAX_HOPS
                        && let Some((_, original)) =
                            attributes.iter().find(|it| &*it.0 == "__wrapped__") =>
                {
                    original
                }
                Some(Object::Instance { class, .. })
                    if hops < MAX_HOPS
                        && let Some(call) = snapshot.class_attribute(class, "__call__") =>
                {
                    given += 1;
                    call
                }
                Some(Object::Partial { function, args, keywords }) => {
                    given += args.len();
                    named.extend(keywords.iter().map(|(name, _)| name));
                    function
                }
                _ => {
                    let error = fault!("`{name}` is not a function of the rule file");
                    let error = error.help(format!("write `def {name}(n):`, or use another name"));
                    return Err(
                        if matches!(function, Datum::Builtin(_))
                            || matches!(object, Some(Object::Class { .. }))
                        {
                            error.refused()
                        } else {
                            error
                        },
                    );
                }
            };
        };
        let is_dict = |param: &&Param| {
            let default = param.default.and_then(|index| defaults[index].object());
            default.is_some_and(|number| matches!(snapshot.objects[number], Object::Dict(_)))
        };
        let own = function.params.iter().skip(1).rev().take_while(is_dict).count();
        let has_own_dicts = own > 0;
        let mut signature = Self {
            parameters: Vec::new(),
            variadic: None,
            several: false,
            has_own_dicts,
            span: function.span,
        };
        let (mut count, mut by_name) = (0, false);
        for param in &function.params[..function.params.len() - own] {
            let is_positional =
                matches!(param.kind, ParamKind::PositionalOnly | ParamKind::Ordinary);
            if is_positional && given > 0 {
                given -= 1;
                continue;
            }
            count += 1;
            by_name |= named.contains(&&param.name);
            let default = param.default.map(|index| defaults[index].clone());
            let parameter =
                Parameter { name: param.name.clone(), annotation: param.annotation, default };
            match param.kind {
                _ if by_name => {}
                ParamKind::Rest => signature.variadic = Some(parameter),
                _ if is_positional => signature.parameters.push(parameter),
                _ => {}
            }
        }
        signature.several = count != 1 || signature.variadic.is_some();
        Ok(signature)
    }

    /// The parameters that the user types: those with no default, or the only one.
    pub(crate) fn typed(&self) -> Self {
        if !self.several {
            return self.clone();
        }
        let mut required = self.clone();
        required.parameters.retain(|parameter| parameter.default.is_none());
        required.several = required.parameters.len() != 1 || self.variadic.is_some();
        required
    }

    /// Whether a call can have this many arguments.
    pub(crate) fn accepts(&self, count: usize) -> bool {
        match self.parameters.get(count) {
            Some(next) => next.default.is_some(),
            None => count == self.parameters.len() || self.variadic.is_some(),
        }
    }

    /// The parameters as they are written: `a, b, *rest`.
    pub(crate) fn names(&self) -> String {
        let named = self.parameters.iter().map(|parameter| parameter.name.to_string());
        let rest = self.variadic.iter().map(|rest| format!("*{}", rest.name));
        named.chain(rest).collect::<Vec<_>>().join(", ")
    }
}
