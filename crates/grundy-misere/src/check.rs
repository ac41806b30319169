//! The proof that a monoid is the misère quotient of its atoms.
//!
//! By induction on sums it is enough that the empty sum is N, that no P sum has a move to P, and
//! that every other N sum has one. For the last, a sum's *state* is its element x, with the
//! contexts z for which x·z is N and no move inside the sum reaches P. States are finite, and all are
//! met. This reads only the tables and the options, and shares no reasoning with the builder.

use fixedbitset::FixedBitSet;
use grundy_core::{Budget, Result, Work};
use itertools::Itertools;

use crate::{Atom, Atoms, Quotient};

/// Whether it gives every sum of its atoms the right outcome, and no smaller monoid does.
pub fn is_quotient(quotient: &Quotient, atoms: &Atoms, budget: &Budget) -> Result<bool> {
    let (actions, is_p, letters) = quotient.tables();
    let order = is_p.len();
    budget.afford(order.saturating_mul(order).saturating_mul(size_of::<u32>()))?;
    let Some(table) = products(actions, order) else { return Ok(false) };
    let set = |holds: &dyn Fn(usize) -> bool| -> FixedBitSet {
        let mut set = FixedBitSet::with_capacity(order);
        set.extend((0..order).filter(|&z| holds(z)));
        set
    };
    let losses = table.iter().map(|row| set(&|z| is_p[row[z] as usize])).collect_vec();
    if is_p[0] || !losses.iter().all_unique() {
        return Ok(false);
    }
    // For each element: the states of its sums, and the winning contexts of its atoms.
    let (mut states, mut seen) = (vec![Vec::new(); order], vec![Vec::<FixedBitSet>::new(); order]);
    states[0].push(set(&|z| !is_p[z]));
    for (atom, &letter) in (0 as Atom..).zip(letters) {
        let (action, mut options) = (&actions[letter as usize], FixedBitSet::with_capacity(order));
        let add = |sum: u32, part: Atom| actions[letters[part as usize] as usize][sum as usize];
        budget.spend(Work(100 + 4 * atoms.fold(atom, 0, add, |x| options.insert(x as usize))))?;
        let (image, mut wins) = (action[0] as usize, FixedBitSet::with_capacity(order));
        options.ones().for_each(|option| wins.union_with(&losses[option]));
        if options.is_clear() && image != 0 || !wins.is_disjoint(&losses[image]) {
            return Ok(false);
        }
        // A sum that fails with this atom would fail with one that has its image and fewer wins.
        if options.is_clear() || seen[image].iter().any(|fewer| fewer.is_subset(&wins)) {
            continue;
        }
        let mut sources = vec![Vec::new(); order];
        action.iter().enumerate().for_each(|(z, &product)| sources[product as usize].push(z));
        let mut todo =
            (0..order).flat_map(|x| (0..states[x].len()).map(move |i| (x, i))).collect_vec();
        while let Some((x, index)) = todo.pop() {
            let (before, mut failing) = (&states[x][index], FixedBitSet::with_capacity(order));
            let contexts = before.ones().flat_map(|z| &sources[z]).copied();
            failing.extend(contexts.filter(|&z| !wins[table[x][z] as usize]));
            if failing[0] {
                return Ok(false);
            }
            let x = action[x] as usize;
            budget.spend(Work(100 + order as u64 / 4 + 5 * states[x].len() as u64))?;
            if !failing.is_clear() && !states[x].iter().any(|more| failing.is_subset(more)) {
                todo.push((x, states[x].len()));
                states[x].push(failing);
            }
        }
        seen[image].push(wins);
    }
    Ok(true)
}

/// The table of a commutative monoid, if the actions commute and reach every element from 0.
fn products(actions: &[Vec<u32>], order: usize) -> Option<Vec<Vec<u32>>> {
    let commute = |[a, b]: [&Vec<u32>; 2]| (0..order).all(|x| a[b[x] as usize] == b[a[x] as usize]);
    actions.iter().array_combinations().all(commute).then_some(())?;
    let (mut rows, mut todo) = (vec![None; order], vec![0]);
    rows[0] = Some((0..order as u32).collect_vec());
    while let Some(x) = todo.pop() {
        for action in actions {
            let product = action[x] as usize;
            if rows[product].is_none() {
                rows[product] =
                    Some(rows[x].iter().flatten().map(|&y| action[y as usize]).collect());
                todo.push(product);
            }
        }
    }
    rows.into_iter().collect()
}
