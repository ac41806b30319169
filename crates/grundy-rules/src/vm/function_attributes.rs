//! The attributes that a rule file gives to its functions, as in `wrapper.cache = {}`.
//!
//! They are one dict in a global, with a function and a name for each key. So they are frozen and
//! audited as any other memo is.

use super::Vm;
use crate::error::{Cause, Run, fault};
use crate::tree::FUNCTION_ATTRIBUTES;
use crate::value::{Flavour, Other, Table, Value};

impl Value {
    /// Whether it is a function that can be given attributes.
    pub(super) fn takes_attributes(&self) -> bool {
        matches!(self, Value::Function(closure) if closure.builtin.is_none())
            || matches!(self.other(), Some(Other::Cached(_) | Other::Wrapper { .. }))
    }
}

impl Vm {
    /// The global, if the file assigns any attribute, and the dict, if it has been made.
    fn function_attributes(&self) -> Run<(Option<usize>, Option<Value>)> {
        let program = self.realm.program.as_ref();
        let global = program.and_then(|it| it.global(FUNCTION_ATTRIBUTES)).map(|it| it as usize);
        match global.map(|global| self.realm.global(global, None)).transpose() {
            Err(error) if matches!(error.cause(), Cause::Raised(_)) => Ok((global, None)),
            dict => Ok((global, dict?)),
        }
    }

    pub(super) fn function_attribute(&mut self, function: &Value, name: &str) -> Run<Value> {
        if matches!(name, "cache_clear" | "cache_info")
            && let Ok(method) = function.attribute(name)
        {
            return Ok(method);
        } else if let (_, Some(Value::Dict(dict))) = self.function_attributes()?
            && let Some(found) = dict.read().get(&Value::tuple([function.clone(), name.into()]))?
        {
            return Ok(found.clone());
        }
        // A wrapper also has those of what it wraps, as they were when it was made.
        match matches!(function, Value::Function(_)) && !name.starts_with("__") {
            true => Err(fault!("{} has no attribute `{name}`", function.describe())
                .raising("AttributeError")),
            false => function.attribute(name).map_err(|error| error.because(Cause::Refused)),
        }
    }

    pub(super) fn set_function_attribute(
        &mut self,
        function: &Value,
        name: &str,
        value: Value,
    ) -> Run<()> {
        let is_plain = !name.starts_with("__") || matches!(name, "__name__" | "__doc__");
        let ((Some(global), dict), true) = (self.function_attributes()?, is_plain) else {
            return Err(fault!("a rule file cannot assign `{name}` of a function").refused());
        };
        let dict = dict.map_or_else(
            || {
                let dict = Value::dict(Flavour::Plain, Table::default());
                self.realm.store_global(global, dict.clone()).map(|()| dict)
            },
            Ok,
        )?;
        self.store_index(&dict, &Value::tuple([function.clone(), name.into()]), value)
    }
}
