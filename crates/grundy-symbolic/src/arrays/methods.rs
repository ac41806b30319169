//! The methods that the rest are spelt with.

use grundy_model::arrays::{Lambda, Term};
use grundy_model::expr::{Gather, Unary};

use super::calls::Args;
use super::runner::{Run, Runner};
use super::value::{Node, Order, Repeats, Seq, Type, Value};

/// The methods of a set that a frozenset lacks.
const CHANGES: [&str; 5] = ["add", "discard", "remove", "update", "difference_update"];

impl Runner<'_> {
    pub(super) fn method(&mut self, receiver: &Value, name: &str, mut args: Args) -> Run<Value> {
        let content = self.content(receiver)?;
        let shown = format!(".{name}");
        if let (Value::Int(int), [], None, []) =
            (&content, &args.values[..], &args.rest, &args.keywords[..])
        {
            let size = self.greatest(int, &-int);
            match name {
                "bit_length" => return Ok(size.unary(Unary::BitLength).into()),
                "bit_count" => return Ok(size.unary(Unary::Popcount).into()),
                _ => {}
            }
        }
        self.cases(&content, &mut |this, content| {
            let seq = content.as_seq().ok_or_else(|| this.obstacle(format!("`{shown}`")))?;
            if args.rest.is_none()
                && args.keywords.is_empty()
                && let Some(value) = this.basic_method(receiver, &seq, name, &args.values)?
            {
                return Ok(value);
            }
            let owner = match seq.kind {
                Type::Text => "str",
                Type::List => "list",
                Type::Dict => "dict",
                Type::Set => "set",
                Type::FrozenSet if !CHANGES.contains(&name) => "set",
                _ => "other",
            };
            args.values.insert(0, receiver.clone());
            let result = this.derived(&format!("{owner}.{name}"), &shown, args.clone());
            args.values.remove(0);
            result
        })
    }

    fn basic_method(
        &mut self,
        receiver: &Value,
        seq: &Seq,
        name: &str,
        args: &[Value],
    ) -> Run<Option<Value>> {
        let is_row = matches!(seq.kind, Type::Tuple | Type::List | Type::Range);
        let cell = if let Value::Object(cell) = receiver { Ok(*cell) } else { self.unchangeable() };
        Ok(Some(match (seq.kind, name, args) {
            (Type::List, "append", [value]) => self.append(cell?, value).map(|()| Value::None)?,
            (Type::List, "extend", [values]) => self.extend(cell?, values).map(|()| Value::None)?,
            (Type::List, "remove", [value]) => {
                let value = self.content(value)?;
                self.change(cell?, &mut |this, seq| {
                    let seq = this.counted(seq)?;
                    this.place_of(&seq, &value).and_then(|place| this.without(&seq, &place))
                })?;
                Value::None
            }
            (_, "index", [value]) if is_row => {
                let value = self.content(value)?;
                self.place_of(&self.plain(seq)?, &value)?.into()
            }
            (kind, "count", [value])
                if is_row || kind == Type::Text && matches!(value, Value::Letter(_)) =>
            {
                let value = self.content(value)?;
                self.total(&self.counted(seq)?.nodes, Gather::Sum, &|it| self.equal(it, &value))?
                    .into()
            }
            (Type::Text, "find" | "rfind", [word]) => {
                let (is_found, index) = self.occurrence(seq, word, name == "rfind")?;
                is_found.choose(index, -1).into()
            }
            (Type::Text, "join", [words]) if seq.nodes.is_empty() => {
                let words = self.items(words)?;
                self.concatenated(&words)?.into()
            }
            (Type::Dict, "keys" | "values" | "items", []) => {
                // A view would show a change to the dict.
                self.member(receiver)?;
                self.view(seq, name)?.into()
            }
            (Type::Dict, "get", [key, default @ ..]) if default.len() <= 1 => {
                let found = self.content(key).and_then(|key| self.look_up(seq, &key))?;
                self.or_default(found, Some(default.first().unwrap_or(&Value::None)))?
            }
            _ => return Ok(None),
        }))
    }

    /// The first place that has the value. It is a fault if none has.
    fn place_of(&mut self, seq: &Seq, value: &Value) -> Run<Term> {
        let (name, place) = Term::fresh();
        let spot = self.spot(&seq.nodes, &place)?;
        let test = spot.test.and(self.equal(&spot.member, value)?);
        let first = Term::best(0, &spot.span, Lambda::bind(name, &test), Lambda::new(Term::clone));
        self.raise_if(&first.at_least(spot.span)).map(|()| first)
    }

    fn concatenated(&self, words: &Seq) -> Run<Seq> {
        let letters = |word: &Value| match word.as_seq() {
            Some(word) if word.kind == Type::Text && word.is_as_nodes() => Ok(word.nodes.clone()),
            _ => self.refuse("a `join` of what is not strings"),
        };
        let nodes = self.flat_map(&words.nodes, &letters)?;
        let are_letters = Node::leaves(&words.nodes)
            .is_some_and(|all| all.iter().all(|it| it.scalar().is_some()));
        match are_letters || (words.order, words.repeats) == (Order::AsNodes, Repeats::AsNodes) {
            true => Ok(Seq { nodes, ..words.cast(Type::Text) }),
            false => self.refuse("a `join` in no known order"),
        }
    }
}
