use rustc_hash::{FxHashMap, FxHashSet};

use super::prelude::*;
use crate::support::dag::{Dag, EdgeList, MAX_SIZE, cycle_in};
use crate::{Constants, Expert};

pub(super) static ENTRY: Entry = Entry {
    name: "dag-tokens",
    description: "Slide tokens along the edges of an acyclic graph",
    rules: "Tokens stand on the vertices of a directed acyclic graph, any number to a vertex. A \
        move slides one token along one edge.",
    position: "`vertex`, where one token stands. Several tokens are a sum. The graph is \
        `--set 'EDGES=((1,2),(2,3))'`, or `--set EDGES=@FILE` with one edge a line.",
    example: "1 2 4",
    law: "A vertex is worth the mex of the vertices that its edges lead to, and the tokens are \
        worth the xor of their vertices. This takes time linear in the graph.",
    proof: "This is the Sprague–Grundy theorem. A token of value g can move to every smaller value \
        and never to g, like a Nim heap, and the opponent can undo any move to a larger one.",
    rule_file: include_str!("dag_tokens.py"),
    problems: &[Problem {
        id: "loj10243",
        source: "LibreOJ 10243",
        input: "`N M K`, then M edges `x y` between vertices from 1 to N, then K vertices",
        output: "`win` or `lose`",
        solve: loj10243,
    }],
    open,
    ..Entry::USUAL
};

struct Tokens {
    dag: Dag,
    numbers: FxHashMap<Position, u32>,
    names: Vec<Position>,
    /// Whether play from a vertex can meet one that breaks the condition of the SJ rule.
    is_wild: Vec<bool>,
}

fn open(constants: &Constants) -> Result<Option<Expert>> {
    let Some(Ok(given)) = constants.get("EDGES").map(members) else { return Ok(None) };
    let (mut numbers, mut names, mut edges) = (FxHashMap::default(), Vec::new(), Vec::new());
    for edge in given {
        let Ok(ends) = fields::<2>(edge) else { return Ok(None) };
        let [tail, head] = ends.clone().map(|name| {
            *numbers.entry(name).or_insert_with_key(|name| {
                names.push(name.clone());
                names.len() as u32 - 1
            })
        });
        edges.push((tail, head));
    }
    let dag = Dag::new(names.len(), &edges).map_err(|index| cycle_in("EDGES", &given[index]))?;
    expert(Tokens { is_wild: wild_vertices(&dag, &edges), dag, numbers, names })
}

fn wild_vertices(dag: &Dag, edges: &[(u32, u32)]) -> Vec<bool> {
    let mut tails = vec![Vec::new(); dag.nimbers.len()];
    edges.iter().for_each(|&(tail, head)| tails[head as usize].push(tail as usize));
    let breaks = |&vertex: &usize| {
        let heads = dag.heads(vertex);
        let reaches_one = heads.iter().any(|&head| dag.nimbers[head as usize] == 1);
        dag.nimbers[vertex] == 0 && !heads.is_empty() && !reaches_one
    };
    let mut stack: Vec<usize> = (0..tails.len()).filter(breaks).collect();
    let mut is_wild = vec![false; tails.len()];
    while let Some(vertex) = stack.pop() {
        is_wild[vertex] = true;
        stack.append(&mut tails[vertex]);
    }
    is_wild
}

impl Tokens {
    fn number(&self, name: &Position) -> Option<usize> {
        self.numbers.get(name).map(|&number| number as usize)
    }

    /// Where the edges from a vertex lead, with the nimbers there.
    fn options(&self, name: &Position) -> impl Iterator<Item = (&Position, u32)> {
        let heads = self.number(name).map_or(&[][..], |vertex| self.dag.heads(vertex));
        heads.iter().map(|&head| (&self.names[head as usize], self.dag.nimbers[head as usize]))
    }
}

impl Theory for Tokens {
    type Part = Position;

    /// A number that is on no edge is a lone vertex, but any other such name is a slip.
    fn read(&self, raw: &Position) -> Checked<Position> {
        let is_vertex = self.numbers.contains_key(raw) || natural(raw).is_ok();
        is_vertex.then(|| raw.clone()).ok_or_else(|| "no edge has this vertex".into())
    }

    fn value(&mut self, name: &Position, _: &Budget) -> Result<Value> {
        Ok(Value::of(self.number(name).map_or(0, |vertex| self.dag.nimbers[vertex])))
    }

    fn moves_to(
        &mut self,
        name: &Position,
        target: &BigUint,
        found: &mut Found,
    ) -> Result<Coverage> {
        let mut seen = FxHashSet::default();
        for (head, nimber) in self.options(name) {
            if Some(nimber) == target.to_u32() && seen.insert(head) {
                found.add([head.clone()])?;
            }
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &Position, to: &[Position]) -> String {
        format!("slide a token from {from} to {}", to[0])
    }

    fn explain(&mut self, name: &Position, _: &Budget) -> Result<String> {
        let options = self.options(name).map(|(head, nimber)| format!("{head} (worth {nimber})"));
        Ok(format!("the mex over the ends of its edges: {}", words::list(options, ", ")))
    }

    fn is_tame(&self, name: &Position) -> bool {
        self.number(name).is_none_or(|vertex| !self.is_wild[vertex])
    }
}

fn loj10243(input: &mut Input, output: &mut String) -> Result<()> {
    let vertices = input.count("vertices")?;
    let edges = input.within("the number of edges", 0..=MAX_SIZE / 2)?;
    let tokens = input.count("tokens")?;
    // Only the vertices that are on an edge take memory.
    let mut numbers = FxHashMap::default();
    let list = EdgeList::read(input, edges, vertices, |vertex| {
        let next = numbers.len() as u32;
        *numbers.entry(vertex).or_insert(next)
    })?;
    let dag = list.to_dag(numbers.len(), input)?;
    let mut sum = 0;
    for _ in 0..tokens {
        let vertex = input.within("the vertex of a token", 1..=vertices)?;
        sum ^= numbers.get(&vertex).map_or(0, |&number| dag.nimbers[number as usize]);
    }
    verdict(output, sum != 0, ["win", "lose"]);
    Ok(())
}
