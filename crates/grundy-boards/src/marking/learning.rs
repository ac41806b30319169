//! The plays that teach a [`Model`] its bars. `None` says that the game is no marking game.

use grundy_core::{Result, Rng, Work};

use super::board::MoveId;
use super::model::{Bar, Comparison, Model};
use crate::Referee;

/// Where more moves act together, too many such sets would stay unseen.
const LARGEST_SET: usize = 5;
/// After the last surprise there are so many more plays, and one more for each before it.
const CLEAN_PLAYS: usize = 96;
/// A play is compared with the rules at so many places, which shift from play to play, and at its end.
const COMPARISONS: usize = 4;
/// Where so many moves bar no other, the rest are left to the plays.
const HARMLESS_SINGLES: usize = 128;
const PLAYS_PER_TWIN: usize = 6;

pub(super) struct Learner {
    pub(super) model: Model,
    pub(super) plays: usize,
    plays_needed: usize,
    /// The moves that are still to be tried alone, and the twins that each of the others left.
    singles: Vec<MoveId>,
    twins: Vec<(MoveId, Vec<MoveId>)>,
    /// A move, and a twin that it may bar. That shows only once other moves tell the twins apart.
    suspects: Vec<(MoveId, MoveId)>,
    /// Bars that are still to be tried.
    guesses: Vec<Bar>,
    random: Rng,
}

impl Learner {
    pub(super) fn new(model: Model) -> Self {
        let (mut singles, mut random) = (Vec::from_iter(model.moves()), Rng::with_seed(0));
        random.shuffle(&mut singles);
        let (twins, suspects, guesses) = (Vec::new(), Vec::new(), Vec::new());
        Learner {
            model,
            plays: 0,
            plays_needed: CLEAN_PLAYS,
            singles,
            twins,
            suspects,
            guesses,
            random,
        }
    }

    pub(super) fn is_sure(&self) -> bool {
        self.plays >= self.plays_needed && self.suspects.is_empty()
    }

    pub(super) fn step(&mut self, referee: &mut Referee) -> Result<Option<()>> {
        if let Some(id) = self.singles.pop() {
            Ok(self.model.compare(&[id], referee)?.map(|seen| self.learn_single(id, seen)))
        } else if let Some(guess) = self.guesses.pop() {
            self.try_guess(&guess, referee)
        } else {
            self.play(referee)
        }
    }

    fn learn_single(&mut self, id: MoveId, seen: Comparison) {
        for barred in seen.lacking {
            self.model.learn(&Bar { barred: Some(barred), set: vec![id] });
        }
        if !seen.twins.is_empty() {
            let pairs = seen.twins.iter().map(|&twin| (id, twin));
            self.suspects.extend(pairs.cycle().take(PLAYS_PER_TWIN * seen.twins.len()));
            self.twins.push((id, seen.twins));
        }
        let tried = self.model.moves().len() - self.singles.len();
        if tried == HARMLESS_SINGLES && self.model.bars().next().is_none() {
            self.singles.clear();
        }
    }

    fn try_guess(&mut self, guess: &Bar, referee: &mut Referee) -> Result<Option<()>> {
        referee.budget.spend(Work(100 + self.model.moves().len() as u64))?;
        let mut standing = self.model.standing(&[]);
        let mut is_playable = |&id: &MoveId| {
            let is_open = standing.is_open(id);
            self.model.make(id, &mut standing);
            is_open
        };
        if !guess.set.iter().chain(&guess.barred).all(&mut is_playable) {
            return Ok(Some(()));
        }
        Ok(self.model.compare(&guess.set, referee)?.map(
            |Comparison { lacking, is_over, .. }| {
                if guess.barred.map_or(is_over && lacking.len() > 1, |id| lacking.contains(&id)) {
                    self.learn(guess);
                }
            },
        ))
    }

    /// One random play, which keeps the game going for as long as it can, and any suspect open.
    fn play(&mut self, referee: &mut Referee) -> Result<Option<()>> {
        let (mut order, mut play) = (Vec::from_iter(self.model.moves()), Vec::new());
        self.random.shuffle(&mut order);
        // A move that marks much is put off in some plays, or else they would all be short.
        if self.plays.is_multiple_of(3) {
            order.sort_by_key(|&id| self.model.marks_of(&[id]).count());
        }
        let (first, suspect) = self.suspects.pop().unzip();
        let mut standing = self.model.standing(&[]);
        for id in first.into_iter().chain(order).filter(|&id| Some(id) != suspect) {
            let is_kept = |barred: Option<MoveId>| barred.is_some() && barred != suspect;
            if standing.is_open(id) && self.model.barred_by(id, &standing).into_iter().all(is_kept)
            {
                self.model.make(id, &mut standing);
                play.push(id);
            } else if play.is_empty() && first.is_some() {
                return Ok(Some(()));
            }
        }
        self.plays += 1;
        self.plays_needed += usize::from(suspect.is_some());
        let stride = play.len() / COMPARISONS + 1;
        // Short plays are compared at each place in turn, and long ones at places far apart.
        let shift =
            if stride < CLEAN_PLAYS { self.plays % stride } else { self.random.usize(..stride) };
        for length in
            (1..=play.len()).filter(|length| length % stride == shift || length + 1 >= play.len())
        {
            let Some(seen) = self.model.compare(&play[..length], referee)? else { return Ok(None) };
            if let Some(lacking) = self.random.choice(seen.lacking) {
                self.plays_needed = CLEAN_PLAYS + 2 * self.plays;
                return self.blame(&play[..length], lacking, referee);
            }
        }
        Ok(Some(()))
    }

    /// Learns which few moves of `play` take `lacking` away, by halving for each of them in turn.
    fn blame(
        &mut self,
        play: &[MoveId],
        lacking: MoveId,
        referee: &mut Referee,
    ) -> Result<Option<()>> {
        let (mut rest, mut set) = (play, Vec::new());
        let seen = loop {
            match self.model.compare(&set, referee)? {
                Some(seen) if seen.lacking.contains(&lacking) => break seen,
                Some(_) if set.len() <= LARGEST_SET && !rest.is_empty() => {}
                _ => return Ok(None),
            }
            let (mut too_few, mut enough) = (0, rest.len());
            while too_few + 1 < enough {
                let middle = usize::midpoint(too_few, enough);
                match self.model.compare(&[&rest[..middle], &set].concat(), referee)? {
                    Some(seen) if seen.lacking.contains(&lacking) => enough = middle,
                    Some(_) => too_few = middle,
                    None => return Ok(None),
                }
            }
            set.insert(0, rest[enough - 1]);
            rest = &rest[..enough - 1];
        };
        let Some((&last, earlier)) = set.split_last() else { return Ok(None) };
        match self.model.compare(earlier, referee)? {
            // The play went where the rules do not allow it, and that is what to learn.
            Some(before) if before.lacking.contains(&last) => {
                return self.blame(earlier, last, referee);
            }
            Some(_) if earlier.is_empty() => self.learn_single(last, seen),
            Some(_) if set.len() <= LARGEST_SET => {
                let is_ending = seen.is_over && seen.lacking.len() > 1;
                self.learn_everywhere(&Bar { barred: (!is_ending).then_some(lacking), set });
            }
            _ => return Ok(None),
        }
        Ok(Some(()))
    }

    /// Where one move of the set left the barred one as a twin, it most likely barred it alone.
    fn learn(&mut self, bar: &Bar) {
        let hid = |(id, twins): &&mut (MoveId, Vec<MoveId>)| {
            bar.set.contains(id)
                && twins.len() > 1
                && bar.barred.is_some_and(|it| twins.contains(&it))
        };
        match &mut self.twins.iter_mut().filter(hid).collect::<Vec<_>>()[..] {
            [(id, twins)] => {
                twins.retain(|&twin| Some(twin) != bar.barred);
                self.model.learn(&Bar { set: vec![*id], ..*bar });
            }
            _ => self.model.learn(bar),
        }
    }

    /// Learns a bar, and plans to try it with all its moves shifted alike.
    fn learn_everywhere(&mut self, bar: &Bar) {
        self.learn(bar);
        let all = || bar.set.iter().copied().chain(bar.barred);
        let (first, last) = (all().min().unwrap_or(0), all().max().unwrap_or(0));
        let shifted = |start| Bar {
            barred: bar.barred.map(|id| id - first + start),
            set: bar.set.iter().map(|id| id - first + start).collect(),
        };
        self.guesses.extend((0..self.model.moves().end - (last - first)).map(shifted));
    }
}
