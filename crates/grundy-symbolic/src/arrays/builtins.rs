//! The builtins that the rest are spelt with.

use grundy_model::arrays::Term;
use grundy_model::expr::{Binary, Gather, Unary};
use grundy_rules::snapshot::Object;
use grundy_rules::tree::{BinaryOp, CompareOp};

use super::calls::Args;
use super::folds::Pick;
use super::runner::{Run, Runner};
use super::value::{INFINITY, Node, Order, Seq, Type, Value};

/// `str` of an int that is known to be no bool.
pub(super) const DIGIT: &str = "str of an int";
const DIGIT_ZERO: i64 = '0' as i64;

impl Runner<'_> {
    /// `None` if it is none of these.
    pub(super) fn builtin(&mut self, name: &str, mut args: Args) -> Run<Option<Value>> {
        let option = match name {
            "min" | "max" => return self.extreme(name == "max", args).map(Some),
            "itertools.product" => return self.lazy(|this| this.product(args)).map(Some),
            "sorted" => return self.sort(args).map(Some),
            "enumerate" | "sum" if args.values.len() == 1 => args.take("start"),
            "collections.Counter"
                if let [values] = &args.values[..]
                    && self
                        .content(values)?
                        .sides()
                        .iter()
                        .any(|side| side.as_seq().is_some_and(|it| it.kind == Type::Dict)) =>
            {
                return self.refuse("a counter of a dict");
            }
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
            ("sum", [values, start @ ..]) if matches!(start, [] | [Value::Int(_)]) => {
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
            (DIGIT, [Value::Int(int)]) => Value::Letter(self.within(int.clone(), 10)? + DIGIT_ZERO),
            ("float", [text]) if *text == Value::text("inf") => Value::Named(INFINITY.into()),
            ("isinstance", [value, Value::Named(class)])
                if let Some(is_one) = self.is_instance(value, class)? =>
            {
                Value::int(is_one)
            }
            _ => {
                match values.iter().map(|value| self.int(value).ok()).collect::<Option<Vec<_>>>() {
                    Some(ints) => return self.on_ints(name, &ints),
                    None => return Ok(None),
                }
            }
        }))
    }

    /// `None` for a class that the reader cannot tell from others.
    fn is_instance(&mut self, value: &Value, class: &str) -> Run<Option<bool>> {
        let is_named = |object: &Object| {
            matches!(object, Object::TupleType { .. } | Object::NamedTuple { .. })
        };
        let own = match self.content(value)? {
            Value::Int(_) => "int",
            content => match content.as_seq().map(|seq| seq.kind) {
                Some(Type::Tuple) if !self.module.snapshot().objects.iter().any(is_named) => {
                    "tuple"
                }
                Some(Type::Text) => "str",
                Some(Type::FrozenSet) => "frozenset",
                _ => return Ok(None),
            },
        };
        Ok(["int", "tuple", "str", "frozenset", "list", "set"]
            .contains(&class)
            .then_some(own == class))
    }

    fn sort(&mut self, mut args: Args) -> Run<Value> {
        let key = args.take("key").filter(|key| *key != Value::None);
        let reverse = args.take("reverse").map_or(Ok(0.into()), |reverse| self.int(&reverse))?;
        let ([values], None, []) = (&args.values[..], &args.rest, &args.keywords[..]) else {
            return self.refuse("this use of `sorted`");
        };
        let seq = self.items(values)?;
        let mut is_negated = false;
        if let Some(key) = key {
            let pairs = self.keyed(&Value::Seq(seq.clone()), &key)?;
            let key = |pair: &Value| self.pair(pair).map(|[key, _]| vec![Node::One(key)]);
            self.comparable(&self.flat_map(&pairs.nodes, &key)?)?;
            let is_always = |sign: i64| {
                let is_so = |pair: &&Value| match self.pair(pair) {
                    Ok([Value::Int(key), Value::Int(own)]) => key == own * sign,
                    _ => false,
                };
                Node::leaves(&pairs.nodes).is_some_and(|all| all.iter().all(is_so))
            };
            is_negated = is_always(-1);
            if !is_negated && !is_always(1) {
                return Ok(self.made(Seq { order: Order::Unknown, ..seq.cast(Type::List) }));
            }
        }
        self.branch(&reverse, &mut |this, holds| {
            this.sorted(&seq, holds != is_negated).map(|it| this.made(it))
        })
    }

    /// Each member after its key.
    fn keyed(&mut self, values: &Value, key: &Value) -> Run<Seq> {
        self.mapped(values, &mut |this, member| {
            let key = this.apply(key, Args::of([member.clone()]))?;
            Ok(Value::tuple([this.member(&key)?, member.clone()]))
        })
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

    pub(super) fn or_default(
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
            ([a, b], None) if key.is_none() && default.is_none() => {
                let is_better =
                    self.compare(if is_max { CompareOp::Gt } else { CompareOp::Lt }, b, a)?;
                return Ok(Value::merged(&self.tidy(&is_better), b, a));
            }
            (all @ [_, ..], Some(rest)) if default.is_none() => {
                self.raise_if(&Term::from(all.len() == 1).and(!self.is_filled(rest)?))?;
                let first = all.iter().map(|it| self.member(it)).collect::<Run<Vec<_>>>()?;
                Some(Seq::of(Type::Tuple, first).joined(rest).into())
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
                let pairs = self.keyed(&values, &key)?;
                let key = |pair: &Value| signed(self, &self.pair(pair)?[0]);
                let nodes = self.ordered(&pairs)?.nodes;
                let (is_found, pair) =
                    self.search(&nodes, &|_| Ok(true.into()), Pick::Least(&key))?;
                (is_found, self.pair(&pair)?[1].clone())
            }
        };
        self.or_default(found, default.as_ref())
    }
}
