//! Solving positions and sums.

use grundy::{Position, Remoteness, Solution, Solver};
use pyo3::prelude::*;

use crate::game::Game;
use crate::table::Totals;
use crate::values::{Object, Value, read_position};
use crate::work::Work;

type Sum<'py> = Vec<(Bound<'py, Game>, Object<'py>)>;
/// Part, from, to and text.
type Move = (usize, Option<Value>, Option<Vec<Value>>, Option<String>);

#[derive(IntoPyObject)]
struct Genus {
    nimber: u32,
    exponents: Vec<u32>,
    tame: bool,
    canonical_form: Option<String>,
    _text: String,
}

#[derive(IntoPyObject)]
pub(crate) struct Answer {
    outcome: char,
    nimber: Option<Value>,
    exits: Option<Vec<Value>>,
    remoteness: Option<u64>,
    status: String,
    moves: Vec<Move>,
    moves_complete: bool,
    genus: Option<Genus>,
    text: String,
    /// At most one.
    conjectures: Vec<Conjecture>,
}

#[derive(IntoPyObject)]
pub(crate) struct Conjecture {
    solution: Option<Answer>,
    summary: Option<Totals>,
    law: String,
    /// Each range as a word, and its ends if it is of integers.
    checked: Vec<(String, Option<(Value, Value)>)>,
    test: String,
    grounds: String,
}

impl Conjecture {
    pub(crate) fn new(conjecture: &grundy::Conjecture) -> Self {
        let (laws, solution) = (conjecture.laws(), conjecture.solution());
        let checked = laws.iter().flat_map(grundy::Law::checked).map(|range| {
            (range.to_string(), range.bounds().map(|(low, high)| (low.into(), high.into())))
        });
        Conjecture {
            solution: solution.map(|solution| Answer::new(solution, solution.moves().len())),
            summary: conjecture.summary().map(Totals::new),
            law: conjecture.statement(),
            checked: checked.collect(),
            test: conjecture.test(),
            grounds: conjecture.to_string(),
        }
    }
}

impl Answer {
    fn new(solution: &Solution, asked: usize) -> Self {
        let value = |position: &Position| Value(position.clone());
        let moves = solution.moves().iter().map(|winning| {
            let to = winning.to().map(|parts| parts.iter().map(value).collect());
            (winning.part(), winning.from().map(value), to, winning.text().map(String::from))
        });
        Answer {
            outcome: solution.outcome().letter(),
            nimber: solution.nimber().map(Value::from),
            exits: solution.exits().map(|exits| exits.iter().cloned().map(Value::from).collect()),
            remoteness: solution.remoteness().and_then(Remoteness::moves),
            status: solution.status().to_string(),
            moves: moves.collect(),
            moves_complete: solution.moves_complete(),
            genus: solution.genus().map(|genus| Genus {
                nimber: genus.nimber(),
                exponents: genus.exponents().into(),
                tame: genus.is_tame(),
                canonical_form: genus.canonical_form().map(String::from),
                _text: genus.to_string(),
            }),
            text: grundy_report::solution::describe(solution, asked),
            conjectures: solution.conjecture().map(Conjecture::new).into_iter().collect(),
        }
    }
}

fn read(sum: &Sum) -> PyResult<Vec<(grundy::Game, Position)>> {
    sum.iter().map(|(game, part)| Ok((game.get().0.clone(), read_position(part)?))).collect()
}

fn lend(sum: &[(grundy::Game, Position)]) -> Vec<(&grundy::Game, Position)> {
    sum.iter().map(|(game, part)| (game, part.clone())).collect()
}

#[pyfunction]
pub(crate) fn solve(sum: Sum, moves: usize, work: Work) -> PyResult<Answer> {
    let sum = read(&sum)?;
    work.run(move |options| {
        Ok(Answer::new(&grundy::solve_sum(&lend(&sum), &options.moves(moves))?, moves))
    })
}

#[pyfunction]
pub(crate) fn solve_each(sums: Vec<Sum>, moves: usize, work: Work) -> PyResult<Vec<Answer>> {
    let sums: Vec<_> = sums.iter().map(read).collect::<PyResult<_>>()?;
    work.run(move |options| {
        let mut solver = Solver::new(&options.moves(moves));
        sums.iter().map(|sum| Ok(Answer::new(&solver.solve(&lend(sum))?, moves))).collect()
    })
}
