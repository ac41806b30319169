//! `repr` and `str`.

use super::{Dict, Flavour, Kind, Other, Value, float, int};
use crate::error::{Run, fault};
use crate::meter;

const BRIEF_CHARS: usize = 60;

impl Value {
    pub(crate) fn repr(&self) -> Run<String> {
        let mut writer = Writer { out: String::new(), open: Vec::new(), enough: usize::MAX };
        writer.value(self)?;
        Ok(writer.out)
    }

    pub(crate) fn str(&self) -> Run<String> {
        match self {
            Value::Str(text) => meter::afford::<u8>(text.len()).map(|()| text.to_string()),
            _ if let Some(text) = self.special("__str__", &[])? => Ok(text.text()?.to_string()),
            _ => match self.other() {
                Some(Other::Caught(_, given)) if !given.is_unset() => given.str(),
                _ => self.repr(),
            },
        }
    }

    pub(crate) fn ascii(&self) -> Run<String> {
        let keep = |letter: char| if letter.is_ascii() { letter.into() } else { escape(letter) };
        Ok(self.repr()?.chars().map(keep).collect())
    }

    /// Its `repr`, cut short enough for a message.
    pub(crate) fn brief(&self) -> String {
        let mut writer = Writer { out: String::new(), open: Vec::new(), enough: 4 * BRIEF_CHARS };
        match (writer.value(self), writer.out.char_indices().nth(BRIEF_CHARS)) {
            (Ok(()), None) => writer.out,
            (_, cut) => format!("{}...", &writer.out[..cut.map_or(0, |(offset, _)| offset)]),
        }
    }

    /// Its type and value, for a message.
    pub(crate) fn describe(&self) -> String {
        match self.kind() {
            Kind::Iterator => "an iterator".into(),
            _ if matches!(self.other(), Some(Other::Caught(..))) => "an exception".into(),
            Kind::None
            | Kind::Function
            | Kind::Type
            | Kind::Module
            | Kind::Object
            | Kind::Instance => self.brief(),
            kind => format!("the {} {}", kind.name(), self.brief()),
        }
    }
}

struct Writer {
    out: String,
    /// The lists and dicts being written, which may hold themselves.
    open: Vec<Option<usize>>,
    /// The length past which the rest may be left out.
    enough: usize,
}

impl Writer {
    fn put(&mut self, text: &str) -> Run<()> {
        if self.out.capacity() - self.out.len() < text.len() {
            meter::afford::<u8>(self.out.len() + text.len())?;
        }
        self.out.push_str(text);
        Ok(())
    }

    fn each<T>(
        &mut self,
        [open, close]: [&str; 2],
        items: impl IntoIterator<Item = T>,
        write: impl Fn(&mut Self, T) -> Run<()>,
    ) -> Run<()> {
        self.put(open)?;
        for (index, item) in items.into_iter().enumerate() {
            if self.out.len() > self.enough {
                break;
            }
            self.put(if index > 0 { ", " } else { "" })?;
            meter::descend(|| write(self, item))?;
        }
        self.put(close)
    }

    fn all(&mut self, around: [&str; 2], items: impl Iterator<Item = Value>) -> Run<()> {
        self.each(around, items, |this, item| this.value(&item))
    }

    fn value(&mut self, value: &Value) -> Run<()> {
        if !matches!(value, Value::List(_) | Value::Dict(_) | Value::Deque(_)) {
            return self.contents(value);
        } else if self.open.contains(&value.address()) {
            return self.put(if let Value::Dict(_) = value { "{...}" } else { "[...]" });
        }
        meter::bulk(self.open.len())?;
        self.open.push(value.address());
        self.contents(value)?;
        self.open.pop();
        Ok(())
    }

    fn contents(&mut self, value: &Value) -> Run<()> {
        // A message runs none of the rule file's code.
        let is_exact = self.enough == usize::MAX;
        match value {
            _ if is_exact && let Some(text) = value.special("__repr__", &[])? => {
                self.put(text.text()?)
            }
            Value::Tuple(tuple)
                if is_exact && tuple.shape.as_ref().is_some_and(|it| it.has_own_text) =>
            {
                Err(fault!("a rule file cannot use a named tuple's own `__str__` or `__repr__`")
                    .refused())
            }
            Value::Instance(instance) => {
                self.put(&format!("<{} object>", instance.kind.class.name()))
            }
            Value::Class(class) if !class.is_of_library() => {
                self.put(&format!("<class 'rules.{}'>", class.name()))
            }
            Value::Class(class) => self.put(&format!("<class '{}'>", class.kind.name)),
            Value::Unset | Value::None => self.put("None"),
            Value::Bool(bit) => self.put(if *bit { "True" } else { "False" }),
            Value::Int(_) | Value::Big(_) => {
                self.put(if value.clamped()? < 0 { "-" } else { "" })?;
                self.put(&int::digits(value, 10)?)
            }
            Value::Float(real) => self.put(&float::repr(*real)),
            Value::Str(text) => self.put(&quote(text, is_printable)),
            Value::Tuple(tuple) => match tuple.shape.as_ref().filter(|shape| !shape.is_presumed) {
                None if tuple.len() == 1 => self.all(["(", ",)"], tuple.iter().cloned()),
                None => self.all(["(", ")"], tuple.iter().cloned()),
                Some(shape) => {
                    self.put(&shape.name)?;
                    self.each(
                        ["(", ")"],
                        shape.fields.iter().zip(tuple.iter()),
                        |this, (name, item)| {
                            this.put(&format!("{name}="))?;
                            this.value(item)
                        },
                    )
                }
            },
            Value::List(list) if list.kind == Kind::List => {
                self.all(["[", "]"], list.read().iter())
            }
            Value::List(list) => {
                let text: String =
                    list.read().bytes().iter().map(|byte| char::from(*byte)).collect();
                let quoted = quote(&text, |c| matches!(c, ' '..='~'));
                match list.kind {
                    Kind::Bytes => self.put(&format!("b{quoted}")),
                    _ => self.put(&format!("bytearray(b{quoted})")),
                }
            }
            Value::Set(set) if !value.is_true() => self.put(&format!("{}()", set.kind.name())),
            Value::Set(set) => {
                let around = if set.kind == Kind::Set { ["{", "}"] } else { ["frozenset({", "})"] };
                self.all(around, set.read().entries().map(|entry| entry.key.clone()))
            }
            Value::Dict(dict) => self.dict(dict),
            Value::Deque(deque) => {
                let close = deque.kind.map_or("])".into(), |limit| format!("], maxlen={limit})"));
                self.all(["deque([", &close], deque.read().items.iter().cloned())
            }
            Value::Range(range) => {
                let parts = [&range.start, &range.stop, &range.step].into_iter().cloned();
                self.all(
                    ["range(", ")"],
                    parts.take(if range.step.small() == Some(1) { 2 } else { 3 }),
                )
            }
            Value::Builtin(builtin) if builtin.makes.is_some() => {
                self.put(&format!("<class '{}'>", builtin.name))
            }
            Value::Builtin(builtin) => self.put(&format!("<built-in function {}>", builtin.name)),
            Value::Function(closure) => {
                self.put(&format!("<function {}>", closure.code.function.name))
            }
            _ => match value.other() {
                Some(Other::View(view, dict)) => {
                    self.put(value.kind().name())?;
                    self.all(
                        ["([", "])"],
                        dict.read().entries().map(|e| view.pick(&e.key, &e.value)),
                    )
                }
                Some(Other::Slice(bounds)) => self.all(["slice(", ")"], bounds.iter().cloned()),
                Some(Other::Module(name)) => self.put(&format!("<module '{name}'>")),
                // The interpreter's messages are not CPython's.
                Some(Other::Caught(..)) => {
                    Err(fault!("a rule file cannot use the text of an exception").refused())
                }
                Some(Other::Hint(name)) => self.put(&format!("<class '{name}'>")),
                _ => self.put(&format!("<{}>", value.kind().name())),
            },
        }
    }

    fn dict(&mut self, dict: &Dict) -> Run<()> {
        let table = dict.read();
        let mut entries: Vec<_> = table.entries().collect();
        let around = match &dict.kind {
            Flavour::Plain => ["{", "}"],
            Flavour::Counter if entries.is_empty() => return self.put("Counter()"),
            Flavour::Counter => {
                entries.sort_by_key(|entry| std::cmp::Reverse(entry.value.small()));
                ["Counter({", "})"]
            }
            Flavour::Ordered if entries.is_empty() => return self.put("OrderedDict()"),
            Flavour::Ordered => {
                let pairs = entries.iter().map(|e| Value::tuple([e.key.clone(), e.value.clone()]));
                return self.all(["OrderedDict([", "])"], pairs);
            }
            Flavour::Default(factory) => {
                self.put("defaultdict(")?;
                self.value(factory)?;
                [", {", "})"]
            }
        };
        self.each(around, entries, |this, entry| {
            this.value(&entry.key)?;
            this.put(": ")?;
            this.value(&entry.value)
        })
    }
}

pub(crate) fn is_printable(letter: char) -> bool {
    // Rust escapes the same letters, but also a combining mark that starts a string.
    let after_a_letter = || format!("a{letter}").escape_debug().count() == 2;
    matches!(letter, ' '..='~') || !letter.is_ascii() && after_a_letter()
}

fn escape(letter: char) -> String {
    match u32::from(letter) {
        code @ ..0x100 => format!("\\x{code:02x}"),
        code @ ..0x1_0000 => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    }
}

fn quote(text: &str, is_printable: fn(char) -> bool) -> String {
    let mark = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let mut out = String::from(mark);
    for letter in text.chars() {
        match letter {
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            _ if letter == '\\' || letter == mark => out.extend(['\\', letter]),
            _ if is_printable(letter) => out.push(letter),
            _ => out.push_str(&escape(letter)),
        }
    }
    out.push(mark);
    out
}
