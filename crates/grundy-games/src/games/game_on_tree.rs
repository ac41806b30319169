use rustc_hash::{FxHashMap, FxHashSet};

use super::prelude::*;
use crate::support::dag::{EdgeList, MAX_SIZE};
use crate::theorems::Tree;

pub(super) static ENTRY: Entry = Entry {
    name: "game-on-tree",
    description: "Cut an edge of a rooted tree",
    rules: "A tree is rooted at vertex 1. A move cuts an edge, and the part without the root is gone.",
    position: "A tuple of edges, or `@FILE` with one edge a line. Or the tuple of the root's \
        subtrees, such as `((),((),))`, whose vertices count from 1 in the order of their brackets.",
    example: "'(1,2),(2,3),(2,4),(4,5)'",
    law: "The colon principle: a vertex is worth the xor, over its children, of their value plus 1. \
        A leaf is worth 0.",
    proof: "The branches at a vertex are a sum. An edge below a tree adds the option 0, and by \
        induction adds 1 to every other option, so it adds 1 to the mex.",
    rule_file: include_str!("game_on_tree.py"),
    file: Some(FileForm::Records(&["from", "to"], Counts::Tree)),
    problems: &[Problem {
        id: "agc017d",
        source: "AtCoder Grand Contest 017 D",
        input: "N, then the N − 1 edges `x y` of a tree",
        output: "`Alice` or `Bob`",
        solve: agc017d,
    }],
    open: |_| expert(TreeGame),
    ..Entry::USUAL
};

/// How deep a tree may be to be written as nested tuples.
const MAX_NESTING: usize = 200;

struct TreeGame;

#[derive(PartialEq)]
struct Rooted {
    tree: Tree,
    /// If it was typed as edges: those, and each vertex's name.
    edges: Vec<(usize, usize)>,
    names: Vec<Position>,
}

impl Rooted {
    fn from_edges(given: &[Position]) -> Checked<Self> {
        let root = Position::Int(1);
        let (mut numbers, mut names) = (FxHashMap::from_iter([(root.clone(), 0)]), vec![root]);
        let mut edges = Vec::new();
        for edge in given {
            let [a, b] = fields(edge)?.clone().map(|name| {
                *numbers.entry(name).or_insert_with_key(|name| {
                    names.push(name.clone());
                    names.len() - 1
                })
            });
            edges.push((a, b));
        }
        let tree = Tree::new(names.len(), &edges).map_err(|closing| match closing {
            Some(index) => format!("edge {}, {}, closes a cycle", index + 1, given[index].brief()),
            None => "its edges do not join every vertex to the root, which is vertex 1".into(),
        })?;
        Ok(Rooted { tree, edges, names })
    }

    fn cut(&self, vertex: usize) -> String {
        let name =
            |vertex: usize| self.names.get(vertex).cloned().unwrap_or_else(|| int(vertex + 1));
        format!("cut the edge {}–{}", name(self.tree.parent(vertex)), name(vertex))
    }

    /// As the rule file holds it, less the subtree at `cut`.
    fn nested(&self, cut: Option<usize>) -> Option<Position> {
        let (tree, size) = (&self.tree, self.tree.size());
        let (mut children, mut heights) = (vec![Vec::new(); size], vec![0; size]);
        // The rule file sorts the children of each vertex above the one that loses a child.
        let mut is_sorted = vec![false; size];
        let mut above = cut.map_or(0, |cut| tree.parent(cut));
        while above != 0 {
            above = tree.parent(above);
            is_sorted[above] = true;
        }
        let close = |vertex: usize, mut children: Vec<(usize, Position)>| {
            children.sort_by(|a, b| if is_sorted[vertex] { a.1.cmp(&b.1) } else { a.0.cmp(&b.0) });
            Position::tuple(children.into_iter().map(|(_, child)| child))
        };
        for &vertex in tree.upwards().iter().filter(|&&vertex| Some(vertex) != cut) {
            let parent = tree.parent(vertex);
            heights[parent] = usize::max(heights[parent], heights[vertex] + 1);
            if heights[parent] > MAX_NESTING {
                return None;
            }
            let subtree = close(vertex, std::mem::take(&mut children[vertex]));
            children[parent].push((vertex, subtree));
        }
        Some(close(0, children.swap_remove(0)))
    }

    /// As it was typed, less the subtree at `cut`.
    fn listed(&self, cut: Option<usize>) -> Position {
        let mut is_gone = vec![false; self.tree.size()];
        for &vertex in self.tree.upwards().iter().rev() {
            is_gone[vertex] = Some(vertex) == cut || is_gone[self.tree.parent(vertex)];
        }
        let left = self.edges.iter().filter(|&&(a, b)| !is_gone[a] && !is_gone[b]);
        Position::tuple(
            left.map(|&(a, b)| Position::tuple([a, b].map(|end| self.names[end].clone()))),
        )
    }
}

impl Theory for TreeGame {
    type Part = Rooted;

    fn read(&self, raw: &Position) -> Checked<Rooted> {
        let (mut edges, mut stack) = (Vec::new(), vec![(0, items(raw)?.iter())]);
        while let Some((parent, children)) = stack.last_mut() {
            let (parent, vertex) = (*parent, edges.len() + 1);
            match children.next() {
                Some(child) => {
                    edges.push((parent, vertex));
                    stack.push((vertex, items(child)?.iter()));
                }
                None => drop(stack.pop()),
            }
        }
        let tree = Tree::new(edges.len() + 1, &edges).expect("nested tuples make a tree");
        Ok(Rooted { tree, edges: Vec::new(), names: Vec::new() })
    }

    fn start(&self, typed: &Position) -> Checked<Option<Parts<Rooted>>> {
        let given = items(typed)?;
        let is_edge = given.first().is_some_and(|first| items(first).is_ok() && !is_nested(first));
        is_edge.then(|| Ok(vec![(Rooted::from_edges(given)?, 1)])).transpose()
    }

    fn write(&self, rooted: &Rooted) -> Option<Position> {
        rooted.nested(None)
    }

    fn show(&self, rooted: &Rooted) -> Option<Position> {
        Some(rooted.listed(None))
    }

    fn value(&mut self, rooted: &Rooted, _: &Budget) -> Result<Value> {
        Ok(Value::of(rooted.tree.nimber(0)))
    }

    fn moves_to(
        &mut self,
        rooted: &Rooted,
        target: &BigUint,
        found: &mut Found,
    ) -> Result<Coverage> {
        let (size, mut seen) = (rooted.tree.size(), FxHashSet::default());
        let mut cuts = rooted.tree.cuts_to(saturated(target).min(size)).into_iter();
        while let Some(vertex) = cuts.next().filter(|_| !found.is_full()) {
            found.budget().check()?;
            if !rooted.names.is_empty() {
                found.add_told(rooted.cut(vertex), size, || vec![rooted.listed(Some(vertex))])?;
            } else if let Some(after) = rooted.nested(Some(vertex)) {
                // Without names, cutting either of two like branches is one move.
                if seen.insert(after.clone()) {
                    found.add_told(rooted.cut(vertex), size, || vec![after])?;
                }
            } else {
                found.add_told(rooted.cut(vertex), usize::MAX, Vec::new)?;
            }
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &Rooted, to: &[Rooted]) -> String {
        let after = to[0].nested(None);
        let mut cuts = from.tree.cuts_to(to[0].tree.nimber(0)).into_iter();
        let cut = cuts.find(|&vertex| from.nested(Some(vertex)) == after);
        cut.map_or_else(|| "cut an edge".into(), |vertex| from.cut(vertex))
    }

    fn explain(&mut self, Rooted { tree, .. }: &Rooted, _: &Budget) -> Result<String> {
        let children = (1..tree.size()).filter(|&vertex| tree.parent(vertex) == 0);
        let branches =
            words::list(children.map(|child| format!("({} + 1)", tree.nimber(child))), " ^ ");
        Ok(format!("the root's branches are worth {branches} = {}", tree.nimber(0)))
    }
}

/// What solving a tree takes for each vertex.
const TREE_VERTEX_BYTES: usize = 48;

fn agc017d(input: &mut Input, output: &mut String) -> Result<()> {
    let vertices = input.within("the number of vertices", 1..=MAX_SIZE)?;
    let list = EdgeList::read(input, vertices - 1, vertices, |vertex| vertex as u32 - 1)?;
    input.budget().afford(list.edges.len() * TREE_VERTEX_BYTES)?;
    let edges: Vec<_> = list.edges.iter().map(|&(a, b)| (a as usize, b as usize)).collect();
    let tree = Tree::new(vertices as usize, &edges).map_err(|closing| {
        input.fault_at(
            list.line(closing.unwrap_or(0)),
            "expected a tree, but this edge closes a cycle",
        )
    })?;
    verdict(output, tree.nimber(0) != 0, ["Alice", "Bob"]);
    Ok(())
}
