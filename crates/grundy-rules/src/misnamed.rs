//! Hooks that were meant but would be ignored, as the name or the place is not quite right.

use crate::error::{Run, VmError, fault};
use crate::lower::{Binding, Site};
use crate::module::{self, Module};
use crate::signature::Signature;
use crate::snapshot::Datum;

struct Hook {
    name: &'static str,
    /// Words that mean it, in lower case. A slip of one letter does too.
    words: &'static [&'static str],
    effect: &'static str,
}

const HOOKS: [Hook; 5] = [
    Hook { name: "MISERE", words: &["misere"], effect: "the player with no move wins" },
    Hook { name: "LOOPY", words: &["loopy", "looping"], effect: "endless play is a draw" },
    Hook {
        name: "start",
        words: &["start", "starting"],
        effect: "what you type is turned into a position",
    },
    Hook {
        name: "valid",
        words: &["valid", "validate", "validity"],
        effect: "only some positions may be asked",
    },
    Hook {
        name: "canonical",
        words: &["canonical", "canonicalize", "canonize", "canon"],
        effect: "mirror images are solved once",
    },
];

/// What may stand before and after a hook's word, as in `is_valid_position`.
const PREFIXES: [&str; 9] = ["", "is", "to", "get", "make", "use", "allow", "play", "check"];
const SUFFIXES: [&str; 10] =
    ["", "s", "pos", "position", "state", "form", "play", "game", "mode", "rule"];

impl Hook {
    fn is_flag(&self) -> bool {
        !module::HOOKS.contains(&self.name)
    }

    fn resembles(&self, name: &str) -> bool {
        let name = name.to_lowercase().replace('_', "");
        let rests = PREFIXES.iter().filter_map(|prefix| name.strip_prefix(prefix));
        let mut stems =
            rests.flat_map(|rest| SUFFIXES.iter().filter_map(|suffix| rest.strip_suffix(suffix)));
        stems.any(|stem| self.words.iter().any(|word| strsim::osa_distance(stem, word) < 2))
    }

    fn is_set(&self, module: &Module) -> bool {
        match self.name {
            "MISERE" => module.is_misere(),
            "LOOPY" => module.is_loopy(),
            name => module.hook(name).is_some(),
        }
    }

    /// Whether a binding would set this hook if it were written rightly, and has no other use.
    fn is_meant_by(
        &self,
        Binding { name, site, is_function, is_true, .. }: &Binding,
        module: &Module,
    ) -> bool {
        let is_exact = &**name == self.name;
        if is_exact && module.global(name).is_some() || !self.resembles(name) {
            return false;
        }
        let (usage, value) = (&module.program.usage, module.global(name));
        if !self.is_flag() {
            let signature =
                value.and_then(|value| Signature::of(name, value, &module.snapshot).ok());
            let takes_position = |it: Signature| !it.parameters.is_empty() || it.variadic.is_some();
            let is_hook = match site {
                Site::TopLevel => signature.is_some_and(takes_position),
                Site::Main => *is_function,
                _ => false,
            };
            return is_hook && !usage.is_read(name);
        }
        let is_on = match (site, value) {
            (Site::TopLevel, Some(Datum::Str(text))) => text.eq_ignore_ascii_case("true"),
            (Site::TopLevel, value) => matches!(value, Some(Datum::Bool(true) | Datum::Int(1))),
            _ => *is_true,
        };
        // A solver of the file's own may read a flag that the rules never do.
        is_on
            && match site {
                Site::Main | Site::Function(_) if !is_exact => !usage.is_read(name),
                _ => !usage.is_read_from(&module::HOOKS, name),
            }
    }

    fn fault(&self, Binding { name, site, .. }: &Binding) -> VmError {
        let Hook { name: hook, effect, .. } = self;
        let error = match site {
            Site::TopLevel => fault!("`{name}` has no effect, as the name is `{hook}`"),
            Site::Main => fault!("`{name}` has no effect under `if __name__`, which is never run"),
            Site::Function(function) => fault!("`{name}` has no effect inside `{function}`"),
            Site::Annotation => fault!("`{name}` has no effect, as `:` assigns nothing"),
        };
        let line =
            if self.is_flag() { format!("{hook} = True") } else { format!("def {hook}(...)") };
        error.help(format!(
            "if {effect}, write `{line}` at the top level; if not, remove `{name}` or rename it"
        ))
    }
}

pub(crate) fn check(module: &Module) -> Run<()> {
    let bindings = &module.program.usage.bindings;
    for hook in HOOKS.iter().filter(|hook| !hook.is_set(module)) {
        if let Some(binding) = bindings.iter().find(|binding| hook.is_meant_by(binding, module)) {
            return Err(hook.fault(binding).at(&module.program, binding.span));
        }
    }
    Ok(())
}
