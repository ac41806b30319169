//! The tree to bytecode: expressions.

use std::sync::Arc;

use super::{Compiler, Home, Jumps, NONE, is_unstarred};
use crate::tree::{Collect, Expr, ExprKind, Function, Item, Slice, Span, UnaryOp, Var};
use crate::value::{Other, Value};
use crate::vm::code::{Op, Operand, Reg, Site};
use crate::{builtins, library};

/// A longer display is built an item at a time, to keep frames small.
const MAX_ROW: usize = 32;

type Keywords = [(Option<Arc<str>>, Expr)];

fn constant(expr: &Expr) -> Option<Value> {
    Some(match &expr.kind {
        ExprKind::None => Value::None,
        ExprKind::Bool(value) => Value::Bool(*value),
        ExprKind::Int(value) => Value::Int(*value),
        ExprKind::Big(value) => Value::Big(value.clone()),
        ExprKind::Float(value) => Value::Float(*value),
        ExprKind::Str(text) => text.clone().into(),
        // These name one another, so each is found only when it is needed.
        ExprKind::Builtin(name) if library::has_classes(name) => return None,
        ExprKind::Builtin(name) => builtins::resolve(name)?,
        ExprKind::Module(name) => Other::Module(name.clone()).into(),
        ExprKind::Tuple(items) if is_unstarred(items) => {
            Value::tuple_of(items.iter().map(|item| constant(&item.value)).collect::<Option<_>>()?)
        }
        _ => return None,
    })
}

impl Compiler {
    /// Evaluates `expr`, and says where its value is.
    pub(super) fn operand(&mut self, expr: &Expr) -> Operand {
        match (&expr.kind, constant(expr)) {
            (ExprKind::Var(var), _) => self.variable(expr.span, *var),
            (_, Some(value)) => self.constant(value),
            _ => self.row([expr]),
        }
    }

    pub(super) fn variable(&mut self, span: Span, var: Var) -> Operand {
        match self.home(var) {
            Home::Register(local) if !self.usage.unsteady[local as usize] => {
                self.check(span, local);
                local
            }
            _ => self.row([&Expr { span, kind: ExprKind::Var(var) }]),
        }
    }

    fn check(&mut self, span: Span, local: Reg) {
        if !self.assigned[local as usize] || self.usage.unsteady[local as usize] {
            self.emit(span, Op::Check { local });
        }
    }

    /// Evaluates expressions into consecutive registers, and returns the first.
    pub(super) fn row<'a>(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Reg {
        let first = self.top;
        for expr in exprs {
            let to = self.temporaries(1);
            self.expr(expr, to);
        }
        first
    }

    pub(super) fn bounds(&mut self, span: Span, Slice { start, stop, step }: &Slice) -> Reg {
        let none = Expr { span, kind: ExprKind::None };
        self.row([start, stop, step].map(|bound| bound.as_ref().unwrap_or(&none)))
    }

    /// Evaluates `expr` into `to`, which may be a local that it reads: only its last op writes there.
    pub(super) fn expr(&mut self, expr: &Expr, to: Reg) {
        if let Some(op) = self.scoped(|this| this.last_op(expr, to)) {
            self.emit(expr.span, op);
        }
    }

    fn last_op(&mut self, expr: &Expr, to: Reg) -> Option<Op> {
        use ExprKind as E;
        if let Some(value) = constant(expr) {
            return Some(Op::Move { to, from: self.constant(value) });
        }
        let span = expr.span;
        Some(match &expr.kind {
            E::None
            | E::Bool(_)
            | E::Int(_)
            | E::Big(_)
            | E::Float(_)
            | E::Str(_)
            | E::Module(_) => {
                unreachable!("these are constants")
            }
            E::Builtin(name) if library::has_classes(name) => Op::LoadMember {
                to,
                site: self.site(Site { attribute: name.clone(), ..Site::default() }),
            },
            E::Builtin(name) => {
                let refusal =
                    Expr::refusal(span, &format!("a rule file cannot use `{name}`"), None);
                return self.last_op(&refusal, to);
            }
            E::Var(var) => match self.home(*var) {
                Home::Register(from) => {
                    self.check(span, from);
                    Op::Move { to, from }
                }
                Home::Cell(cell) => Op::LoadCell { to, cell },
                Home::Global(global) => Op::LoadGlobal { to, global },
            },
            E::Walrus { var, value } => {
                let from = self.operand(value);
                self.store(span, *var, from);
                Op::Move { to, from }
            }
            E::Unary(op, a) => Op::Unary { op: *op, to, a: self.operand(a) },
            E::Binary(op, a, b) => {
                Op::Binary { op: *op, in_place: false, to, a: self.operand(a), b: self.operand(b) }
            }
            E::Compare { first, rest } if rest.len() == 1 => Op::Compare {
                op: rest[0].0,
                to,
                a: self.operand(first),
                b: self.operand(&rest[0].1),
            },
            E::Compare { .. } => {
                let bit = |value| Expr { span, kind: E::Bool(value) };
                return self.choose(expr, &bit(true), &bit(false), to);
            }
            E::IfElse { test, then, otherwise } => return self.choose(test, then, otherwise, to),
            E::And(a, b) | E::Or(a, b) => {
                let (test, when) = (self.row([&**a]), matches!(expr.kind, E::Or(..)));
                let decided = self.emit(span, Op::Branch { test, when, label: 0 });
                self.expr(b, test);
                self.land(vec![decided]);
                Op::Move { to, from: test }
            }
            E::Tuple(items) | E::List(items) if items.len() <= MAX_ROW && is_unstarred(items) => {
                let (first, count) = (self.row(items.iter().map(|i| &i.value)), items.len() as u32);
                match expr.kind {
                    E::Tuple(_) => Op::Tuple { to, first, count },
                    _ => Op::List { to, first, count },
                }
            }
            E::Tuple(items) => {
                Op::ListToTuple { to, list: self.gather(span, Collect::List, items) }
            }
            E::List(items) => Op::Move { to, from: self.gather(span, Collect::List, items) },
            E::Set(items) => Op::Move { to, from: self.gather(span, Collect::Set, items) },
            E::Dict(entries) => Op::Move { to, from: self.dict(span, entries) },
            E::Comprehension { kind, function, iterable } => Op::Comprehension {
                to,
                iterable: self.operand(iterable),
                function: self.inner(function, *kind),
            },
            E::Function { function, defaults } => Op::Function {
                to,
                function: self.inner(function, Collect::Generator),
                defaults: self.row(defaults),
                count: defaults.len() as u32,
            },
            E::Index { object, index } => {
                Op::Index { to, object: self.operand(object), index: self.operand(index) }
            }
            E::Slice { object, slice } => {
                Op::Slice { to, object: self.operand(object), bounds: self.bounds(span, slice) }
            }
            E::Attribute { object, name } => {
                let site = self.site(Site { attribute: name.clone(), ..Site::default() });
                Op::Attribute { to, object: self.operand(object), site }
            }
            E::Call { callee, args, keywords } => self.call(span, to, callee, args, keywords),
            E::Join(parts) => Op::Join { to, first: self.row(parts), count: parts.len() as u32 },
        })
    }

    fn choose(&mut self, test: &Expr, then: &Expr, otherwise: &Expr, to: Reg) -> Option<Op> {
        let skip = self.branch(test, false);
        self.expr(then, to);
        let end = self.jump(test.span);
        self.land(skip);
        self.expr(otherwise, to);
        self.land(end);
        None
    }

    /// Returns jumps that are taken if the truth of `test` is `when`.
    pub(super) fn branch(&mut self, test: &Expr, when: bool) -> Jumps {
        self.scoped(|this| match &test.kind {
            ExprKind::Bool(value) if *value != when => Jumps::new(),
            ExprKind::Unary(UnaryOp::Not, operand) => this.branch(operand, !when),
            ExprKind::And(a, b) | ExprKind::Or(a, b) => {
                let decisive = matches!(test.kind, ExprKind::Or(..));
                let early = this.branch(a, decisive);
                let last = this.branch(b, when);
                this.combine(early, decisive == when, last)
            }
            ExprKind::Compare { first, rest } => {
                let (mut a, mut jumps) = (this.operand(first), Jumps::new());
                for (index, (op, operand)) in rest.iter().enumerate() {
                    let (b, when) = (this.operand(operand), when && index + 1 == rest.len());
                    jumps.push(
                        this.emit(test.span, Op::CompareBranch { op: *op, a, b, when, label: 0 }),
                    );
                    a = b;
                }
                let last = jumps.split_off(jumps.len() - 1);
                this.combine(jumps, !when, last)
            }
            _ => {
                let op = Op::Branch { test: this.operand(test), when, label: 0 };
                vec![this.emit(test.span, op)]
            }
        })
    }

    /// The `early` jumps either go where the `last` ones do, or fall through to here.
    fn combine(&mut self, early: Jumps, together: bool, mut last: Jumps) -> Jumps {
        match together {
            true => last.extend(early),
            false => self.land(early),
        }
        last
    }

    pub(super) fn gather(&mut self, span: Span, kind: Collect, items: &[Item]) -> Reg {
        let collection = self.temporaries(1);
        self.emit(span, Op::Empty { to: collection, kind });
        for Item { starred, value } in items {
            let item = self.scoped(|this| this.operand(value));
            match starred {
                true => self.emit(value.span, Op::Extend { collection, items: item }),
                false => self.emit(value.span, Op::Add { collection, item }),
            };
        }
        collection
    }

    fn dict(&mut self, span: Span, entries: &[(Option<Expr>, Expr)]) -> Reg {
        let object = self.gather(span, Collect::Dict, &[]);
        for (key, value) in entries {
            let op = self.scoped(|this| match key {
                Some(key) => {
                    Op::StoreIndex { object, index: this.operand(key), from: this.operand(value) }
                }
                None => Op::Extend { collection: object, items: this.operand(value) },
            });
            self.emit(key.as_ref().unwrap_or(value).span, op);
        }
        object
    }

    fn inner(&mut self, function: &Arc<Function>, kind: Collect) -> u32 {
        let name = |capture: &Var| match *capture {
            Var::Local(local) => self.code.function.locals.get(local as usize).cloned(),
            Var::Free(index) | Var::Global(index) => {
                self.code.captures.get(index as usize).cloned()
            }
        };
        let captures = function.captures.iter().map_while(name).collect();
        self.code.functions.push(super::function(function, kind, captures));
        self.code.functions.len() as u32 - 1
    }

    fn site(&mut self, site: Site) -> u32 {
        self.code.sites.push(site);
        self.code.sites.len() as u32 - 1
    }

    fn call(
        &mut self,
        span: Span,
        to: Reg,
        callee: &Expr,
        args: &[Item],
        keywords: &Keywords,
    ) -> Op {
        let names = keywords.iter().map(|(name, _)| name.clone()).collect::<Option<Vec<_>>>();
        let Some(names) = names.filter(|_| is_unstarred(args)) else {
            return Op::CallSpread {
                to,
                callee: self.operand(callee),
                args: self.spread(span, args, keywords),
            };
        };
        let values =
            args.iter().map(|arg| &arg.value).chain(keywords.iter().map(|(_, value)| value));
        let mut site = Site { count: args.len(), keywords: names, ..Site::default() };
        if let ExprKind::Attribute { object, name } = &callee.kind {
            (site.count, site.attribute, site.methods) =
                (args.len() + 1, name.clone(), builtins::methods(name));
            let first = self.row(std::iter::once(&**object).chain(values));
            return Op::CallMethod { to, first, site: self.site(site) };
        }
        Op::Call {
            to,
            callee: self.operand(callee),
            first: self.row(values),
            site: self.site(site),
        }
    }

    fn spread(&mut self, span: Span, args: &[Item], keywords: &Keywords) -> Reg {
        let (list, dict) = (self.gather(span, Collect::List, args), self.temporaries(1));
        match keywords {
            [] => self.emit(span, Op::Move { to: dict, from: NONE }),
            _ => self.emit(span, Op::Empty { to: dict, kind: Collect::Dict }),
        };
        for (name, value) in keywords {
            let mut more = self.operand(value);
            if let Some(name) = name {
                let (object, index) = (self.dict(span, &[]), self.constant(name.clone().into()));
                self.emit(span, Op::StoreIndex { object, index, from: more });
                more = object;
            }
            self.emit(value.span, Op::Keywords { dict, more });
        }
        list
    }
}
