//! The laws that a solver has sought, and the values that they give.

use std::time::{Duration, Instant};

use grundy_core::Position;
use grundy_laws::{Finding, Law};
use grundy_model::{Domain, ValueKind};
use num_bigint::BigInt;

use crate::laws::{Hunt, Lead, around, slice_through};
use crate::{Game, Result};

/// How long the first reading of a position is tried alone.
const HEAD_START: Duration = Duration::from_millis(300);
/// The most that is spent on one slice, which serves few positions.
const SLICE: Duration = Duration::from_millis(700);

#[derive(Default)]
pub(in crate::solver) struct Lawbook {
    pages: Vec<Page>,
    /// Each game with its twin that takes the arguments of `moves`.
    raw: Vec<(Game, Game)>,
    /// Laws that the caller gave.
    pub(super) given: Vec<(Game, Finding)>,
    /// For each law that failed at a position that was asked, a line that says so.
    pub(super) refutations: Vec<String>,
}

struct Page {
    lead: Lead,
    /// The first domain that it tried.
    domain: Domain,
    /// Counts as spent already, so that likelier pages go first.
    handicap: Duration,
    allowance: Duration,
}

/// A value, and the law that gave it.
#[derive(Clone)]
pub(super) struct Reading<'a> {
    pub(super) value: BigInt,
    pub(super) finding: &'a Finding,
    /// About how many seconds computing it would take.
    pub(super) seconds: Option<f64>,
}

impl Lawbook {
    pub(super) fn raw(&mut self, game: &Game) -> Game {
        if let Some((_, raw)) = self.raw.iter().find(|(known, _)| known.is(game)) {
            return raw.clone();
        }
        self.raw.push((game.clone(), game.raw()));
        self.raw(game)
    }

    /// A law of nimbers gives outcomes too. A proved law comes before a checked one.
    pub(super) fn read(
        &self,
        game: &Game,
        position: &Position,
        about: ValueKind,
    ) -> Option<Reading<'_>> {
        let sought = self.pages.iter().filter_map(|page| {
            Some((&page.lead.game, page.lead.finding.as_ref()?, page.lead.search.as_ref()))
        });
        let all = self.given.iter().map(|(game, finding)| (game, finding, None)).chain(sought);
        let mut suited: Vec<_> = all
            .filter(|(of, finding, _)| {
                of.is(game) && [about, ValueKind::Nimbers].contains(&finding.law.about)
            })
            .collect();
        suited.sort_by_key(|(_, finding, _)| finding.proof().is_none());
        suited.into_iter().find_map(|(_, finding, search)| {
            let value = finding.value(position, &[])?;
            let seconds = search
                .zip(finding.domain.point(position, &[]))
                .and_then(|(search, at)| search.time_to_reach(&at));
            let value =
                if about == ValueKind::Outcomes { (value != BigInt::ZERO).into() } else { value };
            Some(Reading { value, finding, seconds })
        })
    }

    /// Gives up a law that fails at this position. Its search goes on.
    pub(super) fn refute(&mut self, law: &Law, position: &Position) {
        let is_it = |finding: &Finding| finding.law == *law && finding.proof().is_none();
        self.given.retain(|(_, finding)| !is_it(finding));
        for Page { lead, .. } in &mut self.pages {
            if let Some(finding) = lead.finding.take_if(|finding| is_it(finding))
                && let Some(search) = &mut lead.search
            {
                search.refute(law, finding.domain.point(position, &[]).unwrap_or_default());
            }
        }
        self.refutations.push(format!(
            "a law was found, but fails the mex rule at {}: {}",
            position.brief(),
            law.text()
        ));
    }

    /// Opens the searches that could give this position's value, unless they are open already.
    pub(super) fn open(
        &mut self,
        hunt: &Hunt,
        game: &Game,
        position: &Position,
        about: ValueKind,
        handicap: Duration,
    ) {
        for (rank, domains) in around(game.signature(), position).into_iter().enumerate() {
            let handicap = handicap + HEAD_START * rank as u32;
            let raised = domains.iter().position(|domain| {
                domain.tuple().is_some_and(|tuple| domain.spans[tuple].low == 1)
            });
            if let Some(raised) = raised {
                self.add(
                    hunt,
                    game,
                    about,
                    domains[raised..].to_vec(),
                    handicap + HEAD_START,
                    Duration::MAX,
                );
            }
            if let Some(slice) = slice_through(&domains[0], position) {
                self.add(hunt, game, about, vec![slice], handicap + 2 * HEAD_START, SLICE);
            }
            self.add(hunt, game, about, domains, handicap, Duration::MAX);
        }
    }

    fn add(
        &mut self,
        hunt: &Hunt,
        game: &Game,
        about: ValueKind,
        domains: Vec<Domain>,
        handicap: Duration,
        allowance: Duration,
    ) {
        let domain = domains[0].clone();
        if !self.pages.iter().any(|page| {
            page.lead.game.is(game) && page.lead.about == about && page.domain == domain
        }) {
            self.pages.push(Page {
                lead: hunt.lead(game, about, domains, None),
                domain,
                handicap,
                allowance,
            });
        }
    }

    /// Gives a round to the search of these positions that has had least time. False if all are over.
    pub(super) fn advance(
        &mut self,
        wanted: &[(Game, Position, ValueKind)],
        until: Instant,
    ) -> Result<bool> {
        let is_wanted = |page: &&mut Page| {
            wanted.iter().any(|(game, position, about)| {
                page.lead.game.is(game)
                    && page.lead.about == *about
                    && page.domain.point(position, &[]).is_some()
            })
        };
        let open = self
            .pages
            .iter_mut()
            .filter(is_wanted)
            .filter(|page| !page.lead.is_over() && page.lead.spent < page.allowance);
        match open
            .min_by_key(|page| page.lead.spent + page.handicap)
            .filter(|_| Instant::now() < until)
        {
            Some(page) => page.lead.round().map(|()| true),
            None => Ok(false),
        }
    }

    /// The least that any search so far expects computing this position to take, in seconds.
    pub(super) fn time_to_reach(&self, game: &Game, position: &Position) -> Option<f64> {
        let searches = self
            .pages
            .iter()
            .filter(|page| page.lead.game.is(game))
            .filter_map(|page| page.lead.search.as_ref());
        searches
            .filter_map(|search| search.time_to_reach(&search.spec().domain.point(position, &[])?))
            .reduce(f64::min)
    }

    /// The laws found for these games, whether or not they may answer.
    pub(super) fn findings<'a>(&'a self, games: &'a [Game]) -> impl Iterator<Item = &'a Finding> {
        let pages =
            self.pages.iter().filter(|page| games.iter().any(|game| page.lead.game.is(game)));
        pages.filter_map(|page| page.lead.finding.as_ref())
    }
}
