//! The builtins and methods that change nothing.

use grundy_core::Position;
use grundy_model::expr::Binary;
use grundy_rules::tree::{BinaryOp, CompareOp};
use itertools::Itertools;

use super::diagram::{FALSE, Id, TRUE};
use super::operators::ends;
use super::runner::Runner;
use super::value::{Kind, LONGEST, Object, Row, Value};

fn scalar(value: Value) -> Option<Id> {
    if let Value::Scalar(id) = value { Some(id) } else { None }
}

/// Whether Python orders the two, and just as positions are ordered.
fn are_comparable(a: &Position, b: &Position) -> bool {
    match (a, b) {
        (Position::Tuple(a), Position::Tuple(b)) => {
            a.iter().zip(&**b).all(|(a, b)| are_comparable(a, b))
        }
        _ => matches!(
            (a, b),
            (Position::Int(_), Position::Int(_)) | (Position::Str(_), Position::Str(_))
        ),
    }
}

impl Runner<'_> {
    /// What the builtin of this name makes of these items.
    pub(super) fn collect(&mut self, name: &str, items: Row) -> Option<Value> {
        let row = |kind, items| Object::Row(Row { kind, ..items });
        let object = match name {
            "tuple" => row(Kind::Tuple, items),
            "list" => row(Kind::List, items),
            "set" | "frozenset" => match self.members_of(&items) {
                Some(members) => Object::Set { members, is_frozen: name == "frozenset" },
                None => row(Kind::Bag, Some(items).filter(|_| name == "set")?),
            },
            "sorted" => {
                let keyed = items.entries().map(|entry| Some((self.position(entry.1)?, entry)));
                let mut keyed: Vec<_> = keyed.collect::<Option<_>>()?;
                keyed.sort_by(|a, b| a.0.cmp(&b.0));
                keyed.windows(2).all(|pair| are_comparable(&pair[0].0, &pair[1].0)).then_some(())?;
                let mut sorted = Row::new(Kind::List, Vec::new());
                keyed.into_iter().for_each(|(_, (guard, item))| sorted.push(guard.to_vec(), item));
                Object::Row(sorted)
            }
            "any" => return self.any(&items, Self::truth).map(Value::Scalar),
            "all" => {
                let fails = self.any(&items, |runner, it| {
                    runner.truth(it).and_then(|it| runner.diagrams.not(it))
                })?;
                return self.diagrams.not(fails).map(Value::Scalar);
            }
            "sum" => return self.total(&items, |_, item| scalar(item)),
            "min" | "max" => {
                let op = if name == "min" { Binary::Min } else { Binary::Max };
                let (&first, rest) = items.dense()?.split_first()?;
                let fold = |all, &item| self.diagrams.binary(op, all, scalar(item)?);
                return rest.iter().try_fold(scalar(first)?, fold).map(Value::Scalar);
            }
            _ => return None,
        };
        self.make(object)
    }

    fn total(
        &mut self,
        items: &Row,
        mut term: impl FnMut(&mut Self, Value) -> Option<Id>,
    ) -> Option<Value> {
        let mut sum = FALSE;
        for (guard, item) in items.entries() {
            let (is_there, term) = (self.diagrams.all(guard)?, term(self, item)?);
            let term = self.diagrams.choose(is_there, term, FALSE)?;
            sum = self.diagrams.binary(Binary::Add, sum, term)?;
        }
        Some(Value::Scalar(sum))
    }

    /// An iterator that gives these as tuples.
    fn tuples(&mut self, all: impl Iterator<Item = Vec<Value>>) -> Option<Value> {
        let tuples = all.take(LONGEST + 1).map(|items| self.row(Kind::Tuple, items));
        let tuples = tuples.collect::<Option<_>>()?;
        self.row(Kind::Lazy, tuples)
    }

    fn lists(&mut self, args: &[Value]) -> Option<Vec<Vec<Value>>> {
        args.iter().map(|&arg| Some(self.items(arg)?.dense()?.to_vec())).collect()
    }

    pub(super) fn builtin(&mut self, name: &str, args: &[Value]) -> Option<Value> {
        match (name, args) {
            ("range", _) => {
                match args.iter().map(|&arg| self.as_int(arg)).collect::<Option<Vec<_>>>()?[..] {
                    [stop] => self.range(0, stop, 1),
                    [start, stop] => self.range(start, stop, 1),
                    [start, stop, step] => self.range(start, stop, step),
                    _ => None,
                }
            }
            ("len", &[whole]) if let Some((_, items)) = self.object(whole)?.sequence() => {
                Some(self.int(items.len() as i64))
            }
            ("len", &[whole]) => {
                let items = self.items(self.kept(whole)?)?;
                self.total(&items, |_, _| Some(TRUE))
            }
            ("bool", &[value]) => self.truth(value).map(Value::Scalar),
            ("abs", &[Value::Scalar(value)]) => {
                let opposite = self.diagrams.binary(Binary::Sub, FALSE, value)?;
                self.diagrams.binary(Binary::Max, value, opposite).map(Value::Scalar)
            }
            ("divmod", &[a, b]) => {
                let both =
                    vec![self.binary(BinaryOp::FloorDiv, a, b)?, self.binary(BinaryOp::Mod, a, b)?];
                self.row(Kind::Tuple, both)
            }
            ("enumerate", [_]) => {
                let items = self.lists(args)?.pop()?;
                let pairs =
                    (0..).zip(items).map(|(at, item)| vec![self.int(at), item]).collect_vec();
                self.tuples(pairs.into_iter())
            }
            ("zip", _) => {
                let lists = self.lists(args)?;
                let places = 0..lists.iter().map(Vec::len).min()?;
                self.tuples(places.map(|at| lists.iter().map(|list| list[at]).collect()))
            }
            ("itertools.product", [_, ..]) => {
                let lists = self.lists(args)?;
                self.tuples(lists.into_iter().multi_cartesian_product())
            }
            ("reversed", &[whole]) => {
                self.object(whole)?.sequence()?;
                let items = self.items(whole)?.items.into_iter().rev().collect();
                self.row(Kind::Lazy, items)
            }
            ("map", &[function, whole]) => {
                let mut items = self.items(whole)?;
                for item in &mut items.items {
                    *item = self.call(function, vec![*item]).and_then(|value| self.kept(value))?;
                }
                self.make(Object::Row(items))
            }
            ("min" | "max", [_, _, ..]) | ("tuple" | "list" | "set" | "frozenset", []) => {
                self.collect(name, Row::new(Kind::Lazy, args.to_vec()))
            }
            (_, &[whole]) => self.items(whole).and_then(|items| self.collect(name, items)),
            _ => None,
        }
    }

    pub(super) fn method(&mut self, whole: Value, name: &str, args: &[Value]) -> Option<Value> {
        let object = self.object(whole)?;
        match (&*object, name, args) {
            (Object::Named(module), ..) => self.builtin(&format!("{module}.{name}"), args),
            (Object::Set { .. } | Object::Row(Row { kind: Kind::List, .. }), "copy", []) => {
                self.make((*object).clone())
            }
            (Object::Set { .. }, _, &[other]) => {
                let other = self.builtin("frozenset", &[other])?;
                match name {
                    "union" => self.binary(BinaryOp::Or, whole, other),
                    "intersection" => self.binary(BinaryOp::And, whole, other),
                    "difference" => self.binary(BinaryOp::Sub, whole, other),
                    "issubset" => self.compare(CompareOp::Le, whole, other).map(Value::Scalar),
                    "issuperset" => self.compare(CompareOp::Ge, whole, other).map(Value::Scalar),
                    "isdisjoint" => {
                        let meet = self
                            .binary(BinaryOp::And, whole, other)
                            .and_then(|it| self.truth(it))?;
                        self.diagrams.not(meet).map(Value::Scalar)
                    }
                    _ => None,
                }
            }
            (Object::Row(row @ Row { kind: Kind::Tuple | Kind::List, .. }), "count", &[sought]) => {
                self.total(row, |runner, item| runner.equal(item, sought))
            }
            _ if let Some((Kind::Text, letters)) = object.sequence() => {
                self.text_method(letters, name, args)
            }
            _ => None,
        }
    }

    fn letters_of(&mut self, text: Value) -> Option<Vec<Value>> {
        let object = self.object(text)?;
        object
            .sequence()
            .filter(|(kind, _)| *kind == Kind::Text)
            .map(|(_, letters)| letters.to_vec())
    }

    fn text_method(&mut self, letters: &[Value], name: &str, args: &[Value]) -> Option<Value> {
        match (name, args) {
            ("join", &[parts]) => {
                let mut joined = Vec::new();
                for (at, &part) in self.items(parts)?.dense()?.iter().enumerate() {
                    let part = self.object(part)?;
                    let (Kind::Text, part) = part.sequence()? else { return None };
                    joined.extend(letters.iter().filter(|_| at > 0).chain(part));
                    (joined.len() <= LONGEST).then_some(())?;
                }
                self.diagrams.spend(10 * joined.len())?;
                self.row(Kind::Text, joined)
            }
            ("count", &[word]) => {
                let [letter] = self.letters_of(word)?[..] else { return None };
                self.total(&Row::new(Kind::Lazy, letters.to_vec()), |runner, it| {
                    runner.equal(it, letter)
                })
            }
            ("startswith" | "endswith", [word, bounds @ ..]) if bounds.len() <= 2 => {
                let bounds: Vec<_> =
                    bounds.iter().map(|&it| self.as_int(it)).collect::<Option<_>>()?;
                let (start, stop) =
                    ends([bounds.first().copied(), bounds.get(1).copied(), None], letters.len());
                let part = &letters[start as usize..stop.max(start) as usize];
                // An empty word has a rule of its own.
                let word = self.letters_of(*word).filter(|word| !word.is_empty())?;
                let spare = part.len().saturating_sub(word.len());
                let part =
                    if name == "endswith" { &part[spare..] } else { &part[..part.len() - spare] };
                self.are_equal(part, &word).map(Value::Scalar)
            }
            _ => None,
        }
    }
}
