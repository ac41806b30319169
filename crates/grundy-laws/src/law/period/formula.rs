//! A period as an expression, as short as its values allow.

use super::{Cycle, Period};
use crate::expr::{Binary, Expr, Formula};

impl Period {
    /// Agrees with [`Period::value`] wherever that is defined.
    pub fn formula(&self) -> Formula {
        let Some(cycle) = self.only_cycle() else { return self.grid_formula().into() };
        let lap = self.lap(cycle);
        let mut exceptions = self.exceptions(cycle);
        let few: Vec<_> = exceptions.by_ref().take(8).collect();
        // A listed exception takes five nodes, and the whole margin one each and five more.
        if exceptions.next().is_none() && 5 * few.len() <= cycle.margin + 5 {
            let except = |rest, &(n, value): &(i64, u32)| {
                let test = Expr::binary(Binary::Equal, Expr::Var(0), Expr::Int(n));
                Expr::choice(test, Expr::Int(value.into()), rest)
            };
            return few.iter().rev().fold(lap, except).into();
        }
        let early = Expr::binary(Binary::Less, Expr::Var(0), Expr::Int(cycle.start()));
        let margin = (0..cycle.margin).map(|cell| self.cell(cell).unwrap_or(0).into());
        Expr::choice(early, Expr::Pick(margin.collect(), less(Expr::Var(0), cycle.low).into()), lap)
            .into()
    }

    /// For each `n % length`: the value that the laps would have at `n // length == 0`, and
    /// the saltus.
    pub(super) fn residues(&self, cycle: &Cycle) -> Vec<Option<(i64, i64)>> {
        (0..cycle.length as i64).map(|residue| self.residue(cycle, residue)).collect()
    }

    fn residue(&self, cycle: &Cycle, residue: i64) -> Option<(i64, i64)> {
        let length = cycle.length as i64;
        let place = (residue - cycle.start().rem_euclid(length)).rem_euclid(length);
        let cell = cycle.margin + place as usize;
        let saltus = i64::from(cycle.saltus_at(cell));
        let laps = (cycle.start() + place).div_euclid(length);
        Some((i64::from(self.cell(cell)?).checked_sub(saltus.checked_mul(laps)?)?, saltus))
    }

    /// The positions of the margin that differ from the laps, with their values.
    pub(super) fn exceptions<'a>(
        &'a self,
        cycle: &'a Cycle,
    ) -> impl Iterator<Item = (i64, u32)> + 'a {
        let length = cycle.length as i64;
        (0..cycle.margin).filter_map(move |cell| {
            let (n, value) = (cycle.low + cell as i64, self.cell(cell)?);
            let lap = self.residue(cycle, n.rem_euclid(length)).map(|(base, saltus)| {
                i128::from(base) + i128::from(saltus) * i128::from(n.div_euclid(length))
            });
            (lap != Some(value.into())).then_some((n, value))
        })
    }

    /// The value from the preperiod on.
    pub(super) fn lap(&self, cycle: &Cycle) -> Expr {
        let residues = self.residues(cycle);
        let blanks = (cycle.margin..cycle.extent()).filter(|&cell| self.cell(cell).is_none());
        if residues.iter().filter(|residue| residue.is_none()).count() > blanks.count() {
            // So far from 0 that counting laps from there overflows.
            return self.grid_formula();
        }
        let bases: Vec<_> = residues.iter().map(|residue| residue.map(|r| r.0)).collect();
        let rises: Vec<_> = residues.iter().map(|residue| residue.map(|r| r.1)).collect();
        if cycle.length > 1 && rises.iter().flatten().all(|&rise| rise == cycle.length as i64) {
            let offsets: Vec<_> =
                (0..).zip(&bases).map(|(residue, base)| Some((*base)? - residue)).collect();
            return plus(Expr::Var(0), by_residue(&offsets));
        }
        let laps = quotient(Expr::Var(0), cycle.length);
        plus(times(by_residue(&rises), laps), by_residue(&bases))
    }

    fn grid_formula(&self) -> Expr {
        let mut cell = Expr::Int(0);
        let mut all_laps = Vec::new();
        for (axis, cycle) in self.cycles.iter().enumerate() {
            let past = less(Expr::Var(axis), cycle.start());
            let place = plus(remainder(past.clone(), cycle.length), Expr::Int(cycle.margin as i64));
            let laps = quotient(past, cycle.length);
            let (place, laps) = if cycle.margin == 0 {
                (place, laps)
            } else {
                let early = Expr::binary(Binary::Less, Expr::Var(axis), Expr::Int(cycle.start()));
                let place = Expr::choice(early, less(Expr::Var(axis), cycle.low), place);
                (place, Expr::binary(Binary::Max, laps, Expr::Int(0)))
            };
            cell = plus(times(Expr::Int(cycle.extent() as i64), cell), place);
            all_laps.push(laps);
        }
        let pick = |list: Vec<i64>| match list[..] {
            [only] => Expr::Int(only),
            _ => Expr::Pick(list.into(), cell.clone().into()),
        };
        let table =
            pick((0..self.values.len()).map(|c| self.cell(c).unwrap_or(0).into()).collect());
        self.cycles.iter().zip(all_laps).fold(table, |value, (cycle, laps)| {
            plus(value, times(pick(cycle.saltus.iter().map(|&s| s.into()).collect()), laps))
        })
    }
}

/// An expression whose value is `list[n % list.len()]`, where that is given.
fn by_residue(list: &[Option<i64>]) -> Expr {
    let length = list.len() as i64;
    let known = || (0..).zip(list).filter_map(|(residue, value)| Some((residue, (*value)?)));
    let Some((first, first_value)) = known().next() else { return Expr::Int(0) };
    if known().all(|(_, value)| value == first_value) {
        return Expr::Int(first_value);
    }
    let shift = (first_value.rem_euclid(length) - first).rem_euclid(length);
    if known().all(|(residue, value)| value == (residue + shift) % length) {
        let shift = if 2 * shift > length { shift - length } else { shift };
        return remainder(plus(Expr::Var(0), Expr::Int(shift)), list.len());
    }
    let residue = remainder(Expr::Var(0), list.len());
    if known().all(|(_, value)| value == 0 || value == 1) {
        for (rare, test) in [(0, Binary::Unequal), (1, Binary::Equal)] {
            let mut places = known().filter(|&(_, value)| value == rare);
            if let (Some((only, _)), None) = (places.next(), places.next()) {
                return Expr::binary(test, residue, Expr::Int(only));
            }
        }
    }
    Expr::Pick(list.iter().map(|value| value.unwrap_or(0)).collect(), residue.into())
}

fn plus(a: Expr, b: Expr) -> Expr {
    match (a, b) {
        (Expr::Int(0), other) | (other, Expr::Int(0)) => other,
        (a, Expr::Int(b)) if b < 0 && b != i64::MIN => Expr::binary(Binary::Sub, a, Expr::Int(-b)),
        (a, b) => Expr::binary(Binary::Add, a, b),
    }
}

fn less(a: Expr, b: i64) -> Expr {
    match b.checked_neg() {
        Some(negated) => plus(a, Expr::Int(negated)),
        None => Expr::binary(Binary::Sub, a, Expr::Int(b)),
    }
}

fn times(a: Expr, b: Expr) -> Expr {
    match (a, b) {
        (Expr::Int(0), _) | (_, Expr::Int(0)) => Expr::Int(0),
        (Expr::Int(1), other) => other,
        (a, b) => Expr::binary(Binary::Mul, a, b),
    }
}

fn quotient(a: Expr, length: usize) -> Expr {
    if length == 1 { a } else { Expr::binary(Binary::Div, a, Expr::Int(length as i64)) }
}

fn remainder(a: Expr, length: usize) -> Expr {
    if length == 1 { Expr::Int(0) } else { Expr::binary(Binary::Mod, a, Expr::Int(length as i64)) }
}
