//! Runs the package's tests, which are in Python, on the library that Cargo has just built.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

/// A virtual environment with the tests' requirements, which later runs reuse, and the package.
fn python() -> PathBuf {
    let environment = Path::new(env!("CARGO_TARGET_TMPDIR")).join("python");
    let python = environment.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let installed = environment.join("installed.txt");
    let requirements = Path::new(CRATE).join("tests/requirements.txt");
    if !python.exists() || fs::read(&installed).ok() != fs::read(&requirements).ok() {
        run(Command::new("python3").args(["-m", "venv", "--clear"]).arg(&environment));
        run(Command::new(&python).args(["-m", "pip", "install", "-q", "-r"]).arg(&requirements));
        fs::copy(requirements, installed).unwrap();
    }
    let library = format!("{DLL_PREFIX}grundy_native{DLL_SUFFIX}");
    let library = std::env::current_exe().unwrap().with_file_name(library);
    run(Command::new(&python).arg(Path::new(CRATE).join("tests/install.py")).arg(library));
    python
}

fn run(command: &mut Command) {
    let output = command.output().expect("the tests need Python 3.11 or later, as `python3`");
    let said = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&said));
}

#[test]
fn package() {
    let tests = Path::new(CRATE).join("tests");
    run(Command::new(python()).args(["-B", "-Xutf8", "-m", "unittest"]).current_dir(tests));
}
