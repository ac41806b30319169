//! Operators that make one number of a sequence. Each gives 0 for no members.

use super::Binary;
use super::row::Type::{Int, Sequence, Truth};
use super::row::{Operator, Reduction, Spelling};
use crate::expr::Number;
use crate::expr::bounds::Bounds;

fn total<N: Number>(members: &[N], op: Binary) -> Option<N> {
    members.iter().try_fold(0.into(), |total, member| N::binary(op, &total, member))
}

pub(super) const XOR: Reduction = Reduction {
    operator: Operator {
        python: Spelling::new(
            "xor_of",
            "
@xor_of
def xor_of(members: Iterable[int]) -> int:
    total = 0
    for member in members:
        total ^= member
    return total",
        ),
        cpp: Spelling::new(
            "xor_of",
            "
@xor_of
INT xor_of(const std::vector<INT>& members) {
    INT total = 0;
    for (INT member : members) total ^= member;
    return total;
}",
        ),
        rust: Spelling::new(
            "xor_of",
            "
@xor_of
fn xor_of(members: &[INT]) -> INT {
    members.iter().fold(0, |total, member| total ^ member)
}",
        ),
        ..Operator::function("xor", &[Sequence])
    },
    small: |(members, _)| total(members, Binary::Xor),
    big: |(members, _)| total(members, Binary::Xor),
    bounds: |any, _| any.filled(),
};

pub(super) const OR: Reduction = Reduction {
    operator: Operator {
        python: Spelling::new(
            "bit_or",
            "
@bit_or
def bit_or(members: Iterable[int]) -> int:
    total = 0
    for member in members:
        total |= member
    return total",
        ),
        cpp: Spelling::new(
            "bit_or",
            "
@bit_or
INT bit_or(const std::vector<INT>& members) {
    INT total = 0;
    for (INT member : members) total |= member;
    return total;
}",
        ),
        rust: Spelling::new(
            "bit_or",
            "
@bit_or
fn bit_or(members: &[INT]) -> INT {
    members.iter().fold(0, |total, member| total | member)
}",
        ),
        ..Operator::function("bit_or", &[Sequence])
    },
    small: |(members, _)| total(members, Binary::BitOr),
    big: |(members, _)| total(members, Binary::BitOr),
    bounds: |any, _| any.filled(),
};

pub(super) const SUM: Reduction = Reduction {
    operator: Operator {
        checked: Some("checked_sum"),
        cpp: Spelling::new(
            "sum",
            "
@sum
INT sum(const std::vector<INT>& members) {
    INT total = 0;
    for (INT member : members) total += member;
    return total;
}
@checked_sum
INT checked_sum(const std::vector<INT>& members) {
    INT total = 0;
    for (INT member : members) total = checked_add(total, member);
    return total;
}",
        ),
        rust: Spelling::new(
            "sum",
            "
@sum
fn sum(members: &[INT]) -> INT {
    members.iter().sum()
}
@checked_sum
fn checked_sum(members: &[INT]) -> INT {
    members.iter().fold(0, |total, &member| checked_add(total, member))
}",
        ),
        ..Operator::function("sum", &[Sequence])
    },
    small: |(members, _)| total(members, Binary::Add),
    big: |(members, _)| total(members, Binary::Add),
    bounds: |any, count| any.binary(Binary::Mul, count),
};

pub(super) const MIN: Reduction = Reduction {
    operator: Operator {
        python: Spelling::new("least", "
@least
def least(members: Iterable[int]) -> int:
    return min(members, default=0)"),
        cpp: Spelling::new("least", "
@least
INT least(const std::vector<INT>& members) { return members.empty() ? 0 : sorted(members).front(); }"),
        rust: Spelling::new("least", "
@least
fn least(members: &[INT]) -> INT {
    members.iter().copied().min().unwrap_or(0)
}"),
        ..Operator::function("least", &[Sequence])
    },
    small: |(members, _)| Some(members.iter().min().copied().unwrap_or_default()),
    big: |(members, _)| Some(members.iter().min().cloned().unwrap_or_default()),
    bounds: |any, _| any.clone(),
};

pub(super) const MAX: Reduction = Reduction {
    operator: Operator {
        python: Spelling::new("greatest", "
@greatest
def greatest(members: Iterable[int]) -> int:
    return max(members, default=0)"),
        cpp: Spelling::new("greatest", "
@greatest
INT greatest(const std::vector<INT>& members) { return members.empty() ? 0 : sorted(members).back(); }"),
        rust: Spelling::new("greatest", "
@greatest
fn greatest(members: &[INT]) -> INT {
    members.iter().copied().max().unwrap_or(0)
}"),
        ..Operator::function("greatest", &[Sequence])
    },
    small: |(members, _)| Some(members.iter().max().copied().unwrap_or_default()),
    big: |(members, _)| Some(members.iter().max().cloned().unwrap_or_default()),
    bounds: |any, _| any.clone(),
};

pub(super) const GCD: Reduction = Reduction {
    operator: Operator {
        python: Spelling::new(
            "common_divisor",
            "
@common_divisor
def common_divisor(members: Iterable[int]) -> int:
    divisor = 0
    for member in members:
        divisor = gcd(divisor, member)
    return divisor",
        ),
        cpp: Spelling::new(
            "common_divisor",
            "
@common_divisor
INT common_divisor(const std::vector<INT>& members) {
    INT divisor = 0;
    for (INT member : members) divisor = euclid(divisor, member);
    return divisor;
}",
        ),
        rust: Spelling::new(
            "common_divisor",
            "
@common_divisor
fn common_divisor(members: &[INT]) -> INT {
    members.iter().fold(0, |divisor, &member| euclid(divisor, member))
}",
        ),
        ..Operator::function("common_divisor", &[Sequence])
    },
    small: |(members, _)| total(members, Binary::Gcd),
    big: |(members, _)| total(members, Binary::Gcd),
    bounds: |any, _| Bounds::new(0, any.magnitude()),
};

/// The least number from 0 up that is missing.
pub(super) const MEX: Reduction = Reduction {
    operator: Operator {
        python: Spelling::new(
            "mex",
            "
@mex
def mex(members: Iterable[int]) -> int:
    present = set(members)
    return min(set(range(len(present) + 1)) - present)",
        ),
        cpp: Spelling::new(
            "mex",
            "
@mex
INT mex(const std::vector<INT>& members) {
    INT missing = 0;
    for (INT member : sorted(members)) missing += member == missing;
    return missing;
}",
        ),
        rust: Spelling::new(
            "mex",
            "
@mex
fn mex(members: &[INT]) -> INT {
    sorted(members).iter().fold(0, |missing, &member| missing + INT::from(member == missing))
}",
        ),
        ..Operator::function("mex", &[Sequence])
    },
    small: mex,
    big: mex,
    bounds: |_, count| Bounds::new(0, count.high.clone()),
};

fn mex<N: Number>((members, _): (&[N], u32)) -> Option<N> {
    let mut members = members.to_vec();
    members.sort_unstable();
    let next = |mex, member: &N| mex + i64::from(member.small() == Some(mex));
    Some(members.iter().fold(0, next).into())
}

/// Has each bit that is set in a number of members that the parameter does not divide.
pub(super) const COLUMNS: Reduction = Reduction {
    operator: Operator {
        python: Spelling::new("columns", r#"
@columns
def columns(members: Sequence[int], modulus: int) -> int:
    """Has each bit that is set in a number of members that `modulus` does not divide."""
    bits = range(max(members, default=0).bit_length())
    return sum(1 << bit for bit in bits if sum(member >> bit & 1 for member in members) % modulus)"#),
        cpp: Spelling::new("columns", "
@columns
// Has each bit that is set in a number of members that `modulus` does not divide.
INT columns(const std::vector<INT>& members, INT modulus) {
    INT result = 0;
    for (unsigned bit = 0; bit + 1 < 8 * sizeof result; bit++) {
        INT ones = 0;
        for (INT member : members) ones += (member >> bit) & 1;
        if (ones % modulus) result |= (INT)1 << bit;
    }
    return result;
}"),
        rust: Spelling::new("columns", "
@columns
/// Has each bit that is set in a number of members that `modulus` does not divide.
fn columns(members: &[INT], modulus: INT) -> INT {
    let ones = |bit: &u32| members.iter().map(|member| (member >> bit) & 1).sum::<INT>();
    (0..INT::BITS - 1).filter(|bit| ones(bit) % modulus != 0).fold(0, |result, bit| result | 1 << bit)
}"),
        ..Operator::function("columns", &[Sequence, Int])
    },
    small: columns,
    big: columns,
    bounds: |any, _| any.filled(),
};

fn columns<N: Number>((members, modulus): (&[N], u32)) -> Option<N> {
    let (mut members, zero, one) = (members.to_vec(), N::from(0), N::from(1));
    if members.iter().any(|member| *member < zero) {
        return None;
    }
    let (mut result, mut bit) = (zero, 0);
    while members.iter().any(N::is_true) {
        let mut ones = 0_u32;
        for member in &mut members {
            ones += u32::from(N::binary(Binary::BitAnd, member, &one)?.is_true());
            *member = N::binary(Binary::Shr, member, &one)?;
        }
        if ones.checked_rem(modulus)? != 0 {
            result =
                N::binary(Binary::BitOr, &result, &N::binary(Binary::Shl, &one, &bit.into())?)?;
        }
        bit += 1;
    }
    Some(result)
}

pub(super) const LEN: Reduction = Reduction {
    operator: Operator {
        python: Spelling::native("len"),
        cpp: Spelling::new(
            "length",
            "
@length
INT length(const std::vector<INT>& members) { return members.size(); }",
        ),
        rust: Spelling::new(
            "length",
            "
@length
fn length(members: &[INT]) -> INT {
    members.len() as INT
}",
        ),
        ..Operator::function("len", &[Sequence])
    },
    small: |(members, _)| Some(members.len() as i64),
    big: |(members, _)| Some(members.len().into()),
    bounds: |_, count| count.clone(),
};

pub(super) const ANY: Reduction = Reduction {
    operator: Operator {
        result: Truth,
        python: Spelling::native("any"),
        cpp: Spelling::new(
            "any_set",
            "
@any_set
INT any_set(const std::vector<INT>& members) {
    for (INT member : members) if (member) return 1;
    return 0;
}",
        ),
        rust: Spelling::new(
            "any_set",
            "
@any_set
fn any_set(members: &[INT]) -> INT {
    INT::from(members.iter().any(|&member| member != 0))
}",
        ),
        ..Operator::function("any", &[Sequence])
    },
    small: |(members, _)| Some(members.iter().any(Number::is_true).into()),
    big: |(members, _)| Some(members.iter().any(Number::is_true).into()),
    bounds: |_, _| Bounds::new(0, 1),
};

pub(super) const FIRST: Reduction = Reduction {
    operator: Operator {
        python: Spelling::new(
            "first",
            "
@first
def first(members: Sequence[int]) -> int:
    return members[0] if members else 0",
        ),
        cpp: Spelling::new(
            "first",
            "
@first
INT first(const std::vector<INT>& members) { return members.empty() ? 0 : members.front(); }",
        ),
        rust: Spelling::new(
            "first",
            "
@first
fn first(members: &[INT]) -> INT {
    members.first().copied().unwrap_or(0)
}",
        ),
        ..Operator::function("first", &[Sequence])
    },
    small: |(members, _)| Some(members.first().copied().unwrap_or_default()),
    big: |(members, _)| Some(members.first().cloned().unwrap_or_default()),
    bounds: |any, _| any.clone(),
};

pub(super) const LAST: Reduction = Reduction {
    operator: Operator {
        python: Spelling::new(
            "last",
            "
@last
def last(members: Sequence[int]) -> int:
    return members[-1] if members else 0",
        ),
        cpp: Spelling::new(
            "last",
            "
@last
INT last(const std::vector<INT>& members) { return members.empty() ? 0 : members.back(); }",
        ),
        rust: Spelling::new(
            "last",
            "
@last
fn last(members: &[INT]) -> INT {
    members.last().copied().unwrap_or(0)
}",
        ),
        ..Operator::function("last", &[Sequence])
    },
    small: |(members, _)| Some(members.last().copied().unwrap_or_default()),
    big: |(members, _)| Some(members.last().cloned().unwrap_or_default()),
    bounds: |any, _| any.clone(),
};

/// How many members come before the first that is 0.
pub(super) const LEADING: Reduction = Reduction {
    operator: Operator {
        python: Spelling::new(
            "count_leading",
            "
@count_leading
def count_leading(members: Sequence[int]) -> int:
    return [*members, 0].index(0)",
        ),
        cpp: Spelling::new(
            "count_leading",
            "
@count_leading
INT count_leading(const std::vector<INT>& members) {
    std::size_t count = 0;
    while (count < members.size() && members[count]) count++;
    return count;
}",
        ),
        rust: Spelling::new(
            "count_leading",
            "
@count_leading
fn count_leading(members: &[INT]) -> INT {
    members.iter().take_while(|&&member| member != 0).count() as INT
}",
        ),
        ..Operator::function("count_leading", &[Sequence])
    },
    small: |(members, _)| Some(members.iter().take_while(|member| member.is_true()).count() as i64),
    big: |(members, _)| Some(members.iter().take_while(|member| member.is_true()).count().into()),
    bounds: |_, count| count.clone(),
};
