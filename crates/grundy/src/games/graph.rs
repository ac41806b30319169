//! A game from a file of edges.

use std::sync::Mutex;

use grundy_core::{Budget, Graph, Rules};

use super::{Source, edges};
use crate::checkpoint::Definition;
use crate::range::Values;
use crate::signature::{Hint, Signature};
use crate::words::{read_range, read_sum};
use crate::{Options, Position, Range, Result, text};

const MAX_BYTES: u64 = 256 << 20;

pub(super) struct GraphFile {
    path: String,
    text: String,
    /// Built to look for a cycle, and handed to the first solver.
    first: Mutex<Option<Graph>>,
    has_cycle: bool,
    /// The names that a word would not be read as, such as `1e3` and `(0)`.
    odd_names: Vec<String>,
    signature: Signature,
}

impl GraphFile {
    pub(super) fn load(path: &str, options: &Options, budget: &Budget) -> Result<Self> {
        let text = text::read_file(path.as_ref(), MAX_BYTES)?;
        let edges = edges::read(path, &text, budget)?;
        if edges::may_begin_with_counts(&edges) {
            let (from, to) = edges[0];
            let doubt = "if it counts the vertices and edges, start that line with `#`";
            options.warn.tell(|| [format!("`{from} {to}` in {path} is read as an edge; {doubt}")]);
        }
        let names = edges.iter().flat_map(|&(from, to)| [from, to]);
        let mut odd_names: Vec<String> =
            names.filter(|name| is_odd(name)).map(Into::into).collect();
        odd_names.sort_unstable();
        if let Some(name) = odd_names.iter().find(|name| is_respelled_integer(name)) {
            let doubt = "is a name, and not the integer that it equals; write that in plain digits";
            options.warn.tell(|| [format!("`{name}` in {path} {doubt}")]);
        }
        let graph = Graph::new(edges);
        Ok(GraphFile {
            path: path.into(),
            has_cycle: graph.has_cycle(),
            first: Mutex::new(Some(graph)),
            odd_names,
            signature: Signature::single("vertex", Hint::Any),
            text,
        })
    }

    /// The vertex called `word`, if reading the word would miss it.
    fn odd_vertex(&self, word: &str) -> Option<Position> {
        self.odd_names.binary_search_by(|name| name.as_str().cmp(word)).ok().map(|_| word.into())
    }
}

/// False for the names of most graphs, which are then not held twice.
fn is_odd(name: &str) -> bool {
    let is_word = name.starts_with(char::is_lowercase) && name.chars().all(char::is_alphanumeric);
    !is_word && !name.bytes().all(|byte| byte.is_ascii_digit())
}

/// `2.0` or `1E+03`, as a spreadsheet may save an integer.
fn is_respelled_integer(name: &str) -> bool {
    name.contains(['.', 'e', 'E']) && name.parse().is_ok_and(|value: f64| value.fract() == 0.0)
}

impl Source for GraphFile {
    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn definition(&self) -> Option<Definition> {
        Some(Definition { rules: format!("graph\n{}", self.text), ..Definition::default() })
    }

    fn instantiate(&self, _plain: bool, budget: &Budget) -> Result<Box<dyn Rules>> {
        Ok(Box::new(match self.first.lock().ok().and_then(|mut first| first.take()) {
            Some(graph) => graph,
            None => Graph::new(edges::read(&self.path, &self.text, budget)?),
        }))
    }

    fn is_loopy(&self) -> bool {
        self.has_cycle
    }

    fn read_sum(&self, word: &str) -> Result<Vec<Position>> {
        self.odd_vertex(word).map_or_else(|| read_sum(word, &self.signature), |v| Ok(vec![v]))
    }

    fn read_range(&self, word: &str, _argument: usize) -> Result<Range> {
        let only = self.odd_vertex(word).map(|vertex| Range::new(word, Values::One(vertex)));
        only.map_or_else(|| read_range(word, Hint::Any), Ok)
    }

    fn validity(&self) -> &'static str {
        "a position is the name of a vertex, and no edge has this one"
    }
}
