//! Loopy games on boxes, whose rows and columns share most of their moves.

use std::rc::Rc;

use fastrand::Rng;

use super::in_turns;
use super::naive::{Lists, Outcomes};
use super::rules::Scripted;
use crate::{
    Budget, Domain, Outcome, Part, Position, Question, Settings, Solver, Span, Tuning, Work,
};

/// Two tokens on graphs of their own, with a few moves dropped, added, repeated or out of order.
fn tokens(rng: &mut Rng, [height, width]: [usize; 2]) -> Lists {
    let mut arrows = |len: usize| -> Vec<Vec<usize>> {
        (0..len).map(|_| (0..rng.usize(..4)).map(|_| rng.usize(..len)).collect()).collect()
    };
    let (down, along) = (arrows(height), arrows(width));
    let noise = *rng.choice(&[0, 10, 100]).unwrap();
    let options = |node: usize| {
        let (a, b) = (node / width, node % width);
        let down = down[a].iter().map(|a| vec![a * width + b]);
        let mut all: Vec<_> = down.chain(along[b].iter().map(|b| vec![a * width + b])).collect();
        all.retain(|_| rng.u8(..) >= noise);
        if rng.usize(..300) == 0 {
            // More moves than a byte counts.
            all = all.iter().cycle().take(200).cloned().collect();
        }
        if rng.u8(..) < noise {
            all.push(if rng.u8(..8) == 0 { vec![] } else { vec![rng.usize(..height * width)] });
            rng.shuffle(&mut all);
        }
        all
    };
    (0..height * width).map(options).collect()
}

#[test]
fn shared_moves_give_the_outcomes_of_the_definition() {
    let mut in_array = 0;
    for seed in 0..120 {
        let mut rng = Rng::with_seed(seed);
        let lens @ [height, width] = [rng.usize(8..14), rng.usize(8..14)];
        let (lists, misere) = (Rc::new(tokens(&mut rng, lens)), rng.usize(..4) == 0);
        let at = move |node: usize| {
            Position::tuple([node / width, node % width].map(|code| (code as i64).into()))
        };
        let (budget, game) = (Budget::unlimited(), lists.clone());
        let rules = Scripted::new(&budget, move |position| {
            let [a, b] = [0, 1].map(|i| position.items()[i].as_int().unwrap() as usize);
            Ok(game[a * width + b]
                .iter()
                .map(|sum| sum.iter().map(|&to| at(to)).collect())
                .collect())
        });
        let tuning = Tuning { warm_up_moves: rng.usize(..40), evidence: 64, ..Tuning::default() };
        let settings = Settings { misere, loopy: true, ..Settings::default() };
        let mut solver = Solver::tuned(Box::new(rules), settings, tuning, budget.clone());
        let mut outcomes = Outcomes::new(&lists, misere);
        let mut truth = |node| match outcomes.of(&[node]) {
            'N' => Outcome::N,
            'P' => Outcome::P,
            _ => Outcome::D,
        };
        let first = if rng.bool() { Work(100) } else { Work::UNLIMITED };
        for node in Vec::from_iter((0..rng.usize(..3)).map(|_| rng.usize(..lists.len()))) {
            let sum = [Part { game: 0, position: at(node) }];
            let (answer, _) = in_turns(&budget, first, || solver.solve(&sum, Question::default()));
            assert_eq!(answer.unwrap().outcome, truth(node), "seed {seed}");
        }
        let shown = if rng.bool() { lens } else { [height / 2, width - 3] };
        let spans = shown.map(|len| Span::Ints { low: 0.into(), len: len as u64 });
        let domain = Domain { spans: spans.into(), tuple: true };
        let table = in_turns(&budget, first, || solver.table(&domain, true)).0.unwrap();
        for cell in 0..shown[0] * shown[1] {
            let node = cell / shown[1] * width + cell % shown[1];
            assert_eq!(table.outcome(cell as u64), Some(truth(node)), "seed {seed}, cell {cell}");
        }
        in_array += usize::from(solver.explain().iter().any(|line| line.contains("moves down")));
    }
    assert!(in_array > 80, "{in_array}");
}
