//! The laws that a solver has been given or has sought, and the values that they give.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use grundy_core::{Budget, Position, Work};
use grundy_laws::{Finding, Law, Search, SearchSpec};
use grundy_model::far::Checked;
use grundy_model::{Domain, ValueKind};
use num_bigint::BigInt;

use super::RulesOracle;
use crate::{Error, ErrorKind, Game, Options, Result};

/// The work for finding a law, unless a limit on time stands for more or less.
const LAW_WORK: Work = Work::millions(30_000);
/// Even the smallest sequences are so many that the rules are compiled for them.
const FIRST_SEQUENCES: Work = Work::millions(25);

/// A position of so many entries takes long to read, so the last few values of such are kept.
pub(super) const VERY_LONG: usize = 1 << 14;
const VALUES_KEPT: usize = 8;

pub(crate) fn law_allowance(options: &Options) -> Work {
    options.time_as_work().map_or(LAW_WORK, |work| work - work / 8)
}

#[derive(Default)]
pub(crate) struct LawCache {
    pub(super) searches: Vec<OpenSearch>,
    /// The proved ones first.
    known: Vec<(Game, Arc<Finding>)>,
    /// Goes up whenever those change.
    pub(super) version: u64,
    /// What all the searches have spent since then.
    pub(super) spent_in_vain: Work,
    /// Each game with its twin that takes the arguments of `moves`.
    raw: Vec<(Game, Game)>,
    /// Says why the last law was given up.
    pub(super) refutation: Option<String>,
    recent: RefCell<VecDeque<(Arc<Finding>, Position, BigInt)>>,
}

pub(super) struct OpenSearch {
    pub(super) search: DomainSearch,
    /// The first domain that it tried.
    pub(super) domain: Domain,
    /// Counts as spent already, so that likelier searches go first.
    pub(super) delay: Work,
    /// Its law, as the cache has it.
    shared: Option<Arc<Finding>>,
    /// Whether the cache has its law that is proved only up to some size.
    has_shared_limited: bool,
}

/// One search, over the first of some domains in which the rules work.
pub(crate) struct DomainSearch {
    pub(crate) game: Game,
    pub(crate) about: ValueKind,
    /// The next one last.
    untried: Vec<SearchSpec>,
    pub(crate) search: Option<Search>,
    /// Why the first domain was of no use.
    pub(crate) failure: Option<Error>,
    pub(crate) spent: Work,
    draw: Rc<OnceCell<Error>>,
}

impl DomainSearch {
    pub(crate) fn new(
        game: &Game,
        about: ValueKind,
        domains: Vec<Domain>,
        asked: Option<Checked>,
        allowance: Work,
    ) -> Self {
        let spec = |domain| SearchSpec {
            asked: asked.clone(),
            ..SearchSpec::new(domain, about, allowance)
        };
        let untried = domains.into_iter().rev().map(spec).collect();
        DomainSearch {
            game: game.clone(),
            about,
            untried,
            search: None,
            failure: None,
            draw: Rc::default(),
            spent: Work::ZERO,
        }
    }

    /// Over exactly the ranges that were asked for.
    pub(crate) fn fixed(mut self) -> Self {
        self.untried.iter_mut().for_each(|spec| spec.is_fixed = true);
        self
    }

    /// Only judges the law that `claim` gives for each domain.
    pub(crate) fn claiming(mut self, claim: impl Fn(&Domain) -> Option<Law>) -> Self {
        self.untried.retain_mut(|spec| {
            spec.claim = claim(&spec.domain);
            spec.claim.as_ref().map(|law| spec.about = law.about).is_some()
        });
        self
    }

    pub(crate) fn is_over(&self) -> bool {
        self.search.as_ref().map_or(self.untried.is_empty(), Search::is_over)
    }

    pub(super) fn forecast(&self) -> Work {
        let has_sequence = self.untried.last().is_some_and(|spec| spec.domain.tuple().is_some());
        self.search
            .as_ref()
            .map_or(if has_sequence { FIRST_SEQUENCES } else { Work::ZERO }, Search::forecast)
    }

    pub(crate) fn finding(&self) -> Option<&Finding> {
        self.search.as_ref()?.finding()
    }

    pub(crate) fn limited(&self) -> Option<&Finding> {
        self.search.as_ref()?.limited()
    }

    /// It fails only if the time is up, the work is cancelled, or a loopy game has a draw.
    pub(crate) fn step(&mut self, options: &Options, budget: &Budget) -> Result<()> {
        if self.search.is_none() {
            self.search = self.untried.pop().map(|spec| {
                let mut oracle = RulesOracle::new(&self.game, &spec.domain, options);
                oracle.draw = self.draw.clone();
                Search::new(spec, Box::new(oracle))
            });
        }
        let (Some(search), before) = (&mut self.search, budget.spent()) else { return Ok(()) };
        let result = search.step(budget).map_err(Error::from_rules);
        self.spent += budget.spent() - before;
        match result {
            _ if let Some(draw) = self.draw.get() => Err(draw.clone()),
            Err(error) if !matches!(error.kind(), ErrorKind::Time | ErrorKind::Cancelled) => {
                if search.has_values() {
                    search.give_up();
                } else {
                    self.search = None;
                }
                self.failure.get_or_insert(error);
                budget.recover_memory();
                budget.check().map_err(Error::from_rules)
            }
            result => result,
        }
    }
}

impl LawCache {
    pub(crate) fn give(&mut self, game: &Game, finding: Arc<Finding>) {
        let place = if finding.proof().is_some() { 0 } else { self.known.len() };
        self.known.insert(place, (game.clone(), finding));
        (self.version, self.spent_in_vain) = (self.version + 1, Work::ZERO);
    }

    pub(crate) fn raw(&mut self, game: &Game) -> Game {
        match self.raw.iter().find(|(known, _)| known.is(game)) {
            Some((_, raw)) => raw.clone(),
            None => self.raw.push_mut((game.clone(), game.raw())).1.clone(),
        }
    }

    pub(crate) fn has_law_of(&self, game: &Game) -> bool {
        self.laws_of(game, ValueKind::Outcomes).next().is_some()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    /// The laws that give this kind of value, the proved ones first. Nimbers give outcomes too.
    pub(super) fn laws_of<'a>(
        &'a self,
        game: &Game,
        about: ValueKind,
    ) -> impl Iterator<Item = &'a Arc<Finding>> {
        let suits = move |(of, finding): &&(Game, Arc<Finding>)| {
            of.is(game) && [about, ValueKind::Nimbers].contains(&finding.law.about)
        };
        self.known.iter().filter(suits).map(|(_, finding)| finding)
    }

    /// A typed position's value, and the law that gives it.
    pub(crate) fn read<'a>(
        &'a self,
        game: &Game,
        typed: &Position,
        about: ValueKind,
    ) -> Option<(BigInt, &'a Arc<Finding>)> {
        self.laws_of(game, about).find_map(|finding| {
            let value = self.value(finding, typed)?;
            Some((
                if about == ValueKind::Outcomes { (value != BigInt::ZERO).into() } else { value },
                finding,
            ))
        })
    }

    fn value(&self, finding: &Arc<Finding>, typed: &Position) -> Option<BigInt> {
        if typed.entry_count() < VERY_LONG {
            return finding.value(typed, &[]);
        }
        let mut recent = self.recent.borrow_mut();
        let kept = recent.iter().find(|(law, at, _)| Arc::ptr_eq(law, finding) && at == typed);
        if let Some((.., value)) = kept {
            return Some(value.clone());
        }
        let value = finding.value(typed, &[])?;
        recent.truncate(VALUES_KEPT - 1);
        recent.push_front((Arc::clone(finding), typed.clone(), value.clone()));
        Some(value)
    }

    /// Whether a law would speak of this typed position, but for a doubt.
    pub(super) fn doubts(&self, game: &Game, typed: &Position) -> bool {
        self.laws_of(game, ValueKind::Outcomes).any(|finding| {
            !finding.goes_further()
                && finding.domain.point(typed, &finding.constants).is_some()
                && !finding.speaks_of(typed)
        })
    }

    /// Gives up a law that fails at this position. Its search goes on.
    pub(super) fn refute(&mut self, law: &Law, position: &Position) {
        let is_it = |finding: &Finding| finding.law == *law && finding.proof().is_none();
        self.known.retain(|(_, finding)| !is_it(finding));
        for open in &mut self.searches {
            if let Some((finding, search)) =
                open.shared.take_if(|finding| is_it(finding)).zip(open.search.search.as_mut())
            {
                search.refute(law, finding.domain.point(position, &[]).unwrap_or_default());
            }
        }
        self.version += 1;
        self.refutation = Some(format!(
            "a law was found, but fails the mex rule at {}: {}",
            position.brief(),
            law.text()
        ));
    }

    /// The index of the search that begins with the first of these domains, opened if need be.
    pub(super) fn open(
        &mut self,
        game: &Game,
        about: ValueKind,
        domains: Vec<Domain>,
        delay: Work,
        allowance: Work,
    ) -> usize {
        let is_it = |open: &OpenSearch| {
            open.search.game.is(game) && open.search.about == about && open.domain == domains[0]
        };
        self.searches.iter().position(is_it).unwrap_or_else(|| {
            let (domain, search) =
                (domains[0].clone(), DomainSearch::new(game, about, domains, None, allowance));
            self.searches.push(OpenSearch {
                search,
                domain,
                delay,
                shared: None,
                has_shared_limited: false,
            });
            self.searches.len() - 1
        })
    }

    /// Takes a step of one search, and takes in its law if that is new.
    pub(super) fn step(&mut self, index: usize, options: &Options, budget: &Budget) -> Result<()> {
        let (open, before) = (&mut self.searches[index], budget.spent());
        open.search.step(options, budget)?;
        self.spent_in_vain += budget.spent() - before;
        if let Some(limited) = open.search.limited().filter(|_| !open.has_shared_limited) {
            let (game, limited) = (open.search.game.clone(), limited.clone());
            open.has_shared_limited = true;
            self.give(&game, limited.into());
        }
        let open = &mut self.searches[index];
        fn gist(finding: &Finding) -> (&Law, bool) {
            (&finding.law, finding.proof().is_some())
        }
        if open.search.finding().map(gist) != open.shared.as_deref().map(gist) {
            let (new, game) =
                (open.search.finding().cloned().map(Arc::new), open.search.game.clone());
            if let Some(old) = std::mem::replace(&mut open.shared, new.clone()) {
                self.known.retain(|(_, finding)| !Arc::ptr_eq(finding, &old));
                self.version += 1;
            }
            new.into_iter().for_each(|finding| self.give(&game, finding));
        }
        Ok(())
    }
}
