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
/// // Take one from a heap, and put the heaps in dictionary order.
/// let rules = "def moves(a):
///     return [tuple(sorted(a[:i] + (x - 1,) + a[i + 1:], key=str)) for i, x in enumerate(a) if x]";
/// let game = Game::source(rules).build()?;
/// let heaps = game.parse_sum("10^18,10^9,5,4,3,2,1")?.remove(0);
/// let error = game.solve(heaps, &Options::new()).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Unsettled);
/// let predicted = error.conjecture().and_then(|conjecture| conjecture.solution()).unwrap();
/// assert_eq!(predicted.nimber(), Some(Nimber::from(1)));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Conjecture {
    prediction: Prediction,
    grounds: Grounds,
    /// The tuple whose entries the laws speak of, if they do not speak of the whole position.
    entries_of: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) enum Grounds {
    Laws(Vec<Law>, Trial),
    /// What was learnt of one board, and in how many trials it held.
    Board {
        law: String,
        trials: usize,
    },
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
    pub(crate) fn new(prediction: Prediction, grounds: Grounds) -> Self {
        Conjecture { prediction, grounds, entries_of: None }
    }

    /// The same for the whole position, where this one is for the entries of `tuple`.
    pub(crate) fn of_whole(self, solution: Solution, tuple: &str) -> Self {
        let prediction = Prediction::Solution(solution);
        Conjecture { prediction, entries_of: Some(tuple.into()), ..self }
    }

    /// What it predicts of a position.
    pub fn solution(&self) -> Option<&Solution> {
        if let Prediction::Solution(solution) = &self.prediction { Some(solution) } else { None }
    }

    /// What it predicts of a box of positions.
    pub fn summary(&self) -> Option<&Summary> {
        if let Prediction::Summary(summary) = &self.prediction { Some(summary) } else { None }
    }

    /// The unproved laws that it rests on. There is none if it rests on what was learnt of one board.
    pub fn laws(&self) -> &[Law] {
        if let Grounds::Laws(laws, _) = &self.grounds { laws } else { &[] }
    }

    /// What it takes to be true, in a line. Several laws are joined by `; `.
    pub fn statement(&self) -> String {
        let statement = match &self.grounds {
            Grounds::Laws(laws, _) => {
                laws.iter().map(Law::to_string).collect::<Vec<_>>().join("; ")
            }
            Grounds::Board { law, .. } => law.clone(),
        };
        match &self.entries_of {
            Some(tuple) => format!("for each entry of {tuple}, {statement}"),
            None => statement,
        }
    }

    /// A sentence on how the laws were tested at the very position asked.
    pub fn test(&self) -> String {
        let Trial { moves, is_whole, lacks_move } = match self.grounds {
            Grounds::Laws(_, trial) => trial,
            Grounds::Board { trials, .. } => {
                return format!(
                    "It was compared with the rules in {trials} random trials on this board."
                );
            }
        };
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
        if let Some(tuple) = &self.entries_of {
            writeln!(
                f,
                "The rules show that the nimber is the xor of g over the entries of {tuple}."
            )?;
        }
        if let Grounds::Board { law, .. } = &self.grounds {
            writeln!(f, "Law: {law}.")?;
        }
        for law in self.laws() {
            writeln!(f, "Law: {}", standing(&law.finding))?;
            caveats(&law.finding).iter().try_for_each(|caveat| writeln!(f, "Note: {caveat}."))?;
        }
        f.write_str(&self.test())
    }
}
