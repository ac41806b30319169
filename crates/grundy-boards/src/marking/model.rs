//! What has been learnt of a marking game: each move's marks, and the sets of moves that bar it.

use std::ops::{ControlFlow, Range};

use grundy_core::{Position, Result, Rng, Work};
use rustc_hash::{FxHashMap, FxHashSet};

use super::board::{Board, MoveId};
use crate::Referee;
use crate::marks::{self, Mark};

/// What it costs to work out what is expected of one move or mark.
const EXPECTATION_WORK: u64 = 30;
/// Fewer options may be in order by chance.
const TELLING_ORDER: usize = 6;

pub(super) struct Model {
    root: Position,
    /// The options of the root, which name the moves. Two that are equal may part later.
    pub(super) options: Vec<Position>,
    /// Each move's marks, with the number of each.
    marks: Vec<Vec<(Mark, usize)>>,
    numbers: FxHashMap<Mark, usize>,
    /// For each move, the bars that it helps to raise.
    bars: Vec<Vec<Bar>>,
}

#[derive(Clone)]
pub(super) struct Bar {
    /// `None` if the set ends the game.
    pub(super) barred: Option<MoveId>,
    pub(super) set: Vec<MoveId>,
}

/// How a play stands, by what has been learnt.
pub(super) struct Standing {
    is_made: Vec<bool>,
    is_open: Vec<bool>,
}

/// The moves that are expected after a play, against those of the rules.
pub(super) struct Comparison {
    pub(super) lacking: Vec<MoveId>,
    /// Those that lead where another does, where the rules go there less often.
    pub(super) twins: Vec<MoveId>,
    /// The rules have no move at all.
    pub(super) is_over: bool,
}

/// Each takes the expected moves with their keys, and the keys of the real options.
impl Comparison {
    /// Most rules list their moves in one order throughout, which tells twins apart.
    fn in_order(expected: &[(MoveId, u64)], met: &[u64]) -> Option<Self> {
        let mut places = 0..expected.len();
        let earliest: Vec<_> = met
            .iter()
            .map(|&key| places.find(|&at| expected[at].1 == key))
            .collect::<Option<_>>()?;
        let (mut places, mut is_met, mut twins) =
            (0..expected.len(), vec![false; expected.len()], Vec::new());
        for (&key, first) in met.iter().zip(earliest).rev() {
            let last = places.rfind(|&at| expected[at].1 == key)?;
            for at in (first..=last).filter(|&at| expected[at].1 == key) {
                twins.extend((first < last && !is_met[at]).then_some(expected[at].0));
                is_met[at] = true;
            }
        }
        let lacking =
            expected.iter().zip(is_met).filter(|(_, is_met)| !is_met).map(|((id, _), _)| *id);
        (met.len() >= TELLING_ORDER).then(|| Comparison {
            lacking: lacking.collect(),
            twins,
            is_over: false,
        })
    }

    fn by_count(expected: &[(MoveId, u64)], met: &[u64]) -> Self {
        let mut counts = FxHashMap::<u64, (usize, usize)>::default();
        expected.iter().for_each(|&(_, key)| counts.entry(key).or_default().0 += 1);
        met.iter().for_each(|&key| counts.entry(key).or_default().1 += 1);
        let those = |is_wanted: fn((usize, usize)) -> bool| {
            expected.iter().filter(|(_, key)| is_wanted(counts[key])).map(|(id, _)| *id).collect()
        };
        Comparison {
            lacking: those(|(_, met)| met == 0),
            twins: those(|(count, met)| (1..count).contains(&met)),
            is_over: met.is_empty(),
        }
    }
}

impl Standing {
    pub(super) fn is_open(&self, id: MoveId) -> bool {
        self.is_open[usize::from(id)]
    }
}

impl Model {
    /// `None` if there is no option, or one is not the root with some marks.
    pub(super) fn new(root: &Position, options: Vec<Position>) -> Option<Self> {
        let mut numbers = FxHashMap::default();
        let mut number = |mark: Mark| {
            let count = numbers.len();
            (mark.clone(), *numbers.entry(mark).or_insert(count))
        };
        let marks_to = |option| marks::between(root, option).into_iter().map(&mut number).collect();
        let (marks, bars) =
            (options.iter().map(marks_to).collect(), vec![Vec::new(); options.len()]);
        let model = Model { root: root.clone(), options, marks, numbers, bars };
        let is_marking = |(id, option)| model.position(&[id]).as_ref() == Some(option);
        (!model.options.is_empty() && model.moves().zip(&model.options).all(is_marking))
            .then_some(model)
    }

    pub(super) fn moves(&self) -> Range<MoveId> {
        0..self.options.len() as MoveId
    }

    pub(super) fn marks_of(&self, play: &[MoveId]) -> impl Iterator<Item = &(Mark, usize)> {
        play.iter().flat_map(|&id| &self.marks[usize::from(id)])
    }

    fn position(&self, play: &[MoveId]) -> Option<Position> {
        marks::apply(&self.root, &self.marks_of(play).map(|(mark, _)| mark).collect::<Vec<_>>(), 0)
    }

    pub(super) fn standing(&self, play: &[MoveId]) -> Standing {
        let count = self.options.len();
        let mut standing = Standing { is_made: vec![false; count], is_open: vec![true; count] };
        play.iter().for_each(|&id| self.make(id, &mut standing));
        standing
    }

    /// What a move would bar, of which `None` is everything.
    pub(super) fn barred_by(&self, id: MoveId, standing: &Standing) -> Vec<Option<MoveId>> {
        let is_there = |&other: &MoveId| other == id || standing.is_made[usize::from(other)];
        let bars = self.bars[usize::from(id)].iter();
        bars.filter(|bar| bar.set.iter().all(is_there)).map(|bar| bar.barred).collect()
    }

    pub(super) fn make(&self, id: MoveId, standing: &mut Standing) {
        standing.is_made[usize::from(id)] = true;
        for barred in self.barred_by(id, standing).into_iter().chain([Some(id)]) {
            match barred {
                Some(barred) => standing.is_open[usize::from(barred)] = false,
                None => standing.is_open.fill(false),
            }
        }
    }

    /// `None` if the rules have a move that is not expected.
    pub(super) fn compare(
        &self,
        play: &[MoveId],
        referee: &mut Referee,
    ) -> Result<Option<Comparison>> {
        let Some(position) = self.position(play) else { return Ok(None) };
        let (standing, mut is_marked) = (self.standing(play), vec![false; self.numbers.len()]);
        self.marks_of(play).for_each(|&(_, number)| is_marked[number] = true);
        // An option is known by the marks that are new in it.
        let key = |id: MoveId| {
            let numbers = self.marks[usize::from(id)].iter().map(|&(_, number)| number);
            numbers.filter(|&number| !is_marked[number]).fold(0, fingerprint)
        };
        let expected: Vec<_> =
            self.moves().filter(|&id| standing.is_open(id)).map(|id| (id, key(id))).collect();
        let (keys, mut met): (FxHashSet<_>, _) =
            (expected.iter().map(|(_, key)| *key).collect(), Vec::new());
        referee
            .budget
            .spend(Work(EXPECTATION_WORK * (self.options.len() + self.numbers.len()) as u64))?;
        let fits = referee.visit(&position, |option| {
            let marks = marks::between(&position, option);
            let key = marks
                .iter()
                .try_fold(0, |key, mark| Some(fingerprint(key, *self.numbers.get(mark)?)));
            match key.filter(|key| keys.contains(key) && !marks.is_empty()) {
                Some(key) => met.push(key),
                None => return ControlFlow::Break(()),
            }
            ControlFlow::Continue(())
        })?;
        let compare = || {
            Comparison::in_order(&expected, &met)
                .unwrap_or_else(|| Comparison::by_count(&expected, &met))
        };
        Ok(fits.then(compare))
    }

    pub(super) fn learn(&mut self, bar: &Bar) {
        bar.set.iter().for_each(|&id| self.bars[usize::from(id)].push(bar.clone()));
    }

    pub(super) fn bars(&self) -> impl Iterator<Item = &Bar> {
        self.bars.iter().flatten()
    }

    /// As [`Board::without_losses`].
    pub(super) fn board(&self) -> Option<(Vec<MoveId>, Board)> {
        let bars = self.bars().filter_map(|bar| Some([&[bar.barred?], &bar.set[..]].concat()));
        let endings = self.bars().filter(|bar| bar.barred.is_none()).map(|bar| bar.set.clone());
        Board::without_losses(self.moves().end, bars.collect(), &endings.collect::<Vec<_>>())
    }
}

/// Adds a number to a hash of a set.
fn fingerprint(hash: u64, number: usize) -> u64 {
    hash.wrapping_add(Rng::with_seed(grundy_core::fingerprint(number)).u64(..))
}
