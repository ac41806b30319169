//! No layer of the crate names one above it.

use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 8] =
    ["types", "process", "input", "game", "methods", "plan", "questions", "api"];

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// The first name of each path that follows `prefix`, as in `prefix a::b` or `prefix {a::b, c}`.
fn names_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let first = |path: &'a str| {
        path.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
    };
    let rests = code.match_indices(prefix).map(|(at, _)| &code[at + prefix.len()..]);
    rests
        .flat_map(|rest| match rest.strip_prefix('{') {
            Some(list) => list.split(';').next().unwrap().split(',').map(first).collect(),
            None => vec![first(rest)],
        })
        .filter(|name| !name.is_empty())
        .collect()
}

#[test]
fn each_layer_names_only_those_below_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = fs::read_to_string(source.join("lib.rs")).unwrap();
    let mut faults = Vec::new();
    for (height, layer) in LAYERS.iter().enumerate() {
        // The crate's root gives a second name to much of each layer.
        let above = LAYERS[height + 1..].iter();
        let above: Vec<&str> = above
            .flat_map(|&layer| [vec![layer], names_after(&root, &format!("pub use {layer}::"))])
            .flatten()
            .collect();
        for path in files(&source.join(layer)) {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|line| *line != "#[cfg(test)]");
            let code: String = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
            let named = names_after(&code, "crate::").into_iter();
            faults.extend(
                named
                    .filter(|name| above.contains(name))
                    .map(|name| format!("{}: {name}", path.display())),
            );
        }
    }
    assert_eq!(faults, [""; 0]);
}
