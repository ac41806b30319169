//! A token on a directed graph.

use std::ops::ControlFlow;

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use crate::{Error, Position, Result, Rules};

/// A token moves along the edges of a directed graph.
#[derive(Debug, Default)]
pub struct Graph {
    numbers: FxHashMap<Position, usize>,
    vertices: Vec<Position>,
    /// Where each vertex's edges lead.
    heads: Vec<Vec<usize>>,
}

impl Graph {
    /// A name that is a plain decimal integer is that int as a position; any other is a string.
    pub fn new<'a>(edges: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut graph = Self::default();
        for (from, to) in edges {
            let (from, to) = (graph.add(from), graph.add(to));
            graph.heads[from].push(to);
        }
        graph
    }

    /// If so, play must be loopy.
    pub fn has_cycle(&self) -> bool {
        // Vertices that nothing leads to are peeled off until only cycles could be left.
        let mut entries = vec![0usize; self.vertices.len()];
        self.heads.iter().flatten().for_each(|&head| entries[head] += 1);
        let mut sources: Vec<_> =
            (0..entries.len()).filter(|&vertex| entries[vertex] == 0).collect();
        while let Some(source) = sources.pop() {
            for &head in &self.heads[source] {
                entries[head] -= 1;
                if entries[head] == 0 {
                    sources.push(head);
                }
            }
        }
        entries.iter().any(|&count| count > 0)
    }

    fn add(&mut self, name: &str) -> usize {
        *self.numbers.entry(vertex(name)).or_insert_with_key(|vertex| {
            self.vertices.push(vertex.clone());
            self.heads.push(Vec::new());
            self.vertices.len() - 1
        })
    }
}

/// `07` and `+7` stay strings, since they are other names than `7`.
fn vertex(name: &str) -> Position {
    match name.parse::<BigInt>() {
        Ok(int) if int.to_string() == name => int.into(),
        _ => name.into(),
    }
}

impl Rules for Graph {
    fn options(
        &mut self,
        position: &Position,
        visit: &mut dyn FnMut(&[Position]) -> ControlFlow<()>,
    ) -> Result<()> {
        let Some(&number) = self.numbers.get(position) else {
            let message = format!("the graph has no vertex {}", position.brief());
            return Err(Error::fault(message, "name a vertex that is on some edge"));
        };
        let mut heads = self.heads[number].iter();
        let _ = heads.try_for_each(|&head| visit(&self.vertices[head..=head]));
        Ok(())
    }

    /// Only the name of a vertex is valid.
    fn enter(&mut self, typed: &Position) -> Result<Option<Vec<Position>>> {
        let position = if let Position::Str(name) = typed { vertex(name) } else { typed.clone() };
        Ok(self.numbers.contains_key(&position).then(|| vec![position]))
    }
}
