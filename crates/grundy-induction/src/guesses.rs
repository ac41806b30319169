//! Guesses a domain, a measure and a law of the arguments of `moves`, from small positions that play
//! reaches. None of it is trusted.

use grundy_core::{Budget, Rng, Work};
use grundy_model::Span;
use grundy_model::expr::{Binary, Expr, Formula};
use grundy_model::model::{self, Family};
use itertools::{Itertools, iproduct};

use crate::strategy::{Sum, passes, sum_at, worth};
use crate::{Claim, Halt, Step};

const GAMES: usize = 48;
const LONGEST_GAME: usize = 12;
const LARGEST_START: i64 = 40;
const DRAWS: usize = 50;
/// Loops that take more turns than this are not listed.
const MOST_TURNS: usize = 1 << 10;
const MOST_VIEWS: usize = 30_000;
/// A recurrence that makes more calls has no value here.
const MOST_CALLS: u32 = 1 << 8;
/// What it costs to try one turn or one law.
pub(crate) const TRIAL: Work = Work(150);

type Moves = Vec<Sum<i64>>;

pub(crate) struct Samples<'a> {
    claim: &'a Claim<'a>,
    /// Each valid typed position, with what it starts as.
    starts: Vec<(Vec<i64>, Sum<i64>)>,
    /// Each with its moves, where those could be listed.
    positions: Vec<(Vec<i64>, Option<Moves>)>,
}

/// The variables of each move of a family, unless it takes more than `most` turns to list them.
pub(crate) fn turns(
    family: &Family,
    at: &[i64],
    most: usize,
    budget: &Budget,
) -> Step<Option<Vec<Vec<i64>>>> {
    let (mut all, mut left) = (vec![at.to_vec()], most);
    for step in &family.region.steps {
        let counter = match step {
            model::Step::Count(counter) => counter,
            model::Step::Test(test) => {
                all.retain(|vars| passes(std::slice::from_ref(test), vars));
                continue;
            }
        };
        for vars in std::mem::take(&mut all) {
            let high = counter.high.as_ref().map_or(Some(i64::MAX), |high| high.value(&vars));
            let Some((low, high)) = counter.low.value(&vars).zip(high) else { continue };
            let longer = (low..=high).map(|turn| [&vars[..], &[turn]].concat());
            let known = all.len();
            all.extend(longer.take_while(|vars| passes(&counter.within, vars)).take(left));
            left -= all.len() - known;
        }
    }
    budget.spend(TRIAL * (1 + most - left) as u64)?;
    Ok((left > 0).then_some(all))
}

/// The value that a law gives a small position: its nimber, or else 1 for a win.
pub(crate) fn value(claim: &Claim, law: &Formula, at: &[i64]) -> Option<i64> {
    if claim.is_recurrence() {
        law.calls(at, &[], MOST_CALLS)?;
    }
    law.value(at, &[]).map(|value| if claim.is_of_nimbers { value } else { (value != 0).into() })
}

impl<'a> Samples<'a> {
    pub(crate) fn draw(claim: &'a Claim, budget: &Budget) -> Step<Self> {
        let (mut random, mut samples) =
            (Rng::with_seed(0), Samples { claim, starts: Vec::new(), positions: Vec::new() });
        for _ in 0..GAMES {
            let Some((typed, start)) = samples.start(&mut random, LARGEST_START) else { continue };
            let mut next = start.clone();
            samples.starts.push((typed, start));
            for _ in 0..LONGEST_GAME {
                let Some(at) = random.choice(&next).cloned() else { break };
                let known = samples.positions.iter().position(|(known, _)| *known == at);
                if known.is_none() {
                    let options = samples.options(&at, budget)?;
                    samples.positions.push((at, options));
                }
                let (_, options) = &samples.positions[known.unwrap_or(samples.positions.len() - 1)];
                next = options
                    .as_ref()
                    .and_then(|all| random.choice(all))
                    .cloned()
                    .unwrap_or_default();
            }
        }
        Ok(samples)
    }

    /// A valid typed position, each of whose ints is at most `most` above its least, and its start.
    fn start(&self, random: &mut Rng, most: i64) -> Option<(Vec<i64>, Sum<i64>)> {
        let entry = &self.claim.model.entry;
        let mut draw = |span: &Span| {
            let most = most >> random.u32(..=most.ilog2());
            span.low.saturating_add(random.i64(0..=most)).min(span.high.unwrap_or(i64::MAX))
        };
        let mut drawn = (0..DRAWS).map(|_| self.claim.spans.iter().map(&mut draw).collect_vec());
        let typed = drawn.find(|typed| passes(std::slice::from_ref(&entry.valid), typed))?;
        let start = entry.starts.iter().find(|start| passes(&start.region.conditions(), &typed))?;
        sum_at(&start.parts, &typed).map(|start| (typed, start))
    }

    /// A position of the domain, with ints of up to about `most`.
    pub(crate) fn position(
        &self,
        domain: &[Expr],
        random: &mut Rng,
        most: i64,
    ) -> Option<Vec<i64>> {
        if self.claim.starts_as_typed() && random.u8(..8) > 0 {
            return self.start(random, most)?.1.pop();
        }
        let mut at = random.choice(&self.positions)?.0.clone();
        for place in 0..at.len() {
            let (old, most) = (at[place], most >> random.u32(..=most.ilog2()));
            at[place] = old.saturating_add(random.i64(0..=most));
            if random.u8(..4) == 0 || !passes(domain, &at) {
                at[place] = old;
            }
        }
        Some(at)
    }

    fn options(&self, at: &[i64], budget: &Budget) -> Step<Option<Moves>> {
        let mut options = Vec::new();
        for family in &self.claim.model.moves {
            let Some(turns) = turns(family, at, MOST_TURNS, budget)? else { return Ok(None) };
            options.extend(turns.iter().map(|vars| sum_at(&family.parts, vars)));
        }
        Ok(options.into_iter().collect())
    }

    /// Each position with each part that one of its moves leaves.
    fn steps(&self) -> impl Iterator<Item = (&Vec<i64>, &Vec<i64>)> {
        let listed =
            self.positions.iter().filter_map(|(at, options)| Some((at, options.as_ref()?)));
        listed.flat_map(|(at, options)| options.iter().flatten().map(move |part| (at, part)))
    }

    /// The valid positions if play keeps to those, and else the simple tests that it always passes.
    pub(crate) fn domain(&self) -> Vec<Expr> {
        let reached =
            || self.positions.iter().map(|(at, _)| at).chain(self.steps().map(|(_, to)| to));
        let holds = |test: &Expr| reached().all(|at| passes(std::slice::from_ref(test), at));
        let (model, mut tests) = (self.claim.model, self.claim.bounds());
        let mut pending = vec![&model.entry.valid];
        while let Some(test) = pending.pop() {
            match test {
                Expr::Binary(Binary::And, a, b) => pending.extend([&**b, &**a]),
                Expr::Int(1..) => {}
                test => tests.push(test.clone()),
            }
        }
        if self.claim.starts_as_typed() && tests.iter().all(holds) {
            return tests.into_iter().unique().collect();
        }
        // A typed argument may be an argument of `moves` under the same name.
        let place = |name| model.arguments.iter().position(|own| own == name).unwrap_or(usize::MAX);
        let renamed = model.entry.arguments.iter().map(|name| Expr::Var(place(name))).collect_vec();
        let mut tests =
            tests.iter().map(|test| test.substitute(&renamed)).filter(holds).collect_vec();
        let (vars, at_most) =
            ((0..model.arguments.len()).map(Expr::Var), |a, b| Expr::binary(Binary::AtMost, a, b));
        for var in vars.clone() {
            tests
                .extend((-2..=2).rev().map(|low| at_most(Expr::Int(low), var.clone())).find(holds));
            tests.extend((0..=2).map(|high| at_most(var.clone(), Expr::Int(high))).find(holds));
            for other in vars.clone().filter(|other| *other != var) {
                let divides = Expr::binary(Binary::Mod, other.clone(), var.clone()).negation();
                tests.extend([at_most(var.clone(), other), divides].into_iter().filter(holds));
            }
        }
        tests.into_iter().unique().collect()
    }

    /// Those that fall with every move that was seen.
    pub(crate) fn measures(&self) -> Vec<Expr> {
        let vars = (0..self.claim.model.arguments.len()).map(Expr::Var);
        let sum = vars.clone().reduce(|a, b| Expr::binary(Binary::Add, a, b));
        let pairs = iproduct!(vars.clone(), vars.clone()).filter(|(a, b)| a != b);
        let gaps = pairs.map(|(a, b)| Expr::binary(Binary::Sub, a, b));
        let falls =
            |measure: &Expr| self.steps().all(|(at, to)| measure.value(to) < measure.value(at));
        sum.into_iter().chain(vars).chain(gaps).unique().filter(falls).collect()
    }

    /// The claim's law, with a simple term of the arguments of `moves` for each typed argument.
    pub(crate) fn law(&self, budget: &Budget) -> Step<Expr> {
        let (claim, arity) = (self.claim, self.claim.model.arguments.len());
        if claim.starts_as_typed() || claim.is_recurrence() {
            return Ok(claim.law.clone());
        }
        let (vars, with) = ((0..arity).map(Expr::Var), |op, a: &Expr, b| {
            Expr::binary(op, a.clone(), Expr::Int(b))
        });
        let mut terms = vars.clone().collect_vec();
        for (a, b) in iproduct!(vars.clone(), vars).filter(|(a, b)| a != b) {
            let gap = Expr::binary(Binary::Sub, a.clone(), b.clone());
            let below = Expr::binary(Binary::Div, with(Binary::Sub, &a, 1), b.clone());
            terms.extend([with(Binary::Max, &gap, 0), gap, with(Binary::Add, &below, 1)]);
            terms.extend(
                [Binary::Div, Binary::Add].map(|op| Expr::binary(op, a.clone(), b.clone())),
            );
        }
        let shifted = iproduct!(terms.clone(), [Binary::Add, Binary::Sub])
            .map(|(term, op)| with(op, &term, 1));
        terms.extend([0, 1].map(Expr::Int).into_iter().chain(shifted));
        // Where a start is one position, each term must give its argument back.
        let gives = |place: usize, term: &Expr| {
            self.starts.iter().all(|(typed, start)| match &start[..] {
                [only] if claim.spans.len() <= arity => term.value(only) == Some(typed[place]),
                _ => true,
            })
        };
        let fitting = |place| {
            let (exact, others): (Vec<_>, Vec<_>) =
                terms.iter().cloned().partition(|term| gives(place, term));
            [exact, others].concat()
        };
        let claimed = claim.law.clone().into();
        for view in (0..claim.spans.len()).map(fitting).multi_cartesian_product().take(MOST_VIEWS) {
            budget.spend(TRIAL * 20)?;
            let law = claim.law.substitute(&view).into();
            let own = |at: &[i64]| value(claim, &law, at);
            let agrees = |(typed, start): &(Vec<i64>, Sum<i64>)| {
                worth(start, own) == value(claim, &claimed, typed)
            };
            if self.starts.iter().all(agrees) && self.obey(own) {
                return Ok(law.body);
            }
        }
        Err(Halt::Unproved("no law was found for the positions that `start` leads to".into()))
    }

    /// Whether these values meet the mex rule.
    fn obey(&self, value: impl Fn(&[i64]) -> Option<i64>) -> bool {
        self.positions.iter().all(|(at, options)| {
            let Some(options) = options else { return true };
            let values = options.iter().map(|sum| worth(sum, &value)).collect_vec();
            let mex = (0..).find(|&missing| !values.contains(&Some(missing))).unwrap_or(0);
            let wins = mex > 0 || self.claim.is_misere && values.is_empty();
            value(at) == Some(if self.claim.is_of_nimbers { mex } else { wins.into() })
        })
    }
}
