//! From a file, a text, a word or a Rust type to a [`Game`].

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use grundy_core::Budget;

use super::constants::Sample;
use super::graph::GraphFile;
use super::heaps::HeapGame;
use super::listed::{Listed, Withheld, read_edges};
use super::rule_file::{Python, RuleFile};
use super::{Game, Source, no_constant};
use crate::game::catalogue::nearest;
use crate::game::native::Native;
use crate::input::rules;
use crate::input::shaped::Shape;
use crate::input::words::python_literal;
use crate::{CatalogueEntry, Error, Options, Position, Result, Rules};

/// A game that is yet to be read, and how to play it.
///
/// ```
/// use grundy::{Game, Options, Outcome};
///
/// let rules = "TAKES = (1, 2)\ndef moves(n): return [n - k for k in TAKES if k <= n]";
/// let game = Game::source(rules).set("TAKES", (1, 2, 3)).misere(true).build()?;
/// assert_eq!(game.solve(5, &Options::new())?.outcome(), Outcome::SecondWins);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct GameBuilder {
    name: String,
    origin: Origin,
    /// Names and the words of their values.
    settings: Vec<(String, String)>,
    ignore_unknown: bool,
    misere: bool,
    raw: bool,
    python: Option<Python>,
}

#[derive(Clone)]
enum Origin {
    File(PathBuf),
    Text(Arc<str>),
    Word(String),
    Ready(Arc<dyn Source>),
}

impl Game {
    /// A rule file in plain Python.
    pub fn file(path: impl AsRef<Path>) -> GameBuilder {
        let path = path.as_ref();
        GameBuilder::new(&path.to_string_lossy(), Origin::File(path.into()))
    }

    /// The text of a rule file.
    pub fn source(text: impl AsRef<str>) -> GameBuilder {
        GameBuilder::new("<source>", Origin::Text(text.as_ref().into()))
    }

    /// A word as the command line takes it: a rule file (it ends in `.py` or holds a `/`), a name in
    /// the catalogue (`wythoff`), an octal or hexadecimal code (`0.77`), a subtraction set
    /// (`sub:1,3,4`) or a graph (`graph:edges.txt`).
    pub fn named(word: impl AsRef<str>) -> GameBuilder {
        GameBuilder::new(word.as_ref(), Origin::Word(word.as_ref().into()))
    }

    /// A game written as a Rust type.
    pub fn rules<R: Rules>(rules: R) -> GameBuilder {
        GameBuilder::new(std::any::type_name::<R>(), Origin::Ready(Arc::new(Native::new(rules))))
    }
}

impl GameBuilder {
    fn new(name: &str, origin: Origin) -> Self {
        let (name, settings) = (name.into(), Vec::new());
        GameBuilder {
            name,
            origin,
            settings,
            ignore_unknown: false,
            misere: false,
            raw: false,
            python: None,
        }
    }

    /// What errors call the game, in place of its file or word.
    pub fn name(self, name: impl Into<String>) -> Self {
        GameBuilder { name: name.into(), ..self }
    }

    /// Replaces the top-level assignment of a rule file's constant. The last value given counts.
    pub fn set(self, name: &str, value: impl Into<Position>) -> Self {
        self.set_literal(name, &value.into().to_string())
    }

    /// As [`GameBuilder::set`], with any Python literal. Integers may be spelled `10^6` or `1e6`.
    /// `@FILE` **reads that file**, as a value of the shape that the constant has now.
    pub fn set_literal(mut self, name: &str, literal: &str) -> Self {
        self.settings.retain(|(earlier, _)| earlier != name);
        self.settings.push((name.into(), literal.into()));
        self
    }

    /// Passes over settings of constants that the game lacks, as is wanted where the games of a sum
    /// share their settings. By default such a setting is an error.
    pub fn ignore_unknown_settings(self, ignore_unknown: bool) -> Self {
        GameBuilder { ignore_unknown, ..self }
    }

    /// The player with no move wins. A rule file with `MISERE = True` is misère regardless.
    pub fn misere(self, misere: bool) -> Self {
        GameBuilder { misere, ..self }
    }

    /// Bypasses a rule file's `start`, `valid` and defaults: a position is all of `moves`' arguments.
    pub fn raw(self, raw: bool) -> Self {
        GameBuilder { raw, ..self }
    }

    /// Has this program, such as `python3`, run whatever in a rule file is outside the subset. The file
    /// then **has all the rights of a script**.
    #[cfg(feature = "process")]
    pub fn python(self, program: impl AsRef<std::ffi::OsStr>) -> Self {
        let program = program.as_ref().to_owned();
        let open = move || Arc::new(super::python::Python::new(program.clone())) as _;
        GameBuilder { python: Some(Arc::new(open)), ..self }
    }

    /// For the Python package, whose own interpreter runs [`GameBuilder::PYTHON_SERVER`].
    #[doc(hidden)]
    pub fn python_in_process(
        self,
        answer: impl Fn(&str) -> String + Send + Sync + 'static,
    ) -> Self {
        let channel = Arc::new(answer);
        GameBuilder { python: Some(Arc::new(move || channel.clone() as _)), ..self }
    }

    #[doc(hidden)]
    pub const PYTHON_SERVER: &str = grundy_rules::SERVER;

    /// Whether a word is a rule file's path. Windows and macOS ignore the case of an ending.
    #[doc(hidden)]
    pub fn is_path(word: &str) -> bool {
        word.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("py"))
            || word.contains(std::path::is_separator)
    }

    pub(crate) fn load(self, options: &Options, budget: &Budget) -> Result<Game> {
        let rule_file =
            |text: &str| -> Result<Arc<dyn Source>> {
                Ok(Arc::new(self.with_files(text, options, budget, |_, sample, path| {
                    sample.read(path, budget)
                })?))
            };
        let read = |path: &Path| {
            let text = rules::read(path, budget);
            text.map_err(|error| near_miss(path).into_iter().fold(error, Error::help))
        };
        let source = match &self.origin {
            Origin::File(path) => rule_file(&read(path)?)?,
            Origin::Text(text) => rule_file(text)?,
            Origin::Ready(source) => self.without_constants(Arc::clone(source))?,
            Origin::Word(word) => {
                if let Some(path) = word.strip_prefix("graph:") {
                    self.without_constants(Arc::new(GraphFile::load(path, budget)?))?
                } else if Self::is_path(word) {
                    rule_file(&read(word.as_ref())?)?
                } else if let Some(entry) = CatalogueEntry::all().find(|entry| entry.name() == word)
                {
                    Arc::new(self.listed(entry, options, budget)?)
                } else {
                    let game = HeapGame::read(word, budget).ok_or_else(|| unknown(word))??;
                    self.without_constants(Arc::new(game))?
                }
            }
        };
        Ok(Game { name: self.name.into(), source, misere: self.misere })
    }

    fn listed(
        &self,
        CatalogueEntry(entry): CatalogueEntry,
        options: &Options,
        budget: &Budget,
    ) -> Result<Listed> {
        if let Some(why) = entry.no_misere.filter(|_| self.misere) {
            return Err(Error::input(format!("{} cannot be played misère: {why}", entry.name))
                .help("write a rule file whose position is the whole board"));
        }
        let mut withheld = Withheld::new();
        let file = self.with_files(entry.rule_file, options, budget, |name, sample, path| {
            match sample.shape() {
                Shape::Rows { length: Some(2), .. } => {
                    read_edges(name, path, &mut withheld, budget)
                }
                _ => sample.read(path, budget),
            }
        })?;
        Listed::new(entry, file, withheld)
    }

    /// Loads the rules. Where a setting is `@FILE`, `read` gives its literal, from the value that
    /// the constant has without it.
    fn with_files(
        &self,
        text: &str,
        options: &Options,
        budget: &Budget,
        mut read: impl FnMut(&str, Sample, &Path) -> Result<String>,
    ) -> Result<RuleFile> {
        let (files, settings): (Vec<_>, _) =
            self.settings.iter().cloned().partition(|(_, word)| word.starts_with('@'));
        let present = GameBuilder { settings, ..self.clone() }.rule_file(text, options, budget)?;
        if files.is_empty() {
            return Ok(present);
        }
        let (known, mut literals) = (present.constants(), Vec::new());
        for (name, word) in
            files.into_iter().filter(|(name, _)| !self.ignore_unknown || known.contains(name))
        {
            if !known.contains(&name) {
                return present.with(vec![(name, "()".into())], options.plain, budget);
            }
            let literal =
                read(&name, Sample::of_constant(present.module(), &name), word[1..].as_ref())?;
            literals.push((name, literal));
        }
        present.with(literals, options.plain, budget)
    }

    fn rule_file(&self, text: &str, options: &Options, budget: &Budget) -> Result<RuleFile> {
        let mut settings = Vec::new();
        for (name, word) in &self.settings {
            let literal = python_literal(word);
            let literal =
                literal.map_err(|error| error.note(format!("in the value of `{name}`")))?;
            settings.push((name.clone(), literal));
        }
        if self.ignore_unknown && !settings.is_empty() {
            let known =
                grundy_rules::settable_names(&self.name, text).map_err(Error::from_rules)?;
            settings.retain(|(name, _)| known.contains(name));
        }
        RuleFile::load(
            &self.name,
            text,
            settings,
            self.raw,
            self.python.clone(),
            options.plain,
            budget,
        )
    }

    fn without_constants(&self, source: Arc<dyn Source>) -> Result<Arc<dyn Source>> {
        match self.settings.first() {
            Some((name, _)) if !self.ignore_unknown => Err(no_constant(&self.name, name)),
            _ => Ok(source),
        }
    }
}

/// Help for a rule file that does not exist: a file beside it, or a game of the catalogue.
fn near_miss(path: &Path) -> Option<String> {
    let name = path.file_name().filter(|_| !path.exists())?.to_str()?;
    let beside = path.with_file_name(".").read_dir().into_iter().flatten().flatten();
    let files: Vec<_> = beside.filter_map(|file| file.file_name().into_string().ok()).collect();
    let files = files.iter().map(String::as_str);
    // Notepad may add an ending, which Windows then hides.
    let longer = files.clone().find(|file| file.strip_suffix(".txt") == Some(name));
    match longer.or_else(|| nearest(name, files.filter(|file| GameBuilder::is_path(file)))) {
        Some(file) => {
            let path = path.with_file_name(file).display().to_string();
            let folder = if GameBuilder::is_path(&path) { "" } else { "./" };
            Some(format!("did you mean `{folder}{path}`?"))
        }
        None => CatalogueEntry::suggest(name.trim_end_matches(".py")),
    }
}

fn unknown(word: &str) -> Error {
    let error = Error::input(format!("there is no game called `{word}`"));
    match [format!("{word}.py"), format!("./{word}")].iter().find(|path| Path::new(path).is_file())
    {
        Some(path) => error.help(format!("for the rule file, write `{path}`")),
        None => error.help(CatalogueEntry::suggest(word).unwrap_or_else(|| {
            "a game is a rule file (`nim.py`), a name from `grundy games`, a code (`0.77`), \
             `sub:1,3,4` or `graph:edges.txt`"
                .into()
        })),
    }
}

impl fmt::Debug for GameBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GameBuilder").field("name", &self.name).finish_non_exhaustive()
    }
}
