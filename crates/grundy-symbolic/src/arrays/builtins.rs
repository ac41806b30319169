//! The builtins and methods that the rest are spelt with.

use grundy_model::arrays::{Lambda, Term};
use grundy_model::expr::{Binary, Gather, Unary};
use grundy_rules::tree::BinaryOp;

use super::calls::Args;
use super::folds::Pick;
use super::runner::{Run, Runner};
use super::value::{Node, Order, Seq, Type, Value};

const DIGIT_ZERO: i64 = '0' as i64;

impl Runner<'_> {
    /// `None` if it is none of these.
    pub(super) fn builtin(&mut self, name: &str, mut args: Args) -> Run<Option<Value>> {
        let option = match name {
            "min" | "max" => return self.extreme(name == "max", args).map(Some),
            "itertools.product" => return self.lazy(|this| this.product(args)).map(Some),
            "sorted" => args.take("reverse"),
            "enumerate" | "sum" => args.take("start"),
            _ => None,
        };
        if args.rest.is_some() || !args.keywords.is_empty() {
            return Ok(None);
        }
        let values: Vec<Value> = args.values.into_iter().chain(option).collect();
        let kind = match name {
            "tuple" => Type::Tuple,
            "list" => Type::List,
            "set" => Type::Set,
            "frozenset" => Type::FrozenSet,
            "dict" => Type::Dict,
            _ => Type::Iterator,
        };
        Ok(Some(match (name, &values[..]) {
            (_, []) if kind != Type::Iterator => self.made(Seq::new(kind, Vec::new())),
            (_, [values]) if kind != Type::Iterator => self.collect(kind, values)?,
            ("sorted", [values]) => {
                self.items(values).and_then(|it| self.sorted(&it)).map(|it| self.made(it))?
            }
            ("sorted", [values, reverse]) => {
                let (sorted, reverse) =
                    (self.items(values).and_then(|it| self.sorted(&it))?, self.int(reverse)?);
                let reversed = self.reversed(&sorted)?;
                self.branch(&reverse, &mut |this, holds| {
                    Ok(this.made(if holds { &reversed } else { &sorted }.clone()))
                })?
            }
            ("iter", [values]) => self.lazy(|this| Ok((*this.items(values)?).clone()))?,
            ("reversed", [values]) => self.lazy(|this| {
                let is_row = |seq: &Seq| !seq.kind.is_set() && seq.kind != Type::Iterator;
                match this.items(values)? {
                    seq if is_row(&seq) => this.reversed(&seq),
                    _ => this.refuse("`reversed` of what is no sequence"),
                }
            })?,
            ("enumerate", [values, start @ ..]) if start.len() <= 1 => {
                let start = start.first().map_or(Ok(0.into()), |start| self.int(start))?;
                self.lazy(|this| this.items(values).and_then(|seq| this.enumerate(&seq, &start)))?
            }
            ("zip", all) => self.lazy(|this| {
                let seqs = all.iter().map(|values| this.items(values)).collect::<Run<Vec<_>>>()?;
                this.zip(&seqs)
            })?,
            ("itertools.chain", all) => self.lazy(|this| {
                let none = Seq::new(Type::Iterator, Vec::new());
                all.iter().try_fold(none, |seq, values| Ok(seq.joined(&*this.items(values)?)))
            })?,
            ("itertools.combinations", [values, count]) => {
                self.lazy(|this| this.combinations(values, &this.int(count)?, 1))?
            }
            ("itertools.combinations_with_replacement", [values, count]) => {
                self.lazy(|this| this.combinations(values, &this.int(count)?, 0))?
            }
            ("len", [values]) => {
                let content = self.content(values)?;
                self.cases(&content, &mut |this, content| match content {
                    Value::Lazy(..) => this.refuse("`len` of an iterator"),
                    _ => this.items(content).and_then(|seq| this.length(&seq)).map(Value::Int),
                })?
            }
            ("sum", [values, start @ ..]) if start.len() <= 1 => {
                let start = start.first().map_or(Ok(0.into()), |start| self.int(start))?;
                let seq = self.items(values).and_then(|seq| self.counted(&seq))?;
                (self.total(&seq.nodes, Gather::Sum, &|member| self.int(member))? + start).into()
            }
            ("any", [values]) => self
                .items(values)
                .and_then(|seq| self.some(&seq.nodes, &|it| self.is_true(it)))?
                .into(),
            ("all", [values]) => {
                let seq = self.items(values)?;
                (!self.some(&seq.nodes, &|member| Ok(!self.is_true(member)?))?).into()
            }
            ("next", [values @ Value::Object(_), default @ ..]) if default.len() <= 1 => {
                if !matches!(self.content(values)?, Value::Lazy(..)) {
                    return self.refuse("`next` of what is no iterator");
                }
                let seq = self.items(values).and_then(|seq| self.ordered(&seq))?;
                let found = self.search(&seq.nodes, &|_| Ok(true.into()), Pick::First)?;
                self.or_default(found, default.first())?
            }
            ("bool", [value]) => self.truth(value)?.into(),
            ("print", _) if values.iter().all(|it| matches!(it, Value::Int(_))) => Value::None,
            ("str" | "format", [text]) if text.as_seq().is_some_and(|it| it.kind == Type::Text) => {
                text.clone()
            }
            ("ord", [Value::Letter(code)]) => code.clone().into(),
            // The letters and the ints that these leave out are faults.
            ("int", [Value::Letter(code)]) => self.within(code - DIGIT_ZERO, 10)?.into(),
            ("chr", [Value::Int(code)]) => Value::Letter(self.within(code.clone(), 0xd800)?),
            ("str", [Value::Int(int)]) if !int.is_truth() => {
                Value::Letter(self.within(int.clone(), 10)? + DIGIT_ZERO)
            }
            _ => {
                match values.iter().map(|value| self.int(value).ok()).collect::<Option<Vec<_>>>() {
                    Some(ints) => return self.on_ints(name, &ints),
                    None => return Ok(None),
                }
            }
        }))
    }

    fn within(&mut self, int: Term, high: i64) -> Run<Term> {
        self.raise_if(&!int.is_within(0, high)).map(|()| int)
    }

    fn on_ints(&mut self, name: &str, ints: &[Term]) -> Run<Option<Value>> {
        Ok(Some(match (name, ints) {
            ("int", [int]) => int.clone().into(),
            ("abs", [int]) => self.greatest(int, &-int).into(),
            ("range", [stop]) => self.range(&0.into(), stop, 1)?.into(),
            ("range", [start, stop, step @ ..]) if step.len() <= 1 => {
                self.range(start, stop, self.step(step.first())?)?.into()
            }
            ("divmod", [a, b]) => {
                let quotient = self.arithmetic(BinaryOp::FloorDiv, a, b)?;
                Value::tuple([quotient.into(), self.arithmetic(BinaryOp::Mod, a, b)?.into()])
            }
            ("pow", [a, b]) => self.arithmetic(BinaryOp::Pow, a, b)?.into(),
            ("math.gcd", [a, b]) => a.binary(Binary::Gcd, b).into(),
            ("math.isqrt", [int]) => {
                self.raise_if(&int.less(0)).map(|()| int.unary(Unary::Isqrt))?.into()
            }
            _ => return Ok(None),
        }))
    }

    fn collect(&mut self, kind: Type, values: &Value) -> Run<Value> {
        let content = self.content(values)?;
        let values = if matches!(content, Value::Either(..)) { &content } else { values };
        self.cases(values, &mut |this, values| {
            let seq = match content.as_seq() {
                Some(dict) if (kind, dict.kind) == (Type::Dict, Type::Dict) => (*dict).clone(),
                _ if kind == Type::Dict => this.items(values).and_then(|it| this.dict_of(&it))?,
                _ if kind.is_set() => this.items(values).and_then(|it| this.set_of(kind, &it))?,
                _ => this.items(values)?.cast(kind),
            };
            Ok(this.made(seq))
        })
    }

    fn or_default(
        &mut self,
        (is_found, value): (Term, Value),
        default: Option<&Value>,
    ) -> Run<Value> {
        match default {
            Some(default) => Ok(Value::merged(&self.tidy(&is_found), &value, default)),
            None => self.raise_if(&!is_found).map(|()| value),
        }
    }

    /// `min` or `max`.
    fn extreme(&mut self, is_max: bool, mut args: Args) -> Run<Value> {
        let (key, default) =
            (args.take("key").filter(|key| *key != Value::None), args.take("default"));
        let values = match (&args.values[..], &args.rest) {
            _ if !args.keywords.is_empty() => None,
            ([values], None) => Some(values.clone()),
            ([Value::Int(a), Value::Int(b)], None) if key.is_none() && default.is_none() => {
                return Ok(if is_max { self.greatest(a, b) } else { self.least(a, b) }.into());
            }
            (all @ [_, _, ..], None) if default.is_none() => {
                Some(Value::tuple(all.iter().map(|it| self.member(it)).collect::<Run<Vec<_>>>()?))
            }
            _ => None,
        };
        let values = values.ok_or_else(|| self.obstacle("this use of `min` or `max`"))?;
        let signed =
            |this: &Self, key: &Value| this.int(key).map(|key| if is_max { -key } else { key });
        let found = match key {
            None => match self.items(&values)? {
                seq if self.rises(&seq) => self.search(
                    &seq.nodes,
                    &|_| Ok(true.into()),
                    if is_max { Pick::Last } else { Pick::First },
                )?,
                seq => self.search(
                    &seq.nodes,
                    &|_| Ok(true.into()),
                    Pick::Least(&|it| signed(self, it)),
                )?,
            },
            Some(key) => {
                let pairs = self.mapped(&values, &mut |this, member| {
                    let key = this.apply(&key, Args::of([member.clone()]))?;
                    Ok(Value::tuple([this.int(&key)?.into(), member.clone()]))
                })?;
                let key = |pair: &Value| signed(self, &self.pair(pair)?[0]);
                let nodes = self.ordered(&pairs)?.nodes;
                let (is_found, pair) =
                    self.search(&nodes, &|_| Ok(true.into()), Pick::Least(&key))?;
                (is_found, self.pair(&pair)?[1].clone())
            }
        };
        self.or_default(found, default.as_ref())
    }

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
                Type::FrozenSet
                    if !name.ends_with("update") && !matches!(name, "discard" | "remove") =>
                {
                    "set"
                }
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
        let mut text = Seq::new(Type::Text, self.flat_map(&words.nodes, &letters)?);
        text.blur(words.order, words.repeats);
        let are_letters = Node::leaves(&words.nodes)
            .is_some_and(|all| all.iter().all(|it| matches!(it, Value::Letter(_))));
        match text.order == Order::AsNodes || are_letters {
            true => Ok(text),
            false => self.refuse("a `join` in no known order"),
        }
    }
}
