//! `--set NAME=@FILE`: the file's value, in the containers that the constant has now.

use std::path::Path;

use grundy_core::Budget;
use grundy_rules::Module;
use grundy_rules::snapshot::{Datum, Object, Snapshot};

use crate::input::shaped::{self, Shape};
use crate::{Error, Position, PositionKind, Result};

/// What the rule file's parser takes for each byte of a literal.
const LITERAL_BYTES: usize = 128;
/// How deep a present value is looked into. A list may hold itself.
const MAX_DEPTH: usize = 8;

/// What a constant's present value is like.
pub(super) enum Sample {
    Unknown,
    Int,
    Text {
        has_spaces: bool,
    },
    /// Its brackets, its items, and their length if they all have one.
    Items(Container, Box<Sample>, Option<usize>),
    Dict(Box<Sample>),
}

#[derive(Clone, Copy)]
pub(super) enum Container {
    Tuple,
    List,
    Set,
    FrozenSet,
}

fn items<'a>(datum: &Datum, snapshot: &'a Snapshot) -> Option<(Container, &'a [Datum])> {
    let Datum::Object(index) = datum else { return None };
    Some(match &snapshot.objects[*index] {
        Object::Tuple(items) => (Container::Tuple, items),
        Object::List(items) => (Container::List, items),
        Object::Set(items) => (Container::Set, items),
        Object::FrozenSet(items) => (Container::FrozenSet, items),
        _ => return None,
    })
}

impl Sample {
    pub(super) fn of_constant(module: &Module, name: &str) -> Self {
        Sample::of(&Vec::from_iter(module.global(name)), module.snapshot(), MAX_DEPTH)
    }

    /// What these values have in common.
    fn of(data: &[&Datum], snapshot: &Snapshot, depth: usize) -> Self {
        let of_ints = |container| Sample::Items(container, Sample::Int.into(), None);
        match data.first().filter(|_| depth > 0) {
            Some(Datum::Int(_) | Datum::Big(_) | Datum::Bool(_)) => Sample::Int,
            Some(Datum::Range { .. }) => of_ints(Container::Tuple),
            Some(Datum::Str(_)) => {
                let has_spaces =
                    data.iter().any(|text| matches!(text, Datum::Str(text) if text.contains(' ')));
                Sample::Text { has_spaces }
            }
            Some(first) if let Some((container, _)) = items(first, snapshot) => {
                let all = data.iter().filter_map(|datum| items(datum, snapshot));
                let inner: Vec<&Datum> = all.flat_map(|(_, items)| items).take(1 << 12).collect();
                let mut lengths =
                    inner.iter().map(|item| items(item, snapshot).map(|(_, items)| items.len()));
                let length = lengths
                    .next()
                    .flatten()
                    .filter(|&first| lengths.all(|other| other == Some(first)));
                Sample::Items(container, Sample::of(&inner, snapshot, depth - 1).into(), length)
            }
            Some(Datum::Object(index)) => match &snapshot.objects[*index] {
                Object::Packed(_) => of_ints(Container::List),
                Object::Dict(entries) => {
                    let values: Vec<&Datum> = entries.iter().map(|(_, value)| value).collect();
                    Sample::Dict(Sample::of(&values, snapshot, depth - 1).into())
                }
                _ => Sample::Unknown,
            },
            _ => Sample::Unknown,
        }
    }

    pub(super) fn shape(&self) -> Shape {
        match self {
            Sample::Unknown => Shape::Unknown,
            Sample::Int => Shape::Int,
            Sample::Text { .. } => Shape::Text,
            Sample::Dict(_) => Shape::Entries,
            Sample::Items(_, item, length) => match **item {
                Sample::Int => Shape::Ints,
                Sample::Text { has_spaces } => Shape::Texts(Some(has_spaces)),
                Sample::Items(_, ref cell, _) => {
                    Shape::Rows { length: *length, of_ints: matches!(**cell, Sample::Int) }
                }
                _ => Shape::Unknown,
            },
        }
    }

    /// The Python literal of what a file holds.
    pub(super) fn read(&self, path: &Path, budget: &Budget) -> Result<String> {
        let value = shaped::read(path, self.shape(), budget)?;
        let literal = match self {
            Sample::Dict(sample) => {
                sample.dict(&value).map_err(|error| error.note(format!("in {}", path.display())))?
            }
            _ => self.literal(&value),
        };
        if literal.len() > grundy_rules::MAX_FILE_BYTES {
            let limit = grundy_rules::MAX_FILE_BYTES >> 20;
            return Err(Error::input(format!(
                "{} is too large: a constant may take {limit} MiB",
                path.display()
            )));
        }
        budget.afford(literal.len().saturating_mul(LITERAL_BYTES)).map_err(Error::from_rules)?;
        Ok(literal)
    }

    fn literal(&self, value: &Position) -> String {
        let (Sample::Items(container, item, _), PositionKind::Tuple | PositionKind::Set) =
            (self, value.kind())
        else {
            return value.to_string();
        };
        let items: String = value.items().map(|value| item.literal(&value) + ",").collect();
        match container {
            Container::Tuple => format!("({items})"),
            Container::List => format!("[{items}]"),
            Container::Set => format!("set([{items}])"),
            Container::FrozenSet => format!("frozenset([{items}])"),
        }
    }

    /// A dict of values like this one, from rows that begin with their keys. Rows that share a key
    /// are joined, so a list of edges gives each vertex's neighbours.
    fn dict(&self, rows: &Position) -> Result<String> {
        let mut entries: Vec<(String, Vec<Position>)> = Vec::new();
        let mut places = std::collections::HashMap::new();
        for row in rows.items() {
            let mut cells = row.items();
            let key = cells.next().map(|key| key.to_string()).unwrap_or_default();
            let place = *places.entry(key.clone()).or_insert_with(|| {
                entries.push((key, Vec::new()));
                entries.len() - 1
            });
            entries[place].1.extend(cells);
        }
        let is_flat =
            !matches!(self, Sample::Items(_, item, _) if matches!(**item, Sample::Items(..)));
        let entry = |(key, values): (String, Vec<Position>)| {
            match (self, &values[..]) {
            (Sample::Items(..), _) if is_flat => Ok(format!("{key}: {},", self.literal(&Position::tuple(values)))),
            (Sample::Int | Sample::Text { .. }, [only]) => Ok(format!("{key}: {only},")),
            _ => Err(Error::input(format!("the values of the key {key} are not like those that the dict has now"))
                .help("give it a value such as `{1: [2, 3]}` in the rule file, and write `1: 2 3` on each line")),
        }
        };
        Ok(format!("{{{}}}", entries.into_iter().map(entry).collect::<Result<String>>()?))
    }
}
