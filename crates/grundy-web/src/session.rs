//! What is kept from one question to the next, so that a cell or a move is answered at once.

use std::cell::RefCell;

use grundy::{Game, Options, Position, Solver};

use crate::failure::{Failure, Result};
use crate::play::Playing;
use crate::question::Subject;
use crate::table::Shown;
use crate::words;

/// Only the last session is kept, as each may take much memory.
#[derive(Default)]
pub(crate) struct Sessions(Option<(Subject, Session)>);

pub(crate) struct Session {
    pub(crate) options: Options,
    pub(crate) solver: Solver,
    pub(crate) game: Game,
    pub(crate) table: Option<Shown>,
    pub(crate) playing: Option<Playing>,
}

/// The lines that a solver says while it works.
#[derive(Clone, Copy)]
pub(crate) enum Heard {
    Warning,
    Method,
    Working,
}

thread_local! {
    static HEARD: RefCell<[Vec<String>; 3]> = RefCell::default();
}

impl Sessions {
    pub(crate) fn open(&mut self, subject: &Subject) -> Result<&mut Session> {
        // A solver's time runs from when it was made.
        let kept =
            self.0.take().filter(|kept| kept.0 == *subject && subject.options.time.is_none());
        let kept = match kept {
            Some(kept) => kept,
            None => (subject.clone(), Session::new(subject)?),
        };
        Ok(&mut self.0.insert(kept).1)
    }
}

impl Session {
    fn new(subject: &Subject) -> Result<Self> {
        let mut options = (subject.options.options().moves(subject.moves))
            .on_warning(Heard::Warning.listener())
            .on_progress(|now| crate::progress(now.done as f64, now.total.map(|all| all as f64)));
        if subject.working {
            options =
                options.on_explain(Heard::Method.listener()).on_working(Heard::Working.listener());
        }
        let mut solver = Solver::new(&options);
        let game = solver.load(subject.game.builder())?;
        Ok(Session { options, solver, game, table: None, playing: None })
    }

    /// The parts of the sum that the words make.
    pub(crate) fn read(&mut self, words: &[String]) -> Result<Vec<Position>> {
        let mut parts = Vec::new();
        for word in words::terms(words)? {
            parts.extend(self.solver.parse_sum(&self.game, word)?);
        }
        if words.is_empty() {
            Err(Failure::Usage("no position is given".into(), "type one such as `7` or `3,5`"))
        } else if parts.is_empty() && self.game.is_misere() {
            let help = "give a position that has no move";
            Err(Failure::Usage("`[]` cannot be played misère".into(), help))
        } else {
            Ok(parts)
        }
    }
}

pub(crate) fn sum_of(game: &Game, parts: Vec<Position>) -> Vec<(&Game, Position)> {
    parts.into_iter().map(|part| (game, part)).collect()
}

impl Heard {
    fn listener(self) -> impl Fn(&str) {
        move |line| HEARD.with_borrow_mut(|heard| heard[self as usize].push(line.into()))
    }

    pub(crate) fn take(self) -> Vec<String> {
        HEARD.with_borrow_mut(|heard| std::mem::take(&mut heard[self as usize]))
    }

    pub(crate) fn clear() {
        HEARD.take();
    }
}
