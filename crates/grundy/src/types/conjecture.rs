//! What an unproved law predicts.

use std::fmt;

use crate::types::error::counted;
use crate::types::law::text::{caveats, standing};
use crate::{Law, Outcome, Solution, Summary};

/// What a law that is not proved predicts, where no computation or proof reaches. It is no answer,
/// so it comes with an [`Error`](crate::Error), unless [`Options::unproved`](crate::Options::unproved)
/// takes it as one.
///
/// `Display` writes its grounds: the law, how far it held, and how it was tested.
///
/// ```
/// use grundy::{ErrorKind, Game, Nimber, Options};
///
/// let game = Game::source("def moves(n, k): return [(m, k) for m in range(max(0, n - k), n)]").build()?;
/// let error = game.solve((10_u64.pow(18) + 7, 10_u64.pow(9) - 1), &Options::new()).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Unsettled);
/// let predicted = error.conjecture().and_then(|conjecture| conjecture.solution()).unwrap();
/// assert_eq!(predicted.nimber(), Some(Nimber::from(7)));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Conjecture {
    prediction: Prediction,
    laws: Vec<Law>,
    trial: Trial,
}

#[derive(Clone, Debug)]
pub(crate) enum Prediction {
    Solution(Solution),
    Summary(Summary),
}

/// How the laws were tested by the mex rule, at the position that was asked.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Trial {
    pub(crate) moves: usize,
    pub(crate) is_whole: bool,
    /// A win is predicted, and its moves could not be searched for a winning one.
    pub(crate) lacks_move: bool,
}

impl Conjecture {
    pub(crate) fn new(prediction: Prediction, laws: Vec<Law>, trial: Trial) -> Self {
        Conjecture { prediction, laws, trial }
    }

    /// What it predicts of a position.
    pub fn solution(&self) -> Option<&Solution> {
        if let Prediction::Solution(solution) = &self.prediction { Some(solution) } else { None }
    }

    /// What it predicts of a box of positions.
    pub fn summary(&self) -> Option<&Summary> {
        if let Prediction::Summary(summary) = &self.prediction { Some(summary) } else { None }
    }

    /// The unproved laws that it rests on. There is at least one.
    pub fn laws(&self) -> &[Law] {
        &self.laws
    }

    /// A sentence on how the laws were tested at the very position asked.
    pub fn test(&self) -> String {
        let Trial { moves, is_whole, lacks_move } = self.trial;
        let place = if self.solution().is_some() { "here" } else { "at the last position" };
        let test = match (moves, is_whole) {
            (_, true) => {
                format!("It meets the mex rule {place}, over all {}.", counted(moves, "move"))
            }
            (0, _) => format!("It is untested {place}, since it could value no move."),
            _ => format!(
                "It meets the mex rule {place}, over a sample of {}.",
                counted(moves, "move")
            ),
        };
        let lack = " No winning move was found, as the moves could not all be searched.";
        test + if lacks_move { lack } else { "" }
    }

    /// A few words that follow "predicts".
    pub(crate) fn gist(&self) -> String {
        match &self.prediction {
            Prediction::Summary(summary) => format!("{} P-positions", summary.zeros()),
            Prediction::Solution(solution) => {
                let verb = if solution.outcome() == Outcome::FirstWins { "wins" } else { "loses" };
                let nimber = solution.nimber().map(|nimber| format!(", with nimber {nimber}"));
                format!("that the player to move {verb}{}", nimber.unwrap_or_default())
            }
        }
    }
}

impl fmt::Display for Conjecture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for law in &self.laws {
            writeln!(f, "Law: {}", standing(&law.finding))?;
            caveats(&law.finding).iter().try_for_each(|caveat| writeln!(f, "Note: {caveat}."))?;
        }
        f.write_str(&self.test())
    }
}
