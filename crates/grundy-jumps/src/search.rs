//! The search of one game, a position at a time, on an explicit stack.
//!
//! Each value that it stores follows by the definitions from values stored before. So they are true
//! whichever way play goes, and the rules raise at no position that one rests on.

use grundy_core::{Budget, Result, Settings, Work, mex_of};
use grundy_model::expr::Stretch;
use num_bigint::BigInt;
use num_traits::Signed;

use crate::Point;
use crate::moves::{Moves, Reach};
use crate::runs::{Piece, Runs};

/// The values where only outcomes are sought.
const LOSS: u32 = 0;
const WIN: u32 = 1;
const DRAW: u32 = 2;

/// Play that reaches longer ints is taken to have no end.
const MOST_BITS: u64 = 1 << 12;
/// A jump over 2 to this many positions has paid for itself.
const LONG_BITS: u64 = 10;
pub(crate) const PIECE_WORK: Work = Work(150);
/// What a position on the stack or a run may take for each int, besides its digits.
const BYTES_AN_INT: usize = 256;

pub(crate) struct Search {
    pub(crate) moves: Moves,
    settings: Settings,
    outcome_only: bool,
    runs: Runs,
    stack: Vec<Frame>,
    /// The greatest size of an int that has been asked about. A run grows by no more at a time.
    horizon: BigInt,
}

struct Frame {
    at: Point,
    /// Where its forced moves lead, and how many they are.
    chain: Option<(Point, BigInt)>,
}

pub(crate) enum Turn {
    Step,
    Jump,
    /// The rules may raise, or play may have no end.
    Stuck,
}

enum Verdict {
    Value(u32),
    Needs(Point),
}

impl Search {
    pub(crate) fn new(moves: Moves, settings: Settings, outcome_only: bool) -> Self {
        let (runs, stack, horizon) = Default::default();
        Self { moves, settings, outcome_only, runs, stack, horizon }
    }

    pub(crate) fn value(&self, at: &[BigInt]) -> Option<u32> {
        self.runs.get(&self.line(at), &at[self.moves.axis])
    }

    /// The ranges of moves from one position, which are exact.
    pub(crate) fn options(&self, at: &[BigInt], budget: &Budget) -> Result<Option<Vec<Reach>>> {
        let is_exact = |reach: &Reach| {
            reach.is_sure && reach.low.low == reach.low.high && reach.high.low == reach.high.high
        };
        let all = self.look(&Stretch::point(at), budget, Moves::reach)?;
        Ok(all.filter(|all| all.iter().all(is_exact)))
    }

    /// What is known of all the targets that a range may have.
    pub(crate) fn pieces(&self, reach: &Reach, budget: &Budget) -> Result<Vec<Piece>> {
        let pieces = self.runs.cover(&reach.line, &reach.low.low, &reach.high.high);
        budget.spend(PIECE_WORK * pieces.len() as u64).map(|()| pieces)
    }

    pub(crate) fn point(&self, line: &[BigInt], place: BigInt) -> Point {
        let mut at = line.to_vec();
        at.insert(self.moves.axis, place);
        at
    }

    fn line(&self, at: &[BigInt]) -> Point {
        [&at[..self.moves.axis], &at[self.moves.axis + 1..]].concat()
    }

    /// Asks the rules about a stretch, and pays for that.
    fn look<T>(
        &self,
        at: &Stretch,
        budget: &Budget,
        ask: impl FnOnce(&Moves, &Stretch) -> T,
    ) -> Result<T> {
        let said = ask(&self.moves, at);
        budget.spend(self.moves.work(self.horizon.bits()) + at.work()).map(|()| said)
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.stack.is_empty()
    }

    /// Makes this the next position to be valued.
    pub(crate) fn ask(&mut self, at: Point, budget: &Budget) -> Result<Turn> {
        let size = at.iter().map(Signed::abs).max().unwrap_or_default();
        // As in Floyd's method: in a cycle, the top of the stack comes to equal its middle.
        let is_cycle = self.stack.get(self.stack.len() / 2).is_some_and(|frame| frame.at == at);
        if is_cycle || size.bits() > MOST_BITS {
            return Ok(Turn::Stuck);
        }
        budget.afford(at.len() * (BYTES_AN_INT + size.bits() as usize / 4))?;
        self.horizon = size.max(std::mem::take(&mut self.horizon));
        self.stack.push(Frame { at, chain: None });
        Ok(Turn::Step)
    }

    /// Values the position on top of the stack, or asks for one that it needs.
    pub(crate) fn turn(&mut self, budget: &Budget) -> Result<Turn> {
        // A run may have covered it while it waited.
        let Some(Frame { at, chain }) =
            self.stack.pop().filter(|top| self.value(&top.at).is_none())
        else {
            return Ok(Turn::Step);
        };
        if let Some(value) = chain.as_ref().and_then(|(end, length)| self.before(end, length)) {
            return self.store(&at, value, budget);
        }
        let Some(options) = self.options(&at, budget)? else { return Ok(Turn::Stuck) };
        let needed = match self.judge(&at, &options, budget)? {
            Verdict::Value(value) => return self.store(&at, value, budget),
            Verdict::Needs(needed) => needed,
        };
        let chain = self.chain(&at, &needed, &options, budget)?;
        let (next, length) = chain.clone().unwrap_or((needed, BigInt::ZERO));
        self.stack.push(Frame { at, chain });
        Ok(match self.ask(next, budget)? {
            Turn::Step if length.bits() > LONG_BITS => Turn::Jump,
            turn => turn,
        })
    }

    /// The value by the definitions. Of the unknown options it needs the farthest, since the run
    /// that grows from there may cover the rest.
    fn judge(&self, at: &[BigInt], options: &[Reach], budget: &Budget) -> Result<Verdict> {
        let (mut seen, mut unknown) = (Vec::new(), Vec::new());
        for reach in options {
            for Piece { low, high, value } in self.pieces(reach, budget)? {
                seen.extend(value);
                if value.is_none() {
                    unknown.extend([low, high].map(|place| self.point(&reach.line, place)));
                }
            }
        }
        if self.settings.loopy && unknown.iter().all(|option| option == at) {
            // A player who may pass cannot lose, and wins only by some other move.
            seen.extend(unknown.drain(..).map(|_| DRAW));
        }
        let distance = |to: &Point| to.iter().zip(at).map(|(a, b)| (a - b).abs()).sum::<BigInt>();
        Ok(Verdict::Value(match unknown.into_iter().max_by_key(distance) {
            _ if self.outcome_only && seen.contains(&LOSS) => WIN,
            Some(needed) => return Ok(Verdict::Needs(needed)),
            None if self.settings.misere && options.is_empty() => WIN,
            None if self.settings.loopy && seen.contains(&DRAW) => DRAW,
            None => mex_of(seen),
        }))
    }

    /// The end and length of the forced moves that go on as the one from `at` to `next` does.
    fn chain(
        &self,
        at: &[BigInt],
        next: &[BigInt],
        options: &[Reach],
        budget: &Budget,
    ) -> Result<Option<(Point, BigInt)>> {
        let (line, place) = (self.line(next), &next[self.moves.axis]);
        let is_next = |r: &Reach| r.line == line && r.low.low == *place && r.high.high == *place;
        if at == next || !options.iter().all(is_next) {
            return Ok(None);
        }
        let step: Point = next.iter().zip(at).map(|(to, from)| to - from).collect();
        // The end may be set by a constant of the rules, far past any position so far.
        let most = (&self.horizon + u32::MAX).pow(2);
        let more = Stretch::extent((next, &step), 1.into(), &most, |stretch| {
            self.look(stretch, budget, |moves, from| moves.is_forced(from, &step))
        })?;
        let end = next.iter().zip(&step).map(|(from, by)| from + by * &more).collect();
        Ok(Some((end, more + 1)))
    }

    /// The value so many forced moves before `end`, one at least.
    fn before(&self, end: &[BigInt], length: &BigInt) -> Option<u32> {
        Some(match self.value(end)? {
            DRAW if self.settings.loopy => DRAW,
            value => ((value == LOSS) == length.bit(0)).into(),
        })
    }

    /// Stores a value, for the longest run around its position that is shown to have it.
    fn store(&mut self, at: &[BigInt], value: u32, budget: &Budget) -> Result<Turn> {
        let (line, place) = (self.line(at), &at[self.moves.axis]);
        let grow = |sign: i8, room: Option<BigInt>| {
            let step = self.point(&vec![BigInt::ZERO; line.len()], sign.into());
            let most = room.unwrap_or_else(|| self.horizon.clone());
            Stretch::extent((&self.point(&line, place + sign), &step), 1.into(), &most, |stretch| {
                self.has_value(stretch, value, budget)
            })
        };
        let [below, above] = self.runs.room(&line, place);
        let (below, above) = (grow(-1, below)?, grow(1, above)?);
        let is_long = (&below + &above).bits() > LONG_BITS;
        self.runs.insert(line, place - below, place + above, value);
        Ok(if is_long { Turn::Jump } else { Turn::Step })
    }

    /// Whether the known runs show that every position of the stretch has this value.
    fn has_value(&self, stretch: &Stretch, value: u32, budget: &Budget) -> Result<bool> {
        let Some(all) = self.look(stretch, budget, Moves::reach)? else { return Ok(false) };
        // The values that each position has a move to, and whether none has a move that would spoil it.
        let (mut met, mut is_clear) = (Vec::new(), true);
        for reach in &all {
            for piece in self.pieces(reach, budget)? {
                let is_met =
                    reach.is_sure && reach.low.high <= piece.high && piece.low <= reach.high.low;
                met.extend(piece.value.filter(|_| is_met));
                is_clear &= piece.value.is_some_and(|other| other != value && !self.is_draw(other));
            }
        }
        Ok(match value {
            _ if self.is_draw(value) => false,
            _ if self.settings.misere && all.is_empty() => value == WIN,
            WIN if self.outcome_only => met.contains(&LOSS),
            _ if self.settings.misere => is_clear && all.iter().any(|reach| reach.is_sure),
            _ => is_clear && mex_of(met) == value,
        })
    }

    pub(crate) fn is_draw(&self, value: u32) -> bool {
        self.settings.loopy && value == DRAW
    }
}
