//! A tuple that was meant as a sum, or a list that was meant as a position.
//!
//! Either is a legal move. It shows only later, as a fault at a position that is nested one level
//! deeper, or less deep, than those before it.

use grundy_core::Position;

use crate::error::{Cause, VmError};
use crate::tree::{Expr, ExprKind, Node, Program, Span, nested_nodes};
use crate::value::{Kind, Value};

/// Such a slip is made at the first positions that have moves.
const CALLS_WATCHED: usize = 256;

#[derive(Default)]
pub(super) struct Slips {
    calls: usize,
    suspect: Option<Suspect>,
    /// The rules take positions of both depths.
    is_cleared: bool,
}

/// A move that leaves positions of another depth.
struct Suspect {
    from: Position,
    option: String,
    is_list: bool,
    span: Span,
}

impl Slips {
    pub(super) fn watches(&mut self) -> bool {
        self.calls += 1;
        self.calls <= CALLS_WATCHED && !self.is_cleared
    }

    pub(super) fn see(&mut self, from: &Position, option: &Value, span: impl FnOnce() -> Span) {
        let is_list = option.kind() == Kind::List;
        let items = std::iter::successors(option.nth(0), |item| item.nth(0)).take(64).count();
        let is_odd =
            if is_list { items > 0 && items == depth(from) } else { items == depth(from) + 1 };
        if is_odd && self.suspect.is_none() {
            self.suspect =
                Some(Suspect { from: from.clone(), option: option.brief(), is_list, span: span() });
        }
    }

    pub(super) fn has_listed(&mut self, position: &Position) {
        if self.suspect.take_if(|it| depth(&it.from) != depth(position)).is_some() {
            self.is_cleared = true;
        }
    }

    pub(super) fn explain(&self, error: VmError, at: &Position, program: &Program) -> VmError {
        let Some(Suspect { from, option, is_list, span }) = &self.suspect else { return error };
        let is_at_move = error
            .fault()
            .and_then(|it| it.place.as_ref())
            .is_some_and(|it| it.span.start == span.start as usize);
        let is_of_types = match error.cause() {
            Cause::Raised(name) => matches!(&**name, "TypeError" | "ValueError"),
            cause => *cause != Cause::Unsound,
        };
        if !is_of_types || depth(at) == depth(from) && (*is_list || !is_at_move) {
            return error;
        }
        let help = match (is_list, tuple_at(*span, program)) {
            (true, _) => {
                "a list is a sum of separate games; for one position, yield `tuple(...)`".into()
            }
            (false, items) => format!(
                "a tuple is one position; for a sum of separate games, yield a list: `[{}]`",
                items.unwrap_or("p, q")
            ),
        };
        let (file, line) = (&program.file, program.line(*span));
        error.note(format!("{file}:{line} moves from {} to {option}", from.brief())).help(help)
    }
}

/// How many tuples there are around its first int or string.
fn depth(position: &Position) -> usize {
    let chain = std::iter::successors(Some(position), |it| match it {
        Position::Tuple(items) => items.first(),
        _ => None,
    });
    chain.count() - 1
}

/// The text of the items, if a tuple is written there.
fn tuple_at(span: Span, program: &Program) -> Option<&str> {
    nested_nodes(&program.body).find_map(|node| match node {
        Node::Expr(Expr { span: it, kind: ExprKind::Tuple(_) }) if *it == span => {
            let text = &program.text[span.start as usize..span.end as usize];
            let has_brackets = Node::children(node).first().is_some_and(
                |first| matches!(first, Node::Expr(first) if first.span.start > span.start),
            );
            let inner = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
            Some(inner.filter(|_| has_brackets).unwrap_or(text))
        }
        _ => None,
    })
}
