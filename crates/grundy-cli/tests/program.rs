//! Runs the suites that test the built program. They are in Python, as the oracle is.

use std::process::Command;

/// `GRUNDY` may name a script that runs the program in an emulator.
fn program() -> String {
    std::env::var("GRUNDY").unwrap_or(env!("CARGO_BIN_EXE_grundy").into())
}

fn python(arguments: &[&str]) {
    let output = Command::new("python3")
        .arg("-B")
        .args(arguments)
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
        .env("GRUNDY", program())
        .env("PYTHONUTF8", "1")
        .output()
        .expect("the tests need Python 3.11 or later, as `python3`");
    let said = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&said));
}

#[test]
fn conformance() {
    python(&["testdata/conformance/run.py", &program()]);
}

#[test]
fn conformance_under_plain() {
    python(&["testdata/conformance/run.py", &program(), "--plain"]);
}

#[test]
fn corpus() {
    python(&["testdata/corpus/run.py", &program(), "small"]);
}

#[test]
fn games_agree_with_the_oracle() {
    python(&["crates/grundy-cli/tests/test_games.py"]);
}

#[test]
fn any_python_and_slips() {
    python(&["crates/grundy-cli/tests/test_any_python.py"]);
}

#[test]
fn sequences() {
    python(&["crates/grundy-cli/tests/test_sequences.py"]);
}

#[test]
fn hidden_sums() {
    python(&["crates/grundy-cli/tests/test_parts.py"]);
}

#[test]
fn numeration() {
    python(&["crates/grundy-cli/tests/test_numeration.py"]);
}

#[test]
fn induction() {
    python(&["crates/grundy-cli/tests/test_induction.py"]);
}

#[test]
fn conditions_of_proofs() {
    python(&["crates/grundy-cli/tests/test_conditions.py"]);
}

#[test]
fn automata() {
    python(&["crates/grundy-cli/tests/test_automata.py"]);
}

#[test]
fn jumps() {
    python(&["crates/grundy-cli/tests/test_jumps.py"]);
}

#[test]
fn misere() {
    python(&["crates/grundy-cli/tests/test_misere.py"]);
}

#[test]
fn catalogue() {
    python(&["crates/grundy-cli/tests/test_catalogue.py"]);
}

#[test]
fn published_values() {
    python(&["crates/grundy-cli/tests/test_published.py"]);
}

#[test]
fn command_line() {
    python(&["crates/grundy-cli/tests/test_command_line.py"]);
}

#[test]
fn files_pipes_signals_and_terminals() {
    python(&["crates/grundy-cli/tests/test_process.py"]);
}

#[test]
fn json() {
    python(&["crates/grundy-cli/tests/test_json.py"]);
}

#[test]
fn pictures() {
    python(&["crates/grundy-cli/tests/test_pictures.py"]);
}

#[test]
fn play() {
    python(&["crates/grundy-cli/tests/test_play.py"]);
}

#[test]
fn laws() {
    python(&["crates/grundy-cli/tests/test_laws.py"]);
}

#[test]
fn conjectures() {
    python(&["crates/grundy-cli/tests/test_conjectures.py"]);
}

#[test]
fn input_files_and_words() {
    python(&["crates/grundy-cli/tests/test_inputs.py"]);
}

#[test]
fn working() {
    python(&["crates/grundy-cli/tests/test_working.py"]);
}

#[test]
fn long_searches() {
    python(&["crates/grundy-cli/tests/test_search.py"]);
}

#[test]
fn loopy_games() {
    python(&["crates/grundy-cli/tests/test_loopy.py"]);
}

#[test]
fn readings_of_rules() {
    python(&["crates/grundy-cli/tests/test_readings.py"]);
}

#[test]
fn replaced_files() {
    python(&["crates/grundy-cli/tests/test_files.py"]);
}

#[test]
fn walnut() {
    python(&["crates/grundy-cli/tests/test_walnut.py"]);
}

#[test]
fn laws_that_break_late() {
    python(&["testdata/laws/sparse_games.py", &program(), "--count=9", "--time=2"]);
}

#[test]
fn proofs() {
    python(&["crates/grundy-cli/tests/test_proofs.py"]);
}

#[test]
fn spellings() {
    python(&["crates/grundy-cli/tests/test_spellings.py"]);
}

#[test]
fn random_laws() {
    python(&["testdata/laws/random_games.py", &program(), "affine", "--count=12"]);
}

#[test]
fn claims() {
    python(&["crates/grundy-cli/tests/test_check.py"]);
}

#[test]
fn checkpoints() {
    python(&["crates/grundy-cli/tests/test_checkpoints.py"]);
}

#[test]
fn surveys() {
    python(&["crates/grundy-cli/tests/test_survey.py"]);
}

#[test]
fn documents() {
    python(&["crates/grundy-cli/tests/test_documents.py"]);
}

#[test]
fn planner() {
    python(&["crates/grundy-cli/tests/test_planner.py"]);
}
