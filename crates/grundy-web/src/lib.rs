//! The solver of the playground: a question comes as JSON, and its reply goes back as JSON.
//! `web/src/solver/protocol.ts` defines both. The answers and their words are those of the command line.
#![cfg(target_family = "wasm")]

mod failure;
mod law;
mod play;
mod question;
mod session;
mod solve;
mod table;
mod words;

use std::cell::RefCell;
use std::io;

use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::failure::Result;
use crate::question::{Question, Topic};
use crate::session::{Heard, Sessions};

/// For the values that calls keep in memory. Recursion can tell how much of such a stack is left.
const STACK_BYTES: usize = 16 << 20;

thread_local! {
    static SESSIONS: RefCell<Sessions> = RefCell::default();
}

#[wasm_bindgen]
extern "C" {
    /// The page's function, which hears how far the work has come.
    #[wasm_bindgen(js_name = grundyProgress)]
    fn progress(done: f64, total: Option<f64>);
}

#[wasm_bindgen(start)]
fn start() {
    grundy::own_process();
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

/// Answers one question. After an exception, this instance must not be asked again.
#[wasm_bindgen]
pub fn ask(question: &str) -> String {
    let question = serde_json::from_str(question).expect("the page keeps to the protocol");
    Heard::clear();
    let work = || SESSIONS.with_borrow_mut(|sessions| answer(&question, sessions));
    let answer = stacker::grow(STACK_BYTES, work);
    let warnings = Heard::Warning.take();
    match answer {
        Ok(answer) => format!(r#"{{"answer":{answer},"warnings":{}}}"#, json!(warnings)),
        Err(failure) => {
            json!({ "failure": failure.json(&question), "warnings": warnings }).to_string()
        }
    }
}

/// The answer, as JSON.
fn answer(Question { topic, subject }: &Question, sessions: &mut Sessions) -> Result<String> {
    let subject = || subject.as_ref().expect("this question is about a game");
    let answer: Value = match topic {
        Topic::Words { line } => json!({ "words": words::split(line) }),
        Topic::Catalogue => {
            let games: Vec<_> = grundy::CatalogueEntry::all().collect();
            return Ok(written(|out| grundy_report::catalogue::write_json(out, &games)));
        }
        Topic::Load => {
            let game = &sessions.open(subject())?.game;
            json!({
                "description": game.description(),
                "arguments": game.arguments(),
                "constants": game.constants(),
                "loopy": game.is_loopy(),
            })
        }
        Topic::Solve { position } => {
            solve::solve(sessions.open(subject())?, position, subject().moves)?
        }
        Topic::Table { ranges } => return table::table(sessions.open(subject())?, ranges),
        Topic::Summary { ranges } => table::summary(sessions.open(subject())?, ranges)?,
        Topic::Cell { ranges, cell } => table::cell(sessions.open(subject())?, ranges, *cell)?,
        Topic::Law { ranges } => law::law(sessions.open(subject())?, ranges)?,
        Topic::Play { position, history, reply } => {
            play::play(sessions.open(subject())?, position, history, *reply)?
        }
    };
    Ok(answer.to_string())
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("memory takes every write");
    String::from_utf8(bytes).expect("answers are text")
}
