//! The command line.

use std::ffi::OsString;
use std::io::{self, Write};
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, Styles, TypedValueParser};
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use grundy::{Game, GameBuilder, Integer, Options};
use grundy_io::printable;
use grundy_report::survey::RowFormat;
use grundy_report::{Format, parse_size};

use crate::terminal;

const GAMES: &str = "\
GAME is a rule file in Python (wythoff.py), a name from `grundy games` (wythoff), an octal or \
hexadecimal code (0.77), a subtraction set (sub:1,3,4) or a file of edges (graph:edges.txt).";
/// On Windows `python3` is often only a link to the Store.
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// Solves impartial combinatorial games from their rules.
#[derive(Parser)]
#[command(name = "grundy", version, after_help = GAMES)]
struct Line {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Who wins, the nimber and the winning moves
    #[command(
        override_usage = "grundy solve GAME POSITION... [+ GAME POSITION...] [OPTIONS]",
        after_help = "Example: grundy solve wythoff.py 3,4 + 0.77 11 --moves all"
    )]
    Solve(SolveArgs),
    /// Values over a box of positions
    #[command(
        override_usage = "grundy table GAME RANGE... [OPTIONS]",
        after_help = "Example: grundy table wythoff.py 0..20 0..20"
    )]
    Table(TableArgs),
    /// The pattern in the values, and how sure it is
    #[command(
        override_usage = "grundy law GAME [RANGE...] [OPTIONS]",
        after_help = "Example: grundy law wythoff.py --outcome"
    )]
    Law(LawArgs),
    /// What stands for nimbers in misère play
    #[command(
        override_usage = "grundy quotient GAME [RANGE...] [OPTIONS]",
        after_help = "Example: grundy quotient 0.77"
    )]
    Quotient(QuotientArgs),
    /// A formula or a program against the rules
    #[command(
        override_usage = "grundy check GAME RANGE... <--formula F|--program P> [OPTIONS]",
        after_help = "Example: grundy check sub:1,2,4 0..1000 --formula 'n % 3'"
    )]
    Check(CheckArgs),
    /// Laws across a family of games, one row a game
    #[command(
        override_usage = "grundy survey GAME [RANGE...] --over NAME=VALUES... [OPTIONS]",
        after_help = "Example: grundy survey '0.{a}{b}' 0..2000 --over a=0..7 --over b=0..7"
    )]
    Survey(SurveyArgs),
    /// Play against perfect play, in the terminal
    #[command(
        override_usage = "grundy play GAME POSITION... [+ GAME POSITION...] [OPTIONS]",
        after_help = "Example: grundy play nim 3 4 5"
    )]
    Play(PlayArgs),
    /// A contest problem, in its own input and output format
    #[command(
        override_usage = "grundy judge PROBLEM [OPTIONS] < INPUT",
        after_help = "Example: echo 3 5 | grundy judge poj1067"
    )]
    Judge(JudgeArgs),
    /// The catalogue, or one game's rules, law and rule file
    #[command(after_help = "Example: grundy games wythoff --rule-file > mine.py")]
    Games(GamesArgs),
    /// A script with which a shell completes commands, flags and names
    #[command(after_help = "Example: source <(grundy completions bash)")]
    Completions(CompletionsArgs),
}

#[derive(Args)]
pub(crate) struct SurveyArgs {
    /// A template such as '0.{a}{b}' or 'sub:{a},{b}', or a rule file or name with constants
    pub(crate) game: String,
    /// The values to compute for each game, such as 0..10000 [default: search as `law` does]
    #[arg(value_name = "RANGE")]
    pub(crate) ranges: Vec<String>,
    /// The values of a name in the template, or of a constant: 0..7, set:1..5 or a list 2,3,5
    #[arg(long, value_name = "NAME=VALUES", value_parser = assignment)]
    pub(crate) over: Vec<(String, String)>,
    /// Take only the games in which each name's value is above the one before
    #[arg(long)]
    pub(crate) increasing: bool,
    /// Find each game's misère quotient, in place of its law
    #[arg(long)]
    pub(crate) quotient: bool,
    /// The time for each game
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    pub(crate) budget: Duration,
    /// How to write the rows [default: text, or by the ending of --out]
    #[arg(long, value_parser = row_formats())]
    pub(crate) format: Option<RowFormat>,
    /// Write the rows to FILE, once they are all known
    #[arg(long, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,
    /// Save each finished game in FILE, and go on from what is there
    #[arg(long, value_name = "FILE")]
    pub(crate) checkpoint: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) common: Common,
}

#[derive(Args)]
pub(crate) struct PlayArgs {
    #[arg(help = GAMES)]
    pub(crate) game: String,
    /// 7, 10^18, 3,5, {1,2} or HTTH; several are a sum
    #[arg(value_name = "POSITION")]
    pub(crate) words: Vec<String>,
    /// Let grundy move first
    #[arg(long)]
    pub(crate) second: bool,
    #[command(flatten)]
    pub(crate) common: Common,
}

#[derive(Args)]
pub(crate) struct CompletionsArgs {
    /// The shell that will read the script
    pub(crate) shell: clap_complete::Shell,
    #[command(flatten)]
    pub(crate) common: Common,
}

#[derive(Args)]
pub(crate) struct LawArgs {
    #[arg(help = GAMES, required_unless_present_any = ["values", "program"])]
    pub(crate) game: Option<String>,
    /// Where to look: 0..1000 or seq:1..4:0..8 for each argument, or a sample position [default: grundy chooses]
    #[arg(value_name = "RANGE")]
    pub(crate) ranges: Vec<String>,
    /// Make a constant a further, last argument, and find one law for all its values
    #[arg(long, value_name = "NAME=RANGE", value_parser = assignment)]
    pub(crate) over: Vec<(String, String)>,
    /// In place of GAME, a table: pasted numbers, a CSV grid or a b-file; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["game", "over", "save", "set", "raw"])]
    pub(crate) values: Option<PathBuf>,
    /// Your own law, to check, prove, save or emit: an int claims the nimber, and a bool a win
    #[arg(long, value_name = "F", conflicts_with = "values", allow_hyphen_values = true)]
    pub(crate) formula: Option<String>,
    /// In place of GAME, a command that reads one position a line, and prints a nimber or N or P for each
    #[arg(long, value_name = "P", conflicts_with_all = ["values", "formula", "over", "save", "set", "raw"])]
    pub(crate) program: Option<String>,
    /// How the table of --values is laid out, where it could be read in more than one way
    #[arg(long, requires = "values", conflicts_with = "game")]
    pub(crate) layout: Option<Layout>,
    /// Print the law as source that stands alone
    #[arg(long, value_name = "LANGUAGE", conflicts_with = "proof")]
    pub(crate) emit: Option<Language>,
    /// Store the law, for `solve --law`
    #[arg(long, value_name = "FILE")]
    pub(crate) save: Option<PathBuf>,
    /// Write out the proof
    #[arg(long)]
    pub(crate) proof: bool,
    /// Write into Walnut's folder a script that repeats a proof by automata
    #[arg(long, value_name = "FOLDER")]
    pub(crate) walnut: Option<PathBuf>,
    /// Print the conditions of a proof in linear arithmetic, for an SMT solver
    #[arg(long, conflicts_with_all = ["emit", "proof", "json", "walnut"])]
    pub(crate) smtlib: bool,
    #[command(flatten)]
    pub(crate) common: Common,
}

#[derive(Args)]
pub(crate) struct QuotientArgs {
    #[arg(help = GAMES)]
    pub(crate) game: String,
    /// The positions whose sums are played, as for `table` [default: all heaps]
    #[arg(value_name = "RANGE")]
    pub(crate) ranges: Vec<String>,
    /// Print it as source that stands alone
    #[arg(long, value_name = "LANGUAGE")]
    pub(crate) emit: Option<Language>,
    /// Store it, for `solve --quotient`
    #[arg(long, value_name = "FILE")]
    pub(crate) save: Option<PathBuf>,
    /// Save the work in FILE as it goes, and go on from what is there
    #[arg(long, value_name = "FILE")]
    pub(crate) checkpoint: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) common: Common,
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("claim").required(true))]
pub(crate) struct CheckArgs {
    #[arg(help = GAMES)]
    pub(crate) game: String,
    /// One for each argument: 0..20, one value, seq:1..4:0..8, str:0..10:HT or set:1..12
    #[arg(value_name = "RANGE")]
    pub(crate) ranges: Vec<String>,
    /// A Python expression: an int claims the nimber, and a bool that the player to move wins
    #[arg(long, value_name = "F", group = "claim")]
    pub(crate) formula: Option<String>,
    /// A command that reads one position a line, and prints a nimber or N or P for each
    #[arg(long, value_name = "P", group = "claim")]
    pub(crate) program: Option<String>,
    /// Decide the formula for every position, with no RANGE
    #[arg(long, requires = "formula", conflicts_with_all = ["ranges", "over", "program", "plain"])]
    pub(crate) prove: bool,
    /// Make a constant a further, last argument
    #[arg(long, value_name = "NAME=RANGE", value_parser = assignment)]
    pub(crate) over: Vec<(String, String)>,
    #[command(flatten)]
    pub(crate) common: Common,
}

#[derive(Args)]
pub(crate) struct JudgeArgs {
    /// An id that `grundy games` lists, such as cf1091h
    pub(crate) problem: String,
    #[command(flatten)]
    pub(crate) common: Common,
}

#[derive(Args)]
pub(crate) struct GamesArgs {
    /// One game to show in full
    pub(crate) name: Option<String>,
    /// Write only the game's rule file
    #[arg(long, requires = "name", conflicts_with_all = ["json", "markdown"])]
    pub(crate) rule_file: bool,
    /// Write every game in full, as a Markdown page
    #[arg(long, conflicts_with_all = ["json", "name"])]
    pub(crate) markdown: bool,
    #[command(flatten)]
    pub(crate) common: Common,
}

#[derive(Args)]
pub(crate) struct SolveArgs {
    #[arg(help = GAMES)]
    pub(crate) game: String,
    /// 7, 10^18, 3,5, {1,2} or HTTH; several are a sum; - reads one a line from standard input
    #[arg(value_name = "POSITION")]
    pub(crate) words: Vec<String>,
    /// Find up to N winning moves, or all
    #[arg(long, value_name = "N|all", default_value = "1", value_parser = move_count)]
    pub(crate) moves: usize,
    /// Answer each position on a line of its own, not their sum
    #[arg(long)]
    pub(crate) each: bool,
    /// Say how many moves best play lasts, and give the quickest win first
    #[arg(long)]
    pub(crate) remoteness: bool,
    /// Use a law that `grundy law --save` stored
    #[arg(long, value_name = "FILE", conflicts_with = "plain")]
    pub(crate) law: Option<PathBuf>,
    /// Use a misère quotient that `grundy quotient --save` stored
    #[arg(long, value_name = "FILE", conflicts_with = "plain")]
    pub(crate) quotient: Option<PathBuf>,
    /// Give the genus, whether it is tame, and the misère canonical form
    #[arg(long)]
    pub(crate) genus: bool,
    #[command(flatten)]
    pub(crate) common: Common,
}

#[derive(Args)]
pub(crate) struct TableArgs {
    #[arg(help = GAMES)]
    pub(crate) game: String,
    /// One for each argument: 0..20, one value, seq:1..4:0..8, str:0..10:HT or set:1..12
    #[arg(value_name = "RANGE")]
    pub(crate) ranges: Vec<String>,
    /// Make a constant a further, last argument
    #[arg(long, value_name = "NAME=RANGE", value_parser = assignment)]
    pub(crate) over: Vec<(String, String)>,
    /// Give counts and totals in place of the values
    #[arg(long)]
    pub(crate) summary: bool,
    /// Give the summary, and how often each nimber occurs
    #[arg(long)]
    pub(crate) histogram: bool,
    /// Give each position's genus, and whether it is tame
    #[arg(long, conflicts_with_all = ["summary", "histogram", "wrap", "checkpoint", "over"])]
    pub(crate) genus: bool,
    /// Fold a sequence after every N values, so that a period shows
    #[arg(long, value_name = "N")]
    pub(crate) wrap: Option<NonZeroU64>,
    /// How to write the table [default: text, or by the ending of --out]
    #[arg(long, value_parser = formats())]
    pub(crate) format: Option<Format>,
    /// Write to FILE, as a picture if it ends in .png or .svg
    #[arg(long, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,
    /// Save the work in FILE as it goes, and go on from what is there
    #[arg(long, value_name = "FILE")]
    pub(crate) checkpoint: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) common: Common,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Layout {
    /// The values from position 0, however they are wrapped
    List,
    /// The value of (a, b) is in row a and column b, from 0
    Grid,
    /// Each row begins with its position
    #[value(alias = "labeled")]
    Labelled,
    /// Each row holds a position and then its value
    Positions,
    /// A row of positions stands over a row of values
    Across,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Language {
    Python,
    Cpp,
    Rust,
}

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub(crate) struct Common {
    /// Replace a constant of the rule file with a Python literal, or with @FILE
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub(crate) set: Vec<(String, String)>,
    /// Find only who wins
    #[arg(long)]
    pub(crate) outcome: bool,
    /// The player with no move wins
    #[arg(long)]
    misere: bool,
    /// Bypass `start`, `valid` and defaults: type all the arguments of `moves`
    #[arg(long)]
    raw: bool,
    /// Let your own Python run what is outside the subset, with all the rights of a script
    #[arg(long, value_name = "PROGRAM", num_args = 0..=1, require_equals = true, default_missing_value = PYTHON)]
    python: Option<PathBuf>,
    /// Write one JSON object on one line
    #[arg(long)]
    pub(crate) json: bool,
    /// Use at most N threads [default: all cores]
    #[arg(long, value_name = "N")]
    pub(crate) threads: Option<NonZeroUsize>,
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(crate) time: Option<Duration>,
    /// Give up rather than use more, such as 512M or 4G [default: half of what is allowed]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub(crate) memory: Option<u64>,
    /// Say on standard error which method is used and why, and list one position's moves
    #[arg(long)]
    pub(crate) explain: bool,
    /// Use the definitions alone, with no compiler or other shortcut
    #[arg(long)]
    plain: bool,
    /// Seek no conjecture: use a law only if it is proved
    #[arg(long)]
    proved: bool,
    /// Take a conjecture as the answer, with the status `checked`
    #[arg(long, conflicts_with = "proved")]
    unproved: bool,
}

impl Command {
    pub(crate) fn common(&self) -> &Common {
        match self {
            Command::Solve(args) => &args.common,
            Command::Table(args) => &args.common,
            Command::Survey(args) => &args.common,
            Command::Play(args) => &args.common,
            Command::Completions(args) => &args.common,
            Command::Law(args) => &args.common,
            Command::Quotient(args) => &args.common,
            Command::Check(args) => &args.common,
            Command::Judge(args) => &args.common,
            Command::Games(args) => &args.common,
        }
    }
}

impl Common {
    pub(crate) fn options(&self) -> Options {
        let mut options = Options::new()
            .outcome_only(self.outcome)
            .plain(self.plain)
            .proved(self.proved)
            .unproved(self.unproved)
            .on_warning(|line| terminal::say("warning", line));
        options = self.threads.into_iter().fold(options, Options::threads);
        options = self.time.into_iter().fold(options, Options::time);
        options = self.memory.into_iter().fold(options, Options::memory);
        if self.explain { options.on_explain(|line| terminal::say("note", line)) } else { options }
    }

    /// A flag that changes the game or the method, if one was given.
    pub(crate) fn variation(&self) -> Option<&'static str> {
        let flags = [
            ("--set", !self.set.is_empty()),
            ("--misere", self.misere),
            ("--raw", self.raw),
            ("--plain", self.plain),
        ];
        flags.into_iter().find_map(|(flag, is_given)| is_given.then_some(flag))
    }

    pub(crate) fn game(&self, word: &str) -> GameBuilder {
        self.vary(Game::named(word))
    }

    /// The switches that are on, of those that can change an answer.
    pub(crate) fn flags(&self) -> Vec<String> {
        let flags = [
            ("misere", self.misere),
            ("outcome", self.outcome),
            ("plain", self.plain),
            ("proved", self.proved),
            ("raw", self.raw),
        ];
        flags.into_iter().filter(|&(_, is_on)| is_on).map(|(flag, _)| flag.into()).collect()
    }

    pub(crate) fn vary(&self, game: GameBuilder) -> GameBuilder {
        let game =
            self.python.iter().fold(game.misere(self.misere).raw(self.raw), GameBuilder::python);
        self.set.iter().fold(game, |game, (name, value)| game.set_literal(name, value))
    }
}

pub(crate) fn grammar() -> clap::Command {
    Line::command()
}

/// Reads the program's arguments, or exits with help or a message.
pub(crate) fn parse(words: Vec<OsString>) -> Command {
    let words = words_last(words);
    let is_printable =
        |word: &OsString| printable(&word.to_string_lossy()) == word.to_string_lossy();
    // A message may quote a word. With no colour of its own, all its control characters are the word's.
    if !words.iter().all(is_printable)
        && let Err(error) = grammar().styles(Styles::plain()).try_get_matches_from(&words)
        && error.use_stderr()
    {
        drop(write!(io::stderr(), "{}", printable(&error.render().ansi().to_string())));
        std::process::exit(error.exit_code());
    }
    Line::parse_from(words).command
}

/// Moves a command's words behind `--`, so that `-9` and `-12..27` are not taken for flags.
fn words_last(given: Vec<OsString>) -> Vec<OsString> {
    let line = Line::command();
    let Some(command) = given.get(1).and_then(|name| line.find_subcommand(name)) else {
        return given;
    };
    let takes_value = |flag: &str| {
        let mut known = command.get_arguments();
        known.any(|known| known.get_long() == Some(flag) && known.get_action().takes_values())
    };
    let mut given = given.into_iter();
    let (mut flags, mut words) = (given.by_ref().take(2).collect::<Vec<_>>(), vec!["--".into()]);
    while let Some(mut argument) = given.next() {
        let text = argument.to_string_lossy().into_owned();
        let name = text.strip_prefix("--").or_else(|| text.strip_prefix('-'));
        match name {
            _ if text == "--" => words.extend(given.by_ref()),
            Some(name) if name.starts_with(|c: char| c.is_ascii_alphabetic()) => {
                let is_flag = |next: &OsString| next.as_encoded_bytes().starts_with(b"--");
                if takes_value(name) && given.as_slice().first().is_some_and(|n| !is_flag(n)) {
                    argument.extend(["=".into(), given.next().unwrap_or_default()]);
                }
                flags.push(argument);
            }
            // In a survey, one `--over` may lead several assignments.
            _ if command.get_name() == "survey" && continues_over(&flags, &text) => {
                flags.push(format!("--over={text}").into());
            }
            _ => words.push(argument),
        }
    }
    flags.extend(words);
    flags
}

fn continues_over(flags: &[OsString], word: &str) -> bool {
    let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || c == '_');
    flags.last().is_some_and(|flag| flag.as_encoded_bytes().starts_with(b"--over="))
        && assignment(word).is_ok_and(|(name, _)| is_name(&name))
}

fn assignment(word: &str) -> Result<(String, String), &'static str> {
    match word.split_once('=').map(|(name, value)| (name.trim(), value.trim())) {
        Some((name, value)) if !name.is_empty() && !value.is_empty() => {
            Ok((name.into(), value.into()))
        }
        _ => Err("write the name, `=` and the value as one word, such as K=5"),
    }
}

fn formats() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(["text", "csv", "json", "bfile", "png", "svg"])
        .map(|name| Format::of_ending(&name).expect("a format's name is one of its endings"))
}

fn row_formats() -> impl TypedValueParser<Value = RowFormat> {
    let names = ["text".into(), "csv".into(), PossibleValue::new("json").alias("jsonl")];
    PossibleValuesParser::new(names)
        .map(|name| RowFormat::of_ending(&name).expect("a format's name is one of its endings"))
}

fn move_count(word: &str) -> Result<usize, &'static str> {
    if word == "all" {
        return Ok(usize::MAX);
    }
    let count = word.parse::<Integer>().ok().and_then(|count| count.to_u64());
    let count = count.ok_or("write a number from 0, or `all`")?;
    Ok(usize::try_from(count).unwrap_or(usize::MAX))
}

fn seconds(word: &str) -> Result<Duration, &'static str> {
    let seconds = word.strip_suffix('s').unwrap_or(word).parse::<f64>().ok();
    let seconds = seconds.filter(|&seconds| seconds > 0.0);
    let seconds = seconds.ok_or("write a positive number of seconds, such as 30 or 0.5")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn negative_words_stay_in_order_among_flags() {
        let line = "grundy solve -- --json".split(' ').map(OsString::from).collect();
        assert_eq!(words_last(line), ["grundy", "solve", "--", "--json"]);
        let line = "grundy solve --time 2 g.py -9 --json - --set K=-1 -+-";
        let moved = words_last(line.split(' ').map(OsString::from).collect());
        let expected = "grundy solve --time=2 --json --set=K=-1 -- g.py -9 - -+-";
        assert_eq!(moved.join(" ".as_ref()), expected);
    }
}
