//! Threads that help a long search, through a shared memo.
//!
//! Each searches from the same root as the first thread, and puts off the positions that another
//! has claimed, as in Weill's ABDADA. They work in *shifts*, between which the first thread alone
//! reviews the plan and lets the memo grow. Only that thread reports a fault.
//!
//! Values never depend on timing. The positions visited do, and so does the count of work.

use std::sync::mpsc::{Receiver, Sender, channel};

use super::Canonical;
use super::game::Game;
use super::symmetry::Sorter;
use crate::memo::Memo;
use crate::search::{Couples, Known, Losers, Pause, Search};
use crate::{Budget, KeyPlan, Position, Result, RulesFactory, Tuning, host};

const MAX_HELPERS: usize = 63;
/// Each shift begins at the root, so a deeper search goes on alone.
const MAX_DEPTH: usize = 1 << 12;
/// A shift pays if the threads find so many values for each that the first stores.
const GAIN: f64 = 1.15;
/// After shifts that did not, the first thread works alone for at most so many times as long.
const MAX_REST: u64 = 64;

pub(super) struct Crew {
    /// How many helpers there may be.
    size: usize,
    helpers: Vec<Helper>,
    /// A process that is forked has none of the threads.
    process: u32,
    /// The helpers have not heard of the present plan.
    pub(super) is_behind: bool,
    /// The work to do alone before the next shift.
    wait: u64,
    /// How many shifts' worth of that follows the next that does not pay.
    rest: u64,
    /// The helpers' visits in all.
    pub(super) visits: u64,
    tuning: Tuning,
}

struct Helper {
    jobs: Sender<Job>,
    reports: Receiver<Report>,
}

struct Job {
    /// If it has changed, with whether values are in an array.
    plan: Option<(KeyPlan, bool)>,
    sorter: Option<Sorter>,
    task: Task,
    root: Position,
    memo: Memo,
}

/// A memo that is handed back, and the visits made.
type Report = (Memo, u64);

#[derive(Clone)]
enum Task {
    Search(Losers),
    Couples { guess: Option<u32>, value_bits: u32, wants_move: bool },
}

/// The first thread's search.
pub(super) enum Searcher<'a> {
    Search(&'a mut Search),
    Couples(&'a mut Couples, Option<u32>),
}

impl Searcher<'_> {
    fn work(&self) -> u64 {
        match self {
            Self::Search(search) => search.effort().work,
            Self::Couples(couples, _) => couples.tally().work,
        }
    }

    fn depth(&self) -> usize {
        match self {
            Self::Search(search) => search.path().len(),
            Self::Couples(couples, _) => couples.depth(),
        }
    }

    fn task(&mut self, memo: &Memo) -> Task {
        match self {
            Self::Search(search) => Task::Search(search.losers(memo)),
            Self::Couples(couples, guess) => Task::Couples {
                guess: *guess,
                value_bits: couples.value_bits(),
                wants_move: couples.wants_move,
            },
        }
    }

    /// Goes on from a root, or begins there, unless the memo settles it.
    fn run(
        &mut self,
        root: u64,
        game: &mut Game,
        memo: &mut Memo,
        until: u64,
    ) -> Result<Option<Pause>> {
        match self {
            Self::Search(search) if memo.get(root).is_none() => {
                search.resume(root);
                search.run(game, memo, until).map(Some)
            }
            Self::Couples(couples, guess) if !Known::of(root, memo).settles(*guess) => {
                couples.start(root, *guess, memo);
                couples.run(game, memo, until)
            }
            _ => Ok(Some(Pause::Done)),
        }
    }
}

impl Crew {
    pub(super) fn new(threads: usize, tuning: Tuning) -> Self {
        Self {
            size: threads.saturating_sub(1).min(MAX_HELPERS),
            helpers: Vec::new(),
            process: 0,
            is_behind: true,
            wait: tuning.search_alone,
            rest: 1,
            visits: 0,
            tuning,
        }
    }

    /// Ends the threads, and so gives back their memory.
    pub(super) fn dismiss(&mut self) {
        self.helpers.clear();
    }

    /// Ends the threads for good, and says whether there were any.
    pub(super) fn retire(&mut self) -> bool {
        let had_any = !std::mem::take(&mut self.helpers).is_empty();
        self.size = if had_any { 0 } else { self.size };
        had_any
    }

    /// The work that a search must last, to be likely to repay waking the helpers.
    fn short_wait(&self) -> u64 {
        (self.tuning.search_alone / 8).max(1)
    }
}

impl Game {
    /// Runs a search from `root` until its work reaches `until`, with help if that may pay. Gives
    /// `None` where [`Couples::run`] does.
    pub(super) fn search(
        &mut self,
        mut searcher: Searcher<'_>,
        root: u64,
        memo: &mut Memo,
        until: u64,
    ) -> Result<Option<Pause>> {
        if !self.may_have_help() {
            return searcher.run(root, self, memo, until);
        }
        loop {
            let before = searcher.work();
            let pause = if self.crew.wait == 0 && searcher.depth() <= MAX_DEPTH && self.hire() {
                self.shift(&mut searcher, root, memo, until)?
            } else {
                let wait = if self.crew.wait == 0 { u64::MAX } else { self.crew.wait };
                let pause = searcher.run(root, self, memo, until.min(before.saturating_add(wait)));
                self.crew.wait = self.crew.wait.saturating_sub(searcher.work() - before);
                pause?
            };
            if pause != Some(Pause::Tired) {
                self.crew.wait = self.crew.wait.max(self.crew.short_wait());
                return Ok(pause);
            } else if searcher.work() >= until {
                return Ok(pause);
            }
        }
    }

    fn may_have_help(&self) -> bool {
        // An audit's small allowance of moves is for one thread.
        let is_free = self.is_planned() && self.ledger.allowed == u64::MAX;
        self.crew.size > 0 && is_free && !self.keys.layout.fields.is_empty()
    }

    /// Sets each helper searching, until [`Self::recall_helpers`].
    fn send_helpers(&mut self, task: &Task, root: &Position, memo: &Memo) {
        let is_new = std::mem::take(&mut self.crew.is_behind);
        self.crew.helpers.retain(|helper| {
            let plan = self.plan.clone().filter(|_| is_new).map(|plan| (plan, self.is_dense));
            let (sorter, task, root) = (self.sorter.clone(), task.clone(), root.clone());
            memo.another().is_some_and(|memo| {
                helper.jobs.send(Job { plan, sorter, task, root, memo }).is_ok()
            })
        });
    }

    fn recall_helpers(&mut self) -> Vec<Report> {
        self.budget.recall();
        let reports = self.crew.helpers.iter().filter_map(|helper| helper.reports.recv().ok());
        let reports = reports.collect();
        self.budget.end_recall();
        reports
    }

    /// Starts the helpers if that is yet to be done, and says whether there are any.
    fn hire(&mut self) -> bool {
        if !self.may_have_help() {
            return false;
        }
        let crew = &mut self.crew;
        if crew.helpers.is_empty() || crew.process != std::process::id() {
            let start = |_| Helper::start(self.rules.twin()?, crew.tuning, self.budget.clone());
            let helpers: Vec<_> = (0..crew.size).map_while(start).collect();
            (crew.size, crew.helpers) = (helpers.len(), helpers);
            (crew.process, crew.is_behind) = (std::process::id(), true);
        }
        crew.size > 0
    }

    fn shift(
        &mut self,
        searcher: &mut Searcher<'_>,
        root: u64,
        memo: &mut Memo,
        until: u64,
    ) -> Result<Option<Pause>> {
        let (position, task, before) =
            (self.keys.position(root)?, searcher.task(memo), searcher.work());
        memo.share(&self.budget)?;
        let is_new = self.crew.is_behind;
        self.send_helpers(&task, &position, memo);
        let result = searcher.run(root, self, memo, until);

        let (others, visits): (Vec<_>, Vec<u64>) = self.recall_helpers().into_iter().unzip();
        let (crew, gain) = (&mut self.crew, memo.unshare(others));
        crew.visits += visits.iter().sum::<u64>();
        // Under a new plan the helpers were compiling.
        if gain >= GAIN {
            crew.rest = 1;
        } else if !is_new && crew.tuning.is_frugal() {
            crew.wait = crew.rest.saturating_mul(searcher.work() - before);
            crew.rest = MAX_REST.min(2 * crew.rest);
        }
        match result {
            // Unless the budget says so too, the memo must grow, which one thread will see to.
            Err(error) if error.is_pause() => {
                self.budget.check()?;
                crew.wait = crew.wait.max(crew.short_wait());
                Ok(Some(Pause::Tired))
            }
            result => result,
        }
    }
}

impl Helper {
    fn start(twin: RulesFactory, tuning: Tuning, budget: Budget) -> Option<Self> {
        let ((jobs, inbox), (outbox, reports)) = (channel::<Job>(), channel());
        let serve = move || {
            let mut game = Game::new(twin(), Default::default(), &tuning, budget);
            for Job { plan, sorter, task, root, memo } in inbox {
                if let Some((plan, is_dense)) = plan {
                    game.forget();
                    game.settle_canonical(Canonical::Never);
                    game.canonical = if plan.canonical { Canonical::Now } else { Canonical::Never };
                    game.prepare(plan, is_dense);
                }
                game.sorter = sorter;
                let report = task.run(&root, &mut game, memo, tuning.max_held);
                let _ = game.pay();
                if outbox.send(report).is_err() {
                    break;
                }
            }
        };
        host::spawn_for_rules("search", serve).ok().map(|()| Self { jobs, reports })
    }
}

impl Task {
    /// Searches until the shift ends or anything is amiss, and gives the number of visits too.
    fn run(self, root: &Position, game: &mut Game, mut memo: Memo, max_held: usize) -> Report {
        let budget = game.budget.clone();
        let Ok(root) = game.keys.key(root, &budget) else { return (memo, 0) };
        let visits = match self {
            Self::Search(losers) => {
                let mut search = Search::new(max_held, budget).with_losers(losers);
                let _ = Searcher::Search(&mut search).run(root, game, &mut memo, u64::MAX);
                search.effort().visits
            }
            Self::Couples { guess, value_bits, wants_move } => {
                let mut couples = Couples::new(value_bits, max_held, budget);
                couples.wants_move = wants_move;
                let _ = Searcher::Couples(&mut couples, guess).run(root, game, &mut memo, u64::MAX);
                couples.tally().expansions
            }
        };
        (memo, visits)
    }
}
