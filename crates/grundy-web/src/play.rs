//! A match against perfect play.

use grundy::{ErrorKind, Match, Move, Position, Solver};
use grundy_report::solution::in_words;
use serde_json::{Value, json};

use crate::failure::{Failure, Result};
use crate::session::{Session, sum_of};
use crate::{question, words};

const MOVES_SHOWN: usize = 200;

pub(crate) struct Playing {
    start: Vec<String>,
    history: Vec<question::Move>,
    game: Match,
}

pub(crate) fn play(
    session: &mut Session,
    start: &[String],
    history: &[question::Move],
    replies: bool,
) -> Result<Value> {
    let playing = match session.playing.take().filter(|playing| playing.start == start) {
        Some(playing) => playing,
        None => {
            let parts = session.read(start)?;
            let solver = Solver::new(&session.options.clone().outcome_only(true));
            let game = Match::new(solver, &sum_of(&session.game, parts))?;
            Playing { start: start.into(), history: Vec::new(), game }
        }
    };
    let playing = session.playing.insert(playing);
    playing.follow(history)?;
    let reply = if replies { playing.game.best_move()? } else { None };
    if let Some(reply) = &reply {
        playing.game.make(reply)?;
        playing.history.push(typed(reply));
    }
    let (mut parts, mut is_over) = (Vec::new(), true);
    for part in 0..playing.game.parts().len() {
        let (moves, are_all) = playing.game.moves(part, MOVES_SHOWN)?;
        is_over &= moves.is_empty() && are_all;
        parts.push(json!({
            "position": playing.game.parts()[part].1.to_string(),
            "moves": moves.iter().map(labelled).collect::<Vec<_>>(),
            "complete": are_all,
        }));
    }
    let solution = playing.game.solve()?;
    Ok(json!({
        "parts": parts,
        "reply": reply.as_ref().map(labelled),
        "outcome": solution.outcome().letter(),
        "hint": solution.moves().first().filter(|winning| winning.to().is_some()).map(labelled),
        "over": is_over,
    }))
}

impl Playing {
    /// Takes back the moves that `history` lacks, and makes those that it adds.
    fn follow(&mut self, history: &[question::Move]) -> Result<()> {
        while !history.starts_with(&self.history) {
            self.history.pop();
            self.game.undo();
        }
        for wanted in &history[self.history.len()..] {
            let found = self.find(wanted)?;
            self.game.make(&found)?;
            self.history.push(wanted.clone());
        }
        Ok(())
    }

    fn find(&mut self, wanted: &question::Move) -> Result<Move> {
        // Among 10^18 moves, only a winning one can be told from a slip.
        let solution = self.game.solve()?;
        if let Some(winning) = solution.moves().iter().find(|&known| typed(known) == *wanted) {
            return Ok(winning.clone());
        }
        let no_part = || Failure::Usage("the sum has no such part".into(), "start again");
        let (game, _) = self.game.parts().get(wanted.part).ok_or_else(no_part)?;
        let words = words::terms(&wanted.to)?.filter(|&word| word != "nothing");
        let to: grundy::Result<Vec<_>> = words.map(|word| game.parse_sum(word)).collect();
        match self.game.legal_move(wanted.part, &to?.concat()) {
            Err(error) if error.kind() == ErrorKind::Reach => {
                Ok(self.game.best_move()?.filter(|best| typed(best) == *wanted).ok_or(error)?)
            }
            found => Ok(found?),
        }
    }
}

fn typed(chosen: &Move) -> question::Move {
    let to = chosen.to().unwrap_or_default().iter().map(Position::to_string);
    question::Move { part: chosen.part(), to: to.collect() }
}

fn labelled(chosen: &Move) -> Value {
    let question::Move { part, to } = typed(chosen);
    json!({ "part": part, "to": to, "label": in_words(chosen, 1).to_string() })
}
