//! Random points of given shapes.

use grundy_core::Rng;
use itertools::Itertools;

use super::{ASCENDING, Entries, Layout, code, lead, leaf_depths};
use crate::{Argument, ArgumentKind, Point, Value};

/// A value draws on only so many letters, as more would seldom meet.
const LETTERS_DRAWN: usize = 4;

impl Argument {
    /// A point of these shapes, whose lead has about `size` entries or vertices. `number` gives each
    /// free int, by the index of its argument.
    pub fn draw(
        arguments: &[Self],
        size: usize,
        random: &mut Rng,
        number: &mut dyn FnMut(usize) -> i64,
    ) -> Point<i64> {
        let lead = lead(arguments);
        let base = lead.and_then(|lead| arguments[lead].shape.layout.base()).unwrap_or(0);
        let mut drawing = Drawing { random, size: size.max(1), base };
        // The lead comes first, as it may turn out smaller.
        let mut values = vec![Value::Int(0); arguments.len()];
        for index in
            lead.into_iter().chain((0..arguments.len()).filter(|&index| Some(index) != lead))
        {
            let (argument, is_lead) = (&arguments[index], Some(index) == lead);
            let count = match () {
                () if is_lead => size,
                () if argument.shape.is_aligned => drawing.size,
                () if argument.kind == ArgumentKind::Int => 0,
                () => drawing.random.usize(1..=drawing.size.max(1)),
            };
            values[index] = drawing.value(argument, count, is_lead, &mut || number(index));
            if is_lead {
                drawing.size = argument.shape.layout.size(&values[index]);
            }
        }
        Point::of_values(values)
    }
}

struct Drawing<'a> {
    random: &'a mut Rng,
    size: usize,
    base: i64,
}

impl Drawing<'_> {
    fn value(
        &mut self,
        argument: &Argument,
        count: usize,
        is_lead: bool,
        number: &mut dyn FnMut() -> i64,
    ) -> Value<i64> {
        let Argument { kind, shape, .. } = argument;
        let (mut own, vertices) =
            (self.random.fork(), self.base..self.base + self.size.max(1) as i64);
        let mut letters = Vec::new();
        if let Entries::Letters(all) = &shape.entries {
            // With repeats, so that some strings lean to one letter.
            let kinds = own.usize(2..=LETTERS_DRAWN);
            letters = own.choose_multiple(all.iter().copied(), kinds);
            letters.extend(vec![letters[own.usize(..letters.len())]; own.usize(..3)]);
        }
        let mut entry = || match shape.entries {
            Entries::Ints => number(),
            Entries::Letters(_) => code(letters[own.usize(..letters.len())]),
            Entries::Vertices => own.i64(vertices.clone()),
        };
        let value = match shape.layout {
            _ if *kind == ArgumentKind::Int => return Value::Int(entry()),
            Layout::Slots(width) => return self.filled(count.max(1), width),
            _ if *kind == ArgumentKind::Tree => return nested(&self.parents(count, false), 0),
            Layout::Parents { base, mark, parents_come_first } => {
                let mut parents = self.parents(count, shape.leaves_agree);
                if !parents_come_first {
                    parents = self.renamed(&parents);
                }
                let parents = parents.into_iter().flatten();
                return Value::Ints(
                    mark.into_iter().chain(parents.map(|parent| parent as i64 + base)).collect(),
                );
            }
            ASCENDING if shape.entries == Entries::Vertices => {
                return Value::Ints(vertices.collect());
            }
            Layout::Edges { base } => self.edges(count, base, shape.leaves_agree),
            _ if kind.has_rows() => {
                let widths = self.widths(shape.layout, count, is_lead || !shape.is_aligned);
                let row =
                    |width| Value::Ints(std::iter::repeat_with(&mut entry).take(width).collect());
                widths.into_iter().map(row).collect()
            }
            layout => {
                let mut ints = std::iter::repeat_with(entry).take(count).collect_vec();
                self.order(&mut ints, layout, shape.entries == Entries::Ints);
                ints.into_iter().map(Value::Int).collect()
            }
        };
        match kind {
            ArgumentKind::Set(_) => Value::sequence(value.into_iter().sorted().dedup().collect()),
            _ => Value::sequence(value),
        }
    }

    fn order(&mut self, ints: &mut [i64], layout: Layout, are_numbers: bool) {
        match layout {
            Layout::Ordered { is_rising, is_strict } => {
                ints.sort_unstable();
                for (int, place) in ints.iter_mut().zip(0..).filter(|_| is_strict) {
                    *int = int.saturating_add(place);
                }
                if !is_rising {
                    ints.reverse();
                }
            }
            // Many games take only ascending tuples.
            _ if are_numbers && self.random.u8(..3) == 0 => ints.sort_unstable(),
            _ => {}
        }
    }

    /// Of `count` rows, or if it `may_fold` of fewer rows with about so many entries in all.
    fn widths(&mut self, layout: Layout, count: usize, may_fold: bool) -> Vec<usize> {
        let width = self.random.usize(1..=count.max(1)).min(self.random.usize(2..=count.max(2)));
        let rows = if may_fold { (count + 1) / width.max(1) } else { count };
        match layout {
            Layout::Records(width) => {
                vec![width; if may_fold { count.div_ceil(width.max(1)) } else { count }]
            }
            Layout::Rectangle => vec![width; rows],
            _ => (0..rows).map(|_| self.random.usize(1..=width + width / 2)).collect(),
        }
    }

    /// A tree on at least one vertex, each after its parent. Some are long and thin, and some bushy.
    fn parents(&mut self, count: usize, leaves_agree: bool) -> Vec<Option<usize>> {
        let (count, reach) = (count.max(1), self.random.usize(2..=count.max(2)));
        let mut parents = vec![None];
        parents.extend((1..count).map(|v| Some(self.random.usize(v.saturating_sub(reach)..v))));
        if leaves_agree {
            // Odd depths can always be had, as a leaf at an even one can move up.
            let first = self.random.usize(..2);
            for parity in [first, 1] {
                let leaves = leaf_depths(&parents).unwrap_or_default();
                if leaves.iter().map(|(_, depth)| depth % 2).all_equal() {
                    break;
                }
                for (leaf, _) in leaves.into_iter().filter(|(_, depth)| depth % 2 != parity) {
                    let higher = parents[leaf].and_then(|parent| parents[parent]);
                    parents[leaf] = higher.or(Some(usize::from(leaf > 1)));
                }
            }
        }
        parents
    }

    /// A tuple with so many slots, in and under which are `nodes` tuples that are not empty.
    fn filled(&mut self, nodes: usize, width: usize) -> Value<i64> {
        let Some(below) = nodes.checked_sub(1) else { return Value::sequence(Vec::new()) };
        let cuts = (1..width).map(|_| self.random.usize(..=below)).sorted();
        let ends = [0].into_iter().chain(cuts).chain([below]).take(width + 1);
        Value::sequence(ends.tuple_windows().map(|(a, b)| self.filled(b - a, width)).collect())
    }

    /// The same tree, with all vertices but the root in another order.
    fn renamed(&mut self, parents: &[Option<usize>]) -> Vec<Option<usize>> {
        let (mut names, mut renamed) = ((0..parents.len()).collect_vec(), parents.to_vec());
        self.random.shuffle(&mut names[1..]);
        for (&name, parent) in names.iter().zip(parents) {
            renamed[name] = parent.map(|parent| names[parent]);
        }
        renamed
    }

    fn edges(&mut self, count: usize, base: i64, leaves_agree: bool) -> Vec<Value<i64>> {
        let parents = self.parents(count.max(2), leaves_agree);
        let mut names = (base..).take(parents.len()).collect_vec();
        self.random.shuffle(&mut names[usize::from(leaves_agree)..]);
        let mut edges = Vec::new();
        for (vertex, parent) in parents.into_iter().enumerate() {
            edges.extend(parent.map(|parent| vec![names[vertex], names[parent]]));
        }
        edges.iter_mut().for_each(|edge| self.random.shuffle(edge));
        self.random.shuffle(&mut edges);
        edges.into_iter().map(Value::Ints).collect()
    }
}

fn nested(parents: &[Option<usize>], vertex: usize) -> Value<i64> {
    let children = (0..parents.len()).filter(|&child| parents[child] == Some(vertex));
    Value::sequence(children.map(|child| nested(parents, child)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leaves_agree_where_the_shape_says_so() {
        let (mut random, mut parities) = (Rng::with_seed(1), [0; 2]);
        let mut tree = Argument::new("parents", ArgumentKind::tuple_of_ints());
        tree.shape.layout = Layout::Parents { base: 0, mark: Some(-1), parents_come_first: false };
        let plain = [tree.clone()];
        tree.shape.leaves_agree = true;
        let agreeing = [tree];
        for (size, arguments) in (1..16).cycle().take(200).cartesian_product([&plain, &agreeing]) {
            let at = Argument::draw(arguments, size, &mut random, &mut |_| 0);
            let parents = at.items();
            let above = |&v: &i64| Some(parents[v as usize]).filter(|&parent| parent >= 0);
            let leaves = (0..size as i64).filter(|vertex| !parents.contains(vertex));
            let depths = leaves.map(|leaf| std::iter::successors(Some(leaf), above).count() - 1);
            let parity = depths.map(|depth| depth % 2).all_equal_value().ok();
            assert_eq!(Argument::admit(&agreeing, at.sequences()), parity.is_some());
            if *arguments == agreeing {
                parities[parity.unwrap()] += 1;
            }
        }
        assert!(parities.iter().all(|&count| count > 50), "{parities:?}");
    }
}
