//! A game from a file of edges.

use std::sync::Mutex;

use grundy_core::{Budget, Graph, Rules};

use super::Source;
use crate::input::Document;
use crate::input::edges::{self, Edges};
use crate::input::words::{read_range, read_sum};
use crate::types::Definition;
use crate::types::range::Values;
use crate::types::signature::{Hint, Signature};
use crate::{Position, Range, Result};

const MAX_BYTES: u64 = 256 << 20;

pub(super) struct GraphFile {
    document: Document,
    /// Built to look for a cycle, and handed to the first solver.
    first: Mutex<Option<Graph>>,
    has_cycle: bool,
    odd_names: Vec<Box<str>>,
    signature: Signature,
}

impl GraphFile {
    pub(super) fn load(path: &str, budget: &Budget) -> Result<Self> {
        let document = Document::open(path.as_ref(), MAX_BYTES, budget)?;
        let Edges { graph, odd_names } = edges::read(&document, budget)?;
        Ok(GraphFile {
            document,
            has_cycle: graph.has_cycle(),
            first: Mutex::new(Some(graph)),
            odd_names,
            signature: Signature::single("vertex", Hint::Any),
        })
    }

    /// The vertex called `word`, if reading the word could miss it.
    fn named_vertex(&self, word: &str) -> Option<Position> {
        let is_odd = self.odd_names.binary_search_by(|name| (**name).cmp(word)).is_ok();
        (is_odd || edges::is_plain_word(word)).then(|| word.into())
    }
}

impl Source for GraphFile {
    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn definition(&self) -> Option<Definition> {
        Some(Definition::new(format!("graph\n{}", self.document.text), edges::essence))
    }

    fn instantiate(&self, _plain: bool, budget: &Budget) -> Result<Box<dyn Rules>> {
        Ok(Box::new(match self.first.lock().ok().and_then(|mut first| first.take()) {
            Some(graph) => graph,
            None => edges::read(&self.document, budget)?.graph,
        }))
    }

    fn is_loopy(&self) -> bool {
        self.has_cycle
    }

    fn is_finite(&self) -> bool {
        true
    }

    fn has_name(&self, word: &str) -> bool {
        self.named_vertex(word).is_some()
    }

    fn read_sum(&self, word: &str, _: &Budget) -> Result<Vec<Position>> {
        self.named_vertex(word).map_or_else(|| read_sum(word, &self.signature), |v| Ok(vec![v]))
    }

    fn read_range(&self, word: &str, _argument: usize) -> Result<Range> {
        let only = self.named_vertex(word).map(|vertex| Range::new(word, Values::One(vertex)));
        only.map_or_else(|| read_range(word, Hint::Any), Ok)
    }

    fn validity(&self) -> &'static str {
        "a position is the name of a vertex, and no edge has this one"
    }
}
