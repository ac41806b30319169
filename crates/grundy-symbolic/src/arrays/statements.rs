//! Statements, and variables.

use grundy_model::arrays::Term;
use grundy_rules::snapshot::{Datum, Object};
use grundy_rules::tree::{BinaryOp, Expr, Stmt, StmtKind, Target, Var};

use super::runner::{Jump, Run, Runner};
use super::value::{Capture, Cell, Closure, Node, Seq, Type, Value};
use crate::tree::{deep, object};

const LONGEST_TABLE: usize = 1 << 8;
const DEEPEST_TABLE: usize = 8;
/// Of a `while` whose test is known at each turn.
const MOST_UNROLLED: usize = 64;

impl Runner<'_> {
    pub(super) fn block(&mut self, block: &[Stmt]) -> Run<()> {
        for stmt in block {
            if self.is_dead {
                break;
            } else if stmt.span.end > 0 {
                self.span = stmt.span;
            }
            self.spend(1)?;
            deep(|| self.stmt(stmt))?;
        }
        Ok(())
    }

    fn stmt(&mut self, stmt: &Stmt) -> Run<()> {
        if self.skips_repeats(stmt)? {
            return Ok(());
        }
        match &stmt.kind {
            StmtKind::Expr(value) => self.expr(value).map(drop),
            StmtKind::Assign { targets, value } => {
                let value = self.expr(value)?;
                targets.iter().try_for_each(|target| self.assign(target, &value))
            }
            StmtKind::Update { target: Target::Var(var), op, value } => {
                let old = self.read(*var)?;
                self.update(&old, *op, value).and_then(|new| self.write(*var, new))
            }
            StmtKind::Update { target: Target::Index { object, index }, op, value } => {
                let (object, index) = (self.expr(object)?, self.expr(index)?);
                let old = self.index(&object, &index)?;
                self.update(&old, *op, value).and_then(|new| self.set_item(&object, &index, &new))
            }
            StmtKind::Update { .. } => self.refuse("an update of a slice"),
            StmtKind::Delete(target) => self.delete(target),
            StmtKind::If { test, then, otherwise } => {
                let test = self.test(test)?;
                self.when(&test, &mut |this, holds| {
                    this.block(if holds { then } else { otherwise })
                })
            }
            StmtKind::While { test, body, otherwise } => self.while_loop(test, body, otherwise),
            StmtKind::For { target, iterable, body, otherwise } => {
                let values = self.expr(iterable)?;
                self.with_else(otherwise, |this| {
                    this.for_each(&values, &mut |this, member| {
                        this.assign(target, member)?;
                        this.landing(Jump::Continue, |this| this.block(body)).map(drop)
                    })
                })
            }
            StmtKind::Break => self.jump(Jump::Break, Value::None),
            StmtKind::Continue => self.jump(Jump::Continue, Value::None),
            StmtKind::Return(value) => {
                let value = value.as_ref().map_or(Ok(Value::None), |value| self.expr(value))?;
                self.jump(Jump::Return, value)
            }
            StmtKind::Yield(value) => {
                self.expr(value).and_then(|value| self.append(self.call().yields, &value))
            }
            StmtKind::YieldFrom(values) => {
                self.expr(values).and_then(|values| self.extend(self.call().yields, &values))
            }
            StmtKind::Raise { .. } => self.raise().map(drop),
        }
    }

    fn when(&mut self, test: &Term, side: &mut dyn FnMut(&mut Self, bool) -> Run<()>) -> Run<()> {
        self.branch(test, &mut |this, holds| side(this, holds).map(|()| Value::None)).map(drop)
    }

    /// Runs a loop and its `else`, in which a `break` is that of the loop around.
    fn with_else(
        &mut self,
        otherwise: &[Stmt],
        turns: impl FnOnce(&mut Self) -> Run<()>,
    ) -> Run<()> {
        let earlier = self.exits.len();
        let whole = |this: &mut Self| {
            this.landing(Jump::Finish, turns)?;
            for exit in this.exits[earlier..].iter_mut().filter(|exit| exit.jump == Jump::Break) {
                exit.jump = Jump::Finish;
            }
            this.block(otherwise)
        };
        self.landing(Jump::Finish, whole).map(drop)
    }

    fn while_loop(&mut self, test: &Expr, body: &[Stmt], otherwise: &[Stmt]) -> Run<()> {
        let span = self.span;
        let mut turn = |this: &mut Self| {
            this.span = span;
            let test = this.test(test)?;
            this.when(&test, &mut |this, holds| match holds {
                true => this.landing(Jump::Continue, |this| this.block(body)).map(drop),
                false => this.jump(Jump::Finish, Value::None),
            })
        };
        self.with_else(otherwise, |this| {
            let (exits, faults, heap) = (this.exits.len(), this.faults.len(), this.heap.clone());
            let depth = this.path.len();
            for _ in 0..if this.is_literal { MOST_UNROLLED } else { 0 } {
                turn(this)?;
                if this.is_dead {
                    return Ok(());
                } else if this.exits.len() > exits {
                    break;
                }
            }
            this.exits.truncate(exits);
            this.faults.truncate(faults);
            this.path.truncate(depth);
            this.heap = heap;
            this.forever(&mut turn)
        })
    }

    /// What `old op= value` assigns.
    fn update(&mut self, old: &Value, op: BinaryOp, value: &Expr) -> Run<Value> {
        let value = self.expr(value)?;
        self.cases(old, &mut |this, old| {
            let kind =
                this.content(old)?.sides().first().and_then(|it| it.as_seq()).map(|it| it.kind);
            match (old, op) {
                (Value::Object(cell), BinaryOp::Add) if kind == Some(Type::List) => {
                    this.extend(*cell, &value)?;
                }
                (Value::Object(cell), _) => {
                    let new = this.binary(op, old, &value).and_then(|new| this.content(&new))?;
                    this.store(*cell, new)?;
                }
                _ if kind.is_some_and(Type::is_mutable) => return this.unchangeable(),
                _ => return this.binary(op, old, &value),
            }
            Ok(old.clone())
        })
    }

    pub(super) fn unchangeable<T>(&self) -> Run<T> {
        self.refuse("a change to what is not a list of this call's own")
    }

    /// Changes a list, or a dict.
    fn edit(
        &mut self,
        object: &Value,
        edit: &mut dyn FnMut(&mut Self, &Seq) -> Run<Seq>,
    ) -> Run<()> {
        let mut checked = |this: &mut Self, seq: &Seq| match seq.kind {
            Type::List | Type::Dict => edit(this, seq),
            _ => this.unchangeable(),
        };
        self.cases(object, &mut |this, object| match object {
            Value::Object(cell) => this.change(*cell, &mut checked).map(|()| Value::None),
            _ => this.unchangeable(),
        })
        .map(drop)
    }

    fn set_item(&mut self, object: &Value, index: &Value, value: &Value) -> Run<()> {
        let (index, value) = (self.member(index)?, self.member(value)?);
        self.edit(object, &mut |this, seq| match seq.kind {
            Type::Dict => {
                let pair = Seq::of(Type::Dict, [Value::tuple([index.clone(), value.clone()])]);
                Ok(seq.joined(&this.dict_of(&pair)?))
            }
            _ => this.with_item(seq, &this.int(&index)?, &value),
        })
    }

    fn set_slice(
        &mut self,
        object: &Expr,
        slice: &grundy_rules::tree::Slice,
        new: &Value,
    ) -> Run<()> {
        let (object, (ends, step)) = (self.expr(object)?, self.ends(slice)?);
        let new = self.items(new)?;
        self.edit(&object, &mut |this, seq| match (seq.kind, step) {
            (Type::List, 1) => this.with_slice(seq, &ends, &new),
            _ => this.refuse("an assignment to a slice with a step"),
        })
    }

    fn delete(&mut self, target: &Target) -> Run<()> {
        match target {
            Target::Index { object, index } => {
                let (object, index) = (self.expr(object)?, self.expr(index)?);
                self.edit(&object, &mut |this, seq| {
                    if seq.kind == Type::Dict {
                        return this.refuse("a `del` in a dict");
                    }
                    let (seq, place) = this.locate(seq, &this.int(&index)?)?;
                    this.without(&seq, &place)
                })
            }
            Target::Slice { object, slice } => self.set_slice(object, slice, &Value::tuple([])),
            Target::Unpack { targets, .. } => targets.iter().try_for_each(|it| self.delete(it)),
            Target::Var(_) => self.refuse("a `del` of a variable"),
        }
    }

    fn assign(&mut self, target: &Target, value: &Value) -> Run<()> {
        match target {
            _ if self.is_dead => Ok(()),
            Target::Var(var) => self.write(*var, value.clone()),
            Target::Index { object, index } => {
                let (object, index) = (self.expr(object)?, self.expr(index)?);
                self.set_item(&object, &index, value)
            }
            Target::Slice { object, slice } => self.set_slice(object, slice, value),
            Target::Unpack { targets, star, .. } => {
                let mut unpack = |this: &mut Self, value: &Value| {
                    let seq = this.items(value)?;
                    let items = match *star {
                        None => this.exactly(&seq, targets.len())?,
                        Some(star) => this.around(&seq, star, targets.len() - star - 1)?,
                    };
                    targets.iter().zip(&items).try_for_each(|(to, item)| this.assign(to, item))?;
                    Ok(Value::None)
                };
                self.cases(value, &mut unpack).map(drop)
            }
        }
    }

    /// So many members from each end, with a list of the rest between them.
    fn around(&mut self, seq: &Seq, before: usize, after: usize) -> Run<Vec<Value>> {
        let (before, after) = (before as i64, after as i64);
        self.raise_if(&self.length(seq)?.less(before + after))?;
        let ends = [before, -after].map(|end| (end != 0).then(|| end.into()));
        let rest = self.slice(seq, &ends, 1)?.cast(Type::List);
        let each = (0..before).chain(-after..0).map(|index| self.at(seq, &index.into()));
        let mut items = each.collect::<Run<Vec<_>>>()?;
        items.insert(before as usize, self.made(rest));
        Ok(items)
    }

    pub(super) fn call(&self) -> &super::runner::Call {
        self.calls.last().expect("statements run within a call")
    }

    pub(super) fn capture(&self, var: Var) -> Option<Capture> {
        match var {
            Var::Local(local) => Some(Capture::Live(self.call().frame + local as Cell)),
            Var::Free(index) => Some(self.call().closure.captured[index as usize]),
            Var::Global(_) => None,
        }
    }

    pub(super) fn write(&mut self, var: Var, value: Value) -> Run<()> {
        match self.capture(var) {
            Some(Capture::Live(cell)) => self.store(cell, value),
            _ => self.refuse("a change to a variable of the module"),
        }
    }

    pub(super) fn read(&mut self, var: Var) -> Run<Value> {
        match (self.capture(var), var) {
            (Some(Capture::Live(cell)), _) => self.load(cell),
            (Some(Capture::Frozen(index)), _) => self.datum(&Datum::Object(index), 0),
            (_, Var::Global(index))
                if let Some(datum) = &self.module.snapshot().globals[index as usize] =>
            {
                self.datum(datum, 0)
            }
            _ => self.refuse("a name that is not defined"),
        }
    }

    /// One of the module's values, within so many others.
    pub(super) fn datum(&self, datum: &Datum, depth: usize) -> Run<Value> {
        self.spend(1)?;
        let all = |items: &[Datum]| match items.len() > LONGEST_TABLE {
            true => self.refuse("a long table"),
            false => items.iter().map(|item| self.datum(item, depth + 1)).collect::<Run<Vec<_>>>(),
        };
        let of = |kind, items: &[Datum]| all(items).map(|items| Seq::of(kind, items));
        Ok(match (datum, object(self.module, datum)) {
            _ if depth > DEEPEST_TABLE => return self.refuse("a deep table"),
            (Datum::None, _) => Value::None,
            (Datum::Bool(truth), _) => Value::int(*truth),
            (Datum::Int(int), _) => Value::int(*int),
            (Datum::Str(text), _) => self.sized(Value::text(text))?,
            (Datum::Builtin(name) | Datum::Module(name), _) => Value::Named(name.clone()),
            (&Datum::Range { start, stop, step }, _) => {
                self.range(&start.into(), &stop.into(), step)?.into()
            }
            (_, Some(Object::Tuple(items))) => of(Type::Tuple, items)?.into(),
            (_, Some(Object::List(items))) => of(Type::List, items)?.into(),
            (_, Some(Object::Set(items))) => {
                self.set_of(Type::Set, &of(Type::List, items)?)?.into()
            }
            (_, Some(Object::FrozenSet(items))) => {
                self.set_of(Type::FrozenSet, &of(Type::List, items)?)?.into()
            }
            (_, Some(Object::Dict(pairs))) if pairs.len() <= LONGEST_TABLE => {
                let pair = |(key, value): &(Datum, Datum)| {
                    Ok(Node::One(of(Type::Tuple, &[key.clone(), value.clone()])?.into()))
                };
                Seq::new(Type::Dict, pairs.iter().map(pair).collect::<Run<_>>()?).into()
            }
            (_, Some(Object::Cell(Some(inner)))) => self.datum(inner, depth + 1)?,
            (_, Some(Object::Cached { function, .. })) => match self.datum(function, depth + 1)? {
                Value::Function(closure) => {
                    Value::Function(Closure { is_cached: true, ..Closure::clone(&closure) }.into())
                }
                _ => return self.refuse("a cache of what is no plain function"),
            },
            (_, Some(Object::Function { function, defaults, captured })) => {
                let (function, defaults) = (function.clone(), all(defaults)?);
                let captured = captured.iter().map(|&cell| Capture::Frozen(cell)).collect();
                Value::Function(Closure { function, defaults, captured, is_cached: false }.into())
            }
            (Datum::Big(_), _) => return self.refuse("a constant past 64 bits"),
            (Datum::Float(_), _) => return self.refuse("a float"),
            _ => return self.refuse("a table"),
        })
    }
}
