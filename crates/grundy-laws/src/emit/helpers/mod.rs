//! The functions that emitted code may call. In each file, a line `@name ...` starts the text that
//! defines those names, and `INT` stands for the type of the arithmetic.

use super::Language;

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
    file.split('@').filter_map(|section| {
        let (names, text) = section.split_once('\n')?;
        Some(Helper { names: names.split_whitespace().collect(), text: text.trim_end() })
    })
}

pub(super) fn is_helper(name: &str, language: Language) -> bool {
    helpers(language).any(|helper| helper.names.contains(&name))
}

/// The imports that `code` needs, and then its helpers, each after those that it calls in C++.
pub(super) fn needed_by(code: &str, language: Language, int: &str) -> Vec<String> {
    let all: Vec<Helper> = helpers(language).collect();
    let (mut is_needed, mut unread) = (vec![false; all.len()], vec![code]);
    while let Some(code) = unread.pop() {
        for (helper, is_needed) in all.iter().zip(&mut is_needed) {
            if !*is_needed && helper.names.iter().any(|name| uses(code, name)) {
                *is_needed = true;
                unread.push(helper.text);
            }
        }
    }
    let needed = all.iter().zip(is_needed).filter(|(_, is_needed)| *is_needed);
    let (imports, functions): (Vec<_>, Vec<_>) = needed
        .map(|(helper, _)| helper.text.replace("INT", int))
        .partition(|text| text.starts_with("#include") || text.starts_with("from "));
    [imports.join("\n")].into_iter().filter(|text| !text.is_empty()).chain(functions).collect()
}

/// Whether `code` calls or indexes `name`, or takes something from it.
fn uses(code: &str, name: &str) -> bool {
    code.match_indices(name).any(|(at, _)| {
        let is_tail = code[..at].ends_with(|c: char| c.is_alphanumeric() || "_.".contains(c));
        !is_tail && code[at + name.len()..].starts_with(['(', '[', '<', ':'])
    })
}
