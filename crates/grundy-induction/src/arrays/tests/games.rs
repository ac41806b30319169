//! Whole proofs: true laws are proved, and no law that is changed, or whose rules are, is proved wrongly.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_core::{Budget, Position, Rng, Rules, Work};
use grundy_model::arrays::Kind;
use grundy_model::{Argument, ArgumentKind, Domain, Entries, Packing, Point, Span, Value};
use grundy_rules::{Interpreted, Module};
use itertools::Itertools;

use crate::arrays::{Certificate, Claim, Extent, prove, strategy};

const ALLOWANCE: Work = Work::millions(1500);
/// Each is changed to the other.
const SWAPS: [[&str; 2]; 16] = [
    ["+", "-"],
    ["<=", "<"],
    [">=", ">"],
    [">", "<"],
    ["0", "1"],
    ["1", "2"],
    ["2", "3"],
    ["==", "!="],
    ["max", "min"],
    ["least", "greatest"],
    ["any", "all"],
    ["xor", "sum"],
    ["and", "or"],
    ["i", "0"],
    ["-=", "+="],
    ["True", "False"],
];

#[derive(Clone, Debug)]
struct Game {
    name: &'static str,
    arguments: &'static str,
    is_of_nimbers: bool,
    law: String,
    rules: String,
}

fn games() -> Vec<Game> {
    let game = |text: &'static str| {
        let (name, arguments, law, rules) = text.splitn(4, '\n').collect_tuple().unwrap();
        let (kind, law) = law.split_once(": ").unwrap();
        Game {
            name,
            arguments,
            is_of_nimbers: kind == "nimber",
            law: law.into(),
            rules: rules.into(),
        }
    };
    include_str!("games.txt").split("\n## ").skip(1).map(game).collect()
}

/// A game whose law has been proved.
struct Proved {
    certificate: Certificate,
    domain: Domain,
    law: grundy_model::expr::Expr,
    module: Arc<Module>,
}

impl Game {
    fn domain(&self) -> (Domain, Vec<(String, Kind)>) {
        let argument = |text: &str| {
            let words = text.split([':', ' ']).filter(|word| !word.is_empty()).collect_vec();
            let (kind, own) = match words[1] {
                "int" => (ArgumentKind::Int, Kind::Int),
                "text" => (ArgumentKind::Text, Kind::Text),
                "set" => (ArgumentKind::set_of_ints(), Kind::Set),
                _ => (ArgumentKind::tuple_of_ints(), Kind::Tuple),
            };
            let mut argument = Argument::new(words[0], kind);
            if own == Kind::Text {
                argument.shape.entries = Entries::Letters(words[2].chars().collect());
            }
            (
                argument,
                Span::from(words.get(3).map_or(0, |low| low.parse().unwrap())),
                (words[0].into(), own),
            )
        };
        let (arguments, spans, typed): (Vec<_>, _, _) =
            self.arguments.split(',').map(argument).multiunzip();
        let packing = if arguments.len() == 1 { Packing::Lone } else { Packing::Tuple };
        (Domain { arguments, spans, constants: 0, packing }, typed)
    }

    fn prove(&self, allowance: Work) -> Result<Proved, String> {
        let (budget, (domain, typed)) = (Budget::unlimited(), self.domain());
        let module = Module::load("rules.py", &self.rules, &[], &budget, None);
        let module = Arc::new(module.map_err(|error| format!("{error:?}"))?);
        let law = grundy_symbolic::read_law(&self.law, &domain.arguments, &[])
            .map_err(|slip| slip.cause)?;
        let certificate = budget.within(allowance, || {
            let claim = Claim {
                model: &grundy_symbolic::array_model(
                    &module,
                    false,
                    &typed,
                    domain.packing,
                    &budget,
                )?,
                law: law.clone(),
                is_of_nimbers: self.is_of_nimbers,
                is_misere: module.is_misere(),
                arguments: &domain.arguments,
                spans: &domain.spans,
            };
            prove(&claim, &budget).map_err(|error| format!("{error:?}"))?
        });
        Ok(Proved { certificate: certificate?, domain, law, module })
    }

    /// With one word or sign changed, in its rules or else in its law.
    fn mutant(&self, random: &mut Rng) -> Self {
        let mut game = self.clone();
        let text = if random.u8(..3) == 0 { &mut game.law } else { &mut game.rules };
        let class = |letter: &char| {
            (letter.is_alphanumeric() || *letter == '_', "<>=!+-".contains(*letter))
        };
        let chunks = text.chars().chunk_by(class);
        let mut tokens =
            chunks.into_iter().map(|(_, letters)| String::from_iter(letters)).collect_vec();
        let swaps = SWAPS.iter().flat_map(|&[a, b]| [(a, b), (b, a)]);
        let swaps =
            swaps.cartesian_product(0..tokens.len()).filter(|((old, _), at)| tokens[*at] == *old);
        if let Some(((_, new), at)) = random.choice(swaps.collect_vec()) {
            tokens[at] = new.into();
        }
        *text = tokens.concat();
        game
    }

    /// With a law or rules that differ only at long sequences, or at huge entries.
    fn far_mutant(&self, random: &mut Rng) -> Self {
        let (list, mut game) = (self.arguments.split(':').next().unwrap(), self.clone());
        let (long, huge) = (2 * random.u32(8..5000), random.i64(100..1 << 60));
        let test = match random.u8(..if self.arguments.contains("text") { 2 } else { 4 }) {
            0 => format!("len({list}) > {long}"),
            1 => format!("len({list}) // 2 == {long}"),
            2 => format!("sum({list}) > {huge}"),
            _ => format!("any(x == {huge} for x in {list})"),
        };
        if random.bool() {
            game.law = format!("0 if {test} else ({})", self.law);
        } else {
            let body =
                self.rules.find("def moves").map(|at| at + self.rules[at..].find('\n').unwrap());
            let none = if self.rules.contains("yield") { "" } else { " []" };
            game.rules
                .insert_str(body.unwrap(), &format!("\n    if {test}:\n        return{none}"));
        }
        game
    }
}

/// The definitions, on the interpreter.
pub(super) struct Naive {
    pub(super) rules: Interpreted,
    pub(super) is_misere: bool,
    pub(super) known: HashMap<Position, i64>,
}

impl Naive {
    fn options(&mut self, position: &Position) -> Vec<Position> {
        let mut options = Vec::new();
        let listed = self.rules.options(position, &mut |parts| {
            options.push(parts[0].clone());
            ControlFlow::Continue(())
        });
        listed.expect("the rules were proved not to raise");
        options
    }

    pub(super) fn value(&mut self, position: &Position, depth: usize) -> i64 {
        assert!(depth < 300, "play was proved to end");
        if let Some(&value) = self.known.get(position) {
            return value;
        }
        let values =
            self.options(position).iter().map(|option| self.value(option, depth + 1)).collect_vec();
        let mex = (0..).find(|value| !values.contains(value)).unwrap();
        let value = if self.is_misere { i64::from(values.is_empty() || mex > 0) } else { mex };
        *self.known.entry(position.clone()).or_insert(value)
    }
}

impl Proved {
    /// Compares the law and the strategy with the definitions, and gives the number of positions.
    fn confirm(&self, game: &Game, random: &mut Rng) -> usize {
        let rules = Interpreted::new(Arc::clone(&self.module), false, Budget::unlimited());
        let mut naive = Naive { rules, is_misere: self.module.is_misere(), known: HashMap::new() };
        let mut compared = 0;
        for _ in 0..150 {
            let length = random.usize(usize::from(self.certificate.extent == Extent::NotEmpty)..6);
            let draw = |(argument, span): (&Argument, &Span)| {
                let letters =
                    argument.letters().iter().map(|&letter| u32::from(letter).into()).collect_vec();
                let mut entries = (0..length).map(|_| span.low + random.i64(0..4)).collect_vec();
                match argument.kind {
                    ArgumentKind::Int => return Value::Int(span.low + random.i64(0..4)),
                    ArgumentKind::Text => {
                        entries.fill_with(|| letters[random.usize(..letters.len())])
                    }
                    ArgumentKind::Tuple(_) if random.bool() => {}
                    _ => {
                        entries = entries
                            .into_iter()
                            .sorted()
                            .zip(0..)
                            .map(|(entry, at)| entry + at)
                            .collect()
                    }
                }
                Value::Ints(entries)
            };
            let values =
                self.domain.arguments.iter().zip(&self.domain.spans).map(draw).collect_vec();
            let typed = self.domain.position(&Point::of_values(values.clone()));
            let Some(start) = naive.rules.enter(&typed).expect("`valid` was proved not to raise")
            else {
                continue;
            };
            let Some(claimed) = strategy::value(&self.law, game.is_of_nimbers, &values) else {
                continue;
            };
            let value = naive.value(&start[0], 0);
            assert_eq!(
                claimed,
                if game.is_of_nimbers { value } else { value.min(1) },
                "{game:?} at {typed}"
            );
            let options = naive.options(&start[0]);
            if value > 0 && start[0] == typed && !options.is_empty() {
                let moves =
                    self.certificate.strategy.as_ref().unwrap().moves(&values, None).into_iter();
                let moves =
                    moves.map(|it| self.domain.position(&Point::of_values(it))).collect_vec();
                let wins = |option| options.contains(option) && naive.value(option, 0) == 0;
                assert!(
                    !moves.is_empty() && moves.iter().all(wins),
                    "{game:?} at {typed}: {moves:?}"
                );
            }
            compared += 1;
        }
        compared
    }
}

#[test]
fn true_laws_are_proved_with_moves_that_win() {
    for game in games() {
        let proved = game.prove(ALLOWANCE).expect(game.name);
        assert!(proved.confirm(&game, &mut Rng::with_seed(1)) > 10, "{}", game.name);
    }
}

/// Set `MUTANTS` to 10000 for a thorough run.
#[test]
fn no_false_law_is_proved() {
    let count = std::env::var("MUTANTS").map_or(120, |count| count.parse().unwrap());
    let (games, mut proved) = (games(), 0);
    for seed in 0..count {
        let random = &mut Rng::with_seed(seed);
        let game = &games[random.usize(..games.len())];
        if seed % 4 == 0 {
            let game = game.far_mutant(random);
            assert!(game.prove(ALLOWANCE / 4).is_err(), "{game:?}");
        } else if let game = game.mutant(random)
            && let Ok(proof) = game.prove(ALLOWANCE / 4)
        {
            proved += proof.confirm(&game, random).min(1);
        }
    }
    assert!(proved > 0);
}
