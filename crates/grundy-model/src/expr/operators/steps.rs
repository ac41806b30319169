//! Operators that make one sequence of another.

use itertools::Itertools;
use num_bigint::BigInt;

use super::row::Type::Sequence;
use super::row::{Level, Notation, Operator, Rearrangement, Spelling};
use super::{Binary, scans, trees};
use crate::expr::Number;
use crate::expr::bounds::Bounds;

macro_rules! steps {
    ($($op:ident = $row:path,)*) => {
        /// An operator that makes one sequence of another.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Step {
            $($op,)*
        }

        impl Step {
            pub const ALL: &[Self] = &[$(Self::$op,)*];

            fn row(self) -> &'static Rearrangement {
                match self {
                    $(Self::$op => &$row,)*
                }
            }
        }
    };
}

steps! {
    Sorted = SORTED,
    Gaps = GAPS,
    Distinct = DISTINCT,
    Counts = COUNTS,
    RunLengths = RUN_LENGTHS,
    RunHeads = RUN_HEADS,
    Reversed = REVERSED,
    Evens = EVENS,
    Odds = ODDS,
    EvensBack = EVENS_BACK,
    OddsBack = ODDS_BACK,
    Rest = REST,
    Front = FRONT,
    RunningSums = scans::RUNNING_SUMS,
    RunningLeast = scans::RUNNING_LEAST,
    RunningGreatest = scans::RUNNING_GREATEST,
    Unpaired = scans::UNPAIRED,
    Digits = DIGITS,
    UnderRoot = trees::UNDER_ROOT,
    Depths = trees::DEPTHS,
    Heights = trees::HEIGHTS,
    Sizes = trees::SIZES,
    Children = trees::CHILDREN,
    Degrees = trees::DEGREES,
    LongestPaths = trees::LONGEST_PATHS,
}

impl Step {
    pub fn operator(self) -> &'static Operator {
        &self.row().operator
    }

    pub fn apply<N: Number>(self, members: &mut Vec<N>) -> Option<()> {
        N::step(self, members)
    }

    pub(in crate::expr) fn on_small(self, members: &mut Vec<i64>) -> Option<()> {
        (self.row().small)(members)
    }

    pub(in crate::expr) fn on_big(self, members: &mut Vec<BigInt>) -> Option<()> {
        (self.row().big)(members)
    }
}

impl Bounds {
    /// Of a member after the step, where up to `count` members had these bounds.
    pub fn stepped(&self, step: Step, count: &Self) -> Self {
        (step.row().bounds)(self, count)
    }
}

pub(super) const fn step(name: &'static str) -> Operator {
    Operator { result: Sequence, ..Operator::function(name, &[Sequence]) }
}

/// A change that cannot fail.
fn always<N>(members: &mut Vec<N>, change: impl FnOnce(&mut Vec<N>)) -> Option<()> {
    change(members);
    Some(())
}

pub(super) const SORTED: Rearrangement = Rearrangement {
    operator: Operator {
        cpp: Spelling::new(
            "sorted",
            "
@sorted
std::vector<INT> sorted(std::vector<INT> members) {
    std::sort(members.begin(), members.end());
    return members;
}",
        ),
        rust: Spelling::new(
            "sorted",
            "
@sorted
fn sorted(members: &[INT]) -> Vec<INT> {
    let mut members = members.to_vec();
    members.sort_unstable();
    members
}",
        ),
        ..step("sorted")
    },
    small: |members| always(members, |members| members.sort_unstable()),
    big: |members| always(members, |members| members.sort_unstable()),
    bounds: |any, _| any.clone(),
};

/// Each member less the one before, and the first less 0.
pub(super) const GAPS: Rearrangement = Rearrangement {
    operator: Operator {
        checked: Some("checked_gaps"),
        python: Spelling::new(
            "gaps",
            "
@gaps
def gaps(members: Sequence[int]) -> list[int]:
    return [b - a for a, b in zip([0, *members], members)]",
        ),
        cpp: Spelling::new(
            "gaps",
            "
@gaps
std::vector<INT> gaps(std::vector<INT> members) {
    for (std::size_t i = members.size(); i > 1; i--) members[i - 1] -= members[i - 2];
    return members;
}",
        ),
        rust: Spelling::new(
            "gaps",
            "
@gaps
fn gaps(members: &[INT]) -> Vec<INT> {
    members.iter().zip([0].iter().chain(members)).map(|(b, a)| b - a).collect()
}",
        ),
        ..step("gaps")
    },
    small: |members| gaps(members),
    big: |members| gaps(members),
    bounds: |any, _| any.or(&any.binary(Binary::Sub, any)),
};

fn gaps<N: Number>(members: &mut [N]) -> Option<()> {
    for place in (1..members.len()).rev() {
        members[place] = N::binary(Binary::Sub, &members[place], &members[place - 1])?;
    }
    Some(())
}

/// Ascending.
pub(super) const DISTINCT: Rearrangement = Rearrangement {
    operator: Operator {
        python: Spelling::new(
            "distinct",
            "
@distinct
def distinct(members: Sequence[int]) -> list[int]:
    return sorted(set(members))",
        ),
        cpp: Spelling::new(
            "distinct",
            "
@distinct
std::vector<INT> distinct(std::vector<INT> members) {
    return run_heads(sorted(members));
}",
        ),
        rust: Spelling::new(
            "distinct",
            "
@distinct
fn distinct(members: &[INT]) -> Vec<INT> {
    run_heads(&sorted(members))
}",
        ),
        ..step("distinct")
    },
    small: |members| Step::Sorted.apply(members).and_then(|()| Step::RunHeads.apply(members)),
    big: |members| Step::Sorted.apply(members).and_then(|()| Step::RunHeads.apply(members)),
    bounds: |any, _| any.clone(),
};

/// How often each distinct member occurs.
pub(super) const COUNTS: Rearrangement = Rearrangement {
    operator: Operator {
        python: Spelling::new(
            "counts",
            "
@counts
def counts(members: Sequence[int]) -> list[int]:
    return run_lengths(sorted(members))",
        ),
        cpp: Spelling::new(
            "counts",
            "
@counts
std::vector<INT> counts(std::vector<INT> members) {
    return run_lengths(sorted(members));
}",
        ),
        rust: Spelling::new(
            "counts",
            "
@counts
fn counts(members: &[INT]) -> Vec<INT> {
    run_lengths(&sorted(members))
}",
        ),
        ..step("counts")
    },
    small: |members| Step::Sorted.apply(members).and_then(|()| Step::RunLengths.apply(members)),
    big: |members| Step::Sorted.apply(members).and_then(|()| Step::RunLengths.apply(members)),
    bounds: |_, count| count.clone(),
};

/// A run is a stretch of equal members.
pub(super) const RUN_LENGTHS: Rearrangement = Rearrangement {
    operator: Operator {
        python: Spelling::new(
            "run_lengths",
            "
@run_lengths
def run_lengths(members: Sequence[int]) -> list[int]:
    starts = [i for i in range(len(members)) if i == 0 or members[i] != members[i - 1]]
    return [end - start for start, end in zip(starts, starts[1:] + [len(members)])]",
        ),
        cpp: Spelling::new(
            "run_lengths",
            "
@run_lengths
std::vector<INT> run_lengths(std::vector<INT> members) {
    std::vector<INT> lengths;
    for (std::size_t i = 0; i < members.size(); i++) {
        if (i == 0 || members[i] != members[i - 1]) lengths.push_back(0);
        lengths.back()++;
    }
    return lengths;
}",
        ),
        rust: Spelling::new(
            "run_lengths",
            "
@run_lengths
fn run_lengths(members: &[INT]) -> Vec<INT> {
    members.chunk_by(|a, b| a == b).map(|run| run.len() as INT).collect()
}",
        ),
        ..step("run_lengths")
    },
    small: run_lengths,
    big: run_lengths,
    bounds: |_, count| count.clone(),
};

fn run_lengths<N: Number>(members: &mut Vec<N>) -> Option<()> {
    *members = members.iter().dedup_with_count().map(|(count, _)| (count as i64).into()).collect();
    Some(())
}

pub(super) const RUN_HEADS: Rearrangement = Rearrangement {
    operator: Operator {
        python: Spelling::new(
            "run_heads",
            "
@run_heads
def run_heads(members: Sequence[int]) -> list[int]:
    return [x for i, x in enumerate(members) if i == 0 or x != members[i - 1]]",
        ),
        cpp: Spelling::new(
            "run_heads",
            "
@run_heads
std::vector<INT> run_heads(std::vector<INT> members) {
    members.erase(std::unique(members.begin(), members.end()), members.end());
    return members;
}",
        ),
        rust: Spelling::new(
            "run_heads",
            "
@run_heads
fn run_heads(members: &[INT]) -> Vec<INT> {
    members.chunk_by(|a, b| a == b).map(|run| run[0]).collect()
}",
        ),
        ..step("run_heads")
    },
    small: |members| always(members, Vec::dedup),
    big: |members| always(members, Vec::dedup),
    bounds: |any, _| any.clone(),
};

pub(super) const REVERSED: Rearrangement = Rearrangement {
    operator: Operator {
        notation: Notation::Pattern { text: "_[::-1]", level: Level::Atom, operand: Level::Atom },
        cpp: Spelling::new(
            "reversed",
            "
@reversed
std::vector<INT> reversed(std::vector<INT> members) {
    std::reverse(members.begin(), members.end());
    return members;
}",
        ),
        rust: Spelling::new(
            "reversed",
            "
@reversed
fn reversed(members: &[INT]) -> Vec<INT> {
    members.iter().rev().copied().collect()
}",
        ),
        ..step("reversed")
    },
    small: |members| always(members, |members| members.reverse()),
    big: |members| always(members, |members| members.reverse()),
    bounds: |any, _| any.clone(),
};

pub(super) const EVENS: Rearrangement = Rearrangement {
    operator: Operator {
        notation: Notation::Pattern { text: "_[::2]", level: Level::Atom, operand: Level::Atom },
        cpp: Spelling::new(
            "even_places",
            "
@even_places
std::vector<INT> even_places(std::vector<INT> members) {
    std::vector<INT> kept;
    for (std::size_t i = 0; i < members.size(); i += 2) kept.push_back(members[i]);
    return kept;
}",
        ),
        rust: Spelling::new(
            "even_places",
            "
@even_places
fn even_places(members: &[INT]) -> Vec<INT> {
    members.iter().step_by(2).copied().collect()
}",
        ),
        ..step("even_places")
    },
    small: |members| stride(members, false, 0),
    big: |members| stride(members, false, 0),
    bounds: |any, _| any.clone(),
};

pub(super) const ODDS: Rearrangement = Rearrangement {
    operator: Operator {
        notation: Notation::Pattern { text: "_[1::2]", level: Level::Atom, operand: Level::Atom },
        cpp: Spelling::new(
            "odd_places",
            "
@odd_places
std::vector<INT> odd_places(std::vector<INT> members) {
    std::vector<INT> kept;
    for (std::size_t i = 1; i < members.size(); i += 2) kept.push_back(members[i]);
    return kept;
}",
        ),
        rust: Spelling::new(
            "odd_places",
            "
@odd_places
fn odd_places(members: &[INT]) -> Vec<INT> {
    members.iter().skip(1).step_by(2).copied().collect()
}",
        ),
        ..step("odd_places")
    },
    small: |members| stride(members, false, 1),
    big: |members| stride(members, false, 1),
    bounds: |any, _| any.clone(),
};

pub(super) const EVENS_BACK: Rearrangement = Rearrangement {
    operator: Operator {
        notation: Notation::Pattern { text: "_[::-2]", level: Level::Atom, operand: Level::Atom },
        cpp: Spelling::new(
            "even_places_back",
            "
@even_places_back
std::vector<INT> even_places_back(std::vector<INT> members) {
    members = reversed(members);
    std::vector<INT> kept;
    for (std::size_t i = 0; i < members.size(); i += 2) kept.push_back(members[i]);
    return kept;
}",
        ),
        rust: Spelling::new(
            "even_places_back",
            "
@even_places_back
fn even_places_back(members: &[INT]) -> Vec<INT> {
    members.iter().rev().step_by(2).copied().collect()
}",
        ),
        ..step("even_places_back")
    },
    small: |members| stride(members, true, 0),
    big: |members| stride(members, true, 0),
    bounds: |any, _| any.clone(),
};

pub(super) const ODDS_BACK: Rearrangement = Rearrangement {
    operator: Operator {
        notation: Notation::Pattern { text: "_[-2::-2]", level: Level::Atom, operand: Level::Atom },
        cpp: Spelling::new(
            "odd_places_back",
            "
@odd_places_back
std::vector<INT> odd_places_back(std::vector<INT> members) {
    members = reversed(members);
    std::vector<INT> kept;
    for (std::size_t i = 1; i < members.size(); i += 2) kept.push_back(members[i]);
    return kept;
}",
        ),
        rust: Spelling::new(
            "odd_places_back",
            "
@odd_places_back
fn odd_places_back(members: &[INT]) -> Vec<INT> {
    members.iter().rev().skip(1).step_by(2).copied().collect()
}",
        ),
        ..step("odd_places_back")
    },
    small: |members| stride(members, true, 1),
    big: |members| stride(members, true, 1),
    bounds: |any, _| any.clone(),
};

fn stride<N>(members: &mut Vec<N>, is_backward: bool, first: usize) -> Option<()> {
    if is_backward {
        members.reverse();
    }
    let mut places = 0..;
    always(members, |members| {
        members.retain(|_| places.next().is_some_and(|place: usize| place % 2 == first))
    })
}

pub(super) const REST: Rearrangement = Rearrangement {
    operator: Operator {
        notation: Notation::Pattern { text: "_[1:]", level: Level::Atom, operand: Level::Atom },
        cpp: Spelling::new(
            "but_first",
            "
@but_first
std::vector<INT> but_first(std::vector<INT> members) {
    if (!members.empty()) members.erase(members.begin());
    return members;
}",
        ),
        rust: Spelling::new(
            "but_first",
            "
@but_first
fn but_first(members: &[INT]) -> Vec<INT> {
    members.iter().skip(1).copied().collect()
}",
        ),
        ..step("but_first")
    },
    small: |members| always(members, |members| drop(members.drain(..members.len().min(1)))),
    big: |members| always(members, |members| drop(members.drain(..members.len().min(1)))),
    bounds: |any, _| any.clone(),
};

pub(super) const FRONT: Rearrangement = Rearrangement {
    operator: Operator {
        notation: Notation::Pattern { text: "_[:-1]", level: Level::Atom, operand: Level::Atom },
        cpp: Spelling::new(
            "but_last",
            "
@but_last
std::vector<INT> but_last(std::vector<INT> members) {
    if (!members.empty()) members.pop_back();
    return members;
}",
        ),
        rust: Spelling::new(
            "but_last",
            "
@but_last
fn but_last(members: &[INT]) -> Vec<INT> {
    members[..members.len().saturating_sub(1)].to_vec()
}",
        ),
        ..step("but_last")
    },
    small: |members| always(members, |members| members.truncate(members.len().saturating_sub(1))),
    big: |members| always(members, |members| members.truncate(members.len().saturating_sub(1))),
    bounds: |any, _| any.clone(),
};

/// Of letters from `0` to `9`.
pub(super) const DIGITS: Rearrangement = Rearrangement {
    operator: Operator {
        python: Spelling::new(
            "digits",
            "
@digits
def digits(members: Sequence[int]) -> list[int]:
    return [int(letter) for letter in members]",
        ),
        cpp: Spelling::new(
            "digits",
            "
@digits
std::vector<INT> digits(std::vector<INT> members) {
    for (INT& member : members) member -= '0';
    return members;
}",
        ),
        rust: Spelling::new(
            "digits",
            "
@digits
fn digits(members: &[INT]) -> Vec<INT> {
    members.iter().map(|letter| letter - '0' as INT).collect()
}",
        ),
        ..step("digits")
    },
    small: |members| digits(members),
    big: |members| digits(members),
    bounds: |_, _| Bounds::new(0, 9),
};

fn digits<N: Number>(members: &mut [N]) -> Option<()> {
    for member in members {
        let letter = char::from_u32(member.small()?.try_into().ok()?)?;
        *member = i64::from(letter.to_digit(10)?).into();
    }
    Some(())
}
