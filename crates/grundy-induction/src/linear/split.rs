//! Chooses a sum of unknowns whose value is a fraction, for the search to round down and up.
//!
//! Rounding an unknown can go on for ever, as in 2x = 2y + 1. So the rows of the unknowns are taken
//! modulo 1 and brought to Hermite's form, with the columns that cannot move last. The last row that is
//! fractional then rests on as little that can move as may be, as in Dillig, Dillig and Aiken's cuts from
//! proofs. If equations alone have no solution in integers, both its roundings fail at once.
//!
//! Nothing here is trusted, since any sum with whole factors may be rounded.

use std::collections::BTreeMap;

use num_integer::Integer;

use super::row::{Row, Terms, combine, times};
use super::simplex::{Form, Simplex, Unknown};

/// A sum with a greater factor is passed over, or else numbers would soon overflow.
const LARGEST_FACTOR: i128 = 1 << 12;
const LARGEST_MODULUS: i128 = 1 << 60;

/// Over the unknowns. None if the point is whole. `turn` counts the splits so far.
pub(super) fn fractional_sum(simplex: &mut Simplex, turn: usize) -> Option<Terms> {
    let is_fractional = |it: &Unknown| it.row.scale > 1 && it.scaled % it.row.scale != 0;
    let fractions = simplex.unknowns.iter().enumerate().filter(|(_, it)| is_fractional(it));
    let fractions: Vec<_> = fractions.map(|(index, _)| index).collect();
    // Unknowns take turns, so that none is put off for ever.
    let unknown = *fractions.get((turn / 2).checked_rem(fractions.len())?)?;
    let sum = (turn % 2 == 1).then(|| tightest_sum(simplex)).flatten();
    Some(sum.unwrap_or_else(|| vec![(unknown, 1)]))
}

/// 0 for a column that is free to move both ways, up to 3 for one that cannot move.
fn tightness(column: &Form) -> usize {
    match column.bounds.map(|bound| bound.map(|(limit, _)| limit == column.held)) {
        [Some(true), Some(true)] => 3,
        [Some(_), Some(_)] => 2,
        [Some(true), _] | [_, Some(true)] => 1,
        _ => 0,
    }
}

fn tightest_sum(simplex: &mut Simplex) -> Option<Terms> {
    let (forms, count) = (&simplex.forms, simplex.forms.len());
    let (mut modulus, mut rows) = (1_i128, Vec::new());
    for Unknown { row, .. } in simplex.unknowns.iter().filter(|it| it.row.scale > 1) {
        let common = times(modulus / modulus.gcd(&row.scale), row.scale);
        if let Some(common @ ..LARGEST_MODULUS) = common {
            modulus = common;
            rows.push(row);
        }
    }
    let mut lattice = Lattice { modulus, rows: BTreeMap::new(), effort: 0 };
    for Row { terms, scale } in rows {
        let rank = |column: usize| tightness(&forms[column]) * count + column;
        let terms =
            terms.iter().map(|&(of, factor)| (rank(of), factor % scale * (modulus / scale)));
        lattice.insert(itertools::sorted(terms.filter(|term| term.1 != 0)).collect())?;
    }
    simplex.effort += lattice.effort;
    let add =
        |sum, term: &(usize, i128)| (sum + forms[term.0 % count].held % modulus * term.1) % modulus;
    let row = lattice.rows.values().rev().find(|row| row.iter().fold(0, add) != 0)?;
    let mut sum = Vec::new();
    for &(rank, factor) in row {
        sum = combine(1, &sum, factor, &forms[rank % count].terms)?;
    }
    sum.iter_mut().for_each(|term| term.1 /= modulus);
    sum.iter().all(|term| (1..=LARGEST_FACTOR).contains(&term.1.abs())).then_some(sum)
}

/// The whole combinations of some rows and of the modulus times each column.
struct Lattice {
    modulus: i128,
    /// A basis, by the first column of each row. One that is missing is the modulus times that column.
    rows: BTreeMap<usize, Terms>,
    effort: usize,
}

impl Lattice {
    fn insert(&mut self, mut row: Terms) -> Option<()> {
        let modulus = self.modulus;
        while let Some(&(first, _)) = row.first() {
            let kept = self.rows.entry(first).or_insert_with(|| vec![(first, modulus)]);
            // Euclid's algorithm on the first column.
            while let Some(&(_, factor)) = row.first().filter(|term| term.0 == first) {
                let mut rest = combine(1, kept, -(kept[0].1 / factor), &row)?;
                self.effort += 20 + 8 * rest.len();
                rest.retain_mut(|(_, factor)| {
                    *factor = (*factor + modulus / 2).rem_euclid(modulus) - modulus / 2;
                    *factor != 0
                });
                *kept = std::mem::replace(&mut row, rest);
            }
        }
        Some(())
    }
}
