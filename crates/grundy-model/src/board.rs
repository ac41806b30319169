//! The play from one board, where moves only make marks, and marks can only take moves away.
//!
//! A mark is one cell taking one value, or one member joining or leaving a set. It is never undone.

/// They are numbered by their places on the board.
pub type Mark = usize;

/// It is exact at every position that play can reach from the board, and the rules raise at none.
#[derive(Clone, Debug, Default)]
pub struct Board {
    /// The moves from each place where the token may stand, of which the first is where it is. The
    /// token is the small arguments, so a game with none has one place.
    pub stations: Vec<Vec<Move>>,
    /// Once all the marks of one of these are made, there is no move. None is empty.
    pub endings: Vec<Vec<Mark>>,
}

#[derive(Clone, Debug)]
pub struct Move {
    pub station: usize,
    /// Ascending. Some may have been made before.
    pub marks: Vec<Mark>,
    /// It may be made unless all the marks of one of these are. None is empty.
    pub bars: Vec<Vec<Mark>>,
}
