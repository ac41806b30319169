//! What the crates on either side of this one must not know.

use std::fs;
use std::path::Path;
use std::process::Command;

const CRATES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

fn mentions(path: &Path, name: &str) -> Vec<String> {
    if path.is_dir() {
        let entries = fs::read_dir(path).unwrap();
        return entries.flat_map(|entry| mentions(&entry.unwrap().path(), name)).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    text.match_indices(name).map(|(at, _)| text[at..].lines().next().unwrap().into()).collect()
}

#[test]
fn python_uses_the_program_only_to_run_it() {
    let found = mentions(&Path::new(CRATES).join("grundy-py/src"), "grundy_cli");
    assert!(matches!(&found[..], [only] if only.starts_with("grundy_cli::run(")), "{found:?}");
}

/// The first breaks untagged and flattened floats, and the second changes the order of keys.
#[test]
fn the_library_leaves_the_json_of_its_host_alone() {
    let tree = Command::new(env!("CARGO"))
        .args(["tree", "--frozen", "-p", "grundy", "-e", "features", "--format", "{p} {f}"])
        .current_dir(CRATES)
        .output()
        .unwrap();
    assert!(tree.status.success(), "{}", String::from_utf8_lossy(&tree.stderr));
    let tree = String::from_utf8(tree.stdout).unwrap();
    assert!(tree.contains("serde_json"));
    for feature in ["arbitrary_precision", "preserve_order"] {
        assert!(!tree.contains(feature), "{feature} is on");
    }
}
