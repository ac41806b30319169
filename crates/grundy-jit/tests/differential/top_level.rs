//! A compiled top level must leave the same globals as the interpreter, shared in the same way.

use std::collections::{BTreeMap, HashMap};

use grundy_core::Budget;
use grundy_jit::run_top_level;
use grundy_rules::snapshot::{Datum, Object, Packed, Snapshot};
use grundy_rules::tree::Program;
use grundy_rules::{Module, lower};

use crate::Verdict;
use crate::case::Case;
use crate::tally::{FastPath, Tally};

pub(crate) fn check(case: &Case, budget: &Budget, tally: &mut Tally) -> Verdict {
    let program = lower(&case.name, &case.text, &[]).map_err(|error| format!("{error:?}"))?;
    let compiled = run_top_level(&program, budget);
    let is_whole = compiled.as_ref().is_some_and(|(_, count)| *count == program.body.len());
    if case.error.is_none() && program.body.len() > 3 {
        tally.count(FastPath::TopLevel, is_whole);
    }
    let Some((snapshot, count)) = compiled else { return Ok(()) };
    let text = match program.body.get(count) {
        Some(next) => format!("{}\ndef moves(n): pass\n", before(&case.text, next.span.start)),
        None => case.text.clone(),
    };
    let fail = |why| format!("compiler, TopLevel of {count} statements: {why}");
    let module = Module::load(&case.name, &text, &[], budget, None)
        .map_err(|error| fail(format!("an answer, but the interpreter gives {error:?}")))?;
    let (found, due) = (globals(&program, &snapshot), globals(module.program(), module.snapshot()));
    match found.keys().chain(due.keys()).find(|&name| found.get(name) != due.get(name)) {
        Some(name) => Err(fail(format!(
            "{name} is {:?}, but in the interpreter {:?}",
            found.get(name),
            due.get(name)
        ))),
        None => Ok(()),
    }
}

/// The text before the statement at `offset` and its decorators.
fn before(text: &str, offset: u32) -> String {
    let line_start = text[..offset as usize].rfind('\n').unwrap_or(0);
    let mut lines: Vec<_> = text[..line_start].lines().collect();
    while lines.pop_if(|line| line.starts_with('@')).is_some() {}
    lines.join("\n")
}

fn globals<'a>(program: &'a Program, snapshot: &Snapshot) -> BTreeMap<&'a str, String> {
    let bound: BTreeMap<_, _> = (program.globals.iter().zip(&snapshot.globals))
        .filter_map(|(name, datum)| Some((&**name, datum.as_ref()?)))
        .filter(|&(name, _)| name != "moves")
        .collect();
    let mut printer = Printer { snapshot, numbers: HashMap::new() };
    bound.into_iter().map(|(name, datum)| (name, printer.datum(datum))).collect()
}

/// Writes equal values alike, however they are stored.
struct Printer<'a> {
    snapshot: &'a Snapshot,
    /// Objects that can change, in the order in which they are met.
    numbers: HashMap<usize, usize>,
}

impl Printer<'_> {
    fn datum(&mut self, datum: &Datum) -> String {
        let &Datum::Object(index) = datum else { return format!("{datum:?}") };
        let object = &self.snapshot.objects[index];
        let text = match object {
            Object::Tuple(items) => return format!("({})", self.items(items).join(", ")),
            Object::FrozenSet(items) => return format!("frozenset({})", self.members(items)),
            Object::Function { defaults, .. } => return format!("def{:?}", self.items(defaults)),
            Object::Cached { function, .. } => return format!("cached {}", self.datum(function)),
            Object::List(items) => self.items(items).join(", "),
            Object::Packed(items) => self.items(&unpacked(items)).join(", "),
            Object::Set(items) => format!("set {}", self.members(items)),
            Object::Dict(entries) => format!("dict {}", self.entries(entries)),
            Object::Counter(entries) => format!("Counter {}", self.entries(entries)),
            Object::DefaultDict { factory, entries } => {
                format!("defaultdict {} {}", self.datum(factory), self.entries(entries))
            }
            Object::Deque { items, limit } => {
                format!("deque {limit:?} {}", self.items(items).join(", "))
            }
            other => format!("{other:?}"),
        };
        let next = self.numbers.len();
        format!("#{}[{text}]", self.numbers.entry(index).or_insert(next))
    }

    fn items(&mut self, items: &[Datum]) -> Vec<String> {
        items.iter().map(|item| self.datum(item)).collect()
    }

    fn members(&mut self, items: &[Datum]) -> String {
        let mut members = self.items(items);
        members.sort();
        members.join(", ")
    }

    fn entries(&mut self, entries: &[(Datum, Datum)]) -> String {
        let entry = |(key, value): &(_, _)| format!("{}: {}", self.datum(key), self.datum(value));
        entries.iter().map(entry).collect::<Vec<_>>().join(", ")
    }
}

fn unpacked(packed: &Packed) -> Vec<Datum> {
    fn ints(items: &[impl Copy + Into<i64>]) -> Vec<Datum> {
        items.iter().map(|&item| Datum::Int(item.into())).collect()
    }
    match packed {
        Packed::Bool(items) => items.iter().map(|&item| Datum::Bool(item != 0)).collect(),
        Packed::U8(items) => ints(items),
        Packed::U16(items) => ints(items),
        Packed::I32(items) => ints(items),
        Packed::I64(items) => ints(items),
    }
}
