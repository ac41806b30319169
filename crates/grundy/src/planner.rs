//! Picks how a question is answered, and says why.

use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock};

use grundy_core::{Budget, Rules, Settings};
use grundy_jit::Compiled;
use grundy_rules::{Accelerator, Interpreted, Module};

use crate::{Error, Game, Options, Result, Status};

static CORES: LazyLock<Option<NonZeroUsize>> =
    LazyLock::new(|| std::thread::available_parallelism().ok());

#[derive(Debug)]
pub(crate) struct Plan {
    pub(crate) settings: Settings,
    pub(crate) outcome_only: bool,
    pub(crate) status: Status,
    pub(crate) reasons: Vec<&'static str>,
}

/// The cheapest sound method for a sum of `games`, or for a table of one.
///
/// Which engine runs it, a sweep or a search, depends on the positions met, so the core decides.
pub(crate) fn plan<'a>(games: impl Iterator<Item = &'a Game>, options: &Options) -> Result<Plan> {
    let (misere, normal): (Vec<&Game>, Vec<&Game>) = games.partition(|game| game.is_misere());
    if let (Some(misere), Some(normal)) = (misere.first(), normal.first()) {
        let (misere, normal) = (misere.name(), normal.name());
        return Err(Error::input("a sum cannot mix misère and normal play")
            .note(format!("{misere} is played misère, and {normal} is not"))
            .help("add `--misere` to play the whole sum misère"));
    }
    let threads = options.threads.or_else(|| *CORES);
    let settings = Settings {
        misere: !misere.is_empty(),
        loopy: misere.iter().chain(&normal).any(|game| game.is_loopy()),
        plain: options.plain,
        threads: threads.map_or(1, NonZeroUsize::get),
    };
    let mut reasons = vec![match settings {
        Settings { loopy: true, .. } => {
            "play may repeat a position, so outcomes are worked backwards from the ends of play"
        }
        Settings { misere: true, .. } => {
            "misère play has no nimbers that add, so each sum is searched whole for its outcome"
        }
        _ if options.outcome_only => "only the outcome is wanted, so one winning move settles it",
        _ => "normal play: a position's nimber is the mex of its moves', and a sum's is their xor",
    }];
    if options.plain {
        reasons.push("plain: the definitions alone, with no compiler and no `canonical`");
    }
    let status = Status::Computed;
    if options.proved {
        reasons.push("the answer is computed from the rules, so it rests on no unproved law");
    }
    let outcome_only = options.outcome_only || settings.misere || settings.loopy;
    Ok(Plan { settings, outcome_only, status, reasons })
}

/// What runs a rule file's functions.
pub(crate) fn evaluator(
    module: &Arc<Module>,
    raw: bool,
    plain: bool,
    budget: &Budget,
) -> Box<dyn Rules> {
    let interpreted = Interpreted::new(Arc::clone(module), raw, budget.clone());
    if plain { Box::new(interpreted) } else { Box::new(Compiled::new(interpreted)) }
}

/// What runs a rule file's top level when the interpreter is slow at it.
pub(crate) fn accelerator(plain: bool) -> Option<&'static Accelerator> {
    (!plain).then_some(&grundy_jit::run_top_level)
}
