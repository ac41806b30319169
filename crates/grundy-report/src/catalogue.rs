//! The catalogue's games, and the answers to its contest problems, as JSON.

use std::io::{Result, Write};

use grundy::{CatalogueEntry, Problem};
use serde::Serialize;

use crate::json;

#[derive(Serialize)]
struct Entry {
    name: &'static str,
    description: &'static str,
    problems: Vec<&'static str>,
    rules: &'static str,
    position: &'static str,
    example: &'static str,
    law: &'static str,
    proof: &'static str,
    rule_file: &'static str,
}

pub fn write_json(out: &mut impl Write, games: &[CatalogueEntry]) -> Result<()> {
    #[derive(Serialize)]
    struct Catalogue {
        games: Vec<Entry>,
    }
    let entry = |game: &CatalogueEntry| Entry {
        name: game.name(),
        description: game.description(),
        problems: game.problems().map(Problem::id).collect(),
        rules: game.rules(),
        position: game.position_format(),
        example: game.example(),
        law: game.law(),
        proof: game.proof(),
        rule_file: game.rule_file(),
    };
    json::write_line(out, &Catalogue { games: games.iter().map(entry).collect() })
}

pub fn write_answer_json(out: &mut impl Write, problem: Problem, output: &str) -> Result<()> {
    #[derive(Serialize)]
    struct Answer<'a> {
        problem: &'a str,
        output: &'a str,
    }
    json::write_line(out, &Answer { problem: problem.id(), output })
}
