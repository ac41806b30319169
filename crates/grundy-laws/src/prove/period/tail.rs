//! The moves of every large heap, as ways to take and break.

use num_integer::Integer;

use super::eventual::{Eventual, Moves, Stuck};
use super::linear::Linear;
use crate::model::{Family, Model, Region, Step};

const GREATEST_MODULUS: i128 = 1 << 12;

/// What the rules do to a heap from `threshold` up. It depends only on the heap modulo `modulus`.
#[derive(Debug)]
pub struct Tail {
    pub(super) threshold: i128,
    pub(super) modulus: i128,
    /// From here up, what the user types is valid, and is the heap.
    pub(super) typed_from: i128,
    /// Of all residues together.
    pub(super) ways: Vec<Way>,
}

#[derive(Debug)]
pub(super) struct Way {
    /// How many counters go. For [`Rest::AnySmaller`], the fewest.
    pub(super) take: i128,
    pub(super) rest: Rest,
    /// Heaps of these sizes are left too.
    pub(super) fixed: Vec<i128>,
}

/// What becomes of the counters that are not taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rest {
    Nothing,
    Heap,
    /// Any one heap from `least` up.
    AnySmaller {
        least: i128,
    },
    /// Any `heaps` heaps from `least` up that differ by `gap` or more, at any rate where the
    /// largest is `large` or more.
    Split {
        heaps: i128,
        least: i128,
        large: i128,
        gap: i128,
    },
}

impl Tail {
    /// Or what stands in the way.
    pub fn of(model: &Model) -> Result<Self, String> {
        if model.arguments.len() != 1 || model.entry.arguments.len() != 1 {
            return Err("a position is not one heap".to_owned());
        }
        let typed_from = typed_from(model).ok_or("`start` or `valid` changes large heaps")?;
        let mut modulus = 1;
        loop {
            let (line, stuck) = match Self::modulo(model, modulus, typed_from) {
                Ok(tail) => return Ok(tail),
                Err(stuck) => stuck,
            };
            match stuck {
                Stuck::Modulus(more) if modulus.lcm(&more) <= GREATEST_MODULUS => {
                    modulus = modulus.lcm(&more);
                }
                _ => {
                    return Err(format!(
                        "line {line} is no fixed way to take from a heap or split it"
                    ));
                }
            }
        }
    }

    fn modulo(model: &Model, modulus: i128, typed_from: i128) -> Result<Self, (u32, Stuck)> {
        let (mut eventual, mut ways) = (Eventual::new(modulus), Vec::new());
        for residue in 0..modulus {
            eventual.residue = residue;
            for fault in &model.faults {
                never(&mut eventual, fault).map_err(|stuck| (fault.line, stuck))?;
            }
            for family in &model.moves {
                let line = family.region.line;
                for moves in eventual.moves(family).map_err(|stuck| (line, stuck))? {
                    ways.push(Way::of(moves).ok_or((line, Stuck::Shape))?);
                }
            }
        }
        let past_fixed = ways.iter().flat_map(|way: &Way| &way.fixed).map(|size| size + 1);
        let threshold = past_fixed.fold(eventual.threshold, i128::max);
        Ok(Self { threshold, modulus, typed_from, ways })
    }

    pub(super) fn most_taken(&self) -> i128 {
        self.ways.iter().map(|way| way.take).max().unwrap_or(0)
    }

    /// Whether some large heaps move to nearly all smaller ones, and so differ from them all.
    pub fn never_repeats(&self) -> bool {
        self.ways.iter().any(|way| matches!(way.rest, Rest::AnySmaller { .. }))
    }

    pub fn leaves_sums(&self) -> bool {
        self.ways.iter().any(|way| way.fixed.len() as i128 + way.rest.heaps() > 1)
    }
}

fn never(eventual: &mut Eventual, region: &Region) -> Result<(), Stuck> {
    let family = Family { region: region.clone(), parts: Vec::new() };
    if eventual.moves(&family)?.is_empty() { Ok(()) } else { Err(Stuck::Shape) }
}

fn typed_from(model: &Model) -> Option<i128> {
    let (entry, mut eventual) = (&model.entry, Eventual::new(1));
    let valid = Region { line: 0, steps: vec![Step::Test(entry.valid.clone())] };
    eventual.moves(&Family { region: valid, parts: Vec::new() }).ok()?.first()?;
    entry.faults.iter().try_for_each(|fault| never(&mut eventual, fault)).ok()?;
    for start in &entry.starts {
        let is_the_heap = |moves: &Moves| moves.parts == [Linear::HEAP];
        eventual.moves(start).ok()?.iter().all(is_the_heap).then_some(())?;
    }
    Some(eventual.threshold)
}

impl Rest {
    pub(super) fn heaps(self) -> i128 {
        match self {
            Rest::Nothing => 0,
            Rest::Heap | Rest::AnySmaller { .. } => 1,
            Rest::Split { heaps, .. } => heaps,
        }
    }
}

impl Way {
    fn of(Moves { conditions, parts }: Moves) -> Option<Self> {
        let fixed = parts.iter().filter_map(Linear::as_constant).collect();
        let parts: Vec<_> = parts.into_iter().filter(|part| part.as_constant().is_none()).collect();
        let total = parts.iter().fold(Linear::default(), |total, &part| total + part);
        let (take, rest) = match (&parts[..], (Linear::HEAP - total).as_constant()) {
            ([], _) if conditions.is_empty() => (0, Rest::Nothing),
            ([_], Some(take @ 1..)) if conditions.is_empty() => (take, Rest::Heap),
            ([part], None) => any_smaller(*part, &conditions)?,
            ([_, _], Some(take @ 0..)) => (take, in_two(&on_parts(&parts, take, &conditions)?)?),
            ([_, _, _], Some(take @ 0..)) => {
                (take, in_three(&on_parts(&parts, take, &conditions)?)?)
            }
            _ => return None,
        };
        let shrinks = !matches!(rest, Rest::Split { least, .. } if least < 0 || least + take == 0);
        shrinks.then_some(Self { take, rest, fixed })
    }
}

fn any_smaller(part: Linear, conditions: &[Linear]) -> Option<(i128, Rest)> {
    let is_unit = matches!(part.counters, [1 | -1, 0] | [0, 1 | -1]);
    let bound = |form: Linear| conditions.iter().find_map(|&c| (form - c).as_constant());
    let (least, take) = (bound(part)?, bound(Linear::HEAP - part)?);
    (is_unit && conditions.len() == 2 && take > 0).then_some((take, Rest::AnySmaller { least }))
}

/// A factor for each of up to three parts, and a constant: the sum is at least 0.
type Condition = ([i128; 3], i128);

/// The conditions in terms of the parts, if the counters can be read off those.
fn on_parts(parts: &[Linear], take: i128, conditions: &[Linear]) -> Option<Vec<Condition>> {
    let [a, b] = parts[0].counters;
    let [c, d] = match parts.len() {
        // The counter that the parts do not use must then be in no condition.
        2 if b == 0 => [0, 1],
        2 if a == 0 => [1, 0],
        2 => return None,
        _ => parts[1].counters,
    };
    let determinant = Some(a * d - b * c).filter(|determinant| determinant.abs() == 1)?;
    let convert = |condition: &Linear| {
        let [x, y] = condition.counters;
        let (first, second) = ((x * d - y * c) * determinant, (y * a - x * b) * determinant);
        if parts.len() == 2 && second != 0 {
            return None;
        }
        let left = *condition - parts[0] * first - parts[1] * second;
        let mut factors = [first + left.heap, second + left.heap, left.heap];
        factors[parts.len()..].fill(0);
        let common = factors.iter().fold(0, |gcd: i128, factor| gcd.gcd(factor)).max(1);
        Some((factors.map(|f| f / common), (left.constant + left.heap * take).div_euclid(common)))
    };
    conditions.iter().map(convert).collect()
}

fn in_two(conditions: &[Condition]) -> Option<Rest> {
    let (mut least, mut gaps) = ([None; 2], [None; 2]);
    for &(factors, constant) in conditions {
        let bound = match factors {
            [1, 0, _] => &mut least[0],
            [0, 1, _] => &mut least[1],
            [-1, 1, _] => &mut gaps[0],
            [1, -1, _] => &mut gaps[1],
            _ => return None,
        };
        *bound = Some(-constant).max(*bound);
    }
    let (least, large, gap) = match (least, gaps) {
        ([Some(a), Some(b)], [None, None]) => (a.min(b), a.max(b), 0),
        ([Some(least), other], [Some(gap), None]) | ([other, Some(least)], [None, Some(gap)]) => {
            (least, other.unwrap_or(0).max(least - gap), gap.max(0))
        }
        _ => return None,
    };
    Some(Rest::Split { heaps: 2, least, large, gap })
}

fn in_three(conditions: &[Condition]) -> Option<Rest> {
    let mut bounds = [None; 3];
    for &(factors, constant) in conditions.iter().cycle().take(3 * conditions.len()) {
        let with = |factor| factors.iter().position(|&f| f == factor);
        match (with(1), with(-1), factors.iter().filter(|&&factor| factor == 0).count()) {
            (Some(part), None, 2) => bounds[part] = Some(-constant).max(bounds[part]),
            (Some(part), Some(below), 1) => {
                bounds[part] = bounds[below].map(|bound| bound - constant).max(bounds[part]);
            }
            _ => {}
        }
    }
    let least = bounds.into_iter().min()??;
    // Whether every three heaps from `least` up meet the conditions, when put in this order.
    let admits_all = |[_, middle, largest]: [usize; 3]| {
        conditions.iter().all(|(factors, constant)| {
            let all: i128 = factors.iter().sum();
            let rises = [all, factors[middle] + factors[largest], factors[largest]];
            all * least + constant >= 0 && rises.iter().all(|&rise| rise >= 0)
        })
    };
    let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    orders.into_iter().any(admits_all).then_some(Rest::Split {
        heaps: 3,
        least,
        large: least,
        gap: 0,
    })
}
