//! What rules do with sequences of unknown length.

use std::ops::ControlFlow;

use super::{Lambda, List, Name, Op, Term, Values};
use crate::Value;
use crate::expr::Number;

/// Of an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Int,
    Tuple,
    Text,
    Set,
}

/// It is exact at each position that lies in none of its faults.
#[derive(Clone, Debug)]
pub struct Model {
    /// The arguments of a position as it is typed.
    pub typed: Vec<(String, Kind)>,
    /// A truth of those.
    pub valid: Term,
    /// Of those too. A valid position has exactly one, with no choice to make but tests.
    pub starts: Vec<Family>,
    /// Where `valid` raises, and where `start` does at a valid position.
    pub entry_faults: Vec<Region>,
    /// The arguments of `moves`.
    pub arguments: Vec<(String, Kind)>,
    pub moves: Vec<Family>,
    /// Where `moves` raises, or does what the model does not follow.
    pub faults: Vec<Region>,
    /// Whether the one argument is a tree, as the tuple of its subtrees. An entry then stands for a
    /// subtree, and a counter from 0 to before an entry for each option of that subtree. Both are only
    /// ever members of an option, whose order means nothing. Where the tree has slots, the entry 0 is an empty
    /// one, which may be tested for, and the counters go from 1.
    pub is_tree: bool,
}

/// A move for each way through the region.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Family {
    pub region: Region,
    /// The arguments of the position that it leaves.
    pub option: Vec<Part>,
}

/// The value of an argument. A set's list has its members strictly ascending.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Int(Term),
    List(List),
}

/// Each choice may use the arguments, and the names of those before it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Region(pub Vec<Choice>);

/// Its name is less than 2^32, and is that of no argument, nor of another choice in the region.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    /// A variable, from `low` to before `high`.
    Counter {
        name: Name,
        low: Term,
        high: Term,
    },
    /// An array, whose entry at each place from 0 to before `span` is from 0 to before its count.
    /// No other entry of it is read.
    Row {
        name: Name,
        span: Term,
        count: Lambda,
    },
    Test(Term),
}

impl Choice {
    pub fn name(&self) -> Option<Name> {
        match self {
            Choice::Counter { name, .. } | Choice::Row { name, .. } => Some(*name),
            Choice::Test(_) => None,
        }
    }

    /// With `change` applied to each of its terms.
    #[must_use]
    pub fn map_terms(&self, mut change: impl FnMut(&Term) -> Term) -> Self {
        match self {
            &Choice::Counter { name, ref low, ref high } => {
                Choice::Counter { name, low: change(low), high: change(high) }
            }
            &Choice::Row { name, ref span, ref count } => Choice::Row {
                name,
                span: change(span),
                count: Lambda::new(|at| change(&count.at(at))),
            },
            Choice::Test(test) => Choice::Test(change(test)),
        }
    }

    #[must_use]
    pub fn named(mut self, new: Name) -> Self {
        if let Choice::Counter { name, .. } | Choice::Row { name, .. } = &mut self {
            *name = new;
        }
        self
    }

    /// In the model of a tree, the index of the subtree whose options it goes through.
    pub fn subtree(&self) -> Option<&Term> {
        match self {
            Choice::Counter { low, high, .. }
                if (low.is(0) || low.is(1)) && *high.op() == Op::Entry(0) =>
            {
                high.operands().first()
            }
            _ => None,
        }
    }

    /// That it was made rightly.
    pub fn condition(&self) -> Term {
        match self {
            Choice::Counter { name, low, high } => Term::var(*name).is_within(low, high),
            Choice::Row { name, span, count } => {
                Term::every(0, span, |at| Term::entry(*name, at).is_within(0, count.at(at)))
            }
            Choice::Test(test) => test.truth(),
        }
    }
}

impl Region {
    pub fn condition(&self) -> Term {
        Term::all(self.0.iter().map(Choice::condition))
    }

    /// Calls `visit` with each way through it, until that breaks. `None` if a term has no value.
    pub fn walk(
        &self,
        values: &mut Values<i64>,
        visit: &mut dyn FnMut(&mut Values<i64>) -> ControlFlow<()>,
    ) -> Option<ControlFlow<()>> {
        walk(&self.0, values, visit)
    }
}

fn walk(
    choices: &[Choice],
    values: &mut Values<i64>,
    visit: &mut dyn FnMut(&mut Values<i64>) -> ControlFlow<()>,
) -> Option<ControlFlow<()>> {
    let Some((choice, rest)) = choices.split_first() else { return Some(visit(values)) };
    let mut is_over = |values: &mut Values<i64>| {
        values.fuel = values.fuel.checked_sub(1)?;
        Some(walk(rest, values, visit)?.is_break())
    };
    match choice {
        Choice::Test(test) => {
            if values.holds(test)? && is_over(values)? {
                return Some(ControlFlow::Break(()));
            }
        }
        Choice::Counter { name, low, high } => {
            for value in values.of(low)?..values.of(high)? {
                values.set(*name, value);
                if is_over(values)? {
                    return Some(ControlFlow::Break(()));
                }
            }
        }
        Choice::Row { name, span, count } => {
            let counts: Vec<_> =
                (0..values.of(span)?).map(|at| values.at(count, at)).collect::<Option<_>>()?;
            let mut row = counts.iter().all(|&count| count > 0).then(|| vec![0; counts.len()]);
            while let Some(mut entries) = row {
                values.set_array(*name, entries.clone());
                if is_over(values)? {
                    return Some(ControlFlow::Break(()));
                }
                row = (0..counts.len()).find(|&at| entries[at] + 1 < counts[at]).map(|at| {
                    entries[..at].fill(0);
                    entries[at] += 1;
                    entries
                });
            }
        }
    }
    Some(ControlFlow::Continue(()))
}

impl Part {
    /// The arguments of a position as they stand.
    pub fn arguments(arguments: &[(String, Kind)]) -> Vec<Self> {
        let part = |(name, (_, kind)): (Name, &(_, Kind))| match kind {
            Kind::Int => Part::Int(Term::var(name)),
            _ => Part::List(List::argument(name)),
        };
        (0..).zip(arguments).map(part).collect()
    }

    #[must_use]
    pub fn map_terms(&self, mut change: impl FnMut(&Term) -> Term) -> Self {
        match self {
            Part::Int(term) => Part::Int(change(term)),
            Part::List(list) => Part::List(list.map_terms(change)),
        }
    }

    pub fn value<N: Number>(&self, values: &mut Values<N>) -> Option<Value<N>> {
        match self {
            Part::Int(term) => values.of(term).map(Value::Int),
            Part::List(list) => list.members(values).map(Value::Ints),
        }
    }
}

impl<N: Number> Values<N> {
    /// At the position with these arguments, each an int or a sequence of ints.
    pub fn of_position(arguments: &[Value<N>], fuel: u64) -> Self {
        let mut values = Self::new(fuel);
        for (name, argument) in (0..).zip(arguments) {
            match argument {
                Value::Int(int) => values.set(name, int.clone()),
                _ => values.set_array(name, argument.numbers().cloned().collect()),
            }
        }
        values
    }
}
