//! Calls of functions, and how their arguments are bound.

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use grundy_model::arrays::Term;
use grundy_rules::tree::{BinaryOp, Expr, ExprKind, Function, Item, ParamKind};
use grundy_rules::{LibraryFunction, library_function, lower_library};

use super::builtins::DIGIT;
use super::runner::{Call, Jump, Run, Runner};
use super::value::{Closure, Node, Seq, Type, Value};

use crate::tree::builtin_name;

const DEEPEST_CALL: usize = 24;

/// The builtins and methods that are spelt with others.
static DERIVED: LazyLock<Vec<(Arc<str>, LibraryFunction)>> =
    LazyLock::new(|| lower_library("derived", include_str!("_derived.py")));

#[derive(Clone, Default)]
pub(super) struct Args {
    pub(super) values: Vec<Value>,
    /// After those, from a star, when it is not known how many.
    pub(super) rest: Option<Seq>,
    pub(super) keywords: Vec<(Arc<str>, Value)>,
}

impl Args {
    pub(super) fn of(values: impl IntoIterator<Item = Value>) -> Self {
        Self { values: values.into_iter().collect(), ..Self::default() }
    }

    pub(super) fn take(&mut self, keyword: &str) -> Option<Value> {
        let at = self.keywords.iter().position(|(name, _)| **name == *keyword)?;
        Some(self.keywords.remove(at).1)
    }

    /// With the members of a sequence after its values.
    pub(super) fn spread(&mut self, seq: &Seq) {
        let written =
            seq.nodes.iter().take_while(|it| seq.is_as_nodes() && matches!(it, Node::One(_)));
        let (first, rest) = seq.nodes.split_at(written.count());
        self.values.extend(Seq::new(Type::Tuple, first.to_vec()).written().unwrap_or_default());
        self.rest =
            (!rest.is_empty()).then(|| Seq { nodes: rest.to_vec(), ..seq.cast(Type::Tuple) });
    }
}

/// Whether its form shows that it is no bool, which a term does not tell from an int.
fn is_no_bool(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, a, b) => {
            is_no_bool(a) || is_no_bool(b)
        }
        kind => matches!(kind, ExprKind::Binary(..) | ExprKind::Int(_)),
    }
}

impl Runner<'_> {
    pub(super) fn closure(&self, function: &Arc<Function>, defaults: Vec<Value>) -> Rc<Closure> {
        let captured = function.captures.iter().filter_map(|&var| self.capture(var)).collect();
        Rc::new(Closure { function: function.clone(), defaults, captured, is_cached: false })
    }

    pub(super) fn call_of(
        &mut self,
        callee: &Expr,
        items: &[Item],
        keywords: &[(Option<Arc<str>>, Expr)],
    ) -> Run<Value> {
        if let Some(count) = self.ones_written(callee, items).filter(|_| keywords.is_empty()) {
            return self
                .expr(count)
                .and_then(|int| self.method(&int, "bit_count", Args::default()));
        }
        let (callee, method) = match &callee.kind {
            ExprKind::Attribute { object, name } => (self.expr(object)?, Some(name)),
            _ => (self.expr(callee)?, None),
        };
        let callee = match (&callee, items, method) {
            (Value::Named(name), [only], None)
                if **name == *"str" && !only.starred && is_no_bool(&only.value) =>
            {
                Value::Named(DIGIT.into())
            }
            _ => callee,
        };
        let mut args = Args::default();
        for item in items {
            let value = self.expr(&item.value)?;
            match (args.rest.take(), item.starred) {
                (None, false) => args.values.push(value),
                (None, true) => args.spread(&*self.items(&value)?),
                (Some(rest), true) => args.rest = Some(rest.joined(&*self.items(&value)?)),
                (Some(rest), false) => {
                    args.rest = Some(rest.joined(&Seq::of(Type::Tuple, [self.member(&value)?])));
                }
            }
        }
        for (name, value) in keywords {
            args.keywords
                .push((name.clone().ok_or_else(|| self.obstacle("`**`"))?, self.expr(value)?));
        }
        self.cases(&callee, &mut |this, callee| match (callee, method) {
            _ if this.is_dead => Ok(Value::Never),
            (Value::Named(owner), Some(name)) => {
                this.named(&format!("{owner}.{name}"), args.clone())
            }
            (_, Some(name)) => this.method(callee, name, args.clone()),
            (_, None) => this.apply(callee, args.clone()),
        })
    }

    /// The `n` of `bin(n).count("1")`.
    fn ones_written<'e>(&self, callee: &'e Expr, items: &[Item]) -> Option<&'e Expr> {
        let ExprKind::Attribute { object, name } = &callee.kind else { return None };
        let ExprKind::Call { callee, args, keywords } = &object.kind else { return None };
        let ([Item { starred: false, value }], [Item { starred: false, value: digit }], []) =
            (&args[..], items, &keywords[..])
        else {
            return None;
        };
        (&**name == "count"
            && matches!(&digit.kind, ExprKind::Str(digit) if &**digit == "1")
            && builtin_name(self.module, callee).is_some_and(|name| name == "bin"))
        .then_some(value)
    }

    pub(super) fn apply(&mut self, callee: &Value, args: Args) -> Run<Value> {
        match callee {
            // A cache would hand out one object again, and could not hash one.
            Value::Function(closure) if closure.is_cached => {
                let given = args.values.iter().chain(args.keywords.iter().map(|(_, value)| value));
                self.hashable(&given.cloned().map(Node::One).collect::<Vec<_>>())?;
                self.hashable(args.rest.as_ref().map_or(&[], |rest| &rest.nodes))?;
                self.enter(closure, args).and_then(|result| self.member(&result))
            }
            Value::Function(closure) => self.enter(closure, args),
            Value::Named(name) => self.named(name, args),
            _ => self.refuse("a call of what is no function"),
        }
    }

    fn named(&mut self, name: &str, args: Args) -> Run<Value> {
        if let Some(at) = args.values.iter().position(|value| matches!(value, Value::Either(..))) {
            return self.cases(&args.values[at], &mut |this, value| {
                let mut args = args.clone();
                args.values[at] = value.clone();
                this.named(name, args)
            });
        }
        match self.builtin(name, args.clone())? {
            Some(value) => Ok(value),
            // These would not check the type of their first argument.
            None if name
                .split_once('.')
                .is_some_and(|(owner, _)| ["list", "set", "str"].contains(&owner)) =>
            {
                self.refuse(format!("`{name}`"))
            }
            None => self.derived(name, name, args),
        }
    }

    /// Calls what is written in Python under this name. `shown` is what the rules called it.
    pub(super) fn derived(&mut self, name: &str, shown: &str, args: Args) -> Run<Value> {
        let own = format!("on_{}", name.trim_start_matches("derived.on_").replace('.', "_"));
        let found = DERIVED.iter().find(|(known, _)| **known == own).map(|(_, it)| it.clone());
        let Some(LibraryFunction { function, defaults }) = found.or_else(|| library_function(name))
        else {
            return self.refuse(format!("this use of `{shown}`"));
        };
        let defaults = defaults.iter().map(|datum| self.datum(datum, 0)).collect::<Run<_>>()?;
        self.enter(
            &Closure { function, defaults, captured: Vec::new(), is_cached: false }.into(),
            args,
        )
    }

    pub(super) fn enter(&mut self, closure: &Rc<Closure>, args: Args) -> Run<Value> {
        if let [Value::Subtree(subtree)] = &args.values[..]
            && args.rest.is_none()
            && args.keywords.is_empty()
            && self.is_moves(closure)
        {
            return self.options_of(subtree);
        }
        match closure.function.is_generator {
            true => self.lazy(|this| this.yielded(closure, args)),
            false => self.run(closure, args).map(|(value, _)| value),
        }
    }

    /// All that a generator yields, were it run now.
    pub(super) fn yielded(&mut self, closure: &Rc<Closure>, args: Args) -> Run<Seq> {
        let yields = self.run(closure, args)?.1;
        match self.is_dead {
            true => Ok(Seq::new(Type::Iterator, Vec::new())),
            false => self.items(&yields).map(|seq| (*seq).clone()),
        }
    }

    /// What it returns, and the object that holds what it yields.
    fn run(&mut self, closure: &Rc<Closure>, args: Args) -> Run<(Value, Value)> {
        if self.calls.len() >= DEEPEST_CALL {
            return self.refuse("a recursion");
        }
        let mut locals = self.bind(closure, args)?;
        locals.resize(
            closure.function.locals.len(),
            Value::Unknown("a variable that may have no value"),
        );
        let (frame, span) = (self.cells, self.span);
        locals.into_iter().for_each(|value| _ = self.cell(value));
        let yields = self.cell(Seq::new(Type::Iterator, Vec::new()).into());
        self.calls.push(Call { closure: closure.clone(), frame, yields });
        let value = self.landing(Jump::Return, |this| this.block(&closure.function.body))?;
        self.calls.pop();
        self.span = span;
        Ok((if self.is_dead { Value::Never } else { value }, Value::Object(yields)))
    }

    /// A value for each parameter.
    fn bind(&mut self, closure: &Closure, mut args: Args) -> Run<Vec<Value>> {
        let mut values = std::mem::take(&mut args.values).into_iter();
        let (mut locals, mut taken) = (Vec::new(), 0_i64);
        for param in &closure.function.params {
            let is_placed = matches!(param.kind, ParamKind::PositionalOnly | ParamKind::Ordinary);
            let is_named = matches!(param.kind, ParamKind::Ordinary | ParamKind::KeywordOnly);
            locals.push(match (param.kind, args.rest.clone()) {
                (ParamKind::Rest, rest) => {
                    let first =
                        values.by_ref().map(|it| self.member(&it)).collect::<Run<Vec<_>>>()?;
                    let ends = [(taken > 0).then(|| taken.into()), None];
                    let rest = rest.map(|rest| self.slice(&rest, &ends, 1)).transpose()?;
                    args.rest = None;
                    rest.iter()
                        .fold(Seq::of(Type::Tuple, first), |all, rest| all.joined(rest))
                        .into()
                }
                _ if is_placed && let Some(value) = values.next() => value,
                (_, Some(rest)) if is_placed && param.default.is_none() => {
                    taken += 1;
                    self.at(&rest, &Term::from(taken - 1))?
                }
                (_, Some(_)) if is_placed => return self.refuse("a star that may fill a default"),
                _ if is_named && let Some(value) = args.take(&param.name) => value,
                _ if let Some(default) = param.default => closure.defaults[default].clone(),
                _ => return self.refuse("a call with the wrong arguments"),
            });
        }
        if let Some(rest) = &args.rest {
            self.raise_if(&!self.length(rest)?.equal(taken))?;
        }
        if values.next().is_some() || !args.keywords.is_empty() {
            return self.refuse("a call with the wrong arguments");
        }
        Ok(locals)
    }
}
