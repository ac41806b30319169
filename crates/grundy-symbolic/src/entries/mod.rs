//! Shows from the rules that the entries of a tuple are independent games.
//!
//! They are if each move puts, in place of one entry, pieces that depend only on that entry and on
//! arguments that no move changes. By induction the tuple is then the sum of its entries. `moves` is
//! run once on abstract [`Value`]s, for a turn of its loop over the entries, and whatever might let
//! one entry see another ends the attempt. The cost is about the size of the function.

mod expressions;
mod rows;
mod statements;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use grundy_core::Position;
use grundy_rules::Module;
use grundy_rules::snapshot::Object;
use grundy_rules::tree::{ExprKind, Function, Param, ParamKind, Span, Stmt, Var};
use itertools::Itertools;

use self::rows::{Filter, Layout, Placement, Row};
use self::statements::{Frame, Reader, Value};
use crate::tree::{Node, deep, nodes, object};

/// What the entry's game calls the user's `moves`.
const WHOLE: &str = "moves_of_whole";

/// How the positions of a rule file fall into entries.
#[derive(Clone, Debug)]
pub struct Entries {
    /// The parameters of `moves`, and which of them is the tuple.
    names: Vec<Arc<str>>,
    argument: usize,
    is_variadic: bool,
    /// The names that the rules give to an entry, or to its fields.
    fields: Vec<Arc<str>>,
    layout: Layout,
    /// The loop is over the values, so of equal entries only the first moves.
    by_value: bool,
    has_canonical: bool,
    /// The test by which any one entry ends the whole game, as the rules write it.
    ending: Option<String>,
}

impl Entries {
    /// `None` unless the rules show that the entries are independent.
    pub fn of(module: &Module) -> Option<Self> {
        let Object::Function { function, captured, .. } = object(module, module.global("moves")?)?
        else {
            return None;
        };
        let is_variadic = matches!(&function.params[..], [only] if only.kind == ParamKind::Rest);
        let is_plain =
            |param: &Param| matches!(param.kind, ParamKind::Ordinary | ParamKind::PositionalOnly);
        // The entry's game gives these names another meaning.
        let is_taken =
            |name: &str| ["moves", "canonical"].contains(&name) || name.starts_with(WHOLE);
        if !captured.is_empty()
            || !(is_variadic || function.params.iter().all(is_plain))
            || reads_global(&module.program().body, module, &is_taken)
        {
            return None;
        }
        (0..function.params.len()).find_map(|index| Self::in_argument(module, function, index))
    }

    fn in_argument(module: &Module, function: &Function, argument: usize) -> Option<Self> {
        let count = function.params.len();
        let value =
            |index| if index == argument { Value::Row(Row::WHOLE) } else { Value::Argument(index) };
        let mut reader = Reader::new(module, argument, count);
        let frame = &mut Frame::new(function, (0..count).map(value).collect(), Vec::new());
        let ending = reader.ending(function.body.first()?, frame);
        reader.block(&function.body[ending.iter().len()..], frame)?;
        let text =
            |span: Span| module.program().text[span.start as usize..span.end as usize].into();
        Some(Entries {
            names: function.params.iter().map(|param| param.name.clone()).collect(),
            argument,
            is_variadic: function.params[0].kind == ParamKind::Rest,
            layout: reader.layout?,
            by_value: reader.by_value?,
            fields: reader.fields,
            has_canonical: module.has_canonical(),
            ending: ending.map(text),
        })
    }

    /// The name of the tuple.
    pub fn name(&self) -> &str {
        &self.names[self.argument]
    }

    /// Whether one entry can end the whole game. A move that lets the other player make such an entry
    /// then loses, and is left out. So the sum gives only the outcome, and only of this position alone.
    pub fn has_ending(&self) -> bool {
        self.ending.is_some()
    }

    /// Python that turns the rule file into the game of one entry, if it is put at its end.
    pub fn entry_rules(&self) -> String {
        let mut others: Vec<&str> = self.names.iter().map(|name| &**name).collect();
        others.remove(self.argument);
        // Each name is made to differ from all before it.
        let mut taken: Vec<String> = others.iter().chain([&WHOLE]).map(|&s| s.into()).collect();
        let mut fresh = |name: &str| {
            let mut name = name.to_owned();
            while taken.contains(&name) {
                name.push('_');
            }
            taken.push_mut(name).clone()
        };
        let mut fields: Vec<String> = self.fields.iter().map(|name| fresh(name)).collect();
        if fields.is_empty() {
            fields.push(fresh("x"));
        }
        let (option, piece) = (fresh("option"), fresh("piece"));
        let parameters = fields.iter().map(String::as_str).chain(others.iter().copied()).join(", ");
        let mut arguments: Vec<String> = self.names.iter().map(|name| name.to_string()).collect();
        let entry = format!("({})", fields.join(", "));
        arguments[self.argument] = if self.is_variadic { entry } else { format!("({entry},)") };
        let others: String = others.iter().map(|name| format!("{name}, ")).collect();
        let (pieces, part) = match (self.names.len(), fields.len()) {
            (1, 1) => (option.clone(), piece.clone()),
            // The sum fails unless the piece is a tuple, where unpacking would take a string too.
            (1, _) => (option.clone(), format!("{piece} + ()")),
            (_, 1) => (format!("{option}[{}]", self.argument), format!("({piece}, {others})")),
            _ => (format!("{option}[{}]", self.argument), format!("{piece} + ({others})")),
        };
        let body = match self.layout.leaves_one {
            true => format!("{piece} = {pieces}[0]; yield {part}"),
            false => format!("yield [{part} for {piece} in {pieces}]"),
        };
        let forget = if self.has_canonical { "del canonical\n" } else { "" };
        let head = format!("\n\n{forget}{WHOLE} = moves\n");
        let (arguments, names) = (arguments.join(", "), self.names.join(", "));
        let turn = format!(" for {option} in {WHOLE}({arguments}):");
        let Some(ending) = &self.ending else {
            return format!("{head}def moves({parameters}):\n{turn} {body}\n");
        };
        let star = |is_spread: bool| if is_spread { "*" } else { "" };
        let (rest, whole) =
            (star(self.is_variadic), star(self.is_variadic || self.names.len() > 1));
        let spread = star(fields.len() + self.names.len() > 2);
        format!(
            "{head}import functools as {WHOLE}_tools\n\
             def {WHOLE}_end({rest}{names}): return ({ending})\n\
             @{WHOLE}_tools.cache\n\
             def {WHOLE}_may_end({parameters}):\n{turn}\n  if {WHOLE}_end({whole}{option}): return True\n \
              return {WHOLE}_end({arguments})\n\
             def moves({parameters}):\n assert not {WHOLE}_may_end({parameters})\n{turn}\n  \
               if not any({WHOLE}_may_end({spread}({part})) for {piece} in {pieces}): {body}\n"
        )
    }

    /// A position of the entry's game for each entry, unless `whole` is of a form that was not read.
    pub fn split(&self, whole: &Position) -> Option<Vec<Position>> {
        let (arguments, entries) = self.open(whole)?;
        let part = |entry: &Position| {
            let is_sortable =
                !matches!(self.layout.placement(), Placement::Sorted { .. }) || !holds_set(entry);
            if !is_sortable || self.layout.filter.is_some_and(|filter| !filter.keeps(entry)) {
                return None;
            }
            let mut part = match (entry, self.fields.len()) {
                (_, 0 | 1) => vec![entry.clone()],
                (Position::Tuple(fields), count) if fields.len() == count => fields.to_vec(),
                _ => return None,
            };
            let others = arguments.iter().enumerate().filter(|(index, _)| *index != self.argument);
            part.extend(others.map(|(_, other)| other.clone()));
            if part.len() == 1 { part.pop() } else { Some(Position::tuple(part)) }
        };
        entries.iter().map(part).collect()
    }

    /// `whole`, once the entry at `place` has moved to `parts`. Those are as [`Entries::split`] gives.
    pub fn join(&self, whole: &Position, mut place: usize, parts: &[Position]) -> Option<Position> {
        let (arguments, entries) = self.open(whole)?;
        if self.by_value {
            place = entries.iter().position(|entry| Some(entry) == entries.get(place))?;
        }
        let piece = |part: &Position| match (part, self.fields.len()) {
            (_, 0 | 1) if arguments.len() == 1 => Some(part.clone()),
            (Position::Tuple(part), 0 | 1) => part.first().cloned(),
            (Position::Tuple(part), count) => Some(Position::tuple(part.get(..count)?.to_vec())),
            _ => None,
        };
        let pieces = parts.iter().map(piece).collect::<Option<Vec<_>>>()?;
        let row = Position::tuple(self.layout.placement().apply(entries, place, &pieces));
        if arguments.len() == 1 {
            return Some(row);
        }
        let mut arguments = arguments.to_vec();
        arguments[self.argument] = row;
        Some(Position::tuple(arguments))
    }

    /// The arguments of `moves`, and the entries.
    fn open<'a>(&self, whole: &'a Position) -> Option<(&'a [Position], &'a [Position])> {
        let arguments = match whole {
            _ if self.names.len() == 1 => std::slice::from_ref(whole),
            Position::Tuple(arguments) if arguments.len() == self.names.len() => arguments,
            _ => return None,
        };
        let Position::Tuple(entries) = &arguments[self.argument] else { return None };
        Some((arguments, entries))
    }
}

impl Filter {
    fn keeps(self, entry: &Position) -> bool {
        match (self, entry) {
            (Filter::Positive, _) => entry.to_big().is_some_and(|value| value > 0.into()),
            (Filter::NotZero, _) => *entry != Position::Int(0),
            (_, Position::None | Position::Int(0)) => false,
            (_, Position::Str(text)) => !text.is_empty(),
            (_, Position::Tuple(items) | Position::Set(items)) => !items.is_empty(),
            _ => true,
        }
    }
}

/// Python orders sets by inclusion, and so not as positions are ordered.
fn holds_set(position: &Position) -> bool {
    match position {
        Position::Tuple(items) => items.iter().any(holds_set),
        _ => matches!(position, Position::Set(_)),
    }
}

fn reads_global(block: &[Stmt], module: &Module, is_meant: &impl Fn(&str) -> bool) -> bool {
    nodes(block).any(|node| match (node, node.function()) {
        (_, Some(function)) => deep(|| reads_global(&function.body, module, is_meant)),
        (Node::Expr(expr), _) => matches!(
            expr.kind,
            ExprKind::Var(Var::Global(index)) if is_meant(&module.program().globals[index as usize])
        ),
        _ => false,
    })
}
