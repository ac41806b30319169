//! A solution as JSON.

use std::io::{Result, Write};

use grundy::{Conjecture, Error, Position, Remoteness, Solution, Status};
use serde::{Serialize, Serializer};

use crate::conjecture::Prediction;
use crate::json::{self, Json, Number};
use crate::misere::GenusKeys;

#[derive(Default, Serialize)]
struct Answer<'a> {
    outcome: Option<char>,
    nimber: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exits: Option<Vec<Number>>,
    /// Null for a draw.
    #[serde(skip_serializing_if = "Option::is_none")]
    remoteness: Option<Option<u64>>,
    status: Option<StatusName>,
    #[serde(serialize_with = "moves")]
    moves: &'a [grundy::Move],
    moves_complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    move_count: Option<Number>,
    #[serde(flatten)]
    genus: Option<GenusKeys<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    conjecture: Option<Box<Prediction<Answer<'a>>>>,
}

#[derive(Serialize)]
struct Move<'a> {
    part: usize,
    from: Option<Json<'a, Position>>,
    to: Option<Json<'a, [Position]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<&'a str>,
}

struct StatusName(Status);

/// One line: the solution, or else why there is none.
pub fn write_json(
    out: &mut impl Write,
    result: std::result::Result<&Solution, &Error>,
) -> Result<()> {
    json::write_line(out, &result.map_or_else(Answer::missing, Answer::new))
}

impl<'a> Answer<'a> {
    fn new(solution: &'a Solution) -> Self {
        Answer {
            outcome: Some(solution.outcome().letter()),
            nimber: solution.nimber().map(Number::from),
            exits: solution.exits().map(|exits| exits.iter().cloned().map(Number::from).collect()),
            remoteness: solution.remoteness().map(Remoteness::moves),
            status: Some(StatusName(solution.status())),
            moves: solution.moves(),
            moves_complete: solution.moves_complete(),
            move_count: solution.move_count().map(Number::from),
            genus: solution.genus().map(GenusKeys::new),
            error: None,
            conjecture: solution.conjecture().and_then(prediction),
        }
    }

    fn missing(error: &'a Error) -> Self {
        let conjecture = error.conjecture().and_then(prediction);
        Answer { error: Some(error.message()), conjecture, ..Answer::default() }
    }
}

fn prediction(conjecture: &Conjecture) -> Option<Box<Prediction<Answer<'_>>>> {
    Some(Box::new(Prediction::new(conjecture, Answer::new(conjecture.solution()?))))
}

fn moves<S: Serializer>(all: &[grundy::Move], to: S) -> std::result::Result<S::Ok, S::Error> {
    to.collect_seq(all.iter().map(|winning| Move {
        part: winning.part(),
        from: winning.from().map(Json),
        to: winning.to().map(Json),
        text: winning.text(),
    }))
}

impl Serialize for StatusName {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}
