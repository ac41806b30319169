//! The values that the top level of the rule file has left.

use grundy_rules::snapshot::{Datum, Object};

use super::runner::{Run, Runner};
use super::value::{Capture, Closure, INFINITY, Node, Seq, Type, Value};
use crate::tree::object;

const LONGEST_TABLE: usize = 1 << 8;
const DEEPEST_TABLE: usize = 8;

impl Runner<'_> {
    pub(super) fn text(&self, text: &str) -> Run<Value> {
        if text.len() > LONGEST_TABLE {
            self.refuse("a long string")
        } else {
            Ok(Value::text(text))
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
            (Datum::Str(text), _) => self.text(text)?,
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
            (Datum::Float(f64::INFINITY), _) => Value::Named(INFINITY.into()),
            (Datum::Float(_), _) => return self.refuse("a float"),
            _ => return self.refuse("a table"),
        })
    }
}
