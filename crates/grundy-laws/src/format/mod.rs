//! A law as a file, which every later release must open. `docs/laws.md` has the format.
//!
//! A file is a JSON envelope with a version, a checksum and the content. The content has frozen
//! types of its own and a conversion, so the inner types are free to change. A law that has been read
//! fits together, but may still be false of the rules. Reading and writing take linear time.

mod content;
mod sequences;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::expr::{Expr, Seq};
use crate::{ArgumentKind, Domain, Form, Law, Packing, ValueKind};
use grundy_model::far::Checked;

const FORMAT: &str = "grundy law";
const VERSION: u64 = 2;

#[derive(Clone, Debug)]
pub struct Saved {
    pub origin: Origin,
    pub law: Law,
    pub domain: Domain,
    pub checked: Checked,
}

/// What the law is a law of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// A hash of their text.
    pub rules: u32,
    pub constants: String,
    pub misere: bool,
    pub raw: bool,
}

impl Origin {
    pub fn hash(rules: &str) -> u32 {
        let lines: Vec<&str> = rules.lines().collect();
        crc32fast::hash(lines.join("\n").replace('\u{feff}', "").trim_end().as_bytes())
    }
}

#[derive(Serialize)]
struct Envelope<'a> {
    format: &'a str,
    version: u64,
    text: String,
    checksum: Option<u32>,
    content: &'a RawValue,
}

/// The CRC-32 of JSON as we would write it: with no spaces, and no needless escapes.
fn checksum(json: &RawValue) -> Option<u32> {
    let (mut hasher, mut rest) = (crc32fast::Hasher::new(), json.get());
    loop {
        let (plain, quoted) = rest.split_at(rest.find('"').unwrap_or(rest.len()));
        plain.split_ascii_whitespace().for_each(|token| hasher.update(token.as_bytes()));
        let mut strings = serde_json::Deserializer::from_str(quoted).into_iter::<String>();
        let Some(string) = strings.next() else { return Some(hasher.finalize()) };
        hasher.update(&serde_json::to_vec(&string.ok()?).ok()?);
        rest = &quoted[strings.byte_offset()..];
    }
}

impl Saved {
    /// `None` if no format holds such a law.
    pub fn write(&self) -> Option<String> {
        let content = content::Content::of(self)?;
        let content = &*to_raw_value(&content).expect("it is plain data");
        let (text, checksum) = (self.law.text(), checksum(content));
        let file = Envelope { format: FORMAT, version: VERSION, text, checksum, content };
        Some(serde_json::to_string(&file).expect("it is plain data") + "\n")
    }

    /// Or else what the text is, in words that follow "is".
    pub fn read(text: &str) -> Result<Self, String> {
        let file: &RawValue =
            serde_json::from_str(text).map_err(|cause| format!("not a saved law: {cause}"))?;
        let fields: BTreeMap<String, &RawValue> =
            serde_json::from_str(file.get()).unwrap_or_default();
        let field = |name: &str| fields.get(name).copied().unwrap_or(RawValue::NULL);
        let (version, content) = (field("version").get(), field("content"));
        if !serde_json::from_str(field("format").get()).is_ok_and(|name: String| name == FORMAT) {
            return Err("not a saved law".into());
        } else if !version.parse().is_ok_and(|version| (1..=VERSION).contains(&version)) {
            return Err(format!(
                "a law of format version {version}, and this grundy reads versions 1 to {VERSION}"
            ));
        } else if checksum(content).is_none_or(|sum| field("checksum").get().parse() != Ok(sum)) {
            return Err("damaged: its checksum is wrong".into());
        }
        let saved = content::read(content.get()).map_err(|cause| format!("damaged: {cause}"))?;
        if saved.is_consistent() {
            Ok(saved)
        } else {
            Err("damaged: its parts do not fit together".into())
        }
    }

    fn is_consistent(&self) -> bool {
        let Self { law, domain, checked, .. } = self;
        let (count, arity) = (law.arguments.len(), law.int_names().len());
        let strays = |expr: &Expr, vars: usize| {
            expr.has(&|part| match part {
                Expr::Var(var) => *var >= vars,
                Expr::Recur(arguments) => arguments.len() != arity,
                Expr::Fold(fold) => {
                    let is_missing = |list: &&Seq| matches!(list, Seq::Argument(index, _) if *index >= count - arity);
                    fold.lists().iter().any(is_missing)
                }
                _ => false,
            })
        };
        let fits = match &law.form {
            Form::Formula(formula) => {
                let values = formula.named.iter().map(|(_, value)| value).chain([&formula.body]);
                !values.enumerate().any(|(earlier, value)| strays(value, arity + earlier))
            }
            Form::Period(period) => period.cycles().len() == count,
            Form::Automaton(machine) => machine.arity() == count,
            Form::Beatty(_) => count == 2,
            Form::Numeral(numeral) => {
                law.about == ValueKind::Outcomes && arity == count && numeral.suits(count)
            }
        };
        let own = count.saturating_sub(domain.constants);
        fits && domain.arguments == law.arguments
            && [domain.spans.len(), checked.ranges.len()] == [count; 2]
            && own > 0
            && (own == 1 || domain.packing != Packing::Lone)
            && (law.exceptions.is_empty() || domain.is_flat())
            && domain.can_be_drawn()
            && domain.arguments[own..].iter().all(|argument| argument.kind == ArgumentKind::Int)
            && checked.tuple.map(|tuple| tuple.0) == domain.tuple()
            && checked
                .tuple
                .is_none_or(|(_, shortest, longest)| shortest <= longest && longest <= 64)
            && checked.ranges.iter().all(|&(low, high)| {
                low <= high && low.unsigned_abs().max(high.unsigned_abs()) < 1 << 62
            })
    }
}
