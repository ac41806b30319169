//! Operators on a tree, given as each vertex's parent. Vertices count from 0, and the root has -1.

use super::row::{Operator, Rearrangement, Spelling};
use super::steps::step;
use crate::expr::Number;
use crate::expr::bounds::Bounds;

/// `None` if a parent is no vertex.
pub(crate) fn indices<N: Number>(parents: &[N]) -> Option<Vec<Option<usize>>> {
    let index = |parent: &N| match parent.small()? {
        -1 => Some(None),
        parent => usize::try_from(parent).ok().filter(|&index| index < parents.len()).map(Some),
    };
    parents.iter().map(index).collect()
}

/// The vertices, each after its parent, unless they make no tree.
pub(crate) fn top_down(parents: &[Option<usize>]) -> Option<Vec<usize>> {
    let mut children = vec![Vec::new(); parents.len()];
    for (vertex, parent) in parents.iter().enumerate() {
        parent.iter().for_each(|&parent| children[parent].push(vertex));
    }
    let (mut order, mut done) = (vec![parents.iter().position(Option::is_none)?], 0);
    while let Some(&vertex) = order.get(done) {
        order.append(&mut children[vertex]);
        done += 1;
    }
    (order.len() == parents.len()).then_some(order)
}

/// As [`Seq::Rooted`](crate::expr::Seq::Rooted). `None` unless the edges make a tree.
pub(crate) fn rooted<N: Number>(ends: &[N], root: &N) -> Option<Vec<N>> {
    let (least, count) = (ends.iter().min().unwrap_or(root).small()?, ends.len() / 2 + 1);
    let index = |vertex: &N| {
        usize::try_from(vertex.small()?.checked_sub(least)?).ok().filter(|&index| index < count)
    };
    let mut neighbours = vec![Vec::new(); count];
    for edge in ends.chunks(2) {
        let (u, v) = (index(&edge[0])?, index(edge.get(1)?)?);
        neighbours[u].push(v);
        neighbours[v].push(u);
    }
    let (mut parents, mut waiting) = (vec![None; count], vec![(index(root)?, -1)]);
    while let Some((vertex, parent)) = waiting.pop() {
        if parents[vertex].is_none() {
            parents[vertex] = Some(N::from(parent));
            waiting.extend(neighbours[vertex].iter().map(|&next| (next, vertex as i64)));
        }
    }
    parents.into_iter().collect()
}

/// A number for each vertex, which starts as `first` and takes in each child's.
fn upward<N: Number>(members: &mut Vec<N>, first: i64, join: fn(i64, i64) -> i64) -> Option<()> {
    let (parents, mut numbers) = (indices(members)?, vec![first; members.len()]);
    for vertex in top_down(&parents)?.into_iter().rev() {
        if let Some(parent) = parents[vertex] {
            numbers[parent] = join(numbers[parent], numbers[vertex]);
        }
    }
    *members = numbers.into_iter().map(N::from).collect();
    Some(())
}

fn depths<N: Number>(members: &mut Vec<N>) -> Option<()> {
    let (parents, mut depths) = (indices(members)?, vec![0; members.len()]);
    for vertex in top_down(&parents)? {
        depths[vertex] = parents[vertex].map_or(0, |parent| depths[parent] + 1);
    }
    *members = depths.into_iter().map(N::from).collect();
    Some(())
}

fn under_root<N: Number>(members: &mut Vec<N>) -> Option<()> {
    members.insert(0, N::from(-1));
    Some(())
}

/// Of the parents of all vertices but 0, which is the root.
pub(super) const UNDER_ROOT: Rearrangement = Rearrangement {
    operator: Operator {
        python: Spelling::new(
            "under_root",
            "
@under_root
def under_root(members: Sequence[int]) -> list[int]:
    return [-1, *members]",
        ),
        cpp: Spelling::new(
            "under_root",
            "
@under_root
std::vector<INT> under_root(std::vector<INT> members) {
    members.insert(members.begin(), -1);
    return members;
}",
        ),
        rust: Spelling::new(
            "under_root",
            "
@under_root
fn under_root(members: &[INT]) -> Vec<INT> {
    [&[-1], members].concat()
}",
        ),
        ..step("under_root")
    },
    small: under_root,
    big: under_root,
    bounds: |any, _| any.or(&Bounds::new(-1, -1)),
};

pub(super) const DEPTHS: Rearrangement = Rearrangement {
    operator: Operator {
        python: Spelling::new(
            "depths",
            "
@depths
def depths(members: Sequence[int]) -> list[int]:
    numbers = [0] * len(members)
    for v in top_down(members)[1:]:
        numbers[v] = numbers[members[v]] + 1
    return numbers",
        ),
        cpp: Spelling::new(
            "depths",
            "
@depths
std::vector<INT> depths(std::vector<INT> members) {
    std::vector<INT> numbers(members.size());
    for (INT v : top_down(members)) if (members[v] >= 0) numbers[v] = numbers[members[v]] + 1;
    return numbers;
}",
        ),
        rust: Spelling::new(
            "depths",
            "
@depths
fn depths(members: &[INT]) -> Vec<INT> {
    let mut numbers = vec![0; members.len()];
    for &v in &top_down(members)[1..] {
        numbers[v] = numbers[members[v] as usize] + 1;
    }
    numbers
}",
        ),
        ..step("depths")
    },
    small: depths,
    big: depths,
    bounds: |_, count| count.clone(),
};

/// How far below each vertex its deepest leaf lies.
pub(super) const HEIGHTS: Rearrangement = Rearrangement {
    operator: Operator {
        python: Spelling::new("heights", "
@heights
def heights(members: Sequence[int]) -> list[int]:
    numbers = [0] * len(members)
    for v in top_down(members)[:0:-1]:
        numbers[members[v]] = max(numbers[members[v]], numbers[v] + 1)
    return numbers"),
        cpp: Spelling::new("heights", "
@heights
std::vector<INT> heights(std::vector<INT> members) {
    std::vector<INT> numbers(members.size(), 0);
    for (INT v : reversed(top_down(members))) {
        if (members[v] >= 0) numbers[members[v]] = std::max<INT>(numbers[members[v]], numbers[v] + 1);
    }
    return numbers;
}"),
        rust: Spelling::new("heights", "
@heights
fn heights(members: &[INT]) -> Vec<INT> {
    let mut numbers: Vec<INT> = vec![0; members.len()];
    for &v in top_down(members)[1..].iter().rev() {
        let parent = members[v] as usize;
        numbers[parent] = numbers[parent].max(numbers[v] + 1);
    }
    numbers
}"),
        ..step("heights")
    },
    small: |members| upward(members, 0, |own, child| own.max(child + 1)),
    big: |members| upward(members, 0, |own, child| own.max(child + 1)),
    bounds: |_, count| count.clone(),
};

pub(super) const SIZES: Rearrangement = Rearrangement {
    operator: Operator {
        python: Spelling::new(
            "subtree_sizes",
            "
@subtree_sizes
def subtree_sizes(members: Sequence[int]) -> list[int]:
    numbers = [1] * len(members)
    for v in top_down(members)[:0:-1]:
        numbers[members[v]] += numbers[v]
    return numbers",
        ),
        cpp: Spelling::new(
            "subtree_sizes",
            "
@subtree_sizes
std::vector<INT> subtree_sizes(std::vector<INT> members) {
    std::vector<INT> numbers(members.size(), 1);
    for (INT v : reversed(top_down(members))) {
        if (members[v] >= 0) numbers[members[v]] += numbers[v];
    }
    return numbers;
}",
        ),
        rust: Spelling::new(
            "subtree_sizes",
            "
@subtree_sizes
fn subtree_sizes(members: &[INT]) -> Vec<INT> {
    let mut numbers: Vec<INT> = vec![1; members.len()];
    for &v in top_down(members)[1..].iter().rev() {
        let parent = members[v] as usize;
        numbers[parent] += numbers[v];
    }
    numbers
}",
        ),
        ..step("subtree_sizes")
    },
    small: |members| upward(members, 1, |own, child| own + child),
    big: |members| upward(members, 1, |own, child| own + child),
    bounds: |_, count| count.clone(),
};

pub(super) const CHILDREN: Rearrangement = Rearrangement {
    operator: Operator {
        python: Spelling::new(
            "child_counts",
            "
@child_counts
def child_counts(members: Sequence[int]) -> list[int]:
    numbers = [0] * len(members)
    for v in top_down(members)[:0:-1]:
        numbers[members[v]] += 1
    return numbers",
        ),
        cpp: Spelling::new(
            "child_counts",
            "
@child_counts
std::vector<INT> child_counts(std::vector<INT> members) {
    std::vector<INT> numbers(members.size(), 0);
    for (INT v : reversed(top_down(members))) {
        if (members[v] >= 0) numbers[members[v]]++;
    }
    return numbers;
}",
        ),
        rust: Spelling::new(
            "child_counts",
            "
@child_counts
fn child_counts(members: &[INT]) -> Vec<INT> {
    let mut numbers: Vec<INT> = vec![0; members.len()];
    for &v in top_down(members)[1..].iter().rev() {
        let parent = members[v] as usize;
        numbers[parent] += 1;
    }
    numbers
}",
        ),
        ..step("child_counts")
    },
    small: |members| upward(members, 0, |own, _| own + 1),
    big: |members| upward(members, 0, |own, _| own + 1),
    bounds: |_, count| count.clone(),
};

/// How many neighbours each vertex has.
pub(super) const DEGREES: Rearrangement = Rearrangement {
    operator: Operator {
        python: Spelling::new("degrees", "
@degrees
def degrees(members: Sequence[int]) -> list[int]:
    return [count + (parent >= 0) for count, parent in zip(child_counts(members), members)]"),
        cpp: Spelling::new("degrees", "
@degrees
std::vector<INT> degrees(std::vector<INT> members) {
    std::vector<INT> numbers = child_counts(members);
    for (std::size_t v = 0; v < members.size(); v++) numbers[v] += members[v] >= 0;
    return numbers;
}"),
        rust: Spelling::new("degrees", "
@degrees
fn degrees(members: &[INT]) -> Vec<INT> {
    child_counts(members).iter().zip(members).map(|(count, &parent)| count + INT::from(parent >= 0)).collect()
}"),
        ..step("degrees")
    },
    small: degrees,
    big: degrees,
    bounds: |_, count| count.clone(),
};

fn degrees<N: Number>(members: &mut Vec<N>) -> Option<()> {
    let root = indices(members)?.iter().position(Option::is_none)?;
    upward(members, 1, |own, _| own + 1)?;
    members[root] = (members[root].small()? - 1).into();
    Some(())
}

/// The length of the longest path whose highest vertex is each one. The greatest is the diameter.
pub(super) const LONGEST_PATHS: Rearrangement = Rearrangement {
    operator: Operator {
        python: Spelling::new(
            "longest_paths",
            "
@longest_paths
def longest_paths(members: Sequence[int]) -> list[int]:
    down, numbers = [0] * len(members), [0] * len(members)
    for v in top_down(members)[:0:-1]:
        parent = members[v]
        numbers[parent] = max(numbers[parent], down[parent] + down[v] + 1)
        down[parent] = max(down[parent], down[v] + 1)
    return numbers",
        ),
        cpp: Spelling::new(
            "longest_paths",
            "
@longest_paths
std::vector<INT> longest_paths(std::vector<INT> members) {
    std::vector<INT> down(members.size(), 0), numbers(members.size(), 0);
    for (INT v : reversed(top_down(members))) {
        INT parent = members[v];
        if (parent < 0) continue;
        numbers[parent] = std::max<INT>(numbers[parent], down[parent] + down[v] + 1);
        down[parent] = std::max<INT>(down[parent], down[v] + 1);
    }
    return numbers;
}",
        ),
        rust: Spelling::new(
            "longest_paths",
            "
@longest_paths
fn longest_paths(members: &[INT]) -> Vec<INT> {
    let mut down: Vec<INT> = vec![0; members.len()];
    let mut numbers = down.clone();
    for &v in top_down(members)[1..].iter().rev() {
        let parent = members[v] as usize;
        numbers[parent] = numbers[parent].max(down[parent] + down[v] + 1);
        down[parent] = down[parent].max(down[v] + 1);
    }
    numbers
}",
        ),
        ..step("longest_paths")
    },
    small: longest_paths,
    big: longest_paths,
    bounds: |_, count| count.clone(),
};

fn longest_paths<N: Number>(members: &mut Vec<N>) -> Option<()> {
    let parents = indices(members)?;
    let (mut down, mut numbers) = (vec![0; parents.len()], vec![0; parents.len()]);
    for vertex in top_down(&parents)?.into_iter().rev() {
        if let Some(parent) = parents[vertex] {
            numbers[parent] = numbers[parent].max(down[parent] + down[vertex] + 1);
            down[parent] = down[parent].max(down[vertex] + 1);
        }
    }
    *members = numbers.into_iter().map(N::from).collect();
    Some(())
}
