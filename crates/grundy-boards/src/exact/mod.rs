//! The true values of a board whose marks and bars have been read from the rules.

#[cfg(test)]
mod tests;

use grundy_core::{Budget, Result, Work};
use grundy_model::board::{Board as Reading, Mark, Move};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::marking::{self, Board, MoveId, Nimbers};
use crate::walk;

const MOST_MOVES: usize = 8192;
const MOST_BARS: usize = 1 << 20;
/// A larger set of moves is kept as a bar without a look at its subsets.
const LARGEST_PRUNED: usize = 6;
const BAR_WORK: u64 = 300;

/// The solving of one board, a step at a time.
pub struct Exact(Plan);

pub struct Values {
    /// For each move from the first station, the nimber that it leaves.
    pub options: Vec<u32>,
    /// Whether those tell only which are 0.
    pub is_outcome_only: bool,
    /// Why, in a sentence.
    pub law: String,
}

enum Plan {
    Marking(Box<Marking>),
    Walk { edges: Vec<(usize, usize)>, vertices: usize, targets: Vec<usize> },
}

struct Marking {
    /// The number of each move that was read.
    ids: Vec<MoveId>,
    has_endings: bool,
    /// The moves that end the game at once.
    last: FxHashSet<MoveId>,
    worthy: Vec<MoveId>,
    board: Board,
    nimbers: Nimbers,
}

impl Values {
    pub fn nimber(&self) -> u32 {
        grundy_core::mex_of(self.options.clone())
    }
}

impl Exact {
    /// `None` if it is of no kind that can be solved, or the budget has run out.
    pub fn new(reading: &Reading, budget: &Budget) -> Option<Self> {
        Some(Exact(match &reading.stations[..] {
            [moves] => Plan::Marking(Marking::new(moves, &reading.endings, budget)?.into()),
            stations @ [first, ..] if reading.endings.is_empty() => Plan::Walk {
                edges: edges_of_walk(stations)?,
                vertices: stations.len(),
                targets: first.iter().map(|it| it.station).collect(),
            },
            _ => return None,
        }))
    }

    /// Does a piece of the work, and gives the values once that is all.
    pub fn step(&mut self, budget: &Budget) -> Result<Option<Values>> {
        match &mut self.0 {
            Plan::Marking(marking) => marking.step(budget),
            Plan::Walk { edges, vertices, targets } => {
                let largest = walk::matching_without(edges, 0, budget)?;
                let wins =
                    |&to: &usize| Ok((walk::matching_without(edges, to, budget)? < largest).into());
                let options = targets.iter().map(wins).collect::<Result<_>>()?;
                Ok(Some(Values { options, is_outcome_only: true, law: walk::law(*vertices) }))
            }
        }
    }
}

/// The edges, if the token walks on an undirected graph and may enter just the stations that it has not
/// been at. So one mark, its gate, must bar each station, and be made just as the token comes or goes.
fn edges_of_walk(stations: &[Vec<Move>]) -> Option<Vec<(usize, usize)>> {
    let moves =
        || stations.iter().enumerate().flat_map(|(from, all)| all.iter().map(move |it| (from, it)));
    let (mut gates, mut shuts_on_entry) = (vec![None; stations.len()], vec![true; stations.len()]);
    for (from, Move { station, marks, bars }) in moves() {
        let [bar] = &bars[..] else { return None };
        let [gate] = bar[..] else { return None };
        (from != *station && *gates[*station].get_or_insert(gate) == gate).then_some(())?;
        shuts_on_entry[*station] &= marks.contains(&gate) && *station > 0;
    }
    gates.iter().flatten().all_unique().then_some(())?;
    let owners: FxHashMap<Mark, usize> =
        gates.iter().zip(0..).filter_map(|(gate, at)| Some(((*gate)?, at))).collect();
    let edges: FxHashSet<_> = moves().map(|(from, it)| (from, it.station)).collect();
    let fits = |(from, Move { station, marks, .. }): (usize, &Move)| {
        let mut shut = marks.iter().filter_map(|mark| owners.get(mark));
        shut.all(|owner| [from, *station].contains(owner))
            && (shuts_on_entry[from] || gates[from].is_none_or(|gate| marks.contains(&gate)))
            && (from == 0 || *station == 0 || edges.contains(&(*station, from)))
    };
    moves().all(fits).then(|| edges.iter().copied().sorted().collect())
}

/// Turns sets of marks into the sets of moves that would make them.
struct Makers<'a> {
    of_mark: FxHashMap<Mark, Vec<MoveId>>,
    count: usize,
    budget: &'a Budget,
}

impl Makers<'_> {
    fn sets(&mut self, sets: &[Vec<Mark>]) -> Option<Vec<Vec<MoveId>>> {
        let mut all = Vec::new();
        for marks in sets {
            let makers =
                marks.iter().map(|mark| self.of_mark.get(mark).into_iter().flatten().copied());
            for set in makers.multi_cartesian_product() {
                self.count += set.len();
                self.budget
                    .spend(Work(BAR_WORK * set.len() as u64))
                    .ok()
                    .filter(|()| self.count <= MOST_BARS)?;
                all.push(set.into_iter().sorted_unstable().dedup().collect());
            }
        }
        Some(all)
    }
}

impl Marking {
    fn new(read: &[Move], endings: &[Vec<Mark>], budget: &Budget) -> Option<Self> {
        // In the order of the board, so that parts of one shape are numbered alike.
        let moves = read.iter().map(|it| (&it.marks, &it.bars)).sorted().dedup().collect_vec();
        let id = |it: &Move| Some(moves.binary_search(&(&it.marks, &it.bars)).ok()? as MoveId);
        let ids =
            read.iter().map(id).collect::<Option<_>>().filter(|_| moves.len() <= MOST_MOVES)?;
        let mut makers = Makers { of_mark: FxHashMap::default(), count: 0, budget };
        for (id, &(marks, bars)) in (0..).zip(&moves) {
            // A move that does not bar itself could be made again, as a pass.
            let is_made =
                |set: &Vec<Mark>| set.iter().all(|mark| marks.binary_search(mark).is_ok());
            bars.iter().chain(endings).any(is_made).then_some(())?;
            marks.iter().for_each(|&mark| makers.of_mark.entry(mark).or_default().push(id));
        }
        let mut bars = FxHashSet::default();
        for (id, (_, sets)) in (0..).zip(&moves) {
            let sets = makers.sets(sets)?.into_iter().filter(|set| !set.contains(&id));
            bars.extend(sets.map(|set| [vec![id], set].concat()));
        }
        // Whether fewer of these moves than all bar this one.
        let is_barred_within = |barred: MoveId, set: &[MoveId]| {
            let others = set.iter().copied().filter(|&id| id != barred);
            let mut subsets =
                others.powerset().filter(|subset| (1..set.len()).contains(&subset.len()));
            (2..=LARGEST_PRUNED).contains(&set.len())
                && subsets.any(|subset| bars.contains(&[vec![barred], subset].concat()))
        };
        // A set is never made if none of its moves can be the last.
        let may_be_made = |set: &[MoveId]| !set.iter().all(|&last| is_barred_within(last, set));
        let mut needed = Vec::new();
        for bar in &bars {
            budget.spend(Work(BAR_WORK << (bar.len() - 2).min(LARGEST_PRUNED))).ok()?;
            needed.extend(
                (!is_barred_within(bar[0], &bar[1..]) && may_be_made(&bar[1..]))
                    .then(|| bar.clone()),
            );
        }
        let endings =
            makers.sets(endings)?.into_iter().filter(|set| may_be_made(set)).collect_vec();
        let size = endings
            .iter()
            .fold(0, |size: usize, set| size.saturating_add(set.len().saturating_pow(3)));
        budget.spend(Work(BAR_WORK) * size as u64).ok().filter(|()| size <= MOST_BARS)?;
        let (worthy, board) = Board::without_losses(moves.len() as MoveId, needed, &endings)?;
        let last = endings.iter().filter(|set| set.len() == 1).map(|set| set[0]).collect();
        Some(Marking {
            ids,
            has_endings: !endings.is_empty(),
            last,
            worthy,
            board,
            nimbers: Nimbers::default(),
        })
    }

    fn step(&mut self, budget: &Budget) -> Result<Option<Values>> {
        if !self.last.is_empty() {
            // No move can bar one that ends the game, so any other loses.
            let options = self.ids.iter().map(|id| u32::from(!self.last.contains(id))).collect();
            let law = "a move ends the game, and no other move can stop it".into();
            return Ok(Some(Values { options, is_outcome_only: true, law }));
        }
        let Some(nimbers) = self.nimbers.options(&self.board, budget)? else { return Ok(None) };
        let nimber = |id: &MoveId| self.worthy.binary_search(id).map_or(1, |place| nimbers[place]);
        let (options, has_endings) = (self.ids.iter().map(nimber).collect(), self.has_endings);
        let law = marking::law(has_endings, self.nimbers.part_count());
        Ok(Some(Values { options, is_outcome_only: has_endings, law }))
    }
}
