//! Seeking the laws that would give the values of some positions.

use std::cell::{Cell, OnceCell};

use grundy_core::{Position, Work};
use grundy_model::ValueKind;

use super::cache::OpenSearch;
use super::domains::{around, has_no_zeros, narrowest, slice_through};
use super::law_allowance;
use crate::methods::estimate::positions_below;
use crate::methods::{Attempt, Context, Convention, Estimate, Method};
use crate::types::law::text::caveats;
use crate::{Error, Game, Result};

/// How much work each less likely reading of a position waits for.
const DELAY: Work = Work::millions(300);
/// What all the searches for one question may take, with no limit on time.
const IN_ALL: Work = Work::millions(15_000);
/// The most that is spent on a slice, which serves few positions.
const SLICE_WORK: Work = Work::millions(1500);
/// How long laws are still sought once the outcome is known, and once all but a proof or a move is.
const FOR_A_NIMBER: Work = Work::millions(4000);
const FOR_THE_REST: Work = Work::millions(400);
/// A search that has a law may go on so many times as long, to prove it.
const FOR_A_PROOF: u64 = 3;
/// One of sequences whose law has held so far gets so many times its share, as it has many rivals.
const FOR_A_CANDIDATE: u64 = 4;
/// For seeing whether a small position is valid.
const ENTRY_WORK: Work = Work::millions(1);
/// Of each game, so many positions, and so many parts of each, say where to look.
const POSITIONS_USED: usize = 16;

/// The typed positions that a question needs values of, and how far laws have met that need.
pub(crate) struct Wanted<'a> {
    positions: Vec<(&'a Game, Position)>,
    /// The most wanted first.
    kinds: Vec<ValueKind>,
    /// Whether a law of one line through a position would do.
    by_slices: bool,
    pub(super) lack: Cell<Lack>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lack {
    Everything,
    Nimber,
    /// A proof, or a winning move.
    Little,
    /// Only a proof, which no search would find.
    Nothing,
}

pub(crate) struct LawSearch<'a> {
    wanted: &'a Wanted<'a>,
    /// The searches in the cache that could help, as of this version of it.
    useful: Option<(u64, Lack, Vec<usize>)>,
}

impl<'a> Wanted<'a> {
    /// Says that another method has found the outcome.
    pub(crate) fn has_outcome(&self) {
        if self.lacks_everything() {
            self.lack.set(Lack::Nimber);
        }
    }

    /// Says that a law is unlikely to add to what another method has found.
    pub(crate) fn has_enough(&self) {
        self.lack.set(Lack::Little);
    }

    /// Whether laws have given neither a part of the answer nor a conjecture.
    pub(crate) fn lacks_everything(&self) -> bool {
        self.lack.get() == Lack::Everything
    }

    pub(crate) fn of_sum(
        sum: impl Iterator<Item = (&'a Game, &'a Position)>,
        convention: &Convention,
    ) -> Self {
        let (mut positions, mut count) = (Vec::<(&Game, Position)>::new(), 0);
        let (mut large, mut small) = (Vec::new(), Vec::new());
        for (game, typed) in sum {
            count += 1;
            let group: &mut Vec<(&Game, &Position)> =
                if positions_below(typed).is_some() { &mut large } else { &mut small };
            if group
                .iter()
                .rev()
                .filter(|(known, _)| known.is(game))
                .nth(POSITIONS_USED - 1)
                .is_none()
            {
                group.push((game, typed));
            }
        }
        positions.extend(
            if large.is_empty() { small } else { large }
                .into_iter()
                .map(|(game, typed)| (game, typed.clone())),
        );
        let kinds = wanted_kinds(convention, count > 1, true);
        Wanted { positions, kinds, by_slices: true, lack: Lack::Everything.into() }
    }

    pub(crate) fn of_table(game: &'a Game, last: Position, convention: &Convention) -> Self {
        let kinds = wanted_kinds(convention, false, false);
        Wanted {
            positions: vec![(game, last)],
            kinds,
            by_slices: false,
            lack: Lack::Everything.into(),
        }
    }
}

/// A sum needs nimbers whatever is asked of it. Outcomes may do `in_part` where nimbers are wanted.
fn wanted_kinds(convention: &Convention, is_sum: bool, in_part: bool) -> Vec<ValueKind> {
    use ValueKind::{Nimbers, Outcomes};
    match () {
        () if convention.settings.misere => vec![Outcomes],
        () if convention.outcome_only && !is_sum => vec![Outcomes, Nimbers],
        () if in_part => vec![Nimbers, Outcomes],
        () => vec![Nimbers],
    }
}

impl<'a> LawSearch<'a> {
    pub(crate) fn new(wanted: &'a Wanted<'a>) -> Self {
        LawSearch { wanted, useful: None }
    }

    /// Opens a search for each reading of each position that no proved law gives.
    fn open(&self, context: &mut Context) -> Vec<usize> {
        let (allowance, mut useful) = (law_allowance(&context.options), Vec::new());
        for &(game, ref typed) in &self.wanted.positions {
            let mut positions = vec![(game.clone(), typed.clone(), Work::ZERO)];
            let parts = context.engines.enter(game, typed).ok().flatten();
            if let Some(parts) =
                parts.filter(|parts| self.wanted.by_slices && *parts != [typed.clone()])
            {
                let raw = context.laws.raw(game);
                let is_wider = raw.signature().required.len() > game.signature().required.len();
                let delay = if is_wider { DELAY } else { Work::ZERO };
                let large = parts.into_iter().filter(|part| positions_below(part).is_some());
                positions.extend(large.take(POSITIONS_USED).map(|part| (raw.clone(), part, delay)));
            }
            let readings = vec![OnceCell::new(); positions.len()];
            for (rank, &about) in (0..).zip(&self.wanted.kinds) {
                if self.wanted.lack.get() == Lack::Nimber && about == ValueKind::Outcomes {
                    continue;
                }
                for ((game, position, delay), readings) in positions.iter().zip(&readings) {
                    if context
                        .laws
                        .read(game, position, about)
                        .is_some_and(|(_, law)| law.proof().is_some())
                    {
                        continue;
                    }
                    let readings = readings.get_or_init(|| {
                        let readings = around(game, position, &context.budget);
                        narrowest(readings, &mut |typed| {
                            let enter = || context.engines.enter(game, typed);
                            matches!(context.budget.within(ENTRY_WORK, enter), Ok(Some(_)))
                        })
                    });
                    for (reading, domains) in (0..).zip(readings.iter().cloned()) {
                        let raised = domains.iter().position(has_no_zeros).filter(|&at| at > 0);
                        let raised = raised.map(|first| domains[first..].to_vec());
                        let is_one_search = domains[0].tuple().is_some() && raised.is_none();
                        let mut open = |domains, later: u64, allowance| {
                            // Only nimbers show a hidden sum, so they wait less where there are few searches.
                            let delay = *delay
                                + DELAY
                                    * (if is_one_search { rank } else { 2 * rank }
                                        + reading
                                        + later);
                            useful.push(context.laws.open(game, about, domains, delay, allowance));
                        };
                        if let Some(slice) =
                            slice_through(&domains[0], position).filter(|_| self.wanted.by_slices)
                        {
                            open(vec![slice], 2, SLICE_WORK.min(allowance));
                        }
                        [domains]
                            .into_iter()
                            .chain(raised)
                            .for_each(|domains| open(domains, 0, allowance));
                    }
                }
            }
        }
        useful.sort_unstable();
        useful.dedup();
        useful
    }

    /// The useful search that has had least, if any may go on.
    fn next(&mut self, context: &mut Context) -> Option<usize> {
        let (version, lack) = (context.laws.version, self.wanted.lack.get());
        if self.useful.as_ref().is_none_or(|known| (known.0, known.1) != (version, lack)) {
            self.useful = Some((version, lack, self.open(context)));
        }
        let (cache, useful) = (&context.laws, &self.useful.as_ref()?.2);
        let spent =
            useful.iter().fold(Work::ZERO, |all, &index| all + cache.searches[index].search.spent);
        let in_all = context.options.time.map_or(IN_ALL, |_| law_allowance(&context.options));
        let in_vain = match lack {
            Lack::Nimber if context.options.time.is_none() => FOR_A_NIMBER,
            Lack::Little => FOR_THE_REST,
            Lack::Nothing => Work::ZERO,
            _ => Work::UNLIMITED,
        };
        let open = useful.iter().copied().filter(|&index| {
            let search = &cache.searches[index].search;
            let times = if search.finding().is_some() { FOR_A_PROOF } else { 1 };
            !search.is_over() && spent < in_all && cache.spent_in_vain / times < in_vain
        });
        // A less likely search both starts later, and gets a smaller share.
        open.min_by_key(|&index| {
            let OpenSearch { search, delay, .. } = &cache.searches[index];
            let turn = *delay + (search.spent + search.forecast()) * (1 + delay.0 / DELAY.0);
            let is_close = search.search.as_ref().is_some_and(|search| {
                search.awaits_confirmation() && search.spec().domain.tuple().is_some()
            });
            if is_close { turn / FOR_A_CANDIDATE } else { turn }
        })
    }
}

impl<T> Method<T> for LawSearch<'_> {
    fn name(&self) -> String {
        "the search for a law".into()
    }

    fn estimate(&mut self, context: &mut Context) -> Result<Estimate> {
        Ok(self.next(context).map_or(Estimate::Idle, |_| Estimate::Open { delay: Work::ZERO }))
    }

    fn advance(&mut self, context: &mut Context, allowance: Work) -> Result<Attempt<T>> {
        let (version, end) = (context.laws.version, context.budget.spent() + allowance);
        while context.laws.version == version
            && context.budget.spent() < end
            && let Some(index) = self.next(context)
        {
            let forecast = context.laws.searches[index].search.forecast();
            if forecast > end - context.budget.spent() {
                return Ok(Attempt::NeedsMore(forecast));
            }
            context.laws.step(index, &context.options, &context.budget)?;
        }
        Ok(Attempt::NeedsMore(Work::ZERO))
    }

    fn annotate(&self, context: &Context, error: Error) -> Error {
        let (cache, Some((.., useful))) = (&context.laws, &self.useful) else { return error };
        let sought = useful.iter().filter_map(|&index| cache.searches[index].search.finding());
        let given = self
            .wanted
            .positions
            .iter()
            .flat_map(|(game, _)| cache.laws_of(game, ValueKind::Outcomes));
        let Some(finding) = sought.chain(given.map(|finding| &**finding)).next() else {
            return error.note(match &cache.refutation {
                Some(refutation) => refutation,
                None if useful.is_empty() => {
                    "no law is sought, as a law takes only ints, strings, tuples and sets of those, grids and trees"
                }
                None => "no law was found to answer from; `grundy law` says what was tried",
            });
        };
        let why = match caveats(finding).into_iter().next() {
            Some(caveat) if !finding.guards().is_empty() || finding.is_outsized() => caveat,
            _ if context.options.proved && finding.proof().is_none() => {
                "it is not proved, as `--proved` asks".into()
            }
            _ => "it does not settle this question".into(),
        };
        error.note(format!("a law was found: {}", finding.law.text())).note(why)
    }
}
