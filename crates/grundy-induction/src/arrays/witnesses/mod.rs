//! Learns from samples a few moves, as terms, of which one always does what the mex rule demands.
//!
//! It is not trusted. A move is built one choice at a time, and the few beginnings that are right at the
//! most samples are kept. The best whole move is taken, and the samples that it misses get another.

mod pieces;

use std::cmp::Reverse;

use grundy_core::{Budget, Work};
use grundy_model::arrays::{Choice, Family, Lambda, List, Name, Term, Values};
use itertools::{Itertools, iproduct};

pub(super) use self::pieces::Pieces;
use super::lemmas::Fact;
use super::samples::{self, Move, Sample};
use crate::{Halt, Step};

/// The variable for the value to reach.
pub(super) const TARGET: Name = 1 << 31;
const MOST_WITNESSES: usize = 6;
const BEAM: usize = 4;
const TRY_WORK: Work = Work(4);

#[derive(Clone, Debug)]
pub(super) struct Witness {
    pub(super) family: usize,
    /// For each counter and row, in order. Each may use the names before it.
    pub(super) picks: Vec<(Name, Pick)>,
}

#[derive(Clone, Debug)]
pub(super) enum Pick {
    Counter(Term),
    Row(Lambda),
}

/// A sample, a value to reach from it, and the moves that do.
#[derive(Clone)]
pub(super) struct Task<'a> {
    pub(super) index: usize,
    pub(super) sample: &'a Sample,
    pub(super) target: i64,
    pub(super) moves: Vec<&'a Move>,
}

/// The first choices of a move, and the tasks that it may yet do.
struct Beginning<'a> {
    picks: Vec<(Name, Pick)>,
    tasks: Vec<Task<'a>>,
}

/// A next choice, and what it is at each task.
type Extension = (Pick, Vec<Option<Vec<i64>>>);

pub(super) fn find(
    families: &[Family],
    pieces: &Pieces,
    mut tasks: Vec<Task>,
    budget: &Budget,
) -> Step<Vec<Witness>> {
    let mut witnesses = Vec::new();
    while !tasks.is_empty() {
        let each = families.iter().enumerate().map(|(index, family)| {
            Ok(best_of(index, family, pieces, &tasks, budget)?.map(|best| (index, best)))
        });
        let best = each
            .flatten_ok()
            .collect::<Step<Vec<_>>>()?
            .into_iter()
            .min_by_key(|it| Reverse(it.1.tasks.len()));
        let Some((family, best)) = best.filter(|_| witnesses.len() < MOST_WITNESSES) else {
            return Err(Halt::Unproved(
                "no formula was found for the moves that the law demands".into(),
            ));
        };
        tasks.retain(|task| best.tasks.binary_search_by_key(&task.index, |it| it.index).is_err());
        witnesses.push(Witness { family, picks: best.picks });
    }
    Ok(witnesses)
}

/// The cases of lemmas that say why the witnesses' pieces exist.
pub(super) fn hints(pieces: &Pieces, witnesses: &[Witness]) -> Vec<Fact> {
    let terms = witnesses.iter().flat_map(|it| &it.picks).map(|(_, pick)| match pick {
        Pick::Counter(term) => term.clone(),
        Pick::Row(row) => row.at(&0.into()),
    });
    let terms = terms.collect_vec();
    let is_used = |part| terms.iter().any(|term| term.parts().contains(&part));
    pieces.hints.iter().filter(|(part, _)| is_used(part)).map(|(_, fact)| fact.clone()).collect()
}

fn best_of<'a>(
    index: usize,
    family: &Family,
    pieces: &Pieces,
    tasks: &[Task<'a>],
    budget: &Budget,
) -> Step<Option<Beginning<'a>>> {
    let own = tasks.iter().filter_map(|task| task.keeping(|it| it.family == index)).collect_vec();
    let mut beam =
        Vec::from_iter((!own.is_empty()).then_some(Beginning { picks: Vec::new(), tasks: own }));
    for (at, choice) in family.region.0.iter().enumerate() {
        let (choices, mut next) = (&family.region.0[at..], Vec::new());
        let (Choice::Counter { name, .. } | Choice::Row { name, .. }) = *choice else { continue };
        for beginning in &beam {
            let extensions = match choice {
                Choice::Row { span, .. } => {
                    beginning.rows(pieces.for_row(choices), span, budget)?
                }
                _ => beginning.counters(pieces, choices, budget)?,
            };
            next.extend(
                extensions.into_iter().map(|extension| beginning.extended(name, extension)),
            );
        }
        next.sort_by_key(|it| Reverse(it.tasks.len()));
        beam = next.into_iter().filter(|it| !it.tasks.is_empty()).take(BEAM).collect();
    }
    Ok(beam.into_iter().next())
}

impl Task<'_> {
    fn keeping(&self, test: impl Fn(&Move) -> bool) -> Option<Self> {
        let moves = self.moves.iter().copied().filter(|it| test(it)).collect_vec();
        (!moves.is_empty()).then_some(Self { moves, ..*self })
    }
}

impl Beginning<'_> {
    /// With the choices that it has made so far.
    fn each<T>(&self, budget: &Budget, read: impl Fn(&mut Values<i64>) -> T) -> Step<Vec<T>> {
        let at = |task: &Task| {
            samples::at(&task.sample.position, budget, |values| {
                values.set(TARGET, task.target);
                for ((name, pick), made) in self.picks.iter().zip(&task.moves[0].choices) {
                    match pick {
                        Pick::Counter(_) => values.set(*name, made[0]),
                        Pick::Row(_) => values.set_array(*name, made.clone()),
                    }
                }
                read(values)
            })
        };
        self.tasks.iter().map(at).collect()
    }

    fn extended(&self, name: Name, (pick, made): Extension) -> Self {
        let mut tasks = Vec::new();
        for (task, made) in self.tasks.iter().zip(made) {
            tasks.extend(task.keeping(|it| Some(&it.choices[self.picks.len()]) == made.as_ref()));
        }
        Self { picks: self.picks.iter().cloned().chain([(name, pick)]).collect(), tasks }
    }

    fn rows(&self, rows: Vec<Lambda>, span: &Term, budget: &Budget) -> Step<Vec<Extension>> {
        let lists = rows.iter().map(|row| List::dense(span.clone(), |at| row.at(at))).collect_vec();
        let made =
            self.each(budget, |values| lists.iter().map(|it| it.members(values)).collect_vec())?;
        let column = |index: usize| made.iter().map(|all| all[index].clone()).collect_vec();
        let all = rows.into_iter().enumerate().map(|(index, row)| (Pick::Row(row), column(index)));
        Ok(all.unique_by(|(_, made)| made.clone()).collect())
    }

    /// The best of the terms `x + y + c` and `x - y + c`.
    fn counters(
        &self,
        pieces: &Pieces,
        choices: &[Choice],
        budget: &Budget,
    ) -> Step<Vec<Extension>> {
        let is_counter =
            |(name, pick): &(Name, Pick)| matches!(pick, Pick::Counter(_)).then_some(*name);
        let own =
            pieces.for_counter(choices, &self.picks.iter().filter_map(is_counter).collect_vec());
        let (likely, others) =
            pieces.numbers.split_at(pieces.numbers.len().min(3 * pieces.hints.len()));
        let terms = [&[0.into()], likely, &own, others].concat();
        let values =
            self.each(budget, |values| terms.iter().map(|it| values.of(it)).collect_vec())?;
        let column = |index: usize| {
            values.iter().map(|all| all[index].map(|it| it.clamp(-1 << 40, 1 << 40))).collect_vec()
        };
        let numbers = terms.iter().enumerate().map(|(index, term)| (term, column(index)));
        let numbers = numbers.unique_by(|(_, values)| values.clone()).collect_vec();
        let is_right = |task: &Task| {
            task.moves.iter().map(|it| it.choices[self.picks.len()][0]).dedup().collect_vec()
        };
        let right = self.tasks.iter().map(is_right).collect_vec();
        budget.spend(TRY_WORK * (10 * (numbers.len() as u64).pow(2) * right.len() as u64))?;
        let made = |&(x, sign, y, _): &(usize, i64, usize, i64)| {
            numbers[x].1.iter().zip(&numbers[y].1).map(move |(x, y)| Some((*x)? + sign * (*y)?))
        };
        // A fold that no hint speaks of is the hardest to reason about.
        let cost = |(term, _): &(&Term, _)| match term.parts().iter().any(|it| it.op().is_fold()) {
            true if !likely.contains(term) && !own.contains(term) => 4,
            _ => 2 * usize::from(!term.is(0)),
        };
        let (costs, mut scored) = (numbers.iter().map(cost).collect_vec(), Vec::new());
        for (x, sign, y) in iproduct!(0..numbers.len(), [1, -1], 0..numbers.len()) {
            let mut scores = [0; 5];
            for (made, right) in made(&(x, sign, y, 0))
                .zip(&right)
                .filter(|_| sign < 0 && y > 0 || sign > 0 && y <= x)
            {
                for off in made.iter().flat_map(|made| right.iter().map(move |it| it - made + 2)) {
                    if (0..5).contains(&off) {
                        scores[off as usize] += 1;
                    }
                }
            }
            for (constant, score) in (-2_i64..).zip(scores).filter(|it| it.1 > 0) {
                let size = costs[x] + costs[y] + constant.unsigned_abs() as usize;
                scored.push(((Reverse(score), size, x + y), (x, sign, y, constant)));
            }
        }
        scored.sort_unstable();
        let extension = |(_, form @ (x, sign, y, constant)): (_, (usize, i64, usize, i64))| {
            let term = numbers[x].0 + numbers[y].0 * sign + constant;
            (Pick::Counter(term), made(&form).map(|it| Some(vec![it? + constant])).collect_vec())
        };
        Ok(scored
            .into_iter()
            .map(extension)
            .unique_by(|(_, made)| made.clone())
            .take(BEAM)
            .collect())
    }
}
