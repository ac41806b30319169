fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        // Compiled rules are added to the table of functions.
        println!("cargo::rustc-link-arg=--growable-table");
    }
}
