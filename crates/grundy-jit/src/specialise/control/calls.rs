//! Binding arguments, and inlining calls.

use std::sync::Arc;

use grundy_rules::tree::ParamKind;

use super::iteration::Consumer;
use super::statements::{Frame, Scope};
use super::streaming::Stream;
use crate::runtime::Kind;
use crate::specialise::state::value::{Closure, Generator, Piece, Preset, Seq, Shared, Slot, Val};
use crate::specialise::{Specialiser, Step};

const MAX_INLINING: usize = 48;

pub(crate) struct Args {
    pub(crate) positional: Vec<Piece>,
    pub(crate) keywords: Vec<(Arc<str>, Val)>,
}

impl Args {
    pub(crate) fn of(values: impl IntoIterator<Item = Val>) -> Args {
        Args { positional: values.into_iter().map(Piece::One).collect(), keywords: Vec::new() }
    }
}

impl Closure {
    pub(super) fn address(&self) -> usize {
        Arc::as_ptr(&self.function) as usize
    }
}

impl Specialiser {
    pub(in crate::specialise) fn call(&mut self, callee: Val, mut args: Args) -> Step<Val> {
        match callee {
            Val::Builtin(name) => self.call_builtin(&name, args),
            Val::Partial(values) => {
                args.positional.splice(..0, values[1..].iter().cloned().map(Piece::One));
                self.call(values[0].clone(), args)
            }
            Val::Function(closure) => {
                let args = self.bind(&closure, args)?;
                if let Some(cache) = closure.cache {
                    self.call_cached(&closure, cache, args)
                } else if closure.function.is_generator {
                    let fresh = self.b.constant(1);
                    let is_fresh = self.register("generator", fresh);
                    Ok(Val::Generator(Shared::new(Generator {
                        closure,
                        args,
                        is_fresh,
                        demand: None,
                    })))
                } else if self.is_recursive(&closure) {
                    self.call_outlined(&closure, args)
                } else {
                    self.inline(&closure, args, None, None)
                }
            }
            _ => self.unsupported("calling a value that is chosen as the rules run"),
        }
    }

    /// Library code, which has no span, never calls itself: it only nests, as in a sum of sums.
    pub(super) fn is_recursive(&self, closure: &Closure) -> bool {
        closure.function.span != Default::default()
            && self.body.inlining.contains(&closure.address())
    }

    pub(super) fn inline(
        &mut self,
        closure: &Closure,
        args: Vec<Val>,
        consumer: Option<Consumer>,
        stream: Option<Stream>,
    ) -> Step<Val> {
        if self.body.inlining.len() > MAX_INLINING {
            return self.unsupported("calls nested this deep");
        }
        let function = &closure.function;
        let frame = Frame::new(self.fresh("frame"), &closure.captures, function.is_generator);
        let clear = |s: &mut Self| {
            (0..function.locals.len() as u32)
                .for_each(|index| drop(s.body.env.remove(&Slot(frame.site, index))))
        };
        clear(self);
        args.into_iter().zip(0..).for_each(|(arg, index)| self.set(Slot(frame.site, index), arg));
        // The consumer is not called by this function, so may use the same functions freely.
        let callers = self.body.inlining.clone();
        let outside = |s: &mut Self, item| {
            let inside = std::mem::replace(&mut s.body.inlining, callers.clone());
            let result = consumer.map_or(Ok(()), |consumer| consumer(s, item));
            s.body.inlining = inside;
            result
        };
        let consumer: Option<Consumer> = consumer.map(|_| &outside as Consumer);
        let stream = stream.map(|stream| Stream { consumer: &outside, ..stream });
        self.body.inlining.push(closure.address());

        let result = self.valued(|s, outlet| {
            let scope = Scope {
                frame: &frame,
                returns: Some(outlet),
                consumer,
                stream,
                is_outermost: true,
                in_loop: None,
            };
            s.run(&function.body, scope).and_then(|()| s.result(None, scope))
        });
        self.body.inlining.pop();
        if !frame.is_captured.get() {
            clear(self);
        }
        result
    }

    /// One value for each parameter.
    pub(super) fn bind(
        &mut self,
        closure: &Closure,
        Args { positional, mut keywords }: Args,
    ) -> Step<Vec<Val>> {
        let params = &closure.function.params;
        let is_positional = |kind| matches!(kind, ParamKind::PositionalOnly | ParamKind::Ordinary);
        let wanted = params.iter().filter(|param| is_positional(param.kind)).count();
        let has_rest = params.iter().any(|param| param.kind == ParamKind::Rest);
        let known = positional.iter().take_while(|piece| matches!(piece, Piece::One(_))).count();
        let mut positional = match known >= wanted || known == positional.len() {
            true => positional,
            false => self.split_front(&Seq::new(Kind::Tuple, positional), wanted, has_rest)?,
        }
        .into_iter();
        let mut values = Vec::new();
        for param in params {
            let named = keywords.iter().position(|(name, _)| *name == param.name);
            let named = named
                .filter(|_| matches!(param.kind, ParamKind::Ordinary | ParamKind::KeywordOnly));
            values.push(match param.kind {
                ParamKind::Rest => Val::Seq(Seq::new(Kind::Tuple, positional.by_ref().collect())),
                ParamKind::Keywords => return self.unsupported("a `**` parameter"),
                kind if is_positional(kind)
                    && let Some(Piece::One(value)) = positional.next() =>
                {
                    value
                }
                _ if let Some(index) = named => keywords.swap_remove(index).1,
                _ if let Some(index) = param.default => match &closure.defaults[index] {
                    Preset::Frozen(datum) => self.constant(datum)?,
                    Preset::Live(value) => value.clone(),
                },
                _ => return self.raise(),
            });
        }
        if positional.len() > 0 || !keywords.is_empty() { self.raise() } else { Ok(values) }
    }
}
