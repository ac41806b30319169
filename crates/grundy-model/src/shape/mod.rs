//! What an argument's value is like, besides its type: a tree, a rectangle, a row in order.
//!
//! A shape is read off the position that was asked. Small positions are then drawn in that shape,
//! and the law that is found from them speaks only of positions that have it.

mod draw;

use grundy_core::Position;
use itertools::Itertools;

use crate::expr::trees::{indices, rooted, top_down};
use crate::expr::{Binary, Expr, Number, Seq, Step, View};
use crate::{Argument, ArgumentKind, Value};

/// Shorter rows are in order by chance, and rows of no more entries may be records.
const FEW: usize = 3;
/// So many rows are no tree's edges by chance, and no narrow grid.
const MANY_ROWS: usize = 8;
/// Fewer leaves may agree by chance.
const FEWEST_LEAVES: usize = 6;
const ASCENDING: Layout = Layout::Ordered { is_rising: true, is_strict: true };

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shape {
    pub layout: Layout,
    pub entries: Entries,
    /// It has an entry for each vertex of the tree, or else for each entry of the first sequence.
    pub is_aligned: bool,
    /// It is a tree whose leaves all lie at even depths below the first vertex, or all at odd ones.
    pub leaves_agree: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    #[default]
    Any,
    /// No entry is less than the one before, or else none is greater.
    Ordered {
        is_rising: bool,
        is_strict: bool,
    },
    /// Rows of one length, and of this one.
    Rectangle,
    Records(usize),
    /// Each vertex's parent, where vertices count from `base` and the first is the root. The root's
    /// own entry is a mark, or is left out.
    Parents {
        base: i64,
        mark: Option<i64>,
        parents_come_first: bool,
    },
    /// The pairs of a tree's vertices that are joined.
    Edges {
        base: i64,
    },
    /// A tree of tuples, each of which has so many entries or none, as a binary tree has two.
    Slots(usize),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Entries {
    #[default]
    Ints,
    /// Ascending.
    Letters(Vec<char>),
    /// Of the tree in another argument.
    Vertices,
}

impl Layout {
    /// The number of the first vertex, if it is a tree's.
    pub fn base(self) -> Option<i64> {
        if let Self::Parents { base, .. } | Self::Edges { base } = self { Some(base) } else { None }
    }

    /// The number of vertices, or else of entries.
    fn size<N>(self, value: &Value<N>) -> usize {
        value.count()
            + usize::from(matches!(self, Self::Parents { mark: None, .. } | Self::Edges { .. }))
    }

    /// Each vertex's parent, from 0, if it is a tree's layout. They may yet make no tree.
    fn parents<N: Number>(self, value: &Value<N>) -> Option<Vec<Option<usize>>> {
        match self {
            Self::Parents { base, mark, .. } => {
                let others = value.ints()?.iter().skip(mark.is_some().into());
                let lowered = others.map(|int| int.small()?.checked_sub(base));
                indices(&[Some(-1)].into_iter().chain(lowered).collect::<Option<Vec<i64>>>()?)
            }
            Self::Edges { base } => {
                indices(&rooted(&value.numbers().cloned().collect_vec(), &base.into())?)
            }
            _ => None,
        }
    }

    /// How many leaves its tree has, if their depths have one parity.
    fn agreeing_leaves<N: Number>(self, value: &Value<N>) -> Option<usize> {
        let leaves = leaf_depths(&self.parents(value)?)?;
        leaves.iter().map(|(_, depth)| depth % 2).all_equal().then_some(leaves.len())
    }

    fn holds<N: Number>(self, value: &Value<N>) -> bool {
        let rows = if let Value::Nested(rows) = value { &rows[..] } else { &[] };
        let ints = value.ints().unwrap_or_default();
        match self {
            Self::Any => true,
            Self::Ordered { is_rising, is_strict } => {
                ints.is_sorted_by(|a, b| if a == b { !is_strict } else { (a < b) == is_rising })
            }
            Self::Rectangle => rows.iter().map(Value::count).all_equal(),
            Self::Records(width) => rows.iter().all(|row| row.count() == width),
            Self::Slots(width) => {
                let mut left = vec![value];
                while let Some(tuple) = left.pop_if(|tuple| [0, width].contains(&tuple.count())) {
                    left.extend(if let Value::Nested(rows) = tuple { &rows[..] } else { &[] });
                }
                left.is_empty()
            }
            Self::Parents { mark, parents_come_first, .. } => {
                let is_marked = mark.is_none() || ints.first().and_then(N::small) == mark;
                is_marked
                    && self.parents(value).is_some_and(|parents| {
                        let comes_first =
                            |(vertex, parent): (usize, &Option<usize>)| *parent < Some(vertex);
                        top_down(&parents).is_some()
                            && (!parents_come_first || parents.iter().enumerate().all(comes_first))
                    })
            }
            Self::Edges { base } => {
                Self::Records(2).holds(value)
                    && value.numbers().min().is_none_or(|least| *least == base.into())
                    && self.parents(value).is_some()
            }
        }
    }

    /// Those of a tree, that a value of this kind has.
    fn of_tree<N: Number>(kind: &ArgumentKind, value: &Value<N>) -> Option<Self> {
        let mut layouts = Vec::new();
        if kind.has_rows() {
            layouts.extend([0, 1].map(|base| Self::Edges { base }));
        } else if *kind == ArgumentKind::tuple_of_ints() {
            let marks = [(0, Some(-1)), (1, Some(0)), (1, Some(-1)), (1, None), (0, None)];
            for ((base, mark), parents_come_first) in
                marks.into_iter().cartesian_product([true, false])
            {
                layouts.push(Self::Parents { base, mark, parents_come_first });
            }
        }
        layouts.into_iter().find(|layout| value.numbers().count() >= 2 && layout.holds(value))
    }
}

/// Each leaf with its depth, unless the parents make no tree.
fn leaf_depths(parents: &[Option<usize>]) -> Option<Vec<(usize, usize)>> {
    let (mut depths, mut is_leaf) = (vec![0; parents.len()], vec![true; parents.len()]);
    for vertex in top_down(parents)? {
        if let Some(parent) = parents[vertex] {
            (depths[vertex], is_leaf[parent]) = (depths[parent] + 1, false);
        }
    }
    Some(depths.into_iter().enumerate().filter(|&(vertex, _)| is_leaf[vertex]).collect())
}

/// Which value sets the size that others align with: the tree, or else the first sequence.
fn lead(arguments: &[Argument]) -> Option<usize> {
    let tree = arguments.iter().position(|argument| argument.shape.layout.base().is_some());
    tree.or_else(|| arguments.iter().position(|argument| argument.kind != ArgumentKind::Int))
}

impl Argument {
    pub fn letters(&self) -> &[char] {
        if let Entries::Letters(letters) = &self.shape.entries { letters } else { &[] }
    }

    pub fn has_letters(&self) -> bool {
        !self.letters().is_empty()
    }

    /// Whether its ints may be of any size: they are no letters, and no vertices.
    pub fn has_amounts(&self) -> bool {
        self.shape.entries == Entries::Ints
            && self.shape.layout.base().is_none()
            && self.kind != ArgumentKind::Tree
    }

    /// Whether each value has its argument's shape.
    pub(crate) fn admit<N: Number>(arguments: &[Self], values: &[Value<N>]) -> bool {
        let Some(lead) = lead(arguments) else { return true };
        let layout = arguments[lead].shape.layout;
        let (size, base) = (layout.size(&values[lead]), layout.base().unwrap_or(0));
        arguments.iter().zip(values).all(|(Argument { shape, .. }, value)| {
            let is_entry = |int: &N| match &shape.entries {
                Entries::Ints => true,
                Entries::Letters(letters) => {
                    letters.iter().any(|&letter| int.small() == Some(code(letter)))
                }
                Entries::Vertices => {
                    int.small().is_some_and(|int| (base..base + size as i64).contains(&int))
                }
            };
            (!shape.is_aligned || value.count() == size)
                && value.all(&is_entry)
                && shape.layout.holds(value)
                && (!shape.leaves_agree || shape.layout.agreeing_leaves(value).is_some())
        })
    }

    /// The ways to read a position's arguments, the likeliest first. `letters` are others that play
    /// may bring. There is none if a value nests in a way that no view reads.
    pub fn readings(names: &[String], samples: &[Position], letters: &[char]) -> Vec<Vec<Self>> {
        let read = |(name, sample): (&String, _)| Self::plainly(name, sample, letters);
        let Some(all) = names.iter().zip(samples).map(read).collect::<Option<Vec<_>>>() else {
            return Vec::new();
        };
        let (plain, values): (Vec<Self>, Vec<Value<num_bigint::BigInt>>) = all.into_iter().unzip();
        let with = |change: &dyn Fn(usize, &mut Shape)| {
            let mut arguments = plain.clone();
            arguments
                .iter_mut()
                .enumerate()
                .for_each(|(index, argument)| change(index, &mut argument.shape));
            Self::relate(&mut arguments, &values);
            arguments
        };
        let trees = (0..plain.len()).filter(|&index| plain[index].shape.entries == Entries::Ints);
        let trees = trees.filter_map(|index| {
            Some((index, Layout::of_tree(&plain[index].kind, &values[index])?))
        });
        // A row is a tree by chance far more often than pairs are.
        let tree = trees.min_by_key(|(_, layout)| !matches!(layout, Layout::Edges { .. }));
        let as_tree = tree.map(|(tree, layout)| {
            with(&|index, shape| shape.layout = if index == tree { layout } else { shape.layout })
        });
        let agrees = |&(tree, layout): &(usize, Layout)| {
            layout.agreeing_leaves(&values[tree]) >= Some(FEWEST_LEAVES)
        };
        let agreeing =
            as_tree.clone().zip(tree.filter(agrees)).map(|(mut arguments, (tree, _))| {
                arguments[tree].shape.leaves_agree = true;
                arguments
            });
        let in_order = with(&|index, shape| {
            let orders = [true, false].into_iter().cartesian_product([true, false]);
            let mut orders =
                orders.map(|(is_rising, is_strict)| Layout::Ordered { is_rising, is_strict });
            if plain[index].kind == ArgumentKind::tuple_of_ints()
                && values[index].numbers().dedup().count() >= FEW
            {
                shape.layout = orders.find(|order| order.holds(&values[index])).unwrap_or_default();
            }
        });
        let as_grids = with(&|index, shape| {
            if matches!(shape.layout, Layout::Records(_)) && values[index].count() < MANY_ROWS {
                shape.layout = Layout::Rectangle;
            }
        });
        let with_slots = with(&|index, shape| {
            let slots = Layout::Slots(values[index].count());
            if plain[index].kind == ArgumentKind::Tree
                && (2..=FEW).contains(&values[index].count())
                && slots.holds(&values[index])
            {
                shape.layout = slots;
            }
        });
        let mut readings: Vec<Vec<Self>> = as_tree.into_iter().chain(agreeing).collect();
        let is_surely_a_tree = tree.is_some_and(|(tree, layout)| {
            matches!(layout, Layout::Edges { .. }) && values[tree].count() >= MANY_ROWS
        });
        for reading in [with_slots, with(&|_, _| {}), as_grids, in_order]
            .into_iter()
            .filter(|_| !is_surely_a_tree)
        {
            readings.extend((!readings.contains(&reading)).then_some(reading));
        }
        readings
    }

    /// With its letters, and the layout of its rows.
    fn plainly(
        name: &str,
        sample: &Position,
        more: &[char],
    ) -> Option<(Self, Value<num_bigint::BigInt>)> {
        use ArgumentKind::{Int, Set, Text, Tree, Tuple};
        fn is_bare(position: &Position) -> bool {
            matches!(position, Position::Tuple(children) if children.iter().all(is_bare))
        }
        let is_bare_tree = is_bare(sample) && *sample != Position::tuple([]);
        let kind = if is_bare_tree { Tree } else { ArgumentKind::of(&[sample]) };
        let has_letters = match &kind {
            Tree if is_bare_tree => false,
            Int | Text => kind == Text,
            Tuple(entry) | Set(entry)
                if [Int, Text, ArgumentKind::tuple_of_ints()].contains(entry) =>
            {
                **entry == Text
            }
            _ => return None,
        };
        let (value, mut argument) =
            (kind.read::<num_bigint::BigInt>(sample)?, Self::new(name, kind));
        if has_letters {
            let own = value.numbers().filter_map(|int| char::from_u32(int.try_into().ok()?));
            let letters = own.chain(more.iter().copied()).unique().sorted().collect_vec();
            argument.shape.entries =
                Entries::Letters(Some(letters).filter(|letters| !letters.is_empty())?);
        }
        if let (true, Value::Nested(rows)) = (argument.kind.has_rows(), &value) {
            argument.shape.layout = match rows.iter().map(Value::count).all_equal_value() {
                Ok(width @ 1..=FEW) if !has_letters => Layout::Records(width),
                Ok(_) => Layout::Rectangle,
                Err(_) => Layout::Any,
            };
        }
        Some((argument, value))
    }

    /// Marks the arguments that are as long as the lead, or name its vertices.
    fn relate<N: Number>(arguments: &mut [Self], values: &[Value<N>]) {
        let Some(lead) = lead(arguments) else { return };
        let layout = arguments[lead].shape.layout;
        let size = layout.size(&values[lead]);
        for (index, (argument, value)) in arguments.iter_mut().zip(values).enumerate() {
            let is_row = matches!(argument.kind, ArgumentKind::Tuple(_) | ArgumentKind::Text);
            argument.shape.is_aligned = index != lead && is_row && value.count() == size;
            let is_vertex = |int: &N| {
                let base = layout.base().map(|base| base..base + size as i64);
                base.zip(int.small()).is_some_and(|(vertices, int)| vertices.contains(&int))
            };
            let is_free = index != lead
                && !argument.shape.is_aligned
                && argument.shape.entries == Entries::Ints;
            let lists_them =
                argument.shape.is_aligned && ASCENDING.holds(value) && value.ints().is_some();
            if (is_free || lists_them) && layout.base().is_some() && value.all(&is_vertex) {
                argument.shape.entries = Entries::Vertices;
                argument.shape.layout = if lists_them { ASCENDING } else { argument.shape.layout };
            }
        }
    }

    /// Its tree as each vertex's parent, from 0. It is the sequence with this index.
    pub fn parents(&self, index: usize, root: Option<Expr>) -> Option<Seq> {
        let lowered = |list: Seq, base| match base {
            0 => list,
            _ => list.each(Expr::binary(Binary::Sub, Expr::Item(0), Expr::Int(base))),
        };
        let entries = Seq::entries(index);
        Some(match self.shape.layout {
            _ if self.kind == ArgumentKind::Tree => Seq::Argument(index, View::Parents),
            Layout::Edges { base } => {
                Seq::Rooted(entries.into(), root.unwrap_or(Expr::Int(base)).into())
            }
            Layout::Parents { base, mark, .. } if mark == Some(base - 1) => lowered(entries, base),
            Layout::Parents { base, mark, .. } => {
                lowered(if mark.is_some() { entries.then(Step::Rest) } else { entries }, base)
                    .then(Step::UnderRoot)
            }
            _ => return None,
        })
    }
}

fn code(letter: char) -> i64 {
    u32::from(letter).into()
}
