//! Moves that are linear only piece by piece, such as `max(0, i - 2)` or a helper that puts two heaps
//! in order. Each choice on which a move depends is settled in every way that it can go.

use grundy_core::{Coordinate, Term};

use super::affine::{Limit, limits, linear};
use super::paths::{Paths, Way};
use super::terms::Terms;
use super::{Placed, Study, parts_of};
use crate::ir::{Binary, End, Inst, Value};

/// How many cases of one yield are looked at, with those that turn out to be impossible.
const MAX_TRIED: usize = 256;

/// The rounds that pass some tests, and their moves.
pub(super) type Piece = (Vec<Limit>, Vec<Vec<Coordinate>>);

/// A way to a yield, with some of the loop's choices settled.
#[derive(Clone, Default)]
struct Case {
    way: Way,
    /// Values that are here the same as others.
    chosen: Vec<(Value, Value)>,
    /// The first plus the gap is at most the second.
    ordered: Vec<(Value, i64, Value)>,
}

impl Study<'_> {
    /// The pieces that make up a yield of the loop, which has no loop within it.
    pub(super) fn pieces(&self, id: usize, placed: &Placed, paths: &Paths) -> Option<Vec<Piece>> {
        let case = |way: &Way| Case { way: way.clone(), ..Case::default() };
        let mut pending: Vec<_> = paths.ways(placed.1)?.iter().map(case).collect();
        let (mut pieces, counters) = (Vec::new(), Terms::with_counters(self, id));
        for _ in 0..MAX_TRIED {
            let Some(case) = pending.pop() else { return Some(pieces) };
            let mut terms = counters.choosing(&case.chosen);
            let compared = case.ordered.iter().flat_map(|&(low, _, high)| [low, high]);
            let tested = case.way.iter().copied().map(|literal| (literal.0, Some(literal.1)));
            let moved = placed.0.parts.iter().flatten().flatten().copied();
            let mut needed = tested.chain(compared.chain(moved).map(|value| (value, None)));
            let crooked = needed.find(|&(value, truth)| match truth {
                Some(truth) => limits(&mut terms, &Way::from([(value, truth)])).is_none(),
                None => linear(&mut terms, |terms| terms.of(value)).is_none(),
            });
            if let Some((value, _)) = crooked {
                let choice = self.choice_in(value, &mut terms)?;
                pending.extend(self.settle(id, &case, choice, paths)?);
                continue;
            }
            let parts = parts_of(placed.0, |value| {
                let (base, step) = linear(&mut terms, |terms| terms.of(value))?;
                Some(Coordinate { base, step })
            });
            let gap = |&(low, gap, high): &(Value, i64, Value)| {
                linear(&mut terms, |terms| terms.of(high) - terms.of(low) - gap)
            };
            let ordered: Vec<_> = case.ordered.iter().map(gap).collect::<Option<_>>()?;
            for tests in limits(&mut terms, &case.way)? {
                let tests = [tests, ordered.clone()].concat();
                if !contradict(&tests) {
                    pieces.push((tests, parts.clone().ok()?));
                }
            }
        }
        None
    }

    /// A choice that keeps the value from being linear.
    fn choice_in(&self, mut value: Value, terms: &mut Terms) -> Option<Value> {
        loop {
            value = terms.resolve(value);
            match self.function.inst(value) {
                Inst::Param | Inst::Select(..) | Inst::Binary(Binary::Min | Binary::Max, ..) => {
                    return Some(value);
                }
                inst => {
                    let is_crooked = |&at: &Value| linear(terms, |terms| terms.of(at)).is_none();
                    value = inst.operands().into_iter().find(is_crooked)?;
                }
            }
        }
    }

    /// The case, with the choice made in each way.
    fn settle(&self, id: usize, case: &Case, choice: Value, paths: &Paths) -> Option<Vec<Case>> {
        let function = self.function;
        let with = |way: Way, chosen: &[(Value, Value)], order: Option<(Value, i64, Value)>| Case {
            way: &case.way | &way,
            chosen: [&case.chosen, chosen].concat(),
            ordered: case.ordered.iter().copied().chain(order).collect(),
        };
        let mut cases = match *function.inst(choice) {
            Inst::Select(test, then, otherwise) => [(true, then), (false, otherwise)]
                .map(|(truth, side)| with(Way::from([(test, truth)]), &[(choice, side)], None))
                .into(),
            Inst::Binary(op, a, b) => [(a.min(b), 0, a.max(b)), (a.max(b), 1, a.min(b))]
                .map(|order @ (low, _, high)| {
                    let side = if op == Binary::Min { low } else { high };
                    with(Way::new(), &[(choice, side)], Some(order))
                })
                .into(),
            _ => {
                let is_home = |&block: &_| function.block(block).params.contains(&choice);
                let join = function.all_blocks().find(is_home)?;
                (join != function.loops[id].header).then_some(())?;
                let mut cases = Vec::new();
                for source in function.all_blocks() {
                    if let End::Jump(target, args) = &function.block(source).end
                        && *target == join
                    {
                        let params = function.block(join).params.iter().copied();
                        let chosen: Vec<_> = params.zip(args.iter().copied()).collect();
                        let ways = paths.ways(source)?.iter();
                        cases.extend(ways.map(|way| with(way.clone(), &chosen, None)));
                    }
                }
                cases
            }
        };
        cases.retain(|case| case.way.iter().all(|&(test, is)| !case.way.contains(&(test, !is))));
        Some(cases)
    }
}

/// Whether one or two of the tests plainly rule out every round.
fn contradict(tests: &[Limit]) -> bool {
    let always = (Term::from(0), 0);
    tests.iter().any(|(rest, factor)| {
        tests.iter().chain([&always]).any(|(other, opposite)| {
            factor + opposite == 0
                && (rest.clone() + other.clone()).as_constant().is_some_and(|sum| sum < 0)
        })
    })
}
