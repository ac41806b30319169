//! How a sum is played, and what is wanted of it.

use std::num::NonZeroUsize;
use std::sync::LazyLock;

use grundy_core::Settings;
use grundy_model::ValueKind;

use crate::{Error, Game, Options, Result};

static CORES: LazyLock<Option<NonZeroUsize>> =
    LazyLock::new(|| std::thread::available_parallelism().ok());

#[derive(Debug)]
pub(crate) struct Convention {
    pub(crate) settings: Settings,
    pub(crate) outcome_only: bool,
    pub(crate) reasons: Vec<&'static str>,
}

impl Convention {
    pub(crate) fn kind(&self) -> ValueKind {
        if self.outcome_only { ValueKind::Outcomes } else { ValueKind::Nimbers }
    }

    /// For a sum of `games`, or for a table of one.
    pub(crate) fn of<'a>(games: impl Iterator<Item = &'a Game>, options: &Options) -> Result<Self> {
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
            _ if options.outcome_only => {
                "only the outcome is wanted, so one winning move settles it"
            }
            _ => {
                "normal play: a position's nimber is the mex of its moves', and a sum's is their xor"
            }
        }];
        if options.plain {
            reasons.push("plain: the definitions alone, with no compiler and no `canonical`");
        }
        let outcome_only = options.outcome_only || settings.misere || settings.loopy;
        Ok(Convention { settings, outcome_only, reasons })
    }
}
