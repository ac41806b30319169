//! Hidden sums: a position whose nimber is the xor of a value for each member of some list, such as
//! its entries, its runs, or the places of its tokens.
//!
//! The values are found as a person would find them. Take ever larger positions of one plain pattern,
//! and apply the mex rule to each as if the guess were true. That reaches far past what search can,
//! at the cost of listing their moves. A formula, a period or a table then stands for the values.

use std::collections::BTreeMap;

use grundy_core::{Axis, Result, Work};
use itertools::Itertools;

use super::lists::Lists;
use super::sources::Kind;
use super::stages::mapped;
use crate::expr::{Binary, Expr, Gather, Seq};
use crate::find::synthesis::{Example, Task};
use crate::find::{Training, formula, period};
use crate::{Argument, Form, Grid, Point, ValueKind};

/// Lists up to this cost are tried, on patterns up to this size.
const DEAREST: usize = 4;
const MOST_LISTS: usize = 2000;
const FIRST_SIZES: usize = 14;
/// One that passes is taken to the size that is the root of the effort, up to this.
const LARGEST: usize = 1 << 10;
/// The examples that it can value must be so many, and not all P-positions.
const FEWEST_TESTED: usize = 32;
/// For an entry of an option, when it is read and when its list is made.
const ENTRY: Work = Work(60);

/// A row of `size` entries `filler` and then perhaps one more; or with no filler, the one entry `size`.
#[derive(Clone, Copy)]
struct Pattern {
    filler: Option<i64>,
    last: Option<i64>,
}

type Moves = Vec<Vec<Point<i64>>>;

/// The guess for one list.
struct Parts<'a> {
    list: &'a Seq,
    values: BTreeMap<i64, i64>,
}

/// The first list whose members are independent games, as the law that follows from that.
pub(super) fn hidden_sum(lists: &Lists, training: &Training, task: Task) -> Result<Option<Expr>> {
    let ([argument], ValueKind::Nimbers) = (training.arguments, task.about) else {
        return Ok(None);
    };
    let lists = lists.kept.iter().filter(|list| {
        list.traits.kind == Kind::Amounts && !list.is_test && list.traits.cost <= DEAREST
    });
    for pattern in Pattern::all(argument) {
        let mut first = Vec::new();
        for at in (0..=FIRST_SIZES).map(|size| pattern.at(size)) {
            let moves = (training.moves)(&at)?;
            first.extend(moves.map(|moves| (at, moves)));
        }
        for list in lists.clone().take(MOST_LISTS).filter(|_| !first.is_empty()) {
            let mut parts = Parts { list: &list.seq, values: BTreeMap::new() };
            let failure = first
                .iter()
                .map(|(at, moves)| parts.learn(at, moves, task))
                .find(|learnt| !matches!(learnt, Ok(true)));
            if failure.transpose()?.is_none() && parts.fits(task.examples) {
                for at in (FIRST_SIZES + 1..=task.effort.isqrt().min(LARGEST))
                    .map(|size| pattern.at(size))
                {
                    match (training.moves)(&at)? {
                        Some(moves) if parts.learn(&at, &moves, task)? => {}
                        _ => break,
                    }
                }
                return Ok(parts
                    .term(training, task)?
                    .map(|term| mapped(&list.seq, &term).reduce(Gather::Xor)));
            }
        }
    }
    Ok(None)
}

impl Pattern {
    fn all(argument: &Argument) -> Vec<Self> {
        let letters = argument.letters().iter().take(3).map(|&letter| i64::from(u32::from(letter)));
        let entries = if argument.has_letters() { letters.collect_vec() } else { vec![0, 1] };
        let rows = entries
            .iter()
            .cartesian_product(&entries)
            .filter(|_| !matches!(argument.kind, crate::ArgumentKind::Set(_)));
        let rows = rows.map(|(&filler, &last)| Self {
            filler: Some(filler),
            last: (last != filler).then_some(last),
        });
        let alone = Some(Self { filler: None, last: None }).filter(|_| !argument.has_letters());
        let is_flat =
            !argument.kind.has_rows() && (argument.has_amounts() || argument.has_letters());
        alone.into_iter().chain(rows).filter(|_| is_flat).collect()
    }

    fn at(self, size: usize) -> Point<i64> {
        let entries = self.filler.map_or(vec![size as i64], |filler| vec![filler; size]);
        Point::flat(Vec::new(), entries.into_iter().chain(self.last).collect())
    }
}

impl Parts<'_> {
    /// The xor of the members that have values, and those that have none and do not cancel.
    fn worth(&self, at: &Point<i64>) -> Option<(i64, Vec<i64>)> {
        let (mut total, mut unknown) = (0, Vec::new());
        for member in self.list.members(at)? {
            match (self.values.get(&member), unknown.iter().position(|&other| other == member)) {
                (Some(value), _) => total ^= value,
                (None, Some(twin)) => drop(unknown.swap_remove(twin)),
                (None, None) => unknown.push(member),
            }
        }
        Some((total, unknown))
    }

    fn value(&self, at: &Point<i64>) -> Option<i64> {
        self.worth(at).filter(|(_, unknown)| unknown.is_empty()).map(|(total, _)| total)
    }

    /// Whether the mex rule holds at a position, or gives its one new member a value.
    fn learn(&mut self, at: &Point<i64>, moves: &Moves, task: Task) -> Result<bool> {
        task.budget.spend(ENTRY * (moves.len() * (4 + at.length())) as u64)?;
        let sum = |parts: &Vec<Point<i64>>| {
            parts.iter().try_fold(0, |total, part| Some(total ^ self.value(part)?))
        };
        let mex = moves
            .iter()
            .map(sum)
            .collect::<Option<Vec<_>>>()
            .and_then(|options| Gather::Mex.of(&options));
        Ok(match mex.zip(self.worth(at)) {
            Some((mex, (total, unknown))) => match unknown[..] {
                [] => mex == total,
                [new] => self.values.insert(new, mex ^ total).is_none(),
                _ => false,
            },
            None => false,
        })
    }

    fn fits(&self, examples: &[Example]) -> bool {
        let (mut tested, mut has_win) = (0, false);
        for example in examples {
            match self.value(&example.at) {
                Some(value) if value != i64::from(example.value) => return false,
                Some(value) => (tested, has_win) = (tested + 1, has_win || value != 0),
                None => {}
            }
        }
        has_win && tested >= FEWEST_TESTED.max(examples.len() / 2)
    }

    /// The value of a member, as a term of it. A table has none past its end.
    fn term(&self, training: &Training, task: Task) -> Result<Option<Expr>> {
        let ends = self.values.keys().next().zip(self.values.keys().next_back());
        let Some((&low, &high)) = ends.filter(|(low, high)| {
            high.abs_diff(**low) < 2 * self.values.len() as u64 && **low >= 0
        }) else {
            return Ok(None);
        };
        let axis = Axis { low, len: high.abs_diff(low) + 1 };
        let table = Grid::from_fn(&[axis], |at| u32::try_from(*self.values.get(&at[0])?).ok());
        let examples = Example::all_of(&table);
        let task = Task { examples: &examples, grid: None, allows_exceptions: false, ..task };
        let mut term = task.fit(formula::atoms(&task, training.constants))?.map(|fit| fit.expr);
        if term.is_none() {
            let forms = period::find(&table, ValueKind::Nimbers, task.budget)?;
            term = forms.iter().find_map(|form| {
                if let Form::Period(period) = form {
                    Some(period.formula().inlined(1))
                } else {
                    None
                }
            });
        }
        let listed = || {
            let place = if low == 0 {
                Expr::Var(0)
            } else {
                Expr::binary(Binary::Sub, Expr::Var(0), Expr::Int(low))
            };
            let values = (low..=high)
                .map(|member| self.values.get(&member).copied())
                .collect::<Option<_>>()?;
            Some(Expr::Pick(values, place.into()))
        };
        Ok(term.or_else(listed).map(|term| term.substitute(&[Expr::Item(0)])))
    }
}
