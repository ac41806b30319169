//! Several searches that share the time, since it is not known which will find a law.

use std::time::{Duration, Instant};

use grundy_core::Limit;
use grundy_laws::{Finding, Search, SearchSpec};
use grundy_model::far::Checked;
use grundy_model::{Domain, ValueKind};

use super::subject::RulesOracle;
use crate::{Error, Game, Options, Result};

/// The default time for finding a law.
const PATIENCE: Duration = Duration::from_secs(30);
/// What is kept back to give the answer in.
const MARGIN: f64 = 0.06;

/// The limits that all leads share.
#[derive(Clone)]
pub(crate) struct Hunt {
    options: Options,
    pub(crate) deadline: Instant,
    confirmation: Duration,
}

/// One search, over the first of some domains in which the rules work.
pub(crate) struct Lead {
    pub(crate) game: Game,
    pub(crate) about: ValueKind,
    /// The next one last.
    untried: Vec<SearchSpec>,
    pub(crate) search: Option<Search<'static>>,
    pub(crate) finding: Option<Finding>,
    /// Why the first domain was of no use.
    pub(crate) failure: Option<Error>,
    pub(crate) spent: Duration,
    options: Options,
}

impl Hunt {
    /// A law that cannot be proved is checked for one part in `parts` of the time.
    pub(crate) fn new(options: &Options, time_left: Option<Duration>, parts: u32) -> Self {
        // A deadline must fit an `Instant`.
        let time = time_left.unwrap_or(PATIENCE).min(Duration::from_secs(1 << 30));
        let deadline = Instant::now() + time.mul_f64(1.0 - MARGIN);
        Hunt { options: options.clone(), deadline, confirmation: (time / parts).min(PATIENCE) }
    }

    pub(crate) fn brief(
        &self,
        domain: Domain,
        about: ValueKind,
        asked: Option<Checked>,
    ) -> SearchSpec {
        SearchSpec {
            domain,
            about,
            asked,
            confirmation: self.confirmation,
            deadline: self.deadline,
        }
    }

    pub(crate) fn lead(
        &self,
        game: &Game,
        about: ValueKind,
        domains: Vec<Domain>,
        asked: Option<Checked>,
    ) -> Lead {
        let brief = |domain| self.brief(domain, about, asked.clone());
        Lead {
            game: game.clone(),
            about,
            untried: domains.into_iter().rev().map(brief).collect(),
            search: None,
            finding: None,
            failure: None,
            spent: Duration::ZERO,
            options: self.options.clone(),
        }
    }
}

impl Lead {
    pub(crate) fn is_over(&self) -> bool {
        self.finding.is_some()
            || self.search.as_ref().map_or(self.untried.is_empty(), Search::is_over)
    }

    /// It fails only if it is cancelled.
    pub(crate) fn round(&mut self) -> Result<()> {
        let started = Instant::now();
        let fresh = self.search.is_none().then(|| self.untried.pop()).flatten().map(|brief| {
            let subject = RulesOracle::new(&self.game, &brief.domain, &self.options);
            Search::new(brief, Box::new(subject))
        });
        let Some(mut search) = self.search.take().or(fresh) else { return Ok(()) };
        let result = search.round();
        self.spent += started.elapsed();
        match result {
            Ok(finding) => (self.search, self.finding) = (Some(search), finding),
            Err(error @ grundy_core::Error::Limit(Limit::Interrupted)) => {
                return Err(Error::from_rules(error));
            }
            Err(error) => {
                if Instant::now() >= search.spec().deadline {
                    self.untried.clear();
                }
                self.failure.get_or_insert(Error::from_rules(error));
            }
        }
        Ok(())
    }

    /// The same search over tuples with no entry 0, where the rules often mean something else.
    pub(crate) fn without_zeros(&self, hunt: &Hunt) -> Option<Lead> {
        let brief = self.search.as_ref()?.spec();
        let (mut domain, tuple) = (brief.domain.clone(), brief.domain.tuple()?);
        (std::mem::replace(&mut domain.spans[tuple].low, 1) == 0 && brief.asked.is_none())
            .then(|| hunt.lead(&self.game, self.about, vec![domain], None))
    }
}
