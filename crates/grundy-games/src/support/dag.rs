//! The nimbers of a directed acyclic graph.

use grundy_core::{Error, Fault, Position, Result};

use crate::input::{Input, room_for};

/// Vertices count from 0.
pub(crate) type Edge = (u32, u32);

/// The most vertices or edges, which leaves room for the marks of the search.
pub(crate) const MAX_SIZE: u64 = u32::MAX as u64 - 2;

const UNSEEN: u32 = u32::MAX;
const OPEN: u32 = u32::MAX - 1;

pub(crate) struct Dag {
    /// Where each vertex's edges begin in `heads`, and where the last ends.
    starts: Vec<u32>,
    heads: Vec<u32>,
    pub(crate) nimbers: Vec<u32>,
}

impl Dag {
    /// Fails with the index of an edge that lies on a cycle. O(vertices + edges).
    pub(crate) fn new(vertices: usize, edges: &[Edge]) -> std::result::Result<Self, usize> {
        let mut starts = vec![0u32; vertices + 1];
        edges.iter().for_each(|&(tail, _)| starts[tail as usize] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut heads = vec![0; edges.len()];
        for &(tail, head) in edges.iter().rev() {
            starts[tail as usize] -= 1;
            heads[starts[tail as usize] as usize] = head;
        }
        let mut dag = Dag { starts, heads, nimbers: Vec::new() };
        let index = |closing| edges.iter().position(|&edge| edge == closing).unwrap_or(0);
        dag.nimbers = dag.search().map_err(index)?;
        Ok(dag)
    }

    /// In the order of the edges.
    pub(crate) fn heads(&self, vertex: usize) -> &[u32] {
        &self.heads[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }

    fn search(&self) -> std::result::Result<Vec<u32>, Edge> {
        let unseen = |ends: &[u32]| if ends[0] == ends[1] { 0 } else { UNSEEN };
        let mut nimbers: Vec<u32> = self.starts.windows(2).map(unseen).collect();
        // A nimber k needs k(k + 1) / 2 edges.
        let mut seen_by = vec![UNSEEN; (2 * self.heads.len()).isqrt() + 2];
        let mut stack: Vec<(u32, u32)> = Vec::new();
        for root in 0..nimbers.len() {
            if nimbers[root] == UNSEEN {
                stack.push((root as u32, 0));
            }
            while let Some((vertex, done)) = stack.pop() {
                nimbers[vertex as usize] = OPEN;
                let heads = self.heads(vertex as usize);
                let waits = |&head: &u32| nimbers[head as usize] >= OPEN;
                if let Some(skipped) = heads[done as usize..].iter().position(waits) {
                    let head = heads[done as usize + skipped];
                    if nimbers[head as usize] == OPEN {
                        return Err((vertex, head));
                    }
                    stack.push((vertex, done + skipped as u32 + 1));
                    stack.push((head, 0));
                    continue;
                }
                heads.iter().for_each(|&head| seen_by[nimbers[head as usize] as usize] = vertex);
                let mex = seen_by.iter().take_while(|&&by| by == vertex).count();
                nimbers[vertex as usize] = mex as u32;
            }
        }
        Ok(nimbers)
    }
}

/// The fault of a constant whose edge lies on a cycle.
pub(crate) fn cycle_in(constant: &str, edge: &Position) -> Error {
    let message = format!("the edge {} of `{constant}` lies on a cycle", edge.brief());
    let help = Some("remove an edge of the cycle, since this game's graph must have none".into());
    Fault { message, help, ..Fault::default() }.into()
}

/// The edges of a contest's input, with their lines.
#[derive(Default)]
pub(crate) struct EdgeList {
    pub(crate) edges: Vec<Edge>,
    /// An index and its line, for each edge that is not on the line after the one before.
    jumps: Vec<(usize, usize)>,
}

impl EdgeList {
    /// Reads `count` edges between vertices from 1 to `vertices`, which `number` renumbers.
    pub(crate) fn read(
        input: &mut Input,
        count: u64,
        vertices: u64,
        mut number: impl FnMut(u64) -> u32,
    ) -> Result<Self> {
        let (mut list, mut next_line) = (EdgeList { edges: room_for(count), jumps: Vec::new() }, 0);
        for _ in 0..count {
            let tail = number(input.within("the first vertex of an edge", 1..=vertices)?);
            let head = number(input.within("the second vertex of an edge", 1..=vertices)?);
            if input.line() != next_line {
                list.jumps.push((list.edges.len(), input.line()));
            }
            next_line = input.line() + 1;
            list.edges.push((tail, head));
        }
        Ok(list)
    }

    pub(crate) fn line(&self, index: usize) -> usize {
        let jump = self.jumps.iter().rfind(|&&(first, _)| first <= index);
        jump.map_or(0, |(first, line)| line + index - first)
    }

    pub(crate) fn to_dag(&self, vertices: usize, input: &Input) -> Result<Dag> {
        let cause = "expected an acyclic graph, but this edge lies on a cycle";
        Dag::new(vertices, &self.edges).map_err(|index| input.fault_at(self.line(index), cause))
    }
}
