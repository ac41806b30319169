use std::fmt::Display;
use std::ops::BitXorAssign;

use grundy_core::Fault;

use super::prelude::*;
use crate::support::binary::power_of_two;
use crate::support::dag::{Dag, EdgeList, MAX_SIZE, cycle_in};
use crate::{Constants, Expert};

pub(super) static ENTRY: Entry = Entry {
    name: "election-promises",
    description: "Lower one city's tax, and reset those that its roads lead to",
    rules: "Each city of a directed acyclic graph has a tax. A move lowers one city's tax, and sets \
        the tax of each city one road away to any integer from 0. Taxes have no cap, so nimbers can \
        be infinite and the game cannot stand in a sum. `--set CAP=7` plays the capped game, which can.",
    position: "A tuple of taxes, or `@FILE` of numbers. Cities count from 1, and the roads are \
        `--set 'ROADS=((1,2),(2,3))'`, or `--set ROADS=@FILE` with one road a line.",
    example: "10^9,5,3,10^18",
    law: "A city's level is the mex of the levels that its roads lead to. The player to move loses \
        exactly when the taxes of each level xor to 0. If CAP + 1 is a power of two, these xors are \
        the digits of the capped game's nimber in base CAP + 1.",
    proof: "No road joins two cities of one level, so every move spoils the lowered city's level. \
        The highest spoilt level has a city that can be lowered to mend it, and that city has a road \
        to every lower level.",
    rule_file: include_str!("election_promises.py"),
    file: Some(FileForm::Numbers),
    problems: &[Problem {
        id: "cf1149e",
        source: "Codeforces 1149E",
        input: "`n m`, then n taxes, then m roads `u v` that make no cycle",
        output: "`LOSE`, or `WIN` and the taxes after a winning move",
        solve: cf1149e,
    }],
    open,
    ..Entry::USUAL
};

const MAX_CITY: u32 = 1 << 26;

/// A word for the contest, and a big integer otherwise.
trait Tax: Clone + Ord + Zero + Display + for<'a> BitXorAssign<&'a Self> {
    fn xor(&self, other: &Self) -> Self {
        let mut result = self.clone();
        result ^= other;
        result
    }
}

impl Tax for u64 {}
impl Tax for BigUint {}

/// Cities past the graph's last have no road.
struct Country(Dag);

/// New taxes by city, the lowered one first.
type Promise<T> = Vec<(usize, T)>;

impl Country {
    fn level(&self, city: usize) -> usize {
        self.0.nimbers.get(city).map_or(0, |&level| level as usize)
    }

    fn roads(&self, city: usize) -> &[u32] {
        if city < self.0.nimbers.len() { self.0.heads(city) } else { &[] }
    }

    /// The xor of each level's taxes.
    fn sums<T: Tax>(&self, taxes: &[T]) -> Vec<T> {
        let mut sums =
            vec![T::zero(); self.0.nimbers.iter().max().map_or(1, |&top| top as usize + 1)];
        taxes.iter().enumerate().for_each(|(city, tax)| sums[self.level(city)] ^= tax);
        sums
    }

    /// For each city that can change every level's xor by `changes`: one such move, and whether it
    /// is that city's only one.
    fn promises<T: Tax>(
        &self,
        taxes: &[T],
        changes: &[T],
    ) -> impl Iterator<Item = (Promise<T>, bool)> {
        let spoilt = changes.iter().filter(|change| !change.is_zero()).count();
        (0..taxes.len()).filter(move |&city| self.roads(city).len() + 1 >= spoilt).filter_map(
            move |city| {
                let lowered = taxes[city].xor(&changes[self.level(city)]);
                if lowered >= taxes[city] {
                    return None;
                }
                let mut reached: Vec<_> = self
                    .roads(city)
                    .iter()
                    .map(|&to| (self.level(to as usize), to as usize))
                    .collect();
                reached.sort_unstable();
                reached.dedup();
                let cities = reached.len();
                reached.dedup_by_key(|&mut (level, _)| level);
                let reset = reached.iter().filter(|&&(level, _)| !changes[level].is_zero());
                let reset = reset.map(|&(level, to)| (to, taxes[to].xor(&changes[level])));
                let promise: Promise<T> = [(city, lowered)].into_iter().chain(reset).collect();
                (promise.len() == spoilt).then_some((promise, reached.len() == cities))
            },
        )
    }
}

fn in_words(promise: &Promise<BigUint>) -> String {
    let verb = |index| if index == 0 { "lower" } else { "set" };
    let clauses = promise
        .iter()
        .enumerate()
        .map(|(i, (city, tax))| format!("{} city {} to {tax}", verb(i), city + 1));
    clauses.collect::<Vec<_>>().join(", and ")
}

struct Election {
    country: Country,
    /// The rule file's constants.
    cities: usize,
    cap: BigUint,
    is_capped: bool,
    /// New roads with no word on `CITIES` go with any number of taxes.
    has_any_size: bool,
}

fn open(constants: &Constants) -> Result<Option<Expert>> {
    let (Some(Ok(cities)), Some(Ok(cap))) =
        (constants.get("CITIES").map(natural), constants.get("CAP").map(natural))
    else {
        return Ok(None);
    };
    let fault = |cause: String| Fault {
        message: format!("`ROADS` must be pairs of cities from 1 to {MAX_CITY}, but {cause}"),
        help: Some("write them as in `--set 'ROADS=((1,2),(2,3))'`".into()),
        ..Fault::default()
    };
    let given = constants
        .get("ROADS")
        .map_or(Err("it holds other values".into()), members)
        .map_err(fault)?;
    let road = |road: &Position| match pair(road, 1)?
        .map(|city| city.to_u32().filter(|&c| c <= MAX_CITY))
    {
        [Some(from), Some(to)] => Ok((from - 1, to - 1)),
        _ => Err(format!("it holds {}", road.brief())),
    };
    let roads: Vec<_> = given.iter().map(road).collect::<Checked<_>>().map_err(fault)?;
    let size = roads.iter().map(|&(from, to)| from.max(to) as usize + 1).max().unwrap_or(0);
    let country =
        Country(Dag::new(size, &roads).map_err(|index| cycle_in("ROADS", &given[index]))?);
    let is_capped = constants.is_set("CAP");
    if is_capped && (&cap + 1u8).count_ones() != 1 {
        return Ok(None);
    }
    let has_any_size = constants.is_set("ROADS") && !constants.is_set("CITIES") && !is_capped;
    expert(Election { country, cities: saturated(&cities), cap, is_capped, has_any_size })
}

impl Theory for Election {
    type Part = Vec<BigUint>;

    fn read(&self, raw: &Position) -> Checked<Self::Part> {
        let (taxes, reached) = (naturals(raw)?, self.country.0.nimbers.len());
        if taxes.len() != self.cities && !self.has_any_size {
            return Err(format!("it has {} taxes, but CITIES is {}", taxes.len(), self.cities));
        } else if taxes.len() < reached {
            return Err(format!("it has {} taxes, but a road meets city {reached}", taxes.len()));
        } else if self.is_capped && taxes.iter().any(|tax| *tax > self.cap) {
            return Err(format!("a tax is above the cap of {}", self.cap));
        }
        Ok(taxes)
    }

    fn start(&self, typed: &Position) -> Checked<Option<Parts<Self::Part>>> {
        Ok(Some(vec![(self.read(typed)?, 1)]))
    }

    fn write(&self, taxes: &Self::Part) -> Option<Position> {
        (taxes.len() == self.cities && taxes.iter().all(|tax| *tax <= self.cap))
            .then(|| ints(taxes))
    }

    fn show(&self, taxes: &Self::Part) -> Option<Position> {
        Some(ints(taxes))
    }

    fn value(&mut self, taxes: &Self::Part, _: &Budget) -> Result<Value> {
        let sums = self.country.sums(taxes);
        if !self.is_capped && !sums[1..].iter().all(Zero::is_zero) {
            return Ok(Value::Wins);
        }
        Ok(Value::of(sums.iter().rfold(BigUint::ZERO, |high, sum| high << self.cap.bits() | sum)))
    }

    fn moves_to(
        &mut self,
        taxes: &Self::Part,
        target: &BigUint,
        found: &mut Found,
    ) -> Result<Coverage> {
        let (mut changes, mut digits) = (self.country.sums(taxes), target.clone());
        let bits = if self.is_capped { self.cap.bits() } else { target.bits() };
        for change in &mut changes {
            *change ^= &digits % power_of_two(bits);
            digits >>= bits;
        }
        let mut coverage = Coverage::All;
        let mut promises = self.country.promises(taxes, &changes);
        while let Some((promise, is_only)) =
            promises.next().filter(|_| digits.is_zero() && !found.is_full())
        {
            coverage = if is_only { coverage } else { Coverage::Partial };
            found.add_told(in_words(&promise), taxes.len(), || {
                let mut after = taxes.clone();
                promise.into_iter().for_each(|(city, tax)| after[city] = tax);
                vec![ints(&after)]
            })?;
        }
        Ok(coverage)
    }

    fn describe(&self, from: &Self::Part, to: &[Self::Part]) -> String {
        let changed = (0..from.len()).filter(|&city| from[city] != to[0][city]);
        let mut promise: Promise<BigUint> =
            changed.map(|city| (city, to[0][city].clone())).collect();
        // The lowered city is the one that no road from another changed city leads to.
        let cities: Vec<usize> = promise.iter().map(|&(city, _)| city).collect();
        promise.sort_by_key(|&(city, _)| {
            cities.iter().any(|&c| self.country.roads(c).contains(&(city as u32)))
        });
        in_words(&promise)
    }

    fn explain(&mut self, taxes: &Self::Part, _: &Budget) -> Result<String> {
        let levels = words::list((0..taxes.len()).map(|city| self.country.level(city)), ", ");
        let sums = words::list(self.country.sums(taxes), ", ");
        Ok(format!("the cities' levels are {levels}; from level 0, their taxes xor to {sums}"))
    }

    fn effort(&self, taxes: &Self::Part) -> f64 {
        let choices = |city| (roughly(&self.cap) + 1.0).powf(self.country.roads(city).len() as f64);
        let moves: f64 =
            taxes.iter().enumerate().map(|(city, tax)| roughly(tax) * choices(city)).sum();
        if self.is_capped { 1000.0 * moves } else { f64::INFINITY }
    }

    fn shortfall(&self) -> Option<&'static str> {
        (!self.is_capped).then_some(
            "its taxes have no cap, so its nimbers can be infinite, while its rule file is the \
             capped game that `--set CAP=7` asks for",
        )
    }
}

fn cf1149e(input: &mut Input, output: &mut String) -> Result<()> {
    let cities = input.within("the number of cities", 0..=MAX_SIZE)?;
    let roads = input.within("the number of roads", 0..=MAX_SIZE)?;
    let mut taxes = room_for(cities);
    for _ in 0..cities {
        taxes.push(input.within("a tax", 0..=u64::MAX)?);
    }
    let roads = EdgeList::read(input, roads, cities, |city| city as u32 - 1)?;
    let country = Country(roads.to_dag(taxes.len(), input)?);
    let sums = country.sums(&taxes);
    let promise = country.promises(&taxes, &sums).next();
    verdict(output, promise.is_some(), ["WIN", "LOSE"]);
    if let Some((promise, _)) = promise {
        promise.into_iter().for_each(|(city, tax)| taxes[city] = tax);
        output.reserve(21 * taxes.len());
        let mut digits = itoa::Buffer::new();
        for &tax in &taxes {
            output.push_str(digits.format(tax));
            output.push(' ');
        }
        output.pop();
        output.push('\n');
    }
    Ok(())
}
