//! Operators that go through a sequence in one pass, with a running total, a stack or a tally.

use super::Binary;
use super::row::{Operator, Rearrangement, Reduction, Spelling, Type};
use super::steps::step;
use crate::expr::Number;
use crate::expr::bounds::Bounds;

fn running<N: Number>(members: &mut [N], op: Binary) -> Option<()> {
    for place in 1..members.len() {
        members[place] = N::binary(op, &members[place - 1], &members[place])?;
    }
    Some(())
}

pub(super) const RUNNING_SUMS: Rearrangement = Rearrangement {
    operator: Operator {
        checked: Some("checked_running_sums"),
        python: Spelling::new("running_sums", "
@running_sums
def running_sums(members: Sequence[int]) -> list[int]:
    totals = list(members)
    for i in range(1, len(totals)):
        totals[i] += totals[i - 1]
    return totals"),
        cpp: Spelling::new("running_sums", "
@running_sums
std::vector<INT> running_sums(std::vector<INT> members) {
    for (std::size_t i = 1; i < members.size(); i++) members[i] += members[i - 1];
    return members;
}
@checked_running_sums
std::vector<INT> checked_running_sums(std::vector<INT> members) {
    for (std::size_t i = 1; i < members.size(); i++) members[i] = checked_add(members[i], members[i - 1]);
    return members;
}"),
        rust: Spelling::new("running_sums", "
@running_sums
fn running_sums(members: &[INT]) -> Vec<INT> {
    let mut totals = members.to_vec();
    (1..totals.len()).for_each(|i| totals[i] += totals[i - 1]);
    totals
}
@checked_running_sums
fn checked_running_sums(members: &[INT]) -> Vec<INT> {
    let mut totals = members.to_vec();
    (1..totals.len()).for_each(|i| totals[i] = checked_add(totals[i], totals[i - 1]));
    totals
}"),
        ..step("running_sums")
    },
    small: |members| running(members, Binary::Add),
    big: |members| running(members, Binary::Add),
    bounds: |any, count| any.or(&Bounds::new(0, 0)).binary(Binary::Mul, count),
};

pub(super) const RUNNING_LEAST: Rearrangement = Rearrangement {
    operator: Operator {
        python: Spelling::new("running_least", "
@running_least
def running_least(members: Sequence[int]) -> list[int]:
    totals = list(members)
    for i in range(1, len(totals)):
        totals[i] = min(totals[i], totals[i - 1])
    return totals"),
        cpp: Spelling::new("running_least", "
@running_least
std::vector<INT> running_least(std::vector<INT> members) {
    for (std::size_t i = 1; i < members.size(); i++) members[i] = std::min(members[i], members[i - 1]);
    return members;
}"),
        rust: Spelling::new("running_least", "
@running_least
fn running_least(members: &[INT]) -> Vec<INT> {
    let mut totals = members.to_vec();
    (1..totals.len()).for_each(|i| totals[i] = totals[i].min(totals[i - 1]));
    totals
}"),
        ..step("running_least")
    },
    small: |members| running(members, Binary::Min),
    big: |members| running(members, Binary::Min),
    bounds: |any, _| any.clone(),
};

pub(super) const RUNNING_GREATEST: Rearrangement = Rearrangement {
    operator: Operator {
        python: Spelling::new("running_greatest", "
@running_greatest
def running_greatest(members: Sequence[int]) -> list[int]:
    totals = list(members)
    for i in range(1, len(totals)):
        totals[i] = max(totals[i], totals[i - 1])
    return totals"),
        cpp: Spelling::new("running_greatest", "
@running_greatest
std::vector<INT> running_greatest(std::vector<INT> members) {
    for (std::size_t i = 1; i < members.size(); i++) members[i] = std::max(members[i], members[i - 1]);
    return members;
}"),
        rust: Spelling::new("running_greatest", "
@running_greatest
fn running_greatest(members: &[INT]) -> Vec<INT> {
    let mut totals = members.to_vec();
    (1..totals.len()).for_each(|i| totals[i] = totals[i].max(totals[i - 1]));
    totals
}"),
        ..step("running_greatest")
    },
    small: |members| running(members, Binary::Max),
    big: |members| running(members, Binary::Max),
    bounds: |any, _| any.clone(),
};

/// What is left once equal neighbours have been struck out, two at a time, for as long as there are any.
pub(super) const UNPAIRED: Rearrangement = Rearrangement {
    operator: Operator {
        python: Spelling::new(
            "unpaired",
            "
@unpaired
def unpaired(members: Sequence[int]) -> list[int]:
    stack: list[int] = []
    for member in members:
        if stack and stack[-1] == member:
            stack.pop()
        else:
            stack.append(member)
    return stack",
        ),
        cpp: Spelling::new(
            "unpaired",
            "
@unpaired
std::vector<INT> unpaired(const std::vector<INT>& members) {
    std::vector<INT> stack;
    for (INT member : members) {
        if (!stack.empty() && stack.back() == member) stack.pop_back();
        else stack.push_back(member);
    }
    return stack;
}",
        ),
        rust: Spelling::new(
            "unpaired",
            "
@unpaired
fn unpaired(members: &[INT]) -> Vec<INT> {
    let mut stack = Vec::new();
    for &member in members {
        if stack.last() == Some(&member) {
            stack.pop();
        } else {
            stack.push(member);
        }
    }
    stack
}",
        ),
        ..step("unpaired")
    },
    small: unpaired,
    big: unpaired,
    bounds: |any, _| any.clone(),
};

fn unpaired<N: Number>(members: &mut Vec<N>) -> Option<()> {
    let mut height = 0;
    for place in 0..members.len() {
        if members[..height].last() == Some(&members[place]) {
            height -= 1;
        } else {
            members.swap(height, place);
            height += 1;
        }
    }
    members.truncate(height);
    Some(())
}

/// How many pairs of members have the greater first.
pub(super) const INVERSIONS: Reduction = Reduction {
    operator: Operator {
        python: Spelling::new(
            "count_inversions",
            "
@count_inversions
def count_inversions(members: Sequence[int]) -> int:
    tally, count = [0] * (len(members) + 1), 0
    for seen, place in enumerate(sorted(range(len(members)), key=members.__getitem__)):
        count += seen
        i = j = place + 1
        while i > 0:
            count, i = count - tally[i], i & (i - 1)
        while j < len(tally):
            tally[j], j = tally[j] + 1, j + (j & -j)
    return count",
        ),
        cpp: Spelling::new(
            "count_inversions",
            "
@count_inversions
INT count_inversions(const std::vector<INT>& members) {
    std::vector<std::pair<INT, std::size_t>> order;
    for (INT member : members) order.emplace_back(member, order.size() + 1);
    std::sort(order.begin(), order.end());
    std::vector<INT> tally(order.size() + 1);
    INT count = 0, seen = 0;
    for (const auto& entry : order) {
        count += seen++;
        for (std::size_t i = entry.second; i > 0; i &= i - 1) count -= tally[i];
        for (std::size_t i = entry.second; i < tally.size(); i += i & -i) tally[i]++;
    }
    return count;
}",
        ),
        rust: Spelling::new(
            "count_inversions",
            "
@count_inversions
fn count_inversions(members: &[INT]) -> INT {
    let mut order: Vec<usize> = (1..=members.len()).collect();
    order.sort_by_key(|&place| members[place - 1]);
    let (mut tally, mut count) = (vec![0; members.len() + 1], 0);
    for (seen, place) in order.into_iter().enumerate() {
        let (mut i, mut j) = (place, place);
        count += seen as INT;
        while i > 0 {
            (count, i) = (count - tally[i], i & (i - 1));
        }
        while j < tally.len() {
            tally[j] += 1;
            j += j & j.wrapping_neg();
        }
    }
    count
}",
        ),
        ..Operator::function("count_inversions", &[Type::Sequence])
    },
    small: |(members, _)| Some(inversions(members)),
    big: |(members, _)| Some(inversions(members).into()),
    bounds: |_, count| count.binary(Binary::Mul, count).or(&Bounds::new(0, 0)),
};

/// Takes the members from the least, and counts in a Fenwick tree those taken that stand later.
fn inversions<N: Ord>(members: &[N]) -> i64 {
    let mut order: Vec<usize> = (1..=members.len()).collect();
    order.sort_by_key(|&place| &members[place - 1]);
    let (mut tally, mut count) = (vec![0; members.len() + 1], 0);
    for (seen, place) in (0..).zip(order) {
        let (mut before, mut after) = (place, place);
        count += seen;
        while before > 0 {
            (count, before) = (count - tally[before], before & (before - 1));
        }
        while after < tally.len() {
            tally[after] += 1;
            after += after & after.wrapping_neg();
        }
    }
    count
}
