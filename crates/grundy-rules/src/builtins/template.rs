//! `str.format`

use super::Args;
use crate::error::{Run, fault};
use crate::meter;
use crate::value::{Value, format};
use crate::vm::Vm;

pub(super) fn format(vm: &mut Vm, template: &str, args: Args) -> Run<String> {
    Template { vm, args, mapping: None, next: 0 }.expand(template)
}

pub(super) fn format_map(vm: &mut Vm, template: &str, mapping: &Value) -> Run<String> {
    Template { vm, args: Args::of(&[]), mapping: Some(mapping), next: 0 }.expand(template)
}

struct Template<'a> {
    vm: &'a mut Vm,
    args: Args<'a>,
    /// Stands in for the keywords.
    mapping: Option<&'a Value>,
    /// The argument that the next `{}` takes.
    next: usize,
}

impl Template<'_> {
    fn expand(&mut self, mut rest: &str) -> Run<String> {
        let mut out = String::new();
        while let Some(at) = rest.find(['{', '}']) {
            let (before, from) = rest.split_at(at);
            out += before;
            if from.starts_with("{{") || from.starts_with("}}") {
                out += &from[..1];
                rest = &from[2..];
                continue;
            }
            let mut depth = 0;
            let end = from.find(|letter| {
                depth += i64::from(letter == '{') - i64::from(letter == '}');
                depth <= 0
            });
            let end = end.filter(|end| *end > 0).ok_or_else(|| {
                fault!("a brace in the format has no partner").help("write it twice")
            })?;
            out += &meter::descend(|| self.field(&from[1..end]))?;
            meter::afford::<u8>(out.len())?;
            rest = &from[end + 1..];
        }
        Ok(out + rest)
    }

    fn field(&mut self, field: &str) -> Run<String> {
        let (head, spec) = field.split_once(':').unwrap_or((field, ""));
        let (path, conversion) = head.split_once('!').unwrap_or((head, ""));
        let value = self.look_up(path)?;
        let value = match conversion {
            "" => value,
            "s" => value.str()?.into(),
            "r" => value.repr()?.into(),
            "a" => value.ascii()?.into(),
            _ => {
                return Err(
                    fault!("`!{conversion}` is not a conversion").help("write `!r` or `!s`")
                );
            }
        };
        format::format(&value, &self.expand(spec)?)
    }

    /// The value of `0`, `name`, `name.field` or `name[key]`.
    fn look_up(&mut self, path: &str) -> Run<Value> {
        let mut steps = path.split(['.', '[']);
        let name = steps.next().unwrap_or("");
        let index = if name.is_empty() { Ok(self.next) } else { name.parse() };
        self.next += usize::from(name.is_empty());
        let found = match (index, self.mapping) {
            (Ok(index), _) => self.args.values.get(index).cloned(),
            (_, Some(mapping)) => Some(self.vm.index(mapping, &name.into())?),
            (_, None) => self.args.keyword(name).cloned(),
        };
        let first = found.ok_or_else(|| fault!("the format has no value for `{{{name}}}`"))?;
        steps.try_fold(first, |value, step| match step.strip_suffix(']') {
            Some(key) => {
                self.vm.index(&value, &key.parse().map_or_else(|_| key.into(), Value::Int))
            }
            None => self.vm.attribute(&value, step),
        })
    }
}
