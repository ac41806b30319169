//! A game that is ready to be solved, whatever it was made from.
//!
//! A rule file, a code, a graph, a catalogue name and a Rust type are each one `Source`, from which
//! rules are made for each thread. A game never changes, and knows no method of solving. Making
//! one costs a run of the rule file's top level.

mod builder;
pub(crate) mod catalogue;
mod constants;
mod graph;
mod heaps;
mod listed;
pub(crate) mod native;
#[cfg(feature = "process")]
mod python;
mod rule_file;
mod trial;

use std::fmt;
use std::sync::Arc;

use grundy_core::Budget;
use grundy_model::far::FarRules;
use grundy_model::model::Model;
use grundy_model::{Packing, arrays};
use grundy_rules::{Interpreted, TopLevel};
use grundy_symbolic::{BoardReading, Entries, Far};
use num_bigint::BigInt;

pub use self::builder::GameBuilder;
pub use self::catalogue::{CatalogueEntry, Problem};
use self::listed::Listed;
pub use self::native::{Moves, Rules, TypedPosition};
use self::rule_file::RuleFile;
pub(crate) use self::trial::{Reception, Trial};
use crate::input::shaped;
use crate::input::words::{marked_file, read_argument, read_range, read_sum};
use crate::types::Definition;
use crate::types::law::Subject;
use crate::types::range::Values;
use crate::types::signature::Signature;
use crate::{Error, Options, Position, Range, Result};

/// The rules of an impartial game. Clones are cheap, and threads may share one.
///
/// Start with [`Game::file`], [`Game::source`], [`Game::named`] or [`Game::rules`].
#[derive(Clone)]
pub struct Game {
    name: Arc<str>,
    source: Arc<dyn Source>,
    /// Asked for by the caller, whatever the source says.
    misere: bool,
}

/// What a game was made from. A new kind of game is one implementation.
pub(crate) trait Source: Send + Sync {
    fn signature(&self) -> &Signature;

    /// Rules for one thread.
    fn instantiate(&self, plain: bool, budget: &Budget) -> Result<Box<dyn grundy_core::Rules>>;

    /// `None` if the game has no text, and so no checkpoint.
    fn definition(&self) -> Option<Definition> {
        None
    }

    /// The same source with no `start`, `valid` or defaults, if it could have them.
    fn to_raw(&self) -> Option<Arc<dyn Source>> {
        None
    }

    /// Only a catalogue name has one: a rule file is never recognised.
    fn listed(&self) -> Option<&Listed> {
        None
    }

    fn is_misere(&self) -> bool {
        false
    }

    fn is_loopy(&self) -> bool {
        false
    }

    /// Whether it is known to have finitely many positions.
    fn is_finite(&self) -> bool {
        false
    }

    fn description(&self) -> Option<&str> {
        None
    }

    fn constants(&self) -> Vec<String> {
        Vec::new()
    }

    /// The same source with further constants replaced by Python literals, if it has constants.
    fn with_constants(
        &self,
        _settings: Vec<(String, String)>,
        _plain: bool,
        _budget: &Budget,
    ) -> Option<Result<Arc<dyn Source>>> {
        None
    }

    /// Whether a position is called exactly this, whatever else the word may look like.
    fn has_name(&self, _word: &str) -> bool {
        false
    }

    fn read_sum(&self, word: &str, _budget: &Budget) -> Result<Vec<Position>> {
        read_sum(word, self.signature())
    }

    fn read_range(&self, word: &str, argument: usize) -> Result<Range> {
        read_range(word, self.signature().hint(argument))
    }

    /// The rule file that it was made from.
    fn rule_file(&self) -> Option<&RuleFile> {
        None
    }

    /// Its moves as expressions, or else why it has none.
    fn model(&self, length: Option<usize>, budget: &Budget) -> std::result::Result<Model, String> {
        let file = self
            .rule_file()
            .ok_or("only rule files, codes and subtraction sets are read by a prover")?;
        grundy_symbolic::model(file.readable()?, file.is_raw(), length, budget)
            .map_err(|obstacle| obstacle.to_string())
    }

    /// Why a position may have been refused.
    fn validity(&self) -> &'static str;
}

impl Game {
    /// The file or word that the game was made from.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A rule file's docstring.
    pub fn description(&self) -> Option<&str> {
        self.source.description()
    }

    /// The text of the rule file, as it was when it was read, if the game has one.
    pub fn rule_file(&self) -> Option<&str> {
        self.source.rule_file().map(RuleFile::text)
    }

    /// [`Game::rule_file`] without its comments and blank lines.
    #[doc(hidden)]
    pub fn rule_code(&self) -> Option<String> {
        self.rule_file().map(grundy_rules::without_comments)
    }

    /// Whether the player with no move wins.
    pub fn is_misere(&self) -> bool {
        self.misere || self.source.is_misere()
    }

    /// Whether play may repeat a position, and endless play is a draw.
    pub fn is_loopy(&self) -> bool {
        self.source.is_loopy()
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.source.is_finite()
    }

    /// The names that [`GameBuilder::set`] accepts.
    pub fn constants(&self) -> Vec<String> {
        self.source.constants()
    }

    /// The names of what is typed for one position, such as `a` and `b`, or `*heaps` for any number.
    pub fn arguments(&self) -> Vec<String> {
        self.signature().names()
    }

    /// Reads a word as the command line does: one position, or the parts of a sum such as `[3,5]`.
    ///
    /// An argument that is annotated `str` is a string whatever it looks like, and a graph's vertex
    /// goes by its name. A word may take 16 MiB, nest 200 deep, and hold integers of 100,000 digits.
    /// `@FILE` **reads that file**, of up to 64 MiB, and so does a path for a catalogue game.
    /// [`Solver::parse_sum`] does so within limits.
    ///
    /// ```
    /// use grundy::{Game, Position};
    ///
    /// let game = Game::source("def moves(n, row: str): pass").build()?;
    /// assert_eq!(game.parse_sum("10^3,110")?, [Position::from((1000, "110"))]);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The word is no position, or has the wrong number of arguments.
    pub fn parse_sum(&self, word: &str) -> Result<Vec<Position>> {
        self.read_sum(word, &Budget::unlimited())
    }

    pub(crate) fn read_sum(&self, word: &str, budget: &Budget) -> Result<Vec<Position>> {
        let has_own_files = self.listed().is_some_and(|listed| listed.entry.file.is_some());
        let file = |word| marked_file(word).filter(|_| !self.source.has_name(word));
        let signature = self.signature();
        if signature.is_spread()
            && word.contains(',')
            && word.split(',').any(|word| file(word).is_some())
        {
            let argument = |(index, word)| match file(word) {
                Some(path) => shaped::read(path, signature.hint(index).into(), budget),
                None => read_argument(word, signature.hint(index)),
            };
            let arguments: Result<Vec<_>> = word.split(',').enumerate().map(argument).collect();
            return Ok(vec![self.fit(Position::tuple(arguments?))?]);
        }
        match file(word).filter(|_| !has_own_files) {
            Some(path) => shaped::read_sum(path, &mut Trial::new(self, budget), budget),
            None => self.read_word(word, budget),
        }
    }

    fn read_word(&self, word: &str, budget: &Budget) -> Result<Vec<Position>> {
        let fit = |part| self.fit(part).map_err(|e| e.in_word(word, 0..word.len()));
        self.source.read_sum(word, budget)?.into_iter().map(fit).collect()
    }

    /// A catalogue game may take more forms than its rule file does.
    fn fit(&self, position: Position) -> Result<Position> {
        if self.listed().is_some_and(Listed::has_forms) {
            Ok(position)
        } else {
            self.signature().fit(position)
        }
    }

    /// Reads one range for each argument, as the command line does. `@FILE` **reads that file**.
    ///
    /// # Errors
    ///
    /// A word is no [`Range`].
    pub fn parse_ranges(&self, words: &[impl AsRef<str>]) -> Result<Vec<Range>> {
        let read = |(index, word): (usize, &str)| match marked_file(word) {
            Some(path) if !self.source.has_name(word) => {
                let value =
                    shaped::read(path, self.signature().hint(index).into(), &Budget::unlimited())?;
                Ok(Range::new(word, Values::one(value)))
            }
            _ => self.source.read_range(word, index),
        };
        words.iter().map(AsRef::as_ref).enumerate().map(read).collect()
    }

    /// Whether Python itself runs its moves.
    pub(crate) fn is_live(&self) -> bool {
        self.source.rule_file().is_some_and(|file| file.module().top_level() == TopLevel::Live)
    }

    /// That of the `start` through which its positions enter, if there is one.
    pub(crate) fn start_signature(&self) -> Option<&grundy_rules::Signature> {
        self.source.rule_file().filter(|file| !file.is_raw())?.module().start_signature()
    }

    pub(crate) fn is_always_valid(&self) -> bool {
        self.source.rule_file().is_some_and(|file| file.is_raw() || !file.module().has_valid())
    }

    /// A constant's value, if a position could hold it. Lists are tuples.
    pub(crate) fn constant(&self, name: &str) -> Option<Position> {
        let module = self.source.rule_file()?.module();
        listed::position(module.global(name)?, module.snapshot()).map(Position)
    }

    pub(crate) fn signature(&self) -> &Signature {
        self.source.signature()
    }

    /// The same game, whose typed positions are those of `moves`.
    pub(crate) fn raw(&self) -> Game {
        let file = self.source.rule_file().map(|file| Arc::new(file.raw()) as _);
        Game { source: file.unwrap_or_else(|| Arc::clone(&self.source)), ..self.clone() }
    }

    /// `length` is that of the tuple of ints that a lone argument holds, if it holds one.
    pub(crate) fn model(
        &self,
        length: Option<usize>,
        budget: &Budget,
    ) -> std::result::Result<Model, String> {
        self.source.model(length, budget)
    }

    /// As [`Game::model`], where a move may also leave any number of different parts.
    pub(crate) fn model_with_runs(
        &self,
        length: Option<usize>,
        budget: &Budget,
    ) -> std::result::Result<Model, String> {
        let Some(file) = self.source.rule_file() else { return self.model(length, budget) };
        grundy_symbolic::model_with_runs(file.readable()?, file.is_raw(), length, budget)
            .map_err(|obstacle| obstacle.to_string())
    }

    /// What proves that some of its arguments may be in any order, if it is a rule file.
    pub(crate) fn symmetry_prover(&self, budget: &Budget) -> Option<grundy_core::SymmetryProver> {
        let (module, budget) =
            (Arc::clone(self.source.rule_file()?.readable().ok()?), budget.clone());
        Some(Box::new(move |sample| grundy_symbolic::interchangeable(&module, sample, &budget)))
    }

    /// Its model, with these constants as further arguments.
    pub(crate) fn model_over(
        &self,
        constants: &[&str],
        budget: &Budget,
    ) -> std::result::Result<Model, String> {
        let file = self.source.rule_file().ok_or("only a rule file has constants")?;
        grundy_symbolic::model_over(file.readable()?, file.is_raw(), constants, budget)
            .map_err(|obstacle| obstacle.to_string())
    }

    /// Its rules on sequences of any length, at positions that are typed so.
    pub(crate) fn array_model(
        &self,
        typed: &[(String, arrays::Kind)],
        packing: Packing,
        budget: &Budget,
    ) -> std::result::Result<arrays::Model, String> {
        let file = self.source.rule_file().ok_or("only a rule file is read at every length")?;
        grundy_symbolic::array_model(file.readable()?, file.is_raw(), typed, packing, budget)
    }

    /// Its rules where the one argument is a tree.
    pub(crate) fn tree_model(
        &self,
        tree: &grundy_model::Argument,
        budget: &Budget,
    ) -> std::result::Result<arrays::Model, String> {
        let file = self.source.rule_file().ok_or("only a rule file is read at every size")?;
        grundy_symbolic::tree_model(file.readable()?, tree, budget)
    }

    /// Its rules at positions too large for their loops to run.
    pub(crate) fn far_rules(&self, budget: &Budget) -> Option<Box<dyn FarRules>> {
        Some(Box::new(match self.source.rule_file() {
            Some(file) => {
                Far::new(Arc::clone(file.readable().ok()?), file.is_raw(), budget.clone())
            }
            None => Far::of_model(self.model(None, budget).ok()?, budget.clone()),
        }))
    }

    /// A rule file's moves as they are written, with nothing printed, and the ints that it names.
    pub(crate) fn as_written(&self, budget: &Budget) -> Option<(Interpreted, Vec<BigInt>)> {
        let file = self.source.rule_file()?;
        let (module, raw) = (file.module(), file.is_raw());
        let numbers = Far::new(Arc::clone(module), raw, budget.clone()).constants();
        Some((Interpreted::new(Arc::clone(module), raw, budget.clone()).muted(), numbers))
    }

    /// How its positions fall into independent entries, if the rules show that they do.
    pub(crate) fn entries(&self) -> Option<Entries> {
        Entries::of(self.source.rule_file()?.readable().ok()?)
    }

    /// The game of one of those entries.
    pub(crate) fn of_entry(&self, entries: &Entries, budget: &Budget) -> Option<Game> {
        let file = self.source.rule_file()?.extended(&entries.entry_rules(), budget).ok()?;
        Some(Game { source: Arc::new(file), ..self.clone() })
    }

    /// How the moves from this position act on each other, if its rule file shows that.
    pub(crate) fn board(
        &self,
        position: &grundy_core::Position,
        rules: &mut dyn grundy_core::Rules,
        budget: &Budget,
    ) -> Option<BoardReading> {
        BoardReading::of(self.source.rule_file()?.readable().ok()?, position, rules, budget)
    }

    pub(crate) fn int_constants(&self) -> Vec<(String, i64)> {
        self.source.rule_file().map_or_else(Vec::new, RuleFile::int_constants)
    }

    pub(crate) fn definition(&self) -> Option<Definition> {
        self.source.definition()
    }

    pub(crate) fn subject(&self) -> Subject {
        Subject {
            name: self.name().into(),
            definition: self.definition(),
            misere: self.is_misere(),
        }
    }

    pub(crate) fn listed(&self) -> Option<&Listed> {
        self.source.listed()
    }

    pub(crate) fn to_raw(&self) -> Game {
        Game { source: self.source.to_raw().unwrap_or_else(|| self.source.clone()), ..self.clone() }
    }

    /// The same for clones, and for no other game that is alive.
    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.source).addr()
    }

    /// Whether the two are clones, whose positions have the same moves.
    pub(crate) fn is(&self, other: &Game) -> bool {
        Arc::ptr_eq(&self.source, &other.source)
    }

    pub(crate) fn instantiate(
        &self,
        plain: bool,
        budget: &Budget,
    ) -> Result<Box<dyn grundy_core::Rules>> {
        self.source.instantiate(plain, budget)
    }

    pub(crate) fn with_constants(
        &self,
        constants: &[(&str, Position)],
        options: &Options,
        budget: &Budget,
    ) -> Result<Game> {
        let Some((first, _)) = constants.first() else { return Ok(self.clone()) };
        let settings = constants.iter().map(|&(name, ref value)| (name.into(), value.to_string()));
        let source = self.source.with_constants(settings.collect(), options.plain, budget);
        let source = source.ok_or_else(|| no_constant(&self.name, first))??;
        Ok(Game { source, ..self.clone() })
    }

    pub(crate) fn not_valid(&self, position: &Position) -> Error {
        Error::input(format!("{} is not a position of {}", position.0.brief(), self.name))
            .note(self.source.validity())
    }
}

fn no_constant(game: &str, name: &str) -> Error {
    Error::input(format!("{game} has no constant `{name}` to set"))
        .note("only a rule file has constants")
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game").field("name", &self.name).finish_non_exhaustive()
    }
}
