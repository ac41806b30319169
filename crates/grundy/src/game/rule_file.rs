//! A game from a rule file.

use std::collections::BTreeMap;
use std::sync::Arc;

use grundy_core::{Budget, Rules};
use grundy_rules::snapshot::Datum;
use grundy_rules::tree::Annotation;
use grundy_rules::{Accelerator, Channel, Interpreted, Module, Parameter, TopLevel};

use super::Source;
use crate::types::Definition;
use crate::types::signature::{Argument, Hint, Signature};
use crate::{Error, Result};

#[derive(Clone)]
pub(crate) struct RuleFile {
    module: Arc<Module>,
    signature: Signature,
    file: String,
    text: String,
    settings: Vec<(String, String)>,
    raw: bool,
    python: Option<Python>,
}

/// Opens a way to the Python that runs what is outside the subset. Each module needs its own.
pub(super) type Python = Arc<dyn Fn() -> Arc<dyn Channel> + Send + Sync>;

impl RuleFile {
    pub(super) fn load(
        file: &str,
        text: &str,
        settings: Vec<(String, String)>,
        raw: bool,
        python: Option<Python>,
        plain: bool,
        budget: &Budget,
    ) -> Result<Self> {
        let module = match &python {
            Some(open) => {
                Module::load_with(open(), file, text, &settings, budget, accelerator(plain))
            }
            None => Module::load(file, text, &settings, budget, accelerator(plain)),
        };
        let module = Arc::new(module.map_err(|error| Error::from_rules(error).located(budget))?);
        let signature = signature(&module, raw);
        Ok(RuleFile {
            module,
            signature,
            file: file.into(),
            text: text.into(),
            settings,
            raw,
            python,
        })
    }

    /// The same rules, with no `start`, `valid` or defaults.
    pub(super) fn raw(&self) -> Self {
        RuleFile { signature: signature(&self.module, true), raw: true, ..self.clone() }
    }

    /// The same text with further constants replaced.
    pub(super) fn with(
        &self,
        mut settings: Vec<(String, String)>,
        plain: bool,
        budget: &Budget,
    ) -> Result<Self> {
        // The last value of a name counts.
        settings.splice(..0, self.settings.iter().cloned());
        RuleFile::load(
            &self.file,
            &self.text,
            settings,
            self.raw,
            self.python.clone(),
            plain,
            budget,
        )
    }

    /// The raw game of this text with more after it.
    pub(super) fn extended(&self, more: &str, budget: &Budget) -> Result<Self> {
        let text = self.text.clone() + more;
        RuleFile::load(&self.file, &text, self.settings.clone(), true, None, false, budget)
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn module(&self) -> &Arc<Module> {
        &self.module
    }

    /// The module, if proofs may rest on its text and values, or else why not.
    pub(super) fn readable(&self) -> std::result::Result<&Arc<Module>, &'static str> {
        self.module.obstacle().map_or(Ok(&self.module), Err)
    }

    pub(super) fn is_raw(&self) -> bool {
        self.raw
    }

    pub(super) fn int_constants(&self) -> Vec<(String, i64)> {
        let value = |name: String| match self.module.global(&name)? {
            Datum::Int(value) => Some((name, *value)),
            _ => None,
        };
        self.constants().into_iter().filter_map(value).collect()
    }

    pub(super) fn set_names(&self) -> Vec<String> {
        self.settings.iter().map(|(name, _)| name.clone()).collect()
    }
}

/// What runs a rule file's top level when the interpreter is slow at it.
fn accelerator(plain: bool) -> Option<&'static Accelerator> {
    match plain {
        #[cfg(feature = "jit")]
        false => Some(&grundy_jit::run_top_level),
        _ => None,
    }
}

fn signature(module: &Module, raw: bool) -> Signature {
    let argument = |parameter: &Parameter| Argument {
        name: parameter.name.to_string(),
        hint: match parameter.annotation {
            Annotation::Str => Hint::Text,
            Annotation::Strs => Hint::Texts,
            Annotation::Other => Hint::Any,
        },
    };
    let typed = module.typed_signature(raw);
    Signature {
        required: typed.parameters.iter().map(argument).collect(),
        rest: typed.variadic.as_ref().map(argument),
    }
}

impl Source for RuleFile {
    fn to_raw(&self) -> Option<Arc<dyn Source>> {
        Some(Arc::new(self.raw()))
    }

    fn rule_file(&self) -> Option<&RuleFile> {
        Some(self)
    }

    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn definition(&self) -> Option<Definition> {
        // Python may have read other files, so this one's text does not define the game.
        if matches!(self.module.top_level(), TopLevel::Borrowed | TopLevel::Live) {
            return None;
        }
        // The last value of a name counts.
        let settings: BTreeMap<_, _> = self.settings.iter().cloned().collect();
        let constants: Vec<_> =
            settings.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let rules = format!("python\n{}", self.text);
        let essence = grundy_rules::without_comments;
        Some(Definition { rules, essence, constants: constants.join("; "), raw: self.raw })
    }

    fn instantiate(&self, plain: bool, budget: &Budget) -> Result<Box<dyn Rules>> {
        let interpreted = Interpreted::new(Arc::clone(&self.module), self.raw, budget.clone());
        Ok(match plain {
            #[cfg(feature = "jit")]
            false if self.module.top_level() != TopLevel::Live => {
                Box::new(grundy_jit::Compiled::new(interpreted))
            }
            _ => Box::new(interpreted),
        })
    }

    fn is_misere(&self) -> bool {
        self.module.is_misere()
    }

    fn is_loopy(&self) -> bool {
        self.module.is_loopy()
    }

    fn description(&self) -> Option<&str> {
        self.module.description()
    }

    fn constants(&self) -> Vec<String> {
        // The text has been parsed once already, so this cannot fail.
        grundy_rules::settable_names(&self.file, &self.text).unwrap_or_default()
    }

    fn with_constants(
        &self,
        settings: Vec<(String, String)>,
        plain: bool,
        budget: &Budget,
    ) -> Option<Result<Arc<dyn Source>>> {
        Some(self.with(settings, plain, budget).map(|file| Arc::new(file) as _))
    }

    fn validity(&self) -> &'static str {
        "the rule file's `valid` returns false for it"
    }
}
