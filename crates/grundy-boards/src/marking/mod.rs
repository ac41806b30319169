//! Games in which moves only mark the board, and so can only take other moves away.
//!
//! Every move is then there at the start. What is learnt is which sets of moves bar each one, and
//! which end the game. Single moves are tried first. Larger sets come from random plays: where the
//! rules lack a move that was expected, the play is cut down to the moves that cause that. Each set
//! that is learnt so is then tried at every other place.

mod board;
mod learning;
mod model;
mod nimbers;

use grundy_core::{Position, Result};

pub(crate) use self::board::{Board, MoveId};
use self::learning::Learner;
use self::model::Model;
pub(crate) use self::nimbers::Nimbers;
use crate::{Referee, Step, Study, Verdict};

/// Few games of another kind fit for so many steps.
const PROMISING_STEPS: usize = 12;

pub(crate) struct Marking {
    root: Position,
    learner: Option<Learner>,
    /// Once all is learnt: the moves that are worth making, their board, and its parts' values.
    solver: Option<(Vec<MoveId>, Board, Nimbers)>,
    steps: usize,
}

impl Marking {
    pub(crate) fn new(root: &Position) -> Self {
        Marking { root: root.clone(), learner: None, solver: None, steps: 0 }
    }
}

impl Study for Marking {
    fn step(&mut self, referee: &mut Referee) -> Result<Step> {
        self.steps += 1;
        let fits = match (&mut self.learner, &mut self.solver) {
            (None, _) => {
                let options = referee.options(&self.root)?;
                let model = options.and_then(|options| Model::new(&self.root, options));
                self.learner = model.map(Learner::new);
                self.learner.is_some()
            }
            (Some(learner), _) if !learner.is_sure() => learner.step(referee)?.is_some(),
            (Some(learner), None) => {
                let board = learner.model.board();
                self.solver = board.map(|(moves, board)| (moves, board, Nimbers::default()));
                self.solver.is_some()
            }
            (Some(learner), Some((moves, board, nimbers))) => {
                let found = nimbers.options(board, referee.budget)?;
                let verdict =
                    found.map(|found| verdict(learner, moves, &found, nimbers.part_count()));
                return verdict
                    .map_or(Ok(Step::More), |verdict| referee.conclude(&self.root, verdict));
            }
        };
        Ok(if fits { Step::More } else { Step::Misfit })
    }

    fn is_promising(&self) -> bool {
        self.steps > PROMISING_STEPS
    }
}

pub(crate) fn law(has_endings: bool, parts: usize) -> String {
    format!(
        "moves only mark the board, and each is barred by certain earlier ones{}. So play falls into \
         independent parts, of which {parts} differ",
        if has_endings { ", or loses as it lets the other player end the game" } else { "" }
    )
}

/// `nimbers` are those of the options that `moves` leave.
fn verdict(learner: &Learner, moves: &[MoveId], nimbers: &[u32], parts: usize) -> Verdict {
    let has_endings = learner.model.bars().any(|bar| bar.barred.is_none());
    let law = law(has_endings, parts);
    let winning = moves.iter().zip(nimbers).filter(|(_, nimber)| **nimber == 0);
    Verdict {
        nimber: (!has_endings).then(|| grundy_core::mex_of(nimbers.to_vec())),
        winning: winning.map(|(&id, _)| learner.model.options[usize::from(id)].clone()).collect(),
        law,
        trials: learner.plays,
    }
}
