//! Strings, which Python indexes by code point.

use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use super::{Stride, Value};

pub(crate) struct Text {
    text: Arc<str>,
    count: usize,
}

impl Text {
    /// The number of code points.
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    pub(crate) fn shared(&self) -> Arc<str> {
        self.text.clone()
    }

    /// The byte offset of a code point, or of the end.
    pub(crate) fn offset(&self, index: usize) -> usize {
        match self.count == self.text.len() {
            true => index.min(self.count),
            false => self.char_indices().nth(index).map_or(self.text.len(), |(offset, _)| offset),
        }
    }

    pub(crate) fn at(&self, index: usize) -> Value {
        self.text[self.offset(index)..].chars().next().map_or(Value::None, Value::from)
    }

    pub(crate) fn slice(&self, stride: Stride) -> Value {
        if let Some(run) = stride.run() {
            return self.text[self.offset(run.start)..self.offset(run.end)].into();
        }
        let chars: Vec<char> = self.chars().collect();
        stride.indexes().map(|index| chars[index]).collect::<String>().into()
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl From<Arc<str>> for Value {
    fn from(text: Arc<str>) -> Self {
        Value::Str(Rc::new(Text { count: text.chars().count(), text }))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        match text.as_bytes() {
            [only] => char::from(*only).into(),
            _ => Arc::<str>::from(text).into(),
        }
    }
}

impl From<char> for Value {
    fn from(letter: char) -> Self {
        fn make(letter: char) -> Value {
            Arc::<str>::from(&*letter.encode_utf8(&mut [0; 4])).into()
        }
        thread_local! {
            static ASCII: Vec<Value> = ('\0'..='\x7f').map(make).collect();
        }
        ASCII.with(|known| known.get(letter as usize).cloned()).unwrap_or_else(|| make(letter))
    }
}
