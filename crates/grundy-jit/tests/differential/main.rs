//! Compares CPython, the interpreter and the compiler on random rule files, and on `regressions/`.
//!
//! `GRUNDY_FUZZ=0..20000` picks other seeds, or rule files by path, and prints a line for each.
//! A file on which they differ, or crash, is left in `target/tmp`.

mod case;
mod compiled;
mod fill;
mod interpreted;
mod plans;
mod tally;
mod top_level;

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use grundy_core::Budget;
use grundy_jit::run_top_level;
use grundy_rules::{Interpreted, Module};

use crate::case::Case;
use crate::tally::{FastPath, Tally};

const SEEDS: &str = "0..200";
/// Far more than any case needs: it only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(30);
const MEMORY: u64 = 2 << 30;

/// Describes a difference.
type Verdict = Result<(), String>;

fn check(case: &Case, tally: &mut Tally) -> Verdict {
    let budget = Budget::new(Some(PATIENCE), Some(MEMORY));
    let loaded = Module::load(&case.name, &case.text, &[], &budget, Some(&run_top_level));
    interpreted::check_raising("the top level", loaded.as_ref().err(), &case.error)?;
    top_level::check(case, &budget, tally)?;
    let Ok(module) = loaded.map(Arc::new) else { return Ok(()) };
    let rules = || Interpreted::new(module.clone(), false, budget.clone());
    interpreted::check(case, &mut rules())?;
    compiled::check(case, &rules, tally)?;
    fill::check(case, &rules, tally)
}

/// Fails if there is any difference on the rule files that `words` name.
fn compare(words: &[&str], is_verbose: bool) -> Tally {
    let (mut tally, mut differences) = (Tally::default(), Vec::new());
    case::for_each(words, |case| {
        let copy = Path::new(env!("CARGO_TARGET_TMPDIR")).join(&case.name);
        fs::write(&copy, &case.text).unwrap();
        let verdict = catch_unwind(AssertUnwindSafe(|| check(case, &mut tally)))
            .unwrap_or_else(|_| Err("a panic".into()));
        if is_verbose {
            println!("{}: {}", case.name, verdict.as_ref().err().map_or("agreed", |why| why));
        }
        match verdict {
            Ok(()) => fs::remove_file(copy).unwrap(),
            Err(why) => differences.push(format!("{}: {why}", copy.display())),
        }
        tally.files += 1;
    });
    println!("{tally}");
    assert!(tally.files > 0);
    assert!(differences.is_empty(), "{} differ:\n{}", differences.len(), differences.join("\n"));
    tally
}

#[test]
fn random_rule_files_agree() {
    if let Ok(words) = std::env::var("GRUNDY_FUZZ") {
        compare(&words.split_whitespace().collect::<Vec<_>>(), true);
        return;
    }
    // A compiler that declined everything would agree too.
    let tally = compare(&[SEEDS], false);
    for path in FastPath::ALL {
        assert!(tally.share(path) > 0.6, "the compiler declines too much of {path:?}");
    }
}

#[test]
fn brute_forces_on_sets_rows_and_trees_agree() {
    let tally = compare(&["natural:0..150"], false);
    assert!(tally.share(FastPath::Expand) > 0.75 && tally.share(FastPath::Fill) > 0.5);
}

#[test]
fn regressions_agree() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/regressions");
    let paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    compare(&paths.iter().map(|path| path.to_str().unwrap()).collect::<Vec<_>>(), false);
}
