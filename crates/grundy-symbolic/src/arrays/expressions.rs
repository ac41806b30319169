//! Expressions and operators.

use grundy_model::arrays::Term;
use grundy_model::expr::Binary;
use grundy_rules::tree::{BinaryOp, Collect, CompareOp, Expr, ExprKind, Item, Slice, UnaryOp};

use super::calls::Args;
use super::runner::{Run, Runner};
use super::value::{Node, Seq, Type, Value};
use crate::tree::{deep, operator};

/// A sequence is written out so many times at most.
const MOST_COPIES: i64 = 8;

impl Runner<'_> {
    pub(super) fn expr(&mut self, expr: &Expr) -> Run<Value> {
        if self.is_dead {
            return Ok(Value::Never);
        }
        Ok(match deep(|| self.unchecked(expr)).and_then(|value| self.sized(value))? {
            Value::Int(term) => Value::Int(self.symmetric(term)),
            value => value,
        })
    }

    pub(super) fn test(&mut self, expr: &Expr) -> Run<Term> {
        let (ExprKind::And(a, b) | ExprKind::Or(a, b)) = &expr.kind else {
            return self.expr(expr).and_then(|value| self.truth(&value));
        };
        let (first, goes_on) = (deep(|| self.test(a))?, matches!(expr.kind, ExprKind::And(..)));
        let truth = self.branch(&first, &mut |this, holds| match holds == goes_on {
            true => deep(|| this.test(b)).map(Value::Int),
            false => Ok(Value::int(holds)),
        })?;
        self.int(&truth)
    }

    pub(super) fn truth(&mut self, value: &Value) -> Run<Term> {
        self.content(value).and_then(|content| self.is_true(&content))
    }

    fn unchecked(&mut self, expr: &Expr) -> Run<Value> {
        Ok(match &expr.kind {
            ExprKind::None => Value::None,
            ExprKind::Bool(truth) => Value::int(*truth),
            ExprKind::Int(int) => Value::int(*int),
            ExprKind::Str(text) => self.text(text)?,
            ExprKind::Big(_) => return self.refuse("a constant past 64 bits"),
            ExprKind::Float(_) => return self.refuse("a float"),
            ExprKind::Join(parts) => parts.iter().try_fold(Value::text(""), |text, part| {
                self.expr(part).and_then(|part| self.binary(BinaryOp::Add, &text, &part))
            })?,
            ExprKind::Var(var) => self.read(*var)?,
            ExprKind::Builtin(name) | ExprKind::Module(name) => Value::Named(name.clone()),
            ExprKind::Walrus { var, value } => {
                let value = self.expr(value)?;
                self.write(*var, value.clone()).map(|()| value)?
            }
            ExprKind::Unary(UnaryOp::Not, operand) => Value::Int(!self.test(operand)?),
            ExprKind::Unary(op, operand) => {
                let int = self.expr(operand).and_then(|operand| self.int(&operand))?;
                Value::Int(if *op == UnaryOp::Pos { int } else { -int - (*op == UnaryOp::Invert) })
            }
            ExprKind::Binary(op, a, b) => {
                let (a, b) = (self.expr(a)?, self.expr(b)?);
                self.binary(*op, &a, &b)?
            }
            ExprKind::Compare { first, rest } => {
                self.expr(first).and_then(|it| self.chain(&it, rest))?
            }
            ExprKind::And(a, b) | ExprKind::Or(a, b) => {
                let (first, goes_on) = (self.expr(a)?, matches!(expr.kind, ExprKind::And(..)));
                let test = self.truth(&first)?;
                self.branch(&test, &mut |this, holds| match &first {
                    _ if holds == goes_on => this.expr(b),
                    Value::Int(int) if !holds || int.is_truth() => Ok(Value::int(holds)),
                    _ => Ok(first.clone()),
                })?
            }
            ExprKind::IfElse { test, then, otherwise } => {
                let test = self.test(test)?;
                self.branch(&test, &mut |this, holds| {
                    this.expr(if holds { then } else { otherwise })
                })?
            }
            ExprKind::Tuple(items) => self.display(Type::Tuple, items)?.into(),
            ExprKind::List(items) => self.display(Type::List, items).map(|list| self.made(list))?,
            ExprKind::Set(items) => {
                let members = self.display(Type::List, items)?;
                self.set_of(Type::Set, &members).map(|set| self.made(set))?
            }
            ExprKind::Dict(entries) => {
                let mut pairs = Vec::new();
                for (key, value) in entries {
                    let key = key.as_ref().ok_or_else(|| self.obstacle("`**`"))?;
                    let (key, value) = (self.expr(key)?, self.expr(value)?);
                    pairs.push(Value::tuple([self.member(&key)?, self.member(&value)?]));
                }
                self.dict_of(&Seq::of(Type::List, pairs)).map(|dict| self.made(dict))?
            }
            ExprKind::Comprehension { kind, function, iterable } => {
                let args = Args::of([self.expr(iterable)?]);
                let closure = self.closure(function, Vec::new());
                let seq = match kind {
                    Collect::Generator => return self.enter(&closure, args),
                    Collect::List => self.yielded(&closure, args)?.cast(Type::List),
                    Collect::Set => {
                        self.yielded(&closure, args).and_then(|it| self.set_of(Type::Set, &it))?
                    }
                    Collect::Dict => {
                        self.yielded(&closure, args).and_then(|it| self.dict_of(&it))?
                    }
                };
                self.made(seq)
            }
            ExprKind::Function { function, defaults } => {
                let defaults = defaults.iter().map(|it| self.expr(it)).collect::<Run<_>>()?;
                Value::Function(self.closure(function, defaults))
            }
            ExprKind::Index { object, index } => {
                let (object, index) = (self.expr(object)?, self.expr(index)?);
                self.index(&object, &index)?
            }
            ExprKind::Slice { object, slice } => {
                let (object, (ends, step)) = (self.expr(object)?, self.ends(slice)?);
                self.indexed(&object, &mut |this, seq| match seq.kind {
                    Type::Dict => this.refuse("a slice of a dict"),
                    _ => this.slice(seq, &ends, step).map(|slice| this.made(slice)),
                })?
            }
            ExprKind::Attribute { object, name } => match self.expr(object)? {
                Value::Named(owner) => Value::Named(format!("{owner}.{name}").into()),
                _ => return self.refuse(format!("`.{name}`")),
            },
            ExprKind::Call { callee, args, keywords } => self.call_of(callee, args, keywords)?,
        })
    }

    fn display(&mut self, kind: Type, items: &[Item]) -> Run<Seq> {
        items.iter().try_fold(Seq::new(kind, Vec::new()), |seq, item| {
            self.spend(seq.nodes.len() as u64)?;
            let value = self.expr(&item.value)?;
            Ok(match item.starred {
                true => seq.joined(&*self.items(&value)?),
                false => seq.joined(&Seq::of(kind, [self.member(&value)?])),
            })
        })
    }

    /// The ends of a slice, and its step.
    pub(super) fn ends(&mut self, slice: &Slice) -> Run<([Option<Term>; 2], i64)> {
        let mut part =
            |part: &Option<Expr>| match part.as_ref().map(|it| self.expr(it)).transpose()? {
                None | Some(Value::None) => Ok(None),
                Some(value) => self.int(&value).map(Some),
            };
        let (ends, step) = ([part(&slice.start)?, part(&slice.stop)?], part(&slice.step)?);
        Ok((ends, self.step(step.as_ref())?))
    }

    pub(super) fn step(&self, step: Option<&Term>) -> Run<i64> {
        let step = step.map_or(Some(1), Term::as_int).filter(|&step| step != 0 && step != i64::MIN);
        step.ok_or_else(|| self.obstacle("a step that is not a constant"))
    }

    /// Does the work on what may stand before square brackets.
    fn indexed(
        &mut self,
        object: &Value,
        work: &mut dyn FnMut(&mut Self, &Seq) -> Run<Value>,
    ) -> Run<Value> {
        let object = self.content(object)?;
        self.cases(&object, &mut |this, object| match object.as_seq() {
            _ if this.is_dead => Ok(Value::Never),
            Some(seq) if !seq.kind.is_set() && seq.kind != Type::Iterator => work(this, &seq),
            None if *object == Value::None => this.raise(),
            _ => this.refuse("an index into what is no sequence"),
        })
    }

    pub(super) fn index(&mut self, object: &Value, index: &Value) -> Run<Value> {
        let index = self.content(index)?;
        self.cases(&index, &mut |this, index| {
            this.indexed(object, &mut |this, seq| match seq.kind {
                Type::Dict => {
                    let (is_found, value) = this.look_up(seq, index)?;
                    this.raise_if(&!is_found).map(|()| value)
                }
                _ if *index == Value::None => this.raise(),
                _ => this.at(seq, &this.int(index)?),
            })
        })
    }

    /// Does the work on each pair of values that the two may hold.
    fn both(
        &mut self,
        [a, b]: [&Value; 2],
        work: &mut dyn FnMut(&mut Self, &Value, &Value) -> Run<Value>,
    ) -> Run<Value> {
        let (a, b) = (self.content(a)?, self.content(b)?);
        self.cases(&a, &mut |this, a| {
            this.cases(&b, &mut |this, b| match (a, b) {
                (Value::Never, _) | (_, Value::Never) => Ok(Value::Never),
                (Value::None, _) | (_, Value::None) => this.raise(),
                _ => work(this, a, b),
            })
        })
    }

    pub(super) fn binary(&mut self, op: BinaryOp, a: &Value, b: &Value) -> Run<Value> {
        self.both([a, b], &mut |this, a, b| {
            let is_row = |seq: &Seq| matches!(seq.kind, Type::Tuple | Type::List | Type::Text);
            let seq = match ((a, b), a.as_seq(), b.as_seq()) {
                ((Value::Int(a), Value::Int(b)), ..) => {
                    return this.arithmetic(op, a, b).map(Value::Int);
                }
                (_, Some(a), Some(b)) if a.kind.is_set() && b.kind.is_set() => {
                    this.combine(op, &a, &b)?
                }
                (_, Some(a), Some(b)) if op == BinaryOp::Add && a.kind == b.kind && is_row(&a) => {
                    a.joined(&b)
                }
                ((Value::Int(times), _), _, Some(seq)) | ((_, Value::Int(times)), Some(seq), _)
                    if op == BinaryOp::Mul && is_row(&seq) =>
                {
                    this.repeated(&seq, times)?
                }
                _ => return this.refuse("arithmetic on what may not be an int"),
            };
            Ok(this.made(seq))
        })
    }

    pub(super) fn repeated(&self, seq: &Seq, times: &Term) -> Run<Seq> {
        let nodes = match times.as_int() {
            Some(times @ ..=MOST_COPIES) => (0..times).flat_map(|_| seq.nodes.clone()).collect(),
            _ => vec![Node::counted(0, times, |_| Ok(seq.nodes.clone()))?],
        };
        let mut all = Seq::new(seq.kind, nodes);
        all.blur(seq.order, seq.repeats);
        Ok(all)
    }

    pub(super) fn arithmetic(&mut self, op: BinaryOp, a: &Term, b: &Term) -> Run<Term> {
        let op = operator(op).ok_or_else(|| self.obstacle("a float"))?;
        match op {
            Binary::Div | Binary::Mod => self.raise_if(&b.equal(0))?,
            Binary::Pow | Binary::Shl | Binary::Shr => self.raise_if(&b.less(0))?,
            _ => {}
        }
        Ok(match op {
            Binary::Pow if a.is(2) => Term::from(1).binary(Binary::Shl, b),
            Binary::Pow if b.is(2) => a.binary(Binary::Mul, a),
            Binary::BitAnd if a.as_int().is_some() => b.binary(op, a),
            // The place after or before another in a circle.
            Binary::Mod if b.as_int().is_none() && self.is_sure(&a.is_within(-b, b * 2)) => {
                self.tidy(&a.less(0).choose(a + b, a.less(b).choose(a, a - b)))
            }
            _ => a.binary(op, b),
        })
    }

    fn chain(&mut self, first: &Value, rest: &[(CompareOp, Expr)]) -> Run<Value> {
        let Some(((op, next), rest)) = rest.split_first() else { return Ok(Value::int(true)) };
        let next = self.expr(next)?;
        let holds = self.compare(*op, first, &next)?;
        if rest.is_empty() {
            return Ok(holds.into());
        }
        self.branch(&holds, &mut |this, holds| match holds {
            true => this.chain(&next, rest),
            false => Ok(Value::int(false)),
        })
    }

    pub(super) fn compare(&mut self, op: CompareOp, a: &Value, b: &Value) -> Run<Term> {
        let truth = match op {
            CompareOp::Ne => return Ok(!self.compare(CompareOp::Eq, a, b)?),
            CompareOp::IsNot => return Ok(!self.compare(CompareOp::Is, a, b)?),
            CompareOp::NotIn => return Ok(!self.compare(CompareOp::In, a, b)?),
            CompareOp::Gt => return self.compare(CompareOp::Lt, b, a),
            CompareOp::Ge => return self.compare(CompareOp::Le, b, a),
            CompareOp::Is if *a != Value::None && *b != Value::None => return self.refuse("`is`"),
            CompareOp::Is => {
                let other = if *a == Value::None { b } else { a };
                self.cases(other, &mut |_, other| Ok(Value::int(*other == Value::None)))?
            }
            CompareOp::Eq => {
                let (a, b) = (self.content(a)?, self.content(b)?);
                self.equal(&a, &b)?.into()
            }
            CompareOp::Lt | CompareOp::Le => self.both([a, b], &mut |this, a, b| {
                this.precedes(a, b, op == CompareOp::Le).map(Value::Int)
            })?,
            CompareOp::In => {
                let a = self.content(a)?;
                self.cases(b, &mut |this, b| {
                    let seq = this.items(b)?;
                    match this
                        .content(b)
                        .ok()
                        .and_then(|content| content.as_seq())
                        .map(|it| it.kind)
                    {
                        Some(Type::Text) if matches!(a, Value::Letter(_)) => {}
                        Some(Type::Text) => {
                            return this.cases(&a, &mut |this, a| {
                                Ok(this.occurrence(&seq, a, false)?.0.into())
                            });
                        }
                        Some(Type::Tuple | Type::List | Type::Range) => {}
                        _ => this.hashable(&[Node::One(a.clone())])?,
                    }
                    this.has(&seq, &a).map(Value::Int)
                })?
            }
        };
        self.int(&truth)
    }

    /// Whether the word is in the text, and if so the index at which it first or last starts.
    pub(super) fn occurrence(&self, text: &Seq, word: &Value, is_last: bool) -> Run<(Term, Term)> {
        let word = word.as_seq().filter(|word| word.kind == Type::Text);
        let word =
            self.plain(&*word.ok_or_else(|| self.obstacle("a search for what is no string"))?)?;
        let (text, (name, start)) = (self.plain(text)?, Term::fresh());
        let length = self.span(&word.nodes)?;
        let piece = Seq::new(Type::Text, self.stretch(&text.nodes, &start, &(&start + &length))?);
        let test = self.equal(&piece.into(), &word.into())?;
        Ok(self.find(name, [&0.into(), &(self.span(&text.nodes)? - length + 1)], &test, is_last))
    }
}
