//! The ops of one frame.

use std::rc::Rc;
use std::sync::Arc;

use super::call::Entered;
use super::code::{CONSTANT, Code, Op, Operand, Reg, Site};
use super::frames::{Exit, Frame};
use super::observer::Pending;
use super::{Cursor, Vm, operators};
use crate::builtins::{self, Args};
use crate::error::{Cause, Run, VmError, fault};
use crate::meter;
use crate::tree::{Collect, CompareOp, Span, Var};
use crate::value::{Closure, Flavour, Items, Kind, Range, Table, Value, Variable, int};

#[inline(always)]
pub(super) fn read<'a>(registers: &'a [Value], code: &'a Code, operand: Operand) -> &'a Value {
    match registers.get(operand as usize) {
        Some(value) => value,
        None => &code.constants[(operand - CONSTANT) as usize],
    }
}

#[inline(always)]
fn row(registers: &[Value], first: Reg, count: u32) -> &[Value] {
    &registers[first as usize..][..count as usize]
}

fn bounds(registers: &[Value], first: Reg) -> &[Value; 3] {
    registers[first as usize..].first_chunk().expect("a slice has three registers")
}

#[inline(always)]
fn arguments<'a>(registers: &'a [Value], first: Reg, site: &'a Site) -> Args<'a> {
    let (values, rest) = registers[first as usize..].split_at(site.count);
    Args { values, names: &site.keywords, named: &rest[..site.keywords.len()] }
}

fn cell(registers: &[Value], index: Reg) -> &Rc<Variable> {
    match &registers[index as usize] {
        Value::Cell(cell) => cell,
        _ => unreachable!("a shared variable's register holds its cell"),
    }
}

/// The cells that `inner` captures from the frame that runs `code`.
fn captures<'a>(
    registers: &'a [Value],
    code: &'a Code,
    inner: &'a Code,
) -> impl Iterator<Item = &'a Rc<Variable>> {
    inner.function.captures.iter().map(|capture| match *capture {
        Var::Local(local) => cell(registers, local),
        Var::Free(index) | Var::Global(index) => {
            cell(registers, code.function.locals.len() as Reg + index)
        }
    })
}

#[cold]
fn unassigned(code: &Code, variable: Reg) -> VmError {
    let name = code.function.locals.iter().chain(&code.captures).nth(variable as usize);
    let name = name.map_or("a variable".into(), |name| format!("`{name}`"));
    fault!("{name} is read before it has a value")
        .note("a name that a function assigns anywhere is its own variable everywhere in it")
        .help("assign it on every path that leads here, or declare it `nonlocal`")
}

impl Vm {
    #[inline(always)]
    fn test(&mut self, op: CompareOp, a: &Value, b: &Value) -> Run<bool> {
        let (Value::Int(x), Value::Int(y)) = (a, b) else { return self.compare(op, a, b) };
        Ok(match op {
            CompareOp::Eq => x == y,
            CompareOp::Ne => x != y,
            CompareOp::Lt => x < y,
            CompareOp::Le => x <= y,
            CompareOp::Gt => x > y,
            CompareOp::Ge => x >= y,
            _ => self.compare(op, a, b)?,
        })
    }

    #[inline]
    pub(super) fn run(&mut self, frame: &mut Frame) -> Run<Exit> {
        if self.observer.is_some() {
            self.run_ops::<true>(frame)
        } else {
            self.run_ops::<false>(frame)
        }
    }

    /// Runs the common ops, which are worth keeping in one small function.
    fn run_ops<const TAPPED: bool>(&mut self, frame: &mut Frame) -> Run<Exit> {
        let (code, registers) = (&*frame.code, &mut frame.registers[..]);
        let (ops, mut next) = (&code.ops[..], frame.next);
        macro_rules! get {
            ($operand:expr) => {
                read(registers, code, $operand)
            };
        }
        macro_rules! set {
            ($to:expr, $value:expr) => {{
                let value = $value;
                registers[$to as usize].put(value);
            }};
        }
        macro_rules! enter {
            ($to:expr, $entered:expr) => {{
                let entered = $entered;
                match entered {
                    Entered::Done(value) => set!($to, value),
                    Entered::Frame(callee) => {
                        frame.result = $to;
                        return Ok(Exit::Call(callee));
                    }
                }
            }};
        }
        let mut pending = None;
        loop {
            if TAPPED {
                if let Some(done) = pending.take() {
                    self.report(done, code, next, registers)?;
                }
                pending = Pending::of(code, next, registers);
            }
            let op = &ops[next];
            next += 1;
            frame.next = next;
            match *op {
                Op::Move { to, from } => set!(to, get!(from).copy()),
                Op::Check { local } if get!(local).is_unset() => {
                    return Err(unassigned(code, local));
                }
                Op::Check { .. } => {}
                Op::LoadCell { to, cell: from } => {
                    let value = cell(registers, from).read().copy();
                    if value.is_unset() {
                        return Err(unassigned(code, from));
                    }
                    set!(to, value);
                }
                Op::LoadGlobal { to, global } => {
                    set!(to, self.realm.global(global as usize, Some(code))?)
                }
                Op::StoreGlobal { global, from } => {
                    self.realm.store_global(global as usize, get!(from).copy())?
                }
                Op::Binary { op, in_place, to, a, b } => {
                    let (a, b) = (get!(a), get!(b));
                    if let (Value::Int(a), Value::Int(b)) = (a, b)
                        && let Some(result) = int::small(op, *a, *b)
                    {
                        set!(to, Value::Int(result));
                    } else if in_place {
                        set!(to, self.update(op, a, b)?);
                    } else {
                        set!(to, self.binary(op, a, b)?);
                    }
                }
                Op::Compare { op, to, a, b } => {
                    set!(to, Value::Bool(self.test(op, get!(a), get!(b))?))
                }
                Op::Jump { label } => {
                    meter::step()?;
                    next = label as usize;
                }
                Op::Branch { test, when, label } => {
                    if get!(test).truth()? == when {
                        next = label as usize;
                    }
                }
                Op::CompareBranch { op, a, b, when, label } => {
                    if self.test(op, get!(a), get!(b))? == when {
                        next = label as usize;
                    }
                }
                Op::Index { to, object, index } => set!(to, self.index(get!(object), get!(index))?),
                Op::StoreIndex { object, index, from } => {
                    self.store_index(get!(object), get!(index), get!(from).copy())?
                }
                Op::Next { state, to, label } => {
                    meter::step()?;
                    match &mut registers[state as usize..] {
                        [Value::Int(item), Value::Int(stop), Value::Int(step), ..] => {
                            let now = *item;
                            if if *step > 0 { now >= *stop } else { now <= *stop } {
                                continue;
                            }
                            *item = now.saturating_add(*step);
                            set!(to, Value::Int(now));
                        }
                        state => match self.advance(state)? {
                            Some(item) => set!(to, item),
                            None => continue,
                        },
                    }
                    next = label as usize;
                }
                Op::Call { to, callee, first, site } => {
                    let args = arguments(registers, first, &code.sites[site as usize]);
                    match get!(callee) {
                        Value::Builtin(builtin) => set!(to, builtin.call(self, args)?),
                        callee => enter!(to, self.enter(callee, args)?),
                    }
                }
                Op::CallMethod { to, first, site } => {
                    let site = &code.sites[site as usize];
                    let args = arguments(registers, first, site);
                    match site.methods.and_then(|methods| methods[args[0].kind() as usize]) {
                        Some(method) => set!(to, method.call(self, args)?),
                        None if let Some(method) = args[0].method(&site.attribute) => {
                            enter!(to, self.enter(&method, args)?)
                        }
                        None => {
                            let method = self.attribute_at(&args[0], site)?;
                            enter!(to, self.enter(&method, args.skip(1))?)
                        }
                    }
                }
                Op::CallSpread { to, callee, args } => {
                    enter!(to, self.enter_spread(get!(callee), get!(args), get!(args + 1))?)
                }
                Op::Comprehension { to, function, iterable } => {
                    let inner = &code.functions[function as usize];
                    enter!(
                        to,
                        self.enter_comprehension(
                            inner,
                            get!(iterable),
                            captures(registers, code, inner)
                        )?
                    );
                }
                Op::Return { from } => return Ok(Exit::Return(get!(from).copy())),
                Op::Yield { from } => return Ok(Exit::Yield(get!(from).copy())),
                Op::Relay { state } => return Ok(Exit::Yield(get!(state + 3).copy())),
                _ => self.run_other(op, code, registers)?,
            }
        }
    }

    #[inline]
    fn advance(&mut self, state: &mut [Value]) -> Run<Option<Value>> {
        match state {
            [Value::Iter(iterator), ..] => iterator.next(self),
            [sequence, Value::Int(next), ..] => {
                *next += 1;
                Ok(sequence.nth(*next as usize - 1))
            }
            _ => unreachable!("a loop's state is a range, an iterator or a sequence"),
        }
    }

    #[inline(never)]
    fn run_other(&mut self, op: &Op, code: &Code, registers: &mut [Value]) -> Run<()> {
        let get = |operand| read(registers, code, operand);
        let copies = |first, count| row(registers, first, count).iter().map(Value::copy);
        let (to, value) = match *op {
            Op::StoreCell { cell: to, from } => {
                return self.knots.store(cell(registers, to), get(from));
            }
            Op::Unary { op, to, a } => (to, self.unary(op, get(a))?),
            Op::Tuple { to, first, count } => (to, Value::tuple(copies(first, count))),
            Op::List { to, first, count } => {
                (to, Value::list(Vec::from_iter(copies(first, count))))
            }
            Op::Empty { to, kind: Collect::Set } => (to, Value::set(Kind::Set, Table::default())),
            Op::Empty { to, kind: Collect::Dict } => {
                (to, Value::dict(Flavour::Plain, Table::default()))
            }
            Op::Empty { to, .. } => (to, Value::list(Items::default())),
            Op::Add { collection, item } => return add(get(collection), get(item).copy()),
            Op::Extend { collection, items } => return self.extend(get(collection), get(items)),
            Op::Keywords { dict, more } => return self.add_keywords(get(dict), get(more)),
            Op::ListToTuple { to, list } => (to, self.tuple(get(list))?),
            Op::Join { to, first, count } => {
                (to, operators::join("", row(registers, first, count))?)
            }
            Op::Slice { to, object, bounds: first } => {
                (to, get(object).slice(bounds(registers, first))?)
            }
            Op::StoreSlice { object, bounds: first, from } => {
                return self.store_slice(get(object), bounds(registers, first), get(from));
            }
            Op::Attribute { to, object, site } => {
                (to, self.attribute_at(get(object), &code.sites[site as usize])?)
            }
            Op::LoadMember { to, site } => (to, code.sites[site as usize].library_member()?),
            Op::Function { to, function, defaults, count } => {
                let inner = &code.functions[function as usize];
                let (defaults, captured) = (
                    copies(defaults, count).collect(),
                    captures(registers, code, inner).cloned().collect(),
                );
                (
                    to,
                    Value::Function(Rc::new(Closure {
                        code: inner.clone(),
                        defaults,
                        captured,
                        builtin: None,
                    })),
                )
            }
            Op::Iterate { state, iterable } => {
                let source = get(iterable).loop_source()?;
                registers[state as usize + 1].put(Value::Int(0));
                (state, source)
            }
            Op::IterateRange { state } => match row(registers, state, 3) {
                [Value::Int(_), Value::Int(_), Value::Int(step)] if *step != 0 => return Ok(()),
                args => (state, Range::of(args)?.loop_source()?),
            },
            Op::Unpack { first, count, from } => {
                let from = get(from).clone();
                return self.unpack(&from, &mut registers[first as usize..][..count as usize]);
            }
            Op::UnpackStar { first, before, after, from } => {
                let items = self.values(get(from))?;
                let targets = &mut registers[first as usize..][..(before + 1 + after) as usize];
                return unpack_star(items, before as usize, targets);
            }
            Op::Raise { kind, message } => {
                let (kind, given): (Arc<str>, _) = (get(kind).str()?.into(), get(message));
                let error = match given {
                    Value::Unset => VmError::new(&kind),
                    message => fault!("{kind}: {}", message.str()?),
                };
                // The library's messages are not CPython's, and a `KeyError` shows its own another way.
                let is_exact = code.spans.iter().any(|span| *span != Span::default())
                    && !self.realm.program().is_ok_and(|it| it.key_errors.contains(&kind));
                let given = if is_exact { given.clone() } else { Value::Unset };
                self.realm.raised.replace((kind.clone(), given));
                return Err(error.because(Cause::Raised(kind)));
            }
            _ => unreachable!("`run` has the other ops"),
        };
        registers[to as usize].put(value);
        Ok(())
    }

    fn extend(&mut self, collection: &Value, items: &Value) -> Run<()> {
        match collection {
            Value::Dict(_) if !matches!(items, Value::Dict(_)) => Err(items.is_not("a dict")),
            Value::Dict(dict) => builtins::update_dict(self, dict, items),
            _ => self.for_each(items, |_, item| add(collection, item)),
        }
    }

    fn add_keywords(&mut self, keywords: &Value, more: &Value) -> Run<()> {
        let expected = keywords.size().zip(more.size()).map(|(old, new)| old + new);
        self.extend(keywords, more)?;
        if keywords.size() == expected { Ok(()) } else { Err(fault!("a keyword is given twice")) }
    }

    pub(crate) fn unpack(&mut self, from: &Value, targets: &mut [Value]) -> Run<()> {
        let count = targets.len();
        if let Value::Tuple(tuple) = from
            && tuple.len() == count
        {
            targets.iter_mut().zip(tuple.iter()).for_each(|(target, item)| target.put(item.copy()));
            return Ok(());
        }
        let mismatch = || {
            fault!("cannot unpack {} into {count} values", from.describe()).raising("ValueError")
        };
        let mut cursor = match from {
            Value::Set(_) | Value::Instance(_) => Cursor::over(from)?,
            _ => Cursor::over(from).map_err(|_| mismatch().raising("TypeError"))?,
        };
        for target in targets {
            *target = cursor.next(self)?.ok_or_else(mismatch)?;
        }
        cursor.next(self)?.map_or(Ok(()), |_| Err(mismatch()))
    }
}

fn add(collection: &Value, item: Value) -> Run<()> {
    match (collection, &item) {
        (Value::List(list), _) => list.write()?.push(item),
        (Value::Set(set), _) => set.write()?.insert(item, ()),
        (Value::Dict(dict), Value::Tuple(pair)) => {
            dict.write()?.insert(pair[0].copy(), pair[1].copy())
        }
        _ => unreachable!("a display is a list, a set or a dict of pairs"),
    }
}

fn unpack_star(mut items: Vec<Value>, star: usize, targets: &mut [Value]) -> Run<()> {
    let Some(extra) = (items.len() + 1).checked_sub(targets.len()) else {
        return Err(fault!(
            "cannot unpack {} values into at least {}",
            items.len(),
            targets.len() - 1
        )
        .raising("ValueError"));
    };
    let rest: Vec<Value> = items.drain(star..star + extra).collect();
    items.insert(star, Value::list(rest));
    targets.swap_with_slice(&mut items);
    Ok(())
}
