//! Calls: what each callable does, and how arguments meet parameters.

use std::mem::take;
use std::rc::Rc;

use super::code::Code;
use super::frames::Frame;
use super::{Cursor, Vm};
use crate::builtins::{self, Args};
use crate::error::{Cause, Run, VmError, fault};
use crate::meter;
use crate::tree::ParamKind;
use crate::value::{Cache, Closure, Flavour, Guarded, Other, Table, Value, Variable};

pub(super) enum Entered {
    Done(Value),
    /// The result is what this frame returns.
    Frame(Frame),
}

impl Vm {
    pub(crate) fn call(&mut self, callee: &Value, values: &[Value]) -> Run<Value> {
        self.call_with(callee, Args::of(values))
    }

    pub(crate) fn call_with(&mut self, callee: &Value, args: Args) -> Run<Value> {
        meter::descend(|| self.enter(callee, args).and_then(|entered| self.complete(entered)))
    }

    fn complete(&mut self, entered: Entered) -> Run<Value> {
        match entered {
            Entered::Done(value) => Ok(value),
            Entered::Frame(mut frame) => Ok(self.resume(&mut frame)?.unwrap_or_else(|value| value)),
        }
    }

    pub(super) fn enter(&mut self, callee: &Value, args: Args) -> Run<Entered> {
        meter::step()?;
        match callee {
            Value::Function(closure) => {
                let (code, mut frame) = (&closure.code, self.new_frame(&closure.code));
                if code.is_plain
                    && args.names.is_empty()
                    && args.len() == code.function.params.len()
                {
                    frame
                        .registers
                        .iter_mut()
                        .zip(args.values)
                        .for_each(|(to, from)| to.put(from.copy()));
                } else {
                    bind(closure, args, &mut frame.registers)?;
                }
                Ok(start(frame, closure.captured.iter()))
            }
            Value::Builtin(builtin) => builtin.call(self, args).map(Entered::Done),
            Value::Class(class) => {
                meter::descend(|| self.instantiate(class, args)).map(Entered::Done)
            }
            Value::Instance(instance) if let Some(call) = instance.kind.class.find("__call__") => {
                let call =
                    self.bind(call, Some(callee), &Value::Class(instance.kind.class.clone()))?;
                meter::descend(|| self.enter(&call, args))
            }
            Value::Other(other) => meter::descend(|| self.enter_other(callee, other, args)),
            _ => Err(fault!("{} cannot be called", callee.describe())
                .help("check that no variable has taken a function's name")),
        }
    }

    fn enter_other(&mut self, callee: &Value, other: &Rc<Other>, args: Args) -> Run<Entered> {
        match &**other {
            Other::Cached(cache) => self.enter_cached(other, cache, args),
            Other::Wrapper { function, .. } => self.enter(function, args),
            Other::Partial { function, args: first, names, named } => {
                let kept = names.iter().zip(named).filter(|(name, _)| !args.names.contains(name));
                let all =
                    kept.chain(args.keywords()).map(|(name, value)| (name.clone(), value.clone()));
                let (names, named): (Vec<_>, Vec<_>) = all.unzip();
                self.enter(
                    function,
                    Args { values: &[first, args.values].concat(), names: &names, named: &named },
                )
            }
            Other::TupleType { shape, defaults } => {
                builtins::named_tuple(shape, defaults, args).map(Entered::Done)
            }
            _ => Err(fault!("{} cannot be called", callee.describe())
                .help("names from `typing` are only for annotations")),
        }
    }

    fn enter_cached(&mut self, cached: &Rc<Other>, cache: &Cache, args: Args) -> Run<Entered> {
        let key = if cache.typed { Cache::typed_key(args) } else { Cache::key(args) };
        if let Some(known) = cache.results.try_borrow().map_err(|_| VmError::clash())?.get(&key)? {
            cache.hits.update(|hits| hits + 1);
            return Ok(Entered::Done(known.copy()));
        }
        match self.enter(&cache.function, args)? {
            Entered::Frame(mut frame) if frame.memo.is_none() => {
                frame.memo = Some(Box::new((cached.clone(), key)));
                Ok(Entered::Frame(frame))
            }
            entered => {
                let result = self.complete(entered)?;
                cache.remember(key, &result).map(|()| Entered::Done(result))
            }
        }
    }

    pub(super) fn enter_spread(
        &mut self,
        callee: &Value,
        list: &Value,
        dict: &Value,
    ) -> Run<Entered> {
        let (values, mut names, mut named) = (self.values(list)?, Vec::new(), Vec::new());
        if let Value::Dict(dict) = dict {
            for entry in dict.read().entries() {
                names.push(entry.key.text()?.shared());
                named.push(entry.value.clone());
            }
        }
        self.enter(callee, Args { values: &values, names: &names, named: &named })
    }

    pub(super) fn enter_comprehension<'a>(
        &mut self,
        code: &Rc<Code>,
        iterable: &Value,
        captured: impl Iterator<Item = &'a Rc<Variable>>,
    ) -> Run<Entered> {
        let mut frame = self.new_frame(code);
        frame.registers[0] = iterable.loop_source()?;
        Ok(start(frame, captured))
    }
}

impl Cache {
    /// The name of the hint that starts the key of a call with keywords, or to a typed cache.
    pub(super) const KEYWORDS: &str = "keywords";

    /// As in CPython, a lone int or string is its own key, so `f(1)` and `f(True)` are kept apart.
    pub(super) fn key(args: Args) -> Value {
        match args.values {
            [only @ (Value::Int(_) | Value::Big(_) | Value::Str(_))] if args.names.is_empty() => {
                only.copy()
            }
            values if args.names.is_empty() => Value::tuple(values.iter().map(Value::copy)),
            values => {
                let mark = Other::Hint(Self::KEYWORDS.into()).into();
                let names = Value::tuple(args.names.iter().cloned().map(Value::from));
                Value::tuple(
                    [mark, names].into_iter().chain(values.iter().chain(args.named).cloned()),
                )
            }
        }
    }

    fn typed_key(args: Args) -> Value {
        let kinds = args.iter().chain(args.named).map(|value| match value {
            Value::Tuple(tuple) if let Some(shape) = &tuple.shape => shape.name.clone().into(),
            Value::Instance(instance) => Value::Class(instance.kind.class.clone()),
            _ => Value::from(value.kind() as usize),
        });
        let mark = Other::Hint(Self::KEYWORDS.into()).into();
        Value::tuple([mark, Self::key(args)].into_iter().chain(kinds))
    }

    pub(super) fn remember(&self, key: Value, result: &Value) -> Run<()> {
        if let Value::Iter(_) = result {
            // CPython would hand out the same one again, used up, and moves would go missing.
            return Err(fault!("a generator cannot be cached, as it runs only once")
                .help("return a tuple or a list, or remove the cache")
                .because(Cause::Unsound));
        }
        self.results.try_borrow_mut().map_err(|_| VmError::clash())?.insert(key, result.copy())
    }
}

/// Gives a frame whose parameters are bound its cells.
#[inline]
fn start<'a>(mut frame: Frame, captured: impl Iterator<Item = &'a Rc<Variable>>) -> Entered {
    let (code, registers) = (&*frame.code, &mut frame.registers);
    for &local in &code.cells {
        registers[local] = Value::Cell(Rc::new(Guarded::new((), take(&mut registers[local]))));
    }
    for (register, cell) in registers[code.function.locals.len()..].iter_mut().zip(captured) {
        register.put(Value::Cell(cell.clone()));
    }
    match code.is_generator {
        true => Entered::Done(Cursor::Generator(frame).into()),
        false => Entered::Frame(frame),
    }
}

#[inline(never)]
fn bind(closure: &Closure, args: Args, registers: &mut [Value]) -> Run<()> {
    let (name, params) = (&closure.code.function.name, &closure.code.function.params);
    let (mut values, mut gathers) = (args.values.iter().cloned(), None);
    for (index, param) in params.iter().enumerate() {
        match param.kind {
            ParamKind::KeywordOnly => {}
            ParamKind::Keywords => gathers = Some((index, Table::default())),
            ParamKind::Rest => registers[index] = Value::tuple(&mut values),
            _ => registers[index] = values.next().unwrap_or_default(),
        }
    }
    if values.len() > 0 {
        let (given, most) = (args.len(), args.len() - values.len());
        return Err(fault!("`{name}` is given {given} arguments, but takes at most {most}"));
    }
    for (keyword, value) in args.keywords() {
        let by_name = |kind| matches!(kind, ParamKind::Ordinary | ParamKind::KeywordOnly);
        match (params.iter().position(|p| p.name == *keyword && by_name(p.kind)), &mut gathers) {
            (Some(index), _) if registers[index].is_unset() => registers[index] = value.clone(),
            (Some(_), _) => return Err(fault!("`{name}` is given `{keyword}` twice")),
            (None, Some((_, table))) => table.insert(keyword.clone().into(), value.clone())?,
            (None, None) => {
                let error = fault!("`{name}` takes no keyword `{keyword}`");
                return Err(error.suggest(keyword, params.iter().map(|param| &*param.name)));
            }
        }
    }
    if let Some((index, table)) = gathers {
        registers[index] = Value::dict(Flavour::Plain, table);
    }
    for (register, param) in registers.iter_mut().zip(params).filter(|(value, _)| value.is_unset())
    {
        let missing = || fault!("`{name}` is not given its argument `{}`", param.name);
        *register = closure.defaults[param.default.ok_or_else(missing)?].clone();
    }
    Ok(())
}
