//! The functions that emitted code may call: each operator's own, and the shared ones in these files.
//! A line `@name ...` starts the text that defines those names, and `INT` stands for the type of the
//! arithmetic.

use super::Language;
use crate::expr::Operator;

struct Helper {
    names: Vec<&'static str>,
    text: &'static str,
}

fn helpers(language: Language) -> impl Iterator<Item = Helper> {
    let file = match language {
        Language::Python => include_str!("python.txt"),
        Language::Cpp => include_str!("cpp.txt"),
        Language::Rust => include_str!("rust.txt"),
    };
    let own = Operator::all().map(move |operator| language.spelling(operator).helpers);
    own.chain([file]).flat_map(|text| text.split('@').skip(1)).filter_map(|section| {
        let (names, text) = section.split_once('\n')?;
        Some(Helper { names: names.split_whitespace().collect(), text: text.trim_end() })
    })
}

pub(super) fn is_helper(name: &str, language: Language) -> bool {
    helpers(language).any(|helper| helper.names.contains(&name))
}

/// The imports that `code` needs, and then its helpers, each after those that it calls.
pub(super) fn needed_by(code: &str, language: Language, int: &str) -> Vec<String> {
    fn visit(code: &str, unused: &mut Vec<Helper>, needed: &mut Vec<&'static str>) {
        let is_used = |helper: &Helper| helper.names.iter().any(|name| uses(code, name));
        while let Some(place) = unused.iter().position(is_used) {
            let helper = unused.remove(place);
            visit(helper.text, unused, needed);
            needed.push(helper.text);
        }
    }
    let mut needed = Vec::new();
    visit(code, &mut helpers(language).collect(), &mut needed);
    let (mut imports, functions): (Vec<_>, Vec<_>) = needed
        .into_iter()
        .map(|text| text.replace("INT", int))
        .partition(|text| text.starts_with("#include") || text.starts_with("from "));
    imports.sort();
    [imports.join("\n")].into_iter().filter(|text| !text.is_empty()).chain(functions).collect()
}

/// Whether `code` calls or indexes `name`, or takes something from it.
fn uses(code: &str, name: &str) -> bool {
    code.match_indices(name).any(|(at, _)| {
        let is_tail = code[..at].ends_with(|c: char| c.is_alphanumeric() || "_.".contains(c));
        !is_tail
            && code[at + name.len()..].starts_with(if name.starts_with("std::") {
                &['(', '<', '&', '>'][..]
            } else {
                &['(', '[', '<', ':']
            })
    })
}
