//! Finds the code for a builtin or a method: a primitive, the prelude, the library, or else the
//! interpreter's own.

use std::sync::{Arc, LazyLock};

use grundy_rules::{LibraryFunction, library_function, lower_library};
use rustc_hash::FxHashMap;

use super::calls::Args;
use crate::ir::Effect;
use crate::runtime::{Kind, Routine};
use crate::specialise::state::exits::Cause;
use crate::specialise::state::types::Ty;
use crate::specialise::state::value::{Closure, Piece, Preset, Seq, Shared, Val};
use crate::specialise::values::classes::{class_of, is_class};
use crate::specialise::{Specialiser, Step};

static PRELUDE: LazyLock<FxHashMap<Arc<str>, LibraryFunction>> = LazyLock::new(|| {
    let sources = [
        include_str!("prelude/basics.py"),
        include_str!("prelude/iteration.py"),
        include_str!("prelude/slices.py"),
        include_str!("prelude/numbers.py"),
        include_str!("prelude/containers.py"),
        include_str!("prelude/dicts.py"),
        include_str!("prelude/strings.py"),
    ];
    lower_library("prelude", &sources.concat()).into_iter().collect()
});

/// The interpreter's builtins that change nothing and give no iterator, each with a guess at its
/// result. They are called on copies of their arguments.
fn borrowable(name: &str) -> Option<Ty> {
    match name.split_once('.').unwrap_or(("", name)) {
        ("", "ascii" | "bin" | "format" | "hex" | "oct" | "repr" | "str")
        | (
            "str",
            "lower" | "upper" | "strip" | "lstrip" | "rstrip" | "zfill" | "swapcase" | "format",
        ) => Some(Ty::Text),
        ("", "float") | ("math", "sqrt" | "log" | "log2" | "log10" | "exp" | "pow" | "hypot") => {
            Some(Ty::Float)
        }
        ("", "abs" | "int" | "pow" | "round")
        | ("math" | "str" | "int" | "float", _)
        | ("operator", "index") => Some(Ty::Any),
        _ => None,
    }
}

fn function_value(LibraryFunction { function, defaults }: LibraryFunction) -> Val {
    let defaults = defaults.into_iter().map(Preset::Frozen).collect();
    Val::Function(Shared::new(Closure { function, defaults, captures: Vec::new(), cache: None }))
}

impl Specialiser {
    pub(in crate::specialise) fn call_prelude(&mut self, name: &str, args: Vec<Val>) -> Step<Val> {
        self.call(function_value(PRELUDE[name].clone()), Args::of(args))
    }

    /// A method is named as `.append`, and takes its receiver first.
    pub(super) fn call_builtin(&mut self, name: &str, args: Args) -> Step<Val> {
        let fixed = Seq::new(Kind::Tuple, args.positional.clone()).fixed();
        if let Some(values) = fixed.as_deref().filter(|_| args.keywords.is_empty())
            && let Some(result) = self.primitive(name, values)?
        {
            return Ok(result);
        }
        let written = name
            .strip_prefix('.')
            .map_or_else(|| name.replace('.', "_"), |method| format!("method_{method}"));
        if let Some(function) = PRELUDE.get(&*written).cloned().or_else(|| library_function(name)) {
            return self.call(function_value(function), args);
        }
        let receiver = if let Some(Piece::One(receiver)) = args.positional.first() {
            Some(receiver)
        } else {
            None
        };
        let full_name = match (name.split_once('.'), receiver) {
            (Some(("", _)), Some(receiver)) => {
                format!("{}{name}", class_of(receiver).unwrap_or("str"))
            }
            (Some((class, method)), Some(receiver))
                if is_class(class) && PRELUDE.contains_key(&*format!("method_{method}")) =>
            {
                let is_instance = self.is_instance(receiver, &Val::Builtin(class.into()))?;
                self.guard(is_instance, Cause::Failed)?;
                return self.call_builtin(&format!(".{method}"), args);
            }
            _ => name.to_owned(),
        };
        match (fixed, borrowable(&full_name)) {
            (Some(values), Some(guess)) => self.borrow(&full_name, values, args.keywords, &guess),
            _ => {
                self.keep_lists_whole();
                self.unsupported(format!("`{full_name}`"))
            }
        }
    }

    pub(super) fn borrow_by_name(&mut self, name: &str, args: &[Val]) -> Step<Val> {
        self.borrow(name, args.to_vec(), Vec::new(), &borrowable(name).unwrap_or(Ty::Any))
    }

    pub(in crate::specialise) fn borrow(
        &mut self,
        name: &str,
        mut args: Vec<Val>,
        keywords: Vec<(Arc<str>, Val)>,
        guess: &Ty,
    ) -> Step<Val> {
        let (names, values): (Vec<_>, Vec<_>) = keywords.into_iter().unzip();
        args.extend(values);
        let (entry, borrowed) = ((name.into(), names), &mut self.machine.context().borrowed);
        let number = borrowed.iter().position(|known| *known == entry).unwrap_or_else(|| {
            borrowed.push(entry);
            borrowed.len() - 1
        });
        let words = args
            .into_iter()
            .map(|arg| Ok(Val::Boxed(self.lend(arg)?, Ty::Any)))
            .collect::<Step<Vec<_>>>()?;
        let args = [self.b.constant(number as i64), self.word(Val::tuple(words))?];
        let result = self.routine(Routine::Borrow, &args, Effect::Any);
        self.unbox(result, &guess.likely())
    }
}
