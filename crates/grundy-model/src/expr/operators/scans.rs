//! Operators that make a sequence in one pass, with a running total or a stack.

use super::Binary;
use super::row::{Operator, Rearrangement, Spelling};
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
