//! The models of games that have no source: octal and hexadecimal codes, and subtraction sets.

use super::{Counter, Entry, Family, Model, Part, Region, Step};
use crate::expr::{Binary, Expr};

const HEAP: Expr = Expr::Var(0);

impl Model {
    /// `digits[k]` says what may be left after taking `k`: 0.77 is `[0, 7, 7]`.
    pub fn of_code(digits: &[u8]) -> Self {
        let ways = (0..).zip(digits).flat_map(|(count, &digit)| {
            (0..4).filter(move |heaps| digit >> heaps & 1 == 1).map(move |heaps| (count, heaps))
        });
        Self::of_heap(ways.map(|(count, heaps)| breaking(count, heaps)).collect())
    }

    /// A move takes one of these numbers of counters.
    pub fn of_subtraction(takes: &[i64]) -> Self {
        let taking = |&count: &i64| {
            let enough = Expr::binary(Binary::AtMost, Expr::Int(count), HEAP);
            family(vec![Step::Test(enough)], vec![less(HEAP, Expr::Int(count))])
        };
        Self::of_heap(takes.iter().map(taking).collect())
    }

    fn of_heap(moves: Vec<Family>) -> Self {
        let arguments = vec!["n".to_owned()];
        Self {
            entry: Entry::plain(arguments.clone()),
            arguments,
            moves,
            runs: Vec::new(),
            limits: Vec::new(),
            faults: Vec::new(),
        }
    }
}

/// Takes `count`, and leaves the rest as so many heaps, ascending and none empty.
fn breaking(count: i64, heaps: usize) -> Family {
    let test = |op| vec![Step::Test(Expr::binary(op, Expr::Int(count), HEAP))];
    if heaps == 0 {
        return family(test(Binary::Equal), Vec::new());
    }
    let (mut steps, mut parts) = (test(Binary::Less), Vec::new());
    let mut rest = less(HEAP, Expr::Int(count));
    for var in 1..heaps {
        let low = parts.last().cloned().unwrap_or(Expr::Int(1));
        let high = Expr::binary(Binary::Div, rest.clone(), Expr::Int((heaps - var + 1) as i64));
        steps.push(Step::Count(Counter { var, low, high: Some(high), within: Vec::new() }));
        parts.push(Expr::Var(var));
        rest = less(rest, Expr::Var(var));
    }
    parts.push(rest);
    family(steps, parts)
}

fn less(a: Expr, b: Expr) -> Expr {
    Expr::binary(Binary::Sub, a, b)
}

fn family(steps: Vec<Step>, heaps: Vec<Expr>) -> Family {
    let parts = heaps.into_iter().map(|heap| Part::one(vec![heap])).collect();
    Family { region: Region { line: 0, steps }, parts }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use grundy_core::{Budget, Heaps, Rules};

    use super::*;

    #[test]
    fn built_in_games_have_the_moves_of_their_rules() {
        let code = Heaps::code("C.F3A7", Budget::unlimited()).unwrap();
        let set = Heaps::subtraction(&[2, 5, 7], Budget::unlimited()).unwrap();
        let models = [Model::of_code(&[12, 15, 3, 10, 7]), Model::of_subtraction(&[2, 5, 7])];
        for (mut rules, model) in [code, set].into_iter().zip(models) {
            for heap in 0..20 {
                let mut real: Vec<Vec<_>> = Vec::new();
                let mut visit = |parts: &[grundy_core::Position]| {
                    real.push(parts.iter().map(|part| vec![part.as_int().unwrap()]).collect());
                    ControlFlow::Continue(())
                };
                rules.options(&heap.into(), &mut visit).unwrap();
                assert_eq!(model.small_options(&[heap]), Some(real), "at {heap}");
            }
        }
    }
}
