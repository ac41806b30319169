//! Statements, and variables.

use grundy_model::arrays::Term;
use grundy_rules::snapshot::Datum;
use grundy_rules::tree::{BinaryOp, Expr, ExprKind, Slice, Stmt, StmtKind, Target, Var};

use super::runner::{Call, Jump, Run, Runner};
use super::value::{Capture, Cell, Seq, Type, Value};
use crate::tree::{builtin_name, deep};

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
            // No tuple is made, so lists on the right stay free to change.
            StmtKind::Assign { targets, value: Expr { kind: ExprKind::Tuple(items), .. } }
                if let [Target::Unpack { targets, star: None, .. }] = &targets[..]
                    && targets.len() == items.len()
                    && items.iter().all(|item| !item.starred) =>
            {
                let values =
                    items.iter().map(|item| self.expr(&item.value)).collect::<Run<Vec<_>>>()?;
                targets
                    .iter()
                    .zip(&values)
                    .try_for_each(|(target, value)| self.assign(target, value))
            }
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
                self.with_else(otherwise, |this| this.for_loop(stmt, target, iterable, body))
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
            StmtKind::Try { .. } => self.refuse("`try`"),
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

    fn for_loop(
        &mut self,
        whole: &Stmt,
        target: &Target,
        iterable: &Expr,
        body: &[Stmt],
    ) -> Run<()> {
        let turn = |this: &mut Self, member: &Value| {
            this.assign(target, member)?;
            this.landing(Jump::Continue, |this| this.block(body)).map(drop)
        };
        if let ExprKind::Call { callee, args, keywords } = &iterable.kind
            && builtin_name(self.module, callee).is_some_and(|name| name == "itertools.count")
            && keywords.is_empty()
            && args.len() <= 2
            && args.iter().all(|arg| !arg.starred)
        {
            let each = args.iter().map(|arg| self.expr(&arg.value).and_then(|it| self.int(&it)));
            let ints = each.collect::<Run<Vec<_>>>()?;
            let (start, step) =
                (ints.first().cloned().unwrap_or(0.into()), self.step(ints.get(1))?);
            return self.forever(&mut |this, turns| turn(this, &(&start + turns * step).into()));
        }
        let values = self.expr(iterable)?;
        if self.skips_keys(whole, &values)? {
            return Ok(());
        }
        self.for_each(&values, &mut |this, member| turn(this, member))
    }

    fn while_loop(&mut self, test: &Expr, body: &[Stmt], otherwise: &[Stmt]) -> Run<()> {
        let span = self.span;
        let turn = |this: &mut Self| {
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
            for _ in 0..if this.is_literal() { MOST_UNROLLED } else { 0 } {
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
            this.forever(&mut |this, _| turn(this))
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

    fn set_slice(&mut self, object: &Expr, slice: &Slice, new: &Value) -> Run<()> {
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

    pub(super) fn assign(&mut self, target: &Target, value: &Value) -> Run<()> {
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

    pub(super) fn call(&self) -> &Call {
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
}
