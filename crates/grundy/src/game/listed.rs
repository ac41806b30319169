//! A game of the catalogue: its rule file, with an expert beside it.

use std::ops::ControlFlow;
use std::path::{Path, is_separator};
use std::sync::Arc;

use grundy_core::{Budget, Limit, Position as Inner, Rules};
use grundy_games::{Constants, Counts, Entry, Expert, FileForm};
use grundy_rules::snapshot::{Datum, Object, Snapshot};

use super::Source;
use super::rule_file::RuleFile;
use crate::input::records;
use crate::input::words::read_sum;
use crate::types::Definition;
use crate::types::signature::{Hint, Signature};
use crate::{Error, ErrorKind, Position, Result};

pub(crate) struct Listed {
    pub(crate) entry: &'static Entry,
    file: RuleFile,
    constants: Constants,
    /// Whether the expert reads what a user types, rather than the rule file.
    has_forms: bool,
    withheld: Withheld,
}

/// Graphs too large to write into the rule file. Only the expert knows them, so the rule file is
/// then not the game.
pub(super) type Withheld = Vec<(String, Inner)>;

/// What the rule file's parser takes for each edge of a literal.
const LITERAL_EDGE_BYTES: usize = 1 << 10;
/// What an expert takes for each edge or other record, and for each number.
const EXPERT_RECORD_BYTES: usize = 160;
const EXPERT_NUMBER_BYTES: usize = 32;

impl Listed {
    pub(super) fn new(
        entry: &'static Entry,
        file: RuleFile,
        mut withheld: Withheld,
    ) -> Result<Self> {
        withheld.retain(|(name, _)| file.constants().contains(name));
        let value = |name: String| {
            let value = position(file.module().global(&name)?, file.module().snapshot())?;
            Some((name, value))
        };
        // Of two values with one name, the first counts.
        let values = withheld
            .iter()
            .cloned()
            .chain(file.constants().into_iter().filter_map(value))
            .collect();
        let constants = Constants { values, set: file.set_names() };
        let mut listed = Listed { entry, file, constants, has_forms: false, withheld };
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

    /// The rule file, if it is the whole game.
    fn whole_file(&self) -> Option<&RuleFile> {
        self.withheld.is_empty().then_some(&self.file)
    }

    /// The file that a word names: `@FILE`, or a path, which no position looks like.
    fn path<'a>(&self, word: &'a str) -> Option<&'a Path> {
        let is_path =
            word.contains(|c| c == '.' || is_separator(c)) && word.contains(char::is_lowercase);
        let bare =
            (is_path && self.entry.file.is_some() && Path::new(word).exists()).then_some(word);
        word.strip_prefix('@').or(bare).map(Path::new)
    }
}

/// The literal of a file with one edge a line, unless it is withheld.
pub(super) fn read_edges(
    name: &str,
    path: &Path,
    withheld: &mut Withheld,
    budget: &Budget,
) -> Result<String> {
    let form = FileForm::Records(&["from", "to"], Counts::Graph);
    let edges = records::read(path, form, budget)?;
    let count = edges.items().len();
    budget.afford(count.saturating_mul(EXPERT_RECORD_BYTES)).map_err(Error::from_rules)?;
    let literal =
        budget.afford(count.saturating_mul(LITERAL_EDGE_BYTES)).ok().map(|()| edges.to_string());
    let literal = literal.filter(|literal| literal.len() <= grundy_rules::MAX_FILE_BYTES);
    Ok(literal.unwrap_or_else(|| {
        withheld.push((name.into(), edges.0));
        "()".into()
    }))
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

/// Stands for a rule file that lacks this constant. A solver holds rules even where a law answers.
struct OutOfReach(String);

impl Rules for OutOfReach {
    fn options(
        &mut self,
        _: &Inner,
        _: &mut dyn FnMut(&[Inner]) -> ControlFlow<()>,
    ) -> grundy_core::Result<()> {
        let cause = format!("this needs the rule file, and `{}` has too many edges for it", self.0);
        Err(Limit::Reach(format!("{cause}; `graph:FILE` can play them")).into())
    }
}

impl Source for Listed {
    fn signature(&self) -> &Signature {
        self.file.signature()
    }

    fn instantiate(&self, plain: bool, budget: &Budget) -> Result<Box<dyn Rules>> {
        match self.withheld.first() {
            None => self.file.instantiate(plain, budget),
            Some((name, _)) => Ok(Box::new(OutOfReach(name.clone()))),
        }
    }

    fn definition(&self) -> Option<Definition> {
        self.whole_file()?.definition()
    }

    fn to_raw(&self) -> Option<Arc<dyn Source>> {
        let (file, constants) = (self.file.raw(), self.constants.clone());
        let withheld = self.withheld.clone();
        Some(Arc::new(Listed { entry: self.entry, file, constants, has_forms: false, withheld }))
    }

    fn rule_file(&self) -> Option<&RuleFile> {
        self.whole_file()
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
        let mut withheld = self.withheld.clone();
        withheld.retain(|(name, _)| settings.iter().all(|(set, _)| set != name));
        let listed = self
            .file
            .with(settings, plain, budget)
            .and_then(|f| Listed::new(self.entry, f, withheld));
        Some(listed.map(|listed| Arc::new(listed) as _))
    }

    fn read_sum(&self, word: &str, budget: &Budget) -> Result<Vec<Position>> {
        match (self.path(word), self.entry.file) {
            (Some(path), Some(form)) => {
                let position = records::read(path, form, budget)?;
                let each = if matches!(form, FileForm::Records(..)) {
                    EXPERT_RECORD_BYTES
                } else {
                    EXPERT_NUMBER_BYTES
                };
                budget.afford(position.items().len() * each).map_err(Error::from_rules)?;
                Ok(vec![position])
            }
            _ if self.has_forms => read_sum(word, &Signature::single("position", Hint::Any)),
            _ => read_sum(word, self.signature()),
        }
    }

    fn validity(&self) -> &'static str {
        self.file.validity()
    }
}
