//! A law as a file. `docs/laws.md` has the format; a change to these types needs a new version.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::expr::Expr;
use crate::{ArgumentKind, Domain, Form, Law, Packing};
use grundy_model::far::Checked;

const FORMAT: &str = "grundy law";
const VERSION: u64 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Saved {
    pub origin: Origin,
    pub law: Law,
    pub domain: Domain,
    pub checked: Checked,
}

/// What the law is a law of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

impl Saved {
    pub fn write(&self) -> String {
        let content = serde_json::to_value(self).expect("it is plain data");
        let (text, checksum) = (self.law.text(), crc32fast::hash(content.to_string().as_bytes()));
        format!(
            "{}\n",
            json!({ "format": FORMAT, "version": VERSION, "text": text, "checksum": checksum, "content": content })
        )
    }

    /// Or else what the text is, in words that follow "is".
    pub fn read(text: &str) -> Result<Self, String> {
        let mut file: Value =
            serde_json::from_str(text).map_err(|cause| format!("not a saved law: {cause}"))?;
        if file["format"] != FORMAT {
            return Err("not a saved law".into());
        } else if file["version"] != VERSION {
            return Err(format!(
                "a law of format version {}, and this grundy reads version {VERSION}",
                file["version"]
            ));
        }
        let content = file["content"].take();
        if file["checksum"] != crc32fast::hash(content.to_string().as_bytes()) {
            return Err("damaged: its checksum is wrong".into());
        }
        let saved: Self =
            serde_json::from_value(content).map_err(|cause| format!("damaged: {cause}"))?;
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
        };
        let own = count.saturating_sub(domain.constants);
        fits && domain.arguments == law.arguments
            && [domain.spans.len(), checked.ranges.len()] == [count; 2]
            && own > 0
            && (own == 1 || domain.packing != Packing::Lone)
            && count - arity == usize::from(domain.tuple().is_some())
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
