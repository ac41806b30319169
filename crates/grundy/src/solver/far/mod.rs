//! Positions out of reach: seeing that they are, finding a law, and answering from it.
//!
//! Computing comes first wherever it may succeed. A proved law is used as soon as it is in hand,
//! and a checked one gives a conjecture only where computing is expected to fail, or has.

mod certified;
mod lawbook;
mod reach;
mod terms;
mod totals;
mod trial;

use std::time::{Duration, Instant};

use grundy_core::Position as Inner;
use grundy_laws::Finding;
use grundy_laws::moves::Effort;
use grundy_model::ValueKind;

pub(super) use self::lawbook::Lawbook;
use self::reach::{Reach, bulk, gauge, may_be_near};
use self::terms::{Far, Term, Valuer};
use self::trial::Ruling;
use super::Solver;
use crate::conjecture::{Prediction, Trial};
use crate::laws::{Hunt, caveats, checked_ranges, extent};
use crate::{
    Conjecture, Error, ErrorKind, Game, Law, Options, Outcome, Position, Result, Solution,
};

/// For the walk that gauges a position, and for a first try at computing one that looks far.
const GLANCE: Duration = Duration::from_millis(120);
const GLANCE_MEMORY: u64 = 256 << 20;
/// Where the gauge is in doubt: how long a law is sought before a second try, and that try's time.
const FIRST_LOOK: Duration = Duration::from_secs(1);
const SECOND_TRY: Duration = Duration::from_secs(10);
/// For computing, before a conjecture is given in place of an answer.
const LAST_TRY: Duration = Duration::from_secs(2);
const TRY_MEMORY: u64 = 1 << 30;
/// The most time that is thought worth computing for, where the user sets no limit.
const WORTH_WAITING: Duration = Duration::from_secs(120);
/// The share of the time for which an unproved law is checked further.
const CONFIRMATION_PARTS: u32 = 20;
/// How long a law of nimbers is still sought once one of outcomes is in hand, with no time limit.
const NIMBERS_WANTED_FOR: Duration = Duration::from_secs(4);
/// Looking for a law takes at most this share of the time that computing would.
const LAW_SHARE: f64 = 0.1;
/// More positions than this fit no machine.
const HOPELESS: f64 = 1e11;

type Sum<'a> = [(&'a Game, Position)];

/// What laws say of a sum.
enum ByLaws {
    Proved(Solution),
    Unproved(Solution, Vec<Law>, Trial),
    /// One of them fails at this very sum, and has been given up.
    Refuted,
    Nothing,
}

/// What a solver remembers of far positions.
#[derive(Default)]
pub(super) struct Afar {
    book: Lawbook,
    hunt: Option<Hunt>,
    /// For each game, the bulk of the largest position that was computed.
    computed: Vec<(Game, f64)>,
    /// The warnings and explanations that have been given.
    told: Vec<String>,
}

impl Afar {
    pub(super) fn give(&mut self, game: &Game, finding: &Finding) {
        self.book.given.push((game.clone(), finding.clone()));
    }
}

impl Solver {
    /// Whether a law could be of use for this sum.
    pub(super) fn is_bulky(&self, sum: &Sum) -> bool {
        !self.options.plain
            && sum.iter().all(|(game, _)| !game.is_loopy())
            && sum.iter().any(|(game, typed)| game.listed().is_none() && bulk(&typed.0).is_some())
    }

    pub(super) fn answer(&mut self, sum: &Sum, explain: bool) -> Result<Solution> {
        if !self.is_bulky(sum) {
            return self.compute(sum, explain);
        }
        crate::planner::plan(sum.iter().map(|&(game, _)| game), &self.options)?;
        let terms = self.terms(sum, false)?;
        if terms.iter().all(|term| term.far.is_none()) {
            let computed = self.compute_and_note(sum, explain);
            return computed.or_else(|error| self.after_failure(sum, error));
        }
        let positions =
            terms.iter().filter_map(|term| Some(term.far.as_ref()?.positions)).fold(0.0, f64::max);
        if let Some(solution) = self.by_laws(sum, &terms, self.patience().as_secs_f64())? {
            return Ok(solution);
        }
        self.tell(format!("play may reach about {positions:.0e} positions, so a law is sought"));
        if let Ok(solution) = self.briefly(sum, self.share(GLANCE), GLANCE_MEMORY) {
            return Ok(solution);
        }
        let fits = positions < self.budget.memory() as f64;
        if !fits && let Some(solution) = self.second_try(sum, &terms)? {
            return Ok(solution);
        }
        if let Some(solution) = self.by_new_laws(sum, &terms, fits, None)? {
            return Ok(solution);
        }
        let computed = if positions < HOPELESS {
            self.compute_and_note(sum, explain)
        } else {
            // The walk may have been wrong.
            self.briefly(sum, self.share(8 * GLANCE), TRY_MEMORY).map_err(|error| {
                match error.kind() {
                    ErrorKind::Time | ErrorKind::Memory => {
                        Error::new(ErrorKind::Reach, "this position is too large to compute")
                    }
                    _ => error,
                }
            })
        };
        computed.or_else(|error| self.after_failure(sum, error))
    }

    /// A fruitless hunt takes all the time there is, so where the gauge is in doubt, computing has
    /// its share early.
    fn second_try(&mut self, sum: &Sum, terms: &[Term]) -> Result<Option<Solution>> {
        let far = terms.iter().filter_map(|term| term.far.as_ref());
        if !far.flat_map(|far| &far.parts).all(may_be_near) {
            return Ok(None);
        }
        let by_law = self.by_new_laws(sum, terms, false, Some(self.share(FIRST_LOOK)))?;
        let time = SECOND_TRY.min(self.patience() / 3);
        Ok(by_law.or_else(|| self.briefly(sum, time, TRY_MEMORY).ok()))
    }

    pub(super) fn time_left(&self) -> Option<Duration> {
        self.options.time.map(|time| time.saturating_sub(self.started.elapsed()))
    }

    fn patience(&self) -> Duration {
        self.time_left().unwrap_or(WORTH_WAITING)
    }

    /// At most `time`, and a small part of what is left.
    fn share(&self, time: Duration) -> Duration {
        time.min(self.patience() / 8)
    }

    /// The options, with the time that is left.
    pub(super) fn present_options(&self) -> Options {
        self.time_left().into_iter().fold(self.options.clone(), Options::time)
    }

    fn compute_and_note(&mut self, sum: &Sum, explain: bool) -> Result<Solution> {
        let solution = self.compute(sum, explain)?;
        for (game, size) in sum.iter().filter_map(|(game, typed)| Some((*game, bulk(&typed.0)?))) {
            match self.afar.computed.iter_mut().find(|(known, _)| known.is(game)) {
                Some((_, largest)) => *largest = largest.max(size),
                None => self.afar.computed.push((game.clone(), size)),
            }
        }
        Ok(solution)
    }

    fn briefly(&self, sum: &Sum, time: Duration, memory: u64) -> Result<Solution> {
        let options = self.options.quiet().time(time).memory(memory.min(self.budget.memory()));
        Solver::new(&options).compute(sum, false)
    }

    /// The terms of a sum. With `all`, every one that a law could serve counts as far.
    fn terms(&mut self, sum: &Sum, all: bool) -> Result<Vec<Term>> {
        let mut entrance = Solver::new(&self.present_options().plain(true));
        let mut terms: Vec<Term> = Vec::new();
        for &(game, ref typed) in sum {
            let size = bulk(&typed.0).filter(|_| game.listed().is_none());
            let is_known = |size| {
                self.afar.computed.iter().any(|(known, most)| known.is(game) && size <= *most)
            };
            let Some(size) = size.filter(|&size| all || !is_known(size)) else {
                terms.push(Term { game: game.clone(), typed: typed.0.clone(), far: None });
                continue;
            };
            let typed = game.signature().fit(typed.clone())?.0;
            let parts = entrance.parts(game, &typed)?;
            let of_parts =
                if parts == [typed.clone()] { game.clone() } else { self.afar.book.raw(game) };
            let positions = if all { Some(size) } else { self.gauge(game, &of_parts, &parts)? };
            let far = positions.map(|positions| Far { of_parts, parts, positions });
            terms.push(Term { game: game.clone(), typed, far });
        }
        Ok(terms)
    }

    /// About how many positions play can reach from the parts, if that is far.
    fn gauge(&self, game: &Game, of_parts: &Game, parts: &[Inner]) -> Result<Option<f64>> {
        let Some((part, size)) = parts
            .iter()
            .filter_map(|part| Some((part, bulk(part)?)))
            .max_by(|a, b| a.1.total_cmp(&b.1))
        else {
            return Ok(None);
        };
        let law = self.afar.book.read(of_parts, part, ValueKind::Outcomes);
        if law.as_ref().is_some_and(|law| law.finding.proof().is_some() || size > HOPELESS) {
            return Ok(Some(size));
        }
        let budget =
            self.options.budget(Some(self.share(if law.is_some() { GLANCE / 8 } else { GLANCE })));
        Ok(match game.instantiate(true, &budget).map(|mut rules| gauge(&mut *rules, part)) {
            Ok(Reach::Far(positions)) => Some(positions),
            _ => None,
        })
    }

    /// A limit or a fault at this size may still leave a law to answer from.
    fn after_failure(&mut self, sum: &Sum, error: Error) -> Result<Solution> {
        let is_hopeful =
            matches!(error.kind(), ErrorKind::Time | ErrorKind::Memory | ErrorKind::Reach);
        if !is_hopeful || self.patience().is_zero() {
            return Err(error);
        }
        self.engines.clear();
        let Ok(terms) = self.terms(sum, true) else { return Err(error) };
        if let Some(solution) = self.by_new_laws(sum, &terms, false, None)? {
            return Ok(solution);
        }
        let games: Vec<Game> = terms
            .iter()
            .flat_map(|term| Some([term.game.clone(), term.far.as_ref()?.of_parts.clone()]))
            .flatten()
            .collect();
        let Some(finding) = self.afar.book.findings(&games).next() else {
            let no_law = "no law was found to answer from; `grundy law` says what was tried";
            return Err(
                error.note(self.afar.book.refutations.last().map_or(no_law, String::as_str))
            );
        };
        let why = match caveats(finding).into_iter().next() {
            Some(caveat) if !finding.guards().is_empty() => caveat,
            _ if self.options.proved && finding.proof().is_none() => {
                "it is not proved, as `--proved` asks".into()
            }
            _ => "it does not settle this question".into(),
        };
        Err(error.note(format!("a law was found: {}", finding.law.text())).note(why))
    }

    /// What would settle the question, the most wanted first.
    fn abouts(&self, terms: &[Term]) -> &'static [ValueKind] {
        match terms[0].game.is_misere() {
            true => &[ValueKind::Outcomes],
            false => &[ValueKind::Nimbers, ValueKind::Outcomes],
        }
    }

    fn by_new_laws(
        &mut self,
        sum: &Sum,
        terms: &[Term],
        may_compute: bool,
        look: Option<Duration>,
    ) -> Result<Option<Solution>> {
        loop {
            self.seek_laws(terms, may_compute, look)?;
            let refuted = self.afar.book.refutations.len();
            let seconds = if may_compute { self.patience().as_secs_f64() } else { 0.0 };
            let solution = self.by_laws(sum, terms, seconds)?;
            if solution.is_some() || self.afar.book.refutations.len() == refuted {
                return Ok(solution);
            }
        }
    }

    /// Seeks laws until they settle the terms, time is up, or computing looks quicker. It also stops
    /// after `look`, unless a law gives the outcome by then.
    fn seek_laws(
        &mut self,
        terms: &[Term],
        may_compute: bool,
        look: Option<Duration>,
    ) -> Result<()> {
        let (started, options) = (Instant::now(), self.present_options());
        let hunt = self
            .afar
            .hunt
            .get_or_insert_with(|| Hunt::new(&options.quiet(), options.time, CONFIRMATION_PARTS))
            .clone();
        let mut until = look.map_or(hunt.deadline, |look| hunt.deadline.min(started + look));
        let mut settled_at = None;
        loop {
            let settles = |about| {
                Valuer::new(&self.afar.book, about, &options)
                    .solve(terms)
                    .map(|settled| settled.is_some())
            };
            let (by_nimbers, by_outcomes) = (
                !terms[0].game.is_misere() && settles(ValueKind::Nimbers)?,
                settles(ValueKind::Outcomes)?,
            );
            let wants_nimbers = !(options.outcome_only || terms[0].game.is_misere());
            let is_settled = by_nimbers || by_outcomes && !wants_nimbers;
            if by_outcomes || by_nimbers {
                let left = hunt.deadline.saturating_duration_since(started);
                let more = if is_settled {
                    GLANCE * 8
                } else {
                    options.time.map_or(NIMBERS_WANTED_FOR, |_| left.mul_f64(0.7))
                };
                until = hunt.deadline.min(*settled_at.get_or_insert_with(Instant::now) + more);
            }
            let mut wanted = Vec::new();
            for &about in self.abouts(terms) {
                let is_second = (about == ValueKind::Nimbers) != wants_nimbers && terms.len() == 1;
                if is_settled && by_nimbers != (about == ValueKind::Nimbers)
                    || !is_settled && by_outcomes && about == ValueKind::Outcomes
                {
                    continue;
                }
                for (game, position) in self.unread(terms, about, is_settled, &options) {
                    let crowd = if game.signature().required.len()
                        > terms[0].game.signature().required.len()
                    {
                        2
                    } else {
                        0
                    };
                    self.afar.book.open(
                        &hunt,
                        &game,
                        &position,
                        about,
                        GLANCE * (crowd + if is_second { 8 } else { 0 }),
                    );
                    wanted.push((game, position, about));
                }
            }
            let forecast = wanted
                .iter()
                .map(|(game, position, _)| self.afar.book.time_to_reach(game, position));
            let forecast = forecast
                .flatten()
                .reduce(f64::min)
                .filter(|&seconds| may_compute && seconds < self.patience().as_secs_f64());
            if forecast.is_some_and(|seconds| started.elapsed().as_secs_f64() > LAW_SHARE * seconds)
                || !self.afar.book.advance(&wanted, until)?
            {
                return Ok(());
            }
        }
    }

    /// The positions that a law is still wanted for: of terms with no value, or else of the parts
    /// whose moves are to be found.
    fn unread(
        &self,
        terms: &[Term],
        about: ValueKind,
        is_settled: bool,
        options: &Options,
    ) -> Vec<(Game, Inner)> {
        let (valuer, mut unread) = (Valuer::new(&self.afar.book, about, options), Vec::new());
        for (term, far) in terms.iter().filter_map(|term| Some((term, term.far.as_ref()?))) {
            if valuer.far(term, far).is_some() && !(is_settled && options.moves > 0) {
                continue;
            }
            let typed =
                (!is_settled && !far.of_parts.is(&term.game)).then_some((&term.game, &term.typed));
            let parts = far
                .parts
                .iter()
                .filter(|part| bulk(part).is_some())
                .map(|part| (&far.of_parts, part));
            let all = parts
                .take(64)
                .chain(typed)
                .filter(|(game, position)| self.afar.book.read(game, position, about).is_none());
            unread.extend(all.map(|(game, position)| (game.clone(), position.clone())));
        }
        unread
    }

    /// The answer by the laws in hand, or an error with their conjecture. Only a proved law that
    /// gives all that is wanted is used if computing is expected to take under `seconds`.
    fn by_laws(&mut self, sum: &Sum, terms: &[Term], seconds: f64) -> Result<Option<Solution>> {
        let wants_nimbers = !(self.options.outcome_only || terms[0].game.is_misere());
        let is_all = |solution: &Solution| solution.nimber.is_some() || !wants_nimbers;
        let mut proved = None;
        if let ByLaws::Proved(solution) = self.consult(terms, true, seconds)? {
            if is_all(&solution) {
                return Ok(Some(solution));
            }
            proved = Some(solution);
        }
        if self.options.proved {
            return Ok(proved);
        }
        let (predicted, laws, trial) = loop {
            match self.consult(terms, false, seconds) {
                Ok(ByLaws::Unproved(predicted, laws, trial)) => break (predicted, laws, trial),
                Ok(ByLaws::Refuted) => {}
                Err(error) if proved.is_none() || error.kind() == ErrorKind::Cancelled => {
                    return Err(error);
                }
                _ => return Ok(proved),
            }
        };
        let adds_nothing =
            |proved: &Solution| !is_all(&predicted) || proved.outcome != predicted.outcome;
        if proved.as_ref().is_some_and(adds_nothing) {
            return Ok(proved);
        } else if self.options.unproved {
            self.warn_of(&laws);
            return Ok(Some(predicted));
        }
        // An answer is worth a short wait.
        let far = || terms.iter().filter_map(|term| term.far.as_ref());
        if far().all(|far| far.positions < HOPELESS || far.parts.iter().all(may_be_near))
            && let Ok(computed) = self.briefly(sum, self.share(LAST_TRY), TRY_MEMORY)
        {
            return Ok(Some(computed));
        }
        let conjecture = Conjecture::new(Prediction::Solution(predicted), laws, trial);
        match proved {
            Some(proved) => Ok(Some(Solution { conjecture: Some(conjecture.into()), ..proved })),
            None => Err(Error::unsettled(conjecture)),
        }
    }

    /// What the laws in hand say: if `is_strict` the proved ones, and else all, tested.
    fn consult(&mut self, terms: &[Term], is_strict: bool, seconds: f64) -> Result<ByLaws> {
        let asked = self.present_options();
        // A predicted win needs a winning move, whether or not one is to be shown.
        let options = asked.clone().moves(asked.moves.max((!is_strict).into()));
        for &about in self.abouts(terms) {
            let valuer = Valuer::new(&self.afar.book, about, &options);
            let mut valuer = if is_strict { valuer.strict() } else { valuer };
            if asked.moves == 0 {
                valuer.effort = Effort::Glance;
            }
            let Some(settled) = valuer.solve(terms)? else { continue };
            let mut laws = settled.total.laws.clone();
            laws.retain(|law| law.proof().is_some() == is_strict);
            laws.sort_by_cached_key(|law| std::ptr::from_ref(*law).addr());
            laws.dedup_by(|a, b| std::ptr::eq(*a, *b));
            let is_second_best =
                about == ValueKind::Outcomes && !options.outcome_only && !terms[0].game.is_misere();
            if laws.is_empty() || (!is_strict || is_second_best) && settled.total.seconds < seconds
            {
                continue;
            }
            let mut solution = valuer.solution(terms, &settled)?;
            let mut laws: Vec<Law> =
                laws.into_iter().map(|law| Law::new(law.clone(), None)).collect();
            laws.sort_by_cached_key(Law::to_string);
            if is_strict {
                drop(valuer);
                laws.iter().for_each(|law| self.tell_method(&law.finding));
                return Ok(ByLaws::Proved(solution));
            }
            let is_missing = solution.outcome == Outcome::FirstWins && solution.moves.is_empty();
            let ruling = valuer.test(terms, is_missing.then_some(&settled.total.value))?;
            drop(valuer);
            if asked.moves == 0 {
                (solution.moves, solution.moves_complete) = (Vec::new(), true);
            }
            return Ok(match ruling {
                Ruling::Stands(trial) => ByLaws::Unproved(solution, laws, trial),
                Ruling::Refuted(law, at) => {
                    self.afar.book.refute(&law, &at);
                    ByLaws::Refuted
                }
            });
        }
        Ok(ByLaws::Nothing)
    }

    /// Says once of each law that an answer rests on it.
    fn warn_of(&mut self, laws: &[Law]) {
        for finding in laws.iter().map(|law| &law.finding) {
            let extent =
                extent(&checked_ranges(&finding.checked, &finding.domain), &finding.domain);
            let text = finding.law.text();
            let warning = format!(
                "the answer rests on a law that is checked for {extent}, and not proved: {text}"
            );
            if !self.afar.told.contains(&warning) {
                self.options.warn.tell(|| [warning.clone()].into_iter().chain(caveats(finding)));
                self.afar.told.push(warning);
            }
        }
    }

    fn tell_method(&mut self, finding: &Finding) {
        if let Some(proof) = finding.proof().filter(|_| self.options.explain.is_heard()) {
            self.tell(format!(
                "method: a law, proved by {}: {}",
                proof.method(),
                finding.law.text()
            ));
        }
    }

    fn tell(&mut self, line: String) {
        if self.options.explain.is_heard() && !self.afar.told.contains(&line) {
            self.options.explain.tell(|| [line.clone()]);
            self.afar.told.push(line);
        }
    }
}
