//! A token that walks on an undirected graph, and never returns to a vertex.
//!
//! This is undirected vertex geography. The player to move wins exactly when the token's vertex is
//! in every maximum matching (Fraenkel, Scheinerman and Ullman, 1993). A vertex is read from the
//! position's small arguments, and the graph from one breadth-first search of the real moves.

use std::collections::VecDeque;

use grundy_core::{Budget, Position, Result, Rng, Work};
use petgraph::algo::maximum_matching;
use petgraph::graph::UnGraph;
use rustc_hash::FxHashMap;

use crate::{Referee, Step, Study, Verdict};

const MOST_VERTICES: usize = 10_000;
/// An argument with more entries is a part of the board.
const TOKEN_ENTRIES: usize = 4;
const PLAYS: usize = 24;
const PROMISING_VERTICES: usize = 40;

pub(crate) struct Walk {
    root: Position,
    /// Which arguments say where the token is.
    token: Vec<usize>,
    /// The root is vertex 0.
    numbers: FxHashMap<Vec<Position>, usize>,
    /// The vertex before each, on the path by which it was first reached.
    parents: Vec<usize>,
    /// The vertices that each could move to then. Once all are known, those that it is joined to.
    neighbours: Vec<Vec<usize>>,
    unvisited: VecDeque<Position>,
    /// The play that is under way, and where it has been.
    play: Option<(Position, Vec<bool>)>,
    plays: usize,
    random: Rng,
}

/// The size of a maximum matching, with the root and one more vertex taken out. A move to that vertex
/// wins just if it is no smaller for that. Each edge must be given from its lesser end.
pub(crate) fn matching_without(
    edges: &[(usize, usize)],
    vertex: usize,
    budget: &Budget,
) -> Result<usize> {
    let is_kept =
        |&&(from, to): &&(usize, usize)| 0 < from && from < to && ![from, to].contains(&vertex);
    let edges = edges.iter().filter(is_kept).map(|&(from, to)| (from as u32, to as u32));
    let graph = UnGraph::<(), ()>::from_edges(edges);
    budget.spend(Work(graph.node_count() as u64 * graph.edge_count() as u64))?;
    Ok(maximum_matching(&graph).len())
}

pub(crate) fn law(vertices: usize) -> String {
    format!(
        "a token walks on an undirected graph of {vertices} vertices and never returns to one, so the \
         player to move wins exactly when every maximum matching covers its vertex"
    )
}

impl Walk {
    pub(crate) fn new(root: &Position) -> Option<Self> {
        let Position::Tuple(arguments) = root else { return None };
        let is_token = |argument: &Position| {
            !matches!(argument, Position::Set(_))
                && (1..=TOKEN_ENTRIES).contains(&argument.entry_count())
        };
        let token: Vec<_> = (0..arguments.len()).filter(|&at| is_token(&arguments[at])).collect();
        let mut walk = Walk {
            root: root.clone(),
            token,
            numbers: FxHashMap::default(),
            parents: vec![0],
            neighbours: Vec::new(),
            unvisited: [root.clone()].into(),
            play: None,
            plays: 0,
            random: Rng::with_seed(0),
        };
        walk.numbers.insert(walk.vertex(root)?, 0);
        (1..arguments.len()).contains(&walk.token.len()).then_some(walk)
    }

    fn vertex(&self, position: &Position) -> Option<Vec<Position>> {
        let Position::Tuple(arguments) = position else { return None };
        self.token.iter().map(|&index| arguments.get(index).cloned()).collect()
    }

    fn number(&self, position: &Position) -> Option<usize> {
        self.numbers.get(&self.vertex(position)?).copied()
    }

    fn is_on_path(&self, vertex: usize, mut end: usize) -> bool {
        while end > vertex {
            end = self.parents[end];
        }
        end == vertex
    }

    /// Notes the moves from the next vertex. `None` if they are no walk's.
    fn explore(&mut self, options: Vec<Position>) -> Option<()> {
        let (from, mut targets) = (self.neighbours.len(), Vec::new());
        for option in options {
            let (vertex, count) = (self.vertex(&option)?, self.parents.len());
            let to = *self.numbers.entry(vertex).or_insert(count);
            if to == count {
                self.parents.push(from);
                self.unvisited.push_back(option);
            }
            if targets.contains(&to) || self.is_on_path(to, from) || to >= MOST_VERTICES {
                return None;
            }
            targets.push(to);
        }
        self.neighbours.push(targets);
        if self.unvisited.is_empty() { self.close() } else { Some(()) }
    }

    /// Adds the way back along each edge, which only the path may have barred.
    fn close(&mut self) -> Option<()> {
        let edges: Vec<_> = self.edges().collect();
        for (from, to) in edges {
            if !self.neighbours[to].contains(&from) {
                self.is_on_path(from, to).then(|| self.neighbours[to].push(from))?;
            }
        }
        Some(())
    }

    fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let lists = self.neighbours.iter().enumerate();
        lists.flat_map(|(from, targets)| targets.iter().map(move |&to| (from, to)))
    }

    /// Makes one move of a random play. `None` if the options are not those of the graph.
    fn advance(
        &mut self,
        from: &Position,
        mut visited: Vec<bool>,
        options: Vec<Position>,
    ) -> Option<()> {
        let from = self.number(from)?;
        visited[from] = true;
        let onward = |vertex: usize| self.neighbours[vertex].iter().filter(|&&to| !visited[to]);
        let targets: Vec<_> =
            options.iter().map(|option| self.number(option)).collect::<Option<_>>()?;
        if onward(from).count() != targets.len() || !onward(from).all(|to| targets.contains(to)) {
            return None;
        }
        // Every other play hugs the walls, and so lasts long.
        let crowding = |vertex| match onward(vertex).count() {
            _ if self.plays.is_multiple_of(2) => 0,
            0 => usize::MAX,
            count => count,
        };
        let ranks: Vec<_> = targets.iter().map(|&to| crowding(to)).collect();
        let next =
            ranks.into_iter().zip(options).min_by_key(|(rank, _)| (*rank, self.random.u32(..)));
        self.plays += usize::from(next.is_none());
        self.play = next.map(|(_, option)| (option, visited));
        Some(())
    }

    fn verdict(&self, referee: &mut Referee) -> Result<Step> {
        let (edges, mut winning) = (self.edges().collect::<Vec<_>>(), Vec::new());
        let largest = matching_without(&edges, 0, referee.budget)?;
        for option in referee.options(&self.root)?.unwrap_or_default() {
            let Some(vertex) = self.number(&option) else { return Ok(Step::Misfit) };
            if matching_without(&edges, vertex, referee.budget)? == largest {
                winning.push(option);
            }
        }
        let law = law(self.neighbours.len());
        referee.conclude(&self.root, Verdict { nimber: None, winning, law, trials: self.plays })
    }
}

impl Study for Walk {
    fn is_promising(&self) -> bool {
        self.neighbours.len() > PROMISING_VERTICES || self.unvisited.is_empty()
    }

    fn step(&mut self, referee: &mut Referee) -> Result<Step> {
        let fits = if let Some(position) = self.unvisited.pop_front() {
            referee.options(&position)?.and_then(|options| self.explore(options))
        } else if self.plays < PLAYS {
            let fresh = (self.root.clone(), vec![false; self.neighbours.len()]);
            let (position, visited) = self.play.take().unwrap_or(fresh);
            referee
                .options(&position)?
                .and_then(|options| self.advance(&position, visited, options))
        } else {
            return self.verdict(referee);
        };
        Ok(fits.map_or(Step::Misfit, |()| Step::More))
    }
}
