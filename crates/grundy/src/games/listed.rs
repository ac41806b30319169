//! A game of the catalogue: its rule file, with an expert beside it.

use std::path::Path;
use std::sync::Arc;

use grundy_core::{Budget, Position as Inner, Rules};
use grundy_games::{Constants, Counts, Entry, Expert, FileForm};
use grundy_rules::snapshot::{Datum, Object, Snapshot};

use super::Source;
use super::rule_file::RuleFile;
use crate::checkpoint::Definition;
use crate::input::records;
use crate::signature::{Hint, Signature};
use crate::words::read_sum;
use crate::{Error, ErrorKind, Options, Position, Result};

pub(crate) struct Listed {
    pub(crate) entry: &'static Entry,
    file: RuleFile,
    constants: Constants,
    /// Whether the expert reads what a user types, rather than the rule file.
    has_forms: bool,
}

impl Listed {
    pub(super) fn new(entry: &'static Entry, file: RuleFile) -> Result<Self> {
        let value = |name: String| {
            let value = position(file.module().global(&name)?, file.module().snapshot())?;
            Some((name, value))
        };
        let values = file.constants().into_iter().filter_map(value).collect();
        let constants = Constants { values, set: file.set_names() };
        let mut listed = Listed { entry, file, constants, has_forms: false };
        listed.has_forms = listed.expert()?.is_some() && !listed.file.is_raw();
        Ok(listed)
    }

    /// `None` if the law says nothing of these constants.
    pub(crate) fn expert(&self) -> Result<Option<Expert>> {
        (self.entry.open)(&self.constants).map_err(|error| Error::inner(error, ErrorKind::Input))
    }

    pub(crate) fn has_forms(&self) -> bool {
        self.has_forms
    }

    /// The file that a word names: `@FILE`, or a path, which no position looks like.
    fn path<'a>(&self, word: &'a str) -> Option<&'a Path> {
        let is_path = word.contains(['/', '.']) && word.contains(char::is_lowercase);
        let bare =
            (is_path && self.entry.file.is_some() && Path::new(word).exists()).then_some(word);
        word.strip_prefix('@').or(bare).map(Path::new)
    }
}

/// The Python literal for `--set NAME=@FILE`, where the file holds one edge a line.
pub(super) fn edges_literal(path: &str, options: &Options) -> Result<String> {
    let form = FileForm::Records(&["from", "to"], Counts::Graph);
    Ok(records::read(path.as_ref(), form, &options.budget(options.time))?.to_string())
}

/// A constant as a position, in which lists are tuples. The literal's nesting bounds the recursion.
pub(super) fn position(datum: &Datum, snapshot: &Snapshot) -> Option<Inner> {
    let all = |items: &[Datum]| -> Option<Vec<Inner>> {
        items.iter().map(|item| position(item, snapshot)).collect()
    };
    Some(match datum {
        Datum::Bool(value) => Inner::Int((*value).into()),
        Datum::Int(value) => Inner::Int(*value),
        Datum::Big(value) => Inner::Big(Arc::clone(value)),
        Datum::Str(text) => Inner::Str(Arc::clone(text)),
        Datum::Object(index) => match &snapshot.objects[*index] {
            Object::Tuple(items) | Object::List(items) => Inner::tuple(all(items)?),
            Object::Set(items) | Object::FrozenSet(items) => Inner::set(all(items)?),
            _ => return None,
        },
        _ => return None,
    })
}

impl Source for Listed {
    fn signature(&self) -> &Signature {
        self.file.signature()
    }

    fn instantiate(&self, plain: bool, budget: &Budget) -> Result<Box<dyn Rules>> {
        self.file.instantiate(plain, budget)
    }

    fn definition(&self) -> Option<Definition> {
        self.file.definition()
    }

    fn to_raw(&self) -> Option<Arc<dyn Source>> {
        let (file, constants) = (self.file.raw(), self.constants.clone());
        Some(Arc::new(Listed { entry: self.entry, file, constants, has_forms: false }))
    }

    fn rule_file(&self) -> Option<&RuleFile> {
        Some(&self.file)
    }

    fn listed(&self) -> Option<&Listed> {
        Some(self)
    }

    fn is_misere(&self) -> bool {
        self.file.is_misere()
    }

    fn description(&self) -> Option<&str> {
        self.file.description()
    }

    fn constants(&self) -> Vec<String> {
        self.file.constants()
    }

    fn with_constants(
        &self,
        settings: Vec<(String, String)>,
        plain: bool,
        budget: &Budget,
    ) -> Option<Result<Arc<dyn Source>>> {
        let listed =
            self.file.with(settings, plain, budget).and_then(|f| Listed::new(self.entry, f));
        Some(listed.map(|listed| Arc::new(listed) as _))
    }

    fn read_sum(&self, word: &str, budget: &Budget) -> Result<Vec<Position>> {
        match (self.path(word), self.entry.file) {
            (Some(path), Some(form)) => Ok(vec![records::read(path, form, budget)?]),
            (Some(_), None) => Err(Error::input(format!("{} has no file form", self.entry.name))
                .help("for one position a line, write `- < FILE`")),
            (None, _) if self.has_forms => {
                read_sum(word, &Signature::single("position", Hint::Any))
            }
            (None, _) => read_sum(word, self.signature()),
        }
    }

    fn validity(&self) -> &'static str {
        self.file.validity()
    }
}
